"""Turn a message into the classifier's input, in the same way for training and for serving.

These are dropped or normalised, so they cannot change a score: trailers, tool footers, URLs, pasted logs, line
wrapping, the letter case and the emoji of a prefix, and GitHub's suffix.
"""

import re
from collections.abc import Iterator

from saywhy.core.lazy_pattern import lazy_pattern
from saywhy.core.message import URL, Message, is_trailer

MAX_CHARACTERS = 3000
"""A longer text keeps only its start and its end."""

_FENCES = ("```", "~~~")
_FOOTER = lazy_pattern(
    r"""\W{0,4}(?:Generated|Created|Made|Written|Co-authored|Sent)[ ](?:with|by|using|from)
          [ ](?:\[[^\]]+\]\(\S+\)|(?:[A-Z][\w.]*+:?[ ]?){1,3}(?:\(?https?://\S++)?)\W*
      | [A-Z][\w .-]{0,30}:[ ]*<?https?://\S+
      | [\w.-]+:[ ][^<>]{1,80}<\S+@\S+>
      | (?:R|CC|TBR|LGTM|BUG|MOE_MIGRATED_REVID)=.*
      | (?:git-svn-id|Differential[ ]Revision|Reviewed[ ]By|Pull[ ]Request[ ]resolved|Made-with):.*
      | \[(?:skip[ ]ci|ci[ ]skip|no[ ]ci)\] | --HG-- | [-=_*]{3,}""",
    re.VERBOSE,
)
_LOG = lazy_pattern(
    r"""\s*(?:
        Traceback[ ]\(most[ ]recent | File[ ]"[^"]+",[ ]line[ ]\d | goroutine[ ]\d+[ ]\[
      | at[ ](?:async[ ]|new[ ])?\S+[ ]?\((?:\S+:\d+|Native[ ]Method|Unknown[ ]Source|<anonymous>)\)$
      | at[ ]\S+:\d+:\d+$ | \#\d+[ ]+0x[0-9a-f]+ | \[[ ]*\d+\.\d{3,}\]
      | \[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d | \[?\d\d:\d\d:\d\d[\].,\ ]
      | \[(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\] | (?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)[ :]
      | npm[ ](?:ERR!|WARN) | (?:---[ ])?FAIL(?:ED)?:?\s+\S*(?:::|/|Test) | ==\d+==
      | [^\s:]+\.\w{1,4}:\d+(?::\d+)?(?::[ ](?:fatal[ ])?(?:error|warning|note)\b|[ ]\+0x)
    )""",
    re.VERBOSE,
)
# Next to a log, such a line is part of the log. Alone, it is the author naming the symptom.
_EXCEPTION = lazy_pattern(r"\s*(?:Caused by: |Exception in thread |panic: |[\w.$]*(?:Error|Exception)(?::|$))")
_EMOJI_IN_PREFIX = lazy_pattern(r":[a-z0-9_+-]+:|[^\w\x00-\x7f：]")
_LINK = lazy_pattern(r"\[([^\[\]]{1,200})\]\(https?://[^\s()]{1,2000}\)")
_BRACKETED_URL = lazy_pattern(r"[<(]https?://[^\s<>()]{1,2000}[>)]")
_UNSPACED = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"
_WRAP_IN_UNSPACED_SCRIPT = lazy_pattern(f"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")


def model_input(message: Message) -> str:
    tags = message.tags
    subject = _flattened(_EMOJI_IN_PREFIX.sub("", tags).lower() + message.subject[len(tags) :])
    lines = _outside_fences([line.text for line in message.body])
    prose = (line for line in _outside_logs(lines) if not _is_bookkeeping(line.strip()))
    body = _flattened(_outside_comments(" ".join(prose)))
    text = f"{subject} | {body}" if body else subject
    if len(text) > MAX_CHARACTERS:
        return f"{text[: MAX_CHARACTERS // 2]} {text[-MAX_CHARACTERS // 2 :]}"
    return text


def _is_bookkeeping(line: str) -> bool:
    return is_trailer(line) or (len(line) < 500 and bool(_FOOTER.fullmatch(line)))


def _flattened(text: str) -> str:
    if "://" in text:
        text = URL.sub(" ", _BRACKETED_URL.sub(" ", _LINK.sub(r"\1", text)))
    text = " ".join(text.split())
    return text if text.isascii() else _WRAP_IN_UNSPACED_SCRIPT.sub("", text)


def _outside_fences(lines: list[str]) -> list[str]:
    """Drop fenced code blocks. A fence that is never closed drops nothing."""
    kept: list[str] = []
    opened = None
    for line in lines:
        start = line.lstrip()
        if not start.startswith(_FENCES) or "`" in start.lstrip("`"):
            kept.append(line)
        elif opened is None:
            opened = len(kept)
            kept.append(line)
        else:
            del kept[opened:]
            opened = None
    return kept


def _outside_logs(lines: list[str]) -> Iterator[str]:
    logged = [bool(_LOG.match(line[:300])) for line in lines] + [False]
    in_log = False
    for index, line in enumerate(lines):
        beside_log = in_log or logged[index + 1]
        in_log = (
            logged[index]
            or (in_log and line.startswith((" ", "\t")))
            or (beside_log and bool(_EXCEPTION.match(line[:300])))
        )
        if not in_log:
            yield line


def _outside_comments(text: str) -> str:
    """Drop the HTML comments that pull request templates leave behind."""
    first, *rest = text.split("<!--")
    return " ".join([first, *(part.split("-->", 1)[-1] for part in rest)])
