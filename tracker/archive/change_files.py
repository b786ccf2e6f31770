"""data/changes/: a file for each change, or one pack where a run has too many for a folder.

A pack is gzipped JSON Lines: the list of its ids, then a change on each line. It is never edited. A change's own file
outranks any pack, and a later pack an earlier one. A file is never moved into a pack, since git could not merge that
with an edit of it.
"""

import gzip
import os
import zlib
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, reduce
from itertools import chain
from operator import xor
from pathlib import Path

import msgspec

from tracker.archive import packing
from tracker.files import read_if_there, write_atomic
from tracker.model.changes import Change
from tracker.model.errors import DamageError
from tracker.model.lists import group
from tracker.model.value import canonical, pretty, sha256

MOST_FILES = 3000  # for one vendor and one run; GitHub advises no more in a folder
PACK = ".jsonl.gz"

decode = msgspec.json.Decoder(Change).decode


class ChangeFiles:
    """It remembers what it has listed and unpacked, and must `forget` that when another process may have written."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.places = cache(self.list_places)
        self.unpacked = cache(lambda path: dict(packed_in(path)))

    def path(self, vendor: str, id: str) -> str:
        return f"{self.root}/{vendor}/{id}.json"

    def vendors(self) -> list[str]:
        return [name for name in names_in(self.root) if (self.root / name).is_dir()]

    def paths(self) -> list[str]:
        return [f"{folder}/{name}" for folder, _, names in os.walk(self.root) for name in names if name[0] != "."]

    def list_places(self, vendor: str) -> dict[str, str | None]:
        """Return a vendor's ids, each with its pack, or None where it has a file of its own."""
        names = names_in(self.root / vendor)
        places: dict[str, str | None] = {}
        for path in sorted(f"{self.root}/{vendor}/{name}" for name in names if name.endswith(PACK)):
            with opened(path) as (ids, _):
                places |= dict.fromkeys(ids, path)
        return places | dict.fromkeys(name.removesuffix(".json") for name in names if name.endswith(".json"))

    def find(self, vendor: str, id: str) -> Change | None:
        """Return nothing also where its file is damaged."""
        try:
            if id not in (places := self.places(vendor)):
                return None
            return decode(self.unpacked(pack)[id] if (pack := places[id]) else read_if_there(self.path(vendor, id)))
        except (DamageError, ValueError):
            return None

    def entries(self) -> dict[str, tuple[str, bytes]]:
        """Return, under the path that each change's own file would have, the file that holds it and its JSON."""
        paths = sorted(self.paths())
        packs = (path for path in paths if path.endswith(PACK))
        found = {f"{os.path.dirname(pack)}/{id}.json": (pack, line) for pack in packs for id, line in packed_in(pack)}
        return found | {path: (path, read_if_there(path)) for path in paths if not path.endswith(PACK)}

    def all(self, tally: int) -> list[Change] | None:
        """Return every change, if the files are those that `tally` was made of."""
        try:
            entries = self.entries().values()
        except DamageError:
            return None
        loose = (data for path, data in entries if not path.endswith(PACK))
        packs = (read_if_there(path) for path in self.paths() if path.endswith(PACK))
        intact = reduce(xor, map(weight, chain(loose, packs)), 0) == tally
        return [decode(data) for _, data in entries] if intact else None

    def write(self, changes: Iterable[Change], rank: int) -> dict[str, tuple[int, int]]:
        """Return each path with its weight before and after. `rank` puts any new packs after the earlier ones."""
        weights = {}
        filed = cache(lambda vendor: set(names_in(self.root / vendor)))
        for (vendor, _), some in group(changes, lambda change: (change.vendor, change.history[-1].run)).items():
            has_file = group(some, lambda change: f"{change.id}.json" in filed(change.vendor))
            if packed := len(has_file[False]) > MOST_FILES:
                data = pack_of(has_file[False])
                write_atomic(path := f"{self.root}/{vendor}/{rank:08}-{sha256(data)[:16]}{PACK}", data)
                weights[path] = 0, weight(data)
            for change in has_file[True] if packed else some:
                path, data = self.path(vendor, change.id), pretty(change)
                if (old := read_if_there(path)) != data:
                    write_atomic(path, data)
                weights[path] = weight(old) if old else 0, weight(data)
        self.forget()
        return weights

    def keep_only(self, paths: Container[str]) -> None:
        for path in self.paths():
            if path not in paths:
                os.unlink(path)

    def forget(self) -> None:
        self.places.cache_clear()
        self.unpacked.cache_clear()


def names_in(folder: Path) -> list[str]:
    return [name for name in os.listdir(folder) if name[0] != "."] if folder.is_dir() else []


def weight(data: bytes) -> int:
    return int(sha256(data), 16)


def pack_of(changes: list[Change]) -> bytes:
    lines = chain([[change.id for change in changes]], changes)
    return packing.pack_all(canonical(line) + b"\n" for line in lines)


@contextmanager
def opened(path: str) -> Iterator[tuple[list[str], Iterator[bytes]]]:
    """Give a pack's ids, and its other lines, which are unpacked only if they are read."""
    try:
        with gzip.open(path) as lines:
            yield msgspec.json.decode(lines.readline(), type=list[str]), lines
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        raise DamageError(f"{path} is altered: it cannot be unpacked") from None


def packed_in(path: str) -> Iterator[tuple[str, bytes]]:
    with opened(path) as (ids, lines):
        yield from zip(ids, lines, strict=True)
