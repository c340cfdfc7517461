from hypothesis import given
from hypothesis import strategies as st

from training.datasets.augment import augmented

TEXTS = [f"Guard the reader of table{n} | It crashed when the input was empty" for n in range(300)]


def test_copies_follow_the_seed():
    assert augmented(TEXTS, 1) == augmented(TEXTS, 1) != augmented(TEXTS, 2)


def test_rare_words_change_more_often_than_common_ones():
    copies = [copy.split() for copy in augmented(TEXTS, 0)]
    rare_kept = sum(f"table{n}" in words for n, words in enumerate(copies))
    common_kept = sum("crashed" in words for words in copies)
    assert 150 < rare_kept < 230 < common_kept < 300


def test_subject_and_body_stay_apart():
    for copy in augmented(TEXTS, 0):
        subject, body = copy.split("|")
        assert "It" not in subject.split() and "table" not in body


def test_a_short_text_loses_no_word():
    assert {len(copy.split()) for copy in augmented(["Fix the crash"] * 300, 0)} == {3}


@given(st.lists(st.text()))
def test_every_text_gets_a_copy_that_is_not_empty(texts):
    assert [bool(copy) for copy in augmented(texts, 0)] == [bool(text) for text in texts]
