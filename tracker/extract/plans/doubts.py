"""What the reader tells the operator: what to look at where a choice was narrow, what it left out, and why.

A doubt holds no score or amount, since it is part of the snapshot.
"""

from collections.abc import Iterator

from tracker.extract.plans.amounts import amounts_on
from tracker.extract.plans.cards import Card
from tracker.extract.plans.drafts import Draft
from tracker.extract.plans.prices import STATED, Mention
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import Row, odds
from tracker.extract.plans.taught import is_among
from tracker.extract.plans.weights import explain, score
from tracker.extract.weights import NARROW, Features
from tracker.model.items import ANOTHER_PRICE, FURTHER_AMOUNT
from tracker.page.marks import HIDDEN

EXPLAINED = 4  # amounts on a card, and cards that were left out


def add_doubts(page: PricingPage, drafts: list[Draft], rows: list[Row]) -> None:
    """A card that may be missing goes on the nearest plan: one without a price if it can, so no price move waits."""
    read = [draft for draft in drafts if draft.pricing and draft.cards]
    for draft in read:
        draft.doubts += [*_about_its_card(draft), *_about_its_prices(draft)]
    for card in _left_out(drafts, rows) if read and not page.is_taught else ():
        nearest = min(read, key=lambda draft: (bool(draft.prices), abs(draft.cards[0].box.start - card.box.start)))
        nearest.doubts.append(f"“{card.name.text}” may be a plan too")


def _left_out(drafts: list[Draft], rows: list[Row]) -> Iterator[Card]:
    known = {card.name.key for draft in drafts if draft.pricing or draft.blank for card in draft.cards}
    firsts = {card.name.key: card for row in reversed(rows) for card in reversed(row) if card.name.key not in known}
    return (card for card in firsts.values() if card.cost >= STATED and odds(card) > -NARROW / 2)


def _about_its_card(draft: Draft) -> Iterator[str]:
    card = draft.cards[0]
    if card.name.taught or not card.standing:  # the operator has said which it is
        return
    if max(map(odds, draft.cards)) < NARROW:
        yield "it may be no plan"
    for name, merit in card.merits.items():
        if name.key != card.name.key and merit > card.merits[card.name] - NARROW:
            yield f"its name may be “{name.text}”"


def _about_its_prices(draft: Draft) -> Iterator[str]:
    kept = {(mention.line, mention.amount) for mention in draft.own}
    amounts = {0, *(price.amount for price in draft.prices)}
    for mention, features in amounts_on(draft.cards[0]) if draft.own else ():
        if (mention.line, mention.amount) in kept and score("amount", features) < NARROW:
            yield ANOTHER_PRICE
        elif mention.amount not in amounts and _is_unexplained(mention, features):
            yield FURTHER_AMOUNT


def _is_unexplained(mention: Mention, features: Features) -> bool:
    """It stands by the price in plain sight, could be the price, and no word calls it anything else."""
    explained = features["among other words"] or mention.former or mention.line.marks & HIDDEN
    return bool(features.get("next to the headline") and features.get("near the headline's cost") and not explained)


def notes(drafts: list[Draft], rows: list[Row], taught: tuple[str, ...]) -> Iterator[str]:
    names = [draft.name for draft in drafts]
    yield from (f"{d.name} is left out: its card does not say what it costs" for d in drafts if not d.pricing)
    yield from (f"{name} is named under `plans`, and has no card" for name in taught if not is_among(name, names))
    others = {card.name.text: card for card in _left_out(drafts, rows) if taught and odds(card) > NARROW}
    yield from (f"{name} looks like a plan, and is not named under `plans`" for name in others)


def explained(drafts: list[Draft], rows: list[Row]) -> Iterator[str]:
    """Yield where each value came from, and each choice's log odds with the features that decided it."""
    for draft in drafts:
        yield from (f"{draft.name}: {source}" for source in draft.sources)
        for card in (card for card in draft.cards[:1] if card.standing):
            yield f"{draft.name}: its name {explain('name', card.names[card.name])}"
            yield f"{draft.name}: its card {explain('card', card.features)}"
            yield f"{draft.name}: a {card.question} {explain(card.question, card.standing)}"
            for mention, features in amounts_on(card)[:EXPLAINED]:
                yield f"{draft.name}: {mention.amount} as its price {explain('amount', features)}"
    known = {card.name.key for draft in drafts for card in draft.cards}
    others = [card for row in rows for card in row if card.name.key not in known]
    for card in sorted(others, key=odds, reverse=True)[:EXPLAINED]:
        yield f"not {card.name.text}: a {card.question} {explain(card.question, card.standing)}"
