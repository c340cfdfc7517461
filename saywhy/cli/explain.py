"""`saywhy check --explain`: show how much each word of a message changes its scores."""

from collections.abc import Iterable, Iterator
from itertools import islice

from saywhy.classifier.explain import word_influence
from saywhy.core.assessor import classifier_text
from saywhy.core.message import parse
from saywhy.core.scoring import Scorer, Scores
from saywhy.core.verdict import Verdict
from saywhy.errors import SaywhyError
from saywhy.render.terminal import escape_terminal, styled

_NOTABLE = 0.05


def explained(verdicts: Iterable[Verdict], scorer: Scorer | None, output_format: str) -> Iterator[Verdict]:
    """Yield the one verdict for the caller to print, and then print its explanation."""
    if scorer is None or output_format != "text":
        raise SaywhyError("--explain needs the model, and --format text.")
    first = list(islice(verdicts, 2))
    if len(first) != 1:
        raise SaywhyError("--explain takes one message: use --message, or a range of one commit such as 'abc123^!'.")
    yield (verdict := first[0])
    text = classifier_text(parse(verdict.commit.message))
    # The verdict may hold only the first stage's estimates, and the words' effects are measured on the encoder.
    if verdict.scores is None or (scores := scorer.score([text])[0]) is None:
        return
    print("How much each word adds to each score, found by leaving it out:")
    print("  " + "".join(f"{mark:>9}" for mark in Scores._fields))
    print("  " + "".join(f"{score:9.2f}" for score in scores), styled("  (the whole message)", "dim"))
    for word, drops in word_influence(text, scorer):
        print("  " + "".join(map(_cell, drops)), " ", escape_terminal(word))
    print()


def _cell(drop: float) -> str:
    return styled(f"{drop:+9.2f}", "dim" if abs(drop) < _NOTABLE else "green" if drop > 0 else "red")
