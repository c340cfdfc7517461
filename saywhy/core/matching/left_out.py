"""Find a large part of a change that the message leaves out."""

import re

from saywhy.core.change import Change
from saywhy.core.file_kinds import is_source
from saywhy.core.matching.words import content_stems, diff_text, shown
from saywhy.core.message import Message

_LEAST_LINES = 150
_MOST_DESCRIBED_LINES = 20
_BROAD = re.compile(
    r"(?i)\b(?:refactor|clean|improv|mov|split|extract|migrat|rewr|rework|restructur|merg|simplif|initial|use|switch"
    r"|replac|fixes|upgrad|updat|revert|more|wip|convert|vendor|built|deprecat)"
)


def left_out(message: Message, change: Change) -> str | None:
    """Return the evidence if one small file accounts for the subject, and much code is unrelated to the message."""
    if sum(abs(file.added - file.removed) for file in change) < _LEAST_LINES:
        return None
    if not message.summary.isascii() or _BROAD.search(message.subject):
        return None
    subject = content_stems(message.summary)
    small = [diff_text([file]) for file in change if 0 < file.added + file.removed <= _MOST_DESCRIBED_LINES]
    described = max((sum(stem in text for stem in subject) for text in small), default=0)
    if described < max(2, len(subject) / 2):
        return None
    # The new files of a feature often use other words than its subject does.
    is_feature = bool(re.match(r"(?i)feat|add|creat|implement|introduc|support", message.subject))
    words = subject | content_stems(message.prefix)
    body = content_stems(message.body_text) - words
    unrelated = []
    for file in change:
        if is_source(file.path) and file.patch and file.added + file.removed > _MOST_DESCRIBED_LINES:
            text = diff_text([file])
            shared = sum(stem in text for stem in words)
            if 2 * shared >= described or 3 * sum(stem in text for stem in body) > len(body):
                return None
            if not (is_feature and file.status == "added"):
                unrelated.append(file)
    if sum(abs(file.added - file.removed) for file in unrelated) < _LEAST_LINES:
        return None
    largest = max(unrelated, key=lambda file: file.added + file.removed)
    lines = largest.added + largest.removed
    return f"This leaves out a large part of the change, such as {lines:,} lines in {shown(largest.path)}."
