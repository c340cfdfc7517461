"""The baseline for the classifier, run as `python -m benchmarks.keras_baseline < MESSAGES.json`.

It prints the seconds that Keras `predict` of all-MiniLM-L6-v2 takes for the messages, each padded to 128 tokens. That
is the best of three passes, and leaves out starting, loading, tokenizing and compiling, which favours Keras.
"""

import json
import sys
import timeit

import numpy as np

from saywhy.classifier.tokens import MAX_TOKENS, padded
from training.extra import import_training_stack

MODEL = "hf://sentence-transformers/all-MiniLM-L6-v2"
BATCH = 32


def main() -> None:
    messages = json.load(sys.stdin)
    import_training_stack()
    import keras

    from training.models.pretrained import _load

    backbone, tokens = _load(MODEL)
    batch = padded([*tokens.encode(messages), [0] * MAX_TOKENS])
    inputs = {name: rows[:-1] for name, rows in batch.items()}
    inputs["segment_ids"] = np.zeros_like(inputs["token_ids"])
    pooled = keras.Model(backbone.input, keras.ops.mean(backbone.output["sequence_output"], axis=1))
    print(min(timeit.repeat(lambda: pooled.predict(inputs, batch_size=BATCH, verbose=0), number=1, repeat=3)))


if __name__ == "__main__":
    main()
