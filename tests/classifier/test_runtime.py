"""The shipped bundle, as a plain install runs it."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from saywhy.classifier import load_classifier, load_scorer
from saywhy.classifier.bundle import FILES, MANIFEST, NETWORK, SHIPPED, TOKENIZER, read_manifest, verify
from saywhy.classifier.tokens import read_tokens
from saywhy.errors import SaywhyError
from saywhy.message import parse
from saywhy.model_input import model_input
from saywhy.scoring import STRICTNESSES, lacks_what, lacks_why

GOOD = [
    "Refactored authentication logic to improve code readability and reduce duplication",
    "Fixed race condition in data loader to prevent intermittent test failures",
    "Optimized image rendering to improve page load performance on mobile devices",
    "Updated password hashing algorithm to enhance security compliance",
    "Added error messages to login form to improve user feedback",
    "Rewrote unit tests to align with updated API behavior",
]
GOOD_IN_OTHER_LANGUAGES = [
    "Обмежено розмір кешу, щоб сервер не падав через нестачу пам'яті",
    "Ограничен размер кэша, чтобы сервер не падал из-за нехватки памяти",
    "限制缓存大小，避免服务器因内存不足而崩溃",
    "メモリ不足でサーバーが落ちるため、キャッシュのサイズを制限",
    "메모리 부족으로 서버가 죽는 문제를 막기 위해 캐시 크기 제한",
    "Limita el tamaño de la caché para que el servidor no se quede sin memoria",
    "Limita o tamanho do cache para evitar que o servidor fique sem memória",
    "Cache-Größe begrenzt, damit dem Server nicht der Speicher ausgeht",
    "Limite la taille du cache pour éviter que le serveur manque de mémoire",
]


def is_flagged(scorer, message, strictness):
    [scores] = scorer.score([model_input(parse(message))])
    thresholds = scorer.thresholds[strictness]
    return lacks_what(scores, thresholds) or lacks_why(scores, thresholds, strictness)


@pytest.fixture
def bundle(tmp_path):
    """The shipped bundle, with a manifest of its own."""
    (tmp_path / MANIFEST).write_bytes((SHIPPED / MANIFEST).read_bytes())
    for name in (NETWORK, TOKENIZER):
        (tmp_path / name).symlink_to(SHIPPED / name)
    return tmp_path


def test_the_shipped_bundle_is_whole_and_small():
    assert verify(SHIPPED).name == load_scorer().name
    assert {path.name for path in SHIPPED.iterdir()} == set(FILES)
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 40_000_000


@pytest.mark.parametrize("message", GOOD + GOOD_IN_OTHER_LANGUAGES)
def test_good_messages_say_what_and_why(scorer, message):
    [scores] = scorer.score([message])
    assert min(scores.what, scores.why) >= 0.5
    assert not any(is_flagged(scorer, message, strictness) for strictness in STRICTNESSES)


@pytest.mark.parametrize(
    "message", ["asdf", ".", "🎉", ":memo:", "🚀 added stuff", "wip", "fix", "stuff", "more changes"]
)
@pytest.mark.parametrize("strictness", STRICTNESSES)
def test_junk_is_flagged(scorer, message, strictness):
    assert is_flagged(scorer, message, strictness)


@pytest.mark.parametrize(
    "message",
    [
        "Lower the upload limit because it was needed",
        "Lower the upload limit\n\nLower the upload limit.",
        "Rework the uploader\n\n- move the limit to settings\n- rename send to upload\n- add a size field",
    ],
)
def test_words_alone_earn_no_why(scorer, message):
    assert is_flagged(scorer, message, "strict")


def test_a_reason_at_the_end_of_a_long_body_is_read(scorer):
    edits = "Rework the uploader\n\n" + "".join(f"- rename field{n} to column{n}\n" for n in range(300))
    reason = "\nLarge uploads timed out because the whole file was read into memory first."
    without, reasoned = scorer.score([model_input(parse(edits + end)) for end in ("", reason)])
    assert reasoned.why > 3 * without.why
    assert not is_flagged(scorer, edits + reason, "balanced")


def test_a_score_depends_on_neither_its_batch_nor_other_threads(scorer):
    texts = [*GOOD, "wip", "תיקון באג בדף", *(f"Raise the limit to {n}" for n in range(20)), "wip", "a b " * 200]
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda text: scorer.score([text])[0], texts))
    assert scorer.score(texts) == [scores and pytest.approx(scores, abs=1e-6) for scores in alone]


def test_odd_input_is_scored(scorer):
    assert scorer.score([]) == []
    assert None not in scorer.score(["", "\ud800 lone surrogate", "\x00", "x" * 100_000])


def test_a_long_text_keeps_its_first_and_last_tokens():
    tokens, texts = read_tokens(SHIPPED, 16), [" ".join(map(str, range(100)))]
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
    with pytest.raises(SaywhyError, match=f"{name} is damaged"):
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
    (bundle / MANIFEST).write_text('{"format": 2}')
    with pytest.raises(SaywhyError, match="upgrade"):
        read_manifest(bundle)


def test_a_wrong_folder_or_device_is_refused(tmp_path):
    with pytest.raises(SaywhyError, match="not a model bundle"):
        load_scorer(tmp_path)
    with pytest.raises(SaywhyError, match="cpu, gpu"):
        load_classifier(device="tpu")
