"""Two readings of a pricing page → what is news."""

from collections.abc import Sequence

from tracker.detect.plans.features import CardEdit, card_edit, compare_features
from tracker.detect.plans.limits import restates
from tracker.detect.plans.pairing import Pair, Plans, bare_name, cheapest, cost, pair_plans
from tracker.detect.plans.prices import compare_prices, mention, quote
from tracker.detect.plans.seats import compare_seats
from tracker.model.findings import Comparison, Fact, Finding, Hold
from tracker.model.items import Plan
from tracker.model.kinds import KINDS, Policy
from tracker.model.text import count

DOUBTFUL_LOSS = 0.5  # a page that lost this share of its plans may be half rendered


def compare(old: Plans, new: Plans, policy: Policy = KINDS["plans"].policy) -> Comparison:
    pairs, added, removed = pair_plans(old, new)
    edits = [card_edit(pair, old, new) for pair in pairs]
    results = [result for edit in edits for result in compare_plan(edit, edits, old, new, policy)]
    results += [plan_added(key, new[key]) for key in added]
    results += [plan_removed(key, old, new) for key in removed]
    holds = tuple(result for result in results if isinstance(result, Hold))
    return Comparison(tuple(findings_in(results)), holds, missing_plans(old, added, removed))


def compare_plan(
    edit: CardEdit, edits: Sequence[CardEdit], before: Plans, plans: Plans, policy: Policy
) -> list[Finding | Hold]:
    pair = edit.pair
    # A renamed plan's features are reported with its new name, and never as moves to or from another plan.
    others = [] if pair.renamed else [other for other in edits if not other.pair.renamed]
    results = list(compare_prices(pair, policy))
    moves = findings_in(results)
    results += [limit for limit in edit.limits if isinstance(limit, Hold) or not restates(limit, moves)]
    results += compare_features(edit, others, before, plans)
    results += compare_seats(pair, findings_in(results))
    return [renamed(pair), *results] if pair.renamed else results


def findings_in(results: Sequence[Finding | Hold]) -> list[Finding]:
    return [result for result in results if isinstance(result, Finding)]


def renamed(pair: Pair) -> Finding:
    old, new = pair.old.name, pair.new.name
    facts = (Fact(pair.old_key, value=pair.old), Fact(pair.key))
    return Finding("plan_renamed", "minor", new, f"renamed {old} to {new}", facts, old, new, renamed_to=pair.key)


def plan_added(key: str, plan: Plan) -> Finding:
    summary = f"added the plan {plan.name} ({quote(plan)})"
    return Finding("plan_added", "minor", plan.name, summary, (Fact(key),), new=plan.name)


def plan_removed(key: str, before: Plans, plans: Plans) -> Finding:
    plan = before[key]
    summary = f"removed the plan {plan.name} ({quote(plan)})"
    rest = [other for other in plans.values() if other.group == plan.group]
    if plan.pricing == "free" and all(other.pricing != "free" for other in rest):
        summary = "withdrew its free plan" + ("" if bare_name(plan.name) == "free" else f", {plan.name}")
        entry = cheapest(other for other in rest if other.pricing == "fixed" and cost(other))
        if entry and (named := mention(entry, before)):
            summary += f", so the cheapest is now {named}"
    return Finding("plan_removed", "major", plan.name, summary, (Fact(key, value=plan),), old=plan.name)


def missing_plans(old: Plans, added: list[str], removed: list[str]) -> str | None:
    if added or not removed or len(removed) < len(old) * DOUBTFUL_LOSS:
        return None
    return f"{len(removed)} of {count(len(old), 'plan')} are gone and none is new; the page may be half rendered"
