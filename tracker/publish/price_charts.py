"""The price history of a plan or a rate as a step chart."""

from collections import defaultdict
from decimal import Decimal
from typing import Any

from tracker.model.items import Plan
from tracker.model.money import percent_change
from tracker.model.rates import Rate, format_unit
from tracker.model.value import Value
from tracker.publish.chart import Chart, step_chart
from tracker.publish.coverage import Coverage
from tracker.publish.history import Lineage
from tracker.publish.plans import TERM_LABELS, amounts_by_term, in_unit_of
from tracker.publish.spans import Span

PLAN_LINES: dict[str, str] = {
    term: label + (", per month" if term in ("quarterly", "annual") else "") for term, label in TERM_LABELS.items()
}


class PriceChart(Value, frozen=True):
    lineage: Lineage[Any]
    chart: Chart
    currency: str | None
    amounts: list[Span[Decimal]]  # the settled ones of its first line

    @property
    def percent(self) -> Decimal | None:
        if not self.amounts or not self.lineage.last_move:
            return None
        return percent_change(self.amounts[0].value, self.amounts[-1].value)


def charts_of(lineage: Lineage[Any], seen: Coverage) -> list[PriceChart]:
    """Return one chart for each currency, with a line for each way to pay, over all the time that its page was seen."""
    if seen.period[0] == seen.period[1]:
        return []  # one reading is no history yet
    charts = []
    for currency, lines in amount_spans(lineage).items():
        labels = [label for label in PLAN_LINES.values() if label in lines] or list(lines)
        if chart := step_chart([(label, lines[label]) for label in labels], seen.period, currency, seen.gaps):
            settled = [one for one in lines[labels[0]] if one.standing != "unsettled"]
            charts.append(PriceChart(lineage, chart, currency, settled))
    return charts


def amount_spans(lineage: Lineage[Any]) -> dict[str | None, dict[str, list[Span[Decimal]]]]:
    """Return the amounts over time, by currency and by the label of their line."""
    spans: dict[str | None, dict[str, list[Span[Decimal]]]] = defaultdict(lambda: defaultdict(list))
    previous: dict[tuple[str | None, str], Decimal] = {}
    for span in lineage.spans:
        amounts = points(span.value, lineage.latest)
        for (currency, label), amount in amounts.items():
            spans[currency][label].append(span.of(amount, joined=(currency, label) in previous))
        previous = amounts
    return spans


def points(cost: Plan | Rate, latest: Any) -> dict[tuple[str | None, str], Decimal]:
    """A rate is drawn in its latest unit, so that $0.002 per 1K tokens and $2 per 1M are one line."""
    if isinstance(cost, Rate):
        amount = in_unit_of(latest, cost)
        return {} if amount is None else {(cost.currency, f"Price{format_unit(latest)}"): amount}
    prices = amounts_by_term(cost) if cost.pricing == "fixed" else {}
    return {(currency, PLAN_LINES[term]): amount for (currency, term), amount in prices.items()}
