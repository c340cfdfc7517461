"""The settings that a repository can choose. The published JSON schema is generated from these types."""

from collections.abc import Iterable
from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from saywhy.core.config.patterns import compile_pattern, matches_any
from saywhy.core.scoring import Strictness

CONFIG_PATHS = (".github/saywhy.yml", ".github/saywhy.yaml")

Columns = Annotated[int, Meta(ge=20, le=1000)]
Text = Annotated[str, Meta(min_length=1, max_length=500)]
Texts = Annotated[tuple[Text, ...], Meta(max_length=200)]

CONVENTIONAL_TYPES = (
    "feat",
    "fix",
    "docs",
    "style",
    "refactor",
    "perf",
    "test",
    "build",
    "ci",
    "chore",
    "revert",
)


class Section(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    pass


class Rules(Section, frozen=True):
    """Each rule is switched on with true and off with false; some take a value in place of true."""

    what: Annotated[bool, Meta(description="The message says what changed.")] = True
    why: Annotated[bool, Meta(description="The message says why.")] = True
    subject_length: Annotated[
        bool | Columns, Meta(description="Display columns of the subject; true is 72, or 70 when strict.")
    ] = True
    blank_line: Annotated[bool, Meta(description="A blank line follows the subject.")] = True
    verb_form: Annotated[
        bool | Literal["imperative", "past"],
        Meta(description="The subject's verb; true lets both the imperative and the past pass."),
    ] = True
    wip: Annotated[bool, Meta(description="No unfinished commit lands.")] = True
    fixup: Annotated[bool, Meta(description="No commit that should be folded into another lands.")] = True
    body_width: Annotated[bool | Columns, Meta(description="Display columns of a body line; true is 72.")] = False
    full_stop: Annotated[bool, Meta(description="The subject does not end in a full stop.")] = False
    conventional: Annotated[
        bool | Annotated[Texts, Meta(min_length=1)],
        Meta(description="The subject follows Conventional Commits; a list names the allowed types."),
    ] = False
    signoff: Annotated[bool, Meta(description="The message has a Signed-off-by trailer.")] = False
    ticket: Annotated[
        bool | Text,
        Meta(description="The message refers to an issue; a text is the RE2 expression that it must contain."),
    ] = False


class Merge(Section, frozen=True):
    """How pull requests land; auto lets the App find out."""

    method: Annotated[
        Literal["auto", "commits", "squash"], Meta(description="Judge each commit, or the squash message.")
    ] = "auto"
    squash_title: Annotated[
        Literal["auto", "pr-title", "commit-or-pr-title"], Meta(description="The subject of a squash commit.")
    ] = "auto"
    squash_message: Annotated[
        Literal["auto", "pr-body", "commit-messages", "blank"],
        Meta(description="The body of a squash commit."),
    ] = "auto"


class Ignore(Section, frozen=True):
    """What is skipped. Names match without regard to case, with * and ? as wildcards."""

    authors: Annotated[Texts, Meta(description="Logins, names or e-mail addresses.")] = ()
    branches: Annotated[Texts, Meta(description="Branch names.")] = ()
    labels: Annotated[Texts, Meta(description="Labels of pull requests.")] = ()
    patterns: Annotated[Texts, Meta(description="RE2 expressions, searched for in the whole message.")] = ()

    def ignores_author(self, *names: str) -> bool:
        return any(matches_any(name, self.authors) for name in names if name)

    def ignores_branch(self, name: str) -> bool:
        return matches_any(name, self.branches)

    def ignores_labels(self, names: Iterable[str]) -> bool:
        return any(matches_any(name, self.labels) for name in names)

    def ignores_message(self, text: str) -> bool:
        return any(compile_pattern(pattern)(text) for pattern in self.patterns)


class Config(Section, frozen=True):
    """The contents of .github/saywhy.yml."""

    mode: Annotated[Literal["advise", "enforce"], Meta(description="Whether a flagged message fails the check.")] = (
        "advise"
    )
    strictness: Annotated[Strictness, Meta(description="How much a message must say.")] = "balanced"
    rules: Rules = Rules()
    merge: Merge = Merge()
    ignore: Ignore = Ignore()

    def at_strictness(self, strictness: Strictness | None) -> "Config":
        """The same config at another strictness; None keeps its own."""
        return structs.replace(self, strictness=strictness or self.strictness)

    @property
    def subject_limit(self) -> int | None:
        return _limit(self.rules.subject_length, 70 if self.strictness == "strict" else 72)

    @property
    def body_limit(self) -> int | None:
        return _limit(self.rules.body_width, 72)

    @property
    def conventional_types(self) -> tuple[str, ...]:
        """Empty when the rule is off."""
        types = self.rules.conventional
        return CONVENTIONAL_TYPES if types is True else types or ()


def _limit(setting: bool | int, default: int) -> int | None:
    return default if setting is True else setting or None
