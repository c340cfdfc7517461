"""The networks of the change model in Keras. `classifier/change_model.py` serves the same layers by their names."""

from typing import Any

import keras
from keras.layers import Dense, Dropout


def change_network(embedding_width: int, features_width: int, outputs: int, dropout: float, *, compares: bool) -> Any:
    """Build a network over a message's embedding and the features of its change, both standardised.

    One that `compares` also sees the product of what the message says and what the diff does.
    """
    embedding, features = keras.Input((embedding_width,)), keras.Input((features_width,))
    text = Dense(64, name="text")(Dropout(dropout)(embedding))
    agreement = [Dense(48, name="said")(text) * Dense(48, name="done")(features)] if compares else []
    hidden = keras.ops.concatenate([text, features, *agreement], -1)
    return keras.Model((embedding, features), _layers(hidden, outputs, dropout))


def screen_network(features_width: int, outputs: int, dropout: float) -> Any:
    """Build the first stage, which sees the features alone."""
    features = keras.Input((features_width,))
    return keras.Model(features, _layers(features, outputs, dropout))


def padding_network(embedding_width: int, dropout: float) -> Any:
    """Build the network that tells from a standardised embedding whether a body has padding."""
    embedding = keras.Input((embedding_width,))
    hidden = Dense(64, "relu", name="hidden")(Dropout(dropout)(embedding))
    return keras.Model(embedding, Dense(1, name="last")(hidden))


def _layers(hidden: Any, outputs: int, dropout: float) -> Any:
    for name, width in (("first", 256), ("second", 96)):
        hidden = Dropout(dropout / 2)(Dense(width, "relu", name=name)(hidden))
    return Dense(outputs, name="last")(hidden)
