"""What a team pays in a year, at list prices. Comparisons, the brief and alerts all take it from here."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from tracker.model.items import Plan, SeatTier
from tracker.model.lists import group
from tracker.model.money import MONTHS, Price, exact
from tracker.model.rates import PERCENT, Rate, measure
from tracker.model.text import fold
from tracker.model.value import Value

Term = Literal["monthly", "quarterly", "annual", "once", "unstated"]
PERIOD_TERMS: dict[str | None, Term] = {"month": "monthly", "quarter": "quarterly", "year": "annual", "once": "once"}
BILLED: dict[Term, str] = {"monthly": "billed monthly", "quarterly": "billed quarterly", "annual": "billed annually"}
ZERO = Decimal()

# A text counts seats only if it has no other noun, unlike "guest seats", "active users" and "extra storage per user".
SEAT = r"(?:user|seat|member|teammate|editor|people|licen[sc]e|(?:be)?nutzer|utilisateur|usuario)s?"
MORE = r"(?:extra|additional|add|more|includes|zusätzlich\w*|weitere\w*|supplémentaires?|adicional\w*)"
FILLER = r"(?:team|total|organi[sz]ation|workspace|size|costs?|price|per|each|every|for|an?|new|pro|je|par|por)"
SEATS = re.compile(rf"(?=.*\b{SEAT}\b)(?:(?:{SEAT}|{FILLER})\b ?)+")
EXTRA_SEAT = re.compile(rf"(?=.*\b{SEAT}\b)(?=.*\b{MORE}\b)\W*(?:(?:{SEAT}|{MORE}|{FILLER})\b\W*)+")
LOWER_BOUND = re.compile(r"[>≥]|\d\+|\b(?:min|least|from|start|over\b|more\b|ab\b|mindestens|partir|desde)", re.I)


class Band(Value, frozen=True, omit_defaults=False):
    """A team of up to `most` seats pays `fixed` in a year, and `each` for every seat after the first `included`."""

    most: int | None
    fixed: Decimal = ZERO
    included: int = 0
    each: Decimal = ZERO

    def cost(self, seats: int) -> Decimal:
        return self.fixed + self.each * max(seats - self.included, 0)


class Schedule(Value, frozen=True, omit_defaults=False):
    """What one plan costs on one term. The first band that holds a team counts; a larger team has no listed price."""

    term: Term
    currency: str | None
    minimum: int  # a smaller team pays for this many seats
    bands: tuple[Band, ...]

    def cost(self, seats: int) -> Decimal | None:
        seats = max(seats, self.minimum)
        return next((band.cost(seats) for band in self.bands if band.most is None or seats <= band.most), None)


def term_of(price: Price) -> Term:
    return "annual" if price.billed == "annually" and price.per in MONTHS else PERIOD_TERMS.get(price.per, "unstated")


def list_prices(plan: Plan) -> dict[tuple[str | None, Term], Price]:
    """Return one list price for each currency and term, monthly first."""
    prices: dict[tuple[str | None, Term], Price] = {}
    for price in sorted(plan.prices, key=term_order):
        if price.role == "list":
            prices.setdefault((price.currency, term_of(price)), price)
    return prices


def term_order(price: Price) -> int:
    return [*PERIOD_TERMS.values(), "unstated"].index(term_of(price))


def yearly(price: Price) -> Decimal:
    """Return what twelve months of a recurring price cost."""
    return exact(price.amount * 12 / MONTHS[price.per])


def yearly_rate(rate: Rate) -> Decimal | None:
    """Return what it costs in a year to hold one `unit`, or to use one a month. A fee that may not recur has none."""
    nouns = set(measure(rate.unit)[1].split("/"))
    if "once" in nouns or (rate.kind == "addon" and nouns.isdisjoint(MONTHS)):
        return None
    months = next((months for period, months in MONTHS.items() if period in nouns), 1)
    return exact(rate.amount * 12 / months / (100 if rate.currency == PERCENT else 1))


def yearly_usage(rate: Rate, quantity: Decimal, unit: str) -> Decimal | None:
    """Return what so many of a unit a month cost in a year, if the rate counts the same thing."""
    (size, wanted), (own_size, own), each = measure(unit), measure(rate.unit), yearly_rate(rate)
    differing = set(fold(wanted).split("/")) ^ set(fold(own).split("/"))
    fits = differing <= MONTHS.keys() and rate.currency != PERCENT
    return quantity * size * each / own_size if fits and each is not None else None


def is_extra_seat(rate: Rate) -> bool:
    words = fold(rate.name).replace(fold(rate.plan or ""), "", 1)
    return rate.kind == "addon" and measure(rate.unit)[0] == 1 and bool(EXTRA_SEAT.fullmatch(words))


def schedules(plan: Plan, rates: Iterable[Rate] = ()) -> list[Schedule]:
    """Return one for each currency and term in which a plan recurs. `rates` are those of its page."""
    free = plan.pricing == "free"
    owners = (plan.name,) if free else (plan.name, None)
    extras = [rate for rate in rates if rate.plan in owners and is_extra_seat(rate)]
    prices = list_prices(plan) if plan.pricing == "fixed" else {}
    if free:
        currency = extras[0].currency if extras else None
        prices = {(currency, "monthly"): Price(ZERO, currency, "month")}
    tiers, minimum = group(plan.tiers, lambda tier: (tier.price.currency, term_of(tier.price))), plan.min_seats or 1
    found = []
    for currency, term in (key for key in dict.fromkeys([*prices, *tiers]) if key[1] in BILLED):
        price = prices.get((currency, term))
        own = own_band(plan, yearly(price), seat_price(extras, currency, term)) if price else None
        if bands := tier_bands(own, tiers[currency, term], minimum):
            found.append(Schedule(term, currency, minimum, tuple(bands)))
    return found


def seat_price(extras: list[Rate], currency: str | None, term: Term) -> Decimal | None:
    """Return what a further seat costs in a year, unless the page gives several prices that fit as well."""
    fitting: dict[tuple[bool, bool], set[Decimal]] = {}
    for rate in extras:
        annual = rate.billed == "annually" or "year" in rate.unit
        if rate.currency == currency and (term == "annual" or not annual) and (amount := yearly_rate(rate)):
            fitting.setdefault((bool(rate.plan), annual), set()).add(amount)
    best = fitting[max(fitting)] if fitting else set()
    return best.pop() if len(best) == 1 else None


def seat_counts(plan: Plan) -> list[int]:
    """Return the numbers of seats that a card states: those that its price includes, or the most that one can buy."""
    limits = (limit for limit in plan.limits if not limit.unit and SEATS.fullmatch(limit.subject))
    stated = {limit.value for limit in limits if not LOWER_BOUND.search(limit.text)}
    return [] if "unlimited" in stated else [int(value) for value in stated if value.isdigit()]


def own_band(plan: Plan, amount: Decimal, extra: Decimal | None) -> Band:
    counts = seat_counts(plan)
    included = plan.included_seats or (0 if plan.per_seat else min(counts, default=0))
    most = max((count for count in counts if count > included), default=None)
    if included and extra:
        return Band(most, amount, included, extra)
    return Band(most, each=amount) if plan.per_seat else Band(included or None, amount, included)


def tier_bands(own: Band | None, tiers: list[SeatTier], minimum: int) -> list[Band]:
    """The plan's own price holds for the teams that are too small for a tier. The bands end at a gap."""
    bands = [own] if own and (not tiers or tiers[0].least > 1) else []
    if bands and tiers:
        bands[0] = replace(bands[0], most=min(bands[0].most or tiers[0].least, tiers[0].least - 1))
    for tier in tiers:
        last = bands[-1] if bands else Band(0)
        if last.most is None or tier.least > max(last.most + 1, minimum):
            break
        amount, earlier = yearly(tier.price), last.cost(last.most)
        by_cover = {"team": (amount, 0, ZERO), "band": (earlier, last.most, amount), "all": (ZERO, 0, amount)}
        bands.append(Band(tier.most, *by_cover[tier.covers]))
    return bands
