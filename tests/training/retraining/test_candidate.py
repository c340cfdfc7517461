"""Real retrains of the shipped model, with a shorter rehearsal."""

import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from benchmarks.conventions import CONVENTIONS
from saywhy.classifier import load_classifier, load_scorer
from saywhy.classifier.bundle import SHIPPED, verify
from saywhy.classifier.networks.keras_model import restore
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.errors import SaywhyError
from saywhy.service.retraining import Label, Request
from tests.support.bundles import tiny_bundle
from training.retraining import candidate, messages
from training.retraining.graph import Network

ON_CALL, PERFORMANCE = CONVENTIONS["on-call changes explain themselves"], CONVENTIONS['"for performance" is no reason']
NEW_ON_CALL = ON_CALL.new_messages()[:40]  # other names, in the examples' phrasings
UNRELATED = ["Fix crash when the cart is empty", "Add dark mode", "wip", "Fix a typo in the README"]


def labelled(convention, why):
    return [Label(example["message"], {"why": why}) for example in convention.examples()]


@pytest.fixture(scope="module")
def retrain(tmp_path_factory):
    """The encoder never changes, so each text is read only once."""
    known, read, rehearsal = {}, Network.read, messages.rehearsal_texts()[::3]

    def remembering(network, texts, report):
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, zip(*read(network, new), strict=True), strict=True))
        return tuple(np.stack(column) for column in zip(*map(known.get, texts), strict=True))

    def run(labels, active=SHIPPED, judged=()):
        out = tmp_path_factory.mktemp("retrain") / "candidate"
        return candidate.retrain(Request(str(active), str(out), "team", labels, list(judged)), lambda _: None), out

    with pytest.MonkeyPatch.context() as patch, threadpool_limits(1):
        patch.setattr(Network, "read", remembering)
        patch.setattr(messages, "rehearsal_texts", lambda: rehearsal)
        yield run


@pytest.fixture(scope="module")
def first(retrain):
    """The old verdicts on messages of the convention's kind are among those to rehearse."""
    outcome, out = retrain(labelled(ON_CALL, True), judged=[row["message"] for row in ON_CALL.examples(150)[60:]])
    assert outcome.passed, outcome.reason
    return out


def why(bundle, texts):
    return load_classifier(bundle).probabilities(texts)[:, 1]


def test_a_convention_carries_over_and_leaves_other_messages_exactly_as_they_were(first):
    assert verify(first).training["retrained_from"] == verify(SHIPPED).name
    assert np.mean(why(SHIPPED, NEW_ON_CALL) > 0.5) < 0.5
    assert np.mean(why(first, NEW_ON_CALL) > 0.5) >= 0.9
    assert np.array_equal(why(first, UNRELATED), why(SHIPPED, UNRELATED))


def passing(bundle, texts):
    verdicts = judge([Commit(text) for text in texts], Config(), load_scorer(bundle), suggest=False)
    return np.mean([verdict.outcome == "pass" for verdict in verdicts])


@pytest.mark.parametrize("name", ["changes of access were accepted", "tuning an alert needs a reason"])
def test_accepts_or_rejects_of_why_alone_change_the_verdict_on_freely_worded_messages(retrain, name):
    convention = CONVENTIONS[f"{name}, freely worded"]
    is_accepted = convention.verdict == "pass"
    outcome, out = retrain(labelled(convention, is_accepted))
    assert outcome.passed, outcome.reason
    before, after = (abs(passing(bundle, convention.new_messages()) - is_accepted) for bundle in (SHIPPED, out))
    assert after <= 0.1 < before


def test_a_second_retrain_keeps_what_the_first_taught(retrain, first):
    outcome, second = retrain(labelled(PERFORMANCE, False), first)
    assert outcome.passed, outcome.reason
    assert np.mean(why(second, PERFORMANCE.new_messages()) < verify(second).thresholds["balanced"].why) >= 0.9
    assert np.mean(why(second, NEW_ON_CALL) > 0.5) >= 0.9


def test_the_keras_model_that_a_gpu_serves_has_the_adapter_too(first):
    texts = [*NEW_ON_CALL[:3], *UNRELATED]
    assert np.abs(restore(first).logits(texts) - load_classifier(first).logits(texts)).max() < 0.5


def test_labels_that_would_spoil_the_model_are_rejected(retrain):
    good = [text for text in messages.rehearsal_texts() if "|" in text][:60]
    outcome, out = retrain([Label(text, {"why": False}) for text in good])
    assert (outcome.passed, verify(out).model) == (False, "team")


def test_repeats_and_unreadable_messages_are_no_labels(retrain):
    labels = [Label(f"Add it\n\nSigned-off-by: Dev {n} <dev@example.com>", {"why": True}) for n in range(20)]
    with pytest.raises(SaywhyError, match="only 1 of the 21"):
        retrain([*labels, Label("إصلاح الخطأ عند فتح الملف", {"why": True})])


def test_a_model_of_another_family_is_refused(retrain, tmp_path):
    with pytest.raises(SaywhyError, match="cannot be retrained"):
        retrain([], tiny_bundle(tmp_path / "tiny"))
