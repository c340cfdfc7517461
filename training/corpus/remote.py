"""Connect the corpus commands to GitHub's REST API."""

import os
import time

from saywhy.github.client import Client
from saywhy.github.history import HistoryReader
from saywhy.render.progress import say
from saywhy.service.settings import Settings


def connect() -> HistoryReader:
    token = os.environ.get("GITHUB_TOKEN", "").strip() or None
    if token is None:
        say("GITHUB_TOKEN is not set. GitHub allows 60 requests an hour without a token, and 5,000 with one.")
    return HistoryReader(Client.with_token(Settings.from_environment().github_api_url, token), _wait)


def _wait(seconds: float, cause: str) -> None:
    say(f"{cause}; going on at {time.strftime('%H:%M:%S', time.localtime(time.time() + seconds))}.")
    time.sleep(seconds)
