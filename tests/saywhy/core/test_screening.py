"""The first stage saves the encoder's work on plain commits, and leaves every other verdict to the encoder."""

import pytest

from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.diff_parser import parse_diff
from saywhy.core.judge import judge
from saywhy.core.scoring import ChangeScores
from tests.support.diffs import edit
from tests.support.scorers import RecordingScorer

PLAIN = "Fix typo in the installation guide"
SPELLING = edit("docs/installation.md", ["Run the instaler."], ["Run the installer."])
NO_VERIFY = edit("kiosk/client.py", ["session.verify = True"], ["session.verify = False"])


@pytest.fixture
def recording(scorer):
    return RecordingScorer(scorer)


def verdict_of(message, diff, scorer, **settings):
    change = diff and parse_diff(diff)
    return judge([Commit(message)], Config(**settings), scorer, changes=lambda _: [change], suggest=False)[0]


def test_a_plain_commit_passes_without_the_encoder_and_still_has_scores(recording):
    verdict = verdict_of(PLAIN, SPELLING, recording)
    assert (verdict.outcome, recording.texts) == ("pass", [])
    assert verdict.scores.what > 0.5 > verdict.scores.why
    assert verdict.change_scores.speak < 0.1


def test_exact_scores_come_from_the_encoder(recording, scorer):
    recording.exact_scores = True
    verdict = verdict_of(PLAIN, SPELLING, recording)
    assert (verdict.outcome, verdict.scores) == ("pass", scorer.score([PLAIN])[0])
    assert verdict.base_change_scores == verdict.change_scores


def test_exact_scores_do_not_change_a_verdict(recording):
    diff = edit("kiosk/upload.js", [], ["showSpinner(page)"])
    recording.score_changes = lambda pairs: [ChangeScores(speak=1, need=1, mismatch=0)] * len(pairs)
    recording.exact_scores = True
    verdict = verdict_of("Add a spinner to the upload page", diff, recording)
    assert (verdict.outcome, verdict.change_scores.speak) == ("pass", 1)
    recording.change_thresholds = recording.change_thresholds._replace(screen=0)
    assert verdict_of("Add a spinner to the upload page", diff, recording).outcome == "flagged"


@pytest.mark.parametrize(("diff", "strictness"), [(None, "balanced"), (SPELLING, "strict")])
def test_a_verdict_on_the_text_alone_comes_from_the_encoder(diff, strictness, recording, scorer):
    assert verdict_of(PLAIN, diff, recording, strictness=strictness).scores == scorer.score([PLAIN])[0]
    assert recording.estimated == []


@pytest.mark.parametrize("message", ["more changes", "Disable certificate verification", PLAIN])
def test_a_finding_is_the_same_as_without_the_first_stage(message, recording):
    screened = verdict_of(message, NO_VERIFY, recording)
    recording.change_thresholds = recording.change_thresholds._replace(screen=0)
    assert screened.findings
    assert screened == verdict_of(message, NO_VERIFY, recording)
    assert recording.estimated == [message]


def test_the_rules_on_form_apply_to_a_commit_that_the_encoder_does_not_read(recording):
    verdict = verdict_of(f"{PLAIN}\nThe second line is not blank.", SPELLING, recording)
    assert ([finding.of_form for finding in verdict.findings], recording.texts) == ([True], [])


def test_an_unreadable_language_gets_no_estimate(recording):
    verdict = verdict_of("Διόρθωση ορθογραφικού λάθους στον οδηγό", SPELLING, recording)
    assert verdict.scores is None
    assert "cannot read" in verdict.note
