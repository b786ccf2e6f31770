"""All that is read from a page. Its hash is its name in the archive."""

from decimal import Decimal
from typing import Any, Literal

from tracker.model.items import Items
from tracker.model.money import Billing, Period
from tracker.model.rates import Rate
from tracker.model.value import Value

# ruff: noqa: RUF012 - msgspec copies empty defaults

Section = Literal["items", "rates", "lines", "context"]


class PriceLine(Value, frozen=True):
    """Amounts as the page shows them, with their words. It knows nothing of plans, so it can check their reader.

    Its key is a hash of its words and labels, a space, and the rest. A line with no amounts is a notice of new prices.
    """

    text: str  # with the terms that follow it, such as "per month"
    amounts: tuple[Decimal, ...] = ()
    currency: str | None = None  # of the first amount; `%` for a commission
    labels: tuple[str, ...] = ()  # the row, column, card and headings over it, nearest first
    name: str = ""  # of what it buys, where its labels tell that and it says no more than one amount and its terms
    unit: str = ""  # its words after the first amount, where it has a name
    per: Period | None = None
    billed: Billing | None = None
    metered: bool = False  # it looks like a usage rate
    hidden: bool = False
    struck: bool = False
    times: int = 1  # that the page has it, as a row of a grid may


class Snapshot(Value, frozen=True):
    """Each section maps a key to a value, so that any of them can be held at what was last reported."""

    items: Items  # plans, offers, records or one document
    rates: dict[str, Rate] = {}
    lines: dict[str, PriceLine] = {}
    context: dict[str, str] = {}  # what the page was like, such as its region; unlike is never compared

    def section(self, name: Section) -> dict[str, Any]:
        values: dict[str, Any] = getattr(self, name)
        return values


SECTION_TYPES: dict[Section, Any] = {"rates": Rate, "lines": PriceLine, "context": str}
