"""Tables as a visitor reads them: each cell with the heads of its column and its row, and its section.

Both `<table>` and ARIA's roles count. A grid of plain `<div>`s is no table here: it has only its boxes.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Literal

from lxml.html import HtmlElement

from tracker.model.reading import UnreadableError
from tracker.page.lines import Line
from tracker.page.money import NUMBER, find_money

MAX_COLUMNS = 100  # a wider span only means "to the end"
MAX_PLACES = 1_000_000  # rows times columns
MAX_HEAD_ROWS = 6
HEAD_WITHIN = 5  # ancestors of a table, of which one holds its fixed head too

TABLES = frozenset({"table", "grid", "treegrid"})
ROWS = frozenset({"tr", "row"})
HEADS = frozenset({"th", "columnheader", "rowheader"})
CELLS = HEADS | {"td", "cell", "gridcell"}
ROLES = TABLES | ROWS | CELLS

LinesIn = Callable[[HtmlElement], list[Line]]


@dataclass(slots=True, eq=False)
class Cell:
    """A cell, once however far it spans. One with only an icon has no lines: ask `icons.verdict` of its element."""

    element: HtmlElement
    lines: list[Line]
    rows: range
    columns: range
    column_heads: "tuple[Cell, ...]" = ()  # from the top, over any of its columns; empty cells are left out
    row_heads: "tuple[Cell, ...]" = ()  # from the left
    section: "Cell | None" = None  # the last row above that has one cell, such as "Storage"

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


@dataclass(slots=True, eq=False)
class Row:
    """`cells` has one entry for each column, so a cell that spans columns or rows is in each of its places."""

    element: HtmlElement
    cells: list[Cell]
    role: Literal["head", "section", "body"] = "body"

    @property
    def distinct(self) -> list[Cell]:
        return list(dict.fromkeys(self.cells))


class Table:
    """`rows` in order, `cells` by their elements, and the lines of its `caption`."""

    def __init__(self, element: HtmlElement, lines_in: LinesIn) -> None:
        self.element = element
        self.caption = [line for caption in element.iterchildren("caption") for line in lines_in(caption)]
        self.rows = _laid_out(element, lines_in)
        self.cells = {cell.element: cell for row in self.rows for cell in row.cells if cell.columns}  # no gaps
        _tell_roles(self.rows)
        _give_heads(self.rows)


def join_fixed_heads(root: HtmlElement) -> None:
    """A head that stays in view while its rows scroll is a table of its own. Move it to the rows."""
    for upper, lower in pairwise(list(root.iter("table"))):
        head = upper.find("thead")
        if head is None or upper.find(".//td") is not None or lower.find(".//th") is not None:
            continue
        if not set(islice(upper.iterancestors(), 2)).isdisjoint(islice(lower.iterancestors(), HEAD_WITHIN)):
            lower.insert(0, head)


def role_of(element: HtmlElement) -> str:
    role = element.get("role", "")
    return role if role in ROLES else str(element.tag)


def _parts(whole: HtmlElement, roles: frozenset[str]) -> Iterator[HtmlElement]:
    """Yield a table's rows or a row's cells, through any wrappers, but not those of a table within it."""
    pending = list(reversed(whole))
    while pending:
        element = pending.pop()
        if (role := role_of(element)) in roles:
            yield element
        elif role not in TABLES:
            pending.extend(reversed(element))


def _laid_out(table: HtmlElement, lines_in: LinesIn) -> list[Row]:
    """Put each cell in the first column that is free of cells which reach down from above."""
    rows: list[Row] = []
    size = 0
    written = {element: list(_parts(element, CELLS)) for element in _parts(table, ROWS)}
    padded = _is_padded(list(written.values()))
    for number, (element, parts) in enumerate(written.items()):
        # A span ends with its `thead` or `tbody`.
        grouped = rows and (element.tag != "tr" or rows[-1].element.getparent() is element.getparent())
        taken = {n: cell for n, cell in enumerate(rows[-1].cells if grouped else ()) if number in cell.rows}
        column = 0
        for part in _without_padding(parts, taken, lines_in) if padded else parts:
            while column in taken:
                column += 1
            down, across = _span(part, "rowspan") or MAX_PLACES, min(_span(part, "colspan") or 1, MAX_COLUMNS)
            cell = Cell(part, lines_in(part), range(number, number + down), range(column, column + across))
            taken |= dict.fromkeys(cell.columns, cell)
        width = max(taken, default=-1) + 1
        if (size := size + width) > MAX_PLACES:
            raise UnreadableError(f"a table has more than {MAX_PLACES:,} cells; use `select` or `ignore`")
        gap = Cell(element, [], range(number, number + 1), range(0))
        rows.append(Row(element, [taken.get(n, gap) for n in range(width)]))
    return rows


def _is_padded(rows: list[list[HtmlElement]]) -> bool:
    """Some editors write a cell for every place, and hide those that a span covers."""
    return len(set(map(len, rows))) == 1 and any(_span(cell, "rowspan") > 1 for row in rows[:-1] for cell in row)


def _without_padding(parts: list[HtmlElement], taken: dict[int, Cell], lines_in: LinesIn) -> Iterator[HtmlElement]:
    """`taken` fills as the row is laid out, so this also passes over the places under a cell of the same row."""
    return (part for place, part in enumerate(parts) if place not in taken or lines_in(part))


def _span(cell: HtmlElement, name: str) -> int:
    written = cell.get(name) or cell.get(f"aria-{name}")
    return int(digits[:5]) if written and (digits := written.strip(" %")).isdecimal() else 1


def _tell_roles(rows: list[Row]) -> None:
    at_top, above = True, None
    for number, row in enumerate(rows):
        cells = row.distinct
        if _is_section(row, cells, number, above):
            row.role = "section"
        elif cells:
            row.role = "head" if _is_head(row, cells, above, first=at_top) else "body"
            at_top = False
        above = row


def _give_heads(rows: list[Row]) -> None:
    """Head rows further down replace the earlier ones, and end a section unless they stand directly under it."""
    heads: list[Row] = []
    section: Cell | None = None
    for number, row in enumerate(rows):
        above, cells = rows[number - 1].role if number else None, row.distinct
        if row.role == "section":
            section = cells[0]
            continue
        if row.role == "head" and above != "head":
            heads, section = [], section if above == "section" else None
        labels = _row_heads(cells) if row.role == "body" else ()
        for place, cell in enumerate(cells):
            if cell.rows.start == number:  # and does not reach down from above
                cell.column_heads, cell.section = _column_heads(heads, cell.columns), section
                cell.row_heads = tuple(filter(_has_text, labels[:place]))
        if row.role == "head":
            heads = [*heads, row][-MAX_HEAD_ROWS:]


def _has_text(cell: Cell) -> bool:
    return bool(cell.lines)


def _is_section(row: Row, cells: list[Cell], number: int, above: Row | None) -> bool:
    """A section's row has words in its first cell and nothing in the others, not even an icon."""
    if not cells or not cells[0].lines or cells[0].rows.start != number:
        return False
    if any(cell.lines or len(cell.element) for cell in cells[1:]):
        return False
    after_a_gap = above is not None and not any(cell.lines or len(cell.element) for cell in above.cells)
    stands_out = after_a_gap or len(cells) == 1 or len(cells[0].columns) > 1 or _is_emphasised(cells[0])
    return stands_out and not (len(row.cells) == 1 and find_money(cells[0].text))


def _is_emphasised(cell: Cell) -> bool:
    bold = next(cell.element.iter("b", "strong", "h2", "h3", "h4", "h5"), None) is not None
    return bold or role_of(cell.element) in HEADS


def _is_head(row: Row, cells: list[Cell], above: Row | None, *, first: bool) -> bool:
    """Say whether a row heads the columns: it is marked so, or it stands at the top and has no figures."""
    if len(cells) < 2:
        return False
    if next(row.element.iterancestors("thead", "table"), row.element).tag == "thead":
        return True
    marked = all(role_of(cell.element) in HEADS for cell in cells[1:])
    under_heads = above is not None and above.role == "head"
    if marked and (first or under_heads):
        return True
    pair = len(cells) == 2 and role_of(cells[0].element) in HEADS  # a label and its value
    subdivides = under_heads and above is not None and len(above.distinct) < len(cells)
    return (marked or subdivides or (first and not pair)) and _has_only_words(cells)


def _has_only_words(cells: list[Cell]) -> bool:
    texts = [cell.text for cell in cells]
    return any(texts[1:]) and not any(NUMBER.fullmatch(text) or find_money(text) for text in texts)


def _column_heads(heads: list[Row], columns: range) -> tuple[Cell, ...]:
    return tuple(dict.fromkeys(cell for row in heads for cell in row.cells[columns.start : columns.stop] if cell.lines))


def _row_heads(cells: list[Cell]) -> tuple[Cell, ...]:
    """Return the cells that name a row: the first, any marked heads after it, and the one beside a group's name."""
    count = 1
    while count < len(cells):
        previous, cell = cells[count - 1], cells[count]
        in_group = len(previous.rows) > 1 or not previous.lines
        if role_of(cell.element) not in HEADS and not (in_group and cell.lines and _has_only_words([previous, cell])):
            break
        count += 1
    return tuple(cells[:count])
