"""What the config can ask of one part of a message, such as its scope or its body."""

from typing import Annotated, Literal

from msgspec import Meta

from saywhy.core.config.options import Pattern, Section, Severity, Text, Texts
from saywhy.core.letter_case import LetterCase

Length = Annotated[int, Meta(ge=0, le=1_000_000)]
Values = Annotated[tuple[Text, ...], Meta(max_length=2000)]
Cases = Annotated[tuple[LetterCase, ...], Meta(max_length=8)]


class Constraints(Section, frozen=True):
    """What a part must be like. A part that is missing passes, unless it is required."""

    required: Annotated[bool | Texts, Meta(description="The part is there; a list names values that it must have.")] = (
        False
    )
    forbidden: Annotated[bool, Meta(description="The part is not there.")] = False
    one_of: Annotated[Values, Meta(description="The allowed values. Those of trailers are their keys.")] = ()
    none_of: Annotated[Values, Meta(description="The values that are not allowed.")] = ()
    case: Annotated[Cases, Meta(description="The allowed letter cases.")] = ()
    not_case: Annotated[Cases, Meta(description="The letter cases that are not allowed.")] = ()
    min_length: Annotated[Length, Meta(description="In characters, without line breaks.")] = 0
    max_length: Annotated[Length | None, Meta(description="In characters, without line breaks.")] = None
    matches: Annotated[Pattern | None, Meta(description="An RE2 expression that the part must contain.")] = None
    not_matches: Annotated[Pattern | None, Meta(description="An RE2 expression that it must not contain.")] = None
    when: Annotated[Pattern | None, Meta(description="Check only messages that contain this expression.")] = None
    unless: Annotated[Pattern | None, Meta(description="Check only messages that do not contain it.")] = None
    when_changed: Annotated[Texts, Meta(description="Check only commits that change one of these paths.")] = ()
    advice: Annotated[Text | None, Meta(description="Your own wording for the finding.")] = None
    severity: Annotated[Severity | None, Meta(description="The severity, if not that of the rule.")] = None

    def __post_init__(self) -> None:
        if self.required and self.forbidden:
            raise ValueError("cannot be both required and forbidden")
        if self.max_length is not None and self.min_length > self.max_length:
            raise ValueError("has a min-length above its max-length")


class ScopeConstraints(Constraints, frozen=True):
    """What the scope must be like. Each of several scopes is checked on its own."""

    separators: Annotated[Texts, Meta(description="What stands between two scopes.")] = (",", "/", "\\")


class LineConstraints(Constraints, frozen=True):
    """What a part of several lines must be like."""

    max_line_length: Annotated[Length | None, Meta(description="In characters; links and code count too.")] = None
    blank_line_before: Annotated[bool, Meta(description="A blank line comes before the part.")] = False
    skip_lines: Annotated[Pattern | None, Meta(description="Leave out lines that contain this expression.")] = None
    body_ends_at: Annotated[
        Literal["trailers", "reference", "end"],
        Meta(description="The trailers, the first line with a #reference or BREAKING CHANGE, or the message's end."),
    ] = "trailers"
