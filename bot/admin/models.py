"""The models with their scores, and which one is active."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.admin.access import notify
from bot.admin.paging import text_field
from bot.web.service import service
from saywhy.store import models, workers

blueprint = Blueprint("models", __name__, url_prefix="/models")


@blueprint.get("")
def show() -> str:
    database = service().database
    return render_template("admin/models.html", models=models.listed(database), workers=workers.alive(database))


@blueprint.post("/activate")
def activate() -> ResponseReturnValue:
    return _now_active(models.activate(service().settings, service().database, text_field("name")))


@blueprint.post("/rollback")
def rollback() -> ResponseReturnValue:
    return _now_active(models.rollback(service().settings, service().database))


def _now_active(model: models.Model) -> ResponseReturnValue:
    notify(f"{model.name} is active. Workers switch to it within seconds.")
    return redirect(url_for(".show"), 303)
