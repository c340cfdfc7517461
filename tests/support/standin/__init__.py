"""A stand-in for GitHub's REST API on loopback, as strict as the real one about what we send.

with StandIn() as hub:
    repo = hub.repository("acme/widgets")
    pull = repo.open_pull(["fix stuff"])
    delivery = hub.delivery("pull_request", webhooks.pull_request(pull))
"""

from tests.support.standin import webhooks
from tests.support.standin.server import StandIn
from tests.support.standin.world import Commit, Pull, Repository, changed

__all__ = ["Commit", "Pull", "Repository", "StandIn", "changed", "webhooks"]
