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

LARGEST = {PERCENT: 35, "USD": 10**6 - 1, "EUR": 10**6 - 1, "GBP": 10**6 - 1}  # more is a statistic
SHORT_LINE, LONG_LINE = 12, 100  # words, and characters; more make a sentence
NEAR = 4  # words beside an amount that say what it is
ARITHMETIC = re.compile(r"[×*].{1,60}=|\w (?:[×*]|x(?= [$€£]| \d+ mo)) [$€£]?\.?\d")
ADDED_UP = re.compile(r"% ?\+ ?\S{0,3} ?\d|\+ ?[\d.,]+ ?%")


def is_prose(amount: Amount, path: Path) -> bool:
    """Say whether an amount stands in the answer to a question, or in a sentence that is not the line of a card."""
    text = amount.line.text
    if is_tabular(path):
        return False
    asked = [label for label in path[-3:] if words.QUESTION.within(label.line.folded)]
    if amount.unit and len(text) <= LONG_LINE and path and path[-1].role == "title" and path[-1] not in asked:
        return False
    size = len(text.split()) * (2 if text[-1] in ".!" else 1)
    return bool(asked) or len(text) > LONG_LINE or "。" in text or size > SHORT_LINE


def is_other_money(amount: Amount) -> bool:
    """Say whether its own words make it an old price, a saving, a threshold or part of a worked example."""
    if not 0 <= amount.amount <= LARGEST.get(amount.currency or "", amount.amount) or amount.line.marks & OLD:
        return True
    if not (amount.before or amount.after or "=" in amount.sentence):
        return False
    before, after = _beside(amount)
    if amount.currency == PERCENT:
        other = words.NO_FEE.within(lower(f"{amount.before} {amount.after}"))
    else:
        other = not is_metered(amount.unit) and (words.UNCHARGED_AFTER.opens(after) or words.INTRO.within(after))
    sentence = lower(amount.sentence)
    worked = sentence.endswith(("?", "？")) or words.WORKED.within(sentence) or ARITHMETIC.search(sentence)
    return bool(other or worked or _follows_other_words(amount, before))


def _follows_other_words(amount: Amount, before: str) -> bool:
    """A verb of cost ends what bears on a metered amount: "anything over this value is charged at"."""
    said = words.COSTS.pattern.split(before)[-1] if is_metered(amount.unit) and words.COSTS.within(before) else before
    caption = lower(amount.before).rstrip().endswith(":") and not amount.unit  # it is judged as a label would be
    return words.UNCHARGED_BEFORE.within(said) or (caption and words.UNCHARGED.within(before))


def _beside(amount: Amount) -> tuple[str, str]:
    before, after = lower(amount.before).rstrip(" :~≈").split(), lower(amount.after).split()
    return " ".join(before[-NEAR:]), " ".join(after[:NEAR])


def is_charged(amount: Amount, path: Path, unit: str) -> bool:
    """Anything with a label is a price, unless that says otherwise. In a sentence, its words must say that it is."""
    tabular, prose = is_tabular(path), is_prose(amount, path)
    metered = is_metered(unit if tabular else amount.unit)
    sure = metered or any(words.ADD_ON.within(label.line.folded) for label in path[-1:])
    if any(_is_elsewhere(label, sure) for label in path):
        return False
    if amount.currency == PERCENT:
        return _is_fee(amount, () if prose else path)
    if not amount.amount:
        return metered or tabular
    return _is_stated(amount, unit) if prose else bool(unit) or not _is_captioned(amount, path)


def _is_stated(amount: Amount, unit: str) -> bool:
    before, after = _beside(amount)
    if ADDED_UP.search(amount.sentence):
        return True
    listed = amount.before.rstrip().endswith(("=", ":", "–"))
    fee = words.FEE.within(lower(amount.sentence) if listed else f"{before} {after}")
    further = words.FURTHER.within(lower(f"{amount.before} {amount.terms} {after}"))
    said = words.COSTS.within(before) or amount.before.rstrip().endswith((":", "："))
    return is_metered(unit) or fee or further or (bool(unit) and said)


def _is_captioned(amount: Amount, path: Path) -> bool:
    """A figure that its caption goes on from is a statistic: "$40,000", "paid to creators"."""
    captions = (label.line for label in path[-1:] if label.line.index > amount.line.index)
    return any(line.text[0].islower() and not words.FEE.within(line.folded) for line in captions)


@lru_cache(maxsize=1024)
def _is_elsewhere(label: Label, sure: bool) -> bool:
    """Say whether a label is that of a competitor, an example or a result. A calculator may show `sure` rates too."""
    text, near = label.line.folded, label.role != "section"
    if label.role in ("note", "sum"):
        return label.role == "sum" and not sure
    if words.NOT_OURS.within(text) or (label.role in ("column", "title") and words.THEM.fills(text)):
        return True
    return not sure and (words.RECKONED.within(text) or (near and words.UNCHARGED.within(text)))


def _is_fee(amount: Amount, path: Path) -> bool:
    """Most percentages are no price. Its words or labels must say that this one is, or it must be small and exact."""
    said = lower(f"{amount.before} {amount.terms} {amount.after}")
    if ADDED_UP.search(amount.sentence + amount.after) or words.SHARE_OF.within(said):
        return True
    near = [label for label in path if label.role in ("row", "column")] or path[-3:]
    labels = " ".join(label.line.folded for label in near)
    named = any(words.FEE.within(label.line.folded) for label in path[-3:]) or (
        is_tabular(path) and words.CHARGE.within(labels)
    )
    exact = bool(path) and amount.amount < 10 and "." in str(amount.amount)
    return (named or exact) and len(said.split()) <= NEAR and not words.NO_FEE.within(labels)


def kind_of(amount: Amount, unit: str, *, beside_plans: bool) -> Literal["usage", "addon"]:
    """Where no unit says, an amount is taken for a fixed price only if it is one or more, on a page with plans."""
    small = amount.amount * 100 % 1 or (not unit and (amount.amount < 1 or not beside_plans))
    return "usage" if amount.currency == PERCENT or small or is_metered(unit) else "addon"
