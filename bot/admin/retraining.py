"""The Retraining page: ask for a retrain, and watch it. A worker does the work."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.admin.notices import redirect_with_notice
from bot.web.auth import has_bearer_admin_token
from bot.web.service import service
from saywhy.errors import TRAIN_EXTRA, SaywhyError
from saywhy.store import labels, retrains

blueprint = Blueprint("retraining", __name__, url_prefix="/retrain")


@blueprint.get("")
def show() -> str:
    database = service().database
    return render_template(
        "admin/retraining.html",
        runs=retrains.recent(database),
        labels=labels.count(database),
        least=labels.LEAST,
        has_worker=retrains.worker_alive(database),
        train_extra=TRAIN_EXTRA,
    )


@blueprint.post("")
def start() -> ResponseReturnValue:
    try:
        retrains.ask(service().database, origin="admin")
    except SaywhyError as error:
        if has_bearer_admin_token():
            raise  # a script reads the status code
        # After a second click, the page shows the retrain that the first click started.
        if not isinstance(error, retrains.UnderWay):
            return redirect_with_notice(url_for(".show"), str(error), "bad")
    return redirect(url_for(".show"), 303)
