"""What one build publishes: the archive and the settings, arranged by vendor."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.detect.facts import put_back
from tracker.health.model import Health
from tracker.health.report import assess
from tracker.model.changes import Change
from tracker.model.items import Items, Offer
from tracker.model.kinds import KINDS, KindName
from tracker.model.lists import group
from tracker.model.news import gravity
from tracker.model.runs import BACKFILL, Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import SourceState
from tracker.model.text import fold, slug
from tracker.model.value import Value
from tracker.publish.coverage import Coverage, RunIndex
from tracker.publish.history import History, Lineage, doubts_cost
from tracker.publish.spans import Period
from tracker.publish.timeline import daily_groups

SNAPSHOTS_KEPT = 256  # in memory; a build goes vendor by vendor, so few are read twice


@dataclass
class Vendor:
    id: str
    name: str
    category: str
    listed: bool  # still watched
    sources: list[SourceState] = field(default_factory=list)  # the live ones, read yet or not
    changes: list[Change] = field(default_factory=list)  # of every status, newest first

    @property
    def path(self) -> str:
        return f"vendors/{self.id}/"

    @property
    def checked(self) -> datetime | None:
        return max((state.latest.time for state in self.sources if state.latest), default=None)

    @property
    def opted_out(self) -> bool:
        return {state.latest.outcome for state in self.sources if state.latest} == {"opted_out"}

    def watching(self, kind: KindName) -> list[Source]:
        return [state.source for state in self.sources if state.source.kind == kind]


class Category(Value, frozen=True):
    id: str
    name: str
    vendors: list[Vendor]


class Edition:
    """Templates get it as `edition`. It reads no clock: its `time` is that of the archive's last run."""

    def __init__(self, folder: Path, settings: Settings) -> None:
        self.settings = settings
        self.archive = Archive(folder / "data")
        self.state = self.archive.state()
        self.time = self.state.time
        public = (change for change in self.archive.changes() if change.public)
        self.changes = sorted(sorted(public, key=gravity), key=lambda c: c.first_seen, reverse=True)
        self.groups = daily_groups(self.changes)
        self.listed = identify(settings, self.state)
        self.sources = {id: state for id, state in self.state.sources.items() if not state.source.backfilled}
        for source in (entry.source for entry in self.listed):
            self.sources[source.id] = replace(self.sources.get(source.id, SourceState(source)), source=source)
        # No list names the records that a program hands in.
        self.watched = {id for id, state in self.sources.items() if state.source.handed_in}
        self.watched.update(entry.source.id for entry in self.listed)
        self.vendors = self._gather_vendors()
        self.runs = RunIndex(self.archive.runs(timeline=True))
        self.snapshot = lru_cache(SNAPSHOTS_KEPT)(lambda source, hash: self.archive.snapshot(source, hash).items)
        self.coverage = cache(self._coverage)
        self.history = cache(self._history)

    def _gather_vendors(self) -> dict[str, Vendor]:
        vendors: dict[str, Vendor] = {}
        # The first source names the vendor, so those still watched go first.
        everything = self.state.sources | self.sources
        for id in sorted(everything, key=lambda id: (id not in self.watched, everything[id].source.handed_in, id)):
            state, source = everything[id], everything[id].source
            new = Vendor(source.vendor, source.vendor_name, source.category, source.id in self.watched)
            vendor = vendors.setdefault(source.vendor, new)
            if not source.backfilled:
                vendor.sources.append(state)
        for change in self.changes:
            vendors[change.vendor].changes.append(change)
        return {vendor.id: vendor for vendor in sorted(vendors.values(), key=lambda v: (fold(v.name), v.id))}

    @cached_property
    def categories(self) -> dict[str, Category]:
        """Return the categories by id. Two spellings with one id are one category."""
        members = group(self.vendors.values(), lambda vendor: slug(vendor.category))
        return {id: Category(id, vendors[0].category, vendors) for id, vendors in sorted(members.items())}

    @cached_property
    def health(self) -> Health:
        return assess(self.archive, self.listed, self.changes, self.time) if self.time else Health((), (), None, ())

    @cached_property
    def gaps(self) -> dict[str, tuple[Period, ...]]:
        return {row.source.id: row.gaps for row in self.health.sources}

    @cached_property
    def began(self) -> datetime | None:
        """Return the time of the first live observation."""
        return min((time for id, time in self.runs.first_checked.items() if id in self.sources), default=None)

    @cached_property
    def crawled(self) -> datetime | None:
        return max(filter(None, (vendor.checked for vendor in self.vendors.values())), default=None)

    @cached_property
    def compared(self) -> dict[str, Category]:
        """Return the categories in which some vendor has plans to compare."""
        ids = {slug(self.vendors[source.vendor].category) for source in self.priced}
        return {id: category for id, category in self.categories.items() if id in ids}

    @cached_property
    def priced(self) -> list[Source]:
        """Return the sources that are still watched and have plans."""
        return [self.sources[id].source for id in self.plans if id in self.watched]

    @cached_property
    def plans(self) -> dict[str, Items]:
        """Return today's reported plans, for each source that has any."""
        sources = (state.source for _, state in sorted(self.sources.items()) if state.source.kind == "plans")
        return {source.id: items for source in sources if (items := self.reported(source))}

    def offers(self, vendor: Vendor) -> Iterator[tuple[Source, str, Offer]]:
        """Yield a shop's reported offers, each with its source and key."""
        for source in (state.source for state in vendor.sources if KINDS[state.source.kind].products):
            yield from ((source, key, offer) for key, offer in self.reported(source).items())

    def reported(self, source: Source) -> Items:
        return self.archive.reported(source.id).items if self.last_read(source) else {}

    def last_read(self, source: Source) -> datetime | None:
        last = self.sources[source.id].memory.last
        return last.time if last else None

    def is_current(self, source: Source) -> bool:
        """Say whether a source is still watched and its last check succeeded."""
        latest = self.sources[source.id].latest if source.id in self.watched else None
        return latest is not None and latest.outcome == "read"

    def under_test(self, source: Source) -> set[str]:
        """Return the keys of the items whose price is being tested."""
        return {trail.fact.item for trail in self.sources[source.id].memory.trails.values() if trail.arms}

    def changes_of(self, source: Source) -> list[Change]:
        """Return a source's changes, the backfilled ones too, oldest first."""
        ids = (source.id, source.id + BACKFILL)
        return [change for change in reversed(self.vendors[source.vendor].changes) if change.source in ids]

    def lineages(self, *vendors: Vendor) -> list[Lineage]:
        """Return every plan that these vendors have had."""
        sources = (source for vendor in vendors for source in vendor.watching("plans"))
        return [lineage for source in sources for lineage in self.history(source).lineages]

    def _coverage(self, source: Source) -> Coverage:
        return self.runs.coverage(source, self.gaps.get(source.id, ()))

    def _history(self, source: Source) -> History:
        history, memory = History(source, self.plans.get(source.id, {})), self.sources[source.id].memory
        history.read(self.coverage(source).spans, self.changes_of(source), partial(self.snapshot, source))
        page = Snapshot(self.snapshot(source, memory.last.snapshot) if memory.last else {})
        disbelieved = (held.fact for held in memory.held.values() if doubts_cost(held))
        history.end_with(put_back(source.kind, page, disbelieved).items)
        return history
