"""data/products/: which offers are one product. It is stored, because an id must outlast the matching that made it."""

from collections import defaultdict
from datetime import datetime
from operator import attrgetter
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec
from msgspec.structs import replace

from tracker.files import write_atomic
from tracker.model.errors import DamageError
from tracker.model.state import State
from tracker.model.value import Value, digest, pretty, sha256

# ruff: noqa: RUF012 - msgspec copies empty defaults

T = TypeVar("T")
Members = dict[str, dict[str, str]]  # product id → offer id → how it was matched, or "" for one on its own


class Doubt(Value, frozen=True):
    """Two offers that may be one product, for the operator to decide."""

    a: str
    b: str
    score: float
    why: str


class Churn(Value, frozen=True):
    time: datetime
    moved: int  # offers whose product id changed, other than by a decision of the operator's
    offers: int


class Status(Value, frozen=True):
    """The small part, which is all that a quiet crawl or a health check reads."""

    snapshots: str = ""  # a hash of what the offers were read from
    rules: str = ""  # a hash of the decisions, and of the code that matches
    seal: str = ""  # a hash of the files of ids
    titles: bool = False  # whether titles were compared
    shops: int = 0
    churn: Churn | None = None
    faults: tuple[str, ...] = ()  # decisions that could not be followed


class Notes(Value, frozen=True):
    review: tuple[Doubt, ...] = ()
    names: dict[str, str] = {}  # the operator's, by product id
    images: dict[str, str] = {}  # URL → perceptual hash, or "" where it cannot be had


class Grouping(Value, frozen=True):
    status: Status = Status()
    notes: Notes = Notes()
    members: Members = {}  # offers that are no longer listed stay, for their history
    merged: dict[str, str] = {}  # an id that went out of use → the product that took its offers
    marks: dict[str, str] = {}  # each listed offer → a hash of what it was matched by

    def product_ids(self) -> dict[str, str]:
        return {offer: id for id, offers in self.members.items() for offer in offers}


class Row(Value, frozen=True, gc=False):
    """Ids are kept a line each, so that git can merge two branches by keeping the lines of both."""

    product: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+\Z")]
    offer: str = ""
    by: str = ""
    mark: str = ""
    merged_into: str = ""


def read_view(path: Path, kind: type[T]) -> T | None:
    """Return None for a file that is lost or damaged: matching again restores it."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, ValueError):
        return None


def read_status(root: Path) -> Status:
    return read_view(root / "products" / "status.json", Status) or Status()


def read_rows(path: Path) -> list[Row]:
    try:
        return msgspec.json.Decoder(Row).decode_lines(path.read_bytes())
    except ValueError:
        raise DamageError(
            f"{path} is damaged; restore it from git, or delete it to give its products new ids"
        ) from None


def shards_of(root: Path) -> list[Path]:
    return sorted((root / "products").glob("*.jsonl"))


def seal_of(root: Path) -> str:
    return digest({path.name: sha256(path.read_bytes()) for path in shards_of(root)})


def read_grouping(root: Path) -> Grouping:
    """A status that was not written with these files is left out, which makes the next crawl match everything."""
    rows = [row for path in shards_of(root) for row in read_rows(path)]
    offers = {row.offer: row for row in rows if row.offer}.values()
    members: Members = {}
    for row in offers:
        members.setdefault(row.product, {})[row.offer] = row.by
    merged = {row.product: row.merged_into for row in rows if row.merged_into and row.product not in members}
    notes, status = read_view(root / "products" / "notes.json", Notes), read_status(root)
    whole = notes and status.seal == seal_of(root)
    marks = {row.offer: row.mark for row in offers if row.mark}
    return Grouping(status if whole else Status(), notes or Notes(), members, merged, marks)


def write_grouping(root: Path, grouping: Grouping) -> None:
    """Products are spread over files by id, so that a few new ones rewrite little."""
    folder, marks = root / "products", grouping.marks
    shards: dict[str, list[Row]] = defaultdict(list, {path.name: [] for path in shards_of(root)})
    for id, offers in grouping.members.items():
        shards[f"{id[:2]}.jsonl"] += [Row(id, offer, by, marks.get(offer, "")) for offer, by in offers.items()]
    for id, heir in grouping.merged.items():
        shards[f"{id[:2]}.jsonl"].append(Row(id, merged_into=heir))
    encode = msgspec.json.Encoder().encode_lines
    files = {name: encode(sorted(rows, key=attrgetter("product", "offer"))) for name, rows in shards.items()}
    (folder / "status.json").unlink(missing_ok=True)  # so that an interrupted write is not taken for an altered file
    for name, data in (files | {"notes.json": pretty(grouping.notes)}).items():
        if not (folder / name).exists() or (folder / name).read_bytes() != data:
            write_atomic(folder / name, data)
    write_status(root, grouping.status)


def write_status(root: Path, status: Status) -> None:
    write_atomic(root / "products" / "status.json", pretty(replace(status, seal=seal_of(root))))


def check_grouping(root: Path, state: State) -> None:
    """Raise DamageError unless the ids are as the last matching left them. A merge may have mixed two branches'."""
    for path in shards_of(root):
        for row in read_rows(path):
            if row.offer and "/".join(row.offer.split("/")[:2]) not in state.sources:
                raise DamageError(f"{path} is forged: no run observed the source of {row.offer}")
    seal = read_status(root).seal
    if seal and len(state.heads) == 1 and seal != seal_of(root):
        raise DamageError(
            f"a file of ids in {root / 'products'} is altered or missing; restore it from git, or crawl to match again"
        )
