"""`saywhy check --event`: what a GitHub Actions event brings, judged by a config that the event cannot change.

Of the event's text only commit ids and branch names reach git, and only as whole arguments.
"""

import argparse
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import msgspec

from saywhy import git
from saywhy.cli import judging
from saywhy.core.commit import Commit
from saywhy.core.config.parsing import MAX_CONFIG_BYTES, parse_config
from saywhy.core.config.schema import CONFIG_PATHS, Config
from saywhy.core.evidence import DESCRIPTION, TEMPLATE_PATHS, Evidence, Source
from saywhy.core.message import parse
from saywhy.core.policy.landing import RECENT, Habit, Landing, Proposal, choose_landing, own_commits, squash_commit
from saywhy.core.policy.merge_settings import MergeSettings
from saywhy.core.policy.pull_request import ignored_part, judge_squash
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Stage, Verdict
from saywhy.errors import ConfigError, SaywhyError
from saywhy.git.diffs import change_between, commit_changes

MAX_EVENT_BYTES = 25 * 2**20
"""GitHub's own limit on a payload."""

Sha = Annotated[str, msgspec.Meta(pattern=r"\A(?:[0-9a-f]{40}|[0-9a-f]{64})\Z")]
_FULL_CHECKOUT = "Give actions/checkout `fetch-depth: 0`."


class _Home(MergeSettings, frozen=True):
    full_name: str = ""


class _End(msgspec.Struct):
    sha: Sha
    ref: str = ""
    repo: _Home | None = None


class _Label(msgspec.Struct):
    name: str


class _User(msgspec.Struct):
    login: str = ""
    type: str = "User"


class _PullRequest(msgspec.Struct):
    base: _End
    head: _End
    number: int = 0
    title: str = ""
    body: str | None = None
    draft: bool = False
    labels: list[_Label] = []
    user: _User | None = None


class _MergeGroup(msgspec.Struct):
    base_sha: Sha
    head_sha: Sha


class _Pushed(msgspec.Struct):
    id: Sha


class _Repository(MergeSettings, frozen=True):
    default_branch: str = ""


class _Event(msgspec.Struct):
    pull_request: _PullRequest | None = None
    merge_group: _MergeGroup | None = None
    ref: str | None = None
    before: Sha | None = None
    after: Sha | None = None
    commits: list[_Pushed] = []
    repository: _Repository = msgspec.field(default_factory=_Repository)

    @property
    def pushed_branch(self) -> str | None:
        """None for a tag, a deletion and any other kind of event."""
        is_push = self.ref and self.ref.startswith("refs/heads/") and _is_commit(self.after)
        return str(self.ref).removeprefix("refs/heads/") if is_push else None


def load_config(args: argparse.Namespace) -> tuple[Config, str]:
    """As `judging.load_config`, but from the base of a pull request or merge group, or a push's default branch."""
    if args.config:
        return judging.load_config(args)
    try:
        base = _trusted_commit(_read(args.event))
    except SaywhyError as error:
        # The checkout's config may not loosen the check, but it may well keep a required one from passing unread.
        raise ConfigError(str(error), enforcing=judging.load_config(args)[0].mode == "enforce") from None
    config, source = Config(), "the defaults"
    if base and (found := git.git("ls-tree", "--full-tree", "--name-only", base, "--", *CONFIG_PATHS).split()):
        path = min(found, key=CONFIG_PATHS.index)
        source = f"{path} at {base[:8]}"
        with git.start("cat-file", "blob", f"{base}:{path}") as process:
            assert process.stdout
            data = process.stdout.read(MAX_CONFIG_BYTES + 1)
        if process.returncode and len(data) <= MAX_CONFIG_BYTES:
            raise ConfigError(f"{source} could not be fetched. {_FULL_CHECKOUT}", enforcing=True)
        config = parse_config(data, source)
    return config.at_strictness(args.strictness), source


def verdicts(path: Path, config: Config, scorer: Scorer | None, reword: Reworder | None) -> Iterator[Verdict]:
    event = _read(path)
    if event.pull_request:
        yield from _judge_pull_request(event.pull_request, config, scorer, reword)
        return
    if group := event.merge_group:
        revisions = _between(group.base_sha, group.head_sha)
    elif branch := event.pushed_branch:
        revisions = _pushed(event, branch)
        if excuse := _excuse(config, branch, event.repository):
            yield from _skipped(revisions, excuse)
            return
    else:
        return
    yield from judging.judge_stream(git.read_commits(revisions), config, scorer, changes=commit_changes, reword=reword)


def _judge_pull_request(
    pull: _PullRequest, config: Config, scorer: Scorer | None, reword: Reworder | None
) -> Iterator[Verdict]:
    revisions = _between(pull.base.sha, pull.head.sha)
    # The event's base can be older than what the author has since merged in from it.
    if (tip := _branch_tip(pull.base.ref)) and git.count_commits([*revisions, f"^{tip}"]):
        revisions.append(f"^{tip}")
    home, labels = pull.base.repo or _Home(), [label.name for label in pull.labels]
    is_from_fork = not pull.head.repo or pull.head.repo.full_name != home.full_name
    if part := ignored_part(config, pull.base.ref, pull.head.ref, labels, is_from_fork=is_from_fork):
        yield from _skipped(revisions, f"the config ignores {part}")
        return

    commits = list(git.read_commits(revisions))
    landing = _landing(config, home, pull.base.sha)
    own = len(own_commits(commits))
    stage: Stage = "draft" if pull.draft else "landing"
    template = _template(pull.base.sha) if pull.body else ""
    bases = [revision.removeprefix("^") for revision in revisions[1:]]

    def evidence(commit: Commit) -> Evidence:
        sources = (Source(DESCRIPTION, pull.body),) if pull.body else ()
        return Evidence(pull.title, sources, template, sole=landing.squash or own == 1)

    if landing.squash and own:
        print(f"Judging the message of the squash, going by the repository's {landing.basis}.", file=sys.stderr)
        user = pull.user or _User()
        proposal = Proposal(pull.number, pull.title, pull.body or "", user.login, user.type == "Bot")
        squash = squash_commit(landing, proposal, commits)
        whole = change_between(git.git("merge-base", pull.head.sha, *bases), pull.head.sha)
        yield judge_squash(
            squash, config, scorer, stage=stage, changes=lambda _: [whole], evidence=evidence, reword=reword
        )
    else:
        yield from judging.judge_stream(
            commits, config, scorer, stage=stage, changes=commit_changes, evidence=evidence, reword=reword
        )


def _excuse(config: Config, branch: str, home: _Repository) -> str | None:
    """Why a push is not judged. What reaches the default branch or a protected one has landed as it is."""
    if config.ignore.ignores_branch(branch):
        return "the config ignores this branch"
    if branch == home.default_branch or os.environ.get("GITHUB_REF_PROTECTED") == "true":
        return None
    tip = _branch_tip(home.default_branch)
    return "squashed away when its pull request merges" if tip and _landing(config, home, tip).squash else None


def _landing(config: Config, settings: MergeSettings, base: str) -> Landing:
    any_method = frozenset({"merge", "rebase", "squash"})  # rulesets need the API
    return choose_landing(config.merge, settings, lambda: any_method, lambda: _habit(base))


def _template(base: str) -> str:
    return next(filter(None, (git.ask("cat-file", "blob", f"{base}:{path}") for path in TEMPLATE_PATHS)), "")


def _habit(base: str) -> Habit:
    """GitHub ends the subject of a squash with the pull request's number."""
    recent = list(git.read_commits(["--first-parent", f"--max-count={RECENT}", base]))
    return Habit(len(recent), sum(commit.parents == 1 and bool(parse(commit.message).suffix) for commit in recent))


def _pushed(event: _Event, branch: str) -> list[str]:
    """What a push adds to its branch, less what has already landed on the default branch."""
    after, default = str(event.after), event.repository.default_branch
    _require(after)
    revisions = [after]
    if branch != default and (tip := _branch_tip(default)):
        revisions.append(f"^{tip}")
    if event.before and _is_commit(event.before):
        if _obtain(event.before):
            revisions.append(f"^{event.before}")
        elif len(revisions) == 1:  # a force push dropped it, but the event lists what is new
            revisions += [f"^{commit.id}^@" for commit in event.commits[:1]] or [f"^{after}"]
    return revisions


def _between(base: str, head: str) -> list[str]:
    _require(base, head)
    return git.resolve_range(f"{base}..{head}")


def _skipped(revisions: list[str], note: str) -> Iterator[Verdict]:
    return (Verdict(commit, "skipped", note=note) for commit in git.read_commits(revisions))


def _trusted_commit(event: _Event) -> str | None:
    pull, group = event.pull_request, event.merge_group
    if base := pull.base.sha if pull else group.base_sha if group else None:
        _require(base)
        return base
    if not event.pushed_branch:
        return None
    _require(str(event.after))
    if tip := _branch_tip(event.repository.default_branch):
        return tip
    raise SaywhyError(f"The default branch, which holds the config, could not be fetched. {_FULL_CHECKOUT}")


def _read(path: Path) -> _Event:
    if len(data := judging.read_file(path, MAX_EVENT_BYTES + 1)) > MAX_EVENT_BYTES:
        raise SaywhyError(f"{path} is over the limit of {MAX_EVENT_BYTES:,} bytes.")
    try:
        return msgspec.json.decode(data, type=_Event)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise SaywhyError(f"{path} is not a GitHub event: {error}") from None


def _is_commit(sha: str | None) -> bool:
    """GitHub writes zeros for the missing end of a push that creates or deletes a branch."""
    return bool(sha and sha.strip("0"))


def _require(*shas: str) -> None:
    if git.work_tree() is None:
        raise SaywhyError("There is no repository here. Run actions/checkout before saywhy.")
    if missing := [sha for sha in shas if not _obtain(sha)]:
        raise SaywhyError(f"The history of {missing[0][:8]} is not here and could not be fetched. {_FULL_CHECKOUT}")


def _branch_tip(name: str) -> str | None:
    ref = f"refs/remotes/origin/{name}"
    if git.ask("check-ref-format", ref) is None or not _obtain(ref, f"+refs/heads/{name}:{ref}"):
        return None
    return git.git("rev-parse", "--verify", ref)


def _obtain(revision: str, refspec: str | None = None) -> bool:
    """Whether a commit is here with all of its history, after a fetch if it was not."""
    shallow = git.git("rev-parse", "--is-shallow-repository") == "true"
    if not shallow and git.ask("cat-file", "-e", f"{revision}^{{commit}}") is not None:
        return True
    options = ["--quiet", "--no-tags", "--no-recurse-submodules", *["--unshallow"] * shallow]
    return git.ask("fetch", *options, "origin", refspec or revision) is not None
