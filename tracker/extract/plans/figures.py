"""Numbers that may be prices, though nothing beside them names a currency.

A page may name its currency far away, in a picture or not at all. Such a number gets a price line without a name, so
that its move is held for review: it is neither announced nor missed.
"""

import re

from tracker.page import words
from tracker.page.lines import Line
from tracker.page.model import PageModel
from tracker.page.money import NUMBER, Money, parse_amount

LONGEST_LINE = 60
LARGEST_FEE = 15  # percent
# The number opens the line, or follows a label. After a bare word it is a version, as in "Ubuntu 24.04".
FIGURE = re.compile(rf"(?:\D.*(?:[:：=]| [-–]) ?)?(?P<number>(?>{NUMBER.pattern})) ?(?P<rest>\D.*)?")
FRACTION = re.compile(r"\d+[.,](?:\d\d?|\d{4,})|0[.,]\d+")
FINE = re.compile(r"\d+[.,]\d{2,}|0[.,]\d")  # a rating or a size seldom is
SIZE = re.compile(r"[kmgt]i?b|[kmbx×+*]\b|[×+–-]|v?cpu|[kmg]hz|ms\b|s\b")


def loose_figure(page: PageModel, line: Line) -> Money | None:
    found = FIGURE.fullmatch(line.lower) if len(line.text) <= LONGEST_LINE else None
    if not found or SIZE.match(rest := found["rest"] or ""):
        return None
    amount = parse_amount(found["number"], None, page.decimal_mark or ".")
    if not amount or (rest[:1] in ("%", "％") and amount > LARGEST_FEE):
        return None
    return Money(amount, None, *found.span("number")) if _may_be_price(page, line, found["number"], rest) else None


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
