"""Numbers with no sign of their own, which a column's head or a note makes money."""

import re
from collections.abc import Iterator
from functools import cache

from tracker.extract.rates.units import SIGN
from tracker.model.rates import PERCENT
from tracker.page import words
from tracker.page.lines import Box, Line, lower
from tracker.page.model import PageModel
from tracker.page.money import NUMBER, Money, find_money, parse_amount
from tracker.page.signs import SPELLED_OUT
from tracker.page.tables import Cell, Table

NOTE_LINES = 8  # above a table, where a note may give its currency or unit
LONGEST_HEAD = 70
LONGEST_UNIT = 30  # characters in a note that only gives a currency and a unit
HEAD_LINES = 3
WIDEST_GRID = 12
# A capital before it may stand for a currency: "N 1.70".
BARE = re.compile(rf"(?:.{{1,40}}[:：] ?)?(?P<amount>(?:[A-Z] )?(?P<number>{NUMBER.pattern}))\*?")
NAMED = re.compile("|".join(SPELLED_OUT))

Found = dict[Line, list[Money]]


def bare_numbers(page: PageModel, signed: Found) -> Found:
    """Return the bare numbers that are money. `signed` is the money that is known already."""
    bare = [line for line in page.figures if not signed.get(line) and BARE.fullmatch(line.text)]
    tables = list(filter(None, dict.fromkeys(page.table_of(line.element) for line in bare)))
    found: Found = {}
    notes, general = _notes(page, signed) if tables else ({}, "")
    for table in tables:
        found |= dict(_in_table(page, table, notes.get(table) or general * _looks_priced(table), own=table in notes))
    for line in bare:
        if NUMBER.fullmatch(line.text) and not page.cell_of(line) and (head := _head_in_grid(page, line)):
            found |= dict(_as_money(page, line, _currency_in(page, head), priced=_is_price_head(head)))
    return found


def _notes(page: PageModel, signed: Found) -> tuple[dict[Table, str], str]:
    """Return the notes that name a currency just above a table, and one that speaks of all the page's prices."""
    short = (line for line in page.lines if len(line.text) <= LONGEST_HEAD and not signed.get(line))
    signs = [line for line in short if _sign_in(line.text) and not page.cell_of(line)]
    notes: dict[Table, str] = {}
    for line in signs:
        below = (page.table_of(each.element) for each in page.lines[line.index : line.index + NOTE_LINES])
        if table := next(filter(None, below), None):
            notes.setdefault(table, line.text)
    return notes, next((line.text for line in signs if words.CURRENCY_NOTE.within(line.lower)), "")


def _looks_priced(table: Table) -> bool:
    """Say whether a column is headed as prices are, or most numbers have fractions, which those of features do not."""
    heads = (cell.text for row in table.rows if row.role == "head" for cell in row.distinct[1:])
    numbers = [cell.text for cell in table.cells.values() if NUMBER.fullmatch(cell.text)]
    priced = any(words.CHARGE.within(head) and not words.UNCHARGED.within(head) for head in map(lower, heads))
    return priced or 2 * sum("." in number for number in numbers) > len(numbers) > 1


def _in_table(page: PageModel, table: Table, note: str, *, own: bool) -> Iterator[tuple[Line, list[Money]]]:
    """A sign or a word of prices in a head makes its numbers money.

    A sign in a note does so for fractions, or for every column if it is the table's `own` and none stands out.
    """
    fractions = {cell.columns for cell in table.cells.values() if note and re.fullmatch(r"\d+\.\d+", cell.text)}
    uniform = own and len(note) <= LONGEST_UNIT and not (fractions or _looks_priced(table))

    @cache
    def under(heads: tuple[Cell, ...], likely: bool) -> tuple[str | None, bool]:
        head = " ".join(cell.text for cell in heads)
        noted = words.CHARGE.within(lower(head)) or (likely and not _is_a_size(lower(head)))
        return _currency_in(page, head, note if noted else ""), _is_price_head(head)

    for cell in (cell for row in table.rows if row.role == "body" for cell in row.distinct[1:]):
        currency, priced = under(cell.column_heads, uniform or cell.columns in fractions)
        for line in cell.lines:
            yield from _as_money(page, line, currency or under(cell.row_heads, False)[0], priced=priced)


def _is_price_head(head: str) -> bool:
    """A rate may be one of errors, and a head with an amount of its own is a plan's."""
    said = lower(head)
    doubtful = "rate" in said or words.UNCHARGED.within(said) or words.NO_FEE.within(said)
    return words.CHARGE.within(said) and not doubtful and not find_money(head)


def _is_a_size(head: str) -> bool:
    return words.METER.within(head) and not ("/" in head or words.PER_UNIT.within(head))


def _head_in_grid(page: PageModel, line: Line) -> str:
    """In rows of `<div>`s, return what the first row has in a line's place."""
    row = line.box.parent
    if not (row and row.parent) or len(row.children) > WIDEST_GRID:
        return ""
    above = row.parent.parent.children[:1] if row.parent.parent else ()  # the head may stand apart from the rows
    tops = (box for box in (*above, *row.parent.children[:2]) if box.end <= row.start)
    top = next((box for box in tops if len(box.children) == len(row.children) and not _has_figure(page, box)), None)
    column = row.children.index(line.box)
    return " ".join(each.text for each in page.lines_of(top.children[column])[:HEAD_LINES]) if column and top else ""


def _has_figure(page: PageModel, box: Box) -> bool:
    return box.end - box.start > WIDEST_GRID * HEAD_LINES or any(NUMBER.fullmatch(e.text) for e in page.lines_of(box))


def _currency_in(page: PageModel, head: str, note: str = "") -> str | None:
    """A head with an amount of its own, such as a plan's, says nothing of the numbers below."""
    sign = _sign_in(head) or _sign_in(note)
    if sign == PERCENT:
        return PERCENT
    money = find_money(f"1 {sign}", page.currency) if sign and not find_money(head) else []
    return money[0].currency if money else None


def _sign_in(text: str) -> str | None:
    if spelled := NAMED.search(text):
        return SPELLED_OUT[spelled[0]]
    sign = None if text.isascii() and "$" not in text and text[1:].islower() else SIGN.search(text)
    return sign[0] if sign else PERCENT if "(%)" in text else None


def _as_money(page: PageModel, line: Line, currency: str | None, *, priced: bool) -> Iterator[tuple[Line, list[Money]]]:
    """Under a head that says "price", a number is money even if nothing says in which currency."""
    bare = BARE.fullmatch(line.text) if (currency or priced) and not page.money_on(line) else None
    if bare and (amount := parse_amount(bare["number"], currency, page.decimal_mark or ".")) is not None:
        yield line, [Money(amount, currency, *bare.span("amount"))]
