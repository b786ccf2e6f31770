"""How an element shows its text, by its tag, its attributes and the class names that style sheets commonly use.

Marks are bits: test one with `line.marks & HIDDEN`. All but SELECTED pass from an element to all that it holds.
"""

import re
from functools import lru_cache
from itertools import pairwise

from lxml.html import HtmlElement

STRUCK = 1 << 0  # drawn with a line through it
FORMER = 1 << 1  # its class calls it an old price, which a style sheet that we do not see may strike
HIDDEN = 1 << 2  # not shown on a wide screen, until a script or a click shows it
SELECTED = 1 << 3  # the chosen tab, button or option, or the label of a ticked box
HEADING = 1 << 4
CLICKABLE = 1 << 5
SPOKEN = 1 << 6  # only for screen readers
MONTHLY, ANNUAL = 1 << 7, 1 << 8  # its class names a side of a billing toggle
CENTS = 1 << 9  # raised or small, as cents are set
ASIDE = 1 << 10  # in a menu, a tooltip, a dialog or a quotation: see `PageModel.asides`
OLD, SIDE = STRUCK | FORMER, MONTHLY | ANNUAL
INHERITED = (1 << 11) - 1 - SELECTED

# These only guide the walk, and never reach a line.
APART = 1 << 11  # on a line of its own, though its tag is inline
WIDE = 1 << 12  # shown on wide screens, whatever else its classes say
ICON_FONT = 1 << 13  # its text is the name of a picture
DEAD = 1 << 14  # a site builder's switched-off branch, which nothing ever shows
MENU, BUBBLE, TIP = 1 << 15, 1 << 16, 1 << 17  # may be set aside: a menu, a tooltip, and what may be a tooltip

TAG_MARKS = {
    **dict.fromkeys(("s", "del", "strike"), STRUCK),
    **dict.fromkeys(("a", "button", "option"), CLICKABLE),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), HEADING),
    **dict.fromkeys(("sup", "small"), CENTS),
    **dict.fromkeys(("header", "footer", "nav", "dialog"), MENU),
    "figcaption": TIP,
    "blockquote": BUBBLE,
}
ROLE_MARKS = {
    "heading": HEADING, "tooltip": BUBBLE, "dialog": BUBBLE, "navigation": MENU, "contentinfo": MENU, "menu": MENU
}  # fmt: skip
# A template's conditions are in the page only until its script has run.
HIDING = frozenset({"hidden", "v-if", "v-else", "v-show", "v-cloak", "x-cloak", "ng-cloak"})
STATES = frozenset({"aria-selected", "aria-pressed", "aria-checked", "data-state", "data-active", "data-selected"})
TELLING_ATTRIBUTES = HIDING | STATES | {"style", "role"}
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)

# Marks by the whole of a class name, by its last word, and by any word or pair of words in it.
WHOLE_NAMES = {
    HIDDEN: "none d-none",
    FORMER: "old",
    MONTHLY: "mo",
    ANNUAL: "yr",
    CLICKABLE: "btn button cta",
    APART: "block d-block",
    APART | SPOKEN: "sr-only visually-hidden visuallyhidden screen-reader-text",
    WIDE: " ".join(
        f"{size}:{how} d-{size}-{how}"
        for size in ("sm", "md", "lg", "xl")
        for how in ("block", "flex", "grid", "inline", "inline-block", "inline-flex", "table-cell")
    ),
}
LAST_WORDS = {
    APART: "badge pill chip ribbon tag subtitle tagline",
    TIP: "tooltip popover",
    SELECTED: "active selected checked current",
}
ANY_WORDS = {
    STRUCK: "strike strikethrough strikeout striked line-through linethrough crossed",
    FORMER: "old-price original-price regular-price was-price previous-price compare-price price-old price-was "
    "price-original price-before",
    CENTS: "cent cents decimal decimals fraction fractional penny pence",
    MONTHLY: "monthly month mensual mensal mensuel monatlich",
    ANNUAL: "annual annually yearly year anual annuel jaehrlich",
    TIP: "tooltip-content popover-content",
    BUBBLE: "tooltiptext tooltip-text tooltip-body tooltip-box tooltip-inner tooltip-popup tooltip-bubble popover-body "
    "popover-card popover-panel",
    ICON_FONT: "material-icons material-symbols",
    DEAD: "condition-invisible",
}
BY_NAME, BY_LAST, BY_WORD = (
    {word: mark for mark, text in table.items() for word in text.split()}
    for table in (WHOLE_NAMES, LAST_WORDS, ANY_WORDS)
)
TELLING_WORDS = frozenset(word.partition("-")[0] for word in BY_WORD)
# `is-hidden` and a framework's `uk-hidden`, but not what holds on small screens or hides something else.
HIDING_NAME = re.compile(
    r"(?:(?!visually|overflow|backface|scrollbar|mobile|small|tablet|print|xs|sm|md|not)[a-z]+-)?(?:hidden|hide|invisible)"
)
WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[_-]+")


def marks_of(element: HtmlElement, tag: str) -> int:
    """Return the marks that an element has of its own."""
    marks = TAG_MARKS.get(tag, 0)
    for name, value in element.items():
        if name == "class":
            marks |= class_marks(value)
        elif name in TELLING_ATTRIBUTES:
            marks |= _attribute_marks(name, value)
    if not marks or tag in ("html", "body"):  # classes on the page as a whole say nothing of what is shown
        return 0
    return marks & ~CENTS if marks & CENTS and len(element) > 1 else marks  # a wrapper, not the cents themselves


@lru_cache(maxsize=8192)
def class_marks(classes: str) -> int:
    marks = 0
    for name in classes.split():
        marks |= _name_marks(name)
    return marks & ~(HIDDEN | WIDE) if marks & WIDE else marks


@lru_cache(maxsize=1024)
def spelled(name: str) -> str:
    """Return `price-old` for `priceOld` and `price__old`."""
    if name.islower():
        return name.replace("__", "-").replace("_", "-").replace("--", "-")
    return WORD_BREAK.sub("-", name).lower()


def called(element: HtmlElement) -> str:
    """Return what the markup calls an element, in its class, id, item property and test id, as lower-case words."""
    get = element.get
    written = f"{get('class', '')} {get('id', '')} {get('itemprop', '')} {get('data-testid') or get('data-test', '')}"
    return spelled(written[:400]).replace("-", " ")


def is_disabled(element: HtmlElement) -> bool:
    named = re.search(r"(?:^|[\s-])disabled(?:\s|$)", element.get("class", ""))
    return bool(named or element.get("disabled") is not None or element.get("aria-disabled") == "true")


def ticked_labels(root: HtmlElement) -> dict[HtmlElement, int]:
    """Return SELECTED for the label of each radio button or check box that is `checked`."""
    boxes = [box for box in root.iter("input") if box.get("checked") is not None]
    ids = {box.get("id") for box in boxes} - {None}
    labels = [label for label in root.iter("label") if label.get("for") in ids] if ids else []
    return dict.fromkeys([*labels, *(label for box in boxes for label in box.iterancestors("label"))], SELECTED)


@lru_cache(maxsize=1024)
def _attribute_marks(name: str, value: str) -> int:
    if name == "style":
        return STRUCK * ("line-through" in value) | HIDDEN * bool(HIDING_STYLE.search(value))
    if name == "role":
        return ROLE_MARKS.get(value, 0)
    return HIDDEN if name in HIDING else SELECTED * (value in ("true", "active", "on", "checked"))


@lru_cache(maxsize=16384)
def _name_marks(name: str) -> int:
    if ":" in name:  # a utility class that holds only on some screens, or under the pointer
        return BY_NAME.get(name, 0)
    name = spelled(name[:80])
    parts = name.split("-")
    marks = BY_NAME.get(name, 0) | (0 if parts[0] in ("has", "with", "not") else BY_LAST.get(parts[-1], 0))
    if parts[-1] in ("hidden", "hide", "invisible") and HIDING_NAME.fullmatch(name):
        marks |= HIDDEN
    if not TELLING_WORDS.isdisjoint(parts):
        for word in (*parts, *map("-".join, pairwise(parts))):
            marks |= BY_WORD.get(word, 0)
    return marks
