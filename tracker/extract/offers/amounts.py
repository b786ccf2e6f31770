"""The amounts that a product page shows, each with the evidence that it is the main product's price."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.extract.offers.labels import Label, is_plain, labels_on
from tracker.extract.offers.layout import PRICE_NAME, Layout, Place
from tracker.extract.offers.weights import TABLE
from tracker.extract.weights import Features
from tracker.page import words
from tracker.page.lines import Line, lower
from tracker.page.marks import called
from tracker.page.money import DIGIT, NUMBER, Money, lone_amount, parse_amount

BESIDE = 4  # lines between a price and its list price or its shipping
NEAR_BUTTON = 15
MAX_AMOUNTS = 150
LONGEST_PHRASE = 70
RANGE_START = re.compile(rf"(?:^|: ?)({NUMBER.pattern}) ?[-–] ?$")
THOUSANDS_BY_POINT = re.compile(r"\$ ?([1-9]\d{0,2})\.(\d{3})")

CURRENT_PRICE_NAME = re.compile(
    r"current|final|special|\bsales?\b|\bour|\bnow\b|actual|\bmain\b|buy ?box|\bnew\b|product price|selling"
)
OTHER_PRICE_NAME = re.compile(
    r"shipping|deliver|postage|saving|\bsave\b|per unit|\bppu\b|unit price|price unit|instal+ment|eco ?tax"
    r"|monthly|financ|leasing|subscri|coupon|voucher|warrant|insur|\btier|loyalty|member|deposit|convert|approx"
)
PLACES = {"hidden": Place.HIDDEN, "in a link": Place.LINK, "in a side column": Place.ASIDE, "in a picker": Place.CHOICE}
NO_PRICE = ("called something else", "labelled as something else", "a unit price", "a former price")


class Shown(NamedTuple):
    """An amount on the page."""

    amount: Decimal
    currency: str | None
    line: Line
    written: str
    label: Label
    features: Features

    @property
    def score(self) -> float:
        return TABLE.score("price", self.features)

    @property
    def payable(self) -> bool:
        return not any(map(self.features.get, NO_PRICE))

    @property
    def marked(self) -> bool:
        return bool(self.features["marked as a price"])

    @property
    def former(self) -> bool:
        return bool(self.features["a former price"])

    @property
    def names_tax(self) -> bool:
        return words.TAX_HINT.within(self.label.text)

    def is_beside(self, other: "Shown", lines: int = BESIDE) -> bool:
        return abs(self.line.index - other.line.index) <= lines


def amounts(layout: Layout, buttons: list[Line], currency: str | None, declared: set[Decimal]) -> list[Shown]:
    """Return the amounts of the page's main part, the likeliest price first."""
    found = list(islice(_amounts(layout, buttons, currency), MAX_AMOUNTS))
    _compare(found)
    below = (each for each in found if each.line.index >= layout.origin and each.payable and each.score > 0)
    if first := next((each for each in below if not each.features["hidden"]), None):
        for each in found:
            # A declared price that no text shows is drawn by a script, most likely before the button.
            undeclared = declared and each.amount not in declared
            late = buttons and layout.origin < buttons[0].index < each.line.index
            each.features.update(_by_order(layout, each, None if late and undeclared else first, buttons))
    return sorted(found, key=lambda each: -each.score)


def _compare(found: list[Shown]) -> None:
    """Add to each amount what the others say of it. A page repeats its own price, in the buy box or a sticky bar."""
    rivals = [each for each in found if each.payable and not each.features["hidden"]]
    repeats = Counter(each.amount for each in found if each.payable and each.marked)
    for one in found:
        others = [each for each in rivals if each.amount != one.amount and one.is_beside(each, 2 * BESIDE)]
        one.features.update(_among(one, others), repeated=repeats[one.amount] > 1)


def _by_order(layout: Layout, one: Shown, first: Shown | None, buttons: list[Line]) -> Features:
    """A page gives its title, its price and its button, and then goes on to other things.

    `first` is the first amount under the title. With None, a declared price stands in for it.
    """
    if first and one.amount == first.amount:
        return {"the first under the title": True}
    between = range((first.line.index if first else layout.origin) + 1, one.line.index)
    headings = (each for each in layout.page.headings_over(one.line) if not layout.page.money_on(each))
    return {
        "past another amount and the button": any(button.index in between for button in buttons[:1]),
        "past another amount and a heading": any(heading.index in between for heading in headings),
    }


def _among(one: Shown, others: list[Shown]) -> Features:
    cheaper = [each for each in others if one.amount / 10 < each.amount < one.amount and one.is_beside(each)]
    # With no lower amount near, "Regular price" is simply the price.
    replaced = one.features.pop("called former") and any(not words.WITHOUT_TAX.within(x.label.text) for x in cheaper)
    set_apart = one.label.meaning == "other" and one.label.stands != "own"
    return {
        "a former price": one.former or replaced,
        "no other amount for its label to set it apart from": set_apart and not others,
        "the higher of two like amounts": any(_undercuts(each, one) for each in cheaper),
        "in a later row of a list": any(_is_row_above(each.line, one.line) for each in others),
        **(_of_unknown_words(one, others) if one.label.meaning == "unknown" else {}),
    }


def _undercuts(low: Shown, high: Shown) -> bool:
    """Say whether two amounts look like a price and the one before it: no words set the lower one apart."""
    meanings = low.label.meaning, high.label.meaning
    alike = meanings in ((None, None), ("unknown", "unknown"), (None, "unknown"))
    alike |= bool(low.features["labelled as the price"]) and high.label.meaning is None
    apart = low.names_tax or high.names_tax or low.features["may be labelled as something else"]
    close = low.is_beside(high, 1 if meanings == (None, None) else 2) and 3 * low.amount > high.amount
    return alike and close and not (apart or _is_row_above(high.line, low.line)) and low.currency == high.currency


def _of_unknown_words(one: Shown, others: list[Shown]) -> Features:
    plain = (each for each in others if each.label.meaning != "unknown" and one.is_beside(each))
    return {
        "another amount is labelled as the price": any(each.label.meaning == "price" for each in others),
        "a fraction of the amount beside it": any(each.amount >= Decimal("2.5") * one.amount for each in plain),
    }


def _is_row_above(other: Line, line: Line) -> bool:
    """Say whether two amounts are set alike in rows of one list, as those of quantities, sizes or sellers are."""
    if other.index >= line.index or called(other.element) != called(line.element):
        return False
    above, row = (each.element.xpath("ancestor-or-self::*[self::tr or self::li][1]") for each in (other, line))
    # Two rows alone are more often a price and the one before it.
    return bool(above and row and above != row and above[0] in (rows := row[0].xpath("../*")) and len(rows) > 2)


def _amounts(layout: Layout, buttons: list[Line], currency: str | None) -> Iterator[Shown]:
    for line in layout.nearby:
        found = _money(layout, line, currency) if DIGIT.search(line.text) else []
        if len(found) == 1:
            found = [_lowest(line, found[0])]
        elements = [_element_of(line, money) for money in found]
        if all(Place.ELSEWHERE in layout.place(element) for element in elements):
            continue
        for money, element, label in zip(found, elements, labels_on(layout, line, found), strict=True):
            if money.amount > 0 and Place.ELSEWHERE not in layout.place(element):
                features = _by_place(layout, line, element, buttons) | _by_name(layout, element, label)
                features["in a sentence"] = len(line.text) > LONGEST_PHRASE and money.start > 0 < layout.distance(line)
                yield Shown(money.amount, money.currency, line, line.text[money.start : money.end], label, features)


def _element_of(line: Line, money: Money) -> HtmlElement:
    return line.element_at(next(offset for offset in range(money.start, money.end) if line.text[offset].isdigit()))


def _by_place(layout: Layout, line: Line, element: HtmlElement, buttons: list[Line]) -> Features:
    place = layout.place(element)
    return {
        "shown": True,
        "near the buy button": any(abs(button.index - line.index) <= NEAR_BUTTON for button in buttons),
        "far from the title": math.log2(1 + layout.own_distance(line) / 2),
        "a former price": Place.STRUCK in place,
        **{name: flag in place for name, flag in PLACES.items()},
    }


def _by_name(layout: Layout, element: HtmlElement, label: Label) -> Features:
    """Return what an amount's label calls it, and the markup of its element and of those around that."""
    wrappers = takewhile(lambda each: each not in layout.spine, islice(element.iterancestors(), 3))
    own, *outer = map(called, (element, *wrappers))
    close = " | ".join((own, *outer[:1]))
    other = label.stands if label.meaning == "other" else _classed_as_other(own, close)
    # Any word may stand before "price", as "battery" does, and a "starting price" may be an auction's first.
    labelled = (
        label.meaning == "price" and is_plain(words.THE_PRICE.strip(label.text)) and not words.FROM.opens(label.text)
    )
    marked = label.meaning == "price" or any(PRICE_NAME.search(names) for names in (own, *outer))
    return {
        "marked as a price": marked,
        "labelled as the price": labelled,
        "called today's price": marked
        and bool(CURRENT_PRICE_NAME.search(f"{close} | {label.text * (label.meaning == 'price')}")),
        "no other words": label.meaning != "unknown",
        "called former": label.meaning == "former" or Place.FORMER in layout.place(element),
        "called something else": other == "own",
        "labelled as something else": other == "tied",
        "may be labelled as something else": other == "near",
        "a unit price": label.meaning == "unit",
        "without tax": label.text.endswith(":") and words.WITHOUT_TAX.fills(label.text.strip(" :")),
    }


def _classed_as_other(own: str, close: str) -> str | None:
    if not OTHER_PRICE_NAME.search(close):
        return None
    # A "unit price" is as often that of one piece.
    return "own" if not PRICE_NAME.search(own) or OTHER_PRICE_NAME.search(own.replace("unit", "")) else "near"


def _money(layout: Layout, line: Line, currency: str | None) -> list[Money]:
    """Return a line's amounts. One that stands alone needs no sure sign, and none if it is marked as a price."""
    page = layout.page
    if found := page.money_on(line):
        return (
            found
            if currency or (page.tag and page.decimal_mark in (".", "0."))
            else [_in_pesos(line, money) for money in found]
        )
    money, signed = lone_amount(line.text, currency, page.decimal_mark) or (None, False)
    return [money] if money and (signed or _is_named_a_price(layout, line, money)) else []


def _in_pesos(line: Line, money: Money) -> Money:
    """Where neither the currency nor a declared language says otherwise, `$3.499` is thousands of some peso."""
    if money.currency == "USD" and (found := THOUSANDS_BY_POINT.fullmatch(line.text, money.start, money.end)):
        return money._replace(amount=Decimal(found[1] + found[2]), currency=None)
    return money


def _is_named_a_price(layout: Layout, line: Line, money: Money) -> bool:
    # A whole number may as well be a quantity, unless it is all that its line says.
    if money.start and not re.search(r"[.,]\d\d\b", line.text[money.start : money.end]):
        return False
    label = line.lower[: money.start] or lower(layout.before(line))
    if re.search(r"\d[.,]\d\d$", line.text) and words.THE_PRICE.fills(label.strip(" :")):
        return True
    element = line.element_at(money.start)
    names = " ".join(map(called, (element, *islice(element.iterancestors(), 1))))
    return "price" in names and not re.search(r"qty|quantity|count|percent|rating|review|points", names)


def _lowest(line: Line, money: Money) -> Money:
    """Return the start of a range that has its sign only at the end: `10 – 20 €`."""
    start = RANGE_START.search(line.text[: money.start]) if line.text[money.start].isdigit() else None
    low = start and parse_amount(start[1], money.currency)
    if start and low and money.amount / 5 < low < money.amount:
        return money._replace(amount=low, start=start.start(1))
    return money
