"""Describe a run of changed lines in documentation."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import chain, groupby, pairwise

from saywhy.core.edits.blocks import Block
from saywhy.core.edits.edit import Edit, is_name, is_title, mentions_secret, quotable
from saywhy.core.message import URL

_HEADING = re.compile(r"#{1,6} +(.+?)(?: +\{.*\})?")
_UNRELEASED = re.compile(r"(?i)(?:head|unreleased|upcoming|next(?: release)?)\]?")
_UNDERLINE = re.compile(r"([-=~^])\1{2,}")
_TARGET = re.compile(rf"(?<=\]\()[^()\s]+|{URL.pattern}")
_CODE_SPAN = re.compile(r"`+([A-Za-z_-][\w.-]{2,40})(?:\(\))?`")
_LINK_TEXT = re.compile(r"\[`[^`]*\.md`\]")
_IMAGE_LINK = re.compile(r"\s*(?:\[!\[|\.\. image::|:target:|:alt:)")
_IMAGE = re.compile(r"!\[|<img|image::")
_WORDS = re.compile(r"(?: [a-z]+){3}")
_PARTS = {"table row": re.compile(r"\s*\|.*\|$"), "list item": re.compile(r"\s*(?:[-*+]|\d{1,2}\.) \S")}
_PROSE = re.compile(r"(?:> )?\**[A-Z][A-Za-z',:*]* .{20,}[.!]")
_FENCE = re.compile(r"\s*(?:```|\.\. code)")
_SMALL_WORDS = frozenset("a an the is are be it its it's to of has have this these than then".split())
_MOST_WORDS = 300
_SPELLING = "Fix spelling"


def enclosing_section(block: Block) -> str:
    if _headings(block.removed, block) or _headings(block.added, block):
        return ""
    above = _headings(block.above, block)
    return f"the {above[-1]} section" if above and is_title(above[-1]) else ""


def document_edits(block: Block) -> Iterator[Edit]:
    if edit := _sections(block) or (_rewording(block) if block.removed and block.added else _one_sided(block)):
        yield edit._replace(size=len(block.lines))


def is_spelling_fix(block: Block) -> bool:
    edit = _rewording(block)
    return edit is not None and edit.action == _SPELLING


def _headings(lines: list[str], block: Block) -> list[str]:
    is_markdown = block.file.path.lower().endswith((".md", ".mdx", ".markdown"))
    found, in_code = [], False
    for line, following in pairwise([*lines, ""]):
        in_code ^= line.lstrip().startswith("```")
        # With one `#`, it may be a comment in a code block that starts above the hunk.
        if is_markdown and not in_code and line.startswith("##") and (match := _HEADING.fullmatch(line)):
            found.append(match[1])
        elif not in_code and _UNDERLINE.fullmatch(following) and 0 < len(line) <= len(following) + 1:
            found.append(line)
    return [re.sub(r"[`*]|\(\)|[:?!]$|^\W+", "", title).strip() for title in found]


def _sections(block: Block) -> Edit | None:
    old, new = _headings(block.removed, block), _headings(block.added, block)
    if new and not old and _UNRELEASED.fullmatch(new[0]) and not block.removed:
        return Edit("List the unreleased changes")
    if new and not old and is_title(new[0]) and len(block.added) > 2 * len(block.removed) + 1:
        return Edit('Add the "{}" section', (new[0],), "to", "Add sections on {}")
    if old and not new and is_title(old[0]) and len(block.removed) > 2 * len(block.added) + 1:
        return Edit('Remove the "{}" section', (old[0],), "from", "Remove the sections on {}")
    if len(old) == len(new) == 1 and len(block.lines) <= 4 and old != new and is_title(old[0]) and is_title(new[0]):
        return Edit(f'Rename the "{{}}" section to "{new[0]}"', (old[0],))
    return None


def _one_sided(block: Block) -> Edit | None:
    verb, preposition = ("Add", "to") if block.added else ("Remove", "from")
    text = "\n".join(block.lines)
    if all(map(_IMAGE_LINK.match, block.lines)) and re.search(r"badge|shields\.io|\.svg", text):
        count = text.count("![") + text.count("image::")
        return Edit(f"{verb} {'a badge' if count == 1 else 'badges'}", (), preposition)
    if len(block.lines) <= 12 and (names := _code_names(_LINK_TEXT.sub("", text))):
        return Edit(f"{verb} a note on {{}}", names[:2], preposition, f"{verb} notes on {{}}")
    if any(map(_FENCE.match, block.lines[:3])) and len(block.lines) > 2:
        return Edit(f"{verb} an example", (), preposition)
    if len(block.lines) == 1 and _TARGET.search(text) and len(_TARGET.sub("", text)) < 120:
        return Edit(f"{verb} {'an image' if _IMAGE.search(text) else 'a link'}", (), preposition)
    if len(block.lines) <= 4 and _PROSE.fullmatch(" ".join(block.lines)):
        return Edit(
            f"{verb} {'a paragraph' if '. ' in text or len(block.lines) > 2 else 'a sentence'}", (), preposition
        )
    return _part_edit(block, verb, preposition)


def _part_edit(block: Block, verb: str, preposition: str) -> Edit | None:
    """Describe lines that are all rows of a table, or all items of a list."""
    part = next((part for part, pattern in _PARTS.items() if all(map(pattern.match, block.lines))), None)
    is_one = max(len(block.removed), len(block.added)) == 1
    return Edit(f"{verb} a {part}" if is_one else f"{verb} {part}s", (), preposition) if part else None


def _code_names(text: str) -> tuple[str, ...]:
    """Return the identifiers in code spans. A plain word there may be a value, so it is left out."""
    names = (name for name in _CODE_SPAN.findall(text) if re.search(r"\w[_.][A-Za-z]|[a-z][A-Z]|^--", name))
    by_last_part = {name.rpartition(".")[2] if "_" in name else name: name for name in names if is_name(name)}
    return () if mentions_secret(text) else tuple(by_last_part.values())


def _rewording(block: Block) -> Edit | None:
    before, after = " ".join(block.removed), " ".join(block.added)
    if _TARGET.sub("", before).split() == _TARGET.sub("", after).split():
        changed = len({*_TARGET.findall(after)} - {*_TARGET.findall(before)})
        return Edit("Change where a link points" if changed == 1 else "Change where links point") if changed else None
    old, new = (re.findall(r"\w+(?:[.,']\w+)*", text) for text in (before, after))
    if old == new:
        is_code = any(map(_FENCE.match, block.above)) or not {*before} ^ {*after} <= {*".,;:!?*_`'\"-# "}
        return None if is_code else Edit("Adjust punctuation and markup")
    if len(old) + len(new) > _MOST_WORDS:
        return None
    opcodes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    swaps = [(" ".join(old[a:b]), " ".join(new[c:d])) for tag, a, b, c, d in opcodes if tag != "equal"]
    if all(first.lower() == second.lower() for first, second in swaps):
        return Edit("Change the capitalization of a word" if len(swaps) == 1 else "Change capitalization")
    if all(_is_respelling(*swap) for swap in swaps):
        return Edit(_SPELLING)
    if [word for word, _ in groupby(old)] == new:
        return Edit("Remove a repeated word", (), "from")
    if _SMALL_WORDS.issuperset(" ".join(chain(*swaps)).lower().split()):
        return Edit("Fix grammar")
    if len({*swaps}) == 1:
        first, second = swaps[0]
        if quotable(first) and quotable(second) and "." in first and not mentions_secret(before):
            return Edit(f"Replace {first} with {second}")
        if first in _code_names(before) and second in _code_names(after):
            return Edit(f"Replace {{}} with {second}", (first,))
    if names := _code_names(after):
        return Edit("Reword the text on {}", names[:2])
    if enclosing_section(block):
        return Edit("Reword {}")
    is_light = sum(len(first.split()) + len(second.split()) for first, second in swaps) <= min(len(old), 12)
    if is_light and len(block.lines) <= 4 and _WORDS.search(before):
        return Edit("Reword a sentence")
    return _part_edit(block, "Change", "in")


def _is_respelling(first: str, second: str) -> bool:
    is_words = first.replace(" ", "").isalpha() and second.replace(" ", "").isalpha()
    return is_words and abs(len(first) - len(second)) <= 2 and SequenceMatcher(None, first, second).ratio() >= 0.8
