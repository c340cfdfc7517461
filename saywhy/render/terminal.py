"""Text for a terminal or a CI log: escaping, styles and errors."""

import os
import re
import sys

# This matches control characters, direction marks, and the older workflow command, which works anywhere in a line.
_ACTIVE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]|(?<=##)\[")
_STYLES = {"bold": "1", "dim": "2", "red": "31", "green": "32", "yellow": "33", "cyan": "36"}


def escape_terminal(text: str) -> str:
    """Return untrusted text as one line, with everything that a terminal or a CI runner would act on escaped."""
    shown = _ACTIVE.sub(lambda match: r"\[" if match[0] == "[" else ascii(match[0])[1:-1], text)
    return shown.replace("::", r":\:", 1) if shown.lstrip().startswith("::") else shown


def escape_json(text: str) -> str:
    """Return JSON with the same values, in which everything that `escape_terminal` would escape is escaped."""
    return _ACTIVE.sub(lambda match: match[0] if match[0] == "\n" else f"\\u{ord(match[0]):04x}", text)


def print_error(text: str) -> None:
    """Print an error, escaped because it may quote a file name, a cell or git's output."""
    print(*map(escape_terminal, text.split("\n")), sep="\n", file=sys.stderr)


def styled(text: str, style: str) -> str:
    if sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m"
    return text
