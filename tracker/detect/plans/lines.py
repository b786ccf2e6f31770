"""What happened to the lines of the plans' cards: limits moved, and features lost, gained or moved."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.detect.plans.limits import limit_moved, line_facts, pair_limits
from tracker.detect.plans.pairing import Pair, Plans, cost, dearer, inherited
from tracker.detect.plans.prices import quote
from tracker.detect.plans.wording import listed, quoted, reworded, words
from tracker.model.findings import Fact, Finding, Severity
from tracker.model.items import Limit, Plan

NOT_A_FEATURE = re.compile(
    r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹]"  # a price or a usage rate
    r"|\bmin(?:imum|\.)\s(?:of )?\d+ (?:user|seat)|(?:user|seat)s? minimum\b"  # compared as seats
    r"|^everything (?:in|from)\b|coming soon"
    r"|^.{200}",  # small print
    re.I,
)
REWRITE_LOST = 3  # a card that loses this many lines,
REWRITE_EDITS = 5  # and loses and gains this many in all, was rewritten: one finding, not one a line
BARE_CARD = 3  # this many lines that come to an empty card, or leave it empty, have only moved on the page
NAMED_LINES = 3  # in the summary of a rewrite


class Edit(NamedTuple):
    """One plan's lines, less those that stayed or were only reworded."""

    pair: Pair
    limits: list[Finding]
    lost: list[str]
    gained: list[str]


def edit_of(pair: Pair) -> Edit:
    old, new = pair.old, pair.new
    if not (old.features and new.features) and len(old.features + new.features) >= BARE_CARD:
        return Edit(pair, [], [], [])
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
            yield feature_removed(line, pair, plans, facts)
    for line in edit.gained:
        if not (listed(line, through_parent) or counterparts(line, below, gained=False)):
            facts = line_facts(pair.key, plan, line, restore=False) + counterparts(line, above, gained=False)
            yield Finding("feature_added", "minor", plan.name, f"added {quoted(line)} to {plan.name}", facts, new=line)


def condensed(pair: Pair, findings: list[Finding]) -> list[Finding]:
    """Tell a rewritten card as that. No line-by-line claim would be safe, unless the line went to another plan."""
    plain = [found for found in findings if not found.detail]
    lost, gained = [found.old for found in plain if found.old], [found.new for found in plain if found.new]
    if len(lost) < REWRITE_LOST or len(plain) < REWRITE_EDITS:
        return findings
    named = ", ".join(map(quoted, lost[:NAMED_LINES])) + (", …" if len(lost) > NAMED_LINES else "")
    summary = f"rewrote the feature list of {pair.new.name}: {len(lost)} lines are gone ({named}) and "
    summary += f"{len(gained) or 'none'} {'are' if len(gained) > 1 else 'is'} new"
    facts = tuple(fact for found in plain for fact in found.facts)
    severity: Severity = "major" if len(lost) >= 2 * len(gained) else "minor"
    rewrite = Finding("plan_repackaged", severity, pair.new.name, summary, facts, lost, gained)
    return [rewrite, *(found for found in findings if found.detail)]


def counterparts(line: str, edits: Sequence[Edit], *, gained: bool) -> tuple[Fact, ...]:
    """Return the facts of the same line in those plans that gained it, or in those that lost it."""
    return tuple(
        fact
        for pair, _, lost, won in edits
        for other in (won if gained else lost)
        if words(other) == words(line)
        for fact in line_facts(pair.key, pair.new if gained else pair.old, other, restore=not gained)
    )


def feature_removed(line: str, pair: Pair, plans: Plans, facts: tuple[Fact, ...]) -> Finding:
    plan = pair.new
    summary, detail = f"no longer lists {quoted(line)} in {plan.name}", None
    holders = [other for other in plans.values() if any(words(line) == words(each) for each in other.features)]
    if holders and all(dearer(other, plan) for other in holders) and not limits_on(pair.old, [line]):
        nearest = min(holders, key=lambda other: cost(other) or 0)
        summary = f"moved {quoted(line)} from {plan.name} to a dearer plan, {nearest.name} ({quote(nearest)})"
        detail = {"moved_to": nearest.name}
    return Finding("feature_removed", "major", plan.name, summary, facts, old=line, detail=detail)
