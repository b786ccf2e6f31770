"""Labels from the table around an amount: what stands over the table, and the heads of its row and column."""

from collections.abc import Iterator
from functools import cache

from tracker.extract.rates.bare import NOTE_LINES
from tracker.extract.rates.boxes import HEADER_LINES, ITEM_LINES, Boxes
from tracker.extract.rates.labels import Label, Path, is_label, is_tabular, is_title, labelled, row_name
from tracker.extract.rates.units import SIGN
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE, HEADING, HIDDEN, SELECTED
from tracker.page.tables import Cell, Table

ROW_LABELS = 4


class Cells:
    """The labels of each table, row and column are worked out once."""

    def __init__(self, boxes: Boxes) -> None:
        self.boxes, self.page = boxes, boxes.page
        self._over, self._row, self._column = cache(self._over_table), cache(self._of_row), cache(self._of_column)

    def path_of(self, line: Line) -> Path:
        """Return all of a line's labels. A table that only lays out the page is read as boxes."""
        table = self.page.table_of(line.element)
        cell = self.page.cell_of(line) if table else None
        if table and cell and len(cell.lines) <= ITEM_LINES and len(cell.columns) < len(table.rows[cell.rows[0]].cells):
            heads = self._of_cell(table, cell)
            within = len(cell.lines) - 1 if is_tabular(heads) else len(cell.lines)  # with no heads, it may have a title
            return heads + self.boxes.around(line.box, within)
        return self.boxes.under_headings(line, self.boxes.around(line.box))

    def _of_cell(self, table: Table, cell: Cell) -> Path:
        section = cell.section.lines[:1] if cell.section else []
        path = self._over(table) + labelled("note", section) + labelled("section", section)
        row, column = table.rows[cell.rows[0]].cells, cell.columns[0]
        headed = _has_heads(cell.column_heads[:1] and table.rows[cell.column_heads[0].rows[0]].cells[1:])
        before = tuple(row[: next((n for n, each in enumerate(row) if n and self._is_value(each)), column)][:column])
        if self._is_card(row[0]) and self._is_card(cell):
            before = ()
        return path + self._row(before, headed) + self._column(table, cell.column_heads, headed, column, len(row))

    def _is_value(self, cell: Cell) -> bool:
        return any(line in self.boxes.priced for line in cell.lines)

    def _is_card(self, cell: Cell) -> bool:
        """It has a title of its own over a price, and so does not head the cells beside it."""
        return self._is_value(cell) and cell.lines[0] not in self.boxes.priced and is_title(cell.lines[0])

    def _of_row(self, cells: tuple[Cell, ...], headed: bool) -> Path:
        """Return the words to the left of a row's first amount, without descriptions or what other plans have."""
        first, *others = [cell.lines for cell in dict.fromkeys(cells) if cell.lines and not _is_a_plans(cell)] or [[]]
        more = [lines[0] for lines in others if headed and is_label(lines[0].text)]
        return labelled("row", (row_name(first) + more)[:ROW_LABELS])

    def _of_column(self, table: Table, heads: tuple[Cell, ...], headed: bool, column: int, width: int) -> Path:
        """A table of features may leave its heads to a row of plans above it."""
        lines = [line for head in heads for line in head.lines[:HEADER_LINES]]
        named = [line for line in lines if line.folded in self.boxes.plans]
        if named and (headed or width > 2):  # of a pair, "Free" is the price
            return labelled("column", named[:1])
        if headed:
            return labelled(
                "column", [each for each in lines if each not in self.boxes.priced and not _is_action(each)]
            )
        plan = self.boxes.plans_above(self.page.lines_in(table.element)[0].index, width).get(column)
        return (Label(plan, "column"),) if plan else ()

    def _over_table(self, table: Table) -> Path:
        """Return a table's headings and tab, and from the lines above it a title, a chosen option and notes."""
        first, outer = self.page.lines_in(table.element)[0], self.page.table_of(table.element)
        around = (outer.cells.get(element) for element in table.element.iterancestors()) if outer else ()
        if outer and (cell := next(filter(None, around), None)) and cell.row_heads:
            return self._of_cell(outer, cell)
        boxed = self.boxes.around(self.page.box_of(table.element) or first.box)
        tabs = tuple(label for label in boxed if label.role == "tab")
        starts = (first.index, *((tab.line.box.parent or first.box).start for tab in tabs[:1]))
        above = [*table.caption, *(line for start in starts for line in self._lines_above(start))]
        notes = labelled("note", [line for line in reversed(above) if _is_note(line)])
        return self.boxes.under_headings(first, _titles_in(above, tabbed=bool(tabs)) + notes + tabs)

    def _lines_above(self, start: int) -> Iterator[Line]:
        """Go up as far as a heading, an amount or another table."""
        for line in reversed(self.page.lines[max(0, start - NOTE_LINES) : start]):
            if line in self.boxes.priced or self.page.table_of(line.element):
                return
            yield line
            if line.marks & HEADING:
                return


def _is_note(line: Line) -> bool:
    return words.CHARGE.within(line.lower) or bool(SIGN.search(line.text))


def _titles_in(above: list[Line], *, tabbed: bool) -> Path:
    """A plain line is a table's title where no heading is near. So is the chosen option of a menu, as of regions."""
    chosen = [line for line in above if line.marks & SELECTED][:1]
    options = {line.box.parent for line in chosen if line.element.tag != "select"}
    headed = any(line.marks & HEADING and line.element.tag != "h1" for line in above)
    shown = (line for line in above if not line.marks & (HIDDEN | CLICKABLE) and line.box.parent not in options)
    titles = [line for line in shown if is_title(line) and (not headed or line.element.tag == "caption")]
    return labelled("section", titles[:1] + chosen * (not tabbed))


def _has_heads(cells: list[Cell] | tuple[Cell, ...]) -> bool:
    """The page model takes a first row of words for heads, though it may be "Projects | 2 | Unlimited"."""
    plain = [cell.text.lower() for cell in cells if cell.element.tag == "td"]
    return bool(cells) and not any(map(words.VALUE.fills, plain)) and not any(map(words.FREE.fills, plain[-1:]))


def _is_a_plans(cell: Cell) -> bool:
    return bool(cell.row_heads) and any(words.PLAN_WORDS.opens(head.lines[0].folded) for head in cell.column_heads)


def _is_action(line: Line) -> bool:
    return bool(line.marks & CLICKABLE) and words.ACTION.opens(line.folded)
