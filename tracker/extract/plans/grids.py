"""Stage 3, for plans that are columns: comparison tables, and grids that are written row by row."""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from tracker.extract.plans import words
from tracker.extract.plans.cards import AMOUNT, STATED, Card, Sheet
from tracker.extract.plans.markup import verdict
from tracker.extract.plans.names import Name
from tracker.extract.plans.outline import Box, Line

MAX_COLUMNS = 10
MAX_GRIDS = 12
MAX_ROWS = 400
PRICE_ROWS = 3  # a price that is not labelled as one stands within this many rows of the names

Row = list[HtmlElement]


def find_grids(sheet: Sheet, known: set[str]) -> list[list[Card]]:
    """Return each grid's columns as cards. `known` holds the names that cards have already given."""
    headers = ((box, names) for box in sheet.outline.boxes if (names := _header(sheet, box, known)))
    grids = (_columns(sheet, box, names) for box, names in islice(headers, MAX_GRIDS))
    return [grid for grid in grids if grid]


def _header(sheet: Sheet, box: Box, known: set[str]) -> list[tuple[Box, Name]]:
    """Return the cells of a row of plan names, if that is how this box begins."""
    cells: list[tuple[Box, Name]] = []
    table = box.children[0].element.tag in ("th", "td")
    for position, child in enumerate(box.children[: MAX_COLUMNS + 2]):
        lines = sheet.lines[child.start : child.end]
        name = (
            sheet.name_in(lines[:3])
            if len(lines) <= 14 and (table or _may_name(lines, known) or len(cells) > 0)
            else None
        )
        if name and (
            position or name.planlike or name.key in known or not table or child.element.getprevious() is not None
        ):
            cells.append((child, name))
        elif position:
            break
    keys = {name.key for _, name in cells}
    likely = sum(name.planlike == 2 or name.key in known for _, name in cells)
    if not 2 <= len(keys) == len(cells) <= MAX_COLUMNS:
        return []
    first_row = table and box.element.getprevious() is None
    return cells if 2 * likely > len(cells) or (likely and table) or first_row else []


def _may_name(lines: list[Line], known: set[str]) -> bool:
    return any(line.folded in known or not words.PLAN_WORDS.isdisjoint(line.folded.split()[:3]) for line in lines[:2])


def _columns(sheet: Sheet, header: Box, names: list[tuple[Box, Name]]) -> list[Card]:
    cards = [Card(name, cell, sheet.lines[cell.start : cell.end], found_as="column") for cell, name in names]
    for number, (label, cells) in enumerate(
        islice(_rows(sheet, header, [cell.element for cell, _ in names]), MAX_ROWS)
    ):
        texts = [sheet.outline.lines_in(cell) for cell in cells]
        if all(lines and lines[0].folded == card.name.line.folded for lines, card in zip(texts, cards, strict=True)):
            continue  # the names again, above the next section
        if label is None or _is_price_row(sheet, label, texts, number):
            for card, cell, lines in zip(cards, cells, texts, strict=True):
                card.lines += lines if label is None else lines[:4]
                card.labels.update(dict.fromkeys(lines, label.folded) if label else {})
        else:
            for card, cell, lines in zip(cards, cells, texts, strict=True):
                card.cells += _feature(label, cell, lines)
    for card in cards:
        cost = max(sheet.costs[line.index] for line in card.lines)
        card.score = cost + card.name.planlike + 1 + (len(card.lines) + len(card.cells) >= 5)
    return cards


def _is_price_row(sheet: Sheet, label: Line, cells: list[list[Line]], number: int) -> bool:
    costs = [max((sheet.costs[line.index] for line in lines[:2]), default=0) for lines in cells]
    if max(costs) < STATED or words.ASIDE_BEFORE.within(label.folded):
        return False
    named = words.PRICE_LABEL.fills(label.folded.strip(" :*")) or not words.TERMS.strip(label.folded).strip(" :*/(),")
    return named or (number < PRICE_ROWS and max(costs) > AMOUNT and min(costs) > 0)


def _feature(label: Line, cell: HtmlElement, lines: list[Line]) -> list[str]:
    name = label.text.rstrip(" :")
    value = lines[0].text.strip("\ufe0f") if lines else ""
    said = value.casefold()
    if said in words.NO or (said and words.ABSENT.within(said)):
        return []
    if said in words.YES:
        return [name]
    if value:
        return [f"{name}: {value}"]
    ticked = verdict(cell)
    return [name] if ticked else []


def _rows(sheet: Sheet, header: Box, heads: Row) -> Iterator[tuple[Line | None, Row]]:
    """Yield the rows under a header: each one's label, if it has one, and a cell for each plan."""
    holder = heads[0].getparent()
    if holder is None:
        return
    siblings = _cells(holder)
    if not all(head in siblings for head in heads):
        return
    places, width = [siblings.index(head) for head in heads], len(siblings)
    if holder.tag != "tr" and width >= 2 * len(heads) + places[0]:  # one flat run of cells
        width = places[-1] + 1
        rows: Iterator[Row] = (siblings[n : n + width] for n in range(width, len(siblings) - width + 1, width))
    else:
        rows = (
            row
            for element in _following(holder, header)
            for row in _rows_in(element, width, len(heads), holder.tag == "tr")
        )
    for row in rows:
        cells = [row[place] for place in places] if len(row) == width else row[-len(heads) :]
        label = sheet.outline.lines_in(row[0]) if row[0] is not cells[0] else []
        yield (label[0] if label else None), cells


def _following(holder: HtmlElement, header: Box) -> Iterator[HtmlElement]:
    """Yield what comes after the header within its table, which may be made of several `table` elements."""
    scope = next((box for box in header.ancestors() if box.end - header.end >= 4), header.parent)
    element: HtmlElement | None = holder
    while scope and element is not None and element is not scope.element and element.tag != "body":
        yield from element.itersiblings()
        element = element.getparent()


def _rows_in(element: HtmlElement, width: int, plans: int, table: bool) -> Iterator[Row]:
    pending = [element]
    while pending:
        element = pending.pop()
        if element.tag == "svg":
            continue
        cells = _cells(element)
        if not table and len(cells) == 2 and plans > 2 and len(cells[1]) == plans and len(cells[0]) != plans:
            cells = [cells[0], *cells[1]]  # a label, then a wrapper around the values
        fits = len(cells) in (width, plans, plans + 1)
        if (element.tag == "tr") if table else (fits and not _holds_rows(cells, plans)):
            if fits:
                yield cells
        else:
            pending.extend(reversed(element))


def _holds_rows(cells: Row, plans: int) -> bool:
    return sum(len(cell) == plans + 1 for cell in cells) >= max(2, len(cells) - 1) and cells[-1].tag != "ul"


def _cells(row: HtmlElement) -> Row:
    """Return a row's cells, each as many times as the columns that it spans."""
    if row.tag != "tr":
        return list(row)
    spans = ((cell, cell.get("colspan", "1")) for cell in row)
    return [cell for cell, span in spans for _ in range(int(span) if span in set("23456789") else 1)]
