"""The past of each plan and rate, through its renames. What is settled follows from the changes and what was held."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from typing import Any, Generic, TypeVar

from msgspec.structs import replace

from tracker.detect.facts import put_back
from tracker.detect.rates.pairing import pair_rates
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.items import Plan
from tracker.model.lists import group
from tracker.model.rates import Rate
from tracker.model.runs import Source
from tracker.model.snapshot import Section, Snapshot
from tracker.model.state import Held
from tracker.model.text import fold, slug
from tracker.model.value import Value
from tracker.publish.coverage import Shown
from tracker.publish.plans import WORDS, amounts_by_term, page_order
from tracker.publish.spans import Span, extend
from tracker.publish.withheld import PublicPages

T = TypeVar("T", bound=Plan | Rate)
TESTS = types_with(Trait.TEST)
REPRICINGS = types_with(Trait.COST | Trait.RATE)
NO_NEWS = ("small", "unseen", "currency")  # the reasons to hold a fact that cast no doubt on the page
# The fields of a plan, and those of a rate, that are neither its name nor its cost.
NO_COST = {**dict.fromkeys(WORDS, ()), "inherits": None}
WHEREABOUTS = {"labels": (), "section": (), "prose": False}


@dataclass(eq=False)
class Lineage(Generic[T]):
    """One plan or rate under all its names."""

    source: Source
    keys: list[str]
    number: int  # among those that began under the same name
    spans: list[Span[T]] = field(default_factory=list)  # of its name and cost alone
    changes: list[Change] = field(default_factory=list)  # oldest first
    reports: list[Change] = field(default_factory=list)  # the latest changes that told of the last span's cost
    reference: T | None = None  # the last settled cost, without the moves that detection held as too small
    current: T | None = None  # as reported today
    shown: T | None = None  # the same, with any move that is too small to report
    last_seen: datetime | None = None  # where the page no longer shows a price of today's, and no report says why
    removed: bool = False  # a source known only from captures has nothing current, and yet removed nothing
    disputed: bool = False  # the page still shows a cost whose report we retracted

    @property
    def id(self) -> str:
        return slug(self.keys[0]) + (f"--{self.number}" if self.number > 1 else "")

    @property
    def latest(self) -> T:
        return self.shown or self.spans[-1].value

    @property
    def last_settled(self) -> T | None:
        return next((span.value for span in reversed(self.spans) if span.standing != "unsettled"), None)

    @property
    def charted(self) -> list[Change]:
        """Return its changes but those of a volume tier, which its own price does not show."""
        return [change for change in self.changes if not (isinstance(change.detail, dict) and "seats" in change.detail)]

    @property
    def last_move(self) -> Change | None:
        return next((c for c in reversed(self.charted) if c.type in MOVES and c.status == "confirmed"), None)

    @property
    def former_names(self) -> list[str]:
        names = dict.fromkeys(span.value.name for span in self.spans if span.standing != "unsettled")
        return [name for name in names if name != self.latest.name]

    def add(self, span: Span[T], held: Sequence[Held], changes: Sequence[Change], today: T | None) -> None:
        """Note its cost on a page, with what was held of it there and its changes that were first seen there."""
        reports = [change for change in changes if change.type in REPRICINGS and change.type not in TESTS]
        if reports or not self.spans or self.spans[-1].value != span.value:
            self.reports = reports
        small = [replace(one.fact, item="") for one in held if one.why == "small"]
        reference = put_back("plans", Snapshot({"": span.value}), small).items[""] if small else span.value
        if span.value == self.last_settled or self.was_accepted(reference, held, today):
            self.reference = reference
        else:
            span = replace(span, standing="unsettled")
        extend(self.spans, span)

    def was_accepted(self, cost: T, held: Iterable[Held], today: T | None) -> bool:
        """Say whether the record bears a cost out. A chart must claim no move that the reports do not."""
        if self.reports:
            return all(change.status == "confirmed" for change in self.reports)
        if any(map(doubts_cost, held)):
            return False
        # A price can move with no report and nothing held, as when a toggle flips. That counts only if it still stands.
        return not repriced(self.reference, cost) or (today is not None and not repriced(today, cost))

    def is_disputed(self, *, on_page: bool) -> bool:
        told = [c for c in self.changes if c.status in ("confirmed", "retracted") and c.type in REPRICINGS]
        differs = not on_page or self.shown is None or cost_of(self.shown) != self.spans[-1].value
        return bool(told) and told[-1].status == "retracted" and differs


class PageVersion(Value, frozen=True):
    """The pricing page as it stood for a time."""

    page: Span[Shown]  # the first that showed it
    withheld: bool  # it showed a difference that is left out
    news: list[Change]  # the confirmed changes that it began with
    doubts: list[Change]  # what it showed that was never confirmed, or was taken back
    unsettled: set[str]  # the keys of the plans that this concerns


class History(Generic[T]):
    """The plans or the rates of one source, and the versions of them that its page has shown."""

    def __init__(self, pages: PublicPages, section: Section, reported: Snapshot) -> None:
        self.pages, self.section = pages, section
        self.reported: dict[str, T] = reported.section(section)
        self.lineages: list[Lineage[T]] = []  # in the end, today's in the order of a page, and then those that are gone
        self.versions: list[Span[PageVersion]] = []  # oldest first
        # Vendors give a plan's old name to a new one, and go back to old names.
        self._by_key: dict[str, Lineage[T]] = {}
        self._key_of: dict[Lineage[T], str] = {}  # as last shown
        self._began: Counter[str] = Counter()
        self._on_page: set[Lineage[T]] = set()
        self._last: dict[str, Any] = {}

    def read(self, changes: Iterable[Change]) -> None:
        """`changes` come oldest first. One that was first seen in a doubted reading goes with the next page."""
        pages = self.pages.pages
        ends, own = [page.last for page in pages], (c for c in changes if (c.section or "items") == self.section)
        first_seen = group(own, lambda change: min(bisect_left(ends, change.first_seen), len(pages) - 1))
        for position, page in enumerate(pages):
            if page.archived != pages[position - 1].archived:  # the first live reading is a new baseline
                for lineage in self.lineages:
                    lineage.reports, lineage.reference = [], None
            shown, read = self.pages.public(page).section(self.section), self.pages.as_read(page).section(self.section)
            self._follow_renames(shown, first_seen[position])
            unsettled = self._add_page(page, shown, read, first_seen[position])
            self._add_version(page, first_seen[position], unsettled, same=shown == self._last, withheld=shown != read)
            self._last = shown

    def end_with(self, today: Snapshot, held: Iterable[Held]) -> None:
        """Note what stands today, and drop what was only glimpsed."""
        unseen = group((one for one in held if is_unseen_price(one)), lambda one: (one.fact.section, one.fact.item))
        for key, value in self.reported.items():
            lineage = self._follow(key, self.reported)
            lineage.current, lineage.shown = value, today.section(self.section).get(key, value)
            lineage.last_seen = min((one.seen.time for one in unseen.get((self.section, key), ())), default=None)
            lineage.disputed = lineage.is_disputed(on_page=lineage in self._on_page)
        for lineage in self.lineages:
            lineage.removed = bool(today.items or today.rates) and lineage.current is None
        real = (one for one in self.lineages if one.current or one.last_settled)
        self.lineages = sorted(real, key=lambda one: (one.current is None, page_order(one.latest)))

    def _follow_renames(self, shown: dict[str, Any], changes: Sequence[Change]) -> None:
        for change in changes:
            if change.status != "retracted":
                self._rename(change.item, key_after(change))
        if self.section == "rates" and shown.keys() != self._last.keys():  # a renamed row is no change
            for key, former in pair_rates(self._last, shown).items():
                if former not in shown and key not in self._last:
                    self._rename(former, key)

    def _add_page(
        self, page: Span[Shown], shown: dict[str, T], read: dict[str, T], changes: Sequence[Change]
    ) -> set[str]:
        """Return the keys of those whose cost is not settled. No cost is that stands in for the one that was read."""
        by_key = group(changes, key_after)
        held = group((one for one in page.value.held if one.fact.section == self.section), lambda one: one.fact.item)
        for key, value in shown.items():
            lineage = self._follow(key, shown, added=any(change.type == "plan_added" for change in by_key.get(key, ())))
            span = page.of(cost_of(value), joined=lineage in self._on_page)
            if key in read and cost_of(read[key]) == span.value:
                lineage.add(span, held[key], by_key.get(key, ()), self.reported.get(key))
            else:
                extend(lineage.spans, replace(span, standing="unsettled"))
        self._on_page = {self._by_key[key] for key in shown}
        for key in by_key.keys() & self._by_key.keys():
            self._by_key[key].changes += by_key[key]
        return {key for key in shown if self._by_key[key].spans[-1].standing == "unsettled"}

    def _add_version(
        self, page: Span[Shown], changes: Sequence[Change], unsettled: set[str], *, same: bool, withheld: bool
    ) -> None:
        doubts = [change for change in changes if change.status != "confirmed" or change.type in TESTS]
        last = self.versions[-1] if self.versions else None
        if last and same and (last.value.withheld, last.standing) == (withheld, page.standing):
            self.versions[-1] = replace(last, last=page.last)
        else:
            self.versions.append(page.of(PageVersion(page, withheld, [], [], set())))
        version = self.versions[-1].value
        version.news.extend(c for c in reversed(changes) if c.status == "confirmed" and c.type not in TESTS)
        version.doubts.extend(doubts)
        version.unsettled.update(unsettled, (key_after(change) for change in doubts if change.status != "confirmed"))

    def _rename(self, old: str, new: str) -> None:
        if old != new and (lineage := self._by_key.get(old)):
            self._by_key[new], self._key_of[lineage] = lineage, new
            lineage.keys += [] if new in lineage.keys else [new]

    def _follow(self, key: str, page: dict[str, T], *, added: bool = False) -> Lineage[T]:
        """Return the plan under a key. A former name that is added, or stands beside the later one, is a new plan."""
        lineage = self._by_key.get(key)
        if lineage is None or (self._key_of[lineage] != key and (added or self._key_of[lineage] in page)):
            self._began[key] += 1
            lineage = self._by_key[key] = Lineage(self.pages.source, [key], self._began[key])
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


@lru_cache(8192)  # most are the same on many pages
def cost_of(value: T) -> T:
    return replace(value, **(NO_COST if isinstance(value, Plan) else WHEREABOUTS))


def doubts_cost(held: Held) -> bool:
    """Say whether detection holds a fact because it does not yet believe what the page says that a plan costs."""
    return held.why not in NO_NEWS and held.fact.field not in NO_COST


def is_unseen_price(held: Held) -> bool:
    """Detection keeps a price that has dropped out of sight, so as to compare it if it comes back."""
    of_price = held.fact.field in ("prices", "pricing") or not held.fact.field
    return held.why == "unseen" and of_price and held.fact.value is not None


def repriced(old: Plan | Rate | None, new: Plan | Rate) -> bool:
    before, after = amounts_by_term(old) if old else {}, amounts_by_term(new)
    return any(before[key] != after[key] for key in before.keys() & after.keys())
