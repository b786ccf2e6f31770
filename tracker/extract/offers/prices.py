"""The price that the visible page asks for its main product, among all the amounts that it shows."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, takewhile
from typing import NamedTuple

from tracker.extract.money import Money, find_money, parse_amount
from tracker.extract.offers import words
from tracker.extract.offers.layout import Layout, Line, Place, names

PLAUSIBLE = 1.5  # the least score of a price that is taken where no markup gives one
CONVINCING = 4.5  # and of one that overrules the markup
BESIDE = 4  # lines between a price and its list price or its shipping
NEAR_BUTTON = 15
RIVAL_WITHIN = 2  # of the best score
MAX_AMOUNTS = 150
BARE_NUMBER = re.compile(
    r"(?:[^\d:]{3,16}: ?)?([^\d\s]{1,3})? ?(\d[\d., ]{0,14}?)(?:,-)? ?([^\d\s.,][^\d\s]{0,2}?)?\.?(?: \([^\d]*\))?"
)


class Shown(NamedTuple):
    """An amount on the page. `role` says what it is; `score`, how like the main product's price it looks."""

    amount: Decimal
    currency: str | None
    line: Line
    role: str  # price, former or other
    score: float
    marked: bool  # the markup or a label calls it a price


def amounts(layout: Layout, buttons: list[Line], currency: str | None) -> list[Shown]:
    """Return the amounts of the page's main part, the likeliest price first."""
    found = list(islice(_amounts(layout, buttons, currency), MAX_AMOUNTS))
    # A page repeats its own price, in the buy box or a sticky bar.
    repeats = Counter(shown.amount for shown in found if shown.role == "price" and shown.marked)
    # Of two amounts with no words about them, a style sheet that we do not see has struck the higher.
    plain = {shown.line.number: shown.amount for shown in found if shown.role == "price" and _stands_alone(shown.line)}
    outbid = {number for number, amount in plain.items() if amount / 3 < plain.get(number + 1, amount) < amount}
    found = [
        shown._replace(score=shown.score + 0.5 * ((repeats[shown.amount] > 1) - (shown.line.number in outbid)))
        for shown in found
    ]
    return sorted(found, key=lambda shown: -shown.score)


def is_sole(layout: Layout, price: Shown, shown: list[Shown]) -> bool:
    """Say whether a price stands by the title with few rivals, unlike those of a home page or a price list."""
    rivals = {other.amount for other in shown if other.role == "price" and other.score > price.score - RIVAL_WITHIN}
    return price.marked and layout.distance(price.line) <= NEAR_BUTTON and len(rivals) <= 2


def _stands_alone(line: Line) -> bool:
    return sum(map(str.isalpha, line.text)) <= len("USD")


def list_price(price: Shown, shown: list[Shown]) -> Decimal | None:
    former = (other for other in shown if other.role == "former" and other.amount > price.amount)
    return next((other.amount for other in former if abs(other.line.number - price.line.number) <= BESIDE), None)


def shipping(layout: Layout, price: Shown) -> Decimal | None:
    """Return a charge stated beside the price. "Free over $50" is a condition, and leaves it unknown."""
    for line in layout.lines[price.line.number : price.line.number + 2 * BESIDE]:
        if layout.place(line.element()) & (Place.ELSEWHERE | Place.HIDDEN):
            continue
        money = [each for each in find_money(line.text, price.currency) if each.currency == price.currency]
        rest = line.text[money.pop(0).end :] if line is price.line and money else line.text
        if words.FREE_SHIPPING.search(rest) and not re.match(r"(?i)(?:on|over|for|from|ab|dès)\b", layout.after(line)):
            return Decimal(0)
        if len(money) == 1 and words.PAID_SHIPPING.search(rest.replace(line.text[money[0].start : money[0].end], "§")):
            return money[0].amount
    return None


def _amounts(layout: Layout, buttons: list[Line], currency: str | None) -> Iterator[Shown]:
    language = (layout.root.get("lang") or "").lower().replace("_", "-")
    expected = currency or words.HOME_CURRENCY.get(language) or words.HOME_CURRENCY.get(language[:2])
    for line in layout.nearby:
        if not re.search(r"\d", line.text):
            continue
        found = [_retail(money) for money in find_money(line.text, expected)] or _bare(line, currency)
        for index, money in enumerate(found):
            start = found[index - 1].end if index else 0
            end = found[index + 1].start if index + 1 < len(found) else None
            around = line.text[start : money.start], line.text[money.end : end]
            if money.amount > 0 and (shown := _judge(layout, line, money, around, buttons)):
                yield shown


def _retail(money: Money) -> Money:
    """No shop asks for a tenth of a cent: `$3.499` is thousands, of some peso that the page does not name."""
    if money.amount.as_tuple().exponent == -3 and 1 <= money.amount < 1000:
        return money._replace(amount=money.amount * 1000, currency=None if money.currency == "USD" else money.currency)
    return money


def _bare(line: Line, currency: str | None) -> list[Money]:
    """Read a number that has a local sign, or that has none but is marked as a price."""
    if not (found := BARE_NUMBER.fullmatch(line.text)):
        return []
    sign = (found[1] or found[3] or "").lower()
    if sign:
        known, currency = sign in words.LOCAL_SIGNS, words.LOCAL_SIGNS.get(sign) or currency
    else:
        known = bool(re.search(r"[.,]\d\d$", found[2])) and "price" in names(line.element(found.start(2)))
    amount = parse_amount(found[2], currency) if known else None
    return [] if amount is None else [Money(amount, currency, found.start(2), found.end(3 if found[3] else 2))]


def _judge(layout: Layout, line: Line, money: Money, around: tuple[str, str], buttons: list[Line]) -> Shown | None:
    digit = next(offset for offset in range(money.start, money.end) if line.text[offset].isdigit())
    element = line.element(digit)
    place = layout.place(element)
    if Place.ELSEWHERE in place:
        return None
    wrappers = takewhile(lambda each: each not in layout.spine, islice(element.iterancestors(), 3))
    own, *outer = map(names, (element, *wrappers))
    close = " | ".join((own, *outer[:1]))
    before, after = around
    label = before if before.strip() or len(layout.before(line)) > 24 else _label(layout.before(line))
    dated = Place.FORMER in place or words.FORMER.search(label)
    if words.PAST_PRICE.search(before or _caption(layout, line)):
        role = "other"
    elif Place.STRUCK in place or (dated and _has_successor(layout, line, money)):
        role = "former"
    elif words.OTHER_BEFORE.search(label) or words.OTHER_AFTER.match(after) or words.OTHER_PRICE.search(close):
        role = "other"
    else:
        role = "price"
    marked = bool(words.PRICE_LABEL.match(label)) or any(words.PRICE.search(called) for called in (own, *outer))
    evidence = (
        (3, True),
        (2, marked),
        (0.7, marked and words.CURRENT_PRICE.search(close)),
        (1, any(abs(button.number - line.number) <= NEAR_BUTTON for button in buttons)),
        (1, len(before + after) <= 12),
        (-2, len(line.text) > 70 and money.start > 0 and line.number != layout.origin),
        (-2.5, Place.HIDDEN in place),
        (-1.5, Place.LINK in place),
        (-1.5, Place.ASIDE in place),
        (-1, Place.CHOICE in place),
    )
    score = sum(weight for weight, holds in evidence if holds) - 0.7 * math.log2(1 + layout.distance(line) / 2)
    return Shown(money.amount, money.currency, line, role, score, marked)


def _caption(layout: Layout, line: Line) -> str:
    """Return the line above, unless it has an amount of its own to speak of."""
    return "" if find_money(layout.before(line)) else layout.before(line)


def _label(text: str) -> str:
    """Return the line above an amount if it names that amount, as in a table's row."""
    return text if text.endswith(":") or (len(text.split()) <= 2 and not re.search(r"(?i)\d|free|\+", text)) else ""


def _has_successor(layout: Layout, line: Line, money: Money) -> bool:
    """Say whether a lower amount stands near. Without one, "Regular price" is simply the price."""
    lines = layout.lines[max(0, line.number - BESIDE) : line.number + BESIDE + 1]
    return any(
        0 < other.amount < money.amount
        and not words.OTHER_BEFORE.search(near.text[: other.start])
        and not words.OTHER_AFTER.match(near.text, other.end)
        for near in lines
        if len(near.text) < 200 and not words.WITHOUT_TAX.search(near.text)
        for other in find_money(near.text, money.currency)
    )
