"""Describe a few lines of source code that took the place of others."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from saywhy.core.code_edits import KEYWORDS
from saywhy.core.edits.blocks import Block, defined_name
from saywhy.core.edits.edit import Concern, Edit, is_name, quotable
from saywhy.core.edits.statements import call_edit, check_edit, one_sided_edit
from saywhy.core.edits.tokens import (
    ASSERTION,
    ASSIGNS,
    CONDITION,
    LOGGING,
    dotted_name,
    enclosing_call,
    holds_secret,
    is_identifier,
    is_literal,
    is_string,
    main_identifier,
    statement_kind,
    tokens_of,
)
from saywhy.core.edits.values import changed_value, set_value

_GENERAL_KEYS = frozenset({"default", "value", "help", "type", "name", "description"})
_MOST_TOKENS = 240
# In C++, `seconds delay(5);` and `active_(true),` give a variable its value, and call no function.
_INITIALISES = re.compile(r"\s*(?:(?!return|await|throw|new)[\w:]+ \w+\(\w+\);|[:,]? ?(?:m?_\w+|\w+_)\(\w+\),)")
_SENTENCE = re.compile(r"(?: [a-z]+){5}")
_OUTPUT = re.compile(r"(?i)raise |throw |error|warn|panic|exception")
_MODIFIERS = frozenset("await async const static final private public volatile constexpr inline mut pub raise".split())


def statement_edits(block: Block) -> Iterator[Edit]:
    """Yield what the block does to the code, or nothing where no pattern applies."""
    old, new = tokens_of(block.removed), tokens_of(block.added)
    if old and new:
        edits = _replacement(block, old, new) if len(old) + len(new) <= _MOST_TOKENS else []
    else:
        edits = [edit] if (old or new) and (edit := one_sided_edit(block, old or new)) else []
    for edit in edits:
        yield edit._replace(size=len(block.lines) / len(edits))


def _replacement(block: Block, old: list[str], new: list[str]) -> list[Edit]:
    opcodes = [each for each in SequenceMatcher(None, old, new, autojunk=False).get_opcodes() if each[0] != "equal"]
    if not opcodes:
        return []  # Only a comment at the end of a line changed.
    if sorted(old) == sorted(new) and len(block.lines) == 2:
        moved = (first for first, second in zip(old, new, strict=True) if first != second and is_identifier(first))
        names = () if holds_secret(block) else tuple(dict.fromkeys(moved))
        return [Edit("Change the order of {}", names)] if 1 < len(names) <= 3 else []
    if all(b - a == d - c == 1 for _, a, b, c, d in opcodes):
        swaps = [_swap(block, old[a], new, c) for _, a, _, c, _ in opcodes]
        if all(swaps):
            return list(dict.fromkeys(filter(None, swaps)))
    if [token for token in new if token != ";"] == [token for token in old if token != ";"]:
        return [Edit("Add a semicolon", (), "to") if len(new) > len(old) else Edit("Remove a semicolon", (), "from")]
    gained = [token for token in dict.fromkeys(new) if token not in old]
    lost = [token for token in dict.fromkeys(old) if token not in new]
    edit = _by_keyword(gained, lost) or _by_identifier(block, old, new, gained, lost)
    if not edit and (name := defined_name(block.added[0])) and name == defined_name(block.removed[0]):
        is_all = len(block.lines) == 2 and block.added[0].endswith(("{", ":", " do", ")"))
        edit = Edit("Change the signature of {}", (name,), plural="Change the signatures of {}") if is_all else None
    is_condition = CONDITION.match(block.removed[0]) and CONDITION.match(block.added[0]) and len(block.lines) <= 5
    before, after = (
        [each for each in tokens_of(lines[:1]) if each not in "(){"] for lines in (block.removed, block.added)
    )
    if not edit and is_condition and before != after:
        edit = _changed_condition(main_identifier(gained + lost) or main_identifier(tokens_of(block.added[:1])))
    if not edit and len(block.lines) <= 4:
        kind, name = statement_kind(old)
        is_definition = defined_name(block.added[0]) or block.added[0].endswith("{")
        is_symbol = f"{name} :" in block.added[0]  # as in Ruby's `attr_reader :size`
        if name and (kind, name) == statement_kind(new) and not (is_definition or is_symbol):
            edit = Edit("Change the call to {}" if kind == "call" else "Change how {} is set", (name,))
            edit = edit._replace(plural="Change the calls to {}" if kind == "call" else "Change how {} are set")
    if not edit and len(block.lines) <= 3 and len(opcodes) == 1 and not holds_secret(block):
        edit = _changed_argument(old, new, opcodes[0][1], opcodes[0][3])
    if len(block.lines) <= 4 and all(map(ASSERTION.match, block.lines)):
        edit = Edit("Change an assertion", question="Why is another result expected now?")
    return [edit] if edit else []


def _changed_argument(old: list[str], new: list[str], old_index: int, new_index: int) -> Edit | None:
    call = enclosing_call(new, new_index)
    if call and call == enclosing_call(old, old_index) and "." not in new[max(new_index - 1, 0)]:
        return Edit("Change the call to {}", (call,), plural="Change the calls to {}")
    return None


def _changed_condition(name: str) -> Edit | None:
    question = "Which case did the old condition get wrong?"
    return (
        Edit("Change the check on {}", (name,), "in", "Change the checks on {}", question, Concern.SOME)
        if name
        else None
    )


def _swap(block: Block, old: str, tokens: list[str], index: int) -> Edit | None:
    """Describe one token that took the place of another."""
    new = tokens[index]
    if _is_word(old) and _is_word(new) and (is_identifier(old) or is_identifier(new)):
        is_definition = new in map(defined_name, block.added)
        old, new = _whole_name(old, block.removed), _whole_name(new, block.added)
        return _replaced(old, new, is_rename=is_definition) if not holds_secret(block) or is_definition else None
    if not (is_literal(old) and is_literal(new)):
        return None
    if is_string(old) and new == f"f{old}":
        return Edit("Add the f-string prefix")
    if is_string(old) and old[1:-1] == new[1:-1]:
        return Edit("Change the style of quotes")
    following = tokens[index + 1 : index + 2]
    is_whole = not following or following[0] in ",;)}" or following[0].isidentifier() or is_string(following[0])
    if index >= 2 and tokens[index - 1] in ASSIGNS and is_whole:
        is_annotated = index >= 4 and tokens[index - 3] == ":" and tokens[index - 1] == "="
        at = index - 4 if is_annotated else index - 2
        if tokens[at] in _GENERAL_KEYS and enclosing_call(tokens, at):
            owner = tokens[0] if len(block.added) == 1 and tokens[1] in ASSIGNS and is_identifier(tokens[0]) else ""
            return (
                changed_value(owner, old, new, is_secret=holds_secret(block))
                if owner and tokens[at] == "default"
                else None
            )
        if is_identifier(tokens[at]) and "?" not in tokens[:at]:
            return changed_value(tokens[at], old, new, is_secret=holds_secret(block))
    if tokens[:2] == ["#", "define"] and index == 3 and is_identifier(tokens[2]):
        return changed_value(tokens[2], old, new, is_secret=holds_secret(block))
    call = enclosing_call(tokens, index)
    if call and len(block.added) == 1 and _INITIALISES.fullmatch(block.added[0]):
        return changed_value(call, old, new, is_secret=holds_secret(block))
    if (
        quotable(old)
        and quotable(new)
        and not holds_secret(block)
        and (name := call or main_identifier(tokens[:index]))
    ):
        old, new = old.strip("\"'"), new.strip("\"'")
        action = f"Change {old} to {new} {'in the call to' if call else 'for'} {{}}"
        return Edit(action, (name,), question=f"Why {new} and not {old}?", concern=Concern.SOME)
    if is_string(old) and is_string(new):
        if "://" in old and "://" in new and " " not in new:
            return Edit("Change a URL")
        is_output = LOGGING.match(block.added[0]) or _OUTPUT.search(call)
        if (is_output and old.count(" ") > 1) or (_SENTENCE.search(old) and _SENTENCE.search(new)):
            return Edit("Reword a message")
    return None


def _is_word(token: str) -> bool:
    return token.isidentifier() and is_name(token) and token.lower() not in KEYWORDS and not is_literal(token)


def _whole_name(token: str, lines: list[str]) -> str:
    """Return the name with hyphens that the token is a part of, as in Lisp, or else the token."""
    names = (name for line in lines for name in re.findall(r"\w+(?:-[A-Za-z]\w*)+", line))
    return next((name for name in names if token in name.split("-") and is_name(name)), token)


def _replaced(old: str, new: str, *, is_rename: bool = False) -> Edit:
    if is_rename:
        return Edit(f"Rename {{}} to {new}", (old,), question="What was wrong with the name `{}`?")
    return Edit(f"Replace {{}} with {new}", (old,), question=f"Why `{new}` and not `{{}}`?", concern=Concern.SOME)


def _by_keyword(gained: list[str], lost: list[str]) -> Edit | None:
    if "try" in gained and len(lost) <= 1:
        return Edit("Catch errors", question="Which error does this catch?")
    if "try" in lost and not gained:
        return Edit("Stop catching errors", question="What handles these errors now?", concern=Concern.SOME)
    if gained and not lost and _MODIFIERS.issuperset(gained):
        return Edit("Add the keyword {}", tuple(gained), "to", "Add the keywords {}")
    if lost and not gained and _MODIFIERS.issuperset(lost):
        return Edit("Remove the keyword {}", tuple(lost), "from", "Remove the keywords {}")
    return None


def _by_identifier(block: Block, old: list[str], new: list[str], gained: list[str], lost: list[str]) -> Edit | None:
    """Describe a small edit by the few identifiers that it brings in or takes out."""
    gained, lost = list(filter(is_identifier, gained)), list(filter(is_identifier, lost))
    if len(block.lines) > 10 or len(gained) + len(lost) > 3:
        return None
    if gained and lost:
        is_clear = len(gained) == len(lost) == 1 and len(block.lines) <= 4 and not holds_secret(block)
        return (
            _replaced(lost[0], gained[0], is_rename=gained[0] in map(defined_name, block.added)) if is_clear else None
        )
    if not (gained or lost):
        return None
    tokens, name = (new, gained[0]) if gained else (old, lost[0])
    index = tokens.index(name)
    call, following = enclosing_call(tokens, index), tokens[index + 1 : index + 4]
    is_argument = tokens[index - 1] in "(," and following[:1] not in (["("], ["."], ["::"])
    if call and call == defined_name(block.added[0]):
        if tokens[0] == "class":
            return Edit("Change the base classes of {}", (call,))
        if not is_argument or following[:1] not in ([","], [")"], [":"], ["="]):
            return Edit("Change the signature of {}", (call,))
        if gained:
            return Edit("Add the parameter {}", (name,), "to", "Add the parameters {}")
        plural, question = "Remove the parameters {}", "What replaces `{}`?"
        return Edit("Remove the parameter {}", (name,), "from", plural, question, Concern.SOME)
    if CONDITION.match(block.added[0]) and name in tokens_of([(block.added if gained else block.removed)[0]]):
        checked = main_identifier(gained or lost)
        if not checked:  # Only a general function such as `isset` came or went.
            return _changed_condition(main_identifier(tokens_of(block.added[:1])))
        return check_edit(checked, is_added=bool(gained))
    if call and is_argument and call.rpartition(".")[2] in (old if gained else new):
        if lost:
            return Edit(f"Stop passing {{}} to {call}", (name,), question="What replaces `{}`?", concern=Concern.SOME)
        is_flag = following[:1] == ["="] and following[2:] in ([","], [")"]) and quotable(following[1])
        if is_flag and not holds_secret(block):
            return set_value(name, following[1].strip("\"'"))
        return Edit(f"Pass {{}} to {call}", (name,), question="What goes wrong without `{}`?")
    if (
        following[:1] == ["("]
        and abs(len(block.added) - len(block.removed)) <= 1
        and not any(map(defined_name, block.lines))
        and (gained or set(new) <= set(old))  # otherwise something else took the place of the call
    ):
        return call_edit((dotted_name(tokens, index),), is_added=bool(gained))
    return None
