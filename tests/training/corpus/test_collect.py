import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from training.corpus.collection import open_collection
from training.corpus.records import Record, read_records
from training.corpus.writing import write_records

OUT = "out.jsonl.gz"


def messages(path=OUT):
    return [record.message for record in read_records(path)]


def filled(hub, name, count):
    """A new repository, and its messages as GitHub lists them."""
    repo = hub.repository(name, empty=True)
    return repo, [repo.commit(f"Change {number} of {name}").message for number in range(count)][::-1]


def test_a_clone_loses_bots_merges_duplicates_and_names(corpus, repository):
    repo = repository("work")
    repo.git("remote", "add", "origin", "ssh://user:secret@127.0.0.1/acme/work.git")
    first = repo.commit("Añadir caché\n\nThanks @zoe.\n\nSigned-off-by: Zoë Q <zq@mail.test>")
    repo.git("switch", "-qc", "topic")
    repo.commit("Fix  it")
    repo.git("switch", "-q", "main")
    repo.commit("Bump x", author="renovate[bot]")
    repo.commit("Release 2", author="semantic-release-bot")
    repo.commit("", author="Talbot")
    repo.git("merge", "-q", "topic", "-m", "Bring in the topic")
    repo.commit("Fix it")
    repository("new")

    printed = corpus("collect", "--clone", "work", "new", "--out", OUT)
    scrubbed = "Añadir caché\n\nThanks @user.\n\nSigned-off-by: A. Developer <dev@example.com>"
    assert next(read_records(OUT)) == Record(scrubbed, "acme/work", first, diff="")
    assert len(messages()) == 2
    assert "1 merges, 2 by bots, 1 duplicates, 1 blank" in printed
    assert "skipped: 1 empty" in printed
    assert corpus("collect", "--clone", "work", "new", "--out", OUT) == printed

    repo.commit("Later")
    corpus("collect", "--clone", "work", "--out", OUT)
    assert messages()[2:] == ["Later"]


def test_limits_on_a_clone(corpus, repository):
    repo = repository("work")
    for text in "abcd":
        repo.commit(text)
    corpus("collect", "--clone", "work", "--out", OUT, "--per-repo", "3", "--limit", "2")
    assert [(record.repo, record.message) for record in read_records(OUT)] == [("work", "b"), ("work", "c")]
    assert "duplicates" not in corpus("collect", "--clone", "work", "--out", OUT, "--per-repo", "3")
    assert messages() == ["b", "c", "d"]


def test_all_public_repositories_after_an_id(corpus, hub):
    before, _ = filled(hub, "old/one", 1)
    repo, expected = filled(hub, "acme/big", 200)
    repo.commit("Bump x", author="dependabot[bot]")
    repo.commit("On a branch", "topic", author=None)
    repo.commit("Join", merge="topic")
    hub.repository("acme/empty", empty=True)
    hub.repository("acme/dmca").details["blocked"] = 451
    hub.repository("acme/terms").details["blocked"] = 403
    for number in range(101):
        hub.repository(f"forker/f{number}").details["fork"] = True
    _, last = filled(hub, "zed/last", 1)

    printed = corpus("collect", "--since", before.id, "--out", OUT)
    assert messages() == ["On a branch", *expected, *last]
    assert "1 merges, 1 by bots" in printed
    assert "1 empty, 2 blocked, 101 forked" in printed
    assert len(hub.calls) == 3 + 3 + 3 + 1  # lists, pages of the big one, refusals, the last one


def test_named_repositories_and_an_organisation(corpus, hub):
    _, own = filled(hub, "acme/own", 2)
    _, named = filled(hub, "Other/Named", 1)
    filled(hub, "other/old", 1)[0].rename("other/new")
    names = ["http://127.0.0.1/other/named/", "other/old", "other/typo"]
    printed = corpus("collect", "--repo", *names, "--org", "acme", "--out", "out.csv")
    assert messages("out.csv") == named + own
    assert next(read_records("out.csv")).repo == "Other/Named"
    assert "other/old: it is now other/new" in printed
    assert "1 renamed, 1 missing" in printed
    assert "no organisation 'nobody'" in corpus("collect", "--org", "nobody", "--out", OUT, status=2)


def test_a_limit_can_be_raised_though_the_history_has_moved(corpus, hub):
    repo, expected = filled(hub, "acme/big", 250)
    corpus("collect", "--org", "acme", "--out", OUT, "--limit", "130")
    assert messages() == expected[:130]
    repo.commit("Pushed meanwhile")
    corpus("collect", "--org", "acme", "--out", OUT, "--per-repo", "220")
    assert messages() == expected[:220]
    assert "duplicates" not in corpus("collect", "--org", "acme", "--out", OUT)
    assert messages() == expected


def test_rate_limits_are_waited_out(corpus, hub, waits):
    _, expected = filled(hub, "acme/big", 150)
    hub.fail("primary", "/repos$", seconds=900)
    hub.fail("secondary", "/commits", seconds=70, times=2)
    hub.fail(502, "/commits")
    corpus("collect", "--org", "acme", "--out", OUT)
    assert messages() == expected
    assert waits == [pytest.approx(900, abs=30), 70, 140, 1]


def test_an_outage_stops_the_run_but_one_broken_repository_only_once(corpus, hub, waits):
    _, first = filled(hub, "acme/first", 1)
    filled(hub, "acme/broken", 1)
    _, last = filled(hub, "acme/last", 1)
    hub.fail(500, "broken", share=1)
    assert "goes on from here" in corpus("collect", "--since", 0, "--out", OUT, status=2)
    assert (messages(), waits) == (first, [1, 2, 4, 8, 16])
    assert "1 unreadable" in corpus("collect", "--since", 0, "--out", OUT)
    assert messages() == first + last


def test_a_killed_run_resumes_with_no_loss_and_no_duplicate(corpus, hub):
    expected = [message for number in range(3) for message in filled(hub, f"acme/r{number}", 250)[1]]
    arguments = ["collect", "--since", "0", "--out", OUT]
    for repository in ("r1", "r2"):
        # The first page of this repository is answered and the second hangs, so the kill falls mid-history.
        hub.faults.clear()
        draw, pages = hub.faults.draw, []

        def hang_on_second(line, caller, repository=repository, draw=draw, pages=pages):
            if f"{repository}/commits" in line:
                pages.append(line)
                if len(pages) == 2:
                    hub.fail("hang", seconds=600)
            return draw(line, caller)

        hub.faults.draw = hang_on_second
        with subprocess.Popen([sys.executable, "-m", "saywhy", "corpus", *arguments]) as process:
            while len(pages) < 2 and process.poll() is None:
                time.sleep(0.02)
            process.kill()
        assert process.returncode == -signal.SIGKILL
    assert "duplicates" not in corpus(*arguments)
    assert messages() == expected
    assert sum(call.path.endswith("/commits") and call.status == 200 for call in hub.calls) == 9


def test_a_file_that_holds_other_work_is_never_replaced(corpus, repository):
    repository("work").commit("One")
    write_records("mine.jsonl", [Record("precious")])
    assert "not as `collect` left it" in corpus("collect", "--clone", "work", "--out", "mine.jsonl", status=2)

    corpus("collect", "--clone", "work", "--out", OUT)
    write_records(OUT, [Record("One", what=0)])
    assert "not as `collect` left it" in corpus("collect", "--clone", "work", "--out", OUT, status=2)
    assert next(read_records(OUT)).what == 0


def test_mistakes_get_a_clear_answer(corpus):
    Path("plain").mkdir()
    assert "name a source" in corpus("collect", "--out", OUT, status=2)
    assert "absent: No such file" in corpus("collect", "--clone", "absent", "--out", OUT, status=2)
    assert "git repository" in corpus("collect", "--clone", "plain", "--out", OUT, status=2)
    with open_collection(Path(OUT)):
        assert "another saywhy" in corpus("collect", "--clone", "plain", "--out", OUT, status=2)
    assert not Path(OUT).exists()
