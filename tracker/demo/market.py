"""What an invented vendor has on show, and the steps of a story that alter it."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import Any, Literal

from msgspec.structs import replace

from tracker.model.change_types import ChangeType
from tracker.model.changes import Status
from tracker.model.text import slug
from tracker.model.value import Value

Layout = Literal["cards", "table", "structured", "toggle", "rates", "pages", "merchant"]


class Card(Value, frozen=True):
    """A plan. Its prices are for a month."""

    name: str
    price: int | None  # None is "contact us"
    lines: tuple[str, ...]
    annual: int | None = None  # when billed annually
    promotion: int | None = None
    trial: int | None = None  # the price that every other visitor sees
    seats: int = 0  # the least that one can buy, where the price is per seat
    tiers: tuple[tuple[str, int], ...] = ()  # bands of seats, each with its price
    shown: bool = True


class Meter(Value, frozen=True):
    """A usage rate."""

    name: str
    price: str
    unit: str
    shown: bool = True


class Text(Value, frozen=True):
    """Terms or a policy. Each line is a heading, a colon and a clause."""

    name: str
    lines: tuple[str, ...]


class Ware(Value, frozen=True):
    name: str
    brand: str
    gtin: str
    category: str
    price: Decimal
    shipping: Decimal | None = None
    discount: int = 0  # percent
    in_stock: bool = True
    shown: bool = True

    @property
    def paid(self) -> Decimal:
        return round(self.price * (100 - self.discount) / 100, 2)


Thing = Card | Meter | Text | Ware


class Vendor(Value, frozen=True):
    name: str
    category: str
    layout: Layout
    things: tuple[Thing, ...]
    currency: Literal["USD", "EUR"] = "USD"
    notice: str = ""  # above its prices
    mine: bool = False
    down: bool = False
    opted_out: bool = False

    def url(self, path: str) -> str:
        return f"http://{slug(self.name)}.example/{path}"

    @property
    def cards(self) -> list[Card]:
        return [thing for thing in self.things if isinstance(thing, Card) and thing.shown]

    @property
    def meters(self) -> list[Meter]:
        return [thing for thing in self.things if isinstance(thing, Meter) and thing.shown]

    @property
    def texts(self) -> list[Text]:
        return [thing for thing in self.things if isinstance(thing, Text)]

    @property
    def wares(self) -> list[Ware]:
        return [thing for thing in self.things if isinstance(thing, Ware) and thing.shown]


Edit = Callable[[Any], Any]


class Beat(Value, frozen=True):
    """One thing that a vendor does, and the report that it deserves."""

    day: int
    vendor: str
    subject: str | None  # the name of a plan, rate, text or ware; None for the vendor's whole site
    edit: Edit
    news: ChangeType | None = None
    status: Status = "confirmed"  # on the last day
    note: str = ""  # it is held, and some hours later the operator approves it with this


def put(**fields: object) -> Edit:
    return lambda thing: replace(thing, **fields)


def add(line: str) -> Edit:
    return lambda thing: replace(thing, lines=(*thing.lines, line))


def drop(line: str) -> Edit:
    return lambda thing: replace(thing, lines=tuple(own for own in thing.lines if own != line))


def reword(old: str, new: str) -> Edit:
    return lambda thing: replace(thing, lines=tuple(line.replace(old, new) for line in thing.lines))


def play(vendors: Iterable[Vendor], beats: Iterable[Beat]) -> list[Vendor]:
    """Return the vendors as they are after the beats."""
    by_name = {vendor.name: vendor for vendor in vendors}
    for beat in beats:
        vendor = by_name[beat.vendor]
        things = tuple(beat.edit(thing) if thing.name == beat.subject else thing for thing in vendor.things)
        by_name[beat.vendor] = replace(vendor, things=things) if beat.subject else beat.edit(vendor)
    return list(by_name.values())
