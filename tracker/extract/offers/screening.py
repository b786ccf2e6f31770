"""Whether a page is about one product, unlike a category, a home page, a price list or a lost page with suggestions."""

import re

from tracker.extract.offers.amounts import NEAR_BUTTON, Shown
from tracker.extract.offers.layout import LEAST_LIKENESS, SAME_PRODUCT, Layout, Place, likeness
from tracker.model.items import Offer
from tracker.page import words
from tracker.page.lines import Line, lower

RIVAL_WITHIN = 2  # of the best price's score
LISTING_REACH = 25  # lines from the title
TITLE_PARTS = re.compile(r"[|:·•—–]| - ")
HOME = re.compile(r"https?://[^/?]+/?(?:[a-z]{2}(?:[-_][a-zA-Z]{2})?/?)?")


def is_another(layout: Layout, name: str) -> bool:
    """Say whether markup describes a product that the page only recommends."""
    return bool(name) and _titled(layout, name) < LEAST_LIKENESS and layout.only_links_to(name)


def belies_markup(layout: Layout, marked: Offer, buttons: list[Line], price: Shown | None) -> bool:
    """Say whether the declared product is only one that the page features, or stands for a whole category."""
    if not marked.title:
        return False
    titled = _titled(layout, marked.title)
    if HOME.fullmatch(layout.address) and likeness(marked.title, layout.page_title) < SAME_PRODUCT:
        return True
    if titled < 1 and not buttons and _is_called_otherwise(layout):
        return True
    if buttons or (price and price.amount == marked.price and not _is_listing(layout)):
        return False
    carded = titled < 1 and layout.only_links_to(marked.title)
    return carded or (_is_listing(layout) and not marked.sku)


def shows_product(layout: Layout, seen: Offer, buttons: list[Line], price: Shown | None, shown: list[Shown]) -> bool:
    """Without markup, a title and an amount are not enough: a banner on an error page has both."""
    if layout.heading is None and layout.root.tag == "html":
        return False
    named = layout.likeness >= SAME_PRODUCT
    if not seen.sku and (HOME.fullmatch(layout.address) or _is_called_otherwise(layout)):
        return False
    if price is None:
        return bool(seen.sku and (seen.availability or named)) or (named and seen.availability == "out_of_stock")
    return bool(seen.sku) or _prices_one_product(layout, seen, buttons, price, shown)


def _prices_one_product(layout: Layout, seen: Offer, buttons: list[Line], price: Shown, shown: list[Shown]) -> bool:
    if _sells_several(buttons, shown) or (_is_listing(layout) and not buttons):
        return False
    between = layout.lines[layout.origin + 1 : price.line.index + 1]
    if layout.likeness < SAME_PRODUCT and any(Place.LINK in layout.place(line.element) for line in between[-2:]):
        return False  # the price is that of the link above it
    return bool(buttons or seen.availability or _is_sole(layout, price, shown))


def _titled(layout: Layout, name: str) -> float:
    return max(likeness(name, title) for title in (layout.title, layout.page_title))


def _sells_several(buttons: list[Line], shown: list[Shown]) -> bool:
    """Say whether three buttons or more each follow a price of their own."""
    asked = {each.line.index: each.amount for each in shown if each.payable}
    return len({asked.get(button.index - 1) or asked.get(button.index - 2) for button in buttons} - {None}) > 2


def _is_listing(layout: Layout) -> bool:
    return any(line.index > layout.origin for line, _ in layout.matches(words.LISTING, Place.HIDDEN, LISTING_REACH))


def _is_called_otherwise(layout: Layout) -> bool:
    """Say whether the title or the address names another kind of page."""
    page = layout.address.partition("?")[0].rstrip("/").rpartition("/")[2].partition(".")[0]
    parts = (*TITLE_PARTS.split(layout.title), *TITLE_PARTS.split(layout.page_title), page)
    return any(words.NOT_A_PRODUCT.fills(lower(part.strip())) for part in parts)


def _is_sole(layout: Layout, price: Shown, shown: list[Shown]) -> bool:
    """Say whether a price stands by the title with few rivals."""
    apart = (other for other in shown if other.payable and abs(other.line.index - price.line.index) > 1)
    rivals = {price.amount} | {other.amount for other in apart if other.score > price.score - RIVAL_WITHIN}
    return price.marked and layout.own_distance(price.line) <= NEAR_BUTTON and len(rivals) <= 2
