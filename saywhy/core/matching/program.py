"""Pick out the edits to the program itself, as opposed to what a harmless commit may change."""

import re
from collections import Counter

from saywhy.core.change import Change, FileChange
from saywhy.core.code_edits import CodeEdit, code_edit
from saywhy.core.file_kinds import is_source
from saywhy.core.matching.claims import Claim
from saywhy.core.matching.words import is_respelling

_SHORT_STEP = 10
_PUNCTUATION = frozenset("(){}[],;:.\\'\"`$")
_VISIBILITY = frozenset({"private", "protected", "internal", "public", "pub", "export"})
"""Code is often opened up so that a test can reach it."""
_NOT_THE_PROGRAM = re.compile(
    r"(?i)(?:^|/)(?:bench\w*/|[\w-]+-docs?/|bundled/|vendor/|third.?party/|play(?:ground)?[./]|_static/|searchindex\.)"
    r"|^ci/|(?:^|/)(?:project\.clj|flake\.nix)$"
)
_TEST_PATH = re.compile(
    r"(?i:(?<![a-z])(?:test|specs?\b|mocks?\b|fixture|step_def|тест)|^qa/|\.conf(?:ig)?\.[cm]?[jt]s$)|Test|Spec\b"
)
_TEST_CODE = re.compile(r"(?i)(?<![a-z])(?:test|assert|mock|fixture|spec\b|prop_)|(?-i:Test)")
_STYLE_CODE = re.compile(r"(?i)class(?:name)?=|style|\d(?:px|r?em)\b|color")
_IMPORT = re.compile(r"(?m)^([-+])[\s\ufeff]*(?:import|from \S+ import|use|using|#\s*include|require|alias)[ <(].*")
_NOTE = re.compile(
    r"@(?:Override|SuppressWarnings|Suppress|Deprecated|Nullable|No[nt][Nn]ull|Schema|Operation|Api\w*)\b(?:\(.{0,300}?\))?"
)
"""Annotations that inform a reader or a linter."""
_LAYOUT = re.compile(r"""[\s,;()\\]|\bf?["']|["']""")
_STATEMENT = re.compile(r"\w[(\[]|[=<>{}]|[;,:)]$|^\s*(?:if|else|return|break|continue|raise|throw|not)\b")
_SENTENCE = re.compile(r"\s*(?:[\w`'\"-]+[,.;:]? ){5}[\w`'\"-]+")
_PROSE = frozenset({"documentation", "comments", "spelling"})


def program_files(change: Change, claim: Claim) -> list[FileChange]:
    """Return the source files, without the hunks that do what the claim says."""
    files = []
    for file in change:
        if not is_source(file.path) or _NOT_THE_PROGRAM.search(file.path):
            continue
        if "tests" in claim.topics and _TEST_PATH.search(file.path):
            continue
        hunks = [hunk for hunk in re.split(r"\n(?=@@)", file.patch) if not _is_claimed(hunk, claim)]
        if hunks:
            files.append(file._replace(patch="\n".join(hunks)))
    return files


def _is_claimed(hunk: str, claim: Claim) -> bool:
    old, new = ([line[1:] for line in hunk.split("\n") if line.startswith(sign) and line[1:].strip()] for sign in "-+")
    changed = old + new
    if changed and _LAYOUT.sub("", "".join(old)) == _LAYOUT.sub("", "".join(new)):
        return True
    if "tests" in claim.topics:  # some languages keep their tests in the source file
        is_in_a_test = _TEST_CODE.search(hunk.partition("\n")[0])
        if is_in_a_test or 5 * sum(bool(_TEST_CODE.search(line)) for line in changed) > len(changed):
            return True
    if claim.topics <= _PROSE and 3 * sum(bool(_SENTENCE.match(line)) for line in changed) >= len(changed) > 0:
        return 4 * sum(bool(_STATEMENT.search(line)) for line in changed) <= len(changed)  # a docstring or a help text
    # A release may record its number in a short step of an upgrade script.
    return not old and len(new) <= _SHORT_STEP and any(number in line for number in claim.versions for line in new)


def is_about_the_claim(file: FileChange, claim: Claim) -> bool:
    """Return whether the claim may well be about this file's code."""
    name = file.path.lower()
    if "tests" in claim.topics and (
        re.search("test|integration|playground|bench", name) or len(_TEST_CODE.findall(file.patch)) > file.added / 20
    ):
        return True
    if "documentation" in claim.topics and name.endswith((".el", ".clj", ".cljs", ".mli")):
        return True  # their docstrings cannot be told from code in a fragment
    if claim.may_mean_appearance and _STYLE_CODE.search(name + file.patch):
        return True
    return "version" in claim.topics and "version" in name


def unclaimed_edit(file: FileChange, claim: Claim) -> CodeEdit:
    """Return the removed and added tokens, without punctuation, imports and what the claim accounts for."""
    # When an import is wrapped again, only its first line is recognised as one, so its names would count as new.
    edits = code_edit(file), code_edit(file._replace(patch=_NOTE.sub("", _IMPORT.sub(r"\1", file.patch))))
    old, new = (
        Counter({token: count for token, count in side.items() if _is_unclaimed(token, claim)})
        for side in min(edits, key=lambda edit: edit.removed.total() + edit.added.total())
    )
    if len(old) * len(new) <= 400:
        for before in [token for token in old if token.strip('"_')[:1].isalpha()]:
            is_link = before.startswith('"https:')
            after = next((token for token in new if is_respelling(before, token)), None)
            if after and not (is_link and after.startswith('"http:')):
                del old[before], new[after]
    return CodeEdit(old, new)


def _is_unclaimed(token: str, claim: Claim) -> bool:
    is_a_version = "version" in claim.topics and re.match(r'"?v?\d', token)
    return not (token in _PUNCTUATION or is_a_version or ("tests" in claim.topics and token in _VISIBILITY))
