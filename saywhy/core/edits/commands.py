"""Describe shell commands that changed in a script, a build file, a step of CI or an example in the documentation.

Any other word of a command line may be a value, so only well-known programs and the names of options are quoted.
"""

import re

from saywhy.core.edits.blocks import Block
from saywhy.core.edits.edit import Concern, Edit, is_name, mentions_secret

_PROGRAMS = """
    apk apt apt-get brew bundle cabal cargo chmod chown cmake composer conda cp curl dnf docker docker-compose dotnet
    gem git go gradle helm kubectl ln make mix mkdir mv mvn node npm npx pacman pip pip3 pnpm poetry pytest python
    python3 rake rm rsync ruby rustup sed swift systemctl tar terraform touch tox uv wget yarn yum
"""
_SUBCOMMANDS = """
    add build checkout ci clean clone commit compose config exec fetch get init install publish pull push remove
    require run start sync test uninstall update upgrade
"""
_COMMAND = re.compile(
    r"\s*(?:\$ |@|RUN |(?:- )?run: |- )?(?:sudo )?"
    rf"((?:{'|'.join(_PROGRAMS.split())})(?: (?:{'|'.join(_SUBCOMMANDS.split())}))?)(?: (?![=:])|$)"
)
_OPTION = re.compile(r"(?<!\S)--[a-z][a-z-]{1,30}(?![^\s=])")
_SENTENCE_OR_CHAIN = re.compile(r" (?:the|a|an|is|are|to|sure|you) |&&|[|;]")
_MOST_LINES = 8


def command_edit(block: Block) -> Edit | None:
    """Describe a block that holds nothing but commands."""
    if len(block.lines) > _MOST_LINES or not all(map(_program, block.lines)):
        return None
    old, new = (tuple(dict.fromkeys(map(_program, lines))) for lines in (block.removed, block.added))
    gained, lost = tuple(name for name in new if name not in old), tuple(name for name in old if name not in new)
    if gained and lost:
        edit = Edit(f"Run {gained[0]} in place of {{}}", lost) if len(gained) == 1 else None
    elif gained:
        edit = Edit("Run {}", gained, question="What goes wrong without `{}`?")
    elif lost:
        question = "Why is `{}` no longer needed here?"
        edit = Edit("Remove the {} command", lost, "from", "Remove the {} commands", question, Concern.SOME)
    else:
        edit = _option_edit(block, new[0]) or Edit("Change the {} command", new, plural="Change the {} commands")
    return edit and edit._replace(size=len(block.lines))


def _program(line: str) -> str:
    match = _COMMAND.match(line)
    return match[1] if match and not _SENTENCE_OR_CHAIN.search(line) else ""


def _option_edit(block: Block, program: str) -> Edit | None:
    before, after = " ".join(block.removed), " ".join(block.added)
    if len(block.lines) != 2 or mentions_secret(before + after):
        return None
    old, new = ([option for option in _OPTION.findall(text) if is_name(option)] for text in (before, after))
    gained, lost = tuple(each for each in new if each not in old), tuple(each for each in old if each not in new)
    if gained and not lost and set(before.split()) <= set(after.split()):
        return Edit(f"Pass {{}} to {program}", gained, question="What goes wrong without `{}`?")
    if lost and not gained and set(after.split()) <= set(before.split()):
        return Edit(f"Stop passing {{}} to {program}", lost, question="Why is `{}` no longer needed here?")
    return None
