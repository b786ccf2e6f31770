"""Each plan's past, through its renames. What is settled follows from the changes and from what detection held."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from msgspec.structs import replace

from tracker.detect.facts import put_back
from tracker.model.change_types import PRICE_MOVES, Trait, types_with
from tracker.model.changes import Change, Sighting
from tracker.model.items import Items, Plan
from tracker.model.lists import group
from tracker.model.runs import Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import Held
from tracker.model.text import fold, slug
from tracker.model.value import Value
from tracker.publish.coverage import Shown
from tracker.publish.plans import cheapest_first, comparable, list_prices
from tracker.publish.spans import Span, extend

TESTS = types_with(Trait.TEST)
REPRICINGS = types_with(Trait.COST)
NO_NEWS = ("small", "unseen", "currency")  # the reasons to hold a fact that cast no doubt on the page
# The fields of a plan that are no part of its cost.
NO_COST = dict.fromkeys(("features", "limits", "table", "lacks", "promotion", "usage", "doubts"), ()) | {
    "inherits": None
}


@dataclass(eq=False)
class Lineage:
    """One plan under all its names."""

    source: Source
    keys: list[str]
    number: int  # among the plans that began under the same name
    spans: list[Span[Plan]] = field(default_factory=list)  # of its name and cost alone
    changes: list[Change] = field(default_factory=list)  # oldest first
    reports: list[Change] = field(default_factory=list)  # the latest changes that told of the last span's cost
    reference: Plan | None = None  # the last settled cost, without the moves that detection held as too small
    current: Plan | None = None  # as reported today
    shown: Plan | None = None  # the same, with any move that is too small to report
    removed: bool = False  # a source known only from captures has no current plans, and yet removed none

    @property
    def id(self) -> str:
        return slug(self.keys[0]) + (f"--{self.number}" if self.number > 1 else "")

    @property
    def latest(self) -> Plan:
        return self.current or self.spans[-1].value

    @property
    def last_settled(self) -> Plan | None:
        return next((span.value for span in reversed(self.spans) if span.standing != "unsettled"), None)

    @property
    def last_move(self) -> Change | None:
        return next((c for c in reversed(self.changes) if c.type in PRICE_MOVES and c.status == "confirmed"), None)

    @property
    def disputed(self) -> bool:
        """Say whether we retracted the report of today's price, or of the plan's removal. The page is as it was."""
        types = REPRICINGS if self.current else {"plan_removed"}
        told = [c.status for c in self.changes if c.type in types and c.status in ("confirmed", "retracted")]
        return told[-1:] == ["retracted"]

    @property
    def former_names(self) -> list[str]:
        names = dict.fromkeys(span.value.name for span in self.spans if span.standing != "unsettled")
        return [name for name in names if name != self.latest.name]

    def add(self, page: Span[Shown], key: str, plan: Plan, changes: Sequence[Change], today: Plan | None) -> None:
        """Note the plan as a page showed it. `changes` are the plan's that were first seen there."""
        span, held = page.of(cost_of(plan)), [one for one in page.value.held if one.fact.whole == key]
        reports = [change for change in changes if change.type in REPRICINGS and change.type not in TESTS]
        if reports or not self.spans or self.spans[-1].value != span.value:
            self.reports = reports
        small = [one.fact for one in held if one.why == "small"]
        reference = put_back("plans", Snapshot({key: span.value}), small).items[key] if small else span.value
        if span.value == self.last_settled or self.was_accepted(reference, held, today):
            self.reference = reference
        else:
            span = replace(span, standing="unsettled")
        extend(self.spans, span)

    def was_accepted(self, cost: Plan, held: Iterable[Held], today: Plan | None) -> bool:
        """Say whether the record bears a cost out. A chart must claim no move that the reports do not."""
        if self.reports:
            return all(change.status == "confirmed" for change in self.reports)
        if any(map(doubts_cost, held)):
            return False
        # A price can move with no report and nothing held, as when a toggle flips. That counts only if it still stands.
        return not repriced(self.reference, cost) or (today is not None and not repriced(today, cost))


class PageVersion(Value, frozen=True):
    """The pricing page as it stood for a time."""

    sighting: Sighting
    news: list[Change]  # the confirmed changes that it began with
    doubts: list[Change]  # what it showed that was never confirmed, or was taken back
    unsettled: set[str]  # the keys of the plans that this concerns


class History:
    """The plans of one source, and the versions of its page."""

    def __init__(self, source: Source, reported: Items) -> None:
        self.source, self.reported = source, reported
        self.lineages: list[Lineage] = []  # in the end, today's plans from the cheapest, and then those that are gone
        self.versions: list[Span[PageVersion]] = []  # oldest first
        # Vendors give a plan's old name to a new one, and go back to old names.
        self._by_key: dict[str, Lineage] = {}
        self._key_of: dict[Lineage, str] = {}  # as last shown
        self._on_page: set[Lineage] = set()

    def read(self, pages: Sequence[Span[Shown]], changes: Iterable[Change], snapshot: Callable[[str], Items]) -> None:
        """`changes` come oldest first. One that was first seen in a doubted reading goes with the next page."""
        ends = [page.last for page in pages]
        first_seen = group(changes, lambda change: min(bisect_left(ends, change.first_seen), len(pages) - 1))
        for position, page in enumerate(pages):
            if page.archived != pages[position - 1].archived:  # the first live reading is a new baseline
                for lineage in self.lineages:
                    lineage.reports, lineage.reference = [], None
            unsettled = self._add_plans(page, snapshot(page.value.sighting.snapshot), first_seen[position])
            self._add_version(page, first_seen[position], unsettled)

    def end_with(self, shown: Items) -> None:
        """Note today's plans, and drop those that were only glimpsed."""
        for key, plan in self.reported.items():
            lineage = self._follow(key, self.reported)
            lineage.current, lineage.shown = plan, shown.get(key, plan)
        for lineage in self.lineages:
            lineage.removed = bool(self.reported) and lineage.current is None and not lineage.disputed
        real = (one for one in self.lineages if one.current or one.last_settled)
        self.lineages = sorted(real, key=lambda one: (one.current is None, cheapest_first(one.latest)))

    def _add_plans(self, page: Span[Shown], plans: Items, changes: Sequence[Change]) -> set[str]:
        """Return the keys of the plans whose cost is not settled."""
        for change in changes:
            if change.status != "retracted":
                self._rename(change.item, key_after(change))
        by_key = group(changes, key_after)
        for key, plan in plans.items():
            lineage = self._follow(key, plans, added=any(change.type == "plan_added" for change in by_key[key]))
            own = page if lineage in self._on_page else replace(page, joined=False)
            lineage.add(own, key, plan, by_key[key], self.reported.get(key))
        self._on_page = {self._by_key[key] for key in plans}
        for key in by_key.keys() & self._by_key.keys():
            self._by_key[key].changes += by_key[key]
        return {key for key in plans if self._by_key[key].spans[-1].standing == "unsettled"}

    def _add_version(self, page: Span[Shown], changes: Sequence[Change], unsettled: set[str]) -> None:
        doubts = [change for change in changes if change.status != "confirmed" or change.type in TESTS]
        sighting, last = page.value.sighting, self.versions[-1] if self.versions else None
        if last and (last.value.sighting.snapshot, last.standing) == (sighting.snapshot, page.standing):
            self.versions[-1] = replace(last, last=page.last)
        else:
            news = [change for change in reversed(changes) if change not in doubts]
            self.versions.append(page.of(PageVersion(sighting, news, [], set())))
        version = self.versions[-1].value
        version.doubts.extend(doubts)
        version.unsettled.update(unsettled, (key_after(change) for change in doubts if change.status != "confirmed"))

    def _rename(self, old: str, new: str) -> None:
        if old != new and (lineage := self._by_key.get(old)):
            self._by_key[new], self._key_of[lineage] = lineage, new
            lineage.keys += [] if new in lineage.keys else [new]

    def _follow(self, key: str, page: Items, *, added: bool = False) -> Lineage:
        """Return the plan under a key. A former name that is added, or stands beside the later one, is a new plan."""
        lineage = self._by_key.get(key)
        if lineage is None or (self._key_of[lineage] != key and (added or self._key_of[lineage] in page)):
            number = 1 + sum(one.keys[0] == key for one in self.lineages)
            lineage = self._by_key[key] = Lineage(self.source, [key], number)
            self.lineages.append(lineage)
        self._key_of[lineage] = key
        return lineage


def key_after(change: Change) -> str:
    """Return the key of a change's plan after it."""
    if change.renamed_to:
        return change.renamed_to
    # Version 0.1 recorded only the two names. A key is the plan's group and then its name, and renames keep the group.
    if change.type in types_with(Trait.RENAME) and isinstance(change.new, str):
        return change.item.removesuffix(fold(change.old)) + fold(change.new)
    return change.item


@lru_cache(256)  # a plan is usually the same on many pages
def cost_of(plan: Plan) -> Plan:
    return replace(plan, **NO_COST)


def doubts_cost(held: Held) -> bool:
    """Say whether detection holds a fact because it does not yet believe what the page says that a plan costs."""
    return held.why not in NO_NEWS and held.fact.field not in NO_COST


def repriced(old: Plan | None, new: Plan) -> bool:
    before, after = list_prices(old) if old else {}, list_prices(new)
    return any(comparable(before[key]) != comparable(after[key]) for key in before.keys() & after.keys())
