import numpy as np
import pytest

from saywhy.classifier.bundle import SHIPPED, read_manifest
from saywhy.classifier.runtime import Classifier
from saywhy.core.scoring import STRICTNESSES, Thresholds
from training.corpus.records import Record
from training.datasets.examples import MARK_OUTPUTS, to_examples
from training.evaluation.report import report
from training.evaluation.text import report_text


class Keywords:
    """Each output is sure of yes where the text has its word, and of no elsewhere."""

    def __init__(self, *words):
        self.words = words

    def run(self, texts):
        return np.array([[6 * text.count(word) - 3 for word in self.words] for text in texts], "float32")


def reported(records, outputs=MARK_OUTPUTS, words=("parser", "because", "typo")):
    thresholds = dict.fromkeys(STRICTNESSES, Thresholds(0.5, 0.5, 0.5)) if outputs == MARK_OUTPUTS else {}
    manifest = read_manifest(SHIPPED)._replace(
        outputs=outputs, calibration=[(1, 0)] * 3, thresholds=thresholds, change_thresholds=None
    )
    classifier, examples = Classifier(manifest, Keywords(*words)), to_examples(records, outputs)
    return report(classifier, examples, top=5)[0]


def marked(message, what, why, routine=0, lang="en"):
    return Record(message, lang=lang, what=what, why=why, routine=routine)


RECORDS = [
    marked("Lock the parser because it races", 3, 3),
    marked("Lock the parser to stop a race", 3, 3),
    marked("Change the parser because because", 2, 1),
    marked("Fix a typo in the parser", 3, 0, routine=1),
    marked("Split the parser, see #12", 3, 0),
    marked("Mehr Zeug", 0, 0, lang="de"),
]


def test_the_verdict_each_mark_and_each_language_are_counted():
    results = reported(RECORDS)
    assert results.overall.confusion == [[3, 1], [1, 1]]
    assert results.overall.figures["macro_f1"].value == 0.625
    accuracies = {name: group.figures["accuracy"].value for name, group in results.outputs.items()}
    assert accuracies == {"what": 1, "why": 0.6667, "routine": 1}
    assert [(name, group.examples) for name, group in results.languages.items()] == [("en", 5), ("de", 1)]
    assert results.calibration_error["what"] == pytest.approx(1 / (1 + np.e**3), abs=1e-4)


def test_each_strictness_has_its_own_false_alarms_and_catches():
    rates = {
        name: (good, alarms.value, bad, caught.value)
        for name, (good, alarms, bad, caught) in reported(RECORDS).strictness.items()
    }
    assert rates == {"lenient": (3, 0, 1, 1), "balanced": (3, 0.3333, 2, 0.5), "strict": (2, 0.5, 4, 0.75)}


def test_a_language_that_the_model_does_not_read_raises_no_alarm():
    results = reported([marked("แก้ไขข้อผิดพลาดเมื่อไฟล์ว่าง", 3, 3)])
    assert (results.abstained, results.strictness["balanced"].false_alarms.value) == (1, 0)
    assert "does not read" in report_text(results)


def test_top_losses_are_the_surest_mistakes_with_the_words_behind_them():
    first, second = reported(RECORDS).top_losses
    assert (first.text, first.answer, first.output) == ("Change the parser because because", "good", "why")
    assert first.words == [("because", 6), ("because", 6)]
    assert (second.label, second.output, second.words) == ("good", "why", [])
    assert first.loss > second.loss


def test_records_without_a_mark_are_left_out_of_its_figures():
    results = reported([*RECORDS, Record("Lock the parser", what=3)])
    assert (results.overall.examples, results.outputs["what"].examples, results.outputs["why"].examples) == (6, 7, 6)


def test_classes_are_reported_and_their_text_cannot_drive_a_terminal():
    records = [Record("meow", label="cat"), Record("woof", label="dog"), Record("\x1b[2J moo", label="dog")]
    results = reported(records, ("cat", "cow", "dog"), ("meow", "moo", "woof"))
    assert results.overall.confusion == [[1, 0, 0], [0, 0, 0], [0, 1, 1]]
    assert (results.top_losses[0].label, results.top_losses[0].answer) == ("dog", "cow")
    assert results.top_losses[0].words == [("moo", 6)]
    assert "\x1b" not in report_text(results)
