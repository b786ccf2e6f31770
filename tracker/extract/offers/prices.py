"""The main product's price, chosen among the amounts that the page shows and those that its markup declares."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple
from zlib import crc32

from tracker.extract.offers.amounts import BESIDE, Shown
from tracker.extract.offers.layout import Layout, Place
from tracker.extract.offers.weights import TABLE
from tracker.extract.weights import NARROW, Features
from tracker.model.items import Offer
from tracker.model.money import exact, format_amount
from tracker.model.snapshot import PriceLine
from tracker.page import words
from tracker.page.signs import CROWNS, DOLLARS, YEN

EXPLAINED = 5  # candidates
MISPLACED_POINT = (100, Decimal("0.001"))  # markup in cents, or with a point between the thousands
# All the signs of these are known here. Any other may share one: `Rs` is also Sri Lanka's, and `£` Egypt's.
KNOWN_SIGNS = frozenset({*DOLLARS, *YEN, *CROWNS, "EUR", "GBP", "CHF", "PLN", "CZK", "HUF", "INR"}) - {None}

FREE_SHIPPING = re.compile(rf"\W*{words.FREE_SHIPPING.source}\W*")
_SHIPPING = words.SHIPPING.source
PAID_SHIPPING = re.compile(rf"\W*(?:{_SHIPPING}(?: costs?| fee)?:? ?§|§ (?:for |de |di )?{_SHIPPING})\W*")  # §: amount


class Candidate(NamedTuple):
    """`source` is the syntax that declares it, else `page`, or `page text` where nothing marks it as a price."""

    amount: Decimal
    currency: str | None
    source: str
    features: Features
    shown: Shown | None = None

    @property
    def score(self) -> float:
        return TABLE.score("price", self.features)

    def __str__(self) -> str:
        return format_amount(self.amount, self.currency)


def candidates(layout: Layout, shown: list[Shown], claims: list[Offer]) -> list[Candidate]:
    """Return all that may be the price, the likeliest first. `claims` are the markup's, the most trusted first."""
    priced = [(claim.price, claim) for claim in claims if claim.price]
    currency = next((claim.currency for _, claim in priced if claim.currency), None)
    found = [_on_the_page(layout, each, claims, currency) for each in shown]
    for rank, (price, claim) in enumerate(priced):
        features: Features = {
            "only declared": True,
            "in a less trusted syntax": rank > 0,
            "the page has replaced it": any(each.amount == price and each.former for each in shown),
        }
        found.append(Candidate(price, claim.currency or currency, claim.price_from or "", features))
    return sorted(found, key=lambda each: -each.score)


def _on_the_page(layout: Layout, shown: Shown, claims: list[Offer], declared: str | None) -> Candidate:
    """Return an amount with what the markup says of it. Where both have the same figure, the page's sign counts."""
    same = next((claim for claim in claims if _is_written(layout, claim.price, shown)), None)
    currency = shown.currency if not declared or declared in KNOWN_SIGNS else declared
    if same and same.price:
        return Candidate(same.price, currency, same.price_from or "", shown.features | {"declared too": True}, shown)
    prices = [claim.price for claim in claims if claim.price]
    misplaced = any(price / shown.amount in MISPLACED_POINT for price in prices)
    features = shown.features | {
        "declared with its point misplaced": misplaced,
        "among other words, and not what is declared": bool(prices) and shown.label.meaning not in (None, "price"),
        "converted from the markup's currency": declared not in (None, currency) and not misplaced,
    }
    return Candidate(shown.amount, currency, "page" if shown.marked else "page text", features, shown)


def _is_written(layout: Layout, price: Decimal | None, shown: Shown) -> bool:
    """`4.185` has two readings. Markup settles it, but shops that group by points copy those into their markup too."""
    mark = re.search(r"(?<![\d.,])\d{1,3}([.,])\d{3}(?![\d.,])", shown.written)
    if price and mark and price != shown.amount:
        return price == shown.amount * 1000 or (
            price * 1000 == shown.amount and mark[1] in (layout.page.decimal_mark or "")
        )
    return price == shown.amount


def doubt(best: Candidate, ranked: list[Candidate]) -> str | None:
    """Return what speaks against a narrow choice. The same price with and without tax is no rival."""
    close = (each for each in ranked if each.amount != best.amount and each.score > max(0, best.score - NARROW))
    for rival in close:
        if not (best.shown and rival.shown and (best.shown.names_tax or rival.shown.names_tax)):
            return f"its price may be {rival}"
    return "its price may be that of something else" if best.score < NARROW else None


def explained(ranked: list[Candidate]) -> Iterator[str]:
    for each in ranked[:EXPLAINED]:
        where = f"in “{each.shown.line.text[:60]}”" if each.shown else f"in {each.source}"
        yield f"{each} {where} as the price {TABLE.explain('price', each.features)}"


def price_lines(best: Candidate, ranked: list[Candidate]) -> dict[str, PriceLine]:
    """Return the shown amounts that could be taken for the price, for the check of a move against the page's text."""
    found: Counter[tuple[str, Decimal]] = Counter()
    for each in ranked:
        if each.shown and each.currency == best.currency and _may_pass_for_it(each.shown, best):
            former = best.shown and _is_left_by_a_sale(each.shown, best.shown)
            found[
                each.shown.label.text if each.shown.label.meaning == "price" else "", exact(each.amount)
            ] += not former
    return {
        f"{crc32(label.encode()):08x} {amount} x{times}": PriceLine(
            f"{label} {format_amount(amount, best.currency)}".strip(), (amount,), best.currency, times=times
        )
        for (label, amount), times in sorted((+found).items())
    }


def _is_left_by_a_sale(other: Shown, price: Shown) -> bool:
    """A higher amount next to the price is the former one, unless they differ in kind, as a "trade price" does."""
    of_today = price.features["labelled as the price"] or price.features["called today's price"]
    net, other_net = (words.WITHOUT_TAX.within(each.label.text) for each in (price, other))
    tabled, other_tabled = (bool(each.line.element.xpath("ancestor-or-self::td")) for each in (price, other))
    apart = (price.label.meaning == "price" and not of_today) or (net, tabled) != (other_net, other_tabled)
    return other.amount > price.amount and price.is_beside(other, 2) and not apart


def _may_pass_for_it(shown: Shown, best: Candidate) -> bool:
    """An amount beside the price would win in its absence, unless its own words rule that out."""
    ruled_out = shown.former or shown.features["called something else"]
    beside = best.shown is not None and shown.is_beside(best.shown, 2 * BESIDE)
    return shown is best.shown or shown.score > 0 or (beside and not ruled_out)


def list_price(price: Shown, shown: list[Shown]) -> Decimal | None:
    return next(
        (each.amount for each in shown if each.former and each.amount > price.amount and each.is_beside(price)), None
    )


def shipping(layout: Layout, price: Shown) -> Decimal | None:
    """Return a charge stated beside the price. "Free over $50" is a condition, and leaves it unknown."""
    for line in layout.lines[price.line.index : price.line.index + 2 * BESIDE]:
        if layout.place(line.element) & (Place.ELSEWHERE | Place.HIDDEN):
            continue
        money = [each for each in layout.page.money_on(line) if each.currency == price.currency]
        rest = line.lower[money.pop(0).end :] if line is price.line and money else line.lower
        if FREE_SHIPPING.fullmatch(rest) and not re.match(r"(?i)(?:on|over|for|from|ab|dès)\b", layout.after(line)):
            return Decimal(0)
        written = line.lower[money[0].start : money[0].end] if len(money) == 1 else ""
        if written and PAID_SHIPPING.fullmatch(rest.replace(written, "§")):
            return money[0].amount
    return None
