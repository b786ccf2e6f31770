"""For plans that are columns: comparison tables, and grids that are written row by row."""

from collections.abc import Iterator
from itertools import islice, takewhile

from lxml.html import HtmlElement

from tracker.extract.plans.cards import Card, named, weigh
from tracker.extract.plans.comparison import SPANS
from tracker.extract.plans.names import TOKEN, has_plan_word
from tracker.extract.plans.prices import AMOUNT, RECURRING, STATED, names_a_meter
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.terms import spare_words
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.marks import CLICKABLE, HEADING

MAX_COLUMNS = 10
MAX_GRIDS = 12
MAX_ROWS = 60
HEADER_LINES = 14  # in one cell: a name, a price and a button, but no list
PRICE_ROWS = 3  # a price that is not labelled as one stands within this many rows of the names
NO_CELLS = ("input", "br", "hr", "svg", "script")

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
    """A header is a row of bare words that opens a table or a box with prices, or else holds titles or plans' names."""
    bare = box.end - box.start == len(box.children) and not page.says_cost(box)
    opens = box.parent and box in box.parent.children[:2] and page.says_cost(box.parent)
    if opens and (bare or box.children[0].element.tag in ("th", "td")):
        return True
    if all(page.lines[cell.start].marks & HEADING and not cell.children for cell in box.children[:3]):
        return True
    return sum(_shows_a_name(page, cell, known) for cell in box.children[:5] if not cell.bulleted) > 1


def _shows_a_name(page: PricingPage, cell: Box, known: set[str]) -> bool:
    return any(line.folded in known or line in page.taught or has_plan_word(line) for line in page.lines_of(cell)[:2])


def _header(page: PricingPage, box: Box, known: set[str]) -> list[Card]:
    """Return the run of cells that have distinct names, without the corner above the rows' labels."""
    cards = named(page, [cell for cell in box.children[: MAX_COLUMNS + 1] if cell.end - cell.start <= HEADER_LINES])
    if cards and _is_corner(page, box, cards[0], known):
        corner = cards.pop(0).name.line.folded
        for card in cards:
            card.names[card.name]["under the head Plan"] = words.PLAN_COLUMN.fills(corner)
    cards = cards[: next((n for n in range(1, len(cards)) if _ends_the_run(cards[n], cards[:n])), len(cards))]
    return cards if len(cards) > 1 else []


def _is_corner(page: PricingPage, header: Box, card: Card, known: set[str]) -> bool:
    """The first cell is a plan's only if its name says so, if it is one of several titles, or if a price is by it."""
    name, priced = card.name, max(page.costs[header.end : header.end + 1], default=0) >= STATED
    priced = priced or all(line.marks & HEADING for line in page.lines[header.start : header.start + 3])
    vouched = name.usual or name.taught or (name.key in known and not words.PLAN_COLUMN.fills(name.line.folded))
    return card.box.element.getprevious() is None and not (vouched or priced or page.says_cost(card.box))


def _ends_the_run(card: Card, earlier: list[Card]) -> bool:
    last = earlier[-1]
    unlike = card.name.style[0] != last.name.style[0] or card.name.features.get("has a word that names avoid")
    apart = card.box.start > last.box.end or any(card.name.key == other.name.key for other in earlier)
    return apart or bool(unlike and card.box.element.tag not in ("th", "td"))


def _is_row_under(box: Box, cards: list[Card], header: Box, heads: list[Card]) -> bool:
    """`Best for | Solo | Teams` looks like a header, and is one more row of the grid above it."""
    fresh = {card.name.key for card in cards}.isdisjoint(card.name.key for card in heads)
    vouched = cards[0].box is not box.children[0] or any(card.name.usual for card in heads)
    return box.end <= _scope(header).end and fresh and vouched and len(heads) >= len(cards)


def _columns(page: PricingPage, header: Box, cards: list[Card]) -> list[Card]:
    """Give each column its cells, as more of its card, as its price, or as one more feature."""
    size, headed = sum(card.size for card in cards), _are_priced(page, cards)
    rows = islice(_rows(page, header, [card.box.element for card in cards]), MAX_ROWS)
    for number, (label, texts) in enumerate(takewhile(lambda row: not _are_cards(page, row[1]), rows)):
        taken = _is_taken(page, cards, label, texts, early=number < PRICE_ROWS, headed=headed)
        for card, lines in zip(cards, texts, strict=True):
            if not taken:
                card.cells.append(lines[0].text if lines else "")
            else:
                card.lines += [line for line in lines[: 4 if label else None] if line not in card.lines[-8:]]
                card.labels |= dict.fromkeys(lines[:4], label)
    if not _are_priced(page, cards):
        _lend_buttons(page, cards)
    for card in cards:
        card.column = True
    weigh(page, cards, {})
    return cards if sum(card.size for card in cards) >= size + len(cards) else []


def _is_taken(
    page: PricingPage, cards: list[Card], label: str, cells: list[list[Line]], *, early: bool, headed: bool
) -> bool:
    """Say whether a row is part of its cards: their price, or with no label their buttons or lists."""
    costs = [max((page.costs[line.index] for line in lines[:2]), default=0) for lines in cells]
    if not label:
        return not (headed if any(page.mentions_on(lines[:3]) for lines in cells) else cards[0].cells)
    if max(costs) < STATED or words.ASIDE_BEFORE.within(label) or names_a_meter(label):
        return False
    if not spare_words(words.PRICE_LABEL.strip(label)):
        return max(costs) >= AMOUNT or words.PRICE_LABEL.within(label)
    first = early and min(costs) > 0 and not _are_priced(page, cards)
    return max(costs) == RECURRING and (first or words.PRICE_LABEL.opens(label))


def _are_priced(page: PricingPage, cards: list[Card]) -> bool:
    return any(page.mentions_on(card.lines) for card in cards)


def _are_cards(page: PricingPage, cells: list[list[Line]]) -> bool:
    """Cells with a title and a price of their own begin the next section of the page."""
    titled = (lines for lines in cells if len(lines) > 2 and lines[0].marks & HEADING and page.name_on(lines[0]))
    return any(not page.costs[lines[0].index] and any(page.costs[one.index] for one in lines[:4]) for lines in titled)


def _lend_buttons(page: PricingPage, columns: list[Card]) -> None:
    """Price the columns of a table that has no prices by the buttons that name them: "Get Pro for $9/mo"."""
    for line in page.mentions:
        if line.marks & CLICKABLE and page.costs[line.index] == RECURRING and words.ACTION.opens(line.folded):
            said = TOKEN.findall(line.folded)
            named = [card for card in columns if card.name.key in said and card.name.key != "free"]
            others = [word for word in said[1:] if spare_words(word) and word not in ("to", "plan")]
            if len(named) == 1 and set(others) <= {named[0].name.key}:
                named[0].lines.insert(1, line)


def _rows(page: PricingPage, header: Box, heads: Cells) -> Iterator[tuple[str, list[list[Line]]]]:
    """Yield the rows of a header: each one's label, if it has one, and the lines of a cell for each plan."""
    if not set(heads) <= set(top := _cells(header)):
        return
    places = [top.index(head) for head in heads]
    flat = heads[0].tag not in ("th", "td") and len(top) >= 2 * (places[-1] + 1)  # all rows are one run of cells
    width = places[-1] + 1 if flat else len(top)
    above = len(header.children) == len(heads) or words.PLAN_COLUMN.fills(page.lines[header.start].folded)
    rows = (top[n : n + width] for n in range(width, len(top) - width + 1, width))
    for row in rows if flat else _rows_in(_scope(header), header, {width, len(heads), len(heads) + 1}, above):
        cells = [row[place] for place in places] if len(row) == width else row[-len(heads) :]
        label = [] if row[0] is cells[0] else page.lines_in(row[0])[:1]
        if _is_of_the_grid(row, cells, heads):
            yield "".join(line.folded.rstrip(" :ⓘ") for line in label), [*map(page.lines_in, cells)]


def _is_of_the_grid(row: Cells, cells: Cells, heads: Cells) -> bool:
    """A section's heading spans the columns. A table with no column for labels is not about the cards above it."""
    foreign = row[0] is cells[0] and cells[0].tag in ("th", "td") and heads[0].tag not in ("th", "td")
    return len(set(cells)) > 1 and not foreign


def _scope(header: Box) -> Box:
    """Return the box of the whole grid, which may be made of several `table` elements."""
    return next((box for box in header.ancestors() if box.end - header.end >= 4), header.parent or header)


def _rows_in(part: Box, header: Box, widths: set[int], above: bool) -> Iterator[Cells]:
    """Yield the rows below a header. A row of prices may also stand `above` it."""
    for box in (box for box in part.children if box is not header):
        placed = box.start >= header.end or (above and (box.start, box.end) == (part.start, header.start))
        if placed and _is_row(box, cells := _cells(box), widths, beside=box.parent is header.parent):
            yield cells
        elif box.end > header.end:
            yield from _rows_in(box, header, widths, above)


def _is_row(box: Box, cells: Cells, widths: set[int], *, beside: bool) -> bool:
    """Outside a table, a row stands beside the header or has a short label. A section's parts are rows themselves."""
    if not cells or cells[0].tag in ("td", "th", "tr", "li"):
        return len(cells) in widths and cells[0].tag in ("td", "th")
    first, last = (box.children[0], box.children[-1]) if box.children else (box, box)
    if box.element.tag == "p" or (len(last.children) == max(widths) and not last.children[0].bulleted):
        return False
    return len(cells) in widths if beside else len(cells) == max(widths) and len(first.children) < 3


def _cells(row: Box) -> Cells:
    """Return a row's cells, the empty ones too, each as many times as the columns that it spans."""
    holder = next(row.children[0].element.iterancestors()) if row.children else row.element
    cells = (cell for cell in holder.iterchildren("*") if cell.tag not in NO_CELLS)
    return [cell for cell in cells for _ in range(SPANS.get(cell.get("colspan", ""), 1))]
