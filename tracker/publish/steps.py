"""What each line of a price chart stands at, and each move or break between its points, in words."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, pairwise
from typing import Any

from msgspec.structs import replace

from tracker.model.change_types import Trait, types_with
from tracker.model.cost import list_prices
from tracker.model.items import Plan
from tracker.model.money import format_price, percent_change
from tracker.model.rates import Rate, format_rate, format_unit, unit_price
from tracker.model.value import Value
from tracker.publish.history import REPRICINGS, TESTS, Lineage, repriced
from tracker.publish.plans import TERM_LABELS, comparable, in_unit_of, ordered_prices
from tracker.publish.spans import Span
from tracker.publish.wording import label

Line = tuple[str | None, str]  # a currency, and the label that says what is paid for
NOT_COMPARED = "Not compared"
DELISTINGS = types_with(Trait.REMOVAL) & types_with(Trait.WITHDRAWAL)
PRICELESS = {"free": "Free", "contact": "Contact sales", "usage": "By usage", "fixed": "No price shown"}


class Point(Value, frozen=True):
    drawn: Decimal
    exact: Decimal  # by the month or for a single unit, and not rounded
    text: str


class Step(Value, frozen=True):
    """A move of one line, or else a break: the amounts on its two sides cannot be compared, and `reason` says why."""

    after: Span[str]
    before: str
    lines: Sequence[Line]
    reason: str = ""
    start: Span[Point] | None = None  # of a move, as is its `end`
    end: Decimal = Decimal()

    @property
    def confirmed(self) -> bool:
        return self.after.standing != "unsettled"

    @property
    def text(self) -> str:
        """Return `$12 → $15 a month`, with the words that both sides end in said once."""
        (amount, _, rest), ending = self.before.partition(" "), self.after.value.partition(" ")[2]
        return f"{amount if self.start and rest == ending else self.before} → {self.after.value}"

    @property
    def percent(self) -> Decimal | None:
        return percent_change(self.start.value.exact, self.end) if self.start else None


def steps_of(lineage: Lineage[Any], spans: list[Span[Any]]) -> list[Step]:
    """Return the steps, newest first."""
    steps = [*absences(lineage, spans), *moves_and_breaks(lineage, spans)]
    return sorted(steps, key=lambda step: step.after.first, reverse=True)


def points(cost: Plan | Rate, latest: Any) -> dict[Line, Point]:
    """A rate is drawn in its latest unit, so that $0.002 per 1K tokens and $2 per 1M are one line."""
    if isinstance(cost, Rate):
        amount, line = in_unit_of(latest, cost), (cost.currency, f"Price{format_unit(latest)}")
        return {} if amount is None else {line: Point(amount, unit_price(cost)[0], format_rate(cost))}
    found = {}
    for (currency, term), price in list_prices(cost).items() if cost.pricing == "fixed" else ():
        unit = " per seat" * cost.per_seat + " per month" * (term in ("quarterly", "annual"))
        point = Point(comparable(price), price.monthly or price.amount, format_price(price))
        found[currency, TERM_LABELS[term] + (unit and f",{unit}")] = point
    return found


def with_steady_unit(lineage: Lineage[Any]) -> list[Span[Any]]:
    """A page may stop or start saying "per seat" with no change of price and no report. Its later word stands."""
    spans = lineage.spans[-1:]
    for span in reversed(lineage.spans[:-1]):
        old, later = span.value, spans[-1]
        flipped = isinstance(old, Plan) and old.per_seat != later.value.per_seat and old.pricing == later.value.pricing
        quiet = flipped and not repriced(old, later.value) and not reported(lineage, span, later)
        spans.append(replace(span, value=replace(old, per_seat=not old.per_seat)) if quiet else span)
    return spans[::-1]


def reported(lineage: Lineage[Any], before: Span[Any], after: Span[Any]) -> str:
    """Return the name of the change that led from one cost to the next, if there is one."""
    told = (c for c in lineage.charted if c.type in REPRICINGS - TESTS and c.status in ("confirmed", "pending"))
    return next((label(c.type) for c in told if before.last < c.first_seen <= after.last), "")


def moves_and_breaks(lineage: Lineage[Any], spans: list[Span[Any]]) -> Iterator[Step]:
    """Tell of what is settled, and of a last step that still waits to be confirmed."""
    waits = any(change.status == "pending" for change in lineage.reports)
    told = [span for span in spans if span.standing != "unsettled" or (waits and span is spans[-1])]
    start = 0
    for position, (before, after) in enumerate(pairwise(told), 1):
        if reason := break_between(lineage, before, after):
            yield from moves(told[start:position], lineage.latest)
            lines = [line for span in (before, after) for line in points(span.value, lineage.latest)]
            yield Step(after.of(in_words(after.value)), in_words(before.value), lines, reason)
            start = position
    yield from moves(told[start:], lineage.latest)


def break_between(lineage: Lineage[Any], before: Span[Any], after: Span[Any]) -> str:
    """Say why two costs cannot be compared, if they cannot."""
    old, new = (points(span.value, lineage.latest) for span in (before, after))
    if (old or new) and old.keys().isdisjoint(new):
        converted = old and new and dict(old.keys()).keys().isdisjoint(dict(new.keys()))
        return "Another currency" if converted else reported(lineage, before, after) or NOT_COMPARED
    told = not repriced(before.value, after.value) or reported(lineage, before, after)
    # A move with no report is either too small for one, or a new baseline, as when a page begins to include tax.
    return "" if told or (after.joined and largest_move(old, new) < lineage.source.policy.min_percent) else NOT_COMPARED


def largest_move(old: dict[Line, Point], new: dict[Line, Point]) -> Decimal:
    percents = (percent_change(old[line].exact, new[line].exact) for line in old.keys() & new.keys())
    return max((abs(percent) for percent in percents if percent), default=Decimal())


def moves(spans: list[Span[Any]], latest: Any) -> Iterator[Step]:
    """Tell of each line between two breaks. A toggle may hide one for a while, which is no step."""
    lines: dict[Line, list[Span[Point]]] = defaultdict(list)
    for span in spans:
        for line, point in points(span.value, latest).items():
            lines[line].append(span.of(point))
    for line, seen in lines.items():
        firsts = (next(same) for _, same in groupby(seen, lambda span: span.value.exact))
        for start, end in pairwise(firsts):
            yield Step(end.of(end.value.text), start.value.text, [line], "", start, end.value.exact)
        if without := next((span for span in spans if span.first > seen[-1].last), None):
            yield Step(without.of("no longer seen"), seen[-1].value.text, [line])


def absences(lineage: Lineage[Any], spans: list[Span[Any]]) -> Iterator[Step]:
    """Tell of each confirmed removal, and of the return after it."""
    settled = [span for span in spans if span.standing != "unsettled"]
    for change in (c for c in lineage.changes if c.type in DELISTINGS and c.status == "confirmed"):
        position = bisect_right(settled, change.first_seen, key=lambda span: span.first)
        for span in settled[:position][-1:]:
            yield Step(
                Span(change.first_seen, change.first_seen, "not listed"), in_words(span.value), (), label(change.type)
            )
        for span in settled[position:][:1]:
            yield Step(span.of(in_words(span.value)), "not listed", (), "Listed again")


def in_words(cost: Plan | Rate) -> str:
    if isinstance(cost, Rate):
        return format_rate(cost)
    if cost.pricing == "fixed" and cost.prices:
        return format_price(ordered_prices(cost)[0]) + " per seat" * cost.per_seat
    return PRICELESS[cost.pricing]
