"""Carry out a plan: judge the commits, or the squash message that will take their place."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence

from saywhy.core.batches import batches
from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.policy.description import squash_body
from saywhy.core.policy.facts import Facts
from saywhy.core.policy.landing import own_commits, squash_commit
from saywhy.core.policy.plan import Plan, landed_among
from saywhy.core.policy.pull_request import Proposal, ignored_part
from saywhy.core.policy.sources import MAX_TRACED, LandedEvidence, PullEvidence
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Finding, Suggestion, Verdict


def judge_plan(
    plan: Plan,
    commits: Sequence[Commit],
    config: Config,
    scorer: Scorer | None,
    facts: Facts,
    *,
    suggest: bool = True,
    reword: Reworder | None = None,
    judge_commits: Callable[..., list[Verdict]] = judge,
) -> list[Verdict]:
    """Return a verdict for each commit, oldest first, or one verdict for the squash message.

    `judge_commits` takes the arguments of `judge`. The App passes one that caches verdicts.
    """
    if reason := plan.skip_reason:
        return [Verdict(commit, "skipped", note=reason) for commit in commits]
    own = own_commits(commits)
    evidence: Callable[[Commit], Evidence] | None = None
    if plan.pull and plan.landing:
        if plan.landing.squash and own:
            template = facts.template() if plan.landing.message == "pr-body" and plan.pull.body else ""
            squash = squash_commit(plan.landing, plan.pull, commits, template)
            verdict = _judge_squash(squash, plan, plan.pull, config, scorer, facts, reword)
            return _with_title(_mark_landed([verdict], plan.pull, facts), plan, plan.pull, config, facts)
        evidence = PullEvidence(facts, plan.pull, sole=len(own) == 1)
    elif config.reason_in_description:
        # A reason that let the pull request pass also counts in the merge queue and after the merge.
        if plan.pull:
            evidence = PullEvidence(facts, plan.pull, sole=len(own) == 1)
        elif plan.landed:
            evidence = LandedEvidence(facts)
        elif plan.stage == "draft":
            config = config.before_pull_request()
    verdicts = [
        verdict
        for batch in batches(commits, lambda commit: len(commit.message))
        for verdict in judge_commits(
            batch,
            config,
            scorer,
            stage=plan.stage,
            changes=facts.changes,
            evidence=evidence,
            suggest=suggest,
            reword=reword,
        )
    ]
    if plan.pull and plan.landing:
        return _with_title(_mark_landed(verdicts, plan.pull, facts), plan, plan.pull, config, facts)
    return [*_skip_ignored_pulls(verdicts, config, facts)] if plan.landed else verdicts


def judge_replacement(
    original: Verdict, text: str, plan: Plan, config: Config, scorer: Scorer | None, facts: Facts
) -> tuple[Finding, ...]:
    """Return the findings on a message that a person proposes in place of the one that was judged."""
    commit, pull = original.commit._replace(message=text), plan.pull
    assert pull
    judge_one = functools.partial(
        judge,
        stage=plan.stage,
        changes=lambda commits: [change_of(commit, pull, facts)],
        evidence=PullEvidence(facts, pull, sole=True),
        suggest=False,
    )
    (verdict,) = judge_one([commit], _for_title(config) if original.is_title else config, scorer)
    return (verdict if commit.sha else _with_vague_title(verdict, config, scorer, judge_one)).findings


def change_of(commit: Commit, pull: Proposal, facts: Facts) -> Change | None:
    """Return a commit's diff, or that of the whole pull request for a squash message."""
    return next(iter(facts.changes([commit]))) if commit.sha else facts.pull_change(pull)


def _with_title(verdicts: list[Verdict], plan: Plan, pull: Proposal, config: Config, facts: Facts) -> list[Verdict]:
    """Put a title whose form is wrong before the commits. A predicted squash message already holds the title."""
    if not config.merge.check_title or not all(verdict.commit.sha for verdict in verdicts):
        return verdicts
    title = Commit(pull.title, parents=1, author=pull.author, bot=pull.bot)
    change = facts.pull_change(pull) if config.exempts_paths else None
    (verdict,) = judge([title], _for_title(config), None, stage=plan.stage, changes=lambda _: [change])
    if not verdict.findings:
        return verdicts
    # Shortening a subject moves words to the body, which a title does not have.
    suggestion = verdict.suggestion and verdict.suggestion._replace(text=verdict.suggestion.text.partition("\n")[0])
    return [verdict._replace(is_title=True, suggestion=suggestion, note="the pull request's title"), *verdicts]


def _for_title(config: Config) -> Config:
    """Switch off the rules that take more than one line to meet."""
    return config.with_rules(why=False, signoff=False, ticket=False, body=False, trailers=False, message=False)


def _mark_landed(verdicts: list[Verdict], pull: Proposal, facts: Facts) -> list[Verdict]:
    """Mark the landed commits and drop their suggestions, which could only be taken by force-pushing."""
    flagged = [verdict.commit.sha or pull.head_sha for verdict in verdicts if verdict.findings]
    landed = landed_among(facts, pull, flagged) if flagged else set()
    return [
        verdict._replace(has_landed=True, suggestion=None if verdict.commit.sha else verdict.suggestion)
        if (verdict.commit.sha or pull.head_sha) in landed
        else verdict
        for verdict in verdicts
    ]


def _skip_ignored_pulls(verdicts: list[Verdict], config: Config, facts: Facts) -> Iterator[Verdict]:
    """Skip the commits that landed through an ignored pull request."""
    flagged = [verdict.commit.sha for verdict in verdicts if verdict.outcome == "flagged"]
    traced = flagged[-MAX_TRACED:] if config.ignore.labels or config.ignore.branches else []
    for verdict in verdicts:
        sha = verdict.commit.sha
        pull = facts.merged_pull(sha) if sha and sha in traced else None
        reason = pull and Plan(ignored=ignored_part(config, pull)).skip_reason
        yield Verdict(verdict.commit, "skipped", note=reason) if reason else verdict


def _judge_squash(
    commit: Commit,
    plan: Plan,
    pull: Proposal,
    config: Config,
    scorer: Scorer | None,
    facts: Facts,
    reword: Reworder | None,
) -> Verdict:
    """Judge a squash message beside the whole diff of its pull request."""

    @functools.cache
    def change() -> Change | None:
        return change_of(commit, pull, facts)

    def changes(commits: Sequence[Commit]) -> Iterable[Change | None]:
        return [change() for _ in commits]

    evidence = PullEvidence(facts, pull, sole=True)
    judge_one = functools.partial(judge, stage=plan.stage, changes=changes, evidence=evidence)
    if commit.sha:
        return judge_one([commit], config, scorer, reword=reword)[0]
    # Whichever body lands, it is the title and the description that must account for the change.
    is_described = plan.landing is not None and plan.landing.message == "pr-body"
    (whole,) = judge_one([commit], config if is_described else config.with_rules(match=False), scorer, reword=reword)
    if whole.outcome == "skipped":
        return whole
    if not is_described:
        text = f"{pull.title.strip()}\n\n{squash_body(pull.body, '')}".strip()
        (described,) = judge_one([commit._replace(message=text)], config, scorer, suggest=False)
        if mismatches := tuple(item for item in described.findings if item.rule == "match"):
            whole = whole._replace(outcome="flagged", findings=mismatches + whole.findings, note=None)
    return _with_vague_title(whole, config, scorer, judge_one)


def _with_vague_title(
    whole: Verdict, config: Config, scorer: Scorer | None, judge_one: Callable[..., list[Verdict]]
) -> Verdict:
    """Flag a predicted message whose title does not say what changed by itself.

    The body was not written to go with the title, so a list of good commits would otherwise let the title "updates"
    pass.
    """
    commit = whole.commit
    title, _, body = commit.message.partition("\n\n")
    if not body or any(item.rule == "what" for item in whole.findings):
        return whole
    (alone,) = judge_one([commit._replace(message=title)], _for_title(config), scorer)
    if not (vague := tuple(item for item in alone.findings if item.rule == "what")):
        return whole
    rest = whole.suggestion or Suggestion(commit.message)
    suggestion = alone.suggestion and Suggestion(
        "\n\n".join([parse(alone.suggestion.text).subject, rest.text.partition("\n\n")[2]]),
        " and ".join(dict.fromkeys(filter(None, [alone.suggestion.source, rest.source]))) or None,
        alone.suggestion.has_placeholder or rest.has_placeholder,
    )
    return whole._replace(outcome="flagged", findings=vague + whole.findings, suggestion=suggestion)
