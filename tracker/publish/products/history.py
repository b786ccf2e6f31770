"""What each offer has cost, read from the snapshots of its source."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import pairwise

import msgspec
from msgspec.structs import replace

from tracker.archive import snapshots
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Change
from tracker.model.items import MAIN_OFFER, VARIANT, Offer
from tracker.model.lists import group
from tracker.model.money import CENT, exact
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.products.offers import offer_id, split_id
from tracker.publish.edition import Edition
from tracker.publish.history import TESTS
from tracker.publish.products.schema import Days, OfferPeriod
from tracker.publish.spans import Span, extend
from tracker.publish.wording import as_price

DAY = timedelta(days=1)
read_offer = msgspec.json.Decoder(Offer).decode
Edits = list[tuple[int, Offer | None]]  # how an offer read from some page of its source on; None while it was absent
Prices = dict[str | None, list[Span[Decimal]]]  # by currency


class OfferHistory(Value, frozen=True):
    """It begins anew where the shop put another product in the offer's place."""

    source: Source
    latest: Offer
    prices: Prices  # those at which it could be bought
    changes: list[Change]


def offer_histories(edition: Edition, ids: Iterable[str]) -> dict[str, OfferHistory]:
    changes = group(edition.changes, lambda change: (change.source, change.item))
    found = {}
    for id, offers in group(map(split_id, ids), lambda offer: offer[0]).items():
        if id in edition.sources:
            shop = ShopPages(edition, edition.sources[id].source)
            withheld = group(edition.withheld(shop.source), lambda change: change.item)
            for key, edits in shop.edits({key for _, key in offers}).items():
                # A change that variants share is reported once, under the page's main offer.
                shared = changes[id, MAIN_OFFER] if key.startswith(VARIANT) else []
                if unclaimed := withheld[key] + (withheld[MAIN_OFFER] if key.startswith(VARIANT) else []):
                    edits = list(shop.public(edits, unclaimed, changes[id, key] + shared))
                found[offer_id(id, key)] = shop.history(edits, changes[id, key], shared)
    return found


class ShopPages:
    """What one source showed over time. A catalogue is large, so each offer is visited only where it changed."""

    def __init__(self, edition: Edition, source: Source) -> None:
        self.archive, self.source = edition.archive, source
        self.pages = pages = edition.coverage(source).spans
        self.breaks = [n for n, page in enumerate(pages) if not page.joined or page.standing != pages[n - 1].standing]

    def edits(self, keys: Collection[str]) -> dict[str, Edits]:
        found: dict[str, Edits] = defaultdict(list)
        current: dict[str, bytes | None] = {}
        for number, (previous, hash) in enumerate(pairwise(["", *(one.value.sighting.snapshot for one in self.pages)])):
            for key, raw in self.entries(hash, previous, keys) if hash != previous else ():
                if raw != current.get(key):
                    current[key] = raw
                    found[key].append((number, read_offer(raw) if raw else None))
        return found

    def entries(self, hash: str, previous: str, keys: Collection[str]) -> Iterator[tuple[str, bytes | None]]:
        """Yield these offers' JSON in a snapshot. Where it is stored as a delta on the previous, only that is read."""
        path = self.archive.snapshot_path(self.source.vendor, hash)
        stored = snapshots.read_file(path)[0]
        if previous and stored.base == previous:
            items = stored.set or {}
            keys = [key for key in (*items, *(stored.removed or ())) if key in keys]
        else:
            items = stored.items or snapshots.read_chain(path).whole.items or {}
        return ((key, bytes(items[key]) if key in items else None) for key in keys)

    def public(self, edits: Edits, withheld: list[Change], changes: list[Change]) -> Iterator[tuple[int, Offer | None]]:
        """Leave out a price that came with a withheld change, until a public one comes to the same."""
        hidden: set[Decimal | None] = set()
        shown = None
        for number, offer in edits:
            time, price = self.pages[number].first, offer.price if offer else None
            if price != shown and any(came_with(change, time, price) for change in withheld):
                hidden.add(price)
            if any(change.first_seen == time and (as_price(change.new) or not change.new) for change in changes):
                hidden.discard(price)
            shown = shown if price in hidden else price
            yield number, replace(offer, price=None) if offer and price in hidden else offer

    def history(self, edits: Edits, own: list[Change], shared: list[Change]) -> OfferHistory:
        times = {self.pages[number].first for number, _ in edits[1:]}
        changes = own + [change for change in shared if change.first_seen in times]
        replaced = (c.first_seen for c in changes if c.type == "offer_changed" and c.status == "confirmed")
        began = max(replaced, default=self.pages[0].first)
        since = [(number, offer) for number, offer in edits if self.pages[number].first >= began]
        latest = next(offer for _, offer in reversed(edits) if offer)
        prices = self.prices(since, changes)
        return OfferHistory(self.source, latest, prices, [change for change in changes if change.first_seen >= began])

    def prices(self, edits: Edits, changes: list[Change]) -> Prices:
        prices: Prices = defaultdict(list)
        unsure = unconfirmed(changes)
        currency_before: tuple[str | None, ...] = ()  # empty where the offer could not be bought
        doubted = None  # a price that is unsettled for as long as it lasts
        settled = None  # the latest that was not; a return to it needs no confirmation
        for (start, offer), (end, _) in pairwise([*edits, (len(self.pages), None)]):
            if not offer or not offer.price or offer.availability == "out_of_stock":
                currency_before, doubted = (), None
                continue
            if offer.price not in (doubted, settled):
                doubted = offer.price if (self.pages[start].first, offer.price) in unsure else None
            tested = price_under_test(changes, self.pages[end - 1].last)
            sure = offer.price not in (doubted, tested)
            settled, doubted = (offer.price, None) if sure else (settled, doubted)
            for first, last in self.unbroken(start, end):
                span = self.pages[first].of(offer.price, joined=offer.currency in currency_before)
                standing = span.standing if sure else "unsettled"
                extend(prices[offer.currency], replace(span, last=self.pages[last].last, standing=standing))
                currency_before = (offer.currency,)
        return dict(prices)

    def unbroken(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Divide some pages at the gaps between them, and yield the first and last of each part."""
        inner = self.breaks[bisect_right(self.breaks, start) : bisect_right(self.breaks, end - 1)]
        return ((first, after - 1) for first, after in pairwise([start, *inner, end]))


def came_with(change: Change, time: datetime, price: Decimal | None) -> bool:
    """The second price of a test may have been seen only beside the first, and be a page's own some runs later."""
    arm = as_price(change.new) if change.type in TESTS else None
    return change.before.time < time <= change.first_seen or bool(
        arm and arm.amount == price and time > change.first_seen
    )


def unconfirmed(changes: Iterable[Change]) -> set[tuple[datetime, Decimal]]:
    """Return the first sight and the new price of each move that is not confirmed."""
    moves = (change for change in changes if change.type in PRICE_MOVES and change.status != "confirmed")
    return {(change.first_seen, price.amount) for change in moves if (price := as_price(change.new))}


def price_under_test(changes: Iterable[Change], time: datetime) -> Decimal | None:
    """The second price of a test is no fact until a move is confirmed."""
    told = (c for c in changes if c.type in PRICE_MOVES | TESTS and c.status == "confirmed" and c.first_seen <= time)
    last = max(told, key=lambda change: (change.first_seen, change.type not in TESTS), default=None)
    return price.amount if last and last.type in TESTS and (price := as_price(last.new)) else None


def daily(periods: Sequence[OfferPeriod]) -> list[Days]:
    """Return the low, high and mean of the prices seen on each day, oldest first."""
    opening = group(periods, lambda period: period.first.date())
    rows: list[Days] = []
    active: list[OfferPeriod] = []
    for day, after in pairwise(sorted({*opening, *(period.last.date() + DAY for period in periods)})):
        if not (active := [period for period in (*active, *opening[day]) if period.last.date() >= day]):
            continue
        prices = [period.price for period in active]
        figures = min(prices), max(prices), exact((sum(prices, Decimal()) / len(prices)).quantize(CENT))
        same = rows and rows[-1].last + DAY == day and (rows[-1].low, rows[-1].high, rows[-1].mean) == figures
        rows.append(Days(rows.pop().first if same else day, after - DAY, *figures))
    return rows
