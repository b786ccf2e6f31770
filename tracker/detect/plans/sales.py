"""A stage for sales that strike nothing out, and only say "50% off for your first 3 months" beside a lower price.

One page cannot tell whether such a price is before or after the discount. The move that came with the words can.
"""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from tracker.detect.plans.price_pairs import basis
from tracker.detect.plans.prices import promotion
from tracker.model.change_types import PRICE_MOVES
from tracker.model.findings import Comparison, Fact, Finding, Hold, Sides
from tracker.model.items import Plan

ROUNDING = Decimal("0.03")  # of a discount, as a share of the usual price
UNCLEAR = "a promotion ended with it, so the old price may have been the promotional one"


def tell_sales(comparison: Comparison, sides: Sides) -> Comparison:
    results = [result for finding in comparison.findings for result in retold(finding, sides)]
    holds = tuple(result for result in results if isinstance(result, Hold))
    findings = tuple(result for result in results if isinstance(result, Finding))
    return replace(comparison, findings=findings, holds=comparison.holds + holds)


def retold(move: Finding, sides: Sides) -> Iterator[Finding | Hold]:
    fact, key = move.facts[0], move.facts[0].former or move.item
    if move.type not in PRICE_MOVES or fact.field != "prices" or not move.old.amount or move.new.role != "list":
        yield move
        return
    then, now = sides.before(move).snapshot.items.get(key), sides.new.items[move.item]
    fell = basis(move.new) < basis(move.old)
    if then and fell and is_on_sale(now, then):
        # The usual price stays the reference, so its return is no rise.
        yield from (Hold(each, "unseen") for each in move.facts)
        if (told := sides.old.items[key].promotion) == then.promotion:
            words = Fact(move.item, "promotion", value=told, former=fact.former)
            yield promotion("started", now, move.old, replace(move.new, role="promo"), (words,))
    elif then and not fell and is_on_sale(then, now):
        yield after_a_sale(move, then)
    else:
        yield move


def is_on_sale(plan: Plan, other: Plan) -> bool:
    """Say whether the plan has words of a promotion that the other lacks, and no price that they go with."""
    return bool(set(plan.promotion) - set(other.promotion)) and all(price.role == "list" for price in plan.prices)


def after_a_sale(rise: Finding, then: Plan) -> Finding:
    """The usual price is not known, as the first reading fell in the sale. A stated discount may explain the rise."""
    saved = 1 - basis(rise.old) / basis(rise.new)
    stated = re.findall(r"(\d+) ?%", " ".join(then.promotion).replace("half", "50%"))
    discounts = [Decimal(percent) / 100 for percent in stated]
    if any(abs(discount - saved) <= ROUNDING for discount in discounts):
        return promotion("ended", then, replace(rise.old, role="promo"), rise.new, rise.facts)
    exact = discounts and not any("up to" in phrase for phrase in then.promotion)
    return rise if exact and saved < min(discounts) else replace(rise, review=UNCLEAR)
