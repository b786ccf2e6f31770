"""Plans that a page declares in JSON-LD or microdata, and how they combine with those that it shows."""

import re
from collections.abc import Iterator
from itertools import islice

from lxml.html import HtmlElement

from tracker.extract.plans.amounts import SPREAD
from tracker.extract.plans.billing import side_in
from tracker.extract.plans.drafts import Draft
from tracker.extract.plans.names import MAX_LENGTH, TIERS, name_key
from tracker.extract.plans.terms import billing_in, period_in, spare_words
from tracker.extract.structured import Node, amount, json_ld, listed, microdata, types, walk
from tracker.model.money import Period, Price, format_term
from tracker.model.text import fold
from tracker.page import words
from tracker.page.signs import CODES

MAX_OFFERS = 60
# UN/CEFACT codes and ISO 8601 durations.
PERIODS: dict[str, Period] = {
    "MON": "month",
    "ANN": "year",
    "QAN": "quarter",
    "P1M": "month",
    "P3M": "quarter",
    "P1Y": "year",
    "P12M": "year",
}
SUFFIX = re.compile(r" [-–—|:] | ?\(|, | (?=(?:monthly|annual|annually|yearly)$)", re.I)
PRICED_ITEMS = "count(descendant-or-self::*/@itemprop[.='price' or .='lowPrice'])"


def declared_in(root: HtmlElement, currency: str | None, *, thorough: bool) -> tuple[str, list[Draft]]:
    """Return the first syntax to give two plans, and its plans. Only a `thorough` look tries slow microdata."""
    priced = any(
        "price" in (script.text or "") for script in root.iter("script") if "ld+json" in script.get("type", "")
    )
    if priced and len(drafts := _drafts(json_ld(root), currency, "JSON-LD")) >= 2:
        return "JSON-LD", drafts
    if (
        thorough
        and root.xpath(PRICED_ITEMS) >= 2
        and len(drafts := _drafts(microdata(root), currency, "microdata")) >= 2
    ):
        return "microdata", drafts
    return "", []


def combine(declared: list[Draft], shown: list[Draft]) -> list[Draft]:
    """What a buyer is shown counts. Declared prices fill its gaps, where the two agree."""
    if len(shown) < 2:
        return [_twin(draft, shown) or draft for draft in declared] if _are_plans(declared) else shown
    for draft in declared:
        _twin(draft, shown)
    return shown


def _twin(declared: Draft, shown: list[Draft]) -> Draft | None:
    """Return the card of a declared plan, after lending it the prices that it lacks."""
    key = name_key(declared.name)
    twins = [draft for draft in shown if name_key(draft.name) == key]
    twins = twins or [draft for draft in shown if key.endswith(f" {name_key(draft.name)}")]
    if len(twins) != 1:
        return None
    (twin,) = twins
    if not twin.pricing and declared.pricing == "fixed":
        twin.pricing, twin.prices, twin.per_seat, twin.blank = "fixed", declared.prices, declared.per_seat, False
        twin.sources += declared.sources
    elif twin.pricing == "fixed":
        _fill(twin, declared)
    return twin


def _fill(shown: Draft, declared: Draft) -> None:
    """Add the toggle's other side, unless the declared prices are out of date."""
    base = shown.prices[0]
    same = [price for price in declared.prices if (price.amount, price.currency) == (base.amount, base.currency)]
    if same and len(shown.prices) == 1 and not base.per:
        shown.prices = [base := max(same, key=lambda price: bool(price.per))]
    billed, amounts = {price.billed for price in shown.prices}, {price.amount for price in declared.prices}
    if None not in billed and all(price.amount in amounts for price in shown.prices):
        for price, source in zip(declared.prices, declared.sources, strict=True):
            if price.billed not in {None, *billed} and _may_be_other_side(price, base):
                shown.prices.append(price)
                shown.sources.append(source)


def _may_be_other_side(price: Price, shown: Price) -> bool:
    near = price.monthly and shown.monthly and 1 / SPREAD < price.monthly / shown.monthly < SPREAD
    return bool(near) and price.currency == shown.currency


def _are_plans(drafts: list[Draft]) -> bool:
    """A shop declares offers too, but they have neither periods nor the names of tiers."""
    named = any(fold(draft.name).split()[-1] in words.PLAN_WORDS and draft.name.count(" ") < 3 for draft in drafts)
    return any(draft.prices for draft in drafts) and (
        named or any(price.per for draft in drafts for price in draft.prices)
    )


def _drafts(nodes: list[Node], currency: str | None, syntax: str) -> list[Draft]:
    drafts: dict[str, Draft] = {}
    for title, offer in islice(_offers(nodes), MAX_OFFERS):
        name, rest = _name_and_terms(title)
        for terms in _nodes(offer, "priceSpecification") or [offer]:
            said = fold(" ".join(str(part) for part in (terms.get("unitText", ""), terms.get("name", ""), *rest)))
            if 0 < len(name) <= 2 * MAX_LENGTH and (price := _price(offer | terms, said, currency)):
                _add_price(drafts.setdefault(name_key(name), Draft(name, "free")), price, said, syntax)
    # A zero is also how "contact us" is declared.
    return [draft for draft in drafts.values() if draft.prices or _may_be_free(draft.name)]


def _name_and_terms(title: str) -> tuple[str, list[str]]:
    """Part "Pro - billed annually", and leave "Pro - Design" whole."""
    name, *rest = SUFFIX.split(title)
    return (title if any(spare_words(fold(part)) for part in rest) else name), rest


def _add_price(draft: Draft, price: Price, said: str, syntax: str) -> None:
    if price.amount and price.key not in {known.key for known in draft.prices}:
        draft.pricing, draft.per_seat = "fixed", draft.per_seat or words.SEAT.within(said)
        draft.prices.append(price)
        draft.sources.append(f"{price.amount} {price.currency}{format_term(price)} from {syntax}")


def _nodes(node: Node, name: str) -> list[Node]:
    return [member for member in listed(node.get(name)) if isinstance(member, dict)]


def _may_be_free(name: str) -> bool:
    return (TIERS["enterprise"] | TIERS["business"] | {"custom"}).isdisjoint(fold(name).split())


def _offers(nodes: list[Node]) -> Iterator[tuple[str, Node]]:
    """Yield each offer with its name: its own, or that of the one thing that it offers."""
    owners: dict[int, object] = {}
    for node in walk(nodes):
        if len(offers := listed(node.get("offers"))) == 1 or (offers and "product" in types(node)):
            owners |= {id(offer): node.get("name") for offer in offers}
        is_offer = "offer" in types(node) or (id(node) in owners and "price" in node)
        if is_offer and (title := _title(node, owners.get(id(node)))):
            yield title, node


def _title(offer: Node, owner: object) -> str | None:
    """An offer that is named only by its terms, as "Monthly" is, takes the name of what it offers."""
    own = offer.get("name")
    if isinstance(own, str) and spare_words(fold(own)):
        return own
    name = next((item.get("name") for item in _nodes(offer, "itemOffered")), None) or owner
    if not isinstance(name, str):
        return None
    return f"{name} - {own}" if isinstance(own, str) and own != name else name


def _price(terms: Node, said: str, currency: str | None) -> Price | None:
    code = str(terms.get("priceCurrency", "")).upper()
    value = amount(terms.get("price"), code)
    if value is None or value * 100 % 1 or words.METER.within(said):
        return None
    quantity = next(iter(_nodes(terms, "referenceQuantity")), {})
    unit = PERIODS.get(str(terms.get("unitCode") or quantity.get("unitCode")))
    duration = PERIODS.get(str(terms.get("billingDuration")))
    per = unit or period_in(said) or duration
    yearly = per == "year" or duration == "year" or (per == "month" and side_in(said) == "annually")
    billed = "annually" if yearly else billing_in(said)
    return Price(value, code if code in CODES else currency, per or ("month" if billed == "monthly" else None), billed)
