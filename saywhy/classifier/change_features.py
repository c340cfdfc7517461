"""What the change model reads of a commit, beside the encoder's embedding: counts, and bags of hashed words.

A bundle's weights fit these features exactly. After any change here, raise `VERSION` and train the model again.
"""

import re
from collections.abc import Iterable
from math import log1p
from typing import NamedTuple
from zlib import crc32

from saywhy.core.change import Change, FileChange
from saywhy.core.file_kinds import file_kind

VERSION = 1
BUCKETS = 1 << 16
"""Words are hashed to ids below this number."""

_KINDS = ("code", "settings", "manifest", "ci", "markup", "tests", "documentation", "assets", "lock files")
"""Lines are sampled from files in this order."""
_SUFFIXES = {
    "settings": "yml yaml json toml ini cfg conf xml properties env gradle cmake mk tf plist gemspec csproj lock",
    "markup": "css scss sass less html htm erb haml hbs jinja j2 twig ejs tpl xib storyboard",
    "assets": "po pot strings xlf png jpg jpeg gif svg ico webp pdf ttf woff woff2 snap map csv txt pbxproj jar",
}
_KIND_OF_SUFFIX = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
_MAX_PATHS, _MAX_SAMPLED_FILES, _SAMPLE_OF_A_FILE, _SEARCHED_OF_A_FILE = 40, 6, 3000, 8000
_MAX_WORDS, _BAG_SIZE = 48, 96

# A stem is the first five letters of a word or of a part of an identifier. Other scripts count in pairs of letters.
_CODE_STEM = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_MESSAGE_STEM = re.compile(r"[A-ZÀ-ÞА-ЯІЇЄ]?[a-zß-ÿа-яіїє]{2,}|[A-ZА-Я]{2,}|\d[\d.]*\d|[\u3040-\ud7af]{2}")
_ADDED, _REMOVED = re.compile(r"\n\+[ \t]*(.+)"), re.compile(r"\n-[ \t]*(.+)")
_NUMBER = re.compile(r"\d{1,9}")
_COMMENT_STARTS = ("#", "//", "/*", "* ", "--", "<!--", ";")


class Digest(NamedTuple):
    """All that is read of a change by itself."""

    counts: list[float]
    bags: tuple[list[int], list[int], list[int]]
    paths: str
    changed: str
    searched: list[tuple[str, int]]
    """For each of the main files, its path and hunks in lower case, and the number of its changed lines."""


class Features(NamedTuple):
    has_diff: bool
    counts: list[float]
    message_bags: tuple[list[int], list[int], list[int]]
    """The words of the subject, those of them that the diff has, and those that it lacks."""
    diff_bags: tuple[list[int], list[int], list[int]]
    """The words of the paths, of the added lines alone, and of the removed lines alone."""


def digest_of(change: Change | None) -> Digest:
    files = sorted(((_kind(file.path), file) for file in change or ()), key=_order)
    main = [(kind, file) for kind, file in files if file.patch][:_MAX_SAMPLED_FILES]
    # Documents and lock files say little about a change that has code as well.
    sampled = [file for kind, file in main if kind < _KINDS.index("tests")] or [file for _, file in main[:2]]
    sample = "\n".join(file.patch[:_SAMPLE_OF_A_FILE] for file in sampled)
    added, removed = _ADDED.findall(sample), _REMOVED.findall(sample)
    new, old = _stems(added), _stems(removed)
    paths = " ".join(file.path for _, file in files[:_MAX_PATHS])
    names = {file.path.rpartition("/")[2].lower() for _, file in files[:_MAX_SAMPLED_FILES]}
    counts = [
        change is not None,
        *_sizes(files),
        *_edits(added, removed),
        len(new - old),
        len(old - new),
        len(new & old),
    ]
    return Digest(
        list(map(log1p, counts)),
        (_hashed("/", _stems([paths]) | names), _hashed("+", new - old), _hashed("-", old - new)),
        paths.lower(),
        "\n".join(added + removed).lower(),
        [(f"{file.path} {file.patch[:_SEARCHED_OF_A_FILE]}".lower(), file.added + file.removed) for _, file in main],
    )


def features_of(text: str, has_reference: bool, digest: Digest) -> Features:
    """Return the features of a message beside a change. `text` is the message as the encoder reads it."""
    subject, _, body = text.partition(" | ")
    sequence, body_words = _message_stems(subject), set(_message_stems(body))
    words = set(sequence)
    everything = " ".join([digest.paths, *(text for text, _ in digest.searched)])
    found = {word for word in words if word in everything}
    long_found = {word for word in found if len(word) > 3}
    covered = [lines for text, lines in digest.searched if any(word in text for word in long_found)]
    counts = [
        has_reference,
        len(subject),
        len(words),
        len(body),
        len(found),
        len(long_found),
        sum(len(word) > 3 for word in words - found),
        sum(word in digest.paths for word in long_found),
        sum(word in digest.changed for word in long_found),
        sum(map(digest.changed.count, long_found)),
        len(body_words),
        sum(word in everything for word in body_words),
        len(covered),
        sum(covered),
        sum(lines for _, lines in digest.searched) - sum(covered),
        len(everything),
    ]
    pairs = map(" ".join, zip(["", *sequence], [*sequence, ""], strict=True))
    missing = words - found if everything else set()
    bags = (_hashed("", {*words, *pairs}), _hashed("=", found), _hashed("!", missing))
    return Features(
        bool(everything), [*map(log1p, counts), len(found) / (len(words) + 1), *digest.counts], bags, digest.bags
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


def _edits(added: list[str], removed: list[str]) -> list[int]:
    """Count the kinds of edit among the sampled lines."""
    new, old = ({line.replace(" ", "") for line in lines} for lines in (added, removed))
    gained, lost = new - old, old - new
    comments = [{line for line in lines if line.startswith(_COMMENT_STARTS)} for lines in (gained, lost)]
    shapes = {_NUMBER.sub("", line): line for line in sorted(lost)[:_MAX_WORDS]}
    renumbered = [
        [list(map(int, _NUMBER.findall(version))) for version in (before, line)]
        for line in sorted(gained)[:_MAX_WORDS]
        if (before := shapes.get(_NUMBER.sub("", line)))
    ]
    return [
        len(gained),
        len(lost),
        len(new & old),
        *map(len, comments),
        sum(line.lstrip("#/*-;") in lost for line in comments[0]),
        sum(line.lstrip("#/*-;") in gained for line in comments[1]),
        sum(before < after for before, after in renumbered),
        sum(before > after for before, after in renumbered),
    ]


def _stems(lines: list[str]) -> set[str]:
    return {word[:5].lower() for word in set(_CODE_STEM.findall(" ".join(lines)))}


def _message_stems(text: str) -> list[str]:
    return [word[:5].lower() for word in _MESSAGE_STEM.findall(text)[:_MAX_WORDS]]


def _hashed(field: str, words: Iterable[str]) -> list[int]:
    """Return at most `_BAG_SIZE` ids. Keeping the lowest is a sample that does not depend on the words' order."""
    start = crc32(field.encode())
    return sorted({crc32(word.encode(errors="replace"), start) % BUCKETS for word in words})[:_BAG_SIZE]
