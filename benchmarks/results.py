"""The results of a benchmark, and the tables that show them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

_SMALLER_IS_BETTER = ("s", "ms", "MB")


class Row(NamedTuple):
    what: str
    value: float
    unit: str
    peer: str = ""
    peer_value: float | None = None
    """The peer's figure, in the same unit as `value`."""
    at_least: float | None = None
    """A target for the ratio."""
    under: float | None = None
    """A target for the value."""

    @property
    def ratio(self) -> float | None:
        """Compare saywhy with its peer. A ratio above 1 means that saywhy is ahead."""
        if self.peer_value is None:
            return None
        return self.peer_value / self.value if self.unit in _SMALLER_IS_BETTER else self.value / self.peer_value

    @property
    def met(self) -> bool | None:
        if self.at_least and self.ratio:
            return self.ratio >= self.at_least
        return self.value < self.under if self.under else None

    def as_json(self) -> dict[str, Any]:
        return {**self._asdict(), "ratio": self.ratio, "met": self.met}

    def cells(self) -> list[str]:
        limit = f"under {self.under:g} {self.unit}" if self.under else ""
        return [
            self.what,
            f"{figure(self.value)} {self.unit}",
            "" if self.peer_value is None else f"{self.peer}: {figure(self.peer_value)} {self.unit}",
            "" if self.ratio is None else f"{self.ratio:.2f}x",
            f"{round(self.at_least, 2):g}x" if self.at_least else limit,
            {True: "met", False: "**missed**", None: ""}[self.met],
        ]


def figure(value: float) -> str:
    """Format a number with three significant digits, or as a whole number."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def table(header: Sequence[str], lines: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(cells)} |" for cells in (header, *lines))
    return "\n".join([head, "|" + "---|" * len(header), *body])


def results_table(rows: Iterable[Row]) -> str:
    return table(("what", "saywhy", "beside", "ratio", "target", "result"), (row.cells() for row in rows))
