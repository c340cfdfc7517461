"""A flagged message in Markdown, for the check run, the review and the summary of an Actions job."""

from collections.abc import Sequence

from saywhy.core.message import parse
from saywhy.core.policy.description import new_paragraphs
from saywhy.core.policy.landing import Basis, Landing, SquashMessage
from saywhy.core.rules import RULES
from saywhy.core.verdict import Finding, Verdict
from saywhy.render.markdown import code, fence, paragraphs, plain

MAX_SUGGESTION_LENGTH = 4000
_MOST_FINDINGS = 6
_LANDED = "This commit has already landed on a protected branch, so its message has to stay as it is."
_BASES: dict[Basis, str] = {
    "config": "the config says so",
    "settings": "going by the repository's merge settings",
    "rulesets": "going by the branch's rulesets",
    "history": "going by how recent pull requests landed",
    "nothing": "nothing shows that this repository squashes",
}
_BODIES: dict[SquashMessage, str] = {
    "pr-body": "the description as its body",
    "commit-messages": "the commit messages as its body",
    "blank": "no body",
}


def section(verdict: Verdict, first: str | None = None) -> str:
    """Return a heading, what the message lacks, and the suggestion. `first` is a sentence to put before the rest."""
    text = suggested_text(verdict)
    return paragraphs(
        heading(verdict),
        advice_list(advice(verdict, first)),
        text and _suggestion_lead(verdict),
        text and (_squash_changes(verdict, text) or fence(text)),
        text and _remaining_faults(verdict),
    )


def heading(verdict: Verdict) -> str:
    return f"#### {_name(verdict)} {code(subject(verdict), 100)}"


def _name(verdict: Verdict) -> str:
    if verdict.commit.sha:
        return plain(short(verdict.commit.sha))
    if verdict.is_title:
        return "Pull request title"
    return "Squash message" if is_squash(verdict) else "Message"


def is_squash(verdict: Verdict) -> bool:
    """A predicted squash has no SHA and one parent. The parents of a message that was only typed are unknown."""
    return verdict.commit.sha is None and verdict.commit.parents == 1 and not verdict.is_title


def short(sha: str) -> str:
    return sha[:7]


def subject(verdict: Verdict) -> str:
    return parse(verdict.commit.message[:2000]).subject or "(empty)"


def advice(verdict: Verdict, first: str | None = None) -> list[str]:
    """Return what to do about a flagged message, as plain sentences. Errors come before warnings."""
    if verdict.has_landed and verdict.commit.sha:
        return [*_distinct([first, *map(_fault, verdict.findings)]), _LANDED]
    errors = [finding.message for finding in verdict.findings if finding.severity == "error"]
    warnings = [f"Optional: {finding.message}" for finding in verdict.findings if finding.severity == "warning"]
    return _distinct([first, *errors, *warnings])


def _fault(finding: Finding) -> str:
    """Name the fault without telling anyone to reword. A `match` finding is kept, because it holds the evidence."""
    return finding.message if finding.rule == "match" else f"{RULES[finding.rule].title}."


def _distinct(sentences: Sequence[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, sentences)))[:_MOST_FINDINGS]


def advice_list(sentences: Sequence[str]) -> str:
    return plain(sentences[0]) if len(sentences) == 1 else "\n".join(f"- {plain(sentence)}" for sentence in sentences)


def suggested_text(verdict: Verdict) -> str | None:
    """Return the suggestion's text, or None if there is none or it is too long to show whole."""
    if not verdict.suggestion:
        return None
    text = verdict.suggestion.text.strip()
    return text if len(_squash_changes(verdict, text) or text) <= MAX_SUGGESTION_LENGTH else None


def _squash_changes(verdict: Verdict, text: str) -> str:
    """Show only what is new in a squash message, whose body may be a long description."""
    if not is_squash(verdict):
        return ""
    title, added = parse(text).subject, new_paragraphs(text, verdict.commit.message)
    return paragraphs(
        paragraphs("**New title**", fence(title)) if title != parse(verdict.commit.message).subject else None,
        paragraphs("**Text to add**", fence(paragraphs(*added))) if added else None,
    )


def _suggestion_lead(verdict: Verdict) -> str:
    suggestion = verdict.suggestion
    assert suggestion
    # The name of a source is not user input, and "issue #12" should stay a link.
    source = f"{plain(suggestion.answered_by)}'s comment" if suggestion.answered_by else suggestion.source
    lead = f"Suggested, from {source}" if source else "Suggested"
    return f"{lead} (fill in the question in angle brackets):" if suggestion.has_placeholder else f"{lead}:"


def _remaining_faults(verdict: Verdict) -> str | None:
    """Say what is still wrong with a suggestion that was built from a comment."""
    if not (verdict.suggestion and verdict.suggestion.findings):
        return None
    sentences = _distinct([finding.message for finding in verdict.suggestion.findings])
    return f"This wording would still be flagged. {' '.join(map(plain, sentences))}"


def assumption(landing: Landing) -> str:
    """Return the sentence that says which merge method was assumed, and why."""
    basis = _BASES[landing.basis]
    if not landing.squash:
        return f"Assumed that each commit lands with its own message: {basis}."
    title = "the title" if landing.always_title else "the title (or the only commit's subject)"
    return (
        f"Assumed a squash merge: {basis}. Only the squash message was judged, "
        f"with {title} as its subject and {_BODIES[landing.message]}."
    )


def guidelines_link(address: str) -> str:
    """Return the link. The config allows no space, angle bracket or backslash in the URL, so it needs no escaping."""
    return f"See also [this project's guidelines for commit messages](<{address}>)."
