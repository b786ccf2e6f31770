"""Pictures that stand for words: a currency's sign, a logo that is a whole heading, a tick or a cross."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from lxml.html import HtmlElement

from tracker.page.marks import BUBBLE, DEAD, HIDDEN, ICON_FONT, class_marks, spelled
from tracker.page.money import NUMBER
from tracker.page.signs import BEFORE

SIGNS = {
    "dollar": "$", "usd": "$", "attach-money": "$", "eur": "€", "euro": "€", "gbp": "£", "pound": "£", "sterling": "£",
    "inr": "₹", "rupee": "₹", "yen": "¥", "jpy": "¥", "rub": "₽", "ruble": "₽", "rouble": "₽", "won": "₩", "krw": "₩",
    "lira": "₺", "shekel": "₪", "hryvnia": "₴", "naira": "₦", "baht": "฿",
}  # fmt: skip
SIGN_NAME = re.compile(rf"\b({'|'.join(SIGNS)})\b")
PRICE_ALONE = re.compile(rf"\s*{NUMBER.pattern}\s*(?:$|/|per )")

# Matched against one class name, file name or label at a time.
CROSS = re.compile(
    r"^(?:x|no|na|off)$|\b(?:icon|is|li|item|feature|fa|bi|ti|lucide|feather|mdi|circle|check)-(?:x|no|na|off)$"
    r"|\bx-(?:circle|mark|icon|lg|square)|\bnot?-?(?:incl|avail|feature|check|support)|^(?:x|no)\.\w+$"
    r"|\b(?:xmark|times|cross|close|minus|dash|cancel|ban|remove|unchecked|uncheck|excluded?|unavailable|disabled?"
    r"|inactive|missing)\b"
)
TICK = re.compile(r"check|\b(?:tick|yes|included|true|done|available|success|ok)\b")
MUTED = frozenset({"muted", "text-muted", "opacity-30", "opacity-40", "opacity-50"})
ICON_NAMING = frozenset({"alt", "aria-label", "data-icon", "data-lucide", "data-feather", "name"})
ICON_TAGS = ("svg", "img", "i")
# The path data with which the common icon sets draw a cross.
CROSS_PATHS = re.compile(r"M ?6[ ,]18 ?L? ?18[ ,]6|M ?18[ ,]6 ?L? ?6[ ,]18|M4\.293 4\.293|M6\.28 5\.22|M19 6\.41")
TICK_PATHS = re.compile(
    r"M ?5[ ,]13 ?l ?4[ ,]4|M ?20[ ,]6 ?L? ?9[ ,]17|[Mm]4\.5 12\.75|M16\.70[47] [45]\.|M9 16\.(?:17|2)"
)
MAX_ICON_PARTS = 24


def drawn_sign(icon: HtmlElement, name: str) -> str | None:
    """Return the sign that an icon of this name draws, if it is beside a bare number. Elsewhere it is an ornament."""
    if not (sign := _sign_named(name)):
        return None
    before, after, parent = icon.getprevious(), icon.getnext(), icon.getparent()
    following = (icon.tail or "").strip() or ("" if after is None else _opening(after))
    own = "" if parent is None else parent.text or ""
    leading = own if before is None else (before.tail or "").strip() or _opening(before)
    return sign if PRICE_ALONE.match(following) or NUMBER.fullmatch(leading.strip()) else None


def logo_text(heading: HtmlElement) -> str | None:
    """Return the `alt` text of a picture that is all of a heading."""
    image = heading.find("img")
    return None if image is None or heading.text_content().strip() else image.get("alt")


def has_icon(element: HtmlElement) -> bool:
    """Say whether a picture comes before the element's text."""
    for part in islice(element.iter(), MAX_ICON_PARTS):
        if (part.text or "").strip():
            return False
        if part.tag in ICON_TAGS or (not len(part) and "icon" in part.get("class", "")):
            return True
    return False


def verdict(element: HtmlElement) -> bool | None:
    """Return True for a bullet or cell that is ticked, False for one that is crossed or greyed out."""
    if not MUTED.isdisjoint(element.get("class", "").split()):
        return False
    said = {_says(part, name, value) for part in _shown_parts(element) for name, value in part.items()}
    return False if False in said else True if True in said else None


def drawing(element: HtmlElement) -> str:
    """Return what tells the picture in an element from other pictures, or nothing if it has none."""
    for part in islice(element.iter(), MAX_ICON_PARTS):
        if part.tag in ICON_TAGS or (not len(part) and "icon" in part.get("class", "") and not part.text):
            sources = (each.get(name) for each in part.iter() for name in ("d", "points", "src", "href", "xlink:href"))
            return next(filter(None, sources), None) or part.get("class") or str(part.tag)
    return ""


def _shown_parts(element: HtmlElement) -> Iterator[HtmlElement]:
    """Templates often hold both a tick and a cross, and hide one. A tooltip may have a cross that closes it."""
    pending = [element]
    for _ in range(MAX_ICON_PARTS):
        if not pending:
            return
        part = pending.pop()
        marks = class_marks(part.get("class", ""))
        hidden = part.tag == "button" or (marks & (HIDDEN | DEAD | BUBBLE) and not marks & ICON_FONT)
        if part is element or not hidden:
            yield part
            pending.extend(reversed(part[:MAX_ICON_PARTS]))


def _says(part: HtmlElement, name: str, value: str) -> bool | None:
    if name == "class":
        return _icon(part.text or "" if "material-" in value else value)  # that font's icons are named by their text
    if name in ICON_NAMING:
        return _icon(value.replace(" ", "-"))
    if name == "src" or (name.endswith("href") and part.tag == "use"):
        return _icon(value[-60:].rpartition("/")[2].rpartition("#")[2])
    if name == "d":
        return False if CROSS_PATHS.match(value) else True if TICK_PATHS.match(value) else None
    return None


@lru_cache(maxsize=4096)
def _icon(names: str) -> bool | None:
    said = {_icon_name(name) for name in names[:400].split() if ":" not in name}
    return False if False in said else True if True in said else None


@lru_cache(maxsize=8192)
def _icon_name(name: str) -> bool | None:
    name = spelled(name)
    return False if CROSS.search(name) else True if TICK.search(name) else None


@lru_cache(maxsize=4096)
def _sign_named(name: str) -> str | None:
    found = SIGN_NAME.search(spelled(name[:200]))
    return SIGNS[found[1]] if found else name if name in BEFORE else None


def _opening(element: HtmlElement) -> str:
    return next((text for text in islice(element.itertext(), 4) if not text.isspace()), "")
