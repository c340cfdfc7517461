"""Pretrained encoders at a reduced size, with random weights. Nothing is downloaded."""

import json

import keras
import keras_nlp
import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file

from saywhy.classifier import load_classifier
from saywhy.classifier.bundle import SHIPPED
from saywhy.classifier.networks.keras_model import restore, visible_gpus
from saywhy.classifier.tokens import Pieces, padded
from saywhy.errors import SaywhyError
from training.corpus.records import Record
from training.corpus.writing import write_records
from training.export import exporter
from training.fit.fitting import soft_loss, warm_adamw
from training.models import pretrained, vocabulary
from training.models.catalogue import MODELS, recipe_for
from training.models.job import TrainingJob
from training.models.pruning import with_pruned_units

PRESETS = [name for name, recipe in MODELS.items() if recipe.encoder]
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cache", "##s"]


@pytest.fixture
def build(examples, monkeypatch):
    """Build a recipe's model around a small backbone, in place of the one that would be downloaded."""

    def build(recipe, backbone, layers=1, heads=2, **more):
        keras.utils.set_random_seed(0)
        tokens = vocabulary.from_texts(examples.texts, 200)
        sizes = {"num_layers": layers, "num_heads": heads, "hidden_dim": heads * 8, "intermediate_dim": heads * 16}
        source = getattr(keras_nlp.models, backbone)(vocabulary_size=tokens.size, **sizes, **more)
        monkeypatch.setattr(pretrained, "_load", lambda name: (source, tokens))
        return pretrained.build(TrainingJob("test", recipe, examples, examples))

    return build


def test_there_are_sixteen_presets():
    assert len(PRESETS) == 16


@pytest.mark.filterwarnings("ignore:Gradients do not exist")
@pytest.mark.parametrize("name", PRESETS)
def test_each_preset_builds_and_takes_a_step(name, build, examples):
    recipe = MODELS[name]
    model = build(recipe, recipe.encoder.backbone, 1 + recipe.encoder.layers // 24, recipe.encoder.heads)
    inputs, targets = padded(model.tokens.encode(examples.texts[:5])), examples.targets[:5]
    kernel = model.network.get_layer("backbone").transformer_layers[0]._feedforward_output_dense.kernel
    before = kernel.numpy()
    model.network.compile(warm_adamw(recipe.rate)(10), soft_loss(), run_eagerly=True)
    assert np.isfinite(model.network.train_on_batch(inputs, targets))
    assert (kernel.numpy() != before).mean() > 0.5


@pytest.mark.parametrize(
    ("name", "backbone", "more", "fused"),
    [
        ("bert_base_en", "BertBackbone", {}, True),
        ("distil_bert_base_en", "DistilBertBackbone", {}, True),
        ("roberta_base_en", "RobertaBackbone", {}, True),
        ("xlm_roberta_base_multi", "XLMRobertaBackbone", {}, True),
        ("hf://any/other", "AlbertBackbone", {"embedding_dim": 64}, False),
    ],
)
def test_each_kind_of_encoder_is_served_and_restored(
    name, backbone, more, fused, build, examples, tmp_path, monkeypatch
):
    model = build(recipe_for(name), backbone, **more)
    random = np.random.default_rng(0)
    for weight in model.network.weights:
        weight.assign(weight + random.normal(0, 0.15, weight.shape))
    monkeypatch.setattr(exporter, "refuse_collapse", lambda logits, validation: None)
    exporter.export(model, examples, tmp_path, name="test")

    texts = examples.texts[:20]
    expected = np.array(model.network(padded(model.tokens.encode(texts))))
    restored = np.array(restore(tmp_path).network(padded(model.tokens.encode(texts))))
    tolerance = expected.std(axis=0).mean() / 2
    np.testing.assert_allclose(load_classifier(tmp_path).logits(texts), expected, atol=tolerance)
    np.testing.assert_allclose(restored, expected, atol=tolerance)
    operations = {node.op_type for node in onnx.load(tmp_path / "model.onnx").graph.node}
    assert ("MultiHeadAttention" in operations) is fused

    if fused:
        exporter.export(model, examples, tmp_path, name="test", quantise=False)
        np.testing.assert_allclose(load_classifier(tmp_path).logits(texts), expected, atol=tolerance / 20)


def test_a_small_change_to_a_started_model_survives_its_export(build, examples, tmp_path, monkeypatch):
    def kernel(model):
        return model.network.get_layer("backbone").transformer_layers[0]._feedforward_output_dense.kernel

    monkeypatch.setattr(exporter, "refuse_collapse", lambda logits, validation: None)
    recipe = recipe_for("hf://any/bert")
    exporter.export(build(recipe, "BertBackbone", heads=8), examples, tmp_path, name="start")
    before = kernel(restore(tmp_path)).numpy()
    model = pretrained.build(TrainingJob("test", recipe, examples, examples, start=tmp_path))
    change = np.abs(before).max() / 64 / 10
    kernel(model).assign(kernel(model) + change)
    exporter.export(model, examples, tmp_path, name="next")
    assert (kernel(restore(tmp_path)).numpy() - before).mean() == pytest.approx(change, rel=0.3)


def test_narrowing_loses_nothing_where_units_repeat_each_other(build, examples):
    model = build(recipe_for("bert_base_en"), "BertBackbone", layers=2)
    random = np.random.default_rng(0)
    for weight in model.network.weights:
        weight.assign(weight + random.normal(0, 0.3, weight.shape))
    for block in model.network.get_layer("backbone").transformer_layers:
        for weight in block._feedforward_intermediate_dense.weights:
            weight.assign(np.repeat(weight.numpy()[..., :8], 4, axis=-1))
    inputs = padded(model.tokens.encode(examples.texts))
    whole = np.array(model.network(inputs))

    def error(width):
        return np.abs(np.array(with_pruned_units(model, width, examples.texts).network(inputs)) - whole).max()

    assert error(8) < error(4) / 5
    with pytest.raises(SaywhyError, match="has only 32 units"):
        with_pruned_units(model, 33, examples.texts)


def test_a_student_goes_on_from_a_bundle_and_learns_what_only_its_teacher_knows(
    build, cli, examples, records, labels_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(exporter, "refuse_collapse", lambda logits, validation: None)
    start, labels, more, out = (tmp_path / name for name in ("start", "some.jsonl", "more.jsonl", "student"))
    exporter.export(build(recipe_for("hf://any/bert"), "BertBackbone", heads=4), examples, start, name="start")
    write_records(labels, [record for record in records if not record.routine])
    typos = [f"Fix a {record.message}" for record in records if record.routine]
    write_records(more, map(Record, typos))
    result = cli(
        "train", "--start", start, "--narrow", 16, "--teacher", SHIPPED, "--data", labels, "--validation", labels_file,
        "--unlabelled", more, "--epochs", 8, "--train-embeddings", "--batch-size", 8, "--rate", 0.005, "--out", out,
    )  # fmt: skip
    assert result.status == 0
    student = load_classifier(out)
    assert student.manifest.architecture["config"]["intermediate_dim"] == 16
    assert student.manifest.training["teachers"] == [load_classifier().manifest.name]
    typo, other = student.logits([typos[0], "split the cache"])[:, 2]
    assert typo > 0 > other


def test_both_runtimes_agree_on_the_shipped_model(examples):
    texts = [*examples.texts[:30], "修复配置为空时的崩溃", "Split the cache " * 60]
    np.testing.assert_allclose(restore().logits(texts), load_classifier().logits(texts), atol=0.25)


def test_serving_on_a_gpu_says_when_there_is_none():
    if visible_gpus():
        pytest.skip("this machine has a GPU")
    with pytest.raises(SaywhyError, match="finds no GPU"):
        load_classifier(device="gpu")


def test_a_folder_in_hugging_faces_format_loads(tmp_path, examples):
    block = "encoder.layer.0."
    square = ["attention.self.query", "attention.self.key", "attention.self.value", "attention.output.dense"]
    layers = [*(block + name for name in (*square, "intermediate.dense", "output.dense")), "pooler.dense"]
    norms = ["embeddings.LayerNorm", f"{block}attention.output.LayerNorm", f"{block}output.LayerNorm"]
    shapes = {f"{name}.weight": (4, 4) for name in layers} | {f"{name}.weight": (4,) for name in norms}
    shapes |= {f"{name}.bias": (4,) for name in layers + norms}
    tables = {"word": len(PIECES), "position": 512, "token_type": 2}
    shapes |= {f"embeddings.{name}_embeddings.weight": (rows, 4) for name, rows in tables.items()}
    weights = {name: np.random.default_rng(0).random(shape, "float32") for name, shape in shapes.items()}
    save_file(weights, tmp_path / "model.safetensors")
    config = {"model_type": "bert", "vocab_size": len(PIECES), "hidden_size": 4, "intermediate_size": 4}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2, "max_position_embeddings": 512}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "vocab.txt").write_text("\n".join(PIECES) + "\n")

    model = pretrained.build(TrainingJob("test", recipe_for(str(tmp_path)), examples, examples))
    assert model.tokens.encode(["The caches"]) == [[2, 5, 6, 7, 3]]
    positions = model.network.get_layer("backbone").position_embedding.position_embeddings
    np.testing.assert_array_equal(positions.numpy(), weights["embeddings.position_embeddings.weight"][:128])


def test_a_preset_in_keras_nlps_own_format_loads(tmp_path, examples):
    keras_nlp.models.BertBackbone(len(PIECES), 1, 2, 4, 4).save_to_preset(str(tmp_path))
    keras_nlp.models.BertTokenizer(PIECES, lowercase=True).save_to_preset(str(tmp_path))
    model = pretrained.build(TrainingJob("test", recipe_for(str(tmp_path)), examples, examples))
    assert model.tokens.encode(["The caches"]) == [[2, 5, 6, 7, 3]]


def test_a_folder_that_holds_no_model_is_named(tmp_path, examples):
    with pytest.raises(SaywhyError, match=f"cannot load the pretrained model {tmp_path}"):
        pretrained.build(TrainingJob("test", recipe_for(str(tmp_path)), examples, examples))


def test_pruning_keeps_the_pieces_of_the_corpus_and_ordinary_ones_of_each_script(examples):
    whole = Pieces(SHIPPED, 128)
    tokens, kept = vocabulary.pruned(whole, examples.texts, 3000)
    assert tokens.size == len(kept) <= 3000
    texts = [*examples.texts, "и не на", "的"]
    assert [[kept[index] for index in ids] for ids in tokens.encode(texts)] == whole.encode(texts)
