"""The archive's offers as products, and how the operator's own prices compare with its rivals'."""

from collections import Counter
from collections.abc import Collection, Iterable
from datetime import datetime
from decimal import Decimal

from tracker.archive.identity import Watched, identify
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.model.money import percent_change
from tracker.model.value import Value
from tracker.products.offers import ShopOffer, current_offers, offer_sources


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
        prices = (one.offer.price for one in self.offers if one.buyable and one.offer.currency == self.currency)
        return min(filter(None, prices), default=None)


class PriceGap(Value, frozen=True):
    """One product of the operator's shop against its cheapest rival, in the currency of `own`.

    The costs include shipping only where every offer compared states it, since unknown shipping is not free.
    """

    product: Product
    own: ShopOffer
    own_cost: Decimal
    rival: ShopOffer | None = None  # None where no rival has it on sale in that currency
    rival_cost: Decimal | None = None
    with_shipping: bool = False

    @property
    def gap(self) -> Decimal | None:
        """Return how much more the operator asks. Above zero, the rival undercuts."""
        return None if self.rival_cost is None else self.own_cost - self.rival_cost

    @property
    def percent(self) -> Decimal | None:
        return None if self.rival_cost is None else percent_change(self.rival_cost, self.own_cost)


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


def rank(one: ShopOffer, currency: str | None) -> tuple[bool, bool, str, bool, bool, Decimal]:
    """Sort what can be bought first, then by currency, and within that known totals before unknown shipping."""
    offer = one.offer
    cost = one.total or offer.price or Decimal()
    return not one.buyable, offer.currency != currency, offer.currency or "", not offer.price, one.total is None, cost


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
    own = next((one for one in product.offers if one.shop in mine and one.offer.price), None)
    if own is None:
        return None
    currency = own.offer.currency
    rivals = [one for one in product.offers if one.shop not in mine and one.buyable]
    rivals = [one for one in rivals if currency and one.offer.currency == currency]
    shipped = bool(rivals) and all(one.total is not None for one in (own, *rivals))

    def cost(one: ShopOffer) -> Decimal:
        return (one.total if shipped else one.offer.price) or Decimal()

    rival = min(rivals, key=cost, default=None)
    return PriceGap(product, own, cost(own), rival, cost(rival) if rival else None, shipped)
