"""The visible page as lines of text, and which of them are about the main product."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Flag, auto
from functools import cached_property
from itertools import islice
from typing import cast

from lxml import etree
from lxml.html import HtmlElement

from tracker.extract.money import find_money
from tracker.extract.offers import words
from tracker.model.text import fold, tidy

UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "select", "textarea", "iframe"}
INLINE = {
    "a", "abbr", "b", "bdi", "big", "data", "em", "font", "i", "ins", "link", "mark", "meta", "nobr", "small", "span",
    "strong", "sub", "sup", "u",
}  # fmt: skip
LONGEST_LINE = 240  # anything longer is prose
REACH = 1500  # lines before and after the title that are looked at
SMALL = 40  # elements, at most, in a heading or a price
MAX_HEADINGS = 200
LEAST_LIKENESS = 0.3
SIGNS = set("$€£¥₹₩₽₺₴") | {"R$", "zł", "Kč", "kr", "EUR", "USD", "GBP", "CHF"}
CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
SPLIT_CENTS = re.compile(r"[.,]?\d\d(?![\d.,%])")
PRODUCT_TITLE = (
    ".//*[self::h1 or self::h2 or @itemprop='name' or contains(@id, 'itle') or contains(@class, 'product')"
    " and (contains(@class, 'name') or contains(@class, 'itle'))]"
)


class Place(Flag):
    """What surrounds a piece of text. Each holds for everything inside the element that has it."""

    MAIN = 0
    ELSEWHERE = auto()  # menus, the basket, other products
    ASIDE = auto()  # a side column, which may or may not be the product's own
    HIDDEN = auto()
    STRUCK = auto()
    FORMER = auto()  # named as an old price, which some themes call the only price too
    LINK = auto()
    CHOICE = auto()  # a picker of sizes or colours


class Line:
    """Text that stands on one line, and the element that each piece of it is in."""

    __slots__ = ("elements", "number", "starts", "text")

    def __init__(self, number: int) -> None:
        self.number, self.text = number, ""
        self.starts: list[int] = []
        self.elements: list[HtmlElement] = []

    def element(self, offset: int = 0) -> HtmlElement:
        return self.elements[bisect_right(self.starts, offset) - 1]

    def add(self, text: str, element: HtmlElement, spaced: bool) -> None:
        if self.text:
            self.text += _joint(self.text, text, element, spaced)
        self.starts.append(len(self.text))
        self.elements.append(element)
        self.text += text


def _joint(before: str, text: str, element: HtmlElement, spaced: bool) -> str:
    """Return what goes between two pieces, so that `37<sup>90</sup>` is 37.90 and never 3790 or 37."""
    if before[-1].isdigit():
        if text[0] in ".,":
            return ""
        if SPLIT_CENTS.match(text) and not re.search(r"[.,]\d\d?$", before[-3:]):
            raised = element.tag in ("sup", "small") or words.CENTS.search(names(element))
            if raised or (not spaced and len(text) == 2):
                return "," if re.search(r"\.\d{3}$", before[-4:]) else "."
        return " · " if text[0].isdigit() and not re.match(r"\d{3}\b", text) else " "
    return "" if before[-1] in ".," and before[-2:-1].isdigit() and text[0].isdigit() else " "


def names(element: HtmlElement) -> str:
    """Return what the markup calls an element, as lower-case words."""
    get = element.get
    written = f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid') or get('data-test', '')}"
    return CAMEL.sub(" ", written[:400]).lower().replace("_", " ").replace("-", " ")


def text_of(element: HtmlElement) -> str:
    return " ".join(line.text for line in _lines(element, {}))


def likeness(one: str, other: str) -> float:
    """Return how far two titles share their words, from 0 to 1. A shop's name after one of them costs little."""
    ours, theirs = (set(re.findall(r"\w+", fold(title))) for title in (one, other))
    shared = len(ours & theirs)
    return shared and (shared / min(len(ours), len(theirs)) + 2 * shared / max(len(ours), len(theirs))) / 3


def _lines(root: HtmlElement, first_line: dict[HtmlElement, int]) -> list[Line]:
    lines: list[Line] = []
    broken, spaced = True, False
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        broken = broken or tag not in INLINE
        if event == "end":
            raw, owner = None if element is root else element.tail, cast(HtmlElement, element.getparent())
        elif tag in UNSEEN:
            walker.skip_subtree()
            continue
        else:
            first_line[element] = len(lines) - (not broken)
            pressed = tag == "input" and element.get("type") in ("submit", "button", "image")
            raw, owner = (element.get("alt") or element.get("value") if pressed else element.text), element
        if not raw or not (text := tidy(raw)):
            spaced = spaced or bool(raw)
            continue
        if not lines or len(lines[-1].text) > LONGEST_LINE or (broken and not _continues(lines[-1].text, text, owner)):
            lines.append(Line(len(lines)))
        lines[-1].add(text, owner, spaced or broken or raw[0].isspace())
        broken, spaced = False, raw[-1].isspace()
    return lines


def _continues(before: str, text: str, element: HtmlElement) -> bool:
    """Say whether a block only completes a price, as when sign, units and cents each have their own."""
    if before in SIGNS:
        return text[0].isdigit()
    if not before.rstrip(".,")[-1:].isdigit() or len(text) > 5:
        return False
    bare = re.fullmatch(r"[\d., ]+", before)
    return bool((bare and text in SIGNS) or (SPLIT_CENTS.match(text) and words.CENTS.search(names(element))))


class Layout:
    """A page seen from its product's title."""

    def __init__(self, root: HtmlElement, titles: list[str]) -> None:
        self.root = root
        self._first_line: dict[HtmlElement, int] = {}
        self.lines = _lines(root, self._first_line)
        self.heading, self.likeness = self._heading(titles)
        self.origin = 0 if self.heading is None else self._first_line[self.heading]
        # Whatever holds the title is the main part, whatever it is called.
        spine = [root] if self.heading is None else [self.heading, *self.heading.iterancestors()]
        self._places = dict.fromkeys(spine, Place.MAIN)
        self.spine = set(spine)

    def _heading(self, titles: list[str]) -> tuple[HtmlElement | None, float]:
        best, best_score, best_likeness = None, 0.0, 0.0
        found = [element for element in self.root.xpath(PRODUCT_TITLE) if element in self._first_line]
        found.sort(key=lambda element: element.tag != "h1")
        for element in found[:MAX_HEADINGS]:
            if not _is_small(element) or not (text := text_of(element)):
                continue
            alike = max((likeness(text, title) for title in titles), default=0)
            if alike < LEAST_LIKENESS and element.tag != "h1":
                continue
            around = [element, *islice(element.iterancestors(), 6)]
            away = any(_is_hidden(each) or words.NOT_THE_HEADING.search(names(each)) for each in around)
            score = 1 + alike + 0.4 * (element.tag == "h1") - 0.3 * away
            if score > best_score:
                best, best_score, best_likeness = element, score, alike
        return best, best_likeness

    @cached_property
    def nearby(self) -> list[Line]:
        """Return the short lines, nearest the title first."""
        lines = self.lines[max(0, self.origin - REACH) : self.origin + REACH]
        return sorted((line for line in lines if len(line.text) <= LONGEST_LINE), key=self.distance)

    def distance(self, line: Line) -> int:
        """Count lines from the title. Those above it count double: a page is read downwards."""
        return line.number - self.origin if line.number >= self.origin else 2 * (self.origin - line.number)

    def after(self, line: Line) -> str:
        return self.lines[line.number + 1].text if line.number + 1 < len(self.lines) else ""

    def before(self, line: Line) -> str:
        return self.lines[line.number - 1].text if line.number else ""

    def matches(self, pattern: re.Pattern[str], avoid: Place) -> Iterator[tuple[Line, re.Match[str]]]:
        """Yield the lines that have the pattern, nearest first, except in places to avoid."""
        for line in self.nearby:
            if (found := pattern.search(line.text)) and not self.place(line.element(found.start())) & avoid:
                yield line, found

    def place(self, element: HtmlElement) -> Place:
        unknown = []
        current: HtmlElement | None = element
        while current is not None and current not in self._places:
            unknown.append(current)
            current = current.getparent()
        place = Place.MAIN if current is None else self._places[current]
        for each in reversed(unknown):
            place = self._places[each] = place if Place.ELSEWHERE in place else place | self._own_place(each)
        return place

    def _own_place(self, element: HtmlElement) -> Place:
        tag, called = element.tag, names(element)
        if tag in ("nav", "footer") or words.ELSEWHERE.search(called) or _is_card(element) or _is_shelf(element):
            return Place.ELSEWHERE
        if tag == "header" and self.heading is not None and self._first_line.get(element, 0) < self.origin:
            return Place.ELSEWHERE
        signs = (
            (Place.ASIDE, tag == "aside" or words.ASIDE.search(called)),
            (Place.HIDDEN, _is_hidden(element)),
            (Place.STRUCK, tag in ("s", "del", "strike") or "line-through" in element.get("style", "")),
            (Place.FORMER, _is_former(element, called)),
            (Place.LINK, tag == "a" and _leads_away(element)),
            (Place.CHOICE, tag == "label" or words.CHOICE.search(called)),
        )
        return Place(sum(place.value for place, holds in signs if holds))


def _is_small(element: HtmlElement) -> bool:
    return next(islice(element.iter(), SMALL, None), None) is None


def _is_hidden(element: HtmlElement) -> bool:
    # A class such as `d-none` may be undone for wide screens by the next one.
    classes = element.get("class", "")
    by_class = words.HIDING_CLASS.search(classes) and not words.SHOWING_CLASS.search(classes)
    return bool(by_class or "hidden" in element.attrib or words.HIDING_STYLE.search(element.get("style", "")))


def _is_former(element: HtmlElement, called: str) -> bool:
    # A wrapper such as `price--has-old-price` holds both prices, and strikes neither.
    named = words.FORMER_PRICE.search(called) and _is_small(element)
    return bool(named) and len(set(re.findall(r"\d[\d., ]*\d", text_of(element)))) < 2


def _leads_away(link: HtmlElement) -> bool:
    return not link.get("href", "#").startswith(("#", "javascript:")) and not words.BUY.search(text_of(link))


def _is_card(element: HtmlElement) -> bool:
    """Say whether this is one of several like boxes that each link to a product, or a table of them."""
    if element.tag == "table":  # one that compares products has a picture and a link atop each column
        return len(element.xpath("(.//tr)[1]/*[.//img and .//a]")) > 2
    if element.tag not in ("li", "div", "article", "a", "td"):
        return False
    kind = element.get("class", "").split()[:1]
    if words.GRID.match(" ".join(kind)) and len(element.xpath(".//a[@href]")) > 4:
        return False
    beside = [*islice(element.itersiblings(), 2), *islice(element.itersiblings(preceding=True), 2)]
    twins = [other for other in beside if other.tag == element.tag and other.get("class", "").split()[:1] == kind]
    return bool(twins) and _is_teaser(element) and any(map(_is_teaser, twins))


def _is_teaser(element: HtmlElement) -> bool:
    inside = list(islice(element.iter(), 120))
    if len(inside) == 120 or any(each.tag == "h1" for each in inside):
        return False
    links = [each for each in inside if each.tag == "a" and _leads_away(each)]
    titled = any(
        next(link.iter("img", "h2", "h3", "h4"), None) is not None or link.xpath("parent::h2 | parent::h3 | parent::h4")
        for link in links
    )
    if not links or not (titled or element.tag in ("li", "article")):
        return False
    return any(words.PRICE.search(names(each)) for each in inside) or bool(find_money(text_of(element)))


def _is_shelf(element: HtmlElement) -> bool:
    """Say whether a part opens with a heading such as "You may also like"."""
    if element.tag in INLINE or not len(element):
        return False
    opening = next((text for text in islice(element.itertext(), 12) if not text.isspace()), "")
    if len(opening) > 200 or not words.OTHER_PRODUCTS.search(opening):
        return False
    # A column that merely begins with a shelf goes on with headings of its own.
    return len(element.xpath(".//h2[not(ancestor::a or .//a)]")) <= 1
