"""Find the code that is changed under a subject which calls the change harmless."""

import re
from collections import Counter
from typing import NamedTuple

from saywhy.core.change import Change, FileChange
from saywhy.core.code_edits import code_edit, holds_code
from saywhy.core.file_kinds import file_kind, is_source
from saywhy.core.matching.claims import Claim
from saywhy.core.matching.program import is_about_the_claim, program_files, unclaimed_edit
from saywhy.core.matching.vocabulary import Topic
from saywhy.core.matching.words import content_stems, diff_text, joined, parts, shown
from saywhy.core.message import Message


class _Allowance(NamedTuple):
    says: str
    tokens: int
    """How many changed tokens of code such a commit may have."""
    subject_matter: tuple[str, ...] = ()
    """Code that has these words may itself be about the topic, as a date formatter is about formatting."""


_ALLOWANCES: dict[Topic, _Allowance] = {
    "spelling": _Allowance("spelling or wording", 2, ("grammar", "spell")),
    "documentation": _Allowance("documentation", 0, ("doc", "readme", "changelog")),
    "comments": _Allowance("comments", 0, ("comment",)),
    "formatting": _Allowance("formatting", 1, ("format", "fmt", "spac", "indent", "newline", "crlf")),
    "lint": _Allowance("code style or lint", 24, ("lint",)),
    "version": _Allowance("a new version", 1, ("version", "release")),
    "tests": _Allowance("tests", 7, ("test", "cover")),
    "no effect": _Allowance("that behaviour stays the same", 24),
}
_OPPOSITES = (
    {"true", "false"},
    {"yes", "no"},
    {"on", "off"},
    {"==", "!="},
    {"===", "!=="},
    {"&&", "||"},
    {"and", "or"},
)
_LIKELY, _VERY_LIKELY, _SURE = 0.3, 0.7, 0.9
_EXTRA_TOKENS_IF_MODEL_AGREES = 40
"""The further tokens of code that are allowed where the model finds that the message fits."""
_LEEWAY = 4
_LIKELY_FOR = {"lint": _VERY_LIKELY, "tests": 0.5}
"""Commits on these topics often touch code, so they need a higher score."""
_MAY_FIT_IN_PART = ("spelling", "documentation", "version")
_MOST_FILES = 40
_FEW_LINES, _MANY_LINES = 10, 200
_SAFEGUARD = re.compile(
    r"(?im)^[-+].{0,200}?(?:verif|ssl|tls|cert|auth(?!ors?\b)|csrf|secur|permission|encrypt|login_required|is_?admin|https)"
)
_VERSION = re.compile(r"(?im)^\+.{0,200}?(?:\d\.\d|version|major|minor|patch)")
_TOOL_CONFIG = re.compile(
    r"(?:^|/)\.?(?:prettier|clang-format|editorconfig|rustfmt|eslint|rubocop|flake8|golangci|pre-commit-c|ruff)"
)


def played_down(message: Message, claim: Claim, change: Change, mismatch: float) -> str | None:
    """Return the evidence that the change exceeds the claim. A higher model score needs less evidence."""
    is_sure = mismatch >= _SURE
    if not claim.is_plain and mismatch < _VERY_LIKELY:
        return None
    topic = max(sorted(claim.topics), key=lambda each: _ALLOWANCES[each].tokens)
    says = f"This says {_ALLOWANCES[topic].says}"
    files = [file for file in program_files(change, claim) if is_sure or not is_about_the_claim(file, claim)]
    files = sorted(files, key=lambda file: -file.added - file.removed)[:_MOST_FILES]
    settings = [file for file in change if file_kind(file.path) == "code" and file not in files][:_MOST_FILES]
    for file in (*files, *settings) if len(change) <= _MOST_FILES else ():
        if _changes_a_safeguard(file, claim) and not _is_accounted_for(message, claim, [file], is_sure=False):
            return f"{says}, but it changes a security setting in {shown(file.path)}."
    allowed = _allowed(topic, claim, change)
    is_likely = claim.is_plain and mismatch >= _LIKELY_FOR.get(topic, _LIKELY)
    if topic == "tests" and claim.others and not claim.is_typed and not is_likely:
        return None  # `Add retry tests` often comes with the code that it tests
    # The model gives a low score once any part of the change fits the message, such as a README beside the code.
    fits_in_part = claim.is_plain and topic in _MAY_FIT_IN_PART and any(_is_paperwork(file) for file in change)
    if is_sure and allowed < float("inf"):
        allowed = 0 if claim.is_plain or topic == "documentation" else _LEEWAY
    elif not is_likely:
        allowed += _LEEWAY if fits_in_part else _EXTRA_TOKENS_IF_MODEL_AGREES
    if largest := _with_most_code(files, claim, allowed, is_sure or is_likely or fits_in_part):
        files.sort(key=lambda file: file is not largest)
        is_fair = _is_accounted_for(message, claim, files, is_sure)
        return None if is_fair else f"{says}, but it changes code in {shown(largest.path)}."
    for file in change if claim.topics == {"spelling"} else ():
        if (lines := abs(file.added - file.removed)) >= _MANY_LINES and file_kind(file.path) != "lock files":
            verb = f"adds {lines:,} lines to" if file.added > file.removed else f"removes {lines:,} lines from"
            return f"{says}, but it {verb} {shown(file.path)}."
    return None


def _is_paperwork(file: FileChange) -> bool:
    return file_kind(file.path) in ("documentation", "manifest") or (
        file.added == 1 and bool(_VERSION.search(file.patch))
    )


def _allowed(topic: Topic, claim: Claim, change: Change) -> float:
    kinds = {file_kind(file.path) for file in change}
    if topic == "tests" and "tests" not in kinds:
        return 0
    if topic == "version" and not any(_VERSION.search(file.patch) or "lock" in file.path for file in change):
        return 0
    if topic == "version" and claim.others:  # code may have to follow a dependency's new version
        text = diff_text(file._replace(patch="") if is_source(file.path) else file for file in change)
        return float("inf") if any(word in text for word in claim.others) else _ALLOWANCES[topic].tokens
    if topic in ("formatting", "lint"):
        if any(_TOOL_CONFIG.search(file.path) for file in change):
            return float("inf")
        rewritten = [min(file.added, file.removed) for file in change]
        return (
            _ALLOWANCES[topic].tokens + sum(rewritten) / 10 + (8 * sum(map(bool, rewritten)) if topic == "lint" else 0)
        )
    return _ALLOWANCES[topic].tokens


def _with_most_code(files: list[FileChange], claim: Claim, allowed: float, by_shape: bool) -> FileChange | None:
    """Return the file with the largest share, if the files together change more code than is allowed."""
    removed: Counter[str] = Counter()
    added: Counter[str] = Counter()
    sizes = {}
    for file in files:
        if not file.patch and abs(file.added - file.removed) > max(allowed, (file.added + file.removed) / 10):
            return file
        old, new = unclaimed_edit(file, claim)
        removed, added, sizes[file] = removed + old, added + new, old.total() + new.total()
    # A typo fix replaces one word by another. It does not add or drop one, or turn a condition round.
    words = [sum(token[0].isalpha() for token in side.elements()) for side in (removed, added)]
    is_no_typo = claim.topics == {"spelling"} and words[0] != words[1]
    # Tidying rewrites code, and seldom makes it longer.
    has_grown = allowed < float("inf") and words[1] > 2 * words[0] + 3
    is_untidy = has_grown and claim.topics <= {"lint", "no effect"}
    is_more = by_shape and (is_no_typo or is_untidy or _is_reversed(removed, added))
    # Formatting and spelling add no code, whatever the model finds.
    is_more |= has_grown and not claim.others and claim.topics in ({"formatting"}, {"spelling"})
    return max(sizes, key=sizes.__getitem__) if is_more or sum(sizes.values()) > allowed else None


def _is_reversed(removed: Counter[str], added: Counter[str]) -> bool:
    tokens = {token.lower() for token in (*removed, *added)}
    return (bool(removed and added) and tokens in _OPPOSITES) or tokens in ({"!"}, {"not"})


def _changes_a_safeguard(file: FileChange, claim: Claim) -> bool:
    if file.added + file.removed > 4 or not holds_code(file.path) or not _SAFEGUARD.search(file.patch):
        return False
    old, new = unclaimed_edit(file, claim)
    if any(token.replace("https:", "http:") in new for token in old):
        return True
    words = {part for token in (*old, *new) for part in parts(token) or [token]}
    return not words.isdisjoint(("true", "false", "none", "no", "off", "0", "insecure", "verify", "unverified"))


def _is_accounted_for(message: Message, claim: Claim, files: list[FileChange], is_sure: bool) -> bool:
    """Return whether the rest of the message describes this code. The file with the most of it comes first."""
    text, name = _changed_text(files), files[0].path.rpartition("/")[2].lower()
    paths = diff_text(file._replace(patch="") for file in files)
    matter = [word for topic in claim.topics for word in _ALLOWANCES[topic].subject_matter]
    if not claim.is_typed and (claim.others or claim.place or not is_sure):
        if any(word in name for word in matter) and claim.topics != {"tests"}:
            return True
        is_about_a_thing = bool(claim.others or claim.place) and claim.topics != {"spelling"}
        if is_about_a_thing and not is_sure and any(word in text for word in matter):
            return True
    place = content_stems(" ".join(claim.place))
    if "formatting" in claim.topics and any(stem in text and stem not in paths for stem in place):
        return True  # it is about what the program reads or prints, as in `Fix whitespace in titles`
    others = content_stems(" ".join(claim.others))
    if claim.topics != {"spelling"} and others and not is_sure:
        # Documentation often shares a word with the code beside it, so it takes more than one, or the file's name.
        where = name if "documentation" in claim.topics else diff_text(files)
        if any(stem in where for stem in others) or 2 * sum(stem in text for stem in others) > len(others):
            return True
    return _body_describes(message, files)


def _body_describes(message: Message, files: list[FileChange]) -> bool:
    """Compare the body with only the changed code, because a stock sentence shares words with many comments."""
    body = content_stems(message.body_text)
    text = joined(" ".join(token for file in files for side in code_edit(file) for token in side)) if body else ""
    shared = sum(stem in text for stem in body)
    if shared >= max(3, len(body) / 8) or shared == len(body) == 2:
        return True
    # A small edit has few tokens, so it is enough to name its file, or to use two words of its path and lines.
    if files[0].path.rpartition("/")[2] in message.body_text and "." in files[0].path:
        return any(stem in _changed_text(files[:1]) for stem in body - content_stems(files[0].path))
    is_small = sum(file.added + file.removed for file in files) <= _FEW_LINES
    return is_small and sum(stem in _changed_text(files) for stem in body) >= max(2, len(body) / 8)


def _changed_text(files: list[FileChange]) -> str:
    return diff_text(file._replace(patch="\n".join([*file.lines("+"), *file.lines("-")])) for file in files)
