"""The shipped bundle, as a plain install runs it."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from saywhy.classifier import load_classifier, load_scorer
from saywhy.classifier.bundle import MANIFEST, SHIPPED, TOKENIZER, read_manifest, verify
from saywhy.classifier.tokens import Pieces
from saywhy.errors import SaywhyError

FILES = (MANIFEST, *read_manifest(SHIPPED).files)


@pytest.fixture
def bundle(tmp_path):
    """The shipped bundle, with a manifest of its own."""
    (tmp_path / MANIFEST).write_bytes((SHIPPED / MANIFEST).read_bytes())
    for name in FILES[1:]:
        (tmp_path / name).symlink_to(SHIPPED / name)
    return tmp_path


def test_the_shipped_bundle_is_whole_and_small():
    assert verify(SHIPPED).name == load_scorer().name
    assert {path.name for path in SHIPPED.iterdir()} == set(FILES)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 40_000_000


def test_a_score_depends_on_neither_its_batch_nor_other_threads(scorer):
    texts = [
        "Cache the schema to start faster",
        "wip",
        "תיקון באג בדף",
        *(f"Raise the limit to {n}" for n in range(20)),
        "wip",
        "a b " * 200,
    ]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: scorer.score([text])[0], texts))
    assert scorer.score(texts) == [scores and pytest.approx(scores, abs=1e-6) for scores in alone]


def test_odd_input_is_scored(scorer):
    assert scorer.score([]) == []
    assert None not in scorer.score(["", "\ud800 lone surrogate", "\x00", "x" * 100_000])


def test_a_long_text_keeps_its_first_and_last_tokens():
    tokens, texts = Pieces(SHIPPED, 16), [" ".join(map(str, range(100)))]
    [whole] = tokens.whole(texts)
    assert tokens.encode(texts) == [whole[:10] + whole[-6:]]


def test_loading_is_silent_light_and_leaves_nothing_behind(tmp_path):
    code = """
import sys
from saywhy.classifier import load_scorer
assert load_scorer().score(["Add a thing"])[0]
assert not {"keras", "tensorflow", "onnx", "sklearn", "training"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, cwd=tmp_path, env={"HOME": str(tmp_path)})
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_named(bundle, name):
    start = (bundle / name).read_bytes()[:300]
    (bundle / name).unlink()
    (bundle / name).write_bytes(start)
    if name != TOKENIZER:  # only training reads that file of the shipped bundle
        with pytest.raises(SaywhyError, match="is damaged"):
            load_scorer(bundle)
    with pytest.raises(SaywhyError, match="damaged"):
        verify(bundle)


def test_the_checksum_covers_the_thresholds_and_loading_skips_it(bundle):
    fields = json.loads((bundle / MANIFEST).read_text())
    fields["thresholds"]["strict"]["why"] = 0.123
    (bundle / MANIFEST).write_text(json.dumps(fields))
    assert load_scorer(bundle).thresholds["strict"].why == 0.123
    with pytest.raises(SaywhyError, match="checksum"):
        verify(bundle)


def test_a_later_format_asks_for_an_upgrade(bundle):
    (bundle / MANIFEST).write_text('{"format": 3}')
    with pytest.raises(SaywhyError, match="upgrade"):
        read_manifest(bundle)


def test_a_wrong_folder_or_device_is_refused(tmp_path):
    with pytest.raises(SaywhyError, match="not a model bundle"):
        load_scorer(tmp_path)
    with pytest.raises(SaywhyError, match="cpu, gpu"):
        load_classifier(device="tpu")
