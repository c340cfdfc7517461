"""Ask the judge for the verdicts of a plan."""

from collections.abc import Sequence

from saywhy.core.commit import Commit
from saywhy.core.policy.judging import judge_plan
from saywhy.core.policy.plan import Plan
from saywhy.core.rewrite.case import Reworder
from saywhy.core.verdict import Verdict
from saywhy.service.llm import reworder_from_environment
from worker.result import Entry, Result
from worker.steps.diffs import DiffReader
from worker.steps.facts import ApiFacts
from worker.steps.verdict_cache import CachingJudge
from worker.steps.work import Work


def judged(work: Work, facts: ApiFacts, result: Result, plan: Plan, commits: Sequence[Commit]) -> Result:
    """Judge the commits of a plan. Only a pull request gets suggestions, since its messages can still be changed."""
    scorer, suggest = work.context.scorer(), plan.landing is not None
    reword = _reworder(work) if suggest else None
    diffs = facts.diffs
    diffs.limit_to(commits)
    verdicts = judge_plan(
        plan,
        commits,
        result.loaded.config,
        scorer,
        facts,
        suggest=suggest,
        reword=reword,
        judge_commits=CachingJudge(work, diffs),
    )
    entries = tuple(Entry(_with_diff_facts(result.loaded.without_private_texts(each), diffs)) for each in verdicts)
    return result._replace(entries=entries, landing=plan.landing, model=scorer.name)


def _reworder(work: Work) -> Reworder | None:
    """Return a function that asks the language model, unless the job is short of time."""
    ask = reworder_from_environment()
    return ask and (lambda *prompt: None if work.context.is_short_of_time() else ask(*prompt))


def _with_diff_facts(verdict: Verdict, diffs: DiffReader) -> Verdict:
    sha = verdict.commit.sha
    return verdict._replace(patch_id=diffs.patch_ids.get(sha), is_diff_unread=sha in diffs.unread)
