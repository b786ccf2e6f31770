"""Plans → the same plans, with what the rest of the page says of them.

That is their column of the comparison table, their seat tiers, a promotion's words and a note on all prices. It needs
only each plan's name and card.
"""

import re
from itertools import chain

from msgspec.structs import replace

from tracker.extract.plans.comparison import Row, column, comparison_rows
from tracker.extract.plans.drafts import Draft
from tracker.extract.plans.limits import limit_in
from tracker.extract.plans.names import name_key
from tracker.extract.plans.terms import period_in, spare_words
from tracker.extract.plans.tiers import tiers_on
from tracker.model.items import Items, Limit, Plan
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.model import PageModel

LONGEST_NAME = 60
LONGEST_NOTE = 240
NOTE_WITHIN = 10  # lines above or below the cards
NOTE_WORDS = 5  # in a note on all prices, besides their terms


def with_contents(page: PageModel, items: Items, drafts: list[Draft]) -> Items:
    """Complete each plan. A sale's box has a name and a price like any card, and is left out."""
    by_name = {(draft.name, draft.group): draft for draft in reversed(drafts)}
    plans = {key: plan for key, plan in items.items() if not _is_a_sale(plan, by_name[plan.name, plan.group])}
    if not plans:
        return plans
    cards = {key: _card_lines(by_name[plan.name, plan.group]) for key, plan in plans.items()}
    named = _named(page, plans)
    titles = _titles_of_lists(drafts)
    rows = comparison_rows(page, {line: key for line, key in named.items() if line not in titles})
    tiers = tiers_on(page, plans, cards, named, rows)
    inside = set(chain(*cards.values()))
    note, banners = _seat_note(page, inside), _banners(page, inside)
    for key, plan in plans.items():
        draft, own = by_name[plan.name, plan.group], tiers.get(key, {})
        draft.tiered = [(line, tier.price.amount) for tier, line in own.items()]
        plan = _with_note(_with_column(plan, rows, key), note)
        limits, promotion = plan.limits + _trial(plan, cards[key]), _promotion(plan, cards[key], banners)
        plans[key] = replace(plan, limits=limits, tiers=tuple(own), promotion=promotion)
    return plans


def _is_a_sale(plan: Plan, draft: Draft) -> bool:
    names = (card.name for card in draft.cards if plan.tier is None)
    return any(words.SALE.within(name.key) or words.SALE.opens(name.line.folded) for name in names)


def _card_lines(draft: Draft) -> list[Line]:
    return [line for card in draft.cards if not card.column for line in card.lines]


def _titles_of_lists(drafts: list[Draft]) -> set[Line]:
    """Return the names over cards that list features. Those stand side by side too, and head no table."""
    cards = ((draft, card) for draft in drafts for card in draft.cards if not card.column)
    return {card.name.line for draft, card in cards if sum(line.text in draft.features for line in card.lines) > 1}


def _named(page: PageModel, plans: Items) -> dict[Line, str]:
    """Return the lines that open with a plan's name, each with the plan's key. A name in several groups is unclear."""
    keys = {name_key(plan.name): key for key, plan in plans.items() if not plan.group}
    longest_first = sorted(keys, key=len, reverse=True)
    name = re.compile(rf"(?:the )?({'|'.join(map(re.escape, longest_first))})(?![\w+])")
    short = (line for line in page.lines if keys and len(line.folded) < LONGEST_NAME)
    return {line: keys[found[1]] for line in short if (found := name.match(line.folded))}


def _with_column(plan: Plan, rows: list[Row], key: str) -> Plan:
    has, lacks = column(rows, key)
    if not has and not lacks:
        return plan
    card = set(plan.features)
    features = card.union(has)
    limits = tuple(filter(None, map(limit_in, features)))
    # Sections may repeat a label, so one tick outweighs a cross.
    lacking = set(plan.lacks).union(lacks) - {feature.partition(": ")[0] for feature in has}
    return replace(plan, features=tuple(features), limits=limits, table=tuple(features - card), lacks=tuple(lacking))


def _trial(plan: Plan, card: list[Line]) -> tuple[Limit, ...]:
    """The length of a trial is a limit, even where only a button states it."""
    lines = (line for line in card if "trial" in line.folded and line.text not in plan.features)
    said = ((line, words.TRIAL_LENGTH.pattern.search(line.lower)) for line in lines)
    return tuple(filter(None, (limit_in(line.text[slice(*found.span())]) for line, found in said if found)))[:1]


def _seat_note(page: PageModel, inside: set[Line]) -> str:
    """Return a line beside the cards such as "All prices are per user per month"."""
    first, last = (pick((line.index for line in inside), default=0) for pick in (min, max))
    for line in page.lines[max(0, first - NOTE_WITHIN) : first] + page.lines[last + 1 : last + NOTE_WITHIN // 2]:
        text = line.folded
        if words.PER_SEAT.within(text) and spare_words(text) <= NOTE_WORDS and not re.search(r"[\d?]", text):
            return "" if words.NEGATION.within(text) or words.EXTRA.within(text) else text
    return ""


def _with_note(plan: Plan, note: str) -> Plan:
    if not note or not plan.prices:
        return plan
    prices = (
        price if price.per or len(plan.prices) > 1 else replace(price, per=period_in(note)) for price in plan.prices
    )
    return replace(plan, per_seat=True, prices=tuple(prices))


def _banners(page: PageModel, inside: set[Line]) -> list[str]:
    """Return the lines outside the cards that may speak of a promotion: percentages and footnotes."""
    marked = (line for line in page.lines if ("%" in line.text or line.text[0] == "*") and line not in inside)
    return [line.folded for line in marked if len(line.text) <= LONGEST_NOTE and words.BARGAINS.within(line.folded)]


def _promotion(plan: Plan, card: list[Line], banners: list[str]) -> tuple[str, ...]:
    """Return a promotion's set phrases. Whole lines would change the snapshot with each tick of a countdown."""
    texts = [line.folded for line in card if len(line.text) <= LONGEST_NOTE] + banners if plan.prices else []
    passing = [text for text in texts if words.PASSING.within(text) and not words.TRIAL_OFFER.within(text)]
    if passing or any(price.role == "promo" for price in plan.prices):
        passing += [text for text in texts if not words.NO_PROMOTION.within(text)]
    return tuple(found[0] for text in passing for found in words.PROMOTION.pattern.finditer(text))
