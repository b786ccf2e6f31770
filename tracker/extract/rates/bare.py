"""Numbers with no sign of their own, which a column's head or a note makes money."""

import re
from collections.abc import Iterator
from functools import cache

from tracker.extract.rates.units import SIGN
from tracker.model.rates import PERCENT
from tracker.page import words
from tracker.page.lines import Line, lower
from tracker.page.model import PageModel
from tracker.page.money import NUMBER, Money, find_money, parse_amount
from tracker.page.signs import SPELLED_OUT
from tracker.page.tables import Cell, Table

NOTE_LINES = 8  # above a table, where a note may give its currency or unit
LONGEST_HEAD = 70
HEAD_LINES = 3
WIDEST_GRID = 12
BARE = re.compile(rf"(?:.{{1,40}}[:：] ?)?({NUMBER.pattern})\*?")
NAMED = re.compile("|".join(SPELLED_OUT))

Found = dict[Line, list[Money]]


def bare_numbers(page: PageModel, signed: Found) -> Found:
    """Return the bare numbers that are money. `signed` is the money that is known already."""
    found: Found = {}
    for table, note in _tables_with_signs(page, signed).items():
        found |= dict(_in_table(page, table, note))
    for line in page.figures:
        if NUMBER.fullmatch(line.text) and not (signed.get(line) or page.cell_of(line)):
            found |= dict(_as_money(page, line, _currency_in(page, _head_in_grid(page, line))))
    return found


def _tables_with_signs(page: PageModel, signed: Found) -> dict[Table, str]:
    """Return the tables in or above which a currency stands without a number, each with any such note above it."""
    if next(page.root.iter("table"), None) is None:
        return {}
    signs = [
        line for line in page.lines if len(line.text) <= LONGEST_HEAD and not signed.get(line) and _sign_in(line.text)
    ]
    tables: dict[Table, str] = {}
    for line in signs:
        below = (page.table_of(each.element) for each in page.lines[line.index : line.index + NOTE_LINES])
        if table := next(filter(None, below), None):
            tables[table] = tables.get(table) or ("" if page.cell_of(line) else line.text)
    return tables | {table: tables.get(table) or note for table, note in _under_a_general_note(page, signs)}


def _under_a_general_note(page: PageModel, signs: list[Line]) -> Iterator[tuple[Table, str]]:
    """A note that speaks of prices holds for every table that looks priced, wherever it stands."""
    notes = (line.text for line in signs if words.CHARGE.within(line.lower) and not page.cell_of(line))
    if note := next(notes, None):
        tables = dict.fromkeys(page.table_of(line.element) for line in page.figures if BARE.fullmatch(line.text))
        yield from ((table, note) for table in tables if table and _looks_priced(table))


def _looks_priced(table: Table) -> bool:
    """Say whether a column is headed as prices are, or most numbers have fractions, which those of features do not."""
    heads = (cell.text for row in table.rows if row.role == "head" for cell in row.distinct[1:])
    numbers = [cell.text for cell in table.cells.values() if NUMBER.fullmatch(cell.text)]
    priced = any(words.CHARGE.within(head) and not words.UNCHARGED.within(head) for head in map(lower, heads))
    return priced or 2 * sum("." in number for number in numbers) > len(numbers) > 1


def _in_table(page: PageModel, table: Table, note: str) -> Iterator[tuple[Line, list[Money]]]:
    """A sign in a column's head makes its numbers money. A sign in a note does so for prices and fractions."""
    fractions = {cell.columns for cell in table.cells.values() if note and re.fullmatch(r"\d+\.\d+", cell.text)}

    @cache
    def currency_under(heads: tuple[Cell, ...], fractional: bool) -> str | None:
        head = " ".join(cell.text for cell in heads)
        priced = words.CHARGE.within(lower(head)) or (fractional and not _is_a_size(lower(head)))
        return _currency_in(page, head, note if priced else "")

    for cell in (cell for row in table.rows if row.role == "body" for cell in row.distinct[1:]):
        currency = currency_under(cell.column_heads, cell.columns in fractions) or currency_under(cell.row_heads, False)
        for line in cell.lines:
            yield from _as_money(page, line, currency)


def _is_a_size(head: str) -> bool:
    return words.METER.within(head) and not ("/" in head or words.PER_UNIT.within(head))


def _head_in_grid(page: PageModel, line: Line) -> str:
    """In rows of `<div>`s, return what the first row has in a line's place."""
    row = line.box.parent
    if not (row and row.parent) or len(row.children) > WIDEST_GRID:
        return ""
    top = next((box for box in row.parent.children[:2] if len(box.children) == len(row.children)), row)
    column = row.children.index(line.box)
    above = page.lines_of(top.children[column])[:HEAD_LINES] if column and top is not row else []
    return " ".join(each.text for each in above)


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


def _as_money(page: PageModel, line: Line, currency: str | None) -> Iterator[tuple[Line, list[Money]]]:
    bare = BARE.fullmatch(line.text) if currency else None
    if bare and (amount := parse_amount(bare[1], currency, page.decimal_mark or ".")) is not None:
        yield line, [Money(amount, currency, *bare.span(1))]
