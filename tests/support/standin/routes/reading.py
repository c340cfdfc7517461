"""Commits, pull requests, files and settings."""

import base64

from flask import Blueprint, g, jsonify, request

from tests.support.standin.replies import found, link_next, needs, paged, refuse
from tests.support.standin.server import REPOSITORY

routes = Blueprint("reading", __name__)


def as_json(things):
    return [thing.json() for thing in things]


def files_of(commits):
    return list({file["filename"]: file for commit in commits for file in commit.files}.values())


def shown_commits(pull):
    stale = pull.repo.stale_heads.get(pull.number)
    return pull.repo.between(pull.base, stale) if stale else pull.commits


def readable(repo):
    """Set `repo.details["blocked"]` to 451 or 403 for a repository that was taken down."""
    if status := repo.details.get("blocked"):
        refuse(status, "Repository access blocked")
    return repo


@routes.get(REPOSITORY)
@needs("metadata")
def repository(repo):
    return readable(repo).json()


@routes.get(f"{REPOSITORY}/commits")
@needs("contents")
def commits(repo):
    if not readable(repo).commits:
        refuse(409, "Git Repository is empty.")
    start = found(repo.resolve(request.args.get("sha", repo.default_branch)))
    return paged(repo.between(None, start)[::-1], as_json)


@routes.get(f"{REPOSITORY}/commits/<ref>")
@needs("contents")
def commit(repo, ref):
    commit = repo.commits[repo.resolve(ref) or refuse(422, f"No commit found for SHA: {ref}")]
    page, files = request.args.get("page", 1, int), commit.files[:3000]
    response = jsonify({**commit.json(), "files": files[(page - 1) * 300 : page * 300]})
    if len(files) > page * 300:
        link_next(response, page=page + 1)
    return response


@routes.get(f"{REPOSITORY}/compare/<path:ends>")
@needs("contents")
def compare(repo, ends):
    base, head = (found(repo.resolve(end)) for end in ends.split("..."))
    if not repo.ancestry(base) & repo.ancestry(head):
        refuse(404, "No common ancestor")
    commits = repo.between(base, head)
    files = {"files": files_of(commits)[:300]} if request.args.get("page", "1") == "1" else {}

    def render(page):
        return {"total_commits": len(commits), "commits": as_json(page), **files}

    return paged(commits, render) if request.args else render(commits[-250:])


@routes.get(f"{REPOSITORY}/commits/<sha>/pulls")
@needs("pull_requests")
def pulls_of_commit(repo, sha):
    def holds(pull):
        shas = [commit.sha for commit in pull.commits]
        return sha == pull.merge_commit_sha or (sha in shas and (pull.merge_commit_sha or not pull.fork))

    return paged([pull for pull in repo.pulls.values() if holds(pull)], as_json)


@routes.get(f"{REPOSITORY}/pulls")
@needs("pull_requests")
def pulls(repo):
    def matches(pull):
        owner = pull.author if pull.fork else repo.name.partition("/")[0]
        facts = {"head": f"{owner}:{pull.branch}", "base": pull.base}
        in_state = request.args.get("state", "open") in (pull.state, "all")
        return in_state and all(request.args.get(name, value) == value for name, value in facts.items())

    return paged([pull for pull in reversed(repo.pulls.values()) if matches(pull)], as_json)


@routes.get(f"{REPOSITORY}/pulls/<int:number>")
@needs("pull_requests")
def pull(repo, number):
    pull = found(repo.pulls.get(number))
    shown, commits = pull.json(), shown_commits(pull)
    shown["head"]["sha"] = repo.stale_heads.get(number, pull.head)
    return {**shown, "commits": len(commits), "changed_files": len(files_of(commits))}


@routes.get(f"{REPOSITORY}/pulls/<int:number>/commits")
@needs("pull_requests")
def pull_commits(repo, number):
    return paged(shown_commits(found(repo.pulls.get(number)))[:250], as_json)


@routes.get(f"{REPOSITORY}/pulls/<int:number>/files")
@needs("pull_requests")
def pull_files(repo, number):
    return paged(files_of(found(repo.pulls.get(number)).commits)[:3000])


@routes.get(f"{REPOSITORY}/issues/<int:number>")
@needs("issues")
def issue(repo, number):
    if pull := repo.pulls.get(number):
        return {"number": number, "title": pull.title, "body": pull.body, "pull_request": {}}
    if number in repo.transferred:
        home, new_number = repo.transferred[number]
        g.location = f"{g.hub.url}/repos/{home.name}/issues/{new_number}"
        refuse(301, "Moved Permanently")
    title, body = found(repo.issues.get(number))
    return {"number": number, "title": title, "body": body}


@routes.get(f"{REPOSITORY}/contents/<path:path>")
@needs("contents")
def contents(repo, path):
    if inside := {name.split("/")[path.count("/") + 1] for name in repo.files if name.startswith(f"{path}/")}:
        paths = [f"{path}/{name}" for name in sorted(inside)]
        return [{"type": "file" if name in repo.files else "dir", "path": name} for name in paths]
    data = found(repo.files.get(path))
    data = data.encode() if isinstance(data, str) else data
    inline = {"encoding": "base64", "content": base64.encodebytes(data).decode()}
    too_big = {"encoding": "none", "content": ""}
    return {"type": "file", "path": path, "size": len(data), **(inline if len(data) <= 2**20 else too_big)}


@routes.get(f"{REPOSITORY}/branches/<path:branch>")
@needs("contents")
def branch(repo, branch):
    found(repo.branches.get(branch))
    return {"name": branch, "protected": branch in repo.protected, "commit": {"sha": repo.branches[branch]}}


@routes.get(f"{REPOSITORY}/rules/branches/<path:branch>")
@needs("metadata")
def rules(repo, branch):
    return paged(repo.rules)


@routes.get(f"{REPOSITORY}/collaborators/<login>/permission")
@needs("metadata")
def permission(repo, login):
    return {"permission": repo.permissions.get(login, "read")}
