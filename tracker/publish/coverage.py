"""When each source was read, what it showed, and when it was not read. Unobserved must never look unchanged."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec.structs import replace

from tracker.archive.patches import patched
from tracker.model.changes import Corrected, Noted, Sighting
from tracker.model.runs import BACKFILL, Observation, Run, Source
from tracker.model.state import Held, Memory
from tracker.model.value import Value
from tracker.publish.spans import Period, Span

CAPTURE_GAP = timedelta(days=125)  # captures are sampled quarterly, so only a longer silence is a gap


class Shown(Value, frozen=True):
    """A snapshot that a page showed for a time."""

    sighting: Sighting  # the first
    # The reported facts of plans that detection still kept in place of the page's when that time ended. A run records
    # them once, so they are empty for all but the last of a backfill's captures.
    held: tuple[Held, ...]


class Note(Value, frozen=True):
    """A page came in another currency or context, or that became its usual one. Neither is a change of price."""

    time: datetime
    source: Source
    text: str


class Coverage(Value, frozen=True):
    spans: list[Span[Shown]]  # oldest first
    gaps: list[Period]  # the last may reach to the end of the archive

    @property
    def period(self) -> Period:
        return self.spans[0].first, max([self.spans[-1].last, *(end for _, end in self.gaps[-1:])])


def condition(seen: Observation) -> str:
    if seen.outcome == "read":
        return "elsewhere" if seen.reason else "read"  # in another context, such as the page for another region
    return "opted_out" if seen.outcome == "opted_out" else "failing"


class RunIndex:
    """What the site needs from the runs, gathered in one pass over them."""

    def __init__(self, runs: Iterable[tuple[str, Run]]) -> None:
        self.order: dict[str, int] = {}  # by the run's hash
        self.fetches: dict[tuple[str, datetime], int] = {}  # (source, time) → how many agreed, where several did
        self.first_checked: dict[str, datetime] = {}  # by the source's id, as are the rest
        self.last_read: dict[str, datetime] = {}
        self.since: dict[str, datetime] = {}  # when its checks began to end as the latest did
        self.notes: dict[str, list[Note]] = defaultdict(list)  # by vendor
        self._away: dict[str, dict[datetime, datetime]] = defaultdict(dict)  # periods in which it was not compared
        self._sources: dict[str, Source] = {}
        self._memories: dict[str, Memory] = defaultdict(Memory)
        self._latest: dict[str, Observation] = {}
        self._spans: dict[str, list[Span[Shown]]] = defaultdict(list)
        self._corrections: dict[str, dict[str, str | None]] = defaultdict(dict)  # misread snapshot → right one
        for hash, run in runs:
            self.order[hash] = len(self.order)
            self._add_run(run)

    def _add_run(self, run: Run) -> None:
        self._sources |= {source.id: source for source in run.sources}
        for id, patch in run.patches.items():
            if "held" in patch and self._sources[id].kind == "plans":
                self._memories[id] = patched(self._memories[id], {"held": patch["held"]})
        last = {seen.source: seen for seen in run.observations}
        for seen in run.observations:
            self._add_observation(seen, is_last=seen is last[seen.source])
        for event in run.events:
            if isinstance(event, Corrected):
                known = self._corrections[event.source]
                known |= {old: event.after for old, new in known.items() if new == event.before}
                known[event.before] = event.after
            elif isinstance(event, Noted) and event.code != "rates_moved" and not event.source.endswith(BACKFILL):
                source = self._sources[event.source]
                self.notes[source.vendor].append(Note(run.time, source, event.text))

    def _add_observation(self, seen: Observation, *, is_last: bool) -> None:
        id, before = seen.source, self._latest.get(seen.source)
        if before is None or condition(before) != condition(seen):
            self.since[id] = seen.time
        away = self._away[id]
        if id in self.last_read and (condition(seen) == "elsewhere" or self.last_read[id] in away):
            away[self.last_read[id]] = seen.time
        self.first_checked.setdefault(id, seen.time)
        if seen.fetches > 1:
            self.fetches[id, seen.time] = seen.fetches
        if seen.sighting and condition(seen) == "read":
            self._add_reading(seen, Shown(seen.sighting, tuple(self._memories[id].held.values()) if is_last else ()))
            self.last_read[id] = seen.time
        self._latest[id] = seen

    def _add_reading(self, seen: Observation, shown: Shown) -> None:
        """A reading lengthens the last span if it is the same, and no visit between them failed or was missed."""
        source, spans, before = self._sources[seen.source], self._spans[seen.source], self._latest.get(seen.source)
        unbroken = spans and before and condition(before) == "read" and seen.time - before.time <= source.stale_after
        if unbroken and (first := spans[-1].value.sighting).snapshot == shown.sighting.snapshot:
            spans[-1] = replace(spans[-1], last=seen.time, value=Shown(first, shown.held))
        else:
            spans.append(Span(seen.time, seen.time, shown, "archived" if source.backfilled else "settled"))

    def coverage(self, source: Source, live_gaps: Sequence[Period]) -> Coverage:
        """Join a source's captures and its live readings. `live_gaps` are those that its health reports."""
        captures, live = list(self._corrected(source.id + BACKFILL)), list(self._corrected(source.id))
        gaps = [(a.last, b.first) for a, b in pairwise(captures + live[:1]) if b.first - a.last > CAPTURE_GAP]
        away = self._away[source.id].items()
        unread = (gap for gap in live_gaps if not any(start <= gap[0] < end for start, end in away))
        gaps += sorted(gap for gap in (*unread, *away) if live and gap[0] >= live[0].first)
        ends = {end for _, end in gaps}
        return Coverage([replace(span, joined=span.first not in ends) for span in captures + live], gaps)

    def _corrected(self, id: str) -> Iterator[Span[Shown]]:
        """Yield the spans as the latest rules read their evidence, without those that they refuse."""
        for span in self._spans[id]:
            sighting = span.value.sighting
            if sighting.snapshot not in self._corrections[id]:
                yield span
            elif snapshot := self._corrections[id][sighting.snapshot]:
                yield span.of(Shown(replace(sighting, snapshot=snapshot), span.value.held))
