"""Measure the judge on commits that are labelled beside their diffs."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from saywhy.core.assessor import CachingScorer
from saywhy.core.message import parse
from saywhy.core.scoring import Scorer, Strictness
from training.corpus.records import Record, read_records
from training.datasets.padding import filled
from training.evaluation import intervals
from training.evaluation.intervals import Estimate
from training.evaluation.metrics import Flags
from training.evaluation.mismatches import (
    code_changes,
    played_down,
    under_real_subjects,
    with_swapped_names,
    wrongly_named,
)
from training.evaluation.verdicts import Case, cases_of, flags_of, judged

HELD_OUT_SENTENCES = Path(__file__).parents[1] / "data" / "held_out_sentences.jsonl"
"""Padding and real reasons that no model is trained on."""
_MOST_WITH_A_SENTENCE = 500


class MeasuredShare(NamedTuple):
    commits: int
    """The number of commits that the share is based on."""
    share: Estimate | None


def change_measures(records: Sequence[Record], scorer: Scorer) -> dict[str, MeasuredShare]:
    """Return each measure by its description. A commit is flagged by a `what`, `why` or `match` finding."""
    scorer, cases = CachingScorer(scorer), cases_of(records)
    speak, match = (np.array([getattr(record, mark) for record in records], float) for mark in ("speak", "match"))
    verdicts = judged(cases, scorer)
    flagged, unseen = flags_of(verdicts), flags_of(judged(((message, None) for message, _ in cases), scorer))
    changes = list(code_changes(records))

    def matched(wrong: Sequence[Case]) -> MeasuredShare:
        return _measure(flags_of(judged(wrong, scorer), ["match"]))

    return {
        "flagged": _measure(flagged),
        "noise, among the flagged": _measure(speak == 0, flagged),
        "caught, where a comment is wanted": _measure(flagged, speak == 2),
        "with no diff: flagged": _measure(unseen),
        "with no diff: noise": _measure(speak == 0, unseen),
        "with no diff: caught": _measure(unseen, speak == 2),
        "match, where the message does account for the change": _measure(flags_of(verdicts, ["match"]), match == 3),
        "match, on a change that is played down": matched([case[1:] for case in played_down(changes)]),
        "match, on code under a real harmless subject": matched(
            [case[1:] for case in under_real_subjects(records, changes)]
        ),
        "match, on a name that is not in the diff": matched([case[1:] for case in wrongly_named(changes)]),
        "match, on a true subject with one name swapped": matched([case[1:] for case in with_swapped_names(records)]),
        "match, on another commit's diff": matched(_swapped(records, cases)),
        **_with_sentences(cases, scorer, "balanced"),
        **_with_sentences(cases, scorer, "strict"),
    }


def _swapped(records: Sequence[Record], cases: Sequence[Case]) -> list[Case]:
    """Give each message the diff of another commit of its repository."""
    by_repository = defaultdict(list)
    for record, case in zip(records, cases, strict=True):
        if case[1]:
            by_repository[record.repo].append(case)
    groups = [random.Random(0).sample(group, len(group)) for group in by_repository.values() if len(group) > 1]
    return [(message, group[index - 1][1]) for group in groups for index, (message, _) in enumerate(group)]


def _with_sentences(cases: Sequence[Case], scorer: Scorer, strictness: Strictness) -> dict[str, MeasuredShare]:
    """Add padding to the flagged messages, and a real reason to those that are asked why."""
    draw, sentences = random.Random(0), list(read_records(HELD_OUT_SENTENCES))
    verdicts = judged(cases, scorer, strictness)

    def still_flagged(rules: Sequence[str], why: int) -> Flags:
        choices = [sentence.message for sentence in sentences if sentence.why == why]
        chosen = [case for case, is_flagged in zip(cases, flags_of(verdicts, rules), strict=True) if is_flagged]
        longer = [
            (f"{message}\n\n{filled(draw.choice(choices), parse(message))}", change)
            for message, change in draw.sample(chosen, min(len(chosen), _MOST_WITH_A_SENTENCE))
        ]
        return flags_of(judged(longer, scorer, strictness), rules)

    return {
        f"{strictness}: still flagged with padding added": _measure(still_flagged(("what", "why", "match"), 0)),
        f"{strictness}: no longer asked why with a reason added": _measure(~still_flagged(("why",), 3)),
    }


def _measure(flags: Flags, among: Flags | None = None) -> MeasuredShare:
    among = np.ones_like(flags) if among is None else among
    return MeasuredShare(int(among.sum()), intervals.share(flags, among))
