"""A better parser is not news: before comparing, memory is brought under today's rules."""

from msgspec.structs import replace

from tracker.detect import confirmation
from tracker.detect.facts import names, value_at
from tracker.detect.ledger import Ledger, Subject
from tracker.model.changes import Corrected, Sighting
from tracker.model.state import Held, Memory

Rereads = dict[str, str | None]
READ_ANEW = "We began to read the page in another way."


def correct(ledger: Ledger, subject: Subject) -> None:
    memory, rereads = ledger.memory, ledger.observation.rereads
    if memory.last is None:
        return
    last = reread(memory.last, rereads)
    if last is None or is_elsewhere(ledger, subject, last):
        start_again(ledger, memory.last)
    elif rereads:
        if last.snapshot != memory.last.snapshot:
            ledger.events.append(Corrected(subject.source.id, memory.last.snapshot, last.snapshot))
        old, new = subject.load(memory.last.snapshot), subject.load(last.snapshot)
        kept = sorted(memory.held.values(), key=lambda held: held.seen.snapshot)  # so that each is loaded once
        held = {one.fact.path: again for one in kept if (again := reread_held(one, rereads, subject))}
        trails = {path: t for path, t in memory.trails.items() if value_at(old, t.fact) == value_at(new, t.fact)}
        ledger.memory = replace(memory, last=last, held=held, trails=trails)


def reread(sighting: Sighting, rereads: Rereads) -> Sighting | None:
    """Return a sighting under today's rules. They vouch only for the stored bytes, so it dates from those."""
    if sighting.snapshot not in rereads:
        return sighting
    snapshot = rereads[sighting.snapshot]
    return replace(sighting, snapshot=snapshot, time=sighting.fetched) if snapshot else None


def reread_held(held: Held, rereads: Rereads, subject: Subject) -> Held | None:
    seen = reread(held.seen, rereads)
    if seen is None:
        return None
    if seen.snapshot == held.seen.snapshot:
        return held
    value = value_at(subject.load(seen.snapshot), held.fact)
    if value is None and held.fact.value is not None:
        return None  # today's rules file it elsewhere, and a change missed is better than one made up
    return replace(held, fact=replace(held.fact, value=value), seen=seen)


def is_elsewhere(ledger: Ledger, subject: Subject, last: Sighting) -> bool:
    """Say whether the operator now asks in another way, or for a page that is mostly about other things."""
    if ledger.observation.vantage != ledger.memory.vantage:
        return True
    if subject.source.url == ledger.memory.url:
        return False
    old, new = names(subject.load(last.snapshot)), names(subject.load(ledger.sighting.snapshot))
    return 2 * len(old & new) <= max(len(old), len(new))


def start_again(ledger: Ledger, last: Sighting) -> None:
    ledger.events.append(Corrected(ledger.source.id, last.snapshot, None))
    for pending in ledger.memory.pending.values():
        ledger.move(pending.id, "reverted", confirmation.REVERTED, READ_ANEW)
    ledger.memory = Memory()
