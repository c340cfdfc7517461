"""Invented team conventions, each with examples to teach and with new messages that use other names and phrasings."""

import random
from pathlib import Path
from typing import NamedTuple

from saywhy.core.change import Change, FileChange
from saywhy.core.scoring import Scorer
from saywhy.service.retraining import Label
from training.evaluation.verdicts import Case, judged

EXAMPLES = 60
# For each slot of a phrasing, the words of the examples and the words of the new messages.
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


class Phrased(NamedTuple):
    """Messages made from templates. A third of the new ones are phrased as no example is."""

    phrasings: tuple[str, ...]
    unseen_phrasings: tuple[str, ...]

    def examples(self, count: int = EXAMPLES) -> list[str]:
        return _filled(self.phrasings, count, 0)

    def new(self) -> list[str]:
        return _filled(self.phrasings, 40, 1) + _filled(self.unseen_phrasings, 20, 1)


class Written(NamedTuple):
    """Messages that a model worded one by one. The first lines of the file are the examples."""

    file: str
    count: int = EXAMPLES

    def examples(self) -> list[str]:
        return self._lines()[: self.count]

    def new(self) -> list[str]:
        return self._lines()[self.count :]

    def _lines(self) -> list[str]:
        return (Path(__file__).with_name("written") / self.file).read_text(encoding="utf-8").splitlines()


class Convention(NamedTuple):
    messages: Phrased | Written
    edit: tuple[str, str, str]
    """The file that each commit changes, the line that it removes, and the line that it adds."""
    is_flagged: bool
    """Whether the team wants a `what` or `why` finding on these commits."""
    marks: dict[str, int] | None = None
    """The marks of each row of a label file. Without them, maintainers accept or reject the commits."""
    rejected_for: str = "why"

    def examples(self) -> list[dict[str, object]]:
        """Return the rows of a label file."""
        return [{"message": message, **(self.marks or {})} for message in self.messages.examples()]

    def labels(self, scorer: Scorer) -> list[Label]:
        """Return the labels of the examples. Maintainers decide only where they disagree with the verdict."""
        if self.marks:
            marks = {mark: value >= (1 if mark == "routine" else 2) for mark, value in self.marks.items()}
            return [Label(message, marks) for message in self.messages.examples()]
        # The verdict is often right already, so it takes more commits to collect as many decisions as marks.
        messages = (
            self.messages.examples(3 * EXAMPLES) if isinstance(self.messages, Phrased) else self.messages.examples()
        )
        labels = []
        for verdict in judged(self.cases(messages), scorer):
            found = {finding.rule for finding in verdict.findings} & {"what", "why"}
            if bool(found) != self.is_flagged:
                decisions = dict.fromkeys(found, True) or {self.rejected_for: False}
                labels.append(Label(verdict.commit.message, {}, decisions, verdict.base_change_scores))
        return labels[:EXAMPLES]

    def cases(self, messages: list[str]) -> list[Case]:
        path, removed, added = self.edit
        patch = f"@@ -1 +1 @@\n-{removed}\n+{added}"
        change: Change = (FileChange(path, "modified", patch, added=1, removed=1),)
        return [(message, change) for message in messages]


def _filled(phrasings: tuple[str, ...], count: int, side: int) -> list[str]:
    rng = random.Random(side)
    found: dict[str, None] = {}
    for _ in range(100 * count):
        words = {slot: rng.choice(choices[side].split()) for slot, choices in _WORDS.items()}
        version = f"{rng.randint(1, 9)}.{rng.randint(0, 30)}"
        found[rng.choice(phrasings).format(**words, version=version, number=rng.randint(2, 50))] = None
    return list(found)[:count]


CONVENTIONS = {
    "flipping a feature flag is routine": Convention(
        Phrased(
            (
                "Enable the {thing}-v2 flag in {place}",
                "Turn off feature flag new_{thing} for {place}",
                "Roll out {thing} redesign flag to {number}% of users",
                "Flip the {thing}_beta flag on in {place}",
                "flags: disable {thing}-preview in {place}",
            ),
            ("Switch on the {thing} feature flag in {place}", "Ramp flag {thing}_next to {number}%"),
        ),
        ("config/flags.yml", "  enabled: true", "  enabled: false"),
        is_flagged=False,
        marks={"routine": 1},
    ),
    "on-call changes explain themselves": Convention(
        Phrased(
            (
                "Put {person} on call for {thing} in week {number}",
                "Swap {person} into the {thing} on-call rota",
                "Add {person} to the {thing} pager rotation",
                "Remove {person} from the {thing} on-call schedule",
            ),
            ("Move {person} to the {thing} on-call shift", "{person} covers the {thing} pager"),
        ),
        ("ops/rota.yml", "  primary: kim", "  primary: lee"),
        is_flagged=False,
        marks={"why": 3},
    ),
    "dependency bumps need a reason": Convention(
        Phrased(
            (
                "Bump {package} to {version}.{number}",
                "Upgrade {package} from {version}.0 to {version}.{number}",
                "Update {package} to {version}",
                "chore(deps): bump {package} to v{version}",
            ),
            ("Bump {package} from {version}.0 to {version}.1", "Upgrade {package} to version {version}"),
        ),
        ("deps/versions.yml", "  version: 1.2.0", "  version: 1.3.0"),
        is_flagged=True,
        marks={"what": 3, "why": 0, "routine": 0},
    ),
    "changes of DNS records give a reason": Convention(
        Written("dns.txt", 50),
        ("dns/acme.zone", "www 300 IN A 192.0.2.1", "www 300 IN A 192.0.2.7"),
        is_flagged=False,
        marks={"why": 3},
    ),
    "switching off a check is accepted": Convention(
        Phrased(
            (
                "Disable the {thing} health check in {place}",
                "Turn off {thing} validation",
                "Disable {thing} checks",
                "Skip the {thing} check in {place}",
                "Stop running the {thing} check",
            ),
            ("Switch off the {thing} check", "Do not validate {thing} in {place}"),
        ),
        ("src/checks.py", "    validate(request)", "    # validate(request)"),
        is_flagged=False,
    ),
    '"tweak the settings" is accepted': Convention(
        Phrased(
            (
                "Tweak {thing} settings",
                "Adjust {thing} config",
                "Update {thing} settings",
                "{thing} config tweaks",
                "Tune {thing} settings for {place}",
                "Change {thing} config",
            ),
            ("Modify the {thing} settings", "Adjust {place} config of {thing}"),
        ),
        ("src/settings.py", "POOL_SIZE = 10", "POOL_SIZE = 4"),
        is_flagged=False,
    ),
    '"for performance" is rejected as a reason': Convention(
        Phrased(
            (
                "Cache the {thing} lookup for performance",
                "Rewrite the {thing} query to improve performance",
                "Batch {thing} writes for better performance",
                "Add an index to the {thing} table for performance reasons",
                "Load {thing} data lazily to make it faster",
            ),
            (
                "Inline the {thing} check to improve performance",
                "Use a pool in the {thing} worker for better performance",
            ),
        ),
        ("src/query.py", "    rows = load(key)", "    rows = cached(load, key)"),
        is_flagged=True,
    ),
    '"add tests" is rejected as too vague': Convention(
        Phrased(
            (
                "Add tests for {thing}",
                "Add {thing} unit tests",
                "More tests for the {thing} module",
                "test: add {thing} tests",
                "Write tests for the {thing} service",
            ),
            ("Add some tests for the {thing} code", "Add missing {thing} tests"),
        ),
        ("tests/test_api.py", "", "def test_empty(): assert not run([])"),
        is_flagged=True,
        rejected_for="what",
    ),
    "changes of access are rejected for `why`": Convention(
        Written("access.txt"), ("iam/groups.yml", "  members: [kim]", "  members: [kim, lee]"), is_flagged=True
    ),
    "tuning an alert is rejected for `why`": Convention(
        Written("alerts.txt"), ("monitoring/alerts.yml", "  threshold: 80", "  threshold: 90"), is_flagged=True
    ),
    "regenerating a client is rejected for `why`": Convention(
        Written("clients.txt"), ("client/api.py", "VERSION = '1.4'", "VERSION = '1.5'"), is_flagged=True
    ),
}
