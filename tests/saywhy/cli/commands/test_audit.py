import json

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


def test_last_counts_judged_messages(history, cli):
    assert cli("audit", "--no-model", "--last", 2).out.startswith("2 messages in the latest part of main, and 1 skip")
    with pytest.raises(SystemExit, match="2"):
        cli("audit", "--no-model", "--last", 0)


def test_since_and_compare_go_by_the_authors_date(repository, cli, tmp_path):
    for day, message in (("2023-12-31", "Adding a log"), ("2024-01-01", "Adding a cache"), ("2024-06-01", "Add a map")):
        for _ in range(1 if day < "2024" else 6):
            repository.commit(message, None, f"--date={day}T12:00:00")
    options = ["--no-model", "--since", "2024", "--compare", "2024-06-01"]
    report = json.loads(cli("audit", *options, "--format", "json", "--html", tmp_path / "audit.html").out)
    assert (report["judged"], report["first_day"], report["model"]) == (12, "2024-01-01", None)
    assert report["results"]["balanced"]["comparison"] == {
        "day": "2024-06-01",
        "before": {"judged": 6, "flagged": 6, "rules": {"verb-form": 6}},
        "after": {"judged": 6, "flagged": 0, "rules": {}},
        "trend": "fewer",
    }
    assert ["flagged", "100%", "0%"] in [line.split() for line in cli("audit", *options).out.splitlines()]
    assert "could be chance" in cli("audit", *options, "--last", 7).out
    with pytest.raises(SystemExit, match="2"):
        cli("audit", "--since", "03/09/2024")


def test_a_shallow_clone_is_audited_as_far_as_it_goes(history, cli, tmp_path, monkeypatch):
    history.git("clone", "--depth=2", history.path.as_uri(), tmp_path / "shallow")
    monkeypatch.chdir(tmp_path / "shallow")
    assert "as far as this shallow clone goes" in cli("audit", "--no-model").out


def test_a_bad_destination_is_refused_before_the_work(history, cli):
    result = cli("audit", "--html", "missing/audit.html")
    assert (result.status, result.out) == (2, "")
    assert "missing/audit.html" in result.err
