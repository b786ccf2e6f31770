"""Visits → one run in the archive. Only this writes observations."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from datetime import datetime
from functools import lru_cache
from typing import Self

from msgspec.structs import replace

from tracker.archive import evidence, snapshots
from tracker.archive.fold import advance, patch_between
from tracker.archive.store import Archive
from tracker.config.settings import SourceSettings
from tracker.crawl.takes import Take, take
from tracker.crawl.tasks import Look, Task, Visit
from tracker.detect.step import step
from tracker.kinds import rules_version
from tracker.model.changes import Change, Event, Sighting
from tracker.model.errors import DamageError
from tracker.model.fetching import Failure, Response
from tracker.model.items import KindName
from tracker.model.reading import Options, Page, Refusal
from tracker.model.runs import Observation, Run, Source
from tracker.model.state import Memory
from tracker.model.value import sha256

Reader = Callable[[KindName, Page, Options, str | None], Take]
NOTHING = snapshots.encode({})
MOST_NOTES = 20


class Recorder:
    """Holds the archive's lock. Leaving it without an error commits the run, if anything was added."""

    def __init__(self, archive: Archive, now: datetime, command: str, reader: Reader = take) -> None:
        self.archive, self.time, self.command, self.reader = archive, now, command, reader
        self.sources: dict[str, Source] = {}
        self.retired: tuple[str, ...] = ()
        self.routes: tuple[str, ...] | None = None  # None leaves them as they are
        self.observations: list[Observation] = []
        self.events: dict[str, list[Event]] = {}
        self.memories: dict[str, Memory] = {}
        self.run: Run | None = None
        self.changes: list[Change] = []

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(self.archive.lock())
            self.archive.refresh()
            self.state = self.archive.state()
            self.unlock = stack.pop_all()
        self.time = self.state.next_time(self.time)
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        with self.unlock:
            if failure is None and self.observations:
                self.run = self.compose()
                self.changes = self.archive.append(self.run)

    def enlist(self, sources: Iterable[Source]) -> None:
        """Note the sources that are new, edited or back on the list."""
        for source in sources:
            known = self.state.sources.get(source.id)
            if known is None or known.source != source or known.retired:
                self.sources[source.id] = source

    def memory(self, id: str) -> Memory:
        known = self.state.sources.get(id)
        return self.memories.get(id) or (known.memory if known else Memory())

    def add_page(self, source: Source, page: Page, options: Options, time: datetime | None = None) -> Observation:
        """Record a page that is already in hand, as seen at `time` if that is not now."""
        task = Task(source, SourceSettings(source.kind, source.url, options=options), rules_version(options), "")
        look = Look(Response(page), sha256(page.body), self.reader(source.kind, page, options, None))
        return self.add(Visit(task, look), time)

    def add(self, visit: Visit, time: datetime | None = None) -> Observation:
        task, source = visit.task, visit.task.source
        self.enlist([source])
        blank = Observation(source.id, time or self.time, source.url, "failed", task.rules, vantage=task.vantage)
        try:
            observation = self.observe(visit, blank)
            subject = self.archive.subject(source)
            result = step(self.memory(source.id), observation, replace(subject, load=lru_cache(3)(subject.load)))
        except DamageError as damage:
            observation = replace(blank, reason=f"{damage}; restore it from git")
        else:
            self.memories[source.id] = result.memory
            self.events.setdefault(source.id, []).extend(result.events)
            if result.doubt and observation.outcome == "read":
                observation = replace(observation, outcome="doubted", reason=result.doubt)
        self.observations.append(observation)
        return observation

    def observe(self, visit: Visit, blank: Observation) -> Observation:
        """Store a visit's snapshots and evidence, and describe it."""
        task, look = visit.task, visit.result
        if isinstance(look, Failure):
            failed = replace(
                blank,
                url=look.url,
                outcome=look.outcome,
                reason=look.reason,
                status=look.status,
                retry_at=look.retry_at,
            )
            return self.vanished(task, failed) if visit.gone else failed
        response = look.response
        seen = replace(blank, url=response.page.url, status=response.status, body=look.body, fetches=visit.fetches)
        seen = self.fresh(task, look.take, response.page, seen) if look.take else repeated(task, seen)
        seen = replace(seen, retry_at=response.retry_at)
        if seen.sighting is None:
            return seen  # without validators, so that a later 304 cannot pass for a good reading
        other = visit.dissent
        if other and other.take and self.stands(task.source, other.take):
            seen = replace(seen, dissent=self.sight(task, other.take, other.response.page, seen))
        if seen.dissent or self.memory(task.source.id).testing:
            return replace(seen, etag=None, modified=None)  # a 304 would hide the other price
        return seen if response.status == 304 else replace(seen, etag=response.etag, modified=response.modified)

    def fresh(self, task: Task, taken: Take, page: Page, seen: Observation) -> Observation:
        seen = seen if taken.repeatable else replace(seen, body=None)  # so that equal bytes are read again
        if not self.stands(task.source, taken):
            where = f" (redirected to {page.url})" if page.url != task.source.url else ""
            return replace(seen, outcome="refused", reason=f"{taken.refusal}{where}")
        notes = taken.notes[:MOST_NOTES]
        seen = replace(seen, outcome="read", complete=taken.complete, catalogue=taken.catalogue, notes=notes)
        seen = replace(seen, rereads=self.reread(task, taken))
        return replace(seen, sighting=self.sight(task, taken, page, seen))

    def vanished(self, task: Task, failed: Observation) -> Observation:
        """A page that is gone shows nothing: an empty snapshot, which `step` is slow to believe."""
        taken = Take(sha256(NOTHING), NOTHING)
        gone = replace(failed, outcome="gone", rereads=self.reread(task, taken))
        return replace(gone, sighting=self.sight(task, taken, Page(b"", failed.url), gone))

    def stands(self, source: Source, taken: Take) -> bool:
        if taken.refusal is None:
            return True
        last = self.memory(source.id).last
        if last is None or taken.snapshot is None:
            return False
        refusal = Refusal(taken.refusal, snapshots.decode(source.kind, taken.data))
        return refusal.covers(self.archive.snapshot(source, last.snapshot))

    def sight(self, task: Task, taken: Take, page: Page, seen: Observation) -> Sighting:
        """Return a sighting, with the evidence already stored for its snapshot or else with these bytes."""
        vendor, memory, snapshot = task.source.vendor, self.memory(task.source.id), taken.snapshot or ""
        for earlier in memory.sightings if memory.rules == task.rules else [memory.last] if memory.last else []:
            if seen.rereads.get(earlier.snapshot, earlier.snapshot) == snapshot and not task.source.backfilled:
                return replace(earlier, time=seen.time, snapshot=snapshot)
        self.keep(task.source, taken)
        body = sha256(page.body)
        base = self.archive.evidence_path(vendor, memory.last.evidence) if memory.last and taken.catalogue else None
        evidence.write(self.archive.evidence_path(vendor, body), page.body, taken.packed, base)
        return Sighting(seen.time, snapshot, body, seen.time, page.url, page.content_type)

    def keep(self, source: Source, taken: Take) -> None:
        last = self.memory(source.id).last
        base = self.archive.snapshot_path(source.vendor, last.snapshot) if last and taken.catalogue else None
        snapshots.write(self.archive.snapshot_path(source.vendor, taken.snapshot or ""), taken.data, base)

    def reread(self, task: Task, taken: Take) -> dict[str, str | None]:
        """Read the evidence of the reported facts under today's rules, if these are new or a difference is coming.

        The second case catches a library that now parses differently. Catalogues are too costly to read twice for it.
        """
        source, memory = task.source, self.memory(task.source.id)
        new_rules = memory.rules != task.rules
        if memory.last is None or not (new_rules or (taken.snapshot != memory.last.snapshot and not taken.catalogue)):
            return {}
        rereads: dict[str, str | None] = {}
        for old in {
            seen.snapshot: seen for seen in (*(held.seen for held in memory.held.values()), memory.last)
        }.values():
            body = self.archive.evidence(source.vendor, old.evidence)
            if body:  # a page that was gone has no bytes to read
                again = self.reader(
                    source.kind, Page(body, old.url, old.content_type, old.fetched), task.settings.options, old.snapshot
                )
                if again.snapshot:
                    self.keep(source, again)
                if new_rules or again.snapshot != old.snapshot:
                    rereads[old.snapshot] = again.snapshot
        return rereads

    def compose(self) -> Run:
        """Order everything by source, so that the run does not depend on which host answered first."""
        observations = sorted(self.observations, key=lambda observation: observation.source)
        implied: dict[str, Memory] = {}
        for seen in observations:
            known = self.state.sources.get(seen.source)
            source = self.sources.get(seen.source) or self.state.sources[seen.source].source
            implied[seen.source] = advance(
                implied.get(seen.source) or (known.memory if known else Memory()), seen, source
            )
        return Run(
            self.time,
            self.command,
            self.state.heads,
            sources=tuple(self.sources[id] for id in sorted(self.sources)),
            retired=self.retired,
            routes=None if self.routes == tuple(sorted(self.state.routes)) else self.routes,
            observations=tuple(observations),
            events=tuple(event for id in sorted(self.events) for event in self.events[id]),
            patches={id: patch for id, memory in implied.items() if (patch := patch_between(memory, self.memory(id)))},
        )


def repeated(task: Task, seen: Observation) -> Observation:
    """The bytes are those of the previous observation, so its reading, or its refusal, stands."""
    previous = task.previous or seen
    sighting = previous.sighting and replace(previous.sighting, time=seen.time)
    outcome, reason = ("read", "") if sighting else (previous.outcome, previous.reason)
    return replace(
        previous,
        time=seen.time,
        url=seen.url,
        status=seen.status,
        fetches=seen.fetches,
        outcome=outcome,
        reason=reason,
        sighting=sighting,
        dissent=None,
        rereads={},
    )
