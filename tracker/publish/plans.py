"""Plans and rates as readers expect them: their order, their prices by the way one pays, and the lines of a card."""

import re
from collections.abc import Sequence
from decimal import Context, Decimal
from typing import Any

from tracker.model.cost import Term, list_prices, term_order
from tracker.model.items import Items, Plan
from tracker.model.money import CENT, Price, exact
from tracker.model.rates import Rate, measure, unit_price

TERM_LABELS: dict[Term, str] = {
    "monthly": "Billed monthly",
    "quarterly": "Billed quarterly",
    "annual": "Billed annually",
    "once": "Paid once",
    "unstated": "Period not stated",
}
WORDS = ("features", "limits", "table", "lacks", "promotion", "usage", "doubts")  # the fields of a plan that list texts
CARD_LINES = 6
PRICING_ORDER = ("free", "fixed", "usage", "contact")
CONVERTED = Context(prec=6)  # the digits kept of an amount in another unit


def comparable(price: Price) -> Decimal:
    """Return the amount per month, or as shown where it buys no period."""
    return price.amount if price.monthly is None or price.per == "month" else price.monthly.quantize(CENT)


def ordered_prices(plan: Plan) -> list[Price]:
    """Return the prices as readers expect them: list before promotion, and monthly first."""
    return sorted(plan.prices, key=lambda price: (price.role, term_order(price)))


def amounts_by_term(cost: Plan | Rate) -> dict[tuple[str | None, str], Decimal]:
    """Return the amounts that can be compared over time: a plan's by currency and term, a rate's for a single unit."""
    if isinstance(cost, Rate):
        amount, unit = unit_price(cost)
        return {(cost.currency, unit): amount}
    return {key: comparable(price) for key, price in list_prices(cost).items()}


def in_unit_of(other: Rate, rate: Rate) -> Decimal | None:
    """Return a rate's amount for the unit of another, unless they count different things."""
    (amount, unit), (count, wanted) = unit_price(rate), measure(other.unit)
    if unit != wanted:
        return None
    return rate.amount if rate.unit == other.unit else exact(CONVERTED.multiply(amount, count))


def sort_values(rates: Sequence[Rate]) -> list[Decimal | None]:
    """Return amounts by which to sort rates. Those that count the same thing are put into one unit."""
    usual = {measure(rate.unit)[1]: rate for rate in rates}
    return [in_unit_of(usual[measure(rate.unit)[1]], rate) for rate in rates]


def page_order(value: Plan | Rate) -> tuple[Any, ...]:
    """Sort as a pricing page would: plans from the cheapest, and "8 GB" before "16 GB". Snapshots keep no order."""
    if isinstance(value, Rate):
        return value.kind, value.section, re.sub(r"\d+", lambda digits: digits[0].zfill(12), value.name.casefold())
    lead = next(map(comparable, ordered_prices(value)), Decimal())
    return value.group or "", PRICING_ORDER.index(value.pricing), lead, value.name


def ordered_plans(items: Items) -> list[tuple[str, Plan]]:
    return sorted(items.items(), key=lambda entry: page_order(entry[1]))


def card_lines(plan: Plan) -> tuple[list[str], list[str]]:
    """Return the lines that a card shows, and those that it folds away."""
    limits, table = {limit.text for limit in plan.limits}, set(plan.table)
    rest = list(dict.fromkeys((*plan.features, *plan.usage)))
    rest.sort(key=lambda line: (line in table, line not in limits))  # the vendor's own card first, and its limits
    room = len(rest) if len(rest) <= CARD_LINES + 2 else CARD_LINES
    return rest[:room], rest[room:]
