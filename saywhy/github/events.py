"""The webhooks that the App acts on. GitHub adds events and actions over time, so others are ignored."""

import re
from collections.abc import Iterable

ACTIONS: dict[str, tuple[str | None, ...]] = {
    "pull_request": (
        *("opened", "synchronize", "reopened", "edited", "ready_for_review", "closed"),
        # A label can switch the check off and on, and fewer rules apply to a draft.
        *("labeled", "unlabeled", "converted_to_draft"),
    ),
    "push": (None,),
    "merge_group": ("checks_requested", "destroyed"),
    "check_run": ("rerequested", "requested_action"),
    "check_suite": ("rerequested",),
    "issue_comment": ("created",),
    "installation": ("created", "deleted", "suspend", "unsuspend"),
    "installation_repositories": ("added", "removed"),
}

CHECK_NAME = "saywhy"
_NUMBER = re.compile(r"[1-9][0-9]{0,8}")


def run_id_for(numbers: Iterable[int]) -> str:
    """Return the external id of the check run that pull requests with one head share.

    It shows the first one's verdict.
    """
    return ",".join(map(str, numbers))


def pulls_of_run(external_id: str | None) -> list[int]:
    """Return the numbers that `run_id_for` joined. A merge group's run has none."""
    names = (external_id or "").split(",")
    return [int(name) for name in names] if all(_NUMBER.fullmatch(name) for name in names) else []


def is_wanted(event: str, action: str | None) -> bool:
    return action in ACTIONS.get(event, ())
