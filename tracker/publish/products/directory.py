"""The products that one build publishes, and the links that lead to their shops."""

import re
from collections import Counter
from functools import cached_property
from urllib.parse import quote, urlsplit

from tracker.model.lists import group
from tracker.model.text import fold, slug
from tracker.model.value import Value
from tracker.products.compare import Product, own_shops
from tracker.products.offers import ShopOffer, offer_id
from tracker.publish.edition import Edition
from tracker.publish.wording import web_url

MOST_PAGES = 10_000  # each is four files; GitHub Pages takes 1 GB, and ten minutes to deploy it


class Link(Value, frozen=True):
    url: str
    sponsored: bool


class ProductList(Value, frozen=True):
    """The products of one category, or all of them."""

    id: str
    name: str
    products: list[Product]

    @property
    def path(self) -> str:
        return f"products/in/{self.id}/" if self.id else "products/"


class Directory:
    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.products, self.merged = edition.products
        self.mine = own_shops(edition.listed)
        self.affiliates = {w.source.vendor: w.vendor.affiliate for w in edition.listed if w.vendor.affiliate}
        # Products in several shops get pages first. The rest go by id, so that the same ones keep their pages.
        ranked = sorted(self.products, key=lambda product: (-min(product.shops, 2), product.id))
        self.paged = {product.id: product for product in ranked[:MOST_PAGES]}
        self.pages = {offer: self.path(product) for product in self.paged.values() for offer in product.members}

    def path(self, product: Product) -> str | None:
        return f"products/{product.id}/" if product.id in self.paged else None

    def page_of(self, source: str, key: str) -> str | None:
        """Return the page of the product that an offer belongs to."""
        return self.pages.get(offer_id(source, key))

    def shop_name(self, offer: ShopOffer) -> str:
        return self.edition.vendors[offer.shop].name

    def where(self, product: Product) -> str:
        """Say where it is sold, and whether its lowest price means a wait."""
        best = product.offers[0]
        shops = f"{product.shops} shops" if product.shops > 1 else self.shop_name(best)
        return f"{shops} · on {best.wait}" if best.buyable and best.wait else shops

    def link(self, offer: ShopOffer) -> Link | None:
        if not (url := web_url(offer.url)):
            return None
        template = self.affiliates.get(offer.shop)
        return Link(affiliate_url(template, url) if template else url, bool(template))

    def category(self, product: Product) -> str:
        """Return the top-level category that most of its offers name; failing that, the category of its shops."""
        named = (re.split(r"\s*[>›]\s*", one.offer.category or "")[0] for one in product.offers)
        names = Counter(name for name in named if name and not name.isdigit())  # Google's categories may be numbers
        names = names or Counter(self.edition.vendors[one.shop].category for one in product.offers)
        return min(names, key=lambda name: (-names[name], name), default="Other")

    @cached_property
    def everything(self) -> ProductList:
        """Return the products that some shop lists, the most widely sold first."""
        listed = (product for product in self.products if product.offers)
        return ProductList("", "Products", sorted(listed, key=lambda p: (-p.shops, fold(p.name), p.id)))

    @cached_property
    def currencies(self) -> list[str]:
        """Return the currencies of the prices listed, the commonest first."""
        counts = Counter(product.currency for product in self.products if product.currency)
        return sorted(counts, key=lambda code: (-counts[code], code))

    @cached_property
    def categories(self) -> list[ProductList]:
        """Two spellings with one id are one category."""
        names = {product.id: self.category(product) for product in self.everything.products}
        ids = {name: slug(name) for name in set(names.values())}
        members = group(self.everything.products, lambda product: ids[names[product.id]])
        return [ProductList(id, min(names[one.id] for one in some), some) for id, some in sorted(members.items())]


def affiliate_url(template: str, url: str) -> str:
    """`{url}?tag=x` adds to the shop's own address. Anywhere else, the address is a parameter of another."""
    if not template.startswith("{url}"):
        return template.replace("{url}", quote(url, safe=""))
    parts, added = urlsplit(url), template.removeprefix("{url}")
    if added[:1] not in ("?", "&"):
        return url + added
    return parts._replace(query="&".join(filter(None, (parts.query, added[1:])))).geturl()
