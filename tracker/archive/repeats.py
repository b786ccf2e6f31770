"""A run's file leaves out what the runs before it already say.

Most observations are the source's previous one over again, and a price's trail gains or loses one entry at a time.
"Previous" means the latest among the runs that this one follows. That is what its writer's state held, and no later
merge can alter it.
"""

from collections import Counter
from datetime import datetime
from typing import Any

from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from tracker.model.errors import DamageError
from tracker.model.runs import Observation, Run
from tracker.model.state import State
from tracker.model.value import Value, as_json

TRAIL_LISTS = ("switches", "swings")  # an entry that the previous trail has too is written as its position there

Patch = dict[str, Any]


class Repeat(Value, frozen=True):
    """How a good reading differs from the source's previous one, besides having the time of its run."""

    status: int | UnsetType | None = UNSET
    body: str | UnsetType | None = UNSET
    markup: str | UnsetType | None = UNSET
    etag: str | UnsetType | None = UNSET
    modified: str | UnsetType | None = UNSET
    fetches: int | UnsetType = UNSET


class Filed(Run, frozen=True):
    """A run as its file has it."""

    repeats: dict[str, Repeat] = {}  # by source; these are not among its `observations`  # noqa: RUF012


def filed(run: Run, state: State) -> Filed:
    """Shorten a run that follows this state."""
    times = Counter(seen.source for seen in run.observations)
    repeats = {
        seen.source: repeat
        for seen in run.observations
        if times[seen.source] == 1 and seen.source in state.sources
        if (repeat := repeat_of(state.sources[seen.source].latest, seen, run.time)) is not None
    }
    observations = tuple(seen for seen in run.observations if seen.source not in repeats)
    patches = {id: with_positions(patch, state, id) for id, patch in run.patches.items()}
    return Filed(**asdict(replace(run, observations=observations, patches=patches)), repeats=repeats)


def repeat_of(previous: Observation | None, seen: Observation, time: datetime) -> Repeat | None:
    if previous is None or seen.outcome != "read":
        return None
    fields = (name for name in Repeat.__struct_fields__ if getattr(seen, name) != getattr(previous, name))
    repeat = Repeat(**{name: getattr(seen, name) for name in fields})
    return repeat if repeated(previous, repeat, time) == seen else None


def repeated(previous: Observation, repeat: Repeat, time: datetime) -> Observation:
    fields = {name: value for name, value in asdict(repeat).items() if value is not UNSET}
    return replace(previous, time=time, sighting=previous.sighting and replace(previous.sighting, time=time), **fields)


def with_positions(patch: Patch, state: State, source: str) -> Patch:
    if "trails" not in patch or source not in state.sources:
        return patch
    trails, known = dict(patch["trails"]), state.sources[source].memory.trails
    for path, trail in patch["trails"].items():
        if trail and path in known:
            old = as_json(known[path])
            trails[path] = trail | {
                name: [old[name].index(entry) if entry in old[name] else entry for entry in trail[name]]
                for name in TRAIL_LISTS
                if name in trail and name in old
            }
    return patch | {"trails": trails}


def without_positions(trail: Patch, old: Patch) -> Patch:
    return trail | {
        name: [old[name][entry] if isinstance(entry, int) else entry for entry in trail[name]]
        for name in TRAIL_LISTS
        if name in trail
    }


# A source's id for its observation, or that and a path for a trail → (the position of its run, its value there).
Latest = dict[str | tuple[str, str], tuple[int, Any]]


class Restorer:
    """Makes filed runs whole. It must be given every run, in the order in which they apply."""

    def __init__(self, children: Counter[str]) -> None:
        self.children = children  # for each run, how many of those that name it are still to come
        self.after: dict[str, Latest] = {}  # for those runs

    def whole(self, position: int, hash: str, short: Filed) -> Run:
        latest = self.before(short)
        try:
            again = [repeated(latest[id][1], repeat, short.time) for id, repeat in short.repeats.items()]
            patches = {id: self.whole_patch(position, id, patch, latest) for id, patch in short.patches.items()}
        except (LookupError, TypeError, AttributeError):
            raise DamageError("it repeats something that no run before it has") from None
        observations = short.observations
        if again:
            observations = tuple(sorted((*observations, *again), key=lambda seen: seen.source))
        latest |= {seen.source: (position, seen) for seen in observations}
        self.after[hash] = latest
        fields = {name: getattr(short, name) for name in Run.__struct_fields__}
        return replace(Run(**fields), observations=observations, patches=patches)

    def before(self, run: Run) -> Latest:
        self.children.subtract(run.parents)
        sides = [self.after[one].copy() if self.children[one] else self.after.pop(one) for one in set(run.parents)]
        latest = sides.pop() if sides else {}
        for side in sides:
            latest |= {key: entry for key, entry in side.items() if key not in latest or entry[0] > latest[key][0]}
        return latest

    @staticmethod
    def whole_patch(position: int, source: str, patch: Patch, latest: Latest) -> Patch:
        if "trails" not in patch:
            return patch
        trails = {}
        for path, trail in patch["trails"].items():
            _, old = latest.get((source, path), (0, {}))
            trails[path] = trail and without_positions(trail, old)
            latest[source, path] = position, trails[path]
        return patch | {"trails": trails}
