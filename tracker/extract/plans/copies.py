"""Which cards are one plan. A name may come again for another term, screen, language, region or product."""

import re
from itertools import islice

from tracker.extract.plans.amounts import asked_in
from tracker.extract.plans.billing import Toggle, is_regional
from tracker.extract.plans.cards import Card
from tracker.extract.plans.costs import prices_from
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import Row, heading_above, odds
from tracker.extract.weights import NARROW
from tracker.model.lists import group
from tracker.model.text import tidy
from tracker.page.marks import HIDDEN

LANGUAGE_CLASS = re.compile(r"\b(?:lang|language|locale|i18n)[-_]+([a-z]{2})\b")
LOOK_UP = 10  # ancestors of a card that may be its tab's panel
OPENERS = "//*[@id=$label or @aria-controls=$id or @href=concat('#', $id) or @data-tab=$id or @data-target=$id]"


def copies_of(page: PricingPage, rows: list[Row], toggle: Toggle) -> list[tuple[str | None, list[Card]]]:
    """Return each plan's cards. A name that several products use comes with its product's label."""
    named = {
        label: group((card for row in product for card in row), lambda card: card.name.key)
        for label, product in _labelled(page, _products(page, rows, toggle)).items()
    }
    found = [
        (label or None if sum(key in other for other in named.values()) > 1 else None, cards)
        for label, plans in named.items()
        for key, cards in plans.items()
    ]
    return sorted(found, key=lambda plan: plan[1][0].box.start)


def _products(page: PricingPage, rows: list[Row], toggle: Toggle) -> list[list[Row]]:
    """Part the rows that use the same names for other things."""
    products: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: (_is_for_elsewhere(row), row[0].question != "plan")):
        home = next((each for each in products if not _clash(page, each, row, toggle)), None)
        if home is not None:
            home.append(row)
        elif not products or _is_a_product(row):
            products.append([row])
    return products


def _is_a_product(row: Row) -> bool:
    """A second product puts every plan of that name into a group, so it takes several cards that leave no doubt."""
    return sum(not card.standing or odds(card) > NARROW for card in row) > 1 and not _is_for_elsewhere(row)


def _is_for_elsewhere(row: Row) -> bool:
    line = row[0].name.line
    return bool(line.marks & HIDDEN) and is_regional(line)


def _clash(page: PricingPage, product: list[Row], row: Row, toggle: Toggle) -> bool:
    """Say whether a name has two prices that no choice of billing or currency explains."""
    earlier = {card.name.key: card for each in reversed(product) for card in each if card.column == row[0].column}
    return any(_differ(page, earlier[card.name.key], card, toggle) for card in row if card.name.key in earlier)


def _differ(page: PricingPage, a: Card, b: Card, toggle: Toggle) -> bool:
    old, new = asked_in(page, a), asked_in(page, b)
    if not (old and new) or {m.amount for m in old} & {m.amount for m in new} or old[0].currency != new[0].currency:
        return False
    first, second = ({line.folded for line in card.lines} for card in (a, b))
    lists_the_same = len(first - second) <= max(4, len(first) / 2)
    return not lists_the_same or len(prices_from(old + new, toggle)) <= len(prices_from(old, toggle))


def _labelled(page: PricingPage, products: list[list[Row]]) -> dict[str, list[Row]]:
    """Label products in the way that tells the most apart. One that only its position tells apart is left out."""
    if len(products) == 1:
        return {"": products[0]}
    ways = zip(*(_labels(page, product[0]) for product in products), strict=True)
    labelled: dict[str, list[Row]] = {}
    for label, product in zip(max(ways, key=lambda way: len(set(way) - {""})), products, strict=True):
        if label or not labelled:
            labelled.setdefault(label, product)
    return labelled


def _labels(page: PricingPage, row: Row) -> tuple[str, ...]:
    """Return the words on a row's tab, the heading just above it, that of its section, and the line above it."""
    first = page.lines[row[0].box.start]
    section, above = page.headings_over(first)[-1:], page.lines[first.index - 1 : first.index]
    return (
        _tab(row[0]),
        heading_above(page, row),
        *("".join(line.text[:60] for line in each) for each in (section, above)),
    )


def _tab(card: Card) -> str:
    for panel in islice(card.box.element.iterancestors(), LOOK_UP):
        if tab := panel.get("data-w-tab") or (panel.get("role") == "tabpanel" and panel.get("aria-label")):
            return tidy(tab)
        id, label = panel.get("id", ""), panel.get("aria-labelledby", "")
        openers = panel.xpath(OPENERS, id=id or "?", label=label or "?") if id or label else []
        if text := next(filter(None, (tidy(opener.text_content())[:60] for opener in openers)), None):
            return text
    return ""


def language_of(card: Card) -> str:
    for element in (card.box.element, *card.box.element.iterancestors()):
        named = LANGUAGE_CLASS.search(element.get("class", ""))
        if language := element.get("lang") or element.get("data-lang") or (named and named[1]):
            return language
    return ""
