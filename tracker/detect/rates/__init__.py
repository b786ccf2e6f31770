"""The rates of two readings → what is news. This is a stage of comparing pricing pages, after their plans."""

from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from tracker.detect.rates.listing import came_and_went
from tracker.detect.rates.pairing import Rates, pair_rates
from tracker.model.findings import Comparison, Fact, Finding, Sides
from tracker.model.lists import group
from tracker.model.money import format_percent, percent_change
from tracker.model.rates import Rate, format_rate, format_rate_amount, format_unit, is_watched, measure, unit_price
from tracker.model.text import count

LARGEST_FACTOR = 100  # beyond it, the likelier cause is a change of unit in words that were not understood
SLIPPED = "only the decimal point moved, and the page still gives the old price elsewhere, so it may be a slip"
BINARY_SLACK = Decimal("0.025")  # a TB may be 1,024 GB


def compare(comparison: Comparison, sides: Sides) -> Comparison:
    old, new = sides.old.rates, sides.new.rates
    if old and not sides.old.items:  # plans that can be read at last may have stood there all along
        comparison = replace(comparison, findings=())
    if old == new or (sides.refused and (sides.old.items or sides.policy.rates)):
        return comparison
    pairs = pair_rates(old, new)
    watched: list[Finding] = []
    unwatched: list[Finding] = []
    for move in moves(old, new, pairs):
        # A zero is of whatever kind the price on its other side is.
        wanted = all(is_watched(rate, sides.policy) for rate in (move.old, move.new) if rate.amount)
        (watched if wanted and not sides.refused else unwatched).append(move)
    listed = Comparison() if sides.refused else came_and_went(sides, pairs)
    notes = [
        f"{count(len(unwatched), 'rate')} moved without a report (the page {move.summary})" for move in unwatched[:1]
    ]
    return replace(
        comparison,
        findings=(*comparison.findings, *watched, *listed.findings),
        holds=comparison.holds + listed.holds,
        notes=(*comparison.notes, *(("rates_moved", note) for note in notes)),
    )


def moves(old: Rates, new: Rates, pairs: dict[str, str]) -> Iterator[Finding]:
    """A rate that a page shows in several places under one name is one finding."""
    facts: dict[tuple[str, str, Decimal], list[Fact]] = {}
    same = synonyms([(old[former], new[key]) for key, former in pairs.items()])
    for key, rate in new.items():
        if (former := pairs.get(key)) and has_moved(in_unit_of(old[former], rate, same), rate):
            fact = Fact(key, value=old[former], former="" if former == key else former, section="rates")
            facts.setdefault((rate.name, format_rate(rate), old[former].amount), []).append(fact)
    shown = {(label, unit_price(rate)) for rate in new.values() for label in rate.labels} if facts else set()
    for twins in facts.values():
        rate = new[twins[0].item]
        move = finding(in_unit_of(twins[0].value, rate, same), rate, tuple(twins))
        stays = any((label, unit_price(move.old)) in shown for label in move.new.labels[:1])
        slipped = move.percent in (-99, -90, 900, 9900)
        yield replace(move, review=SLIPPED) if stays and slipped else move


def synonyms(pairs: list[tuple[Rate, Rate]]) -> set[tuple[str, str]]:
    """Return the units that were only reworded: they look unlike, yet half of their rates have kept their amounts."""
    unlike = ((old, new) for old, new in pairs if old.amount and measure(old.unit)[1] != measure(new.unit)[1])
    edits = group(unlike, lambda pair: (pair[0].unit, pair[1].unit))
    return {units for units, some in edits.items() if 2 * sum(a.amount == b.amount for a, b in some) >= len(some)}


def in_unit_of(old: Rate, new: Rate, same: set[tuple[str, str]]) -> Rate:
    return replace(old, unit=new.unit) if (old.unit, new.unit) in same else old


def has_moved(old: Rate, new: Rate) -> bool:
    """Only like is compared with like, though a zero is a zero in any unit."""
    (was, old_unit), (now, new_unit) = unit_price(old), unit_price(new)
    if not was or not now or was == now:
        return was != now
    return old_unit == new_unit and max(was, now) <= LARGEST_FACTOR * min(was, now) and not is_rounding(old, new)


def is_rounding(old: Rate, new: Rate) -> bool:
    """Say whether one amount is the other in another unit, such as the second for the hour, as nearly as shown."""
    fine, coarse = sorted((old, new), key=lambda rate: measure(rate.unit)[0])
    gap = abs(unit_price(coarse)[0] * measure(fine.unit)[0] - fine.amount)
    if ("TB" in old.unit) != ("TB" in new.unit):
        return gap <= fine.amount * BINARY_SLACK
    converted = any((span in old.unit) != (span in new.unit) for span in ("minute", "hour"))
    return converted and gap < Decimal(1).scaleb(int(fine.amount.as_tuple().exponent))


def finding(old: Rate, new: Rate, facts: tuple[Fact, ...]) -> Finding:
    was, now = unit_price(old)[0], unit_price(new)[0]
    percent = percent_change(was, now)
    start = format_rate(old) if was and format_unit(old) != format_unit(new) else format_rate_amount(old)
    change = f"{new.name} from {start} to {format_rate(new)}" + (f", {format_percent(percent)}" if percent else "")
    if now > was:
        return Finding("rate_increased", "major", new.name, f"raised {change}", facts, old, new, percent)
    return Finding("rate_decreased", "minor", new.name, f"cut {change}", facts, old, new, percent)
