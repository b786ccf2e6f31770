"""Writing the products' part of the site. An archive without offers has none."""

from datetime import datetime, timedelta
from itertools import chain

from msgspec.structs import replace

from tracker.model.lists import batches
from tracker.model.news import bulletins
from tracker.products.compare import Product, compare_with_rivals
from tracker.publish.api import write_json
from tracker.publish.chart import Chart, step_chart
from tracker.publish.feeds import Feed, write_feed
from tracker.publish.products import data
from tracker.publish.products.directory import Directory, ProductList
from tracker.publish.products.history import OfferHistory, offer_histories
from tracker.publish.site import Site

CHARTED = timedelta(days=90)
PER_PAGE = 100
MOST_ROWS = 1000  # of the owner's table; its CSV has all
MOST_DAYS = 120  # rows of older history; the JSON has all
MOST_CHANGES = 15


def write(site: Site, directory: Directory) -> None:
    """This goes before the other pages, since it adds to their menu and gives them `directory` to link with."""
    site.templates.globals["directory"] = directory
    if not directory.products:
        return
    site.menu["products/"] = "Products"
    past = offer_histories(site.edition, chain.from_iterable(product.members for product in directory.paged.values()))
    for product in directory.paged.values():
        write_product(site, directory, product, {id: past[id] for id in sorted(product.members) if id in past})
    for former, id in directory.merged.items():
        if heir := directory.paged.get(id):
            site.page(f"products/{former}/", "products/moved.html", listed=False, canonical=f"products/{id}/", to=heir)
    for category in (directory.everything, *directory.categories):
        write_list(site, category)
    data.write_lists(site, directory)
    if directory.mine:
        gaps = compare_with_rivals(directory.products, directory.mine)
        site.page("products/mine/", "products/mine.html", rows=gaps, most=MOST_ROWS)
        data.write_gaps(site, directory, gaps)


def write_product(site: Site, directory: Directory, product: Product, past: dict[str, OfferHistory]) -> None:
    assert site.edition.time
    path, start = f"products/{product.id}/", site.edition.time - CHARTED
    record = data.product_record(directory, product, past)
    name = record.product.name or "A product that is no longer listed"
    changes = {change.id: change for one in past.values() for change in one.changes}.values()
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


def charts(site: Site, past: list[OfferHistory], main: str | None, start: datetime) -> list[tuple[str | None, Chart]]:
    """Return a chart for each currency, with a line for each offer."""
    assert site.edition.time
    found = []
    for currency in sorted({code for one in past for code in one.prices}, key=lambda c: (c != main, c or "")):
        series = [(label, one.prices.get(currency, [])) for label, one in zip(labels(site, past), past, strict=True)]
        began = min(steps[0].first for _, steps in series if steps)
        period = (max(start, began), site.edition.time)
        if began < site.edition.time and (chart := step_chart(series, period, currency)):  # one reading is no history
            found.append((currency, chart))
    return found


def labels(site: Site, past: list[OfferHistory]) -> list[str]:
    """Name each offer by its shop. Several of one shop are told apart by their sellers, or are numbered."""
    names = [site.edition.vendors[one.source.vendor].name for one in past]
    return [
        name if names.count(name) == 1 else f"{name} ({one.latest.seller or names[: n + 1].count(name)})"
        for n, (name, one) in enumerate(zip(names, past, strict=True))
    ]


def write_list(site: Site, category: ProductList) -> None:
    pages = batches(category.products, PER_PAGE) or {1: []}
    paths = [category.path + (f"page/{number}/" if number > 1 else "") for number in pages]
    for number, products in enumerate(pages.values()):
        site.page(paths[number], "products/list.html", category=category, products=products, paths=paths, number=number)
