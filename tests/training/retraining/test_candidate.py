"""Real retrains of the shipped model, with a shorter rehearsal."""

from contextlib import contextmanager

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from benchmarks.conventions import CONVENTIONS
from benchmarks.retraining import agreement, cached_features
from saywhy.classifier import load_classifier, load_scorer
from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.classifier.networks.keras_model import restore
from saywhy.classifier.runtime import Classifier
from saywhy.core.assessor import CachingScorer
from saywhy.core.scoring import Unread
from saywhy.errors import SaywhyError
from saywhy.service.retraining import Label, Request
from tests.support.bundles import tiny_bundle
from tests.support.released.bundle import retrained_bundle
from training.evaluation.verdicts import flags_of, judged
from training.retraining import candidate, messages

ON_CALL, DNS = CONVENTIONS["on-call changes explain themselves"], CONVENTIONS["changes of DNS records give a reason"]
DECIDED = [
    CONVENTIONS[name]
    for name in (
        "switching off a check is accepted",
        '"tweak the settings" is accepted',
        '"for performance" is rejected as a reason',
        '"add tests" is rejected as too vague',
    )
]
NEW_ON_CALL = ON_CALL.messages.new()[:40]  # other names, in the examples' phrasings
UNRELATED = ["Fix crash when the cart is empty", "Add dark mode", "wip", "Fix a typo in the README"]


@contextmanager
def retraining(folders, rehearsal):
    def run(labels, active=SHIPPED, judged=()):
        out = folders.mktemp("retrain") / "candidate"
        return candidate.retrain(Request(str(active), str(out), "team", labels, list(judged)), lambda _: None), out

    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setattr(messages, "rehearsal_texts", lambda: rehearsal)
        yield run


@pytest.fixture(scope="module")
def shipped():
    return CachingScorer(load_scorer())


def why(bundle, texts):
    return load_classifier(bundle).probabilities(texts)[:, 1]


def test_a_bundle_that_6f666f5_retrained_keeps_its_scores_and_can_be_retrained(tmp_path, tmp_path_factory):
    texts = ["Repaint the bicycle shed", *UNRELATED]
    old, scores = retrained_bundle(tmp_path, texts)
    assert np.array_equal(load_classifier(old).probabilities(texts), scores) and scores[0][1] > 0.9

    accepts = [Label(message, decisions={"why": True}) for message in ON_CALL.messages.examples()]
    with retraining(tmp_path_factory, messages.rehearsal_texts()[::6]) as retrain:
        outcome, new = retrain(accepts, old)
    assert (outcome.passed, verify(new).format) == (True, 1), outcome.reason
    assert agreement(ON_CALL, load_scorer(old)) < 40 <= 54 <= agreement(ON_CALL, load_scorer(new))
    assert np.array_equal(why(new, texts + NEW_ON_CALL), why(old, texts + NEW_ON_CALL))


class TestTheShippedModel:
    @pytest.fixture(scope="class")
    @staticmethod
    def retrain(tmp_path_factory):
        with cached_features(), retraining(tmp_path_factory, messages.rehearsal_texts()[::3]) as run:
            yield run

    @pytest.fixture(scope="class")
    @staticmethod
    def marked(retrain, shipped):
        """The old verdicts on messages of the convention's kind are among those to rehearse."""
        outcome, out = retrain(ON_CALL.labels(shipped), judged=ON_CALL.messages.examples(150)[60:])
        assert outcome.passed, outcome.reason
        return out

    @pytest.fixture(scope="class")
    @staticmethod
    def decided(retrain, marked, shipped):
        outcome, out = retrain([label for convention in DECIDED for label in convention.labels(shipped)], marked)
        assert outcome.passed, outcome.reason
        return out

    def test_marks_carry_over_to_new_messages_and_leave_others_exactly_as_they_were(self, marked):
        assert verify(marked).training["retrained_from"] == verify(SHIPPED).name
        assert np.mean(why(SHIPPED, NEW_ON_CALL) > 0.5) < 0.5
        assert np.mean(why(marked, NEW_ON_CALL) > 0.5) >= 0.9
        assert np.array_equal(why(marked, UNRELATED), why(SHIPPED, UNRELATED))

    @pytest.mark.parametrize("convention", DECIDED)
    def test_decisions_change_the_default_verdict_and_leave_strict_alone(self, convention, shipped, marked, decided):
        scorer, cases = CachingScorer(load_scorer(decided)), convention.cases(convention.messages.new())
        assert agreement(convention, shipped) < 45 < 48 <= agreement(convention, scorer)
        assert judged(cases, scorer, "strict") == judged(cases, load_scorer(marked), "strict")

    def test_a_real_reason_still_passes_where_an_empty_one_was_rejected(self, decided):
        convention, reason = DECIDED[2], " so that the nightly job stops timing out"
        cases = convention.cases([message + reason for message in convention.messages.new()[:20]])
        assert not flags_of(judged(cases, load_scorer(decided)), ("what", "why")).any()

    def test_a_retrained_model_has_no_first_stage(self, shipped, marked):
        commits = [Unread("Fix a typo in the README", False, None)]
        assert shipped.estimate(commits) != [None] == load_scorer(marked).estimate(commits)

    def test_a_second_retrain_keeps_what_the_first_taught(self, decided):
        assert np.mean(why(decided, NEW_ON_CALL) > 0.5) >= 0.9

    def test_the_keras_model_that_a_gpu_serves_has_the_adapter_too(self, decided):
        texts = [NEW_ON_CALL[0], *(convention.messages.examples()[0] for convention in DECIDED), *UNRELATED]
        logits, _, shifts = load_classifier(decided).encode(texts)
        keras_logits, _, keras_shifts = Classifier(verify(decided), restore(decided)).encode(texts)
        assert shifts[1:5].any(axis=1).all()
        assert np.abs(keras_logits - logits).max() < 0.5 and np.abs(keras_shifts - shifts).max() < 0.5

    def test_a_convention_that_claims_names_from_code_is_rejected(self, retrain, shipped, monkeypatch):
        """With no such names to rehearse, a detector of host names takes them for its own."""
        texts = messages.texts_of(record.message for record in messages.read_records(messages.DATA / "rehearsal.jsonl"))
        monkeypatch.setattr(messages, "rehearsal_texts", lambda: texts)
        outcome, out = retrain(DNS.labels(shipped))
        assert (outcome.passed, "strict macro-F1 falls" in outcome.reason, verify(out).model) == (False, True, "team")

    def test_repeats_and_unreadable_messages_are_no_labels(self, retrain):
        labels = [Label(f"Add it\n\nSigned-off-by: Dev {n} <dev@example.com>", {"why": True}) for n in range(20)]
        with pytest.raises(SaywhyError, match="only 1 of the 21"):
            retrain([*labels, Label("إصلاح الخطأ عند فتح الملف", {"why": True})])

    def test_a_model_of_another_family_is_refused(self, retrain, tmp_path):
        with pytest.raises(SaywhyError, match="cannot be retrained"):
            retrain([], tiny_bundle(tmp_path / "tiny"))
