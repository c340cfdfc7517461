import keras
import numpy as np
import pytest

from saywhy.classifier.networks import ulmfit
from saywhy.classifier.tokens import padded

SHAPE = ulmfit.Shape(vocabulary=20, embedding=6, hidden=8)


@pytest.fixture(autouse=True)
def seeded():
    keras.utils.set_random_seed(0)


def test_the_recurrence_is_that_of_an_lstm():
    ours, reference = ulmfit.WeightDropLSTM(3, 4, 0.5, "lstm"), keras.layers.LSTM(4, return_sequences=True)
    sequence = np.random.normal(size=(2, 5, 3)).astype("float32")
    ours.bias.assign(np.random.normal(size=16))
    reference.build(sequence.shape)
    gates = np.arange(16).reshape(4, 4)[[0, 2, 3, 1]].ravel()
    reference.set_weights([weight[..., gates] for weight in ours.get_weights()])
    np.testing.assert_allclose(ours(sequence), reference(sequence), atol=1e-5)


def test_weight_drop_touches_the_recurrence_alone_and_is_shared_by_the_batch():
    lstm = ulmfit.WeightDropLSTM(3, 4, 0.5, "lstm")
    twins = np.random.normal(size=(1, 5, 3)).astype("float32").repeat(2, axis=0)
    dropped, whole = np.array(lstm(twins, training=True)), np.array(lstm(twins))
    np.testing.assert_allclose(dropped[:, 0], whole[:, 0], atol=1e-6)
    assert not np.allclose(dropped[:, 1:], whole[:, 1:], atol=1e-3)
    np.testing.assert_allclose(dropped[0], dropped[1], atol=1e-6)


def test_variational_dropout_keeps_one_mask_for_each_sequence():
    kept = np.array(ulmfit.variational_dropout(0.5)(np.ones((2, 7, 40)), training=True)) > 0
    assert (kept == kept[:, :1]).all()
    assert (kept[0] != kept[1]).any()


def test_embedding_dropout_removes_whole_words_everywhere():
    ids = np.tile(np.arange(40), (2, 1))
    kept = np.array(ulmfit.DroppedEmbedding(40, 6, 0.5)(ids, training=True)) != 0
    assert (kept == kept[:1, :, :1]).all()
    assert 0.2 < kept.mean() < 0.8


def test_the_penalty_counts_size_and_jumps_of_real_tokens():
    states = np.array([[[0.5], [-0.5], [9.0]]], "float32")
    assert float(ulmfit.activation_penalty(states, states, np.array([[1, 1, 0]]))) == pytest.approx(2 * 0.25 + 1)


def test_concat_pooling_gives_last_maximum_and_mean():
    states = np.array([[[-0.2], [-0.6], [0.9]]], "float32")
    np.testing.assert_allclose(ulmfit.concat_pool(states, np.array([[1, 1, 0]])), [[-0.6, -0.2, -0.4]], atol=1e-6)


def test_padding_does_not_move_an_answer():
    model = ulmfit.UlmfitClassifier(SHAPE, 3, 0.3)
    beside_a_longer_text = model(padded([[4, 5], [1, 2, 3, 4, 5, 6]]))[0]
    np.testing.assert_allclose(beside_a_longer_text, model(padded([[4, 5]]))[0], atol=1e-4)
