"""Pairs of listings from different shops: by GTIN, then by brand and model, then by title."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterator, Sequence
from importlib.util import find_spec
from itertools import combinations
from math import exp, log
from typing import Literal, NamedTuple

from tracker.match.evidence import Rarity, log_odds, rarities, reservation, same_brand, siblings, veto
from tracker.match.listings import CROWD, Traits
from tracker.model.lists import group
from tracker.model.value import Value

Basis = Literal["gtin", "model", "title", "image", "operator"]
Side = tuple[int, str]  # a listing and another shop: the place for its partner there
NO_EXTRA = "only GTINs and models were compared; to compare titles too, install tracker with its [match] extra"
REPEATS = 3  # more of one shop's listings with one title are different things, badly named
BY_GTIN, BY_MODEL = 100.0, 12.0  # weights that put these before any match by title
MATCHED, REVIEW = 0.0, -2.0  # log-odds
LEAD = 0.7  # the share of its lead over the runner-up that a pair gains
CLEAR = 3.0  # a longer lead gains no more
TIE = 1.0  # a shorter lead over another variant sends the pair to review
SMALL = 50  # listings, below which a shop says little about its overlap with another
MOST_OVERLAP = 1.5  # the most that the overlap of two shops adds or takes away
DOUBTED = 1.0  # taken off, so that a clean candidate goes before a doubted one
WEAK = "the titles are only somewhat alike"  # the one doubt that more evidence can settle


class Pair(Value, frozen=True):
    """`a` and `b` are positions among the listings."""

    a: int
    b: int
    score: float  # from 0 to 1
    status: Literal["matched", "review"]
    by: Basis
    doubt: str = ""


class Candidate(NamedTuple):
    weight: float
    a: int
    b: int
    by: Basis
    doubt: str = ""


def can_compare_titles() -> bool:
    return find_spec("sparse_dot_topn") is not None


def find_pairs(traits: Sequence[Traits], *, titles: bool = True, apart: Container[tuple[int, int]] = ()) -> list[Pair]:
    """Return the pairs, surest first. A listing gets one partner in each other shop, or several that are equal.

    The traits are those of listings `without_placeholders`. Pairs in `apart` are never proposed.
    Comparing `titles` needs the [match] extra.
    """
    if len({listing.shop for listing in traits}) < 2:
        return []
    rarity = rarities(traits)
    found = {(pair.a, pair.b): pair for pair in identified(traits, rarity) if (pair.a, pair.b) not in apart}
    if titles:
        for pair in similar(traits, rarity, list(found.values())):
            if (pair.a, pair.b) not in apart:
                found.setdefault((pair.a, pair.b), pair)
    return list(resolve(traits, sorted(found.values(), key=lambda pair: (-pair.weight, pair.a, pair.b))))


def sharing(traits: Sequence[Traits], key: Callable[[Traits], str]) -> Iterator[tuple[int, int]]:
    """Yield the pairs from two shops that have the same key."""
    keyed = (position for position, listing in enumerate(traits) if key(listing))
    for block in group(keyed, lambda position: key(traits[position])).values():
        for ours, theirs in combinations(group(block, lambda position: traits[position].shop).values(), 2):
            yield from ((min(i, j), max(i, j)) for i in ours for j in theirs)


def identified(traits: Sequence[Traits], rarity: Rarity) -> Iterator[Candidate]:
    for i, j in sharing(traits, lambda listing: listing.gtin):
        a, b = traits[i], traits[j]
        kind = veto(a, b)
        doubt = f"the same GTIN, but another {kind}" if kind else reservation(a, b)
        yield Candidate(REVIEW if doubt else BY_GTIN, i, j, "gtin", doubt or "")
    for i, j in sharing(traits, lambda listing: listing.model):
        a, b = traits[i], traits[j]
        if not (a.gtin and b.gtin) and same_brand(a, b) and not veto(a, b):
            weight, difference = log_odds(a, b, 0, rarity)
            doubt = reservation(a, b) or difference
            yield Candidate(REVIEW if doubt else BY_MODEL + weight, i, j, "model", doubt or "")


def similar(traits: Sequence[Traits], rarity: Rarity, known: list[Candidate]) -> Iterator[Candidate]:
    from tracker.match.index import Index

    settled = {side for pair in known if pair.weight == BY_GTIN for side in sides(traits, pair)}
    for i, j, cosine in Index(traits).candidates():
        a, b = traits[i], traits[j]
        if (i, b.shop) in settled or (j, a.shop) in settled or veto(a, b):
            continue
        weight, doubt = log_odds(a, b, cosine, rarity)
        if weight > REVIEW - CLEAR:
            doubt = reservation(a, b) or doubt or ""
            yield Candidate(weight - DOUBTED * bool(doubt), i, j, "title", doubt)


def sides(traits: Sequence[Traits], pair: Candidate) -> tuple[Side, Side]:
    return (pair.a, traits[pair.b].shop), (pair.b, traits[pair.a].shop)


def identity(listing: Traits) -> Hashable:
    """Return what is equal where one shop lists a product twice."""
    return listing.gtin or tuple(sorted(listing.words))


def overlap_odds(traits: Sequence[Traits], ranked: list[Candidate]) -> Callable[[str, str], float]:
    """Return the log-odds to add to a pair from two shops, by how much of the smaller's range is the other's too.

    Where nearly every listing has a partner, a similar title is probably it. Where few have, it is a related product.
    """
    sizes = Counter(listing.shop for listing in traits)
    sure = {side for pair in ranked if pair.weight >= MATCHED for side in sides(traits, pair)}
    partnered = Counter((traits[position].shop, other) for position, other in sure)

    def overlap(one: str, other: str) -> float:
        shared = min(partnered[one, other], partnered[other, one])
        odds = log((shared + SMALL) / (min(sizes[one], sizes[other]) - shared + SMALL))
        return min(max(odds, -MOST_OVERLAP), MOST_OVERLAP)

    return overlap


class Partners:
    """Which listings have their partner in which shop, as pairs are taken best first."""

    def __init__(self, traits: Sequence[Traits], ranked: list[Candidate]) -> None:
        self.traits = traits
        self.taken: dict[Side, Hashable] = {}  # → the identity of the partner
        self.candidates: dict[Side, list[Candidate]] = defaultdict(list)
        for pair in ranked:
            for side in sides(traits, pair):
                self.candidates[side].append(pair)
        identities = [identity(listing) for listing in traits]
        repeats = Counter(zip((listing.shop for listing in traits), identities, strict=True))
        self.vague = {n for n, one in enumerate(traits) if not one.gtin and repeats[one.shop, identities[n]] > REPEATS}
        self.identities = [n if n in self.vague else one for n, one in enumerate(identities)]

    def places(self, pair: Candidate) -> Iterator[tuple[Side, Hashable]]:
        return zip(sides(self.traits, pair), (self.identities[pair.b], self.identities[pair.a]), strict=True)

    def are_free(self, pair: Candidate) -> bool:
        return all(self.taken.get(side, partner) == partner for side, partner in self.places(pair))

    def runners_up(self, pair: Candidate) -> Iterator[tuple[float, int, int]]:
        """Yield, for each of the two listings, the pair's lead over its next best, its partner, and that rival."""
        for side, partner in zip(sides(self.traits, pair), (pair.b, pair.a), strict=True):
            for other in self.candidates[side][:CROWD]:
                rival = other.a + other.b - side[0]
                if self.identities[rival] != self.identities[partner] and self.are_free(other):
                    yield pair.weight - other.weight, partner, rival
                    break

    def doubt(self, pair: Candidate, runners_up: list[tuple[float, int, int]]) -> str:
        if not self.vague.isdisjoint((pair.a, pair.b)):
            return "many of one shop's listings read the same"
        tied = any(lead < TIE and siblings(self.traits[one], self.traits[other]) for lead, one, other in runners_up)
        return "another variant fits as well" if tied else ""


def resolve(traits: Sequence[Traits], ranked: list[Candidate]) -> Iterator[Pair]:
    """Take pairs best first, so that each is the best of both its listings among those still free."""
    partners, overlap = Partners(traits, ranked), overlap_odds(traits, ranked)
    for pair in filter(partners.are_free, ranked):
        runners_up = list(partners.runners_up(pair))
        lead = min([CLEAR, *(lead for lead, _, _ in runners_up)])
        odds = pair.weight + LEAD * max(lead, 0) + overlap(traits[pair.a].shop, traits[pair.b].shop)
        if odds < REVIEW:
            continue
        doubt = pair.doubt or partners.doubt(pair, runners_up) or (WEAK if odds < MATCHED else "")
        partners.taken.update(partners.places(pair))
        score = round(1 / (1 + exp(-(min(odds, MATCHED - 0.1) if doubt else odds))), 3)
        yield Pair(pair.a, pair.b, score, "review" if doubt else "matched", pair.by, doubt)
