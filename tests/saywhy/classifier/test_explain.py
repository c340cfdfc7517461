import pytest

from saywhy.classifier.explain import MAX_WORDS, word_influence
from saywhy.core.scoring import Scores


class KeywordScorer:
    def __init__(self):
        self.batches = []

    def score(self, texts):
        self.batches.append(texts)
        return [
            None if "ᚠ" in text or not text else Scores(0.9, 0.1 + 0.7 * ("crash" in text), 0.5 - 0.4 * ("Fix" in text))
            for text in texts
        ]


def test_each_word_gets_the_drop_that_leaving_it_out_causes():
    influence = dict(word_influence("Fix the parser | Stops a crash", KeywordScorer()))
    assert list(influence) == ["Fix", "the", "parser", "Stops", "a", "crash"]
    assert influence["crash"] == pytest.approx((0, 0.7, 0))
    assert influence["Fix"] == pytest.approx((0, 0, -0.4))
    assert influence["parser"] == (0, 0, 0)


def test_a_long_text_costs_one_bounded_batch():
    scorer = KeywordScorer()
    assert len(word_influence("word " * 100_000, scorer)) == MAX_WORDS
    (batch,) = scorer.batches
    assert sum(map(len, batch)) < 1_000_000


def test_text_without_spaces_is_explained_in_pieces():
    assert [word for word, _ in word_influence("修复崩溃crash", KeywordScorer())] == ["修复", "崩溃", "crash"]


def test_nothing_is_explained_where_the_model_abstains():
    assert word_influence("ᚠᚢᚦ", KeywordScorer()) == []
    assert word_influence("crash", KeywordScorer()) == [("crash", (0, 0, 0))]
