"""What one build publishes: the archive and the settings, arranged by vendor."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from tracker.archive.identity import identify
from tracker.archive.quotes import Quotes
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.detect.given import Past
from tracker.health.model import Health
from tracker.health.report import assess
from tracker.model.changes import Change
from tracker.model.items import Items
from tracker.model.kinds import KindName
from tracker.model.lists import group
from tracker.model.news import gravity
from tracker.model.runs import BACKFILL, Source
from tracker.model.snapshot import Section, Snapshot
from tracker.model.state import SourceState
from tracker.model.text import fold, slug
from tracker.model.value import Value
from tracker.products.compare import Product, load_products
from tracker.products.offers import ShopOffer
from tracker.publish.coverage import Coverage, RunIndex
from tracker.publish.history import History, Lineage
from tracker.publish.spans import Period
from tracker.publish.timeline import daily_groups
from tracker.publish.withheld import PublicPages

SNAPSHOTS_KEPT = 64  # in memory; a build goes vendor by vendor, so few are read twice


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
        everything = self.archive.changes()
        self.quotes = Quotes(self.archive, everything)
        self._every_change = group(everything, lambda change: change.source)
        public = (change for change in everything if change.public)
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
        self.snapshot = lru_cache(SNAPSHOTS_KEPT)(self.archive.snapshot)
        self.coverage = cache(self._coverage)
        self.pages = cache(self._pages)
        self.today = cache(self._today)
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
        """Return the categories in which a watched vendor has plans or rates to compare."""
        sources = (self.sources[id].source for id in self.prices if id in self.watched)
        ids = {slug(self.vendors[source.vendor].category) for source in sources}
        return {id: category for id, category in self.categories.items() if id in ids}

    @cached_property
    def prices(self) -> dict[str, Snapshot]:
        """Return today's plans and rates, for each source that has either."""
        sources = (state.source for _, state in sorted(self.sources.items()) if state.source.kind == "plans")
        return {source.id: shown for source in sources if (shown := self.today(source)[1]).items or shown.rates}

    @cached_property
    def plans(self) -> dict[str, Items]:
        return {id: shown.items for id, shown in self.prices.items() if shown.items}

    @cached_property
    def products(self) -> tuple[list[Product], dict[str, str]]:
        """Return the shops' products, and where each id that went out of use now leads."""
        return load_products(self.archive, self.time) if self.time else ([], {})

    @cached_property
    def offers(self) -> dict[str, list[tuple[Product, ShopOffer]]]:
        """Return each vendor's offers, as the products' pages show them."""
        return group(
            ((product, one) for product in self.products[0] for one in product.offers), lambda pair: pair[1].shop
        )

    def last_read(self, source: Source) -> datetime | None:
        """A page that is refused, or came for another region, is no reading, though its prices are watched."""
        return self.runs.last_read.get(source.id)

    def as_of(self, lineage: Lineage[Any]) -> datetime | None:
        """Return when today's price of a plan or a rate was last read."""
        return lineage.last_seen or self.last_read(lineage.source)

    def withheld(self, source: Source) -> list[Change]:
        """Return the changes of a source that no reader may learn anything of."""
        return [c for id in (source.id + BACKFILL, source.id) for c in self._every_change[id] if not c.public]

    def being_checked(self, vendor: Vendor) -> list[Source]:
        return [state.source for state in vendor.sources if any(c.review for c in self.withheld(state.source))]

    def is_current(self, source: Source) -> bool:
        """Say whether a source is still watched and its last check gave a page that could be compared."""
        latest = self.sources[source.id].latest if source.id in self.watched else None
        return latest is not None and latest.outcome == "read" and not latest.reason

    def under_test(self, source: Source) -> set[str]:
        """Return the keys of the items whose price is being tested."""
        return {trail.fact.item for trail in self.sources[source.id].memory.trails.values() if trail.arms}

    def changes_of(self, source: Source) -> list[Change]:
        """Return a source's changes, the backfilled ones too, oldest first."""
        ids = (source.id, source.id + BACKFILL)
        return [change for change in reversed(self.vendors[source.vendor].changes) if change.source in ids]

    def lineages(self, *vendors: Vendor, section: Section = "items") -> list[Lineage[Any]]:
        """Return every plan, or every rate, that these vendors have had."""
        sources = (source for vendor in vendors for source in vendor.watching("plans"))
        return [lineage for source in sources for lineage in self.history(source, section).lineages]

    def _coverage(self, source: Source) -> Coverage:
        return self.runs.coverage(source, self.gaps.get(source.id, ()))

    def _pages(self, source: Source) -> PublicPages:
        changes = [*self._every_change[source.id + BACKFILL], *self._every_change[source.id]]
        past = Past(partial(self.snapshot, source), partial(self.archive.page, source.vendor))
        return PublicPages(source, self.coverage(source).spans, changes, past)

    def _today(self, source: Source) -> tuple[Snapshot, Snapshot]:
        """Return a pricing page's plans and rates as reported, and the same with any move too small to report."""
        if not (self.last_read(source) and self.coverage(source).spans):
            return Snapshot({}), Snapshot({})
        return self.pages(source).today(self.archive.reported(source.id), self.sources[source.id].memory.held)

    def _history(self, source: Source, section: Section) -> History[Any]:
        reported, shown = self.today(source)
        history = History[Any](self.pages(source), section, reported)
        history.read(self.changes_of(source))
        history.end_with(shown, self.sources[source.id].memory.held.values())
        return history
