"""What the next run needs. All of it follows from the runs."""

from datetime import datetime, timedelta
from typing import Any

from msgspec.structs import replace

from tracker.model.changes import Sighting
from tracker.model.findings import Fact, Unlike
from tracker.model.money import Price
from tracker.model.runs import Observation, Source
from tracker.model.value import Value

# ruff: noqa: RUF012 - msgspec copies empty defaults

CLOCK_SLACK = timedelta(hours=1)  # by which two machines' clocks may differ, and neither be wrong


class Held(Value, frozen=True):
    """A reported value that the latest snapshot does not show."""

    fact: Fact
    why: str
    seen: Sighting  # the last sight of the value
    since: datetime  # when it began to be held for this reason


class Pending(Value, frozen=True):
    id: str
    runs: int
    since: datetime
    path: str  # of its first fact
    paths: tuple[str, ...] = ()  # of all its facts, if it is held for review


class Ruling(Value, frozen=True):
    """The operator has decided on a finding, so it opens no change again."""

    approved: bool
    path: str  # of its first fact
    gone: datetime | None = None  # since when it has not been found


class Switch(Value, frozen=True):
    """A price, as its snapshot holds it, and its first sight in place of another."""

    value: Any
    first: Sighting


class Swing(Value, frozen=True):
    """A recent price change, which a price test may yet explain."""

    id: str
    undo: Held
    to: Switch
    prices: tuple[Price, Price]  # old and new


class Trail(Value, frozen=True):
    """The recent sightings of one price that has moved."""

    fact: Fact
    subject: str
    switches: tuple[Switch, ...]
    swings: tuple[Swing, ...] = ()
    arms: tuple[Any, ...] = ()  # the values under test, while a price test runs
    streak: int = 0  # runs for which the latest value has held, while a price test runs


class Elsewhere(Value, frozen=True):
    """What is known of a source in another context, such as its page for another region."""

    memory: "Memory"
    unlike: Unlike
    since: datetime | None = None  # from when every reading has been in that context, if the latest was


class Memory(Value, frozen=True):
    """What `step` knows of a source. The reported facts are those of the last snapshot, with `held` put back."""

    last: Sighting | None = None
    rules: str = ""  # these three are as they were when `last` was read
    vantage: str = ""
    url: str = ""
    whole: Sighting | None = None  # the last complete listing, where `last` is not one
    partial: bool = False  # no listing has been complete yet, so an unknown item need not be new
    open_row: str = ""  # of the baseline, until something differs from that
    held: dict[str, Held] = {}  # by the fact's path
    pending: dict[str, Pending] = {}  # by what the finding claims
    rulings: dict[str, Ruling] = {}  # likewise
    trails: dict[str, Trail] = {}  # by the fact's path
    repriced: tuple[datetime, ...] = ()  # when a catalogue's latest price moves were first seen; they get no trails
    removed: dict[str, datetime] = {}  # items that may return
    doubted: Sighting | None = None  # the first sight of a page that looks broken, or is gone
    elsewhere: Elsewhere | None = None

    @property
    def testing(self) -> bool:
        return any(trail.arms for trail in self.trails.values())

    @property
    def unsettled(self) -> bool:
        """Say whether another look at the same page could decide anything. It cannot decide for the operator."""
        return self.testing or any(not pending.paths for pending in self.pending.values())

    @property
    def sightings(self) -> list[Sighting]:
        """Return the sightings whose snapshots may well come round again, and are no news when they do."""
        switches = (switch.first for trail in self.trails.values() if trail.arms for switch in trail.switches)
        other = self.elsewhere.memory.last if self.elsewhere else None
        held = (one.seen for one in self.held.values())
        return [seen for seen in (self.last, self.doubted, other, *held, *switches) if seen]

    def under(self, observation: Observation, source: Source) -> "Memory":
        return replace(self, rules=observation.rules, vantage=observation.vantage, url=source.url)


class SourceState(Value, frozen=True):
    source: Source
    memory: Memory = Memory()
    latest: Observation | None = None
    failures: int = 0  # running
    retired: bool = False


class State(Value, frozen=True):
    heads: tuple[str, ...] = ()  # the hashes of the runs that no other names; several after a git merge
    runs: int = 0
    changes: int = 0
    time: datetime | None = None  # of the latest run
    sources: dict[str, SourceState] = {}
    aliases: dict[str, str] = {}  # a change's id on a merged branch → the id that it keeps
    routes: dict[str, datetime] = {}  # each alert rule with one of its destinations → since when it is in force

    def next_time(self, now: datetime) -> datetime:
        """Date a new run after the latest, unless that is far ahead: one wrong clock must not misdate every run."""
        if self.time is None or self.time > now + CLOCK_SLACK:
            return now
        return max(now, self.time + timedelta(seconds=1))
