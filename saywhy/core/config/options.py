"""The types of which settings are made. The parser checks values against them, and the JSON schema shows them."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

RE2 = Meta(extra={"syntax": "RE2"})
"""Marks a setting whose texts are regular expressions, which the parser then compiles."""

MAX_SECTIONS = 30
"""The longest list of sections that one setting may hold."""

Severity = Literal["error", "warning"]
Columns = Annotated[int, Meta(ge=20, le=1000)]
Text = Annotated[str, Meta(min_length=1, max_length=500)]
Texts = Annotated[tuple[Text, ...], Meta(max_length=200)]
Pattern = Annotated[Text, RE2]


class Section(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass
