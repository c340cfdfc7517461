"""Where the App is installed, and whose corrections may reach the shared model."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select

from bot.admin.access import notify
from bot.admin.paging import number_field, paged, text_field
from bot.web.service import service
from saywhy.store.installations import share_corrections
from saywhy.store.schema import installations, labels

blueprint = Blueprint("installations", __name__, url_prefix="/installations")

_INSTALLED = select(installations).filter_by(removed_at=None)


@blueprint.get("")
def show() -> str:
    labelled = select(func.count(labels.c.digest.distinct())).where(labels.c.installation_id == installations.c.id)
    query = _INSTALLED.add_columns(labelled.scalar_subquery().label("labelled"))
    page = paged(service().database, query.order_by(func.lower(installations.c.account), installations.c.id))
    return render_template("admin/installations.html", page=page)


@blueprint.post("/share")
def share() -> ResponseReturnValue:
    database, allowed = service().database, text_field("share") == "yes"
    with database.connect() as connection:
        row = connection.execute(_INSTALLED.filter_by(id=number_field("id"))).first()
    if row is None:
        abort(404, "There is no such installation.")
    share_corrections(database, row.id, allowed)
    notify(
        f"The next retrain will use the corrections of {row.account}."
        if allowed
        else f"The next retrain will leave out the corrections of {row.account}. "
        "A model keeps what it has already learnt; to undo that, activate an earlier one."
    )
    return redirect(url_for(".show", page=number_field("page")), 303)
