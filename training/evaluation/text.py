"""Format results as plain text and as JSON."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from wcwidth import wcswidth

from saywhy.render.terminal import escape_terminal
from training.evaluation.degradation import SizeMeans
from training.evaluation.intervals import Estimate
from training.evaluation.report import Group, Report

_FIGURES = ("accuracy", "precision", "recall", "F1", "macro-F1")
_LONGEST_TEXT = 200


def as_json(results: Any) -> str:
    def plain(value: Any) -> Any:
        value = value._asdict() if hasattr(value, "_asdict") else value
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    return json.dumps(plain(results))


def report_text(report: Report) -> str:
    return "\n\n".join(_sections(report))


def degradation_text(rows: Sequence[SizeMeans]) -> str:
    header = ("model", "examples", "runs", "failed", "loss", "accuracy", "deviation", "macro-F1", "degradation")
    formats = ("", ",", "", "", ".4f", ".2%", ".2%", ".3f", ".2%")
    cells = (
        ["-" if value is None else format(value, spec) for value, spec in zip(row, formats, strict=True)]
        for row in rows
    )
    return _table(header, cells)


def _sections(report: Report) -> Iterator[str]:
    yield f"{escape_terminal(report.model)}. In brackets, 95% bootstrap intervals."
    question = "strict verdict" if report.strictness else "label"
    yield _groups("", ({question: report.overall} if report.overall else {}) | report.outputs)
    if report.overall:
        counts = zip(report.classes, report.overall.confusion, strict=True)
        yield _table(("label \\ answer", *report.classes), ([name, *map("{:,}".format, row)] for name, row in counts))
    errors = ", ".join(f"{name} {error:.3f}" for name, error in report.calibration_error.items())
    yield escape_terminal(f"Calibration error: {errors}")
    if report.changes:
        rows = ([name, f"{commits:,}", _estimate(share, ".1%")] for name, (commits, share) in report.changes.items())
        yield _table(("beside the change", "of commits", "share"), rows)
    elif report.strictness:
        yield _table(
            ("strictness", "should pass", "false alarms", "should be flagged", "caught"),
            (
                [name, f"{good:,}", _estimate(alarms, ".1%"), f"{bad:,}", _estimate(caught, ".1%")]
                for name, (good, alarms, bad, caught) in report.strictness.items()
            ),
        )
    if report.abstained:
        yield f"Never flagged, as the model does not read their language: {report.abstained:,}"
    if report.languages:
        yield _groups("language", report.languages)
    if report.top_losses:
        yield "Top losses, with what each word adds to the log-odds of the output named:"
    for mistake in report.top_losses:
        words = ", ".join(f"{word[:40]} {drop:+.2f}" for word, drop in mistake.words)
        lines = (
            f"loss {mistake.loss:.2f}: labelled {mistake.label}, answered {mistake.answer} "
            f"({mistake.output}: {mistake.probability:.3f})",
            f"  text:  {mistake.text[:_LONGEST_TEXT]}{'...' if len(mistake.text) > _LONGEST_TEXT else ''}",
            f"  words: {words or 'none alone'}",
        )
        yield "\n".join(map(escape_terminal, lines))


def _groups(title: str, groups: Mapping[str, Group]) -> str:
    rows = (
        [name, f"{group.examples:,}", *(_estimate(figure, ".3f") for figure in group.figures.values())]
        for name, group in groups.items()
    )
    return _table((title, "examples", *_FIGURES), rows)


def _estimate(estimate: Estimate | None, spec: str) -> str:
    return f"{estimate.value:{spec}} ({estimate.low:{spec}}-{estimate.high:{spec}})" if estimate else "-"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[escape_terminal(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(wcswidth, column)) for column in zip(*cells, strict=True)]
    return "\n".join(
        "  ".join(cell + " " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in cells
    )
