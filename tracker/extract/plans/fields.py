"""Plans that the operator points at with the selectors under `fields`: plan, name, price and features."""

from lxml.html import HtmlElement

from tracker.extract.plans.cards import Card, named
from tracker.extract.plans.names import Name
from tracker.extract.plans.pricing_page import PricingPage
from tracker.model.reading import UnreadableError
from tracker.model.text import tidy
from tracker.page.lines import BULLETS, Box, Line
from tracker.page.tree import find

FIELDS = ("plan", "name", "price", "features")


def pointed_at(page: PricingPage, fields: dict[str, str], found: list[Card]) -> list[Card]:
    """Return a card for each `plan`, or else each `name`, or else each card that was `found` without selectors."""
    if unknown := sorted(fields.keys() - FIELDS):
        raise UnreadableError(f"a pricing page has no field {unknown[0]}; use {', '.join(FIELDS)}")
    matches = {field: find(page.root, selector) for field, selector in fields.items()}
    boxes = _boxes(page, matches, found)
    parts = {
        field: [_within(box, fields[field], matches[field]) for box in boxes] for field in fields if field != "plan"
    }
    for field, selector in fields.items():
        if not any(parts.get(field, boxes)):
            raise UnreadableError(f"nothing matches the {field} selector {selector}; update or remove it")
    cards = (_card(page, box, {field: each[n] for field, each in parts.items()}) for n, box in enumerate(boxes))
    return [card for card in cards if card]


def _boxes(page: PricingPage, matches: dict[str, list[HtmlElement]], found: list[Card]) -> list[Box]:
    if "plan" in matches:
        return [box for element in matches["plan"] if (box := page.box_of(element))]
    if "name" in matches:
        return _around([lines[0] for element in matches["name"] if (lines := page.lines_in(element))])
    return [card.box for card in found]


def _within(box: Box, selector: str, everywhere: list[HtmlElement]) -> list[HtmlElement]:
    """A selector may be written from the plan or from the page."""
    inside = set(box.element.iter())
    return [element for element in find(box.element, selector) or everywhere if element in inside]


def _around(names: list[Line]) -> list[Box]:
    """Return the largest box around each name that holds no other."""
    boxes = []
    for n, line in enumerate(names):
        low, high = names[n - 1].index if n else -1, names[n + 1].index if n + 1 < len(names) else float("inf")
        boxes.append([line.box, *(box for box in line.box.ancestors() if low < box.start and box.end <= high)][-1])
    return boxes


def _card(page: PricingPage, box: Box, parts: dict[str, list[HtmlElement]]) -> Card | None:
    lines = page.lines_of(box)
    if "name" not in parts:
        name = next((card.name for card in named(page, [box])), Name(lines[0].text, lines[0]))
    elif parts["name"] and (text := _text(parts["name"][0])):
        name = Name(text, (page.lines_in(parts["name"][0]) or lines)[0])
    else:
        return None
    card = Card(name, box, lines, mentions=page.mentions_on(lines))
    if "price" in parts:
        card.priced_by = [line for element in parts["price"] for line in page.lines_in(element)]
    if "features" in parts:
        card.listed = [text for element in parts["features"] for text in _bullets(element)]
    return card


def _bullets(element: HtmlElement) -> list[str]:
    return [text for item in (element if element.tag in ("ul", "ol") else [element]) if (text := _text(item))]


def _text(element: HtmlElement) -> str:
    return tidy(element.text_content()).strip(BULLETS)[:400]
