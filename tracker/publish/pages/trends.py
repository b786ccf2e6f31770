"""Confirmed rises and cuts, by month and category. Plans, rates and offers move too differently to be added up."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from statistics import median

import msgspec

from tracker.model.change_types import MOVES, PRICE_MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.kinds import KINDS
from tracker.model.lists import group
from tracker.model.rates import Rate, unit_price
from tracker.model.text import slug
from tracker.model.value import Value
from tracker.publish.edition import Edition
from tracker.publish.site import Site
from tracker.publish.timeline import day_of, month_of
from tracker.publish.wording import as_price

CHART_MONTHS = 36
GRID_MONTHS = 12


@dataclass
class Tally:
    """The exact size of each move, in percent. None is a rise from nothing."""

    rises: list[Decimal | None] = field(default_factory=list)
    cuts: list[Decimal | None] = field(default_factory=list)

    @property
    def medians(self) -> tuple[Decimal | None, Decimal | None]:
        return median_percent(self.rises), median_percent(self.cuts)


class Trend(Value, frozen=True):
    total: Tally
    months: dict[date, Tally]  # every month since the first move, oldest first
    categories: dict[str, Tally]  # by id, those with most rises first
    grid: dict[tuple[str, date], Tally]
    filters: dict[str, dict[str, str]]  # those of the archive that list its `rises`, and its `cuts`
    archived: int  # moves read from captures


def median_percent(moves: Iterable[Decimal | None]) -> Decimal | None:
    percents = [move for move in moves if move is not None]
    return median(percents).quantize(Decimal("0.1"), ROUND_HALF_UP) if percents else None


def exact_percent(change: Change) -> Decimal | None:
    """A change's own figure is rounded."""
    old, new = (amount_of(side) for side in (change.old, change.new))
    return (new - old) * 100 / old if old and change.percent is not None else None


def amount_of(side: object) -> Decimal:
    if price := as_price(side):
        return price.monthly or price.amount
    return unit_price(msgspec.convert(side, Rate))[0]


def write(site: Site) -> None:
    moves = (change for change in site.edition.changes if change.type in MOVES and change.status == "confirmed")
    found = group(moves, lambda change: (change.kind, change.type not in PRICE_MOVES))
    sorts = sorted(found, key=lambda sort: (list(KINDS).index(sort[0]), sort[1]))
    trends = {"Rates" if rates else KINDS[kind].trend: trend(site.edition, found[kind, rates]) for kind, rates in sorts}
    site.page("trends/", "trends.html", trends=trends, chart_months=CHART_MONTHS, grid_months=GRID_MONTHS)


def trend(edition: Edition, changes: list[Change]) -> Trend:
    start = min(filter(None, (day_of(changes[-1]), edition.began and edition.began.date())))
    end = max(filter(None, (day_of(changes[0]), edition.time and edition.time.date())))
    numbers = range(start.year * 12 + start.month - 1, end.year * 12 + end.month)
    total, months = Tally(), {date(month // 12, month % 12 + 1, 1): Tally() for month in numbers}
    categories: dict[str, Tally] = defaultdict(Tally)
    grid: dict[tuple[str, date], Tally] = defaultdict(Tally)
    filters: dict[str, dict[str, str]] = {}
    for change in changes:
        month, category = month_of(change), slug(edition.vendors[change.vendor].category)
        percent, way = exact_percent(change), "rises" if change.type in types_with(Trait.WORSE) else "cuts"
        filters[way] = {"kind": change.kind, "type": change.type, "status": "confirmed"}
        for tally in (total, months[month], categories[category], grid[category, month]):
            getattr(tally, way).append(percent)
    ranked = dict(sorted(categories.items(), key=lambda item: (-len(item[1].rises), item[0])))
    return Trend(total, months, ranked, grid, filters, sum(change.backfilled for change in changes))
