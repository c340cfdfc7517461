"""Let a language model word a rewrite, and keep its answer only if it stays within the evidence."""

import re

from saywhy.core.config.schema import Config
from saywhy.core.edits.edit import mentions_secret, quotable
from saywhy.core.message import URL, is_trailer, parse
from saywhy.core.placeholders import PLACEHOLDER, without_placeholders
from saywhy.core.references import find_references
from saywhy.core.rewrite.case import Case
from saywhy.core.rewrite.draft import Draft, wrap
from saywhy.core.rewrite.words import looks_english, stems

INSTRUCTIONS = (
    "You edit git commit messages. Reword the draft so that it reads well: a subject of at most 60 characters "
    "in the imperative that says what changed, a blank line, then the reason in one or two sentences. "
    "Use only facts from the draft and the diff. If the draft gives no reason, write the subject alone. "
    "Keep the draft's language. Answer with the commit message and nothing else."
)
SOURCE = "a language model's wording"

_DIFF_LENGTH = 4000
_MOST_NEW_WORDS = 0.2
_MOST_GROWTH = 1.3
_WRAPPING = re.compile(r"(?s)<think>.*?</think>|```\w*")
_STRING = re.compile(r"""(["'`])(.*?)\1""")
_VALUE = re.compile(r"[=:](.*)")
_PURPOSE = re.compile(r"(?i)\b(?:because|so that|in order to|to (?:prevent|avoid|improve|reduce|ensure|allow|make))\b")


def request_for(draft: Draft, case: Case) -> str:
    message = draft.message
    text = without_placeholders(f"{message.summary}\n\n{draft.body}").strip()[:_DIFF_LENGTH]
    return f"Diff:\n{_diff_for(case) or '(not known)'}\n\nDraft:\n{text}"


def _diff_for(case: Case) -> str:
    files = (f"{file.status} {file.path}\n{file.patch[:_DIFF_LENGTH]}" for file in (case.change or ())[:50])
    return "\n".join(files)[:_DIFF_LENGTH]


def reworded(draft: Draft, case: Case, answer: str, config: Config) -> Draft | None:
    """Return the draft in the model's words, or None if the answer adds facts. The prefix and trailers stay."""
    written = parse(_WRAPPING.sub("", answer).strip().strip('"'))
    subject = draft.message.prefix + written.summary
    # The model may reword the body only if all of it is a reason that saywhy found. A placeholder must stay.
    takes_body = bool(draft.body) and not case.message.body and not PLACEHOLDER.search(draft.body)
    prose = " ".join(line.text for line in written.body if line.text and not is_trailer(line.text))
    body = wrap(prose, config.body_limit) if takes_body and prose else draft.body

    known = request_for(draft, case)
    new_text = f"{written.summary}\n{prose if takes_body else ''}"
    words = stems(new_text)
    if (
        not words
        or len(body) > _MOST_GROWTH * len(draft.body)  # Small models tend to repeat the request.
        or len(words - stems(known)) > _MOST_NEW_WORDS * len(words)
        or not {*re.findall(r"\d+", new_text)} <= {*re.findall(r"\d+", known)}
        or not {*URL.findall(new_text)} <= {*URL.findall(known)}
        or {*find_references(f"{subject}\n{body}")} != {*find_references(f"{draft.subject}\n{draft.body}")}
        or (_PURPOSE.search(written.summary) and "why" in draft.open_rules)
        or looks_english(new_text) != looks_english(without_placeholders(draft.message.summary))
        or _quotes_a_value(new_text, draft, case)
        or not new_text.replace("\n", "").isprintable()
    ):
        return None
    if (subject, body) == (draft.subject, draft.body):
        return None
    return draft._replace(subject=subject, body=body, open_rules=draft.open_rules - {"what"}).crediting(SOURCE)


def _quotes_a_value(text: str, draft: Draft, case: Case) -> bool:
    """Return whether the text has a word that the diff holds only in a string, or in a value that may be a secret."""
    values, rest = [], [draft.text]
    for line in _diff_for(case).split("\n"):
        pattern = _VALUE if mentions_secret(line) else _STRING
        found = (match[match.lastindex or 0] for match in pattern.finditer(line))
        values += [value for value in found if pattern is _VALUE or not quotable(value)]
        rest.append(pattern.sub(" ", line))
    written, hidden, known = (
        {*re.findall(r"\w{3,}", each.lower())} for each in (text, " ".join(values), " ".join(rest))
    )
    return not written.isdisjoint(hidden - known)
