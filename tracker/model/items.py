"""What a snapshot holds: plans, a document, offers or records, each under its key."""

from decimal import Decimal
from typing import Any, Literal

from msgspec.structs import force_setattr

from tracker.model.money import Price, exact
from tracker.model.text import fold
from tracker.model.value import Value

Tier = Literal["free", "starter", "pro", "team", "business", "enterprise"]
Pricing = Literal["fixed", "free", "contact", "usage"]
Availability = Literal["in_stock", "out_of_stock", "preorder", "backorder"]


class Limit(Value, frozen=True, omit_defaults=False):
    """A quota. In "5 GB storage" the value is `5`, the unit `GB` and the subject `storage`."""

    text: str
    value: str  # a decimal number, or "unlimited"
    unit: str = ""
    subject: str = ""

    @property
    def key(self) -> str:
        return fold(self.text)


class SeatTier(Value, frozen=True, omit_defaults=False):
    """A volume price, for teams of `least` to `most` seats. `most` is None in the last band, if that is open.

    The price is for one seat, and holds for all the seats of such a team: 300 seats in the tier "251–1,000 at $10"
    cost 300 × $10. Where the page says otherwise, `covers` does too:

    - `band`: it holds only for the seats within the band, and the earlier ones cost what their own tiers say.
    - `team`: it is one flat price for the whole team.
    """

    least: int
    most: int | None
    price: Price
    covers: Literal["all", "band", "team"] = "all"

    @property
    def key(self) -> str:
        return f"{self.least} {self.most} {self.covers} {self.price.key}"


class Plan(Value, frozen=True, omit_defaults=False):
    """One plan of a pricing page. Its lists are sorted, so the page's order never reaches a hash."""

    name: str
    pricing: Pricing
    tier: Tier | None = None
    prices: tuple[Price, ...] = ()  # no two with the same key
    features: tuple[str, ...] = ()  # every included line, those that state a limit too
    limits: tuple[Limit, ...] = ()
    per_seat: bool = False
    min_seats: int | None = None
    included_seats: int | None = None
    starts_at: bool = False  # "from $29"
    inherits: str | None = None  # the plan named by "Everything in Pro, plus"
    group: str | None = None  # the tab or product, where names repeat on the page
    language: str | None = None  # of its page, so that a translation is not taken for news
    usage: tuple[str, ...] = ()  # usage rates as written; stored and never compared
    doubts: tuple[str, ...] = ()  # what to look at, where the reader is not sure of this plan
    tiers: tuple[SeatTier, ...] = ()  # fewest seats first; a band may have a tier for each way to pay
    table: tuple[str, ...] = ()  # those of its features that only the comparison table gives
    lacks: tuple[str, ...] = ()  # what its card or column crosses out, or offers as an add-on
    promotion: tuple[str, ...] = ()  # the set phrases of one, such as "50% off" and "for new customers"

    def __post_init__(self) -> None:
        for name in ("features", "usage", "doubts", "table", "lacks", "promotion"):
            force_setattr(self, name, tuple(sorted(set(getattr(self, name)))))
        force_setattr(self, "prices", tuple(sorted(set(self.prices), key=lambda price: (price.key, price.amount))))
        force_setattr(self, "limits", tuple(sorted(set(self.limits), key=lambda limit: (limit.text, limit.value))))
        force_setattr(self, "tiers", tuple(sorted(set(self.tiers), key=lambda tier: (tier.least, tier.key))))

    @property
    def card(self) -> tuple[str, ...]:
        """Return the features that its own card lists."""
        table = set(self.table)
        return tuple(feature for feature in self.features if feature not in table)

    @property
    def amounts(self) -> set[Decimal]:
        """Return every price's amount. A free plan need not show its zero."""
        prices = (*self.prices, *(tier.price for tier in self.tiers))
        return {price.amount for price in prices} | ({Decimal(0)} if self.pricing == "free" else set())


# A plan's doubts that concern only its prices.
ANOTHER_PRICE = "one of its prices may be that of something else"
FURTHER_AMOUNT = "its card shows a further amount that no term explains"


class Clause(Value, frozen=True):
    heading: str
    text: str


class Document(Value, frozen=True):
    """Terms or a policy. A terms snapshot holds one, under the key `document`."""

    title: str
    clauses: tuple[Clause, ...]
    language: str | None = None


class Offer(Value, frozen=True, gc=False):
    """One shop's offer of one product or variant. None always means unknown: unknown shipping is not free."""

    title: str
    price: Decimal | None = None
    currency: str | None = None
    availability: Availability | None = None
    list_price: Decimal | None = None
    shipping: Decimal | None = None
    seller: str | None = None
    offer_count: int | None = None
    brand: str | None = None
    sku: str | None = None
    mpn: str | None = None
    gtin: str | None = None
    variant: str | None = None
    category: str | None = None
    url: str | None = None
    image: str | None = None
    price_from: str | None = None  # the part of the page that gave the price
    nominal: bool = False  # the price was shown while out of stock, so nobody could pay it
    # Only a product page's main offer has these: where the page stood, and what speaks against a narrow choice.
    address: str | None = None
    price_doubt: str | None = None
    stock_doubt: str | None = None

    def __post_init__(self) -> None:
        if self.price is not None:
            force_setattr(self, "price", exact(self.price))
        if self.list_price is not None:
            force_setattr(self, "list_price", exact(self.list_price))
        if self.shipping is not None:
            force_setattr(self, "shipping", exact(self.shipping))

    @property
    def name(self) -> str:
        return f"{self.title} ({self.variant})" if self.variant else self.title

    @property
    def amounts(self) -> set[Decimal]:
        return set() if self.price is None else {self.price}

    @property
    def doubts(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.price_doubt, self.stock_doubt)))


# A product page's keys. The main offer's never depends on what the page says; each variant's starts with VARIANT.
MAIN_OFFER = "offer"
VARIANT = "variant:"
DOUBTS = {"price": "price_doubt", "availability": "stock_doubt"}  # an offer's fields, and those that doubt them

Record = dict[str, Any]
Items = dict[str, Any]  # key → Plan, Document, Offer or Record: all of one kind


def doubts_of(items: Items) -> list[str]:
    """Return what the reader is unsure of, each doubt after the name of its plan or offer."""
    doubting = (item for item in items.values() if isinstance(item, Plan | Offer))
    return [f"{item.name}: {doubt}" for item in doubting for doubt in item.doubts]
