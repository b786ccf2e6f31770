"""Bringing the register of products up to date with the offers and the operator's decisions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path

from msgspec.structs import replace

from tracker import match
from tracker.archive.offers import ShopOffer, current_offers, offer_sources
from tracker.archive.register import (
    CHURN_SHARE,
    Churn,
    Doubt,
    Members,
    Notes,
    Register,
    Status,
    read_register,
    read_status,
    write_register,
)
from tracker.archive.store import Archive
from tracker.config.decisions import FILE, Decisions, load_decisions
from tracker.match.groups import Rulings, group, name_groups
from tracker.match.images import same_image
from tracker.match.listings import Listing, traits_of
from tracker.match.pairs import WEAK, Pair, can_compare_titles, find_pairs
from tracker.model.value import digest, sha256

HashImages = Callable[[list[str]], Mapping[str, str]]  # leaves out those worth another try
MOST_IMAGES = 100  # fetched for one matching
PLACEHOLDER = 3  # an image that more of one shop's offers share shows none of them


def update_register(archive: Archive, decisions: Decisions, hash_images: HashImages) -> None:
    """Match again if need be, and record it. The caller holds the archive's lock."""
    state = archive.state()
    if state.time and not is_fresh(read_status(archive.root), archive, decisions):
        offers = current_offers(archive, state.time)
        write_register(archive.root, refreshed(read_register(archive.root), archive, offers, decisions, hash_images))


def current_register(archive: Archive, offers: list[ShopOffer]) -> Register:
    """Return the register, brought up to date in memory if a decision or a run came after it."""
    return refreshed(read_register(archive.root), archive, offers, load_decisions(archive.root.parent))


@cache
def rules_version() -> str:
    return sha256(b"".join(file.read_bytes() for file in sorted(Path(match.__file__).parent.glob("*.py"))))


def stamp(archive: Archive, decisions: Decisions) -> str:
    sources = [
        (known.source.id, known.memory.last and known.memory.last.snapshot, sorted(known.memory.held))
        for known in offer_sources(archive.state())
    ]
    return digest((sources, decisions, rules_version()))[:16]


def is_fresh(status: Status, archive: Archive, decisions: Decisions) -> bool:
    return status.snapshots == stamp(archive, decisions) and not can_do_better(status)


def can_do_better(status: Status) -> bool:
    return not status.titles and can_compare_titles()


def refreshed(
    old: Register, archive: Archive, offers: list[ShopOffer], decisions: Decisions, images: HashImages | None = None
) -> Register:
    described = [(o.id, o.url, o.name, o.offer.brand, o.offer.mpn, o.offer.gtin) for o in offers]
    inputs = digest((described, decisions, rules_version()))
    new = old
    if old.status.listings != digest((inputs, old.members))[:16] or can_do_better(old.status):
        time = archive.state().time
        assert time
        new = Regrouping(old, offers, decisions).run(time, images)
    status = replace(new.status, snapshots=stamp(archive, decisions), listings=digest((inputs, new.members))[:16])
    return replace(new, status=status)


def listing_of(one: ShopOffer) -> Listing:
    offer = one.offer
    return Listing(
        one.shop,
        one.id,
        offer.title,
        brand=offer.brand or "",
        model=offer.mpn or "",
        gtin=offer.gtin or "",
        price=None if offer.nominal else offer.price,
        currency=offer.currency,
        options=offer.variant or "",
    )


class Regrouping:
    """One matching of all offers, which are known here by their positions."""

    def __init__(self, old: Register, offers: Sequence[ShopOffer], decisions: Decisions) -> None:
        self.old, self.offers, self.decisions = old, offers, decisions
        self.ids = [offer.id for offer in offers]
        self.known = {offer: id for id, members in old.members.items() for offer in members}
        self.titles, self.shops = can_compare_titles(), len({offer.shop for offer in offers})
        self.faults: list[str] = []
        self.images: dict[str, str] = {}
        self.named: dict[str, list[int]] = defaultdict(list)
        if decisions != Decisions():
            for position, offer in enumerate(offers):
                self.named[offer.id].append(position)
                self.named[offer.url or ""].append(position)
        self.same = [self.find(decision.offers) for decision in decisions.same]
        apart = {pair for one in decisions.different for pair in combinations(sorted(self.find(one.offers)), 2)}
        self.rulings = Rulings(apart, set(self.find(decisions.alone)))

    def find(self, names: Sequence[str]) -> list[int]:
        for name in names:
            if len(found := self.named[name]) > 1:
                choices = ", ".join(self.ids[position] for position in found[:5])
                self.faults.append(f"{FILE}: {name} has several offers; name one of them: {choices}")
            elif not found and name not in self.known:
                self.faults.append(f"{FILE}: no offer has the id or URL {name}")
        return list(dict.fromkeys(self.named[name][0] for name in names if len(self.named[name]) == 1))

    def run(self, time: datetime, hash_images: HashImages | None) -> Register:
        ruled = [Pair(a, b, 1, "matched", "operator") for same in self.same for a, b in pairwise(sorted(same))]
        if self.shops < 2 and not ruled:
            return self.record([[position] for position in range(len(self.ids))], [], [], time)
        traits = [traits_of(listing_of(offer)) for offer in self.offers]
        pairs = self.settle(find_pairs(traits, titles=self.titles, apart=self.rulings), hash_images)
        groups, used, review = group(traits, ruled + pairs + ([] if self.titles else self.inherited()), self.rulings)
        self.note_contradictions(groups)
        return self.record(groups, used, review, time)

    def settle(self, pairs: list[Pair], hash_images: HashImages | None) -> list[Pair]:
        """Confirm the weak pairs that were one product before, or that show one picture."""
        uses = Counter((offer.shop, offer.offer.image) for offer in self.offers)
        pictures: dict[Pair, list[str]] = {}
        for pair in (pair for pair in pairs if pair.doubt == WEAK):
            both = (self.offers[pair.a], self.offers[pair.b])
            urls = [
                one.offer.image for one in both if one.offer.image and uses[one.shop, one.offer.image] <= PLACEHOLDER
            ]
            if len(urls) == 2:
                pictures[pair] = urls
        needed = dict.fromkeys(url for urls in pictures.values() for url in urls)
        self.images = {url: hash for url, hash in self.old.notes.images.items() if url in needed}
        if hash_images and (missing := [url for url in needed if url not in self.images]):
            self.images |= hash_images(missing[:MOST_IMAGES])
        shown = Counter(self.images.values())
        settled = []
        for pair in pairs:
            hashes = [self.images.get(url, "") for url in pictures.get(pair, ("", ""))]
            if same_image(*hashes) and max(shown[hash] for hash in hashes) <= 2 * PLACEHOLDER:
                pair = replace(pair, status="matched", by="image", doubt="")
            elif pair.doubt == WEAK and self.were_matched(pair.a, pair.b):
                pair = replace(pair, status="matched", doubt="")
            settled.append(pair)
        return settled

    def were_matched(self, a: int, b: int) -> bool:
        """Say whether two offers were one product by their titles. An operator's decision ends when it is deleted."""
        members = self.old.members.get(self.known.get(self.ids[a], ""), {})
        bases = {members.get(self.ids[a]), members.get(self.ids[b])}
        return None not in bases and "operator" not in members.values() and not bases.isdisjoint({"title", "image"})

    def inherited(self) -> list[Pair]:
        """Return the matches that titles made, so that a run without the [match] extra undoes none."""
        products = defaultdict(list)
        for position, id in enumerate(self.ids):
            products[self.known.get(id, id)].append(position)
        pairs = (pair for positions in products.values() for pair in combinations(positions, 2))
        return [Pair(a, b, 1, "matched", "title") for a, b in pairs if self.were_matched(a, b)]

    def note_contradictions(self, groups: list[list[int]]) -> None:
        for members in groups if self.same else ():
            for a, b in combinations(sorted(members), 2):
                if (a, b) in self.rulings:
                    self.faults.append(f"{FILE} both joins and parts {self.ids[a]} and {self.ids[b]}; they stay joined")

    def record(self, groups: list[list[int]], used: list[Pair], review: list[Pair], time: datetime) -> Register:
        old = self.old
        bases = {position: pair.by for pair in reversed(used) for position in (pair.a, pair.b)}
        ids = name_groups([[self.ids[n] for n in one] for one in groups], self.known, [*old.members, *old.merged])
        members: Members = {
            id: {self.ids[n]: bases.get(n, "") for n in one} for id, one in zip(ids, groups, strict=True)
        }
        product_of = {offer: id for id, offers in members.items() for offer in offers}
        moved = {offer: id for offer, id in product_of.items() if self.known.get(offer, id) != id}
        merged = {self.known[offer]: id for offer, id in moved.items() if self.known[offer] not in members}
        for offer, id in self.known.items():
            if offer not in product_of:
                members.setdefault(merged.get(id, id), {})[offer] = old.members[id][offer]
        names = {
            product_of[self.ids[same[0]]]: decision.name
            for decision, same in zip(self.decisions.same, self.same, strict=True)
            if decision.name and same
        }
        doubts = tuple(Doubt(self.ids[pair.a], self.ids[pair.b], pair.score, pair.doubt) for pair in review)
        merged |= {was: merged.get(id, id) for was, id in old.merged.items()}
        status = Status(titles=self.titles, shops=self.shops, faults=tuple(self.faults))
        status = replace(status, churn=self.churn(moved, product_of, time) or old.status.churn)
        return Register(status, Notes(doubts, names, self.images), members, merged)

    def churn(self, moved: Mapping[str, str], product_of: Mapping[str, str], time: datetime) -> Churn | None:
        ruled = {*self.rulings.alone, *(n for some in (*self.same, *self.rulings.apart) for n in some)}
        meant = {product_of[self.ids[position]] for position in ruled}
        undone = {offer for offer in moved if self.old.members[self.known[offer]][offer] == "operator"}
        unasked = sum(id not in meant and offer not in undone for offer, id in moved.items())
        offers = sum(offer in self.known for offer in product_of)
        return Churn(time, unasked, offers) if unasked > offers * CHURN_SHARE else None
