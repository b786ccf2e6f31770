"""Gzip, for evidence and for a run or state too large for GitHub, which refuses any file over 100 MiB."""

import gzip
import zlib
from pathlib import Path

from tracker.files import write_atomic
from tracker.model.errors import DamageError

LARGEST_PLAIN = 40_000_000  # bytes; a sale across a whole large catalogue is more
PACKED = ".gz"


def pack(data: bytes) -> bytes:
    """The header names no system, whichever Python packs it, so that two clones write the same file."""
    packed = gzip.compress(data, compresslevel=3, mtime=0)
    return packed[:9] + b"\xff" + packed[10:]


def read(path: Path) -> bytes:
    data = path.read_bytes()
    try:
        return gzip.decompress(data) if path.suffix == PACKED else data
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DamageError(f"{path} is altered: it cannot be unpacked") from None


def locate(path: Path) -> Path:
    packed = path.with_name(path.name + PACKED)
    return packed if packed.exists() else path


def write(path: Path, data: bytes) -> None:
    """Write the plain file or its packed twin, and leave no other."""
    packed, large = path.with_name(path.name + PACKED), len(data) > LARGEST_PLAIN
    (path if large else packed).unlink(missing_ok=True)
    write_atomic(*((packed, pack(data)) if large else (path, data)))
