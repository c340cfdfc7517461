"""Draw the plots as PNG files."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.metrics import ConfusionMatrixDisplay, average_precision_score, precision_recall_curve

from training.datasets.examples import Examples
from training.evaluation.degradation import SizeMeans
from training.evaluation.report import Report, labelled_outputs, reliability

_MOST_CLASSES_NAMED = 12


def plot_report(report: Report, examples: Examples, probabilities: NDArray[Any], folder: Path) -> None:
    curves = list(labelled_outputs(examples, probabilities))
    few = len(report.classes) <= _MOST_CLASSES_NAMED
    if report.overall:
        with _axes(folder / "confusion.png", "Confusion matrix") as axes:
            display = ConfusionMatrixDisplay(np.array(report.overall.confusion), display_labels=report.classes)
            display.plot(ax=axes, cmap="Blues", colorbar=not few, include_values=few, values_format="d")
            axes.set(xlabel="answer", ylabel="label")

    with _axes(folder / "precision-recall.png", "Precision and recall", legend=few) as axes:
        for name, yes, given in curves:
            if yes.any():
                precision, recall, _ = precision_recall_curve(yes, given)
                label = f"{name}: average precision {average_precision_score(yes, given):.3f}"
                axes.plot(recall, precision, drawstyle="steps-post", label=label)
        axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1.01), ylim=(0, 1.01))

    with _axes(folder / "calibration.png", "Calibration", legend=few) as axes:
        axes.plot([0, 1], [0, 1], color="grey", linestyle=":")
        for name, yes, given in curves:
            _, said, seen = reliability(yes, given)
            axes.plot(said, seen, marker="o", label=f"{name}: error {report.calibration_error[name]:.3f}")
        axes.set(xlabel="probability given", ylabel="share labelled yes")


def plot_degradation(rows: Sequence[SizeMeans], published: Sequence[tuple[int, float]], folder: Path) -> None:
    with _axes(folder / "degradation.png", "Accuracy as the training set shrinks", legend=True) as axes:
        for name, group in groupby((row for row in rows if row.accuracy is not None), lambda row: row.model):
            sizes, means, bars = np.array([(row.examples, row.accuracy, row.deviation or 0) for row in group]).T
            axes.errorbar(sizes, 100 * means, 100 * bars, marker="o", capsize=3, label=name)
        if published:
            axes.plot(*zip(*sorted(published), strict=True), "s--", color="grey", label="published")
        ticks = sorted({row.examples for row in rows})
        axes.set_xticks(ticks, [f"{size:,}" for size in ticks])
        axes.set(xlabel="training examples", ylabel="accuracy, % (mean and standard deviation)")


@contextmanager
def _axes(path: Path, title: str, legend: bool = False) -> Iterator[Any]:
    # A class name such as "$x$" must not be drawn as a formula.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = Figure(figsize=(5.5, 4.2), dpi=110, layout="constrained")
        axes = figure.subplots()
        yield axes
        axes.set_title(title)
        if legend and axes.get_legend_handles_labels()[0]:
            axes.grid(alpha=0.3)
            axes.legend()
        figure.savefig(path)
