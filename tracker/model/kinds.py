"""The kinds of source, and all that differs between them. Other code asks for a trait, and never for a kind's name."""

from decimal import Decimal
from typing import Any, Literal

from tracker.model.items import Document, Offer, Plan, Record
from tracker.model.value import Value

KindName = Literal["plans", "terms", "offers", "records"]


class Policy(Value, frozen=True):
    """How a kind's findings are confirmed."""

    runs: int = 2  # successful runs that must see a change; 1 confirms at once
    refetches: int = 3  # further fetches within the run
    urgent: bool = False  # whether an urgent finding skips the wait
    switch_tests: bool = False  # whether going back and forth over several runs is a price test
    removable: bool = False  # whether a lasting 404 or 410 removes the items
    rates: bool = False  # whether usage rates are compared
    review_all: bool = False  # whether every finding waits for the operator, and not only the doubtful
    # A plan's move is noise only if it is under both. The first is by the month, in dollars or their like.
    min_move: Decimal = Decimal("0.50")
    min_percent: Decimal = Decimal(10)


class Kind(Value, frozen=True, kw_only=True):
    """Functions are named and not imported, because a run in which nothing changed needs none of them."""

    setting: str  # its key under a vendor in vendors.yaml
    description: str  # of that key, for editors
    label: str  # its name on the site
    item: Any  # the type of the values in its snapshots
    reader: str  # (Page, Options) -> Reading
    comparer: str  # (old Items, new Items, Policy) -> Comparison
    quoter: str  # (changes, their two Versions, a side) -> Found
    stages: tuple[str, ...] = ()  # (Comparison, Sides) -> Comparison: these compare the other sections, and check
    lasted: str = ""  # (three versions' Items) -> bool: whether the third keeps the edits from the first to the second
    policy: Policy
    fields: tuple[str, ...] = ()  # what the setting `fields` may give a selector for
    shown_as: Literal["values", "redline", "fields"] = "values"  # how the site shows a change
    trend: str = ""  # the heading over its price moves on the site's trends, if it has prices
    usual_id: str = ""  # of a source that has no name; else the last word of its URL

    has_rates: bool = False  # its readings have rates beside their items

    has_doubts: bool = False  # its reader says where a choice was narrow

    listing: bool = False  # a source may be a large file or a paged list, and not only one page

    products: bool = False  # its items are a shop's products, which come and go in numbers and match across shops

    own_data: bool = False  # the operator's own rows: they need a `key`, and may come from a local file


CONTEXT = "tracker.detect.check.context:check_context"
ENDING = "tracker.detect.listings:check_ending"
KINDS: dict[KindName, Kind] = {
    "plans": Kind(
        setting="pricing",
        description="Pricing pages.",
        label="Pricing",
        trend="Plans",
        item=Plan,
        reader="tracker.extract.plans:read",
        comparer="tracker.detect.plans:compare",
        quoter="tracker.quote.pages:quote_prices",
        stages=(
            "tracker.detect.rates:compare",
            "tracker.detect.plans.sales:tell_sales",
            "tracker.detect.check.words:check",
            "tracker.detect.plans.bundles:bundle",
            "tracker.detect.check:check_prices",
            CONTEXT,
        ),
        policy=Policy(switch_tests=True),
        fields=("plan", "name", "price", "features"),
        usual_id="pricing",
        has_rates=True,
        has_doubts=True,
    ),
    "terms": Kind(
        setting="terms",
        description="Terms of service, privacy policies and the like.",
        label="Terms",
        shown_as="redline",
        item=Document,
        reader="tracker.extract.terms:read",
        comparer="tracker.detect.terms:compare",
        quoter="tracker.quote.clauses:quote_clauses",
        lasted="tracker.detect.terms:lasted",
        stages=(CONTEXT,),
        policy=Policy(),
    ),
    "offers": Kind(
        setting="offers",
        description="Product pages, Merchant feeds, Shopify catalogues or sitemaps.",
        label="Offers",
        trend="Shops' offers",
        item=Offer,
        reader="tracker.extract.offers:read",
        comparer="tracker.detect.offers:compare",
        quoter="tracker.quote.pages:quote_offers",
        stages=(ENDING, "tracker.detect.check.offers:check_offer", CONTEXT),
        policy=Policy(urgent=True, switch_tests=True, removable=True),
        fields=(
            "title", "price", "list_price", "currency", "shipping", "availability", "seller", "offer_count",
            "brand", "sku", "mpn", "gtin", "variant", "category", "image",
        ),
        listing=True,
        products=True,
        has_doubts=True,
    ),
    "records": Kind(
        setting="records",
        description="JSON, JSON Lines or CSV of your own.",
        label="Records",
        shown_as="fields",
        item=Record,
        reader="tracker.extract.records:read",
        comparer="tracker.detect.records:compare",
        quoter="tracker.quote.rows:quote_rows",
        stages=("tracker.detect.records:check_thousands", ENDING),
        policy=Policy(refetches=0, urgent=True, removable=True),
        listing=True,
        own_data=True,
    ),
}  # fmt: skip
