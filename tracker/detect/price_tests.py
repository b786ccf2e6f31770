"""Telling a vendor's experiment from its decision.

A price that moves gets a trail: the values that it has had lately, and the changes that were opened for it. A test
starts when two fetches of one run disagree, or when the price keeps switching among a few values, its `arms`.

A sale may move every price of a catalogue, so there a move gets no trail. The memory holds only the times of the latest
moves, from which their ids follow, and a trail is made from the recorded changes when a price repeats its move.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tracker import rules
from tracker.detect import confirmation
from tracker.detect.facts import value_at
from tracker.detect.given import Given
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Change, Event, Opened, Sighting, change_ids
from tracker.model.findings import Comparison, Finding
from tracker.model.kinds import KINDS
from tracker.model.money import Price, format_amount, format_price, percent_change
from tracker.model.snapshot import Snapshot
from tracker.model.state import Held, Memory, Swing, Switch, Trail
from tracker.model.value import Value, as_json

EXPLAINED = "It was part of a price test."

Trails = dict[str, Trail]  # by the path of the price
Arms = tuple[Any, ...]


class Start(Value, frozen=True):
    """A test that begins in this run."""

    trail: Trail  # with its arms
    witness: Swing  # a move from one arm to the other, whose two pages the report cites
    explained: list[Swing]  # the changes that were really this test


class Tests(Value, frozen=True):
    memory: Memory
    events: tuple[Event, ...]
    reverted: bool  # whether a test explained any change


def follow(given: Given, reported: Snapshot, comparison: Comparison) -> Tests:
    """Add this run to each trail, and start the tests that it shows."""
    trails = extended(given, unclear={hold.fact.path for hold in comparison.holds})
    shop = KINDS[given.source.kind].products  # whose many prices are a repricer's, and each of them real
    window, most = (confirmation.SHOP_TEST_WINDOW, 2) if shop else (confirmation.TEST_WINDOW, confirmation.TEST_ARMS)
    recent = unexpired(recalled(given, comparison, given.time - window) | trails, given.time, window)
    starts = across_runs(recent, reported, most) if given.source.policy.switch_tests else []
    trails |= {start.trail.fact.path: start.trail for start in starts}
    for finding, one, other in disagreements(given):
        path = finding.facts[0].path
        trail = trails.get(path) or Trail(replace(finding.facts[0], value=None), finding.subject, (one,))
        if trail.arms:
            more = tuple(arm for arm in (one.value, other.value) if arm not in trail.arms)
            trails[path] = replace(trail, arms=trail.arms + more, streak=0)
        else:
            starts.append(within_a_run(trail, finding, one, other, reported))
            trails[path] = starts[-1].trail
    explained = [swing for start in starts for swing in start.explained]
    reverts = [given.revert(swing.id, EXPLAINED) for swing in explained]
    memory = undone(replace(given.memory, trails=trails), explained)
    return Tests(memory, (*announced(given, starts, trails), *reverts), bool(reverts))


def extended(given: Given, unclear: set[str]) -> Trails:
    trails, seen = {}, given.seen()
    for path, trail in given.memory.trails.items():
        value = value_at(seen, trail.fact)
        if value is not None and path not in unclear:
            trails[path] = with_value(trail, Switch(value, given.sighting))
        elif given.time - trail.switches[-1].first.time <= confirmation.TEST_WINDOW:
            trails[path] = trail  # but no longer, or a test on a price that is not shown would never end
    return trails


def recalled(given: Given, comparison: Comparison, since: datetime) -> Trails:
    """Return the trails of a catalogue's prices that make the same move for the second time."""
    last = given.memory.last or given.sighting
    times = [time for time in given.memory.repriced if since <= time < last.time]  # a price needs a run to go back
    moves = (finding for finding in comparison.findings if times and finding.type in PRICE_MOVES)
    trails = (trail_since(given, first, move, last) for move in moves if (first := recorded(given, move, times)))
    return {trail.fact.path: trail for trail in trails if trail}


def trail_since(given: Given, first: Change, move: Finding, last: Sighting) -> Trail | None:
    """The price must have come straight back: as a change of its own, or before the first one was confirmed."""
    fact, (opposite,) = move.facts[0], PRICE_MOVES - {move.type}
    later = [time for time in given.memory.repriced if time > first.first_seen]
    back = recorded(given, replace(move, type=opposite, old=move.new, new=move.old), later)
    old, new = as_json(fact.value), value_at(given.seen(), fact)
    if not (back or first.status == "reverted") or value_at(given.past.snapshot(last.snapshot), fact) != old:
        return None

    def swing(change: Change, was: Any, now: Any, prices: tuple[Price, Price]) -> Swing:
        undo = Held(replace(fact, value=was), "test", change.before, given.time)
        return Swing(change.id, undo, Switch(now, change.after), prices)

    swings = [swing(first, old, new, (move.old, move.new))]
    swings += [swing(back, new, old, (move.new, move.old))] if back else []
    switches = map(Switch, (old, new, old, new), (first.before, first.after, last, given.sighting))
    return Trail(replace(fact, value=None), move.subject, tuple(switches), tuple(swings))


def recorded(given: Given, move: Finding, times: list[datetime]) -> Change | None:
    """Return the latest change that told this move at one of these times, unless it was wrong."""
    changes = map(given.past.change, change_ids(given.source.id, move, reversed(times)))
    return next((change for change in changes if change and change.status != "retracted"), None)


def repriced_after(given: Given, events: Iterable[Event | None]) -> tuple[datetime, ...]:
    """A backfill is all one run, so it has no recorded changes to look up."""
    if not given.observation.catalogue or given.source.backfilled:
        return ()
    times = {one.change.first_seen for one in events if isinstance(one, Opened) and one.change.type in PRICE_MOVES}
    return tuple(sorted(times.union(given.memory.repriced))[-confirmation.REPRICINGS_KEPT :])


def with_value(trail: Trail, latest: Switch) -> Trail:
    disagreed_last_run = trail.arms and not trail.streak
    if latest.value != trail.switches[-1].value or disagreed_last_run:
        trail = replace(trail, switches=(*trail.switches, latest), streak=0)
    return replace(trail, streak=trail.streak + 1 if trail.arms else 0)


def across_runs(trails: Trails, reported: Snapshot, most: int) -> list[Start]:
    """Start a test where a price has gone back and forth, and one of its moves was large enough to be news."""
    return [
        Start(replace(trail, swings=(), arms=arms, streak=1), explained[0], explained)
        for trail in trails.values()
        if not trail.arms and (arms := alternation(trail, most)) and (explained := explained_by(arms, trail, reported))
    ]


def alternation(trail: Trail, most: int) -> Arms | None:
    """Return the prices that the latest switches went through, if the first two have both come round again."""
    for arms in range(2, most + 1):
        latest = [switch.value for switch in trail.switches[-arms - 2 :]]
        if len(latest) == arms + 2 and latest[:2] in (latest[-2:], latest[:-3:-1]):
            return tuple(latest[:arms])
    return None


def disagreements(given: Given) -> list[tuple[Finding, Switch, Switch]]:
    """Return each price that moved from one fetch of this run to the other, with its value in both."""
    if (dissent := given.observation.dissent) is None:
        return []
    seen, dissenting = given.seen(), given.past.snapshot(dissent.snapshot)
    return [
        (finding, Switch(one, given.sighting), Switch(other, dissent))
        for finding in rules.compare(given.source.kind, seen.items, dissenting.items, given.source.policy).findings
        if finding.type in PRICE_MOVES
        and (one := value_at(seen, finding.facts[0])) is not None
        and (other := value_at(dissenting, finding.facts[0])) is not None
    ]


def within_a_run(trail: Trail, finding: Finding, one: Switch, other: Switch, reported: Snapshot) -> Start:
    fact, arms, prices = finding.facts[0], (one.value, other.value), (finding.old, finding.new)
    if other.value == value_at(reported, fact):  # readers know that price, so it is told as the old one
        one, other, prices = other, one, (finding.new, finding.old)
    explained = explained_by(arms, trail, reported)
    witness = explained[0] if explained else Swing("", Held(fact, "test", one.first, one.first.time), other, prices)
    return Start(replace(trail, swings=(), arms=arms, streak=0), witness, explained)


def explained_by(arms: Arms, trail: Trail, reported: Snapshot) -> list[Swing]:
    """Return the latest changes among these prices, oldest first. Any from before another price stand."""
    if value_at(reported, trail.fact) not in arms:
        return []
    newest_first = reversed(trail.swings)
    return [*takewhile(lambda swing: swing.undo.fact.value in arms and swing.to.value in arms, newest_first)][::-1]


def announced(given: Given, starts: list[Start], trails: Trails) -> list[Opened]:
    """Report one test for each item, however many of its prices take part."""
    starting = {start.trail.fact.path for start in starts}
    told = {trail.fact.item for path, trail in trails.items() if trail.arms and path not in starting}
    events = []
    for start in starts:
        if start.trail.fact.item not in told:
            told.add(start.trail.fact.item)
            before, after = start.witness.undo.seen, start.witness.to.first
            events.append(Opened(given.change(price_test(start), before, after, "confirmed", confirmation.TESTED)))
    return events


def price_test(start: Start) -> Finding:
    trail, (old, new) = start.trail, start.witness.prices
    low, high = sorted((old, new), key=lambda price: price.amount)
    prices = f"{format_amount(low.amount, low.currency)} and {format_price(high)}"
    shown = "two prices" if len(trail.arms) == 2 else "several prices"
    among = "" if len(trail.arms) == 2 else "among them "
    summary = f"showed {shown} for {trail.subject}, {among}{prices}, which looks like a price test"
    percent = percent_change(old.amount, new.amount)
    return Finding("price_test", "minor", trail.subject, summary, (trail.fact,), old, new, percent)


def undone(memory: Memory, explained: list[Swing]) -> Memory:
    """Return the memory with the prices that were reported before these changes, and none of them pending."""
    ids = {swing.id for swing in explained}
    earliest = {swing.undo.fact.path: swing.undo for swing in reversed(explained)}
    pending = {name: change for name, change in memory.pending.items() if change.id not in ids}
    return replace(memory, held=memory.held | earliest, pending=pending)


def under_test(given: Given, finding: Finding) -> Trail | None:
    """Return the test in which a finding's new value is one of the arms."""
    trail = given.memory.trails.get(finding.facts[0].path)
    return trail if trail and value_at(given.seen(), trail.fact) in trail.arms else None


def with_move(given: Given, finding: Finding, id: str) -> Trail:
    """Return a price's trail with the change that was just opened for it."""
    fact = finding.facts[0]
    undo, to = given.hold(fact, "test"), Switch(value_at(given.seen(), fact), given.sighting)
    fresh = Trail(replace(fact, value=None), finding.subject, (Switch(undo.fact.value, undo.seen), to))
    trail = given.memory.trails.get(fact.path, fresh)
    return replace(trail, swings=(*trail.swings, Swing(id, undo, to, (finding.old, finding.new))))


def has_ended(trail: Trail) -> bool:
    return trail.streak >= confirmation.TEST_ENDS_AFTER


def unexpired(trails: Trails, now: datetime, window: timedelta = confirmation.TEST_WINDOW) -> Trails:
    """Return the trails without the tests that have ended, and without sightings too old to count towards one."""
    start = now - window
    kept = {}
    for path, trail in trails.items():
        recent = sum(switch.first.time >= start for switch in trail.switches)
        if not has_ended(trail) and (recent or trail.arms):
            switches = trail.switches[-min(recent, confirmation.TEST_ARMS + 1) - 1 :]
            swings = tuple(swing for swing in trail.swings if swing.to.first.time >= start)
            kept[path] = replace(trail, switches=switches, swings=swings)
    return kept
