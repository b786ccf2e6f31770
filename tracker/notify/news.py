"""The archive's news as alerts need it: which changes a rule covers, and the alert that tells of one."""

import re
from datetime import datetime
from functools import cached_property

from msgspec.structs import replace

from tracker.archive.identity import identify
from tracker.archive.quotes import Quotes
from tracker.archive.store import Archive
from tracker.config.review import FILE as REVIEW_FILE
from tracker.config.review import lines_to_paste
from tracker.config.settings import AlertRule, Settings
from tracker.health.model import FAILURES_FOR_ALARM
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.findings import SEVERITIES, Fact
from tracker.model.kinds import KINDS
from tracker.model.news import sentence
from tracker.model.runs import Source
from tracker.model.text import fold
from tracker.notify.alert import Alert, Sort

PRICED = MOVES | types_with(Trait.PROMOTION)
WITHDRAWALS = types_with(Trait.WITHDRAWAL)


class News:
    def __init__(self, archive: Archive, settings: Settings, now: datetime) -> None:
        self.archive, self.settings, self.now = archive, settings, now
        self.state = archive.state()
        everything = archive.changes()
        self.quotes = Quotes(archive, everything)
        self.changes = [change for change in everything if change.public and not change.backfilled]
        self.listed_as = {entry.source.vendor: entry.vendor.id for entry in identify(settings, self.state)}
        # The time of an alert on how things stand. It is never before the last run, where the rules started to count.
        self.today = max(now, self.state.time or now)

    @cached_property
    def latest_prices(self) -> dict[tuple[str, str], list[Change]]:
        """For each thing that can still be had, the confirmed price changes of the last run that had any."""
        latest: dict[tuple[str, str], list[Change]] = {}
        for change in (change for change in self.changes if change.status == "confirmed"):
            key = change.source, Fact(change.item, section=change.section or "items").whole
            if change.type in PRICED:
                latest[key] = [*(c for c in latest.get(key, []) if c.first_seen == change.first_seen), change]
            elif change.type in WITHDRAWALS:
                latest.pop(key, None)
        return latest

    @cached_property
    def troubles(self) -> list[tuple[str, str | None, str]]:
        """What is wrong now, as (a name that lasts while it does, the source's id, a sentence)."""
        from tracker.health.report import health

        found = health(self.archive, self.settings, self.now)
        concerns = [(concern.code, concern.source, concern.text) for concern in found.concerns]
        held = [(change.id, change.source, self.request_for_review(change)) for change in found.held]
        return (
            concerns
            + held
            + [
                (f"{one.condition} {one.last_read}", id, f"{id} is not being read: {one.cause}. {one.remedy}")
                for one in found.sources
                for id in [one.source.id]
                if one.condition == "opted_out" or (one.condition == "failing" and one.failures >= FAILURES_FOR_ALARM)
            ]
        )

    def request_for_review(self, change: Change) -> str:
        approve, reject = lines_to_paste(change)
        claim = f"Held for review, because {change.review}: {self.sentence(change)}."
        return f"{claim} To decide, add one line to {REVIEW_FILE}: `{approve}` or `{reject}`"

    def covers(self, rule: AlertRule, source: Source) -> bool:
        vendor = self.listed_as.get(source.vendor, source.vendor)
        return vendor in (rule.vendors or [vendor]) and source.category in (rule.categories or [source.category])

    def matches(self, rule: AlertRule, change: Change) -> bool:
        return (
            self.covers(rule, self.source(change))
            and (not rule.types or change.type in rule.types)
            and SEVERITIES.index(change.severity) >= SEVERITIES.index(rule.severity)
            and (rule.subject is None or is_named(change, rule.subject))
        )

    def source(self, change: Change) -> Source:
        return self.state.sources[change.source].source

    def link(self, path: str) -> str | None:
        return self.settings.site.url and self.settings.site.url + path

    def sentence(self, change: Change) -> str:
        return sentence(self.source(change).vendor_name, change)

    def alert(self, change: Change, sort: Sort, text: str, ending: str = "", topic: str = "") -> Alert:
        id, vendor = f"{change.id}-{ending or status_ending(change)}", self.source(change).vendor_name
        return Alert(id, sort, change.history[-1].time, text, vendor, self.link(f"changes/{change.id}/"), change, topic)

    def quoted(self, alert: Alert) -> Alert:
        """Add the changed lines to an alert that is due. A shop's sale needs none, and terms have their redline."""
        change = alert.change
        if change is None or alert.sort == "correction" or change.type in types_with(Trait.REDLINE):
            return alert
        in_sale = alert.group and KINDS[change.kind].products
        return alert if in_sale else replace(alert, quote=tuple(self.quotes.public(change).in_plain_text()))


def is_named(change: Change, subject: str) -> bool:
    """A rate's name has parts, and any of them will do: "gpt-4o" names "gpt-4o, Input" and "gpt-4o, Output"."""
    if change.type in types_with(Trait.RATE):
        return set(re.split(", ?", fold(subject))) <= set(re.split(", ?", fold(change.subject)))
    return fold(subject) == fold(change.subject)


def status_ending(change: Change) -> str:
    """Return the end of an alert's id. A change that regains a status, after a merge or a replay, is told again."""
    times = sum(move.status == change.status for move in change.history)
    return change.status if times == 1 else f"{change.status}-{times}"
