"""All that one step is given, and what follows from it before anything is decided."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from msgspec import UNSET, to_builtins
from msgspec.structs import replace

from tracker.detect import confirmation
from tracker.detect.facts import enclosing_paths, put_back
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Change, Moved, Sighting, Status, change_id
from tracker.model.findings import Fact, Finding, Sides, Version
from tracker.model.money import Price
from tracker.model.reading import Page
from tracker.model.runs import Observation, Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import Held, Memory
from tracker.model.value import Value, as_json


class Past(Value, frozen=True):
    """Look-ups of what earlier runs recorded of a source. That never changes, so they leave a step pure."""

    snapshot: Callable[[str], Snapshot]  # by its hash
    page: Callable[[Sighting], Page]
    change: Callable[[str], Change | None] = lambda id: None  # as those runs left it


def plain(value: object) -> object:
    """Return `as_json`. A sale has very many prices, and in this way they share their words."""
    return to_builtins(value) if isinstance(value, Price) else as_json(value)


def reported(source: Source, memory: Memory, past: Past) -> Snapshot:
    """Return the facts as last reported, which are the reference for every comparison."""
    last = past.snapshot(memory.last.snapshot) if memory.last else Snapshot({})
    return put_back(source.kind, last, (held.fact for held in memory.held.values()))


class Given(Value, frozen=True):
    source: Source
    memory: Memory  # from before the observation
    observation: Observation
    sighting: Sighting  # the observation's
    past: Past
    corrected: bool = False  # today's rules read the last page differently
    new_sections: bool = False  # the rules of the last page read only items, so the other sections are a baseline

    @property
    def time(self) -> datetime:
        return self.observation.time

    def seen(self) -> Snapshot:
        return self.past.snapshot(self.sighting.snapshot)

    def reported(self) -> Snapshot:
        return reported(self.source, self.memory, self.past)

    def sides(self, reported: Snapshot, sighting: Sighting) -> Sides:
        """Return what to compare, for this run's sighting or for one that dissents from it."""
        after = self.version(sighting)
        return Sides(
            old=reported,
            last=self.past.snapshot((self.memory.last or sighting).snapshot),
            before=lambda finding: self.version(self.before(finding)),
            after=after,
            policy=self.source.policy,
            old_complete=not self.memory.partial,
            new_complete=self.observation.complete,
            open_rows=(self.memory.open_row, self.observation.open_row),
            refused=self.observation.outcome == "refused" and not after.snapshot.items,
        )

    def version(self, sighting: Sighting) -> Version:
        return Version(self.past.snapshot(sighting.snapshot), partial(self.past.page, sighting))

    def hold(self, fact: Fact, why: str) -> Held:
        """Return a reported value to remember, with the last sighting that showed it."""
        earlier = self.held_at(fact)
        since = earlier.since if earlier and earlier.why == why else self.time
        return Held(replace(fact, value=as_json(fact.value)), why, self.last_showing(fact), since)

    def held_at(self, fact: Fact) -> Held | None:
        held = self.memory.held
        return next(filter(None, map(held.get, (fact.path, *enclosing_paths(fact)))), None) if held else None

    def last_showing(self, fact: Fact) -> Sighting:
        """That an item was absent is shown only by a complete listing."""
        if earlier := self.held_at(fact):
            return earlier.seen
        absent = fact.value is None and not fact.field and fact.section == "items"
        return (self.memory.whole if absent else None) or self.memory.last or self.sighting

    def before(self, finding: Finding) -> Sighting:
        """Return the latest sighting that showed a finding's old values. For a price move, only that price counts."""
        price = finding.facts[0].value if finding.type in PRICE_MOVES else None
        facts = [fact for fact in finding.facts if price is None or not fact.part or fact.value == price]
        facts += [replace(fact, item=fact.former) for fact in facts if fact.former in self.memory.held]
        return min(map(self.last_showing, facts), key=lambda sighting: sighting.time)

    def change(self, finding: Finding, before: Sighting, after: Sighting, status: Status, confidence: float) -> Change:
        """Return a finding as the archive records it."""
        return Change(
            id=change_id(self.source.id, finding, after.time),
            vendor=self.source.vendor,
            source=self.source.id,
            kind=self.source.kind,
            type=finding.type,
            severity=finding.severity,
            item=finding.item,
            subject=finding.subject,
            summary=finding.summary,
            old=plain(finding.old),
            new=plain(finding.new),
            percent=finding.percent,
            detail=as_json(finding.detail),
            first_seen=after.time,
            before=before,
            after=after,
            rules=self.observation.rules,
            status=status,
            confidence=confidence,
            backfilled=self.source.backfilled,
            renamed_to=finding.renamed_to or UNSET,
            section=UNSET if finding.facts[0].section == "items" else finding.facts[0].section,
            checked=finding.checked or UNSET,
            review=finding.review or UNSET,
        )

    def revert(self, id: str, reason: str) -> Moved:
        return Moved(id, self.source.vendor, "reverted", confirmation.REVERTED, reason)
