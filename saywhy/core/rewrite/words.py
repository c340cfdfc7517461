"""Simple measures on words, which tell what a text is about and whether it is English."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z\u00df-\u024f]+|[\u0400-\u04ff]+")
_SPACELESS = re.compile(r"[\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7af]{2,}")
_ENDING = re.compile(r"(?:ies|ied|ing|ed|es|s|e|y)$")
_STOP_WORD_LIST = """
    about add added adds after all also and any are because been before but can change changed changes chore
    code commit could did does each feat file files fix fixed fixes for from had has have into its lib make
    more new not now only other our out pull remove removed request should some src than that the their them
    then there these they this too update updated use used using was were what when where which while will
    with would you
    again asdf foo minor misc oops small stuff temp thing things tmp try tweak tweaks updates various wip
"""
_STOP_WORDS = frozenset(_STOP_WORD_LIST.split())
# These are function words and common vague subjects of the other Latin-script languages that the model reads.
_FOREIGN = re.compile(
    r"(?i)[^\W\d_a-z]|\b(?:de|del|el|la|le|les|los|las|des|du|un|une|una|um|uma|em|en|der|das|und|mit|para|pour"
    r"|cambios?|arregl\w+|ajust(?:e|es|ando)|corre[cg]?(?:cion|cao|coes)\w*|corrig\w+|actualiza\w*|atualiza\w*"
    r"|mejoras?|melhorias?|pruebas?|testes?|limpieza|modifs?|ajout\w*|maj|nettoyage|fehler\w*|korrektur\w*"
    r"|anpassung\w*|kleine\w*|angepasst|behoben)\b"
)


def stems(text: str) -> frozenset[str]:
    """Return the stems of the text's content words. An identifier is split into its words."""
    words = (word.lower() for word in _WORD.findall(text))
    cut = {_ENDING.sub("", word)[:6] for word in words if len(word) > 2 and word not in _STOP_WORDS}
    pairs = {run[start : start + 2] for run in _SPACELESS.findall(text) for start in range(len(run) - 1)}
    return frozenset({stem for stem in cut if len(stem) > 2} | pairs)


def looks_english(text: str) -> bool:
    return not _FOREIGN.search(text)
