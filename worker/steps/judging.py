"""Ask the judge, and lay maintainers' decisions over its verdicts."""

from collections.abc import Sequence

from saywhy.core.commit import Commit
from saywhy.core.message import parse
from saywhy.core.policy.judging import judge_plan
from saywhy.core.policy.plan import Plan
from saywhy.service.llm import reworder_from_environment
from saywhy.store import decisions
from saywhy.store.decisions import Decision
from saywhy.store.verdicts import digest
from worker.result import Entry, Result
from worker.steps.facts import ApiFacts
from worker.steps.work import Work


def judged(work: Work, facts: ApiFacts, result: Result, plan: Plan, commits: Sequence[Commit]) -> Result:
    """Suggestions are made only for a pull request, where a message can still be changed."""
    scorer, suggest = work.context.scorer(), plan.landing is not None
    reword = reworder_from_environment() if suggest else None
    verdicts = judge_plan(plan, commits, result.policy.config, scorer, facts, suggest=suggest, reword=reword)
    entries = tuple(map(Entry, verdicts))
    return result._replace(entries=entries, landing=plan.landing, model=scorer.name, unread_diffs=facts.diffs.unread)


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
