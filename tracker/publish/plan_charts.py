"""Each plan's price history as a step chart."""

from collections import defaultdict
from datetime import datetime
from decimal import Decimal

from tracker.model.money import Price, percent_change
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.publish.chart import Chart, Period, Series, Step, step_chart
from tracker.publish.edition import Edition
from tracker.publish.history import Lineage
from tracker.publish.plans import TERM_LABELS, Term, comparable, list_prices

TERMS = list(TERM_LABELS)


class PlanChart(Value, frozen=True):
    lineage: Lineage
    chart: Chart
    prices: list[tuple[datetime, Price]]  # the settled prices of its main term, and when each was seen

    @property
    def percent(self) -> Decimal | None:
        if not self.prices or not self.lineage.last_move:
            return None
        return percent_change(comparable(self.prices[0][1]), comparable(self.prices[-1][1]))


def plan_charts(edition: Edition, source: Source) -> list[PlanChart]:
    """Chart each plan that has had a price, all over the same period."""
    seen = edition.coverage(source)
    period = seen.period
    if period[0] == period[1]:
        return []  # one reading is no history yet
    return [chart for lineage in edition.history(source).lineages for chart in charts_of(lineage, period, seen.gaps)]


def charts_of(lineage: Lineage, period: Period, gaps: list[Period]) -> list[PlanChart]:
    """Return one chart for each currency, with a line for each way to pay."""
    steps: dict[str | None, dict[Term, list[Step]]] = defaultdict(lambda: defaultdict(list))
    settled: dict[tuple[str | None, Term], list[tuple[datetime, Price]]] = defaultdict(list)
    previous: dict[tuple[str | None, Term], Price] = {}
    for stretch in lineage.stretches:
        prices = list_prices(stretch.plan) if stretch.plan.pricing == "fixed" else {}
        for (currency, term), price in prices.items():
            joined = stretch.joined and (currency, term) in previous
            steps[currency][term].append(Step(stretch.first, stretch.last, comparable(price), stretch.standing, joined))
            if stretch.standing != "unsettled":
                settled[currency, term].append((stretch.first, price))
        previous = prices
    charts = []
    for currency, by_term in steps.items():
        terms = sorted(by_term, key=TERMS.index)
        series = [Series(series_label(term), by_term[term]) for term in terms]
        if chart := step_chart(series, period, currency, gaps):
            charts.append(PlanChart(lineage, chart, settled[currency, terms[0]]))
    return charts


def series_label(term: Term) -> str:
    return TERM_LABELS[term] + (", per month" if term in ("quarterly", "annual") else "")
