"""What an operator's decision does to a change, and to the memory of its source."""

from functools import partial

from msgspec.structs import replace

from tracker.detect import confirmation
from tracker.detect.compare import compare
from tracker.detect.facts import value_at
from tracker.detect.given import Past, reported
from tracker.model.changes import Change, Decision, Moved, claim
from tracker.model.findings import Fact, Sides, Version
from tracker.model.runs import Source
from tracker.model.state import Held, Memory, Ruling
from tracker.model.value import as_json

APPROVED = "The operator compared the pages, and approved it."


def objection(change: Change, decision: Decision) -> str | None:
    """Return why a decision cannot be made about a change, in words that follow its id."""
    if is_made(change, decision):
        return f"is {change.status} already; amend it to change its words"
    if decision.action in ("approve", "reject") and change.status != "pending":
        remedy = "; retract it if it is wrong" if change.status == "confirmed" and decision.action == "reject" else ""
        return f"is {change.status}, and no longer waits{remedy}"
    if decision.action == "amend" and decision.reason and change.status != "retracted":
        return "is not retracted, so it has no reason to amend; give a note"
    return None


def is_made(change: Change, decision: Decision) -> bool:
    return change.status == {"approve": "confirmed", "reject": "retracted", "retract": "retracted"}.get(decision.action)


def carried_out(
    source: Source, memory: Memory, change: Change, decision: Decision, past: Past
) -> tuple[Memory, list[Moved]]:
    if decision.action == "amend":
        return memory, []
    if decision.action == "approve":
        moved = Moved(change.id, change.vendor, "confirmed", confirmation.APPROVED, APPROVED)
        return approved(memory, change), [moved]
    moved = Moved(change.id, change.vendor, "retracted", confirmation.RETRACTED, decision.reason)
    memory = restored(source, memory, change, past) if change.status == "confirmed" else rejected(memory, change)
    # A move that never was must not count towards a price test.
    trails = {path: t for path, t in memory.trails.items() if all(swing.id != change.id for swing in t.swings)}
    return replace(memory, trails=trails), [moved]


def approved(memory: Memory, change: Change) -> Memory:
    """Let go of the facts that were held for it alone. The page's values are the reported ones from now on."""
    memory, paths = ruled(memory, change, approve=True)
    released = {path for path in paths if path in memory.held and memory.held[path].why in ("review", "pending")}
    if not any(pending.paths for pending in memory.pending.values()):  # a held difference can grow while it waits
        released |= {path for path, held in memory.held.items() if held.why == "review"}
    return replace(memory, held={path: held for path, held in memory.held.items() if path not in released})


def rejected(memory: Memory, change: Change) -> Memory:
    """Its facts stay held, so that the page's return is no news, and a later move starts from the old value."""
    memory, paths = ruled(memory, change, approve=False)
    kept = {path: replace(held, why="rejected") for path, held in memory.held.items() if path in paths}
    return replace(memory, held=memory.held | kept)


def ruled(memory: Memory, change: Change, *, approve: bool) -> tuple[Memory, set[str]]:
    """Note a ruling in place of a pending change. Also return the paths that no other pending change needs."""
    own = {name: pending for name, pending in memory.pending.items() if pending.id in (change.id, *change.aliases)}
    others = {name: pending for name, pending in memory.pending.items() if name not in own}
    rulings = {name: Ruling(approve, pending.path) for name, pending in own.items()}
    paths, needed = ({path for one in some.values() for path in (one.path, *one.paths)} for some in (own, others))
    return replace(memory, pending=others, rulings=memory.rulings | rulings), paths - needed


def restored(source: Source, memory: Memory, change: Change, past: Past) -> Memory:
    """Undo a confirmed change, unless a later one has replaced its values."""
    before, after = (
        Version(past.snapshot(seen.snapshot), partial(past.page, seen)) for seen in (change.before, change.after)
    )
    findings = compare(source.kind, Sides.between(before, after, source.policy)).findings
    facts: list[Fact] = [fact for finding in findings if claim(finding) == claim(change) for fact in finding.facts]
    today = reported(source, memory, past)
    if not facts or any(value_at(today, fact) != value_at(after.snapshot, fact) for fact in facts):
        return memory
    held = {
        fact.path: Held(replace(fact, value=as_json(fact.value)), "rejected", change.before, change.first_seen)
        for fact in facts
    }
    rulings = {claim(change): Ruling(False, facts[0].path)}
    return replace(memory, held=memory.held | held, rulings=memory.rulings | rulings)
