"""The Models page: the models with their scores, and which one is active."""

from flask import Blueprint, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.admin.fields import text_field
from bot.admin.notices import redirect_with_notice
from bot.web.service import service
from saywhy.store import models, workers

blueprint = Blueprint("models", __name__, url_prefix="/models")


@blueprint.get("")
def show() -> str:
    database = service().database
    return render_template(
        "admin/models.html",
        models=models.listed(database),
        previous=models.previous(database),
        workers=workers.alive(database),
    )


@blueprint.post("/activate")
def activate() -> ResponseReturnValue:
    return _now_active(models.activate(service().settings, service().database, text_field("name")))


@blueprint.post("/rollback")
def rollback() -> ResponseReturnValue:
    return _now_active(models.rollback(service().settings, service().database, to=text_field("to") or None))


def _now_active(model: models.StoredModel) -> ResponseReturnValue:
    return redirect_with_notice(url_for(".show"), f"{model.name} was activated. Workers switch to it within seconds.")
