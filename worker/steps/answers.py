"""Turn what people wrote in `/saywhy why` and `/saywhy reword` into suggestions. No verdict changes because of one."""

from typing import NamedTuple

from saywhy.core.assessor import Assessor
from saywhy.core.message import parse
from saywhy.core.placeholders import PLACEHOLDER
from saywhy.core.policy.judging import change_of, judge_replacement
from saywhy.core.policy.plan import Plan
from saywhy.core.rewrite.answers import answered
from saywhy.core.verdict import Suggestion
from saywhy.store import decisions
from saywhy.store.verdicts import MAX_STORED_LENGTH, digest
from worker.result import Entry, Result
from worker.steps.facts import ApiFacts
from worker.steps.work import DAY, Work


class Answer(NamedTuple):
    by: str
    at: float
    message: str | None = None
    reason: str | None = None


def key_of(message: str, sha: str | None, patch_id: str | None) -> str:
    """Return an answer's key. It stays the same while a commit keeps its words and patch, or a squash its title."""
    message = message[:MAX_STORED_LENGTH]
    return f"{digest(message)}:{patch_id or sha}" if sha else decisions.title_key(message)


def load(work: Work, number: int) -> dict[str, Answer]:
    return work.state.get(f"answers:{number}", dict[str, Answer]) or {}


def save(work: Work, number: int, answers: dict[str, Answer]) -> None:
    work.state.put(f"answers:{number}", answers, work.context.settings.retention_days * DAY)


def with_answers(work: Work, facts: ApiFacts, result: Result, plan: Plan) -> Result:
    pull, config = plan.pull, result.loaded.config
    if not (pull and (answers := load(work, pull.number))):
        return result

    def with_answer(entry: Entry) -> Entry:
        verdict, commit = entry.verdict, entry.verdict.commit
        if entry.has_landed or not (answer := answers.get(key_of(commit.message, commit.sha, verdict.patch_id))):
            return entry
        message, change = parse(commit.message), change_of(commit, pull, facts)
        context = Assessor(config, None, plan.stage).context(message, commit, change)
        text = answered(verdict, answer.message, answer.reason, context)
        if verdict.is_title:
            text = parse(text).subject
        is_open = bool(PLACEHOLDER.search(text))
        findings = () if is_open else judge_replacement(verdict, text, plan, config, work.context.scorer(), facts)
        findings = result.loaded.without_private_texts(verdict._replace(findings=findings)).findings
        suggestion = Suggestion(text, has_placeholder=is_open, answered_by=answer.by, findings=findings)
        # What the commenter wrote is public already, but a fix of its form could quote a private setting.
        written = commit._replace(message=f"{commit.message}\n{answer.message}\n{answer.reason}")
        public = result.loaded.without_private_texts(verdict._replace(commit=written, suggestion=suggestion))
        return entry._replace(verdict=verdict._replace(suggestion=public.suggestion))

    return result._replace(entries=tuple(map(with_answer, result.entries)))
