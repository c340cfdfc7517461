"""POST /webhook verifies a delivery, records its job and answers. The job itself runs in a worker."""

import hmac
import logging
import re
import tempfile
import uuid
from urllib.parse import unquote_to_bytes

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.exceptions import RequestEntityTooLarge

from bot.web.service import service
from bot.webhook.events import InstallationChange, Malformed, RepositoriesChanged, Withdrawn, read_event
from saywhy.service.credentials import webhook_secret
from saywhy.service.jobs import Job
from saywhy.service.logs import log_fields
from saywhy.store import installations, jobs, repositories

MAX_BODY_BYTES = 25 * 1024 * 1024

blueprint = Blueprint("webhook", __name__)
log = logging.getLogger(__name__)

_BYTES_IN_MEMORY = 1024 * 1024
_PLAIN_WORD = re.compile(r"[\w.:-]{1,100}", re.ASCII)
_FORM_PAYLOAD = re.compile(rb"(?:^|&)payload=([^&]*)")


@blueprint.post("/webhook")
def receive() -> ResponseReturnValue:
    event = request.headers.get("X-GitHub-Event", "")
    delivery_id = request.headers.get("X-GitHub-Delivery") or str(uuid.uuid4())
    status, outcome, detail = _answer(event, delivery_id)
    service().counters.count("deliveries", outcome)
    with log_fields(delivery=delivery_id[:100], event=event[:100], status=status):
        log.log(logging.INFO if status < 400 else logging.WARNING, "Delivery %s: %s", outcome, detail)
    return {"outcome": outcome, "detail": detail}, status


def _answer(name: str, delivery_id: str) -> tuple[int, str, str]:
    if (secret := webhook_secret(service().settings)) is None:
        return 503, "unconfigured", "no webhook secret is set, so no delivery can be verified"
    try:
        body = _verified_body(secret)
    except RequestEntityTooLarge:
        return 413, "oversized", "the body is over 25 MB"
    if body is None:
        return 401, "unsigned", "X-Hub-Signature-256 is missing or does not match the webhook secret"
    try:
        if not (_PLAIN_WORD.fullmatch(name) and _PLAIN_WORD.fullmatch(delivery_id)):
            raise Malformed("X-GitHub-Event and X-GitHub-Delivery must each be one plain word")
        event = read_event(name, delivery_id, _json_in(body))
    except Malformed as error:
        return 400, "malformed", str(error)
    if event is None:
        return 200, "ignored", "pong" if name == "ping" else "nothing to check"
    try:
        if isinstance(event, Job):
            service().enqueue(event)
        else:
            record_change(service().database, event)
    except (SQLAlchemyError, TimeoutError):
        log.exception("The database did not take a delivery")
        return 503, "unrecorded", "the database cannot be reached"
    return 202, "accepted", event.subject if isinstance(event, Job) else "recorded"


def _verified_body(secret: str) -> bytes | None:
    """Return the verified body. A large one stays on disk until then, so that unsigned requests cannot fill memory."""
    # Allow one extra byte, because a chunked body is truncated at the limit instead of being refused.
    request.max_content_length = MAX_BODY_BYTES + 1
    signature = hmac.new(secret.encode(), digestmod="sha256")
    with tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY) as body:
        while piece := request.stream.read(64 * 1024):
            signature.update(piece)
            body.write(piece)
            if body.tell() > MAX_BODY_BYTES:
                raise RequestEntityTooLarge
        given = request.headers.get("X-Hub-Signature-256", "")
        if not hmac.compare_digest(f"sha256={signature.hexdigest()}".encode(), given.encode()):
            return None
        body.seek(0)
        return body.read()


def _json_in(body: bytes) -> bytes:
    if request.mimetype != "application/x-www-form-urlencoded":
        return body
    if (field := _FORM_PAYLOAD.search(body)) is None:
        raise Malformed("a form body must have a `payload` field; send JSON as application/json")
    return unquote_to_bytes(field[1].replace(b"+", b" "))


def record_change(database: Engine, event: Withdrawn | InstallationChange | RepositoriesChanged) -> None:
    match event:
        case Withdrawn(job):
            jobs.cancel(database, job)
        case RepositoriesChanged(installation_id, repository_ids):
            repositories.request_verification(database, installation_id, repository_ids)
        case InstallationChange(installation_id, "created", account, repository_ids):
            installations.record(database, installation_id, account)
            repositories.request_verification(database, installation_id, repository_ids)
        case InstallationChange(installation_id, "deleted"):
            installations.remove(database, installation_id)
        case InstallationChange(installation_id, "suspend" | "unsuspend"):
            # These two can arrive in either order, or days late.
            installations.request_verification(database, installation_id)
