"""Describe a named value that changed."""

import re

from saywhy.core.edits.edit import Concern, Edit, as_boolean, as_number, quotable

_CHECK = re.compile(r"(?i)verif|validat|check|strict|secure|ssl|tls|csrf|sanitiz|encrypt|required|enforc|protect")
_BYPASS = re.compile(r"(?i)skip|insecure|disable|ignore|unsafe|bypass|allow.?fail|continue.on.error|(?:^|[_.-])no[_-]")
_FAILURE = re.compile(r"(?i)insecure|unsafe|allow.?fail|continue.on.error")


def changed_value(name: str, old_text: str, new_text: str, *, is_secret: bool) -> Edit:
    old, new = quotable(old_text), quotable(new_text)
    if is_secret or new is None:
        return Edit(
            "Change the value of {}",
            (name,),
            plural="Change the values of {}",
            question="What was wrong with the old `{}`?",
            concern=Concern.SOME,
        )
    if old is None or as_boolean(new) is not None:
        return set_value(name, new)
    question = f"Why {new} and not {old}?"
    if name.lower().strip("_") == "version":
        return Edit(f"Change the version from {old} to {new}", preposition="")
    return Edit(
        f"{_direction(name, old_text, new_text)} {{}} from {old} to {new}",
        (name,),
        plural="Change the values of {}" if as_number(new) is None else "",
        question=question,
        concern=Concern.SOME,
    )


def set_value(name: str, value: str) -> Edit:
    """Describe a name that is given a number, a boolean or a version."""
    edit = Edit(f"Set {{}} to {value}", (name,), question=f"Why must `{{}}` be {value}?", concern=Concern.SOME)
    return edit._replace(concern=Concern.HIGH) if weakens_a_check(name, value) else edit


def weakens_a_check(name: str, value: str) -> bool:
    if _BYPASS.search(name):
        return as_boolean(value) is True and bool(_CHECK.search(name) or _FAILURE.search(name))
    return as_boolean(value) is False and bool(_CHECK.search(name)) and not name.lower().endswith(("ed", "box"))


def _direction(name: str, old: str, new: str) -> str:
    before, after = as_number(old), as_number(new)
    same_unit = old.lstrip("-0123456789._") == new.lstrip("-0123456789._")
    # Version 3.9 comes before 3.10, and a port is not an amount.
    if before is None or after is None or before == after or not same_unit:
        return "Change"
    if re.search(r"(?i)version|python|ruby|\bgo\b|php|port$|id$|code$|status", name):
        return "Change"
    return "Raise" if after > before else "Lower"
