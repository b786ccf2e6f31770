"""A vendor's prices that are not a plan's own, and how they are written for readers."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from msgspec.structs import force_setattr

from tracker.model.kinds import Policy
from tracker.model.money import Billing, exact, format_amount
from tracker.model.value import Value

PERCENT = "%"
SCALES = {"B": 10**9, "M": 10**6, "K": 10**3, "": 1}
COUNTED = re.compile(r"(\d[\d,]*(?:\.\d+)?)([KMB]?)(?: |$)")
# Units that are a number of another. A year is not twelve months, since paying by the year is usually cheaper.
CONVERSIONS = {"minute": (60, "second"), "hour": (3600, "second"), "TB": (1000, "GB")}
SYNONYMS = {"seat": "user", "member": "user", "call": "request", "SMS": "message"}
ARTICLES = {"hour": "an"} | dict.fromkeys(("second", "minute", "day", "month", "year", "user", "seat", "GB", "TB"), "a")


class Rate(Value, frozen=True, omit_defaults=False):
    """`amount` is the number as shown, and any scale stands in `unit`. A percentage has the currency `%`.

    "2.9% + 30¢" is two rates. An `addon` is a fixed price, and a `usage` rate is metered.
    """

    name: str  # in the page's words: "gpt-4o, Output"
    kind: Literal["usage", "addon"]
    amount: Decimal
    currency: str | None
    unit: str = ""  # what it buys, in parts that each may start with a count: "1M tokens", "user/month", "250 GB/month"
    billed: Billing | None = None
    plan: str | None = None  # whose card or column it stands in
    labels: tuple[str, ...] = ()  # what says which thing it is: its tab, row and column, or its own words
    section: tuple[str, ...] = ()  # the titles over those, outermost first
    prose: bool = False  # it stands in a sentence, whose words come and go more freely than a table's

    def __post_init__(self) -> None:
        force_setattr(self, "amount", exact(self.amount))

    @property
    def amounts(self) -> set[Decimal]:
        return {self.amount}


def is_watched(rate: Rate, policy: Policy) -> bool:
    """Add-ons are always compared, and usage rates under the setting `rates`."""
    return policy.rates or rate.kind == "addon"


def unit_price(rate: Rate) -> tuple[Decimal, str]:
    """Return the price of a single unit, and that unit. Rates are comparable where it and the currency are the same.

    $2 per 1M tokens and $0.002 per 1K tokens are both 0.000002 a `token`.
    """
    count, unit = measure(rate.unit)
    return rate.amount / count, unit


@lru_cache(maxsize=1024)
def measure(unit: str) -> tuple[Decimal, str]:
    """Return how many of what a unit is: `2 hours/GPU` is 7200 of `gpu/second`."""
    count, nouns = Decimal(1), []
    for part in unit.split("/"):
        if counted := COUNTED.match(part):
            count *= Decimal(counted[1].replace(",", "")) * SCALES[counted[2]] or 1
        noun = part[counted.end() if counted else 0 :].rpartition(" ")[2]  # "API requests" are requests
        noun = noun if noun.isupper() else re.sub(r"ie?s\b|y\b", "y", noun.lower()).removesuffix("s")
        factor, noun = CONVERSIONS.get(noun, (1, SYNONYMS.get(noun, noun)))
        count *= factor
        nouns.append(noun)
    return count, "/".join(sorted(filter(None, nouns)))


def format_rate_amount(rate: Rate) -> str:
    """Return `$0.09` or `2.9%`."""
    return f"{rate.amount.normalize():f}%" if rate.currency == PERCENT else format_amount(rate.amount, rate.currency)


def format_unit(rate: Rate) -> str:
    """Return what follows the amount: ` a GB`, ` per 1M tokens`, ` a user a month, billed annually`, or nothing."""
    parts = (part if part == "once" else f"{ARTICLES.get(part, 'per')} {part}" for part in rate.unit.split("/") if part)
    return "".join(f" {part}" for part in parts) + (", billed annually" if rate.billed == "annually" else "")


def format_rate(rate: Rate) -> str:
    """Return `$0.09 a GB`."""
    return format_rate_amount(rate) + format_unit(rate)
