"""From a page's labels, which name only plans and prices, to the right answer for each of the reader's candidates.

An answer of None means that the labels do not tell.
"""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from score_plans import same_name

from tracker.extract.plans.amounts import amounts_on
from tracker.extract.plans.cards import Card, propose
from tracker.extract.plans.grids import find_grids
from tracker.extract.plans.names import Name, name_key
from tracker.extract.plans.prices import AMOUNT, Mention
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import is_mere_copy
from tracker.extract.weights import Features
from tracker.model.lists import group
from tracker.model.reading import Options
from tracker.page.lines import Line
from tracker.page.marks import HEADING, HIDDEN
from tracker.page.tree import parse
from training.examples import Example, Label

Answers = Iterator[tuple[Features, bool | None]]

MAX_COPIES = 4  # of one plan's card; a page that has a hundred must not outweigh the others


class Key:
    """The answers for one page. `true` holds the cards of its plans, rightly named, by the line of the name."""

    def __init__(self, example: Example) -> None:
        self.example, self.page = example, PricingPage(parse(example.page), Options())
        self._labels: dict[str, list[Label]] = {}
        self.true: dict[tuple[Line, bool], Card] = {}
        self.unknown: set[Line] = set()
        labelled = [card for card in map(self._rightly_named, self.proposed()) if card]
        for column in (False, True):
            self._find_true([card for card in labelled if card.column == column])

    def proposed(self) -> list[Card]:
        return propose(self.page) + find_grids(self.page, {name_key(plan["name"]) for plan in self.example.plans})

    def labels(self, name: Name) -> list[Label]:
        if name.text not in self._labels:
            self._labels[name.text] = [plan for plan in self.example.plans if same_name(name.text, plan)]
        return self._labels[name.text]

    def amounts(self, card: Card) -> set[Decimal]:
        labels = self.labels(card.name)
        unpaid = {Decimal(0) for plan in labels if plan["pricing"] in ("free", "usage")}
        return {Decimal(price["amount"]) for plan in labels for price in plan["prices"]} | unpaid

    def _rightly_named(self, card: Card) -> Card | None:
        names = sorted(filter(self.labels, card.names), key=lambda name: not name.line.marks & HEADING)
        return replace(card, name=names[0]) if names else None

    def _find_true(self, cards: list[Card]) -> None:
        """A plan's card is the largest box around its name that holds no other plan's."""
        names = {card.name.line: card.name for card in cards}
        whole = [card for card in cards if not any(_is_rival(names.get(line), card) for line in card.lines)]
        nests = list(group(whole, lambda card: card.name.line).values())
        largest = [max(nest, key=lambda card: card.size) for nest in nests]
        rows = group(largest, lambda card: card.box.parent).values()
        for row in sorted(rows, key=lambda row: (not any(map(self._shows_its_price, row)), row[0].box.start)):
            if len({card.name.key for card in row}) > 1:
                self._take(row)
        for nest in nests:
            if not self._overlaps(nest[0]):
                self._take_alone(nest)

    def _take(self, row: list[Card]) -> None:
        priced = [card for card in row if self.amounts(card) - {0} and card.cost >= AMOUNT]
        if priced and not any(map(self._shows_its_price, priced)) and self._copies(priced[0]):
            return  # the same names for something else
        cost = max(card.cost for card in row)
        for card in row:
            required = any(not plan.get("optional") for plan in self.labels(card.name))
            # A row with no amounts that repeats the plans may be a mere list of their names.
            if required and cost and self._copies(card) < (MAX_COPIES if cost >= AMOUNT else 1):
                self.true[card.name.line, card.column] = card
            else:
                self.unknown.add(card.name.line)

    def _copies(self, card: Card) -> int:
        return sum(other.name.key == card.name.key for other in self.true.values())

    def _take_alone(self, nest: list[Card]) -> None:
        """Alone, a card is the plan's if it has the plan's price or the plan has no other, and its name opens it."""
        card = max(nest, key=lambda card: (_is_opened_by_name(card), card.size))
        others = [other for other in self.true.values() if other.name.key == card.name.key and not other.column]
        if all(plan.get("optional") for plan in self.labels(card.name)):
            self.unknown.add(card.name.line)
        elif card.size > 1 and (self._shows_its_price(card) or not (others or self.amounts(card) - {0})):
            self._take([card])
        elif card.cost < AMOUNT or self._shows_its_price(card):
            self.unknown.add(card.name.line)

    def _shows_its_price(self, card: Card) -> bool:
        mentions = card.mentions
        shown = [mention for mention in mentions if mention.sense == "price" and not mention.former][:1] or mentions
        return any(mention.amount in self.amounts(card) - {0} for mention in shown)

    def _overlaps(self, card: Card) -> bool:
        cards = (other for other in self.true.values() if other.column == card.column)
        return any(other.box.start < card.box.end and card.box.start < other.box.end for other in cards)

    def names(self) -> Answers:
        """Only the order of a card's names matters, so each case is the difference between two, either way round."""
        for card in self.true.values():
            right = card.names[card.name]
            for wrong in (features for name, features in card.names.items() if name.key != card.name.key):
                yield {name: right.get(name, 0) - wrong.get(name, 0) for name in right | wrong}, True
                yield {name: wrong.get(name, 0) - right.get(name, 0) for name in right | wrong}, False

    def is_card(self, card: Card) -> bool | None:
        true = self.true.get((card.name.line, card.column))
        if true and true.box is card.box:
            return True
        if true and (card.size < true.size or not (true.peers or card.features["holds a row of cards"])):
            return None  # the top of a card is as good as a small one, and nothing says where a lone card ends
        return False if true else self.is_plan(card)

    def is_plan(self, card: Card) -> bool | None:
        if (card.name.line, card.column) in self.true:
            return True
        misnamed = any(true.box is card.box for true in self.true.values())
        harmless = not self.example.plans and card.name.usual and card.cost < AMOUNT  # refused for having no price
        return None if misnamed or harmless or card.name.line in self.unknown else False

    def leading(self, ranked: list[Card]) -> Answers:
        """A test may leave a card of the leading row out for another reason, such as its having no price."""
        several = len({card.name.key for card in ranked if card.question == "plan"}) > 1
        trusted = self.example.source != "written" or (several and not self.example.plans)
        answers = ((card, self.is_plan(card)) for card in ranked if card.question == "plan")
        return ((card.standing, answer) for card, answer in answers if answer or trusted or card.score < 0)

    def further(self, ranked: list[Card]) -> Answers:
        """Leave out copies that the reader takes without asking, or that add nothing."""
        lead = [card for card in ranked if card.question == "plan" and self.is_plan(card)]
        others = (card for card in ranked if lead and card.question != "plan")
        return ((card.standing, self.is_plan(card)) for card in others if self._matters(card, lead))

    def _matters(self, card: Card, lead: list[Card]) -> bool:
        copied = next((other for other in lead if other.name.key == card.name.key), None)
        if copied is None:
            return True
        adds = self.amounts(card) & {m.amount for m in card.mentions} - {m.amount for m in copied.mentions}
        wrong = not (self.is_plan(card) or card.name.line.marks & HIDDEN)  # a hidden one may be another region's
        return bool(adds or wrong) and not is_mere_copy(card, lead)

    def own_amounts(self) -> Answers:
        heads = {line for line, column in self.true if column}
        for card in (card for card in self.true.values() if card.column or len(heads.intersection(card.lines)) < 2):
            found = amounts_on(card)
            for mention, features in found:
                yield features, self._is_own(mention, [other for other, _ in found], card)

    def _is_own(self, mention: Mention, all_: list[Mention], card: Card) -> bool | None:
        if mention.former and mention.sense == "price":
            return True  # a later step pairs it with the price that replaces it, or drops it
        if mention.amount not in self.amounts(card):
            # A later step drops a zero beside a price, and a hidden price with the terms of one that is shown.
            return None if mention.sense == "price" and (mention.intro or mention.line.marks & HIDDEN) else False
        first = min((other for other in all_ if other.amount == mention.amount), key=lambda other: -other.cost)
        return True if mention is first or mention.sense == "price" else None


def _is_rival(name: Name | None, card: Card) -> bool:
    if name is None or name is card.name:
        return False
    return name.style == card.name.style or (name.key != card.name.key and bool(name.line.marks & HEADING))


def _is_opened_by_name(card: Card) -> bool:
    above = card.lines[: card.name.line.index - card.box.start]
    return len(above) < 3 and not any(line.marks & HEADING for line in above)
