"""Which plan of the newer page is which plan of the older one."""

import re
from decimal import Decimal
from typing import Any

from tracker.detect.keyed import keyed_diff
from tracker.detect.plans.wording import listed
from tracker.model.findings import Fact
from tracker.model.items import Plan
from tracker.model.money import Price
from tracker.model.text import fold
from tracker.model.value import Value

Plans = dict[str, Plan]
SHARED_LINES = 0.6  # the share of their lines by which two plans of other names and tiers are still one plan
DECORATION = re.compile(r"\b(?:the|plan|edition|tier|package|monthly|annual(?:ly)?|yearly)\b|[\s()\[\]:*,.™®–—-]")


class Pair(Value, frozen=True):
    """One plan, before and after. Its facts stand at `key`, in the newer snapshot."""

    old_key: str
    key: str
    old: Plan
    new: Plan

    @property
    def renamed(self) -> bool:
        return self.old_key != self.key and bare_name(self.old) != bare_name(self.new)

    def fact(self, field: str, part: str = "", value: Any = None) -> Fact:
        return Fact(self.key, field, part, value, "" if self.old_key == self.key else self.old_key)

    def restoring(self, field: str) -> Fact:
        return self.fact(field, value=getattr(self.old, field))


def pair_up(old: Plans, new: Plans) -> tuple[list[Pair], list[str], list[str]]:
    """Return the plans that changed, then the keys of those that were added and of those that were removed."""
    keys = keyed_diff(old, new)
    pairs = [Pair(key, key, old[key], new[key]) for key in keys.changed]
    added, removed = set(keys.added), set(keys.removed)
    candidates = [
        (likeness, old_key, key)
        for old_key in removed
        for key in added
        if (likeness := kinship(old[old_key], new[key], old, new))
    ]
    for _, old_key, key in sorted(candidates, reverse=True):
        if old_key in removed and key in added:
            pairs.append(Pair(old_key, key, old[old_key], new[key]))
            removed.remove(old_key)
            added.remove(key)
    return sorted(pairs, key=lambda pair: pair.key), sorted(added), sorted(removed)


def kinship(before: Plan, after: Plan, old: Plans, new: Plans) -> tuple[float, ...] | None:
    """Rank the signs that two plans are one: name, identical content, tier, similar content. None if there are none."""
    shared = shared_lines(before, after)
    priced_alike = before.pricing == after.pricing and set(after.prices) <= set(before.prices)
    # Lines that another card has too say nothing about which plan this is.
    distinct = len(after.features) > 1 and sum(plan.features == after.features for plan in new.values()) == 1
    named_alike = bare_name(before) == bare_name(after)
    if before.group != after.group:  # a group comes and goes with a namesake; another group is another product
        alone = None in (before.group, after.group) and not (has_namesake(before, old) or has_namesake(after, new))
        if not (named_alike and (alone or (priced_alike and shared >= SHARED_LINES))):
            return None
    signs = (
        named_alike,
        shared == 1 and (priced_alike or distinct),
        before.tier is not None and before.tier == after.tier,
        shared >= SHARED_LINES and distinct,
        priced_alike and (bool(after.prices) or after.pricing == "free"),
    )
    return (*signs, shared) if any(signs) else None


def shared_lines(before: Plan, after: Plan) -> float:
    kept = sum(listed(line, after.features) for line in before.features)
    most = max(len(before.features), len(after.features))
    return kept / most if most else 0


def bare_name(plan: Plan) -> str:
    """Make "Pro", "Pro plan" and "Pro (yearly)" one name."""
    return DECORATION.sub("", fold(plan.name)) or fold(plan.name)


def has_namesake(plan: Plan, plans: Plans) -> bool:
    return sum(bare_name(other) == bare_name(plan) for other in plans.values()) > 1


def inherited(plan: Plan, plans: Plans) -> list[str]:
    """Return the lines that a plan has through "Everything in Pro, plus", however long the chain."""
    chain = [plan]
    while name := chain[-1].inherits:
        wanted = bare_name(Plan(name, "fixed"))
        parents = [other for other in plans.values() if bare_name(other) == wanted and other not in chain]
        if not parents:
            break
        chain.append(max(parents, key=lambda parent: parent.group == plan.group))
    return [line for parent in chain[1:] for line in parent.features]


def headline(plan: Plan) -> Price | None:
    """Return the price to quote for a plan: a list price, with the least commitment."""
    prices = plan.prices if plan.pricing == "fixed" else ()
    return min(prices, key=lambda p: (p.role != "list", p.per != "month", p.billed == "annually"), default=None)


def cost(plan: Plan) -> Decimal | None:
    """Place a plan on its page's ladder, where "contact us" is the top."""
    if price := headline(plan):
        return price.monthly
    return {"free": Decimal(0), "contact": Decimal("Infinity")}.get(plan.pricing)


def dearer(plan: Plan, other: Plan) -> bool:
    mine, theirs = cost(plan), cost(other)
    return plan.group == other.group and mine is not None and theirs is not None and mine > theirs
