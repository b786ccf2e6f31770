"""What happened to one plan's prices."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from tracker.detect.plans.pairing import Pair, Plans, headline
from tracker.detect.plans.price_pairs import (
    annual_discount,
    basis,
    commitment,
    deal,
    is_small,
    newly_explained,
    pair_prices,
)
from tracker.model.change_types import ChangeType
from tracker.model.findings import Fact, Finding, Hold, Severity
from tracker.model.items import Plan
from tracker.model.kinds import Policy
from tracker.model.money import Price, format_amount, format_percent, format_price, format_term, percent_change

UNKNOWN_TERM = "one of the pages does not say whether its price is billed monthly or annually"
LEAST_PRICE = "only the lower price is a starting price, so it may be for less"
Results = Iterator[Finding | Hold]
# From one way of pricing to another. The reader often mistakes "usage" for "free" or "contact", so those are no news.
SHIFTS: dict[tuple[str, str], tuple[ChangeType, Severity, str]] = {
    ("fixed", "contact"): ("pricing_withdrawn", "major", "withdrew the price of {name}: {old} is now “contact us”"),
    ("free", "contact"): ("pricing_withdrawn", "major", "withdrew its free plan: {name} is now “contact us”"),
    ("contact", "fixed"): ("pricing_published", "minor", "published a price for {name}: {new}"),
    ("contact", "free"): ("pricing_published", "minor", "published a price for {name}: it is free"),
    ("usage", "fixed"): ("billing_changed", "minor", "moved {name} from paying by usage to {new}"),
    ("fixed", "usage"): ("billing_changed", "minor", "moved {name} from {old} to paying by usage"),
}


def compare_prices(pair: Pair, policy: Policy) -> Results:
    own = list(compare_own_prices(pair, policy))
    yield from own
    yield from tier_moves(pair, policy, [(move.old, move.new) for move in own if isinstance(move, Finding)])


def compare_own_prices(pair: Pair, policy: Policy) -> Results:
    ways = (pair.old.pricing, pair.new.pricing)
    if ways == ("fixed", "fixed"):
        yield from compare_amounts(pair, policy)
    elif ways in SHIFTS:
        type_, severity, sentence = SHIFTS[ways]
        old, new = headline(pair.old), headline(pair.new)
        summary = sentence.format(name=pair.new.name, old=quote(pair.old), new=quote(pair.new))
        facts = (pair.restoring("pricing"), pair.restoring("prices"))
        yield Finding(type_, severity, pair.new.name, summary, facts, old, new)
    elif set(ways) == {"free", "fixed"}:
        yield from to_or_from_free(pair)


def quote(plan: Plan) -> str:
    """Return a plan's price in a few words."""
    if price := headline(plan):
        return ("from " if plan.starts_at else "") + format_price(price) + (" per seat" if plan.per_seat else "")
    return {"free": "free", "usage": "priced by usage"}.get(plan.pricing, "priced on request")


def mention(plan: Plan, before: Plans) -> str:
    """Name a plan in a sentence that makes no claim about it, by only what has been reported.

    A new name or price is a finding of its own, which may be held while this one is published.
    """
    known = [quote(old) for old in before.values() if old.name == plan.name]
    return f"{plan.name} ({quote(plan)})" if quote(plan) in known else plan.name if known else ""


def to_or_from_free(pair: Pair) -> Results:
    name = pair.new.name
    if (paid := headline(pair.old) or headline(pair.new)) is None or not paid.amount:
        return
    nothing = replace(paid, amount=Decimal(0))
    if pair.old.pricing == "free":
        others = tuple(pair.fact("prices", price.key) for price in pair.new.prices if price != paid)
        facts = (pair.fact("prices", paid.key, nothing), *others, pair.restoring("pricing"))
        summary = f"withdrew its free plan: {name} now costs {quote(pair.new)}"
        yield Finding("price_increased", "major", name, summary, facts, nothing, paid)
    else:
        others = tuple(pair.fact("prices", price.key, price) for price in pair.old.prices if price != paid)
        facts = (pair.fact("prices", paid.key, paid), *others, pair.restoring("pricing"))
        summary = f"made {pair.old.name} free; it cost {quote(pair.old)}"
        yield Finding("price_decreased", "minor", name, summary, facts, paid, nothing, Decimal(-100))


def compare_amounts(pair: Pair, policy: Policy) -> Results:
    old, new = pair.old.prices, real_prices(pair.new)
    pairs = pair_prices(old, new)
    yield from moves(pair, pairs, policy)
    gone = [price for price in old if price not in dict(pairs)]
    came = [price for price in new if price not in dict(pairs).values()]
    yield from promotions_started(pair, came)
    yield from promotions_ended(pair, gone)
    yield from (Hold(pair.fact("prices", price.key, price), "unseen") for price in gone if is_unseen(price, new))


def is_unseen(price: Price, shown: Sequence[Price]) -> bool:
    """A promotion is over once its deal is shown without it. A list price may only be hidden behind a promotion."""
    return not for_deal(price, shown if price.role == "promo" else with_role(shown, "list"))


def real_prices(plan: Plan) -> list[Price]:
    """Leave out a promotion that saves nothing."""
    usual = with_role(plan.prices, "list")
    return [
        price
        for price in plan.prices
        if price.role == "list" or not (other := for_deal(price, usual)) or basis(price) < basis(other)
    ]


def with_role(prices: Sequence[Price], role: str) -> list[Price]:
    return [price for price in prices if price.role == role]


def for_deal(price: Price, prices: Sequence[Price]) -> Price | None:
    """Return the price among these for the same deal, by preference one quoted for the same period."""
    alike = [other for other in prices if deal(other) == deal(price)]
    return min(alike, key=lambda other: other.per != price.per, default=None)


def price_facts(pair: Pair, old: Price, new: Price) -> tuple[Fact, ...]:
    return tuple(pair.fact("prices", key, old) for key in dict.fromkeys((new.key, old.key)))


def moves(pair: Pair, pairs: list[tuple[Price, Price]], policy: Policy) -> Results:
    found: dict[object, Finding] = {}
    for old, new in sorted(pairs, key=lambda prices: prices[1].key):
        if newly_explained(old, new):
            continue
        facts = price_facts(pair, old, new)
        if commitment(old) != commitment(new) and ("once" in (old.per, new.per) or is_small(old, new, policy)):
            yield billing_changed(pair, old, new)
        elif is_small(old, new, policy):
            yield from (Hold(fact, "small") for fact in facts if basis(old) != basis(new))
        elif first := found.get(same := (deal(new), new.role)):  # "$8 a month, $96 a year" is one price
            found[same] = replace(first, facts=first.facts + facts)
        else:
            found[same] = move(pair, old, new)
    yield from found.values()


def tier_moves(pair: Pair, policy: Policy, told: list[tuple[Price, Price]]) -> Results:
    """Compare the tiers that kept their bands and terms. The first often repeats the plan's own price."""
    before = {tier.key: tier for tier in pair.old.tiers}
    for tier in pair.new.tiers:
        if (was := before.get(tier.key, tier)) == tier:
            continue
        old, new, fact = was.price, tier.price, pair.fact("tiers", tier.key, was)
        if is_small(old, new, policy):
            yield Hold(fact, "small")
        elif not any(a and b and (a.amount, b.amount) == (old.amount, new.amount) for a, b in told):
            band = f"{tier.least:,}+" if tier.most is None else f"{tier.least:,}–{tier.most:,}"
            what = f"the {band} seat tier of {pair.new.name}"
            moved = price_move(pair.new.name, what, old, new, (fact,), per_seat=tier.covers != "team")
            yield replace(moved, detail={"seats": [tier.least, tier.most]})


def move(pair: Pair, old: Price, new: Price) -> Finding:
    rose, name, facts = basis(new) > basis(old), pair.new.name, price_facts(pair, old, new)
    if pair.old.per_seat != pair.new.per_seat and rose != pair.new.per_seat:
        # $50 flat to $10 a seat is a cut for some buyers and a rise for the others.
        was, now = (" per seat", " flat") if rose else (" flat", " per seat")
        summary = f"moved {name} from {format_price(old)}{was} to {format_price(new)}{now}"
        return Finding("seats_changed", "major", name, summary, (*facts, pair.restoring("per_seat")), old, new)
    what = f"the promotional price of {name}" if new.role == "promo" else name
    moved = price_move(name, what, old, new, facts, per_seat=pair.old.per_seat and pair.new.per_seat)
    if rose and new.role == "list" and commitment(new) == "year":
        moved = replace(moved, summary=moved.summary + shrunk_discount(pair, new.currency))
    if pair.old.starts_at != pair.new.starts_at and rose == pair.old.starts_at:
        return replace(moved, review=LEAST_PRICE)
    return replace(moved, review=UNKNOWN_TERM) if term_is_unknown(old, pair) or term_is_unknown(new, pair) else moved


def term_is_unknown(price: Price, pair: Pair) -> bool:
    """ "$10 a month" may be either side of a toggle, as a page that quotes both sides by the month shows."""
    own, other = (pair.old, pair.new) if price in pair.old.prices else (pair.new, pair.old)
    sides = [{commitment(p) for p in plan.prices if p.per == "month" and p.role == "list"} for plan in (own, other)]
    return not price.billed and all(commitment(p) != "year" for p in own.prices) and sides[1] == {"month", "year"}


def price_move(name: str, what: str, old: Price, new: Price, facts: tuple[Fact, ...], *, per_seat: bool) -> Finding:
    rose, percent = basis(new) > basis(old), percent_change(basis(old), basis(new))
    summary = f"{'raised' if rose else 'lowered'} {what} {from_to(old, new, per_seat)}"
    if percent is not None:
        summary += f", {format_percent(percent)}" + (" by the month" if old.per != new.per else "")
    if rose:
        return Finding("price_increased", "major", name, summary, facts, old, new, percent)
    return Finding("price_decreased", "minor", name, summary, facts, old, new, percent)


def from_to(old: Price, new: Price, per_seat: bool = False) -> str:
    before, after = (format_amount(price.amount, price.currency) for price in (old, new))
    old_term = "" if format_term(old) == format_term(new) else format_term(old)
    return f"from {before}{old_term} to {after}{' per seat' if per_seat else ''}{format_term(new)}"


def shrunk_discount(pair: Pair, currency: str | None) -> str:
    """The discount tells the monthly price too, so it is given only where that is as reported."""
    if not set(pair.old.prices).issuperset(price for price in pair.new.prices if commitment(price) == "month"):
        return ""
    before, after = annual_discount(pair.old.prices, currency), annual_discount(pair.new.prices, currency)
    if before is None or after is None or after >= before - 1:  # one point may be the rounding of the prices
        return ""
    return f", so the annual discount {f'shrank from {before}% to {after}%' if after else f'of {before}% is gone'}"


def billing_changed(pair: Pair, old: Price, new: Price) -> Finding:
    worse = old.per == "once" or (new.per != "once" and (commitment(old) == "month" or commitment(new) == "year"))
    was, now = (format_price(price) + (" once" if price.per == "once" else "") for price in (old, new))
    summary = f"changed the billing of {pair.new.name} from {was} to {now}"
    facts = price_facts(pair, old, new)
    return Finding("billing_changed", "major" if worse else "minor", pair.new.name, summary, facts, old, new)


def promotions_started(pair: Pair, came: list[Price]) -> Results:
    """A promotion starts or ends only on a deal that both pages show: on any other, a toggle may have hidden it."""
    old, new = pair.old.prices, pair.new.prices
    for promo, *twins in by_deal(with_role(came, "promo")):
        before = for_deal(promo, with_role(old, "list"))
        if before and not for_deal(promo, with_role(old, "promo")):
            usual = for_deal(promo, with_role(new, "list")) or before
            if basis(promo) < basis(usual):
                facts = tuple(pair.fact("prices", price.key) for price in (promo, *twins))
                yield promotion("started", pair.new, usual, promo, facts)


def promotions_ended(pair: Pair, gone: list[Price]) -> Results:
    new = real_prices(pair.new)
    for promo, *twins in by_deal([price for price in with_role(gone, "promo") if price in real_prices(pair.old)]):
        after = for_deal(promo, with_role(new, "list"))
        if after and basis(after) > basis(promo) and not for_deal(promo, with_role(new, "promo")):
            facts = tuple(pair.fact("prices", price.key, price) for price in (promo, *twins))
            yield promotion("ended", replace(pair.old, name=pair.new.name), promo, after, facts)


def promotion(
    verb: Literal["started", "ended"], plan: Plan, old: Price, new: Price, facts: tuple[Fact, ...]
) -> Finding:
    """Word a promotion with its conditions. `plan` is as it was while the promotion ran."""
    summary = f"{verb} a promotion on {plan.name}, which goes {from_to(old, new, plan.per_seat)}"
    said = [phrase for phrase in plan.promotion if sum(phrase in other for other in plan.promotion) == 1]
    summary += f" ({', '.join(f'“{phrase}”' for phrase in said)})" if said else ""
    type_: ChangeType = "promotion_started" if verb == "started" else "promotion_ended"
    return Finding(type_, "minor", plan.name, summary, facts, old, new, percent_change(basis(old), basis(new)))


def by_deal(prices: list[Price]) -> list[list[Price]]:
    """Group the ways to quote one price, such as "$8 a month, billed annually" and "$96 a year"."""
    return [[price for price in prices if deal(price) == each] for each in dict.fromkeys(map(deal, prices))]
