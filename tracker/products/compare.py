"""The archive's offers as products, and how the operator's own prices compare with its rivals'."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal
from typing import Literal

from tracker.archive.identity import Watched, identify
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.model.money import percent_change
from tracker.model.value import Value
from tracker.products.offers import ShopOffer, current_offers, offer_sources

# behind: it asks no more than the rival, and still ranks after it, for its stock or its unknown shipping.
Position = Literal["undercut", "behind", "best", "no_rival", "not_on_sale"]


class Product(Value, frozen=True, gc=False):
    id: str
    name: str  # empty where no shop lists it any more, and the operator gave none
    currency: str | None  # that of most of its offers
    offers: tuple[ShopOffer, ...]  # the best buy first
    members: dict[str, str]  # the id of each offer, past ones too → how it was matched

    @property
    def shops(self) -> int:
        return len({offer.shop for offer in self.offers})

    @property
    def other_names(self) -> list[str]:
        """Return what else it is known by: the other shops' titles, and its brand, model and GTIN."""
        names = (name for one in self.offers for name in (one.name, one.offer.brand, one.offer.mpn, one.offer.gtin))
        return [name for name in dict.fromkeys(names) if name and name not in self.name]

    @property
    def lowest(self) -> Decimal | None:
        """Return the lowest price at which it can be bought now, before shipping."""
        return min(filter(None, (one.offer.price for one in on_sale(self.offers, self.currency))), default=None)


class PriceGap(Value, frozen=True):
    """One product of the operator's shop against a rival's, in the currency of `own`.

    The costs include shipping only where both state it, since unknown shipping is not free.
    """

    product: Product
    own: ShopOffer
    rival: ShopOffer | None  # None where no rival has it on sale in that currency

    @property
    def with_shipping(self) -> bool:
        return self.rival is not None and None not in (self.own.total, self.rival.total)

    def cost(self, one: ShopOffer) -> Decimal:
        return (one.total if self.with_shipping else one.offer.price) or Decimal()

    @property
    def gap(self) -> Decimal | None:
        """Return how much more the operator asks. Above zero, the rival undercuts."""
        return self.cost(self.own) - self.cost(self.rival) if self.rival and self.own.buyable else None

    @property
    def percent(self) -> Decimal | None:
        return percent_change(self.cost(self.rival), self.cost(self.own)) if self.rival and self.own.buyable else None

    @property
    def position(self) -> Position:
        if not (self.own.buyable and self.rival):
            return "no_rival" if self.own.buyable else "not_on_sale"
        if (self.gap or 0) > 0:
            return "undercut"
        return "best" if rank(self.own, None) <= rank(self.rival, None) else "behind"


def load_products(archive: Archive, now: datetime) -> tuple[list[Product], dict[str, str]]:
    """Return the products in the order of their ids, and where each id that went out of use now leads."""
    if not offer_sources(archive.state()):
        return [], {}
    from tracker.products.grouping import current_grouping

    offers = current_offers(archive, now)
    grouping = current_grouping(archive, offers)
    listed = {offer.id: offer for offer in offers}
    products = [
        assemble(id, [listed[one] for one in members if one in listed], members, grouping.notes.names.get(id))
        for id, members in sorted(grouping.members.items())
    ]
    return products, grouping.merged


def assemble(id: str, offers: list[ShopOffer], members: dict[str, str], name: str | None) -> Product:
    offers.sort(key=lambda one: one.id)
    currencies = Counter(one.offer.currency for one in [one for one in offers if one.buyable] or offers)
    currency = max(currencies, key=lambda code: (code is not None, currencies[code]), default=None)
    # The shortest title has the least of a shop's advertising in it.
    name = name or min((one.name for one in offers), key=len, default="")
    return Product(id, name, currency, tuple(sorted(offers, key=lambda one: rank(one, currency))), members)


def rank(one: ShopOffer, currency: str | None) -> tuple[bool, bool, str, bool, bool, bool, Decimal]:
    """Sort what can be bought first; then by currency, what is in stock, and known totals before unknown shipping."""
    offer = one.offer
    kind = not one.buyable, offer.currency != currency, offer.currency or "", bool(one.wait)
    return *kind, not offer.price, one.total is None, one.total or offer.price or Decimal()


def on_sale(ranked: Iterable[ShopOffer], currency: str | None) -> list[ShopOffer]:
    """Return the offers that compete. One that a buyer must wait for does so only where none is in stock."""
    offers = [one for one in ranked if one.buyable and one.offer.currency == currency]
    return [one for one in offers if not one.wait] or offers


def price_gaps(archive: Archive, settings: Settings, now: datetime) -> list[PriceGap]:
    """Return, for each product of the shop marked `mine`, its own price, the cheapest rival and the gap."""
    mine = own_shops(identify(settings, archive.state()))
    return compare_with_rivals(load_products(archive, now)[0], mine) if mine else []


def own_shops(watched: Iterable[Watched]) -> set[str]:
    return {entry.source.vendor for entry in watched if entry.vendor.mine}


def compare_with_rivals(products: Iterable[Product], mine: Collection[str]) -> list[PriceGap]:
    """The most undercut come first, and those without a rival last."""
    found = [one for product in products if (one := price_gap(product, mine))]
    return sorted(found, key=lambda one: (one.percent is None, -(one.percent or 0), one.product.name, one.product.id))


def price_gap(product: Product, mine: Collection[str]) -> PriceGap | None:
    """The rival is the first on the product's page that undercuts, or else the first."""
    own = next((one for one in product.offers if one.shop in mine), None)
    if own is None:
        return None
    currency = own.offer.currency or (None if own.buyable else product.currency)
    rivals = on_sale((one for one in product.offers if one.shop not in mine), currency) if currency else []
    gaps = [PriceGap(product, own, rival) for rival in rivals] or [PriceGap(product, own, None)]
    return next((gap for gap in gaps if gap.position == "undercut"), gaps[0])
