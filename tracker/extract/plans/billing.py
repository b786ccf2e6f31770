"""What a page's toggles and attributes say where its words do not: monthly or annual, and for which region."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.extract.plans.prices import Mention
from tracker.extract.plans.terms import SIDES, period_in, spare_words
from tracker.model.money import Billing, Period
from tracker.page import words
from tracker.page.language import custom
from tracker.page.lines import Line
from tracker.page.marks import HEADING, SELECTED, spelled
from tracker.page.money import parse_amount
from tracker.page.signs import CODES, CROWNS, DOLLARS, YEN

LOOK_UP = 12  # ancestors of a price that may name its side
NAMING = ("class", "id", "x-show", "v-if", "v-show", "aria-labelledby")
SIDED = re.compile(r"month|year|an+u[ae]l|mens|yr", re.I)
REGIONAL = re.compile(r"region|countr|currenc|locale|market\b|geo\b", re.I)
CURRENCY = re.compile(r"(?:^| |=|(?:price|cur)[a-z]*[-_]+)([a-z]{3})(?= |$)|(?:region|country)[-=]([a-z]{2})\b", re.I)
NO_PRICE = re.compile(r"sav|discount|\bid\b|old|original")
TERNARY = re.compile(r"([^?]{1,60})\? *['\"`]?\D?([\d.,]+)['\"`]? *: *['\"`]?\D?([\d.,]+)")


class Toggle(NamedTuple):
    """What the page says of all its prices."""

    exists: bool = False
    side: Billing | None = None  # the side that is shown
    per: Period | None = None  # "All prices are per month"


@lru_cache(maxsize=1024)
def side_in(text: str) -> Billing | None:
    """Return the side that a text names, unless it names both."""
    sides = [side for side, phrases in SIDES if phrases.within(text)]
    return sides[0] if len(sides) == 1 else None


def _named_around(line: Line) -> Iterator[str]:
    """Yield what each element around a line is called, innermost first."""
    for element in (line.element, *islice(line.element.iterancestors(), LOOK_UP - 1)):
        if element.tag == "body":
            break
        yield _called(*element.items())


@lru_cache(maxsize=256)  # a card's prices have the same elements around them
def _called(*attributes: tuple[str, str]) -> str:
    named = (pair for pair in attributes if pair[0] in NAMING or pair[0].startswith("data-"))
    return " ".join(f"{name}={value}" if REGIONAL.search(name) else value for name, value in named if len(value) < 200)


def side_of(line: Line) -> Billing | None:
    """Return the side of the toggle that the attributes around a price put it on."""
    return next(filter(None, map(_side_named, _named_around(line))), None)


@lru_cache(maxsize=256)
def _side_named(said: str) -> Billing | None:
    return _side_in_code(said) if SIDED.search(said) else None


def is_regional(line: Line) -> bool:
    return any(map(REGIONAL.search, _named_around(line)))


def in_its_currency(mention: Mention) -> Mention:
    """Let the attributes around a price say which `$`, `kr` or `¥` it is: `class="price-cad"`, `data-region="au"`."""
    fellows = next((group for group in (DOLLARS, CROWNS, YEN) if group[0] == mention.currency), ())
    for said in _named_around(mention.line) if fellows and "US" not in mention.line.text else ():
        for named in _currencies_named(said):
            if named and named in fellows:
                return replace(mention, currency=named)
    return mention


@lru_cache(maxsize=256)
def _currencies_named(said: str) -> list[str | None]:
    return [code.upper() or custom(words.DOLLAR, f"en-{region.lower()}") for code, region in CURRENCY.findall(said)]


def find_toggle(lines: list[Line], below: list[Line]) -> Toggle:
    """Read the lines above the plans, and the notes below them."""
    labels = [(side, line) for line in lines if (side := side_labelled(line))]
    notes = (line.folded for line in lines + below if len(line.folded) < 120 and words.ALL_PRICES.within(line.folded))
    per = next(filter(None, map(period_in, notes)), None)
    if len({side for side, _ in labels}) == 2:
        return Toggle(True, _shown_side(labels), per)
    once = any(line.marks & HEADING and words.PAID_ONCE.within(line.folded) for line in lines)
    return Toggle(per=per or ("once" if once else None))


def side_labelled(line: Line) -> Billing | None:
    """Return the side of a toggle that a line is the label of, as "Yearly (save 20%)" is."""
    text = line.folded
    if len(text) >= 40 or text.startswith(("/", "per ")) or not (side := side_in(re.split(r"[(\d]", text)[0])):
        return None
    return side if spare_words(words.BADGE.strip(text.partition("(")[0])) <= 2 else None


def _shown_side(labels: list[tuple[Billing, Line]]) -> Billing | None:
    selected = {side for side, line in labels if line.marks & SELECTED}
    return selected.pop() if len(selected) == 1 else _switched(labels)


def both_sides(mention: Mention, toggle: Toggle) -> list[Mention]:
    """Return both sides of a price that keeps them in attributes: `data-monthly="10" data-annual="8"`."""
    for element in _holders(mention):
        amounts = {side: amount for side, text in _stored(element) if (amount := parse_amount(text, mention.currency))}
        if toggle.exists and len(amounts) == 1 and mention.amount not in amounts.values():
            amounts["monthly" if "annually" in amounts else "annually"] = mention.amount
        if len(amounts) == 2 and mention.amount in amounts.values():
            total = amounts["annually"] > 5 * amounts["monthly"]
            return [
                replace(mention, amount=amount, billed=side, per="year" if total and side == "annually" else "month")
                for side, amount in amounts.items()
            ]
    return [mention]


def other_currencies(mention: Mention) -> list[Mention]:
    """Return a price in each currency that its attributes hold: `data-usd="10" data-price-eur="9"`."""
    for element in _holders(mention):
        coded = {name.rpartition("-")[2].upper(): text for name, text in element.items() if name.startswith("data-")}
        amounts = {code: amount for code in coded if code in CODES and (amount := parse_amount(coded[code], code))}
        if amounts.get(mention.currency or "") == mention.amount:
            return [replace(mention, amount=amount, currency=code) for code, amount in amounts.items()]
    return [mention]


def _holders(mention: Mention) -> tuple[HtmlElement, ...]:
    """The sign and the digits may each have a box of their own."""
    outer = mention.line.box.element
    around = (*islice(outer.iter(), 12), *mention.line.elements[:4], *islice(outer.iterancestors(), 3))
    return () if mention.former else around


def _stored(element: HtmlElement) -> Iterator[tuple[Billing, str]]:
    for name, value in element.items():
        if name == "x-text" and (choice := TERNARY.match(value)) and (side := _side_in_code(choice[1])):
            yield side, choice[2]
            yield ("monthly" if side == "annually" else "annually"), choice[3]
        elif (
            name.startswith("data-")
            and len(value) < 24
            and not NO_PRICE.search(name)
            and (side := side_in(spelled(name)))
        ):
            yield side, value


def _side_in_code(code: str) -> Billing | None:
    side = side_in(spelled(code))
    if side and re.search(r"![\w=]", code):  # x-show="!annual"
        return "monthly" if side == "annually" else "annually"
    return side


def _switched(labels: list[tuple[Billing, Line]]) -> Billing | None:
    """A switch between two labels is on the second when it is checked."""
    for (first, left), (second, _) in pairwise(labels):
        between = next(left.box.element.itersiblings(), None)
        for part in () if between is None or first == second else islice(between.iter(), 8):
            if part.get("type") == "checkbox" or part.get("role") == "switch":
                return second if part.get("checked") is not None or part.get("aria-checked") == "true" else first
    return None
