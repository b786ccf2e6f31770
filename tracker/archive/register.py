"""data/products/: which offers are one product. It is recorded, since an id must outlast the matching that made it."""

from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from tracker.files import write_atomic
from tracker.model.errors import DamageError
from tracker.model.health import Concern
from tracker.model.text import count
from tracker.model.value import Value, pretty

# ruff: noqa: RUF012 - msgspec copies empty defaults

T = TypeVar("T")
Members = dict[str, dict[str, str]]  # product id → offer id → how it was matched, or "" for one on its own
CHURN_SHARE = 0.02
CHURN_SHOWN = timedelta(days=7)


class Doubt(Value, frozen=True):
    a: str
    b: str
    score: float
    why: str


class Churn(Value, frozen=True):
    time: datetime
    moved: int  # offers whose product id changed, other than by the operator's word
    offers: int


class Status(Value, frozen=True):
    """The small part, which is all that a quiet crawl or a health check reads."""

    snapshots: str = ""  # a hash of what the offers were read from, and the decisions
    listings: str = ""  # a hash of what was matched, which a price does not reach, and of the outcome
    titles: bool = False  # whether titles were compared
    shops: int = 0
    churn: Churn | None = None
    faults: tuple[str, ...] = ()  # decisions that could not be followed


class Notes(Value, frozen=True):
    review: tuple[Doubt, ...] = ()
    names: dict[str, str] = {}  # the operator's, by product id
    images: dict[str, str] = {}  # URL → perceptual hash, or "" where it cannot be had


class Register(Value, frozen=True):
    status: Status = Status()
    notes: Notes = Notes()
    members: Members = {}  # offers that are no longer listed stay, for their history
    merged: dict[str, str] = {}  # an id that went out of use → the product that took its offers


class Line(Value, frozen=True):
    """Ids are kept a line each, so that git can merge two branches by keeping the lines of both."""

    product: Annotated[str, msgspec.Meta(pattern=r"^[0-9a-f]+\Z")]
    offer: str = ""
    by: str = ""
    merged_into: str = ""


def read_view(path: Path, kind: type[T]) -> T | None:
    """Return None for a file that is lost or damaged: matching again restores it."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (FileNotFoundError, ValueError):
        return None


def read_status(root: Path) -> Status:
    return read_view(root / "products" / "status.json", Status) or Status()


def read_lines(path: Path) -> list[Line]:
    try:
        return msgspec.json.Decoder(Line).decode_lines(path.read_bytes())
    except ValueError:
        raise DamageError(
            f"{path} is damaged; restore it from git, or delete it to give its products new ids"
        ) from None


def read_register(root: Path) -> Register:
    lines = [line for path in sorted((root / "products").glob("*.jsonl")) for line in read_lines(path)]
    members: Members = {}
    for line in {line.offer: line for line in lines if line.offer}.values():
        members.setdefault(line.product, {})[line.offer] = line.by
    merged = {line.product: line.merged_into for line in lines if line.merged_into and line.product not in members}
    notes = read_view(root / "products" / "notes.json", Notes)
    return Register(read_status(root) if notes else Status(), notes or Notes(), members, merged)


def write_register(root: Path, register: Register) -> None:
    """Products are spread over files by id, so that a few new ones rewrite little. The status goes last."""
    folder = root / "products"
    lines = [Line(id, offer, by) for id, offers in register.members.items() for offer, by in offers.items()]
    lines += [Line(id, merged_into=heir) for id, heir in register.merged.items()]
    shards: dict[str, list[Line]] = defaultdict(list, {path.name: [] for path in folder.glob("*.jsonl")})
    for line in sorted(lines, key=lambda line: (line.product, line.offer)):
        shards[f"{line.product[:2]}.jsonl"].append(line)
    files = {name: msgspec.json.Encoder().encode_lines(shard) for name, shard in shards.items()}
    for name, data in (files | {"notes.json": pretty(register.notes), "status.json": pretty(register.status)}).items():
        if not (folder / name).exists() or (folder / name).read_bytes() != data:
            write_atomic(folder / name, data)


def product_concerns(root: Path, now: datetime) -> list[Concern]:
    status = read_status(root)
    concerns = [Concern("decision_unused", None, text) for text in status.faults]
    if (churn := status.churn) and now - churn.time <= CHURN_SHOWN:
        text = (
            f"{churn.moved:,} of {count(churn.offers, 'offer')} moved to another product on {churn.time:%Y-%m-%d}; "
            "if that is wrong, group them in matches.yaml"
        )
        concerns.append(Concern("product_churn", None, text))
    if status.shops > 1 and not status.titles:
        from tracker.match.pairs import NO_EXTRA

        concerns.append(Concern("titles_not_compared", None, NO_EXTRA))
    return concerns
