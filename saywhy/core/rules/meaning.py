"""The `what` and `why` rules: what the classifier's scores mean for one message."""

import re

from saywhy.core.change import Change
from saywhy.core.config.schema import Config
from saywhy.core.file_kinds import FileKind, routine_kinds
from saywhy.core.message import Message
from saywhy.core.placeholders import is_fix
from saywhy.core.scoring import EVEN, Scores, Thresholds, lacks_what, lacks_why
from saywhy.core.verdict import Finding

NO_WHAT = Finding("what", 1, "Say what changed: a reader cannot tell without opening the diff.")

# The subject that GitHub's web editor offers names only a place. The classifier doubts it, but not enough to
# flag it. For the files left out here, the place says what changed.
_PLACE_ONLY = re.compile(
    r"(?i)(?:update[sd]?|edit(?:ed)?|modif(?:y|ied)|changed?) (?!\S*(?:lock|change|release|news|requirements|go\.sum))"
    r"(?:\S+\.[a-z]\w{0,5}|readme|dockerfile|makefile)"
)


def meaning_findings(message: Message, scores: Scores, thresholds: Thresholds, config: Config) -> list[Finding]:
    findings = []
    if config.rules.what and (lacks_what(scores, thresholds) or _names_only_a_place(message, scores)):
        findings.append(NO_WHAT)
    if (
        config.rules.why
        and lacks_why(scores, thresholds, config.strictness)
        and (config.strictness == "strict" or not message.references)
    ):
        question = "what was wrong before this fix" if is_fix(message) else "the problem solved, or what is gained"
        findings.append(Finding("why", message.body[0].number if message.body else 1, f"Say why: {question}."))
    return findings


def excusing_kinds(change: Change | None, config: Config) -> list[FileKind]:
    """The kinds of file changed, where they spare the commit a reason."""
    return [] if config.strictness == "strict" else routine_kinds(change or ())


def _names_only_a_place(message: Message, scores: Scores) -> bool:
    # The score keeps its say, so that a team can teach the model that such a subject is enough.
    return scores.what < EVEN.what and not message.body and bool(_PLACE_ONLY.fullmatch(message.summary[:300]))
