"""Build a tokenizer, by pruning a pretrained vocabulary or from the training text."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

from saywhy.classifier.tokens import Tokens
from saywhy.errors import SaywhyError

# A corpus with little text in a language lacks many of its ordinary words. So the most frequent pieces of each script
# are kept even if the corpus lacks them, up to these shares of the vocabulary.
_SCRIPT_SHARES = {
    "[A-Za-zÀ-ÏÑ-ÖÙ-Üß-ïñ-öù-üœ]+": 0.08,
    "[А-яЁёЄєІіЇїҐґ]+": 0.13,
    "[\u4e00-\u9fff]+": 0.11,
    "[\u4e00-\u9fff]*[\u3040-\u30ff][\u3040-\u30ff\u4e00-\u9fff]*": 0.04,
    "[\uac00-\ud7a3]+": 0.06,
}
_SPECIAL_PIECES = ("[PAD]", "[UNK]", "[CLS]", "[SEP]")
_WORD = re.compile(r"[^\W_]+")


def pruned(tokens: Tokens, texts: Sequence[str], size: int) -> tuple[Tokens, list[int]]:
    """Keep `size` pieces of a SentencePiece vocabulary. Also return the old id of each piece that is kept."""
    definition = json.loads(tokens.definition)
    model = definition["model"]
    if model.get("type", "Unigram" if "unk_id" in model else None) != "Unigram":
        raise SaywhyError("only a SentencePiece vocabulary can be pruned; leave out --vocabulary")
    pieces = [piece for piece, _ in model["vocab"]]
    uses: Counter[int] = Counter()
    for start in range(0, len(texts), 10_000):
        uses.update(chain.from_iterable(tokens.whole(texts[start : start + 10_000])))

    # The start, end and unknown tokens come first, so they keep the ids that the definition gives them.
    markers = {token["id"] for token in definition["added_tokens"]}
    leading = next(index for index in range(len(pieces) + 1) if index not in markers)
    likeliest = sorted(range(len(pieces)), key=lambda index: -model["vocab"][index][1])
    wanted = [*range(leading), *(index for index, piece in enumerate(pieces) if _is_basic(piece))]
    for letters, share in _SCRIPT_SHARES.items():
        script = re.compile(f"▁?{letters}")
        wanted += islice((index for index in likeliest if script.fullmatch(pieces[index])), int(share * size))
    wanted += sorted(uses, key=lambda index: (-uses[index], index))
    kept = sorted(islice(dict.fromkeys(wanted), size))

    model["vocab"] = [model["vocab"][index] for index in kept]
    definition["added_tokens"] = [token for token in definition["added_tokens"] if token["id"] < leading]
    return Tokens(json.dumps(definition, ensure_ascii=False, separators=(",", ":")), tokens.max_tokens), kept


def _is_basic(piece: str) -> bool:
    return len(piece) == 1 and (piece.isascii() or piece == "▁")


def from_texts(texts: Sequence[str], size: int) -> Tokens:
    """Build a tokenizer of the commonest words in lower case, with single characters to spell all other words."""
    words = Counter(word for text in texts for word in _WORD.findall(text.lower()))
    counts = Counter(chain.from_iterable(text.lower() for text in texts))
    characters = [character for character, _ in counts.most_common(size // 4) if not character.isspace()]
    pieces = chain(
        _SPECIAL_PIECES,
        characters,
        (f"##{character}" for character in characters),
        (word for word, count in words.most_common() if count > 1),
    )
    return word_pieces(list(dict.fromkeys(pieces))[:size], lowercase=True, strip_accents=False)


def word_pieces(pieces: Sequence[str], *, lowercase: bool, strip_accents: bool) -> Tokens:
    """Build BERT's tokenizer for a list of pieces."""
    ids = {piece: index for index, piece in enumerate(pieces)}
    definition = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": True,
            "strip_accents": strip_accents,
            "lowercase": lowercase,
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", ids["[CLS]"]], "sep": ["[SEP]", ids["[SEP]"]]},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": ids,
        },
    }
    return Tokens(json.dumps(definition, ensure_ascii=False))
