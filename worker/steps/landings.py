"""Gather, and cache, what shows how a repository merges."""

from saywhy.core.config.schema import Config
from saywhy.core.policy.landing import Habit, Landing, Proposal, choose_landing, habit_of
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.github.errors import Refused
from saywhy.github.facts import Account, Pull
from worker.steps.work import DAY, HOUR, Work

CACHE_SECONDS = 6 * HOUR


def landing(work: Work, config: Config, branch: str) -> Landing:
    """How a pull request into this branch lands."""

    def ruleset_methods() -> frozenset[str]:
        key = _key(work, "rulesets", branch)
        return work.cached(key, frozenset[str], CACHE_SECONDS, lambda: work.repository.merge_methods(branch))

    def habit() -> Habit:
        return work.cached(_key(work, "habit", branch), Habit, CACHE_SECONDS, lambda: _habit(work, branch))

    settings = work.recall(_key(work, "merge-settings"), MergeSettings) or MergeSettings()
    return choose_landing(config.merge, settings, ruleset_methods, habit)


def remember_settings(work: Work, settings: MergeSettings | None) -> None:
    """Only a pull request's webhook may show them, and pushes and re-runs must assume the same."""
    key = _key(work, "merge-settings")
    if settings not in (None, MergeSettings()) and settings != work.recall(key, MergeSettings):
        work.remember(key, settings, 90 * DAY)


def forget(work: Work, branch: str) -> None:
    for name in ("rulesets", "habit"):
        work.forget(_key(work, name, branch))


def proposal(pull: Pull) -> Proposal:
    author = pull.user or Account()
    return Proposal(pull.number, pull.title, pull.body or "", author.login, author.is_bot)


def _habit(work: Work, branch: str) -> Habit:
    if not (pulls := work.repository.merged_pulls(branch)):
        return Habit()
    try:
        commits = {commit.sha: commit for commit in work.repository.latest_commits(branch)}
    except Refused:
        return Habit()
    return habit_of(
        [(proposal(pull), commits[pull.merge_commit_sha]) for pull in pulls if pull.merge_commit_sha in commits]
    )


def _key(work: Work, name: str, branch: str = "") -> str:
    return f"{name}:{work.job.repository_id}:{branch}"
