"""Unlike is never compared with unlike.

A page for another region, or in another currency or language, is another page. Another tax or billing side changes
only amounts: a move that it accounts for is no news, and one that it may account for is held.
"""

from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from tracker.detect.check.align import Edit
from tracker.model.change_types import MOVES, PRICE_MOVES
from tracker.model.findings import Comparison, Fact, Finding, Hold, Sides, Unlike
from tracker.model.snapshot import Snapshot

Context = dict[str, str]

TRANSLATION_KEEPS = 0.7  # the largest share of names, features and clauses that stays the same in another language
# Where no language is known, a page counts as translated if it has more texts than this and keeps only this share.
MANY_TEXTS, FEW_KEPT = 12, 0.2
USUAL_TAXES = ("5", "7", "8.1", "9", "10", "12", "13", "15", "16", "18", "19", "20", "21", "22", "23", "24", "25", "27")
LARGEST_SAVING = 45  # percent, for paying by the year
ROUNDED_SAVING = Decimal("0.035")  # "save 20%" is also said of two months in twelve
SIDES = {"monthly", "annually"}
ENDS = ("closed", "open", "cut")  # the most complete first
CUT_SHORT = "the page stops before its end"
FLIPPED = "the prices moved as they would if the page's billing toggle had flipped"
CAME = {
    "region": "for another region",
    "tax": "with its tax shown in another way",
    "billing": "with another billing side",
    "footnote": "with another note on how its prices are billed",
    "discount": "with another percentage off",
    "audience": "for other buyers",
    "choice": "with a tab, menu or slider set otherwise",
}
ALSO_TAXED = ("unexplained_change", "shipping_changed")


def check_context(comparison: Comparison, sides: Sides) -> Comparison:
    if not (sides.old.context and sides.new.context):
        return comparison
    if unlike := _another_page(sides.old, sides.new):
        return Comparison(unlike=unlike)
    kept, cause = _sorted_out(comparison, sides)
    if cause and not kept and sides.old.items == sides.last.items:
        return Comparison(unlike=_unlike(cause, sides.old.context, sides.new.context))
    return _as_far_as_it_came(replace(comparison, findings=tuple(kept)), sides)


def _sorted_out(comparison: Comparison, sides: Sides) -> tuple[list[Finding], str]:
    """Return the findings that stay, held where the context may have caused them, and what surely caused the rest."""
    kept, cause, flipped = [], "", _looks_flipped(comparison, sides)
    for finding in comparison.findings:
        old = sides.before(finding).snapshot.context
        aspect, sure = _cause(finding, old, sides)
        if sure:
            cause = aspect
        elif aspect or (flipped and _may_have_flipped(finding, old, sides)):
            reason = _unlike(aspect, old, sides.new.context).reason if aspect else FLIPPED
            kept.append(replace(finding, review=finding.review or reason))
        else:
            kept.append(finding)
    return [finding for finding in kept if not (cause and finding.type in ALSO_TAXED and finding.old)], cause


def _another_page(old: Snapshot, new: Snapshot) -> Unlike | None:
    """A language is only a guess, and pages misstate their own, so the texts must differ too."""
    for aspect in ("currency", "region"):
        if _differ(aspect, old.context, new.context):
            return _unlike(aspect, old.context, new.context)
    if _differ("language", old.context, new.context) and _kept(old, new) <= TRANSLATION_KEEPS:
        return _unlike("language", old.context, new.context)
    if old.items and old.items.keys().isdisjoint(new.items) and len(_texts(old)) > MANY_TEXTS:
        prices = [{amount for item in side.items.values() for amount in item.amounts} for side in (old, new)]
        if prices[0] == prices[1] and _kept(old, new) <= FEW_KEPT:
            return Unlike("language", "the page has the same prices under other words, as in another language")
    return None


def _differ(aspect: str, old: Context, new: Context) -> bool:
    return aspect in old and aspect in new and set(old[aspect].split()).isdisjoint(new[aspect].split())


def _unlike(aspect: str, old: Context, new: Context) -> Unlike:
    was, now = (side.get(aspect, "unstated").replace("\n", " and ") for side in (old, new))
    return Unlike(aspect, f"the page came {CAME.get(aspect, f'in another {aspect}')} ({now}, not {was})")


def _texts(snapshot: Snapshot) -> set[Any]:
    """Return the names, features and clauses of a page's items, or else the labels of its lines."""
    items = snapshot.items.values()
    parts = ((getattr(item, "name", ""), *getattr(item, "card", getattr(item, "clauses", ()))) for item in items)
    labels = (line.labels for line in snapshot.lines.values())
    return {text for texts in (parts if items else labels) for text in texts if text}


def _kept(old: Snapshot, new: Snapshot) -> float:
    before = _texts(old)
    return len(before & _texts(new)) / len(before) if before else 1


def _cause(finding: Finding, old: Context, sides: Sides) -> tuple[str, bool]:
    """Return the aspect of the context that may have caused a finding, and whether it surely did."""
    new, moved = sides.new.context, finding.type in MOVES
    if _differ("locale", old, new) and (moved or finding.severity != "minor"):
        return "locale", False
    if not (moved and old and finding.old.amount and finding.new.amount):
        return "", False
    if (taxed := _by_tax(finding.old.amount, finding.new.amount, old, new)) is not None:
        return "tax", taxed
    if {old.get("billing"), new.get("billing")} == SIDES and _has_one_side(finding, sides):
        month, year = (finding.old, finding.new) if old["billing"] == "monthly" else (finding.new, finding.old)
        return "billing", _is_saving(month.amount, year.amount, new)
    return _possible_cause(finding, old, sides), False


def _possible_cause(move: Finding, old: Context, sides: Sides) -> str:
    new = sides.new.context
    if _by_footnote(move, old, sides):
        return "footnote"
    if _by_discount(move.old.amount, move.new.amount, old, new):
        return "discount"
    if old.get("audience") != new.get("audience") and ("audience" in new) == (move.new.amount < move.old.amount):
        return "audience"
    return "choice" if _chose_otherwise(old, new) else ""


def _by_footnote(finding: Finding, old: Context, sides: Sides) -> bool:
    if old.get("footnote") == sides.new.context.get("footnote") or not _has_one_side(finding, sides):
        return False
    month, year = (finding.new, finding.old) if "footnote" in old else (finding.old, finding.new)
    return getattr(month, "billed", None) != "annually" and _is_saving(month.amount, year.amount, {})


def _by_discount(was: Decimal, now: Decimal, old: Context, new: Context) -> bool:
    """Say whether the lower price is the higher one less a discount that only its own page names."""
    low, high = (set(side.get("discount", "").split()) for side in ((new, old) if now < was else (old, new)))
    return any(_is_about(max(was, now) * (1 - Decimal(share) / 100), min(was, now)) for share in low - high)


def _chose_otherwise(old: Context, new: Context) -> bool:
    """A control that only one of the pages has may be part of a redesign."""
    was, now = (set(side.get("choice", "").splitlines()) for side in (old, new))
    return bool(was - now and now - was)


def _by_tax(was: Decimal, now: Decimal, old: Context, new: Context) -> bool | None:
    """Say whether tax surely made a move. None where it cannot have had a part."""
    taxes = old.get("tax"), new.get("tax")
    if taxes.count("included") != 1:
        return None
    net, gross = (was, now) if taxes[1] == "included" else (now, was)
    if None in taxes:
        return False if gross > net else None
    stated = new.get("tax_rate") or old.get("tax_rate")
    return any(_is_about(net * (100 + Decimal(rate)) / 100, gross) for rate in ((stated,) if stated else USUAL_TAXES))


def _is_about(exact: Decimal, shown: Decimal) -> bool:
    """Allow for rounding to a cent, or to a whole amount."""
    whole = shown % 1 in (0, Decimal("0.99")) and shown >= 5
    return abs(exact - shown) <= (Decimal("0.51") if whole else Decimal("0.011"))


def _has_one_side(finding: Finding, sides: Sides) -> bool:
    """Say whether the toggle decides which price is read: the item has no other, and is not paid once or by usage."""
    prices = getattr(sides.new.items.get(finding.item), "prices", ())
    metered = getattr(finding.new, "kind", "") == "usage" or getattr(finding.new, "per", "") == "once"
    return not metered and len({price.billed == "annually" or price.per == "year" for price in prices}) < 2


def _may_have_flipped(finding: Finding, old: Context, sides: Sides) -> bool:
    shown = {old.get("billing"), sides.new.context.get("billing")}
    if finding.type not in MOVES or "unknown" not in shown:
        return False
    low, high = sorted((finding.old, finding.new), key=lambda price: price.amount)
    annual_is_dearer = high.billed == "annually" and getattr(high, "per", None) == "month"
    return not ((low.billed and high.billed) or annual_is_dearer) and _has_one_side(finding, sides)


def _is_saving(month: Decimal, year: Decimal, context: Context) -> bool:
    """Say whether `year`, as a total or by the month, is what paying yearly would make of `month`."""
    year = year / 12 if year > 5 * month else year
    if "saving" not in context:
        return month * (100 - LARGEST_SAVING) / 100 <= year <= month
    return _is_near(month, 1 - Decimal(context["saving"]) / 100, year)


def _looks_flipped(comparison: Comparison, sides: Sides) -> bool:
    """Say whether most prices moved by the saving that the toggle cites, or by one share where it cites none."""
    pairs = (sorted((each.old.amount, each.new.amount)) for each in comparison.findings if each.type in PRICE_MOVES)
    toggled = sides.new.context if "billing" in sides.new.context else sides.old.context
    if "billing" not in toggled or not (moves := [(low, high) for low, high in pairs if low]):
        return False
    cited = toggled.get("saving")
    share = 1 - Decimal(cited) / 100 if cited else _share_for_a_year(*moves[0])
    fitting = sum(_is_near(high, share, low) or _is_near(low, share, high / 12) for low, high in moves)
    return 2 * fitting > sum(any(item.amounts) for item in sides.new.items.values()) and bool(cited or fitting > 1)


def _share_for_a_year(low: Decimal, high: Decimal) -> Decimal:
    """Return the share of the monthly price that two amounts suggest for paying by the year, within what is usual."""
    share = high / 12 / low if high > 5 * low else low / high
    return max(share, 1 - Decimal(LARGEST_SAVING) / 100)


def _is_near(month: Decimal, share: Decimal, year: Decimal) -> bool:
    return abs(month * share - year) <= month * ROUNDED_SAVING or _is_about(month * share, year)


def is_other_side(edit: Edit, sides: Sides) -> bool:
    """Say whether lines gave way to those of the other billing side, as their words or the page's toggle tell."""
    old, new = (min(lines.values(), key=lambda line: line.amounts) for lines in edit)
    billed: list[str | None] = [line.billed or ("annually" if line.per == "year" else None) for line in (old, new)]
    toggled = [side.context.get("billing") for side in (sides.old, sides.new)]
    if set(toggled) == SIDES:
        billed = toggled
    elif billed.count("annually") != 1 or not (all(billed) or any(toggled)):
        return False
    month, year = (new, old) if billed[0] == "annually" else (old, new)
    return _is_saving(month.amounts[0], year.amounts[0], sides.new.context)


def _as_far_as_it_came(comparison: Comparison, sides: Sides) -> Comparison:
    """A page that was cut short shows only that the prices on it have moved. The rest is doubted, and then held."""
    old, new = (side.context.get("end", ENDS[0]) for side in (sides.old, sides.new))
    if ENDS.index(new) <= ENDS.index(old):
        return comparison
    moves = tuple(
        finding for finding in comparison.findings if finding.type in MOVES and finding.checked and finding.new.amount
    )
    rest = [replace(each, review=each.review or CUT_SHORT) for each in comparison.findings if each not in moves]
    if rest and not moves:
        return replace(comparison, findings=tuple(rest), doubt=CUT_SHORT)
    facts = (Fact("end", value=old, section="context"), *(fact for finding in rest for fact in finding.facts))
    return Comparison(moves, (*comparison.holds, *(Hold(fact, "unseen") for fact in facts)))
