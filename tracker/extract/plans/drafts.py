"""Rows of cards → one draft for each plan, however often the page repeats it."""

from dataclasses import dataclass, field
from decimal import Decimal

from tracker.extract.plans.amounts import asked_in
from tracker.extract.plans.billing import Toggle, find_toggle
from tracker.extract.plans.cards import Card, cells_of
from tracker.extract.plans.copies import copies_of, language_of
from tracker.extract.plans.costs import Priced, prices_from
from tracker.extract.plans.features import listed_on
from tracker.extract.plans.names import is_bullet, tier_of
from tracker.extract.plans.prices import AMOUNT, STATED, Mention
from tracker.extract.plans.pricing import implied_pricing, is_blank, stated_pricing
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import Row
from tracker.model.items import Pricing
from tracker.model.lists import group
from tracker.model.money import Price, format_term
from tracker.page import words
from tracker.page.icons import verdict
from tracker.page.lines import Line

TOGGLE_WITHIN = 14  # lines above the first card
FEW_FEATURES = 3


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
    doubts: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # where each value came from
    cards: list[Card] = field(default_factory=list)  # every copy that the page shows; none for a declared plan
    own: list[Mention] = field(default_factory=list)  # the amounts that gave its prices, each with its `line`
    tiered: list[tuple[Line, Decimal]] = field(default_factory=list)  # the amounts of its seat tiers


def drafts_from(page: PricingPage, rows: list[Row]) -> list[Draft]:
    if not rows:
        return []
    toggle = _toggle_over(page, rows)
    cards_first = any(card.cost >= AMOUNT and not card.column for card in rows[0])
    plans = copies_of(page, rows, toggle)
    drafts = [_draft(page, copies, toggle, product, cards_first=cards_first) for product, copies in plans]
    priced = any(draft.prices for draft in drafts)
    for draft, awaits in [(draft, _awaits_its_price(draft, drafts)) for draft in drafts]:
        card = draft.cards[0]
        draft.pricing = None if awaits else draft.pricing or implied_pricing(page, card, beside_prices=priced)
        draft.blank = not draft.pricing and (
            awaits or is_blank(card) or (not (priced or card.mentions) and _is_on_sale(card))
        )
    return _in_one_language(drafts)


def _toggle_over(page: PricingPage, rows: list[Row]) -> Toggle:
    top = min(row[0].box.start for row in rows)
    toggle = find_toggle(page.lines[max(0, top - TOGGLE_WITHIN) : top], page.lines[rows[0][-1].box.end :][:2])
    if any(len({m.amount for m in asked_in(page, card) if not m.former and not m.intro}) > 1 for card in rows[0]):
        return toggle._replace(side=None)  # the page holds both sides, so a lone price may be on either
    return toggle


def _is_on_sale(card: Card) -> bool:
    """A tier has a price somewhere, and so has a full card with a button that signs one up."""
    signs_up = any(words.ACTION.opens(text) and not words.TELL_MORE.opens(text) for text in card.buttons)
    return card.name.usual or (len(card.lines) >= 4 and signs_up)


def _in_one_language(drafts: list[Draft]) -> list[Draft]:
    """A page may hold its cards in several languages, and show one. The first is kept, if the rest cost the same."""
    versions = list(group(drafts, lambda draft: language_of(draft.cards[0])).values())
    costs = {tuple((draft.pricing, *(price.amount for price in draft.prices)) for draft in each) for each in versions}
    return versions[0] if len(costs) == 1 else drafts


def _awaits_its_price(draft: Draft, drafts: list[Draft]) -> bool:
    """A zero on a higher tier, or a second zero, is a placeholder where no plan has a price.

    So is a zero on a higher tier between two plans that cost money.
    """
    key, place = draft.cards[0].name.key, drafts.index(draft)
    if not draft.zero or words.FREE_NAME.within(key):
        return False
    higher = tier_of(draft.name, {}) not in (None, "free", "starter")
    if paid := [n for n, other in enumerate(drafts) if other.prices]:
        return higher and draft.pricing == "free" and paid[0] < place < paid[-1]
    return higher or (any(other.zero for other in drafts[:place]) and not key.startswith("pay"))


def _draft(page: PricingPage, copies: list[Card], toggle: Toggle, product: str | None, *, cards_first: bool) -> Draft:
    """Cards give the prices and features. Where they give none, a comparison table may."""
    name = copies[0].name
    draft = Draft(name.text, sources=[f"name {_place(name.line)}"], cards=copies, group=product)
    asked = {card: asked_in(page, card) for card in copies}
    telling = sorted(copies, key=lambda card: (card.column and cards_first, not asked[card] and card.cost != STATED))
    kinds = ((card, stated_pricing(page, card, asked[card])) for card in telling)
    teller, draft.pricing = next(((card, kind) for card, kind in kinds if kind), (copies[0], None))
    draft.zero = {mention.amount for mention in asked[teller]} == {0}
    if draft.pricing == "fixed":
        peers = [card for card in copies if card.column == teller.column]
        _set_prices(draft, prices_from([mention for card in peers for mention in asked[card]], toggle))
    for card in sorted(copies, key=lambda card: card.column):
        _add_features(page, draft, card, asked[card])
    return draft


def _add_features(page: PricingPage, draft: Draft, card: Card, asked: list[Mention]) -> None:
    if len(draft.features) >= (1 if card.column else FEW_FEATURES):
        return
    priced = [*asked[:1], *(mention for mention in asked if not is_bullet(mention.line))]
    used = {n for mention in priced for n in range(mention.line.index, mention.last + 1)}
    card.listed = card.listed or _listed_in_a_row(page, card)
    if len((listed := listed_on(card, used))[0]) > len(draft.features):
        draft.features, draft.lacks = listed
    draft.remarks += [line.folded for line in card.lines if line is not card.name.line]
    draft.usage += [mention.line.text for mention in page.mentions_on(card.lines) if mention.sense == "rate"]


def _listed_in_a_row(page: PricingPage, card: Card) -> list[str] | None:
    """Return the features of a plan that is a row of a table, by the heads of its columns."""
    cells = [(head, cell, page.lines_in(cell)) for head, cell in cells_of(page, card.box)]
    said = {
        head: lines[0].text if lines else "yes" if verdict(cell) else "no"
        for head, cell, lines in cells
        if head and card.name.line not in lines and not page.mentions_on(lines)
    }
    has = {head: value for head, value in said.items() if value.lower() not in words.NO}
    return (
        [head if value.lower() in words.YES else f"{head}: {value}" for head, value in has.items()] if cells else None
    )


def _set_prices(draft: Draft, priced: Priced) -> None:
    if not priced:
        draft.pricing = None
        return
    draft.prices, draft.own = list(priced), list(priced.values())
    draft.per_seat = min(draft.own, key=lambda mention: mention.intro).per_seat
    draft.starts_at = any(mention.starts_at for mention in priced.values())
    draft.sources += [
        f"{price.amount} {price.currency}{format_term(price)} {_place(mention.line)}"
        for price, mention in priced.items()
    ]


def _place(line: Line) -> str:
    return f"from <{line.element.tag!s}> on line {line.element.sourceline}: “{line.text[:60]}”"
