"""Which plan of the newer page is which plan of the older one."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from tracker.detect.keyed import keyed_diff
from tracker.detect.plans.wording import denied, listed
from tracker.model.findings import Fact
from tracker.model.items import Plan
from tracker.model.money import Price
from tracker.model.text import fold
from tracker.model.value import Value

Plans = dict[str, Plan]
SHARED_FEATURES = 0.6  # two plans with this share of their features in common are one, whatever their names
DECORATION = re.compile(r"\b(?:the|plan|edition|tier|package|monthly|annual(?:ly)?|yearly)\b|[\s()\[\]:*,.™®–—-]")


class Pair(Value, frozen=True):
    """One plan, before and after. Its methods return the facts that undo a change to the newer snapshot."""

    old_key: str
    key: str
    old: Plan
    new: Plan

    @property
    def renamed(self) -> bool:
        return self.old_key != self.key and bare_name(self.old.name) != bare_name(self.new.name)

    def fact(self, field: str, part: str = "", value: Any = None) -> Fact:
        return Fact(self.key, field, part, value, "" if self.old_key == self.key else self.old_key)

    def restoring(self, field: str) -> Fact:
        return self.fact(field, value=getattr(self.old, field))

    def restoring_feature(self, feature: str) -> tuple[Fact, ...]:
        return self.parts(feature, self.old, self.new, restore=True)

    def removing_feature(self, feature: str) -> tuple[Fact, ...]:
        return self.parts(feature, self.new, self.old, restore=False)

    def parts(self, feature: str, has: Plan, other: Plan, *, restore: bool) -> tuple[Fact, ...]:
        """Return the facts of all the lists in which a feature leaves its mark."""
        parts: list[tuple[str, str, Any]] = [("features", feature, feature)]
        parts += [("limits", limit.key, limit) for limit in has.limits if limit.text == feature][:1]
        parts += [("table", feature, feature)] * (feature in has.table)
        crosses = [
            self.fact("lacks", text, None if restore else text) for text in other.lacks if denied(feature, [text])
        ]
        return *(self.fact(field, part, value if restore else None) for field, part, value in parts), *crosses


def pair_plans(old: Plans, new: Plans) -> tuple[list[Pair], list[str], list[str]]:
    """Return the plans that changed, then the keys of those that were added and of those that were removed."""
    keys = keyed_diff(old, new)
    pairs = [Pair(key, key, old[key], new[key]) for key in keys.changed]
    added, removed = set(keys.added), set(keys.removed)
    candidates = [
        (rank, old_key, key)
        for old_key in removed
        for key in added
        if (rank := likeness(old[old_key], new[key], old, new))
    ]
    for _, old_key, key in sorted(candidates, reverse=True):
        if old_key in removed and key in added:
            pairs.append(Pair(old_key, key, old[old_key], new[key]))
            removed.remove(old_key)
            added.remove(key)
    return sorted(pairs, key=lambda pair: pair.key), sorted(added), sorted(removed)


def likeness(before: Plan, after: Plan, old: Plans, new: Plans) -> tuple[float, ...] | None:
    """Return the signs that two plans are one, the surest first, for sorting. None if there is no sign."""
    shared = shared_features(before, after)
    same_name = bare_name(before.name) == bare_name(after.name)
    same_prices = before.pricing == after.pricing and set(after.prices) <= set(before.prices)
    same_offer = same_prices and shared >= SHARED_FEATURES
    # Another group is usually another product, even where its plans have the same names.
    if before.group != after.group and not (same_name and (same_offer or only_grouped(before, after, old, new))):
        return None
    distinct = has_own_features(after, new)
    kept_most = shared >= SHARED_FEATURES and distinct
    signs = (
        same_name,
        shared == 1 and (same_prices or distinct),
        is_respelled(before, after),
        kept_most and same_prices,
        kept_most and rung(before, old) == rung(after, new),
        before.tier is not None and before.tier == after.tier,
        kept_most,
        same_prices and (bool(after.prices) or after.pricing == "free"),
    )
    return (*signs, shared) if any(signs) else None


def is_respelled(before: Plan, after: Plan) -> bool:
    """Say whether a name only became plural, or was spelled out or shortened as "Pro" is for "Professional"."""
    short, long = sorted((bare_name(before.name), bare_name(after.name)), key=len)
    one_word = " " not in before.name + after.name and long.isalpha()
    same_tier = before.tier is not None and before.tier == after.tier
    return long == f"{short}s" or (long.startswith(short) and one_word and same_tier)


def rung(plan: Plan, plans: Plans) -> int:
    return sum(dearer(plan, other) for other in plans.values())


def shared_features(before: Plan, after: Plan) -> float:
    """Go by the cards if there are any, because the columns of a table have most of their rows in common."""
    old, new = (before.card, after.card) if before.card or after.card else (before.table, after.table)
    return sum(listed(feature, new) for feature in old) / max(len(old), len(new), 1)


def has_own_features(plan: Plan, plans: Plans) -> bool:
    """A list of features that another card has too says nothing about which plan this is."""
    return len(plan.features) > 1 and sum(other.features == plan.features for other in plans.values()) == 1


def only_grouped(before: Plan, after: Plan, old: Plans, new: Plans) -> bool:
    """Say whether a plan merely gained or lost a group, and is the only one of its name on both pages."""
    return None in (before.group, after.group) and len(named(before.name, old)) == len(named(after.name, new)) == 1


def bare_name(name: str) -> str:
    """Make "Pro", "Pro plan" and "Pro (yearly)" one name."""
    return DECORATION.sub("", fold(name)) or fold(name)


def named(name: str, plans: Plans) -> list[Plan]:
    return [plan for plan in plans.values() if bare_name(plan.name) == bare_name(name)]


def inherited(plan: Plan, plans: Plans) -> list[str]:
    """Return the features that a plan has through "Everything in Pro, plus", however long the chain."""
    chain = [plan]
    while (name := chain[-1].inherits) and (parents := [other for other in named(name, plans) if other not in chain]):
        chain.append(max(parents, key=lambda parent: parent.group == plan.group))
    return [feature for parent in chain[1:] for feature in parent.features]


def headline(plan: Plan) -> Price | None:
    """Return the price to quote for a plan: a list price, with the least commitment."""
    prices = plan.prices if plan.pricing == "fixed" else ()
    return min(prices, key=lambda p: (p.role != "list", p.per != "month", p.billed == "annually"), default=None)


def cost(plan: Plan) -> Decimal | None:
    """Return the monthly cost by which plans are ranked. "Contact us" counts as the dearest."""
    if price := headline(plan):
        return price.monthly
    return {"free": Decimal(0), "contact": Decimal("Infinity")}.get(plan.pricing)


def dearer(plan: Plan, other: Plan) -> bool:
    mine, theirs = cost(plan), cost(other)
    return plan.group == other.group and mine is not None and theirs is not None and mine > theirs


def cheapest(plans: Iterable[Plan]) -> Plan | None:
    return min(plans, key=lambda plan: cost(plan) or 0, default=None)
