"""A config together with where it came from, and what of it a public report must not show."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from saywhy.core.config.schema import Config
from saywhy.core.verdict import Verdict

_DEFAULTS = "the defaults"
_WITHHELD = "The organisation's config is private, so this rule is not quoted here. Run `saywhy check` to see it."


class LoadedConfig(NamedTuple):
    config: Config
    source: str = _DEFAULTS
    """The name by which a report calls the file or the files."""
    error: str | None = None
    """Why the config could not be used. `config` then holds only the mode."""
    is_unavailable: bool = False
    """Whether the error is that the organisation's file could not be read, as opposed to a fault in a file."""
    origins: Mapping[str, str] = {}
    """The file that each setting came from, by keys such as `rules.why`. A default has no entry."""
    private_texts: Mapping[str, tuple[str, ...]] = {}
    """The texts in each setting that came from a private repository. It is emptied where reports are not public."""

    @property
    def has_file(self) -> bool:
        return self.source != _DEFAULTS

    @property
    def enforces(self) -> bool:
        return self.config.mode == "enforce"

    @property
    def observes(self) -> bool:
        return self.config.mode == "observe"

    @property
    def guidelines(self) -> str | None:
        """The address of the team's guidelines, if a report may show it."""
        return None if "guidelines" in self.private_texts else self.config.guidelines

    def without_private_texts(self, verdict: Verdict) -> Verdict:
        """Reword the findings that would quote a private setting, and drop a suggestion that would."""
        if not (self.private_texts and verdict.findings):
            return verdict
        texts = [text for key, texts in self.private_texts.items() if key.startswith("rules.") for text in texts]

        def quotes(output: str) -> bool:
            return any(_has_words(output, text) and not _has_words(verdict.commit.message, text) for text in texts)

        # One rule of form can quote the setting of another, as `conventional` does the allowed types.
        findings = tuple(
            finding._replace(message=_WITHHELD)
            if f"rules.{finding.rule}" in self.private_texts or (finding.of_form and quotes(finding.message))
            else finding
            for finding in verdict.findings
        )
        if findings == verdict.findings and not (verdict.suggestion and quotes(verdict.suggestion.text)):
            return verdict
        return verdict._replace(findings=tuple(dict.fromkeys(findings)), suggestion=None)


def _has_words(text: str, words: str) -> bool:
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text))
