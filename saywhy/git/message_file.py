"""The file that git hands to a commit-msg hook, read as git will store it."""

import codecs
import os
import re
from typing import NamedTuple

from saywhy import git
from saywhy.core.message import above_scissors, strip_editor_file
from saywhy.errors import SaywhyError

COMMENT_CHARACTERS = "#;@!$%^&|:"
"""The characters from which git chooses when core.commentChar is auto."""

_AUTO_COMMENT = re.compile(r"(?m)^([#;@!$%^&|:])(?: -{24} >8 -{24})?\r?$")
_SETTINGS = r"^(core\.comment(char|string)|commit\.cleanup|i18n\.commitencoding)$"


class MessageSettings(NamedTuple):
    comment: str = "#"
    cleanup: str = "default"
    encoding: str = "utf-8"


def message_settings() -> MessageSettings:
    values = {}
    for entry in (git.ask("config", "--null", "--get-regexp", _SETTINGS) or "").split("\0"):
        name, _, value = entry.partition("\n")
        values[name.replace("commentstring", "commentchar")] = value  # two names for one setting; the last wins
    return MessageSettings(
        values.get("core.commentchar") or "#",
        values.get("commit.cleanup") or "default",
        values.get("i18n.commitencoding") or "utf-8",
    )


def unused_comment_prefix(text: str, preferred: str) -> str:
    """Return a comment prefix that starts no line of the text, so that a line such as `#12 …` survives the editor."""
    prefixes = COMMENT_CHARACTERS if preferred == "auto" else [preferred, *COMMENT_CHARACTERS]
    return next((prefix for prefix in prefixes if f"\n{prefix}" not in f"\n{text}"), "#saywhy:")


class MessageFile:
    def __init__(self, data: bytes, cleanup: str | None = None) -> None:
        """`cleanup` is the mode on git's command line, which overrules its config."""
        settings = message_settings()
        try:
            self._encoding = codecs.lookup(settings.encoding).name
        except LookupError:
            raise SaywhyError(f"i18n.commitEncoding is {settings.encoding}, which saywhy cannot read.") from None
        if b"\0" in data:
            raise SaywhyError(f"The message is not {self._encoding.upper()} text; set the editor to save it as that.")
        # Bytes that are not valid in the encoding are carried through, so that `as_bytes` gives them back.
        text = data.decode(self._encoding, errors="surrogateescape").removeprefix("\ufeff")
        self._comment = settings.comment
        if self._comment == "auto":
            self._comment = (_AUTO_COMMENT.findall(text) or [unused_comment_prefix(text, "auto")])[0]

        # Git tells its hooks in this way that no editor ran.
        was_edited = os.environ.get("GIT_EDITOR") != ":" or "GIT_INDEX_FILE" not in os.environ
        if was_edited:
            text = above_scissors(text, self._comment)
        mode = cleanup or settings.cleanup
        self._stored = self._written = text
        if mode == "strip" or (mode == "default" and was_edited):
            self._stored = strip_editor_file(text, self._comment)
            lines = text.split("\n")
            self._written = "\n".join(line for line in lines if not self._is_comment(line) or self._is_issue(line))

    @property
    def text(self) -> str:
        """The message that git will store."""
        return self._stored.encode(self._encoding, errors="surrogateescape").decode(self._encoding, errors="replace")

    @property
    def dropped_lines(self) -> list[str]:
        """Lines such as `#1978) …` that the author meant as text, and that git will drop as comments."""
        return [] if self._written == self._stored else [*filter(self._is_issue, self._written.split("\n"))]

    def as_bytes(self) -> bytes:
        """Return what the author wrote, in the author's bytes."""
        return self._written.strip("\r\n").encode(self._encoding, errors="surrogateescape") + b"\n"

    def options_to_edit(self) -> list[str]:
        """Return the options that git needs, before its command, to open this message without dropping a line."""
        prefix = unused_comment_prefix(self._written, self._comment)
        return [] if prefix == self._comment else ["-c", f"core.commentChar={prefix}"]

    def _is_comment(self, line: str) -> bool:
        return line.startswith(self._comment)

    def _is_issue(self, line: str) -> bool:
        return self._comment == "#" and line.startswith("#") and line[1:2].isdigit()
