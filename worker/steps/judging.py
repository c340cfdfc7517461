"""Ask the judge, and lay maintainers' decisions over its verdicts."""

from collections.abc import Sequence

from saywhy.core.commit import Commit
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.policy.pull_request import judge_squash
from saywhy.core.verdict import Stage
from saywhy.service.llm import reworder_from_environment
from saywhy.store import decisions
from saywhy.store.decisions import Decision
from saywhy.store.verdicts import digest
from worker.result import Entry, Result
from worker.steps.evidence import Gatherer
from worker.steps.work import Work


def judged(work: Work, result: Result, commits: Sequence[Commit], evidence: Gatherer, stage: Stage) -> Result:
    """Suggestions are made only for a pull request, where a message can still be changed."""
    config, scorer, landing = result.policy.config, work.context.scorer(), result.landing
    reword = reworder_from_environment() if landing else None
    if landing and landing.squash:
        verdicts = [
            judge_squash(
                commits[0], config, scorer, stage=stage, changes=evidence.changes, evidence=evidence, reword=reword
            )
        ]
    else:
        verdicts = judge(
            commits,
            config,
            scorer,
            stage=stage,
            changes=evidence.changes,
            evidence=evidence,
            suggest=bool(landing),
            reword=reword,
        )
    return result._replace(entries=tuple(map(Entry, verdicts)), model=scorer.name, unread_diffs=evidence.unread_diffs)


def with_decisions(work: Work, result: Result, number: int, pull_head: str) -> Result:
    if not (made := decisions.current(work.database, work.job.repository_id, number)):
        return result
    entries = tuple(decide(entry, made, number) for entry in result.entries)
    return result._replace(entries=entries, waiver=made.get(decisions.head_key(pull_head)))


def decide(entry: Entry, made: dict[str, Decision], number: int) -> Entry:
    """`made` are the decisions in the pull request of that number."""
    text = entry.verdict.commit.message
    decision = made.get(digest(text))
    if decision is None and entry.sha and parse(text).suffix.endswith(f" (#{number})"):
        # The real squash commit, whose body is seldom the predicted one to the letter.
        by_title = made.get(decisions.title_key(text))
        decision = by_title if by_title and by_title.kind != "reject" else None
    return entry._replace(decision=decision)
