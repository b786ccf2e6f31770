"""Boxes → cards. Every box that may be a plan's is proposed, with its likeliest name and its features."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from math import inf

from lxml.html import HtmlElement

from tracker.extract.plans.names import Name, has_plan_word, is_bullet, name_on, style_of
from tracker.extract.plans.prices import AMOUNT, RECURRING, STATED, Mention
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.weights import Question, score
from tracker.extract.weights import Features
from tracker.model.text import fold, tidy
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.marks import CLICKABLE, HEADING
from tracker.page.money import has_sign

MAX_CARD_LINES = 160
MAX_SIDE_BY_SIDE = 14  # a longer table is a catalogue
HEAD = 8  # lines at the top of a card, where its name and its price would stand
TAUGHT = 5  # what the operator's word adds to a name's score
UNLIKE_A_NAME = ("has a word that names avoid", "says what to do", "only the terms of a price", "a badge")
KIND_OF_PICTURE = re.compile(r"(?i) (?:logo|icon|image|badge|illustration)$|.*\.\w{3,4}$")

Options = dict[Name, Features]  # the names that a box may have
Slots = dict[tuple[object, int], Name]  # the same, by how each is set, and how many before it are set so


@dataclass(slots=True, eq=False)
class Card:
    """The lines of what may be one plan. `score` is the log odds that it is, going by the card and its peers."""

    name: Name
    box: Box
    lines: list[Line]
    names: Options = field(default_factory=dict)
    merits: dict[Name, float] = field(default_factory=dict)
    mentions: list[Mention] = field(default_factory=list)
    cost: float = 0.0
    peers: list["Card"] = field(default_factory=list)  # the cards beside it whose names are set like its own
    features: Features = field(default_factory=dict)
    score: float = 0.0
    question: Question = "further plan"  # or "plan", in the leading row
    standing: Features = field(default_factory=dict)  # among the page's other cards
    column: bool = False
    cells: list[str] = field(default_factory=list)  # what a column says in the rows that are not its price
    labels: dict[Line, str] = field(default_factory=dict)  # of the rows or columns in which its prices stand
    amounts: list[tuple[Mention, Features]] | None = None  # kept by `amounts.amounts_on`
    priced_by: list[Line] | None = None  # what the operator's selectors say, where there are any
    listed: list[str] | None = None

    @property
    def size(self) -> int:
        return len(self.lines) + len(self.cells)

    @property
    def buttons(self) -> list[str]:
        return [line.folded for line in self.lines if line.marks & CLICKABLE]


def propose(page: PricingPage) -> list[Card]:
    """Return cards that may overlap. Smaller boxes come first, so that a larger one knows what it holds."""
    found: list[Card] = []
    paired: dict[Line, Card] = {}  # the names of cards that have priced peers
    for parent in page.boxes:
        if boxes := _may_be_cards(page, parent):
            cards = named(page, boxes)
            weigh(page, cards, paired)
            paired |= {card.name.line: card for card in cards if _is_paired(card)}
            found += cards
    return found


def _is_paired(card: Card) -> bool:
    telling = any(peer.cost >= STATED or (peer.buttons and peer.size > 4) for peer in card.peers)
    return telling and (card.size > 1 or card.name.usual)


def _may_be_cards(page: PricingPage, parent: Box) -> list[Box]:
    """Return the children that show a price or open with a plan's word, and those that are built like them."""
    if not (page.says_cost(parent) or page.taught):
        return []
    boxes = [box for box in parent.children if _has_room(page, box) and not _is_a_price_list(page, box)]
    likely = [box for box in boxes if _is_likely(page, box)]
    if len(boxes) > MAX_SIDE_BY_SIDE:
        return [box for box in likely if box.element.tag != "tr" or page.taught]
    return [box for box in boxes if any(_is_built_like(box, other) for other in likely)]


def _is_built_like(box: Box, other: Box) -> bool:
    """Cards have one tag, but for one that is a link as a whole."""
    return box.element.tag in (other.element.tag, "a", "button") and box.end - box.start > (other.end - other.start) / 4


def _has_room(page: PricingPage, box: Box) -> bool:
    """A card has room for a name and a price. One line will do for "Pro: $9 a month"."""
    size, opening = box.end - box.start, page.lines[box.start].text[0]
    top = next(iter(box.children), box) if box.element.tag in ("table", "tbody") else box
    if top.element.tag == "tr" and top.children and not page.says_cost(top):
        return False  # the head of a table, a row of features, or a whole table with such a head
    if page.costs[box.start] >= AMOUNT:
        return 2 < size <= MAX_CARD_LINES or (size < 3 and (opening.isalpha() or box.element.tag == "tr"))
    return 1 < size <= MAX_CARD_LINES


def _is_a_price_list(page: PricingPage, box: Box) -> bool:
    """A section whose amounts fill the rows of its own table, and are for no period, lists rates."""
    tables = [child for child in box.children if child.element.tag == "table"]
    if not tables or page.is_taught or not page.says_cost(box):
        return False
    mentions = page.mentions_on(page.lines_of(box))
    cells = [page.cell_of(mention.line) for mention in mentions]
    rows = {cell.rows for cell in cells if cell and cell.row_heads and cell.column_heads}
    recurring = any(words.MONTH.within(line.folded) or words.YEAR.within(line.folded) for line in page.lines_of(box))
    return all(cells) and len(rows) > 1 and not recurring


def _is_likely(page: PricingPage, box: Box) -> bool:
    """Reading names is slow, so what has neither an amount nor a title is passed over, as is a mere list."""
    top = page.lines[box.start : min(box.end, box.start + 3)]
    if page.taught and not page.taught.keys().isdisjoint(page.lines_of(box)[:HEAD]):
        return True
    if top[0].box.bulleted and len(top) > 1:
        return max(page.costs[box.start : box.start + len(top)]) >= STATED
    cost = max(page.costs[box.start : box.end])
    titled = (has_plan_word(line) or (line.marks & HEADING and cost == STATED) for line in top)
    return cost >= AMOUNT or (cost > 0 and any(titled))


def named(page: PricingPage, boxes: Sequence[Box]) -> list[Card]:
    """Return a card for each of these neighbours that has a name. Lines in the same place stand or fall together."""
    found = {box: its for box in boxes if (its := _slots(page, box))}
    slots = list(found.values())
    near = [slots[max(0, n - 2) : n] + slots[n + 1 : n + 3] for n in range(len(slots))]
    heads = [{line: fold(head) for head, cell in cells_of(page, box) for line in page.lines_in(cell)} for box in found]
    options = [dict(each) for each in map(partial(_options, page), found, slots, near, heads)]
    scores = {name: score("name", features) for names in options for name, features in names.items()}
    cards = []
    for box, own, others, labels, names in zip(found, slots, near, heads, options, strict=True):
        merits = {
            name: share(scores[each[slot]] for each in (own, own, *others) if slot in each) + TAUGHT * name.taught
            for slot, name in own.items()
        }
        cards.append(Card(max(merits, key=merits.__getitem__), box, page.lines_of(box), names, merits, labels=labels))
    return cards


def _slots(page: PricingPage, box: Box) -> Slots:
    names = _names(page, page.lines[box.start : min(box.end, box.start + HEAD)])
    slots: Slots = {}
    for name in names + _pictured(page, box, names):
        style = (*name.style, name.features.get("a badge", False))  # which few cards have, so it has a count of its own
        slots[style, sum(other == style for other, _ in slots)] = name
    return slots


def _names(page: PricingPage, lines: list[Line]) -> list[Name]:
    """Return the names among a box's first lines. Past its price, its list or a usual title, only a title will do."""
    names: list[Name] = []
    end = next((page.mentions[line][-1].last + 1 for line in lines if page.costs[line.index] >= AMOUNT), inf)
    for n, line in enumerate(lines):
        minor = n > 1 and (line.box.bulleted or line.marks & ~lines[0].marks & CLICKABLE)
        titles = line.marks & HEADING and not any(name.line.marks & HEADING for name in names)
        if (titles or line in page.taught or not (minor or line.index > end)) and (name := page.name_on(line)):
            names.append(name)
            end = min(end, line.index + 1) if name.usual and line.marks & HEADING else end
    return names


def _pictured(page: PricingPage, box: Box, names: list[Name]) -> list[Name]:
    """A card that opens with a picture, and has no title, may be named by the picture's `alt` text."""
    if page.costs[box.start] < RECURRING or any(name.usual or name.line.marks & HEADING for name in names):
        return []
    first = next(
        part for part in box.element.iter() if part.tag == "img" or part is page.lines[box.start].element or part.text
    )
    text = KIND_OF_PICTURE.sub("", tidy(first.get("alt", "")))
    name = name_on(Line(text, first, HEADING, box.start)) if fold(text) else None
    return [name] if name else []


def _options(
    page: PricingPage, box: Box, slots: Slots, near: list[Slots], heads: dict[Line, str]
) -> Iterator[tuple[Name, Features]]:
    """Yield each name with its features. Its twins are the lines in the same place on the cards beside it."""
    above: list[Name] = []
    largest = min(name.level for name in slots.values())
    for slot, name in slots.items():
        twins, index = [other[slot] for other in near if slot in other], name.line.index
        repeated = bool(twins) and all(twin.key == name.key for twin in twins)
        features = {
            "the first that may be a name": not above and index - box.start <= 3,
            "far down": index - box.start > 3,
            "directly above the price": max(page.costs[index + 1 : min(index + 2, box.end)], default=0) >= STATED,
            "a smaller heading than another": largest < name.level <= 6,
            "no twin on the cards beside it": bool(near) and not twins,
            "its twins say the same": repeated,
        }
        yield name, name.features | features | _by_what_is_above(name, above, heads.get(name.line, ""))
        if not (repeated or name.features.get("a badge")):  # a brand may head every card
            above.append(name)


def _by_what_is_above(name: Name, above: list[Name], head: str) -> Features:
    return {
        "below a heading as large": any(other.level <= min(name.level, 6) for other in above),
        "below a usual name": any(other.usual and not other.features["a phrase"] for other in above),
        "under the head Plan": bool(head) and words.PLAN_COLUMN.fills(head),
        "under another head": bool(head) and words.OTHER_COLUMN.within(head),
    }


def share(values: Iterable[float]) -> float:
    """Return the mean, which of truths is the share that hold."""
    listed = list(values)
    return sum(listed) / len(listed) if listed else 0


def cells_of(page: PricingPage, row: Box) -> list[tuple[str, HtmlElement]]:
    """Return the cells of a table's row, each with the head of its column."""
    table = next(row.element.iterancestors("table"), None) if row.element.tag == "tr" else None
    top = row.element if table is None else next(table.iter("tr"))
    if top is row.element or len(top) != len(row.element) or page.mentions_on(page.lines_in(top)):
        return []
    heads = (" ".join(line.text for line in page.lines_in(head)[:2]) for head in top)
    return list(zip(heads, row.element, strict=True))


def weigh(page: PricingPage, cards: list[Card], paired: dict[Line, Card]) -> None:
    """Give cards that stand side by side their features and scores."""
    for card in cards:
        card.features = _of_its_cost(page, card) | _of_its_name(card) | _of_its_parts(card, paired)
    for n, card in enumerate(cards):
        near = [other for other in cards[max(0, n - 3) : n + 4] if other.features["holds a row of cards"] < 0.9]
        card.peers = [other for other in near if other.name.key != card.name.key and _are_alike(card, other)]
        card.features |= _of_its_peers(card) | {"one of many": len(cards) > 7}
        card.score = score("card", card.features)


def _of_its_cost(page: PricingPage, card: Card) -> Features:
    mentions = card.mentions = [m.under(card.labels.get(m.line, "")) for m in page.mentions_on(card.lines)]
    prices = [mention for mention in mentions if mention.sense == "price"]
    said = [page.costs[line.index] for line in card.lines if line.text != card.name.text or card.size > 3]
    said += [STATED] * (card.size > 1 and words.FREE_NAME.opens(card.name.key))
    card.cost = max((mention.cost for mention in mentions), default=0)
    card.cost = max(card.cost, *(cost for cost in (0, *said) if cost < AMOUNT))
    return {
        "a recurring price": card.cost == RECURRING,
        "says nothing of cost": not card.cost,
        "many amounts": len({m.amount for m in mentions if m.currency == mentions[0].currency}) > 6,
        "many amounts with no period": _are_rates(card, prices),
        "rates, and no price": not prices and any(mention.sense == "rate" for mention in mentions),
    }


def _are_rates(card: Card, prices: list[Mention]) -> bool:
    bare = {m.amount for m in prices if m.currency == prices[0].currency and not (m.per or m.former)}
    metered = card.box.element.tag == "tr" and any(mention.sense == "rate" for mention in card.mentions)
    return metered or len(bare) > 3 or sum(map(has_sign, card.cells)) > len(card.cells) / 2


def _of_its_name(card: Card) -> Features:
    name = card.name
    return {
        "the score of its name": max(-2, min(2, card.merits[name] / 2)),
        "a usual name": name.usual,
        "the page calls it a plan": name.features.get("the page calls it a plan", False),
        "named like something else": any(map(name.features.get, UNLIKE_A_NAME)),
        "names a resource": name.features.get("names a resource", False),
        "under the head Plan": card.names[name].get("under the head Plan", False),
        "under another head": card.names[name].get("under another head", False),
    }


def _of_its_parts(card: Card, paired: dict[Line, Card]) -> Features:
    """A box that holds a row of cards is no card, though a card may hold small ones: its add-ons, say."""
    inner = sum(paired[line].size for line in card.lines if line in paired and paired[line].cost)
    buttons, above = card.buttons, card.lines[: card.name.line.index - card.box.start]
    passed = [name.line for name, said in card.names.items() if said["its twins say the same"] or said.get("a badge")]
    return {
        "a few lines": card.size < 5,
        "very long": len(card.lines) > 60,
        "a list": len(card.cells) + sum(map(is_bullet, card.lines[:30])) > 1 or _has_a_run(card),
        "a button that sells": any(map(_sells, buttons[:4])),
        "mostly links": len(buttons) > 0.6 * card.size and card.box.element.tag not in ("a", "button"),
        "a heading above its name": any(line.marks & HEADING and line not in passed for line in above),
        "a row of a table": card.box.element.tag == "tr",
        "a column": card.column,
        "named by one of the cards in it": card.name.line in paired,
        "holds a row of cards": min(1, inner / card.size),
    }


def _has_a_run(card: Card) -> bool:
    """Without list markup, a list is three lines in a row that are set alike and state no price."""
    priced = {mention.line for mention in card.mentions}
    styles = [line in priced or style_of(line) for line in card.lines[2:12]]
    return any(a == b == c is not True for a, b, c in zip(styles, styles[1:], styles[2:], strict=False))


@lru_cache(maxsize=1024)
def _sells(button: str) -> bool:
    return (words.ACTION.opens(button) and not words.TELL_MORE.opens(button)) or words.QUOTE.within(button)


def _of_its_peers(card: Card) -> Features:
    peers = card.peers
    return {
        "peers have prices": share([other.cost >= STATED for other in peers]),
        "a peer has a recurring price": any(other.cost == RECURRING for other in peers),
        "peers are of its size": share([_are_of_a_size(card, other) for other in peers]),
    }


def _are_alike(a: Card, b: Card) -> bool:
    titled = a.name.line.marks & b.name.line.marks & HEADING and a.name.style[0] == b.name.style[0]
    return bool(
        titled or a.column or a.name.style == b.name.style or (a.name.usual and b.name.usual and _are_of_a_size(a, b))
    )


def _are_of_a_size(a: Card, b: Card) -> bool:
    return a.size / 2 <= b.size <= a.size * 2
