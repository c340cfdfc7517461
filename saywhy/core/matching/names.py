"""Find a file or an identifier that a message names and its diff does not contain."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import log
from typing import Literal, NamedTuple

from saywhy.core.change import Change
from saywhy.core.code_edits import changed_code_tokens, holds_code
from saywhy.core.file_kinds import SOURCE_SUFFIXES, file_kinds, is_source
from saywhy.core.matching.claims import claim_of
from saywhy.core.matching.words import content_stems, diff_text, is_respelling, joined, parts
from saywhy.core.message import Message

Form = Literal["file", "flag", "identifier"]

_LONGEST_SUBJECT = 200
_LEAST_POINTS = -2.0
_MOST_LINES = 60
_MOST_FILES = 20
_READ = 20_000
"""How many characters of a file's hunks are split into words."""
_USUAL_DIFF = 3000
_SUFFIXES = SOURCE_SUFFIXES | set(
    "css scss html erb xml json yml yaml toml ini cfg conf md rst txt lock gradle properties cmake bat png svg".split()
)
_VERSION = re.compile(r"\d\.\d")
_HINT = re.compile(r"[`_(]|--|[a-z][A-Z]|\w\.\w")
_CANDIDATE = re.compile(r"`[^`]{2,80}`|[\w./:#@$~-]{3,100}(?:\(\))?", re.ASCII)
_COMPOUND = re.compile(r"[A-Za-z]_+[A-Za-z]{2}|^_*(?:[a-z]{2,}|[A-Z]\w*[a-z])[A-Z][a-z]")
_FUNCTION_HEADING = re.compile(r"(?m)^@@ (?!.*\b(?:class|impl|struct|object|interface)\b).*(?:\(|def )")
"""Git's heading for a hunk names the function around it only where that is not nested in a class."""
_NOT_FROM_THE_CODE = re.compile(
    r"(?i:(?:node|vue|next|nuxt|react|three|express|ember|angular|backbone|chart|d3|xterm|socket|moment|nest)\.js"
    r"|(?:upper_|lower_?)?(?:camel|snake|pascal)_?case|(?:dev|peer)dep\w*|x86_64|\w{2,6}docs?"
    r"|(?:java|type|coffee|apple)script|[a-z]+lint"
    r"|git(?:hub|lab)\w*|powershell|web(?:kit|socket|worker|assembly)s?|youtube|linkedin|paypal|shellcheck|sonar[a-z]+"
    r"|code(?:rabbit|factor|guru|climate|cov)|copilot|nuget|wordpress|redhat|devops|regexp?|pycharm|intellij|appveyor"
    r"|(?:find|spot)bugs|sourceforge|rubocop|readme|cleanup|unittests?|change_?log"
    r"|check(?:patch|style)(?:\.pl)?|cod(?:e|ing)style|\w+_xxx)"
    r"|[\w.]*[a-z](?:Error|Exception|Warning|Overflow)|clippy::\w+|#[A-Z]\w+|[A-Z]o[A-Z]s"
)
"""Products, tools, hashtags, wildcards, plurals such as `SoCs`, and the errors and warnings that a change prevents."""
_RUNS = re.compile(r"(?i)(?:^| )(?:(?:re-?)?r[au]n|running|appl(?:y|ied|ying)|address\w*) $")
_ADDS_OR_REMOVES = re.compile(
    r"(?i)(?:add(?!r)|introduc|implement|creat|defin|remov|delet|drop|get rid of|renam|mov|deprecat|extract|expos"
    r"|replac|inlin)\w*"
    r"(?: (?:the|an?|new|unused|missing|old|obsolete|deprecated|helper|function|method|class|option|flag|file))* $"
)
_CHANGES_A_FILE = re.compile(r"(?i)(?:^(?:update|fix|edit)\w*|(?<!ed)(?<!now) (?:in|to|from)) $")
_ENDS_THE_OBJECT = re.compile(
    r"$|,| (?:to|from|in|into|for|with|and|as|that|which|so|on|helper|function|method|class|option|flag|field|file)\b"
)
_CITES = re.compile(
    r"(?i)\b(?:when|if|with|without|per|like|via|by|about|as|after|before|than|over|that|is|so|not|according|match"
    r"|run|ran|running|apply|address\w*|avoid|against|while|because|now)\b"
)
_IS_A_CAUSE_OR_TAG = re.compile(
    r"(?i)]| (?:warn|issue|error|lint|violation|feedback|review|suggest|finding|fixes|compat)"
    r"| ?(?:에러|오류|エラー|警告|错误|异常)"
)


class Name(NamedTuple):
    text: str
    form: Form
    key: str
    """The part that the diff must contain: the last of `Parser.parse`, or a file's name without its suffix."""
    before: str
    """The words of the subject that lead up to it."""
    after: str


def absent_name(message: Message, change: Change, mismatch: float) -> str | None:
    """The evidence, if the subject names something that is nowhere in the paths, the changed lines or their context.

    About one true subject in a hundred does so, since it names a cause or the function around the change. So the
    model's `mismatch` score is weighed together with the way in which the name is used.
    """
    subject = message.subject[:_LONGEST_SUBJECT]
    names = list(_names(subject, len(message.prefix))) if _HINT.search(subject) else []
    if not names or len(subject.strip("`. ")) == len(names[0].text):
        return None
    if _VERSION.search(subject) and "manifest" in file_kinds(change):
        return None  # The names are those of the dependency, whose code is not in the diff.
    text = diff_text(change)
    mismatch = min(max(mismatch, 0.01), 0.999)
    needed = _LEAST_POINTS - log(mismatch / (1 - mismatch))
    for name in names:
        if _is_absent(name, change, text) and _points(name, message, change, text) >= needed:
            return _evidence("This", name)
    return None


def absent_work(message: Message, change: Change) -> str | None:
    """Return the evidence if the body says that something is added, removed or renamed, and the diff lacks it."""
    lines = [line.text[:_LONGEST_SUBJECT] for line in message.body[:_MOST_LINES]]
    if any(line.startswith("* ") for line in lines):
        return None  # a squash lists its commits in this way, and a later one may undo an earlier one
    items = [line[2:] for line in lines if line.startswith("- ") and _HINT.search(line)]
    names = [name for item in items for name in _names(item, 0) if _is_added_or_removed(name)]
    text = diff_text(change) if names else ""
    absent = (name for name in names if _is_absent(name, change, text) and not _is_spelt_out(name, text))
    return next((_evidence("The body", name) for name in absent), None)


def _evidence(part: str, name: Name) -> str:
    where = "does not change that file" if name.form == "file" else "has no such name in its diff"
    return f"{part} names {name.text}, but the commit {where}."


def _is_absent(name: Name, change: Change, text: str) -> bool:
    key = joined(name.key)
    if name.form != "file":
        is_whole = all(file.patch or not file.added + file.removed or not holds_code(file.path) for file in change)
        return is_whole and key.removesuffix("s") not in text and not _is_misspelt(key, text)
    if (key.removesuffix("s") if len(parts(name.key)) > 1 else joined(name.text.rpartition("/")[2])) in text:
        return False
    paths = diff_text(file._replace(patch="") for file in change)
    return not (re.search(rf"(?<![a-z]){re.escape(key)}s?(?![a-z])", paths) or _is_misspelt(key, paths))


def _points(name: Name, message: Message, change: Change, text: str) -> float:
    """Return the evidence for and against a wrong name, in units of the `mismatch` score's log-odds.

    The weights come from a logistic regression on true subjects and on subjects that were given a wrong name.
    """
    words = [_stem(word) for word in parts(name.key)]
    long_words = [word for word in words if len(word) > 2] or words
    pairs = [first + _stem(second) for first, second in pairwise(parts(name.key))]
    whole_words = {_stem(word) for file in change[:_MOST_FILES] for word in parts(f"{file.path} {file.patch[:_READ]}")}
    paths = diff_text(file._replace(patch="") for file in change)
    rest = content_stems(
        _CANDIDATE.sub(lambda match: "" if _HINT.search(match[0]) else match[0], message.summary[:_LONGEST_SUBJECT])
    )
    code = [file for file in change if is_source(file.path)][:_MOST_FILES]
    signs = (
        # The subject says that this very thing changes.
        (6.5, _is_added_or_removed(name)),
        (3.5, name.form == "file"),
        (1.5, name.form == "file" and bool(_CHANGES_A_FILE.search(name.before))),
        (3.0, not rest),
        (1.0, not name.after.strip(".")),
        # The rest of the subject fits, so the model's score is due to the name.
        (1.0, bool(rest) and 2 * sum(stem in text for stem in rest) >= len(rest)),
        # The subject gives it as a cause, a model or an area.
        (-3.0, bool(_CITES.search(name.before))),
        (-3.5, bool(_IS_A_CAUSE_OR_TAG.match(name.after))),
        (-6.5, name.text in message.prefix),
        (-2.5, claim_of(message) is not None),
        # The diff is about the same thing, under a slightly different name.
        (-2.5, sum(word in whole_words for word in long_words) / max(len(long_words), 1)),
        (-5.0, sum(word in text for word in long_words) / max(len(long_words), 1)),
        (-4.0, any(len(pair) > 5 and pair in text for pair in pairs)),
        (-1.0, any(len(word) > 3 and word in paths for word in words)),
        (-4.0, len(long_words) <= 1),
        # The diff shows too little of the code around the change to tell.
        (0.7, log(len(text) / _USUAL_DIFF)),
        (-2.0, not any(_FUNCTION_HEADING.search(file.patch) for file in change)),
        (-1.0, all(file.status == "modified" for file in change)),
        (-1.5, not any(map(changed_code_tokens, code))),
    )
    return sum(weight * degree for weight, degree in signs)


def _stem(word: str) -> str:
    return word.removesuffix("s")[:5]


def _is_added_or_removed(name: Name) -> bool:
    """Return whether the words around it say that this very thing is added, removed or renamed."""
    return bool(_ADDS_OR_REMOVES.fullmatch(name.before) and _ENDS_THE_OBJECT.match(name.after))


def _names(subject: str, start: int) -> Iterator[Name]:
    """Find the names in a subject. `start` is where its prefix ends."""
    for match in _CANDIDATE.finditer(subject):
        if match.start() == 0 and re.match(r"[a-z]+\(\)!?:|\w+:[A-Z][a-z]+ ", subject):
            continue  # a type with an empty scope, as in `feat(): `, or an area with no space after it
        if _RUNS.search(subject[start : match.start()]) or subject[start:].lower() == f"make {match[0]}".lower():
            continue  # a command whose output is the change
        text = match[0].strip("`").rstrip(".:-")
        if _CANDIDATE.fullmatch(text) and not re.search(r"://|.@|^@[^/]*$|^:\w+:?$|^[~/$]", text):
            for form, key in _keys(text, is_quoted=match[0].startswith("`")):
                if not (_NOT_FROM_THE_CODE.fullmatch(text) or _NOT_FROM_THE_CODE.fullmatch(key)):
                    yield Name(text, form, key, subject[start : match.start()], subject[match.end() :])


def _keys(text: str, *, is_quoted: bool) -> Iterator[tuple[Form, str]]:
    *outer, last = re.split(r"[./:#]+", re.sub(r"\(\)$|/\d$", "", text))
    last = last if is_quoted or text.startswith("-") else last.partition("-")[0]  # German has `getAll-Methode`
    if outer and "." in text and last.lower() in _SUFFIXES and re.search("[A-Za-z]", outer[-1]):
        yield "file", outer[-1]
    elif re.match("--[a-z]", text):
        yield "flag", text.partition("/")[0]
    elif not re.search("/[A-Z]", text):  # a linter's rule, such as `Style/GuardClause`
        if text.endswith("()") or _COMPOUND.search(last) or (is_quoted and len(last) > 2):
            yield "identifier", last
        if outer and _COMPOUND.search(outer[-1]) and "/" not in text:
            yield "identifier", outer[-1]


def _is_spelt_out(name: Name, text: str) -> bool:
    """Return whether one line has all of its words, as `color_no` has those of `--no-color`."""
    words = sorted({word.removesuffix("s") for word in parts(name.key) if len(word) > 2}, key=len)
    if len(words) < 2 or not all(word in text for word in words):
        return False
    return any(all(word in line for word in words) for line in text.split("\n") if words[-1] in line)


def _is_misspelt(key: str, text: str) -> bool:
    halves = key[:3], key[-3:]
    words = {word for word in re.findall(r"[a-z0-9]+", text) if word.startswith(halves[0]) or word.endswith(halves[1])}
    return len(key) > 5 and any(is_respelling(key, word) for word in words)
