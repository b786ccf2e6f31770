"""The price history of a plan or a rate: a step chart, and each of its steps in words."""

from collections import defaultdict
from decimal import Decimal
from itertools import takewhile
from typing import Any

from msgspec.structs import replace

from tracker.model.lists import group
from tracker.model.value import Value
from tracker.publish.chart import Chart, step_chart
from tracker.publish.coverage import Coverage
from tracker.publish.history import Lineage
from tracker.publish.spans import Span
from tracker.publish.steps import Line, Point, Step, points, steps_of, with_steady_unit


class PriceChart(Value, frozen=True):
    lineage: Lineage[Any]
    chart: Chart
    currency: str | None
    steps: list[Step]  # newest first

    @property
    def overall(self) -> Step | None:
        """Return the whole move of the first line that has moved since the last break."""
        recent = takewhile(lambda step: not step.reason, (step for step in self.steps if step.confirmed))
        moves = group((step for step in recent if step.start), lambda step: step.lines[0][1])
        whole = (replace(steps[0], start=steps[-1].start) for line in self.chart.lines if (steps := moves[line.label]))
        return next((step for step in whole if step.percent), None) if self.lineage.last_move else None


def charts_of(lineage: Lineage[Any], seen: Coverage) -> list[PriceChart]:
    """Return one chart for each currency, with a line for each way to pay, over all the time that its page was seen."""
    if seen.period[0] == seen.period[1]:
        return []  # one reading is no history yet
    spans = with_steady_unit(lineage)
    steps = steps_of(lineage, spans)
    charts = []
    for currency, lines in amount_spans(spans, lineage.latest, steps).items():
        own = [step for step in steps if not step.lines or currency in dict(step.lines)]
        breaks = [(step.after.first, step.reason) for step in own if step.reason and step.confirmed]
        if chart := step_chart(list(lines.items()), seen.period, currency, seen.gaps, breaks):
            charts.append(PriceChart(lineage, chart, currency, own))
    return charts


def amount_spans(
    spans: list[Span[Any]], latest: Any, steps: list[Step]
) -> dict[str | None, dict[str, list[Span[Decimal]]]]:
    """Return the amounts over time, by currency and by the label of their line."""
    found: dict[str | None, dict[str, list[Span[Decimal]]]] = defaultdict(lambda: defaultdict(list))
    previous: dict[Line, Point] = {}
    breaks = {step.after.first for step in steps if step.reason}
    for span in spans:
        lines = points(span.value, latest)
        for (currency, name), point in lines.items():
            found[currency][name].append(
                span.of(point.drawn, joined=(currency, name) in previous and span.first not in breaks)
            )
        previous = lines
    free = [span.of(Decimal(), joined=False) for span in spans if getattr(span.value, "pricing", "") == "free"]
    return {currency: {**lines, "Free": free} for currency, lines in found.items()}
