"""Replace the names, addresses and mentions in a message, and leave its prose and code alone."""

import re

PERSON = "A. Developer"
ADDRESS = "dev@example.com"
MENTION = "@user"

# This matches a credit, such as `Reviewed-by: …` with any verb, `Approved by: …` or `Author: …`. The first lookahead
# excludes prose.
_CREDIT = re.compile(
    r"""^(?P<token>[ \t>*-]{0,8}
        (?!(?:drive|caused|broken|fixed|introduced|replaced|superseded|blocked|order|group|sort)-by:[^@\n]*$)
        (?:[\w.-]{1,40}-by | (?:approved|reviewed|reported|tested|suggested|signed[ -]off|(?:co-)?authored|patch)\ by
          | (?:co-)?authors? | reviewers? | committer | cc | thanks-to | helped-to )
        :)[ \t]*\S.*""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
# The last label must be letters, because `lodash@4.17.21` and `actions/cache@v4.1` are versions.
_ADDRESS = re.compile(r"(?<![\w.+%-])[\w.+%\[\]-]{1,64}@(?:[\w-]{1,63}\.){1,6}[A-Za-z]{2,24}\b", re.ASCII)
_NAMED_IN_TRAILER = re.compile(rf"^([\w-]{{1,40}}: )(?:[^\s<>]{{1,40}} ){{1,4}}(?=<{re.escape(ADDRESS)}>\s*$)", re.M)
_NAMED_IN_PROSE = re.compile(rf"(?<!\S)(?:[^\W\d_][\w.'’-]{{0,30}} ){{1,4}}(?=<{re.escape(ADDRESS)}>)")
# `@scope/package` and `@Annotation` in backticks are code.
_MENTION = re.compile(r"(?<![\w`/])@[A-Za-z\d][A-Za-z\d-]{1,38}(?![A-Za-z\d_/-])")


def scrub(message: str) -> str:
    subject, newline, body = message.strip().partition("\n")
    # The subject is left alone, because in `author: escape the byline` the prefix names a part of the project.
    text = subject + newline + _CREDIT.sub(rf"\g<token> {PERSON} <{ADDRESS}>", body)
    if "@" not in text:
        return text
    text = _ADDRESS.sub(_address, text)
    if f"<{ADDRESS}>" in text:
        subject, newline, body = text.partition("\n")
        text = _NAMED_IN_PROSE.sub(_name, subject + newline + _NAMED_IN_TRAILER.sub(rf"\1{PERSON} ", body))
    return _MENTION.sub(MENTION, text)


def _address(match: re.Match[str]) -> str:
    # Keep leading brackets. They are part of an address only inside it, as in `renovate[bot]@…`.
    return "[" * (len(match[0]) - len(match[0].lstrip("["))) + ADDRESS


def _name(match: re.Match[str]) -> str:
    """Treat the last words before an address as its owner's name, unless they start in lower case."""
    words = match[0].split()
    kept = len(words)
    while kept and not words[kept - 1][0].islower():
        kept -= 1
    return match[0] if kept == len(words) else " ".join([*words[:kept], PERSON, ""])
