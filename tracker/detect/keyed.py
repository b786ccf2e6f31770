"""The one diff that every kind uses: things are matched by key, never by position."""

from collections.abc import Callable, Mapping
from operator import ne
from typing import Any, Generic, NamedTuple, TypeVar

K = TypeVar("K")
V = TypeVar("V")
ABSENT: Any = object()


class KeyedDiff(NamedTuple, Generic[K]):
    """Keys, in the order of the mapping that holds them (`changed`: of the newer)."""

    added: list[K]
    removed: list[K]
    changed: list[K]


def keyed_diff(old: Mapping[K, V], new: Mapping[K, V], differ: Callable[[V, V], object] = ne) -> KeyedDiff[K]:
    """Return the keys that only `new` has, that only `old` has, and whose two values `differ`."""
    added, changed = [], []
    find = old.get
    for key, value in new.items():
        before = find(key, ABSENT)
        if before is ABSENT:
            added.append(key)
        elif differ(before, value):
            changed.append(key)
    all_kept = len(new) - len(added) == len(old)
    return KeyedDiff(added, [] if all_kept else [key for key in old if key not in new], changed)


def shared_with(items: Mapping[K, V], other: Mapping[K, V]) -> dict[K, V]:
    """Return the items whose keys the other has too, which are all that an incomplete listing can speak for."""
    return {key: item for key, item in items.items() if key in other}
