"""Ask the judge about labelled messages. Evaluation, calibration and retraining keep no copy of its decisions."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saywhy.core.assessor import classifier_text
from saywhy.core.batches import batches
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.diff_parser import parse_diff
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.scoring import STRICTNESSES, ChangeScores, Pair, Reading, Scorer, Scores, Strictness, Thresholds
from saywhy.core.verdict import Verdict
from training.corpus.records import Record
from training.evaluation.metrics import Flags

Case = tuple[str, Change | None]
"""A message and its change."""


class GivenScores(Scorer):
    """A text-only scorer that returns precomputed scores, with the same thresholds at every strictness."""

    name = "given scores"
    change_thresholds = None

    def __init__(self, records: Sequence[Record], probabilities: NDArray[Any], thresholds: Thresholds) -> None:
        self.thresholds = dict.fromkeys(STRICTNESSES, thresholds)
        texts = (classifier_text(parse(record.message)) for record in records)
        self._scores = dict(zip(texts, map(Scores._make, probabilities.tolist()), strict=True))

    def read(self, texts: Sequence[str]) -> list[Reading | None]:
        return [Reading(text, self._scores[text]) for text in texts]

    def score_changes(self, pairs: Sequence[Pair]) -> list[ChangeScores]:
        raise TypeError("given scores are of the text alone")


def cases_of(records: Iterable[Record]) -> list[Case]:
    return [(record.message, None if record.diff is None else parse_diff(record.diff)) for record in records]


def judged(cases: Iterable[Case], scorer: Scorer, strictness: Strictness = "balanced") -> list[Verdict]:
    """Return the verdicts that `saywhy check --jsonl` gives under the default config."""
    config = Config().at_strictness(strictness)
    return [verdict for batch in batches(cases, lambda case: len(case[0])) for verdict in _judge(batch, scorer, config)]


def flags_of(verdicts: Iterable[Verdict], rules: Collection[str] = ("what", "why", "match")) -> Flags:
    """Say which verdicts have a finding of one of these rules."""
    return np.array([any(finding.rule in rules for finding in verdict.findings) for verdict in verdicts], bool)


def _judge(cases: Sequence[Case], scorer: Scorer, config: Config) -> list[Verdict]:
    def changes(commits: Sequence[Commit]) -> Iterator[Change | None]:
        return (cases[int(commit.sha or 0)][1] for commit in commits)

    commits = [Commit(message, str(index)) for index, (message, _) in enumerate(cases)]
    return judge(commits, config, scorer, changes=changes, suggest=False)
