"""A plan's prices, by the way one pays."""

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
