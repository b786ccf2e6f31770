"""Signs that the crawler, and not the market, is behind what the archive shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from tracker.model.changes import Change
from tracker.model.health import Concern, SourceHealth
from tracker.model.runs import Observation
from tracker.model.state import Memory
from tracker.model.text import count

RECENT = timedelta(days=3)  # is held against the USUAL period before it
USUAL = timedelta(days=30)
READER_FALL = 0.2  # in the share of fetched pages that could be read
READER_SOURCES = 2  # that must have stopped reading; one alone is just a failing source
UNSETTLED_READINGS = 6
STILL_FOR = timedelta(days=14)
STILL_MOVES = 5  # days with something new within the USUAL period, which a page repriced weekly has
SETTLED = timedelta(days=90)  # after so long, stillness is what is usual
SPIKE_LEAST = 5  # in a day
SPIKE_FACTOR = 5  # times the usual day
SPIKES = {
    "removal": ("plan_removed", "feature_removed", "offer_removed", "record_removed"),
    "return": ("offer_returned",),
}


class History(NamedTuple):
    health: SourceHealth
    memory: Memory
    observations: tuple[Observation, ...]  # of the RECENT and USUAL periods
    moves: tuple[datetime, ...]  # the last few days on which it showed something new
    moved: datetime | None  # when its snapshot last changed, if only back to an earlier one


def find(histories: Sequence[History], changes: Sequence[Change], now: datetime) -> Iterator[Concern]:
    yield from stalled(histories, now)
    yield from readers_failing(histories, now)
    confirmed = {(change.source, change.first_seen) for change in changes if change.status == "confirmed"}
    for history in histories:
        yield from unsettled(history, confirmed)
        yield from still(history)
        yield from withheld(history)
    for noun, types in SPIKES.items():
        yield from spikes(noun, [change for change in changes if change.type in types], now)


def stalled(histories: Sequence[History], now: datetime) -> Iterator[Concern]:
    conditions = {history.health.condition for history in histories}
    if "overdue" in conditions and "ok" not in conditions:
        last = max(history.health.last_checked or now for history in histories)
        yield Concern("stalled", None, f"nothing was checked after {last:%Y-%m-%d %H:%M} UTC; is the schedule off?")


def readers_failing(histories: Sequence[History], now: datetime) -> Iterator[Concern]:
    for kind in sorted({history.health.source.kind for history in histories}):
        fetched = [
            seen
            for history in histories
            if history.health.source.kind == kind
            for seen in history.observations
            if seen.outcome in ("read", "refused", "doubted")
        ]
        before = [seen for seen in fetched if now - seen.time > RECENT]
        # Only the latest of each source counts, because a failing source is visited less and less.
        known = {seen.source for seen in before}
        latest = list({seen.source: seen for seen in fetched if seen.source in known}.values())
        broken = {seen.source for seen in before if seen.outcome == "read"}
        broken -= {seen.source for seen in latest if seen.outcome == "read"}
        if len(broken) >= READER_SOURCES and success(before) - success(latest) >= READER_FALL:
            text = f"the {kind} reader now reads {success(latest):.0%} of its pages, down from {success(before):.0%}"
            yield Concern("reader_failing", None, text)


def success(observations: Sequence[Observation]) -> float:
    return sum(seen.outcome == "read" for seen in observations) / len(observations)


def unsettled(history: History, confirmed: set[tuple[str, datetime]]) -> Iterator[Concern]:
    """A busy catalogue also differs each time, but its differences are confirmed."""
    source = history.health.source.id
    sightings = [seen.sighting for seen in history.observations if seen.sighting][-UNSETTLED_READINGS:]
    if len(sightings) < UNSETTLED_READINGS or any(a.snapshot == b.snapshot for a, b in pairwise(sightings)):
        return
    if 2 * sum((source, sighting.time) in confirmed for sighting in sightings) < UNSETTLED_READINGS:
        text = f"each of its last {UNSETTLED_READINGS} readings differed from the one before; "
        yield Concern("unsettled", source, text + "leave out the part that varies with `ignore` or `select`")


def still(history: History) -> Iterator[Concern]:
    """A few edits in a month are no habit, and neither is a price test that swings between two pages."""
    moves, moved, last_read = history.moves, history.moved, history.health.last_read
    lively = len(moves) >= STILL_MOVES and moves[-1] - moves[-STILL_MOVES] <= USUAL
    if lively and moved and last_read and STILL_FOR <= last_read - moved < SETTLED:
        text = f"it used to move, and has read the same since {moved:%Y-%m-%d}; check that the page is still kept up"
        yield Concern("still", history.health.source.id, text)


def withheld(history: History) -> Iterator[Concern]:
    """Reasons why a source that is read may still report nothing."""
    source = history.health.source.id
    if switched := [held.since for held in history.memory.held.values() if held.why == "currency"]:
        text = f"its prices are in another currency since {min(switched):%Y-%m-%d}, and are not compared"
        yield Concern("currency_switched", source, text)
    if history.observations and (latest := history.observations[-1]).outcome == "read" and not latest.complete:
        yield Concern("incomplete", source, "its last listing was incomplete, so removals are not noticed")


def spikes(noun: str, changes: Sequence[Change], now: datetime) -> Iterator[Concern]:
    """Look at each source, and then at all together: a broken reader takes a little from many."""
    days: defaultdict[str | None, Counter[date]] = defaultdict(Counter)
    for change in changes:
        if change.status != "retracted" and now - change.first_seen <= USUAL + RECENT:
            for source in (change.source, None):
                days[source][change.first_seen.date()] += 1
    found = [concern for source in sorted(filter(None, days)) for concern in spike(noun, source, days[source], now)]
    yield from found or spike(noun, None, days[None], now)


def spike(noun: str, source: str | None, days: Counter[date], now: datetime) -> Iterator[Concern]:
    start = (now - RECENT).date()
    earlier = [day for day in days if day < start]
    # A young archive has fewer days to spread its count over.
    usual = sum(days[day] for day in earlier) / (start - min(earlier)).days if earlier else 0
    number, day = max(((number, day) for day, number in days.items() if day >= start), default=(0, start))
    if number >= max(SPIKE_LEAST, SPIKE_FACTOR * usual):
        text = f"{count(number, noun)} on {day}, against {usual:.1f} on a usual day; check them before they are cited"
        yield Concern(f"{noun}_spike", source, text)
