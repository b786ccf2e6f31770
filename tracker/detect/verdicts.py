"""What becomes of each finding of a step: it is confirmed, or waits with its facts held at their reported values."""

from collections.abc import Container
from datetime import datetime
from pkgutil import resolve_name

from msgspec.structs import replace

from tracker.detect import confirmation, price_tests, review
from tracker.detect.corrections import READ_ANEW
from tracker.detect.facts import shows_amount
from tracker.detect.given import Given
from tracker.detect.holds import Holds, following_renames, is_hidden, kept, within
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Event, Moved, Noted, Opened, Sighting, claim
from tracker.model.findings import Comparison, Finding
from tracker.model.kinds import KINDS
from tracker.model.snapshot import Snapshot
from tracker.model.state import Memory, Pending, Trail
from tracker.model.value import Value

WENT_AWAY = "It was gone at the next check: a flash sale, a test or a slip."
REPLACED = "Another change took its place before it was confirmed."
NOT_SEEN_AGAIN = "The page did not show it again."


class Verdict(Value, frozen=True):
    finding: Finding
    waits: str = ""  # why its facts stay held; empty where they are taken over
    change: Pending | None = None  # its change, if this run counts towards one
    event: Opened | Moved | None = None

    @property
    def confirmed(self) -> bool:
        return self.change is not None and not self.waits


def outlasting(given: Given, reported: Snapshot) -> tuple[Given, list[Moved]]:
    """Confirm a document's pending edit where the next version has it too, beside further edits."""
    lasted, memory = KINDS[given.source.kind].lasted, given.memory
    if not (lasted and memory.last and memory.pending) or memory.last.snapshot == given.sighting.snapshot:
        return given, []
    pending = memory.pending.values()
    if given.observation.dissent or any(one.paths or one.runs + 1 < given.source.policy.runs for one in pending):
        return given, []
    if not resolve_name(lasted)(reported.items, given.past.snapshot(memory.last.snapshot).items, given.seen().items):
        return given, []
    confidence = confirmation.confidence(confirmed=True, runs=2, fetches=given.observation.fetches)
    held = {path: one for path, one in memory.held.items() if one.why != "pending"}
    moves = [Moved(one.id, given.source.vendor, "confirmed", confidence) for one in pending]
    return replace(given, memory=replace(memory, held=held, pending={})), moves


def decide(given: Given, comparison: Comparison, second: Comparison | None) -> tuple[Memory, tuple[Event, ...]]:
    """`second` is the comparison with another fetch of the same run, where that came out differently."""
    given = following_renames(given, comparison)
    held, notes = kept(given, comparison.holds)
    findings = by_claim(given, comparison)
    others = by_claim(given, second) if second else findings
    earlier = carried_over(given.memory, findings)

    verdicts, held = judged(given, findings, others.keys(), earlier, held)
    missed = {name: change for name, change in earlier.items() if not (name in verdicts and verdicts[name].change)}
    shown = review.still_shown(given, findings.values())
    glimpsed = {*findings, *others, *(name for name, change in missed.items() if change.path in shown)}
    held = shown | held
    waiting, reverted = lapsed(given, missed, glimpsed, held)
    pending = waiting | {name: one.change for name, one in verdicts.items() if one.change and one.waits}
    memory = replace(
        given.memory,
        held=within(given.memory.held, held) | held,
        pending=pending,
        rulings=review.rulings_after(given, findings, held),
        trails=trails_after(given, list(verdicts.values())),
        repriced=price_tests.repriced_after(given, (one.event for one in verdicts.values())),
        removed=removed_after(given, list(verdicts.values())),
        doubted=given.memory.doubted
        if any(not one.paths for one in pending.values())
        else None,  # the next doubt gets a wait of its own
    )
    return memory, (
        *notes,
        *noted(given, comparison),
        *(verdict.event for verdict in verdicts.values() if verdict.event),
        *reverted,
    )


def noted(given: Given, comparison: Comparison) -> list[Noted]:
    return [] if given.new_sections else [Noted(given.source.id, code, text) for code, text in comparison.notes]


def judged(
    given: Given, findings: dict[str, Finding], agreed: Container[str], earlier: dict[str, Pending], holds: Holds
) -> tuple[dict[str, Verdict], Holds]:
    """Return a verdict on each finding, and the holds with the facts of those that wait."""
    verdicts, held = {}, dict(holds)
    for name, finding in sorted(findings.items(), key=lambda entry: bool(entry[1].facts[0].former)):  # renames first
        verdict = judge(given, name, finding, earlier.get(name), held) if name in agreed else unsettled(given, finding)
        held |= {fact.path: given.hold(fact, verdict.waits) for fact in finding.facts if verdict.waits}
        verdicts[name] = verdict
    return verdicts, held


def by_claim(given: Given, comparison: Comparison) -> dict[str, Finding]:
    """Return the findings by what they claim, which is how the next run knows them again."""
    findings: dict[str, Finding] = {}
    for finding in comparison.findings:
        if given.new_sections and finding.facts[0].section != "items":
            continue
        if finding.type == "offer_added" and was_removed(given, finding.item):
            finding = replace(finding, type="offer_returned", summary="re" + finding.summary)
        name = claim(finding)
        findings[name] = replace(finding, facts=findings[name].facts + finding.facts) if name in findings else finding
    return findings


def carried_over(memory: Memory, findings: dict[str, Finding]) -> dict[str, Pending]:
    """Return the pending changes. One whose plan has since been renamed is still the same change."""
    earlier = dict(memory.pending)
    for name, finding in findings.items():
        if (former := finding.facts[0].former) and (pending := earlier.pop(claim(finding, former), None)):
            earlier[name] = replace(pending, path=finding.facts[0].path)
    return earlier


def unsettled(given: Given, finding: Finding) -> Verdict:
    """The fetches of this run disagree about it."""
    return Verdict(finding, "test" if price_tests.under_test(given, finding) else "unsettled")


def judge(given: Given, name: str, finding: Finding, pending: Pending | None, held: Holds) -> Verdict:
    """Decide on a finding that every fetch of this run showed."""
    if ruling := review.ruling_on(given, name, finding):
        return Verdict(finding, "rejected" if not ruling.approved else "pending" if is_renaming(finding, held) else "")
    test = price_tests.under_test(given, finding)
    if test and not price_tests.has_ended(test):
        return Verdict(finding, "test")
    if pending is None and not is_proven(given, finding):
        return Verdict(finding)
    first, runs = first_sight(given, pending, test)
    if pending and pending.paths:
        return Verdict(finding, "review", pending)
    if reason := review.reason_to_hold(given, finding, held, new=pending is None):
        return held_for_review(given, replace(finding, review=reason), pending, first)
    confirmed = (runs >= given.source.policy.runs or is_urgent(given, finding)) and not is_renaming(finding, held)
    return counted(given, finding, pending, first, runs, confirmed=confirmed)


def is_renaming(finding: Finding, held: Holds) -> bool:
    """While a rename waits, the whole of the old plan is held, so what came with it would be found a second time."""
    return finding.facts[0].former in held


def held_for_review(given: Given, finding: Finding, pending: Pending | None, first: Sighting) -> Verdict:
    paths = tuple(fact.path for fact in finding.facts)
    confidence = confirmation.confidence(confirmed=False, runs=1, fetches=given.observation.fetches)
    if pending:
        moved = Moved(pending.id, given.source.vendor, "pending", confidence, finding.review, held=True)
        return Verdict(finding, "review", replace(pending, paths=paths), moved)
    change = given.change(finding, given.before(finding), first, "pending", confidence)
    return Verdict(finding, "review", Pending(change.id, 1, given.time, paths[0], paths), Opened(change))


def counted(
    given: Given, finding: Finding, pending: Pending | None, first: Sighting, runs: int, *, confirmed: bool
) -> Verdict:
    confidence = confirmation.confidence(confirmed=confirmed, runs=runs, fetches=given.observation.fetches)
    waits = "" if confirmed else "pending"
    if pending:
        moved = Moved(pending.id, given.source.vendor, "confirmed", confidence) if confirmed else None
        return Verdict(finding, waits, replace(pending, runs=runs), moved)
    change = given.change(finding, given.before(finding), first, "confirmed" if confirmed else "pending", confidence)
    return Verdict(finding, waits, Pending(change.id, runs, given.time, finding.facts[0].path), Opened(change))


def is_proven(given: Given, finding: Finding) -> bool:
    """Two merged branches can leave a price in memory without the page that showed it. Its move is not told."""
    if finding.type not in PRICE_MOVES or given.observation.catalogue:
        return True
    return shows_amount(
        given.past.snapshot(given.before(finding).snapshot).section(finding.facts[0].section).values(),
        finding.old.amount,
    )


def first_sight(given: Given, pending: Pending | None, ended_test: Trail | None) -> tuple[Sighting, int]:
    """Return when a finding was first seen, if it is new, and on how many runs at least it has been."""
    if ended_test:
        return ended_test.switches[-1].first, ended_test.streak
    if pending:
        return given.sighting, pending.runs + 1
    doubted = given.memory.doubted
    return (doubted, 2) if doubted and doubted.snapshot == given.sighting.snapshot else (given.sighting, 1)


def is_urgent(given: Given, finding: Finding) -> bool:
    """Say whether a finding is told at once. A page must first have been fetched again, where the policy asks."""
    policy, observation = given.source.policy, given.observation
    checked = observation.fetches > 1 or observation.dissent or observation.catalogue or not policy.refetches
    return finding.urgent and policy.urgent and bool(checked)


def lapsed(
    given: Given, missed: dict[str, Pending], glimpsed: set[str], held: Holds
) -> tuple[dict[str, Pending], list[Moved]]:
    """Sort the pending changes that this run did not bear out: those that wait on, and those that are reverted."""
    waiting, reverted = {}, []
    for name, pending in missed.items():
        if name not in glimpsed and not is_hidden(given, pending.path, held):
            reason = READ_ANEW if given.corrected else REPLACED if is_waiting(pending.path, held) else WENT_AWAY
            reverted.append(given.revert(pending.id, reason))
        elif not pending.paths and given.time - pending.since >= confirmation.PENDING_EXPIRES:
            reverted.append(given.revert(pending.id, NOT_SEEN_AGAIN))
        else:
            waiting[name] = pending
    return waiting, reverted


def is_waiting(path: str, held: Holds) -> bool:
    return path in held and held[path].why in ("pending", "review")


def trails_after(given: Given, verdicts: list[Verdict]) -> price_tests.Trails:
    """A new price move may yet turn out to be a test, and a confirmed one ends the test on its price."""
    trails = dict(given.memory.trails)
    for verdict in verdicts:
        finding, path = verdict.finding, verdict.finding.facts[0].path
        if isinstance(verdict.event, Opened) and is_followed(given, finding):
            trails[path] = price_tests.with_move(given, finding, verdict.event.change.id)
        if verdict.confirmed and path in trails and trails[path].arms:
            del trails[path]
    return price_tests.unexpired(trails, given.time)


def is_followed(given: Given, finding: Finding) -> bool:
    return finding.type in PRICE_MOVES and finding.facts[0].section == "items" and not given.observation.catalogue


def was_removed(given: Given, key: str) -> bool:
    return key in given.memory.removed and given.time - given.memory.removed[key] <= confirmation.RETURN_WINDOW


def removed_after(given: Given, verdicts: list[Verdict]) -> dict[str, datetime]:
    """Return the offers that would count as returned, and not as new, if they were listed again."""
    confirmed = [verdict.finding for verdict in verdicts if verdict.confirmed]
    back = {finding.item for finding in confirmed if finding.type == "offer_returned"}
    still = {key: time for key, time in given.memory.removed.items() if was_removed(given, key) and key not in back}
    return still | {finding.item: given.time for finding in confirmed if finding.type == "offer_removed"}
