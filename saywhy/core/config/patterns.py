"""Patterns that users write. RE2 runs them in linear time, so no pattern can stall a worker."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from functools import lru_cache


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Callable[[str], bool]:
    """Return a function that searches a text for the regular expression. Raise ValueError if it is not valid RE2."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 1 << 18  # This bounds the size of the automaton, and so the cost of each character.
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None
    matches_empty = compiled.search(b"") is not None  # A search is slow to start, and many lines are empty.
    return lambda text: compiled.search(text.encode(errors="replace")) is not None if text else matches_empty


def matches_any(name: str, globs: Iterable[str]) -> bool:
    """Match without regard to case. Only `*` and `?` are special, so that `dependabot[bot]` means itself."""
    return any(fnmatchcase(name.casefold(), glob.casefold().replace("[", "[[]")) for glob in globs)


def matches_path(path: str, globs: Iterable[str]) -> bool:
    """Match a file, or a folder that holds it. `*` crosses folders, and `**/` also stands for no folder at all."""
    plain = (glob.replace("\\", "/").removeprefix("./").strip("/") for glob in globs)
    forms = {form for glob in plain for form in (glob, glob.replace("**/", ""))}
    return matches_any(path, [*forms, *(f"{form}/*" for form in forms)])
