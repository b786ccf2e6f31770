"""Stage 6. Cards → plans, with the copies of each made one."""

import re
from dataclasses import dataclass, field

from tracker.extract.plans import words
from tracker.extract.plans.billing import toggle
from tracker.extract.plans.cards import Card, Sheet, says_price_in_words
from tracker.extract.plans.costs import asking, prices_from
from tracker.extract.plans.features import features_of
from tracker.extract.plans.limits import limit_in
from tracker.extract.plans.markup import CLICKABLE
from tracker.extract.plans.names import name_key, tier_of
from tracker.extract.plans.outline import LONE_SIGN
from tracker.extract.plans.prices import Mention, is_terms
from tracker.extract.plans.rows import heading_above
from tracker.model.items import Plan, Pricing
from tracker.model.money import Price
from tracker.model.reading import Options
from tracker.model.text import fold

TOGGLE_WITHIN = 14  # lines above the first card


@dataclass(slots=True, eq=False)
class Draft:
    """A plan while it is being read. `pricing` is None where the page does not say."""

    name: str
    pricing: Pricing | None = None
    prices: list[Price] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    usage: list[str] = field(default_factory=list)
    per_seat: bool = False
    starts_at: bool = False
    blank: bool = False  # it has a place for a price, which a script fills
    group: str | None = None
    sources: list[str] = field(default_factory=list)


def drafts_from(sheet: Sheet, cards: list[Card]) -> list[Draft]:
    if not cards:
        return []
    top = cards[0].box.start
    toggled, shown = toggle(sheet.lines[max(0, top - TOGGLE_WITHIN) : top])
    copies: dict[str, list[Card]] = {}
    for card in cards:
        copies.setdefault(card.name.key, []).append(card)
    return [_draft(sheet, same, toggled, shown) for same in copies.values()]


def _draft(sheet, copies, toggled, shown) -> Draft:
    asked = {card: asking(sheet, card) for card in copies}
    mentions = [m for found in asked.values() for m in found]
    draft = Draft(copies[0].name.text)
    priced = prices_from(mentions, toggled, shown)
    draft.pricing = next(
        filter(None, (_pricing(sheet, card, asked[card]) for card in sorted(copies, key=lambda c: not asked[c]))), None
    )
    if draft.pricing == "fixed" and not priced:
        draft.pricing = None
    if draft.pricing == "fixed":
        draft.prices = [price for price, _ in priced]
        draft.per_seat = priced[0][1].per_seat
        draft.starts_at = any(m.starts_at for _, m in priced)
    for card in copies:
        used = {n for m in asked[card] for n in range(m.line.index, m.last + 1)}
        draft.features = draft.features or features_of(sheet, card, used)
        draft.usage += [
            line.text for line in card.lines if any(m.sense == "rate" for m in sheet.mentions.get(line, ()))
        ]
    draft.blank = not draft.pricing and any(_is_blank(card) for card in copies)
    draft.sources = [f"{c.found_as} at line {c.name.line.element.sourceline} {c.score}" for c in copies]
    return draft


def _is_blank(card: Card) -> bool:
    return any(
        LONE_SIGN.match(line.text) or line.folded.startswith(("/", "per ")) or line.folded in ("0", "0.00")
        for line in card.lines[:8]
    )


def _pricing(sheet: Sheet, card: Card, asked: list[Mention]) -> Pricing | None:
    current = [m for m in asked if not m.former and not m.intro] or asked
    stated = next(
        (
            line
            for line in card.lines
            if line is not card.name.line and says_price_in_words(line) and line.box.element.tag != "li"
        ),
        None,
    )
    free = stated is not None and words.FREE.opens(stated.folded)
    metered = words.METERED.within(card.name.key)
    named_free = words.FREE.within(card.name.key)
    if current and not (
        stated and stated.index < current[0].line.index - 1 and (free or current[0].line.box.element.tag == "li")
    ):
        if current[0].amount:
            return "fixed"
        return "usage" if metered else "free"
    if metered:
        return "usage"
    if free or named_free:
        return "free"
    rated = any(m.sense == "rate" for line in card.lines[:6] for m in sheet.mentions.get(line, ()))
    if rated and not stated:
        return "usage"
    if stated or any(len(line.folded) < 90 and words.QUOTE.within(line.folded) for line in card.lines):
        return "contact"
    if any(
        words.FREE.opens(line.folded) and not line.marks & CLICKABLE and "trial" not in line.folded
        for line in card.lines[:4]
    ) or card.name.key in ("open source", "open-source", "community"):
        return "free"
    if (
        card.name.planlike
        and any(line.marks & CLICKABLE and "demo" in line.folded for line in card.lines)
        and not _is_blank(card)
    ):
        return "contact"
    return None


def finish(draft: Draft, names: list[str], options: Options) -> Plan:
    assert draft.pricing
    return Plan(
        name=draft.name,
        pricing=draft.pricing,
        tier=tier_of(draft.name, options.tiers),
        prices=tuple(draft.prices),
        features=tuple(draft.features),
        limits=tuple(filter(None, map(limit_in, draft.features))),
        per_seat=draft.per_seat,
        starts_at=draft.starts_at,
        usage=tuple(draft.usage),
        group=draft.group,
    )
