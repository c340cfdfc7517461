"""Rules on a message's shape. Where a rule knows the mend, the function that finds it serves the rewrite too."""

import re
from collections.abc import Callable, Iterator

from saywhy.core.config.patterns import compile_pattern
from saywhy.core.config.schema import Config
from saywhy.core.message import URL, Line, Message, is_trailer
from saywhy.core.rules.conventional import conventional
from saywhy.core.rules.verbs import Form, opening_verb
from saywhy.core.verdict import Finding

_FULL_STOP = re.compile(r"(?<!\.)(?<!\betc)[.。]$")
_VERBATIM = re.compile(r"\t| {4}|[>|$] ")
_SIGNOFF = re.compile(r"(?im)^Signed-off-by: \S.{0,200}<[^<>\s]+>$")


def columns(text: str) -> int:
    """How wide a terminal shows the text."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    width = wcswidth(text)
    return width if width >= 0 else len(text)


def right_verb(message: Message, config: Config) -> tuple[str, str] | None:
    """The subject's opening verb and what it should be, when its form is wrong."""
    wanted = config.rules.verb_form
    verb = opening_verb(message.summary) if wanted else None
    if verb is None or verb.form in (("imperative", "past") if wanted is True else (wanted,)):
        return None
    return verb.word, verb.in_form(wanted_form(config))


def wanted_form(config: Config) -> Form:
    return "past" if config.rules.verb_form == "past" else "imperative"


def ends_in_full_stop(subject: str) -> bool:
    return bool(_FULL_STOP.search(subject[-10:]))


def wide_lines(message: Message, limit: int) -> Iterator[Line]:
    """Body lines over the limit that can be wrapped: not code, output, links or trailers."""
    fenced = False
    for line in message.body:
        if line.text.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif (
            not fenced
            and columns(line.text) > limit
            and not (_VERBATIM.match(line.text) or URL.search(line.text) or is_trailer(line.text))
            and not any(len(word) > limit - 4 and word.isascii() for word in line.text.split())
        ):
            yield line


def subject_length(message: Message, config: Config) -> Iterator[Finding]:
    limit = config.subject_limit
    if limit and (width := columns(message.subject)) > limit:
        yield Finding("subject-length", 1, f"The subject is {width} columns wide; keep it to {limit}.")


def blank_line(message: Message, config: Config) -> Iterator[Finding]:
    following = message.body or message.trailers
    if config.rules.blank_line and following and following[0].number == 2:
        yield Finding("blank-line", 2, "Leave a blank line after the subject, or git joins the two lines.")


def verb_form(message: Message, config: Config) -> Iterator[Finding]:
    if mend := right_verb(message, config):
        yield Finding("verb-form", 1, f'Write "{mend[1]}", not "{mend[0]}".')


def body_width(message: Message, config: Config) -> Iterator[Finding]:
    if limit := config.body_limit:
        for line in wide_lines(message, limit):
            text = f"The line is {columns(line.text)} columns wide; wrap it at {limit}."
            yield Finding("body-width", line.number, text)


def full_stop(message: Message, config: Config) -> Iterator[Finding]:
    if config.rules.full_stop and ends_in_full_stop(message.subject):
        yield Finding("full-stop", 1, "Leave out the full stop at the end of the subject.")


def signoff(message: Message, config: Config) -> Iterator[Finding]:
    if config.rules.signoff and not _SIGNOFF.search(f"{message.body_text}\n{message.trailer_text}"):
        yield Finding("signoff", 1, "Add a Signed-off-by trailer, with git commit -s.")


def ticket(message: Message, config: Config) -> Iterator[Finding]:
    wanted = config.rules.ticket
    if wanted is True and not message.references:
        yield Finding("ticket", 1, "Refer to the issue that this is for.")
    elif isinstance(wanted, str) and not compile_pattern(wanted)(message.own_text):
        yield Finding("ticket", 1, f"Refer to the ticket that this is for, in the form {wanted}")


_RULES: tuple[Callable[[Message, Config], Iterator[Finding]], ...] = (
    conventional,
    subject_length,
    verb_form,
    full_stop,
    blank_line,
    body_width,
    signoff,
    ticket,
)


def form_findings(message: Message, config: Config) -> list[Finding]:
    return [finding for rule in _RULES for finding in rule(message, config)]
