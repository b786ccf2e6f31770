"""The static JSON API."""

from collections.abc import Iterator

import msgspec

from tracker.model.changes import Change, Move, Sighting
from tracker.model.cost import BILLED, list_prices, yearly, yearly_rate
from tracker.model.items import Plan
from tracker.model.kinds import KINDS
from tracker.model.lists import batches
from tracker.model.news import sentence
from tracker.model.quotes import CUT, Excerpt
from tracker.model.rates import Rate, is_watched, measure, unit_price
from tracker.model.state import SourceState
from tracker.model.text import slug
from tracker.model.value import pretty, sha256
from tracker.publish import schema
from tracker.publish.edition import Edition, Vendor
from tracker.publish.history import Lineage
from tracker.publish.schedules import past_schedules, schedules_today
from tracker.publish.schema import ROOT
from tracker.publish.site import Site
from tracker.publish.wording import approved, corrections

PAGE_SIZE = 250
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def write_json(site: Site, path: str, document: object) -> None:
    """Write one file of the API. The path is relative to its root."""
    site.output.write(ROOT + path, msgspec.json.encode(document))


def write_schema(site: Site, name: str, shape: type) -> None:
    """Publish the JSON Schema of a document, and list it in the API's index."""
    site.schemas[name] = f"{ROOT}schemas/{name}.json"
    site.output.write(site.schemas[name], pretty({"$schema": DIALECT, **msgspec.json.schema(shape)}))


def write_api(site: Site) -> None:
    edition = site.edition
    vendors = [vendor_info(edition, vendor) for vendor in edition.vendors.values()]
    write_json(site, "vendors.json", schema.VendorList(edition.time, vendors))
    write_json(site, "plans.json", schema.PlanList(edition.time, list(plans_today(edition))))
    write_json(site, "rates.json", schema.RateList(edition.time, list(rates_today(edition))))
    changes = {change.id: change_info(edition, change) for change in edition.changes}
    for vendor in edition.vendors.values():
        write_json(site, f"vendors/{vendor.id}.json", vendor_record(edition, vendor, changes))
    for name, shape in schema.DOCUMENTS.items():
        write_schema(site, name, shape)
    log = [schema.LogEntry(cursor, move, changes[id]) for cursor, move, id in change_log(edition)]
    pages = write_log(site, log)
    index = schema.Index(
        version=schema.VERSION,
        as_of=edition.time,
        heads=edition.state.heads,
        vendors=f"{ROOT}vendors.json",
        plans=f"{ROOT}plans.json",
        rates=f"{ROOT}rates.json",
        page_size=PAGE_SIZE,
        change_pages=pages,
        cursor=log[-1].cursor if log else None,
        schemas=site.schemas,
    )
    write_json(site, "index.json", index)


def change_log(edition: Edition) -> Iterator[tuple[str, Move, str]]:
    """Yield every move of every change with its cursor and the change's id, in the order of the runs.

    New runs only append. A git merge can put runs in the middle; the cursors after them then differ, which is how a
    client knows to read again. A change that was held enters with its approval, so that this too only appends.
    """
    moves = [
        (edition.runs.order[move.run], c.id, step, c)
        for c in edition.changes
        for step, move in enumerate(c.history)
        if not (c.was_held and move.status == "pending")
    ]
    chain = ""
    for position, (_, id, step, change) in enumerate(sorted(moves, key=lambda entry: entry[:3]), 1):
        move = change.history[step]
        chain = sha256(f"{chain} {id} {move.status} {move.run}".encode())[:12]
        yield f"{position}-{chain}", move, id


def write_log(site: Site, log: list[schema.LogEntry]) -> list[str]:
    """Write the log in pages, numbered from the oldest so that an entry stays on its page. Return their paths."""
    pages = batches(log, PAGE_SIZE) or {1: []}
    for number, entries in pages.items():
        following = f"{ROOT}changes/{number + 1}.json" if number + 1 in pages else None
        write_json(site, f"changes/{number}.json", schema.ChangePage(entries, following))
    return [f"{ROOT}changes/{number}.json" for number in pages]


def change_info(edition: Edition, change: Change) -> schema.ChangeInfo:
    quote = edition.quotes.public(change)
    own = {
        "quote": schema.QuoteInfo(excerpt_info(quote.before, change.before), excerpt_info(quote.after, change.after)),
        "page": f"changes/{change.id}/",
        "sentence": sentence(edition.vendors[change.vendor].name, change),
        "checked": change.checked or (),
        "approved": approved(change),
        "note": change.note or None,
        "corrected": max((time for time, _ in corrections(change)), default=None),
    }
    fields = {name: own[name] if name in own else getattr(change, name) for name in schema.ChangeInfo.__struct_fields__}
    return schema.ChangeInfo(**fields)  # type: ignore[arg-type]


def excerpt_info(excerpt: Excerpt, seen: Sighting) -> schema.ExcerptInfo:
    return schema.ExcerptInfo(seen.fetched, [line.split(CUT) for line in excerpt.lines])


def vendor_info(edition: Edition, vendor: Vendor) -> schema.VendorInfo:
    counts = len(edition.lineages(vendor)), len(edition.lineages(vendor, section="rates"))
    comparison = f"{ROOT}compare/{slug(vendor.category)}.json" if slug(vendor.category) in edition.compared else None
    names, data = (vendor.id, vendor.name, vendor.category), f"{ROOT}vendors/{vendor.id}.json"
    return schema.VendorInfo(*names, vendor.listed, *counts, vendor.path, data, comparison)


def plans_today(edition: Edition) -> Iterator[schema.PlanInfo]:
    for one in edition.lineages(*edition.vendors.values()):
        if one.shown:
            yield schema.PlanInfo(one.id, one.source.vendor, one.source.id, edition.as_of(one), one.shown)


def rates_today(edition: Edition) -> Iterator[schema.RateInfo]:
    for one in edition.lineages(*edition.vendors.values(), section="rates"):
        if rate := one.shown:
            source = one.source
            compared = is_watched(rate, source.policy)
            yield schema.RateInfo(one.id, source.vendor, source.id, edition.as_of(one), compared, rate)


def vendor_record(edition: Edition, vendor: Vendor, changes: dict[str, schema.ChangeInfo]) -> schema.VendorRecord:
    return schema.VendorRecord(
        edition.time,
        vendor_info(edition, vendor),
        [source_info(edition, state) for state in vendor.sources],
        [plan_history(edition, lineage) for lineage in edition.lineages(vendor)],
        [rate_history(lineage) for lineage in edition.lineages(vendor, section="rates")],
        [changes[change.id] for change in vendor.changes if not KINDS[change.kind].listing],
    )


def source_info(edition: Edition, state: SourceState) -> schema.SourceInfo:
    source, latest, seen = state.source, state.latest, edition.coverage(state.source)
    return schema.SourceInfo(
        id=source.id,
        kind=source.kind,
        name=source.name,
        url=source.url,
        watched=source.id in edition.watched,
        last_checked=latest.time if latest else None,
        last_read=edition.last_read(source),
        outcome=latest.outcome if latest else None,
        observed=schema.Interval(seen.spans[0].first, seen.spans[-1].last) if seen.spans else None,
        live_since=next((span.first for span in seen.spans if not span.archived), None),
        gaps=[schema.Interval(*gap) for gap in seen.gaps],
    )


def plan_history(edition: Edition, lineage: Lineage[Plan]) -> schema.PlanHistory:
    return schema.PlanHistory(
        id=lineage.id,
        aliases=[slug(key) for key in lineage.keys[1:]],
        source=lineage.source.id,
        name=lineage.latest.name,
        group=lineage.latest.group,
        today=cost(lineage.current) if lineage.current else None,
        shown=cost(lineage.shown) if lineage.shown else None,
        last_seen=lineage.last_seen,
        removed=lineage.removed,
        disputed=lineage.disputed,
        periods=[schema.PricePeriod(one.first, one.last, one.standing, cost(one.value)) for one in lineage.spans],
        schedules=schedules_today(edition, lineage),
        past_schedules=past_schedules(edition, lineage),
        changes=[change.id for change in lineage.changes],
    )


def cost(plan: Plan) -> schema.Cost:
    listed = list_prices(plan).items()
    prices = [schema.TermPrice(term, price, yearly(price) if term in BILLED else None) for (_, term), price in listed]
    seats = plan.per_seat, plan.min_seats, plan.included_seats
    return schema.Cost(plan.name, plan.pricing, *seats, plan.starts_at, prices, plan.tiers)


def rate_history(lineage: Lineage[Rate]) -> schema.RateHistory:
    return schema.RateHistory(
        id=lineage.id,
        source=lineage.source.id,
        name=lineage.latest.name,
        today=rate_cost(lineage.shown) if lineage.shown else None,
        last_seen=lineage.last_seen,
        removed=lineage.removed,
        periods=[schema.RatePeriod(one.first, one.last, one.standing, rate_cost(one.value)) for one in lineage.spans],
        changes=[change.id for change in lineage.changes],
    )


def rate_cost(rate: Rate) -> schema.RateCost:
    worked_out = *unit_price(rate), measure(rate.unit)[0], yearly_rate(rate)
    return schema.RateCost(rate.name, rate.amount, rate.currency, rate.unit, rate.billed, *worked_out)
