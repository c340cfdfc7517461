"""Split a file's hunks into runs of changed lines, and find the definition that holds each run."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from saywhy.core.change import FileChange
from saywhy.core.edits.edit import is_name

LONGEST_LINE = 400

_MODIFIERS = (
    r"(?:(?:export|default|pub(?:\(\w+\))?|public|private|protected|internal|static|final|abstract|async|open"
    r"|override|suspend|data|sealed|unsafe|extern|local|inline|virtual|synchronized|typedef) +)*"
)
_DEFINITION = re.compile(
    rf"\s*{_MODIFIERS}(?:def|defp|defmodule|defmacro|class|function\*?|func(?: \([^()]*\))?|(?:const )?fn|fun|sub"
    r"|struct|enum(?: class)?|trait|interface|module|protocol|type(?= \w+ +(?:struct|interface|=)))"
    r" +(?:self\.|(?:\w+::)+)?([A-Za-z_][\w.]*[?!]?)"
    r"(?= *(?:$|[(<:{=\[,]|do\b|struct|interface|extends|implements|final))"
    r"|\s*(?:(?:export +)?(?:const|let|var) +)?(?:[\w.]+\.)?([A-Za-z_][\w]*) *(?:=|<-|:) *(?:async +)?"
    r"(?:function\b|(?:\([^()]*\)|\w+)(?:: [\w<>\[\]]+)? +=> *[{(]$)"
    # A function of the C family, which has its return type before its name, or a method or shell function with none.
    r"|\s*(?!(?:return|else|new|throw|await|case|if|for|while|switch|go|defer|match|do|yield)\b)"
    r"(?:[\w:<>,\[\]]+[ *&]+){0,6}?(?:\w+::)*(?!(?:if|for|while|switch|catch|function|func|using|lock|synchronized)\b)"
    r"([A-Za-z_]\w*) ?\([^;(){}\"'=]*\)(?: ?(?:const|noexcept|override"
    r"|throws [\w, ]++|: [\w<>\[\]|? ]++|-> [\w:]++))*+ ?\{$"
    r"|\s*(?:public|private|protected) (?:[\w<>,.?\[\]]+ ){1,5}(\w+)\([^;=]*$"
    r"|(?:[A-Za-z_]\w*[ *]+){0,4}(?:\w+::)*([a-z_]\w*) ?\((?:void\)|(?:const |struct )*\w+[ *&]+\w+[^;=]*)$"
)
_TEST_CASE = re.compile(r"(?:TEST|TEST_F|TEST_P|TEST_CASE)\((?:\w+, *)?(\w+)\)")
_QUOTES = re.compile(r"\"\"\"|'''|`|<<[-~]?['\"]?[A-Z]|^\s*[A-Z]{3,};?$")
_OPENS_STRING = re.compile(r"(?:[=(,]|return) *[a-z]{0,2}(?:\"\"\"|'''|`)[^\"'`]*$|<<[-~]?['\"]?[A-Z]")
_BARE_WORD = re.compile(r"\s*[\w+/-]+=*")
_CONTINUES = re.compile(r"\s*(?:\{\s*$|\)(?!\s*;?\s*$)|#|//|/?\*|(?:public|private|protected):|where\b)")


class Block(NamedTuple):
    """A run of removed and added lines with no unchanged line between them."""

    file: FileChange
    removed: list[str]
    """Its removed lines that are not blank."""
    added: list[str]
    above: list[str]
    """The lines of its hunk that stand above it after the change."""
    below: list[str]
    header: str
    """The line that git names as the start of the hunk's function."""

    @property
    def lines(self) -> list[str]:
        return self.removed + self.added

    @property
    def as_file(self) -> FileChange:
        """Return the file as if this run were its only change."""
        signed = (" ", self.above), ("-", self.removed), ("+", self.added), (" ", self.below)
        return self.file._replace(patch="\n".join(["@@", *(sign + line for sign, lines in signed for line in lines)]))


def blocks_of(file: FileChange) -> Iterator[Block]:
    for hunk in f"\n{file.patch}".split("\n@@")[1:]:
        first, *lines = [line[:LONGEST_LINE] for line in hunk.split("\n") if not line.startswith("\\")]
        runs = [list(run) for _, run in groupby(lines, key=lambda line: line.startswith(("+", "-")))]
        above: list[str] = []
        for run, following in zip(runs, [*runs[1:], []], strict=False):
            if run[0].startswith(("+", "-")):
                removed, added = (
                    [line[1:].rstrip() for line in run if line[0] == sign and line[1:].strip()] for sign in "-+"
                )
                below = [line[1:] for line in following[:3]]
                yield Block(file, removed, added, above[-60:], below, first.partition("@@ ")[2])
            above += [line[1:].rstrip() for line in run if not line.startswith("-")]


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def defined_name(line: str) -> str | None:
    """Return the name of the function or type that the line starts to define."""
    match = _TEST_CASE.match(line) or _DEFINITION.match(line[:200])
    name = match[match.lastindex or 0] if match else ""
    return name if is_name(name) and name != "exports" else None


def parents(block: Block) -> Iterator[str]:
    """Yield the lines above the block that are indented less and less, as far as the hunk shows them."""
    depth = min(map(indent_of, block.lines), default=0)
    for line in [*reversed(block.above), block.header]:
        if line.strip() and indent_of(line) < depth and not _CONTINUES.match(line):
            depth = indent_of(line)
            yield line


def enclosing_definition(block: Block) -> str:
    name = defined_name(block.added[0]) if block.removed and block.added else None
    if name and name == defined_name(block.removed[0]) and _is_one_definition(block.added):
        return name
    # A module is too large to be a useful location, and so is a class for a line deep inside one of its methods.
    inside = (line for line in parents(block) if not re.match(r"\s*(?:def)?module ", line))
    line = next(filter(defined_name, inside), "")
    is_far = (
        re.search(r"\b(?:class|struct) (?!.*\w\(.*\) ?\{?$)", line)
        and min(map(indent_of, block.lines)) - indent_of(line) > 4
    )
    return "" if is_far else defined_name(line) or ""


def make_target(block: Block) -> str:
    """Return the target whose recipe holds the block."""
    targets = (re.match(r"(\w[\w.-]*):(?!=)", line) for line in parents(block))
    return next((f"the {target[1]} target" for target in targets if target and is_name(target[1])), "")


def is_inside_a_string(block: Block) -> bool:
    """Return whether a multi-line string opens above the block, or its lines are plain words as in such a string."""
    last = next((line for line in reversed(block.above) if _QUOTES.search(line)), "")
    return bool(_OPENS_STRING.search(last)) or all(_BARE_WORD.fullmatch(line) for line in block.lines)


def _is_one_definition(lines: Sequence[str]) -> bool:
    return not any(defined_name(line) for line in lines[1:] if indent_of(line) <= indent_of(lines[0]))
