"""Run files, and the order in which they apply: parents first, then by time and hash."""

import heapq
import os
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from tracker.archive import packing
from tracker.archive.repeats import Filed, Restorer
from tracker.model.errors import DamageError
from tracker.model.runs import Run
from tracker.model.value import Value, canonical, sha256

T = TypeVar("T")


class Link(Value, frozen=True):
    """As much of a run as its order needs."""

    time: Annotated[datetime, msgspec.Meta(tz=True)]
    parents: tuple[str, ...]


def file_name(time: datetime, hash: str) -> str:
    return f"{time:%Y/%m/%Y%m%dT%H%M%SZ}-{hash}.json"


def path_for(root: Path, run: Run, hash: str) -> Path:
    return root / "runs" / file_name(run.time, hash)


def hash_of(file: str) -> str:
    return file.removesuffix(packing.PACKED)[-69:-5]


def listing(root: Path) -> dict[str, str]:
    """Return every run's file by its hash. Plain strings, since a quiet run lists years of them."""
    return {
        hash_of(name): f"{folder}{os.sep}{name}"
        for folder, _, names in os.walk(root / "runs")
        for name in names
        if name.endswith((".json", ".json" + packing.PACKED)) and not name.startswith(".")
    }


def read(file: str, as_type: type[T]) -> T:
    data = packing.read(Path(file))
    if sha256(data) != hash_of(file):
        raise DamageError(f"{file} is altered: it does not hash to its name")
    try:
        return msgspec.json.decode(data, type=as_type)
    except ValueError as error:
        raise DamageError(f"{file} is forged: {error}") from None


def lines_of(run: Filed) -> Iterator[bytes]:
    """Yield a run's canonical JSON, broken so that each observation, event and patch is one line."""
    blank = Filed(run.time, run.command, run.parents)
    names = {"time", "command", "parents"} | {
        name for name in run.__struct_fields__ if getattr(run, name) != getattr(blank, name)
    }
    for place, name in enumerate(sorted(names)):
        value = getattr(run, name)
        yield (b",\n" if place else b"{") + canonical(name) + b":"
        if value and isinstance(value, dict):
            yield from listed(b"{", (canonical({key: value[key]})[1:-1] for key in sorted(value)), b"}")
        elif value and isinstance(value, tuple):
            yield from listed(b"[", map(canonical, value), b"]")
        else:
            yield canonical(value)
    yield b"}\n"


def listed(opening: bytes, members: Iterator[bytes], closing: bytes) -> Iterator[bytes]:
    yield opening + b"\n" + next(members)
    for member in members:
        yield b",\n" + member
    yield b"\n" + closing


def runs(files: dict[str, str], links: dict[str, Link], ordered: list[str]) -> Iterator[tuple[str, Run]]:
    """Yield each run, made whole, with its hash."""
    restorer = Restorer(Counter(parent for link in links.values() for parent in link.parents))
    for position, hash in enumerate(ordered):
        short = read(files[hash], Filed)
        try:
            yield hash, restorer.whole(position, hash, short)
        except DamageError as damage:
            raise DamageError(f"{files[hash]} is forged: {damage}") from None


def order(links: dict[str, Link], files: dict[str, str]) -> list[str]:
    children = defaultdict(list)
    waiting = {hash: len(link.parents) for hash, link in links.items()}
    for hash, link in links.items():
        for parent in link.parents:
            if parent not in links:
                raise DamageError(f"the run {parent} is missing: {files[hash]} names it")
            children[parent].append(hash)
    ready = sorted((link.time, hash) for hash, link in links.items() if not link.parents)
    ordered = []
    while ready:
        _, hash = heapq.heappop(ready)
        ordered.append(hash)
        for child in children[hash]:
            waiting[child] -= 1
            if not waiting[child]:
                heapq.heappush(ready, (links[child].time, child))
    return ordered


def well_dated(times: list[datetime]) -> set[int]:
    """Return the positions of the longest series of times that never goes back. The others came from a wrong clock."""
    ends: list[int] = []  # for each length, the position of the earliest time at which so long a series ends
    previous: dict[int, int] = {}
    for position, time in enumerate(times):
        length = bisect_right(ends, time, key=times.__getitem__)
        previous[position] = ends[length - 1] if length else -1
        ends[length : length + 1] = [position]
    series, position = set(), ends[-1] if ends else -1
    while position >= 0:
        series.add(position)
        position = previous[position]
    return series


class Ancestry:
    """Tells in constant time whether one run knew of another: a vector clock over the branches."""

    def __init__(self) -> None:
        self.places: dict[str, tuple[int, int]] = {}  # hash → (branch, position)
        self.clocks: dict[str, dict[int, int]] = {}
        self.tips: dict[str, int] = {}

    def add(self, hash: str, parents: tuple[str, ...]) -> None:
        position = len(self.places)
        branch = next((self.tips.pop(parent) for parent in parents if parent in self.tips), position)
        clock: dict[int, int] = {}
        for parent in parents:
            for other, reached in self.clocks[parent].items():
                clock[other] = max(reached, clock.get(other, 0))
        self.places[hash], self.clocks[hash], self.tips[hash] = (branch, position), clock | {branch: position}, branch

    def knows(self, later: str, earlier: str) -> bool:
        branch, position = self.places[earlier]
        return self.clocks[later].get(branch, -1) >= position
