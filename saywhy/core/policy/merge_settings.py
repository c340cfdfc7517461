"""How a repository is set up to merge pull requests."""

import msgspec


class MergeSettings(msgspec.Struct, frozen=True, omit_defaults=True):
    """A repository's merge settings under GitHub's names. A field is None if the webhook did not include it."""

    allow_merge_commit: bool | None = None
    allow_rebase_merge: bool | None = None
    allow_squash_merge: bool | None = None
    squash_merge_commit_title: str | None = None
    squash_merge_commit_message: str | None = None
