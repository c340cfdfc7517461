"""The subprocess that judges one message, beside its diff, with the active model."""

from bot.web.subprocesses import answer_parent
from saywhy.classifier import load_scorer
from saywhy.classifier.explain import word_influence
from saywhy.core.assessor import classifier_text
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.diff_parser import DiffError, parse_diff
from saywhy.core.evidence import DESCRIPTION, Evidence, Source
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.scoring import Scorer, Scores, Strictness
from saywhy.service.llm import reworder_from_environment
from saywhy.service.settings import Settings
from saywhy.store.database import connect
from saywhy.store.models import active_bundle

_NOTABLE = 0.05


def answer(settings: Settings, message: str, diff: str, description: str, strictness: Strictness) -> dict[str, object]:
    try:
        change = parse_diff(diff) if diff.strip() else None
    except DiffError as error:
        return {"refusal": f"The diff could not be read: {error}"}
    scorer = load_scorer(active_bundle(settings, connect(settings)), exact_scores=True)
    evidence = Evidence(sources=(Source(DESCRIPTION, description),) if description.strip() else ())
    [verdict] = judge(
        [Commit(message)],
        Config(strictness=strictness),
        scorer,
        changes=lambda commits: [change] * len(commits),
        evidence=lambda _: evidence,
        reword=reworder_from_environment(),
    )
    words = _words_that_counted(message, scorer) if verdict.scores else {}
    files = None if change is None else [(file.path, file.added, file.removed) for file in change]
    return {**verdict.as_json(), "model": scorer.name, "words": words, "files": files}


def _words_that_counted(message: str, scorer: Scorer) -> dict[str, list[tuple[str, float]]]:
    """For each score that some word changed, return every word with its influence. A slight influence is given as 0."""
    influence = word_influence(classifier_text(parse(message)), scorer)
    marks = {
        mark: [(word, drops[index] if abs(drops[index]) >= _NOTABLE else 0) for word, drops in influence]
        for index, mark in enumerate(Scores._fields)
    }
    return {mark: words for mark, words in marks.items() if any(drop for _, drop in words)}


if __name__ == "__main__":
    answer_parent(answer)
