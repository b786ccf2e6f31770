"""Which alerts a destination is due. It follows from the archive and the receipts, so a missed run loses none."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import get_args

from msgspec.structs import replace

from tracker.config.settings import AlertRule
from tracker.model.changes import Change
from tracker.model.lists import group
from tracker.model.news import Group, correction, gravity, groups_among
from tracker.model.value import digest
from tracker.notify import thresholds
from tracker.notify.alert import OPENINGS, Alert, Sort, Told
from tracker.notify.costs import costs
from tracker.notify.news import News, status_ending

COOLDOWN = timedelta(hours=24)  # for each threshold rule and subject
REMINDER = timedelta(days=7)  # between two alerts on the same trouble
BEGINNING = datetime.fromisoformat("0001-01-01T00:00:00Z")


def due(news: News, destination: str, told: Told, since: datetime | None) -> list[Alert]:
    """Return what a destination lacks, in the order of a digest."""
    alerts = {alert.id: alert for alert in follow_ups(news, told)}
    for rule in news.settings.alerts:
        start = min(filter(None, (since, news.state.routes.get(rule.route(destination)))), default=None)
        if destination in rule.to and start:
            alerts |= {one.id: one for one in chosen(news, rule, told) if one.time >= start or one.id in told.owed}
    lacking = (with_costs(news, destination, alert) for alert in alerts.values() if not told.has(alert))
    return with_groups(sorted(lacking, key=digest_order))


def with_costs(news: News, destination: str, alert: Alert) -> Alert:
    """Each rule that covers the change has its say, whichever of them chose it."""
    if not (change := alert.change) or alert.sort == "correction":
        return alert
    rules = (rule for rule in news.settings.alerts if destination in rule.to and news.matches(rule, change))
    return replace(alert, costs=tuple(dict.fromkeys(cost for rule in rules for cost in costs(news, rule, change))))


def with_groups(alerts: list[Alert]) -> list[Alert]:
    """A group is made of what this destination is due of one vendor's news from one run."""
    runs = group((alert for alert in alerts if alert.sort in OPENINGS), lambda one: (one.vendor, one.time, one.sort))
    groups: dict[str, Group | None] = {}
    for run in runs.values():
        found = groups_among(alert.change for alert in run if alert.change)
        groups |= {alert.id: found.get(alert.change.id) for alert in run if alert.change}
    return [replace(alert, group=groups.get(alert.id)) for alert in alerts]


def follow_ups(news: News, told: Told) -> Iterator[Alert]:
    """Yield what is due whatever the rules say now: corrections of what was sent, and what could not be sent."""
    for change in news.changes:
        if change.status in ("reverted", "retracted"):
            if told.knows_of(change):
                text = correction(news.source(change).vendor_name, change, change.history[-1])
                yield news.alert(change, "correction", f"Correction: {text}")
        elif any(f"{id}-{status_ending(change)}" in told.owed for id in (change.id, *change.aliases)):
            yield announce(news, change)


def chosen(news: News, rule: AlertRule, told: Told) -> Iterator[Alert]:
    if rule.health:
        return health(news, rule, told)
    if rule.below is not None or rule.undercut:
        crossed = (*thresholds.below(news, rule), *thresholds.undercuts(news, rule))
        return (alert for alert in crossed if news.now - told.topics.get(alert.topic, BEGINNING) >= COOLDOWN)
    return (announce(news, change) for change in news.changes if news.matches(rule, change) and is_sure(rule, change))


def is_sure(rule: AlertRule, change: Change) -> bool:
    likely = rule.unconfirmed is not None and change.confidence >= rule.unconfirmed
    return change.status == "confirmed" or (change.status == "pending" and likely and not change.review)


def announce(news: News, change: Change) -> Alert:
    sort: Sort = "unconfirmed" if change.status == "pending" else "change"
    return news.alert(change, sort, OPENINGS[sort] + news.sentence(change))


def health(news: News, rule: AlertRule, told: Told) -> Iterator[Alert]:
    for code, source, text in news.troubles:
        known, topic = news.state.sources.get(source or ""), digest([code, source])[:16]
        last = told.topics.get(topic, BEGINNING)
        if (known is None or news.covers(rule, known.source)) and news.now - last >= REMINDER:
            id, vendor = f"health-{digest([topic, last])[:16]}", known.source.vendor_name if known else ""
            yield Alert(id, "health", news.today, text, vendor, news.link("status/"), topic=topic)


def digest_order(alert: Alert) -> tuple[object, ...]:
    return get_args(Sort).index(alert.sort), gravity(alert.change) if alert.change else (), alert.id
