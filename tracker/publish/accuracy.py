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
    "Measured on 65 real pricing pages of 50 vendors that were kept out of our tuning, labelled by a language model.",
    (
        Figure("Plans that we read and had right", "97%"),
        Figure("Plans on the pages that we found and had right", "88%"),
        Figure("Usage rates and add-ons that we found", "78%"),
    ),
)
HISTORY = Accuracy(
    "Measured on 38 pairs of real versions of 7 vendors' pages that were kept out of our tuning, labelled by a "
    "language model.",
    (
        Figure("Reports of a price move that were true", "92%"),
        Figure("Other reports of something that came or went that were true", "100%"),
        Figure("Price moves that we reported without review", "66%"),
        Figure("Price moves that we reported or held for review", "94%"),
        Figure("Lost features that we reported without review", "0%"),
    ),
)
TERMS = Accuracy(
    "Measured on 31 real edits that were kept out of our latest tuning, from Open Terms Archive contributors (ODC-By), "
    "labelled by a language model. Earlier rules had met them, so expect less on a new one.",
    (
        Figure("Critical changes that we called critical", "100%"),
        Figure("Changes that we called critical and were", "80%"),
        Figure("Noise on which we stayed silent", "100%"),
    ),
)
OFFERS = Accuracy(
    "Measured on 27 real product pages that were kept out of our latest tuning, from "
    "scrapinghub/product-extraction-benchmark, labelled by its authors. Earlier rules had met them, so expect less on "
    "a new one. The figures are F1 scores, where 1 is perfect.",
    (Figure("Price", "1.00"), Figure("Product code", "0.96"), Figure("Stock", "0.96")),
)
