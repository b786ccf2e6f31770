"""The shapes of the JSON API. Within a version, fields are only ever added."""

from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any

import msgspec

from tracker.model.change_types import ChangeType
from tracker.model.changes import Move, Sighting, Status
from tracker.model.cost import Schedule, Term
from tracker.model.findings import Severity
from tracker.model.items import Plan, Pricing, SeatTier, Tier
from tracker.model.kinds import KindName
from tracker.model.money import Billing, Price
from tracker.model.rates import Rate
from tracker.model.runs import Outcome
from tracker.publish.spans import Standing

VERSION = 1
ROOT = f"api/v{VERSION}/"


def doc(description: str) -> msgspec.Meta:
    return msgspec.Meta(description=description)


SitePath = Annotated[str, doc("A path from the root of the site.")]
AsOf = Annotated[datetime | None, doc("The time of the archive's last run; null before the first.")]
LastSeen = Annotated[
    datetime | None, doc("Set where the page has stopped showing one of today's prices, and no report says why.")
]
PeriodStanding = Annotated[
    Standing, doc("unsettled: pending, under test, reverted or retracted; or it stands in for a value under review.")
]


class Shape(msgspec.Struct, frozen=True):
    """Every field is always written."""


class Interval(Shape, frozen=True):
    first: datetime
    last: datetime


class SourceInfo(Shape, frozen=True):
    """One page that is or was watched."""

    id: str
    kind: KindName
    name: str
    url: str
    watched: bool
    last_checked: datetime | None
    last_read: datetime | None
    outcome: Annotated[Outcome | None, doc("Of the last check.")]
    observed: Annotated[Interval | None, doc("From the first reading to the last, captures included.")]
    live_since: Annotated[datetime | None, doc("Earlier readings are the Internet Archive's captures.")]
    gaps: Annotated[list[Interval], doc("When it was not read. Nothing is known of these periods.")]


class VendorInfo(Shape, frozen=True):
    id: str
    name: str
    category: str
    watched: bool
    plans: Annotated[int, doc("How many plans it has had.")]
    rates: Annotated[int, doc("How many rates it has had.")]
    page: SitePath
    data: SitePath
    comparison: Annotated[SitePath | None, doc("Its category's plans, side by side.")]


class ExcerptInfo(Shape, frozen=True):
    fetched: Annotated[datetime, doc("When the quoted bytes came.")]
    lines: Annotated[
        list[list[str]],
        doc("Each line in parts, of which the second, the fourth and so on differ from the other side."),
    ]


class QuoteInfo(Shape, frozen=True):
    """The vendor's own lines. A side has none where the page lacks the thing, or shows it in no words."""

    before: ExcerptInfo
    after: ExcerptInfo


class ChangeInfo(Shape, frozen=True):
    """It happened after `before.time`, and no later than `first_seen`."""

    id: str
    aliases: tuple[str, ...]
    page: SitePath
    vendor: str
    source: str
    kind: KindName
    type: ChangeType
    severity: Severity
    subject: str
    sentence: str
    old: Any
    new: Any
    percent: Decimal | None
    detail: Any
    first_seen: datetime
    before: Sighting
    after: Sighting
    status: Annotated[Status, doc("As it is now.")]
    confidence: float
    backfilled: Annotated[bool, doc("Read from the Internet Archive's captures.")]
    checked: Annotated[tuple[str, ...], doc("What the pages' own text bears out.")]
    quote: QuoteInfo
    approved: Annotated[bool, doc("By the operator, after review.")]
    note: Annotated[str | None, doc("The operator's.")]
    corrected: Annotated[datetime | None, doc("When the operator last corrected its wording or severity.")]


class TermPrice(Shape, frozen=True):
    """A list price, by the way one pays."""

    term: Term
    price: Annotated[Price, doc("As the page showed it.")]
    yearly: Annotated[Decimal | None, doc("For twelve months, and for one seat where the plan is per seat.")]


class Cost(Shape, frozen=True):
    name: str
    pricing: Pricing
    per_seat: bool
    min_seats: int | None
    included_seats: int | None
    starts_at: bool
    prices: list[TermPrice]
    tiers: Annotated[tuple[SeatTier, ...], doc("Volume prices, fewest seats first.")]


class PricePeriod(Shape, frozen=True):
    first: datetime
    last: datetime
    standing: PeriodStanding
    cost: Cost


class PastSchedules(Shape, frozen=True):
    since: datetime
    schedules: list[Schedule]


class PlanHistory(Shape, frozen=True):
    """One plan, followed through renames."""

    id: str
    aliases: Annotated[list[str], doc("The ids of its later names.")]
    source: str
    name: str
    group: str | None
    today: Annotated[Cost | None, doc("As last confirmed; null if it is removed, or its page was never read live.")]
    shown: Annotated[Cost | None, doc("The same, with any later move that is too small to report.")]
    last_seen: LastSeen
    removed: bool
    disputed: Annotated[bool, doc("Its page still shows a cost whose report was retracted.")]
    periods: list[PricePeriod]
    schedules: Annotated[list[Schedule], doc("What a team pays for `shown`.")]
    past_schedules: Annotated[list[PastSchedules], doc("The same as it was settled over time, oldest first.")]
    changes: Annotated[list[str], doc("The ids of its changes.")]


class PlanInfo(Shape, frozen=True):
    id: str
    vendor: str
    source: str
    last_read: datetime | None
    plan: Plan


class RateCost(Shape, frozen=True):
    name: str
    amount: Annotated[Decimal, doc("As the page showed it.")]
    currency: Annotated[str | None, doc("`%` for a percentage.")]
    unit: Annotated[str, doc("What the amount buys, such as `1M tokens`.")]
    billed: Billing | None
    unit_price: Annotated[Decimal, doc("For one `base_unit`. Rates compare where that and the currency are the same.")]
    base_unit: str
    base_units: Annotated[Decimal, doc("How many of them `unit` is.")]
    yearly: Annotated[Decimal | None, doc("A year of one `unit` a month; null if it may not recur.")]


class RatePeriod(Shape, frozen=True):
    first: datetime
    last: datetime
    standing: PeriodStanding
    cost: RateCost


class RateHistory(Shape, frozen=True):
    """One add-on or usage rate, followed through renames."""

    id: str
    source: str
    name: str
    today: Annotated[RateCost | None, doc("Null if it is removed, or its page was never read live.")]
    last_seen: LastSeen
    removed: bool
    periods: list[RatePeriod]
    changes: Annotated[list[str], doc("The ids of its changes.")]


class RateInfo(Shape, frozen=True):
    id: str
    vendor: str
    source: str
    last_read: datetime | None
    compared: Annotated[bool, doc("If not, it is given as last read, and its moves are never reported.")]
    rate: Rate


class RateList(Shape, frozen=True):
    """Every vendor's add-ons and usage rates today."""

    as_of: AsOf
    rates: list[RateInfo]


class VendorList(Shape, frozen=True):
    """Every vendor on record."""

    as_of: AsOf
    vendors: list[VendorInfo]


class PlanList(Shape, frozen=True):
    """Every vendor's plans, as last confirmed, with any later move that is too small to report."""

    as_of: AsOf
    plans: list[PlanInfo]


class VendorRecord(Shape, frozen=True):
    """One vendor: what was observed, the history of each plan and rate, and the changes to those and its terms."""

    as_of: AsOf
    vendor: VendorInfo
    sources: list[SourceInfo]
    plans: list[PlanHistory]
    rates: list[RateHistory]
    changes: list[ChangeInfo]


class Caveat(Shape, frozen=True):
    text: str
    page: SitePath


class ComparedPlan(Shape, frozen=True):
    id: str
    vendor: str
    vendor_name: str
    page: SitePath
    name: str
    group: str | None
    tier: Tier | None
    pricing: Pricing
    starts_at: bool
    schedules: list[Schedule]
    caveats: list[Caveat]
    features: Annotated[dict[str, str], doc("Those of the category that it has, each with the vendor's own words.")]


class Comparison(Shape, frozen=True):
    """Today's plans in one category, and the features that most of its vendors list."""

    as_of: AsOf
    features: list[str]
    plans: list[ComparedPlan]


class LogEntry(Shape, frozen=True):
    """A change was opened, or its status moved."""

    cursor: Annotated[str, doc("Its position from 1, a hyphen, and a hash of the log up to here.")]
    move: Move
    change: ChangeInfo


class ChangePage(Shape, frozen=True):
    """One page of the log of changes, oldest first."""

    entries: list[LogEntry]
    next: SitePath | None


class Index(Shape, frozen=True):
    """Where the API begins."""

    version: int
    as_of: AsOf
    heads: Annotated[tuple[str, ...], doc("The hashes of the archive's latest runs.")]
    vendors: SitePath
    plans: SitePath
    rates: SitePath
    page_size: int
    change_pages: list[SitePath]
    cursor: Annotated[str | None, doc("That of the log's last entry.")]
    schemas: dict[str, SitePath]


DOCUMENTS: dict[str, type[Shape]] = {
    "index": Index,
    "vendors": VendorList,
    "vendor": VendorRecord,
    "plans": PlanList,
    "rates": RateList,
    "comparison": Comparison,
    "changes": ChangePage,
}
