from datetime import date

from saywhy import git
from saywhy.audit import selection
from saywhy.audit.judging import judge_history
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.scoring import STRICTNESSES
from saywhy.git.diffs import commit_changes
from tests.support.scorers import RecordingScorer


def test_one_model_pass_gives_what_check_would_at_each_strictness(repository, scorer):
    repository.commit("stuff", {"src/a.py": "1"})
    repository.commit("Raise the upload timeout to 20 seconds", {"src/a.py": "2"})
    repository.commit("Describe the upload timeout", {"docs/a.md": "1"})
    commits, recording = list(git.read_commits(["HEAD"])), RecordingScorer(scorer)
    readings = list(judge_history([(commit, None) for commit in commits], Config(), recording))
    assert len(recording.texts) == len(recording.estimated) == 3
    for name in STRICTNESSES:
        expected = judge(commits, Config().at_strictness(name), scorer, changes=commit_changes, suggest=False)
        assert [reading.verdicts[name] for reading in readings] == expected


def test_very_large_diffs_are_judged_a_few_at_a_time(repository, scorer, monkeypatch):
    for number, message in enumerate(["stuff", "Describe the upload timeout", "more stuff"]):
        repository.commit(message, {f"src/part{number}.py": "timeout = 20"})
    dated = [(commit, None) for commit in git.read_commits(["HEAD"])]
    together = [each.verdicts["balanced"].findings for each in judge_history(dated, Config(), scorer)]
    monkeypatch.setattr("saywhy.core.batches._MOST_CHANGE_CHARACTERS", 1)
    recording = RecordingScorer(scorer)
    audited = judge_history(dated, Config(), recording)
    first = next(audited)
    assert recording.estimated == ["stuff"]
    assert [each.verdicts["balanced"].findings for each in (first, *audited)] == together


def test_days_are_the_authors_and_absurd_ones_are_unknown(repository):
    for when in ("2021-03-04T23:30:00-0800", "@1 +0000", "2099-01-01T00:00:00+0000"):
        repository.commit("Add a part", {"größe/a b.py": when}, f"--date={when}")
    readings = list(judge_history(selection.read(selection.list_dated(["HEAD"])), Config(), None))
    assert [reading.day for reading in readings] == [date(2021, 3, 4), None, None]
    assert [reading.paths for reading in readings[1:]] == [("größe/a b.py",)] * 2


def test_batches_keep_the_order_of_history(repository, monkeypatch):
    monkeypatch.setattr("saywhy.git._COMMITS_AT_ONCE", 2)
    shas = [repository.commit(f"Add part {number}") for number in range(5)]
    assert [commit.sha for commit in git.read_commits(["HEAD"])] == shas
    assert [commit.sha for commit in git.read_commits(["--max-count=3", "HEAD"])] == shas[2:]
