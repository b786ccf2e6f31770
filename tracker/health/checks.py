"""Checks for signs that the crawler, and not the market, is behind what the archive shows."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise

from tracker.archive.product_ids import Status
from tracker.health.model import Concern, SourceHealth
from tracker.health.sources import LOGGED, Log
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change
from tracker.model.lists import group
from tracker.model.runs import Observation
from tracker.model.text import count

RECENT = timedelta(days=3)  # the period that is compared with the USUAL one before it
USUAL = LOGGED - RECENT
READER_FALL = 0.2  # in the share of fetched pages that could be read
READER_SOURCES = 2  # that must have stopped reading; one alone is just a failing source
UNSETTLED_READINGS = 6
STILL_FOR = timedelta(days=14)
STILL_MOVES = 5  # days with something new within the USUAL period, which a page repriced weekly has
SETTLED = timedelta(days=90)  # after so long, stillness is what is usual
SPIKE_LEAST = 5  # in a day
SPIKE_FACTOR = 5  # times the usual day
SPIKES = {"removal": types_with(Trait.REMOVAL), "return": types_with(Trait.RETURN)}
CHURN_SHOWN = timedelta(days=7)


def stalled(sources: Sequence[SourceHealth], now: datetime) -> Iterator[Concern]:
    conditions = {source.condition for source in sources}
    if "overdue" in conditions and "ok" not in conditions:
        last = max(source.last_checked or now for source in sources)
        yield Concern("stalled", None, f"nothing was checked after {last:%Y-%m-%d %H:%M} UTC; is the schedule off?")


def in_readings(logs: Sequence[Log], changes: Sequence[Change], now: datetime) -> Iterator[Concern]:
    for kind, of_kind in sorted(group(logs, lambda log: log.known.source.kind).items()):
        fetched = [seen for log in of_kind for seen in log.recent if seen.outcome in ("read", "refused", "doubted")]
        yield from reader_failing(kind, fetched, now)
    confirmed = {(change.source, change.first_seen) for change in changes if change.status == "confirmed"}
    for log in logs:
        yield from unsettled(log, confirmed)
        yield from still(log)
        yield from withheld(log)
    for noun, types in SPIKES.items():
        yield from spikes(noun, [change for change in changes if change.type in types], now)


def in_matching(status: Status, now: datetime) -> Iterator[Concern]:
    yield from (Concern("decision_unused", None, text) for text in status.faults)
    if (churn := status.churn) and now - churn.time <= CHURN_SHOWN:
        text = f"{churn.moved:,} of {count(churn.offers, 'offer')} moved to another product on {churn.time:%Y-%m-%d}; "
        yield Concern("product_churn", None, text + "if that is wrong, group them in matches.yaml")
    if status.shops > 1 and not status.titles:
        from tracker.match.pairs import NO_EXTRA

        yield Concern("titles_not_compared", None, NO_EXTRA)


def reader_failing(kind: str, fetched: Sequence[Observation], now: datetime) -> Iterator[Concern]:
    before = [seen for seen in fetched if now - seen.time > RECENT]
    # Only the latest of each source counts, because a failing source is visited less and less.
    last_of = {seen.source: seen for seen in fetched}
    latest = [last_of[source] for source in {seen.source for seen in before}]
    broken = {seen.source for seen in before if seen.outcome == "read" and last_of[seen.source].outcome != "read"}
    if len(broken) >= READER_SOURCES and success(before) - success(latest) >= READER_FALL:
        text = f"the {kind} reader now reads {success(latest):.0%} of its pages, down from {success(before):.0%}"
        yield Concern("reader_failing", None, text)


def success(observations: Sequence[Observation]) -> float:
    return sum(seen.outcome == "read" for seen in observations) / len(observations)


def unsettled(log: Log, confirmed: set[tuple[str, datetime]]) -> Iterator[Concern]:
    """Find a page that reads differently each time. So does a busy catalogue, but its changes are confirmed."""
    source = log.known.source.id
    sightings = [seen.sighting for seen in log.recent if seen.sighting][-UNSETTLED_READINGS:]
    if len(sightings) < UNSETTLED_READINGS or any(a.snapshot == b.snapshot for a, b in pairwise(sightings)):
        return
    if 2 * sum((source, sighting.time) in confirmed for sighting in sightings) < UNSETTLED_READINGS:
        text = f"each of its last {UNSETTLED_READINGS} readings differed from the one before; "
        yield Concern("unsettled", source, text + "leave out the part that varies with `ignore` or `select`")


def still(log: Log) -> Iterator[Concern]:
    """Find a page that used to show something new every week or so, and has stopped."""
    moves, moved, last_read = log.moves, log.moved, log.last_read
    lively = len(moves) >= STILL_MOVES and moves[-1] - moves[-STILL_MOVES] <= USUAL
    if lively and moved and last_read and STILL_FOR <= last_read - moved < SETTLED:
        text = f"it used to move, and has read the same since {moved:%Y-%m-%d}; check that the page is still kept up"
        yield Concern("still", log.known.source.id, text)


def withheld(log: Log) -> Iterator[Concern]:
    """Give the reasons why a source that is read may still report nothing."""
    source = log.known.source.id
    if switched := [held.since for held in log.known.memory.held.values() if held.why == "currency"]:
        text = f"its prices are in another currency since {min(switched):%Y-%m-%d}, and are not compared"
        yield Concern("currency_switched", source, text)
    if (other := log.known.memory.elsewhere) and other.since:
        text = f"since {other.since:%Y-%m-%d} {other.unlike.reason}, so it is not compared with the earlier one"
        yield Concern("currency_switched" if other.unlike.aspect == "currency" else "context_switched", source, text)
    if log.recent and (latest := log.recent[-1]).outcome == "read" and not latest.complete:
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
