"""Convert a `tokenizer.json` that came from SentencePiece back into SentencePiece's own format."""

import base64
import json

from sentencepiece.sentencepiece_model_pb2 import ModelProto


def sentencepiece_model(definition: str) -> bytes | None:
    """Return the model, or None if the tokenizer does anything that SentencePiece would not."""
    match json.loads(definition):
        case {
            "model": {"type": "Unigram", "vocab": vocabulary, "unk_id": int(unknown)} as unigram,
            "normalizer": {"type": "Precompiled", "precompiled_charsmap": characters},
            "pre_tokenizer": {"pretokenizers": [{"type": "WhitespaceSplit"}, {"type": "Metaspace"}]},
            "post_processor": {"single": [{"SpecialToken": first}, {"Sequence": _}, {"SpecialToken": last}]},
            "added_tokens": added,
        } if not unigram.get("byte_fallback") and all(token["special"] for token in added):
            model, kinds = ModelProto(), ModelProto.SentencePiece
            special = {token["id"]: kinds.CONTROL for token in added} | {unknown: kinds.UNKNOWN}
            for index, (piece, score) in enumerate(vocabulary):
                model.pieces.add(piece=piece, score=score, type=special.get(index))
            model.trainer_spec.bos_piece, model.trainer_spec.eos_piece = first["id"], last["id"]
            model.normalizer_spec.precompiled_charsmap = base64.b64decode(characters)
            return bytes(model.SerializeToString())
    return None
