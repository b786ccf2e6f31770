"""What happened to the way a plan counts its seats."""

from collections.abc import Iterator, Sequence

from tracker.detect.plans.pairing import Pair, headline
from tracker.model.findings import Finding, Hold
from tracker.model.money import format_amount, format_term
from tracker.model.text import count


def compare_seats(pair: Pair, found: Sequence[Finding]) -> Iterator[Finding | Hold]:
    """Report the changes to seats that the plan's other findings do not already cover."""
    old, new, name = pair.old, pair.new, pair.new.name
    if not old.pricing == new.pricing == "fixed":
        return
    covered = {fact.field for finding in found for fact in finding.facts}
    if old.per_seat != new.per_seat and "per_seat" not in covered:
        summary = f"now charges for {name} per seat" if new.per_seat else f"no longer charges for {name} per seat"
        yield seats_changed(pair, "per_seat", summary, worse=new.per_seat)
    for field in ("min_seats", "included_seats"):
        if getattr(old, field) is not None and getattr(new, field) is None:
            yield Hold(pair.restoring(field), "unseen")
    yield from minimum_moved(pair)
    before, after = old.included_seats, new.included_seats
    if before and after and before != after and "included_seats" not in covered:
        summary = f"{'cut' if after < before else 'raised'} the seats included in {name} from {before:,} to {after:,}"
        yield seats_changed(pair, "included_seats", summary, worse=after < before)


def seats_changed(pair: Pair, field: str, summary: str, *, worse: bool) -> Finding:
    old, new = ({field: getattr(plan, field)} for plan in (pair.old, pair.new))
    facts = (pair.restoring(field),)
    return Finding("seats_changed", "major" if worse else "minor", pair.new.name, summary, facts, old, new)


def minimum_moved(pair: Pair) -> Iterator[Finding]:
    before, after, name = pair.old.min_seats, pair.new.min_seats, pair.new.name
    if after is None or after == (before or 1):
        return
    if before is None:
        summary = f"set a minimum of {count(after, 'seat')} for {name}"
    else:
        summary = f"{'raised' if after > before else 'lowered'} the minimum for {name} from {before:,} to "
        summary += count(after, "seat")
    if pair.new.per_seat and (price := headline(pair.new)) and price in pair.old.prices:  # a new one may be held
        summary += f", so it costs at least {format_amount(price.amount * after, price.currency)}{format_term(price)}"
    yield seats_changed(pair, "min_seats", summary, worse=after > (before or 1))
