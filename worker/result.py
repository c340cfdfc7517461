"""What a check found, with maintainers' decisions applied. Checks, reviews and statuses all render this."""

from typing import NamedTuple

from saywhy.core.commit import Commit
from saywhy.core.config.loaded import LoadedConfig
from saywhy.core.policy.landing import Landing
from saywhy.core.verdict import Verdict
from saywhy.github.publisher import Conclusion
from saywhy.store.decisions import Decision
from worker.offer import Offer


class Entry(NamedTuple):
    verdict: Verdict
    decision: Decision | None = None

    @property
    def sha(self) -> str | None:
        """Return the commit's hash, or None for a predicted squash message."""
        return self.verdict.commit.sha

    @property
    def rejection(self) -> Decision | None:
        return self.decision if self.decision and self.decision.kind == "reject" else None

    @property
    def is_flagged(self) -> bool:
        return self.decision.kind == "reject" if self.decision else self.verdict.outcome == "flagged"

    @property
    def has_error(self) -> bool:
        """Whether it fails a check that enforces. A maintainer's rejection counts as an error."""
        return self.decision.kind == "reject" if self.decision else self.verdict.has_error

    @property
    def has_landed(self) -> bool:
        """Whether it is a commit that can no longer be reworded."""
        return bool(self.sha) and self.verdict.has_landed

    @property
    def is_answered(self) -> bool:
        """Whether its suggestion was built from a comment."""
        return bool(self.verdict.suggestion and self.verdict.suggestion.answered_by)

    @property
    def is_question_open(self) -> bool:
        return bool(self.verdict.suggestion and self.verdict.suggestion.has_placeholder)

    @property
    def is_skipped(self) -> bool:
        return self.verdict.outcome == "skipped" and not self.decision

    @property
    def rules(self) -> list[str]:
        """Return the rules that the message breaks, according to the judge or a maintainer."""
        named = sorted(self.rejection.marks) if self.rejection else []
        return list(dict.fromkeys([*named, *(finding.rule for finding in self.verdict.findings)]))

    @property
    def is_of_form(self) -> bool:
        return not self.rejection and all(finding.of_form for finding in self.verdict.findings)


class Result(NamedTuple):
    loaded: LoadedConfig
    head: str
    entries: tuple[Entry, ...] = ()
    """The entries, oldest first."""
    commits: tuple[Commit, ...] = ()
    """All commits that were read, including those that a squash discards."""
    landing: Landing | None = None
    model: str | None = None
    ignored: str | None = None
    """What the config ignores here, such as "the label wip"."""
    problem: str | None = None
    """The reason why the check is incomplete, if it is."""
    waiver: Decision | None = None
    """A maintainer's override of that problem."""
    offer: Offer | None = None
    """What Apply would do. Only the result of a pull request has one."""

    @property
    def flagged(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.is_flagged]

    @property
    def failing(self) -> list[Entry]:
        """The messages that fail the check."""
        return [entry for entry in self.entries if self.loaded.enforces and entry.has_error]

    @property
    def worth_a_review(self) -> list[Entry]:
        return [entry for entry in self.flagged if self._is_worth_a_review(entry)]

    def most_important(self, most: int) -> list[Entry]:
        """Return at most this many flagged entries, in order. Those worth a review are kept first, then errors."""
        flagged = self.flagged
        ranks = [(not self._is_worth_a_review(entry), not entry.has_error) for entry in flagged]
        return [flagged[index] for index in sorted(sorted(range(len(flagged)), key=ranks.__getitem__)[:most])]

    def _is_worth_a_review(self, entry: Entry) -> bool:
        """Return whether an entry needs a review.

        A fault of form, or one that has landed, does only if it fails the check.
        """
        is_failing = self.loaded.enforces and entry.has_error
        return is_failing or entry.is_answered or not (entry.is_of_form or entry.has_landed)

    @property
    def is_incomplete(self) -> bool:
        return bool(self.problem and not self.waiver)

    @property
    def conclusion(self) -> Conclusion:
        if self.loaded.observes:
            return "success"
        if self.ignored:
            return "skipped"
        if self.failing or (self.is_incomplete and self.loaded.enforces):
            return "failure"
        return "neutral" if self.flagged or self.problem else "success"
