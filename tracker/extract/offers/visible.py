"""What the visible page says of its main product, besides the price: stock, codes, brand and seller."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from tracker.extract.offers import values, words
from tracker.extract.offers.layout import Layout, Line, Place, names
from tracker.model.items import Availability
from tracker.model.text import tidy

STATEMENTS: tuple[tuple[re.Pattern[str], Availability], ...] = (
    (words.SOLD_OUT, "out_of_stock"),
    (words.PREORDER, "preorder"),
    (words.BACKORDER, "backorder"),
    (words.IN_STOCK, "in_stock"),
)
STOCK_REACH = 80  # lines from the title; a statement that is marked as one, or a button, may stand further off
BUTTON_REACH = 300
SELLER_REACH = 15
LONGEST_STATEMENT = 90
CODE = re.compile(r"[\s.:：#№°º–-]*((?=[\w./-]*\d)[A-Za-z0-9][A-Za-z0-9_./-]{1,38}[A-Za-z0-9])(?![\w%])")
LABEL_END = re.compile(r"^(?: [^\W\d]+ ?:)?[ .:：#–-]*")  # a shop may put its name there
UNSHOWN = Place.ELSEWHERE | Place.HIDDEN


def buy_buttons(layout: Layout) -> list[Line]:
    return [
        line
        for line, _ in layout.matches(words.BUY, UNSHOWN)
        if len(line.text) < 50 and layout.distance(line) <= BUTTON_REACH
    ]


def can_buy(buttons: list[Line]) -> bool:
    """Say whether the button nearest the title can be pressed."""
    return bool(buttons) and not any(map(_is_disabled, _with_wrappers(buttons[0].elements[-1])))


def stock_in(text: str) -> Availability | None:
    return next((state for pattern, state in STATEMENTS if pattern.search(text)), None)


def stock(layout: Layout, buttons: list[Line], price: Line | None) -> Availability | None:
    """Return the statement nearest the title. One in a side column counts only if the price is there too."""
    avoid = UNSHOWN | Place.LINK | Place.CHOICE | Place.ASIDE
    if price and Place.ASIDE in layout.place(price.element()):
        avoid &= ~Place.ASIDE
    for line in layout.nearby:
        if layout.distance(line) > BUTTON_REACH:
            break
        if len(line.text) > LONGEST_STATEMENT or not (state := stock_in(line.text)):
            continue
        element = line.elements[-1]
        if layout.place(element) & avoid or element is layout.heading or words.NOT_A_STATEMENT.search(line.text):
            continue
        marked = any(words.STOCK.search(names(each)) for each in _with_wrappers(element) if each not in layout.spine)
        # Themes print a "Sold out" badge for every product, and leave it to the style sheet to hide it.
        badge = not marked or "badge" in names(element)
        if (marked or layout.distance(line) <= STOCK_REACH) and not (
            state == "out_of_stock" and badge and can_buy(buttons)
        ):
            return state
    return None


def sku(layout: Layout, declared: str | None) -> str | None:
    """Return the shop's code for the product. The one that it shows its customers outranks an internal one."""
    labelled = list(islice(_codes(layout, words.SKU_LABEL), 5))
    if declared and (declared in labelled or declared in _codes(layout, words.CODE_LABEL)):
        return declared
    return next(iter(labelled), None) or declared or next(_codes(layout, words.CODE_LABEL), None) or _form_id(layout)


def mpn(layout: Layout) -> str | None:
    return next(_codes(layout, words.MPN_LABEL), None)


def gtin(layout: Layout) -> str | None:
    return next(filter(None, map(values.gtin, _codes(layout, words.GTIN_LABEL))), None)


def brand(layout: Layout) -> str | None:
    return next(
        filter(_is_name, _labelled(layout, words.BRAND_LABEL, Place.ELSEWHERE | Place.ASIDE | Place.LINK)), None
    )


def seller(layout: Layout, beside: list[Line]) -> str | None:
    """Return the seller named beside the price or the button. Those further off are rivals for the same product."""
    for line, found in layout.matches(words.SELLER_LABEL, UNSHOWN | Place.ASIDE):
        if any(abs(line.number - other.number) <= SELLER_REACH for other in beside):
            name = words.SELLER_END.split(line.text[found.end() :].lstrip(" :") or layout.after(line))[0].rstrip(" .")
            return name if _is_name(name) else None
    return None


def _is_name(text: str) -> bool:
    return 0 < len(text) <= 40 and not text.endswith(":") and len(text.split()) <= 5


def _labelled(layout: Layout, label: re.Pattern[str], avoid: Place) -> Iterator[str]:
    """Yield what follows a label, on its own line or else on the next."""
    for line, found in layout.matches(label, avoid):
        lead, rest = line.text[: found.start()], line.text[found.end() :]
        if label is words.SKU_LABEL and words.OTHER_PARTY.search(lead):
            continue
        # A bare "code" is a label only where it opens its element, unlike that of "promo code".
        if label is words.CODE_LABEL and re.search(r"\w", lead) and found.start() not in line.starts:
            continue
        yield LABEL_END.sub("", rest) or layout.after(line).lstrip(" :")


def _codes(layout: Layout, label: re.Pattern[str]) -> Iterator[str]:
    return (code[1] for text in _labelled(layout, label, Place.ELSEWHERE) if (code := CODE.match(text)))


def _form_id(layout: Layout) -> str | None:
    """Return the id that the page's own forms and buttons send for the product."""
    fields = (
        (field, field.get("name") or field.get("id", ""), field.get("value", ""))
        for field in layout.root.iter("input", "button")
    )
    attributes = (
        (element, name.removeprefix("data-"), value)
        for element in layout.root.xpath(".//*[@data-sku or @data-product-id or @data-productid or @data-pid]")
        for name, value in element.items()
    )
    codes = [
        code[1]
        for element, name, value in (*fields, *attributes)
        if words.ID_FIELD.fullmatch(name) and (code := CODE.fullmatch(tidy(value)))
        if Place.ELSEWHERE not in layout.place(element)
    ]
    address = " ".join(layout.root.xpath(".//link[@rel='canonical']/@href | .//meta[@property='og:url']/@content"))
    return min(codes, key=lambda code: code not in address, default=None)


def _with_wrappers(element: HtmlElement) -> list[HtmlElement]:
    return [element, *islice(element.iterancestors(), 2)]


def _is_disabled(element: HtmlElement) -> bool:
    named = re.search(r"(?:^|[\s-])disabled(?:\s|$)", element.get("class", ""))
    return bool(named or "disabled" in element.attrib or element.get("aria-disabled") == "true")
