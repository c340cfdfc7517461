"""Record a check in the store without running a job."""

from saywhy.store import checks
from saywhy.store.verdicts import DecidedVerdict


def record_check(database, job, judged, **details):
    """Each of `judged` is a Verdict, or a DecidedVerdict."""
    decided = [
        item if isinstance(item, DecidedVerdict) else DecidedVerdict(item, has_error=item.has_error) for item in judged
    ]
    details = {"head_sha": "0" * 40, "mode": "advise", "model": "saywhy-0a1b2c3d", **details}
    checks.record(database, job, checks.CheckRecord(judged=decided, **details))
