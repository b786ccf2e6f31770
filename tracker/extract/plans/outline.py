"""Stage 1. A tree of elements → the lines that a visitor reads, and the boxes that hold them.

Wrappers, inline tags and white space leave no trace here, so later stages see the same thing after a redesign.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from lxml.html import HtmlElement

from tracker.extract.plans.markup import CENTS, GONE, HIDDEN, SIDE, STRUCK, marks_of
from tracker.extract.plans.words import listed
from tracker.model.reading import UnreadableError
from tracker.model.text import fold, tidy

MAX_LINES = 20_000
MAX_DEPTH = 400
LONGEST_LINE = 400  # characters; the rest of a paragraph holds no plan

UNREAD = listed(
    "head script style template noscript svg select textarea iframe nav dialog img input figcaption blockquote"
)
INLINE = listed(
    "span a b strong i em u s del strike ins sup sub small big font abbr mark code label time data bdi wbr nobr"
)
HEADINGS = listed("h1 h2 h3 h4 h5 h6")
PROSE = HEADINGS | listed("p li dt dd button")  # whatever is inline in these is one line
BULLETS = "•·✓✔✅☑√▪►▸→★⭐*\ufe0f\u200d "

SIGN = r"(?:[A-Z]{0,2}[$€£¥￥₹]|USD|EUR|GBP|CHF)"
LONE_SIGN = re.compile(SIGN)
NUMERIC = re.compile(rf"({SIGN})? ?\d[\d.,]*")
ENDS_IN_AMOUNT = re.compile(rf"(?:({SIGN}) ?|^)\d[\d.,]{{0,12}}$")
FRACTION = re.compile(r"[.,]\d\d?\b")
# The first half of a phrase whose second half is in the next element.
UNFINISHED = re.compile(r"(?i)(?:up to )?(?:\d[\d.,]* ?(?:[kmgt]b?)?\+?|unlimited)|up to|/|per")


class Line:
    """One line of text. `element` holds its first words, and `marks` says how they are shown."""

    __slots__ = ("box", "element", "folded", "index", "marks", "text")
    box: "Box"

    def __init__(self, text: str, element: HtmlElement, marks: int = 0, index: int = -1) -> None:
        self.element, self.marks, self.index = element, marks, index
        self.write(text)

    def write(self, text: str) -> None:
        self.text = text
        self.folded = (text.lower() if text.isascii() else fold(text).replace("’", "'")).strip(BULLETS)


class Box:
    """The lines from `start` up to `end`. Of the elements that hold just those, `element` is the outermost."""

    __slots__ = ("children", "element", "end", "parent", "start")

    def __init__(self, element: HtmlElement, start: int, end: int, children: "list[Box]") -> None:
        self.element, self.start, self.end, self.children = element, start, end, children
        self.parent: Box | None = None
        for child in children:
            child.parent = self

    def ancestors(self) -> "Iterator[Box]":
        box = self.parent
        while box:
            yield box
            box = box.parent


class Outline:
    """Every line of a page in order, and its boxes with children before parents."""

    def __init__(self, root: HtmlElement) -> None:
        self.lines: list[Line] = []
        self.boxes: list[Box] = []
        self._box_of: dict[HtmlElement, Box] = {}
        self._open: list[Box] = []  # boxes that have no parent yet
        self._line: Line | None = None  # the line that inline text would continue
        self._space = False
        self._visit(root, 0, False, 0)

    def box_of(self, element: HtmlElement) -> Box | None:
        return self._box_of.get(element)

    def lines_in(self, element: HtmlElement) -> list[Line]:
        box = self._box_of.get(element)
        return self.lines[box.start : box.end] if box else []

    def _visit(self, element: HtmlElement, marks: int, prose: bool, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise UnreadableError(f"the page is nested more than {MAX_DEPTH} deep; use `select` to name its plans")
        tag = element.tag
        marks |= marks_of(element, tag)
        if marks & GONE:
            return
        block = tag not in INLINE
        if block:
            self._line, prose = None, tag in PROSE
        first = len(self._open)
        if text := element.text:
            self._add(text, element, marks, prose or not block, opening=True)
            prose = prose or not text.isspace()
        for child in element:
            if child.tag not in UNREAD:
                self._visit(child, marks, prose, depth + 1)
            if (text := child.tail) is not None:
                self._add(text, element, marks, True, opening=False)
                prose = prose or not text.isspace()
            if not prose and self._line and child.tag in INLINE:
                self._loose = self._line
        if block:
            self._line = None
        if len(self._open) > first:
            self._close(element, first)

    _loose: Line | None = None  # a line that ended with its element, outside prose

    def _add(self, raw: str, element: HtmlElement, marks: int, prose: bool, *, opening: bool) -> None:
        if raw.isspace() or not (text := tidy(raw[: 4 * LONGEST_LINE])[:LONGEST_LINE]):
            self._space = True
            return
        space, self._space = self._space or raw[0].isspace(), raw[-1].isspace()
        loose, self._loose = self._loose is self._line and opening, None
        last = self.lines[-1] if self.lines else None
        if last and len(last.text) < LONGEST_LINE:
            if joined := _mend_amount(last, text, marks, space or not self._line):
                if not last.text[-1].isdigit():
                    last.marks, last.element = marks, element
                return last.write(joined)
            if marks & CENTS and text.isdigit() and len(text) == 1:
                return None  # a footnote
            if _is_other_price(last, text, marks):
                sign = ENDS_IN_AMOUNT.search(last.text[-20:])
                text = text if not sign or not text[0].isdigit() else (sign[1] or "") + text
            elif self._line and not (last.marks ^ marks) & STRUCK and not (loose and _stands_alone(last, text)):
                apart = space or (last.text[-1].isalnum() and (text[0].isupper() or (opening and len(last.text) > 1)))
                return last.write(f"{last.text}{' ' * apart}{text}")
        if len(self.lines) >= MAX_LINES:
            raise UnreadableError(f"the page has more than {MAX_LINES:,} lines; use `select` to name its plans")
        line = self._line = Line(text, element, marks, len(self.lines))
        line.box = Box(element, line.index, line.index + 1, [])
        self.lines.append(line)
        self._open.append(line.box)
        return None

    def _close(self, element: HtmlElement, first: int) -> None:
        if len(self._open) == first + 1:
            self._open[first].element = element
        else:
            children = self._sections(self._open[first:])
            self._open[first:] = [self._box(element, children)]
        self._box_of[element] = self._open[first]

    def _box(self, element: HtmlElement, children: list[Box]) -> Box:
        self.boxes.append(Box(element, children[0].start, children[-1].end, children))
        return self.boxes[-1]

    def _sections(self, children: list[Box]) -> list[Box]:
        """Box each heading with what follows it, where the page has left them side by side."""
        tags = [child.element.tag for child in children] if len(children) > 3 else []
        repeated = [tag for tag in HEADINGS.intersection(tags) if tags.count(tag) > 1]
        if not repeated:
            return children
        level = min(repeated)
        cuts = sorted({0, len(tags), *(n for n, tag in enumerate(tags) if tag in HEADINGS and tag <= level)})
        return [
            self._box(children[a].element, self._sections(children[a:b])) if b - a > 1 else children[a]
            for a, b in pairwise(cuts)
        ]


def _mend_amount(last: Line, text: str, marks: int, space: bool) -> str | None:
    """Return the line with its amount made whole, if this is a further piece of one: `$` `19` `99`."""
    before = last.text
    if (
        text[0].isdigit()
        and len(before) < 24
        and LONE_SIGN.fullmatch(before.rpartition(" ")[2])
        and not NUMERIC.match(before)
    ):
        return before + text
    if not (before[-1].isdigit() or before[-1] in ".,") or _is_other_price(last, text, marks):
        return None
    if not (amount := ENDS_IN_AMOUNT.search(before[-20:])):
        return None
    if before[-1] in ".,":
        return before + text if text[0].isdigit() else None
    if FRACTION.match(text) or text in ".,":
        return before + text
    if len(text) == 2 and text.isdigit() and (marks & CENTS or not space) and not FRACTION.search(amount[0]):
        return f"{before}{',' if '.' in amount[0] else '.'}{text}"
    if text.isdigit() and len(text) == 1 and not space and not marks & CENTS:
        return before + text
    return f"{before} {text}" if not amount[1] and LONE_SIGN.fullmatch(text) else None


def _is_other_price(last: Line, text: str, marks: int) -> bool:
    """Say whether this is a second amount, struck out or on a toggle's other side, that follows the first."""
    return bool((last.marks ^ marks) & (STRUCK | HIDDEN | SIDE) and NUMERIC.match(text) and NUMERIC.search(last.text))


def _stands_alone(last: Line, text: str) -> bool:
    """Outside prose, a style sheet usually puts neighbouring elements on lines of their own."""
    return not (text[0].islower() or text[0] in "/,.:;)%+" or not last.folded or UNFINISHED.fullmatch(last.text))
