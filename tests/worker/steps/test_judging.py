from saywhy.core.evidence import DESCRIPTION
from saywhy.core.policy import sources
from tests.support.messages import NO_WHY, REASON


def test_reasons_are_sought_for_only_so_many_commits(app, repo, monkeypatch):
    monkeypatch.setattr(sources, "MAX_SEARCHED", 1)
    pull = app.opened(repo.open_pull([NO_WHY, NO_WHY], body=REASON))
    assert pull.check["output"]["title"].startswith("2 of 2")
    assert pull.check["output"]["text"].count(f"from {DESCRIPTION}") == 1
