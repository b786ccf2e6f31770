"""For plans that are columns: comparison tables, and grids that are written row by row."""

from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from tracker.extract.plans.cards import Card, named, weigh
from tracker.extract.plans.names import TOKEN, has_plan_word
from tracker.extract.plans.prices import AMOUNT, RECURRING, STATED, names_a_meter
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.terms import spare_words
from tracker.model.text import fold
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.marks import CLICKABLE, HEADING

MAX_COLUMNS = 10
MAX_GRIDS = 12
MAX_ROWS = 400
HEADER_LINES = 14  # in one cell: a name, a price and a button, but no list
PRICE_ROWS = 3  # a price that is not labelled as one stands within this many rows of the names
NO_CELL = frozenset({"input", "script", "style", "template", "br", "hr", "svg"})
SPANS = {str(span): span for span in range(2, MAX_COLUMNS + 2)}

Cells = list[HtmlElement]


def find_grids(page: PricingPage, known: set[str]) -> list[Card]:
    """Propose the columns of each grid as cards. `known` holds the names that cards have already given."""
    headers: list[tuple[Box, list[Card]]] = []
    for box in page.boxes:
        cards = _header(page, box, known) if len(headers) < MAX_GRIDS and _may_be_header(page, box, known) else []
        if cards and not (headers and _is_row_under(box, cards, *headers[-1])):
            headers.append((box, cards))
    return [card for box, cards in headers for card in _columns(page, box, cards)]


def _may_be_header(page: PricingPage, box: Box, known: set[str]) -> bool:
    """A header opens a table or rows as wide as itself, or else holds titles or the names of plans."""
    first, second = box.children[:2]
    if box.end - box.start > HEADER_LINES * len(box.children):
        return False
    if box.parent and box in box.parent.children[:2] and (first.element.tag in ("th", "td") or _opens_rows(page, box)):
        return True
    titles = all(child.end - child.start == 1 and page.lines[child.start].marks & HEADING for child in (first, second))
    return titles or sum(_may_name(page, child, known) for child in box.children[:5]) >= 2


def _may_name(page: PricingPage, box: Box, known: set[str]) -> bool:
    return any(
        line.folded in known or line in page.taught or has_plan_word(line)
        for line in page.lines[box.start : min(box.end, box.start + 2)]
        if not line.box.bulleted
    )


def _opens_rows(page: PricingPage, box: Box) -> bool:
    """Say whether this is a row of bare words above rows that are as wide, some of which hold prices."""
    width, parent = len(box.children), box.parent
    if not parent or box.end - box.start != width or page.says_cost(box) or not page.says_cost(parent):
        return False
    below = [row for row in parent.children[:6] if row.start >= box.end and row.element.tag == box.element.tag]
    return sum(width <= len(row.children) <= width + 1 and row.children[0].end == row.start + 1 for row in below) >= 3


def _header(page: PricingPage, box: Box, known: set[str]) -> list[Card]:
    """Return the run of cells that have distinct names, without the corner above the rows' labels."""
    cells = [child for child in box.children[: MAX_COLUMNS + 2] if child.end - child.start <= HEADER_LINES]
    cards = named(page, cells)
    if cards and _is_corner(page, box, cards[0], known):
        corner = cards.pop(0).name.line.folded
        for card in cards:
            card.names[card.name]["under the head Plan"] = words.PLAN_COLUMN.fills(corner)
    cards = cards[: next((n for n in range(1, len(cards)) if _ends_the_run(cards[n], cards[:n])), len(cards))]
    return cards if 2 <= len(cards) <= MAX_COLUMNS else []


def _is_corner(page: PricingPage, header: Box, card: Card, known: set[str]) -> bool:
    """The first cell is a plan's only if its name says so, or a price stands in it or directly under it."""
    name = card.name
    if card.box is not header.children[0] or card.box.element.getprevious() is not None:
        return False
    vouched = name.usual or name.taught or (name.key in known and not words.PLAN_COLUMN.fills(name.line.folded))
    return not (
        vouched
        or page.says_cost(card.box)
        or max(page.costs[header.end : header.end + 1], default=0) >= STATED
        or _is_title_of(card, header, page)
    )


def _is_title_of(card: Card, header: Box, page: PricingPage) -> bool:
    second = page.lines[header.children[1].start]
    return (
        bool(card.name.line.marks & second.marks & HEADING)
        and card.name.line.element.tag == second.element.tag
        and not card.name.features["has a word that names avoid"]
    )


def _ends_the_run(card: Card, earlier: list[Card]) -> bool:
    last = earlier[-1]
    unlike = card.name.style[0] != last.name.style[0] or card.name.features.get("has a word that names avoid")
    apart = card.box.start > last.box.end or any(card.name.key == other.name.key for other in earlier)
    return apart or bool(unlike and card.box.element.tag not in ("th", "td"))


def _is_row_under(box: Box, cards: list[Card], header: Box, heads: list[Card]) -> bool:
    """`Best for | Solo | Teams` looks like a header, and is one more row of the grid above it."""
    table = next(header.element.iterancestors("table"), None)
    within = box.parent is header.parent or (table is not None and table in box.element.iterancestors("table"))
    fresh = {card.name.key for card in cards}.isdisjoint(card.name.key for card in heads)
    vouched = cards[0].box is not box.children[0] or any(card.name.usual for card in heads)
    return within and fresh and vouched and len(heads) >= len(cards)


def _columns(page: PricingPage, header: Box, cards: list[Card]) -> list[Card]:
    rows = list(islice(_rows(page, header, [card.box.element for card in cards]), MAX_ROWS))
    size = sum(card.size for card in cards)
    for number, (label, cells) in enumerate(rows):
        if not _add_row(page, cards, label, cells, number):
            break
    if not _are_priced(page, cards):
        _lend_buttons(page, cards)
    for card in cards:
        card.column, card.lines = True, list(dict.fromkeys(card.lines))  # a cell may span several columns
    weigh(page, cards, {})
    return cards if sum(card.size for card in cards) >= size + len(cards) else []


def _are_priced(page: PricingPage, cards: list[Card]) -> bool:
    return any(page.mentions_on(card.lines) for card in cards)


def _add_row(page: PricingPage, cards: list[Card], label: str | None, cells: Cells, number: int) -> bool:
    """Give each column its cell, as more of its card, its price or a feature. Say whether the grid goes on."""
    texts = [page.lines_in(cell) for cell in cells]
    if any(_is_a_card(page, lines) for lines in texts):
        return False
    if _says_nothing_new(page, cards, label, texts):
        return True
    prices = label and _is_price_row(
        page, fold(label), texts, early=number < PRICE_ROWS and not _are_priced(page, cards)
    )
    for card, lines in zip(cards, texts, strict=True):
        if label is None:
            card.lines += lines
        elif prices:
            card.lines += lines[:4]
            card.labels |= dict.fromkeys(lines[:4], fold(label))
        else:
            card.cells.append(lines[0].text if lines else "")
    return True


def _says_nothing_new(page: PricingPage, cards: list[Card], label: str | None, texts: list[list[Line]]) -> bool:
    """Pass over the buttons under a table, and the names again above each of its sections."""
    if label is None and any(card.cells for card in cards) and not any(map(page.mentions_on, texts)):
        return True
    return all(lines and lines[0].folded == card.name.line.folded for lines, card in zip(texts, cards, strict=True))


def _is_a_card(page: PricingPage, lines: list[Line]) -> bool:
    titled = len(lines) >= 3 and lines[0].marks & HEADING and not page.costs[lines[0].index]
    return bool(titled and any(page.costs[line.index] for line in lines[:4]) and page.name_on(lines[0]))


def _is_price_row(page: PricingPage, label: str, cells: list[list[Line]], *, early: bool) -> bool:
    """Its label says so. Or it is `early` in a grid that has no price yet, and holds recurring ones."""
    costs = [max((page.costs[line.index] for line in lines[:2]), default=0) for lines in cells]
    if max(costs) < STATED or words.ASIDE_BEFORE.within(label) or names_a_meter(label):
        return False
    plain = not spare_words(words.PRICE_LABEL.strip(label)) and (
        max(costs) >= AMOUNT or words.PRICE_LABEL.within(label)
    )
    return plain or (max(costs) == RECURRING and (words.PRICE_LABEL.opens(label) or (early and min(costs) > 0)))


def _lend_buttons(page: PricingPage, columns: list[Card]) -> None:
    """Price the columns of a table that has no prices by the buttons that name them: "Get Pro for $9/mo"."""
    for line in page.mentions:
        if line.marks & CLICKABLE and page.costs[line.index] == RECURRING and words.ACTION.opens(line.folded):
            said = TOKEN.findall(line.folded)
            named = [card for card in columns if card.name.key in said and card.name.key != "free"]
            others = [word for word in said[1:] if spare_words(word) and word not in ("to", "plan")]
            if len(named) == 1 and set(others) <= {named[0].name.key}:
                named[0].lines.insert(1, line)


def _rows(page: PricingPage, header: Box, heads: Cells) -> Iterator[tuple[str | None, Cells]]:
    """Yield the rows of a header: each one's label, if it has one, and a cell for each plan."""
    holder = heads[0].getparent()
    if holder is None or not set(heads) <= set(siblings := _cells(holder)):
        return
    places = [siblings.index(head) for head in heads]
    flat = holder.tag != "tr" and len(siblings) >= 2 * (places[-1] + 1)  # all rows are one run of cells
    width = places[-1] + 1 if flat else len(siblings)
    rows = (siblings[n : n + width] for n in range(width, len(siblings) - width + 1, width))
    for row in rows if flat else _rows_around(page, header, holder, width, len(heads)):
        cells = [row[place] for place in places] if len(row) == width else row[-len(heads) :]
        label = None if row[0] is cells[0] else _label(page.lines_in(row[0]))
        spans = len(row) == width and places[0] > 0 and row[0] is cells[0]  # as the heading of a section does
        if label or (not spans and _stands_beside(row, holder)):
            yield label, cells


def _stands_beside(row: Cells, holder: HtmlElement) -> bool:
    """Without a label, a row is the grid's only if it stands beside the header."""
    parent = row[0].getparent()
    return holder.tag == "tr" or parent is holder or (parent is not None and parent.getparent() is holder.getparent())


def _rows_around(page: PricingPage, header: Box, holder: HtmlElement, width: int, plans: int) -> Iterator[Cells]:
    """Yield a row of prices that opens the grid, above its names, and then the rows below them."""
    above = header.parent.children[0] if header.parent and header.parent.children[1] is header else None
    corner = len(header.children) > plans and not words.PLAN_COLUMN.fills(page.lines[header.start].folded)
    if above and not corner and above.end - above.start <= 3 * width and sum(map(page.says_cost, above.children)) >= 2:
        yield from _rows_in(above.element, width, plans, holder.tag == "tr")
    for part in _following(holder, header):
        yield from _rows_in(part, width, plans, holder.tag == "tr")


def _label(lines: list[Line]) -> str | None:
    """Return a row's label, across its line breaks and without the note below it."""
    return " ".join(line.text for line in lines[:2] if line.element is lines[0].element).rstrip(" :ⓘ") or None


def _following(holder: HtmlElement, header: Box) -> Iterator[HtmlElement]:
    """Yield what comes after the header within its table, which may be made of several `table` elements."""
    scope = next((box for box in header.ancestors() if box.end - header.end >= 4), header.parent)
    element: HtmlElement | None = holder
    while scope and element is not None and element is not scope.element:
        yield from element.itersiblings()
        element = element.getparent()


def _rows_in(part: HtmlElement, width: int, plans: int, table: bool) -> Iterator[Cells]:
    pending = [part]
    while pending:
        element = pending.pop()
        cells = _cells(element)
        if element.tag != "tr" and len(cells) == 2 and plans > 2 and len(cells[1]) == plans != len(cells[0]):
            cells = [cells[0], *cells[1]]  # a label, then a wrapper around the values
        fits = len(cells) in (width, plans, plans + 1)
        if element.tag == "tr" or (not table and fits and not _holds_rows(element, cells, plans)):
            yield from [cells] * fits
        else:
            pending.extend(reversed(cells))


def _holds_rows(element: HtmlElement, cells: Cells, plans: int) -> bool:
    rows = sum(len(cell) == plans + 1 and cell.tag != "ul" for cell in cells)
    return element.tag in ("table", "tbody") or rows >= max(2, len(cells) - 1)


def _cells(row: HtmlElement) -> Cells:
    """Return a row's cells, each as many times as the columns that it spans."""
    return [cell for cell in row if cell.tag not in NO_CELL for _ in range(SPANS.get(cell.get("colspan", ""), 1))]
