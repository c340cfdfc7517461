"""The labelling rubric: the meaning of each mark that the classifier learns."""

from typing import NamedTuple


class Level(NamedTuple):
    meaning: str
    examples: tuple[str, ...]


class Question(NamedTuple):
    mark: str
    asks: str
    levels: tuple[Level, ...]
    """By value, from 0."""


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
            Level("No clue at all", ("stuff", "oops", "Apply feedback")),
            Level("A place with no action, or an action with no place", ("Edit main.go", "Tidy up")),
            Level("The kind of change and its object, loosely", ("Rework the scheduler", "v2.1.0")),
            Level("One definite thing, and what was done to it", ("Gzip rotated access logs",)),
        ),
    ),
    Question(
        "why",
        "Does it tell you the problem, the purpose or the effect?",
        (
            Level("No reason; a link or an issue number is not one", ("Add a CSV view (#52)",)),
            Level("A hint, a circular reason, or just more on what and how", ("Fix the sort order",)),
            Level("A short but real reason, or the fault's symptom", ("Fix hang on a closed pipe",)),
            Level("A reason spelt out: what was wrong, or what is gained", ("Pool sockets: we ran out at noon",)),
        ),
    ),
    Question(
        "routine",
        "Is all of it housekeeping that needs no reason?",
        (
            Level("No, only in part, or too vague to know", ("Repair the flaky test", "Tidy up")),
            Level(
                "Yes: wording, spelling or docs; formatting or lint; a version, release or changelog; "
                "dependencies; translations; dead code or dead links; licence years or credits; "
                "generated files; new tests; a first commit",
                (),
            ),
        ),
    ),
)

HARD_CASES = (
    '"Because" and "so that" count only if the words after them tell you something.',
    "A revert has the what of the subject it quotes, and a why only if it adds a reason for reverting.",
    "A symptom with no change named gets 1 or 2 for what, and 2 for why.",
    "Mending tests, changing CI, silencing compiler warnings, renaming, and a release that lists its "
    "features are not routine.",
    'Mark routine whatever the other two are: "Edit README" is what 1, routine 1.',
)


def describe(question: Question) -> list[str]:
    """One line for each value, highest first."""
    return [
        f"{value}  {level.meaning}" + "".join(f"  “{example}”" for example in level.examples)
        for value, level in reversed(list(enumerate(question.levels)))
    ]


def full_text() -> str:
    parts = [GROUND_RULES]
    parts += ["\n".join([f"{question.mark}: {question.asks}", *describe(question)]) for question in QUESTIONS]
    parts.append("\n".join(f"- {case}" for case in HARD_CASES))
    return "\n\n".join(parts)
