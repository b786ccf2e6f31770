"""Which of the amounts on a card are the plan's own price, and which are savings, extras, fees and the like."""

from dataclasses import replace
from decimal import Decimal
from math import inf

from tracker.extract.plans.billing import in_its_currency, side_of
from tracker.extract.plans.cards import HEAD, Card
from tracker.extract.plans.names import is_bullet, style_of
from tracker.extract.plans.prices import AMOUNT, Mention
from tracker.extract.plans.pricing import says_to_ask
from tracker.extract.plans.pricing_page import PLACEHOLDER, PricingPage, says_price_in_words
from tracker.extract.plans.terms import billing_in, period_in, spare_words
from tracker.extract.plans.weights import score
from tracker.extract.weights import Features
from tracker.model.money import MONTHS, Period
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE, HIDDEN, SPOKEN

SPREAD = Decimal("2.5")  # one plan's prices, by the month, lie within this factor; anything further off is an extra
MAX_AMOUNTS = 80


def asked_in(page: PricingPage, card: Card) -> list[Mention]:
    """Return the mentions that are the card's own price, with the struck prices beside them."""
    if card.priced_by is not None:
        return [m for m in page.mentions_on(card.priced_by)[:MAX_AMOUNTS] if m.sense != "rate"]
    found = [mention for mention, features in amounts_on(card) if score("amount", features) > 0]
    if not found or _awaits_a_script(card, found):
        return []
    if all(m.former for m in found) and not any(map(says_price_in_words, card.lines[1:HEAD])):
        return [replace(m, former=False) for m in found[:1]]  # a "regular price" with no other beside it
    return found


def _awaits_a_script(card: Card, found: list[Mention]) -> bool:
    """A month and a year cannot cost the same. Nor may the next amount down a card stand in for a blank price."""
    blanks = (line.index for line in card.lines[:HEAD] if PLACEHOLDER.match(line.folded))
    same = len({m.amount for m in found}) < len({m.per for m in found if m.amount} & MONTHS.keys())
    return same or next(blanks, inf) < found[0].line.index - 4


def amounts_on(card: Card) -> list[tuple[Mention, Features]]:
    """Return a card's mentions with their features. The headline is the first that looks like a price."""
    if card.amounts is None:
        mentions = [in_its_currency(m) for m in card.mentions[:MAX_AMOUNTS] if not _is_hidden_zero(m, card)]
        if term := _term_of(card, mentions):
            mentions = [m if m.per or m.odd_term else replace(m, per=term) for m in mentions]
        first = min(mentions, key=_unlike_a_headline, default=None)
        card.amounts = [
            (m, _of_its_words(m) | _of_its_place(m, card) | _beside(m, first or m) | _beside_its_peers(m, card))
            for m in mentions
        ]
    return card.amounts


def _unlike_a_headline(mention: Mention) -> tuple[bool, ...]:
    lesser = mention.former or mention.intro or bool(mention.line.marks & SPOKEN)
    return mention.sense in ("rate", "aside"), is_bullet(mention.line), mention.sense != "price", lesser


def _is_hidden_zero(mention: Mention, card: Card) -> bool:
    """It waits for a script, unless the whole card is hidden with its tab."""
    return not mention.amount and bool(mention.line.marks & ~card.name.line.marks & HIDDEN)


def _term_of(card: Card, mentions: list[Mention]) -> Period | None:
    """Return the period that a card states away from its amount: in its name, or on a line of its own."""
    key = card.name.key
    if words.TERM_NAME.fills(key) or words.FOR_LIFE.within(key):
        return period_in(f"per {key}")
    if len({mention.amount for mention in mentions if mention.sense == "price" and not mention.former}) != 1:
        return None
    return "once" if any(words.PAID_ONCE.opens(line.folded) for line in card.lines) else _term_among(card.lines[:HEAD])


def _term_among(lines: list[Line]) -> Period | None:
    texts = [line.folded for line in lines if not (is_bullet(line) or line.marks & (CLICKABLE | HIDDEN))]
    terms = (text for text in texts if not spare_words(text) and not text[:1].isdigit())
    said = {"month" if billing_in(text) == "monthly" else period_in(text) for text in terms} - {None}
    return said.pop() if len(said) == 1 else None


def _of_its_words(mention: Mention) -> Features:
    return {
        "in a sentence": mention.sense == "prose",
        "a rate": mention.sense == "rate",
        "called a saving, fee or extra": mention.sense == "aside",
        "has a period": bool(mention.per or mention.billed),
        "has a label": mention.labelled,
        "struck out": mention.former,
        "before or after an offer": mention.intro or mention.later,
        "a starting price": mention.starts_at,
    }


def _of_its_place(mention: Mention, card: Card) -> Features:
    line, head = mention.line, card.lines[:HEAD]
    above = [other for other in head if other.index < line.index and other is not card.name.line]
    worded = spare_words(line.folded) > 1 and line is not card.name.line
    return {
        "a bullet": is_bullet(line) and line is not card.name.line,
        "below words that say to ask": not mention.starts_at and any(map(says_to_ask, above)),
        "among other words": worded,
        "below Free or Custom": any(says_price_in_words(other) and not is_bullet(other) for other in above),
        "in words, on a card that says to ask": worded and not mention.starts_at and any(map(says_to_ask, head)),
    }


def _beside(mention: Mention, first: Mention) -> Features:
    if mention.sense != "price":
        alone = mention is first and mention.sense == "prose" and bool(mention.per)
        return {"a subscription, where there is no headline": alone}
    if mention is first:
        return {"the headline": True}
    near = bool(first.amount and mention.amount) and fits(mention, first)
    return {
        "next to the headline": abs(mention.line.index - first.last) <= 2,
        "the headline's amount": mention.amount == first.amount,
        "another currency": mention.currency != first.currency,
        "near the headline's cost": near,
        "the headline on other terms": near and _terms(mention) != _terms(first) and not mention.labelled,
    }


def _beside_its_peers(mention: Mention, card: Card) -> Features:
    others = [peer.mentions[:MAX_AMOUNTS] for peer in card.peers if peer.cost >= AMOUNT]
    headlines = {_look(min(mentions, key=_unlike_a_headline)) for mentions in others}
    return {
        "set like its peers' prices": _look(mention) in headlines,
        "on all of its peers too": bool(others) and all(mention.amount in (m.amount for m in each) for each in others),
    }


def _terms(mention: Mention) -> tuple[object, ...]:
    return mention.per, mention.billed, mention.line.marks & HIDDEN, side_of(mention.line)


def _look(mention: Mention) -> tuple[object, ...]:
    return *style_of(mention.line), mention.sense, mention.labelled


def period_beside(mention: Mention, month: Mention | None) -> Period | None:
    """`$200, billed annually` buys a year, unless it is near the price of a month. Alone, a seat's may be either."""
    if mention.odd_term or not mention.billed:
        return None
    if mention.billed == "monthly":
        return "month"
    if month and month.per == "month":
        return "month" if mention.amount <= 5 * month.amount else "year"
    return None if mention.per_seat else "year"


def fits(mention: Mention, first: Mention) -> bool:
    """Say whether this could be the same plan on other terms."""
    if mention is first or mention.currency != first.currency:
        return True
    if (per := mention.per or period_beside(mention, first)) in MONTHS and first.per in MONTHS:
        ratio = mention.amount / MONTHS[per] / (first.amount / MONTHS[first.per])
        return ratio < 1 if mention.intro else 1 / SPREAD <= ratio <= SPREAD
    if mention.per == "once" and first.per in MONTHS:
        return mention.amount > 12 * first.amount / MONTHS[first.per]
    beside = first.odd_term or mention.line.index - first.last <= 2
    return mention.per == first.per or (mention.per in MONTHS and beside)
