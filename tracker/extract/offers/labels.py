"""The words that say what an amount is, whether they stand before it, after it, above it or below it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from tracker.extract.offers.layout import Layout
from tracker.page import words
from tracker.page.lines import Line, lower
from tracker.page.marks import CLICKABLE, HIDDEN
from tracker.page.money import DIGIT, Money, has_sign

Meaning = Literal["price", "former", "unit", "other", "unknown"]
Stands = Literal["own", "tied", "near"]

LONGEST_LABEL = 40
LONGEST_RUN = 4  # pairs of an amount and its label
LETTERS = re.compile(r"[^\W\d_]")
PRICE_LABEL = re.compile(rf"\W*(?:[^\W\d]+[ -]){{0,3}}{words.THE_PRICE.source}(?:\W+[^\W\d]+){{0,3}}\W*")
FORMER_LABEL = re.compile(rf"{words.FORMER.source}\W*$")
OTHER_BEFORE = re.compile(rf"{words.OTHER_BEFORE.source}[\s:.~]*$")
OTHER_AFTER = re.compile(rf"[\s*]*{words.OTHER_AFTER.source}")
UNIT_AFTER = re.compile(rf"[\s*.]*{words.PER.source}[\d.,]* ?{words.OTHER_UNIT.source}")
UNIT_BEFORE = re.compile(
    rf"(?:{words.THE_PRICE.source} ?{words.PER.source}|^\W*(?=.*=))[\d.,]* ?{words.OTHER_UNIT.source}\W*$"
)
PERIOD_AFTER = re.compile(rf"[\s*.]*{words.PERIOD_AFTER.source}")
REMARK = re.compile(r"[(|·•,;]|\s[-–—]\s")  # words beyond one of these are no longer about the amount


class Label(NamedTuple):
    """`meaning` is None where the words only qualify a price: "from", "incl. VAT".

    `stands` says how surely the words are the amount's: on its own line, tied to it by a box or a colon, or just near.
    """

    text: str
    meaning: Meaning | None
    stands: Stands


def labels_on(layout: Layout, line: Line, found: list[Money]) -> list[Label]:
    """Return a label for each of a line's amounts."""
    edges = [0, *(edge for money in found for edge in (money.start, money.end)), len(line.text)]
    gaps = [line.lower[edges[n] : edges[n + 1]] for n in range(0, len(edges), 2)]
    # Words between two amounts are the second's, unless the line opens with an amount and ends with a label.
    trailing = not LETTERS.search(gaps[0]) and _meaning("", gaps[-1], trailing=True) in ("price", "former")
    gaps[0] = gaps[0].replace(lower(layout.title), "")  # a product's own name is no label
    labels: list[Label] = []
    for index, (before, after) in enumerate(pairwise(gaps)):
        if index and before.strip() in ("-", "–"):
            labels.append(labels[-1])  # a range has one label
            continue
        if index and (terms := PERIOD_AFTER.match(before) or OTHER_AFTER.match(before)):
            before = before[terms.end() :]  # they are those of the amount before
        labels.append(_own("" if trailing else before, after, trailing=trailing or index == len(found) - 1))
    if labels[0].meaning in (None, "unknown") and len(gaps[0].split()) <= 2:
        labels[0] = _beside(layout, line, labels[0])
    return labels


def _own(before: str, after: str, *, trailing: bool) -> Label:
    """Words further on in the line may be only a slogan, as "great value" is."""
    meaning = _meaning(before, after, trailing=trailing)
    remark = meaning == "other" and _meaning(before, after, trailing=False) != "other"
    return Label(f"{before} {after * trailing}".strip(), meaning, "tied" if remark else "own")


def _meaning(before: str, after: str, *, trailing: bool) -> Meaning | None:
    """Some words say what an amount is from one side only. `trailing`: the rest of `after` is this amount's too."""
    if PERIOD_AFTER.match(after):
        return "other"
    if UNIT_AFTER.match(after) or UNIT_BEFORE.search(before):
        return "unit"
    lead = REMARK.split(before.rstrip(" (-–—.,"))[-1][-LONGEST_LABEL:]
    tail = REMARK.split(after.lstrip(" (*"))[0][:LONGEST_LABEL] * trailing
    if words.PAST_PRICE.within(f"{before} {tail}") or OTHER_AFTER.match(after):
        return "other"
    if OTHER_BEFORE.search(words.FREE_SHIPPING.strip(before)) or words.OTHER_LABEL.within(lead):
        return "other"
    return _named(lead, tail)


def _named(lead: str, tail: str) -> Meaning | None:
    if FORMER_LABEL.search(lead):
        return "former"
    if PRICE_LABEL.fullmatch(lead):
        return "price"
    if words.OTHER_PRICE.within(tail):
        return "other"
    if words.FORMER.fills(tail.strip(" )*.")):
        return "former"
    if PRICE_LABEL.fullmatch(tail):
        return "price"
    return None if is_plain(f"{lead} {tail}") else "unknown"


def is_plain(text: str) -> bool:
    """Say whether a text has no words but those that leave a price the price."""
    return not LETTERS.search(words.QUALIFIES.strip(text))


def _beside(layout: Layout, line: Line, own: Label) -> Label:
    """Return the most telling of the labels around an amount. Unknown words count only with a colon."""
    telling = (each for each in _around(layout, line) if each.meaning != "unknown" or each.text.endswith(":"))
    best = min(telling, key=lambda each: (each.meaning in (None, "unknown"), each.stands == "near"), default=own)
    return own if own.text and best.meaning in (None, "unknown") else best


def _around(layout: Layout, line: Line) -> Iterator[Label]:
    """Yield the line below an amount and the one above, where they are its own, and its column's head."""
    if (below := _neighbour(layout, line, 1)) and (stands := _owns_below(layout, line, below)):
        # With a capital, "Delivery" under a price is a remark, and no more of the price's own phrase.
        terms = below.lower if not below.text[0].isupper() or _goes_on(below) else f"({below.lower}"
        yield Label(below.lower, _meaning("", terms, trailing=True), stands)
    if (above := _neighbour(layout, line, -1)) and (stands := _owns_above(layout, line, above)):
        yield Label(above.lower, _meaning(above.lower, "", trailing=False), stands)
    if (cell := layout.page.cell_of(line)) and line in cell.lines[:1]:
        heads = (head.lines[0].lower for head in cell.column_heads if len(head.lines) == 1)
        yield from (Label(head, _meaning(head, "", trailing=False), "tied") for head in heads if not DIGIT.search(head))


def _neighbour(layout: Layout, line: Line, step: int) -> Line | None:
    """Return the line above or below, if it could be a label: a few words, with no amount of their own."""
    index = line.index + step
    if not 0 <= index < len(layout.lines) or index == layout.origin:
        return None
    other = layout.lines[index]
    short = len(other.text) <= LONGEST_LABEL or words.PAST_PRICE.within(other.lower)
    if not short or has_sign(other.text) or (other.marks ^ line.marks) & (HIDDEN | CLICKABLE):
        return None
    return other if LETTERS.search(other.text) and not words.GRATIS.within(other.lower) else None


def _owns_above(layout: Layout, line: Line, above: Line) -> Stands | None:
    pull = _pull(layout, above, line)
    if above.text.endswith(":") or (pull >= 0 and words.PAST_PRICE.within(above.lower)):
        return "own"
    if pull < 0 or (not pull and _follows_its_amount(layout, above)):
        return None
    return "tied" if pull or above.element.tag == "dt" else "near"


def _owns_below(layout: Layout, line: Line, below: Line) -> Stands | None:
    pull = _pull(layout, below, line)
    if pull < 0 or below.text.endswith(":") or not (pull or _follows_its_amount(layout, below)):
        return None
    if _goes_on(below):
        return "own"
    # A price shares its box with many a line that is no label, such as "Finance available".
    return "tied" if _span(line, below) == 2 and not DIGIT.search(below.text) else None if pull else "near"


def _goes_on(line: Line) -> bool:
    """Say whether a line is only the terms of the amount above it: "per month"."""
    terms = PERIOD_AFTER.match(line.lower) or UNIT_AFTER.match(line.lower)
    return terms is not None and not (line.text[0].isupper() and LETTERS.search(line.lower, terms.end()))


def _pull(layout: Layout, label: Line, line: Line) -> int:
    """Return how much smaller a label's box with an amount is than its box with the line on its other side."""
    other = 2 * label.index - line.index
    return _span(label, layout.lines[other]) - _span(label, line) if 0 <= other < len(layout.lines) else 0


def _span(one: Line, other: Line) -> int:
    """Count the lines of the smallest box that holds both."""
    return next((box.end - box.start for box in one.box.ancestors() if box.start <= other.index < box.end), 0)


def _follows_its_amount(layout: Layout, label: Line) -> bool:
    """Where amounts and labels take turns in one box, see whether the run ends with a label and opens with none."""

    def is_label(index: int) -> bool:
        text = layout.lines[index].lower if 0 <= index < len(layout.lines) and index != layout.origin else ""
        known = len(text) <= LONGEST_LABEL and _meaning(text, "", trailing=False) not in (None, "unknown")
        return known and not has_sign(text)

    def is_amount(index: int) -> bool:
        return 0 <= index < len(layout.lines) and has_sign(layout.lines[index].text)

    if not is_amount(label.index - 1):
        return False
    last = label.index
    while is_amount(last + 1) and is_label(last + 2) and last < label.index + 2 * LONGEST_RUN:
        last += 2
    opens_with_label = is_label(label.index - 2) and not is_amount(label.index - 3)
    return (_goes_on(label) and not label.text[0].isupper()) or not (is_amount(last + 1) or opens_with_label)
