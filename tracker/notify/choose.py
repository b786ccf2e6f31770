"""Which alerts a destination is due. It follows from the archive and the receipts, so a missed run loses none."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cached_property
from typing import get_args

import msgspec

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.settings import AlertRule, Settings
from tracker.model.changes import Change
from tracker.model.findings import PRICE_MOVES, SEVERITIES
from tracker.model.health import FAILURES_FOR_ALARM, Health
from tracker.model.money import Price, format_amount
from tracker.model.news import correction, gravity, sentence
from tracker.model.runs import Source
from tracker.model.text import fold
from tracker.model.value import digest
from tracker.notify.alert import Alert, Sort, Told

COOLDOWN = timedelta(hours=24)  # for each threshold rule and subject
REMINDER = timedelta(days=7)  # between two words of the same trouble
BEGINNING = datetime.fromisoformat("0001-01-01T00:00:00Z")
PRICED = (*PRICE_MOVES, "promotion_started", "promotion_ended")


class Chooser:
    def __init__(self, archive: Archive, settings: Settings, now: datetime, since: datetime | None = None) -> None:
        self.archive, self.settings, self.now, self.since = archive, settings, now, since
        self.state = archive.state()
        self.changes = [change for change in archive.changes() if not change.backfilled]
        self.listed_as = {entry.source.vendor: entry.vendor.id for entry in identify(settings, self.state)}

    def due(self, destination: str, told: Told) -> list[Alert]:
        """Return what a destination lacks, in the order of a digest."""
        alerts = {alert.id: alert for alert in (*self.corrections(told), *self.owed(told))}
        for rule in self.settings.alerts:
            start = min(filter(None, (self.since, self.state.routes.get(rule.route(destination)))), default=None)
            if destination in rule.to and start:
                chosen = (alert for alert in self.chosen_by(rule, told) if alert.time >= start or alert.id in told.owed)
                alerts |= {alert.id: alert for alert in chosen}
        return sorted((alert for alert in alerts.values() if not told.has(alert)), key=digest_order)

    def chosen_by(self, rule: AlertRule, told: Told) -> Iterator[Alert]:
        if rule.health:
            yield from self.troubles(rule, told)
        elif rule.below is not None or rule.undercut:
            crossings = (*self.below(rule, rule.below), *(self.undercuts(rule) if rule.undercut else ()))
            yield from (alert for alert in crossings if self.now - told.topics.get(alert.topic, BEGINNING) >= COOLDOWN)
        else:
            for change in filter(lambda change: self.matches(rule, change), self.changes):
                eager = rule.unconfirmed is not None and change.confidence >= rule.unconfirmed
                if change.status == "confirmed" or (change.status == "pending" and eager):
                    yield self.announce(change)

    def covers(self, rule: AlertRule, source: Source) -> bool:
        vendor = self.listed_as.get(source.vendor, source.vendor)
        return vendor in (rule.vendors or [vendor]) and source.category in (rule.categories or [source.category])

    def matches(self, rule: AlertRule, change: Change) -> bool:
        return (
            self.covers(rule, self.source(change))
            and (not rule.types or change.type in rule.types)
            and SEVERITIES.index(change.severity) >= SEVERITIES.index(rule.severity)
            and (rule.subject is None or fold(rule.subject) == fold(change.subject))
        )

    def source(self, change: Change) -> Source:
        return self.state.sources[change.source].source

    def link(self, path: str) -> str | None:
        return self.settings.site.url and self.settings.site.url + path

    def about(self, change: Change, sort: Sort, text: str, ending: str = "", topic: str = "") -> Alert:
        id, vendor = f"{change.id}-{ending or change.status}", self.source(change).vendor_name
        return Alert(id, sort, change.history[-1].time, text, vendor, self.link(f"changes/{change.id}/"), change, topic)

    def announce(self, change: Change) -> Alert:
        text = sentence(self.source(change).vendor_name, change)
        if change.status == "pending":
            return self.about(change, "unconfirmed", f"Seen once, not yet confirmed: {text}")
        return self.about(change, "change", text)

    def owed(self, told: Told) -> Iterator[Alert]:
        """News that could not be delivered stays due, whatever has become of its rule."""
        for change in self.changes:
            if change.status in ("pending", "confirmed") and f"{change.id}-{change.status}" in told.owed:
                yield self.announce(change)

    def corrections(self, told: Told) -> Iterator[Alert]:
        for change in self.changes:
            if change.status in ("reverted", "retracted") and told.knows_of(change):
                text = correction(self.source(change).vendor_name, change, change.history[-1])
                yield self.about(change, "correction", f"Correction: {text}")

    @cached_property
    def latest_prices(self) -> dict[tuple[str, str], list[Change]]:
        """For each plan or offer, the confirmed price changes of the last run that had any."""
        latest: dict[tuple[str, str], list[Change]] = {}
        for change in self.changes:
            if change.status == "confirmed" and change.type in PRICED:
                own = latest.get((change.source, change.item), [])
                latest[change.source, change.item] = [*(c for c in own if c.first_seen == change.first_seen), change]
        return latest

    def below(self, rule: AlertRule, limit: Decimal | None) -> Iterator[Alert]:
        """Only a price that still stands counts, so one held back by the cooldown is sent once that has passed."""
        for key, changes in self.latest_prices.items() if limit is not None else ():
            for change in changes:
                price = fallen_to(change) if self.matches(rule, change) else None
                if (
                    price
                    and limit
                    and (price.monthly or price.amount) < limit
                    and rule.currency in (None, price.currency)
                ):
                    text = f"Below {format_amount(limit, price.currency)}: {self.announce(change).text}"
                    topic = digest([rule.name, key])[:16]
                    yield self.about(change, "threshold", text, f"below-{topic}", topic)
                    break

    def undercuts(self, rule: AlertRule) -> Iterator[Alert]:
        from tracker.archive.products import standings

        for standing in standings(self.archive, self.settings, self.now):
            rival, product = standing.rival, standing.product
            if not (rival and standing.rival_cost and standing.rival_cost < standing.own_cost):
                continue
            if not self.covers(rule, rival.source) or fold(rule.subject or product.name) not in (
                fold(product.name),
                fold(standing.own.name),
            ):
                continue
            theirs, ours = (
                format_amount(cost, rival.offer.currency) for cost in (standing.rival_cost, standing.own_cost)
            )
            shipping = ", with shipping" if standing.with_shipping else ""
            text = f"{rival.source.vendor_name} undercuts you on {product.name}: {theirs} against your {ours}{shipping}"
            cause = self.latest_prices.get((rival.source.id, rival.key), [None])[-1]
            topic = digest([rule.name, standing.own.id])[:16]
            id = f"{cause.id if cause else 'undercut'}-{digest([topic, rival.id, theirs, ours])[:16]}"
            url = self.link(f"products/{product.id}/")
            yield Alert(id, "threshold", self.now_or_later, text, rival.source.vendor_name, url, cause, topic)

    @property
    def now_or_later(self) -> datetime:
        """What holds today is due under every rule in force, even on a clock that was set back."""
        return max(self.now, self.state.time or self.now)

    @cached_property
    def health(self) -> Health:
        from tracker.archive.health import health

        return health(self.archive, self.settings, self.now)

    def troubles(self, rule: AlertRule, told: Told) -> Iterator[Alert]:
        found: list[tuple[str, str | None, str]] = [(c.code, c.source, c.text) for c in self.health.concerns]
        for one in self.health.sources:
            if one.condition == "opted_out" or (one.condition == "failing" and one.failures >= FAILURES_FOR_ALARM):
                text = f"{one.source.id} is not being read: {one.cause}. {one.remedy}"
                found.append((f"{one.condition} {one.last_read}", one.source.id, text))
        for code, id, text in found:
            source, topic = self.state.sources[id].source if id in self.state.sources else None, digest([code, id])[:16]
            last = told.topics.get(topic, BEGINNING)
            if (source is None or self.covers(rule, source)) and self.now - last >= REMINDER:
                vendor, url = source.vendor_name if source else "", self.link("status/")
                yield Alert(
                    f"health-{digest([topic, last])[:16]}", "health", self.now_or_later, text, vendor, url, None, topic
                )


def fallen_to(change: Change) -> Price | None:
    falls = change.type in ("price_decreased", "promotion_started") and isinstance(change.new, dict)
    return msgspec.convert(change.new, Price) if falls else None


def digest_order(alert: Alert) -> tuple[object, ...]:
    return get_args(Sort).index(alert.sort), gravity(alert.change) if alert.change else (), alert.id
