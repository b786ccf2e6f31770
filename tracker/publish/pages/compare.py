"""One tier across the vendors of a category. A table holds one currency."""

from collections import defaultdict
from decimal import Decimal
from statistics import median
from typing import get_args

from tracker.model.items import Plan, Tier
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.publish.edition import Category, Edition, Vendor
from tracker.publish.history import Lineage
from tracker.publish.plans import comparable, list_prices
from tracker.publish.site import Site

OUTLIER = 5  # times the median
TIERS: tuple[Tier | None, ...] = (*get_args(Tier)[1:], "free", None)  # free has no prices to compare, so it comes late


class Entry(Value, frozen=True):
    vendor: Vendor
    source: Source
    plan: Plan
    monthly: Decimal | None  # both per month
    annual: Decimal | None
    lineage: Lineage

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
    tiers: dict[Tier | None, dict[str | None, list[Entry]]] = defaultdict(lambda: defaultdict(list))
    for vendor in category.vendors:
        for source, lineage in edition.lineages(vendor):
            if (plan := lineage.current) and source.id in edition.watched:
                for currency, (monthly, annual) in monthly_prices(plan).items():
                    tiers[plan.tier][currency].append(Entry(vendor, source, plan, monthly, annual, lineage))
    return [section(tier, tiers[tier]) for tier in TIERS if tier in tiers]


def monthly_prices(plan: Plan) -> dict[str | None, tuple[Decimal | None, Decimal | None]]:
    """Return, for each currency, the price per month when billed monthly and when billed annually."""
    prices = {key: comparable(price) for key, price in list_prices(plan).items()} if plan.pricing == "fixed" else {}
    currencies = sorted({currency for currency, term in prices if currency and term in ("monthly", "annual")})
    found: dict[str | None, tuple[Decimal | None, Decimal | None]] = {
        currency: (prices.get((currency, "monthly")), prices.get((currency, "annual"))) for currency in currencies
    }
    return found or {None: (None, None)}


def section(tier: Tier | None, entries: dict[str | None, list[Entry]]) -> Section:
    tables = {
        currency: sorted(found, key=lambda entry: entry.lead)
        for currency, found in sorted(entries.items(), key=lambda item: (-len(item[1]), item[0] or ""))
        if currency
    }
    return Section(tier, tables, entries.get(None, []))
