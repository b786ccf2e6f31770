"""What every sort of alert draws on: the archive's news, the rules' filters, and the wording of a change."""

from datetime import datetime

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.settings import AlertRule, Settings
from tracker.model.changes import Change
from tracker.model.findings import SEVERITIES
from tracker.model.news import sentence
from tracker.model.runs import Source
from tracker.model.text import fold
from tracker.notify.alert import Alert, Sort


class Desk:
    def __init__(self, archive: Archive, settings: Settings, now: datetime) -> None:
        self.archive, self.settings, self.now = archive, settings, now
        self.state = archive.state()
        self.changes = [change for change in archive.changes() if not change.backfilled]
        self.listed_as = {entry.source.vendor: entry.vendor.id for entry in identify(settings, self.state)}
        # What holds today is due under every rule in force, even on a clock that was set back.
        self.today = max(now, self.state.time or now)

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

    def sentence(self, change: Change) -> str:
        return sentence(self.source(change).vendor_name, change)

    def about(self, change: Change, sort: Sort, text: str, ending: str = "", topic: str = "") -> Alert:
        id, vendor = f"{change.id}-{ending or standing(change)}", self.source(change).vendor_name
        return Alert(id, sort, change.history[-1].time, text, vendor, self.link(f"changes/{change.id}/"), change, topic)


def standing(change: Change) -> str:
    """Name a change's status. One that comes back to it, after a merge or a replay, is to be told again."""
    times = sum(move.status == change.status for move in change.history)
    return change.status if times == 1 else f"{change.status}-{times}"
