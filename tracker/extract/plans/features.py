"""Stage 5. A card's lines → what the plan includes."""

import re
from collections import Counter

from tracker.extract.plans import words
from tracker.extract.plans.cards import Card
from tracker.extract.plans.markup import CLICKABLE, HEADING, STRUCK, verdict
from tracker.extract.plans.outline import BULLETS, Box, Line
from tracker.extract.plans.sheet import says_price_in_words

LONGEST_FEATURE = 240
ITEM_LINES = 4  # a bullet, with its note and tooltip
CROSSES = tuple("✗✘✕✖×❌🚫⛔")
VALUE = re.compile(r"(?:up to )?\d[\d.,]* ?\w{0,7}\+?|unlimited")
COUNTED = re.compile(
    r"(?:(?:up to|first|includes|bis zu|jusqu'à|hasta|até) )?(?:\d[\d.,]*[km+]{0,2} ?[^\W\d]|unlimited )"
)


def features_of(card: Card, used: set[int]) -> list[str]:
    """Return the bullets that are not struck or crossed out. `used` holds the lines that gave the price."""
    if card.listed is not None:
        return card.listed
    lines = [
        line
        for line in card.lines
        if line.index not in used and line.index > card.name.line.index and _may_be_feature(line)
    ]
    items: dict[Box, list[Line]] = {}
    for line in lines:
        items.setdefault(_item(line, card), []).append(line)
    alike = Counter(_kind(item) for item in items)
    found = []
    for item, (line, *rest) in items.items():
        bullet = item.element.tag == "li" or line.text[0] in BULLETS
        if not (
            bullet
            or alike[_kind(item)] > 1
            or (len(line.text) < 60 and COUNTED.match(line.folded))
            or verdict(item.element)
        ):
            continue
        if not _is_excluded(item, [line, *rest]):
            found.append(_text(line, rest))
    return found + card.cells


def _may_be_feature(line: Line) -> bool:
    text = line.folded
    if (
        not text
        or len(text) > LONGEST_FEATURE
        or (line.marks & HEADING and not COUNTED.match(text) and line.box.element.tag != "li")
    ):
        return False
    if line.marks & CLICKABLE and (words.ACTION.opens(text) or words.QUOTE.opens(text)):
        return False
    if len(text) > 40:
        return not text.endswith(":")
    return not (
        (text.endswith(":") and line.box.parent is not None and len(line.box.parent.children) != 2)
        or words.BADGE.fills(text)
        or words.LIST_HEADING.fills(text.rstrip(":"))
        or words.SMALL_PRINT.opens(text)
        or (line.box.element.tag != "li" and says_price_in_words(line))
    )


def _item(line: Line, card: Card) -> Box:
    """Return the bullet that a line is part of: a small list item, or a small box in a run of its like."""
    box = line.box
    if box.element.tag == "li":
        return box
    for outer in box.ancestors():
        if outer.end - outer.start > ITEM_LINES or outer.start <= card.name.line.index or _is_list(outer):
            break
        if outer.element.tag == "li" or _has_twin(outer):
            return outer
    return box


def _is_list(box: Box) -> bool:
    kinds = [_kind(child) for child in box.children]
    return box.element.tag in ("ul", "ol") or (
        len(set(kinds)) < len(kinds) and (len(kinds) > 2 or bool(kinds[0][2])) and box.element.tag != "li"
    )


def _has_twin(box: Box) -> bool:
    return box.parent is not None and sum(_kind(other) == _kind(box) for other in box.parent.children[:40]) > 1


def _kind(box: Box) -> tuple[Box | None, str, str]:
    """Return what the bullets of one list share: the tags of their parts or, where they have none, a class."""
    element = box.element
    parts = "/".join(child.tag for child in element[:2]) if len(element) > 1 else ""
    return box.parent, element.tag, parts or element.get("class", "").strip().partition(" ")[0]


def _is_excluded(item: Box, lines: list[Line]) -> bool:
    return (
        bool(lines[0].marks & STRUCK)
        or any(
            line.text.startswith(CROSSES) or line.folded in words.NO or words.ABSENT.within(line.folded)
            for line in lines
        )
        or lines[0].text.endswith(CROSSES)
        or verdict(item.element) is False
    )


def _text(line: Line, rest: list[Line]) -> str:
    """Return a bullet without its note, but with its value where that stands apart."""
    if rest and line.folded in words.YES:
        line, *rest = rest
    text = line.text.strip(BULLETS).removeprefix("- ").removesuffix("ⓘ").strip()
    if rest and VALUE.fullmatch(line.folded):
        return f"{text} {rest[0].text}"
    if rest and (VALUE.fullmatch(rest[0].folded) or text.endswith(":")):
        return f"{text.rstrip(':')}: {rest[0].text}"
    return text
