"""The products as JSON and CSV."""

from collections.abc import Mapping

from msgspec.structs import replace

from tracker.model.lists import batches
from tracker.model.money import format_amount
from tracker.model.value import canonical
from tracker.products.compare import PriceGap, Product
from tracker.products.offers import ShopOffer
from tracker.publish.api import write_json, write_schema
from tracker.publish.products import schema
from tracker.publish.products.directory import Directory
from tracker.publish.products.history import OfferHistory, daily
from tracker.publish.schema import ROOT
from tracker.publish.site import Site
from tracker.publish.tables import Row, Sheet

PER_FILE = 1000
AS_READ = ("price", "shipping", "list_price", "currency", "availability", "seller", "brand", "sku", "mpn", "gtin")
GAP_COLUMNS = (
    "product", "name", "sku", "currency", "own_price", "own_shipping", "own_on_sale", "rival", "rival_price",
    "rival_shipping", "gap", "gap_percent", "shipping_included", "own_url", "rival_url", "own_read", "rival_read",
    "position", "own_availability", "rival_availability",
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


def product_info(directory: Directory, product: Product) -> schema.ProductInfo:
    page = directory.path(product)
    offers = [offer_info(one, product) for one in product.offers]
    data = page and f"{ROOT}products/{product.id}.json"
    category = directory.category(product)
    return schema.ProductInfo(product.id, product.name, category, product.currency, product.lowest, offers, page, data)


def product_record(directory: Directory, product: Product, past: Mapping[str, OfferHistory]) -> schema.ProductRecord:
    """A price that was never confirmed, or was taken back, is in the history but in none of the figures."""
    if not product.offers and (former := next((one.latest for one in past.values()), None)):
        product = replace(product, name=former.name, currency=former.currency)
    history = [
        schema.OfferPeriod(id, one.source.vendor, step.value, currency, step.first, step.last, step.standing)
        for id, one in past.items()
        for currency, steps in one.prices.items()
        for step in steps
    ]
    counted = [one for one in history if one.currency == product.currency and one.standing != "unsettled"]
    lowest = min(counted, key=lambda one: (one.price, one.first), default=None)
    return schema.ProductRecord(
        directory.edition.time, product_info(directory, product), lowest, history, daily(counted)
    )


def write_lists(site: Site, directory: Directory) -> None:
    """Write every product with today's prices, and the short form that the lists' search reads."""
    products = [product for product in directory.products if product.offers]
    pages = {f"products/pages/{number}.json": batch for number, batch in batches(products, PER_FILE).items()}
    for page, batch in pages.items():
        write_json(site, page, schema.ProductPage([product_info(directory, product) for product in batch]))
    paths, merged = [ROOT + page for page in pages], dict(sorted(directory.merged.items()))
    write_json(site, "products.json", schema.ProductIndex(site.edition.time, len(products), paths, merged))
    for name, shape in schema.DOCUMENTS.items():
        write_schema(site, name, shape)
    category_of = {product.id: category.id for category in directory.categories for product in category.products}
    rows = [search_row(directory, product, category_of[product.id]) for product in directory.everything.products]
    site.output.write("products/search.json", canonical(rows))


def search_row(directory: Directory, product: Product, category: str) -> list[object]:
    """products.js names the columns."""
    best, lowest = product.offers[0], product.lowest
    link = None if directory.path(product) else directory.link(best)
    return [
        product.name,
        "\n".join(product.other_names),
        category,
        lowest,
        product.currency,
        format_amount(lowest, product.currency) if lowest else "",
        directory.where(product),
        link.url if link else directory.path(product),
        int(bool(link and link.sponsored)),
    ]


def write_gaps(site: Site, directory: Directory, gaps: list[PriceGap]) -> None:
    def row(one: PriceGap) -> Row:
        own, rival = one.own, one.rival
        theirs = (directory.shop_name(rival), rival.offer.price, rival.offer.shipping) if rival else (None,) * 3
        return (
            *(one.product.id, own.name, own.offer.sku, own.offer.currency),
            *(own.offer.price, own.offer.shipping, own.buyable, *theirs),
            *(one.gap, one.percent, one.with_shipping),
            *(own.url, rival and rival.url, own.read, rival and rival.read),
            *(one.position, own.offer.availability, rival and rival.offer.availability),
        )

    site.output.write("products/mine/prices.csv", Sheet(GAP_COLUMNS, list(map(row, gaps))).file("csv"))
