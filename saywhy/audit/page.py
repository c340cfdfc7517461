"""The audit as one HTML file with no script and no outside request."""

import re
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from saywhy.audit.tally import KINDS, RECENT, Mix, Tally
from saywhy.audit.timeline import day_name, timeline
from saywhy.core.config.schema import Config
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.rules import RULES
from saywhy.core.scoring import Scorer
from saywhy.git.diffs import commit_changes
from saywhy.render.terminal import escape_terminal

_LONGEST_SUBJECT, _LONGEST_BODY, _MOST_LINES = 200, 600, 12
_HARD_WRAP = re.compile(r"(?<=.{36})\n {0,2}(?![\s*•>|#$]|- |\d+[.)] |[\w-]+: )")
# A squash leaves the trailers of its commits in the middle of the body.
_SIGNED = re.compile(r"(?i)\s*(?:[a-z-]{1,30}-by|cc):")
_AROUND_PLACEHOLDERS = re.compile(f"({PLACEHOLDER.pattern})")


class Scope(NamedTuple):
    """What was audited, in words."""

    repository: str
    range: str
    config: str


class Shown(NamedTuple):
    """A message cut to size, less its trailers, which name people."""

    subject: str
    body: str
    runs_on: bool
    """Whether the body follows with no blank line."""


def render(tally: Tally, scope: Scope, config: Config, scorer: Scorer | None) -> str:
    _add_suggestions(tally, config, scorer)
    templates = Environment(
        loader=PackageLoader("saywhy.audit"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(
        total=Mix.total,
        number="{:,}".format,
        share=share,
        day=day_name,
        escape_terminal=escape_terminal,
        shown=_shown,
        around_placeholders=_AROUND_PLACEHOLDERS.split,
    )
    templates.globals.update(KINDS=KINDS, RULES=RULES, RECENT=RECENT, timeline=timeline)
    return templates.get_template("page.html").render(
        tally=tally, areas=tally.areas(), scope=scope, config=config, model=scorer and scorer.name
    )


def share(part: int, whole: int) -> str:
    """A percentage that says 0 and 100 only when it means them."""
    percent = round(100 * part / whole) if whole else 0
    return "<1%" if part and not percent else ">99%" if percent == 100 and part < whole else f"{percent}%"


def _add_suggestions(tally: Tally, config: Config, scorer: Scorer | None) -> None:
    """Only the few messages that are shown pay for a patch and a rewrite."""
    for strictness, view in tally.views.items():
        examples = view.latest
        commits = [example.verdict.commit for example in examples]
        verdicts = judge(commits, config.at_strictness(strictness), scorer, changes=commit_changes)
        for example, verdict in zip(examples, verdicts, strict=True):
            example.verdict = example.verdict._replace(suggestion=verdict.suggestion)


def _shown(text: str) -> Shown:
    message = parse(text)
    lines = (escape_terminal(line.text[: _LONGEST_BODY + 1]) for line in message.body if not _SIGNED.match(line.text))
    body = _HARD_WRAP.sub(" ", "\n".join(lines).strip("\n"))
    kept = "\n".join(body[:_LONGEST_BODY].split("\n")[:_MOST_LINES])
    if kept != body:  # the question that a suggestion ends with is the point of showing it
        kept = "\n\n".join([f"{kept.rstrip()} …", *PLACEHOLDER.findall(body[len(kept) :])[:1]])
    subject = message.subject + message.suffix
    subject = escape_terminal(subject[:_LONGEST_SUBJECT]) + " …" * (len(subject) > _LONGEST_SUBJECT)
    return Shown(subject or "(empty)", kept, bool(message.body) and message.body[0].number == 2)
