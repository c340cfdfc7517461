"""What the change model reads of a diff by itself. After any change here, raise `change_features.VERSION`."""

import re
from collections import Counter
from collections.abc import Iterable
from math import log1p
from typing import NamedTuple

from saywhy.classifier.bags import Bag, bag_of
from saywhy.core.change import Change, FileChange
from saywhy.core.file_kinds import file_kind

_KINDS = ("code", "settings", "manifest", "ci", "markup", "tests", "documentation", "assets", "lock files")
"""Lines are sampled from files in this order."""
_SUFFIXES = {
    "settings": "yml yaml json toml ini cfg conf xml properties env gradle cmake mk tf plist gemspec csproj lock",
    "markup": "css scss sass less html htm erb haml hbs jinja j2 twig ejs tpl xib storyboard",
    "assets": "po pot strings xlf png jpg jpeg gif svg ico webp pdf ttf woff woff2 snap map csv txt pbxproj jar",
}
_KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_MAX_PATHS, _MAX_SEARCHED_FILES, _MAX_SAMPLED_FILES = 40, 6, 4
_SAMPLE_OF_A_FILE, _SEARCHED_OF_A_FILE = 3000, 8000
_MAX_COMPARED_LINES = 48
_MOSTLY = 0.85

# A stem is the first five letters of a word or of a part of an identifier.
_STEM = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_TOKEN = re.compile(r"[A-Za-z_]+|\d+|[=!<>]=+|&&|\|\||[^\s\w]")
_FIRST_TOKEN = re.compile(r"(?m)^(?:[A-Za-z_]+|\S)")
_ADDED, _REMOVED = re.compile(r"\n\+[ \t]*(.+)"), re.compile(r"\n-[ \t]*(.+)")
_HEADING = re.compile(r"\n@@[^@\n]*@@ (.*)")
_NUMBER = re.compile(r"\d{1,9}")
_COMMENT_STARTS = ("#", "//", "/*", "* ", "--", "<!--", ";")


class Digest(NamedTuple):
    counts: list[float]
    words: tuple[Bag, ...]
    """The stems of the paths, of the added lines alone, and of the removed lines alone."""
    tokens: tuple[Bag, ...]
    """The tokens that were gained and lost, and the first tokens of the lines that were gained and lost."""
    traits: tuple[str, ...]
    """The kind of the main file, the rough size, and whether the change mostly adds or removes."""
    places: dict[str, set[str]]
    """The stems of the added lines alone, the removed lines alone, the files' names and the hunks' headings."""
    paths: str
    changed: str
    searched: list[tuple[str, int]]
    """For each of the main files, its path and hunks in lower case, and the number of its changed lines."""


def digest_of(change: Change | None) -> Digest:
    files = sorted(((_kind(file.path), file) for file in change or ()), key=_order)
    main = [(kind, file) for kind, file in files if file.patch][:_MAX_SEARCHED_FILES]
    # Documents and lock files say little about a change that has code as well.
    sampled = [file for kind, file in main if kind < _KINDS.index("tests")] or [file for _, file in main[:2]]
    sample = "\n" + "\n".join(file.patch[:_SAMPLE_OF_A_FILE] for file in sampled[:_MAX_SAMPLED_FILES])
    added, removed, headings = _ADDED.findall(sample), _REMOVED.findall(sample), set(_HEADING.findall(sample))
    after, before = (Counter(_TOKEN.findall(" ".join(lines))) for lines in (added, removed))
    gained, lost = after - before, before - after
    new, old = _stems(after), _stems(before)
    paths = " ".join(file.path for _, file in files[:_MAX_PATHS])
    names = {file.path.rpartition("/")[2] for _, file in files[:_MAX_SEARCHED_FILES]}
    places = {"ADDED": new - old, "REMOVED": old - new, "FILE": _stems(names), "HEADING": _stems(headings)}
    sizes = [file.added + file.removed for _, file in files] or [0]
    counts = [
        change is not None,
        *_sizes(files),
        *_line_edits(added, removed),
        *(len(new - old), len(old - new), len(new & old), len(headings), sizes[0], max(sizes)),
        *_token_counts(gained, after, before),
        *_token_counts(lost, before, after),
    ]
    shares = [max(sizes) / (sum(sizes) + 1), gained.total() / (after.total() + 1), lost.total() / (before.total() + 1)]
    return Digest(
        [*map(log1p, counts), *shares],
        (bag_of("/", _stems([paths]) | {*map(str.lower, names)}), bag_of("+", new - old), bag_of("-", old - new)),
        (bag_of("+", gained), bag_of("-", lost), _starts("^+", added, removed), _starts("^-", removed, added)),
        _traits(files, sum(sizes)),
        places,
        paths.lower(),
        "\n".join(added + removed).lower(),
        [(f"{file.path} {file.patch[:_SEARCHED_OF_A_FILE]}".lower(), file.added + file.removed) for _, file in main],
    )


def _kind(path: str) -> int:
    kind: str = file_kind(path)
    if kind == "code":
        name = path.rpartition("/")[2]
        is_setting = name.startswith(".") or "." not in name
        kind = "settings" if is_setting else _KIND_OF_SUFFIX.get(name.rpartition(".")[2].lower(), kind)
    return _KINDS.index(kind)


def _order(item: tuple[int, FileChange]) -> tuple[int, int]:
    kind, file = item
    return kind, -file.added - file.removed


def _traits(files: list[tuple[int, FileChange]], lines: int) -> tuple[str, ...]:
    if not files:
        return "", "", ""
    added = sum(file.added for _, file in files)
    direction = "adds" if added > _MOSTLY * lines else "removes" if lines - added > _MOSTLY * lines else "rewrites"
    return _KINDS[files[0][0]], f"{len(str(lines))} digits", direction


def _sizes(files: list[tuple[int, FileChange]]) -> list[int]:
    by_kind = [0] * (3 * len(_KINDS))
    for kind, file in files:
        by_kind[3 * kind] += 1
        by_kind[3 * kind + 1] += file.added
        by_kind[3 * kind + 2] += file.removed
    statuses: list[str] = [file.status for _, file in files]
    return [
        *by_kind,
        *(sum(by_kind[start::3]) for start in range(3)),
        *map(statuses.count, ("added", "removed", "renamed")),
        len({file.path.rpartition("/")[0] for _, file in files}),
        sum(file.patch.count("\n@@") + 1 for _, file in files[:_MAX_PATHS]),
    ]


def _line_edits(added: list[str], removed: list[str]) -> list[int]:
    """Count the kinds of edit among the sampled lines."""
    new, old = ({line.replace(" ", "") for line in lines} for lines in (added, removed))
    gained, lost = new - old, old - new
    comments = [{line for line in lines if line.startswith(_COMMENT_STARTS)} for lines in (gained, lost)]
    shapes = {_NUMBER.sub("", line): line for line in sorted(lost)[:_MAX_COMPARED_LINES]}
    renumbered = [
        [list(map(int, _NUMBER.findall(version))) for version in (before, line)]
        for line in (sorted(gained)[:_MAX_COMPARED_LINES] if shapes else ())
        if (before := shapes.get(_NUMBER.sub("", line)))
    ]
    return [
        len(gained),
        len(lost),
        len(new & old),
        *map(len, comments),
        len(gained) - len(comments[0]),
        len(lost) - len(comments[1]),
        sum(line.lstrip("#/*-;") in lost for line in comments[0]),
        sum(line.lstrip("#/*-;") in gained for line in comments[1]),
        sum(before < after for before, after in renumbered),
        sum(before > after for before, after in renumbered),
    ]


def _token_counts(surplus: Counter[str], side: Counter[str], other: Counter[str]) -> list[int]:
    """Count one side's tokens, those that it has more often than the other side, and those that only it has."""
    counts = [side.total(), surplus.total()]
    for tokens in (surplus.keys(), surplus.keys() - other.keys()):
        numbers, names = sum(map(str.isdigit, tokens)), sum(map(str.isidentifier, tokens))
        counts += [numbers, names, len(tokens) - numbers - names]
    return counts


def _starts(field: str, lines: list[str], others: list[str]) -> Bag:
    return bag_of(field, set(_FIRST_TOKEN.findall("\n".join(set(lines).difference(others)))))


def _stems(texts: Iterable[str]) -> set[str]:
    return {word[:5].lower() for word in set(_STEM.findall(" ".join(texts)))}
