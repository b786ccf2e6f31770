"""One tier across the vendors of a category. A table holds one currency."""

from decimal import Decimal
from statistics import median
from typing import get_args

from tracker.model.cost import list_prices
from tracker.model.items import Plan, Tier
from tracker.model.lists import group
from tracker.model.value import Value
from tracker.publish.edition import Category, Edition, Vendor
from tracker.publish.history import Lineage
from tracker.publish.plans import comparable
from tracker.publish.site import Site

OUTLIER = 5  # times the median
TIERS: tuple[Tier | None, ...] = (*get_args(Tier)[1:], "free", None)  # free has no prices to compare, so it comes late


class Entry(Value, frozen=True):
    vendor: Vendor
    lineage: Lineage[Plan]
    plan: Plan
    currency: str  # empty where it has no recurring price in a known one
    monthly: Decimal | None  # both per month
    annual: Decimal | None

    @property
    def lead(self) -> Decimal:
        return self.monthly or self.annual or Decimal()


class Section(Value, frozen=True):
    tier: Tier | None
    tables: dict[str, list[Entry]]  # by currency, the commonest first
    others: list[Entry]  # without a recurring price in a known currency

    def scale(self, currency: str) -> Decimal:
        """Return the amount that a full bar stands for. One very dear plan must not flatten the others."""
        amounts = [amount for entry in self.tables[currency] for amount in (entry.monthly, entry.annual) if amount]
        return min(max(amounts), median(amounts) * OUTLIER) if amounts else Decimal(1)


def write(site: Site) -> None:
    compared = {id: sections(site.edition, category) for id, category in site.edition.compared.items()}
    if compared:
        site.page("compare/", "compare/index.html", compared=compared)
    for id, found in compared.items():
        site.page(f"compare/{id}/", "compare/category.html", category=site.edition.compared[id], sections=found)


def sections(edition: Edition, category: Category) -> list[Section]:
    entries = [
        Entry(edition.vendors[lineage.source.vendor], lineage, plan, currency, *amounts)
        for lineage in edition.lineages(*category.vendors)
        if (plan := lineage.shown) and lineage.source.id in edition.watched
        for currency, amounts in (monthly_prices(plan) or {"": (None, None)}).items()
    ]
    tiers = group(entries, lambda entry: entry.plan.tier)
    return [section(tier, tiers[tier]) for tier in TIERS if tier in tiers]


def monthly_prices(plan: Plan) -> dict[str, tuple[Decimal | None, Decimal | None]]:
    """Return, for each currency, the price per month when billed monthly and when billed annually."""
    prices = {key: comparable(price) for key, price in list_prices(plan).items()} if plan.pricing == "fixed" else {}
    currencies = sorted({currency for currency, term in prices if currency and term in ("monthly", "annual")})
    return {code: (prices.get((code, "monthly")), prices.get((code, "annual"))) for code in currencies}


def section(tier: Tier | None, entries: list[Entry]) -> Section:
    tables = group(sorted(entries, key=lambda entry: entry.lead), lambda entry: entry.currency)
    others = tables.pop("", [])
    return Section(tier, dict(sorted(tables.items(), key=lambda table: (-len(table[1]), table[0]))), others)
