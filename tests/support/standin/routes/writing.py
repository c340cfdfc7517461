"""Check runs, statuses, reviews and comments, with the limits that GitHub enforces but does not describe."""

from flask import Blueprint, g, request

from tests.support.standin.replies import found, invalid, needs, paged, refuse
from tests.support.standin.server import REPOSITORY
from tests.support.standin.world import account, ids

routes = Blueprint("writing", __name__)


def size(text):
    try:
        return len(text.encode())
    except UnicodeEncodeError:
        invalid("text is not valid Unicode")


def check_fields():
    fields = request.get_json()
    for name in ("summary", "text"):
        if size(fields.get("output", {}).get(name, "")) > 65535:
            invalid(f"{name} exceeds a maximum bytesize of 65535")
    return {**fields, "status": "completed"} if "conclusion" in fields else fields


def written_by_app(pull):
    if pull.locked:
        refuse(403, "Unable to create comment because issue is locked.")
    return {"id": next(ids), "user": account(f"{g.hub.slug}[bot]"), "body": comment_body()}


def comment_body():
    body = request.get_json().get("body", "")
    if not size(body.strip()) or len(body) > 65536:
        invalid("Body is blank or too long (maximum is 65536 characters)")
    return body


def known(repo, sha):
    return sha if sha in repo.commits else refuse(422, f"No commit found for SHA: {sha}")


@routes.post(f"{REPOSITORY}/check-runs")
@needs("checks", "write")
def create_check_run(repo):
    app = {"id": g.hub.app_id, "client_id": g.hub.client_id, "slug": g.hub.slug}
    run = {"id": next(ids), "status": "queued", "external_id": "", "app": app, **check_fields()}
    known(repo, run["head_sha"])
    repo.check_runs.append(run)
    return run, 201


@routes.patch(f"{REPOSITORY}/check-runs/<int:run_id>")
@needs("checks", "write")
def update_check_run(repo, run_id):
    run = found(next((run for run in repo.check_runs if run["id"] == run_id), None))
    if run["app"]["id"] != g.hub.app_id:
        invalid("the check run belongs to another App")
    if run.get("conclusion") not in (None, check_fields().get("conclusion", run.get("conclusion"))):
        invalid("GitHub may not let a completed run's conclusion change")
    run.update(check_fields())
    return run


@routes.get(f"{REPOSITORY}/commits/<sha>/check-runs")
@needs("checks")
def check_runs(repo, sha):
    known(repo, sha)
    runs = [run for run in reversed(repo.check_runs) if run["head_sha"] == sha]
    runs = [run for run in runs if request.args.get("check_name", run["name"]) == run["name"]]
    if request.args.get("filter") != "all":
        runs = list({(run["app"]["id"], run["name"]): run for run in reversed(runs)}.values())
    return paged(runs, lambda page: {"total_count": len(runs), "check_runs": page})


@routes.post(f"{REPOSITORY}/statuses/<sha>")
@needs("statuses", "write")
def create_status(repo, sha):
    status = {"id": next(ids), **request.get_json()}
    description = status.get("description") or ""
    if size(description) and (len(description) > 140 or max(description) > "\uffff"):
        invalid("description is over 140 characters, or has 4-byte Unicode")
    if len(repo.statuses[known(repo, sha)]) >= 1000:
        invalid("This SHA and context has reached the maximum number of statuses.")
    repo.statuses[sha].append(status)
    return status, 201


@routes.patch(f"{REPOSITORY}/pulls/<int:number>")
@needs("pull_requests", "write")
def update_pull(repo, number):
    pull, fields = found(repo.pulls.get(number)), request.get_json()
    if len(fields.get("title", "")) > 256 or len(fields.get("body", "")) > 65536:
        refuse(422, "The title or the body is too long")
    pull.title, pull.body = fields.get("title", pull.title), fields.get("body", pull.body)
    return pull.json()


@routes.get(f"{REPOSITORY}/pulls/<int:number>/reviews")
@needs("pull_requests")
def reviews(repo, number):
    return paged(found(repo.pulls.get(number)).reviews)


@routes.post(f"{REPOSITORY}/pulls/<int:number>/reviews")
@needs("pull_requests", "write")
def create_review(repo, number):
    pull = found(repo.pulls.get(number))
    state = {"COMMENT": "COMMENTED", None: "PENDING"}.get(request.get_json().get("event"), "OTHER")
    pull.reviews.append({**written_by_app(pull), "state": state})
    return pull.reviews[-1]


@routes.put(f"{REPOSITORY}/pulls/<int:number>/reviews/<int:review_id>")
@needs("pull_requests", "write")
def update_review(repo, number, review_id):
    review = found(next((item for item in found(repo.pulls.get(number)).reviews if item["id"] == review_id), None))
    if review["user"]["login"] != f"{g.hub.slug}[bot]":
        invalid("the review is somebody else's")
    review["body"] = comment_body()
    return review


@routes.get(f"{REPOSITORY}/issues/<int:number>/comments")
@needs("pull_requests")
def comments(repo, number):
    return paged(found(repo.pulls.get(number)).comments)


@routes.post(f"{REPOSITORY}/issues/<int:number>/comments")
@needs("pull_requests", "write")
def create_comment(repo, number):
    pull = found(repo.pulls.get(number))
    pull.comments.append(written_by_app(pull))
    return pull.comments[-1], 201
