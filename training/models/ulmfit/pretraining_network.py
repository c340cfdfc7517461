"""The language model that ULMFiT trains first. Only its encoder goes into a bundle."""

import keras
from keras import ops

from saywhy.classifier.networks.ulmfit import AwdLstm, Dropouts, Shape, Tensor, activation_penalty, variational_dropout

LANGUAGE_MODEL_DROPOUTS = Dropouts(embedding=0.02, input=0.25, weight=0.2, hidden=0.15, output=0.1)


class LanguageModel(keras.Model):  # type: ignore[misc]
    """Logits of the next token. The decoder is the embedding table, transposed."""

    def __init__(self, shape: Shape, dropout_scale: float) -> None:
        super().__init__(name="language_model")
        dropouts = LANGUAGE_MODEL_DROPOUTS.scaled(dropout_scale)
        self.encoder = AwdLstm(shape, dropouts)
        self.dropout = variational_dropout(dropouts.output)
        self.bias = self.add_weight((shape.vocabulary,), "zeros", name="decoder_bias")
        self.built = True

    def call(self, inputs: dict[str, Tensor], training: bool = False) -> Tensor:
        states = self.encoder(inputs["token_ids"], training=training)
        dropped = self.dropout(states, training=training)
        if training:
            self.add_loss(activation_penalty(states, dropped, inputs["padding_mask"]))
        table = ops.cast(self.encoder.embedding.table, dropped.dtype)
        return ops.matmul(dropped, ops.transpose(table)) + self.bias

    def layer_groups(self) -> list[list[keras.Variable]]:
        """From the lowest to the highest. The tied table counts as the last layer."""
        return [*(lstm.weights for lstm in self.encoder.lstms), [self.encoder.embedding.table, self.bias]]
