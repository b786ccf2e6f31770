"""A page's text as the lines that a reader sees, with prices that the markup cuts up made whole."""

import re
from bisect import bisect_right

from lxml import etree
from lxml.html import HtmlElement

from tracker.extract.offers import classes
from tracker.extract.offers.classes import names
from tracker.extract.offers.words import lower
from tracker.model.text import tidy

UNSEEN = {"head", "script", "style", "template", "noscript", "svg", "select", "textarea", "iframe"}
INLINE = {
    "a", "abbr", "b", "bdi", "big", "data", "em", "font", "i", "ins", "link", "mark", "meta", "nobr", "small", "span",
    "strong", "sub", "sup", "u",
}  # fmt: skip
LONGEST_LINE = 240  # anything longer is prose
SIGNS = set("$€£¥₹₩₽₺₴") | {"R$", "zł", "Kč", "kr", "EUR", "USD", "GBP", "CHF"}
SIGN_LAST = re.compile(r"\d ?(?:[€₽₴₺₫]|zł|Kč|kr\.?|Ft|[Ll]ei|TL|руб\.?|грн\.?)$")
SPLIT_CENTS = re.compile(r"[.,]?\d\d(?![\d.,%])")


class Line:
    """Text that stands on one line, and the element that each piece of it is in."""

    __slots__ = ("elements", "lower", "number", "starts", "text")

    def __init__(self, number: int, text: str, element: HtmlElement) -> None:
        self.number, self.text, self.lower = number, text, lower(text)
        self.starts, self.elements = [0], [element]

    def element(self, offset: int = 0) -> HtmlElement:
        return self.elements[bisect_right(self.starts, offset) - 1]

    def add(self, text: str, element: HtmlElement, spaced: bool) -> None:
        joint = _joint(self.text, text, element, spaced)
        self.starts.append(len(self.text) + len(joint))
        self.elements.append(element)
        self.text += joint + text
        self.lower += joint + lower(text)


def text_of(element: HtmlElement) -> str:
    return " ".join(line.text for line in lines_of(element, {}))


def lines_of(root: HtmlElement, landmarks: dict[HtmlElement, int]) -> list[Line]:
    """Return the lines, and note in `landmarks` the line on which each `h1` and `header` starts."""
    lines: list[Line] = []
    broken, spaced = True, False
    parents = [root]
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        broken = broken or tag not in INLINE
        if event == "end":
            parents.pop()
            raw = None if element is root else element.tail
        else:
            parents.append(element)
            if tag in UNSEEN:
                walker.skip_subtree()
                continue
            if tag in ("h1", "header"):
                landmarks[element] = len(lines)
            pressed = tag == "input" and element.get("type") in ("submit", "button", "image")
            raw = element.get("alt") or element.get("value") if pressed else element.text
        if not raw:
            continue
        if raw.isspace() or not (text := tidy(raw)):
            spaced = True
            continue
        owner = parents[-1]
        if not lines or len(lines[-1].text) > LONGEST_LINE or (broken and not _continues(lines[-1].text, text, owner)):
            lines.append(Line(len(lines), text, owner))
        else:
            lines[-1].add(text, owner, spaced or broken or raw[0].isspace())
        broken, spaced = False, raw[-1].isspace()
    return lines


def _joint(before: str, text: str, element: HtmlElement, spaced: bool) -> str:
    """Return what goes between two pieces, so that `37<sup>90</sup>` is 37.90 and never 3790 or 37."""
    if before[-1].isdigit():
        has_cents = re.search(r"[.,]\d\d?$", before[-3:])
        if text[0] in ".," or (re.fullmatch(r"€\d\d", text) and element.tag != "ins" and not _has_sign(before)):
            return ""
        if SPLIT_CENTS.match(text) and not has_cents:
            raised = element.tag in ("sup", "small") or classes.CENTS.search(names(element))
            if raised or (not spaced and len(text) == 2):
                return "," if re.search(r"\.\d{3}$", before[-4:]) else "."
        return " · " if text[0].isdigit() and not re.match(r"\d{3}\b", text) else " "
    if text[0].isdigit() and SIGN_LAST.search(before[-7:]):  # the sign is the last number's, and not this one's
        return "" if before[-1] == "€" and re.fullmatch(r"\d\d", text) and before[-2].isdigit() else " · "
    return "" if before[-1] in ".," and before[-2:-1].isdigit() and text[0] in "0123456789-–" else " "


def _has_sign(text: str) -> bool:
    return not SIGNS.isdisjoint(text)


def _continues(before: str, text: str, element: HtmlElement) -> bool:
    """Say whether a block only completes a price, as when sign, units and cents each have their own."""
    if before in SIGNS:
        return text[0].isdigit()
    if len(text) > 5 or not before.rstrip(".,")[-1:].isdigit():
        return False
    bare = re.fullmatch(r"[\d., ]+", before)
    return bool((bare and text in SIGNS) or (SPLIT_CENTS.match(text) and classes.CENTS.search(names(element))))
