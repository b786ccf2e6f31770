"""The lines that speak of stock, each with the evidence that it speaks for the whole product, today."""

import re
from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.extract.offers.amounts import Shown
from tracker.extract.offers.layout import LEAST_LIKENESS, Layout, Place, likeness
from tracker.extract.offers.weights import TABLE
from tracker.extract.weights import Features
from tracker.model.items import Availability
from tracker.page import words
from tracker.page.lines import Box, Line, lower
from tracker.page.marks import CLICKABLE, called, is_disabled
from tracker.page.money import has_sign

STATEMENTS: tuple[tuple[words.Phrases, Availability], ...] = (
    (words.SOLD_OUT, "out_of_stock"),
    (words.PREORDER, "preorder"),
    (words.BACKORDER, "backorder"),
    (words.IN_STOCK, "in_stock"),
)
REACH = 300  # lines from the title
NEAR = 80  # only a notice that is marked as one may stand further off
LONGEST_NOTICE = 90
LONGEST_LABEL = 4  # words
MOST_TWINS = 20
LISTED = ("tr", "li")
LARGEST_ROW = 12  # lines
NOT_ITS_OWN = Place.ELSEWHERE | Place.HIDDEN | Place.LINK | Place.CHOICE | Place.ASIDE

STOCK_LABEL = re.compile(rf"^{words.STOCK_LABEL.source} ?: ?")
CLAUSE_END = re.compile(r"[,;!|(]|(?<!\d)\. |\s[-–—]\s| and ")
SUBJECT = re.compile(r"(.+)(?::| is| are)(?: now)? *")
ROW_HEAD = re.compile(r"(.*\w) ?[-–—(] *")
SIZE = re.compile(r"(?:\d?x{0,3}[sl]|m|(?:uk|us|eu) ?\d+(?:\.5)?|[1-9]\d(?:\.5)?)(?=$| ?[-–:(,)])")
STOCK_NAME = re.compile(r"stock|availab|inventory|sold ?out|disponib|verf[uü]gbar|lieferbar")
SOLD_OUT_NAME = re.compile(r"\bout ?of ?stock|\bsold ?out")


class Notice(NamedTuple):
    """A `state` of None is a promise of stock."""

    line: Line
    state: Availability | None
    features: Features

    @property
    def score(self) -> float:
        return TABLE.score("notice", self.features)


class Said(NamedTuple):
    """A sentence's words on stock, with all that precedes them, the rest of their clause, and what follows that."""

    state: Availability | None
    before: str
    after: str
    rest: str

    @property
    def around(self) -> str:
        return words.EVERY_PART.strip(f"{self.before} {self.after}")


def stock_in(text: str) -> Availability | None:
    said = _said(lower(text))
    return said.state if said else None


def _said(sentence: str) -> Said | None:
    text = STOCK_LABEL.sub("", sentence)
    for phrases, state in (*STATEMENTS, (words.STOCK_AHEAD, None)):
        if found := phrases.pattern.search(text):
            before, following = text[: found.start()], text[found.end() :]
            after = CLAUSE_END.split(following)[0]
            later = state in ("in_stock", None) and _is_later(before, following)
            if state or later:
                return Said(None if later else state, before, after, following[len(after) :])
    return Said(None, "", "", "") if words.PROMISED.opens(text) else None


def _is_later(before: str, following: str) -> bool:
    """Only a date next to the words of stock is theirs. That in "In stock, delivery by 5 March" is not."""
    clause = CLAUSE_END.split(before)[-1].rpartition(": ")[2]
    remark = following.lstrip(" (-–—")
    return (
        words.LATER_BEFORE.within(clause)
        or words.LATER_AFTER.opens(following.lstrip(" :"))
        or words.AWAITED.opens(remark)
    )


def notices(layout: Layout, price: Line | None, shown: list[Shown], *, buyable: bool) -> Iterator[Notice]:
    """Yield the notices nearest the title first. One in a side column counts only if the price is there too."""
    asked = {each.line for each in shown if each.payable and each.label.meaning != "other"}
    aside = price and Place.ASIDE in layout.place(price.element)
    avoided = NOT_ITS_OWN & ~Place.ASIDE if aside else NOT_ITS_OWN
    for line in layout.within(REACH):
        sentence, element = _sentence(layout, line), line.elements[-1]
        if len(sentence) > LONGEST_NOTICE or element is layout.heading or not (said := _said(sentence)):
            continue
        if Place.ELSEWHERE in (place := layout.place(element)):
            continue
        marked = _is_marked(layout, line, sentence, buyable=buyable)
        features: Features = {
            "marked as the stock": marked,
            "far from the title": layout.distance(line) > NEAR,
            "hidden, or in a link, a picker or a side column": bool(place & avoided),
            "a condition, or about a branch": words.NOT_A_STATEMENT.within(said.around),
        }
        # While any one seller or size has stock, so has the product. Only a lack of it can be a part's alone.
        if said.state in ("out_of_stock", None):
            features |= _by_scope(layout, line, said, price, asked)
        if said.state == "out_of_stock" and buyable:
            features |= {"denied by a live button": True, "a badge beside a live button": "badge" in called(element)}
        yield Notice(line, said.state, features)


def _sentence(layout: Layout, line: Line) -> str:
    sentence = line.lower.partition(". ")[0] if len(line.text) > LONGEST_NOTICE else line.lower
    answered = line.text.endswith((":", "?")) and len(layout.after(line)) <= len("yes")
    return f"{sentence} {lower(layout.after(line))}" if answered else sentence


def _is_marked(layout: Layout, line: Line, sentence: str, *, buyable: bool) -> bool:
    button, around = button_of(line), with_wrappers(line.elements[-1])
    # Beside a live button, an element named only for being sold out is a notice that is kept for that day.
    names = " ".join(called(each) for each in around if each not in layout.spine)
    return bool(
        STOCK_LABEL.match(sentence)
        or words.STOCK_LABEL.fills(lower(layout.before(line)).rstrip(" :"))
        or (button is not None and is_disabled(button) and words.SOLD_OUT.fills(sentence))
        or STOCK_NAME.search(SOLD_OUT_NAME.sub("", names) if buyable else names)
        or any(SOLD_OUT_NAME.search(called(each)) for each in layout.spine)
    )


def _by_scope(layout: Layout, line: Line, said: Said, price: Line | None, asked: set[Line]) -> Features:
    """Return the signs that a lack of stock is only a part's. `asked` has the lines of amounts that may be prices."""
    boxes = takewhile(lambda box: not box.start <= layout.origin < box.end, (line.box, *line.box.ancestors()))
    rows = [box for box in boxes if box.end - box.start <= LARGEST_ROW]
    labels = list(filter(_names_a_part, _labels_over(layout, line, rows, price)))
    named = _is_of_a_part(said) or bool(labels)
    branch = any(words.BRANCH.within(text) for text in (said.around, *(label.lower for label in labels)))
    return {
        "every row says so": named and not branch and any(_is_like_all_others(layout, row) for row in rows),
        "about one seller, size or way of delivery": named,
        "in one row of several": any(_is_one_of_several(layout, row, asked) for row in rows),
        "under another label": any(_is_another(layout, text) for text in _subjects(layout, line, said, rows)),
    }


def _subjects(layout: Layout, line: Line, said: Said, rows: list[Box]) -> list[str]:
    """Return what is said to be sold out: the words before a colon or a verb, or those that open a row of a list."""
    listed = [row for row in rows if row.element.tag in LISTED and _twins(layout, row)]
    if subject := SUBJECT.fullmatch(said.before) or (listed and ROW_HEAD.fullmatch(said.before)):
        return [subject[1]]
    return [layout.lines[row.start].lower for row in listed if row.start < line.index]


def _is_another(layout: Layout, subject: str) -> bool:
    whole = words.OF_THE_WHOLE.within(subject) or likeness(subject, layout.title) >= LEAST_LIKENESS
    return not (whole or has_sign(subject))


def _is_of_a_part(said: Said) -> bool:
    """Say whether a notice's own words narrow it: "Sold out in navy", "XL: sold out"."""
    rest = said.rest.lstrip(" (-–—")
    sized = any(SIZE.match(text) for text in (said.before, said.after.lstrip(" :"), rest))
    only = bool(said.state) and words.ONLY_FOR.opens(said.after.strip())
    return sized or only or words.ONE_PART.within(said.around) or words.PICKER.opens(rest)


def _labels_over(layout: Layout, line: Line, rows: list[Box], price: Line | None) -> Iterator[Line]:
    """Yield what heads a notice: its column, its heading, and the first line of a box that they have to themselves."""
    if cell := layout.page.cell_of(line):
        yield from (head.lines[0] for head in cell.column_heads if head.lines)
    if button_of(line) is not None:
        return  # it stands in the place of the buy button, under whatever comes before that
    start = max(layout.origin, price.index if price else 0, line.index - LARGEST_ROW)
    above = layout.lines[line.index - 1 : line.index] if layout.before(line).endswith(":") else []
    opening = [layout.lines[row.start] for row in rows if row.start < line.index][:1]
    for label in (*layout.page.headings_over(line)[-1:], *above, *opening):
        # A label with a control after it is that control's.
        if label.index > start and not any(each.marks & CLICKABLE for each in layout.lines[label.index : line.index]):
            yield label


def _names_a_part(label: Line) -> bool:
    text = label.lower
    named = words.ONE_PART.within(text) or words.BRANCH.within(text) or SIZE.match(text)
    whole = words.GRATIS.within(text) or words.STOCK_LABEL.fills(text.rstrip(" :"))
    return bool(named) and len(text.split()) <= LONGEST_LABEL and not text.endswith(".") and not whole


def _is_like_all_others(layout: Layout, row: Box) -> bool:
    """Say whether a row has others in its list, and each of them is sold out too. A table's head is no row."""
    others = [
        box for box in _beside(row) if not any(each.element.tag == "th" for each in layout.page.lines_of(box)[1:])
    ]
    return row.element.tag in LISTED and bool(others) and all(_is_sold_out(layout, box) for box in others)


def _beside(row: Box) -> list[Box]:
    """Return the boxes beside this one that are built as it is."""
    alike = (box for box in (row.parent.children if row.parent else ()) if box is not row and _kind(box) == _kind(row))
    return list(islice(alike, MOST_TWINS))


def _is_sold_out(layout: Layout, box: Box) -> bool:
    return any(stock_in(line.text) == "out_of_stock" for line in layout.page.lines_of(box)[:LARGEST_ROW])


def _twins(layout: Layout, row: Box) -> list[list[Line]]:
    """Return the lines of each box beside this one that is of its build and size, and is not sold out."""
    sized = (box for box in _beside(row) if abs(box.end - box.start - (row.end - row.start)) <= 1)
    return [layout.page.lines_of(box) for box in sized if not _is_sold_out(layout, box)]


def _kind(box: Box) -> tuple[object, ...]:
    opening = box.children[0].element.tag if box.children and box.element.tag not in LISTED else None
    return box.element.tag, box.element.get("class", "").split()[: box.element.tag not in LISTED], opening


def _is_one_of_several(layout: Layout, row: Box, asked: set[Line]) -> bool:
    """Say whether a box has a twin that offers the same thing, with a price, a button or stock of its own."""
    lines = layout.page.lines_of(row)
    if len(lines) == 1 and row.element.tag not in LISTED:
        return False
    priced = any(has_sign(line.text) for line in lines)
    others = (line for twin in _twins(layout, row) for line in twin)
    return any(stock_in(line.text) or (priced and (line in asked or _sells(line))) for line in others)


def _sells(line: Line) -> bool:
    return bool(line.marks & CLICKABLE) and words.BUY.within(line.lower) and not is_disabled(line.element)


def button_of(line: Line) -> HtmlElement | None:
    return next((each for each in with_wrappers(line.elements[-1]) if each.tag in ("button", "input")), None)


def with_wrappers(element: HtmlElement) -> list[HtmlElement]:
    return [element, *islice(element.iterancestors(), 2)]
