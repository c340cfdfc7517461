"""The state of a labelling session. `screen.py` draws it."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from training.corpus.labels import LabelFile
from training.corpus.records import Record
from training.corpus.rubric import CHANGE_QUESTIONS, QUESTIONS, Question


class _Step(NamedTuple):
    saved: bool
    before: Record | None = None


class Session:
    def __init__(self, queue: Sequence[Record], labels: LabelFile) -> None:
        self.queue = queue
        self.labels = labels
        self.answers: list[int] = []
        """The marks given so far to the current message."""
        self._steps: list[_Step] = []

    @property
    def position(self) -> int:
        return len(self._steps)

    @property
    def saved(self) -> int:
        return sum(step.saved for step in self._steps)

    @property
    def current(self) -> Record | None:
        return self.queue[self.position] if self.position < len(self.queue) else None

    @property
    def questions(self) -> tuple[Question, ...]:
        """Return the questions. Those about the text come first, and are answered before the diff is shown."""
        return QUESTIONS + CHANGE_QUESTIONS if self.current and self.current.diff is not None else QUESTIONS

    @property
    def question(self) -> Question:
        return self.questions[len(self.answers)]

    @property
    def shows_diff(self) -> bool:
        return len(self.answers) >= len(QUESTIONS)

    def answer(self, value: int) -> None:
        """Answer the current question, and save the message after the last one.

        A value outside the scale is ignored.
        """
        if self.current is None or value >= len(self.question.levels):
            return
        answers = [*self.answers, value]
        if len(answers) < len(self.questions):
            self.answers = answers
            return
        self.labels.refresh()
        before = self.labels.get(self.current)
        marks = {question.mark: answer for question, answer in zip(self.questions, answers, strict=True)}
        self.labels.mark(msgspec.structs.replace(self.current, **marks))
        self.labels.save()
        self._advance(_Step(saved=True, before=before))

    def skip(self) -> None:
        if self.current is not None:
            self._advance(_Step(saved=False))

    def undo(self) -> None:
        """Undo the last mark of this message. If it has none, undo all marks of the previous message."""
        if self.answers:
            self.answers.pop()
        elif self._steps:
            if self._steps[-1].saved:
                self.labels.refresh()
                self.labels.put(self.queue[self.position - 1], self._steps[-1].before)
                self.labels.save()
            self._steps.pop()

    def _advance(self, step: _Step) -> None:
        self._steps.append(step)
        self.answers = []
