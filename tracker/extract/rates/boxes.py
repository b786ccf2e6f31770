"""Labels from the boxes around an amount: the tab of a panel, the row and column of a grid, or a title."""

from collections.abc import Collection
from functools import cache, cached_property
from itertools import accumulate, islice, pairwise

from tracker.extract.rates.labels import Label, Path, is_title, labelled, row_name
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.marks import CLICKABLE, HEADING, HIDDEN, SELECTED
from tracker.page.model import PageModel

ITEM_LINES = 16  # a larger box holds many things
HEADER_LINES = 4  # in a box that only wraps a title, or in a cell
LONGEST_HEAD = 40


class Boxes:
    """What a box says of its children is worked out once, so a page takes linear time."""

    def __init__(self, page: PageModel, priced: Collection[Line], plans: Collection[str]) -> None:
        self.page, self.priced, self.plans = page, priced, plans
        self._amounts_before = [0, *accumulate(line in priced for line in page.lines)]
        self._among, self._heads = cache(self._among_children), cache(self._heads_of)

    def around(self, box: Box, most_lines: int = PageModel.MAX_LINES) -> Path:
        path: Path = ()
        while (parent := box.parent) and _size(parent) <= most_lines:
            path, box = self._among(parent).get(box, ()) + path, parent
        return path

    def under_headings(self, line: Line, path: Path) -> Path:
        """Put a line's headings before its other labels. The page's own title says nothing of one rate."""
        taken = {label.line for label in path if label.role != "note"}
        over = [each for each in self.page.headings_over(line) if each not in taken and self._bears_on(line, each)]
        return tuple(label for label in labelled("section", over) + path if label.line not in self._page_title)

    def _bears_on(self, line: Line, heading: Line) -> bool:
        """A heading does not if it is hidden while the line is shown, or is that of an earlier card with a price."""
        home = heading.box.parent or heading.box
        last = self.page.lines[home.end - 1]
        earlier = home.end <= line.index and self._has_amount(home) and not last.marks & HEADING
        return not earlier and not heading.marks & HIDDEN & ~line.marks

    @cached_property
    def _page_title(self) -> set[Line]:
        return {line for title in self.page.titles[:1] for line in title}

    def _has_amount(self, box: Box) -> bool:
        return self._amounts_before[box.end] > self._amounts_before[box.start]

    def _among_children(self, parent: Box) -> dict[Box, Path]:
        if tabs := self._tabs(parent):
            return tabs
        if heads := self._columns(parent):
            row = labelled("row", row_name(self.page.lines_of(parent.children[0])))
            return {cell: (*row, Label(head, "column")) for cell, head in heads.items()}
        if labels := self._labels_beside(parent):
            return labels
        lines = self.page.lines_of(parent) if _size(parent) <= ITEM_LINES else []
        sums = labelled("sum", [line for line in lines if " × " in line.text or words.TOTAL.fills(line.folded)])
        return {child: sums + labelled("title", titles) for child, titles in self._titles(parent).items()}

    def _labels_beside(self, values: Box) -> dict[Box, Path]:
        """Pair a box of nothing but amounts with one of as many labels just before it."""
        count, first = len(values.children), self.page.lines[max(0, values.start - 1)].box.parent
        if not first or first.end != values.start or not _size(values) == _size(first) == count:
            return {}
        labels, amounts = self.page.lines_of(first), self.page.lines_of(values)
        if self._has_amount(first) or any(line.marks & (HEADING | CLICKABLE) for line in labels):
            return {}
        alike = len({(box.element.tag, box.element.get("class")) for box in first.children}) == 1
        paired = alike and all(line in self.priced for line in amounts) and all(map(is_title, labels))
        return {box: (Label(line, "row"),) for box, line in zip(values.children, labels, strict=True) if paired}

    def _titles(self, parent: Box) -> dict[Box, list[Line]]:
        """A title opens its box or stands just before an amount, and holds until the next. Else one may follow."""
        priced = list(filter(self._has_amount, parent.children))
        small, found = _size(parent) <= ITEM_LINES, {}
        together = all(one.end == other.start for one, other in pairwise(priced))  # else titles and amounts alternate
        title: list[Line] = []
        run: list[Line | None] = []
        for child in parent.children:
            if not self._has_amount(child):
                run.append(None if _are_peers(child, priced[0]) else self._title_in(child))
                continue
            lasts = small or child.children
            title = _chosen(run, opening=child is priced[0] and (together or len(run) < 3)) or title * bool(lasts)
            title = [line for line in title if not self._is_sibling(line, child)]
            found[child], run = title * (_size(child) <= 3 * ITEM_LINES), []
            if _is_header(child, parent):  # with a price of its own: "Storage, from $1"
                title = _chosen([self._title_in(child)], opening=True)
        if small and len(priced) == 1 and not title:
            found[priced[0]] = _chosen(run[:2], opening=True)
        return found

    def _is_sibling(self, title: Line, box: Box) -> bool:
        """Where a box opens with a heading like this one, both head sections, and neither is the other's title."""
        opening = self.page.lines[box.start]
        alike = [(line.element.tag, line.element.get("class"), line.marks) for line in (title, opening)]
        return bool(title.marks & HEADING) and alike[0] == alike[1] and opening not in self.priced

    def _title_in(self, box: Box) -> Line | None:
        lines = self.page.lines_of(box) if _size(box) <= HEADER_LINES and not box.bulleted else []
        titles = (line for line in lines if line not in self.priced and is_title(line))
        return min(titles, key=lambda line: not line.marks & HEADING, default=None)

    def _tabs(self, parent: Box) -> dict[Box, Path]:
        """Pair panels with as many tabs, of which one is chosen, in a bar just above them."""
        count = len(parent.children)
        near = self.page.lines[max(0, parent.start - count - 2) : parent.start + count]
        for bar in (box for line in near if line.marks & SELECTED for box in islice(line.box.ancestors(), 2)):
            panels = parent.children[bar is parent.children[0] :]
            if len(bar.children) == len(panels) and _size(bar) <= 2 * count and bar.end <= panels[0].start:
                hidden = any(self.page.lines[panel.end - 1].marks & HIDDEN for panel in panels)
                tabs = ((Label(self.page.lines[tab.start], "tab"),) for tab in bar.children)
                alike = all(self._has_amount(panel) and _are_peers(panel, panels[0]) for panel in panels)
                return dict(zip(panels, tabs, strict=True)) if hidden or alike else {}
        return {}

    def _columns(self, row: Box) -> dict[Box, Line]:
        """Pair the cells of a row of `<div>`s with the heads that begin its rows, or with a row of plans above."""
        if self._has_amount(row.children[0]) or not all(map(self._is_cell, row.children[1:])):
            return {}
        if words.NO_LABEL.fills(self.page.lines[row.start].folded):
            return {}
        if len({cell.element.tag for cell in row.children[1:]}) > 1 and self.page.lines[row.start].marks & HEADING:
            return {}  # a card, with its title, a description and a price
        width, cells = _parts(row)
        found = (self._heads(rows, width) for rows in islice(row.ancestors(), 2))
        heads = next((each for each in found if each and each[1].index < row.start), None)
        heads = heads or self.plans_above(row.start, width)
        return {cell: heads[place] for place, cell in cells.items() if place in heads}

    def _is_cell(self, box: Box) -> bool:
        first = self.page.lines[box.start]
        brief = len(first.text) <= LONGEST_HEAD
        return _size(box) <= HEADER_LINES and (brief or (self._has_amount(box) and not first.text.endswith(".")))

    def _heads_of(self, rows: Box, width: int) -> dict[int, Line]:
        """Return a row of short words that stands above amounts. Two cells must say "price" or the like to be one."""
        for box, below in pairwise(rows.children[: HEADER_LINES + 1]):
            if box.children and _size(box) <= 2 * width and not self._has_amount(box):
                size, parts = _parts(box)
                heads = {place: self.page.lines[part.start] for place, part in parts.items() if place}
                telling = any(words.PRICE_HEAD.within(line.folded) for line in heads.values())
                if size == width == len(heads) + 1 and all(map(_is_head, heads.values())):
                    return heads if telling or (width > 2 and self._has_amount(below)) else {}
        return {}

    def plans_above(self, start: int, width: int) -> dict[int, Line]:
        """Return by column the names in the nearest row of plans, which may head a grid or a table further down."""
        rows = (names for end, names in self._rows_of_plans if end <= start and 1 < len(names) == width - 1)
        return dict(enumerate(next(rows, ()), 1))

    @cached_property
    def _rows_of_plans(self) -> list[tuple[int, list[Line]]]:
        """Return where each ends and a name for each of its columns, the last row first."""
        named = [line for line in self.page.lines if line.folded in self.plans]
        rows = {}
        for line, other in pairwise(named):
            box = next(box for box in other.box.ancestors() if box.start <= line.index)
            if line.folded != other.folded and _size(box) <= 2 * HEADER_LINES * len(box.children) <= 100:
                cells = [
                    min(self.page.lines_of(cell), key=lambda each: each.folded not in self.plans)
                    for cell in box.children
                ]
                rows[box.end] = cells[cells[0].folded not in self.plans :]
        return sorted(rows.items(), reverse=True)


def _size(box: Box) -> int:
    return box.end - box.start


def _is_header(box: Box, parent: Box) -> bool:
    return box is parent.children[0] and len(parent.children) == 2 and _size(parent) > 3 * _size(box)


def _is_head(line: Line) -> bool:
    short = len(line.text) <= LONGEST_HEAD and not line.text[0].isdigit()
    return short and not line.marks & CLICKABLE and not words.VALUE.fills(line.folded)


def _parts(box: Box) -> tuple[int, dict[int, Box]]:
    """Return how many elements stand side by side in a box, with or without text, and its children by their places."""
    holder = box.children[0].element.getparent()
    places = {element: place for place, element in enumerate(() if holder is None else holder)}
    return len(places), {places[child.element]: child for child in box.children if child.element in places}


def _are_peers(box: Box, other: Box) -> bool:
    """Rows of one list are alike, and none is the title of another."""
    shapes = {(each.element.tag, each.element.get("class"), len(each.children)) for each in (box, other)}
    return bool(box.children) and len(shapes) == 1


def _chosen(run: list[Line | None], *, opening: bool) -> list[Line]:
    """Choose among what leads up to an amount: a heading, the first lines of a box, or else the line just before."""
    titles = [line for line in run[-HEADER_LINES:] if line and not words.LIST_TITLE.within(line.folded)]
    if headings := [line for line in titles if line.marks & HEADING]:
        return headings[-1:]
    chosen = titles[:1] if opening and len(run) <= HEADER_LINES else [line for line in titles if line is run[-1]]
    return [line for line in chosen if len(titles) < 3 or not line.text[0].isdigit()]  # as in a list of limits
