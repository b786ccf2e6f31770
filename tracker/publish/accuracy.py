"""The measured accuracy that the methodology page prints. docs/figures.md says how each figure was measured.

Readers meet pages that the rules were not tuned on, so these are the blind or cross-validated figures.
"""

from tracker.model.value import Value


class Figure(Value, frozen=True):
    measure: str
    result: str


class Accuracy(Value, frozen=True):
    sample: str  # a sentence that says what it was measured on, and who labelled that
    figures: tuple[Figure, ...]


PLANS = Accuracy(
    "Measured on 136 real pricing pages of 97 vendors, labelled by a language model. Each vendor was read with weights "
    "learned from others. The rules were written with these pages in view, so expect less on a new one.",
    (
        Figure("Plans that we read and had right", "96%"),
        Figure("Plans on the pages that we found and had right", "91%"),
    ),
)
TERMS = Accuracy(
    "Measured on 30 real edits that our rules had not met, from Open Terms Archive contributors (ODC-By), labelled by "
    "a language model. Of hard one-sentence edits, written to test us, we caught two in three critical ones.",
    (
        Figure("Critical changes that we called critical", "11 of 12"),
        Figure("Changes that we called critical and were", "11 of 12"),
        Figure("Noise on which we stayed silent", "10 of 13"),
        Figure("Real changes that we reported", "17 of 17"),
    ),
)
OFFERS = Accuracy(
    "Measured on 32 real product pages that our rules had not met, from scrapinghub/product-extraction-benchmark, "
    "labelled by its authors. The figures are F1 scores, where 1 is perfect.",
    (Figure("Price", "0.81"), Figure("Product code", "0.80"), Figure("Stock", "0.97")),
)
