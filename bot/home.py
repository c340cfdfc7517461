"""The front page: what saywhy is, how far set-up has got, and where to go. It is public, so it names no account."""

from flask import Blueprint, render_template

from bot.setup import link
from bot.setup.progress import saved_registration
from bot.web.page import serve_pages
from bot.web.service import service
from saywhy.store import counters, listings, workers

blueprint = Blueprint("home", __name__)
serve_pages(blueprint)


@blueprint.get("/")
def show(notice: str | None = None) -> str:
    settings, database = service().settings, service().database
    registration = saved_registration(settings)
    earlier = registration.earlier_deliveries if registration else {}
    outcomes = {outcome for outcome, count in delivery_counts().items() if count > earlier.get(outcome, 0)}
    return render_template(
        "home.html",
        notice=notice,
        is_registered=not link.is_open(settings),
        install_url=registration and registration.install_url,
        is_installed=listings.any_installed(database) and (not registration or "accepted" in outcomes),
        has_delivery=bool(outcomes & {"accepted", "ignored"}),
        has_wrong_signature="unsigned" in outcomes,
        has_worker=any(worker.model for worker in workers.alive(database)),
    )


def delivery_counts() -> dict[str, float]:
    """Return the number of deliveries by outcome, including those that this process has not saved yet."""
    service().counters.save(service().database)
    return counters.totals(service().database)["deliveries"]
