"""The products as JSON and CSV. Links here are the shops' own, never an affiliate's."""

from typing import Any

from tracker.archive.offers import ShopOffer
from tracker.archive.products import Product, Standing
from tracker.model.money import format_amount
from tracker.model.value import canonical
from tracker.publish.chart import Step
from tracker.publish.products.history import Days, Trail
from tracker.publish.products.shelf import Shelf
from tracker.publish.site import Site
from tracker.publish.tables import csv_file

Json = dict[str, Any]
API = "api/v1/products"
PER_FILE = 1000
OFFER_FIELDS = ("price", "list_price", "shipping", "currency", "availability", "seller", "brand", "sku", "mpn", "gtin")
STANDING_COLUMNS = (
    "product", "name", "sku", "currency", "own_price", "own_shipping", "own_on_sale", "rival", "rival_price",
    "rival_shipping", "gap", "gap_percent", "shipping_included", "own_url", "rival_url", "own_read", "rival_read",
)  # fmt: skip


def offer_json(one: ShopOffer, product: Product) -> Json:
    return {name: getattr(one.offer, name) for name in OFFER_FIELDS} | {
        "id": one.id,
        "vendor": one.shop,
        "title": one.name,
        "url": one.url,
        "total": one.total,
        "read": one.read,
        "stale": one.stale,
        "matched_by": product.members[one.id] or None,
    }


def product_json(site: Site, shelf: Shelf, product: Product) -> Json:
    path = shelf.path(product)
    return {
        "id": product.id,
        "name": product.name,
        "category": shelf.category(product),
        "currency": product.currency,
        "lowest_now": product.lowest,
        "offers": [offer_json(one, product) for one in product.offers],
        "page": site.url + path if path else None,
        "json": f"{site.url}{API}/{product.id}.json" if path else None,
    }


def write_product(
    site: Site,
    shelf: Shelf,
    product: Product,
    name: str,
    currency: str | None,
    past: dict[str, Trail],
    lowest: tuple[Step, Trail] | None,
    days: list[Days],
) -> None:
    history = [
        {"offer": id, "vendor": trail.source.vendor, "currency": code, "price": step.amount}
        | {"first": step.first, "last": step.last, "standing": step.standing}
        for id, trail in past.items()
        for code, steps in trail.steps.items()
        for step in steps
    ]
    seen = lowest and {"price": lowest[0].amount, "first": lowest[0].first, "vendor": lowest[1].source.vendor}
    more = {"lowest_seen": seen, "history": history, "daily": [row._asdict() for row in days]}
    whole = product_json(site, shelf, product) | {"name": name, "currency": currency} | more
    site.output.write(f"{API}/{product.id}.json", canonical(whole))


def write_lists(site: Site, shelf: Shelf) -> None:
    """Write every product with today's prices, and the short form that the lists' search reads."""
    products = [product for product in shelf.products if product.offers]
    files = []
    for start in range(0, len(products), PER_FILE):
        files.append(path := f"{API}/list-{len(files) + 1}.json")
        batch = [product_json(site, shelf, product) for product in products[start : start + PER_FILE]]
        site.output.write(path, canonical({"products": batch}))
    index = {"count": len(products), "lists": [site.url + path for path in files], "merged": shelf.merged}
    site.output.write(f"{API}.json", canonical(index))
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
