"""A plan as readers expect it: its prices by the way one pays, and the lines of its card."""

from decimal import Decimal
from typing import Literal

from tracker.model.items import Items, Plan
from tracker.model.money import CENT, Price

Term = Literal["monthly", "quarterly", "annual", "once", "unstated"]
TERM_LABELS: dict[Term, str] = {
    "monthly": "Billed monthly",
    "quarterly": "Billed quarterly",
    "annual": "Billed annually",
    "once": "Paid once",
    "unstated": "Period not stated",
}
PERIOD_TERMS: dict[str | None, Term] = {"month": "monthly", "quarter": "quarterly", "year": "annual", "once": "once"}
CARD_LINES = 6
PRICING_ORDER = ("free", "fixed", "usage", "contact")


def term_of(price: Price) -> Term:
    return (
        "annual"
        if price.billed == "annually" and price.monthly is not None
        else PERIOD_TERMS.get(price.per, "unstated")
    )


def comparable(price: Price) -> Decimal:
    """Return the amount per month, or as shown where it buys no period."""
    return price.amount if price.monthly is None or price.per == "month" else price.monthly.quantize(CENT)


def ordered_prices(plan: Plan) -> list[Price]:
    """Return the prices as readers expect them: list before promotion, and monthly first."""
    terms = list(TERM_LABELS)
    return sorted(plan.prices, key=lambda price: (price.role, terms.index(term_of(price)), price.key))


def list_prices(plan: Plan) -> dict[tuple[str | None, Term], Price]:
    """Return one list price for each currency and term."""
    prices: dict[tuple[str | None, Term], Price] = {}
    for price in ordered_prices(plan):
        if price.role == "list":
            prices.setdefault((price.currency, term_of(price)), price)
    return prices


def cheapest_first(plan: Plan) -> tuple[str, int, Decimal, str]:
    """Sort as a pricing page would. Snapshots do not keep the page's own order."""
    lead = next(map(comparable, ordered_prices(plan)), Decimal())
    return plan.group or "", PRICING_ORDER.index(plan.pricing), lead, plan.name


def ordered_plans(items: Items) -> list[tuple[str, Plan]]:
    return sorted(items.items(), key=lambda entry: cheapest_first(entry[1]))


def card_lines(plan: Plan, other: Plan | None = None) -> tuple[list[str], list[str], list[str]]:
    """Return the lines that `other` lacks, those that a card shows with limits first, and those that it folds away."""
    changed = [line for line in plan.features if line not in other.features] if other else []
    limits = {limit.text for limit in plan.limits}
    rest = [line for line in dict.fromkeys((*plan.features, *plan.usage)) if line not in changed]
    rest.sort(key=lambda line: line not in limits)
    room = len(rest) if len(rest) <= CARD_LINES + 2 else max(CARD_LINES - len(changed), 0)
    return changed, rest[:room], rest[room:]
