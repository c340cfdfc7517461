"""The audit as text for a terminal and as JSON, and the sentences that the page shares with them."""

from typing import NamedTuple

from saywhy.audit.comparison import BeforeAndAfter, Side
from saywhy.audit.timeline import day_name, timeline
from saywhy.audit.totals import RECENT, AuditTotals, StrictnessTotals
from saywhy.render.terminal import escape_terminal, styled

JSON_FORMAT = 1


class AuditScope(NamedTuple):
    """A description of what was audited, and with which config and model."""

    repository: str
    range: str
    config: str
    model: str | None


def share(part: int, whole: int) -> str:
    """Return a percentage that is 0 or 100 only when it is exactly that."""
    percent = round(100 * part / whole) if whole else 0
    return "<1%" if part and not percent else ">99%" if percent == 100 and part < whole else f"{percent}%"


def unread_sentence(totals: AuditTotals) -> str:
    were, their = ("was", "its") if totals.unread == 1 else ("were", "their")
    return (
        f"{totals.unread:,} of {_messages(totals.judged)} {were} not read, because the model does not know "
        f"{their} language. Only {their} form was checked."
    )


def trend_sentence(comparison: BeforeAndAfter) -> str:
    return {
        None: f"No message was written {'before' if comparison.after.judged else 'from'} that date.",
        "fewer": "Fewer messages are flagged than before, by more than chance would explain.",
        "more": "More messages are flagged than before, by more than chance would explain.",
        "unclear": "The difference could be chance.",
    }[comparison.trend]


def as_text(totals: AuditTotals, scope: AuditScope) -> str:
    lines = _counts(totals, escape_terminal(scope.range))
    form_only = "" if scope.model else "; without the model, so form only"
    return "\n".join([*lines, styled(escape_terminal(f"Config: {scope.config}{form_only}."), "dim")])


def as_json(totals: AuditTotals, scope: AuditScope) -> dict[str, object]:
    days = totals.chosen.days
    return {
        "format": JSON_FORMAT,
        **scope._asdict(),
        "strictness": totals.strictness,
        "first_day": min(days).isoformat() if days else None,
        "last_day": max(days).isoformat() if days else None,
        "judged": totals.judged,
        "unread": totals.unread,
        "skipped": dict(totals.skipped),
        "results": {name: _result(view, totals.areas()) for name, view in totals.views.items()},
    }


def _counts(totals: AuditTotals, place: str) -> list[str]:
    judged, skipped = totals.judged, totals.skipped.total()
    if not judged:
        return [f"Nothing to judge in {place}: {skipped:,} skipped." if skipped else f"Nothing to judge in {place}."]
    lines = [unread_sentence(totals)] if totals.unread else []
    lines.append(f"{_messages(judged)} in {place}{f', and {skipped:,} skipped' if skipped else ''}. Would be flagged:")
    for name, view in totals.views.items():
        line = f"  {name:<9}{share(view.kinds.flagged, judged):>5} {view.kinds.flagged:>{len(f'{judged:,}') + 1},}"
        if judged > RECENT:
            line += f"  ({share(view.recent.flagged, RECENT)} of the last {RECENT})"
        lines.append(styled(line, "bold") if name == totals.strictness else line)
    if rules := totals.chosen.rules.most_common():
        lines.append(f"By rule, at {totals.strictness}: {', '.join(f'{rule} {count:,}' for rule, count in rules)}.")
    if comparison := totals.chosen.comparison:
        lines += _compared(comparison, totals.strictness)
    return lines


def _compared(comparison: BeforeAndAfter, strictness: str) -> list[str]:
    sides = (comparison.before, comparison.after)

    def shares(counts: list[int]) -> list[str]:
        return [share(count, side.judged) if side.judged else "-" for count, side in zip(counts, sides, strict=True)]

    rows = [
        ("", ["before", "after"]),
        ("messages", [f"{side.judged:,}" for side in sides]),
        ("flagged", shares([side.flagged for side in sides])),
        *((f"  {rule}", shares([side.rules[rule] for side in sides])) for rule in comparison.rules),
    ]
    width = max(len(name) for name, _ in rows)
    table = [f"  {name:<{width}}{before:>9}{after:>9}" for name, (before, after) in rows]
    return [f"Before and after {day_name(comparison.day)}, at {strictness}:", *table, trend_sentence(comparison)]


def _result(view: StrictnessTotals, areas: list[str]) -> dict[str, object]:
    history, comparison = timeline(view.days), view.comparison
    by_area = {area: view.of_area(area) for area in areas}
    return {
        "flagged": view.kinds.flagged,
        "rules": dict(view.rules.most_common()),
        "period": history.unit,
        "periods": [
            {"first_day": period.first_day.isoformat(), "judged": period.kinds.total(), "flagged": period.kinds.flagged}
            for period in history.periods
        ],
        "areas": [{"path": path, "judged": kinds.total(), "flagged": kinds.flagged} for path, kinds in by_area.items()],
        "comparison": comparison
        and {
            "day": comparison.day.isoformat(),
            "before": _side(comparison.before),
            "after": _side(comparison.after),
            "trend": comparison.trend,
        },
    }


def _side(side: Side) -> dict[str, object]:
    return {"judged": side.judged, "flagged": side.flagged, "rules": dict(side.rules.most_common())}


def _messages(count: int) -> str:
    return "1 message" if count == 1 else f"{count:,} messages"
