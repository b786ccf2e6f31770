"""Gzip, for evidence and for a run or state too large for GitHub, which refuses any file over 100 MiB."""

import gzip
import hashlib
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from tracker.files import read_whole, write_atomic
from tracker.model.errors import DamageError
from tracker.model.value import Value

LARGEST_PLAIN = 40_000_000  # bytes; a sale across a whole large catalogue is more
PACKED = ".gz"


class Draft(Value, frozen=True):
    """A file that is yet to be written."""

    data: bytes
    packed: bool
    hash: str  # of the unpacked bytes


def pack(data: bytes) -> bytes:
    return pack_all([data])


def pack_all(parts: Iterable[bytes | bytearray]) -> bytes:
    """The header names no time or system, whichever Python packs it, so that two clones write the same file."""
    packer = zlib.compressobj(level=3, wbits=31)
    packed = b"".join([*filter(None, map(packer.compress, parts)), packer.flush()])
    return packed[:9] + b"\xff" + packed[10:]


def draft_of(parts: Iterable[bytes]) -> Draft:
    """Join the parts. If they are too large, pack them as they come, so that the whole is never in memory."""
    hasher, plain = hashlib.sha256(), bytearray()

    def hashed() -> Iterator[bytes]:
        for part in parts:
            hasher.update(part)
            yield part

    for part in (rest := hashed()):
        plain += part
        if len(plain) > LARGEST_PLAIN:
            return Draft(pack_all(chain([plain], rest)), True, hasher.hexdigest())
    return Draft(bytes(plain), False, hasher.hexdigest())


def read(path: Path) -> bytes:
    data = read_whole(path)
    try:
        return gzip.decompress(data) if path.suffix == PACKED else data
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DamageError(f"{path} is altered: it cannot be unpacked") from None


def locate(path: Path) -> Path:
    packed = path.with_name(path.name + PACKED)
    return packed if packed.exists() else path


def write(path: Path, draft: Draft) -> None:
    """Write the plain file or its packed twin, and leave no other."""
    packed = path.with_name(path.name + PACKED)
    (path if draft.packed else packed).unlink(missing_ok=True)
    write_atomic(packed if draft.packed else path, draft.data)
