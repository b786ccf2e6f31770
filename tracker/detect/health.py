"""How well the archive sees. A quiet market and a broken crawler must look different."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from statistics import median

from tracker.detect import concerns
from tracker.model.changes import Change
from tracker.model.health import Condition, Health, SourceHealth
from tracker.model.runs import Observation, Outcome, Run, Source
from tracker.model.state import SourceState, State

LATE_RUN = timedelta(hours=3)  # scheduled jobs start late, so a visit is never missed by less than this
REMEDIES: dict[Outcome, str] = {
    "failed": "check that the URL opens; the crawler tries again by itself",
    "refused": "run `tracker extract` on the URL to see what is read",
    "doubted": "look at the page; if it has really changed, that is reported once it lasts",
    "gone": "give the page's new URL in vendors.yaml, or remove the source",
    "opted_out": "ask the vendor to allow the bot, or remove the source",
}


@dataclass
class Log:
    """What one source's observations add up to."""

    every: timedelta
    since: datetime | None = None  # the last reading, or the first attempt
    last_read: datetime | None = None
    failed: datetime | None = None  # the latest attempt since then
    made: int = 0
    missed: int = 0
    gaps: list[tuple[datetime, datetime]] = field(default_factory=list)
    recent: deque[Observation] = field(default_factory=deque)
    moves: deque[datetime] = field(default_factory=lambda: deque(maxlen=concerns.STILL_MOVES))
    moved: datetime | None = None
    snapshot: str | None = None
    snapshots: set[str] = field(default_factory=set)

    def add(self, seen: Observation, now: datetime) -> None:
        self.since = self.since or seen.time
        if now - seen.time <= concerns.USUAL + concerns.RECENT:
            self.recent.append(seen)
        if seen.outcome != "read":
            self.failed = seen.time
            return
        self.close_gap(seen.time)
        self.since = self.last_read = max(seen.time, self.since)
        self.failed = None
        self.made += 1
        if seen.sighting and seen.sighting.snapshot != self.snapshot:
            self.move(seen.sighting.snapshot, seen.time)

    def move(self, snapshot: str, time: datetime) -> None:
        same_day = self.moves and self.moves[-1].date() == time.date()
        if self.snapshots and snapshot not in self.snapshots and not same_day:
            self.moves.append(time)
        self.snapshots.add(snapshot)
        self.snapshot, self.moved = snapshot, time

    def close_gap(self, until: datetime) -> None:
        if self.since is None:
            return
        missed = missed_visits(until - self.since, self.every)
        if self.failed:  # a visit that failed is not merely late
            missed = max(missed, round((self.failed - self.since) / self.every)) + (self.since != self.last_read)
        if missed:
            self.missed += missed
            self.gaps.append((self.since, until))


def missed_visits(silence: timedelta, every: timedelta) -> int:
    """Count the visits that fell due in a silence, less one that may only be late."""
    return max(0, (silence - max(every / 2, LATE_RUN) - timedelta.resolution) // every)


def assess(
    runs: Iterable[Run], state: State, changes: Sequence[Change], watched: Sequence[Source], now: datetime
) -> Health:
    """`watched` are the sources in today's settings. The others are retired, unless a program hands them in."""
    logs = read_logs(runs, now)
    sources = {id_: known.source for id_, known in state.sources.items() if not known.source.backfilled}
    sources |= {source.id: source for source in watched}
    active = {source.id for source in watched}
    rows = [
        source_health(source, state.sources.get(id_), logs.get(id_), now if id_ in active else None)
        for id_, source in sorted(sources.items())
    ]
    live = [change for change in changes if not change.backfilled]
    histories = [
        concerns.History(row, state.sources[id_].memory, tuple(log.recent), tuple(log.moves), log.moved)
        for row in rows
        if (id_ := row.source.id) in active and (log := logs.get(id_))
    ]
    lags = [move.time - change.first_seen for change in live if (move := change.confirmation)]
    lag = timedelta(seconds=median(max(0, lag.total_seconds()) for lag in lags)) if lags else None
    return Health(tuple(rows), tuple(concerns.find(histories, live, now)), lag)


def read_logs(runs: Iterable[Run], now: datetime) -> dict[str, Log]:
    logs: dict[str, Log] = {}
    for run in runs:
        for source in run.sources:
            logs.setdefault(source.id, Log(timedelta(seconds=source.every)))
        for seen in run.observations:
            logs[seen.source].add(seen, now)
        for source in run.sources:  # the wait that ended with this run was under the former interval
            logs[source.id].every = timedelta(seconds=source.every)
        for id_ in logs.keys() & run.retired:  # nothing is due while a source is off the list
            logs[id_].since = logs[id_].failed = None
    return logs


def source_health(source: Source, known: SourceState | None, log: Log | None, now: datetime | None) -> SourceHealth:
    """`now` is None for a retired source, of which nothing more is due."""
    if known is None or known.latest is None or log is None:
        cause, remedy = "not crawled yet", "run `tracker crawl`"
        return SourceHealth(source, "overdue" if now else "retired", 0, cause, remedy, None, None, 0, 0, ())
    latest = known.latest
    if source.handed_in:
        return handed_in_health(known, latest, log)
    if now:
        log.close_gap(now)
    condition, cause, remedy = diagnose(latest, log.every, now)
    due = log.made + log.missed
    return SourceHealth(
        source, condition, known.failures, cause, remedy, latest.time, log.last_read, log.made, due, tuple(log.gaps)
    )


def handed_in_health(known: SourceState, latest: Observation, log: Log) -> SourceHealth:
    """Only the program knows when it means to call, so nothing is ever due or missed."""
    condition: Condition = "ok" if latest.outcome == "read" else "failing"
    cause, remedy = (latest.reason, "check what your program hands to `track`") if condition == "failing" else ("", "")
    return SourceHealth(
        known.source, condition, known.failures, cause, remedy, latest.time, log.last_read, log.made, log.made, ()
    )


def diagnose(latest: Observation, every: timedelta, now: datetime | None) -> tuple[Condition, str, str]:
    if now is None:
        return "retired", "not in vendors.yaml", ""
    if latest.outcome != "read":
        cause, joint, remedy = latest.reason.partition("; ")  # a reason gives its remedy after the cause
        condition: Condition = "opted_out" if latest.outcome == "opted_out" else "failing"
        return condition, cause, remedy if joint else REMEDIES[latest.outcome]
    if missed_visits(now - latest.time, every):
        return "overdue", f"not checked since {latest.time:%Y-%m-%d %H:%M} UTC", "check that the scheduled job runs"
    return "ok", "", ""
