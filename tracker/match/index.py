"""TF-IDF over cleaned titles, and the candidates that an index of their rarest features finds."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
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
        counter = CountVectorizer(analyzer=lambda words: words or ("",), dtype=np.float32)
        words = counter.fit_transform([listing.words for listing in traits])
        vocabulary = counter.get_feature_names_out()
        # Cutting up each distinct word once is several times faster than cutting up each title.
        pieces = CountVectorizer(analyzer=grams, dtype=np.float32).fit_transform(vocabulary)
        self.vectors = TfidfTransformer(sublinear_tf=True).fit(counts := words @ pieces).transform(counts, copy=False)
        self.vectors.sort_indices()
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
            near = sp_matmul_topn(rarest(self.vectors[batch], lengths), postings, top_n=SHORTLIST * others).tocoo()
            rows, columns = batch[near.row], theirs[near.col]
            cosines = np.asarray(self.vectors[rows].multiply(self.vectors[columns]).sum(axis=1)).ravel()
            order = np.lexsort((columns, -cosines, rows))
            rank = np.arange(len(order)) - np.searchsorted(rows[order], rows[order])
            best = order[(rank < KEPT * others) & (cosines[order] >= LEAST)]
            yield rows[best], columns[best], cosines[best]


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
