"""The list of vendors, and for each one its page, its plans on past dates, its documents and its changes."""

from collections import defaultdict
from datetime import datetime
from decimal import Decimal
from functools import cache
from heapq import nsmallest

from tracker.model.money import Price, percent_change
from tracker.model.runs import Source
from tracker.model.text import fold
from tracker.model.value import Value
from tracker.publish.chart import Chart, Period, Series, Step, step_chart
from tracker.publish.edition import Edition, Vendor
from tracker.publish.history import Lineage
from tracker.publish.pages import changes, documents
from tracker.publish.plans import TERM_LABELS, Term, comparable, list_prices
from tracker.publish.site import Site
from tracker.publish.timeline import by_day

TIMELINE_CHANGES = 60
TIMELINE_CHANGES_EACH = 20  # of one day
OFFERS_SHOWN = 50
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


def write(site: Site) -> None:
    site.page("vendors/", "vendors/index.html")
    for vendor in site.edition.vendors.values():
        write_vendor(site, vendor)


def write_vendor(site: Site, vendor: Vendor) -> None:
    edition = site.edition
    priced = [state.source for state in vendor.watching("plans") if edition.history(state.source).eras]
    versions = {state.source: documents.versions(edition, state.source) for state in vendor.watching("terms")}
    offers = [
        (state.source, offer, key)
        for state in vendor.watching("offers")
        for key, offer in edition.reported(state.source, "offers").items()
    ]
    charts = {
        source: [(one.lineage, site.fragment("vendors/chart.html", one=one)) for one in plan_charts(edition, source)]
        for source in priced
    }
    site.page(
        vendor.path,
        "vendors/vendor.html",
        vendor=vendor,
        charts=charts,
        days=by_day(vendor.changes, each=TIMELINE_CHANGES_EACH, most=TIMELINE_CHANGES),
        documents={source: found for source, found in versions.items() if found},
        offers=nsmallest(OFFERS_SHOWN, offers, key=lambda entry: fold(entry[1].title)),
        offer_count=len(offers),
    )
    if priced:
        card = cache(site.macro("parts/plans.html", "plan_card"))  # most plans stay the same from one era to the next
        site.page(f"{vendor.path}history/", "vendors/history.html", vendor=vendor, sources=priced, plan_card=card)
    documents.write_versions(site, vendor, versions)
    chart_of = {change.id: chart for drawn in charts.values() for lineage, chart in drawn for change in lineage.changes}
    changes.write_changes(site, vendor, [version for found in versions.values() for version in found], chart_of)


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
