"""A pull request as the policy sees it, wherever it was read from."""

from typing import NamedTuple

from saywhy.core.config.schema import Config


class Proposal(NamedTuple):
    number: int
    title: str
    body: str
    author: str = ""
    bot: bool = False
    repository: str = ""
    """The owner and the name of the repository that it is to be merged into."""
    default_branch: str = ""
    base_branch: str = ""
    base_sha: str = ""
    head_branch: str = ""
    head_sha: str = ""
    is_from_fork: bool = False
    draft: bool = False
    labels: tuple[str, ...] = ()
    changed_files: int = 0


def ignored_part(config: Config, pull: Proposal) -> str | None:
    """Return what makes the config ignore a pull request, such as "the label wip"."""
    # Anyone can give a fork's branch any name, so that name is never a reason to ignore it.
    for branch in [pull.base_branch] if pull.is_from_fork else [pull.base_branch, pull.head_branch]:
        if config.ignore.ignores_branch(branch):
            return f"the branch {branch}"
    return next((f"the label {name}" for name in pull.labels if config.ignore.ignores_labels([name])), None)
