"""The optional OpenAI-compatible endpoint that words suggestions. It is off unless set, because it is sent diffs."""

import os
from typing import TYPE_CHECKING, Any

from saywhy.background import Background
from saywhy.core.rewrite.case import Reworder
from saywhy.errors import SaywhyError

if TYPE_CHECKING:
    from requests import Response

DEFAULT_TIMEOUT = 10.0
_LONGEST_ANSWER = 4000
_LONGEST_ERROR = 300
_SHORTEST_ECHO = 24
_REASONING_TOKENS = 4000
"""Endpoints that want `max_completion_tokens` count the model's reasoning against it."""


class EndpointError(Exception):
    """The endpoint refused a request, or its answer has no text."""


class Endpoint:
    def __init__(self, url: str, model: str, key: str, timeout: float) -> None:
        self._url = f"{url.rstrip('/')}/chat/completions"
        self._model = model
        self._key = key
        self._timeout = timeout
        self._options: dict[str, int] = {"temperature": 0, "max_tokens": 200}

    def ask(self, instructions: str, request: str) -> str | None:
        """Return the model's answer, or log why there is none."""
        # A socket's timeout restarts with each byte, so the total wait can only be limited with a thread.
        answer = Background(lambda: self._complete(instructions, request), daemon=True)
        try:
            return answer.result(self._timeout)
        except EndpointError as error:
            cause = str(error)
        except TimeoutError:
            cause = f"it took longer than {self._timeout:g} seconds"
        except (OSError, ValueError) as error:
            cause = f"the request failed with {type(error).__name__}"  # its text may hold the address and a password
        import logging  # This import is late, because every commit hook imports this module.

        logging.getLogger(__name__).warning("The language model gave no answer, so it is not used: %s", cause)
        return None

    def _complete(self, instructions: str, request: str) -> str:
        import requests

        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": request}]
        while True:
            response = requests.post(
                self._url,
                headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
                json={"model": self._model, "messages": messages, **self._options},
                timeout=self._timeout,
                allow_redirects=False,
            )
            if response.status_code not in (400, 422) or not self._options:
                break
            self._options = _without_rejected(self._options, response.text)
        if response.status_code != 200:
            raise EndpointError(f"HTTP {response.status_code}: {self._error_of(response, request)}")
        try:
            return str(response.json()["choices"][0]["message"]["content"][:_LONGEST_ANSWER])
        except (ValueError, LookupError, TypeError):
            raise EndpointError(f"its reply holds no message: {self._error_of(response, request)}") from None

    def _error_of(self, response: "Response", request: str) -> str:
        """Return the endpoint's error message without the key, and cut it where it starts to quote the request."""
        from difflib import SequenceMatcher

        try:
            text = _message_in(response.json())
        except ValueError:
            text = response.text
        text = " ".join((text.replace(self._key, "[key]") if self._key else text)[:_LONGEST_ERROR].split())
        matches = SequenceMatcher(None, text, " ".join(request.split()), autojunk=False).get_matching_blocks()
        end = min((match.a for match in matches if match.size >= _SHORTEST_ECHO), default=len(text))
        return "".join(filter(str.isprintable, text[:end])).strip() or "no reason was given"


def _without_rejected(options: dict[str, int], error: str) -> dict[str, int]:
    """Return the options to try next. An error that names none of them may be about any."""
    kept = {name: value for name, value in options.items() if name not in error}
    if kept == options:
        return {}
    if "max_tokens" in options and "max_completion_tokens" in error:
        kept["max_completion_tokens"] = _REASONING_TOKENS
    return kept


def _message_in(error: Any) -> str:
    """Find the text in the forms that servers give their errors, such as `{"error": {"message": ...}}`."""
    if isinstance(error, list):
        return _message_in(error[0]) if error else ""
    if isinstance(error, dict):
        return next((_message_in(error[key]) for key in ("error", "message", "detail", "msg") if error.get(key)), "")
    return str(error)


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
