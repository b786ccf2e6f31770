"""The figures on a line that are prices, and those that may be.

A page may name its currency far away, in a picture or not at all, and a fee may be worded in any way. Such a figure
is not `sure`, so that its move is held for review: it is neither announced nor missed.
"""

import re
from collections.abc import Container, Iterator
from decimal import Decimal
from typing import NamedTuple

from tracker.extract.plans.prices import names_a_meter
from tracker.model.rates import PERCENT
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.model import PageModel
from tracker.page.money import DIGIT, HAS_SYMBOL, NUMBER, Money, parse_amount
from tracker.page.paid import is_paid

LONGEST_LINE, LONGEST_NAME = 60, 40
LARGEST_FEE = 35  # percent
NEAR = 40  # characters beside a figure that say what it is
PERCENTAGE = re.compile(r"(\d+(?:[.,]\d+)?) ?[%％]")
ALONE = re.compile(rf"(?:[A-Z] )?({NUMBER.pattern})(?: ?/.{{1,30}})?")
# The number opens the line, or follows a label. After a bare word it is a version, as in "Ubuntu 24.04".
OPENING = re.compile(rf"(?:\D.*(?:[:：=]| [-–]) ?)?(?P<number>(?>{NUMBER.pattern})) ?(?P<rest>\D.*)?")
FRACTION = re.compile(r"\d+[.,](?:\d\d?|\d{4,})|0[.,]\d+")
FINE = re.compile(r"\d+[.,]\d{2,}|0[.,]\d")  # a rating or a size seldom is
SIZE = re.compile(r"[kmgt]i?b|[kmbx×+*]\b|[×+–%％-]|v?cpu|[kmg]hz|ms\b|s\b")
FOR_ONE = re.compile(r" ?(?:/|per )")


class Figures(NamedTuple):
    found: list[Money]
    sure: bool = True


def figures_on(page: PageModel, line: Line, rates: Container[Decimal]) -> Figures:
    """A number with no currency is sure where it is among `rates`, or where words call it a price."""
    if not DIGIT.search(line.text):
        return Figures(_free_cell(page, line))
    signed = page.money_on(line)
    bare = list(_bare_numbers(page, line, alone=not signed))
    charged = bare and (any(money.amount in rates for money in bare) or _is_charge(page, line))
    found = sorted([*signed, *bare], key=lambda money: money.start) if charged else signed
    if paid := [money for money in found if is_rate(line, money) or is_paid(line.lower, money)]:
        return Figures(paid)
    return Figures(_doubtful(page, line, bare), sure=False)


def _free_cell(page: PageModel, line: Line) -> list[Money]:
    cell = page.cell_of(line) if words.GRATIS.fills(line.folded) else None
    return [Money(Decimal(0), None, 0, len(line.text))] if cell and cell.row_heads else []


def _doubtful(page: PageModel, line: Line, bare: list[Money]) -> list[Money]:
    shares = [money for money in bare if money.currency == PERCENT and _may_be_fee(page, line, money)]
    return shares if shares or page.money_on(line) else [*_opening_number(page, line)] or _credits(line)


def is_rate(line: Line, money: Money) -> bool:
    """No saving, gift or total runs to fractions of a cent, or is given by the gigabyte. A question may quote one."""
    after = line.lower[money.end : money.end + NEAR]
    if FOR_ONE.match(after) and names_a_meter(after):
        return not words.UNPAID_BEFORE.within(line.lower[: money.start][-NEAR // 4 :])
    return bool(money.amount > 0 and money.amount * 100 % 1)


def _bare_numbers(page: PageModel, line: Line, *, alone: bool) -> Iterator[Money]:
    """Yield a line's percentages, or the one number that it consists of."""
    figure = ALONE.fullmatch(line.text) if alone else None
    for number in [figure] if figure else PERCENTAGE.finditer(line.text):
        if (amount := parse_amount(number[1], page.currency, page.decimal_mark)) is not None:
            yield Money(amount, page.currency if figure else PERCENT, number.start(), number.end(1 if figure else 0))


def _is_charge(page: PageModel, line: Line) -> bool:
    """Look at a cell's heads, or else at a percentage's own words and neighbours."""
    if not (page.cell_of(line) or "%" in line.text):
        return "price" in line.element.get("class", "")
    said = _with_surroundings(page, line)
    return bool(words.PRICED.within(said) or HAS_SYMBOL.search(said)) and not words.NO_FEE.within(said)


def _with_surroundings(page: PageModel, line: Line) -> str:
    if len(line.text) >= LONGEST_NAME:
        return line.lower
    if cell := page.cell_of(line):
        return " ".join([line.text, *(head.text for head in (*cell.row_heads, *cell.column_heads))]).lower()
    near = page.lines[max(0, line.index - 2) : line.index + 2]
    return " ".join([line.lower, *(other.lower for other in near if len(other.text) < LONGEST_NAME)])


def _may_be_fee(page: PageModel, line: Line, share: Money) -> bool:
    """Any small percentage may be, unless the words beside it make it a saving, a tax or a boast."""
    beside = line.lower[max(0, share.start - NEAR) : share.end + NEAR]
    said = _with_surroundings(page, line) if len(line.text) < LONGEST_NAME // 4 else beside
    return 0 < share.amount <= LARGEST_FEE and not (words.NO_FEE.within(said) or words.BARGAINS.within(said))


def _credits(line: Line) -> list[Money]:
    """Return what a thing costs in the vendor's own credits."""
    spent = words.CREDITS_SPENT.pattern.search(line.lower) if words.CREDITS.within(line.lower) else None
    number = NUMBER.search(line.text, *spent.span()) if spent else None
    amount = parse_amount(number[0]) if number else None
    return [Money(amount, None, *number.span())] if number and amount else []


def _opening_number(page: PageModel, line: Line) -> Iterator[Money]:
    found = OPENING.fullmatch(line.lower) if len(line.text) <= LONGEST_LINE else None
    if found and not SIZE.match(rest := found["rest"] or ""):
        amount = parse_amount(found["number"], None, page.decimal_mark or ".")
        if amount and _may_be_price(page, line, found["number"], rest):
            yield Money(amount, None, *found.span("number"))


def _may_be_price(page: PageModel, line: Line, number: str, rest: str) -> bool:
    cell = page.cell_of(line)
    heads = " ".join(head.text for head in (*cell.row_heads, *cell.column_heads)).lower() if cell else ""
    if words.NO_FEE.within(f"{heads} {line.lower}"):
        return False
    if cell and words.CHARGE.within(" ".join(head.text for head in cell.column_heads).lower()):
        return True
    for_each = "/" in rest or words.PER_UNIT.within(rest)
    if not FRACTION.fullmatch(number) or (words.METER.opens(rest) and not for_each):
        return False
    return bool(cell or FINE.fullmatch(number) or (for_each and not rest.lstrip("/ ")[:1].isdigit()))
