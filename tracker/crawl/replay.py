"""Deriving the changes again from the observations alone, under today's rules."""

from collections import defaultdict
from datetime import datetime
from functools import lru_cache

from msgspec.structs import replace

from tracker.archive import snapshots
from tracker.archive.fold import WholeViews, patch_between
from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.crawl.observe import read_again
from tracker.crawl.pool import take_isolated
from tracker.crawl.record import SNAPSHOTS_KEPT
from tracker.detect import confirmation
from tracker.detect.step import step
from tracker.kinds import rules_version
from tracker.model.changes import Change, Event, Moved, Opened, Regraded, Sighting
from tracker.model.items import Items
from tracker.model.reading import Options
from tracker.model.runs import BACKFILL, Observation, Run, Source
from tracker.model.state import Memory
from tracker.model.value import Value

NOT_FOUND = "A replay under today's rules does not find this change."
REPLAYED = "A replay under today's rules gives it this status."


class Difference(Value, frozen=True, omit_defaults=False):
    recorded: Change | None
    replayed: Change | None


class Replay:
    """Reads the whole archive at once, and writes nothing until `apply`."""

    def __init__(self, archive: Archive, reread_with: Settings | None = None) -> None:
        self.archive = archive
        self.options: dict[str, Options] = {}  # of the sources to read again
        if reread_with:
            for entry in identify(reread_with, archive.state()):
                self.options[entry.source.id] = self.options[entry.source.id + BACKFILL] = entry.settings.options
        self.rereads: dict[str, dict[str, str | None]] = defaultdict(dict)  # source → reading → snapshot
        self.unstored: dict[tuple[str, str], bytes] = {}  # (vendor, hash) → snapshots that only today's rules give
        self.load = lru_cache(SNAPSHOTS_KEPT)(self.snapshot)
        self.memories: dict[str, Memory] = defaultdict(Memory)
        self.views = WholeViews()

        applied = self.applied_rereads()
        for hash, run in archive.runs():
            self.replay(hash, run, {source: rereads for source, (time, rereads) in applied.items() if run.time < time})

    def applied_rereads(self) -> dict[str, tuple[datetime, dict[str, str | None]]]:
        """What an earlier `--reread --apply` made of the evidence stands for the observations before it."""
        runs = (run for _, run in self.archive.runs() if run.rereads)
        return {source: (run.time, rereads) for run in runs for source, rereads in run.rereads.items()}

    def replay(self, hash: str, run: Run, applied: dict[str, dict[str, str | None]]) -> None:
        sources = {source.id: source for source in run.sources}
        events: list[Event] = []
        for seen in run.observations:
            source = sources.get(seen.source) or self.views.sources[seen.source].source
            if source.id in self.options:
                seen = replace(
                    reread(seen, self.read_again(source, seen)), rules=rules_version(self.options[source.id])
                )
            elif source.id in applied:
                seen = reread(seen, applied[source.id])
            subject = replace(self.archive.subject(source), load=lambda hash, source=source: self.load(source, hash))
            result = step(self.memories[source.id], seen, subject)
            self.memories[source.id] = result.memory
            events += result.events
        self.views.fold(hash, replace(run, observations=(), events=tuple(events), patches={}))

    def snapshot(self, source: Source, hash: str) -> Items:
        data = self.unstored.get((source.vendor, hash))
        return snapshots.decode(source.kind, data) if data else self.archive.snapshot(source, hash)

    def read_again(self, source: Source, seen: Observation) -> dict[str, str | None]:
        rereads = self.rereads[source.id]
        for old in (seen.sighting, seen.dissent):
            if old and old.reading not in rereads:
                taken = read_again(self.archive, source, old, self.options[source.id], take_isolated)
                rereads[old.reading] = taken.snapshot
                if taken.snapshot and taken.snapshot != old.snapshot:
                    self.unstored[source.vendor, taken.snapshot] = taken.data
        return rereads

    def differences(self) -> list[Difference]:
        """A retraction is final, so a retracted change never differs."""
        replayed = dict(self.views.changes)
        differences = []
        for recorded in self.archive.changes():
            twins = [replayed.pop(id) for id in (recorded.id, *recorded.aliases) if id in replayed]
            twin = twins[-1] if twins else None
            same = twin and (twin.status, twin.severity) == (recorded.status, recorded.severity)
            if not same and recorded.status != "retracted":
                differences.append(Difference(recorded, twin))
        return differences + [Difference(None, change) for change in replayed.values()]

    def apply(self, now: datetime) -> None:
        """Append a run that brings the record into line. The caller holds the lock."""
        state = self.archive.state()
        events = tuple(event for difference in self.differences() for event in events_for(difference))
        if not events and not self.unstored:
            return
        for (vendor, hash), data in self.unstored.items():
            snapshots.write(self.archive.snapshot_path(vendor, hash), data, None)
        patches = {id: patch_between(state.sources[id].memory, memory) for id, memory in self.memories.items()}
        patches = {id: patch for id, patch in patches.items() if patch}
        rereads = {source: found for source, found in self.rereads.items() if found}
        self.archive.append(
            Run(state.next_time(now), "replay", state.heads, events=events, rereads=rereads, patches=patches)
        )


def reread(seen: Observation, snapshots: dict[str, str | None]) -> Observation:
    """Return an observation with the snapshots that its evidence now gives."""

    def again(sighting: Sighting | None) -> Sighting | None:
        snapshot = sighting and snapshots.get(sighting.reading, sighting.snapshot)
        return replace(sighting, snapshot=snapshot) if sighting and snapshot else None

    return replace(seen, sighting=again(seen.sighting), dissent=again(seen.dissent), rereads={})


def events_for(difference: Difference) -> list[Event]:
    old, new = difference.recorded, difference.replayed
    if old is None:
        return [Opened(replace(new, history=()))] if new else []
    if new is None:
        return [Moved(old.id, old.vendor, "retracted", confirmation.RETRACTED, NOT_FOUND)]
    moved = [Moved(old.id, old.vendor, new.status, new.confidence, REPLAYED)] if new.status != old.status else []
    regraded = (
        [Regraded(old.id, old.vendor, new.severity, new.summary, new.detail)] if new.severity != old.severity else []
    )
    return [*moved, *regraded]
