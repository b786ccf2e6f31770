"""Rows of cards → one draft for each plan, however often the page repeats it."""

import re
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice

from tracker.extract.plans.billing import Toggle, find_toggle
from tracker.extract.plans.cards import Card
from tracker.extract.plans.costs import Priced, asked_in, implied_pricing, is_blank, prices_from, pricing_of
from tracker.extract.plans.features import listed_on
from tracker.extract.plans.names import tier_of
from tracker.extract.plans.prices import Mention
from tracker.extract.plans.pricing_page import AMOUNT, PricingPage
from tracker.extract.plans.rows import Row, heading_above
from tracker.model.items import Pricing
from tracker.model.money import Price, format_term
from tracker.model.reading import UnreadableError
from tracker.model.text import tidy
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE

MAX_CARDS = 200
TOGGLE_WITHIN = 14  # lines above the first card
FEW_FEATURES = 3
LANGUAGE_CLASS = re.compile(r"\b(?:lang|language|locale|i18n)[-_]+([a-z]{2})\b")


@dataclass(slots=True, eq=False)
class Draft:
    """A plan while it is being read. `pricing` is None where the page does not say."""

    name: str
    pricing: Pricing | None = None
    prices: list[Price] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # all its lines, folded: they may speak of seats or other plans
    lacks: list[str] = field(default_factory=list)
    usage: list[str] = field(default_factory=list)
    per_seat: bool = False
    starts_at: bool = False
    blank: bool = False  # its price is missing, most likely because a script fills it in
    zero: bool = False  # every amount on its card is 0
    group: str | None = None
    sources: list[str] = field(default_factory=list)  # where each value came from
    cards: list[Card] = field(default_factory=list)  # every copy that the page shows; none for a declared plan
    own: list[Mention] = field(default_factory=list)  # the amounts that gave its prices, each with its `line`
    tiered: list[tuple[Line, Decimal]] = field(default_factory=list)  # the amounts of its seat tiers


def drafts_from(page: PricingPage, rows: list[Row]) -> list[Draft]:
    if not rows:
        return []
    if sum(map(len, rows)) > MAX_CARDS:
        raise UnreadableError(f"the page has more than {MAX_CARDS} cards; use `select` to name its plans")
    toggle = _toggle_over(page, rows)
    cards_first = any(card.cost >= AMOUNT and not card.column for card in rows[0])
    drafts = _one_for_each_name(page, _products(page, rows, toggle), toggle, cards_first=cards_first)
    priced = any(draft.prices for draft in drafts)
    for draft, card in drafts.items():
        if _awaits_its_price(draft, card, drafts):
            draft.pricing, draft.blank = None, True
            continue
        draft.pricing = draft.pricing or implied_pricing(page, card, beside_prices=priced)
        draft.blank = not draft.pricing and (is_blank(card) or (not priced and _is_on_sale(card)))
    return _in_one_language(drafts)


def _toggle_over(page: PricingPage, rows: list[Row]) -> Toggle:
    top = min(row[0].box.start for row in rows)
    toggle = find_toggle(page.lines[max(0, top - TOGGLE_WITHIN) : top], page.lines[rows[0][-1].box.end :][:2])
    if any(len({m.amount for m in asked_in(page, card) if not m.former and not m.intro}) > 1 for card in rows[0]):
        return toggle._replace(side=None)  # the page holds both sides, so a lone price may be on either
    return toggle


def _one_for_each_name(
    page: PricingPage, products: dict[str, list[Card]], toggle: Toggle, *, cards_first: bool
) -> dict[Draft, Card]:
    """Return each draft with its first card. A name that several products use gets its product as its group."""
    drafts: dict[Draft, Card] = {}
    for label, cards in products.items():
        copies: dict[str, list[Card]] = {}
        for card in cards:
            copies.setdefault(card.name.key, []).append(card)
        for key, same in copies.items():
            drafts[draft := _draft(page, same, toggle, cards_first=cards_first)] = same[0]
            if any(card.name.key == key for other in products.values() if other is not cards for card in other):
                draft.group = label or None
    return drafts


def _is_on_sale(card: Card) -> bool:
    """A tier has a price somewhere, and so has a full card with a button that signs one up."""
    buttons = (line.folded for line in card.lines if line.marks & CLICKABLE)
    return card.name.planlike == 2 or (
        len(card.lines) >= 4 and any(words.ACTION.opens(text) and not words.TELL_MORE.opens(text) for text in buttons)
    )


def _in_one_language(drafts: dict[Draft, Card]) -> list[Draft]:
    """A page may hold its cards in several languages, and show one. The first is kept, if the rest cost the same."""
    costs = {draft: (draft.pricing, *(price.amount for price in draft.prices)) for draft in drafts}
    if not drafts or 2 * len(set(costs.values())) > len(costs):
        return list(drafts)
    versions: dict[str, list[Draft]] = {}
    for draft, card in drafts.items():
        versions.setdefault(_language(card), []).append(draft)
    first, *others = versions.values()
    same = all([costs[draft] for draft in other] == [costs[draft] for draft in first] for other in others)
    return first if same else list(drafts)


def _language(card: Card) -> str:
    for element in (card.box.element, *card.box.element.iterancestors()):
        named = LANGUAGE_CLASS.search(element.get("class", ""))
        if language := element.get("lang") or element.get("data-lang") or (named and named[1]):
            return language
    return ""


def _awaits_its_price(draft: Draft, card: Card, drafts: dict[Draft, Card]) -> bool:
    """A zero on a higher tier, or a second zero, is a placeholder where no plan has a price.

    So is a zero on a higher tier between two plans that cost money.
    """
    if not draft.zero or words.FREE_NAME.within(card.name.key):
        return False
    higher = tier_of(draft.name, {}) not in (None, "free", "starter")
    if paid := [other.box.start for known, other in drafts.items() if known.prices]:
        return higher and draft.pricing == "free" and min(paid) < card.box.start < max(paid)
    again = any(known.zero and other.box.start < card.box.start for known, other in drafts.items())
    return higher or (again and not card.name.key.startswith("pay"))


def _products(page: PricingPage, rows: list[Row], toggle: Toggle) -> dict[str, list[Card]]:
    """Part the rows that use the same names for other things, by the label of their tab or section."""
    products = {"": list(rows[0])}
    for row in rows[1:]:
        home = next((cards for cards in products.values() if not _clash(page, cards, row, toggle)), None)
        if home is not None:
            home += row
        elif _is_as_full(row, rows[0]):
            if list(products) == [""]:  # labels are slow to find, and one product needs none
                products = {_label(page, rows[0]): products[""]}
            if (label := _label(page, row)) and label not in products:  # else only its position tells it apart
                products[label] = list(row)
    return products


def _is_as_full(row: Row, first: Row) -> bool:
    return 2 * max(len(card.lines) for card in row) >= min(len(card.lines) for card in first) or row[0].column


def _clash(page: PricingPage, cards: list[Card], row: Row, toggle: Toggle) -> bool:
    """Say whether a name has two prices that no choice of billing explains."""
    earlier = {card.name.key: card for card in reversed(cards)}
    for card in row:
        if (other := earlier.get(card.name.key)) and card.column == other.column and len(card.lines) > 1:
            old, new = asked_in(page, other), asked_in(page, card)
            if (
                old
                and new
                and not {m.amount for m in old} & {m.amount for m in new}
                and old[0].currency == new[0].currency
            ):
                together, apart = prices_from(old + new, toggle), prices_from(old, toggle)
                if len(together) <= len(apart) or not _list_the_same(other, card):
                    return True
    return False


def _list_the_same(a: Card, b: Card) -> bool:
    first, second = ({line.folded for line in card.lines} for card in (a, b))
    return len(first - second) <= max(4, len(first) / 2)


def _label(page: PricingPage, row: Row) -> str:
    """Return the words on the row's tab, or the heading above it."""
    for element in islice(row[0].box.element.iterancestors(), 10):
        if tab := element.get("data-w-tab") or (element.get("role") == "tabpanel" and element.get("aria-label")):
            return tidy(tab)
        for query, name in (
            ("//*[@id=$id]", "aria-labelledby"),
            ("//*[@aria-controls=$id or @href=concat('#', $id)]", "id"),
        ):
            if (name == "aria-labelledby" or "tab" in f"{element.get('role')} {element.get('class')}") and element.get(
                name
            ):
                for opener in element.xpath(query, id=element.get(name, "")):
                    if text := tidy(opener.text_content())[:60]:
                        return text
    return heading_above(page, row)


def _draft(page: PricingPage, copies: list[Card], toggle: Toggle, *, cards_first: bool) -> Draft:
    """Cards give the prices and features. Where they give none, a comparison table may."""
    name = copies[0].name
    draft = Draft(name.text, sources=[f"name {_place(name.line)}"], cards=copies)
    asked = {card: asked_in(page, card) for card in copies}
    telling = sorted(copies, key=lambda card: (card.column and cards_first, not asked[card]))
    kinds = ((card, pricing_of(page, card, asked[card])) for card in telling)
    teller, draft.pricing = next(((card, kind) for card, kind in kinds if kind), (copies[0], None))
    draft.zero = {mention.amount for mention in asked[teller]} == {0}
    if draft.pricing == "fixed":
        peers = [card for card in copies if card.column == teller.column]
        _set_prices(draft, prices_from([mention for card in peers for mention in asked[card]], toggle))
    for card in sorted(copies, key=lambda card: card.column):
        if len(draft.features) < (1 if card.column else FEW_FEATURES):
            _add_features(page, draft, card, asked[card])
    return draft


def _add_features(page: PricingPage, draft: Draft, card: Card, asked: list[Mention]) -> None:
    used = {n for mention in asked for n in range(mention.line.index, mention.last + 1)}
    draft.features, draft.lacks = max(
        (draft.features, draft.lacks), listed_on(card, used), key=lambda both: len(both[0])
    )
    draft.remarks += [line.folded for line in card.lines if line is not card.name.line]
    draft.usage += [mention.line.text for mention in page.mentions_on(card.lines) if mention.sense == "rate"]


def _set_prices(draft: Draft, priced: Priced) -> None:
    if not priced:
        draft.pricing = None
        return
    draft.prices, draft.own = list(priced), list(priced.values())
    draft.per_seat = next(
        (mention for mention in priced.values() if not mention.intro), next(iter(priced.values()))
    ).per_seat
    draft.starts_at = any(mention.starts_at for mention in priced.values())
    draft.sources += [
        f"{price.amount} {price.currency}{format_term(price)} {_place(mention.line)}"
        for price, mention in priced.items()
    ]


def _place(line: Line) -> str:
    return f"from <{line.element.tag!s}> on line {line.element.sourceline}: “{line.text[:60]}”"
