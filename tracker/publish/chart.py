"""The geometry of a step chart, which the `step_chart` macro draws.

Positions are percentages of the plot, so that the chart fills any width while its text keeps one size.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from msgspec.structs import replace

from tracker.model.value import Value
from tracker.publish.spans import Period, Span, Standing
from tracker.publish.wording import figure

Series = tuple[str, Sequence[Span[Decimal]]]  # a label, and amounts from the oldest

MOST_TICKS = 4  # on either axis; as many as fit a phone
LEAST_RANGE = Decimal("0.3")  # of the highest price, so that a small move looks small
LEAST_GAP_WIDTH = 0.4
LABEL_WIDTH = 15
REASON_WIDTH = 45
MONTH_STRIDES = (1, 2, 3, 6, 12, 24, 60, 120, 600)
DAY_STRIDES = (1, 2, 4, 7, 14, 21)


class Mark(Value, frozen=True):
    x: float
    y: float
    text: str
    standing: Standing
    label: str  # the amount, where there is room to print it


class Curve(Value, frozen=True):
    label: str
    paths: dict[Standing, str]  # SVG path data
    marks: list[Mark]  # where each amount was first seen


class Chart(Value, frozen=True):
    lines: list[Curve]
    gaps: list[tuple[float, float]]  # left edge and width
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    breaks: list[Mark]  # where the amounts stop being comparable, labelled with the reason

    def shows(self, standing: Standing) -> bool:
        return any(standing in line.paths for line in self.lines)


class Scale(Value, frozen=True):
    start: datetime
    end: datetime
    low: Decimal
    high: Decimal

    def x(self, time: datetime) -> float:
        return round(min(max((time - self.start) / (self.end - self.start), 0), 1) * 100, 2)

    def y(self, amount: Decimal) -> float:
        return round(float((self.high - amount) / (self.high - self.low)) * 100, 2)


def step_chart(
    series: Sequence[Series],
    period: Period,
    currency: str | None,
    gaps: Sequence[Period] = (),
    breaks: Sequence[tuple[datetime, str]] = (),
) -> Chart | None:
    """Lay out series of one currency over a period. Return None where there is nothing to draw."""
    start, end = min(period[0], period[1] - timedelta(days=1)), period[1]
    visible = [(label, [step for step in steps if step.last >= start]) for label, steps in series]
    amounts = [step.value for _, steps in visible for step in steps]
    if not amounts:
        return None
    levels = round_levels(min(amounts), max(amounts))
    scale = Scale(start, end, levels[0], levels[-1])
    return Chart(
        lines=[draw(label, steps, scale, currency) for label, steps in visible if steps],
        gaps=[
            (scale.x(first), round(max(scale.x(last) - scale.x(first), LEAST_GAP_WIDTH), 2))
            for first, last in gaps
            if last > start
        ],
        x_ticks=[(scale.x(time), label) for time, label in round_dates(start, end)],
        y_ticks=[(scale.y(level), figure(level, currency)) for level in levels],
        breaks=uncrowded([Mark(scale.x(time), 0, why, "settled", why) for time, why in sorted(breaks)], REASON_WIDTH),
    )


def draw(label: str, steps: Sequence[Span[Decimal]], scale: Scale, currency: str | None) -> Curve:
    paths: dict[Standing, str] = defaultdict(str)
    marks = []
    for previous, step in zip([None, *steps], steps, strict=False):
        x, y = scale.x(step.first), scale.y(step.value)
        if previous and step.joined:
            standing = "unsettled" if "unsettled" in (previous.standing, step.standing) else previous.standing
            paths[standing] += f"M{scale.x(previous.last)} {scale.y(previous.value)}H{x}V{y}"
        paths[step.standing] += f"M{x} {y}H{scale.x(step.last)}"
        if not previous or previous.value != step.value:
            amount = figure(step.value, currency)
            text = f"{amount}, first seen {step.first.day} {step.first:%b %Y}"
            marks.append(Mark(x, y, text, step.standing, amount if step.standing != "unsettled" else ""))
    return Curve(label, dict(paths), uncrowded(marks, LABEL_WIDTH))


def uncrowded(marks: list[Mark], width: int) -> list[Mark]:
    """Keep the latest label, and each earlier one that has room before the next."""
    kept, edge = [], float("inf")
    for mark in reversed(marks):
        fits = bool(mark.label) and edge - mark.x >= width
        kept.append(mark if fits else replace(mark, label=""))
        edge = min(mark.x, 100 - width) if fits else edge
    return kept[::-1]


def round_levels(low: Decimal, high: Decimal) -> list[Decimal]:
    """Return evenly spaced round amounts that enclose a range, with a little room."""
    room = max((high * LEAST_RANGE - (high - low)) / 2, (high - low) / 20) or Decimal(1)
    low, high = max(low - room, Decimal()), high + room
    unit = Decimal(10) ** ((high - low) / MOST_TICKS).adjusted()
    stride = next(unit * n for n in (1, 2, 5, 10, 20) if high // (unit * n) - low // (unit * n) < MOST_TICKS)
    return [stride * n for n in range(int(low // stride), int(high // stride) + 2)]


def round_dates(start: datetime, end: datetime) -> Iterator[tuple[datetime, str]]:
    """Yield a few days, months or years within a period, each with its label."""
    days = (end - start).days
    if stride := next((stride for stride in DAY_STRIDES if days < stride * MOST_TICKS), None):
        midnight = end.replace(hour=0, minute=0, second=0)
        for day in (midnight - timedelta(days=back) for back in reversed(range(0, days + 1, stride))):
            if day >= start:
                yield day, f"{day.day} {day:%b}"
        return
    months = range(start.year * 12 + start.month, end.year * 12 + end.month)  # counted from 0, so after `start`
    stride = next((stride for stride in MONTH_STRIDES if len(months) <= stride * MOST_TICKS), MONTH_STRIDES[-1])
    for month in months:
        if month % stride == 0:
            first = datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC)
            yield first, f"{first:%Y}" if stride >= 12 else f"{first:%b ’%y}"
