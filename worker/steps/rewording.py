"""Decide whether the App may reword a pull request's commits, and which commits it would have to write again."""

from graphlib import TopologicalSorter

from saywhy.core.message import parse
from saywhy.core.rules.unfinished import is_autosquash
from saywhy.github import branches
from saywhy.github.branches import GitCommit, HeadBranch
from saywhy.github.errors import AccessDenied, InstallationGone, Refused
from saywhy.github.payloads import Pull
from saywhy.github.repository import Repository
from saywhy.render.findings import short
from worker.offer import NO_PERMISSION, Offer
from worker.steps.work import Work

LANDED = "The commits are already on the default branch or a protected one."
_FORK = "The branch is in a fork that saywhy may not write to."


class Obstacle(Exception):
    """Its text is a sentence in Markdown that says why the App leaves the commits alone."""


def writable_branch(work: Work, pull: Pull, *, afresh: bool = False) -> HeadBranch:
    """Return the branch if the App may write to it. With `afresh`, its permissions are read again from GitHub."""
    if not work.app.may_push(work.job.installation_id, afresh=afresh):
        raise Obstacle(NO_PERMISSION)
    head = _writable_fork(work, pull, afresh) if pull.proposal.is_from_fork else work.repository
    return HeadBranch(pull, work.repository, head, work.before_write)


def may_push(work: Work, pull: Pull, login: str) -> bool:
    try:
        return writable_branch(work, pull).repository.can_write(login)
    except (Obstacle, Refused):
        return False


def commits_to_rewrite(work: Work, pull: Pull, branch: HeadBranch, offer: Offer) -> list[GitCommit]:
    """Return the commits to reword and all that come after them, parents first."""
    if pull.head.repo and branch.name == pull.head.repo.default_branch:
        raise Obstacle("The pull request comes from a default branch.")
    if branch.is_protected():
        raise Obstacle("The branch is protected.")
    commits = _affected(branches.newest_commits(work.repository, pull.number), offer)
    if signed := next((commit for commit in commits if commit.is_signed), None):
        raise Obstacle(f"{short(signed.sha)} is signed, and would lose its signature.")
    if fixup := _fixup_of_reworded(commits, offer):
        raise Obstacle(f"{short(fixup.sha)} is a fixup that names the old subject, so git could no longer fold it in.")
    shas = {commit.sha for commit in commits}
    for oldest in (commit for commit in commits if shas.isdisjoint(commit.parents)):
        if other := next(branch.other_pulls(oldest.sha), None):
            raise Obstacle(f"Another open pull request ({other}) builds on this branch.")
    return commits


def _writable_fork(work: Work, pull: Pull, afresh: bool) -> Repository:
    """Check that the App may push to a fork. It must be installed there, even if maintainers may edit the branch."""
    fork = pull.head.repo
    installation_id = fork and work.app.installation_on(fork.full_name)
    try:
        if fork and installation_id and work.app.may_push(installation_id, afresh=afresh):
            client = work.app.installation(installation_id).with_deadline(work.context.check_deadline)
            return Repository(client, fork.full_name)
    except (AccessDenied, InstallationGone):
        raise Obstacle(_FORK) from None
    raise Obstacle(_FORK)


def _affected(commits: list[GitCommit], offer: Offer) -> list[GitCommit]:
    by_sha = {commit.sha: commit for commit in commits}
    if not by_sha.keys() >= {offer.head, *offer.messages}:
        if len(commits) < branches.MAX_COMMITS:
            raise Obstacle("The pull request's commits have changed since the check.")
        raise Obstacle(f"saywhy rewords only the newest {branches.MAX_COMMITS} commits of a pull request.")
    affected: dict[str, GitCommit] = {}
    for sha in TopologicalSorter({commit.sha: commit.parents for commit in commits}).static_order():
        if sha in offer.messages or (sha in by_sha and not affected.keys().isdisjoint(by_sha[sha].parents)):
            affected[sha] = by_sha[sha]
    return list(affected.values())


def _fixup_of_reworded(commits: list[GitCommit], offer: Offer) -> GitCommit | None:
    subjects = {commit.sha: parse(commit.message).subject for commit in commits}
    replaced = {subjects[sha] for sha, text in offer.messages.items() if parse(text).subject != subjects[sha]}
    fixups = (commit for commit in commits if is_autosquash(parse(commit.message)))
    return next((commit for commit in fixups if subjects[commit.sha].partition("! ")[2] in replaced), None)
