"""Carry over a commit-check config: the TOML of version 2, or the list of checks of version 1."""

from typing import Any

from msgspec import convert

from saywhy.core.config.options import Severity
from saywhy.core.importers.conversion import Conversion, NotCarriedError
from saywhy.core.rules.conventional import CONVENTIONAL_TYPES

_DEFAULTS = {"conventional_commits": True, "subject_max_length": 80, "subject_min_length": 5}
_TYPES = [name for name in CONVENTIONAL_TYPES if name != "revert"]
# The list `warn` names a check by its id or by its name.
_IDS = {
    "message": "cc001",
    "subject_capitalized": "cc002",
    "subject_imperative": "cc003",
    "subject_max_length": "cc004",
    "subject_min_length": "cc005",
    "allow_merge_commits": "cc006",
    "allow_revert_commits": "cc007",
    "allow_empty_commits": "cc008",
    "allow_fixup_commits": "cc009",
    "allow_wip_commits": "cc010",
    "require_body": "cc011",
    "require_signed_off_by": "cc012",
}
_CHECK_OF_KEY = {
    "conventional_commits": "message",
    "message_pattern": "message",
    "author_email_pattern": "author_email",
}
_MERGE = r"^Merge ((remote-tracking )?branch(es)? '|(tag|commit)s? '|pull request #|[0-9a-f]{7,} into |\S+(://|@\S+:))"
_REVERT = '^Revert "'
_NOT_ABOUT_MESSAGES = "saywhy checks only commit messages"


def from_commit_check(settings: dict[str, Any]) -> Conversion:
    result = Conversion()
    commit: dict[str, Any] = {}
    warned: list[str] = []
    for key, value in settings.items():
        with result.carrying(key):
            if key == "commit":
                commit = convert(value, dict[str, Any])
            elif key == "warn":
                warned = [name.lower() for name in _texts(value)]
            elif key == "checks":
                _carry_checks(result, convert(value, list[dict[str, Any]]))
            else:
                raise NotCarriedError(
                    "the inherited config is not read" if key == "inherit_from" else _NOT_ABOUT_MESSAGES
                )
    if "checks" in settings:
        return result
    result.ignore["merges"] = False
    if commit.get("allow_merge_commits") is not False:
        result.skip("patterns", _MERGE)
    for key, value in (_DEFAULTS | commit).items():
        check = _CHECK_OF_KEY.get(key, key)
        with result.carrying(key):
            _carry(result, commit, key, value, "warning" if check in warned or _IDS.get(check) in warned else "error")
    return result


def _texts(value: Any) -> list[str]:
    items = value.split(",") if isinstance(value, str) else convert(value, list[str])
    return [item.strip() for item in items if item.strip()]


def _carry(result: Conversion, commit: dict[str, Any], key: str, value: Any, severity: Severity) -> None:
    is_conventional = commit.get("conventional_commits", True)
    match key, value:
        case "conventional_commits", True if not commit.get("message_pattern"):
            types = _texts(commit.get("allow_commit_types", _TYPES))
            result.constrain("type", severity, required=True, one_of=types, unless=_REVERT)
            result.constrain("description", severity, required=True, unless=_REVERT)
            advice = "Write one scope of letters, digits, dots, hyphens and underscores, or leave out the brackets."
            result.constrain("subject", severity, not_matches=r"^\w+\((\)|[^)]*[^\pL\pN_.)-])", advice=advice)
        case "message_pattern" | "author_email_pattern", str() if value.strip():
            result.constrain(
                "message" if key == "message_pattern" else "email", severity, matches=f"^(?:{value.strip()})"
            )
        case "subject_max_length" | "subject_min_length", _:
            result.constrain("subject", severity, **{key.removeprefix("subject_"): convert(value, int)})
        case "subject_capitalized", True:
            part = "description" if is_conventional else "subject"
            result.constrain(part, severity, matches=r"^\s*\p{Lu}", advice=f"Start the {part} with a capital letter.")
        case "subject_imperative", True:
            result.switch_on("verb-form", severity, "imperative")
            raise NotCarriedError("verb-form takes its place, but flags only the verbs that it knows")
        case "allow_merge_commits", False:
            result.constrain("subject", severity, not_matches="^Merge ", advice="Rebase in place of merging.")
        case "allow_revert_commits", False:
            result.constrain("subject", severity, not_matches="(?i)^revert ", advice="Reverts are not allowed here.")
        case "allow_empty_commits", False:
            result.constrain("subject", severity, required=True)
        case "allow_fixup_commits", False:
            result.switch_on("fixup", severity)
        case "allow_wip_commits", False:
            advice = "Finish the work, and drop the WIP mark."
            result.constrain("subject", severity, not_matches=r"(?i)^\s*(\[wip\]|wip\b)", advice=advice)
        case "require_body", True:
            result.constrain("body", severity, required=True, body_ends_at="end")
        case "require_signed_off_by", True:
            result.switch_on("signoff", severity)
        case "ignore_authors", _:
            for name in _texts(value):
                result.skip("authors", name)
        case ("allow_commit_types", _) | ("ai_attribution", "ignore") | (_, ""):
            pass
        case _, bool() if key in _IDS or key == "conventional_commits":
            pass  # switched off
        case _:
            raise NotCarriedError("saywhy has no rule like it")


def _carry_checks(result: Conversion, checks: list[dict[str, Any]]) -> None:
    for check in checks:
        name = str(check.get("check"))
        with result.carrying(name):
            if name not in ("message", "commit_signoff", "author_email"):
                raise NotCarriedError("saywhy has no rule like it")
            regex = convert(check.get("regex"), str)
            pattern = regex if name == "commit_signoff" else f"^(?:{regex})"
            advice = " ".join(convert(check.get("error", ""), str).split())[:500] or None
            result.constrain("email" if name == "author_email" else "message", "error", matches=pattern, advice=advice)
