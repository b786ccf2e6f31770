"""Stage 1. A tree of elements → the lines that a visitor reads, and the boxes that hold them.

Wrappers, inline tags and white space leave no trace here, so later stages see the same thing after a redesign.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lxml.html import HtmlElement

from tracker.extract.plans.markup import APART, CENTS, GONE, HEADING, SIGN_ICON, STRUCK, marks_of, pictured
from tracker.extract.plans.pieces import ENDINGS, LONE_SIGN, is_other_price, mended, with_sign_of
from tracker.extract.plans.words import listed
from tracker.model.reading import UnreadableError
from tracker.model.text import fold, tidy

MAX_LINES = 20_000
MAX_DEPTH = 400
LONGEST_LINE = 400  # characters; the rest of a paragraph holds no plan

UNREAD = listed("head script style template noscript svg select textarea iframe img input")
INLINE = listed(
    "span a b strong i em u s del strike ins sup sub small big font abbr mark code label time data bdi wbr nobr"
)
HEADINGS = listed("h1 h2 h3 h4 h5 h6 dt")
PROSE = HEADINGS | listed("p li dd button")  # whatever is inline in these is one line
BULLETS = "•·✓✔✅☑√▪►▸→★⭐✨*\ufe0f\u200d "

# The first half of a phrase whose second half is in the next element.
UNFINISHED = re.compile(r"(?i)(?:up to )?(?:\d[\d.,]* ?(?:[kmgt]b?)?\+?|unlimited)|up to|/|per")


class Line:
    """One line of text. `element` holds its first words, and `marks` says how they are shown."""

    __slots__ = ("box", "element", "folded", "index", "marks", "text")

    def __init__(self, text: str, element: HtmlElement, marks: int, index: int) -> None:
        self.element, self.marks, self.index = element, marks, index
        self.box = Box(element, index, index + 1, ())
        self.write(text)

    def write(self, text: str) -> None:
        self.text = text
        self.folded = (text.lower() if text.isascii() else fold(text).replace("’", "'")).strip(BULLETS)


class Box:
    """The lines from `start` up to `end`. Of the elements that hold just those, `element` is the outermost."""

    __slots__ = ("bulleted", "children", "element", "end", "parent", "start")

    def __init__(self, element: HtmlElement, start: int, end: int, children: "Sequence[Box]") -> None:
        self.element, self.start, self.end, self.children = element, start, end, children
        self.bulleted = False  # one of those elements is a list item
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
        self._loose: Line | None = None  # that line, if it ended with its element, outside prose
        self._visit(root, str(root.tag), root.text, 0, False, 0)

    def box_of(self, element: HtmlElement) -> Box | None:
        return self._box_of.get(element)

    def lines_in(self, element: HtmlElement) -> list[Line]:
        box = self._box_of.get(element)
        return self.lines[box.start : box.end] if box else []

    def _visit(self, element: HtmlElement, tag: str, text: str | None, marks: int, prose: bool, depth: int) -> None:
        """In `prose`, inline elements run on. Elsewhere a style sheet usually gives each a line of its own."""
        if depth > MAX_DEPTH:
            raise UnreadableError(f"the page is nested more than {MAX_DEPTH} deep; use `select` to name its plans")
        own = marks_of(element, tag)
        if own & GONE:
            return
        marks |= own
        if own & (HEADING | SIGN_ICON) and not (text and text.strip()):
            text = pictured(element, own) or text
        block = tag not in INLINE
        apart = block or ((own & APART or (tag == "small" and marks & HEADING)) and (text or "").lstrip()[:1].isupper())
        if apart:
            self._line, prose = None, tag in PROSE
        first = len(self._open)
        if text and text.isspace():  # half of all texts, so they are spared the call
            self._space = True
        elif text:
            prose = self._add(text, element, marks, opening=True) or prose
        for child in element:
            if (child_tag := str(child.tag)) in UNREAD:
                pass
            elif not (text := child.text) and child_tag != "i" and not len(child):
                self._line = self._line if child_tag in INLINE else None
            else:
                self._loose = None if prose else self._line
                self._visit(child, child_tag, text, marks, prose, depth + 1)
            if (text := child.tail) and text.isspace():
                self._space = True
            elif text:
                prose = self._add(text, element, marks, opening=False) or prose
        if apart:
            self._line = None
        if (held := len(self._open) - first) > 1:
            self._open[first:] = [self._box(element, self._sections(self._open[first:]))]
        if held:
            box = self._box_of[element] = self._open[first]
            box.element = element
            box.bulleted |= tag == "li"

    def _add(self, raw: str, element: HtmlElement, marks: int, *, opening: bool) -> bool:
        """Add a run of text to the last line, or as a new one. Return whether there was anything to add."""
        if not (text := tidy(raw[: 4 * LONGEST_LINE])[:LONGEST_LINE]):
            self._space = True
            return False
        space, self._space = self._space or raw[0].isspace(), raw[-1].isspace()
        loose, self._loose = self._loose is self._line, None
        if len(text) == 1 and element.tag == "sup" and text.isdigit():
            return False  # a footnote
        last = self.lines[-1] if self.lines else None
        if last and (self._line or last.text[-1] in ENDINGS) and len(last.text) < LONGEST_LINE:
            if last.marks != marks and is_other_price(last.text, text, last.marks ^ marks):
                text = with_sign_of(last.text, text)
            elif whole := mended(last.text, text, cents=bool(marks & CENTS), space=space or not self._line):
                if LONE_SIGN.fullmatch(last.text):
                    last.marks, last.element = marks, element
                last.write(whole)
                return True
            elif self._line and not (last.marks ^ marks) & STRUCK and not (loose and _stands_alone(last, text)):
                glued = not space and not (
                    last.text[-1].isalnum()
                    and (text[0].isupper() or (opening and (text[1:] or last.text[-1].isalpha()) and last.text[1:]))
                )
                last.write(last.text + text if glued else f"{last.text} {text}")
                return True
        self._begin(Line(text, element, marks, len(self.lines)))
        return True

    def _begin(self, line: Line) -> None:
        if line.index >= MAX_LINES:
            raise UnreadableError(f"the page has more than {MAX_LINES:,} lines; use `select` to name its plans")
        self._line = line
        self.lines.append(line)
        self._open.append(line.box)

    def _box(self, element: HtmlElement, children: list[Box]) -> Box:
        self.boxes.append(Box(element, children[0].start, children[-1].end, children))
        return self.boxes[-1]

    def _sections(self, children: list[Box]) -> list[Box]:
        """Box each heading with what follows it, where the page has left them side by side."""
        if len(children) < 4:
            return children
        tags = [child.element.tag for child in children]
        repeated = [tag for tag in HEADINGS.intersection(tags) if tags.count(tag) > 1]
        if not repeated:
            return children
        level = min(repeated)
        cuts = sorted({0, len(tags), *(n for n, tag in enumerate(tags) if tag in HEADINGS and tag <= level)})
        return [
            self._box(children[a].element, self._sections(children[a:b])) if b - a > 1 else children[a]
            for a, b in pairwise(cuts)
        ]


def _stands_alone(last: Line, text: str) -> bool:
    return not (text[0].islower() or text[0] in "/,.:;)%+" or not last.folded or UNFINISHED.fullmatch(last.text))
