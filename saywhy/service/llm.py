"""The optional OpenAI-compatible endpoint that words rewrites. Off unless set, because diffs are sent to it."""

import os
from typing import NamedTuple

from saywhy.background import Background
from saywhy.core.rewrite.case import Reworder
from saywhy.errors import SaywhyError

DEFAULT_TIMEOUT = 10.0
_LONGEST_ANSWER = 4000


class Endpoint(NamedTuple):
    url: str
    model: str
    key: str
    timeout: float

    def ask(self, instructions: str, request: str) -> str | None:
        # A socket's time-out restarts with each byte, so only a thread can bound the whole wait.
        answer = Background(lambda: self._complete(instructions, request), daemon=True)
        try:
            return answer.result(self.timeout)
        except (OSError, ValueError, LookupError, TypeError) as error:
            import logging  # here, as every commit hook imports this module

            log = logging.getLogger(__name__)
            log.warning("The language model gave no answer (%s); using the plain rewrite", type(error).__name__)
            return None

    def _complete(self, instructions: str, request: str) -> str:
        import requests

        response = requests.post(
            f"{self.url.rstrip('/')}/chat/completions",
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            json={
                "model": self.model,
                "messages": [
                    {"role": "system", "content": instructions},
                    {"role": "user", "content": request},
                ],
                "temperature": 0,
                "max_tokens": 200,
            },
            timeout=self.timeout,
            allow_redirects=False,
        )
        response.raise_for_status()
        return str(response.json()["choices"][0]["message"]["content"][:_LONGEST_ANSWER])


def reworder_from_environment() -> Reworder | None:
    url = os.environ.get("SAYWHY_LLM_URL")
    if not url:
        return None
    timeout = os.environ.get("SAYWHY_LLM_TIMEOUT") or DEFAULT_TIMEOUT
    try:
        seconds = float(timeout)
    except ValueError:
        seconds = 0
    if not 0 < seconds < float("inf"):
        raise SaywhyError(f"SAYWHY_LLM_TIMEOUT must be a number of seconds above 0, not {timeout!r}")
    if not url.strip().lower().startswith(("http://", "https://")):
        raise SaywhyError("SAYWHY_LLM_URL must be an address that starts with https:// or http://")
    return Endpoint(url, os.environ.get("SAYWHY_LLM_MODEL", ""), os.environ.get("SAYWHY_LLM_KEY", ""), seconds).ask
