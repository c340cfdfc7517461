import subprocess

import pytest

from saywhy.errors import SaywhyError
from saywhy.git import rewording

FACTS = "--format=%T %an %ae %ad %cn %ce %cd"


def reword(messages, **options):
    return rewording.reword(rewording.current_head(), messages, **options)


def raw(sha):
    return subprocess.run(["git", "cat-file", "commit", sha], capture_output=True, check=True).stdout


@pytest.fixture
def signing(repository, tmp_path):
    key = tmp_path / "key"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"dev@example.com {key.with_suffix('.pub').read_text()}")
    settings = {"gpg.format": "ssh", "user.signingKey": key, "gpg.ssh.allowedSignersFile": tmp_path / "signers"}
    for name, value in settings.items():
        repository.git("config", name, value)
    return repository


def test_only_messages_change_and_merges_stay(repository, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2020-02-02T10:00:00-0330")
    root = repository.commit("root", {"a": "1"})
    repository.git("switch", "-c", "side")
    side = repository.commit("side", {"b": "1"}, "--author=Zoë <z@example.com>", "--date=2019-01-01T00:00:00+0545")
    repository.git("switch", "main")
    untouched = repository.commit("main", {"c": "1"})
    repository.git("merge", "--no-ff", "-m", "merge", "side")
    old = repository.commit("# last  \n\n\nodd spacing", {"a": "2"})
    monkeypatch.delenv("GIT_COMMITTER_DATE")
    repository.write({"a": "staged"})
    (repository.path / "a").write_text("unstaged")
    facts, index = repository.git("log", "--graph", FACTS), (repository.path / ".git/index").read_bytes()

    done = reword({side: "Größe\n\nbody"})

    assert repository.git("log", "--graph", FACTS) == facts
    assert (repository.path / ".git/index").read_bytes() == index
    assert (repository.path / "a").read_text() == "unstaged"
    assert repository.git("log", "-1", "--format=%B", "HEAD^^2") == "Größe\n\nbody"
    assert raw("HEAD").endswith(b"\n\n# last  \n\n\nodd spacing")
    assert repository.git("rev-parse", "HEAD^^1", "HEAD^^2^", done.backup).split() == [untouched, root, old]
    assert repository.git("symbolic-ref", "HEAD") == "refs/heads/main"
    assert rewording.left_behind(rewording.current_head(), [side]) == ["side"]
    repository.git("fsck", "--strict")


def test_a_root_commit_on_a_detached_head(repository):
    root = repository.commit("root")
    repository.git("switch", "--detach")
    reword({root: "new"})
    assert repository.git("log", "--format=%s%P") == "new"
    assert repository.git("rev-parse", "main") == root


def test_other_encodings_survive(repository):
    repository.git("config", "i18n.commitEncoding", "ISO-8859-1")
    first = repository.commit("first")
    subprocess.run(["git", "commit", "-q", "--allow-empty", "-F", "-"], input="café".encode("latin-1"), check=True)
    reword({first: "thé"})
    assert repository.git("log", "--encoding=UTF-8", "--format=%s").split() == ["café", "thé"]


def test_a_name_in_another_encoding_survives_a_new_message(repository):
    tree = repository.git("write-tree")
    person = "Zoë <z@example.com> 1600000000 +0000"
    data = f"tree {tree}\nauthor {person}\ncommitter {person}\nencoding ISO-8859-1\n\nold\n".encode("latin-1")
    written = subprocess.run(["git", "hash-object", "-wt", "commit", "--stdin"], input=data, capture_output=True)
    repository.git("update-ref", "HEAD", sha := written.stdout.decode().strip())
    reword({sha: "thé"})
    assert repository.git("log", "--format=%an %s") == "Zoë thé"


def test_signed_commits_are_signed_again_and_others_are_not(signing):
    first = signing.commit("first", None, "-S", "--author=Other <o@example.com>", "--date=2019-01-01T00:00:00+0545")
    signing.commit("second")
    signing.commit("third", None, "-S")
    facts = signing.git("log", FACTS)
    assert reword({first: "new"}).signed == 2
    assert signing.git("log", "--format=%s %G?").splitlines() == ["third G", "second N", "new G"]
    assert signing.git("log", FACTS) == facts


def test_signatures_are_dropped_only_when_told(signing, tmp_path):
    sha = signing.commit("first", None, "-S")
    signing.git("config", "user.signingKey", tmp_path / "lost")
    with pytest.raises(SaywhyError, match="--no-sign"):
        reword({sha: "new"})
    assert signing.git("rev-parse", "HEAD") == sha
    reword({sha: "new"}, sign=False)
    assert b"gpgsig" not in raw("HEAD")


def test_a_commit_made_meanwhile_is_not_lost(repository):
    first = repository.commit("first")
    head = rewording.current_head()
    second = repository.commit("second")
    with pytest.raises(SaywhyError, match="moved"):
        rewording.reword(head, {first: "new"})
    assert repository.git("for-each-ref", "--format=%(objectname)") == second


def test_notes_follow_as_in_a_rebase(repository):
    sha = repository.commit("first")
    repository.git("notes", "add", "-m", "tested")
    repository.git("config", "notes.rewriteRef", "refs/notes/commits")
    reword({sha: "new"})
    assert repository.git("notes", "show") == "tested"


def test_refuses_the_edge_of_a_shallow_clone(repository, tmp_path, monkeypatch):
    repository.commit("first")
    sha = repository.commit("second")
    repository.git("clone", "--depth=1", repository.path.as_uri(), tmp_path / "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    with pytest.raises(SaywhyError, match="shallow"):
        reword({sha: "new"})


def test_refuses_during_a_merge(repository):
    repository.commit("first")
    repository.git("switch", "-c", "side")
    repository.commit("side")
    repository.git("switch", "main")
    repository.git("merge", "--no-ff", "--no-commit", "side")
    with pytest.raises(SaywhyError, match="merge is under way"):
        rewording.current_head()
