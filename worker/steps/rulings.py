"""Apply maintainers' decisions to verdicts.

In its own pull request, a decision holds while the message keeps its words. Elsewhere in the repository, it holds for
the same message with the same patch. It covers a `match` finding only for the patch that the maintainer saw.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from saywhy.core.message import parse
from saywhy.core.verdict import Verdict
from saywhy.store import decisions
from saywhy.store.decisions import Decision
from saywhy.store.verdicts import digest
from worker.result import Entry, Result
from worker.steps.facts import ApiFacts
from worker.steps.work import Work

MAX_LOOKUPS = 20
"""GitHub is asked which pull request brought a commit for this many commits of one job."""
ABOUT_THE_PATCH = "match"


def with_decisions(work: Work, result: Result, number: int, pull_head: str) -> Result:
    waivers = decisions.about(work.database, work.job.repository_id, [decisions.head_key(pull_head)])
    waiver = next((waiver for waiver in reversed(waivers) if waiver.number == number), None)
    return result._replace(entries=decided(work, result.entries, number), waiver=waiver)


def decided(work: Work, entries: Sequence[Entry], number: int | None = None) -> tuple[Entry, ...]:
    """Return the entries with their decisions. `number` is that of the pull request which holds them, if any."""
    keys = [(digest(text), decisions.title_key(text)) for text in (entry.verdict.commit.message for entry in entries)]
    made = by_key(decisions.about(work.database, work.job.repository_id, {key for pair in keys for key in pair}))
    facts, looked_up = ApiFacts(work), set()

    def origin(sha: str | None) -> int | None:
        looked_up.add(sha)
        pull = facts.merged_pull(sha) if sha and len(looked_up) <= MAX_LOOKUPS else None
        return pull.number if pull else None

    applied = []
    for entry, (words, title) in zip(entries, keys, strict=True):
        verdict = entry.verdict
        by_title = [item for item in made[title] if _is_squash_of(verdict, item)]
        candidates = sorted([*by_title, *made[words]], key=lambda item: item.at)
        held = _holding(candidates, verdict, number, functools.partial(origin, verdict.commit.sha))
        applied.append(_apply(verdict, held))
    return tuple(applied)


def by_key(made: Sequence[Decision]) -> defaultdict[str, list[Decision]]:
    grouped = defaultdict(list)
    for decision in made:
        grouped[decision.key].append(decision)
    return grouped


def holds(decision: Decision, sha: str | None, patch_id: str | None, number: int | None) -> bool:
    """Return whether a decision on the same words holds for a commit in the pull request of that number."""
    is_same_commit = bool(sha) and decision.sha == sha
    return decision.number == number or is_same_commit or (bool(patch_id) and decision.patch_id == patch_id)


def open_rules(held: Sequence[Decision], rules: Collection[str], patch_id: str | None) -> set[str]:
    """Return the broken rules that the decisions on a commit, of which there is at least one, leave undecided."""
    saw_patch = any(decision.kind != "reject" and decision.patch_id == patch_id for decision in held)
    return set() if saw_patch or held[-1].kind == "reject" else {ABOUT_THE_PATCH}.intersection(rules)


def _is_squash_of(verdict: Verdict, decision: Decision) -> bool:
    """Recognise a real squash commit by its title, because its body rarely equals the predicted one."""
    if decision.kind == "reject":
        return False
    if verdict.commit.sha is None:  # versions that stored no patch ids left the template in the predicted body
        return decision.patch_id is None
    return parse(verdict.commit.message).suffix.endswith(f" (#{decision.number})")


def _holding(
    candidates: list[Decision], verdict: Verdict, number: int | None, origin: Callable[[], int | None]
) -> list[Decision]:
    sha = verdict.commit.sha
    held = [item for item in candidates if holds(item, sha, verdict.patch_id, number)]
    if held or not candidates or (number and not verdict.has_landed and all(item.patch_id for item in candidates)):
        return held
    # A merge can change a patch, and a diff may not have been read. A landed commit keeps its pull request's decisions.
    brought_by = origin()
    return [item for item in candidates if item.number == brought_by]


def _apply(verdict: Verdict, held: Sequence[Decision]) -> Entry:
    if not held:
        return Entry(verdict)
    rules = open_rules(held, [finding.rule for finding in verdict.findings], verdict.patch_id)
    if not rules:
        return Entry(verdict, held[-1])
    return Entry(verdict._replace(findings=tuple(item for item in verdict.findings if item.rule in rules)))
