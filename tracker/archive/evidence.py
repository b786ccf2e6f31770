"""Evidence files: gzipped bytes, named by the hash of those bytes.

A large catalogue keeps only its changed rows. Such a file holds one line of JSON, then the rows' raw bytes. The line
says how to piece the whole together from these and an earlier file, so the hash of the whole can still be checked.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tracker.archive import packing
from tracker.archive.snapshots import ENDLESS_CHAIN, LARGE, LONGEST_CHAIN
from tracker.files import write_atomic
from tracker.model.errors import DamageError
from tracker.model.value import Value, canonical, sha256

ROWS_SUFFIX = ".rows.gz"
XML_ROW_END = re.compile(rb"</(?:item|entry)>")
JSON_ROW_END = re.compile(rb"\},\s*(?=\{)|\}\n(?=\{)")
LINE_END = re.compile(rb"\n")


class Recipe(Value, frozen=True):
    base: str
    parts: list[tuple[int | None, int]]  # (offset in the base, length); no offset means the next of the new bytes
    depth: int


def locate(folder: Path, hash: str) -> Path:
    rows = folder / f"{hash}{ROWS_SUFFIX}"
    return rows if rows.exists() else folder / f"{hash}.gz"


def unpack(path: Path) -> tuple[Recipe | None, bytes]:
    try:
        data = packing.read(path)
        if not path.name.endswith(ROWS_SUFFIX):
            return None, data
        line, _, rows = data.partition(b"\n")
        return msgspec.json.decode(line, type=Recipe), rows
    except FileNotFoundError:
        raise DamageError(f"{path} is missing") from None
    except ValueError:
        raise DamageError(f"{path} is altered: it cannot be unpacked") from None


def read(path: Path, at_hand: bytes = b"") -> bytes:
    """Return the whole bytes, checked against the file's name. `at_hand` saves rebuilding a base just read."""
    chain: list[tuple[Recipe, bytes]] = []
    recipe, data = unpack(path)
    known = sha256(at_hand) if recipe else None
    while recipe:
        if not recipe.base.isalnum() or len(chain) > ENDLESS_CHAIN:
            raise DamageError(f"{path} is altered: its rows lead to no base")
        chain.append((recipe, data))
        recipe, data = (None, at_hand) if recipe.base == known else unpack(locate(path.parent, recipe.base))
    for recipe, rows in reversed(chain):
        data = b"".join(pieces(recipe, memoryview(data), memoryview(rows)))
    if sha256(data) != hash_of(path):
        raise DamageError(f"{path} is altered: its bytes do not hash to its name")
    return data


def hash_of(path: Path) -> str:
    return path.name.partition(".")[0]


def pieces(recipe: Recipe, base: memoryview, rows: memoryview) -> Iterator[memoryview]:
    for offset, length in recipe.parts:
        if offset is None:
            yield rows[:length]
            rows = rows[length:]
        else:
            yield base[offset : offset + length]


def write(path: Path, body: bytes, packed: bytes | None, base: Path | None) -> None:
    if path.exists():
        return
    if base and len(body) >= LARGE and (rows := changed_rows(base, body)):
        write_atomic(path.with_name(hash_of(path) + ROWS_SUFFIX), packing.pack(rows))
    else:
        write_atomic(path, packed or packing.pack(body))


def changed_rows(base: Path, body: bytes) -> bytes | None:
    """Return the recipe and the rows that the base lacks, unless the whole is about as cheap to keep."""
    depth = recipe.depth + 1 if base.name.endswith(ROWS_SUFFIX) and (recipe := unpack(base)[0]) else 1
    if depth > LONGEST_CHAIN:
        return None
    old = read(base)
    known = {hash(old[start:end]): start for start, end in rows_of(old)}
    parts: list[tuple[int | None, int]] = []
    fresh = bytearray()
    for start, end in rows_of(body):
        row = body[start:end]
        offset = known.get(hash(row))
        if offset is None or not old.startswith(row, offset):
            offset = None
            fresh += row
            if len(fresh) >= len(body) // 2:
                return None
        extend(parts, offset, len(row))
    data = canonical(Recipe(hash_of(base), parts, depth)) + b"\n" + fresh
    return data if len(data) < len(body) // 2 else None


def extend(parts: list[tuple[int | None, int]], offset: int | None, length: int) -> None:
    """Add a part, joined to the one before where it carries on from that."""
    if parts:
        start, size = parts[-1]
        if offset == (None if start is None else start + size):
            parts[-1] = start, size + length
            return
    parts.append((offset, length))


def rows_of(body: bytes) -> Iterator[tuple[int, int]]:
    """Cut bytes where rows end. Any cut is correct; a good one is small."""
    opening = body[:64].lstrip(b"\xef\xbb\xbf \r\n\t")[:1]
    pattern = {b"<": XML_ROW_END, b"{": JSON_ROW_END, b"[": JSON_ROW_END}.get(opening, LINE_END)
    start = 0
    for match in pattern.finditer(body):
        yield start, match.end()
        start = match.end()
    yield start, len(body)
