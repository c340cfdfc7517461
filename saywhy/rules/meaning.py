"""The `what` and `why` rules: what the classifier's scores mean for one message."""

from saywhy.config import Config
from saywhy.gaps import is_fix
from saywhy.message import Message
from saywhy.scoring import Scores, Thresholds, lacks_what, lacks_why
from saywhy.verdict import Finding

NO_WHAT = Finding("what", 1, "Say what changed: a reader cannot tell without opening the diff.")


def meaning_findings(message: Message, scores: Scores, thresholds: Thresholds, config: Config) -> list[Finding]:
    findings = []
    if config.rules.what and lacks_what(scores, thresholds):
        findings.append(NO_WHAT)
    if (
        config.rules.why
        and lacks_why(scores, thresholds, config.strictness)
        and (config.strictness == "strict" or not message.references)
    ):
        question = "what was wrong before this fix" if is_fix(message) else "the problem solved, or what is gained"
        findings.append(Finding("why", message.body[0].number if message.body else 1, f"Say why: {question}."))
    return findings
