"""Plans in a few characters, for the tests of their comparison."""

from decimal import Decimal

from msgspec.structs import replace

from tracker.detect import plans
from tracker.detect.plans.bundles import bundled
from tracker.extract.plans.limits import limit_in
from tracker.model.items import Plan
from tracker.model.money import Price

WORDS = {"per": ("month", "quarter", "year", "once"), "billed": ("monthly", "annually"), "role": ("promo",)}


def price(text):
    """`10` is $10 a month; `96 year`, `8 annually promo` and `9 EUR` say more."""
    amount, *said = text.split()
    terms = {"per": "month"} | {field: word for field, words in WORDS.items() for word in said if word in words}
    terms |= {"billed": "annually"} if terms["per"] == "year" else {}
    return Price(Decimal(amount), next((word for word in said if word.isupper()), "USD"), **terms)


def plan(name, prices, *lines, **more):
    pricing = prices if prices in ("free", "contact", "usage") else "fixed"
    listed = tuple(map(price, prices.split(","))) if pricing == "fixed" else ()
    limits = tuple(filter(None, map(limit_in, lines)))
    return Plan(name, pricing, prices=listed, features=lines, limits=limits, **more)


def page(*plans):
    return {f"{each.group or ''}{each.name.casefold()}": each for each in plans}


def compare(old, new):
    """Compare readings that have no pages, so without the check of words."""
    comparison = plans.compare(old, new)
    return replace(comparison, findings=bundled(comparison.findings, new))


def news(old, new):
    """Compare two plans, or two lists of them."""
    old, new = (page(*side) if isinstance(side, list) else page(side) for side in (old, new))
    return [f"{found.severity} {found.type}: {found.summary}" for found in compare(old, new).findings]
