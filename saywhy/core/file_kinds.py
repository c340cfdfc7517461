"""Tell from its path what kind of file changed."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from saywhy.core.change import FileChange

FileKind = Literal["documentation", "tests", "lock files", "manifest", "ci", "code"]

# The first match wins: `docs/requirements.txt` is a manifest, and `tests/README.md` is documentation.
_KINDS: dict[FileKind, re.Pattern[str]] = {
    "lock files": re.compile(
        r"(?:\.lock|\.lockb|\.lockfile|[.-]lock\.(?:json|ya?ml|hcl)"
        r"|(?:^|/)(?:go(?:\.work)?\.sum|npm-shrinkwrap\.json|Package\.resolved|pylock\.toml))$"
    ),
    "manifest": re.compile(
        r"(?:^|/)(?:(?:requirements|constraints)[\w/-]{0,40}\.(?:txt|in)|package\.json|composer\.json|Cargo\.toml"
        r"|pyproject\.toml|Pipfile|go\.mod|Gemfile|build\.gradle(?:\.kts)?)$"
    ),
    "ci": re.compile(r"^(?:\.github/workflows/|\.circleci/|\.ci/|\.gitlab-ci\.yml$|\.travis\.yml$)"),
    "documentation": re.compile(
        r"(?i:\.(?:md|mdx|markdown|rst|adoc|asciidoc|rdoc|pod|texi)$)"
        r"|(?:^|/)(?:README|CHANGELOG|CHANGES|NEWS|HISTORY|AUTHORS|CONTRIBUTORS|CONTRIBUTING|LICEN[CS]E|NOTICE|COPYING)"
        r"(?:-[A-Z0-9]+)?(?:\.txt)?$"
        r"|^(?i:docs?|documentation|man)/"
        r"|/(?i:docs?)/.*\.(?:txt|html|png|jpe?g|gif|svg)$"
    ),
    "tests": re.compile(
        r"(?:^|/)(?:[Tt]ests?|__tests__|__snapshots__|testdata|e2e)/|^spec/"
        r"|(?:^|/)(?:test_[^/]*|conftest\.py|tests\.py)$"
        r"|(?:[._](?:test|spec)|[a-z]Tests?)\.(?:[cm]?[jt]sx?|py|go|rb|rs|java|kt|cs|php|swift|exs|dart|c|cc|cpp)$"
    ),
}
_ROUTINE: tuple[FileKind, ...] = ("documentation", "tests", "lock files")

SOURCE_SUFFIXES = frozenset(
    """bash bsl c cc cjs clj cljc cljs coffee cpp cr cs cxx d dart el elm erl ex exs fish fs go groovy h hh hpp hs java
    jl js jsx kt lua m mjs ml mli mm mts nim nix os php pl pm proto ps1 psm1 py pyx r rb rs scala sh sol sql svelte
    swift tf ts tsx v vue zig zsh""".split()
)
_BESIDE_THE_PROGRAM = (
    r"(?i)(?:^|/)(?:\.\w|_?(?:docs?|docs_src|examples?|samples?|demos?|dist|website)/"
    r"|(?:conf|setup)\.py$|mkdocs|docusaurus)"
)


def is_source(path: str) -> bool:
    """Return whether a file is the program's source, and not a test, an example, a setting or a style sheet."""
    return (
        path.rpartition(".")[2].lower() in SOURCE_SUFFIXES
        and file_kind(path) == "code"
        and not re.search(_BESIDE_THE_PROGRAM, path)
    )


@lru_cache(maxsize=1024)
def file_kind(path: str) -> FileKind:
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(path)), "code")


def file_kinds(files: Iterable[FileChange]) -> set[FileKind]:
    return {file_kind(path) for file in files for path in (file.path, file.previous_path) if path}


def routine_kinds(files: Iterable[FileChange]) -> list[FileKind]:
    """Return the kinds of file changed, if they are only documentation, tests and lock files."""
    kinds = file_kinds(files)
    return [kind for kind in _ROUTINE if kind in kinds] if kinds.issubset(_ROUTINE) else []
