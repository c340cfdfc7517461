"""Record a check as the admin pages show it."""

from saywhy.core.policy.pull_request import Proposal
from saywhy.store import checks
from saywhy.store.checks import CheckRecord
from saywhy.store.verdicts import DecidedVerdict
from worker.result import Entry, Result
from worker.steps.work import Work


def record_check_run(work: Work, result: Result, pull: Proposal | None = None, *, is_published: bool = True) -> None:
    """Record the check of a pull request or a merge group. `result` has its decisions applied."""
    shows_verdict = is_published and not result.loaded.observes
    record = _record(result)._replace(conclusion=result.conclusion if shows_verdict else None)
    checks.record(work.database, work.job, record._replace(title=pull.title, is_draft=pull.draft) if pull else record)


def record_push(work: Work, result: Result, branch: str, *, has_landed: bool = False) -> None:
    checks.record(work.database, work.job, _record(result)._replace(title=f"Push to {branch}", has_landed=has_landed))


def _record(result: Result) -> CheckRecord:
    return CheckRecord(
        result.head,
        [_decided(entry) for entry in result.entries],
        mode=result.loaded.config.mode,
        model=result.model,
        ignored=result.ignored,
        problem=result.problem,
        waived_by=result.waiver.by if result.waiver and result.problem else None,
    )


def _decided(entry: Entry) -> DecidedVerdict:
    kind, by = (entry.decision.kind, entry.decision.by) if entry.decision else (None, None)
    return DecidedVerdict(entry.verdict, kind, by, entry.has_error, entry.has_landed)
