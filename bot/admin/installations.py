"""The Installations page: where the App is installed, and whose corrections may reach the shared model."""

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue

from bot.admin.fields import number_field, page_number, text_field
from bot.admin.notices import redirect_with_notice
from bot.web.service import service
from saywhy.store import listings
from saywhy.store.installations import share_corrections

blueprint = Blueprint("installations", __name__, url_prefix="/installations")


@blueprint.get("")
def show() -> str:
    page = listings.installation_page(service().database, page_number())
    return render_template("admin/installations.html", page=page)


@blueprint.post("/share")
def share() -> ResponseReturnValue:
    database, installation_id, allowed = service().database, number_field("id") or 0, text_field("share") == "yes"
    if (account := listings.account_of(database, installation_id)) is None:
        abort(404, "There is no such installation.")
    share_corrections(database, installation_id, allowed)
    return redirect_with_notice(
        url_for(".show", page=number_field("page")),
        f"The next retrain will use the corrections of {account}."
        if allowed
        else f"The next retrain will leave out the corrections of {account}. "
        "A model keeps what it has already learnt; to undo that, activate an earlier one.",
    )
