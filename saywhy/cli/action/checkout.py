"""Fetch the commits that an event names and that actions/checkout left out."""

from saywhy import git
from saywhy.errors import SaywhyError

FULL_CHECKOUT = "Give actions/checkout `fetch-depth: 0`."


def require(*shas: str) -> None:
    if git.work_tree() is None:
        raise SaywhyError("There is no repository here. Run actions/checkout before saywhy.")
    if missing := [sha for sha in shas if not (sha and obtain(sha))]:
        raise SaywhyError(f"The history of {missing[0][:8]} is not here and could not be fetched. {FULL_CHECKOUT}")


def branch_tip(name: str) -> str | None:
    ref = f"refs/remotes/origin/{name}"
    if git.ask("check-ref-format", ref) is None or not obtain(ref, f"+refs/heads/{name}:{ref}"):
        return None
    return git.git("rev-parse", "--verify", ref)


def obtain(revision: str, refspec: str | None = None) -> bool:
    """Return whether a commit is here with all of its history, after a fetch if it was not."""
    shallow = git.git("rev-parse", "--is-shallow-repository") == "true"
    if not shallow and git.ask("cat-file", "-e", f"{revision}^{{commit}}") is not None:
        return True
    options = ["--quiet", "--no-tags", "--no-recurse-submodules", *(["--unshallow"] if shallow else [])]
    return git.ask("fetch", *options, "origin", refspec or revision) is not None
