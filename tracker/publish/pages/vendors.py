"""The list of vendors, and for each one its page, its plans on past dates, its documents and its changes."""

from collections.abc import Sequence
from heapq import nsmallest
from itertools import chain
from typing import Any

from markupsafe import Markup

from tracker.model.change_types import MOVES
from tracker.model.rates import Rate
from tracker.model.text import fold
from tracker.publish.edition import Vendor
from tracker.publish.history import Lineage
from tracker.publish.pages import changes, documents, stored
from tracker.publish.price_charts import charts_of
from tracker.publish.site import Site
from tracker.publish.timeline import Day, by_day, day_of, with_notes

TIMELINE_CHANGES = 60
TIMELINE_CHANGES_EACH = 20  # of one day
OFFERS_SHOWN = 50
RATE_CHARTS = 6  # on the vendor's page; the others are on the pages of their changes


def write(site: Site, vendors: Sequence[Vendor]) -> None:
    for vendor in vendors:
        write_vendor(site, vendor)


def write_linked(site: Site) -> None:
    """Write the files that the pages so far link to, unless they are there already."""
    site.proofs.copy(site.output)
    stored.write_sheets(site)


def write_vendor(site: Site, vendor: Vendor) -> None:
    edition = site.edition
    priced = [source for source in vendor.watching("plans") if edition.coverage(source).spans]
    versions = {source: found for source in vendor.watching("terms") if (found := documents.versions(edition, source))}
    offers = edition.offers[vendor.id]
    plans = {source: drawn(site, edition.history(source, "items").lineages) for source in priced}
    rates = {source: drawn(site, moved_rates(edition.history(source, "rates").lineages)) for source in priced}
    days = by_day(vendor.changes, edition.groups, each=TIMELINE_CHANGES_EACH, most=TIMELINE_CHANGES)
    site.page(
        vendor.path,
        "vendors/vendor.html",
        vendor=vendor,
        charts={source: plans[source] + rates[source][:RATE_CHARTS] for source in priced},
        checking=edition.being_checked(vendor),
        days=with_notes(days, edition.runs.notes[vendor.id]),
        cut_short=is_cut_short(days, vendor),
        documents=versions,
        offers=nsmallest(OFFERS_SHOWN, offers, key=lambda entry: fold(entry[1].name)),
        offer_count=len(offers),
    )
    if priced:
        site.page(f"{vendor.path}history/", "vendors/history.html", vendor=vendor, sources=priced)
    documents.write_versions(site, vendor, versions)
    chart_of = {c.id: chart for lineage, chart in chain(*plans.values(), *rates.values()) for c in lineage.charted}
    changes.write_changes(site, vendor, chart_of)


def is_cut_short(days: list[Day], vendor: Vendor) -> bool:
    return bool(days) and (days[-1].date > day_of(vendor.changes[-1]) or any(day.stories[0].left_out for day in days))


def moved_rates(rates: list[Lineage[Rate]]) -> list[Lineage[Rate]]:
    """Return the rates that need a chart, the one with the latest change first. Most of a large table never move."""
    moved = (rate for rate in rates if any(change.type in MOVES for change in rate.changes))
    return sorted(moved, key=lambda rate: rate.changes[-1].first_seen, reverse=True)


def drawn(site: Site, lineages: list[Lineage[Any]]) -> list[tuple[Lineage[Any], str]]:
    """Return each one's chart, or its charts where it has had several currencies."""
    found = ((lineage, charts_of(lineage, site.edition.coverage(lineage.source))) for lineage in lineages)
    return [(lineage, Markup(site.render("vendors/chart.html", charts=charts))) for lineage, charts in found if charts]
