import numpy as np
import pytest

from saywhy.errors import SaywhyError
from training.models.ulmfit.language import Language, windows
from training.models.vocabulary import word_pieces


def tokens(*words):
    return word_pieces(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *words], lowercase=True, strip_accents=False)


@pytest.fixture
def language():
    rows = np.arange(6, dtype="float32")
    lstms = [np.full((4, 4), n, "float32") for n in range(9)]
    return Language(tokens("fix", "crash"), np.stack([rows, -rows], axis=1), 10 * rows, lstms)


def test_known_words_keep_their_rows_in_a_new_vocabulary(language):
    moved = language.with_vocabulary(tokens("crash", "boto", "fix"))
    assert moved.table[4:].tolist() == [[5, -5], [2.5, -2.5], [4, -4]]
    assert moved.bias[4:].tolist() == [50, 25, 40]


def test_a_saved_model_comes_back(language, tmp_path):
    language.save(tmp_path / "new" / "model.npz")
    loaded = Language.load(tmp_path / "new" / "model.npz")
    assert loaded.tokens.encode(["fix crash"]) == [[2, 4, 5, 3]]
    np.testing.assert_equal(loaded[1:], language[1:])


@pytest.mark.parametrize("content", [None, b"", b"text", b"PK\x03\x04cut short"])
def test_another_file_is_refused_by_name(tmp_path, content):
    if content is not None:
        (tmp_path / "model.npz").write_bytes(content)
    with pytest.raises(SaywhyError, match=r"model\.npz"):
        Language.load(tmp_path / "model.npz")


def test_windows_ask_for_each_next_token_once():
    batches = windows([np.arange(101, dtype="int32")], window=10, batch_size=4, seed=0)
    assert [targets.shape for _, targets in batches] == [(4, 10), (4, 10), (2, 10)]
    assert all((inputs["token_ids"] + 1 == targets).all() for inputs, targets in batches)
    assert sorted(np.concatenate([targets.ravel() for _, targets in batches])) == list(range(1, 101))
