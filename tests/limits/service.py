"""Trials of the receiver and the worker, for test_capped.py to run in a process of their own."""

import sys
from pathlib import Path


def webhook():
    from tests.bot.webhook.test_routes import Receiver

    with Path("/dev/zero").open("rb") as endless:
        chunked = {"wsgi.input": endless, "wsgi.input_terminated": True}
        answer = Receiver(Path.cwd()).client.post("/webhook", environ_overrides=chunked)
    print(answer.status_code, answer.json["outcome"])


def commits():
    from saywhy.classifier import load_scorer
    from saywhy.github.repository import MAX_COMMITS
    from tests.support.app import Service
    from tests.support.standin import StandIn

    with StandIn() as hub:
        repo = hub.repository("acme/widgets")
        app = Service(hub, repo, Path.cwd(), load_scorer())
        print(app.summary(app.opened(repo.open_pull(["word " * 200_000] * (MAX_COMMITS + 1)))))


if __name__ == "__main__":
    {"webhook": webhook, "commits": commits}[sys.argv[1]]()
