"""Find out whether a subject says that its change is harmless: only spelling, documentation, a version and so on."""

import re
import unicodedata
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from saywhy.core.matching import vocabulary
from saywhy.core.matching.vocabulary import Topic
from saywhy.core.message import Message

_LONGEST_SUBJECT = 200
_MOST_OTHER_WORDS = 2
_MOST_OTHER_CHARACTERS = 6
"""The same limit for scripts that do not set words apart."""
_MOST_PLACE_WORDS = 5
_TYPES: dict[str, Topic] = {
    **dict.fromkeys(("doc", "docs", "documentation", "readme", "changelog"), "documentation"),
    **dict.fromkeys(("style", "format", "fmt", "formatting", "whitespace"), "formatting"),
    **dict.fromkeys(("test", "tests"), "tests"),
    **dict.fromkeys(("typo", "typos", "spelling"), "spelling"),
    "lint": "lint",
}
_MAY_HAVE_OTHER_WORDS = {"spelling", "documentation", "comments", "tests", "version"}
_MAY_BE_MENTIONED: tuple[Topic, ...] = ("spelling", "documentation", "version", "formatting")
_Role = Topic | Literal["filler", "place", "clause"]
_ROLES: dict[str, _Role] = {
    **dict.fromkeys(vocabulary.FILLER.split(), "filler"),
    **dict.fromkeys(vocabulary.PLACE_WORDS.split(), "place"),
    **dict.fromkeys([*vocabulary.CLAUSE_WORDS.split(), *",;+&/，；、和并及と및"], "clause"),
    **{word: topic for topic, words in vocabulary.TOPIC_WORDS.items() for word in words.split()},
}
_PHRASES = [word.replace("_", " ") for word in _ROLES if "_" in word]
_WORD = re.compile(r"v?\d+(?:\.\w+)+(?:[-+][\w.]+)?|#?\w+(?:[./]\w+)*|[,;+&/，；、]|\. ")


class Claim(NamedTuple):
    topics: frozenset[Topic]
    others: tuple[str, ...] = ()
    """The subject's words that may be about something else, as `date` is in `Fix date formatting`."""
    place: tuple[str, ...] = ()
    """The words that say where the change is."""
    is_typed: bool = False
    """Whether a prefix such as `docs:` makes the claim."""
    may_mean_appearance: bool = False
    """Whether it speaks of style or spacing, which a user interface has too."""
    is_plain: bool = True
    """False if the subject only mentions the topic, and may as well describe a change to code."""
    versions: tuple[str, ...] = ()
    """The version numbers that a release's subject gives."""


def claim_of(message: Message) -> Claim | None:
    """Return the subject's claim. It is plain if the subject says nothing else, or has a type such as `docs:`."""
    prefix, summary = message.prefix[:_LONGEST_SUBJECT], folded(message.summary[:_LONGEST_SUBJECT])
    label = prefix.strip().removeprefix("[").partition("(")[0].partition("]")[0].rstrip(":：").lower()
    words = _words(summary)
    claim = None if label in ("feat", "perf") else _from_words(words)
    if kind := "documentation" if summary.startswith("document the ") else _TYPES.get(label.removesuffix("!")):
        if label == "style" and not claim:
            kind = "lint"  # many use this type for any tidying
        # `docs: fix typo` is about the documentation, and `style: fix lint` is about lint.
        topics = claim.topics if claim and not claim.others else frozenset()
        claim = Claim(topics - {"spelling"} | {kind}, () if topics else _unknown(words), is_typed=True)
    elif not claim and _says_no_effect(label, summary, message):
        claim = Claim(frozenset({"no effect"}), _unknown(words), is_typed=True)
    if not claim or _may_mean_more(claim, summary, words):
        if claim and claim == Claim(frozenset({"tests"})):
            return claim._replace(is_plain=False)  # `Fix tests` covers a small repair of the code, but no large one
        return _mentioned(_words(folded(prefix)), words)
    return claim._replace(
        versions=tuple(word.removeprefix("v") for word in words if _is_version(word) and "version" in claim.topics),
        may_mean_appearance=any(word in f"{label} {summary}" for word in vocabulary.APPEARANCE)
        and not any(word in summary for word in vocabulary.CODE_LAYOUT),
    )


def _mentioned(prefix: list[str], words: list[str]) -> Claim | None:
    """Return the topic that the prefix or the subject's first clause mentions among other words."""
    clause = takewhile(lambda word: _role(word) != "clause", words)
    roles = [_role(word) for word in (*prefix, *clause) if word not in vocabulary.AMBIGUOUS]
    if [role for role in map(_role, words) if role != "filler"][-2:] == ["place", "documentation"]:
        roles.append("documentation")  # `Add Tom, Ann and Bob to the README` has only one clause
    roles = [*roles, "version"] if _is_release(prefix, words) else [role for role in roles if role != "version"]
    topic = next((topic for topic in _MAY_BE_MENTIONED if topic in roles), None)
    others = tuple(word for word in words if _role(word) not in (topic, "filler", "place", "clause"))
    return Claim(frozenset({topic}), others, is_plain=False) if topic else None


def _is_release(prefix: list[str], words: list[str]) -> bool:
    """Return whether a short subject opens as a release does. Any other is about a version of something else."""
    opening = next((word for word in words if _role(word) != "filler" or _is_version(word)), "")
    is_cut = any(map(_is_version, words)) and words[0] in vocabulary.RELEASE_VERBS
    is_numbered = _is_version(opening) and opening.count(".") > 1
    says_so = "version" in map(_role, [*prefix, opening])
    return (is_cut or is_numbered or says_so) and len(_unknown(words)) <= _MOST_OTHER_WORDS + 1


def is_common(word: str) -> bool:
    """Return whether a folded word could stand in any commit message."""
    return _role(word) is not None or word in vocabulary.COMMON


def _may_mean_more(claim: Claim, summary: str, words: list[str]) -> bool:
    """Return whether an ordinary change to code is often described in the same words."""
    if "comments" in claim.topics and any(word in summary for word in vocabulary.OTHER_COMMENTS):
        return True
    if claim.is_typed:
        return False
    if "version" in claim.topics and claim.topics & {"formatting", "lint"}:
        return True  # the version of a library or a tool, such as fmt
    if claim.others and not claim.topics <= _MAY_HAVE_OTHER_WORDS:
        return True
    if sum(len(word) for word in claim.others if word >= "\u3000") > _MOST_OTHER_CHARACTERS:
        return True
    # A test is often fixed in the code that it tests, and `Test the new loss` may mean an experiment.
    is_repair = any(word in summary for word in vocabulary.REPAIR)
    if "tests" in claim.topics and (is_repair or (claim.others and _role(words[0]) != "filler")):
        return True
    is_bump = words[0].startswith("bump") or (any(map(_is_version, words)) and not claim.others)
    return "version" in claim.topics and bool(claim.others or claim.place) and not is_bump


def _unknown(words: list[str]) -> tuple[str, ...]:
    return tuple(word for word in words if _role(word) is None)


def _says_no_effect(label: str, summary: str, message: Message) -> bool:
    text = f"{summary}\n{folded(message.body[0].text[:100])}" if len(message.body) == 1 else summary
    return "nfc" in (label, summary.rstrip(".)]")[-3:]) or any(phrase in text for phrase in vocabulary.NO_EFFECT)


def folded(text: str) -> str:
    """Return the text in lower case, and without the accents of Latin letters."""
    text = text.lower()
    if text.isascii():
        return text
    return "".join(unicodedata.normalize("NFD", letter)[0] if letter < "\u0250" else letter for letter in text)


def _words(summary: str) -> list[str]:
    summary = summary.replace("re-indent", "reindent").replace("clang-format", "clang format")
    for phrase in _PHRASES:
        if phrase in summary:
            summary = summary.replace(phrase, phrase.replace(" ", "_"))
    if not summary.isascii() and max(summary) >= "\u3000":
        # These languages do not set words apart, so the known ones are cut out, the longest first.
        known = sorted((word for word in _ROLES if word >= "\u3000" and word in summary), key=len, reverse=True)
        summary = re.sub("|".join([*known, r"[!-~]+"]), r" \g<0> ", summary)
    return _WORD.findall(summary)


def _from_words(words: list[str]) -> Claim | None:
    roles = [_role(word) for word in words]
    if roles[-2:-1] == ["clause"] and (words[-1] == "again" or ("place" in roles and roles[-1] is None)):
        roles[-2] = "filler"  # one last word, such as a second place, is no clause
    topics: set[Topic] = set()
    others: list[str] = []
    place: list[str] = []
    clause: set[Topic] = set()
    in_place = False
    for word, role in [*zip(words, roles, strict=True), ("", "clause")]:
        if role == "clause":
            if not clause and (others or "clause" in roles):
                return None  # a part of the subject is about something else
            # A typo in the README, or the formatting of a comment, leaves all code alone.
            topics |= (clause & {"documentation", "comments"}) or (clause - {"lint"}) or clause
            clause, in_place = set(), False
        elif role == "place":
            in_place = True
        elif role is None:
            (place if in_place or "." in word or words[0].startswith(("reformat", "reindent")) else others).append(word)
        elif role != "filler":
            if in_place and not clause and (others or place) and not word.startswith(("readme", "changelog")):
                return None
            clause.add(role)
    is_numbered = any(map(_is_version, words))
    if is_numbered and not (topics or others or place) and (len(words) == 1 or words[0].startswith("prep")):
        topics.add("version")
    if not topics or len(others) > _MOST_OTHER_WORDS or len(place) > _MOST_PLACE_WORDS:
        return None
    return Claim(frozenset(topics), tuple(others), tuple(place))


def _is_version(word: str) -> bool:
    return "." in word and word.removeprefix("v")[:1].isdigit()


@lru_cache(maxsize=4096)
def _role(word: str) -> _Role | None:
    if word == ". ":
        return "clause"
    if role := _ROLES.get(word):
        return role
    if word.lstrip("v#")[:1].isdigit():
        return "filler"
    if word.endswith((".md", ".rst", ".adoc")) or word.startswith(("readme.", "docs/")):
        return "documentation"
    if "/" in word:
        return None
    return next(filter(None, (_ROLES.get(f"{word[:end]}*") for end in range(min(len(word), 14), 2, -1))), None)
