"""The main product as a page declares it: in JSON-LD, in microdata and in Open Graph."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from itertools import islice
from typing import Any, NamedTuple

from lxml.html import HtmlElement
from msgspec.structs import asdict, replace

from tracker.extract.offers import values
from tracker.extract.offers.layout import SAME_PRODUCT, likeness
from tracker.extract.structured import Node, amount, listed, term, types, walk
from tracker.model.items import Offer
from tracker.model.lists import group
from tracker.model.reading import UnreadableError
from tracker.model.text import fold, tidy
from tracker.page.money import find_money

PRODUCTS = {"product", "productgroup", "individualproduct", "productmodel", "someproducts", "vehicle", "car"}
WORKS = {"book", "movie", "videogame", "musicalbum", "softwareapplication"}  # products when they have offers
OTHER_PRODUCTS = {
    "isRelatedTo", "isSimilarTo", "isAccessoryOrSparePartFor", "isConsumableFor", "isVariantOf", "hasVariant",
    "itemListElement", "review", "itemReviewed", "addOn",
}  # fmt: skip
LIST_PRICES = {"listprice", "strikethroughprice", "msrp", "srp", "regularprice"}
NOT_PRICES = {"minimumadvertisedprice", "invoiceprice"}
GTINS = ("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "ean", "upc", "isbn")
MAX_OFFERS = 5_000
DAY = re.compile(r"\d{4}-\d\d-\d\d")


class Declared(NamedTuple):
    """A product, and each offer of it: its variants, its sellers, or just the one."""

    source: str
    product: Offer
    offers: list[Offer]
    dated: bool = False  # it has a sale with a first or a last day


def from_schema(
    source: str, nodes: list[Node], titles: list[str], currency: str | None, now: datetime | None
) -> Declared | None:
    by_id = {node["@id"]: node for node in walk(nodes) if isinstance(node.get("@id"), str) and len(node) > 2}
    product = _with_loose_offer(_main_product(list(_products(nodes)), titles), nodes, titles)
    if product is None:
        return None
    reader = _Reader(by_id, currency, now)
    variants = reader.nodes(product, "hasVariant") or [product]
    offers = list(islice((offer for node in variants for offer in reader.offers(node)), MAX_OFFERS + 1))
    if len(offers) > MAX_OFFERS:
        raise UnreadableError(f"the page has more than {MAX_OFFERS:,} offers; watch the shop's feed")
    return Declared(source, reader.describe(product), offers, reader.dated)


def from_open_graph(root: HtmlElement, currency: str | None) -> Declared:
    # extruct finds only `property` tags directly in the head, and so loses some on one product page in six.
    tags: dict[str, str] = {}
    for meta in root.iter("meta"):
        space, _, name = (meta.get("property") or meta.get("name") or "").lower().partition(":")
        if space in ("og", "product") and (content := tidy(meta.get("content", ""))):
            tags.setdefault(name.removeprefix("product:"), content)
    currency = values.currency_code(tags.get("price:currency"), currency)
    regular, sale = (amount(tags.get(f"{name}:amount"), currency) for name in ("price", "sale_price"))
    on_sale = sale and (not regular or sale < regular)
    offer = Offer(
        title=tags.get("title", ""),
        price=(sale if on_sale else regular) or None,
        currency=currency,
        availability=values.availability(tags.get("availability", "")),
        list_price=regular if on_sale else amount(tags.get("original_price:amount"), currency),
        shipping=amount(tags.get("shipping_cost:amount"), currency),
        brand=tags.get("brand"),
        sku=tags.get("retailer_item_id") or tags.get("retailer_part_no"),
        mpn=tags.get("mfr_part_no"),
        gtin=next(filter(None, (values.gtin(tags.get(name)) for name in GTINS)), None),
        image=tags.get("image"),
    )
    return Declared("open-graph", offer, [offer])


def filled(first: Offer, *others: Offer) -> Offer:
    """Return the first offer, with its gaps filled from the others in turn."""
    fields = asdict(first)
    for other in others:
        fields |= {name: value for name, value in asdict(other).items() if fields[name] in (None, "")}
    return Offer(**fields)


def _with_loose_offer(product: Node | None, nodes: list[Node], titles: list[str]) -> Node | None:
    """Microdata often leaves the offer outside its product, or has no product at all."""
    loose = [node for node in nodes if types(node) & {"offer", "aggregateoffer"} or _is_stray_price(node)]
    if len(loose) != 1:
        return product
    if product and "offers" in product:
        if _fit(_text(product.get("name")), titles):
            return product
        product = None  # it is a recommendation, and the loose offer is the page's own
    return {"name": loose[0].get("name"), **(product or {}), "offers": loose}


def _is_stray_price(node: Node) -> bool:
    return "@type" not in node and isinstance(node.get("price"), str)


def _products(value: Any) -> Iterator[Node]:
    """Yield the products that the page may be about, and not those that it only points to."""
    for node in listed(value):
        if not isinstance(node, dict):
            continue
        if types(node) & PRODUCTS or (types(node) & WORKS and "offers" in node):
            yield node
        elif "offer" in types(node) and isinstance(item := node.get("itemOffered"), dict):
            yield {**item, "offers": node}
        else:
            for name in node:
                yield from () if name in OTHER_PRODUCTS else _products(node[name])


def _fit(name: str | None, titles: list[str]) -> float:
    return max((likeness(name or "", title) for title in titles), default=0)


def _main_product(products: list[Node], titles: list[str]) -> Node | None:
    names = [fold(_text(product.get("name")) or "") for product in products]
    scores = {name: _fit(name, titles) for name in names}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or (len(scores) > 1 and scores[best] < SAME_PRODUCT):
        return None
    # A theme and a reviews plug-in often describe the same product, each in its own block.
    same = [product for product, name in zip(products, names, strict=True) if name == best]
    priced = [product for product in same if "offers" in product]
    if len({_text(product.get("sku")) for product in priced} - {None}) == len(priced) > 1:
        return {"name": priced[0].get("name"), "brand": priced[0].get("brand"), "hasVariant": priced}
    return {name: value for product in reversed(same) for name, value in product.items()}


class _Reader:
    def __init__(self, by_id: dict[str, Node], currency: str | None, now: datetime | None) -> None:
        self.by_id, self.currency = by_id, currency
        self.today, self.dated = now.date().isoformat() if now else None, False

    def nodes(self, node: Node, name: str) -> list[Node]:
        members = (member for value in listed(node.get(name)) for member in listed(value) if isinstance(member, dict))
        return [self.by_id.get(str(member.get("@id")), member) if len(member) <= 2 else member for member in members]

    def name(self, node: Node, name: str) -> str | None:
        return _text(self.nodes(node, name) or node.get(name))

    def describe(self, node: Node) -> Offer:
        """Return what names a product or one of its variants."""
        scheme, _, number = (_text(node.get("productID") or node.get("productGroupID")) or "").rpartition(":")
        codes = (*(_text(node.get(name)) for name in GTINS), number if scheme.lower() in GTINS else None)
        images = [image.get("url") or image.get("contentUrl") for image in self.nodes(node, "image")]
        return Offer(
            title=_text(node.get("name")) or "",
            brand=self.name(node, "brand") or self.name(node, "manufacturer"),
            sku=_code(node.get("sku")) or (_code(number) if scheme.lower() in ("", "sku") else None),
            mpn=_text(node.get("mpn")),
            gtin=next(filter(None, map(values.gtin, codes)), None),
            variant=" / ".join(filter(None, (_text(node.get("color")), _text(node.get("size"))))) or None,
            category=self.name(node, "category"),
            image=_text(images or node.get("image")),
        )

    def offers(self, product: Node) -> Iterator[Offer]:
        described = self.describe(product)
        for outer in self.open_offers(product) or [product]:
            shared = {name: outer[name] for name in ("priceCurrency", "availability", "offerCount") if name in outer}
            for node in self.open_offers(outer) or [outer]:
                yield filled(self.offer(shared | node), described)

    def open_offers(self, holder: Node) -> list[Node]:
        """Leave out an offer whose time is over, beside a current one of its article. Shops leave lone dates stale."""
        offers = _open_to_all(self.nodes(holder, "offers"))
        articles = group(offers, lambda offer: _text(offer.get("sku"))).values()
        replaced = (same for same in articles if same[1:] and any(map(self.is_on, same)))
        over = {id(offer) for same in replaced for offer in same if not self.is_on(offer)}
        return [offer for offer in offers if id(offer) not in over]

    def offer(self, node: Node) -> Offer:
        price, currency, list_price = self.prices(node)
        offers = _text(node.get("offerCount")) or ""
        return replace(
            filled(self.describe(node), *map(self.describe, self.nodes(node, "itemOffered"))),
            price=price or None,
            currency=currency,
            list_price=list_price,
            availability=values.availability(_text(node.get("availability")) or ""),
            shipping=self.shipping(node, currency),
            seller=self.name(node, "seller"),
            offer_count=int(offers) if re.fullmatch("[0-9]{1,6}", offers) else None,
            url=_text(node.get("url")),
        )

    def prices(self, offer: Node) -> tuple[Decimal | None, str | None, Decimal | None]:
        """Return the price, its currency and the list price. While a sale is on, an untyped price is the list price."""
        specifications = self.nodes(offer, "priceSpecification")
        payable = [offer, *_open_to_all([spec for spec in specifications if _is_payable(spec)])]
        sales = [spec for spec in payable if term(spec.get("priceType")).lower() == "saleprice"]
        usual = [spec for spec in payable if spec not in sales]
        # A price with a unit beside it is the selling price only where there is no other.
        holders = sorted([*filter(self.is_on, sales), *usual], key=lambda spec: "referenceQuantity" in spec)
        regular = [spec for spec in specifications if term(spec.get("priceType")).lower() in LIST_PRICES]
        asked = (self.price(holder, offer) for holder in (*holders, *(regular if sales else ())))
        price, currency = next((pair for pair in asked if pair[0]), self.price(offer, offer))
        former = (self.price(holder, offer)[0] for holder in (*regular, *(usual if sales else ())))
        return price, currency, next(filter(None, former), None)

    def is_on(self, sale: Node) -> bool:
        """Go by whole days, which ISO 8601 puts in order as text. A file has no time, and so any sale in it is on."""
        days = sale.get("validFrom"), sale.get("validThrough") or sale.get("priceValidUntil")
        first, last = (DAY.match(_text(day) or "") for day in days)
        self.dated |= bool(first or last)
        return not self.today or (first[0] if first else "") <= self.today <= (last[0] if last else self.today)

    def price(self, holder: Node, offer: Node) -> tuple[Decimal | None, str | None]:
        written = next(iter(listed(holder.get("price") or holder.get("lowPrice"))), None)
        currency = values.currency_code(_text(holder.get("priceCurrency") or offer.get("priceCurrency")), self.currency)
        if isinstance(written, str) and (money := find_money(written, currency or self.currency)):
            return max(money[0].amount, Decimal(0)), currency or money[0].currency
        return amount(written, currency), currency

    def shipping(self, offer: Node, currency: str | None) -> Decimal | None:
        for details in self.nodes(offer, "shippingDetails"):
            for rate in self.nodes(details, "shippingRate"):
                if values.currency_code(_text(rate.get("currency")), currency) in (None, currency):
                    return amount(rate.get("value"), currency)
        return None


def _open_to_all(offers: list[Node]) -> list[Node]:
    """Leave out a price for members, in bulk or second-hand, where the same article has an ordinary one."""
    ordinary = {_text(offer.get("sku")) for offer in offers if not _is_special(offer)}
    same = ordinary | {None} if ordinary else ordinary
    return [offer for offer in offers if not (_is_special(offer) and _text(offer.get("sku")) in same)]


def _is_special(offer: Node) -> bool:
    quantities = (each for each in listed(offer.get("eligibleQuantity")) if isinstance(each, dict))
    in_bulk = any((amount(each.get("minValue"), None) or 0) > 1 for each in quantities)
    condition = term(offer.get("itemCondition")).lower()
    return in_bulk or "validForMemberTier" in offer or condition.startswith(("used", "refurbished", "damaged"))


def _is_payable(specification: Node) -> bool:
    """Leave out list prices, members' prices, instalments and delivery charges."""
    return not (
        term(specification.get("priceType")).lower() in LIST_PRICES | NOT_PRICES
        or specification.keys() & {"validForMemberTier", "billingDuration", "priceComponentType"}
        or types(specification) & {"deliverychargespecification", "paymentchargespecification"}
    )


def _code(value: Any) -> str | None:
    """Return a SKU without the label or the words that share its element: `SKU: AB-12`, `AB-12 Chair covers`."""
    text = re.sub(r"^[^\d:]{2,24}: ", "", _text(value) or "")
    return re.sub(r"^(\S*\d\S*) [^\W\d][a-zà-ÿ]{2}.*", r"\1", text) or None


def _text(value: Any) -> str | None:
    """Return a property's first value as text; of a node, its name."""
    for member in listed(value):
        if isinstance(member, dict):
            member = next(iter(listed(member.get("name") or member.get("@id"))), None)
        if isinstance(member, str | Decimal) and str(member).lower() not in ("", "null", "none", "n/a", "undefined"):
            return str(member)
    return None
