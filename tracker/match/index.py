"""TF-IDF over cleaned titles, and the candidates that an index of their rarest features finds."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sparse_dot_topn import sp_matmul_topn

from tracker.match.listings import Traits

Matrix = Any  # scipy's sparse matrices carry no types
POSTINGS = 3000  # index entries that one listing may visit, which is what keeps the search linear
SHORTLIST = 12  # found by rare features, for each other shop
KEPT = 5  # of the shortlist, by the likeness of the whole titles
SHOPS = 4  # other shops that get their own share of candidates; with more, offers join through each other
LEAST = 0.15  # cosine
BATCH = 500  # listings


class Index:
    def __init__(self, traits: Sequence[Traits]) -> None:
        words, vocabulary = counted([listing.words or ("",) for listing in traits])
        # Cutting up each distinct word once is several times faster than cutting up each title.
        pieces, _ = counted([grams(word) for word in vocabulary])
        self.vectors = words @ pieces
        self.vectors.sort_indices()
        weigh(self.vectors)
        self.shops = np.unique([listing.shop for listing in traits], return_inverse=True)[1]

    def candidates(self) -> Iterator[tuple[int, int, float]]:
        """Yield each promising pair from two shops once, as two positions and the cosine of their titles."""
        found = [batch for shop in range(self.shops.max() + 1) for batch in self.search(shop)]
        rows, columns, cosines = map(np.concatenate, zip(*found, strict=True))
        first, second = np.minimum(rows, columns), np.maximum(rows, columns)
        once = np.unique(first.astype(np.int64) * len(self.shops) + second, return_index=True)[1]
        return zip(map(int, first[once]), map(int, second[once]), map(float, cosines[once]), strict=True)

    def search(self, shop: int) -> Iterator[tuple[Matrix, Matrix, Matrix]]:
        ours, theirs = np.flatnonzero(self.shops == shop), np.flatnonzero(self.shops != shop)
        postings = self.vectors[theirs].T.tocsr()
        lengths = np.diff(postings.indptr)
        shorten(postings)
        others = min(int(self.shops.max()), SHOPS)
        for start in range(0, len(ours), BATCH):
            batch = ours[start : start + BATCH]
            rare = rarest(self.vectors[batch], lengths)
            # Without a threshold, it would go through the index twice: first to count the results.
            near = sp_matmul_topn(rare, postings, top_n=SHORTLIST * others, threshold=0).tocoo()
            rows, columns = batch[near.row], theirs[near.col]
            cosines = np.asarray(self.vectors[rows].multiply(self.vectors[columns]).sum(axis=1)).ravel()
            order = np.lexsort((columns, -cosines, rows))
            rank = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
            best = order[(rank < KEPT * others) & (cosines[order] >= LEAST)]
            yield rows[best], columns[best], cosines[best]


def counted(rows: Sequence[Sequence[str]]) -> tuple[Matrix, list[str]]:
    """Return how often each row has each term, and the terms in the order of the columns."""
    columns = {term: column for column, term in enumerate(sorted(set(chain.from_iterable(rows))))}
    places = np.fromiter(map(columns.get, chain.from_iterable(rows)), np.int32)
    ends = np.cumsum([0, *map(len, rows)])
    return sparse.csr_matrix((np.ones(len(places), np.float32), places, ends)), list(columns)


def weigh(counts: Matrix) -> None:
    """Turn counts into TF-IDF, with rows of length 1. It works in place and by batches, since the matrix is large."""
    size, features = counts.shape
    having = np.zeros(features, np.int64)
    np.add.at(having, counts.indices, 1)
    rarity = np.log((size + 1) / (having + 1), dtype=np.float32) + 1
    for start in range(0, size, BATCH):
        ends = counts.indptr[start : start + BATCH + 1]
        entries = slice(ends[0], ends[-1])
        weights = (np.log(counts.data[entries]) + 1) * rarity[counts.indices[entries]]
        lengths = np.sqrt(np.add.reduceat(weights * weights, ends[:-1] - ends[0], dtype=np.float64))
        counts.data[entries] = weights / np.repeat(lengths, np.diff(ends))


def grams(word: str) -> list[str]:
    padded = f" {word} "
    return [f"={word}", *(padded[at : at + 3] for at in range(len(word)))]


def shorten(postings: Matrix) -> None:
    """Keep the first POSTINGS listings of each feature. Where many share one title, even its rarest is in them all."""
    lengths = np.diff(postings.indptr)
    for feature in np.flatnonzero(lengths > POSTINGS):
        postings.data[postings.indptr[feature] + POSTINGS : postings.indptr[feature + 1]] = 0
    postings.eliminate_zeros()


def rarest(vectors: Matrix, lengths: Matrix) -> Matrix:
    """Keep each row's rarest features, as many as its share of the index allows."""
    entries = vectors.tocoo()
    order = np.argsort(entries.row.astype(np.int64) << 32 | lengths[entries.col], kind="stable")
    rows, cost = entries.row[order], lengths[entries.col[order]]
    before = np.cumsum(cost) - cost
    keep = order[before - before[vectors.indptr[rows]] < POSTINGS]
    return sparse.csr_matrix((entries.data[keep], (entries.row[keep], entries.col[keep])), shape=vectors.shape)
