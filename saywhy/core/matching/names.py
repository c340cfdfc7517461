"""Find a file or an identifier that a subject names and its diff does not contain."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from saywhy.core.change import Change
from saywhy.core.file_kinds import SOURCE_SUFFIXES
from saywhy.core.matching.words import content_stems, diff_text, is_respelling, joined, parts
from saywhy.core.message import Message

Form = Literal["file", "flag", "identifier", "type"]

_LONGEST_SUBJECT = 200
_MOST_OTHER_WORDS = 3
_SUFFIXES = SOURCE_SUFFIXES | set(
    "css scss html erb xml json yml yaml toml ini cfg conf md rst txt lock gradle properties cmake bat png svg".split()
)
_HINT = re.compile(r"[`_(]|--|[a-z][A-Z]|\w\.\w")
_CANDIDATE = re.compile(r"`[^`]{2,80}`|[\w./:#@$~-]{3,100}(?:\(\))?", re.ASCII)
_PRODUCT = re.compile(
    r"(?i)(?:node|vue|next|nuxt|react|three|express|ember|angular|backbone|chart|d3|xterm|socket|moment|nest)\.js"
    r"|(?:camel|snake|pascal)_?case|(?:dev|peer)dependencies|x86_64"
    r"|git(?:hub|lab)|(?:java|type|coffee)script|javadoc|powershell|webkit|youtube|linkedin|paypal|shellcheck"
)
_ADDS_OR_REMOVES = re.compile(
    r"(?i)(?:add(?!r)|introduc|implement|creat|defin|remov|delet|drop|renam|deprecat|extract|expos|replac|inlin)\w*"
    r"(?: (?:the|an?|new|unused|missing|old|obsolete|deprecated|helper|function|method|class|option|flag|file))* $"
)
_ENDS_THE_OBJECT = re.compile(
    r"$|,| (?:to|from|in|into|for|with|and|as|that|which|so|on|helper|function|method|class|option|flag|field|file)\b"
)
_CITES = re.compile(
    r"(?i)\b(?:when|if|with|without|per|like|via|by|about|as|for|after|before|than|over|of|on|avoid\w*|is|so|not)\b"
)


class Name(NamedTuple):
    text: str
    form: Form
    key: str
    """The part that the diff must contain: the last of `Parser.parse`, or a file's name without its suffix."""
    before: str
    """The words of the subject that lead up to it."""
    after: str


def absent_name(message: Message, change: Change) -> str | None:
    """The evidence, if the subject names something that is nowhere in the paths, the changed lines or their context."""
    summary = message.summary[:_LONGEST_SUBJECT]
    names = list(_names(summary)) if _HINT.search(summary) else []
    if not names or len(summary.strip("`. ")) == len(names[0].text):
        return None
    text = diff_text(change)
    is_whole = all(file.patch or not file.added + file.removed for file in change)
    absent = [name for name in names if (is_whole or name.form == "file") and not _is_in(name, text)]
    rest = content_stems(_CANDIDATE.sub(lambda match: "" if _HINT.search(match[0]) else match[0], summary))
    rest |= content_stems(message.body_text)
    is_supported = len(absent) < len(names) or sum(stem in text for stem in rest) >= max(1, len(rest) / 3)
    for name in absent:
        is_excused = not _is_acted_on(name) and (is_supported or _may_be_unseen(name, change, text, rest))
        if not (is_excused or _is_misspelt(name, text)):
            where = "does not change that file" if name.form == "file" else "has no such name in its diff"
            return f"This names {name.text}, but the commit {where}."
    return None


def _is_acted_on(name: Name) -> bool:
    """Whether the subject says that this very thing is added, removed or renamed, or that this file is changed."""
    if _ADDS_OR_REMOVES.fullmatch(name.before):
        return bool(_ENDS_THE_OBJECT.match(name.after))
    return name.form == "file" and not name.after and bool(re.fullmatch(r"(?:\w+ ){2,4}(?:in|to) ", name.before))


def _names(summary: str) -> Iterator[Name]:
    for match in _CANDIDATE.finditer(summary):
        text = match[0].strip("`").rstrip(".:-")
        before, after = summary[: match.start()], summary[match.end() :]
        if (
            not _CANDIDATE.fullmatch(text)
            or re.search(r"://|.@|^@[^/]*$|^:\w+$|^[~/$]", text)
            or _PRODUCT.fullmatch(text)
        ):
            continue
        *outer, last = re.split(r"[./:#]", text.removesuffix("()"))
        last = last if match[0].startswith(("`", "-")) else last.partition("-")[0]  # German has `getAll-Methode`
        if outer and "." in text and last.lower() in _SUFFIXES and re.search("[A-Za-z]", outer[-1]):
            yield Name(text, "file", outer[-1], before, after)
        elif re.match("--[a-z]", text):
            yield Name(text, "flag", text.partition("/")[0], before, after)
        elif (
            text.endswith("()")
            or re.search(r"[A-Za-z]_+[A-Za-z]{2}|^_*[a-z]{2,}[A-Z][a-z]", last)
            or (match[0].startswith("`") and len(last) > 2)
        ):
            yield Name(text, "identifier", last, before, after)
        elif re.match(r"[A-Z]\w*[a-z][A-Z][a-z]", last) and not (outer and "/" in text):
            yield Name(text, "type", last, before, after)


def _is_in(name: Name, text: str) -> bool:
    """A name is also there if one line has all of its words, as `--no-color` has those of `color_no`."""
    if name.form == "file" and len(parts(name.key)) < 2:
        return bool(re.search(rf"(?<![a-z]){re.escape(joined(name.key))}(?![a-z])", text))
    if joined(name.key).removesuffix("s") in text:
        return True
    words = sorted({word.removesuffix("s") for word in parts(name.key) if len(word) > 2}, key=len)
    if len(words) < 2 or not all(word in text for word in words):
        return False
    return any(all(word in line for word in words) for line in text.split("\n") if words[-1] in line)


def _may_be_unseen(name: Name, change: Change, text: str, rest: set[str]) -> bool:
    """Whether it may be the cause of the change, or the function around it, which a diff need not show."""
    if len(rest) > _MOST_OTHER_WORDS or (rest and (not name.before or _CITES.search(name.before))):
        return True
    if (
        name.before.lower().startswith("run")
        or name.key.startswith("test")
        or re.search(r"(?:Error|Exception|Warning)s?$", name.key)
    ):
        return True
    if name.form in ("file", "flag"):
        return False
    if name.form == "type" and rest and not name.before.endswith((" in ", " to ")):
        return True  # it may be a product
    if (owner := joined(name.text).rpartition(joined(name.key))[0].strip(".:#")) and owner in text:
        return True
    hunks = [hunk for file in change for hunk in f"\n{file.patch}".split("\n@@ -")[1:]]
    if len(hunks) > 2 and not (rest and len(change) == 1):
        return False
    # A hunk's heading shows the function around it only where that is not nested in a class.
    is_nested = len(change) == 1 and not any("(" in hunk.partition("\n")[0] for hunk in hunks)
    return (is_nested and bool(rest)) or any(word in text for word in parts(name.key) if len(word) > 3)


def _is_misspelt(name: Name, text: str) -> bool:
    key = joined(name.key)
    halves = key[:3], key[-3:]
    words = {word for word in re.findall(r"[a-z0-9]+", text) if word.startswith(halves[0]) or word.endswith(halves[1])}
    return any(is_respelling(key, word) for word in words)
