"""Describe changes to dependencies, in manifests, workflows and Dockerfiles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from saywhy.core.change import FileChange
from saywhy.core.edits.edit import Concern, Edit, is_name, mentions_secret
from saywhy.core.file_kinds import file_kind

_OTHER_MANIFESTS = re.compile(
    r"(?:^|/)(?:setup\.(?:py|cfg)|mix\.exs|pom\.xml|DESCRIPTION|Dockerfile[\w.-]*|[\w.-]+\.(?:gemspec|csproj))$"
)
_VERSION = r"(?P<version>v?\d{1,8}(?:\.(?:\d{1,8}[a-z]{0,5}\d{0,3}|[x*])){0,3}(?:-[A-Za-z][\w.]{0,14})?)(?![\w.])"
_NAME = r"(?P<name>@?[A-Za-z][\w./:-]*?)"
_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?:- )?uses: {_NAME}@(?:[0-9a-f]{{40}} +# *)?(?P<bound>){_VERSION}",
        rf"FROM {_NAME}:(?P<bound>){_VERSION}",
        rf"""["']?{_NAME}(?:\[[\w,-]+\])? ?\(?(?P<bound>[=~><!]=|<|>) ?{_VERSION}""",
        rf"""(?:gem |\S*dependency[ (]|\{{:)["']?{_NAME}["']?, ["'](?P<bound>[~>=<]*) ?{_VERSION}""",
        rf"""["']?{_NAME}["']? *[:=] *(?:\{{ *version *= *)?["'](?P<bound>[\^~>=<]*) ?{_VERSION}""",
        rf"""\w+[ (]["']{_NAME}:(?P<bound>){_VERSION}""",
        rf"(?:require )?{_NAME} (?P<bound>)(?=v\d){_VERSION}",
        rf"""<PackageReference Include="{_NAME}" Version="(?P<bound>){_VERSION}""",
    )
)
_UNVERSIONED = re.compile(r"""(?:gem ["']([\w-]+)["'](?:,.*)?|([A-Za-z][\w.-]*)(?:\[[\w,-]+\])?)""")
_MAVEN = re.compile(
    rf"<artifactId>{_NAME}</artifactId>\s*?\n(?:[-+].*\n){{0,2}}?(?P<sign>[-+])\s*<version>(?P<bound>){_VERSION}"
)
_MOST_LINES_OF_A_SWAP = 6
_NOT_DEPENDENCIES = re.compile(r"(?i)edition|resolver|(?:.*[_.-])?version|(?:requires-python|python_requires)")


class Requirement(NamedTuple):
    version: str
    operator: str
    is_capped: bool
    """Whether the requirement excludes later versions."""


def dependency_edits(file: FileChange) -> Iterator[Edit]:
    """Yield an edit for each dependency that the file adds, removes or moves to another version."""
    if file_kind(file.path) not in ("manifest", "ci") and not _OTHER_MANIFESTS.search(file.path):
        return
    old, new = _requirements(file, "-"), _requirements(file, "+")
    for name in new:
        if name in old and old[name] != new[name]:
            yield _moved(name, old[name], new[name])._replace(size=2)
    if file_kind(file.path) == "ci" or file.status != "modified":
        return
    added, removed = [name for name in new if name not in old], [name for name in old if name not in new]
    # A name that is on the other side in a form that no pattern reads was edited, and not added or removed.
    added = [name for name in added if not _occurs(name, file.lines("-"))]
    removed = [name for name in removed if not _occurs(name, file.lines("+"))]
    # Where more of the file changed, the one that came may have nothing to do with the one that went.
    if len(added) == len(removed) == len(old) == len(new) == 1 and file.added + file.removed <= _MOST_LINES_OF_A_SWAP:
        question = f"Why `{added[0]}` and not `{{}}`?"
        action = f"Replace the dependency {{}} with {added[0]}"
        yield Edit(action, (removed[0],), "", question=question, concern=Concern.HIGH, size=2)
        return
    for name in added:
        yield Edit("Add a dependency on {}", (name,), "", "Add dependencies on {}", "What needs `{}`?", size=1)
    for name in removed:
        plural, question = "Remove the dependencies on {}", "What replaces `{}`?"
        yield Edit("Remove the dependency on {}", (name,), "", plural, question, Concern.SOME, size=1)


def is_requirement(line: str, path: str) -> bool:
    return _requirement(line, path) is not None or line.lstrip().startswith("<version>")


def _occurs(name: str, lines: list[str]) -> bool:
    return bool(re.search(rf"(?i)(?<![\w/@-]){re.escape(name)}(?![\w/-])", "\n".join(lines)))


def _requirements(file: FileChange, sign: str) -> dict[str, Requirement]:
    if file.path.endswith("pom.xml"):
        text = file.patch if sign == "-" else re.sub(r"\n-.*", "", file.patch)
        matches = (match for match in _MAVEN.finditer(text) if match["sign"] == sign and is_name(match["name"]))
        return {match["name"]: Requirement(match["version"], "", False) for match in matches}
    lines = file.lines("-" if sign == "-" else "+")
    return dict(filter(None, (_requirement(line, file.path) for line in lines)))


def _requirement(line: str, path: str) -> tuple[str, Requirement] | None:
    line = line.strip()[:200]
    for pattern in _PATTERNS[:1] if file_kind(path) == "ci" else _PATTERNS:
        if match := pattern.match(line):
            name, version, bound = match["name"], match["version"], match["bound"]
            is_plain_number = version.isdigit() and not bound and pattern not in _PATTERNS[:2]
            if _NOT_DEPENDENCIES.fullmatch(name) or not is_name(name) or is_plain_number:
                return None
            if mentions_secret(name) and not bound and version.count(".") != 2:
                return None
            is_capped = bound in ("==", "=", "<", "<=") or bool(re.search(r", ?<", line))
            is_capped = is_capped or (not bound and path.endswith("package.json"))
            if bound in ("<", "!="):
                version = bound + version
            elif cap := re.search(r", ?(<=?) ?(\d{1,8}(?:\.\d{1,8}){0,3})(?![\w.])", line):
                version = f"{version},{cap[1]}{cap[2]}"
            return name, Requirement(version, bound, is_capped)
    if path.endswith((".txt", ".in", "Gemfile")) and (match := _UNVERSIONED.fullmatch(line)):
        name = match[1] or match[2]
        return (name, Requirement("", "", False)) if is_name(name) and name != "end" else None
    return None


def _moved(name: str, old: Requirement, new: Requirement) -> Edit:
    edit = Edit("", (name,), "", concern=Concern.HIGH)
    if new.is_capped and not old.is_capped:
        if cap := re.search(r"<(\d.*)", new.version):
            return edit._replace(action=f"Keep {{}} below {cap[1]}", question=f"What broke in `{{}}` {cap[1]}?")
        version = new.version.rpartition("=")[2]
        return edit._replace(action=f"Pin {{}} to {version}", question=f"What breaks with `{{}}` after {version}?")
    if old.is_capped and not new.is_capped:
        return Edit("Unpin {}", (name,), "", question="Why is the pin on `{}` no longer needed?")
    before, after = old.version.partition(",")[0], new.version.partition(",")[0]
    if before == after or not (before[:1].isalnum() and after[:1].isalnum()):
        return Edit("Change the allowed versions of {}", (name,), "", question="What needs these versions?")
    if _numbers(after) < _numbers(before)[: len(_numbers(after))]:
        return edit._replace(action=f"Downgrade {{}} from {before} to {after}", question=f"What broke in {before}?")
    verb = "Bump" if _numbers(after) > _numbers(before) else "Change"
    return Edit(f"{verb} {{}} from {before} to {after}", (name,), "", question=f"What needs `{{}}` {after}?")


def _numbers(version: str) -> list[int]:
    release = re.match(r"v?([\d.]*)", version)
    return [int(number) for number in re.findall(r"\d+", release[1] if release else "")]
