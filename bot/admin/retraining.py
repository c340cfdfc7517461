"""Ask for a retrain, and watch it. A worker does the work."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.web.service import service
from saywhy.errors import SaywhyError
from saywhy.store import labels, retrains

blueprint = Blueprint("retraining", __name__, url_prefix="/retrain")


@blueprint.get("")
def show(problem: str | None = None) -> str:
    database = service().database
    return render_template(
        "admin/retraining.html",
        problem=problem,
        runs=retrains.recent(database),
        labels=labels.count(database),
        least=labels.LEAST,
        has_worker=retrains.worker_alive(database),
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    try:
        retrains.ask(service().database, origin="admin")
    except SaywhyError as error:
        return show(str(error)), 409
    return redirect(url_for(".show"), 303)
