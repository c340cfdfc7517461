"""Render the audit as one HTML file with no script and no outside request."""

import re
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from saywhy.audit.summary import AuditScope, share, trend_sentence, unread_sentence
from saywhy.audit.timeline import day_name, timeline
from saywhy.audit.totals import KINDS, RECENT, AuditTotals, KindCounts
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.rules import RULES
from saywhy.core.rules.match import MATCH
from saywhy.core.rules.meaning import WHAT, WHY
from saywhy.core.scoring import Scorer, Strictness
from saywhy.git.diffs import commit_changes
from saywhy.render.terminal import escape_terminal

_LONGEST_SUBJECT, _LONGEST_BODY, _MOST_LINES = 200, 600, 12
_HARD_WRAP = re.compile(r"(?<=.{36})\n {0,2}(?![\s*•>|#$]|- |\d+[.)] |[\w-]+: )")
# A squash leaves the trailers of its commits in the middle of the body.
_SIGNED = re.compile(r"(?i)\s*(?:[a-z-]{1,30}-by|cc):")
_AROUND_PLACEHOLDERS = re.compile(f"({PLACEHOLDER.pattern})")


class MessageExcerpt(NamedTuple):
    """The start of a message, without its trailers, which name people."""

    subject: str
    body: str
    runs_on: bool
    """Whether the body follows with no blank line."""


def render(totals: AuditTotals, scope: AuditScope, config: Config, scorer: Scorer | None) -> str:
    _add_suggestions(totals, config, scorer)
    templates = Environment(
        loader=PackageLoader("saywhy.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        total=KindCounts.total,
        number="{:,}".format,
        share=share,
        day=day_name,
        escape_terminal=escape_terminal,
        excerpt=_excerpt,
        unread_sentence=unread_sentence,
        trend_sentence=trend_sentence,
        around_placeholders=_AROUND_PLACEHOLDERS.split,
    )
    templates.globals.update(KINDS=KINDS, RULES=RULES, RECENT=RECENT, timeline=timeline)
    return templates.get_template("page.html").render(
        totals=totals,
        areas=totals.areas(),
        scope=scope,
        config=config,
        requirements={name: _requirements(config, name, scorer) for name in totals.views},
    )


def _requirements(config: Config, strictness: Strictness, scorer: Scorer | None) -> str:
    """Describe what a strictness asks of a message, with the rules that this config switches on."""
    what, why = config.setting(WHAT), config.setting(WHY) and strictness != "lenient"
    if not (scorer and (what or why)):
        return "Checks only the form." if strictness != "strict" else "Checks only the form, with tighter limits."
    reads_change = scorer.change_thresholds is not None
    asks = {
        "lenient": ["what changed, where a message is plainly vague", ""],
        "balanced": [
            "what changed, where a reader would wonder" if reads_change else "what changed",
            "why, where the change needs a reason" if reads_change else "why, unless it is routine or names an issue",
        ],
        "strict": ["what changed", "why, in every message's own words"],
    }[strictness]
    text = f"Asks {', and '.join(ask for ask, is_on in zip(asks, (what, why), strict=True) if is_on)}."
    matches = config.setting(MATCH) and strictness != "lenient"
    return f"{text} Flags a message that its diff contradicts." if matches else text


def _add_suggestions(totals: AuditTotals, config: Config, scorer: Scorer | None) -> None:
    """Make suggestions only for the few messages that the page shows, because they are slow to make."""
    for strictness, view in totals.views.items():
        examples = view.latest
        commits = [example.verdict.commit for example in examples]
        verdicts = judge(commits, config.at_strictness(strictness), scorer, changes=commit_changes)
        for example, verdict in zip(examples, verdicts, strict=True):
            example.verdict = example.verdict._replace(suggestion=verdict.suggestion)


def _excerpt(text: str) -> MessageExcerpt:
    message = parse(text)
    lines = (escape_terminal(line.text[: _LONGEST_BODY + 1]) for line in message.body if not _SIGNED.match(line.text))
    body = _HARD_WRAP.sub(" ", "\n".join(lines).strip("\n"))
    kept = "\n".join(body[:_LONGEST_BODY].split("\n")[:_MOST_LINES])
    if kept != body:  # Keep the question at the end of a suggestion, since that is what the reader should see.
        kept = "\n\n".join([f"{kept.rstrip()} …", *PLACEHOLDER.findall(body[len(kept) :])[:1]])
    subject = message.subject + message.suffix
    subject = escape_terminal(subject[:_LONGEST_SUBJECT]) + (" …" if len(subject) > _LONGEST_SUBJECT else "")
    return MessageExcerpt(subject or "(empty)", kept, bool(message.body) and message.body[0].number == 2)
