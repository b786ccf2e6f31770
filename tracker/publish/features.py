"""Which plans have which features, where each vendor has its own words for them."""

import re
from collections.abc import Iterable, Sequence
from statistics import mode

from tracker.detect.plans.wording import GENERIC, denied, is_feature, label_of, words
from tracker.model.items import Plan
from tracker.model.lists import group

FEATURES = 48  # that a reader can ask for
NOT_INCLUDED = re.compile(r"^(?:no|without) |\badd-?on\b|: (?:no|contact\b.*|optional|\W+)$", re.I)


def included(plan: Plan, page: Iterable[Plan]) -> list[str]:
    """Return a plan's features, with those of "Everything in Pro, plus". Quotas are no features here."""
    others = [other for other in page if other is not plan]
    parent = next((other for other in others if (other.name, other.group) == (plan.inherits, plan.group)), None)
    limits = {limit.text for limit in plan.limits}
    own = [line for line in plan.features if line not in limits and is_feature(line) and not NOT_INCLUDED.search(line)]
    inherited = included(parent, others) if parent else []
    return own + [line for line in inherited if not denied(line, plan.lacks)]


def commonest(lines: Iterable[tuple[str, str]]) -> list[str]:
    """Name the features that most vendors list, each in its commonest wording. A line comes with its vendor."""
    alike = group(((vendor, label_of(line)) for vendor, line in lines), lambda one: words(one[1]))
    ranks = {
        mode(sorted((name for _, name in found), key=len)): (len(dict(found)), len(found))
        for key, found in alike.items()
        if key - GENERIC
    }
    return sorted(sorted(ranks), key=ranks.__getitem__, reverse=True)[:FEATURES]


def wordings(features: Sequence[str], lines: Sequence[str]) -> dict[str, str]:
    """Return, for each feature that a plan has, the shortest of its lines that says so."""
    longest_first = sorted(lines, key=len, reverse=True)
    return {feature: line for feature in features for line in longest_first if words(feature) <= words(line)}
