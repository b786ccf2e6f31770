"""Which findings wait for the operator, and which the operator has ruled on already."""

from collections.abc import Collection
from decimal import Decimal

from msgspec.structs import replace

from tracker.detect import confirmation
from tracker.detect.facts import value_at
from tracker.detect.given import Given
from tracker.detect.holds import Holds, is_hidden
from tracker.model.change_types import MOVES
from tracker.model.changes import Event, Moved, Opened
from tracker.model.findings import Fact, Finding
from tracker.model.kinds import KINDS
from tracker.model.snapshot import Snapshot
from tracker.model.state import Held, Ruling

EVERYTHING = "`review: all` holds every change"
NEW_ADDRESS = "the source's URL was edited, so this may be another page and not a change"
WITH_RENAME = "it came with a new name for its plan, which is held too"


def reason_to_hold(given: Given, finding: Finding, held: Holds, *, new: bool) -> str:
    """Return why a finding must wait for the operator, or nothing. It is `new` unless a change is open for it."""
    if finding.review:
        return finding.review
    if (rename := held.get(finding.facts[0].former)) and rename.why in ("review", "rejected"):
        return WITH_RENAME
    if new and given.source.url != given.memory.url and not KINDS[given.source.kind].own_data:
        return NEW_ADDRESS
    return EVERYTHING if given.source.policy.review_all and not given.source.backfilled else ""


def ruling_on(given: Given, name: str, finding: Finding) -> Ruling | None:
    """A rejected difference that left the page and came back is still rejected, unless nothing speaks against it."""
    ruling = given.memory.rulings.get(name)
    if ruling is None or ruling.gone is None:
        return ruling
    doubtful = finding.review or given.source.policy.review_all
    return ruling if doubtful and given.time - ruling.gone <= confirmation.REJECTION_LASTS else None


def rulings_after(given: Given, findings: dict[str, Finding], held: Holds) -> dict[str, Ruling]:
    """An approval lasts while its difference is still found, and a rejection for a while longer."""
    rulings: dict[str, Ruling] = {}
    for name, ruling in given.memory.rulings.items():
        gone = ruling.gone or given.time
        if name in findings:
            rulings |= {name: replace(ruling, gone=None)} if ruling_on(given, name, findings[name]) else {}
        elif ruling.gone is None and is_hidden(given, ruling.path, held):
            rulings[name] = ruling
        elif not ruling.approved and given.time - gone <= confirmation.REJECTION_LASTS:
            rulings[name] = replace(ruling, gone=gone)
    return rulings


def all_held(events: tuple[Event, ...]) -> tuple[Event, ...]:
    """Under `review: all`, hold also what cannot hold its facts back: a price test, and a backfill's changes."""
    return tuple(
        Opened(event.change.held(EVERYTHING)) if isinstance(event, Opened) and not event.change.review else event
        for event in events
        if not (isinstance(event, Moved) and event.status == "confirmed")
    )


def still_shown(given: Given, findings: Collection[Finding]) -> Holds:
    """Return the facts under review, or rejected, that no finding names now though the page shows them as before.

    What a comparer finds depends on all that is reported, so confirming one change can hide another. Only the page
    or the operator may end a review, or a finding that at last explains a price line.
    """
    waiting = [held for held in given.memory.held.values() if held.why in ("review", "rejected")]
    if not waiting:
        return {}
    named = {path for finding in findings for fact in finding.facts for path in (fact.path, fact.whole)}
    shown = as_before(given, [held for held in waiting if held.fact.path not in named], moved_amounts(findings))
    reviewed = {path for change in given.memory.pending.values() if change.path in shown for path in change.paths}
    return {path: held for path, held in shown.items() if held.why == "rejected" or path in reviewed}


def moved_amounts(findings: Collection[Finding]) -> set[Decimal]:
    return {side.amount for finding in findings if finding.type in MOVES for side in (finding.old, finding.new)}


def as_before(given: Given, waiting: list[Held], told: set[Decimal]) -> Holds:
    """A part of an item goes with it, or it would be put back into the next item of that name."""
    last, seen = given.past.snapshot((given.memory.last or given.sighting).snapshot), given.seen()
    return {
        held.fact.path: held
        for held in waiting
        if (not held.fact.field or held.fact.item in seen.section(held.fact.section))
        and value_at(last, held.fact) == value_at(seen, held.fact) != held.fact.value
        and told.isdisjoint(amounts_on_line(held.fact, seen))
    }


def amounts_on_line(fact: Fact, seen: Snapshot) -> list[Decimal]:
    """Return the amounts of a price line that went or came."""
    line = (fact.value or value_at(seen, fact)) if fact.section == "lines" else {}
    return [Decimal(amount) for amount in line.get("amounts", ())]
