"""Stage 3. Boxes → cards: the largest boxes that each hold one name and say what it costs."""

from dataclasses import dataclass, field

from tracker.extract.plans import words
from tracker.extract.plans.markup import CLICKABLE, HEADING
from tracker.extract.plans.names import Name
from tracker.extract.plans.outline import Box, Line
from tracker.extract.plans.sheet import AMOUNT, STATED, Sheet

MAX_CARD_LINES = 160
MAX_PEERS = 40
WEAKEST_CARD = 3.0
MANY_AMOUNTS = 8  # in one box, which is then a rate table


@dataclass(slots=True, eq=False)
class Card:
    """The lines of one plan. `score` runs up to 7.5, for a usual name as a title, a price, a button and a list."""

    name: Name
    box: Box
    lines: list[Line]
    cost: float = 0.0
    score: float = 0.0
    column: bool = False
    cells: list[str] = field(default_factory=list)  # a column's features
    labels: dict[Line, str] = field(default_factory=dict)  # of the rows in which a column's prices stand
    priced_by: list[Line] | None = None  # what the operator's selectors say, where there are any
    listed: list[str] | None = None


def find_cards(sheet: Sheet) -> list[Card]:
    """Grow each card from its price outwards, until one more step would take in another plan."""
    within: dict[Box, list[Card]] = {}
    for box in sheet.outline.boxes:
        if not sheet.says_cost(box):
            continue
        inner = _with_peers(sheet, box, [card for child in box.children for card in within.pop(child, ())])
        own = card_in(sheet, box)
        whole = own and own.score >= WEAKEST_CARD and _absorbs(own, inner) and not _names_another(sheet, own)
        within[box] = [own] if own and whole else inner
    return sorted((card for cards in within.values() for card in cards), key=lambda card: card.box.start)


def card_in(sheet: Sheet, box: Box, banned: str = "") -> Card | None:
    if box.end - box.start > MAX_CARD_LINES or not (name := sheet.name_in(lines := sheet.lines_of(box), banned)):
        return None
    costs = sheet.costs[box.start : box.end]
    if costs[name.line.index - box.start] == STATED and len(lines) < 4:
        costs[name.line.index - box.start] = 0  # a lone "Free" is a name or a price, not both
    links = sum(1 for line in lines if line.marks & CLICKABLE)
    cost = max(costs)
    score = cost + name.planlike + name.titled + 0.5 * bool(links) + (len(lines) >= 6)
    if cost < AMOUNT and (links > 0.7 * len(lines) or name.line.marks & (CLICKABLE | HEADING) == CLICKABLE):
        score -= 3  # a menu
    if len(lines) > MANY_AMOUNTS and len({m.amount for m in sheet.mentions_on(lines[:24])}) >= MANY_AMOUNTS:
        score -= 2
    return Card(name, box, lines, cost, score)


def _absorbs(outer: Card, inner: list[Card]) -> bool:
    """Say whether the cards found so far are only parts of this one: its header, say, or its add-ons."""
    same = [card for card in inner if card.name.key == outer.name.key]
    others = [card for card in inner if card.name.key != outer.name.key and (card.cost or card.name.planlike == 2)]
    if same:
        best = max(same, key=lambda card: card.score)
        return not any(_are_peers(best, card) or card.score > outer.score - 2 for card in others)
    if not others:
        return True
    first = others[0]
    if outer.name.line.index > first.name.line.index:
        return False
    if len({card.name.key for card in others}) == 1:
        minor = len(first.lines) < 5 or not first.name.planlike
        return outer.name.planlike + outer.name.titled + minor > first.name.planlike + first.name.titled
    return outer.name.planlike == 2 and all(card.name.planlike < 2 and len(card.lines) < 6 for card in others)


def _names_another(sheet: Sheet, card: Card) -> bool:
    """Say whether a second tier is named in just the same type, as in a grid that starts with all its names."""
    own = card.name.line
    return any(
        line.folded in words.TIER_NAMES
        and line.folded != card.name.key
        and sheet.costs[line.index] != STATED
        and (line.element.tag, line.element.get("class", "")) == card.name.style
        and line.element.get("style") == own.element.get("style")
        for line in card.lines[:12]
        if line is not own
    )


def _are_peers(a: Card, b: Card) -> bool:
    return a.name.style == b.name.style and a.box.element.tag == b.box.element.tag


def _with_peers(sheet: Sheet, box: Box, cards: list[Card]) -> list[Card]:
    """Add the children that are built like a card beside them, though they say less about their cost."""
    direct = {card.box: card for card in cards if card.box.parent is box} if len(cards) <= MAX_PEERS else {}
    if not direct or len(box.children) > MAX_PEERS:
        return cards
    model = max(direct.values(), key=lambda card: card.score)
    for child in box.children:
        size = child.end - child.start
        if child in direct or child.element.tag != model.box.element.tag or size < max(2, len(model.lines) / 6):
            continue
        held = [card for card in cards if child.start <= card.box.start < child.end]
        peer = card_in(sheet, child) if model.cost >= STATED else None
        if peer and _is_built_like(peer, model) and not any(_are_peers(model, card) for card in held):
            cards = [*(card for card in cards if card not in held), peer]
    return _renamed(sheet, sorted(cards, key=lambda card: card.box.start))


def _is_built_like(card: Card, model: Card) -> bool:
    (tag, classes), (model_tag, model_classes) = card.name.style, model.name.style
    same_box = card.box.element.get("class") == model.box.element.get("class")
    likeness = (classes == model_classes) * (1 + bool(classes)) + same_box + bool(card.name.planlike)
    return tag == model_tag and likeness >= 2


def _renamed(sheet: Sheet, cards: list[Card]) -> list[Card]:
    """A line that heads every card, such as the product's name, names none of them."""
    if len(cards) < 2 or len({card.name.key for card in cards}) > 1 or cards[0].name.planlike == 2:
        return cards
    again = [other for card in cards if (other := card_in(sheet, card.box, card.name.key))]
    return again if len({card.name.key for card in again}) == len(cards) else cards
