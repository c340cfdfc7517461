"""Find the pull request or merge group of a re-run, and check it again."""

from contextlib import suppress

from saywhy.github.errors import NotFound
from saywhy.github.events import pulls_of_run
from saywhy.github.payloads import Pull
from saywhy.github.publisher import Check
from saywhy.service.jobs import PullRequest, Rerun
from worker.handlers import merge_group
from worker.reports.check import check, superseded
from worker.result import Result
from worker.steps import configs
from worker.steps.facts import ApiFacts
from worker.steps.work import MAX_WRITES, Work


def handle(work: Work, rerun: Rerun) -> None:
    work.repository.confirm_name(work.job.repository_id)
    sha = rerun.head_sha
    runs = {name: run for run in reversed(work.publisher.check_runs(sha)) for name in _names(run.external_id)}
    names = _names(rerun.external_id) if rerun.external_id else [*runs, *map(str, rerun.numbers)]
    if not names:  # The event names nothing for a fork's pull request whose check was never made.
        names = [str(pull.number) for pull in work.repository.open_pulls() if pull.head.sha == sha]
    pulls: dict[str, Pull] = {}
    for name in [*dict.fromkeys(names)][:MAX_WRITES]:
        if group := merge_group.group_of(sha, name):
            configs.forget(work, organisation_too=True)
            work.follow_with(group)
        elif name.isdecimal():
            # The event also lists pull requests from this branch into forks, under the forks' own numbers.
            with suppress(NotFound):
                pulls[name] = work.pull(int(name))
    # The newest run counts and a neutral one passes, so it must not replace another pull request's verdict.
    is_a_head = any(pull.head.sha == sha for pull in pulls.values())
    for name, pull in pulls.items():
        if not is_a_head:
            work.publisher.check(sha, name, _of_an_old_head(work, sha), [runs[name]] if name in runs else [])
        elif not pull.is_open and name in runs:
            work.publisher.conclude_again(runs[name])
        check_afresh(work, pull)


def give_up(work: Work, rerun: Rerun, reason: str) -> None:
    """Queue the pull request's own job, which needs none of these look-ups and reports its own failure."""
    name = rerun.external_id or ""
    if group := merge_group.group_of(rerun.head_sha, name):
        work.follow_with(group)
    for number in pulls_of_run(name) or rerun.numbers:
        work.follow_with(PullRequest(number, rerun.head_sha))


def check_afresh(work: Work, pull: Pull) -> None:
    configs.forget(work, organisation_too=True)
    facts = ApiFacts(work)
    facts.forget_merge_method(pull.base.ref)
    facts.forget_template()
    work.follow_with(PullRequest(pull.number, pull.head.sha))


def _of_an_old_head(work: Work, sha: str) -> Check:
    loaded = configs.best_known(work)
    return check(Result(loaded, sha)) if loaded.observes else superseded()


def _names(external_id: str | None) -> list[str]:
    """Return the numbers of a run's pull requests, or else the id of its merge group."""
    return [*map(str, pulls_of_run(external_id))] or [external_id or ""]
