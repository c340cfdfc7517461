import pytest


@pytest.fixture
def history(repository):
    for message in ("Adding a cache", "Add a queue", f"Add {'a' * 67}", 'Revert "Add a queue"'):
        repository.commit(message)
    return repository


def test_the_summary_compares_the_strictnesses(history, cli):
    result = cli("audit", "--no-model")
    lines = result.out.splitlines()
    assert (result.status, lines[0]) == (0, "3 messages in main, and 1 skipped. Would be flagged:")
    assert [line.split() for line in lines[1:4]] == [
        ["lenient", "33%", "1"],
        ["balanced", "33%", "1"],
        ["strict", "67%", "2"],
    ]
    assert lines[4] == "By rule, at balanced: verb-form 1."


def test_last_takes_the_newest(history, cli):
    assert cli("audit", "--no-model", "--last", 2).out.startswith("1 message in the last 2 commits of main, and 1 skip")
    with pytest.raises(SystemExit, match="2"):
        cli("audit", "--no-model", "--last", 0)


def test_a_shallow_clone_is_audited_as_far_as_it_goes(history, cli, tmp_path, monkeypatch):
    history.git("clone", "--depth=2", history.path.as_uri(), tmp_path / "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    assert "as far as this shallow clone goes" in cli("audit", "--no-model").out


def test_a_bad_destination_is_refused_before_the_work(history, cli):
    result = cli("audit", "--html", "missing/audit.html")
    assert (result.status, result.out) == (2, "")
    assert "missing/audit.html" in result.err
