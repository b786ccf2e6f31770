"""Writing the products' part of the site. An archive without offers has none."""

from collections import Counter
from datetime import datetime, timedelta
from itertools import chain

from msgspec.structs import replace

from tracker.archive.products import Product, compare_with_rivals
from tracker.model.news import bulletins
from tracker.publish.api import write_json
from tracker.publish.chart import Chart, Series, step_chart
from tracker.publish.feeds import Feed, write_feed
from tracker.publish.products import data
from tracker.publish.products.history import Trail, trails
from tracker.publish.products.shelf import Aisle, Shelf
from tracker.publish.site import Site

CHARTED = timedelta(days=90)
PER_PAGE = 100
MOST_ROWS = 1000  # of the owner's table; its CSV has all
MOST_DAYS = 120  # rows of older history; the JSON has all
MOST_CHANGES = 15


def write(site: Site) -> None:
    """This goes before the other pages, since it adds to their menu and gives them `shelf` to link with."""
    site.templates.globals["shelf"] = shelf = Shelf(site.edition)
    if not shelf.products:
        return
    site.menu["products/"] = "Products"
    past = trails(site.edition, chain.from_iterable(product.members for product in shelf.paged.values()))
    for product in shelf.paged.values():
        write_product(site, shelf, product, {id: past[id] for id in sorted(product.members) if id in past})
    for former, id in shelf.merged.items():
        if heir := shelf.paged.get(id):
            site.page(f"products/{former}/", "products/moved.html", listed=False, canonical=shelf.path(heir), to=heir)
    for aisle in (shelf.everything, *shelf.aisles):
        write_aisle(site, aisle)
    data.write_lists(site, shelf)
    if shelf.mine:
        standings = compare_with_rivals(shelf.products, shelf.mine)
        site.page("products/mine/", "products/mine.html", standings=standings, most=MOST_ROWS)
        data.write_standings(site, shelf, standings)


def write_product(site: Site, shelf: Shelf, product: Product, past: dict[str, Trail]) -> None:
    assert site.edition.time
    path, start = f"products/{product.id}/", site.edition.time - CHARTED
    record = data.product_record(shelf, product, past)
    name = record.product.name or "A product that is no longer listed"
    changes = {change.id: change for trail in past.values() for change in trail.changes}.values()
    older = [replace(row, last=min(row.last, start.date())) for row in record.daily if row.first <= start.date()]
    site.page(
        path,
        "products/product.html",
        product=product,
        title=name,
        currency=record.product.currency,
        lowest=record.lowest_seen,
        charts=charts(site, list(past.values()), record.product.currency, start),
        older=older[::-1],
        most_days=MOST_DAYS,
        changes=sorted(changes, key=lambda change: (change.first_seen, change.id), reverse=True)[:MOST_CHANGES],
    )
    feed = Feed(path, name, f"Confirmed changes to {name}, in every shop.", path, excerpt=True)
    write_feed(site, feed, bulletins(changes))
    write_json(site, f"products/{product.id}.json", record)


def charts(site: Site, past: list[Trail], main: str | None, start: datetime) -> list[tuple[str | None, Chart]]:
    """Return a chart for each currency, with a line for each shop."""
    assert site.edition.time
    names = [site.edition.vendors[trail.source.vendor].name for trail in past]
    counts = Counter(names)
    labels = [
        name if counts[name] == 1 else f"{name} ({trail.latest.seller or names[: n + 1].count(name)})"
        for n, (name, trail) in enumerate(zip(names, past, strict=True))
    ]
    found = []
    for currency in sorted({code for trail in past for code in trail.steps}, key=lambda c: (c != main, c or "")):
        series = [Series(label, trail.steps.get(currency, ())) for label, trail in zip(labels, past, strict=True)]
        began = min(one.steps[0].first for one in series if one.steps)
        period = (max(start, began), site.edition.time)
        if began < site.edition.time and (chart := step_chart(series, period, currency)):  # one reading is no history
            found.append((currency, chart))
    return found


def write_aisle(site: Site, aisle: Aisle) -> None:
    starts = range(0, len(aisle.products) or 1, PER_PAGE)
    paths = [aisle.path, *(f"{aisle.path}page/{number}/" for number in range(2, len(starts) + 1))]
    for number, start in enumerate(starts):
        products = aisle.products[start : start + PER_PAGE]
        site.page(paths[number], "products/list.html", aisle=aisle, products=products, paths=paths, number=number)
