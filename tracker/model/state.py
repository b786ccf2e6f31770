"""What the next run needs. All of it follows from the runs."""

from datetime import datetime
from typing import Any

from tracker.model.changes import Sighting
from tracker.model.findings import Fact
from tracker.model.runs import Observation, Source
from tracker.model.value import Value

# ruff: noqa: RUF012 - msgspec copies empty defaults


class Held(Value, frozen=True):
    """A reported value that the latest snapshot does not show."""

    fact: Fact
    why: str
    seen: Sighting  # the last sight of the value
    since: datetime  # when it began to be held for this reason


class Pending(Value, frozen=True):
    id: str
    runs: int
    paths: tuple[str, ...]


class Switch(Value, frozen=True):
    """A price, since it was first seen in place of another."""

    price: Any
    value: Any  # the same, as the snapshot holds it
    first: Sighting
    before: Sighting  # the last sight of the price that it replaced
    changes: tuple[str, ...] = ()  # opened by this switch


class Trail(Value, frozen=True):
    """The recent sightings of one price that has moved."""

    fact: Fact
    subject: str
    switches: tuple[Switch, ...]
    arms: tuple[Any, ...] = ()  # the values under test, while a price test runs
    streak: int = 0  # runs for which the latest value has held, while a price test runs


class Memory(Value, frozen=True):
    """What `step` knows of a source. The reported facts are those of the last snapshot, with `held` put back."""

    last: Sighting | None = None
    held: dict[str, Held] = {}  # by the fact's path
    pending: dict[str, Pending] = {}  # by the finding's signature
    trails: dict[str, Trail] = {}  # by the fact's path
    removed: dict[str, datetime] = {}  # items that may return
    doubted: Sighting | None = None  # the first sight of a page that looks broken
    gone_since: datetime | None = None


class SourceState(Value, frozen=True):
    source: Source
    memory: Memory = Memory()
    latest: Observation | None = None
    failures: int = 0  # running


class State(Value, frozen=True):
    heads: tuple[str, ...] = ()  # the hashes of the runs that no other names; several after a git merge
    runs: int = 0
    time: datetime | None = None  # of the latest run
    sources: dict[str, SourceState] = {}
