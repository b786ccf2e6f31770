"""The products as JSON and CSV."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.archive.offers import ShopOffer
from tracker.archive.products import Product, Standing
from tracker.model.money import format_amount
from tracker.model.value import canonical
from tracker.publish.api import write_json, write_schema
from tracker.publish.products import schema
from tracker.publish.products.history import Trail, daily
from tracker.publish.products.shelf import Shelf
from tracker.publish.schema import ROOT
from tracker.publish.site import Site
from tracker.publish.tables import csv_file

PER_FILE = 1000
AS_READ = ("price", "shipping", "list_price", "currency", "availability", "seller", "brand", "sku", "mpn", "gtin")
STANDING_COLUMNS = (
    "product", "name", "sku", "currency", "own_price", "own_shipping", "own_on_sale", "rival", "rival_price",
    "rival_shipping", "gap", "gap_percent", "shipping_included", "own_url", "rival_url", "own_read", "rival_read",
)  # fmt: skip


def offer_info(one: ShopOffer, product: Product) -> schema.OfferInfo:
    return schema.OfferInfo(
        id=one.id,
        vendor=one.shop,
        title=one.name,
        url=one.url,
        total=one.total,
        read=one.read,
        stale=one.stale,
        matched_by=product.members[one.id] or None,
        **{name: getattr(one.offer, name) for name in AS_READ},
    )


def product_info(shelf: Shelf, product: Product) -> schema.ProductInfo:
    page = shelf.path(product)
    offers = [offer_info(one, product) for one in product.offers]
    data = page and f"{ROOT}products/{product.id}.json"
    category = shelf.category(product)
    return schema.ProductInfo(product.id, product.name, category, product.currency, product.lowest, offers, page, data)


def product_record(shelf: Shelf, product: Product, past: Mapping[str, Trail]) -> schema.ProductRecord:
    """A price that was never confirmed, or was taken back, is in the history but in none of the figures."""
    if not product.offers and (former := next((trail.latest for trail in past.values()), None)):
        product = replace(product, name=former.name, currency=former.currency)
    history = [
        schema.OfferPeriod(id, trail.source.vendor, step.amount, currency, step.first, step.last, step.standing)
        for id, trail in past.items()
        for currency, steps in trail.steps.items()
        for step in steps
    ]
    counted = [one for one in history if one.currency == product.currency and one.standing != "unsettled"]
    lowest = min(counted, key=lambda one: (one.price, one.first), default=None)
    return schema.ProductRecord(shelf.edition.time, product_info(shelf, product), lowest, history, daily(counted))


def write_lists(site: Site, shelf: Shelf) -> None:
    """Write every product with today's prices, and the short form that the lists' search reads."""
    products = [product for product in shelf.products if product.offers]
    pages: list[str] = []
    for start in range(0, len(products), PER_FILE):
        pages.append(f"products/pages/{len(pages) + 1}.json")
        batch = [product_info(shelf, product) for product in products[start : start + PER_FILE]]
        write_json(site, pages[-1], schema.ProductPage(batch))
    paths, merged = [ROOT + page for page in pages], dict(sorted(shelf.merged.items()))
    write_json(site, "products.json", schema.ProductIndex(site.edition.time, len(products), paths, merged))
    for name, shape in schema.DOCUMENTS.items():
        write_schema(site, name, shape)
    aisle_of = {product.id: aisle.id for aisle in shelf.aisles for product in aisle.products}
    rows = [search_row(shelf, product, aisle_of[product.id]) for product in shelf.everything.products]
    site.output.write("products/search.json", canonical(rows))


def search_row(shelf: Shelf, product: Product, aisle: str) -> list[object]:
    """products.js names the columns."""
    best, lowest = product.offers[0], product.lowest
    link = None if shelf.path(product) else shelf.link(best)
    offers = [one.offer for one in product.offers]
    terms = dict.fromkeys(term for one in offers for term in (one.brand, one.mpn, one.gtin) if term)
    return [
        product.name,
        " ".join(term for term in terms if term not in product.name),
        aisle,
        lowest,
        product.currency,
        format_amount(lowest, product.currency) if lowest else "",
        f"{product.shops} shops" if product.shops > 1 else shelf.shop_name(best),
        link.url if link else shelf.path(product),
        int(bool(link and link.sponsored)),
    ]


def write_standings(site: Site, shelf: Shelf, standings: list[Standing]) -> None:
    def row(one: Standing) -> list[object]:
        own, rival = one.own, one.rival
        theirs = (shelf.shop_name(rival), rival.offer.price, rival.offer.shipping) if rival else (None,) * 3
        return [
            *(one.product.id, own.name, own.offer.sku, own.offer.currency),
            *(own.offer.price, own.offer.shipping, own.buyable, *theirs),
            *(one.gap, one.percent, one.with_shipping),
            *(own.url, rival and rival.url, own.read, rival and rival.read),
        ]

    site.output.write("products/mine/prices.csv", csv_file(STANDING_COLUMNS, map(row, standings)))
