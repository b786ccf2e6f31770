"""Each source's condition, and the visits to it that were made and missed."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta

from tracker.archive.store import Archive
from tracker.health.model import Condition, SourceHealth
from tracker.model.changes import Noted
from tracker.model.runs import Observation, Outcome, Source
from tracker.model.state import CLOCK_SLACK, SourceState

LATE_RUN = timedelta(hours=3)  # scheduled jobs start late, so a visit is never missed by less than this
LOGGED = timedelta(days=33)  # the observations of so long are kept for the checks
RATES_OFF = "set `rates: true` in vendors.yaml to have such moves reported"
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

    known: SourceState
    every: timedelta  # the interval at the time of the observation being added
    since: datetime | None = None  # the last reading, or the first attempt
    last_read: datetime | None = None
    failed: datetime | None = None  # the latest failure since then
    made: int = 0
    missed: int = 0
    gaps: list[tuple[datetime, datetime]] = field(default_factory=list)
    recent: list[Observation] = field(default_factory=list)
    moves: list[datetime] = field(default_factory=list)  # one for each day on which it showed something new
    moved: datetime | None = None  # when its snapshot last changed, if only back to an earlier one
    snapshot: str | None = None
    snapshots: set[str] = field(default_factory=set)
    rates_moved: str = ""  # the latest note of usage rates that moved while they were not compared

    def add(self, seen: Observation, now: datetime) -> None:
        self.since = self.since or seen.time
        if now - seen.time <= LOGGED:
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


def read_logs(archive: Archive, now: datetime) -> dict[str, Log]:
    logs: dict[str, Log] = {}
    for _, run in archive.runs(timeline=True):
        for source in run.sources:
            logs.setdefault(source.id, Log(archive.state().sources[source.id], timedelta(seconds=source.every)))
        for seen in run.observations:
            logs[seen.source].add(seen, now)
        for event in run.events if now - run.time <= LOGGED else ():
            if isinstance(event, Noted) and event.code == "rates_moved":
                logs[event.source].rates_moved = f"on {run.time:%Y-%m-%d}, {event.text}"
        for source in run.sources:  # the wait that ended with this run was under the former interval
            logs[source.id].every = timedelta(seconds=source.every)
        for id in logs.keys() & run.retired:  # nothing is due while a source is off the list
            logs[id].since = logs[id].failed = None
    return logs


def source_health(source: Source, log: Log | None, now: datetime | None) -> SourceHealth:
    """`now` is None for a source that is not in the settings, of which nothing more is due."""
    if log is None or (latest := log.known.latest) is None:
        cause, remedy = "not crawled yet", "run `tracker crawl`"
        return SourceHealth(source, "overdue" if now else "retired", 0, cause, remedy, None, None, 0, 0, ())
    if now:
        log.close_gap(now)
    # Only the program that hands in records knows when it means to call, so none of its calls is missed.
    due, gaps = (log.made, ()) if source.handed_in else (log.made + log.missed, tuple(log.gaps))
    condition, cause, remedy = diagnose(source, latest, log.every, now)
    failures = log.known.failures
    note = f"{log.rates_moved}; {RATES_OFF}" if log.rates_moved and now and not source.policy.rates else ""
    return SourceHealth(
        source, condition, failures, cause, remedy, latest.time, log.last_read, log.made, due, gaps, note
    )


def diagnose(source: Source, latest: Observation, every: timedelta, now: datetime | None) -> tuple[Condition, str, str]:
    """Return a source's condition, with the cause and the remedy."""
    if source.handed_in:
        remedy = "check what your program hands to `track`"
        return ("ok", "", "") if latest.outcome == "read" else ("failing", latest.reason, remedy)
    if now is None:
        return "retired", "not in vendors.yaml", ""
    if latest.outcome != "read":
        cause, joint, remedy = latest.reason.partition("; ")  # a reason gives its remedy after the cause
        condition: Condition = "opted_out" if latest.outcome == "opted_out" else "failing"
        return condition, cause, remedy if joint else REMEDIES[latest.outcome]
    if latest.time > now + CLOCK_SLACK:
        return "overdue", f"its last check is dated {latest.time:%Y-%m-%d}, in the future", "check the clock, and crawl"
    if missed_visits(now - latest.time, every):
        return "overdue", f"not checked since {latest.time:%Y-%m-%d %H:%M} UTC", "check that the scheduled job runs"
    return "ok", "", ""
