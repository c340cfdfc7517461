"""The labelling rubric: the meaning of each mark that the classifier learns."""

from typing import NamedTuple


class Level(NamedTuple):
    meaning: str
    example: str = ""


class Question(NamedTuple):
    mark: str
    asks: str
    levels: tuple[Level, ...]
    """The levels in order of their value, from 0."""


GROUND_RULES = (
    "Read as a capable engineer who is new to the project, sees no diff and opens no link. Every human "
    "language is as good as another. Length, capitals, tense, prefixes and trailers earn and cost nothing, "
    "though a prefix may tell you which part was changed. For what and why, 2 or 3 is a yes."
)

QUESTIONS = (
    Question(
        "what",
        "Could you say what this commit changes?",
        (
            Level("No clue at all", "Apply feedback"),
            Level("Only a place, or only an action", "Edit main.go"),
            Level("The kind of change and its object, loosely", "Rework the scheduler"),
            Level("One definite thing, and what was done to it", "Gzip rotated access logs"),
        ),
    ),
    Question(
        "why",
        "Does it tell you the problem, the purpose or the effect?",
        (
            Level("No reason; a link or issue number is none", "Add a CSV view, see #52"),
            Level("A hint, a circle, or more of what and how", "Fix the sort order"),
            Level("A short but real reason, or a symptom", "Fix hang on a closed pipe"),
            Level("Spelt out: what was wrong, or is gained", "Pool sockets; we ran out"),
        ),
    ),
    Question(
        "routine",
        "Is all of it housekeeping that needs no reason?",
        (
            Level("No, only in part, or too vague to know", "Repair the flaky test"),
            Level(
                "Yes: wording, spelling or docs; formatting or lint; a version, release or changelog; "
                "dependencies; translations; dead code or dead links; licence years or credits; "
                "generated files; new tests; a first commit"
            ),
        ),
    ),
)

CHANGE_RULES = (
    "Now read the diff too, as the project's maintainer: you are busy, you want a history that still helps in two "
    "years, and you do not want contributors bothered for nothing."
)

CHANGE_QUESTIONS = (
    Question(
        "need",
        "Whatever the message says, does this change call for a reason?",
        (
            Level("No, it is housekeeping", "spelling, new tests, a release"),
            Level("Hardly: its purpose is plain from what it is", "a new option, a simple fix"),
            Level("Yes: the code cannot tell a reader why", "a new default, a pin, a revert"),
            Level("Yes, and a mistake here would be expensive", "a check off, a broken API"),
        ),
    ),
    Question(
        "match",
        "Is the message true to the diff? One that claims nothing gets 3.",
        (
            Level("No: it tells of work that is not there"),
            Level("It hides or plays down something large", "new logic, called a typo"),
            Level("Yes, apart from a small extra or a slip"),
            Level("Yes, counting the tests and docs it brings"),
        ),
    ),
    Question(
        "speak",
        "Would you want a bot to ask the author for a better message?",
        (
            Level("No, that would be noise"),
            Level("Either way is fine"),
            Level("Yes, or a reader will be lost or misled"),
        ),
    ),
)

HARD_CASES = (
    '"Because" and "so that" count only if the words after them tell you something.',
    'Terse housekeeping such as "v2.1.0" or "Correct a typo" gets 2 for what; "Tidy up" gets 1.',
    "A revert has the what of the subject it quotes, and a why only if it adds a reason for reverting.",
    "A symptom with no change named gets 1 or 2 for what, and 2 for why.",
    "Fixing tests, changing CI, silencing compiler warnings, renaming, and a release that lists its "
    "features are not routine.",
    'Mark routine whatever the other two are: "Edit README" is what 1, routine 1.',
    "For speak, a reference to an issue does as well as a reason.",
    "If you see only part of a diff, give match 0 or 1 only for what you do see.",
)


def describe(question: Question) -> list[str]:
    """Return one line for each value, highest first."""
    return [
        f"{value}  {level.meaning:<45}{level.example and f'“{level.example}”'}"
        for value, level in reversed(list(enumerate(question.levels)))
    ]


def full_text() -> str:
    parts = []
    for introduction, questions in ((GROUND_RULES, QUESTIONS), (CHANGE_RULES, CHANGE_QUESTIONS)):
        parts.append(introduction)
        parts += ["\n".join([f"{question.mark}: {question.asks}", *describe(question)]) for question in questions]
    parts.append("\n".join(f"- {case}" for case in HARD_CASES))
    return "\n\n".join(parts)
