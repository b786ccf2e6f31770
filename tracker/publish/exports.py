"""The archive as flat tables, for the site's downloads and `tracker export`.

Each row says when the export was made, whether its source was wholly read at the last check, and which row of how
many it is, so that neither a partial crawl nor a file cut short can pass for the whole.
"""

from collections.abc import Callable, Iterator

from tracker.model.items import Plan
from tracker.model.kinds import KINDS
from tracker.model.news import sentence
from tracker.model.rates import Rate, is_watched, unit_price
from tracker.model.runs import BACKFILL
from tracker.model.snapshot import Section
from tracker.model.text import shorten
from tracker.model.value import Value
from tracker.products.offers import offer_id
from tracker.publish.edition import Edition
from tracker.publish.history import Lineage
from tracker.publish.plans import ordered_prices
from tracker.publish.site import Site
from tracker.publish.tables import Row, Sheet
from tracker.publish.wording import as_price, as_rate, clauses, shown

COMMON = ("row", "rows", "as_of", "complete", "vendor", "vendor_name", "category", "source")
LONGEST_CELL = 32_000  # characters; Excel breaks a row at a longer one
PRICE = ("amount", "currency", "per", "billed", "role")
RATE = ("name", "kind", "plan", "amount", "currency", "unit", "billed")
OFFER = ("title", "variant", "price", "list_price", "shipping", "currency", "availability", "seller", "sku", "gtin")


class Table(Value, frozen=True):
    description: str
    columns: tuple[str, ...]
    rows: Callable[[Edition], Iterator[tuple[str, Row]]]  # each with the id of its source


def lineage_ids(edition: Edition, section: Section) -> dict[str, str]:
    """Return the id of the plan, or the rate, that each change concerns."""
    lineages = edition.lineages(*edition.vendors.values(), section=section)
    return {change.id: lineage.id for lineage in lineages for change in lineage.changes}


def change_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    plan_ids, rate_ids = lineage_ids(edition, "items"), lineage_ids(edition, "rates")
    product_ids = {offer: product.id for product in edition.products[0] for offer in product.members}
    for change in reversed(edition.changes):
        old, new = (as_price(side) or as_rate(side) for side in (change.old, change.new))
        text = sentence(edition.vendors[change.vendor].name, change)
        what = change.id, change.type, change.severity, change.status, change.confidence, change.subject, text
        priced = new or old
        amounts = old and old.amount, new and new.amount, priced and priced.currency
        values = shown(change.old), shown(change.new), *amounts, change.percent
        when = change.before.time, change.first_seen, change.backfilled
        proof = change.after.url, change.before.snapshot, change.after.snapshot, f"changes/{change.id}/"
        offer = offer_id(change.source.removesuffix(BACKFILL), change.item) if KINDS[change.kind].products else None
        ids = plan_ids.get(change.id), rate_ids.get(change.id), offer, product_ids.get(offer or "")
        texts = (shorten(" ¶ ".join(clauses(change, side)), LONGEST_CELL) or None for side in ("removed", "added"))
        yield change.source, (*what, *values, *when, *proof, *ids, *texts)


def price_cells(plan: Plan) -> list[Row]:
    """Return a row's worth of cells for each price, or one of blanks for a plan without any."""
    terms = plan.name, plan.group, plan.tier, plan.pricing, plan.per_seat
    prices = [tuple(getattr(price, name) for name in PRICE) for price in ordered_prices(plan)]
    return [(*terms, *price) for price in prices or [(None,) * len(PRICE)]]


def plan_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for lineage in edition.lineages(*edition.vendors.values()):
        for cells in price_cells(lineage.shown) if lineage.shown else ():
            yield lineage.source.id, (lineage.id, *cells, edition.as_of(lineage))


def price_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for lineage in edition.lineages(*edition.vendors.values()):
        for span in lineage.spans:
            for cells in price_cells(span.value):
                yield lineage.source.id, (lineage.id, *cells, span.first, span.last, span.standing)


def tier_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for lineage in edition.lineages(*edition.vendors.values()):
        for tier in lineage.shown.tiers if lineage.shown else ():
            price = (getattr(tier.price, name) for name in PRICE)
            yield lineage.source.id, (lineage.id, lineage.latest.name, tier.least, tier.most, tier.covers, *price)


def rate_cells(lineage: Lineage[Rate], rate: Rate) -> Row:
    cells = (getattr(rate, name) for name in RATE)
    return lineage.id, *cells, *unit_price(rate), is_watched(rate, lineage.source.policy)


def rate_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for lineage in edition.lineages(*edition.vendors.values(), section="rates"):
        if lineage.shown:
            yield lineage.source.id, (*rate_cells(lineage, lineage.shown), edition.as_of(lineage))


def rate_history_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for lineage in edition.lineages(*edition.vendors.values(), section="rates"):
        for span in lineage.spans:
            yield lineage.source.id, (*rate_cells(lineage, span.value), span.first, span.last, span.standing)


def offer_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for vendor in edition.vendors:
        for product, one in sorted(edition.offers[vendor], key=lambda pair: pair[1].id):
            cells = (getattr(one.offer, name) for name in OFFER)
            yield one.source.id, (one.key, *cells, one.url or one.source.url, one.read, one.stale, one.id, product.id)


PLAN = ("plan_id", "plan", "group", "tier", "pricing", "per_seat", *PRICE)
RATES = ("rate_id", *RATE, "unit_price", "base_unit", "compared")
PERIOD = ("first_seen", "last_seen", "standing")
TIER = ("plan_id", "plan", "least_seats", "most_seats", "covers", *PRICE)
CHANGE = (
    "id", "type", "severity", "status", "confidence", "subject", "sentence",
    "old", "new", "old_amount", "new_amount", "currency", "percent",
    "last_seen_before", "first_seen", "backfilled", "url", "snapshot_before", "snapshot_after",
    "page", "plan_id", "rate_id", "offer_id", "product_id", "text_before", "text_after",
)  # fmt: skip
TABLES = {
    "changes": Table("Every change, of every status", CHANGE, change_rows),
    "plans": Table("Today's plans, with a row for each price", (*PLAN, "last_read"), plan_rows),
    "prices": Table("Each plan's price history", (*PLAN, *PERIOD), price_rows),
    "tiers": Table("Today's volume tiers of plans", TIER, tier_rows),
    "rates": Table("Today's add-ons and usage rates", (*RATES, "last_read"), rate_rows),
    "rate-history": Table("Each rate's price history", (*RATES, *PERIOD), rate_history_rows),
    "offers": Table(
        "Today's offers at shops", ("key", *OFFER, "url", "last_read", "stale", "offer_id", "product_id"), offer_rows
    ),
}


def export(edition: Edition, name: str) -> Sheet:
    table = TABLES[name]
    found = list(table.rows(edition))
    common = {id: common_cells(edition, id) for id in {id for id, _ in found}}
    rows = [(number, len(found), *common[id], *cells) for number, (id, cells) in enumerate(found, 1)]
    return Sheet(COMMON + table.columns, rows)


def common_cells(edition: Edition, id: str) -> Row:
    state = edition.sources.get(id.removesuffix(BACKFILL)) or edition.state.sources[id]
    vendor = edition.vendors[state.source.vendor]
    complete = edition.is_current(state.source) and state.latest is not None and state.latest.complete
    return edition.time, complete, vendor.id, vendor.name, vendor.category, id


def write_exports(site: Site) -> dict[str, int]:
    """Write each table in both formats, and return how many rows each has."""
    sizes = {}
    for name in TABLES:
        table = export(site.edition, name)
        if table.rows or name != "offers":
            sizes[name] = len(table.rows)
            for format in ("csv", "jsonl"):
                site.output.write(f"data/{name}.{format}", table.file(format))
    return sizes
