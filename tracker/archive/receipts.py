"""Receipts: which alerts each destination has had. Files are only ever added, so clones merge."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from tracker.archive import chain
from tracker.files import write_atomic
from tracker.model.value import Value, pretty, sha256


class Receipt(Value, frozen=True):
    """One attempt at one destination, which is named as in the settings: its address is a secret."""

    time: datetime
    destination: str
    delivered: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()  # of those delivered, for cooldowns
    owed: tuple[str, ...] = ()  # due and not delivered; they stay due even if their rule is edited
    retry_at: datetime | None = None
    closed: bool = False  # it answered 410, which means for good


def read(path: Path) -> Receipt:
    return chain.read(str(path), Receipt)


def read_all(root: Path) -> Iterator[Receipt]:
    """Yield the receipts, oldest first."""
    return map(read, sorted((root / "receipts").rglob("[!.]*.json")))


def write(root: Path, receipt: Receipt) -> None:
    data = pretty(receipt)
    write_atomic(root / "receipts" / chain.file_name(receipt.time, sha256(data)), data)
