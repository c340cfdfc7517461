"""Judge one message with the active model: JSON on standard input, and JSON on standard output."""

import json
import sys
from typing import Any

from saywhy.assessor import classifier_text
from saywhy.classifier import load_scorer
from saywhy.classifier.explain import word_influence
from saywhy.commit import Commit
from saywhy.config import Config
from saywhy.errors import SaywhyError
from saywhy.evidence import DESCRIPTION, Evidence, Source
from saywhy.judge import judge
from saywhy.llm import reworder_from_environment
from saywhy.logs import describe
from saywhy.message import parse
from saywhy.settings import Settings
from saywhy.store.database import connect
from saywhy.store.models import active_bundle


def answer(asked: dict[str, Any]) -> dict[str, object]:
    settings = Settings.from_environment(asked["settings"])
    scorer = load_scorer(active_bundle(settings, connect(settings)))
    evidence = Evidence(sources=(Source(DESCRIPTION, asked["description"]),) if asked["description"].strip() else ())
    [verdict] = judge(
        [Commit(asked["message"])],
        Config(strictness=asked["strictness"]),
        scorer,
        evidence=lambda _: evidence,
        reword=reworder_from_environment(),
    )
    words = word_influence(classifier_text(parse(asked["message"])), scorer) if verdict.scores else []
    return {**verdict.as_json(), "model": scorer.name, "words": [(word, drops._asdict()) for word, drops in words]}


if __name__ == "__main__":
    try:
        print(json.dumps(answer(json.load(sys.stdin))))
    except SaywhyError as error:
        print(json.dumps({"problem": describe(error)}))
