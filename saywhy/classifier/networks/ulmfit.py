"""The AWD-LSTM (Merity et al., 2017), and the classifier that ULMFiT builds on it.

Sequences are padded on the right. The network reads from the left, so padding never changes the state at
a real token, and only the pooling needs the mask.
"""

from typing import Any, NamedTuple

import keras
from keras import ops

Tensor = Any

ACTIVATION_PENALTY = 2.0
TEMPORAL_PENALTY = 1.0
HEAD_WIDTH = 50


class Shape(NamedTuple):
    vocabulary: int
    embedding: int
    hidden: int
    layers: int = 3


class Dropouts(NamedTuple):
    embedding: float
    """The dropout of whole words."""
    input: float
    weight: float
    """The dropout of hidden-to-hidden connections."""
    hidden: float
    output: float

    def scaled(self, scale: float) -> "Dropouts":
        return Dropouts(*(rate * scale for rate in self))


CLASSIFIER_DROPOUTS = Dropouts(embedding=0.05, input=0.4, weight=0.5, hidden=0.3, output=0.4)


def variational_dropout(rate: float) -> keras.layers.Dropout:
    """Apply one dropout mask to a whole sequence, so that a unit is dropped at every step or at none."""
    return keras.layers.Dropout(rate, noise_shape=(None, 1, None))


class DroppedEmbedding(keras.layers.Layer):  # type: ignore[misc]
    """An embedding that drops rows of its table, so that a word is dropped everywhere in the batch."""

    def __init__(self, vocabulary: int, width: int, rate: float) -> None:
        super().__init__(name="embedding")
        self.table = self.add_weight((vocabulary, width), keras.initializers.RandomNormal(stddev=2 / width**0.5))
        self.dropout = keras.layers.Dropout(rate, noise_shape=(None, 1))

    def call(self, token_ids: Tensor, training: bool = False) -> Tensor:
        table = self.dropout(ops.convert_to_tensor(self.table), training=training)
        return ops.take(table, ops.cast(token_ids, "int32"), axis=0)


class WeightDropLSTM(keras.layers.Layer):  # type: ignore[misc]
    """An LSTM that drops connections of its recurrent matrix once for each batch (DropConnect).

    The gates are in ONNX's order: input, output, forget, candidate.
    """

    def __init__(self, inputs: int, units: int, rate: float, name: str) -> None:
        super().__init__(name=name)
        self.units = units
        # Two gates at 0.5 scale a signal by a quarter. With smaller weights, little of it would reach the third layer.
        wide = keras.initializers.VarianceScaling(scale=4.0)
        self.kernel = self.add_weight((inputs, 4 * units), wide, name="kernel")
        self.recurrent = self.add_weight((units, 4 * units), "orthogonal", name="recurrent")
        self.bias = self.add_weight((4 * units,), "zeros", name="bias")
        self.dropout = keras.layers.Dropout(rate)

    def call(self, sequence: Tensor, training: bool = False) -> Tensor:
        recurrent = self.dropout(ops.convert_to_tensor(self.recurrent), training=training)
        # The inputs of all steps go through one large product; only the recurrence is left to the loop.
        projected = ops.matmul(ops.swapaxes(sequence, 0, 1), self.kernel) + self.bias

        def step(state: tuple[Tensor, Tensor], inputs: Tensor) -> tuple[Any, Any]:
            hidden, cell = state
            admit, emit, keep, candidate = ops.split(inputs + ops.matmul(hidden, recurrent), 4, axis=-1)
            cell = ops.sigmoid(keep) * cell + ops.sigmoid(admit) * ops.tanh(candidate)
            state = (ops.sigmoid(emit) * ops.tanh(cell), cell)
            return state, state

        zeros = ops.zeros((ops.shape(sequence)[0], self.units), self.compute_dtype)
        _, (hidden, _) = ops.scan(step, (zeros, zeros), projected)
        return ops.swapaxes(hidden, 0, 1)

    def compute_output_shape(self, shape: tuple[Any, ...]) -> tuple[Any, ...]:
        return (*shape[:2], self.units)


class AwdLstm(keras.layers.Layer):  # type: ignore[misc]
    """Maps token ids to the last layer's states, which are as wide as the embedding so that it can be tied."""

    def __init__(self, shape: Shape, dropouts: Dropouts) -> None:
        super().__init__(name="awd_lstm")
        widths = [shape.embedding, *[shape.hidden] * (shape.layers - 1), shape.embedding]
        self.embedding = DroppedEmbedding(shape.vocabulary, shape.embedding, dropouts.embedding)
        self.lstms = [
            WeightDropLSTM(widths[n], widths[n + 1], dropouts.weight, f"lstm_{n}") for n in range(shape.layers)
        ]
        self.dropouts = [variational_dropout(dropouts.hidden if n else dropouts.input) for n in range(shape.layers)]
        self.built = True

    def call(self, token_ids: Tensor, training: bool = False) -> Tensor:
        states = self.embedding(token_ids, training=training)
        for dropout, lstm in zip(self.dropouts, self.lstms, strict=True):
            states = lstm(dropout(states, training=training), training=training)
        return states


def activation_penalty(states: Tensor, dropped: Tensor, mask: Tensor) -> Tensor:
    """Return the penalty for large states (AR) and for large changes of state (TAR), leaving out padding."""
    mask = ops.cast(mask, "float32")

    def mean_square(values: Tensor, weights: Tensor) -> Tensor:
        squares = ops.mean(ops.square(ops.cast(values, "float32")), axis=-1)
        return ops.sum(squares * weights) / ops.maximum(ops.sum(weights), 1.0)

    jumps = states[:, 1:] - states[:, :-1]
    return ACTIVATION_PENALTY * mean_square(dropped, mask) + TEMPORAL_PENALTY * mean_square(jumps, mask[:, 1:])


def concat_pool(states: Tensor, mask: Tensor) -> Tensor:
    """Concatenate the last state before the padding, the maximum of the states and their mean."""
    mask = ops.cast(mask, states.dtype)[..., None]
    last = mask - ops.pad(mask[:, 1:], [[0, 0], [0, 1], [0, 0]])
    # States lie between -1 and 1, so padding that is lowered by 2 is never the maximum.
    highest = ops.max(states + 2 * (mask - 1), axis=1)
    mean = ops.sum(states * mask, axis=1) / ops.sum(mask, axis=1)
    return ops.concatenate([ops.sum(states * last, axis=1), highest, mean], axis=-1)


class UlmfitClassifier(keras.Model):  # type: ignore[misc]
    """Predicts one logit for each output.

    The head uses layer normalisation where ULMFiT uses batch normalisation. A batch holds texts of similar length, so
    its statistics would hide the length from the head in training but not in serving.
    """

    def __init__(self, shape: Shape, outputs: int, dropout_scale: float) -> None:
        super().__init__(name="ulmfit")
        dropouts = CLASSIFIER_DROPOUTS.scaled(dropout_scale)
        self.encoder = AwdLstm(shape, dropouts)
        self.head = keras.Sequential(
            [
                keras.Input((3 * shape.embedding,)),
                keras.layers.LayerNormalization(epsilon=1e-5),
                keras.layers.Dropout(dropouts.output),
                keras.layers.Dense(HEAD_WIDTH),
                # Centring keeps the units from all dying under ULMFiT's high first learning rate.
                keras.layers.LayerNormalization(epsilon=1e-5, center=False, scale=False),
                keras.layers.ReLU(),
                keras.layers.Dropout(0.1),
                keras.layers.Dense(outputs, dtype="float32"),
            ],
            name="head",
        )
        self.built = True

    @property
    def output_shape(self) -> Any:
        return self.head.output_shape

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        states = self.encoder(inputs["token_ids"], training=training)
        if training:
            self.add_loss(activation_penalty(states, states, inputs["padding_mask"]))
        return self.head(concat_pool(states, inputs["padding_mask"]), training=training)

    def layer_groups(self) -> list[list[keras.Variable]]:
        """Return the layer groups from the lowest to the highest."""
        return [self.encoder.embedding.weights, *(lstm.weights for lstm in self.encoder.lstms), self.head.weights]


def build_network(outputs: int, dropout_scale: float, **shape: int) -> UlmfitClassifier:
    return UlmfitClassifier(Shape(**shape), outputs, dropout_scale)
