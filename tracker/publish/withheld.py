"""A pricing page also shows differences that we make no claim about: held, rejected or gone by themselves.

Whatever the site says of a page's plans and rates, today or in the past, it takes from here, where those are undone.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from itertools import product
from typing import Any

from msgspec.structs import replace

from tracker.detect.compare import compare
from tracker.detect.facts import part_name, put_back, value_at
from tracker.detect.given import Past
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change, Sighting
from tracker.model.findings import Fact, Finding, Sides, Version
from tracker.model.lists import group
from tracker.model.quotes import numbers
from tracker.model.runs import Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import Held
from tracker.model.value import Value, canonical
from tracker.publish.coverage import Shown
from tracker.publish.plans import WORDS
from tracker.publish.spans import Span

LISTS = ("prices", "tiers", *WORDS)  # the fields of a plan in which an amount can stand
STATING_PRICES = types_with(Trait.COST | Trait.RATE | Trait.WHOLE)


class Cover(Value, frozen=True):
    """One place in a snapshot at which a change shows."""

    change: Change
    fact: Fact  # with the value from before
    hidden: Any
    until: datetime | None  # when a public change came to the same, or stated that amount

    def fits(self, page: Snapshot, time: datetime) -> bool:
        begun = time > self.change.before.time or time >= self.change.first_seen
        if not begun or (self.until and time >= self.until):
            return False
        value = value_at(page, self.fact)
        # A plan that came or went is the same difference, whatever its card says later.
        return (value is None) == (self.hidden is None) if is_whole_plan(self.fact) else bool(value == self.hidden)


class PublicPages:
    """One source's pages. `changes` are all of its changes, oldest first."""

    def __init__(self, source: Source, pages: list[Span[Shown]], changes: Sequence[Change], past: Past) -> None:
        self.source, self.pages, self.past = source, pages, past
        self.claims = [change for change in changes if change.public and change.status != "retracted"]
        unclaimed = (change for change in reversed(changes) if not change.public or change.status == "retracted")
        edits = group(unclaimed, lambda change: (change.before, change.after))
        self.edits = [list(self._covers(*sides, some)) for sides, some in edits.items()]
        self.decided = {
            change.item for change in changes if change.public and change.decisions and not change.renamed_to
        }

    def as_read(self, page: Span[Shown]) -> Snapshot:
        return self.past.snapshot(page.value.sighting.snapshot)

    def public(self, page: Span[Shown]) -> Snapshot:
        """A retracted report stays in the past, marked. A backfill does not record what was held at each capture."""
        snapshot, is_held = self.as_read(page), held_in(page.value.held, page.first)
        # Detection follows a held value through renames and new rules, which a cover cannot.
        waiting = (one.fact for one in page.value.held if one.why in ("review", "rejected"))
        if facts := [fact for fact in waiting if fact.item not in self.decided and not is_whole_plan(fact)]:
            snapshot = put_back(self.source.kind, snapshot, facts)

        def counts(change: Change) -> bool:
            return not change.public and change.backfilled == page.archived and (page.archived or is_held(change))

        return self._covered(snapshot, page.first, counts)

    def today(self, reported: Snapshot, held: Mapping[str, Held]) -> tuple[Snapshot, Snapshot]:
        """Return the plans and rates as reported, and the same with the small moves of the last good reading."""
        last = self.pages[-1]
        is_held = held_in(held.values(), last.last)

        def counts(change: Change) -> bool:
            """What was retracted goes too. Version 0.1 recorded no decision for that, and held nothing back."""
            return not change.backfilled and (is_held(change) or (change.public and not change.decisions))

        reported = self._covered(Snapshot(reported.items, reported.rates), last.last, counts)
        small = (one.fact for one in last.value.held if one.why == "small")
        still = (fact for fact in small if fact.path in held and held[fact.path].why in ("small", "unseen"))
        moves = [replace(fact, value=value_at(self.as_read(last), fact)) for fact in still]
        return reported, put_back(self.source.kind, reported, moves) if moves else reported

    def _covered(self, page: Snapshot, time: datetime, counts: Callable[[Change], bool]) -> Snapshot:
        for covers in self.edits:  # the newest first, since what it puts back may be withheld too
            if facts := [cover.fact for cover in covers if counts(cover.change) and cover.fits(page, time)]:
                page = put_back(self.source.kind, page, facts)
        return page

    def _covers(self, start: Sighting, end: Sighting, changes: list[Change]) -> Iterator[Cover]:
        """A change shows at its own facts, and wherever else the edit wrote its amount, as on a line of a card."""
        before, after = self.past.snapshot(start.snapshot), self.past.snapshot(end.snapshot)
        beside = [claim for claim in self.claims if start.time < claim.first_seen <= end.time]
        own, told_numbers = self._facts(start, end, told=set(map(outcome, beside))), numbers([c.new for c in beside])
        later = self._claims_since(changes[0].source, end.time)
        until = {outcome(claim): claim.first_seen for claim in later}
        written, stated = new_numbers(before, after), first_stated(later)
        for change in changes:
            ends = until.get(outcome(change))
            yield from (Cover(change, fact, value_at(after, fact), ends) for fact in own.get(change.item, ()))
            sections = ("items",) if change.section == "rates" else ("items", "rates")
            for section, number in product(sections, numbers(change.new) - told_numbers):
                for fact in written.get((section, number), ()):
                    yield Cover(change, fact, value_at(after, fact), ends or stated.get((fact.item, number)))

    def _claims_since(self, source: str, time: datetime) -> list[Change]:
        """Return them newest first, so that the earliest wins in a dictionary."""
        return [claim for claim in reversed(self.claims) if claim.source == source and claim.first_seen >= time]

    def _facts(self, start: Sighting, end: Sighting, told: set[bytes]) -> dict[str, list[Fact]]:
        """Return, by item, the facts of what differs and is not told. Changes do not record theirs, so we compare."""
        before, after = (Version(self.past.snapshot(s.snapshot), partial(self.past.page, s)) for s in (start, end))
        sides = Sides.between(before, after, replace(self.source.policy, rates=True))
        untold = (finding for finding in compare(self.source.kind, sides).findings if outcome(finding) not in told)
        by_item = group(untold, lambda finding: finding.item)
        return {item: [fact for finding in found for fact in finding.facts] for item, found in by_item.items()}


def held_in(held: Iterable[Held], time: datetime) -> Callable[[Change], bool]:
    """Return a test of whether a change kept detection from believing the page of that time."""
    items = {(one.fact.section, one.fact.item) for one in held}

    def is_held(change: Change) -> bool:
        over = change.status == "reverted" and change.history[-1].time <= time
        return change.status == "pending" or (not over and (change.section or "items", change.item) in items)

    return is_held


def is_whole_plan(fact: Fact) -> bool:
    return fact.section == "items" and not fact.field


def outcome(news: Change | Finding) -> bytes:
    """Name what a change leads to, from whatever value."""
    return canonical([news.item, news.new, news.old if news.new is None else None])


def first_stated(claims: Iterable[Change]) -> dict[tuple[str, str], datetime]:
    """Return when a report on a price first gave each number for each plan or rate. `claims` come newest first."""
    priced = (claim for claim in claims if claim.type in STATING_PRICES)
    return {(claim.item, number): claim.first_seen for claim in priced for number in numbers(claim.summary)}


def new_numbers(before: Snapshot, after: Snapshot) -> dict[tuple[str, str], list[Fact]]:
    """Return the places at which an edit wrote each number in each section, with their values from before."""
    places = [Fact(key, section="rates") for key, rate in after.rates.items() if rate != before.rates.get(key)]
    for key in after.items.keys() & before.items.keys():
        places += (Fact(key, field, part_name(part)) for field in LISTS for part in getattr(after.items[key], field))
    found: dict[tuple[str, str], list[Fact]] = {}
    for place in places:
        old = value_at(before, place)
        for number in numbers(value_at(after, place)) - numbers(old):
            found.setdefault((place.section, number), []).append(replace(place, value=old))
    return found
