"""A card's lines → what the plan includes."""

import re
from collections import Counter

from tracker.extract.plans.cards import Card
from tracker.extract.plans.pricing_page import says_price_in_words
from tracker.page import words
from tracker.page.icons import has_icon, verdict
from tracker.page.lines import BULLETS, UNFINISHED, Box, Line
from tracker.page.marks import CLICKABLE, HEADING, OLD

LONGEST_FEATURE = 240
ITEM_LINES = 4  # a bullet, with its note and tooltip
CELLS = ("td", "tr")  # a row is a cell too, where its other cells are empty
CROSSES = tuple("✗✘✕✖×❌🚫⛔")
VALUE = re.compile(r"(?:up to )?\d[\d.,]* ?\w{0,7}\+?|unlimited")
COUNTED = re.compile(
    r"(?:(?:up to|first|includes|for|over|more than|[<>]=?|bis zu|jusqu'à|hasta|até) ?)?"
    r"(?:\d[\d.,]*[km+]{0,2} ?[^\W\d]|unlimited )|up to \d"
)

REMARKED = re.compile(r" \(| [-–—] |: ")

Shape = tuple[Box | None, str, str]


def listed_on(card: Card, used: set[int]) -> tuple[list[str], list[str]]:
    """Return the included bullets, and those that are crossed out or add-ons. `used` holds the lines of the price."""
    if card.listed is not None:
        return card.listed, []
    items: dict[Box, list[Line]] = {}
    for line in card.lines:
        if line.index > card.name.line.index and line.index not in used and _may_be_feature(line, card):
            items.setdefault(_item(line, card), []).append(line)
    bullets = {item: lines for item, lines in _bullets(items, card).items() if not words.BONUS.within(lines[0].folded)}
    crossed = _not_included(bullets, card)
    kept = [lines for item, lines in bullets.items() if item not in crossed]
    lacks = (REMARKED.split(_text(bullets[item]))[0].strip(" \ufe0f" + "".join(CROSSES)) for item in crossed)
    return list(map(_text, kept + _further_quotas(kept))), list(filter(None, lacks))


def _not_included(bullets: dict[Box, list[Line]], card: Card) -> set[Box]:
    crossed = {item for item in bullets if verdict(item.element) is False}
    if len(crossed) == len(bullets) > 2:  # no plan lacks everything: the class means something else here
        crossed.clear()
    extras = _under_add_ons(card)
    return crossed | {item for item, lines in bullets.items() if lines[0] in extras or _is_denied(lines)}


def _under_add_ons(card: Card) -> set[Line]:
    """Return the lines from a heading such as "Featured add-ons" to the end of its box, or to the next like it."""
    found: set[Line] = set()
    heading, end = None, 0
    for line in card.lines:
        if _heads_add_ons(line):
            heading, end = line, next((box.end for box in line.box.ancestors() if box.end > line.index + 1), 0)
        elif heading and _shape(line.box) == _shape(heading.box) and (line.marks & HEADING or line.text[-1] == ":"):
            end = 0
        if line.index < end:
            found.add(line)
    return found


def _heads_add_ons(line: Line) -> bool:
    """Among bullets, "Unlimited add-ons" is one more feature unless it is set as a heading."""
    if len(line.folded) > 40 or not words.ADD_ONS.fills(line.folded.strip("+: ")):
        return False
    plain = not (line.box.bulleted or line.text[0] in BULLETS or has_icon(line.box.element))
    return (plain and not _is_counted(line)) or line.text[-1] == ":" or line.element.tag in ("b", "strong")


def _bullets(items: dict[Box, list[Line]], card: Card) -> dict[Box, list[Line]]:
    marked = {item for item, lines in items.items() if _is_marked(item, lines[0], card)}
    # Without list markup, bullets are known by their icons, or by standing in a run of their like.
    runs = Counter(_shape(item) for item in items) if len(marked) < 2 else Counter()
    return {
        item: lines
        for item, lines in items.items()
        if item in marked or runs[_shape(item)] > _slack(item, lines) or _is_counted(lines[0]) or _is_illustrated(item)
    }


def _is_marked(item: Box, first: Line, card: Card) -> bool:
    """Say whether it is a list item, opens with a bullet, or is a cell of a column that has no labelled rows."""
    return item.bulleted or first.text[0] in BULLETS or (card.column and not card.cells and item.element.tag in CELLS)


def _further_quotas(bullets: list[list[Line]]) -> list[list[Line]]:
    """What follows a quota in its bullet is a note, unless it is a quota too."""
    return [[line] for lines in bullets if _is_counted(lines[0]) for line in lines[1:] if _is_counted(line)]


def _may_be_feature(line: Line, card: Card) -> bool:
    text = line.folded
    if not text or len(text) > LONGEST_FEATURE:
        return False
    if line.marks & ~card.name.line.marks & CLICKABLE and (words.ACTION.opens(text) or words.QUOTE.opens(text)):
        return line.box.bulleted and verdict(line.box.element) is True
    if text.endswith(":"):  # a label for the value beside it, or else the heading of a list
        pair = line.box.parent is not None and line.box.parent.end - line.box.parent.start == 2
        return pair and text[:-1] not in words.YES
    return len(text) > 40 or not (words.NO_FEATURE.fills(text) or (not line.box.bulleted and says_price_in_words(line)))


def _item(line: Line, card: Card) -> Box:
    """Return the bullet that a line is part of: a small list item, or a small box in a run of its like."""
    for outer in () if line.box.bulleted or (card.column and line.box.element.tag in CELLS) else line.box.ancestors():
        if outer.end - outer.start > ITEM_LINES or outer.start <= card.name.line.index:
            break
        if outer.bulleted:
            return outer
        if _is_list(outer):
            break
        if _has_twin(outer):
            return outer
    return line.box


def _is_list(box: Box) -> bool:
    if any(child.bulleted for child in box.children):
        return True
    shapes = [_shape(child) for child in box.children]
    return len(set(shapes)) < len(shapes) and (len(shapes) > 2 or has_icon(box.children[-1].element))


def _has_twin(box: Box) -> bool:
    shape = _shape(box)
    return box.parent is not None and any(
        other is not box and _shape(other) == shape for other in box.parent.children[:8]
    )


def _shape(box: Box) -> Shape:
    """Return what the bullets of one list share: the tags of their parts or, where they have none, a class."""
    element = box.element
    parts = str(element[0].tag) if len(element) and not (element.text or "").strip() else ""
    return box.parent, str(element.tag), parts or element.get("class", "").strip().partition(" ")[0]


def _slack(item: Box, lines: list[Line]) -> int:
    """Two bare paragraphs or headings may be a description, so it takes three to make a list of them."""
    own = item.element is not (item.parent and item.parent.element)  # else a line break made it
    return 1 if own and item.element.get("class") and not lines[0].marks & HEADING else 2


def _is_counted(line: Line) -> bool:
    return len(line.text) < 60 and COUNTED.match(line.folded) is not None and "%" not in line.text


def _is_illustrated(item: Box) -> bool:
    return item.element.tag not in ("a", "button") and has_icon(item.element)


def _is_denied(lines: list[Line]) -> bool:
    return (
        all(line.marks & OLD for line in lines[:2] if line is lines[0] or line.text[0].isdigit())
        or lines[0].text.endswith(CROSSES)
        or any(line.text.startswith(CROSSES) or line.folded in words.NO for line in lines)
        or any(words.SOLD_APART.fills(REMARKED.split(line.folded)[-1].rstrip(")")) for line in lines[:2])
        or any("no" in line.folded and words.ABSENT.within(line.folded) for line in lines[:2])
    )


def _text(lines: list[Line]) -> str:
    """Return a bullet without its note, but with its value where that stands apart."""
    line, *rest = [line for line in lines if line.folded not in words.YES and not line.marks & OLD] or lines
    text = line.text.strip(BULLETS).removeprefix("- ").removesuffix("ⓘ").strip()
    if rest and (UNFINISHED.fullmatch(line.folded) or (rest[0].element is line.element and rest[0].text[0].islower())):
        return f"{text} {rest[0].text}"
    if rest and (VALUE.fullmatch(rest[0].folded) or text.endswith(":")):
        return f"{text.rstrip(':')}: {rest[0].text}"
    return text
