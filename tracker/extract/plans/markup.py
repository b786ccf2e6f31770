"""What attributes say about how text is shown. Only the words that style sheets commonly use are known here."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, pairwise

from lxml.html import HtmlElement

from tracker.extract.plans.words import listed

# Marks are bits, and pass from an element to all that it holds.
STRUCK, HIDDEN, CENTS, MONTHLY, ANNUAL, CLICKABLE, HEADING = (1 << n for n in range(7))
SIDE = MONTHLY | ANNUAL
APART = 1 << 7  # on a line of its own, though its tag is inline
SHOWN = 1 << 8  # on wide screens, whatever else its classes say
SIGN_ICON = 1 << 9
GONE = 1 << 10  # not read at all
FURNITURE, BUBBLE, TIP = (1 << n for n in range(11, 14))  # may be gone: a menu, a tooltip, what may be a tooltip

SIGN_ICONS = {"dollar": "$", "usd": "$", "eur": "€", "euro": "€", "gbp": "£", "pound": "£", "inr": "₹", "rupee": "₹"}
TAG_MARKS = {
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("a", "button"), CLICKABLE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), HEADING),
    "sup": CENTS,
    "figcaption": TIP,
    "blockquote": BUBBLE,
    **dict.fromkeys(("header", "footer", "nav", "dialog"), FURNITURE),
}
# Marks by the whole of a class name, by its last word, and by any word or pair of words in it.
WHOLE_NAMES = {
    HIDDEN: "hidden hide invisible none d-none is-hidden u-hidden u-hide",
    STRUCK: "old",
    MONTHLY: "mo",
    ANNUAL: "yr",
    CLICKABLE: "btn button cta",
    APART: "block d-block sr-only visually-hidden visuallyhidden",
    SHOWN: " ".join(
        f"{size}:{how} d-{size}-{how}" for size in ("sm", "md", "lg", "xl") for how in ("block", "flex", "grid")
    ),
    SIGN_ICON: " ".join(f"fa-{name} fa-{name}-sign bi-currency-{name}" for name in SIGN_ICONS),
}
LAST_WORDS = {APART: "badge pill chip ribbon tag subtitle tagline", TIP: "tooltip popover"}
ANY_WORDS = {
    STRUCK: "strike strikethrough strikeout striked line-through linethrough crossed old-price original-price "
    "regular-price was-price previous-price compare-price price-old price-was price-original price-before",
    CENTS: "cent cents decimal decimals fraction fractional",
    MONTHLY: "monthly month mensual mensal mensuel monatlich",
    ANNUAL: "annual annually yearly year anual annuel jaehrlich",
    TIP: "tooltip-content popover-content",
    BUBBLE: "tooltiptext tooltip-text tooltip-body tooltip-box tooltip-inner tooltip-popup tooltip-bubble popover-body "
    "popover-card popover-panel",
    GONE: "condition-invisible material-icons material-symbols",
}
BY_NAME, BY_LAST, BY_WORD = (
    {word: mark for mark, text in table.items() for word in text.split()}
    for table in (WHOLE_NAMES, LAST_WORDS, ANY_WORDS)
)
TELLING = frozenset(word.partition("-")[0] for word in BY_WORD)
ROLE_MARKS = {"tooltip": BUBBLE, "dialog": BUBBLE} | dict.fromkeys(("navigation", "contentinfo", "menu"), FURNITURE)
WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]+")

# Matched against one class name, file name or label at a time.
CROSS = re.compile(
    r"^(?:x|no|na|off)$|\b(?:icon|is|li|item|feature|fa|bi|ti|lucide|feather|mdi|circle|check)-(?:x|no|na|off)$"
    r"|\bx-(?:circle|mark|icon|lg|square)|\bnot?-?(?:incl|avail|feature|check|support)|^(?:x|no)\.\w+$"
    r"|\b(?:xmark|times|cross|close|minus|dash|cancel|ban|remove|unchecked|uncheck|excluded?|unavailable|disabled?"
    r"|inactive|missing)\b"
)
TICK = re.compile(r"check|\b(?:tick|yes|included|true|done|available|success|ok)\b")
MUTED = listed("muted text-muted opacity-30 opacity-40 opacity-50")
ICON_NAMING = listed("alt aria-label data-icon data-lucide data-feather name")
ICON_TAGS = ("svg", "img", "i")
# The path data with which the common icon sets draw a cross.
CROSS_PATHS = re.compile(r"M ?6[ ,]18 ?L? ?18[ ,]6|M ?18[ ,]6 ?L? ?6[ ,]18|M4\.293 4\.293|M6\.28 5\.22|M19 6\.41")
TICK_PATHS = re.compile(
    r"M ?5[ ,]13 ?l ?4[ ,]4|M ?20[ ,]6 ?L? ?9[ ,]17|[Mm]4\.5 12\.75|M16\.70[47] [45]\.|M9 16\.(?:17|2)"
)
SIGNS = re.compile("[$€£¥₹円]")
MAX_CARD_LINKS = 7  # a header or footer with more is the site's, not a card's
MAX_ICON_PARTS = 24


def marks_of(element: HtmlElement, tag: str) -> int:
    """Return how an element shows its text."""
    marks = TAG_MARKS.get(tag, 0)
    for name, value in element.items():
        if name == "class":
            marks |= _class_marks(value)
        elif name == "style":
            marks |= STRUCK * ("line-through" in value) | HIDDEN * ("display:none" in value.replace(" ", ""))
        elif name == "hidden":
            marks |= HIDDEN
        elif name == "role":
            marks |= ROLE_MARKS.get(value, 0)
    if not marks or tag in ("html", "body"):  # classes on the page as a whole say nothing of what is shown
        return 0
    if marks & (FURNITURE | TIP | BUBBLE) and _is_dispensable(element, marks):
        return GONE
    if marks & CENTS and len(element) > 1:  # a wrapper, not the cents themselves
        marks &= ~CENTS
    return marks & ~(FURNITURE | TIP | BUBBLE)


def pictured(element: HtmlElement, marks: int) -> str:
    """Return the text that a picture stands for: a currency's icon, or the logo that is a whole heading."""
    if marks & SIGN_ICON:
        return next((sign for name, sign in SIGN_ICONS.items() if f"-{name}" in element.get("class", "")), "")
    image = element.find("img")
    return "" if image is None or element.text_content().strip() else image.get("alt", "")


def spelled(name: str) -> str:
    """Return `price-old` for `priceOld` and `price__old`."""
    return (
        name.replace("__", "-").replace("_", "-").replace("--", "-") if name.islower() else WORD_BREAK.sub("-", name)
    ).lower()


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


def _shown_parts(element: HtmlElement) -> Iterator[HtmlElement]:
    """Templates often hold both a tick and a cross, and hide one. A tooltip may have a cross that closes it."""
    pending = [element]
    for _ in range(MAX_ICON_PARTS):
        if not pending:
            return
        part = pending.pop()
        classes = part.get("class", "")
        hidden = part.tag == "button" or (
            _class_marks(classes) & (HIDDEN | GONE | BUBBLE) and "material-" not in classes
        )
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
def _class_marks(classes: str) -> int:
    marks = 0
    for name in classes.split():
        marks |= _name_marks(name)
    return marks & ~(HIDDEN | SHOWN) if marks & SHOWN else marks


@lru_cache(maxsize=8192)
def _name_marks(name: str) -> int:
    if ":" in name:  # a utility class that holds only on some screens, or under the pointer
        return BY_NAME.get(name, 0)
    if name.islower() and name.isalnum():  # one word, as most are
        return BY_NAME.get(name, 0) | BY_LAST.get(name, 0) | BY_WORD.get(name, 0)
    name = spelled(name[:80])
    parts = name.split("-")
    marks = BY_NAME.get(name, 0) | (0 if parts[0] in ("has", "with") else BY_LAST.get(parts[-1], 0))
    if not TELLING.isdisjoint(parts):
        for word in (*parts, *map("-".join, pairwise(parts))):
            marks |= BY_WORD.get(word, 0)
    return marks


@lru_cache(maxsize=4096)
def _icon(names: str) -> bool | None:
    said = {_icon_name(name) for name in names[:400].split() if ":" not in name}
    return False if False in said else True if True in said else None


@lru_cache(maxsize=8192)
def _icon_name(name: str) -> bool | None:
    name = spelled(name)
    return False if CROSS.search(name) else True if TICK.search(name) else None


def _is_dispensable(element: HtmlElement, marks: int) -> bool:
    """Menus and tooltips are left unread. But plans do turn up in a `header`, or in a `nav` that was never closed."""
    if marks & FURNITURE:
        few_links = next(islice(element.iter("a"), MAX_CARD_LINKS, None), None) is None
        if (few_links and element.tag in ("header", "footer")) or next(element.iter("h1"), None) is not None:
            return False
        return not SIGNS.search(element.text_content())
    opener = any(name == "title" or "tip" in name or "toggle" in name for name in element.attrib)
    return not opener and next(element.iter("h2", "h3"), None) is None and bool(marks & BUBBLE or _is_tooltip(element))


def _is_tooltip(element: HtmlElement) -> bool:
    """`tooltip` names the bubble on some sites, and on others the words that open it."""
    if (element.text or "").strip() and any((child.text or "").strip() for child in element):
        return False
    parent, before = element.getparent(), element.getprevious()
    leads = (parent.text if parent is not None else "", *(() if before is None else (before.tail, *before.itertext())))
    return any(text and not text.isspace() for text in leads)
