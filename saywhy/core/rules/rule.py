"""What a rule is. Each one carries its id, its option, its check and its fix."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from saywhy.core.change import Change
from saywhy.core.commit import Commit
from saywhy.core.config.options import Severity
from saywhy.core.message import Message, from_first_line, parse
from saywhy.core.scoring import ChangeScores, ChangeThresholds, Scores, Thresholds

if TYPE_CHECKING:  # These modules import the rules.
    from saywhy.core.config.schema import Config
    from saywhy.core.rewrite.draft import Draft
    from saywhy.core.verdict import Stage

Setting = TypeVar("Setting")


class _Given(NamedTuple):
    message: Message
    """The commit's message, or a suggestion for it."""
    commit: Commit
    config: "Config"
    stage: "Stage" = "landing"
    change: Change | None = None
    scores: Scores | None = None
    """None without the model, and for a language that it cannot read."""
    thresholds: Thresholds | None = None
    draft_text: str | None = None
    change_scores: ChangeScores | None = None
    """None wherever `scores` is, and with a model that reads only the text."""
    change_thresholds: ChangeThresholds | None = None
    exempt_from: frozenset[str] = frozenset()
    """The ids of the rules that the config exempts this commit from."""


class Context(_Given):
    """Everything that a rule can look at. It subclasses the tuple so that it can remember what many rules ask of it."""

    def applies(self, rule: "Rule[Any]") -> bool:
        return rule.id in self.config.rules_on and rule.id not in self.exempt_from

    @property
    def text(self) -> str:
        """The message exactly as it was written."""
        return self.commit.message if self.draft_text is None else self.draft_text

    @cached_property
    def lines(self) -> list[str]:
        """The lines of `text` from the subject on. In the hook they lack the trailing spaces that git will drop."""
        trailing = None if self.stage == "editing" else "\r"
        return [line.rstrip(trailing) for line in from_first_line(self.text).split("\n")]

    def about(self, draft: "Draft") -> "Context":
        """Return the context in which a suggestion for the same commit is checked."""
        text = draft.text
        return self if text == self.draft_text else self._replace(message=parse(text), draft_text=text)


class Problem(NamedTuple):
    """What a check reports. The assessor adds the rule's id and severity to make a finding of it."""

    message: str
    line: int = 1
    severity: Severity | None = None
    """Set only where the config gives this one problem a severity of its own."""


class Note(NamedTuple):
    """What a check reports in place of a problem, to say why the message passes."""

    text: str


class Rule(Struct, Generic[Setting], frozen=True, kw_only=True):
    id: str
    """Its key in the config, and its name in every report."""
    title: str
    """The fault in a few words, for a table of counts."""
    description: str
    """What the rule asks for and what its option means, for the JSON schema."""
    default: Setting
    """The setting when the config has none. A rule whose setting is false or empty does not run."""
    option: object = bool
    """The type of the setting, or None for a rule that cannot be configured."""
    severity: Severity = "error"
    """The severity when the config gives none."""
    of_form: bool = True
    """False for a rule about what the message says, as opposed to how it is laid out."""
    needs_model: bool = False
    """Whether it reads the scores. The model runs only when such a rule is on."""
    reads_change: "Callable[[Config], bool]" = lambda config: False
    """Whether it looks at the change even without the model, so that the diffs must be read."""
    order: int = 100
    """Findings are listed, and fixes applied, from the lowest number to the highest."""
    check: Callable[[Context], Iterable[Problem | Note]]
    is_final: bool = False
    """Whether it is checked before all others, so that its finding can be the only one."""
    fix: "Callable[[Draft, Context], Iterable[Draft]] | None" = None
    """Given a draft that fails the check, yields corrected drafts, best first."""
    is_fixed_last: bool = False
    """Whether its fix waits for all other fixes, because they change what it measures."""

    @property
    def key(self) -> str:
        """The name of its field in `config.rules`."""
        return self.id.replace("-", "_")
