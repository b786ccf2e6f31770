"""What to look for on one of a change's pages: what it claims and no more, since the rest may be held for review."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from tracker.detect.check.unread import as_shown
from tracker.detect.plans.pairing import bare_name
from tracker.detect.plans.wording import denied
from tracker.extract.offers.values import availability
from tracker.extract.plans.pricing_page import says_price_in_words
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change
from tracker.model.items import Plan
from tracker.model.quotes import numbers
from tracker.model.snapshot import Snapshot
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import ASIDE

STOCK_WORDS = {"out_of_stock": words.SOLD_OUT, "preorder": words.PREORDER, "in_stock": words.IN_STOCK}
LONGEST_STOCK = 60


class Sought(NamedTuple):
    """One line, which has these amounts, or these words, or passes this test."""

    value: tuple[Decimal, ...] | str | Callable[[Line], object]
    labels: tuple[str, ...] = ()  # the names that should stand over it or beside it
    plan: Plan | None = None  # it is on no other plan's card
    optional: bool = False  # the excerpt is true without it, so only a sure match will do


def of_prices(change: Change, snapshots: list[Snapshot], side: int) -> Iterator[Sought]:
    value = (change.old, change.new)[side]
    if change.type in types_with(Trait.LINES):
        for line in (line for line in snapshots[side].lines.values() if as_shown(line) in value):
            yield Sought(line.amounts or line.text, line.labels[:2])
    elif change.section:
        if value:
            labels = (value.get("plan"), *(value.get("labels") or change.subject.split(", ")))
            yield Sought((Decimal(value["amount"]),), tuple(filter(None, labels)))
    elif plan := plan_in(snapshots[side], change, side):
        yield Sought(plan.name, plan=plan, optional=True)
        yield from of_plan(change, plan, value)
        yield from of_features(change, plan, value, plan_in(snapshots[1 - side], change, 1 - side))


def plan_in(snapshot: Snapshot, change: Change, side: int) -> Plan | None:
    """A plan that was renamed in the same edit is known on the older page by the price that it had."""
    if change.type in types_with(Trait.WHOLE) and (change.old, change.new)[side] is None:
        return None
    plans: dict[str, Plan] = snapshot.items
    alike = [plan for plan in plans.values() if bare_name(plan.name) == bare_name(change.subject)]
    if not side and isinstance(change.old, dict) and "amount" in change.old:
        alike += [plan for plan in plans.values() if Decimal(change.old["amount"]) in plan.amounts]
    return plans.get((side and change.renamed_to) or change.item) or next(iter(alike), None)


def of_plan(change: Change, plan: Plan, value: Any) -> Iterator[Sought]:
    """Yield a plan's price or its seats, where the change gives them."""
    name = (plan.name,)
    if isinstance(value, dict) and "amount" in value:
        yield Sought((Decimal(value["amount"]),), name, plan)
    elif isinstance(value, dict) and type(seats := next(iter(value.values()))) is int:
        counted = re.compile(rf"(?<![\d.,]){seats}\D{{0,12}}{words.SEAT.source}|{words.SEAT.source}\D{{0,12}}{seats}\b")
        yield Sought(lambda line: counted.search(line.folded), name, plan)
    elif change.type not in types_with(Trait.BULLET) and not isinstance(value, list):
        told = numbers(change.summary)
        amounts = (price.amount for price in plan.prices if isinstance(value, dict) or numbers(price.amount) <= told)
        yield from (Sought((amount,), name, plan, optional=True) for amount in amounts)
        if plan.pricing != "fixed" and not change.renamed_to:
            yield Sought((Decimal(0),) if plan.pricing == "free" else asks_to_talk, name, plan, optional=True)


def asks_to_talk(line: Line) -> bool:
    return (says_price_in_words(line) or words.QUOTE.opens(line.folded)) and not words.GRATIS.within(line.folded)


def of_features(change: Change, plan: Plan, value: Any, other: Plan | None) -> Iterator[Sought]:
    if change.renamed_to:
        said = " ".join(change.detail or ())
        yield from (feature(plan, text, True) for text in plan.features if f"“{text}”" in said)
    elif isinstance(value, list):
        yield from (feature(plan, text) for text in value)
    elif change.type in types_with(Trait.BULLET) and value:
        yield feature(plan, value["text"] if isinstance(value, dict) else value)
    elif change.type in types_with(Trait.BULLET):
        text = change.old or change.new
        if denied(text, plan.lacks) or (other and text in other.table):  # its line may stay, without the tick
            yield Sought(text.partition(": ")[0], (plan.name,), plan, optional=True)


def feature(plan: Plan, text: str, optional: bool = False) -> Sought:
    """A comparison table's feature is its row's name, and then any words in the plan's cell."""
    row, _, cell = text.partition(": ") if text in plan.table else (text, "", "")
    return Sought(cell or row, (plan.name, row) if cell else (plan.name,), plan, optional)


def stock_on(line: Line) -> str | None:
    """Read a declared value, or a short line."""
    if line.marks & ASIDE and (declared := availability(line.text)):
        return declared
    said = (state for state, phrases in STOCK_WORDS.items() if phrases.within(line.folded))
    return next(said, None) if len(line.text) <= LONGEST_STOCK else None


def of_offer(change: Change, snapshots: list[Snapshot], side: int) -> Iterator[Sought]:
    offer, value = snapshots[side].items.get(change.item), (change.old, change.new)[side]
    if offer is None:
        return
    names = tuple(filter(None, (offer.title, offer.variant)))
    if change.type in types_with(Trait.STOCK):
        yield Sought(lambda line: stock_on(line) == value, names)
    elif isinstance(value, dict):
        yield Sought((Decimal(value["amount"]),), names)
    else:
        yield Sought(re.sub("^(GTIN|SKU) ", "", value) if value else names[-1], names)
