"""Check a request against GitHub's own description of its API, which is fetched once and never committed."""

import fcntl
import functools
import json
import re
import subprocess
import tarfile
import tempfile
from pathlib import Path

from jsonschema import Draft4Validator

from tests.support import ROOT

PACKAGE = "@octokit/openapi@24.0.0"
CACHED = ROOT / ".cache" / "github-requests-24.0.0.json"


def problems(method, route, query, body):
    """What is wrong with a request to `route`, a Flask rule. Nothing for a valid request."""
    operation = operations().get(f"{method} {re.sub('<[^>]+>', '{}', route)}")
    if operation is None:
        return ["no such operation"]
    found = []
    for name, value in query.items():
        if (schema := operation["query"].get(name)) is None:
            found.append(f"unknown parameter {name}")
        else:
            typed = int(value) if schema.get("type") == "integer" and value.isdigit() else value
            found += [error.message for error in Draft4Validator(schema).iter_errors(typed)]
    if (schema := operation["body"]) and (body is not None or operation["needs_body"]):
        found += [error.message[-200:] for error in Draft4Validator(schema).iter_errors(body)]
        if "properties" in schema:
            found += [f"unknown field {name}" for name in body or () if name not in schema["properties"]]
    return found


@functools.cache
def operations():
    CACHED.parent.mkdir(exist_ok=True)
    with CACHED.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not CACHED.exists():
            partial = CACHED.with_suffix(".partial")
            partial.write_text(json.dumps(_requests_of(_download())))
            partial.rename(CACHED)
    return json.loads(CACHED.read_text())


def _download():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", PACKAGE], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            return json.load(archive.extractfile("package/generated/api.github.com.json"))


def _requests_of(description):
    """Only the requests' schemas, as plain JSON Schema: a twentieth of the whole, and quick to load."""

    def plain(node):
        if isinstance(node, list):
            return [plain(item) for item in node]
        if not isinstance(node, dict):
            return node
        if isinstance(node.get("$ref"), str):
            return plain(functools.reduce(dict.get, node["$ref"].split("/")[1:], description))
        notes = ("description", "example")
        node = {key: plain(value) for key, value in node.items() if key not in notes or isinstance(value, dict)}
        return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") is True else node

    requests = {}
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            body = plain(operation.get("requestBody", {}))
            parameters = plain(operation.get("parameters", []))
            requests[f"{method.upper()} {re.sub('{[^}]+}', '{}', path)}"] = {
                "query": {item["name"]: item["schema"] for item in parameters if item["in"] == "query"},
                "body": body.get("content", {}).get("application/json", {}).get("schema"),
                "needs_body": body.get("required", False),
            }
    return requests
