"""What differs between two snapshots of offers, and how much of it is news."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal

from msgspec.structs import replace

from tracker.detect.keyed import keyed_diff
from tracker.detect.listings import is_most
from tracker.model.change_types import PRICE_MOVES, ChangeType
from tracker.model.findings import Comparison, Fact, Finding, Hold
from tracker.model.items import MAIN_OFFER, VARIANT, Offer
from tracker.model.kinds import KINDS, Policy
from tracker.model.money import Price, format_amount, format_percent, percent_change
from tracker.model.text import fold

Offers = dict[str, Offer]

SMALL_MOVE = Decimal("0.005")  # a smaller move is held, so that several add up
URGENT_MOVE = Decimal("0.05")  # a move of this share or more is announced at first sight
SUSPECT_FACTOR = 2  # unless the price halved or doubled, which may be a misreading

PRICE_FIELDS = ("price", "currency", "list_price", "price_from", "nominal")
SALE_FIELDS = (*PRICE_FIELDS, "shipping", "seller")
RESTOCKED = {"in_stock": "back in stock", "preorder": "on pre-order", "backorder": "on back order"}

UNITS: dict[str, tuple[str, str]] = {  # as written: what it measures, and in how many of the smallest unit
    "mg": ("mass", "0.001"), "g": ("mass", "1"), "kg": ("mass", "1000"),
    "oz": ("ounces", "1"), "ounce": ("ounces", "1"), "lb": ("ounces", "16"),
    "ml": ("volume", "1"), "cl": ("volume", "10"), "l": ("volume", "1000"),
    "litre": ("volume", "1000"), "liter": ("volume", "1000"),
    "mm": ("length", "1"), "cm": ("length", "10"), "m": ("length", "1000"), "inch": ("inches", "1"),
    "gb": ("storage", "1"), "tb": ("storage", "1000"),
    **dict.fromkeys(
        ("x", "×", "pack", "pk", "pc", "piece", "count", "ct", "stück", "er", "roll", "capsule", "tablet", "sheet"),
        ("count", "1"),
    ),
}  # fmt: skip
QUANTITY = re.compile(
    rf"(?<![\w.,])(\d{{1,6}}(?:[.,]\d{{1,3}})?)[ -]?({'|'.join(UNITS)})s?(?![^\W\d])"
    r"|\b(?:pack|set|box|case|lot) (?:of|de) (\d{1,6})\b"
)


def compare(old: Offers, new: Offers, policy: Policy = KINDS["offers"].policy) -> Comparison:
    diff = keyed_diff(old, new)
    results = [result for key in diff.changed for result in _Pair(key, old[key], new[key]).compare()]
    findings = [result for result in results if isinstance(result, Finding)]
    page = MAIN_OFFER in old and MAIN_OFFER in new
    # Variants that all come, go or get new keys at once are a change of markup, not of what the shop sells.
    if not (page and len(old) - len(diff.removed) == 1):
        findings += [_added(key, new[key]) for key in diff.added]
        findings += [_removed(key, old[key]) for key in diff.removed]
    if page:
        findings = _merge_variants(findings, old, new)
    holds = tuple(result for result in results if isinstance(result, Hold))
    return Comparison(tuple(findings), holds, None if page else _doubt(findings, old, new))


def _doubt(findings: list[Finding], old: Offers, new: Offers) -> str | None:
    """A catalogue that loses most of what it sells is more often a broken export than a shop that closes."""
    if not (lost := sum(finding.type in ("offer_removed", "out_of_stock") for finding in findings)):
        return None
    total = sum(offer.availability != "out_of_stock" or key not in new for key, offer in old.items())
    return f"{lost:,} of {total:,} offers are gone or out of stock at once" if is_most(lost, total) else None


class _Pair:
    """One offer, as last reported and as now seen."""

    def __init__(self, key: str, old: Offer, new: Offer) -> None:
        self.key, self.old, self.new = key, old, new
        self.name = new.name
        self.currency = new.currency or old.currency

    def compare(self) -> Iterator[Finding | Hold]:
        old, new = self.old, self.new
        if cause := _replacement(old, new):
            yield self.replaced(*cause)
            return
        yield from self.stock()
        if old.nominal or old.price is None:
            return  # nobody could pay the old price, so the new one is a baseline
        if new.availability == "out_of_stock" or new.price is None:
            yield from self.hold("unseen", *SALE_FIELDS)
        elif old.currency != new.currency and (old.price != new.price or (old.currency and new.currency)):
            # An unknown currency may be any. Where it is the old one that is unknown, the new price is a baseline.
            yield from self.hold("currency", *SALE_FIELDS) if old.currency else ()
        elif _differ(old.seller, new.seller):
            yield self.seller(new.price)
        else:
            yield from self.price(old.price, new.price)
            yield from self.shipping()
            yield from self.unstated()

    def unstated(self) -> Iterator[Hold]:
        if self.old.currency and not self.new.currency:
            yield from self.hold("unseen", "currency")
        if self.old.seller and not self.new.seller:
            yield from self.hold("unseen", "seller")

    def facts(self, *fields: str) -> tuple[Fact, ...]:
        """Return the reported value of each of these fields that now differs."""
        differing = [field for field in fields if getattr(self.old, field) != getattr(self.new, field)]
        return tuple([Fact(self.key, field, value=getattr(self.old, field)) for field in differing])

    def hold(self, why: Literal["small", "unseen", "currency"], *fields: str) -> list[Hold]:
        return [Hold(fact, why) for fact in self.facts(*fields)]

    def replaced(self, before: str, after: str) -> Finding:
        was = f" (was {_amount(self.old)})" if self.old.price not in (None, self.new.price) and self.new.price else ""
        what = (
            f"replaced {before} with {after}" if after == self.name else f"changed {self.name} from {before} to {after}"
        )
        facts = (Fact(self.key, value=self.old),)
        return Finding("offer_changed", "minor", self.name, what + _at(self.new) + was, facts, before, after)

    def stock(self) -> Iterator[Finding | Hold]:
        before, after = self.old.availability, self.new.availability
        if before is None or before == after:
            return
        if after is None:
            yield from self.hold("unseen", "availability")
        elif "out_of_stock" in (before, after):
            gone = after == "out_of_stock"
            repriced = not self.old.nominal and self.old.price not in (None, self.new.price)  # which may be held
            at = "" if repriced else _at(self.new)
            summary = f"ran out of {self.name}" if gone else f"has {self.name} {RESTOCKED[after]}{at}"
            kind: ChangeType = "out_of_stock" if gone else "back_in_stock"
            yield Finding(kind, "minor", self.name, summary, self.facts("availability"), before, after, urgent=True)

    def seller(self, price: Decimal) -> Finding:
        old, new = self.old, self.new
        summary = f"now offers {self.name} from {new.seller}{_at(new)}, in place of {old.seller}"
        summary += _at(old) if old.price != price else ""
        facts = self.facts("seller", *PRICE_FIELDS, "shipping")
        return Finding("seller_changed", "minor", self.name, summary, facts, old.seller, new.seller)

    def price(self, before: Decimal, after: Decimal) -> Iterator[Finding | Hold]:
        if before == after or abs(after - before) < before * SMALL_MOVE:
            yield from self.hold("small", "price")
            return
        rose, percent = after > before, percent_change(before, after)
        summary = (
            f"{'raised' if rose else 'cut'} {self.name} from {format_amount(before, self.currency)} "
            f"to {format_amount(after, self.currency)}{'' if percent is None else ', ' + format_percent(percent)}"
        )
        yield Finding(
            "price_increased" if rose else "price_decreased",
            "major" if rose else "minor",
            self.name,
            summary,
            self.facts("price", "list_price", "price_from"),
            Price(before, self.currency, "once"),
            Price(after, self.currency, "once"),
            percent,
            urgent=self.is_urgent(before, after),
        )

    def is_urgent(self, before: Decimal, after: Decimal) -> bool:
        """Say whether a move is large, and nothing suggests that it is a misreading."""
        old, new = self.old, self.new
        plausible = max(before, after) < min(before, after) * SUSPECT_FACTOR
        same_source = (old.price_from, old.address) == (new.price_from, new.address) and bool(old.seller) == bool(
            new.seller
        )
        maybe_sold_out = old.availability == "out_of_stock" and not new.availability
        return abs(after - before) >= before * URGENT_MOVE and plausible and same_source and not maybe_sold_out

    def shipping(self) -> Iterator[Finding]:
        before, after = self.old.shipping, self.new.shipping
        if before is None or after is None or before == after:
            return
        was, now = (format_amount(amount, self.currency) if amount else "free" for amount in (before, after))
        yield Finding(
            "shipping_changed",
            "minor",
            self.name,
            f"changed shipping for {self.name} from {was} to {now}",
            self.facts("shipping"),
            Price(before, self.currency, "once"),
            Price(after, self.currency, "once"),
            percent_change(before, after),
        )


def _replacement(old: Offer, new: Offer) -> tuple[str, str] | None:
    """Return what the offer was and what it is, if it is now of another thing."""
    if old.name != new.name and _resized(old.name, new.name):
        return old.name, new.name
    if old.gtin and new.gtin:  # two GTINs settle it either way
        return None if old.gtin.zfill(14) == new.gtin.zfill(14) else (f"GTIN {old.gtin}", f"GTIN {new.gtin}")
    return (old.name, new.name) if _leads_elsewhere(old, new) else _replacement_in_place(old, new)


def _replacement_in_place(old: Offer, new: Offer) -> tuple[str, str] | None:
    # Shops edit titles, SKUs and prices all the time, so it takes two of the three.
    renumbered = _differ(old.sku, new.sku)
    repriced = old.price and new.price and old.price != new.price and old.currency == new.currency
    if old.name != new.name and (renumbered or repriced) and _unrelated(old.title, new.title):
        return old.name, new.name
    return (f"SKU {old.sku}", f"SKU {new.sku}") if renumbered and repriced else None


def _leads_elsewhere(old: Offer, new: Offer) -> bool:
    """A withdrawn product's URL often redirects to a similar one. A page that is only renamed sells as it did."""
    moved = old.address and new.address and old.address != new.address
    sells_otherwise = (old.price, old.nominal) != (new.price, new.nominal)
    return bool(moved and sells_otherwise and _differ(old.title, new.title) and not same_code(old, new))


def same_code(old: Offer, new: Offer) -> bool:
    """Say whether a GTIN, a SKU or the maker's number vouches that two offers are of one product."""
    pairs = ((old.gtin, new.gtin), (old.sku, new.sku), (old.mpn, new.mpn))
    return any(one and other and not _differ(one.lstrip("0"), other.lstrip("0")) for one, other in pairs)


def _resized(before: str, after: str) -> bool:
    """Say whether one size took another's place. A title that only gains or loses a size is reworded."""
    old, new = _quantities(before), _quantities(after)
    return any(old[measure] - new[measure] and new[measure] - old[measure] for measure in list(old))


def _quantities(title: str) -> defaultdict[str, set[Decimal]]:
    """Return a title's sizes by what they measure, so that `1 kg` equals `1000g`."""
    found = defaultdict[str, set[Decimal]](set)
    for number, unit, pack in QUANTITY.findall(fold(title)):
        measure, factor = UNITS[unit or "pack"]
        digits = re.sub(r"(?<=[1-9]),(?=000$)", "", number or pack).replace(",", ".")
        found[measure].add(Decimal(digits) * Decimal(factor))
    return found


def _merge_variants(findings: list[Finding], old: Offers, new: Offers) -> list[Finding]:
    """Report a change once, under the main offer, where the variants only repeat it."""
    merged = []
    variants = [finding for finding in findings if finding.item != MAIN_OFFER]
    for main in (finding for finding in findings if finding.item == MAIN_OFFER):
        repeats = [other for other in variants if _repeats(other, main)]
        main_only = main.type == "offer_changed" or (main.type in PRICE_MOVES and not repeats)
        if not (main_only and _opens_on_a_variant(old, new)):
            variants = [other for other in variants if other not in repeats]
            merged.append(replace(main, facts=sum((other.facts for other in repeats), main.facts)))
    return merged + variants


def _repeats(variant: Finding, main: Finding) -> bool:
    """When the whole product is replaced, every change to its variants is part of that."""
    return main.type == "offer_changed" or (variant.type, variant.old, variant.new) == (main.type, main.old, main.new)


def _opens_on_a_variant(old: Offers, new: Offers) -> bool:
    """Say whether the main price is a variant's on both pages, so that it moves when another variant is selected."""
    keys = [key for key in old if key.startswith(VARIANT) and key in new]
    return all(side[MAIN_OFFER].price in [side[key].price for key in keys] for side in (old, new))


def _added(key: str, offer: Offer) -> Finding:
    return Finding("offer_added", "minor", offer.name, f"listed {offer.name}{_at(offer)}", (Fact(key),))


def _removed(key: str, offer: Offer) -> Finding:
    return Finding("offer_removed", "minor", offer.name, f"no longer lists {offer.name}", (Fact(key, value=offer),))


def _amount(offer: Offer) -> str:
    return "" if offer.price is None else format_amount(offer.price, offer.currency)


def _at(offer: Offer) -> str:
    return "" if offer.price is None or offer.nominal else f" at {_amount(offer)}"


def _unrelated(one: str, other: str) -> bool:
    """Say whether two titles name different things. They may still share a brand or a colour, but not most words."""
    mine, theirs = (set(re.findall(r"[^\W\d]{2,}", fold(title))) for title in (one, other))
    shared, own = len(mine & theirs), min(len(mine - theirs), len(theirs - mine))
    return own >= max(2, shared) or (own > 0 and not shared)


def _differ(one: str | None, other: str | None) -> bool:
    """Say whether two names are both known, and differ in more than case and punctuation."""
    if not one or not other or one == other:
        return False
    return re.sub(r"[\W_]", "", fold(one)) != re.sub(r"[\W_]", "", fold(other))
