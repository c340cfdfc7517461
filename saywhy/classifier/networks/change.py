"""The change model as Keras trains it. `classifier/change_model.py` serves the same layers by their names."""

from typing import Any

import keras
from keras import ops

from saywhy.classifier.change_features import BAGS, BUCKETS
from saywhy.classifier.change_model import OUTPUTS

NO_WORD = BUCKETS
"""The id that fills a bag up to the size of the largest in its batch."""


def change_network(embedding_width: int, counts_width: int, word_width: int = 24, dropout: float = 0.3) -> Any:
    """Build the network. Its `embedding` and `counts` inputs must be standardised."""
    embedding, counts = keras.Input((embedding_width,), name="embedding"), keras.Input((counts_width,), name="counts")
    words = keras.Input((len(BAGS), None), dtype="int32", name="words")
    text = keras.layers.Dense(64, name="text")(keras.layers.Dropout(dropout)(embedding))

    start = keras.initializers.RandomNormal(stddev=0.01)
    vectors = keras.layers.Embedding(BUCKETS + 1, word_width, embeddings_initializer=start, name="vectors")(words)
    is_word = ops.cast(ops.not_equal(words, NO_WORD), "float32")
    shares = keras.layers.Dropout(dropout)(is_word) / ops.sqrt(ops.sum(is_word, -1, keepdims=True) + 1)
    bags = keras.layers.Flatten()(ops.matmul(ops.expand_dims(shares, 2), vectors))

    # The product of what the message says and what the diff does tells whether the two agree.
    said = keras.layers.Dense(64, name="said")(ops.concatenate([text, bags[:, :word_width]], -1))
    done = keras.layers.Dense(64, name="done")(ops.concatenate([counts, bags[:, -3 * word_width :]], -1))
    hidden = ops.concatenate([text, counts, bags, said * done], -1)
    for name, width in (("first", 256), ("second", 96)):
        hidden = keras.layers.Dropout(dropout / 2)(keras.layers.Dense(width, "relu", name=name)(hidden))
    inputs = {"embedding": embedding, "counts": counts, "words": words}
    return keras.Model(inputs, keras.layers.Dense(len(OUTPUTS), name="last")(hidden))


def padding_network(embedding_width: int, dropout: float = 0.2) -> Any:
    """Build the network that tells from a standardised embedding whether a body has padding."""
    embedding = keras.Input((embedding_width,))
    hidden = keras.layers.Dense(48, "relu", name="padding_hidden")(keras.layers.Dropout(dropout)(embedding))
    return keras.Model(embedding, keras.layers.Dense(1, name="padding")(hidden))
