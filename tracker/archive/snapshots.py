"""Snapshot files, named by the hash of their canonical data and stored whole or as a delta."""

from collections.abc import Set
from functools import cache
from pathlib import Path
from types import GenericAlias
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from tracker.files import read_whole, write_atomic
from tracker.model.errors import DamageError
from tracker.model.kinds import KINDS, KindName
from tracker.model.snapshot import Snapshot
from tracker.model.value import Value, canonical, pretty, sha256

LARGE = 100_000  # canonical bytes from which a snapshot, or its evidence, may be stored as a delta
LONGEST_CHAIN = 100  # deltas on one base, so that loading never slows with history
ENDLESS_CHAIN = 1000  # a merge can join two chains, so only one far longer must be a loop

RawItems = dict[str, Raw]  # items left as JSON: deltas and hashes need no more


class Stored(Value, frozen=True, forbid_unknown_fields=True):
    """Either a whole snapshot, or `base`, `set` and `removed`."""

    items: RawItems | None = None
    rates: RawItems | None = None
    lines: RawItems | None = None
    context: RawItems | None = None
    base: str | None = None
    set: RawItems | None = None
    removed: tuple[str, ...] | None = None


class Chain(Value, frozen=True):
    whole: Stored
    length: int  # deltas
    room: int  # bytes of further deltas before they outweigh the base


def encode(snapshot: Snapshot) -> bytes:
    """Return the canonical data, whose SHA-256 is the snapshot's name."""
    return canonical(snapshot)


def decode(kind: KindName, data: bytes) -> Snapshot:
    return decoder(kind).decode(data)


@cache
def decoder(kind: KindName) -> "msgspec.json.Decoder[Snapshot]":
    items: Any = GenericAlias(dict, (str, KINDS[kind].item))
    return msgspec.json.Decoder(msgspec.defstruct("Snapshot", [("items", items)], bases=(Snapshot,)))


def split(data: bytes) -> Stored:
    return msgspec.json.decode(data, type=Stored)


def narrowed(data: bytes, keys: Set[str]) -> bytes:
    """Return a snapshot's data with these items alone."""
    whole = split(data)
    items = whole.items or {}
    return canonical(replace(whole, items={key: items[key] for key in items.keys() & keys}))


def read_file(path: Path) -> tuple[Stored, int]:
    try:
        compact = msgspec.json.format(read_whole(path), indent=-1)
        return msgspec.json.decode(compact, type=Stored), len(compact)
    except FileNotFoundError:
        raise DamageError(f"{path} is missing") from None
    except ValueError:
        raise DamageError(f"{path} is altered: it is not a snapshot") from None


def read_chain(path: Path) -> Chain:
    deltas: list[Stored] = []
    weight = 0
    stored, size = read_file(path)
    while stored.items is None:
        if not (stored.base or "").isalnum() or len(deltas) > ENDLESS_CHAIN:
            raise DamageError(f"{path} is altered: its deltas lead to no base")
        deltas.append(stored)
        weight += size
        stored, size = read_file(path.with_name(f"{stored.base}.json"))
    for delta in reversed(deltas):
        stored.items.update(delta.set or {})
        for key in delta.removed or ():
            stored.items.pop(key, None)
    return Chain(stored, len(deltas), size - weight)


def read(path: Path) -> bytes:
    """Return a snapshot's canonical data, checked against its name."""
    data = canonical(read_chain(path).whole)
    if sha256(data) != path.stem:
        raise DamageError(f"{path} is altered: its data does not hash to its name")
    return data


def write(path: Path, data: bytes, base: Path | None) -> None:
    if not path.exists():
        delta = delta_on(base, data) if base and len(data) >= LARGE else None
        write_atomic(path, pretty(delta or Raw(data)))


def delta_on(base: Path, data: bytes) -> Stored | None:
    """A delta holds only items, so the other sections must be those of its base."""
    chain, whole = read_chain(base), split(data)
    old, new = chain.whole.items or {}, whole.items or {}
    if chain.length >= LONGEST_CHAIN or replace(chain.whole, items=new) != whole:
        return None
    delta = Stored(
        base=base.stem,
        set={key: item for key, item in new.items() if old.get(key) != item},
        removed=tuple(key for key in old if key not in new),
    )
    return delta if len(canonical(delta)) < min(chain.room, len(data) // 2) else None
