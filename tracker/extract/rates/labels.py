"""The words that stand over and beside an amount: headings and tabs, its row and column, the title of its box."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property, lru_cache
from itertools import accumulate, islice, pairwise
from typing import Literal, NamedTuple

from tracker.extract.rates.amounts import NOTE_LINES
from tracker.extract.rates.units import unit_opening
from tracker.model.lists import group
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.marks import CLICKABLE, HEADING, HIDDEN, SELECTED
from tracker.page.model import PageModel
from tracker.page.money import DIGIT
from tracker.page.tables import Cell, Table

MOST_WORDS, LONGEST_LABEL = 9, 70  # more is a description
ITEM_LINES = 16  # a larger box holds many things
HEADER_LINES = 4  # in a box that only wraps a title
ROW_LABELS = 4
BUTTON = CLICKABLE

# A `note` may give a unit, a `sum` says that its box is a reckoning, and a `rival` heads a competitor's column.
Role = Literal["section", "tab", "row", "column", "title", "note", "sum", "rival"]


class Label(NamedTuple):
    line: Line
    role: Role


Path = tuple[Label, ...]  # outermost first


def is_tabular(path: Path) -> bool:
    return any(label.role in ("row", "column") for label in path)


class Labels:
    """What a box or a table says of its parts is worked out once, so a page takes linear time."""

    def __init__(self, page: PageModel, priced: Collection[Line], plans: Collection[str]) -> None:
        self.page, self.priced, self.plans = page, priced, plans
        self._amounts_before = [0, *accumulate(line in priced for line in page.lines)]
        self._among = cache(self._among_children)
        self._row = cache(self._row_labels)
        self._outside = cache(self._over_table)
        self._column = cache(self._column_labels)
        self._head = cache(self._head_of)

    def of(self, line: Line) -> Path:
        table = self.page.table_of(line.element)
        cell = self.page.cell_of(line) if table else None
        if table and cell and len(cell.lines) <= ITEM_LINES and len(table.rows[cell.rows.start].distinct) > 1:
            return self._of_cell(table, cell) + self._around(line.box, len(cell.lines) - 1)
        return self._headed(line, self._around(line.box))

    def _headed(self, line: Line, path: Path) -> Path:
        taken = {label.line for label in path if label.role != "note"}
        over = (Label(each, "section") for each in self.page.headings_over(line) if each not in taken)
        # The page's own title says nothing of one rate, and nor does a heading that is hidden while the rate is shown.
        return tuple(label for label in (*over, *path) if not _is_beside_the_point(label, line))

    def _around(self, box: Box, most_lines: int = PageModel.MAX_LINES) -> Path:
        """Return the labels that a box has from those around it."""
        path: Path = ()
        while (parent := box.parent) and parent.end - parent.start <= most_lines:
            path, box = self._among(parent).get(box, ()) + path, parent
        return path

    # Tables

    def _of_cell(self, table: Table, cell: Cell) -> Path:
        section = (
            (Label(cell.section.lines[0], "note"), Label(cell.section.lines[0], "section")) if cell.section else ()
        )
        row = self._row(table, cell.rows.start, cell.columns.start)
        column = self._column(table, cell.column_heads, cell.columns.start, len(table.rows[cell.rows.start].cells))
        return (*self._outside(table), *section, *row, *column)

    def _column_labels(self, table: Table, heads: tuple[Cell, ...], column: int, width: int) -> Path:
        """A table of features may leave its heads to a row of plans above it."""
        lines = [line for head in heads for line in head.lines[:HEADER_LINES]]
        if named := [line for line in lines if line.folded in self.plans]:
            return (Label(named[0], "column"),)
        if self._has_heads(table):
            rival = heads and self._brands & {cell.text.casefold() for cell in table.rows[heads[0].rows.start].cells}
            role: Role = (
                "rival" if rival and not any(brand in heads[0].text.casefold() for brand in rival) else "column"
            )
            return tuple(Label(line, role) for line in lines if line not in self.priced and not line.marks & BUTTON)
        plan = self._plans_above(self.page.lines_in(table.element)[0].index, width).get(column)
        return (Label(plan, "column"),) if plan else ()

    def _has_heads(self, table: Table) -> bool:
        """The page model takes a first row of words for heads, though it may be "Projects | 2 | Unlimited"."""
        row = next((row for row in table.rows if row.role == "head"), None)
        values = (
            (words.VALUE.fills(cell.text.lower()) for cell in row.cells[1:] if cell.element.tag == "td")
            if row
            else [True]
        )
        return not any(values) and not (row and words.FREE.fills(row.cells[-1].text.lower()))

    @cached_property
    def _brands(self) -> set[str]:
        """Return what may be the vendor's name. Where it heads a column, the other columns are competitors'."""
        parts = re.split(r" [-–—·•] |[|:]", self.page.root.findtext("head/title", "").casefold())
        return {part.strip() for part in parts if not words.PRICING_PAGE.within(part)} - {""}

    def _row_labels(self, table: Table, row: int, column: int) -> Path:
        """Return the words to the left of a row's first amount, without descriptions or what other plans have."""
        cells = [cell for cell in dict.fromkeys(table.rows[row].cells[:column]) if cell.lines]
        lines = _row_name(cells[0].lines) if cells else []
        for cell in cells[1:] if self._has_heads(table) else ():
            heads = [head.lines[0].folded for head in cell.column_heads]
            if any(line in self.priced for line in cell.lines) or any(map(words.PLAN_WORDS.opens, heads)):
                break
            lines += [line for line in cell.lines[:1] if _is_label(line.text)]
        return tuple(Label(line, "row") for line in lines[:ROW_LABELS])

    def _over_table(self, table: Table) -> Path:
        """Return a table's headings and tab, and from the lines above it a title, a chosen option and notes."""
        first = self.page.lines_in(table.element)[0]
        if outer := self.page.table_of(table.element):
            cell = next((outer.cells[each] for each in table.element.iterancestors() if each in outer.cells), None)
            if cell and cell.row_heads:
                return self._of_cell(outer, cell)
        tabs = [label for label in self._around(self.page.box_of(table.element) or first.box) if label.role == "tab"]
        above = [*table.caption, *self._lines_above(first.index)]
        above += self._lines_above((tabs[0].line.box.parent or first.box).start) if tabs else []
        titled = any(line.marks & HEADING for line in above) and not table.caption
        chosen = [line for line in above if line.marks & SELECTED][:1]
        options = {tab.line.box.parent for tab in tabs} | {line.box.parent for line in chosen}
        plain = (
            line
            for line in above
            if _is_title(line) and not line.marks & (HIDDEN | CLICKABLE) and line.box.parent not in options
        )
        titles = [*islice(plain, 0 if titled else 1), *([] if tabs else chosen)]
        notes = [Label(line, "note") for line in reversed(above) if words.CHARGE.within(line.lower)]
        return self._headed(first, (*(Label(line, "section") for line in titles), *notes, *tabs))

    def _lines_above(self, start: int) -> Iterator[Line]:
        """Go up as far as a heading, an amount or another table."""
        for line in reversed(self.page.lines[max(0, start - NOTE_LINES) : start]):
            if line in self.priced or self.page.table_of(line.element):
                return
            yield line
            if line.marks & HEADING:
                return

    # Boxes

    def _has_amount(self, box: Box) -> bool:
        return self._amounts_before[box.end] > self._amounts_before[box.start]

    def _among_children(self, parent: Box) -> dict[Box, Path]:
        """Return the labels that the children of a box have as panels, as cells of a row, or under a title."""
        if tabs := self._tabs(parent):
            return {child: (Label(tab, "tab"),) for child, tab in tabs}
        if not self._has_amount(parent.children[0]) and (heads := self._columns(parent)):
            row = tuple(Label(line, "row") for line in _row_name(self.page.lines_of(parent.children[0])))
            return {child: (*row, Label(head, "column")) for child, head in heads.items()}
        lines = self.page.lines_of(parent) if parent.end - parent.start <= ITEM_LINES else []
        sums = tuple(Label(line, "sum") for line in lines if _is_sum(line.folded))
        titles = self._titles(parent)
        return {
            child: sums + ((Label(titles[child], "title"),) if child in titles else ()) for child in parent.children
        }

    def _titles(self, parent: Box) -> dict[Box, Line]:
        """A title opens its box or stands just before an amount, and holds until the next. Else one may follow."""
        small = parent.end - parent.start <= ITEM_LINES
        found: dict[Box, Line] = {}
        title: Line | None = None
        run: list[Line | None] = []
        priced = list(filter(self._has_amount, parent.children))
        for child in parent.children:
            if not self._has_amount(child):
                run.append(None if _are_peers(child, priced[0]) else self._title_in(child))
                continue
            title = _chosen(run, opening=child is priced[0]) or (title if small or child.children else None)
            if title and child.end - child.start <= 3 * ITEM_LINES:
                found[child] = title
            if child is parent.children[0] and len(parent.children) == 2 and not _are_peers(*parent.children):
                title = self._title_in(child)  # a header with a price of its own: "Storage, from $0.10"
            run = []
        following = [line for line in run if line and (line.marks & HEADING or len(parent.children) <= 3)]
        return {priced[0]: following[0]} if small and len(priced) == 1 and following and not found else found

    def _title_in(self, box: Box) -> Line | None:
        listed = box.bulleted or any(child.bulleted for child in box.children)
        lines = self.page.lines_of(box) if box.end - box.start <= HEADER_LINES and not listed else []
        titles = [line for line in lines if line not in self.priced and _is_title(line)]
        return next((line for line in titles if line.marks & HEADING), titles[0] if titles else None)

    def _tabs(self, parent: Box) -> list[tuple[Box, Line]]:
        """Pair panels with as many tabs, of which one is chosen, in a bar just above them."""
        count = len(parent.children)
        for line in self.page.lines[max(0, parent.start - count - 2) : parent.start + count]:
            for bar in islice(line.box.ancestors(), 2) if line.marks & SELECTED else ():
                panels = parent.children[bar is parent.children[0] :]
                shown = [panel for panel in panels if not self.page.lines[panel.end - 1].marks & HIDDEN]
                alike = len(shown) < len(panels) or (
                    len({panel.element.tag for panel in panels}) == 1 and all(map(self._has_amount, panels))
                )
                if (
                    alike
                    and len(bar.children) == len(panels)
                    and bar.end - bar.start <= 2 * count
                    and bar.end <= panels[0].start
                ):
                    return [
                        (panel, self.page.lines[tab.start]) for panel, tab in zip(panels, bar.children, strict=True)
                    ]
        return []

    def _columns(self, row: Box) -> dict[Box, Line]:
        """Pair the cells of a row of `<div>`s with the heads in an earlier row that is as wide."""
        if not row.parent or max(cell.end - cell.start for cell in row.children) > HEADER_LINES:
            return {}
        width, cells = _parts(row)
        place = next((box for box in (row, row.parent) if box.parent and box is not box.parent.children[0]), None)
        heads = self._head(place.parent, width) if place else {}
        if not heads or heads[max(heads)].index >= row.start:
            heads = self._plans_above(row.start, width)
        return {cell: heads[place] for place, cell in cells.items() if place and place in heads}

    def _head_of(self, rows: Box, width: int) -> dict[int, Line]:
        """Return the heads with which some rows begin: a short line or two each, and one says "price" or the like."""
        for box, below in pairwise(rows.children[: HEADER_LINES + 1]):
            if box.children and box.end - box.start <= 2 * width and not self._has_amount(box):
                size, parts = _parts(box)
                heads = {place: self.page.lines[part.start] for place, part in parts.items() if place}
                telling = any(words.PRICE_HEAD.within(line.folded) for line in heads.values())
                telling = telling or (
                    width > 2
                    and box is rows.children[0]
                    and self.page.lines[min(below.start + 1, below.end - 1)] in self.priced
                )
                if size == width and len(heads) == width - 1 and telling and all(map(_is_head, heads.values())):
                    return heads
        return {}

    def _plans_above(self, start: int, width: int) -> dict[int, Line]:
        above = (heads for heads in self._plan_heads if heads[-1].index < start and len(heads) == width - 1)
        return dict(enumerate(next(above, ()), 1))

    @cached_property
    def _plan_heads(self) -> list[list[Line]]:
        """Return each row of plans' names, the last first."""
        named = (line for line in self.page.lines if line.folded in self.plans)
        rows = group(named, lambda line: next((box for box in line.box.ancestors() if self._names_in(box) > 1), None))
        heads = []
        for box in (box for box in rows if box and box.end - box.start <= 2 * HEADER_LINES * len(box.children)):
            firsts = (self.page.lines_of(child) for child in box.children)
            cells = [next((line for line in lines if line.folded in self.plans), lines[0]) for lines in firsts]
            heads.append(cells[cells[0].folded not in self.plans :])
        return heads[::-1]

    def _names_in(self, box: Box) -> int:
        return len(
            {
                line.folded
                for line in self.page.lines[box.start : min(box.end, box.start + 200)]
                if line.folded in self.plans
            }
        )


def _is_beside_the_point(label: Label, line: Line) -> bool:
    hidden = label.role == "section" and label.line.marks & HIDDEN & ~line.marks
    return bool(hidden) or (
        label.line.marks & HEADING > 0 and next(label.line.element.iterancestors("h1"), label.line.element).tag == "h1"
    )


def _is_head(line: Line) -> bool:
    return not line.marks & CLICKABLE and len(line.text.split()) <= 6 and not line.text[0].isdigit()


def _parts(box: Box) -> tuple[int, dict[int, Box]]:
    """Return how many elements stand side by side in a box, with or without text, and its children by their places."""
    holder = box.children[0].element.getparent()
    places = {element: place for place, element in enumerate(() if holder is None else holder)}
    return len(places), {places[child.element]: child for child in box.children if child.element in places}


def _are_peers(box: Box, other: Box) -> bool:
    """Rows of one list are alike, and none is the title of another."""
    shapes = {(each.element.tag, each.element.get("class"), len(each.children)) for each in (box, other)}
    return bool(box.children) and len(shapes) == 1


def _chosen(run: list[Line | None], *, opening: bool) -> Line | None:
    """Choose among what leads up to an amount. A long run is a list, whose entries are no titles of one another."""
    titles = [line for line in run if line and not words.LIST_TITLE.within(line.folded)]
    headings = [line for line in titles if line.marks & HEADING]
    if headings and headings[-1] in run[-HEADER_LINES:]:
        return headings[-1]
    return titles[0] if titles and len(titles) <= 2 and len(run) <= (HEADER_LINES if opening else 1) else None


def _row_name(lines: list[Line]) -> list[Line]:
    """A row's name goes on in a short second line with a figure: "gpt-4o", "over 128K"."""
    return lines[:1] + [line for line in lines[1:2] if len(line.text) < 20 and DIGIT.search(line.text)]


@lru_cache(maxsize=4096)
def _is_sum(text: str) -> bool:
    return " × " in text or (len(text) < 30 and words.TOTAL.fills(text.strip(" :")))


def _is_title(line: Line) -> bool:
    """A button that unfolds a section is a title, while a link or a call to act is none."""
    control = line.marks & CLICKABLE and (line.element.tag == "a" or words.ACTION.opens(line.folded))
    return _is_label(line.text) and not line.box.bulleted and (line.marks & HEADING > 0 or not control)


@lru_cache(maxsize=4096)
def _is_label(text: str) -> bool:
    if len(text) > LONGEST_LABEL or len(text.split()) > MOST_WORDS or text.endswith((".", "。", "!", ",")):
        return False
    if not re.search(r"[^\W\d_]|\d ?[-–+]", text) or words.NO_LABEL.fills(text.lower().strip(" :")):
        return False
    unit, rest = unit_opening(text)
    return not unit or bool(rest.strip(" *"))
