"""The model family of the transformer encoder that is trained from scratch."""

from saywhy.classifier.networks.builders import build_network
from saywhy.classifier.networks.keras_model import KerasModel
from training.export.transformer_graph import scratch_graph
from training.models import vocabulary
from training.models.job import TrainingJob, fine_tune

train = fine_tune
graph = scratch_graph


def build(job: TrainingJob) -> KerasModel:
    tokens = vocabulary.from_texts(job.training.texts, job.recipe.vocabulary or 20_000)
    architecture = {
        "kind": "transformer-encoder",
        "vocabulary_size": tokens.size,
        "max_tokens": tokens.max_tokens,
        "width": 128,
        "heads": 4,
        "hidden": 512,
        "dropout": job.recipe.dropout,
    }
    outputs = job.training.outputs
    return KerasModel(tokens, architecture, outputs, build_network(architecture, len(outputs)))
