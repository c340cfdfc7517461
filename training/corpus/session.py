"""The state of a labelling session, apart from how it is drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from training.corpus.labels import LabelFile
from training.corpus.records import MARKS, Record
from training.corpus.rubric import QUESTIONS, Question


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
    def question(self) -> Question:
        return QUESTIONS[len(self.answers)]

    def answer(self, value: int) -> None:
        """Answer the open question; the last answer saves the message. A value off its scale is ignored."""
        if self.current is None or value >= len(self.question.levels):
            return
        answers = [*self.answers, value]
        if len(answers) < len(QUESTIONS):
            self.answers = answers
            return
        self.labels.refresh()
        before = self.labels.get(self.current)
        self.labels.mark(msgspec.structs.replace(self.current, **dict(zip(MARKS, answers, strict=True))))
        self.labels.save()
        self._advance(_Step(saved=True, before=before))

    def skip(self) -> None:
        if self.current is not None:
            self._advance(_Step(saved=False))

    def undo(self) -> None:
        """Take back the last mark of this message or, if it has none, the whole of the one before."""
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
