"""What route modules are written with. In a view, `g.hub` is the stand-in."""

from urllib.parse import urlencode

from flask import abort, g, jsonify, request


def needs(permission, level="read"):
    """Declare who may call a view: an App permission, "jwt" for the App itself, or None for anyone."""

    def declare(view):
        view.needs = (permission, level)
        return view

    return declare


def failure(status, message, headers=(), **fields):
    response = jsonify(message=message, status=str(status), **fields)
    response.status_code = status
    response.headers.update(dict(headers))
    return response


def refuse(status, message):
    abort(failure(status, message))


def require_access(installation):
    """Both a suspension and an IP allow list give 403, for a new token and for one that was issued earlier."""
    if installation in g.hub.suspended:
        refuse(403, "This installation has been suspended")
    if installation in g.hub.behind_allow_list:
        refuse(403, "The organization has an IP allow list enabled, and your IP address is not permitted.")


def invalid(problem):
    """Refuse a request that we should never have sent; the test then fails as the stand-in closes."""
    g.hub.violations.append(f"{request.method} {request.path}: {problem}")
    refuse(422, f"Validation Failed: {problem}")


def found(thing):
    return refuse(404, "Not Found") if thing is None else thing


def paged(items, render=lambda page: page):
    size = min(request.args.get("per_page", 30, int), 100)
    page = request.args.get("page", 1, int)
    response = jsonify(render(items[(page - 1) * size : page * size]))
    if page * size < len(items):
        link_next(response, page=page + 1)
    return response


def link_next(response, **parameters):
    query = urlencode({**request.args, **parameters})
    response.headers["Link"] = f'<{request.base_url}?{query}>; rel="next"'
