"""The plans and rates of a category, side by side. One table never mixes currencies, or seats and flat prices."""

from collections.abc import Iterator
from decimal import Decimal
from statistics import median, mode
from typing import Any, get_args

from tracker.model.change_types import Trait, types_with
from tracker.model.cost import list_prices
from tracker.model.items import Plan, Tier
from tracker.model.lists import group
from tracker.model.money import format_price
from tracker.model.rates import Rate, measure, unit_price
from tracker.model.value import Value
from tracker.publish import schema
from tracker.publish.api import write_json
from tracker.publish.edition import Category, Edition, Vendor
from tracker.publish.features import commonest, included, wordings
from tracker.publish.history import Lineage, T
from tracker.publish.plans import comparable, in_unit_of
from tracker.publish.schedules import schedules_today
from tracker.publish.site import Site
from tracker.publish.wording import day

OUTLIER = 5  # times the median
TIERS: tuple[Tier | None, ...] = (*get_args(Tier)[1:], "free", None)  # free has no prices to compare, so it comes late
NO_UNITS = ("", "month", "year", "once")  # these do not say what a rate buys
UNSETTLING = types_with(Trait.COST | Trait.RATE | Trait.WITHDRAWAL) - types_with(Trait.TEST)


class Entry(Value, frozen=True):
    info: schema.ComparedPlan
    lineage: Lineage[Plan]
    currency: str  # empty where it has no recurring price in a known one
    monthly: Decimal | None  # both per month
    annual: Decimal | None

    @property
    def lead(self) -> Decimal:
        return self.monthly or self.annual or Decimal()


class Section(Value, frozen=True):
    tier: Tier | None
    tables: dict[tuple[str, bool], list[Entry]]  # by currency and whether per seat, the longest first
    others: list[Entry]  # without a recurring price in a known currency

    @staticmethod
    def scale(table: list[Entry]) -> Decimal:
        """Return the amount that a full bar stands for. One very dear plan must not flatten the others."""
        amounts = [amount for entry in table for amount in (entry.monthly, entry.annual) if amount]
        return min(max(amounts), median(amounts) * OUTLIER) if amounts else Decimal(1)


def write(site: Site) -> None:
    edition, compared = site.edition, {}
    for id, category in edition.compared.items():
        features, plans = compared_plans(edition, category)
        write_json(site, f"compare/{id}.json", schema.Comparison(edition.time, features, list(plans.values())))
        parts: dict[str, Any] = {"sections": sections(plans), "units": list(shared_units(edition, category))}
        site.page(f"compare/{id}/", "compare/category.html", category=category, features=features, plans=plans, **parts)
        compared[id] = parts
    if compared:
        site.page("compare/", "compare/index.html", compared=compared)


def on_sale(edition: Edition, lineages: list[Lineage[T]]) -> list[Lineage[T]]:
    return [lineage for lineage in lineages if lineage.shown and lineage.source.id in edition.watched]


def compared_plans(edition: Edition, category: Category) -> tuple[list[str], dict[Lineage[Plan], schema.ComparedPlan]]:
    """Return the commonest features, and each vendor's plans from the cheapest."""
    pages = group(on_sale(edition, edition.lineages(*category.vendors)), lambda one: one.source)
    lines = {one: included(one.latest, [other.latest for other in page]) for page in pages.values() for one in page}
    features = commonest((one.source.vendor, line) for one in lines for line in lines[one])

    def info(one: Lineage[Plan]) -> schema.ComparedPlan:
        plan, vendor = one.latest, edition.vendors[one.source.vendor]
        names = one.id, vendor.id, vendor.name, vendor.path, plan.name, plan.group, plan.tier
        costs = plan.pricing, plan.starts_at, schedules_today(edition, one), list(caveats(edition, one))
        return schema.ComparedPlan(*names, *costs, wordings(features, lines[one]))

    return features, {one: info(one) for one in lines}


def caveats(edition: Edition, lineage: Lineage[T]) -> Iterator[schema.Caveat]:
    """Yield what its vendor's page says about a price, and a comparison must not lose."""
    source, shown, page = lineage.source, lineage.latest, edition.vendors[lineage.source.vendor].path
    if lineage.last_seen:
        yield schema.Caveat(f"Price last seen {day(lineage.last_seen)}", page)
    elif not edition.is_current(source) and (read := edition.last_read(source)):
        yield schema.Caveat(f"Last read {day(read)}", page)
    if lineage.disputed:
        yield schema.Caveat("Report retracted", page)
    if edition.under_test(source).intersection(lineage.keys):
        yield schema.Caveat("Its price is under test", page)
    for change in lineage.changes:
        if change.status == "pending" and change.type in UNSETTLING:
            yield schema.Caveat(f"Seen once: {change.summary}", f"changes/{change.id}/")
    if isinstance(shown, Plan):
        if promotion := [format_price(price) for price in shown.prices if price.role == "promo"] or shown.promotion:
            yield schema.Caveat(f"On promotion: {', '.join(promotion)}", page)
        if shown.doubts:
            yield schema.Caveat("Unchecked", page)


def sections(plans: dict[Lineage[Plan], schema.ComparedPlan]) -> list[Section]:
    entries = [
        Entry(info, lineage, currency, *amounts)
        for lineage, info in plans.items()
        for currency, amounts in (monthly_prices(lineage.latest) or {"": (None, None)}).items()
    ]
    tiers = group(entries, lambda entry: entry.info.tier)
    return [section(tier, tiers[tier]) for tier in TIERS if tier in tiers]


def monthly_prices(plan: Plan) -> dict[str, tuple[Decimal | None, Decimal | None]]:
    """Return, for each currency, the price per month when billed monthly and when billed annually."""
    prices = {key: comparable(price) for key, price in list_prices(plan).items()} if plan.pricing == "fixed" else {}
    currencies = sorted({currency for currency, term in prices if currency and term in ("monthly", "annual")})
    return {code: (prices.get((code, "monthly")), prices.get((code, "annual"))) for code in currencies}


def section(tier: Tier | None, entries: list[Entry]) -> Section:
    priced = sorted((entry for entry in entries if entry.currency), key=lambda entry: entry.lead)
    tables = group(priced, lambda entry: (entry.currency, entry.lineage.latest.per_seat))
    others = [entry for entry in entries if not entry.currency]
    return Section(tier, dict(sorted(tables.items(), key=lambda table: (-len(table[1]), table[0]))), others)


RateRow = tuple[Vendor, Lineage[Rate], Decimal | None, list[schema.Caveat]]


def shared_units(edition: Edition, category: Category) -> Iterator[tuple[Rate, list[RateRow]]]:
    """Yield the usage rates of each unit that vendors share, cheapest first, with one in whose unit they are priced."""
    rates = on_sale(edition, edition.lineages(*category.vendors, section="rates"))
    metered = [one for one in rates if one.latest.kind == "usage" and one.latest.currency]
    units = group(metered, lambda one: (measure(one.latest.unit)[1], one.latest.currency))
    for (unit, _), found in sorted(units.items()):
        if unit not in NO_UNITS and len({one.source.vendor for one in found}) >= min(2, len(category.vendors)):
            usual = mode(one.latest.unit for one in found)
            model = next(one.latest for one in found if one.latest.unit == usual)
            found.sort(key=lambda one: unit_price(one.latest))
            rows = ((edition.vendors[one.source.vendor], one, in_unit_of(model, one.latest)) for one in found)
            yield model, [(*row, list(caveats(edition, row[1]))) for row in rows]
