"""Whether a plan is free, has a fixed price, is paid by usage, or is priced on request."""

import re

from tracker.extract.plans.cards import HEAD, Card
from tracker.extract.plans.names import is_bullet, tier_of
from tracker.extract.plans.prices import BARE_NUMBER, STATED, Mention
from tracker.extract.plans.pricing_page import PLACEHOLDER, PricingPage, says_price_in_words
from tracker.extract.plans.terms import is_terms, period_in
from tracker.model.items import Pricing
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE

# What stands in for an amount, besides a bare sign: dashes or dots, a template's variable, or a currency's code.
STAND_IN = re.compile(
    r"[$€£¥₹]? ?(?:[-–—_.,]{2,6}|\{\w+\}|\[price\]|%\w+%|usd|eur|gbp) ?[$€£]? ?(?:$|/|per )"
    r"|[-–—] ?(?:[$€£]|/|per )|(?:loading|fetching) pric"
)


def stated_pricing(page: PricingPage, card: Card, asked: list[Mention]) -> Pricing | None:
    """Return the kind of pricing that a card states, by its own amounts or else in words."""
    current = sorted((m for m in asked if not m.former), key=lambda m: (not m.later, m.intro))
    if current and current[0].amount:
        return "fixed"
    if words.METERED.within(card.name.key):
        return "usage"
    if current:  # "Growth, from $0" is no free plan
        climbs = current[0].starts_at and not _is_humble(card)
        return (
            "usage"
            if climbs or any("minimum" in m.line.folded for m in page.mentions_on(card.lines[:HEAD]))
            else "free"
        )
    return _in_words(page, card)


def _in_words(page: PricingPage, card: Card) -> Pricing | None:
    lines = [line for line in card.lines if line is not card.name.line or line.text != card.name.text]
    worded = [line for line in lines if says_price_in_words(line) and (line in lines[:2] or not is_bullet(line))]
    if words.FREE_NAME.within(card.name.key) or any(words.FREE_NAME.within(line.folded) for line in worded[:1]):
        return "free"
    if worded:
        return "contact"
    tests: tuple[tuple[Pricing, bool], ...] = (
        ("usage", any(_is_metered(page, card, line) for line in lines[:HEAD])),
        ("free", any(map(_opens_with_free, lines[:4]))),
        ("contact", any(map(says_to_ask, lines[:HEAD]))),
    )
    return next((kind for kind, holds in tests if holds), None)


def _is_metered(page: PricingPage, card: Card, line: Line) -> bool:
    rated = any(mention.under(card.labels.get(line, "")).sense == "rate" for mention in page.mentions.get(line, ()))
    return not is_bullet(line) and (rated or words.METERED.fills(line.folded) or words.COMMISSION.opens(line.folded))


def _opens_with_free(line: Line) -> bool:
    return words.FREE_OF_CHARGE.opens(line.folded) and not line.marks & CLICKABLE and not is_bullet(line)


def says_to_ask(line: Line) -> bool:
    return len(line.folded) < 90 and words.QUOTE.within(line.folded)


def _is_humble(card: Card) -> bool:
    return tier_of(card.name.text, {}) in ("free", "starter") or card.name.key in words.OPEN_NAMES


def implied_pricing(page: PricingPage, card: Card, *, beside_prices: bool) -> Pricing | None:
    """Return the kind of pricing of a card that states none. Beside plans with prices, silence means "ask us"."""
    if _is_humble(card):
        return _of_a_low_tier(card, beside_prices=beside_prices)
    mentions, buttons = page.mentions_on(card.lines), card.buttons
    if is_blank(card):
        return None
    if any(map(says_to_ask, card.lines)) or any(map(words.DEMO.within, buttons)):
        return "contact"
    understood = not any(mention.per or mention.sense == "price" for mention in mentions)
    acts = beside_prices and buttons and not any(map(words.SELF_SERVE.opens, buttons))  # what sells at once has a price
    return "contact" if understood and (acts or tier_of(card.name.text, {}) == "enterprise") else None


def _of_a_low_tier(card: Card, *, beside_prices: bool) -> Pricing | None:
    texts = [line.folded for line in card.lines]
    if beside_prices and "0" in (text.partition("/")[0].strip() for text in texts[:HEAD]):
        return "free"
    if is_blank(card):
        return None
    if any(map(words.ASK_THE_PRICE.fills, card.buttons)):
        return "contact"
    return "free" if tier_of(card.name.text, {}) == "free" or any(map(words.FREE_ANYWHERE.within, texts)) else None


def is_blank(card: Card) -> bool:
    """Say whether the card has a place for a price, and no price in it."""
    return any(
        PLACEHOLDER.match(text)
        or (STAND_IN.match(text) and card.cost < STATED)
        or BARE_NUMBER.match(text)
        or text.startswith("/")
        or (text.startswith("per ") and is_terms(text) and period_in(text) and not card.cost)
        for text in (line.folded for line in card.lines[:HEAD] if not is_bullet(line))
    )


def is_trial(cards: list[Card]) -> bool:
    """Say whether what is free lasts only for a while."""
    top = [
        line.folded
        for card in cards[:1]
        for line in card.lines[:4]
        if not line.marks & CLICKABLE and not is_bullet(line)
    ]
    return any(map(words.FREE_TRIAL.within, top))
