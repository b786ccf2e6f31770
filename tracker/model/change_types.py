"""The types of change, and their traits. Only a comparer names a type; other code asks for a trait."""

from enum import Flag, auto
from functools import cache
from typing import Literal

ChangeType = Literal[
    "price_increased", "price_decreased", "price_test", "promotion_started", "promotion_ended",
    "pricing_withdrawn", "pricing_published", "billing_changed", "seats_changed",
    "plan_added", "plan_removed", "plan_renamed", "plan_repackaged",
    "feature_added", "feature_removed", "limit_raised", "limit_cut",
    "rate_increased", "rate_decreased", "rate_added", "rate_removed",
    "unexplained_change",
    "terms_changed",
    "out_of_stock", "back_in_stock", "seller_changed", "shipping_changed",
    "offer_changed", "offer_added", "offer_removed", "offer_returned",
    "record_added", "record_removed", "record_changed",
]  # fmt: skip


class Trait(Flag):
    NONE = 0
    WORSE = auto()  # the buyer is worse off, whatever the severity
    BETTER = auto()
    MOVE = auto()  # a price went from the amount `old` to the amount `new`
    PROMOTION = auto()  # a promotional price came or went; `new` is what one pays from now on
    REDLINE = auto()  # `detail` lists the clauses that were edited
    TEST = auto()  # `old` and `new` are two prices shown to different visitors
    COST = auto()  # it bears on what a plan costs
    RENAME = auto()  # the item may have another key from now on
    RATE = auto()  # `old` and `new` are rates, or absent
    LINES = auto()  # `old` and `new` list lines of the page, as shown
    BULLET = auto()  # one line of a plan's card came, went or changed
    WHOLE = auto()  # a whole plan came or went
    REMOVAL = auto()  # something is no longer listed
    DEBUT = auto()  # an offer is listed for the first time
    RETURN = auto()  # something that was removed is listed again
    STOCK = auto()  # `old` and `new` are availabilities
    WITHDRAWAL = auto()  # nobody can pay the price that was last reported


# Each type's name for readers, and its traits.
CHANGE_TYPES: dict[ChangeType, tuple[str, Trait]] = {
    "price_increased": ("Price rise", Trait.MOVE | Trait.COST | Trait.WORSE),
    "price_decreased": ("Price cut", Trait.MOVE | Trait.COST | Trait.BETTER),
    "price_test": ("Price test", Trait.TEST | Trait.COST),
    "promotion_started": ("Promotion started", Trait.PROMOTION | Trait.COST | Trait.BETTER),
    "promotion_ended": ("Promotion ended", Trait.PROMOTION | Trait.COST),
    "pricing_withdrawn": ("Price withdrawn", Trait.COST | Trait.WITHDRAWAL),
    "pricing_published": ("Price published", Trait.COST),
    "billing_changed": ("Billing changed", Trait.COST),
    "seats_changed": ("Seats changed", Trait.COST),
    "plan_added": ("Plan added", Trait.WHOLE | Trait.COST),
    "plan_removed": ("Plan removed", Trait.WHOLE | Trait.REMOVAL | Trait.WITHDRAWAL),
    "plan_renamed": ("Plan renamed", Trait.RENAME | Trait.COST),
    "plan_repackaged": ("Plan repackaged", Trait.RENAME | Trait.COST),
    "feature_added": ("Feature added", Trait.BULLET | Trait.BETTER),
    "feature_removed": ("Feature removed", Trait.BULLET | Trait.REMOVAL),
    "limit_raised": ("Limit raised", Trait.BULLET | Trait.BETTER),
    "limit_cut": ("Limit cut", Trait.BULLET | Trait.WORSE),
    "rate_increased": ("Rate rise", Trait.RATE | Trait.WORSE),
    "rate_decreased": ("Rate cut", Trait.RATE | Trait.BETTER),
    "rate_added": ("Rate added", Trait.RATE),
    "rate_removed": ("Rate removed", Trait.RATE | Trait.REMOVAL | Trait.WITHDRAWAL),
    "unexplained_change": ("Price text changed", Trait.LINES),
    "terms_changed": ("Terms changed", Trait.REDLINE),
    "out_of_stock": ("Out of stock", Trait.STOCK | Trait.WITHDRAWAL),
    "back_in_stock": ("Back in stock", Trait.STOCK | Trait.BETTER),
    "seller_changed": ("Seller changed", Trait.WITHDRAWAL),
    "shipping_changed": ("Shipping changed", Trait.NONE),
    "offer_changed": ("Offer changed", Trait.WITHDRAWAL),
    "offer_added": ("Offer added", Trait.DEBUT),
    "offer_removed": ("Offer removed", Trait.REMOVAL | Trait.WITHDRAWAL),
    "offer_returned": ("Offer returned", Trait.RETURN),
    "record_added": ("Record added", Trait.NONE),
    "record_removed": ("Record removed", Trait.REMOVAL),
    "record_changed": ("Record changed", Trait.NONE),
}

# The verb and the noun with which several changes of a type are told at once: "raised 14 rates".
TALLIES: dict[ChangeType, tuple[str, str]] = {
    "price_increased": ("raised", "price"),
    "price_decreased": ("cut", "price"),
    "feature_added": ("added", "feature"),
    "feature_removed": ("removed", "feature"),
    "limit_raised": ("raised", "limit"),
    "limit_cut": ("cut", "limit"),
    "rate_increased": ("raised", "rate"),
    "rate_decreased": ("cut", "rate"),
    "rate_added": ("added", "rate"),
    "rate_removed": ("removed", "rate"),
}


@cache
def types_with(traits: Trait) -> frozenset[ChangeType]:
    """Return the types that have any of these traits."""
    return frozenset(name for name, (_, own) in CHANGE_TYPES.items() if own & traits)


PRICE_MOVES = types_with(Trait.MOVE)
MOVES = PRICE_MOVES | (types_with(Trait.RATE) & types_with(Trait.WORSE | Trait.BETTER))  # of prices and of rates
