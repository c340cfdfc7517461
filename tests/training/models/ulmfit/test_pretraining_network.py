import keras
import numpy as np
import pytest

from saywhy.classifier.networks.ulmfit import Shape
from saywhy.classifier.tokens import padded
from training.models.ulmfit.pretraining_network import LanguageModel


@pytest.fixture
def model():
    keras.utils.set_random_seed(0)
    return LanguageModel(Shape(vocabulary=20, embedding=6, hidden=8), 0.5)


def test_the_decoder_is_the_embedding(model):
    inputs = padded([[1, 2, 3]])
    expected = np.array(model.encoder(inputs["token_ids"])) @ model.encoder.embedding.table.numpy().T
    np.testing.assert_allclose(model(inputs), expected, atol=1e-5)
    assert [weight.shape for weight in model.weights if 20 in weight.shape] == [(20,), (20, 6)]


def test_activations_are_penalised_in_training_only(model):
    model(padded([[1, 2, 3]]), training=True)
    assert float(sum(model.losses)) > 0
    model(padded([[1, 2, 3]]))
    assert not model.losses
