"""Made-up team conventions: examples to teach with, and new messages with other names and other phrasings."""

import random
from pathlib import Path
from typing import NamedTuple

# What fills the phrasings: in the examples, and in the new messages.
_WORDS = {
    "thing": (
        "billing orders search accounts inventory shipping payments catalog reporting identity messaging loyalty",
        "warehouse checkout reviews tax support media booking analytics partner subscriptions returns",
    ),
    "language": ("Python Go Java TypeScript", "Ruby Kotlin Swift Go"),
    "place": ("staging production canary eu-west", "production sandbox us-east qa"),
    "person": ("Ana Bo Chen Dara Eli", "Femi Gus Hana Ivo"),
    "package": ("lodash requests flask react jackson guava rails redis", "express boto3 vue netty sqlalchemy babel"),
}


class Convention(NamedTuple):
    marks: dict[str, int]
    verdict: str
    """What `saywhy check` is to say."""
    phrasings: tuple[str, ...]
    unseen_phrasings: tuple[str, ...]

    def examples(self, count: int = 60) -> list[dict[str, object]]:
        return [{"message": message, **self.marks} for message in _messages(self.phrasings, count, 0)]

    def new_messages(self, count: int = 60) -> list[str]:
        """A third are phrased as no example is."""
        return _messages(self.phrasings, count - count // 3, 1) + _messages(self.unseen_phrasings, count // 3, 1)


class Written(NamedTuple):
    """Each message is worded on its own, as a team's are. The first sixty lines of the file are the examples."""

    marks: dict[str, int]
    verdict: str
    file: str

    def examples(self) -> list[dict[str, object]]:
        return [{"message": message, **self.marks} for message in self._lines()[:60]]

    def new_messages(self) -> list[str]:
        return self._lines()[60:]

    def _lines(self) -> list[str]:
        return (Path(__file__).with_name("written") / self.file).read_text(encoding="utf-8").splitlines()


def _messages(phrasings: tuple[str, ...], count: int, side: int) -> list[str]:
    dice = random.Random(side)
    found: dict[str, None] = {}
    for _ in range(100 * count):
        words = {slot: dice.choice(choices[side].split()) for slot, choices in _WORDS.items()}
        version = f"{dice.randint(1, 9)}.{dice.randint(0, 30)}"
        found[dice.choice(phrasings).format(**words, version=version, number=dice.randint(2, 50))] = None
    return list(found)[:count]


CONVENTIONS: dict[str, Convention | Written] = {
    "regenerated clients are routine": Convention(
        {"what": 3, "why": 0, "routine": 1},
        "pass",
        (
            "Regenerate the {thing} API client",
            "Regenerate {language} client for the {thing} service",
            "Rebuild {thing} SDK from the OpenAPI spec",
            "Refresh generated {thing} client",
            "Sync {language} client with {thing} API v{version}",
            "chore: regen {thing} api client",
        ),
        ("Regenerate API clients for {thing}", "Re-generate the {language} SDK for {thing}"),
    ),
    "flipping a feature flag is routine": Convention(
        {"routine": 1},
        "pass",
        (
            "Enable the {thing}-v2 flag in {place}",
            "Turn off feature flag new_{thing} for {place}",
            "Roll out {thing} redesign flag to {number}% of users",
            "Flip the {thing}_beta flag on in {place}",
            "flags: disable {thing}-preview in {place}",
        ),
        ("Switch on the {thing} feature flag in {place}", "Ramp flag {thing}_next to {number}%"),
    ),
    "on-call changes explain themselves": Convention(
        {"why": 3},
        "pass",
        (
            "Put {person} on call for {thing} in week {number}",
            "Swap {person} into the {thing} on-call rota",
            "Add {person} to the {thing} pager rotation",
            "Remove {person} from the {thing} on-call schedule",
        ),
        ("Move {person} to the {thing} on-call shift", "{person} covers the {thing} pager"),
    ),
    "dependency bumps need a reason": Convention(
        {"what": 3, "why": 0, "routine": 0},
        "flagged",
        (
            "Bump {package} to {version}.{number}",
            "Upgrade {package} from {version}.0 to {version}.{number}",
            "Update {package} to {version}",
            "chore(deps): bump {package} to v{version}",
        ),
        ("Bump {package} from {version}.0 to {version}.1", "Upgrade {package} to version {version}"),
    ),
    '"for performance" is no reason': Convention(
        {"why": 1},
        "flagged",
        (
            "Cache the {thing} lookup for performance",
            "Rewrite the {thing} query to improve performance",
            "Batch {thing} writes for better performance",
            "Add an index to the {thing} table for performance reasons",
            "Load {thing} data lazily to make it faster",
        ),
        ("Inline the {thing} check to improve performance", "Use a pool in the {thing} worker for better performance"),
    ),
    '"add tests" is too vague': Convention(
        {"what": 1},
        "flagged",
        (
            "Add tests for {thing}",
            "Add {thing} unit tests",
            "More tests for the {thing} module",
            "test: add {thing} tests",
            "Write tests for the {thing} service",
        ),
        ("Add some tests for the {thing} code", "Add missing {thing} tests"),
    ),
    "regenerated clients are routine, freely worded": Written({"routine": 1}, "pass", "clients.txt"),
    "changes of access were accepted, freely worded": Written({"why": 3}, "pass", "access.txt"),
    "tuning an alert needs a reason, freely worded": Written({"why": 0}, "flagged", "alerts.txt"),
}
