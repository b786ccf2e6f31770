"""Price lines that moved where the readers have no finding: told if their name is sure, and otherwise held."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from tracker.detect.check.align import Edit, Lines, align, amounts_in, is_about, relabelled, words_in
from tracker.detect.check.claims import borne_out
from tracker.detect.check.context import is_other_side
from tracker.detect.check.explained import Explained
from tracker.detect.check.names import Names
from tracker.model.change_types import ChangeType
from tracker.model.findings import Comparison, Fact, Finding, Severity, Sides
from tracker.model.items import Plan
from tracker.model.money import Price, format_amount, format_percent, format_price, percent_change
from tracker.model.rates import Rate, format_rate, format_rate_amount
from tracker.model.snapshot import PriceLine, Snapshot
from tracker.model.text import count, shorten
from tracker.page import words

SAME_NOTICE = 0.7  # the share of its words that a reworded notice keeps
QUOTED = 100  # characters of a line in a summary
UNREAD = "amounts changed in the page's text, and the reading does not say what they are the price of"
WAYS = {"month", "year"}
WAY_GONE = "the page has no such prices now, and no toggle that could hide them"
NOTICE = "the page has a new notice that prices will change"


def unread_moves(comparison: Comparison, sides: Sides) -> tuple[list[Finding], list[Plan | Rate]]:
    """Return the findings, and the missing plans and rates whose moves they tell, which need be awaited no more."""
    edits, rest = align(sides.old.lines, sides.new.lines)
    findings = [*_notices(sides), *_ways_to_pay_gone(rest, sides)]
    settled: list[Plan | Rate] = []
    if not edits and not rest.new:
        return findings, settled
    explained, names = Explained(comparison, sides, edits), Names(sides.old.lines, sides.new.lines)
    held = _strays(explained.without_known(rest), sides) or [
        edit for edit in relabelled(explained.without_plans(rest)) if not _is_accounted_for(edit, explained, sides)
    ]
    for edit in edits:
        if _is_accounted_for(edit, explained, sides):
            continue
        ours = all(map(explained.is_own, edit.new.values())) and not explained.will_be_read(edit)
        if name := ours and names.sure_of(edit):
            findings.append(_move(edit, name))
            settled += explained.recast(edit)
        else:
            held.append(edit)
    return [*findings, unexplained(held)] if held else findings, settled


def _is_accounted_for(edit: Edit, explained: Explained, sides: Sides) -> bool:
    return is_other_side(edit, sides) or explained.covers(edit)


def _strays(rest: Edit, sides: Sides) -> list[Edit]:
    """Where a redesign took some amounts away and brought others, a price may have moved."""
    was, now = amounts_in(rest.old), amounts_in(rest.new)
    fresh = now - amounts_in(sides.old.lines) or was - amounts_in(sides.new.lines)
    return [rest] if was - now and now - was and fresh and not is_other_side(rest, sides) else []


def _ways_to_pay_gone(rest: Edit, sides: Sides) -> Iterator[Finding]:
    """The plans' comparer keeps a price that is not shown, since a toggle usually hides it. Here there is none."""
    ways = set(map(_way_to_pay, sides.new.lines.values())) & WAYS
    if sides.refused or rest.new or not ways or "billing" in sides.new.context:
        return
    for way in WAYS - ways:
        if gone := {key: line for key, line in _plans_lines(rest.old, sides.new) if _way_to_pay(line) == way}:
            found = unexplained([Edit(gone, {})])
            yield replace(found, summary=f"no longer shows prices for paying by the {way}", review=WAY_GONE)


def _plans_lines(gone: Lines, page: Snapshot) -> Iterator[tuple[str, PriceLine]]:
    """Yield the lines of plans that the page still has, with amounts that it has not."""
    shown, names = amounts_in(page.lines), [plan.name for plan in page.items.values() if plan.prices]
    left = ((key, line) for key, line in gone.items() if shown.isdisjoint(line.amounts))
    return ((key, line) for key, line in left if any(is_about(line, name) for name in names))


def _way_to_pay(line: PriceLine) -> str | None:
    return None if line.metered else "year" if line.billed == "annually" else line.per


def _move(edit: Edit, name: str) -> Finding:
    line = next(iter(edit.new.values()))
    was, now = min(amounts_in(edit.old)), line.amounts[0]
    rose, percent = now > was, percent_change(was, now) or Decimal(0)
    prices: list[Price] | list[Rate]
    kind: ChangeType
    if line.per and not line.metered and not words.EXTRA.within(f"{name} {line.unit}".lower()):
        prices = [Price(amount, line.currency, line.per, line.billed) for amount in (was, now)]
        kind = "price_increased" if rose else "price_decreased"
        said = f"{format_amount(was, line.currency)} to {format_price(prices[1])}"
    else:
        unit = "/".join(filter(None, map(str.strip, words.PER.pattern.split(line.unit))))
        prices = [
            Rate(name, "usage" if line.metered else "addon", amount, line.currency, unit) for amount in (was, now)
        ]
        kind = "rate_increased" if rose else "rate_decreased"
        said = f"{format_rate_amount(prices[0])} to {format_rate(prices[1])}"
    summary = f"{'raised' if rose else 'lowered'} {name} from {said}, {format_percent(percent)}"
    severity: Severity = "major" if rose else "minor"
    return Finding(
        kind, severity, name, summary, _facts([edit]), prices[0], prices[1], percent, checked=tuple(borne_out(*prices))
    )


def _facts(edits: list[Edit]) -> tuple[Fact, ...]:
    gone = [Fact(key, value=line, section="lines") for edit in edits for key, line in edit.old.items()]
    came = [Fact(key, section="lines") for edit in edits for key in edit.new]
    return tuple(fact for facts in (gone, came) for fact in sorted(facts, key=lambda fact: fact.item))


def as_shown(line: PriceLine) -> str:
    return f"{line.name or ', '.join(line.labels[:2])}: {line.text}{' (struck out)' * line.struck}".removeprefix(": ")


def unexplained(edits: list[Edit]) -> Finding:
    old, new = (sorted({as_shown(line) for edit in edits for line in edit[side].values()}) for side in (0, 1))
    subjects = {line.name or "".join(line.labels[:1]) for edit in edits for line in edit.new.values()}
    summary = f"changed {count(max(len(old), len(new)), 'price line')}"
    if len(old) == len(new) == 1:
        summary = f"changed “{shorten(old[0], QUOTED)}” to “{shorten(new[0], QUOTED)}”"
    subject = (len(subjects) == 1 and subjects.pop()) or "Prices"
    return Finding("unexplained_change", "minor", subject, summary, _facts(edits), old, new, review=UNREAD)


def _notices(sides: Sides) -> Iterator[Finding]:
    """A notice that is reworded, and keeps its numbers, is no new one."""
    earlier = [words_in(line.text) for line in sides.old.lines.values() if not line.amounts]
    for key, line in sorted(sides.new.lines.items()):
        if line.amounts or key in sides.old.lines:
            continue
        said = words_in(line.text)
        alike = (other for other in earlier if len(said & other) >= SAME_NOTICE * len(said | other))
        if all(any(map(str.isdigit, said - other)) for other in alike):
            summary, facts = f"posted a notice: “{shorten(line.text, 2 * QUOTED)}”", (Fact(key, section="lines"),)
            yield Finding("unexplained_change", "minor", "Notice", summary, facts, [], [line.text], review=NOTICE)
