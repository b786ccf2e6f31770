"""Prices, and how they are written for readers."""

from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Literal

from msgspec.structs import force_setattr

from tracker.model.value import Value

Period = Literal["month", "quarter", "year", "once"]
Billing = Literal["monthly", "annually"]
MONTHS: dict[Period | None, int] = {"month": 1, "quarter": 3, "year": 12}
CENT = Decimal("0.01")


def exact(amount: Decimal) -> Decimal:
    """Return the one spelling of an amount: `12`, `12.50`, `0.125`."""
    text = str(amount)
    if text.isdigit() or (text[-3:-2] == "." and text[-2:] != "00"):  # nearly always, and a catalogue has many
        return amount
    whole, _, fraction = f"{amount:f}".partition(".")
    fraction = fraction.rstrip("0")
    return Decimal(f"{whole}.{fraction:0<2}" if fraction else whole)


class Price(Value, frozen=True, omit_defaults=False):
    """An amount as a page showed it. `per` is the time that it buys; `billed` is how often one pays."""

    amount: Decimal
    currency: str | None
    per: Period | None = None
    billed: Billing | None = None
    role: Literal["list", "promo"] = "list"

    def __post_init__(self) -> None:
        force_setattr(self, "amount", exact(self.amount))

    @property
    def key(self) -> str:
        """Name the price among its plan's others."""
        return f"{self.currency} {self.per} {self.billed} {self.role}"

    @property
    def monthly(self) -> Decimal | None:
        return self.amount / MONTHS[self.per] if self.per in MONTHS else None


@cache
def currency_sign(currency: str) -> str:
    from babel.numbers import get_currency_symbol

    return get_currency_symbol(currency, locale="en_US")


def format_amount(amount: Decimal, currency: str | None) -> str:
    """Return `$12`, `€1,480.50` or `PLN 79`."""
    sign = currency_sign(currency) if currency else ""
    return f"{'-' if amount < 0 else ''}{sign}{' ' if sign[-1:].isalpha() else ''}{exact(abs(amount)):,f}"


def format_term(price: Price) -> str:
    """Return what follows the amount: ` a month, billed annually`, or nothing."""
    per = f" a {price.per}" if price.per in MONTHS else ""
    return per + (", billed annually" if price.billed == "annually" and price.per != "year" else "")


def format_price(price: Price) -> str:
    return format_amount(price.amount, price.currency) + format_term(price)


def percent_change(old: Decimal, new: Decimal) -> Decimal | None:
    """Return the move to one decimal place, or None where it starts from nothing."""
    return ((new - old) * 100 / old).quantize(Decimal("0.1"), ROUND_HALF_UP) if old else None


def format_percent(percent: Decimal) -> str:
    """Return `+25%` or `-16.7%`."""
    return f"{percent:+f}".removesuffix(".0") + "%"
