"""Deriving the changes again from the observations and the operator's decisions, under today's rules."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache, partial

from msgspec.structs import replace

from tracker.archive import snapshots
from tracker.archive.identity import identify
from tracker.archive.store import SNAPSHOTS_KEPT, Archive
from tracker.archive.views import WholeViews
from tracker.config.settings import Settings
from tracker.crawl.observe import read_again
from tracker.crawl.pool import read_isolated
from tracker.detect.decisions import carried_out
from tracker.detect.given import Past
from tracker.detect.step import step
from tracker.model.changes import Change, Decided, Decision, Event, Moved, Opened, Sighting, claim
from tracker.model.reading import Options
from tracker.model.runs import BACKFILL, Observation, Run, Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import Memory
from tracker.rules import rules_version

Rereads = dict[str, str | None]  # Sighting.reading → its snapshot under today's rules, or None if they refuse it


class Replay:
    """Goes through the whole archive at once, and writes nothing. The first `trusted` runs are taken as they are."""

    def __init__(self, archive: Archive, reread_with: Settings | None = None, trusted: int = 0) -> None:
        self.archive = archive
        self.options: dict[str, Options] = {}  # of the sources to read again
        for entry in identify(reread_with, archive.state()) if reread_with else ():
            self.options[entry.source.id] = self.options[entry.source.id + BACKFILL] = entry.settings.options
        self.rereads: dict[str, Rereads] = defaultdict(dict)  # by source
        self.unstored: dict[tuple[str, str], bytes] = {}  # (vendor, hash) → snapshots that only today's rules give
        self.load = lru_cache(SNAPSHOTS_KEPT)(self.snapshot)
        self.memories: dict[str, Memory] = defaultdict(Memory)
        self.views = WholeViews()
        self.recorded = {id: change for change in archive.changes() for id in (change.id, *change.aliases)}
        self.refused: set[tuple[str, str]] = set()  # (source, reading)
        self.doubted: set[str] = set()  # published changes that today's rules would hold for review

        applied = self.applied_rereads()
        for position, (hash, run) in enumerate(archive.runs()):
            if position < trusted:
                self.views.apply(hash, run)
                self.memories |= {id: known.memory for id, known in self.views.sources.items()}
            else:
                self.replay(hash, run, {id: rereads for id, (time, rereads) in applied.items() if run.time < time})

    def applied_rereads(self) -> dict[str, tuple[datetime, Rereads]]:
        """What an earlier `--reread --apply` made of the evidence stands for the observations before it."""
        runs = (run for _, run in self.archive.runs() if run.rereads)
        return {source: (run.time, rereads) for run in runs for source, rereads in run.rereads.items()}

    def replay(self, hash: str, run: Run, applied: dict[str, Rereads]) -> None:
        sources = {source.id: source for source in run.sources}
        events: list[Event] = []
        for seen in run.observations:
            source = sources.get(seen.source) or self.views.sources[seen.source].source
            seen = self.as_read_today(source, seen, applied.get(source.id))
            result = step(source, self.memories[source.id], seen, self.past(source))
            self.memories[source.id] = result.memory
            events += result.events
        self.views.apply(hash, replace(run, observations=(), events=tuple(events), patches={}))
        for event in run.events:
            for move in self.followed(event):
                self.views.apply_event(move, hash, run)

    def followed(self, event: Event) -> list[Moved]:
        """Do to a replayed change what the operator did to the recorded one. Publishing counts as approval."""
        if isinstance(event, Decided) and event.decision.action in ("reject", "retract"):
            recorded, decision = self.recorded[event.id], event.decision
        elif confirmed := confirmed_by(event):
            recorded, decision = self.recorded[confirmed], Decision("approve")
        else:
            return []
        twin = self.views.latest_with(recorded.source, claim(recorded))
        if twin is None or not (twin.review if decision.action == "approve" else twin.status != "retracted"):
            return []
        if decision.action == "approve" and not recorded.was_held:
            self.doubted.add(recorded.id)
        source = self.views.sources[twin.source].source
        self.memories[source.id], moves = carried_out(
            source, self.memories[source.id], twin, decision, self.past(source)
        )
        return moves

    def past(self, source: Source) -> Past:
        vendor = source.vendor
        return Past(partial(self.load, source), partial(self.archive.page, vendor), partial(self.views.find, vendor))

    def snapshot(self, source: Source, hash: str) -> Snapshot:
        data = self.unstored.get((source.vendor, hash))
        return snapshots.decode(source.kind, data) if data else self.archive.snapshot(source, hash)

    def as_read_today(self, source: Source, seen: Observation, applied: Rereads | None) -> Observation:
        if source.id in self.options:
            applied = self.read_again(source, seen)
            seen = replace(seen, rules=rules_version(self.options[source.id]))
        if applied is None:
            return seen
        readings = (old.reading for old in (seen.sighting, seen.dissent) if old)
        self.refused |= {(source.id, reading) for reading in readings if applied.get(reading, "") is None}
        sighting, dissent = (reread(old, applied) for old in (seen.sighting, seen.dissent))
        return replace(seen, sighting=sighting, dissent=dissent, rereads={})

    def read_again(self, source: Source, seen: Observation) -> Rereads:
        rereads = self.rereads[source.id]
        for old in (seen.sighting, seen.dissent):
            if old and old.reading not in rereads:
                reading = read_again(self.archive, source, old, self.options[source.id], read_isolated)
                rereads[old.reading] = reading.snapshot
                if reading.snapshot and reading.snapshot != old.snapshot:
                    self.unstored[source.vendor, reading.snapshot] = reading.data
        return rereads


def reread(sighting: Sighting | None, rereads: Rereads) -> Sighting | None:
    snapshot = sighting and rereads.get(sighting.reading, sighting.snapshot)
    return replace(sighting, snapshot=snapshot) if sighting and snapshot else None


def confirmed_by(event: Event) -> str | None:
    """Return the id of the change that an event confirms, if it does."""
    subject = event.change if isinstance(event, Opened) else event
    return subject.id if isinstance(subject, Change | Moved) and subject.status == "confirmed" else None
