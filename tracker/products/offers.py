"""The offers that the archive reports today, each with its shop and its age."""

from datetime import datetime
from decimal import Decimal

from msgspec.structs import replace

from tracker.archive.store import Archive
from tracker.model.items import MAIN_OFFER, VARIANT, Items, Offer
from tracker.model.kinds import KINDS
from tracker.model.runs import Source
from tracker.model.state import SourceState, State
from tracker.model.value import Value


class ShopOffer(Value, frozen=True, gc=False):
    source: Source
    key: str
    offer: Offer
    read: datetime  # when the shop last showed this price
    stale: bool
    drift: Decimal = Decimal()  # by how much its price has moved since it was reported, which is too little to be news

    @property
    def id(self) -> str:
        return offer_id(self.source.id, self.key)

    @property
    def shop(self) -> str:
        return self.source.vendor

    @property
    def url(self) -> str | None:
        """Return the offer's page. The address of a whole catalogue is no use to a buyer."""
        on_page = self.key == MAIN_OFFER or self.key.startswith(VARIANT)
        return self.source.url if self.key == MAIN_OFFER else self.offer.url or (self.source.url if on_page else None)

    @property
    def name(self) -> str:
        return self.offer.name

    @property
    def buyable(self) -> bool:
        offer = self.offer
        return not (self.stale or offer.price is None or offer.availability == "out_of_stock")

    @property
    def wait(self) -> str:
        """Say why a buyer would have to wait for it, if they would."""
        return {"preorder": "pre-order", "backorder": "back order"}.get(self.offer.availability or "", "")

    @property
    def total(self) -> Decimal | None:
        """Return price plus shipping, where both are known."""
        price, shipping = self.offer.price, self.offer.shipping
        return None if price is None or shipping is None else price + shipping


def offer_id(source: str, key: str) -> str:
    return source if key == MAIN_OFFER else f"{source}/{key}"


def split_id(id: str) -> tuple[str, str]:
    """Return an offer's source and key."""
    vendor, name, *key = id.split("/", 2)
    return f"{vendor}/{name}", key[0] if key else MAIN_OFFER


def offer_sources(state: State) -> list[SourceState]:
    known = (one for _, one in sorted(state.sources.items()) if KINDS[one.source.kind].products)
    return [one for one in known if one.memory.last and not one.source.backfilled]


def current_offers(archive: Archive, now: datetime) -> list[ShopOffer]:
    """Return every reported offer, also those of shops that are no longer watched.

    Each has the price that was read, unless that is in doubt, or a placeholder for something sold out.
    """
    found = []
    for known in offer_sources(archive.state()):
        source, memory = known.source, known.memory
        assert memory.last
        # Where the latest page shows another price, the reported one was last read before that.
        held = (one for one in memory.held.values() if one.fact.field in ("", "price") and one.why != "small")
        earlier = {one.fact.item: one.seen.time for one in held}
        closed = known.retired or (known.latest is not None and known.latest.outcome in ("gone", "opted_out"))
        oldest = now - source.stale_after
        small = {one.fact.item for one in memory.held.values() if one.why == "small"}
        latest = archive.snapshot(source, memory.last.snapshot).items if small else {}
        for key, offer in sorted(without_repeats(archive.reported(source.id).items).items()):
            read = earlier.get(key, memory.last.time)
            found.append(
                as_read(
                    ShopOffer(source, key, offer, read, closed or read < oldest),
                    latest.get(key) if key in small else None,
                )
            )
    return found


def as_read(one: ShopOffer, moved: Offer | None) -> ShopOffer:
    if one.offer.nominal:
        return replace(one, offer=replace(one.offer, price=None))
    if moved and moved.price and one.offer.price:
        return replace(one, offer=replace(one.offer, price=moved.price), drift=moved.price - one.offer.price)
    return one


def without_repeats(offers: Items) -> Items:
    """Keep a page's variants if they have prices, and else its main offer, which repeats the variant it opens on."""
    if any(key.startswith(VARIANT) and offer.price for key, offer in offers.items()):
        return {key: offer for key, offer in offers.items() if key != MAIN_OFFER}
    return {key: offer for key, offer in offers.items() if not key.startswith(VARIANT)}
