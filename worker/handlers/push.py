"""Give the commits of a push their statuses."""

from saywhy.core.commit import Commit
from saywhy.core.config.schema import CONFIG_PATHS
from saywhy.core.policy.landing import own_commits
from saywhy.core.verdict import Stage
from saywhy.github.errors import NotFound, Refused
from saywhy.github.facts import Comparison, Pull
from saywhy.github.publisher import Status
from saywhy.service.jobs import PullRequest, Push
from saywhy.store import decisions, verdicts
from saywhy.store import statuses as stored
from saywhy.store.statuses import OWED, UNSURE, Posted
from worker.reports import status as wording
from worker.result import Entry, Policy, Result
from worker.steps import configs, landings, statuses
from worker.steps.evidence import Gatherer
from worker.steps.judging import decide, judged
from worker.steps.work import Work


def handle(work: Work, push: Push) -> None:
    try:
        wanted = _on_default_branch(work, push) if push.branch == push.default_branch else _on_branch(work, push)
    except Refused as error:
        wanted = {push.after: wording.unchecked(str(error))}
    _post(work, push, wanted)


def give_up(work: Work, push: Push, reason: str) -> None:
    if push.branch == push.default_branch:
        configs.forget(work)
    head = stored.known(work.database, work.job.repository_id, [push.after]).get(push.after)
    if head is None or (head.state == UNSURE and head.number is None):
        statuses.post(work, {push.after: wording.unchecked(reason)}, {})


def _on_default_branch(work: Work, push: Push) -> dict[str, Status]:
    may_change_config = True
    try:
        commits, paths = _pushed(work, push)
        # A comparison shows what changed since the merge base, which is not all that a force push changes.
        may_change_config = push.forced or paths is None or not paths.isdisjoint(CONFIG_PATHS)
    finally:
        if may_change_config:
            configs.forget(work)
    policy = configs.load(work)
    return {} if policy.config.ignore.ignores_branch(push.branch) else _landed(work, push, policy, commits)


def _on_branch(work: Work, push: Push) -> dict[str, Status]:
    policy = configs.load(work)
    if policy.config.ignore.ignores_branch(push.branch):
        return {}
    if pulls := work.repository.pulls_from(push.branch):
        stored.note(work.database, work.job, [push.after], Posted(OWED, "", None), replace=False)
        _hand_over(work, pulls)
        return {}
    if work.repository.is_protected(push.branch):
        return _landed(work, push, policy, _pushed(work, push).commits)
    if policy.error:
        return {push.after: wording.unchecked(policy.error)}
    if landings.landing(work, policy.config, push.default_branch).squash:
        return {}
    commits = _without_status(work, push, _not_landed(work, push, _pushed(work, push).commits))
    entries = _judge(work, push, policy, commits, "draft")
    return {str(entry.sha): wording.status(entry, policy) for entry in statuses.most_wanted(entries)}


def _not_landed(work: Work, push: Push, commits: list[Commit]) -> list[Commit]:
    """Merging the default branch in brings along commits that are not new."""
    if own_commits(commits) == commits:
        return commits
    try:
        ahead = set(_shas(work.repository.compare(push.default_branch, push.after).commits))
    except Refused:
        return commits
    return [commit for commit in commits if commit.sha in ahead]


def _without_status(work: Work, push: Push, commits: list[Commit]) -> list[Commit]:
    """A push that is tried or delivered again only finishes what it began, so that it keeps within its cap."""
    known = stored.known(work.database, work.job.repository_id, _shas(commits))
    unfinished = {sha for sha, posted in known.items() if posted.state in (UNSURE, "error")}
    was_begun = push.after in known and known[push.after].state != "error"
    return [commit for commit in commits if commit.sha in unfinished or not (was_begun or commit.sha in known)]


def _landed(work: Work, push: Push, policy: Policy, commits: list[Commit]) -> dict[str, Status]:
    if policy.error:
        return {push.after: wording.unchecked(policy.error)}
    known = stored.known(work.database, work.job.repository_id, _shas(commits))
    settled = {sha for sha, posted in known.items() if posted.number is not None and posted.state != UNSURE}
    commits = [commit for commit in commits if commit.sha not in settled]
    chosen = statuses.most_wanted(_judge(work, push, policy, commits, "landing"))
    digests = [verdicts.digest(entry.verdict.commit.message) for entry in chosen]
    decided = decisions.decided(work.database, work.job.repository_id, digests)
    return {
        str(entry.sha): _as_its_pull_request_had_it(work, entry, policy)
        if entry.is_flagged or digest in decided
        else wording.status(entry, policy)
        for entry, digest in zip(chosen, digests, strict=True)
    }


def _as_its_pull_request_had_it(work: Work, entry: Entry, policy: Policy) -> Status:
    pull = next((pull for pull in work.repository.pulls_with(str(entry.sha)) if pull.merged_at), None)
    if pull is None:
        return wording.status(entry, policy)
    if ignored := configs.ignored_in(policy.config, pull):
        return wording.ignored(ignored)
    made = decisions.current(work.database, work.job.repository_id, pull.number)
    return wording.status(decide(entry, made, pull.number), policy)


def _judge(work: Work, push: Push, policy: Policy, commits: list[Commit], stage: Stage) -> tuple[Entry, ...]:
    if not commits:
        return ()
    result = judged(work, Result(policy, push.after), commits, Gatherer(work), stage)
    verdicts.record(work.database, work.job, [entry.verdict for entry in result.entries], result.model)
    return result.entries


def _pushed(work: Work, push: Push) -> Comparison:
    is_default = push.branch == push.default_branch
    # After a rebase, `before..after` would hold all that the default branch has gained.
    bases = [push.before] if push.before and (is_default or not push.forced) else []
    for base in bases if is_default else [*bases, push.default_branch]:
        try:
            return work.repository.compare(base, push.after)
        except NotFound:  # the base is gone, or shares no history
            continue
    return Comparison(work.repository.latest_commits(push.after), None)


def _post(work: Work, push: Push, wanted: dict[str, Status]) -> None:
    if not wanted:
        return
    statuses.post(work, wanted, stored.known(work.database, work.job.repository_id, wanted))
    # A pull request that was opened meanwhile may have been checked before these statuses were noted.
    if push.branch != push.default_branch and (pulls := work.repository.pulls_from(push.branch)):
        stored.note(work.database, work.job, wanted, Posted(UNSURE, "", None))
        _hand_over(work, pulls)


def _hand_over(work: Work, pulls: list[Pull]) -> None:
    for pull in pulls:
        work.follow_with(PullRequest(pull.number, pull.head.sha))


def _shas(commits: list[Commit]) -> list[str]:
    return [commit.sha for commit in commits if commit.sha]
