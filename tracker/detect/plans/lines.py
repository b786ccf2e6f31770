"""What happened to the lines of the plans' cards: limits moved, and features lost, gained or moved."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.detect.plans.limits import limit_moved, line_facts, pair_limits
from tracker.detect.plans.pairing import Pair, Plans, cost, dearer, inherited
from tracker.detect.plans.prices import quote
from tracker.detect.plans.wording import listed, quoted, reworded, words
from tracker.model.findings import Fact, Finding
from tracker.model.items import Limit, Plan

# Lines that restate a price, a usage rate or a seat minimum are compared as such, or not at all.
NOT_A_FEATURE = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹]|\bmin(?:imum|\.)\s(?:of )?\d+ (?:user|seat)|s? minimum\b", re.I)


class Edit(NamedTuple):
    """One plan's lines, less those that stayed or were only reworded."""

    pair: Pair
    limits: list[Finding]
    lost: list[str]
    gained: list[str]


def edit_of(pair: Pair) -> Edit:
    old, new = pair.old, pair.new
    gone, came = only_in(old, new), only_in(new, old)
    quotas = pair_limits(limits_on(old, gone), limits_on(new, came))
    paired = {side.limit.text for sides in quotas for side in sides}
    kept = [line for line in new.features if line not in came]
    lost = [line for line in gone if line not in paired and not (reworded(line, came) or listed(line, new.features))]
    gained = [
        line
        for line in came
        if line not in paired
        and not reworded(line, gone)
        and not listed(line, [*kept, *(other for other in came if words(other) != words(line))])
    ]
    return Edit(pair, [found for sides in quotas if (found := limit_moved(pair, *sides))], lost, gained)


def only_in(plan: Plan, other: Plan) -> list[str]:
    known = set(other.features)
    return [line for line in plan.features if line not in known and not NOT_A_FEATURE.search(line)]


def limits_on(plan: Plan, lines: Sequence[str]) -> list[Limit]:
    return [limit for limit in plan.limits if limit.text in lines]


def compare_features(edit: Edit, edits: Sequence[Edit], plans: Plans) -> Iterator[Finding]:
    """A feature that moves between plans is one finding, on the cheaper plan, and it sets the facts of both."""
    pair, plan = edit.pair, edit.pair.new
    above = [other for other in edits if dearer(other.pair.new, plan)]
    below = [other for other in edits if dearer(plan, other.pair.new)]
    through_parent = inherited(plan, plans)
    for line in edit.lost:
        if not (listed(line, through_parent) or counterparts(line, below, gained=True)):
            facts = line_facts(pair.key, pair.old, line, restore=True) + counterparts(line, above, gained=True)
            yield Finding("feature_removed", "major", plan.name, loss(line, pair, plans), facts, old=line)
    for line in edit.gained:
        if not (listed(line, through_parent) or counterparts(line, below, gained=False)):
            facts = line_facts(pair.key, plan, line, restore=False) + counterparts(line, above, gained=False)
            yield Finding("feature_added", "minor", plan.name, f"added {quoted(line)} to {plan.name}", facts, new=line)


def counterparts(line: str, edits: Sequence[Edit], *, gained: bool) -> tuple[Fact, ...]:
    """Return the facts of the same line in those plans that gained it, or in those that lost it."""
    return tuple(
        fact
        for pair, _, lost, won in edits
        for other in (won if gained else lost)
        if words(other) == words(line)
        for fact in line_facts(pair.key, pair.new if gained else pair.old, other, restore=not gained)
    )


def loss(line: str, pair: Pair, plans: Plans) -> str:
    plan = pair.new
    holders = [other for other in plans.values() if listed(line, other.features)]
    if holders and all(dearer(other, plan) for other in holders) and not limits_on(pair.old, [line]):
        nearest = min(holders, key=lambda other: cost(other) or 0)
        return f"moved {quoted(line)} from {plan.name} ({quote(plan)}) to the dearer {nearest.name} ({quote(nearest)})"
    return f"no longer lists {quoted(line)} in {plan.name}"
