"""The words that qualify a price: its period and its billing, and the lines on which they stand."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import TypeVar

from tracker.model.money import Billing, Period
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import HIDDEN, SELECTED, SIDE
from tracker.page.money import DIGIT, has_sign

MAX_TERM_LINES = 4  # that follow an amount: "USD", "per user", "per month", "billed annually"
PERIODS: tuple[tuple[Period, words.Phrases], ...] = (
    ("quarter", words.QUARTER),
    ("month", words.MONTH),
    ("year", words.YEAR),
    ("once", words.ONCE),
)
BILLINGS: tuple[tuple[Billing, words.Phrases], ...] = (
    ("annually", words.BILLED_ANNUALLY),
    ("monthly", words.BILLED_MONTHLY),
)
SIDES: tuple[tuple[Billing, words.Phrases], ...] = (("annually", words.ANNUAL_SIDE), ("monthly", words.MONTHLY_SIDE))
PER = ("/", "per ")
UNIT_AFTER = re.compile(r"/ ?(?:mo|month|yr|year|1[km] \w+)$")
WORD = re.compile(r"[^\W\d_]{1,12}")
RUN = re.compile(rf"(/ ?|per |every |每|\b)(?!1\D)(\d+)[ -]?(?:({words.MONTHS.source})|{words.YEARS.source})")
BEFORE_OTHER = re.compile(r"([^\d$€£]{4,60}?)(?: ?[(,;·]| or) ?(?:or )?[$€£]\d")
RUNS = {"3": " quarter ", "12": " year "}
T = TypeVar("T")


@lru_cache(maxsize=8192)  # the plans and then the price lines ask it of each label in a long list
def is_terms(text: str) -> bool:
    """Say whether a line only qualifies a price, as "per user, billed annually" does."""
    text = text.partition(". ")[0] if len(text) > 70 else text
    if len(text) > 70 or has_sign(text):
        return False
    if text[:1].isdigit() and not words.PER_SEAT.within(text):
        return False
    spare = spare_words(text)
    if (
        spare == 0
        or words.OPENS_WITH_TERM.opens(text)
        or (spare <= 3 and UNIT_AFTER.search(text) and not DIGIT.match(text))
    ):
        return True
    return spare <= 3 and (text.startswith(PER) or (billing_in(text) is not None and not words.GIFT.within(text)))


@lru_cache(maxsize=1024)
def spare_words(text: str) -> int:
    return len(WORD.findall(words.TERMS.strip(text)))


@lru_cache(maxsize=1024)
def billing_in(text: str) -> Billing | None:
    billing = _first(BILLINGS, text)
    return None if billing and words.ON_OFFER.within(text) else billing


@lru_cache(maxsize=1024)
def period_in(text: str) -> Period | None:
    """Return the first period named, leaving aside how often one is billed."""
    plain = words.OTHER_SPAN.strip(text)
    for _, phrases in BILLINGS:
        plain = phrases.strip(plain)
    plain = RUN.sub(lambda run: RUNS.get(run[2], " ") if run[1] and run[3] else " ", plain)
    return _first(PERIODS, plain)


def _first(table: tuple[tuple[T, words.Phrases], ...], text: str) -> T | None:
    hits = [(match.start(), n) for n, (_, phrases) in enumerate(table) if (match := phrases.pattern.search(text))]
    return table[min(hits)[1]][0] if hits else None


def _adjoin(first: Line, second: Line) -> bool:
    """Say whether two lines are children of one box, or share a small one."""
    shared = next((box for box in second.box.ancestors() if box.start <= first.index), None)
    return shared is not None and (shared is first.box.parent is second.box.parent or shared.end - shared.start <= 6)


def term_lines(lines: list[Line], position: int) -> list[Line]:
    """Return the lines after an amount that qualify it. A badge may stand between it and its period."""
    terms: list[Line] = []
    following = lines[position + 1 : position + 1 + MAX_TERM_LINES]
    for line, after in zip_longest(following, following[1:]):
        if (
            line.folded in words.PLAN_WORDS
            or line.folded.endswith(":")
            or _labels_the_next(lines, line, lines[position])
        ):
            break
        if is_terms(line.folded):
            terms.append(line)
        elif terms or not after or not after.folded.startswith(PER) or len(line.text) > 24 or has_sign(line.text):
            break
    return terms


def own_terms(price: Line, terms: list[Line]) -> list[Line]:
    """Leave out the terms of a toggle's other side, and those that contradict each other."""
    if not (terms := [term for term in terms if not _is_on_offer(term)]):
        return []
    own = [term for term in terms if _is_shown_with(term, price)]
    if not any(period_in(term.folded) for term in own):  # "/month" may be hidden on small screens only
        own = [term for term in terms if term in own or not billing_in(term.folded)]
    if len({billing_in(term.folded) for term in own} - {None}) > 1:
        return [term for term in own if not billing_in(term.folded)]
    return own


def _is_shown_with(term: Line, price: Line) -> bool:
    elsewhere = (HIDDEN | (SIDE if price.marks & SIDE else 0)) & ~price.marks
    return bool(not term.marks & elsewhere or term.marks & price.marks & SIDE)


def _is_on_offer(line: Line) -> bool:
    """Beside a switch that is off, "Annual billing" is an offer, and not the terms of the price."""
    label = line.element if line.element.tag == "label" else line.element.getparent()
    if label is None or label.tag != "label" or line.marks & SELECTED or not billing_in(line.folded):
        return False
    return any(box.get("type") == "checkbox" for box in label.iter("input"))


def shared_terms(lines: list[Line], position: int) -> str:
    """Return the start of a line that goes on to another price: "per month, billed yearly ($6 billed monthly)"."""
    if position < len(lines) and (opening := BEFORE_OTHER.match(lines[position].folded)) and is_terms(opening[1]):
        return opening[1] if period_in(opening[1]) or billing_in(opening[1]) else ""
    return ""


def lead_above(lines: list[Line], position: int) -> str:
    """Return the short line above an amount, unless it belongs to another amount or to a toggle."""
    if not position or len((lead := lines[position - 1]).folded) >= 44 or not _adjoin(lead, lines[position]):
        return ""
    earlier = lines[position - 2].text if position > 1 else ""
    taken = has_sign(earlier) if lead.folded.startswith(PER) else words.TERM_NAME.fills(earlier.lower())
    return "" if taken else lead.folded


def _labels_the_next(lines: list[Line], line: Line, price: Line) -> bool:
    """A "Yearly" belongs to the price after it, if it opens that price's box, or if labels come first here."""
    home = line.box.parent
    opens = home is not None and home is not price.box.parent and home.start == line.index
    priced = any(has_sign(after.text) for after in lines[line.index + 1 : line.index + 2])
    if opens and home and (home.element.tag == "tr" or (priced and not line.folded.startswith(PER))):
        return True
    if not words.TERM_NAME.fills(line.folded):
        return False
    around = lines[max(0, price.index - 2) : price.index]
    labelled = len(around) == 2 and words.TERM_NAME.fills(around[1].folded) and not has_sign(around[0].text)
    return (opens and not billing_in(line.folded)) or (labelled and priced)
