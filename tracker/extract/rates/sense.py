"""Whether an amount is something that the vendor charges, and whether that is metered."""

import re
from functools import lru_cache
from typing import Literal

from tracker.extract.rates.amounts import Amount
from tracker.extract.rates.labels import Label, Path, is_tabular
from tracker.extract.rates.units import is_metered
from tracker.model.rates import PERCENT
from tracker.page import words
from tracker.page.lines import lower
from tracker.page.marks import OLD

LARGEST_FEE = 35  # percent
SHORT_LINE, LONG_LINE = 12, 100  # words, and characters; more make a sentence
NEAR = 3  # words before an amount that say what it is
ARITHMETIC = re.compile(r"[×*].{1,60}=|\w (?:[×*]|x(?= [$€£]| \d+ mo)) [$€£]?\.?\d")
WITH_FIXED_PART = re.compile(r"% ?\+ ?\S{0,3} ?\d|\d ?\+ ?[\d.,]+ ?%")


def is_prose(amount: Amount, path: Path) -> bool:
    """Say whether an amount stands in a sentence, or in the answer to a question."""
    text = amount.line.text
    size = len(text.split()) * (2 if text.endswith((".", "!")) else 1)
    asked = any(label.line.text.endswith(("?", "？")) for label in path[-3:])
    carded = amount.unit and len(text) <= LONG_LINE and any(label.role == "title" for label in path[-1:])
    return not is_tabular(path) and (
        asked or (not carded and (size > SHORT_LINE or len(text) > LONG_LINE or "。" in text))
    )


def is_other_money(amount: Amount) -> bool:
    """Say whether its own words make it an old price, a saving, a threshold or part of a worked example."""
    if amount.amount < 0 or amount.line.marks & OLD or (amount.currency == PERCENT and amount.amount > LARGEST_FEE):
        return True
    if not (amount.before or amount.after):
        return False
    before, after, sentence = lower(amount.before).rstrip(" :~≈"), lower(amount.after).strip(), lower(amount.sentence)
    if amount.currency == PERCENT and words.NO_FEE.within(f"{before} {after}"):
        return True
    if words.UNCHARGED_BEFORE.within(" ".join(before.split()[-NEAR:])) or words.UNCHARGED_AFTER.opens(after):
        return True
    return sentence.endswith(("?", "？")) or words.WORKED.within(sentence) or bool(ARITHMETIC.search(sentence))


def is_charged(amount: Amount, path: Path, unit: str) -> bool:
    """Anything with a label is a price, unless that says otherwise. In a sentence, its words must say that it is."""
    metered = is_metered(amount.unit) or (is_tabular(path) and is_metered(unit))
    metered = metered or any(words.ADD_ON.within(label.line.folded) for label in path[-1:])
    if any(_is_elsewhere(label, metered) for label in path):
        return False
    if amount.currency == PERCENT:
        return _is_fee(amount, () if is_prose(amount, path) else path)
    if not amount.amount:
        return metered or is_tabular(path)
    if not is_prose(amount, path):
        return True
    before, after = " ".join(lower(amount.before).split()[-NEAR - 1 :]), " ".join(lower(amount.after).split()[:NEAR])
    listed = amount.before.rstrip().endswith(("=", ":", "–"))
    fee = words.FEE.within(lower(amount.sentence) if listed else f"{before} {after}")
    further = words.FURTHER.within(lower(f"{amount.before} {amount.terms} {after}"))
    return is_metered(unit) or fee or further or (bool(unit) and words.COSTS.within(before))


@lru_cache(maxsize=1024)
def _is_elsewhere(label: Label, metered: bool) -> bool:
    """Say whether a label is that of a competitor, an example or a result. A calculator may well show its rates."""
    text, near = label.line.folded, label.role != "section"
    if label.role in ("note", "sum", "rival"):
        return label.role == "rival" or (label.role == "sum" and not metered)
    if words.NOT_OURS.within(text) or (near and words.RIVAL.fills(text) and text != "us"):
        return True
    return not metered and (words.RECKONED.within(text) or (near and words.UNCHARGED.within(text)))


def _is_fee(amount: Amount, path: Path) -> bool:
    """Most percentages are no price, so words or a fixed part must say that this one is."""
    said = lower(f"{amount.before} {amount.terms} {amount.after}")
    if WITH_FIXED_PART.search(amount.sentence + amount.after) or words.FEE.within(said):
        return True
    labels = " ".join(label.line.folded for label in path[-3:])
    named = words.FEE.within(labels) or (is_tabular(path) and words.CHARGE.within(labels))
    return named and len(said.split()) <= NEAR and not words.NO_FEE.within(labels)


def kind_of(amount: Amount, unit: str, *, beside_plans: bool) -> Literal["usage", "addon"]:
    """Where no unit says, an amount is taken for a fixed price only if it is one or more, on a page with plans."""
    small = amount.amount * 100 % 1 or (not unit and (amount.amount < 1 or not beside_plans))
    return "usage" if amount.currency == PERCENT or small or is_metered(unit) else "addon"
