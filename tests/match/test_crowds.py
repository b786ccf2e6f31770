"""Many listings that share a code or a title. Work is counted, and must grow no faster than they do."""

import cProfile
import pstats

import numpy as np
import pytest
from sparse_dot_topn import sp_matmul_topn

from tests.match.shops import offer
from tracker.match import groups, index, listings, neighbours
from tracker.match.listings import Listing, traits_of, without_placeholders
from tracker.match.pairs import find_pairs
from tracker.products import rematching

GTIN, OTHER_GTIN = "036000291452", "4006381333931"
CROWDS = {
    "a GTIN": lambda n: {"title": f"Orla Mug {n % 7}", "gtin": GTIN},
    "a GTIN in two spellings": lambda n: {"title": "Orla Mug", "gtin": "0" * (n % 2) + GTIN},
    "a model": lambda n: {"title": f"Mug {n}", "brand": "Orla", "model": "KT-2000"},
    "a code in the title": lambda n: {"title": f"Orla KT-2000 Mug {n}"},
    "a title": lambda n: {"title": "Orla Mug"},
}


def two_shops(row, size):
    return [Listing(shop, str(n), **row(n)) for shop in "ab" for n in range(size)]


def products(rows):
    traits = [traits_of(listing) for listing in without_placeholders(rows)]
    return groups.join_pairs(traits, find_pairs(traits), ())[0]


@pytest.mark.parametrize("shared", CROWDS)
def test_three_times_the_rows_are_three_times_the_work(shared, monkeypatch):
    def calls(size):
        with cProfile.Profile() as profile:
            products(two_shops(CROWDS[shared], size))
        return pstats.Stats(profile).total_calls

    monkeypatch.setattr(listings, "CROWD", 30)
    calls(2)  # imports and compiles
    assert calls(150) < 3.5 * calls(50)


def test_a_placeholder_neither_joins_products_nor_parts_them():
    ours = [Listing("a", "", f"Orla Kettle KT-{1000 + 7 * n}", gtin=GTIN) for n in range(101)]
    theirs = [Listing("b", "", "Orla Kettle KT-1000", gtin=OTHER_GTIN), Listing("b", "", "Desk Lamp", gtin=GTIN)]
    assert [group for group in products(ours + theirs) if group[1:]] == [[0, 101]]


def test_a_placeholder_is_known_when_only_a_few_offers_are_matched_again(shops, monkeypatch):
    shops.stock("alder", *(offer(f"Orla Kettle KT-{1000 + 7 * n}", 40, gtin=GTIN) for n in range(101)))
    shops.stock("birch", offer("Mug", 5))
    shops.crawl()
    monkeypatch.setattr(rematching, "MANY", 100)
    monkeypatch.setattr(rematching, "SAMPLE", 10)
    shops.stock("birch", offer("Mug", 5), offer("Brenna Desk Lamp", 20, gtin=GTIN))
    shops.crawl()
    shops.crawl()
    assert ["birch/feed/2"] in shops.groups().values()


def test_two_groups_are_compared_once_however_many_pairs_lie_between_them(monkeypatch):
    looked_at = []
    monkeypatch.setattr(groups, "identity", lambda listing: looked_at.append(listing) or listing.gtin)
    rows = two_shops(lambda n: {"title": f"Orla Mug {('Red', 'Blue')[n % 2]}", "gtin": GTIN}, 20)
    assert [len(group) for group in products(rows)] == [20, 20]
    assert len(looked_at) < len(rows) ** 2


def test_a_search_visits_only_its_share_of_the_index(monkeypatch):
    visited = []

    def counting(rows, postings, **options):
        visited.append(np.diff(postings.indptr)[rows.indices].sum())
        return sp_matmul_topn(rows, postings, **options)

    monkeypatch.setattr(index, "sp_matmul_topn", counting)
    monkeypatch.setattr(index, "POSTINGS", 20)
    rows = two_shops(CROWDS["a title"], 200)
    products(rows)
    assert 0 < sum(visited) <= 2 * 20 * len(rows)


def test_changed_listings_with_the_same_words_share_one_search(monkeypatch):
    handled = []

    def counting(values, **options):
        handled.extend(found := sorted(values, **options))
        return found

    monkeypatch.setattr(neighbours, "sorted", counting, raising=False)
    rows = two_shops(CROWDS["a title"], 500)
    assert neighbours.neighbours(rows, range(50)) == {*range(50, 56), *range(500, 506)}
    assert len(handled) < 3 * len(rows)
