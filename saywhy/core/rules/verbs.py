"""Recognise the English verb that opens a subject, and convert it between forms.

Only listed verbs are recognised, so an unlisted verb or another language is never flagged.
"""

import re
from collections.abc import Container
from typing import Literal, NamedTuple

Form = Literal["imperative", "past", "gerund", "third person"]

_REGULAR = """
    add adjust allow apply avoid bump change clarify clean configure convert copy correct create declare decrease
    define delete deprecate disable document downgrade enable enforce ensure expose extend extract fix handle
    ignore implement improve include increase initialize inline install integrate introduce limit merge migrate
    modify move optimize prepare prevent raise reduce refactor reformat release remove rename reorder reorganize
    replace resolve restore restructure return revert rework simplify support switch tidy try tweak unify update
    upgrade use validate verify
"""
_DOUBLING = "drop pin skip stop strip swap trim wrap"
_IRREGULAR = {"make": "made", "rewrite": "rewrote", "write": "wrote", "hide": "hid", "keep": "kept"}
# These words often open a subject as nouns or adjectives, as in "Changes for 2.0" and "Limited mode: …".
_NOT_VERBS = frozenset({
    "changes", "copies", "documents", "includes", "limited", "limits", "pins", "releases", "returns",
    "switches", "tweaks", "writes",
})  # fmt: skip
# "Updates to the guide", "Handling of errors" and "Removing a user no longer crashes" all open with a noun.
_NOUN_AFTER_PLURAL = re.compile(r"$| (?:to|for|in|of|on|from|per|after|around|and|&|based|as)\b")
_LATER_VERB = re.compile(
    r"\b(?:is|are|was|were|has|now|no longer|should|must|will|would|can|cannot|could|does|did|doesn't|fails"
    r"|failed|breaks|broke|crashes|causes|caused|works|throws)\b"
)
_SUBORDINATE = re.compile(r"\b(?:when|if|that|which|where|because|since|as|so|while|until|it)\b")
_SUBCLAUSE = re.compile(rf"{_SUBORDINATE.pattern}|[,;.(<]")
_FIRST_WORD = re.compile(r"[A-Za-z]+(?= |\.?$)")
_JOINED_WORD = re.compile(r"(?:,? and|,) (?:also )?(?=[a-z])")


class Verb(NamedTuple):
    word: str
    """The verb as the author wrote it."""
    form: Form
    forms: dict[Form, str]

    def in_form(self, form: Form) -> str:
        word = self.forms[form]
        if self.word.isupper():
            return word.upper()
        return word.capitalize() if self.word[0].isupper() else word


def _forms(verb: str, stem: str) -> dict[Form, str]:
    bent = verb[:-1] + "i" if re.search(r"[^aeiou]y$", verb) else None
    third = f"{bent}es" if bent else verb + ("es" if verb.endswith(("x", "ch", "sh", "s")) else "s")
    past = _IRREGULAR.get(verb, f"{bent or stem}ed")
    return {"imperative": verb, "past": past, "gerund": f"{stem}ing", "third person": third}


_VERBS = [_forms(verb, verb.removesuffix("e")) for verb in [*_REGULAR.split(), *_IRREGULAR]]
_VERBS += [_forms(verb, verb + verb[-1]) for verb in _DOUBLING.split()]
_BY_WORD = {word: (form, forms) for forms in _VERBS for form, word in forms.items() if word not in _NOT_VERBS}


def opening_verb(summary: str, unless: Container[str] = ()) -> Verb | None:
    """Return the verb that opens the summary, unless it is in one of the given forms."""
    match = _FIRST_WORD.match(summary)
    if not match or not (known := _BY_WORD.get(match[0].lower())):
        return None
    form, forms = known
    if form in unless:
        return None
    rest = summary[match.end() : 300]
    if form == "third person" and _NOUN_AFTER_PLURAL.match(rest):
        return None
    if form == "gerund" and rest.startswith(" of "):
        return None
    if _LATER_VERB.search(_SUBCLAUSE.split(rest, maxsplit=1)[0]):
        return None
    if not rest.isascii() and any(letter > "\u024f" and letter.isalpha() for letter in rest):
        return None
    return Verb(match[0], form, forms)


def in_form(summary: str, form: Form) -> str:
    """Convert the summary's opening verb to a form. Verbs joined to it by "and" are converted too."""
    if (first := opening_verb(summary)) is None:
        return summary
    clause = _SUBORDINATE.split(summary[:300], maxsplit=1)[0]
    for join in reversed([*_JOINED_WORD.finditer(clause)]):
        before, after = summary[: join.start()], summary[join.end() :]
        verb = opening_verb(after)
        # In "Fixing a crash on copying and moving files", "moving" goes with "copying".
        follows_another = first.form == "gerund" and "ing " in f"{before[len(first.word) :]} "
        # After an imperative or a past form, the word may not be a verb, as in "Add create and delete routes".
        if verb and verb.form == first.form in ("gerund", "third person") and not follows_another:
            summary = summary[: join.end()] + verb.in_form(form) + after[len(verb.word) :]
    return first.in_form(form) + summary[len(first.word) :]
