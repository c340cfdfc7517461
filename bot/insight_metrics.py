"""The counts of the Insights page, over all time, as Prometheus metrics."""

from collections.abc import Iterable

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from sqlalchemy import Engine

from saywhy.core.fates import ALL_RULES, FATES
from saywhy.store import insights

_BY_REPOSITORY = {
    "judged": (CounterMetricFamily, "messages_judged", "Messages judged"),
    "flagged": (CounterMetricFamily, "messages_flagged", "Messages that had a finding"),
    "pulls": (CounterMetricFamily, "pulls_checked", "Pull requests with a judged message"),
    "pulls_blockable": (CounterMetricFamily, "pulls_blockable", "Pull requests that enforce would have blocked"),
    "pulls_merged_blockable": (GaugeMetricFamily, "pulls_merged_blockable", "Those that were merged without a fix"),
}


def insight_metrics(database: Engine) -> Iterable[Metric]:
    """Render the metrics. Findings are a gauge, because a finding can move from one fate to another."""
    findings = GaugeMetricFamily("saywhy_findings", "Findings by their fate", labels=["repository", "rule", "fate"])
    families = {
        measure: kind(f"saywhy_{name}", meaning, labels=["repository"])
        for measure, (kind, name, meaning) in _BY_REPOSITORY.items()
    }
    for row in insights.by_repository_and_rule(database):
        if row.rule == ALL_RULES:
            for measure, family in families.items():
                family.add_metric([row.name], getattr(row, measure))
        else:
            for fate in FATES:
                if count := getattr(row, fate):
                    findings.add_metric([row.name, row.rule, fate], count)
    return [*families.values(), findings]
