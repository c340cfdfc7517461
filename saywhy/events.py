"""The webhooks that the App acts on. GitHub adds events and actions over time, so any other is no error."""

ACTIONS: dict[str, tuple[str | None, ...]] = {
    "pull_request": (
        *("opened", "synchronize", "reopened", "edited", "ready_for_review", "closed"),
        # A label can switch the check off and on, and a draft is judged more mildly.
        *("labeled", "unlabeled", "converted_to_draft"),
    ),
    "push": (None,),
    "merge_group": ("checks_requested", "destroyed"),
    "check_run": ("rerequested", "requested_action"),
    "check_suite": ("rerequested",),
    "issue_comment": ("created",),
    "installation": ("created", "deleted", "suspend", "unsuspend"),
    "installation_repositories": ("removed",),
}

CHECK_NAME = "saywhy"


def is_wanted(event: str, action: str | None) -> bool:
    return action in ACTIONS.get(event, ())
