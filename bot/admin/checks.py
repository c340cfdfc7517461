"""The Checks page: recent checks, with their verdicts and maintainers' decisions."""

import re
from collections import Counter

from flask import Blueprint, abort, render_template

from bot.admin.fields import number_field, page_number, text_field
from bot.setup.link import is_open
from bot.web.service import service
from saywhy.cli.report import tally
from saywhy.core.verdict import Outcome
from saywhy.store import check_search
from saywhy.store.check_search import Search

FILTERS = {
    "flagged": "Flagged",
    "pass": "Passed",
    "skipped": "Skipped",
    "unchecked": "Could not be checked",
    "decided": "Decided by a maintainer",
}
_SHA = "(?P<sha>[0-9a-f]{4,64})"
_NUMBER = "(?P<number>[0-9]{1,9})"
_FORMS = (
    rf"(?P<repository>[^/\s]+/[^/\s]+)/(?:pulls?|issues)/{_NUMBER}(?:/.*)?",
    rf"(?P<repository>[^/\s]+/[^/\s]+)/commits?/{_SHA}/*",
    rf"(?P<repository>[^\s#]*) ?#{_NUMBER}",
    rf"(?P<repository>[^\s@]+)@{_SHA}",
    r"(?P<repository>[^/\s]+/[^/\s]+)/.*",
)

blueprint = Blueprint("checks", __name__)


@blueprint.get("/")
def recent() -> str:
    typed, outcome = text_field("q") or text_field("repository"), text_field("outcome")
    cards, older = check_search.recent(service().database, parse_search(typed), outcome, number_field("from"))
    return render_template(
        "admin/checks.html",
        cards=cards,
        older=older,
        typed=typed,
        outcome=outcome,
        filters=FILTERS,
        is_set_up=not is_open(service().settings),
    )


@blueprint.get("/check")
def one() -> str:
    if (found := check_search.one(service().database, text_field("subject"), page_number())) is None:
        abort(404, "There is no such check. It may be past the retention period.")
    return render_template("admin/check.html", card=found[0], page=found[1])


def parse_search(typed: str) -> Search:
    """Read a link to GitHub, `acme/widgets#1`, `#1`, `acme/widgets@SHA`, a commit's id, or part of a name or title."""
    text = typed[:300].lower()
    if link := re.fullmatch(r"(?:https?://[^/]+|git@[^:]+:|[^/\s]+\.[^/\s]+(?=/))/?([^?#]*).*", text):
        text = f"{link[1].removesuffix('.git')}/"
    for form in _FORMS:
        if match := re.fullmatch(form, text):
            parts = match.groupdict()
            return Search(
                parts["repository"], int(parts["number"]) if "number" in parts else None, parts.get("sha", "")
            )
    is_number, is_sha = re.fullmatch(_NUMBER, text), re.fullmatch(_SHA, text)
    return Search("", int(text) if is_number else None, text if is_sha else "", text.strip("/"))


@blueprint.app_template_filter("tally")
def _tally(outcomes: Counter[Outcome]) -> str:
    return tally(outcomes).rstrip(".")
