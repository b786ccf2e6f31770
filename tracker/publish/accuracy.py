"""The measured accuracy that the methodology page prints. docs/figures.md says how each figure was measured."""

from tracker.model.value import Value


class Figure(Value, frozen=True):
    measure: str  # "Critical changes that were called critical"
    result: str  # "26 of 29"


class Accuracy(Value, frozen=True):
    sample: str  # a sentence that says what it was measured on, and who labelled that
    figures: tuple[Figure, ...]


PLANS: Accuracy | None = None
TERMS: Accuracy | None = None
OFFERS: Accuracy | None = None
