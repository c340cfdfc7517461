"""The baseline for the receiver: a Flask route that only checks the signature."""

import hmac
import os

from flask import Flask, request

app = Flask(__name__)
_SECRET = os.environ["SAYWHY_WEBHOOK_SECRET"].encode()


@app.post("/webhook")
def receive() -> tuple[str, int]:
    expected = f"sha256={hmac.digest(_SECRET, request.get_data(), 'sha256').hex()}"
    return "", 202 if hmac.compare_digest(expected, request.headers["X-Hub-Signature-256"]) else 401
