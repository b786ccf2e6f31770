"""A tree of elements → the lines that a visitor reads, and the boxes that hold them.

Wrappers, inline tags and white space leave no trace here, so readers see the same thing after a redesign.
A block starts a new line. So does an inline element outside prose, since a style sheet usually gives it one, and so
does any change between struck and not, or hidden and shown. An amount is never parted, however it is cut up.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from lxml.html import HtmlElement

from tracker.model.reading import UnreadableError
from tracker.model.text import fold, tidy
from tracker.page import pieces
from tracker.page.icons import drawn_sign, logo_text
from tracker.page.marks import (
    APART,
    ASIDE,
    BUBBLE,
    CENTS,
    CLICKABLE,
    DEAD,
    HEADING,
    HIDDEN,
    ICON_FONT,
    INHERITED,
    MENU,
    OLD,
    SELECTED,
    SIDE,
    TIP,
    marks_of,
)
from tracker.page.money import HAS_SYMBOL
from tracker.page.pieces import ENDINGS, LEADING_SIGNS

MAX_DEPTH = 600  # browsers give up at 512
LONGEST_LINE = 2000  # characters; a longer paragraph goes on in further lines
MAX_CARD_LINKS = 7  # a header or footer with more is the site's, not a card's
QUOTED_AMOUNTS = 2  # the most that a customer is quoted with
MAX_CONTROL_LINES = 3  # what is "active" and has more is a panel or a card, and no tab or button

UNREAD = frozenset(
    {"head", "script", "style", "template", "noscript", "svg", "select", "textarea", "iframe", "img", "input"}
)
INLINE = frozenset({
    "span", "a", "b", "strong", "i", "em", "u", "s", "del", "strike", "ins", "sup", "sub", "small", "big", "font",
    "abbr", "mark", "code", "label", "time", "data", "bdi", "wbr", "nobr", "meta", "link",
})  # fmt: skip
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6", "dt"})
PROSE = HEADINGS | {"p", "li", "dd", "button"}  # whatever is inline in these is one line
BULLETS = "›•·✓✔✅☑√▪►▸→★⭐✨*\ufe0f\u200d "

# The first half of a phrase whose second half is in the next element.
UNFINISHED = re.compile(r"(?i)(?:up to )?(?:\d[\d.,]* ?(?:[kmgt]b?)?\+?|unlimited)|up to|/|per")
PART = re.compile(rf"(?=\S)(?:.{{1,{LONGEST_LINE}}}(?:$|(?<=\.) )|.{{1,{LONGEST_LINE}}} |.{{{LONGEST_LINE}}})")


class Line:
    """One line of text.

    - `text` is as a visitor reads it, never empty and fit to quote: single spaces, and nothing unprintable.
    - `folded` is for matching words: see `fold`; it also has no bullet. `lower` keeps the offsets of `text`.
    - `marks` says how the line is shown, `index` is its place in the page's lines, and `box` holds just this line.
    - `element` holds its first words. `starts` and `elements` give each run of text's offset and element.
    """

    __slots__ = ("box", "element", "elements", "folded", "index", "lower", "marks", "starts", "text")

    def __init__(self, text: str, element: HtmlElement, marks: int, index: int) -> None:
        self.element, self.marks, self.index = element, marks, index
        self.starts: tuple[int, ...] = (0,)
        self.elements: tuple[HtmlElement, ...] = (element,)
        self.box = Box(element, index, index + 1, ())
        self._write(text)

    def __repr__(self) -> str:
        return f"<Line {self.index}: {self.text!r}>"

    def element_at(self, offset: int) -> HtmlElement:
        return self.elements[bisect_right(self.starts, offset) - 1]

    def extend(self, joint: str, text: str, element: HtmlElement) -> None:
        self.starts += (len(self.text) + len(joint),)
        self.elements += (element,)
        self._write(self.text + joint + text)

    def _write(self, text: str) -> None:
        self.text = text
        if text.isascii():
            self.lower = text.lower()
            self.folded = self.lower.strip("* ")
        else:
            self.lower = lower(text)
            self.folded = fold(text).replace("’", "'").strip(BULLETS)


class Box:
    """The lines from `start` up to `end`. Of the elements that hold just those, `element` is the outermost.

    A box holds one line, or has two `children` or more. `bulleted` says that one of its elements is a list item.
    """

    __slots__ = ("bulleted", "children", "element", "end", "parent", "start")

    def __init__(self, element: HtmlElement, start: int, end: int, children: "Sequence[Box]") -> None:
        self.element, self.start, self.end, self.children = element, start, end, children
        self.bulleted = False
        self.parent: Box | None = None
        for child in children:
            child.parent = self

    def ancestors(self) -> "Iterator[Box]":
        box = self.parent
        while box:
            yield box
            box = box.parent


class Walk:
    """One pass over an element, which leaves its `lines`, its `boxes` and the elements that it `set_aside`.

    `known` holds marks that an element's own attributes do not tell. With ASIDE in `marks`, nothing is set aside.
    """

    def __init__(self, root: HtmlElement, known: dict[HtmlElement, int], max_lines: int, marks: int = 0) -> None:
        self.lines: list[Line] = []
        self.boxes: list[Box] = []
        self.box_of: dict[HtmlElement, Box] = {}
        self.set_aside: list[tuple[HtmlElement, int, int]] = []  # with its marks, and how many lines came before it
        self._known, self._max_lines = known, max_lines
        self._open: list[Box] = []  # boxes that have no parent yet
        self._line: Line | None = None  # the line that inline text would continue
        self._loose: Line | None = None  # that line, if it ended with its element, outside prose
        self._space = False  # white space has come since the last text
        self._visit(root, str(root.tag), root.text, marks, False, 0)

    def _visit(self, element: HtmlElement, tag: str, text: str | None, marks: int, prose: bool, depth: int) -> None:
        """In `prose`, inline elements run on."""
        own = marks_of(element, tag) | self._known.get(element, 0)
        apart = tag not in INLINE
        if own or depth > MAX_DEPTH:
            if self._passes_over(element, own, marks, depth):
                return
            marks |= own & INHERITED
            text, apart = _opening(element, text, own, marks, apart)
        if apart:
            self._line, prose = None, tag in PROSE
        first = len(self._open)
        if text and text.isspace():  # as most texts and tails are
            self._space = True
        elif text:
            prose |= self._add(text, element, marks, True)
        child: Any  # comments are dropped in parsing, so every tag is a string
        for child in element[:]:  # a slice is faster than an iterator
            if (child_tag := child.tag) in UNREAD or not ((text := child.text) or len(child)):
                self._leaf(child, child_tag, marks)
            else:
                self._loose = None if prose else self._line
                self._visit(child, child_tag, text, marks, prose, depth + 1)
            if (text := child.tail) and text.isspace():
                self._space = True
            elif text:
                prose |= self._add(text, element, marks, False)
        if apart:
            self._line = None
        self._close(element, tag, own, first)

    def _passes_over(self, element: HtmlElement, own: int, marks: int, depth: int) -> bool:
        if depth > MAX_DEPTH:
            raise UnreadableError(f"the page is nested more than {MAX_DEPTH} deep; use `select` to name a part of it")
        if own & ICON_FONT:
            self._add(drawn_sign(element, (element.text or "").strip()) or " ", element, marks, True)
        elif own & (MENU | BUBBLE | TIP) and depth and not marks & ASIDE and _is_aside(element, own):
            self.set_aside.append((element, marks, len(self.lines)))
            return True
        return bool(own & (ICON_FONT | DEAD))

    def _leaf(self, element: HtmlElement, tag: str, marks: int) -> None:
        """Take in an element that has no text of its own: a line break, an icon or a control."""
        if tag in ("i", "span", "svg", "img"):
            if (name := element.get("alt" if tag == "img" else "class")) and (sign := drawn_sign(element, name)):
                self._add(sign, element, marks, True)
        elif tag in ("input", "select"):
            self._control(element, marks | CLICKABLE | (marks_of(element, tag) | self._known.get(element, 0)) & HIDDEN)
        elif tag not in INLINE and tag not in UNREAD:
            self._line = None

    def _control(self, element: HtmlElement, marks: int) -> None:
        """A button shows its value, and a menu its chosen option. The other options are set aside."""
        text = None
        if options := list(element.iter("option")):
            shown = next((option for option in options if option.get("selected") is not None), options[0])
            self.set_aside += [(other, marks | HIDDEN, len(self.lines) + 1) for other in options if other is not shown]
            text, marks = shown.text, marks | SELECTED
        elif element.get("type") in ("submit", "button", "image"):
            text = element.get("alt") or element.get("value")
        if text := tidy(text or ""):
            self._begin(text[:LONGEST_LINE], element, marks)
            self._close(element, "", 0, len(self._open) - 1)
            self._line = None

    def _close(self, element: HtmlElement, tag: str, own: int, first: int) -> None:
        """Box the lines that have begun within an element."""
        if not (held := len(self._open) - first):
            return
        if held > 1:
            self._open[first:] = [self._box(element, self._sections(self._open[first:]))]
        box = self.box_of[element] = self._open[first]
        box.element = element
        if tag == "li":
            box.bulleted = True
        if own & SELECTED and box.end - box.start <= MAX_CONTROL_LINES:
            for line in self.lines[box.start : box.end]:
                line.marks |= SELECTED

    def _add(self, raw: str, element: HtmlElement, marks: int, opening: bool) -> bool:
        """Add a run of text to the last line, or as a new one. Return whether there was anything to add."""
        text = " ".join(raw.split())  # most texts need no more than this of `tidy`
        if not text or not (text.isprintable() or (text := tidy(text))):
            self._space = True
            return False
        spaced, self._space = self._space or raw[0].isspace(), raw[-1].isspace()
        loose, self._loose = self._loose is self._line, None
        if len(text) < 5 and _is_footnote(text, element):
            return False
        if len(text) > LONGEST_LINE:
            for part in PART.finditer(text):
                self._begin(part[0].rstrip(), element, marks)
        elif not (self.lines and self._continues(text, element, marks, spaced, opening, loose)):
            self._begin(text, element, marks)
        return True

    def _continues(self, text: str, element: HtmlElement, marks: int, spaced: bool, opening: bool, loose: bool) -> bool:
        """Put the text on the last line if it belongs there, and say whether it is placed."""
        last = self.lines[-1]
        may_be_amount = last.text[-1] in ENDINGS or last.text in LEADING_SIGNS
        if not (self._line or may_be_amount) or len(last.text) >= LONGEST_LINE:
            return False
        changed = last.marks ^ marks
        if changed & (OLD | HIDDEN | SIDE) and _is_other_side(last.text, text, changed):
            self._begin(pieces.with_sign_of(last.text, text), element, marks)
            return True
        if may_be_amount and self._mends(last, text, element, marks, spaced):
            return True
        if not self._line or changed & (OLD | HIDDEN) or _stands_alone(last, text, loose):
            return False
        last.extend(" " if spaced or _starts_a_word(last.text, text, opening) else "", text, element)
        return True

    def _mends(self, last: Line, text: str, element: HtmlElement, marks: int, spaced: bool) -> bool:
        """Add a further piece of an amount to its line, even from another block, though not from another cell."""
        joint = pieces.joint(last.text, text, raised=bool(marks & CENTS), spaced=spaced or not self._line)
        if joint is None or (not self._line and _cell_around(element) is not _cell_around(last.element)):
            return False
        if last.text in LEADING_SIGNS:  # an amount is shown as its digits are
            last.marks, last.element = marks, element
        last.extend(joint, text, element)
        return True

    def _begin(self, text: str, element: HtmlElement, marks: int) -> None:
        if (index := len(self.lines)) >= self._max_lines:
            raise UnreadableError(f"the page has more than {index:,} lines; use `select` to name a part of it")
        line = self._line = Line(text, element, marks, index)
        self.lines.append(line)
        self._open.append(line.box)

    def _box(self, element: HtmlElement, children: list[Box]) -> Box:
        self.boxes.append(Box(element, children[0].start, children[-1].end, children))
        return self.boxes[-1]

    def _sections(self, children: list[Box]) -> list[Box]:
        """Box each heading with what follows it, where the page has left them side by side."""
        if len(children) < 4:
            return children
        tags = [str(child.element.tag) for child in children]
        repeated = [tag for tag in HEADINGS.intersection(tags) if tags.count(tag) > 1]
        if not repeated:
            return children
        level = min(repeated)
        cuts = sorted({0, len(tags), *(n for n, tag in enumerate(tags) if tag in HEADINGS and tag <= level)})
        return [
            self._box(children[a].element, self._sections(children[a:b])) if b - a > 1 else children[a]
            for a, b in pairwise(cuts)
        ]


def lower(text: str) -> str:
    """Return lower-case text of the same length, so that offsets hold for both."""
    return text.replace("İ", "i").lower()


def _opening(element: HtmlElement, text: str | None, own: int, marks: int, block: bool) -> tuple[str | None, bool]:
    """Return the text with which a marked element opens, and whether that starts a line, as a badge's does."""
    if own & HEADING and not (text and text.strip()):
        text = logo_text(element) or text
    set_apart = own & APART or (marks & HEADING and element.tag == "small")
    return text, block or bool(set_apart and (text or "").lstrip()[:1].isupper())


def _is_footnote(text: str, element: HtmlElement) -> bool:
    """Two raised digits may be cents, unless they are in brackets or lead to a note."""
    if element.tag == "sup" and len(text) == 1:
        return text.isdigit()
    linked = element.tag == "a" and (parent := element.getparent()) is not None and parent.tag == "sup"
    return (linked or (element.tag == "sup" and text[0] == "[")) and text.strip("[]").isdigit()


def _is_other_side(before: str, text: str, changed: int) -> bool:
    """Say whether this is a second amount or period, struck out or on a toggle's other side, after the first."""
    period = changed & (HIDDEN | SIDE) and text.startswith(("/", "per ", "billed "))
    return bool(period) or pieces.is_other_price(before, text)


def _stands_alone(last: Line, text: str, loose: bool) -> bool:
    if pieces.ends_an_amount(last.text, text):
        return True
    goes_on = text[0].islower() or text[0] in "/,.:;)%+"
    return loose and not (goes_on or not last.folded or UNFINISHED.fullmatch(last.text))


def _starts_a_word(before: str, text: str, opening: bool) -> bool:
    """Markup often leaves the space between two words to a style sheet. A lone letter is part of a word."""
    if not before[-1].isalnum():
        return False
    return text[0].isupper() or (opening and len(before) > 1 and (len(text) > 1 or before[-1].isalpha()))


def _cell_around(element: HtmlElement) -> HtmlElement | None:
    near = (element, *islice(element.iterancestors(), 6))
    return next((each for each in near if each.tag in ("td", "th") or "cell" in each.get("role", "")), None)


def _is_aside(element: HtmlElement, marks: int) -> bool:
    """Menus and tooltips are set aside. But prices do turn up in a `header`, or in a `nav` that was never closed."""
    if next(element.iter("h1"), None) is not None:
        return False
    if marks & MENU:
        few_links = next(islice(element.iter("a"), MAX_CARD_LINKS, None), None) is None
        return not (few_links and element.tag in ("header", "footer")) and not HAS_SYMBOL.search(element.text_content())
    if element.tag == "blockquote" and len(HAS_SYMBOL.findall(element.text_content())) > QUOTED_AMOUNTS:
        return False  # it only indents a list of prices
    opener = any(name == "title" or "tip" in name or "toggle" in name for name in element.attrib)
    return not opener and next(element.iter("h2", "h3"), None) is None and bool(marks & BUBBLE or _is_tooltip(element))


def _is_tooltip(element: HtmlElement) -> bool:
    """`tooltip` names the bubble on some sites, and on others the words that open it."""
    if (element.text or "").strip() and any((child.text or "").strip() for child in element):
        return False
    parent, before = element.getparent(), element.getprevious()
    leads = (parent.text if parent is not None else "", *(() if before is None else (before.tail, *before.itertext())))
    return any(text and not text.isspace() for text in leads)
