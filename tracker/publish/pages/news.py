"""The home page, and the archive of each month."""

from calendar import monthrange
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from tracker.model.change_types import MOVES
from tracker.model.changes import Change
from tracker.model.lists import batches, group
from tracker.model.value import Value, canonical
from tracker.publish.chart import Chart
from tracker.publish.edition import Edition
from tracker.publish.price_charts import charts_of
from tracker.publish.site import Site
from tracker.publish.timeline import by_day, day_of, month_of

HOME_CHANGES = 30
HOME_CHANGES_EACH = 4  # of one vendor on one day
HOME_PENDING = 10
HOME_PRICE_LISTS = 24  # today's prices fill the page while there is little news
LITTLE_NEWS = 8
MOVERS = 5
MOVERS_WITHIN = timedelta(days=365)
PAGE_SIZE = 300
FACETS = ("vendor", "kind", "type", "severity", "status")


class Month(Value, frozen=True):
    first: date
    changes: list[Change]  # newest first

    @property
    def last(self) -> date:
        return self.first.replace(day=monthrange(self.first.year, self.first.month)[1])

    @property
    def path(self) -> str:
        return f"archive/{self.first:%Y-%m}/"

    @property
    def pages(self) -> dict[str, list[Change]]:
        pages = batches(self.changes, PAGE_SIZE)
        return {self.path + (f"{number}/" if number > 1 else ""): changes for number, changes in pages.items()}

    @property
    def confirmed(self) -> Counter[str]:
        return Counter(change.type for change in self.changes if change.status == "confirmed")


def write(site: Site) -> None:
    edition = site.edition
    months = [Month(*month) for month in group(edition.changes, month_of).items()]
    shared: dict[str, Any] = {"months": months, "types": sorted({change.type for change in edition.changes})}
    # What came and went without ever being reported is left to the archive.
    news = [change for change in edition.changes if change.confirmation]
    pending = [change for change in edition.changes if change.status == "pending"]
    site.page(
        "",
        "news/home.html",
        days=by_day(news, edition.groups, each=HOME_CHANGES_EACH, most=HOME_CHANGES),
        pending=len(pending),
        pending_days=by_day(pending, edition.groups, each=HOME_CHANGES_EACH, most=HOME_PENDING),
        movers=[(change, chart_of(edition, change)) for change in movers(edition)],
        priced=[id for id in edition.prices if id in edition.watched][:HOME_PRICE_LISTS]
        if len(news) < LITTLE_NEWS
        else [],
        **shared,
    )
    site.page("archive/", "news/archive.html", **shared)
    for month in months:
        pages = month.pages
        for path, changes in pages.items():
            days = by_day(changes, edition.groups)
            site.page(path, "news/month.html", month=month, pages=list(pages), days=days, **shared)
    index = [contents(path, changes) for month in months for path, changes in month.pages.items()]
    site.output.write("archive/pages.json", canonical(index))


def movers(edition: Edition) -> list[Change]:
    """Return the steepest confirmed moves of plans' prices and of rates lately, one for each vendor."""
    moves = [
        change
        for change in edition.changes
        if change.kind == "plans" and change.type in MOVES and change.status == "confirmed" and change.percent
        if edition.time and edition.time - change.first_seen <= MOVERS_WITHIN and not change.backfilled
    ]
    moves.sort(key=lambda change: -abs(change.percent or Decimal()))
    return [steepest for steepest, *_ in group(moves, lambda change: change.vendor).values()][:MOVERS]


def chart_of(edition: Edition, change: Change) -> Chart | None:
    source = edition.sources[change.source].source
    history = edition.history(source, "rates" if change.section else "items")
    own = (lineage for lineage in history.lineages if change in lineage.charted)
    charts = (one for lineage in own for one in charts_of(lineage, edition.coverage(source)))
    return next((one.chart for one in charts if one.currency == change.new["currency"]), None)


def contents(path: str, changes: Sequence[Change]) -> dict[str, object]:
    """Say what a page holds, so that filters.js fetches only those that can match."""
    facets = {name: sorted({getattr(change, name) for change in changes}) for name in FACETS}
    return {"path": path, "from": day_of(changes[-1]), "to": day_of(changes[0]), **facets}
