"""What is judged differently in a pull request. The App and the Action both ask here, so that they agree."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from saywhy.core.change import ChangeReader
from saywhy.core.commit import Commit
from saywhy.core.config.schema import Config
from saywhy.core.evidence import Evidence
from saywhy.core.judge import judge
from saywhy.core.message import parse
from saywhy.core.rewrite.case import Reworder
from saywhy.core.scoring import Scorer
from saywhy.core.verdict import Stage, Suggestion, Verdict


def ignored_part(config: Config, base: str, head: str, labels: Iterable[str], *, is_from_fork: bool) -> str | None:
    """What makes the config ignore a pull request, such as "the label wip"."""
    # A stranger may call a fork's branch anything, so its name excuses nothing.
    for branch in [base] if is_from_fork else [base, head]:
        if config.ignore.ignores_branch(branch):
            return f"the branch {branch}"
    return next((f"the label {name}" for name in labels if config.ignore.ignores_labels([name])), None)


def judge_squash(
    commit: Commit,
    config: Config,
    scorer: Scorer | None,
    *,
    stage: Stage = "landing",
    changes: ChangeReader | None = None,
    evidence: Callable[[Commit], Evidence] | None = None,
    reword: Reworder | None = None,
) -> Verdict:
    """Judge what `landing.squash_commit` gives. A predicted message's title must say what changed by itself.

    Nobody wrote the body to go with it, so a pile of good commits would otherwise carry the title "updates".
    """
    (whole,) = judge([commit], config, scorer, stage=stage, changes=changes, evidence=evidence, reword=reword)
    title, _, body = commit.message.partition("\n\n")
    if commit.sha or not body or whole.outcome == "skipped" or any(item.rule == "what" for item in whole.findings):
        return whole
    for_title = replace(config, rules=replace(config.rules, why=False, signoff=False, ticket=False))
    (alone,) = judge(
        [commit._replace(message=title)], for_title, scorer, stage=stage, changes=changes, evidence=evidence
    )
    if not (vague := tuple(item for item in alone.findings if item.rule == "what")):
        return whole
    rest = whole.suggestion or Suggestion(commit.message)
    suggestion = alone.suggestion and Suggestion(
        "\n\n".join([parse(alone.suggestion.text).subject, rest.text.partition("\n\n")[2]]),
        " and ".join(dict.fromkeys(filter(None, [alone.suggestion.source, rest.source]))) or None,
        alone.suggestion.has_gap or rest.has_gap,
    )
    return whole._replace(outcome="flagged", findings=vague + whole.findings, suggestion=suggestion)
