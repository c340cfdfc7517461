"""Sum up the edits of a change: as subjects, where they plainly show what happened, and as a place and a size."""

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, commonpath, splitext

from saywhy.core.change import Change
from saywhy.core.edits.edit import Concern, Edit, counted, is_plain_path, listed
from saywhy.core.edits.new_files import new_file_subject
from saywhy.core.edits.reading import REORDER, UNKNOWN, WHITESPACE, edits_of
from saywhy.core.edits.settings import is_settings_file
from saywhy.core.file_kinds import file_kind, is_source

_MAIN_SHARE = 0.7
"""A subject must account for this share of the changed lines, so that it does not describe only a small part."""
_MAIN_SHARE_OF_MANY = 0.8
"""The same, where more than three files changed."""
_REORDERED_SHARE = 0.9
"""Lines are often moved as a part of other work, so a subject says so only where little else changed."""
_SUPPORTING = 0.2
"""The weight of tests and documentation that come with a change to something else."""
_COUNTED_NOUN = re.compile(
    r"^(\w+ )an? (sentence|paragraph|link|image|badge|example|assertion|test|test case|message|URL"
    r"|list item|table row)$"
)
_SEVERAL = {
    "Bump": "Bump {}",
    "Pin": "Pin {}",
    "Downgrade": "Downgrade {}",
    "Raise": "Change the values of {}",
    "Lower": "Change the values of {}",
    "Set": "Set {}",
}
"""The phrase for several edits that start with this verb and each hold a value of their own."""


def weighted_edits(change: Change) -> list[Edit]:
    """Return the edits. Tests and documentation that come with another change count for little, and are not named."""
    edits = edits_of(change)
    supports = [file_kind(edit.path) in ("tests", "documentation") for edit in edits]
    if all(is_support or edit.size < 1 for edit, is_support in zip(edits, supports, strict=True)):
        return list(edits)
    return [
        _as_background(edit) if is_support and edit.concern is not Concern.HIGH else edit
        for edit, is_support in zip(edits, supports, strict=True)
    ]


def _as_background(edit: Edit) -> Edit:
    return Edit(UNKNOWN, path=edit.path, size=edit.size * _SUPPORTING)


def merged(edits: Sequence[Edit]) -> list[Edit]:
    """Join the edits that have the same action, and return them with the largest first."""
    groups: dict[tuple[str, bool], list[Edit]] = {}
    for edit in sorted(edits, key=lambda edit: -edit.size):
        groups.setdefault((_in_plural(edit.action), edit.is_whole_file), []).append(edit)
    return sorted(map(_joined, groups.values()), key=lambda edit: -edit.size)


def _joined(edits: Sequence[Edit]) -> Edit:
    paths = [edit.path for edit in edits]
    is_one_scope = len({(edit.path, edit.scope) for edit in edits}) == 1
    names = tuple(dict.fromkeys(name for edit in edits for name in edit.names))
    if edits[0].is_whole_file and len(names) < len(edits):  # several files have the same name
        names = tuple(paths)
    is_several = not names and len(edits) > 1
    return edits[0]._replace(
        action=_in_plural(edits[0].action) if is_several else edits[0].action,
        names=tuple(sorted(names, key=lambda name: name.startswith("_"))),
        path=commonpath(paths) if all(map(is_plain_path, paths)) and not any(p[0] == "/" for p in paths) else "",
        scope=edits[0].scope if is_one_scope else "",
        size=sum(edit.size for edit in edits),
        concern=max(edit.concern for edit in edits),
    )


def subjects_for(change: Change) -> Iterator[str]:
    """Yield imperative subjects that are true of the change as a whole, the most informative first."""
    statuses, folder = {file.status for file in change}, place_of(change)
    if len(change) > 3 and folder and statuses in ({"added"}, {"removed"}):
        files = counted(len(change), "file")
        yield f"Add {files} to {folder}" if statuses == {"added"} else f"Remove {files} from {folder}"
        return
    if len(change) == 1 and (subject := new_file_subject(change[0])):
        yield subject
    edits = weighted_edits(change)
    needed = (_MAIN_SHARE if len(change) <= 3 else _MAIN_SHARE_OF_MANY) * sum(edit.size for edit in edits)
    groups = [group for group in merged(edits) if group.action != UNKNOWN]
    if groups and groups[0].action == REORDER:
        # Whitespace weighs little, but where it is most of the lines, the work was to reformat them.
        is_reformatted = 2 * groups[0].size + 10 < sum(file.added + file.removed for file in change)
        if groups[0].size >= _REORDERED_SHARE * sum(edit.size for edit in edits) and not is_reformatted:
            yield from _phrases(groups[0])
        return
    groups = [group for group in groups if group.action != REORDER]
    if not is_widespread(groups[:2], edits) and not any(_verb(group) in _SEVERAL for group in groups[:2]):
        return
    if groups and groups[0].size >= needed:
        # Comments and imports weigh little, but a subject that names only a document would hide that code changed.
        in_code = [group for group in groups if is_source(group.path) and group.action != WHITESPACE]
        if file_kind(groups[0].path) == "documentation" and in_code:
            second = in_code[0].phrase
            yield from (f"{first} and {second[0].lower()}{second[1:]}" for first in _phrases(groups[0]))
            return
        if len(groups) > 1 and groups[1].size >= max(1, needed / 4):
            yield from _two_phrases(*groups[:2])
        yield from _phrases(groups[0])
    elif len(groups) > 1:
        if groups[0].size + groups[1].size >= needed:
            yield from _two_phrases(*groups[:2])
        several = [
            edit._replace(action=_SEVERAL[verb], plural="") for edit in edits if (verb := _verb(edit)) in _SEVERAL
        ]
        if several and (group := merged(several)[0]).size >= needed and len(group.names) > 1:
            yield from _phrases(group)


def is_widespread(groups: Sequence[Edit], edits: Sequence[Edit]) -> bool:
    """Return whether the merged edits touch at least half of the files, or leave out no more than two."""
    actions = {_in_plural(group.action) for group in groups}
    named = {edit.path for edit in edits if _in_plural(edit.action) in actions}
    others = {edit.path for edit in edits if edit.size >= 1} - named
    return len(others) <= max(2, len(named))


def main_scopes(change: Change) -> list[Edit]:
    """Return the one or two functions or sections that hold most of the change, each as an edit with a size."""
    edits = weighted_edits(change)
    # A key such as `on` or `body` tells nothing without the edit that was made under it.
    placed = (edit for edit in edits if _has_own_scope(edit) and (" " in edit.scope or not is_settings_file(edit.path)))
    scopes = merged([edit._replace(action=f"{edit.path} {edit.scope}") for edit in placed])
    needed = _MAIN_SHARE * sum(edit.size for edit in edits)
    for count in (1, 2):
        if scopes and sum(scope.size for scope in scopes[:count]) >= needed and len({edit.path for edit in edits}) <= 4:
            return scopes[:count]
    return []


def _in_plural(action: str) -> str:
    return _COUNTED_NOUN.sub(r"\1\2s", action)


def _verb(edit: Edit) -> str:
    return edit.action.partition(" ")[0]


def _has_own_scope(edit: Edit) -> bool:
    """Return whether its scope says more than its path does. A class is often named like its file."""
    parts = splitext(basename(edit.path))[0].replace("_", "").replace("-", "").lower().split(".")
    return edit.scope.replace("_", "").lower() not in ("", *parts) and edit.scope not in edit.phrase.split()


def places_of(edit: Edit) -> list[str]:
    """Return the ways to name where an edit is, the most exact first."""
    if edit.is_whole_file:
        folder = edit.path.rpartition("/")[0] if basename(edit.path) in edit.names else edit.path
        return [folder] if folder else []
    file = basename(edit.path) if "." in basename(edit.path) or len(edit.path) > 30 else edit.path
    if _has_own_scope(edit):
        return [f"{edit.scope} in {file}", edit.scope, file] if file else [edit.scope]
    return [file] if file else []


def _phrases(edit: Edit) -> Iterator[str]:
    places = places_of(edit) if edit.preposition else []
    if edit.action == "Reword {}" and not edit.names:
        yield from (f"Reword {place}" for place in places[:2] if edit.scope)
        return
    if len(edit.names) > 2 and edit.action.startswith(("Change the call", "Change how", "Call", "Remove a")):
        return
    for place in places:
        yield f"{edit.phrase} {edit.preposition} {place}"
    if edit.names or not edit.preposition:
        yield edit.phrase


def _two_phrases(first: Edit, second: Edit) -> Iterator[str]:
    if not 0 < len(first.names) + len(second.names) <= 3 or "Reword {}" in (first.action, second.action):
        return
    # Two edits in different files rarely describe the whole change, unless both are of whole files or dependencies.
    is_one_file = first.path == second.path and "." in basename(first.path)
    if not (
        is_one_file or (first.is_whole_file and second.is_whole_file) or not (first.preposition or second.preposition)
    ):
        return
    if not {*first.names}.isdisjoint(second.names):
        yield from _phrases(first) if _verb(first) != _verb(second) else ()
        return
    if _verb(first) == _verb(second) and _verb(first) in ("Add", "Remove", "Change", "Replace"):
        both = f"{first.phrase} and {second.phrase.partition(' ')[2]}"
    else:
        both = f"{first.phrase} and {second.phrase[0].lower()}{second.phrase[1:]}"
    if first.preposition and second.preposition and not (first.is_whole_file or second.is_whole_file):
        yield from (f"{both} in {place}" for place in places_of(_joined([first, second]))[-2:] if place not in both)
    if first.names and second.names:
        yield both


def place_of(change: Change) -> str | None:
    """Return the file, the two files or the folder that holds the whole change."""
    paths = [file.path for file in change]
    if not paths or not all(is_plain_path(path) and not path.startswith("/") for path in paths):
        return None
    return listed(paths) if len(paths) <= 2 else commonpath(paths) or None


def size_and_place(change: Change) -> str:
    """Return a phrase such as "adds 12 lines and removes 3 in 4 files under src"."""
    added, removed = sum(file.added for file in change), sum(file.removed for file in change)
    place = place_of(change)
    if len(change) > 2 or not place:
        place = counted(len(change), "file") + (f" under {place}" if place else "")
    if added and removed:
        return f"adds {counted(added, 'line')} and removes {removed:,} in {place}"
    if added:
        return f"adds {counted(added, 'line')} to {place}"
    return f"removes {counted(removed, 'line')} from {place}" if removed else f"touches {place}"
