"""The settings that a repository can choose. The published JSON schema is generated from these types."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import UNSET, Meta, UnsetType, defstruct, structs

from saywhy.core.config.options import RE2, Section, Severity, Text, Texts
from saywhy.core.config.patterns import compile_pattern, matches_any
from saywhy.core.rules import RULES
from saywhy.core.rules.body import body_limit
from saywhy.core.rules.format import constraints_on
from saywhy.core.rules.meaning import WHY
from saywhy.core.rules.rule import Rule, Setting
from saywhy.core.rules.subject import subject_limit
from saywhy.core.scoring import Strictness

CONFIG_PATHS = (".github/saywhy.yml", ".github/saywhy.yaml")
ORGANISATION_REPOSITORY = ".github"

Mode = Literal["observe", "advise", "enforce"]
_Extends = Annotated[
    Text,
    Meta(pattern=r"^(\w[\w.-]*/)?\.github$(?!\n)", title="the owner's .github repository, as in acme/.github"),
]
_Address = Annotated[
    Text, Meta(pattern=r"^https?://[^\s<>\\\x00-\x1f]+$(?!\n)", title="an address that starts with https://")
]


def _section(name: str, doc: str, fields: Iterable[tuple[str, Any, Any]]) -> type:
    return defstruct(name, fields, bases=(Section,), module=__name__, namespace={"__doc__": doc})


class Exemption(Section, frozen=True):
    """A commit that matches any of these lists is exempt from the rule."""

    types: Annotated[Texts, Meta(description="The type in `type(scope): description`.")] = ()
    authors: Annotated[Texts, Meta(description="Logins, names or e-mail addresses.")] = ()


class PathExemption(Exemption, frozen=True):
    """A commit that matches any of these lists is exempt from the rule."""

    paths: Annotated[Texts, Meta(description="Files or folders. Every changed file must match one.")] = ()


if TYPE_CHECKING:

    class Rules(Section, frozen=True):
        """Its fields come from the registry, so typed code reads them with `Config.setting`."""

    class Severities(Section, frozen=True):
        """Its fields come from the registry, so typed code reads them with `Config.severity_of`."""

    class Exemptions(Section, frozen=True):
        """Its fields come from the registry, so typed code reads them with `Config.exemptions`."""

else:
    Rules = _section(
        "Rules",
        "True switches a rule on, and false off. Some rules take a value in place of true.",
        (
            (rule.key, Annotated[rule.option, Meta(description=rule.description)], rule.default)
            for rule in RULES.values()
            if rule.option
        ),
    )
    Severities = _section(
        "Severities",
        "Only an error can fail a check. The key default sets the severity of every rule that is not named.",
        (
            (key, Severity | UnsetType, UNSET)
            for key in ("default", *(rule.key for rule in RULES.values() if rule.option))
        ),
    )
    # A final rule is checked before the change is read, so it has no exemption by path.
    Exemptions = _section(
        "Exemptions",
        "The commits to which a single rule does not apply.",
        (
            (rule.key, Exemption, Exemption()) if rule.is_final else (rule.key, PathExemption, PathExemption())
            for rule in RULES.values()
            if rule.option
        ),
    )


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
    check_title: Annotated[bool, Meta(description="Check the form of the title even where it does not land.")] = False


class Ignore(Section, frozen=True):
    """What is skipped. Names match without regard to case, with * and ? as wildcards."""

    authors: Annotated[Texts, Meta(description="Logins, names or e-mail addresses.")] = ()
    branches: Annotated[Texts, Meta(description="Branch names.")] = ()
    labels: Annotated[Texts, Meta(description="Labels of pull requests.")] = ()
    patterns: Annotated[Texts, RE2, Meta(description="RE2 expressions, searched for in the whole message.")] = ()
    bots: Annotated[bool, Meta(description="Bots other than coding agents, and messages that tools write.")] = True
    merges: Annotated[bool, Meta(description="Merge commits.")] = True
    reverts: Annotated[bool, Meta(description="Reverts whose subject git or Gerrit wrote.")] = True

    def ignores_author(self, *names: str) -> bool:
        return any(matches_any(name, self.authors) for name in names if name)

    def ignores_branch(self, name: str) -> bool:
        return matches_any(name, self.branches)

    def ignores_labels(self, names: Iterable[str]) -> bool:
        return any(matches_any(name, self.labels) for name in names)

    def ignores_message(self, text: str) -> bool:
        return any(compile_pattern(pattern)(text) for pattern in self.patterns)


class Config(Section, frozen=True, dict=True):  # The dict holds the cached properties.
    """The contents of .github/saywhy.yml."""

    extends: Annotated[_Extends | None, Meta(description="Start from the organisation's config.")] = None
    mode: Annotated[Mode, Meta(description="Record findings, also report them, or also fail on errors.")] = "advise"
    strictness: Annotated[Strictness, Meta(description="How much a message must say.")] = "balanced"
    guidelines: Annotated[_Address | None, Meta(description="Your guidelines, to which reports link.")] = None
    reason_in_description: Annotated[bool, Meta(description="Accept a reason in the pull request's description.")] = (
        False
    )
    rules: Rules = Rules()
    severity: Severities = Severities()
    merge: Merge = Merge()
    ignore: Ignore = Ignore()
    exempt: Exemptions = Exemptions()
    agents: Annotated[
        Texts, Meta(description="Accounts to judge although they are bots, besides the known coding agents.")
    ] = ()

    def at_strictness(self, strictness: Strictness | None) -> "Config":
        """Return this config with another strictness, or unchanged for None."""
        return structs.replace(self, strictness=strictness or self.strictness)

    def setting(self, rule: Rule[Setting]) -> Setting:
        setting: Setting = self._settings.get(rule.id, rule.default)
        return setting

    @cached_property
    def rules_on(self) -> frozenset[str]:
        """The ids of the rules that are switched on."""
        return frozenset(rule.id for rule in RULES.values() if self.setting(rule))

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return {rule.id: getattr(self.rules, rule.key) for rule in RULES.values() if rule.option}

    def severity_of(self, rule: Rule[Any]) -> Severity:
        named, default = getattr(self.severity, rule.key, None), getattr(self.severity, "default", None)
        return (named or default or rule.severity) if rule.option else rule.severity

    def with_rules(self, **settings: Any) -> "Config":
        """Return the same config with other settings for some rules, as in `with_rules(why=False)`."""
        return structs.replace(self, rules=structs.replace(self.rules, **settings))

    def before_pull_request(self) -> "Config":
        """Return the config for a commit whose reason may yet be given in a description, so that `why` only warns."""
        if not self.reason_in_description:
            return self
        return structs.replace(self, severity=structs.replace(self.severity, **{WHY.key: "warning"}))

    @cached_property
    def exemptions(self) -> dict[str, Exemption]:
        """The exemptions that are set, by the ids of their rules."""
        found = ((rule.id, getattr(self.exempt, rule.key)) for rule in RULES.values() if rule.option)
        return {rule: exemption for rule, exemption in found if any(structs.astuple(exemption))}

    @property
    def exempts_paths(self) -> bool:
        return any(isinstance(each, PathExemption) and each.paths for each in self.exemptions.values())

    @property
    def subject_limit(self) -> int | None:
        """The length that a suggested subject must keep to."""
        limits = [subject_limit(self), *(each.max_length for each in constraints_on("subject", self))]
        return min(filter(None, limits), default=None)

    @property
    def body_limit(self) -> int | None:
        """The width at which a suggested body is wrapped."""
        limits = [body_limit(self), *(getattr(each, "max_line_length", None) for each in constraints_on("body", self))]
        return min(filter(None, limits), default=None)
