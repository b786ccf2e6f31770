"""What happened to the features on the plans' cards and in their columns: lost, gained, or moved to another plan."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from tracker.detect.plans.limits import doubtful_cuts, limit_moved, more_is_better, pair_limits, unfilled
from tracker.detect.plans.pairing import Pair, Plans, cheapest, dearer, inherited
from tracker.detect.plans.prices import mention
from tracker.detect.plans.wording import (
    denied,
    is_drawback,
    is_feature,
    label_of,
    listed,
    narrowed,
    offered,
    resembles,
    reworded,
    words,
)
from tracker.model.findings import Fact, Finding, Hold, Severity
from tracker.model.items import Limit, Plan

WHOLE_LIST = 3  # so many features that fill an empty card, or leave it empty, have only moved on the page
NARROWED = "the line is still there, and may promise less"
# What a template shows until its script has run.
PLACEHOLDER = re.compile(r"\b(?:undefined|null|NaN)\b|\[object |[!$#%]?\{+ ?[\w.$|]+ ?\}|\{\{|<%|%[sd]\b|%\w+%|__\w+__")


class CardEdit(NamedTuple):
    """What changed in one plan. Features that were only reworded are left out."""

    pair: Pair
    limits: list[Finding | Hold]
    lost: list[str]
    gained: list[str]


def card_edit(pair: Pair, before: Plans, after: Plans) -> CardEdit:
    """The card and the column are compared apart, because both may state the same limit."""
    old, new = pair.old, pair.new
    lost, gained = crossed_out(old, new), crossed_out(new, old)
    limits: list[Finding | Hold] = []
    for was, now in lists_to_compare(old, new):
        gone, came = sorted(was.difference(now, lost)), sorted(now.difference(was, gained))
        edit = list_edit(pair, gone, came, blanks(old, gone, before), blanks(new, came, after))
        limits, lost, gained = limits + edit.limits, lost + edit.lost, gained + edit.gained
    return CardEdit(pair, limits or limits_across(pair), lost, gained)


def limits_across(pair: Pair) -> list[Finding | Hold]:
    """Where a card gave way to a column, or the reverse, only its figures can be followed."""
    old, new = pair.old, pair.new
    if bool(old.card) == bool(new.card) or bool(old.table) == bool(new.table):
        return []
    filled = [limit for limit in new.limits if limit.value != "0"]
    return list(filter(None, (limit_moved(pair, *sides) for sides in pair_limits(old.limits, filled))))


def lists_to_compare(old: Plan, new: Plan) -> Iterator[tuple[set[str], set[str]]]:
    """A list that comes or goes whole is no news, and nor is a table with none of the other's rows."""
    was, now = beside_table(old), beside_table(new)
    if (was and now) or len(was | now) < WHOLE_LIST:
        yield was, now
    if not set(map(label_of, old.table)).isdisjoint(map(label_of, new.table)):
        yield set(old.table), set(new.table)


def beside_table(plan: Plan) -> set[str]:
    """Return the card's features, and any limit that is not one, such as the length of a trial."""
    return {*plan.features, *(limit.text for limit in plan.limits)} - set(plan.table)


def crossed_out(old: Plan, new: Plan) -> list[str]:
    """Return the features that the plan is now said to lack, however like its other features they are."""
    if not (lacks := set(new.lacks) - set(old.lacks)):
        return []
    listed_before = (text for text in old.features if text not in new.features or (old.table and new.table))
    return [text for text in listed_before if denied(text, lacks) and not denied(text, old.lacks) and is_feature(text)]


def blanks(plan: Plan, texts: list[str], plans: Plans) -> list[str]:
    zeros = [limit.text for limit in limits_on(plan, texts) if unfilled(limit, plan, plans)]
    return [text for text in texts if text in zeros or PLACEHOLDER.search(text)]


def list_edit(pair: Pair, gone: list[str], came: list[str], were_blank: list[str], blank: list[str]) -> CardEdit:
    """A line that a script has not filled in says nothing, so the line that it stands for is remembered."""
    old, new = pair.old, pair.new
    unseen, filled = stood_for(blank, gone, came), stood_for(were_blank, came, gone)
    facts = chain(*map(pair.restoring_feature, unseen), *map(pair.removing_feature, blank))
    holds = [Hold(fact, "unseen") for fact in facts]
    gone = [text for text in gone if text not in unseen + were_blank]
    came = [text for text in came if text not in filled + blank]
    quotas = pair_limits(limits_on(old, gone), limits_on(new, came))
    paired = {side.limit.text for sides in quotas for side in sides}
    lost = [text for text in gone if text not in paired and is_lost(text, came, pair)]
    gained = [text for text in came if text not in paired and is_gained(text, gone, came, pair)]
    moved = list(filter(None, (limit_moved(pair, *sides) for sides in quotas)))
    less = narrowings(pair, {*gone} - {*lost}, sorted({*came} - {*gained}), paired, moved)
    return CardEdit(pair, [*moved, *less, *holds], lost, gained)


def narrowings(
    pair: Pair, gone: set[str], came: list[str], paired: set[str], moved: list[Finding]
) -> Iterator[Finding]:
    """Yield for review the lines that would pass for rewordings, but may promise less."""
    cuts = list(doubtful_cuts(pair, limits_on(pair.old, gone - paired), limits_on(pair.new, {*came} - paired)))
    yield from cuts
    told = {each.old.text for each in moved + cuts if each.type == "limit_cut"}  # beside a rise, a figure may fall
    for text in filter(more_is_better, sorted(gone - told)):
        if other := next((other for other in came if narrowed(text, other)), None):
            name, facts = pair.new.name, pair.restoring_feature(text) + pair.removing_feature(other)
            summary = f"changed “{text}” to “{other}” in {name}"
            yield Finding("feature_removed", "major", name, summary, facts, old=text, review=NARROWED)


def stood_for(blank: list[str], lines: list[str], others: list[str]) -> list[str]:
    """Return the lines that resemble a blank one or, for a blank one that has no words, nothing else."""
    wordless = any(not reworded(text, lines) or not words(PLACEHOLDER.sub("", text)) for text in blank)
    return [text for text in lines if reworded(text, blank) or (wordless and not reworded(text, others))]


def limits_on(plan: Plan, features: Container[str]) -> list[Limit]:
    return [limit for limit in plan.limits if limit.text in features]


def is_lost(feature: str, came: list[str], pair: Pair) -> bool:
    """Among the many rows of a table, one word of two is often shared by chance."""
    share = 0.6 if feature in pair.old.table else 0.5
    alike = any(resembles(feature, other, share) for other in came)
    return is_feature(feature) and not (alike or listed(feature, offered(feature, pair.new.features)))


def is_gained(feature: str, gone: list[str], came: list[str], pair: Pair) -> bool:
    """A feature is not new if it is part of another of the plan's: one that was there before, or that says more."""
    others = [*pair.old.features, *(other for other in came if words(other) != words(feature))]
    return is_feature(feature) and not (reworded(feature, gone) or listed(feature, offered(feature, others)))


def compare_features(edit: CardEdit, edits: Sequence[CardEdit], before: Plans, plans: Plans) -> list[Finding]:
    """A feature that moves between plans is one finding, on the cheaper plan, and it sets the facts of both."""
    pair, plan = edit.pair, edit.pair.new
    above = [other for other in edits if dearer(other.pair.new, plan)]
    below = [other for other in edits if dearer(plan, other.pair.new)]
    from_parents = inherited(plan, plans)
    removed = [
        feature_removed(feature, pair, before, plans, pair.restoring_feature(feature) + gains(feature, above))
        for feature in edit.lost
        if denied(feature, plan.lacks) or not (listed(feature, from_parents) or gains(feature, below))
    ]
    return removed + [
        feature_added(feature, plan, pair.removing_feature(feature) + losses(feature, above))
        for feature in edit.gained
        if denied(feature, pair.old.lacks) or not (listed(feature, from_parents) or losses(feature, below))
    ]


def gains(feature: str, edits: Sequence[CardEdit]) -> tuple[Fact, ...]:
    """Return the facts that undo this feature's arrival on any of these cards."""
    same = ((edit.pair, text) for edit in edits for text in edit.gained if words(text) == words(feature))
    return tuple(fact for pair, text in same for fact in pair.removing_feature(text))


def losses(feature: str, edits: Sequence[CardEdit]) -> tuple[Fact, ...]:
    """Return the facts that undo this feature's loss from any of these cards."""
    same = ((edit.pair, text) for edit in edits for text in edit.lost if words(text) == words(feature))
    return tuple(fact for pair, text in same for fact in pair.restoring_feature(text))


def feature_added(feature: str, plan: Plan, facts: tuple[Fact, ...]) -> Finding:
    severity: Severity = "major" if is_drawback(feature) else "minor"
    return Finding("feature_added", severity, plan.name, f"added “{feature}” to {plan.name}", facts, new=feature)


def feature_removed(feature: str, pair: Pair, before: Plans, plans: Plans, facts: tuple[Fact, ...]) -> Finding:
    plan = pair.new
    summary, detail = f"no longer lists “{feature}” in {plan.name}", None
    holders = [other for other in plans.values() if words(feature) in map(words, other.features)]
    nearest = cheapest(holders)
    if nearest and all(dearer(other, plan) for other in holders) and not limits_on(pair.old, [feature]):
        named = mention(nearest, before)
        summary = f"moved “{feature}” from {plan.name} to a dearer plan{named and ', ' + named}"
        detail = {"moved_to": nearest.name if named else None}
    severity: Severity = "minor" if is_drawback(feature) else "major"
    return Finding("feature_removed", severity, plan.name, summary, facts, old=feature, detail=detail)
