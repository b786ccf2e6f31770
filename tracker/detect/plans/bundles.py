"""Findings that tell of one edit to a plan become one. This stage follows the check, which takes them singly."""

from collections.abc import Iterator
from itertools import filterfalse

from msgspec.structs import replace

from tracker.detect.plans.pairing import Plans
from tracker.detect.plans.prices import quote
from tracker.detect.plans.wording import APART, REWORDED, resembles
from tracker.model.findings import Comparison, Finding, Severity, Sides
from tracker.model.lists import group
from tracker.model.text import count

LINE_EDITS = ("feature_removed", "feature_added")
RESHAPING = ("plan_added", "plan_removed")
CONTENT = ("features", "per_seat", "min_seats", "included_seats")  # the fields that say what a plan includes
REWRITE_LOST, REWRITE_EDITS = 3, 5  # a rewritten list lost this many features, with this many losses and gains in all
NAMED_FEATURES = 3  # in the summary of a rewrite


def bundle(comparison: Comparison, sides: Sides) -> Comparison:
    findings = bundled(comparison.findings, sides.new.items)
    told = (with_group(without_stale_price(found, sides), sides) for found in findings)
    return replace(comparison, findings=tuple(told))


def with_group(finding: Finding, sides: Sides) -> Finding:
    """Where a page's products each have a Pro, say whose it is."""
    plan = sides.new.items.get(finding.item) or sides.old.items.get(finding.item)
    if plan and plan.group and finding.facts[0].section == "items":
        return replace(finding, summary=f"{finding.summary}, under “{plan.group}”")
    return finding


def without_stale_price(finding: Finding, sides: Sides) -> Finding:
    """A plan that goes while a move of its price is held did not last cost what was reported."""
    old, last = (side.items.get(finding.facts[0].item) for side in (sides.old, sides.last))
    if finding.type in ("plan_removed", "plan_repackaged") and old and last and quote(old) != quote(last):
        return replace(finding, summary=finding.summary.replace(f" ({quote(old)})", ""))
    return finding


def bundled(findings: tuple[Finding, ...], plans: Plans) -> tuple[Finding, ...]:
    by_plan = group(findings, lambda found: found.renamed_to or found.item)
    reshaped = any(found.type in RESHAPING and not found.review for found in findings)
    return tuple(found for own in by_plan.values() for found in of_one_plan(own, plans, reshaped=reshaped))


def of_one_plan(findings: list[Finding], plans: Plans, *, reshaped: bool) -> list[Finding]:
    content = told_once([found for found in findings if found.facts[0].field in CONTENT])
    rest = [found for found in findings if found.facts[0].field not in CONTENT]
    if rename := next((found for found in rest if found.renamed_to), None):
        rest.remove(rename)
        return [repackaged(rename, content, rest, plans), *rest]
    lists = group(filter(is_line_edit, content), list_of)
    singles = filterfalse(is_line_edit, content)
    return [*rest, *singles, *(found for edits in lists.values() for found in rewritten(edits, reshaped=reshaped))]


def is_line_edit(finding: Finding) -> bool:
    """A move to a dearer plan, and a line that is crossed out, are worth their own sentences."""
    return finding.type in LINE_EDITS and not finding.detail and all(fact.field != "lacks" for fact in finding.facts)


def list_of(finding: Finding) -> tuple[bool, str]:
    """Lines that are held for another reason than their wording stay out of a bundle that is published."""
    return in_table(finding), "" if may_be_reworded(finding) else finding.review


def in_table(finding: Finding) -> bool:
    first = finding.facts[0]
    return any((fact.item, fact.field, fact.part) == (first.item, "table", first.part) for fact in finding.facts)


def may_be_reworded(finding: Finding) -> bool:
    return finding.review.startswith(REWORDED)


def told_once(findings: list[Finding]) -> list[Finding]:
    """The card and the comparison table may each show the same change."""
    told = [found for found in findings if not in_table(found)]
    cards = len(told)
    for found in filter(in_table, findings):
        if (n := next((n for n in range(cards) if repeats(found, told[n])), None)) is None:
            told.append(found)
        else:
            surer = found if told[n].review and not found.review else told[n]
            told[n] = replace(surer, facts=tuple(dict.fromkeys(surer.facts + told[n].facts + found.facts)))
    return told


def repeats(one: Finding, other: Finding) -> bool:
    if one.type != other.type or one.type in LINE_EDITS:
        return one.type == other.type and resembles(one.old or one.new, other.old or other.new)
    same = (one.old.value, one.new.value) == (other.old.value, other.new.value)
    return (same or one.percent == other.percent) and resembles(one.new.text, other.new.text)


def rewritten(edits: list[Finding], *, reshaped: bool) -> Iterator[Finding]:
    """Yield one finding in place of many edits to a list, or of a few of which some, though not all, are rewordings.

    Where the offer was surely `reshaped`, or the new line stands apart from the old, the edit is more than one of
    wording, so each line that gave way is told.
    """
    doubtful = list(filter(may_be_reworded, edits))
    reshaped = reshaped or all(found.review.endswith(APART) for found in doubtful)
    many = (sum(bool(found.old) for found in edits) >= REWRITE_LOST, len(edits) >= REWRITE_EDITS)
    if all(many) or (any(found.old for found in doubtful) and any(many)):
        yield rewrite(edits)
    elif (0 if reshaped else len(doubtful) / 2) < sum(bool(found.old) for found in doubtful) < len(doubtful):
        yield from (rewrite(doubtful), *(found for found in edits if found not in doubtful))
    else:
        yield from edits


def rewrite(edits: list[Finding]) -> Finding:
    """That the list was rewritten is sure, even where no single line is sure to be lost."""
    lost, gained = [found.old for found in edits if found.old], [found.new for found in edits if found.new]
    name, what = edits[0].subject, "comparison table" if in_table(edits[0]) else "feature list"
    summary = f"rewrote the {what} of {name}: {tally_lines(lost, gained)}"
    if len(lost) == len(gained) == 1:
        summary = f"replaced “{lost[0]}” with “{gained[0]}” in the {what} of {name}"
    facts = tuple(fact for found in edits for fact in found.facts)
    replacements = max(len(gained), len({found.review for found in edits if may_be_reworded(found)}))
    severity: Severity = "major" if len(lost) >= 2 * replacements else "minor"
    _, review = list_of(edits[0])
    checked = () if review else (f"these lines have left the {what} of {name}",)
    return Finding("plan_repackaged", severity, name, summary, facts, lost, gained, review=review, checked=checked)


def tally_lines(lost: list[str], gained: list[str]) -> str:
    named = ", ".join(f"“{text}”" for text in lost[:NAMED_FEATURES]) + (", …" if lost[NAMED_FEATURES:] else "")
    gone = f"{count(len(lost), 'line')} {'are' if lost[1:] else 'is'} gone ({named})"
    return f"{gone} and {len(gained)} {'are' if gained[1:] else 'is'} new" if gained else gone


def repackaged(rename: Finding, content: list[Finding], prices: list[Finding], plans: Plans) -> Finding:
    """Report a new name and changed content as one finding. A price change has its own as well."""
    old, new = rename.facts[0].value, plans[rename.renamed_to]
    told = [found for found in content if not found.review or may_be_reworded(found)]
    if not told and (new.features or not prices):  # the features or the price show that it is the same plan
        return rename
    sure = [*filterfalse(may_be_reworded, told), *prices]
    severity: Severity = "major" if any(f.severity == "major" or f.type == "limit_cut" for f in sure) else "minor"
    price = f" ({quote(old)})" if quote(old) == quote(new) else ""  # another is told, or held, by its own finding
    summary = f"replaced {old.name}{price} with {new.name}{price}{tally_types(told)}"
    detail = [found.summary for found in told] or None
    return replace(rename, type="plan_repackaged", severity=severity, summary=summary, detail=detail)


def tally_types(content: list[Finding]) -> str:
    types: list[str] = [found.type for found in content if not found.review]
    tally = [
        f"{count(types.count(f'{noun}_{verb}'), noun)} {verb}"
        for noun, verb in (("feature", "removed"), ("limit", "cut"), ("feature", "added"), ("limit", "raised"))
        if f"{noun}_{verb}" in types
    ]
    tally += ["features rewritten"] * (len(types) < len(content))
    return f": {', '.join(tally)}" if tally else ""
