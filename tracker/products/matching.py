"""Matching offers, with the operator's decisions, the earlier matches and the shops' pictures."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations, pairwise

from msgspec.structs import replace

from tracker.archive.product_ids import Doubt, Grouping, Notes
from tracker.config.decisions import FILE, Decisions
from tracker.match.groups import Rulings, join_pairs
from tracker.match.images import same_image
from tracker.match.listings import Listing, Traits, traits_of, without_placeholders
from tracker.match.pairs import WEAK, Pair, can_compare_titles, find_pairs
from tracker.model.lists import group
from tracker.model.value import Value
from tracker.products.offers import ShopOffer

HashImages = Callable[[list[str]], Mapping[str, str]]  # URLs → hashes, without the URLs that are worth another try
Group = dict[str, str]  # offer id → how it was matched
MOST_IMAGES = 100  # fetched for one matching
PLACEHOLDER = 3  # an image that more of one shop's offers share shows none of them


class Matched(Value, frozen=True):
    groups: list[Group]
    notes: Notes  # the groups have no ids yet, so each name stands under one of its product's offers
    ruled: set[str]  # the offers that decisions name
    faults: list[str]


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


class Matching:
    """One matching of some offers `among` all those listed. They are known here by their positions."""

    def __init__(
        self, old: Grouping, offers: Sequence[ShopOffer], decisions: Decisions, among: Sequence[ShopOffer]
    ) -> None:
        self.old, self.offers, self.decisions, self.among = old, offers, decisions, among
        self.ids = [offer.id for offer in offers]
        self.known = old.product_ids()
        self.faults: list[str] = []
        self.images: dict[str, str] = {}  # URL → hash
        self.named: dict[str, list[int]] = defaultdict(list)
        for position, offer in enumerate(offers if decisions != Decisions() else ()):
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

    def run(self, hash_images: HashImages | None) -> Matched:
        ruled = [Pair(a, b, 1, "matched", "operator") for same in self.same for a, b in pairwise(sorted(same))]
        if len({offer.shop for offer in self.offers}) < 2 and not ruled:
            return self.outcome([[position] for position in range(len(self.ids))], [], [])
        traits, titles = self.traits(), can_compare_titles()
        pairs = self.settle(find_pairs(traits, titles=titles, apart=self.rulings), hash_images)
        groups, used, review = join_pairs(traits, ruled + pairs + ([] if titles else self.inherited()), self.rulings)
        self.note_contradictions(groups)
        return self.outcome(groups, used, review)

    def traits(self) -> list[Traits]:
        listings = {one.id: one for one in without_placeholders([listing_of(offer) for offer in self.among])}
        return [traits_of(listings.pop(id)) for id in self.ids]

    def settle(self, pairs: list[Pair], hash_images: HashImages | None) -> list[Pair]:
        """Confirm the weak pairs that show one picture, or that were one product before."""
        weak = [pair for pair in pairs if pair.doubt == WEAK]
        confirmed = {pair: pair.by for pair in weak if self.were_matched(pair.a, pair.b)}
        confirmed |= dict.fromkeys(self.pictured_alike(weak, hash_images), "image")
        return [
            replace(pair, status="matched", by=confirmed[pair], doubt="") if pair in confirmed else pair
            for pair in pairs
        ]

    def pictured_alike(self, pairs: list[Pair], hash_images: HashImages | None) -> Iterator[Pair]:
        pictures = self.pictures(pairs)
        needed = dict.fromkeys(url for urls in pictures.values() for url in urls)
        self.images = {url: hash for url, hash in self.old.notes.images.items() if url in needed}
        if hash_images and (missing := [url for url in needed if url not in self.images]):
            self.images |= hash_images(missing[:MOST_IMAGES])
        uses = Counter(self.images.values())  # a placeholder can also come under many URLs
        for pair, urls in pictures.items():
            a, b = (self.images.get(url, "") for url in urls)
            if same_image(a, b) and max(uses[a], uses[b]) <= 2 * PLACEHOLDER:
                yield pair

    def pictures(self, pairs: list[Pair]) -> dict[Pair, tuple[str, str]]:
        """Return the URLs of both images, for the pairs in which neither is missing or a placeholder."""
        uses = Counter((one.shop, one.offer.image) for one in self.among)
        urls = [uses[one.shop, one.offer.image] <= PLACEHOLDER and one.offer.image for one in self.offers]
        return {pair: (a, b) for pair in pairs if (a := urls[pair.a]) and (b := urls[pair.b])}

    def were_matched(self, a: int, b: int) -> bool:
        """Say whether two offers were one product by their titles. An operator's decision ends when it is deleted."""
        members = self.old.members.get(self.known.get(self.ids[a], ""), {})
        bases = {members.get(self.ids[a]), members.get(self.ids[b])}
        return None not in bases and "operator" not in members.values() and not bases.isdisjoint({"title", "image"})

    def inherited(self) -> list[Pair]:
        """Return the matches that titles made, so that a run without the [match] extra undoes none."""
        products = group(range(len(self.ids)), lambda position: self.known.get(self.ids[position], self.ids[position]))
        pairs = (pair for positions in products.values() for pair in combinations(positions, 2))
        return [Pair(a, b, 1, "matched", "title") for a, b in pairs if self.were_matched(a, b)]

    def note_contradictions(self, groups: list[list[int]]) -> None:
        for members in groups if self.same else ():
            for a, b in combinations(sorted(members), 2):
                if (a, b) in self.rulings:
                    self.faults.append(f"{FILE} both joins and parts {self.ids[a]} and {self.ids[b]}; they stay joined")

    def outcome(self, groups: list[list[int]], used: list[Pair], review: list[Pair]) -> Matched:
        ids, bases = self.ids, {position: pair.by for pair in reversed(used) for position in (pair.a, pair.b)}
        named = zip(self.decisions.same, self.same, strict=True)
        doubts = tuple(Doubt(ids[pair.a], ids[pair.b], pair.score, pair.doubt) for pair in review)
        names = {ids[same[0]]: decision.name for decision, same in named if decision.name and same}
        ruled = {ids[n] for some in (self.rulings.alone, *self.same, *self.rulings.apart) for n in some}
        members = [{ids[n]: bases.get(n, "") for n in one} for one in groups]
        return Matched(members, Notes(doubts, names, self.images), ruled, self.faults)
