"""The list of vendors, and for each one its page, its plans on past dates, its documents and its changes."""

from heapq import nsmallest

from tracker.model.text import fold
from tracker.publish.edition import Vendor
from tracker.publish.pages import changes, documents
from tracker.publish.plan_charts import plan_charts
from tracker.publish.site import Site
from tracker.publish.timeline import by_day

TIMELINE_CHANGES = 60
TIMELINE_CHANGES_EACH = 20  # of one day
OFFERS_SHOWN = 50


def write(site: Site) -> None:
    site.page("vendors/", "vendors/index.html")
    for vendor in site.edition.vendors.values():
        write_vendor(site, vendor)


def write_vendor(site: Site, vendor: Vendor) -> None:
    edition = site.edition
    priced = [source for source in vendor.watching("plans") if edition.history(source).versions]
    versions = {source: found for source in vendor.watching("terms") if (found := documents.versions(edition, source))}
    offers = list(edition.offers(vendor))
    charts = {
        source: [(one.lineage, site.fragment("vendors/chart.html", one=one)) for one in plan_charts(edition, source)]
        for source in priced
    }
    site.page(
        vendor.path,
        "vendors/vendor.html",
        vendor=vendor,
        charts=charts,
        days=by_day(vendor.changes, edition.groups, each=TIMELINE_CHANGES_EACH, most=TIMELINE_CHANGES),
        documents=versions,
        offers=nsmallest(OFFERS_SHOWN, offers, key=lambda entry: fold(entry[2].title)),
        offer_count=len(offers),
    )
    if priced:
        site.page(f"{vendor.path}history/", "vendors/history.html", vendor=vendor, sources=priced)
    documents.write_versions(site, vendor, versions)
    chart_of = {change.id: chart for drawn in charts.values() for lineage, chart in drawn for change in lineage.changes}
    changes.write_changes(site, vendor, [version for found in versions.values() for version in found], chart_of)
