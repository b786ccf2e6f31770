"""The archive as flat tables, for the site's downloads and `tracker export`.

Each row says when the export was made, whether its source was wholly read at the last check, and which row of how
many it is, so that neither a partial crawl nor a file cut short can pass for the whole.
"""

from collections.abc import Callable, Iterator

import msgspec

from tracker.model.items import Plan
from tracker.model.news import sentence
from tracker.model.runs import BACKFILL
from tracker.model.value import Value
from tracker.publish.edition import Edition
from tracker.publish.plans import ordered_prices
from tracker.publish.site import Site
from tracker.publish.tables import BOM, csv_text
from tracker.publish.wording import as_price, shown

Row = tuple[object, ...]
FRONT = ("row", "rows", "as_of", "complete", "vendor", "vendor_name", "category", "source")
PRICE = ("amount", "currency", "per", "billed", "role")
OFFER = ("title", "variant", "price", "list_price", "shipping", "currency", "availability", "seller", "sku", "gtin")


class Table(Value, frozen=True):
    description: str
    columns: tuple[str, ...]
    rows: Callable[[Edition], Iterator[tuple[str, Row]]]  # each with the id of its source


def change_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for change in reversed(edition.changes):
        old, new = as_price(change.old), as_price(change.new)
        text = sentence(edition.vendors[change.vendor].name, change)
        what = change.id, change.type, change.severity, change.status, change.confidence, change.subject, text
        priced = new or old
        amounts = old and old.amount, new and new.amount, priced and priced.currency
        values = shown(change.old), shown(change.new), *amounts, change.percent
        when = change.before.time, change.first_seen, change.backfilled
        yield change.source, (*what, *values, *when, change.after.url, change.before.snapshot, change.after.snapshot)


def price_cells(plan: Plan) -> list[Row]:
    """Return a row's worth of cells for each price, or one of blanks for a plan without any."""
    terms = plan.name, plan.group, plan.tier, plan.pricing, plan.per_seat
    prices = [tuple(getattr(price, name) for name in PRICE) for price in ordered_prices(plan)]
    return [(*terms, *price) for price in prices or [(None,) * len(PRICE)]]


def plan_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for vendor in edition.vendors.values():
        for source, lineage in edition.lineages(vendor):
            for cells in price_cells(lineage.current) if lineage.current else ():
                yield source.id, (lineage.id, *cells, edition.last_read(source))


def price_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for vendor in edition.vendors.values():
        for source, lineage in edition.lineages(vendor):
            for stretch in lineage.stretches:
                for cells in price_cells(stretch.plan):
                    yield source.id, (lineage.id, *cells, stretch.first, stretch.last, stretch.standing)


def offer_rows(edition: Edition) -> Iterator[tuple[str, Row]]:
    for vendor in edition.vendors.values():
        for source in (state.source for state in vendor.watching("offers")):
            read = edition.last_read(source)
            for key, offer in edition.reported(source, "offers").items():
                yield source.id, (key, *(getattr(offer, name) for name in OFFER), offer.url or source.url, read)


PLAN = ("plan_id", "plan", "group", "tier", "pricing", "per_seat", *PRICE)
CHANGE = (
    "id", "type", "severity", "status", "confidence", "subject", "sentence",
    "old", "new", "old_amount", "new_amount", "currency", "percent",
    "last_seen_before", "first_seen", "backfilled", "url", "snapshot_before", "snapshot_after",
)  # fmt: skip
TABLES = {
    "changes": Table("Every change, of every status", CHANGE, change_rows),
    "plans": Table("Today's plans, with a row for each price", (*PLAN, "last_read"), plan_rows),
    "prices": Table("Each plan's price history", (*PLAN, "first_seen", "last_seen", "standing"), price_rows),
    "offers": Table("Today's offers at shops", ("key", *OFFER, "url", "last_read"), offer_rows),
}


class Export(Value, frozen=True):
    header: tuple[str, ...]
    rows: list[Row]

    def csv(self) -> str:
        return csv_text(self.header, self.rows)

    def records(self) -> Iterator[dict[str, object]]:
        return (dict(zip(self.header, row, strict=True)) for row in self.rows)

    def file(self, format: str) -> bytes:
        return (BOM + self.csv()).encode() if format == "csv" else msgspec.json.Encoder().encode_lines(self.records())


def export(edition: Edition, name: str) -> Export:
    table = TABLES[name]
    found = list(table.rows(edition))
    fronts = {id: front(edition, id) for id in {id for id, _ in found}}
    rows = [(number, len(found), *fronts[id], *cells) for number, (id, cells) in enumerate(found, 1)]
    return Export(FRONT + table.columns, rows)


def front(edition: Edition, id: str) -> Row:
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
