from saywhy.classifier.bundle import PIECES, SHIPPED, TOKENIZER
from saywhy.classifier.tokens import Pieces, Tokens
from training.export.pieces import sentencepiece_model
from training.models.vocabulary import from_texts

TEXTS = [
    "",
    "fix(api): Retry the upload | It failed for good on slow links.",
    "Исправить загрузку, 修复上传, アップロードを修正, 업로드 수정, תיקון",
    "Ｆｕｌｌ width, café, a\u00a0b \x00 🎉🎉",
]


def test_the_converted_vocabulary_gives_the_same_tokens(tmp_path):
    definition = (SHIPPED / TOKENIZER).read_text(encoding="utf-8")
    (tmp_path / PIECES).write_bytes(sentencepiece_model(definition))
    assert Pieces(tmp_path, 128).whole(TEXTS) == Tokens(definition).whole(TEXTS)


def test_another_kind_of_vocabulary_is_not_converted():
    assert sentencepiece_model(from_texts(TEXTS * 2, 200).definition) is None
