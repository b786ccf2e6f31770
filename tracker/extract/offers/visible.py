"""What the visible page says of its main product, besides its price, stock and codes: its button, brand and seller."""

import re

from tracker.extract.offers.layout import Layout, Place
from tracker.extract.offers.notices import NEAR, REACH, button_of, stock_in, with_wrappers
from tracker.page import words
from tracker.page.lines import Line, lower
from tracker.page.marks import called, is_disabled

BESIDE = 15
LONGEST_BUTTON = 50
UNSHOWN = Place.ELSEWHERE | Place.HIDDEN

SELLER_END = re.compile(rf"\s(?:{words.SELLER_END.source}|[|(·])")
BUY_NAME = re.compile(r"add ?(?:to|2)? ?(?:cart|basket|bag)|\bbuy (?:button|btn|now)|\b(?:btn|button) (?:buy|cart)\b")


def buy_buttons(layout: Layout) -> list[Line]:
    """Return the buttons that say "buy"; failing those, the ones that the markup names so."""
    found = [line for line, _ in layout.matches(words.BUY, UNSHOWN, REACH) if len(line.text) < LONGEST_BUTTON]
    return found or [
        line
        for line in layout.within(NEAR)
        if (button := button_of(line)) is not None and BUY_NAME.search(called(button))
        if not (layout.place(button) & UNSHOWN or stock_in(line.text) or words.RESTOCK_ALERT.within(line.lower))
    ]


def can_buy(buttons: list[Line]) -> bool:
    """Say whether the button nearest the title can be pressed."""
    return bool(buttons) and not any(map(is_disabled, with_wrappers(buttons[0].elements[-1])))


def brand(layout: Layout) -> str | None:
    labels = layout.matches(words.BRAND_LABEL, Place.ELSEWHERE | Place.ASIDE | Place.LINK)
    return next(filter(_is_name, (_value(layout, line, found) for line, found in labels)), None)


def seller(layout: Layout, beside: list[Line]) -> str | None:
    """Return the seller named beside the price or the button. Those further off are rivals for the same product."""
    for line, found in layout.matches(words.SELLER_LABEL, UNSHOWN | Place.ASIDE, REACH):
        if any(abs(line.index - other.index) <= BESIDE for other in beside):
            text = _value(layout, line, found)
            name = text[: len(SELLER_END.split(lower(text))[0])].rstrip(" .")
            return name if _is_name(name) else None
    return None


def _value(layout: Layout, line: Line, label: re.Match[str]) -> str:
    return (line.text[label.end() :].strip(" :") or layout.after(line)).lstrip(" :")


def _is_name(text: str) -> bool:
    return 0 < len(text) <= 40 and not text.endswith(":") and len(text.split()) <= 5
