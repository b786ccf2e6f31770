"""The page's comparison table → what each plan has and lacks.

Markup varies too much to go by: rows are `<tr>`s, `<div>`s or one flat run of cells, and a sticky head may be a table
of its own. So a head is any cells side by side that name plans, and a row is a label below it with a cell for each.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.page import words
from tracker.page.icons import drawing, verdict
from tracker.page.lines import INLINE, UNFINISHED, Line
from tracker.page.marks import CLICKABLE, HEADING, HIDDEN, OLD, SPOKEN
from tracker.page.model import PageModel

MAX_COLUMNS = 10
MAX_ROWS = 400  # a longer table lists models or regions, and comparing features takes quadratic time
HEAD_LINES = 10  # in one cell: a name, a price and a button, but no list
VALUE_LINES = 6
LONGEST_CELL = 120
MAX_GAP = 10  # lines before the first row, or between two parts of a table
NO_CELL = frozenset({"input", "script", "style", "template", "br", "hr"})
DIVIDER = re.compile("divider|separator")
QUOTA = re.compile(r"\d[\d,.]*[km]? \w[^$€£]*$|unlimited ")
SPANS = {str(span): span for span in range(2, MAX_COLUMNS + 2)}
TABLE_CELLS = ("td", "th")

Said = str | bool | None  # a value, a tick or a cross, or nothing that can be read
Shape = tuple[object, ...]


class Head(NamedTuple):
    names: list[str | None]  # None over a column that is no known plan's
    end: int  # the index of the line after it
    cell: HtmlElement


class Row(NamedTuple):
    """Its cells, their own lines and what they say are each under the plan's name."""

    label: Line
    title: str  # the label, across its line breaks
    cells: dict[str, HtmlElement]
    lines: dict[str, list[Line]]
    said: dict[str, Said]
    shape: Shape  # how it is marked up
    end: int


def comparison_rows(page: PageModel, named: dict[Line, str]) -> list[Row]:
    """Return the rows of every table whose columns are plans. `named` holds the lines that open with a plan's name."""
    heads = _heads(page, named)
    rows: list[Row] = []
    for start, head in sorted(heads.items()):
        if not rows or start > rows[-1].label.index + VALUE_LINES:
            rows += _rows(page, head, heads, named)
    rows = rows[:MAX_ROWS]
    _tell_drawings(rows)
    return rows


def column(rows: list[Row], name: str) -> tuple[list[str], list[str]]:
    """Return a plan's features, each as a label or as `label: value`, and the labels of the rows that it lacks."""
    has, lacks = [], []
    for row in rows:
        label, said = row.title, row.said.get(name)
        if said is True:
            has.append(label)
        elif said:
            quotas = (line.text for line in row.lines[name][1:] if QUOTA.match(line.folded))
            has += [f"{label}: {value}" for value in (said, *quotas)]
        elif said is False and (any(row.said.values()) or all(row.lines.values()) or _is_drawn(row)):  # else a title
            lacks.append(label)
    return has, lacks


def _is_drawn(row: Row) -> bool:
    return all(map(drawing, row.cells.values()))


def _heads(page: PageModel, named: dict[Line, str]) -> dict[int, Head]:
    """Return the heads, by the line on which the first of their named cells begins."""
    holders: dict[HtmlElement | None, dict[HtmlElement, str]] = {}
    for line, name in named.items():
        for box in (line.box, *islice(line.box.ancestors(), 3)):
            if line.index - box.start <= 2 and box.end - box.start <= HEAD_LINES:
                holders.setdefault(box.element.getparent(), {}).setdefault(box.element, name)
    several = (names for names in holders.values() if 2 <= len(names) == len(set(names.values())) <= MAX_COLUMNS)
    heads = sorted(filter(None, (_head(page, names) for names in several)), key=lambda head: -head.end)
    return {page.lines_in(head.cell)[0].index: head for head in heads}  # of two that begin together, the shorter


def _head(page: PageModel, names: dict[HtmlElement, str]) -> Head | None:
    first = next(iter(names))
    cells = _cells(first.xpath("../*"), 3 * MAX_COLUMNS)
    places = [n for n, cell in enumerate(cells) if cell in names]
    if len(places) < len(names):
        return None
    flat = len(cells) >= 2 * (places[-1] + 1)  # so the rows go on in the same element
    cells = cells[min(places[0], 1) : places[-1] + 1 if flat else None]
    alike = {_shape(cell) for cell in names}
    cells = [cell for cell in cells if cell.tag in TABLE_CELLS or (page.lines_in(cell) and _shape(cell) in alike)]
    return Head([*map(names.get, cells)], max(line.index for cell in cells for line in page.lines_in(cell)) + 1, first)


def _rows(page: PageModel, head: Head, heads: dict[int, Head], named: dict[Line, str]) -> list[Row]:
    """Read on through the box that holds the head and its rows, and beyond that while rows keep coming.

    Any list may have a row's length, so a row counts only if it is set like one that has just ticks and figures.
    """
    rows: list[Row] = []
    tabular: set[Shape] = set()
    table = next(filter(None, map(page.box_of, head.cell.iterancestors("table"))), None)
    top, index, limit = head.end, head.end, max(head.end + MAX_GAP, table.end if table else 0)
    while index < min(limit, len(page.lines)):
        if new := _head_at(heads, index):
            head, index, limit = new, new.end, max(limit, new.end + MAX_GAP)
        elif _heads_another(page.lines[index].box.element, head):
            break
        elif row := _row(page, page.lines[index], head, named):
            rows.append(row)
            index, limit = row.end, max(limit, row.end + MAX_GAP)
            if row.shape not in tabular and _is_bare(row):
                limit = limit if tabular else max(limit, _end_of_box(row.label, top))
                tabular.add(row.shape)
        else:
            index += 1
    return [row for row in rows if row.shape in tabular and not words.NO_ROW.opens(row.label.folded)]


def _head_at(heads: dict[int, Head], index: int) -> Head | None:
    """After a label, names may be values, as in `Support | Basic | Premium`, or stand in each row for phones."""
    labelled = heads.get(index + 1)
    return heads.get(index) or (labelled if labelled and labelled.cell.tag == "th" else None)


def _end_of_box(line: Line, top: int) -> int:
    return next(box.end for box in line.box.ancestors() if box.start < top)


def _heads_another(cell: HtmlElement, head: Head) -> bool:
    """Say whether a cell heads a column of a further table, such as one of rates or of rivals."""
    if cell.tag != "th" or (cell.getprevious() is None and not cell.xpath("parent::tr/parent::thead")):
        return False
    tables = [next(each.iterancestors("table"), None) for each in (cell, head.cell)]
    return tables[0] is not tables[1]


def _values_beside(page: PageModel, label: Line, count: int) -> list[HtmlElement]:
    """Return the cells that follow the innermost element which opens with this line and has enough of them."""
    element: HtmlElement | None = label.element
    while element is not None and (box := page.box_of(element)) and box.start == label.index and element.tag != "tr":
        cells = _cells(element.itersiblings(), count + 2)
        if len(cells) == 1 and cells[0].tag != "ul":
            cells = _cells(cells[0], count + 2)  # a wrapper around the values
        cells = _without_spare(page, cells, count) if len(cells) > count else cells
        if len(cells) == count and all(_may_be_value(page, cell, count) for cell in cells):
            return cells
        element = element.getparent()
    return []


def _without_spare(page: PageModel, cells: list[HtmlElement], count: int) -> list[HtmlElement]:
    """A row may have a hidden cell or a description. In a flat run, the next row's label follows it."""
    first, last, following = cells[0], cells[count - 1], cells[count]
    if len(cells) == count + 1:
        described = first.tag not in TABLE_CELLS and _shape(first) != _shape(following)
        return cells[1:] if described else [cell for cell in cells if not page.marks_of(cell) & HIDDEN]
    # What follows a section's title is a label and too few values, and then one more value.
    titled = not page.lines_in(following) or _shape(first) != _shape(last) == _shape(following)
    return [] if titled or first.tag in TABLE_CELLS or all(len(cell) > count for cell in cells) else cells[:count]


def _cells(elements: Iterable[HtmlElement], most: int) -> list[HtmlElement]:
    """Return the first cells, each as many times as the columns that it spans."""
    cells = (e for e in elements if e.tag not in NO_CELL and (len(e) or not DIVIDER.search(e.get("class", ""))))
    return [cell for cell in islice(cells, most) for _ in range(SPANS.get(cell.get("colspan", ""), 1))]


def _shape(element: HtmlElement | None) -> Shape:
    return () if element is None else (element.tag, *element.get("class", "").split()[:1])


def _may_be_value(page: PageModel, cell: HtmlElement, count: int) -> bool:
    lines = page.lines_in(cell)
    is_row = cell.tag == "tr" or (len(cell) == count + 1 and page.lines_in(cell[0]) == lines[:1] != [])
    titled = any(line.marks & HEADING for line in lines[:1])
    return cell.tag in TABLE_CELLS or not (is_row or titled or len(lines) > VALUE_LINES)


def _row(page: PageModel, label: Line, head: Head, named: dict[Line, str]) -> Row | None:
    if not (_is_label(page, label) and (values := _values_beside(page, label, len(head.names)))):
        return None
    cells = {name: cell for name, cell in zip(head.names, values, strict=True) if name}
    lines = _own_lines(page, label, cells, named)
    said = {name: _said(page, cells[name], own) for name, own in lines.items()}
    title = " ".join(line.text for line in page.lines[label.index : label.index + 2] if line.element is label.element)
    shape = (*_shape(label.box.element), *_shape(values[-1].getparent()))
    end = max([label.index + 1, *(box.end for box in map(page.box_of, values) if box)])
    return Row(label, title.rstrip(" :ⓘ*"), cells, lines, said, shape, end)


def _own_lines(
    page: PageModel, label: Line, cells: dict[str, HtmlElement], named: dict[Line, str]
) -> dict[str, list[Line]]:
    """Inline cells may have run together. For phones, each may repeat the label, or its plan's name and button."""
    lines = {name: (page.lines_apart if cell.tag in INLINE else page.lines_in)(cell) for name, cell in cells.items()}
    if 2 * sum(named.get(own[0]) == name for name, own in lines.items() if own) > len(lines):
        lines = {
            name: [line for line in own if line not in named and not line.marks & CLICKABLE]
            for name, own in lines.items()
        }
    return {
        name: [line for line in own if line.folded != label.folded and not line.marks & OLD]
        for name, own in lines.items()
    }


def _said(page: PageModel, cell: HtmlElement, lines: list[Line]) -> Said:
    if not lines:
        ticked = verdict(cell)
        return ticked if ticked is not None or drawing(cell) else False
    text = lines[0].folded
    if not text or text in words.YES or words.TICKED.opens(text):
        return True
    if text in words.NO or words.CROSSED.fills(text):
        return False
    value = " ".join(line.text for line in lines[: 2 if UNFINISHED.fullmatch(text) else 1])
    return value.strip("✓✔\ufe0fⓘ* ") if _is_value(page, lines[0]) else None


def _is_value(page: PageModel, line: Line) -> bool:
    """A cell may hold a price, a button or a paragraph instead."""
    priced = words.FREE.fills(line.folded) or any(money.start <= 2 for money in page.money_on(line))
    return not (priced or len(line.text) > LONGEST_CELL or line.marks & SPOKEN or words.ACTION.opens(line.folded))


def _is_bare(row: Row) -> bool:
    if all(cell.tag in TABLE_CELLS for cell in row.cells.values()):
        return True
    texts = [said.lower() for said in row.said.values() if isinstance(said, str)]
    figures = all(len(text) < 20 and (text[0].isdigit() or words.UNLIMITED.opens(text)) for text in texts)
    return figures and (any(row.said.values()) or _is_drawn(row)) and not (texts and row.label.text[0].isdigit())


def _is_label(page: PageModel, line: Line) -> bool:
    """Prices and buttons may stand in a row that has no label."""
    button = line.marks & CLICKABLE and line.folded == page.lines[line.index - 1].folded
    return 1 < len(line.text) <= LONGEST_CELL and not button and not any(m.start < 2 for m in page.money.get(line, ()))


def _tell_drawings(rows: list[Row]) -> None:
    """Settle the icons that have no telling name. Some plan has each feature, so what may be alone in a row is a tick.

    Where the table then has just one other kind of icon, that is its cross.
    """
    unknown = [dict(_unknown_drawings(row)) for row in rows]
    alone: Counter[str] = Counter()
    for row, icons in zip(rows, unknown, strict=True):
        if len(kinds := set(icons.values())) == 1 and not any(row.said.values()):
            alone.update(kinds)
    meanings = {drawn: True for drawn, _ in alone.most_common(1)}
    if len(others := {drawn for icons in unknown for drawn in icons.values()} - meanings.keys()) == 1:
        meanings[others.pop()] = False
    for row, icons in zip(rows, unknown, strict=True):
        row.said.update({name: meanings.get(drawn) for name, drawn in icons.items()})


def _unknown_drawings(row: Row) -> Iterator[tuple[str, str]]:
    return ((name, drawing(cell)) for name, cell in row.cells.items() if row.said[name] is None and not row.lines[name])
