"""The `conventional` rule: name the one thing that keeps a subject from being `type(scope): description`."""

from collections.abc import Iterator

from saywhy.core.config.schema import Config
from saywhy.core.message import Message
from saywhy.core.verdict import Finding


def conventional(message: Message, config: Config) -> Iterator[Finding]:
    if (types := config.conventional_types) and (problem := _problem(message, types)):
        yield Finding("conventional", 1, problem)


def _problem(message: Message, types: tuple[str, ...]) -> str | None:
    header = message.conventional
    if message.subject[:1].isspace():
        return "Remove the leading space from the subject."
    if header is None:
        return f"The type is missing: start with one of {', '.join(types)}, and a colon."
    if header.type not in types:
        return f'"{header.type[:40]}" is not a type here: use one of {", ".join(types)}.'
    if not message.subject[header.end :]:
        return "The description after the type is empty."
    if header.gap != " ":
        return "Put one space after the colon."
    return None
