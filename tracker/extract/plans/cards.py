"""Stage 3. Boxes → cards: the largest boxes that each hold one name and say what it costs."""

from dataclasses import dataclass, field
from itertools import accumulate

from tracker.extract.plans import words
from tracker.extract.plans.markup import CLICKABLE, HEADING
from tracker.extract.plans.names import Name, name_on
from tracker.extract.plans.outline import Box, Line, Outline
from tracker.extract.plans.prices import Mention

NAME_WITHIN = 6  # lines from the top of a card
MAX_CARD_LINES = 160
WEAKEST_CARD = 3.0

# How surely a line says what a plan costs.
RECURRING, AMOUNT, STATED, HINTED = 3.0, 2.0, 1.5, 0.5


@dataclass(slots=True, eq=False)
class Card:
    name: Name
    box: Box
    lines: list[Line]
    score: float = 0.0
    found_as: str = "card"
    cells: list[str] = field(default_factory=list)  # features that a table's rows give it
    labels: dict[Line, str] = field(default_factory=dict)  # of the rows that its prices stand in


class Sheet:
    """An outline with its money, and what each line may be."""

    def __init__(self, outline: Outline, mentions: dict[Line, list[Mention]]) -> None:
        self.outline, self.lines, self.mentions = outline, outline.lines, mentions
        self.costs = [self._cost(line) for line in self.lines]
        self._costed = [0, *accumulate(map(bool, self.costs))]
        self._names: dict[Line, Name | None] = {}

    def says_cost(self, box: Box) -> bool:
        return self._costed[box.end] > self._costed[box.start]

    def name_on(self, line: Line) -> Name | None:
        if line not in self._names:
            self._names[line] = name_on(line)
        return self._names[line]

    def name_in(self, lines: list[Line], banned: str = "") -> Name | None:
        """Return the likeliest name among the first lines of a card."""
        best, best_score, seen, priced = None, -9.0, 0, False
        for line in lines[:NAME_WITHIN]:
            name = self.name_on(line)
            if (
                name
                and name.key != banned
                and not (best and says_price_in_words(line) and not self._is_title(name, best, lines))
            ):
                score = name.planlike + 1.5 * name.titled - seen - bool(line.marks & CLICKABLE)
                if score > best_score and (not priced or name.titled or name.planlike == 2):
                    best, best_score = name, score
                seen += 1
            if self.costs[line.index] >= AMOUNT:
                if best:
                    break
                priced = True
        return best

    def _is_title(self, name: Name, earlier: Name, lines: list[Line]) -> bool:
        """`Free` under another name is its price, unless the card shows an amount too."""
        return (
            name.titled
            and not earlier.titled
            and not earlier.planlike
            and any(line in self.mentions for line in lines[:8])
        )

    def _cost(self, line: Line) -> float:
        if mentions := self.mentions.get(line):
            return max(
                (RECURRING if m.per else AMOUNT) if m.sense == "price" else HINTED if m.sense != "aside" else 0.0
                for m in mentions
            )
        if len(line.folded) > 60:
            return 0.0
        if says_price_in_words(line):
            return STATED
        return HINTED if words.QUOTE.within(line.folded) else 0.0


def says_price_in_words(line: Line) -> bool:
    text = line.folded.rstrip("!.*")
    return len(text) < 32 and (words.FREE.fills(text) or words.UNPRICED.fills(text))


def find_cards(sheet: Sheet) -> list[Card]:
    """Grow each card from its price outwards, until one more step would take in another plan."""
    within: dict[Box, list[Card]] = {}
    for box in sheet.outline.boxes:
        if not sheet.says_cost(box):
            continue
        inner = [card for child in box.children for card in within.pop(child, ())]
        inner = _with_peers(sheet, box, inner)
        own = _card(sheet, box) if box.end - box.start <= MAX_CARD_LINES else None
        within[box] = [own] if own and own.score >= WEAKEST_CARD and _absorbs(own, inner) else inner
    return sorted((card for cards in within.values() for card in cards), key=lambda card: card.box.start)


def _card(sheet: Sheet, box: Box, banned: str = "") -> Card | None:
    lines = sheet.lines[box.start : box.end]
    if not (name := sheet.name_in(lines, banned)):
        return None
    costs = sheet.costs[box.start : box.end]
    if len(lines) < 4 and name.line not in sheet.mentions:
        costs[name.line.index - box.start] = 0
    acts = any(line.marks & CLICKABLE for line in lines if line is not name.line)
    linked = bool(name.line.marks & CLICKABLE and not name.line.marks & HEADING)
    score = max(costs) + name.planlike + name.titled + 0.5 * acts + (len(lines) >= 6) - 2 * linked
    return Card(name, box, lines, score if max(costs) else min(score, WEAKEST_CARD - 1))


def _absorbs(outer: Card, inner: list[Card]) -> bool:
    """Say whether the cards found so far are only parts of this one: its header, say, or its add-ons."""
    if not inner:
        return True
    same = [card for card in inner if card.name.key == outer.name.key]
    others = [card for card in inner if card.name.key != outer.name.key]
    if same:
        best = max(same, key=lambda card: card.score)
        return not any(_are_peers(best, card) or card.score > outer.score - 2 for card in others)
    if outer.name.line.index > inner[0].name.line.index:
        return False
    if len({card.name.key for card in others}) == 1:
        return outer.name.planlike + outer.name.titled > inner[0].name.planlike + inner[0].name.titled - (
            len(inner[0].lines) < 5
        )
    return outer.name.planlike == 2 and all(not card.name.planlike and len(card.lines) < 6 for card in others)


def _are_peers(a: Card, b: Card) -> bool:
    return a.name.style == b.name.style and a.box.element.tag == b.box.element.tag


def _with_peers(sheet: Sheet, box: Box, cards: list[Card]) -> list[Card]:
    """Add the children that are built like a card beside them, though they say less about their cost."""
    direct = [card for card in cards if card.box.parent is box]
    if not direct or len(direct) == len(box.children):
        return _renamed(sheet, cards) if direct else cards
    model, taken = max(direct, key=lambda card: card.score), {card.box for card in direct}
    for child in box.children:
        if (
            child in taken
            or not 1 < child.end - child.start <= MAX_CARD_LINES
            or child.element.tag != model.box.element.tag
        ):
            continue
        held = [card for card in cards if child.start <= card.box.start < child.end]
        peer = _card(sheet, child)
        if peer and not any(_are_peers(model, card) for card in held) and _is_built_like(peer, model):
            cards = [card for card in cards if card not in held] + [peer]
    return _renamed(sheet, sorted(cards, key=lambda card: card.box.start))


def _is_built_like(card: Card, model: Card) -> bool:
    same_tag = card.name.style[0] == model.name.style[0]
    same_class = card.name.style[1] == model.name.style[1]
    same_box = card.box.element.get("class") == model.box.element.get("class")
    return same_tag and same_class + same_box + (card.name.planlike == 2) >= 2 - bool(same_class and card.name.style[1])


def _renamed(sheet: Sheet, cards: list[Card]) -> list[Card]:
    """A line that heads every card, such as the product's name, names none of them."""
    if len(cards) < 2 or len({card.name.key for card in cards}) > 1 or cards[0].name.planlike == 2:
        return cards
    again = [other for card in cards if (other := _card(sheet, card.box, card.name.key))]
    return again if len({card.name.key for card in again}) == len(cards) else cards
