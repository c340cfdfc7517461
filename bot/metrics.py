"""GET /metrics, for Prometheus. Every figure comes from the database, so it covers all processes."""

import itertools
from collections.abc import Iterator, Mapping

from flask import Blueprint, Response
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from sqlalchemy import Engine

from bot.insight_metrics import insight_metrics
from bot.web.auth import has_bearer_admin_token
from bot.web.service import service
from saywhy.store import counters, installations, jobs, workers

blueprint = Blueprint("metrics", __name__)

COUNTERS = {
    "deliveries": ("outcome", "Webhook deliveries"),
    "attempts": ("outcome", "Attempts at a job"),
    "pauses": ("cause", "Times that an installation was paused"),
    "redeliveries": ("event", "Missed deliveries that GitHub was asked to send again"),
}
HISTOGRAMS = {
    "attempt_seconds": "Time that an attempt took",
    "delivery_to_done_seconds": "Time from a delivery to the end of its job",
}


@blueprint.get("/metrics")
def metrics() -> ResponseReturnValue:
    if not has_bearer_admin_token():
        return {"detail": "send the admin token as a bearer token"}, 401, {"WWW-Authenticate": "Bearer"}
    service().counters.save(service().database)
    return Response(generate_latest(_DatabaseCollector(service().database)), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _DatabaseCollector(Collector):
    def __init__(self, database: Engine) -> None:
        self._database = database

    def collect(self) -> Iterator[Metric]:
        totals = counters.totals(self._database)
        for name, (label, meaning) in COUNTERS.items():
            counter = CounterMetricFamily(f"saywhy_{name}", meaning, labels=[label])
            for value, total in totals[name].items():
                counter.add_metric([value], total)
            yield counter
        for name, meaning in HISTOGRAMS.items():
            yield _histogram(f"saywhy_{name}", meaning, totals[name])

        backlog = jobs.backlog(self._database)
        states = GaugeMetricFamily("saywhy_jobs", "Jobs that are not done", labels=["state"])
        for state in ("queued", "running", "failed"):
            states.add_metric([state], getattr(backlog, state))
        yield states
        yield GaugeMetricFamily(
            "saywhy_oldest_due_job_seconds", "Longest wait for a free worker", backlog.oldest_due_seconds
        )
        causes = [installation.cause for installation in installations.held(self._database)]
        paused = GaugeMetricFamily("saywhy_paused_installations", "Installations whose jobs are held", labels=["cause"])
        for cause in ("rate_limit", "access_denied", "suspended"):
            paused.add_metric([cause], causes.count(cause))
        yield paused
        ready = sum(worker.model is not None for worker in workers.alive(self._database))
        yield GaugeMetricFamily("saywhy_workers", "Live workers with a model loaded", ready)
        yield from insight_metrics(self._database)


def _histogram(name: str, meaning: str, totals: Mapping[str, float]) -> Metric:
    counts = itertools.accumulate(totals.get(str(bound), 0) for bound in counters.BUCKETS)
    bounds = map(floatToGoString, counters.BUCKETS)
    return HistogramMetricFamily(name, meaning, list(zip(bounds, counts, strict=True)), totals.get("sum", 0))
