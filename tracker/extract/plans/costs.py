"""A plan's own amounts → its prices, each with its period, its billing and its role."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, zip_longest

from tracker.extract.plans.amounts import SPREAD, fits, period_beside
from tracker.extract.plans.billing import Toggle, both_sides, other_currencies, side_of
from tracker.extract.plans.prices import Mention
from tracker.model.lists import group
from tracker.model.money import MONTHS, Billing, Price
from tracker.page.marks import HIDDEN

Priced = dict[Price, Mention]


def prices_from(asked: list[Mention], toggle: Toggle) -> Priced:
    """Return prices with distinct keys, each with the mention that gave it."""
    mentions = [each for mention in asked if mention.amount for each in other_currencies(replace(mention))]
    mentions = [side for mention in mentions for side in both_sides(mention, toggle)]
    currencies = list(group(mentions, lambda mention: mention.currency).values())
    for same in currencies:
        for mention, following in reversed(list(pairwise(same))):
            _share_terms(mention, following, toggle)
    _share_across(currencies)
    priced: Priced = {}
    for same in currencies:
        _settle(same, toggle)
        priced |= _distinct(same)
    return priced


def _is_bare(mention: Mention) -> bool:
    return not (mention.per or mention.billed or mention.odd_term)


def _share_terms(mention: Mention, following: Mention, toggle: Toggle) -> None:
    """In `$12 $10 /month` the period is that of both amounts. In `$10, $120 billed annually` it follows."""
    if not _is_bare(mention):
        return
    near = 0 <= following.line.index - mention.line.index <= 2
    low, high = sorted((mention, following), key=lambda m: m.amount)
    sides = (near and following.per in MONTHS) or (toggle.exists and _is_bare(following))
    if near and 1 / SPREAD < mention.amount / following.amount < 5 and not following.labelled:
        mention.per, mention.per_seat = following.per, following.per_seat
    elif (following.billed == "annually" or following.per == "year") and _is_twelfth(mention, following):
        mention.per, mention.billed = "month", "annually"
    elif sides and 7 <= high.amount / low.amount <= 12 and not mention.former:
        low.per, high.per, mention.per_seat = "month", "year", following.per_seat
        low.billed = high.billed = None


def _share_across(currencies: list[list[Mention]]) -> None:
    """In `$10 €9 £8 /month` the terms stand once, and hold for each currency's amount in that place."""
    for place in zip_longest(*currencies):
        if donor := next((mention for mention in place if mention and not _is_bare(mention)), None):
            for mention in filter(_is_bare, filter(None, place)):
                mention.per, mention.billed, mention.per_seat = donor.per, donor.billed, donor.per_seat


def _is_twelfth(month: Mention, year: Mention) -> bool:
    return abs(year.amount / 12 - month.amount) < month.amount / 50


def _settle(mentions: list[Mention], toggle: Toggle) -> None:
    """Give one currency's amounts the terms that the toggle, or their fellows, imply."""
    sided = toggle.exists or {side_of(m.line) for m in mentions if not m.odd_term} >= {"monthly", "annually"}
    for mention in mentions:
        _settle_term(mention, toggle, sided=sided and not mention.intro)
    _settle_regular([m for m in mentions if not (m.former or m.intro)], toggle)


def _settle_regular(regular: list[Mention], toggle: Toggle) -> None:
    first = next((m for m in regular if m.per == "month"), None)
    for mention in regular:
        mention.per = mention.per or period_beside(mention, first)
    if first:
        _settle_billing([m for m in regular if m.per == "month" and fits(m, first)], regular, toggle)


def _settle_term(mention: Mention, toggle: Toggle, *, sided: bool) -> None:
    if mention.odd_term:
        return
    if mention.per in ("once", "quarter"):
        mention.billed = None
        return
    mention.billed = mention.billed or (side_of(mention.line) if sided else None)
    mention.per = mention.per or ("month" if (mention.billed or toggle.side) == "monthly" else toggle.per)
    if mention.per == "year":
        mention.billed = "annually"


def _settle_billing(months: list[Mention], mentions: list[Mention], toggle: Toggle) -> None:
    """Let one price say what another is: beside $8 a month billed annually, $10 a month is billed monthly."""
    amounts = sorted({m.amount for m in months})
    stated = next(filter(None, (m.billed for m in months)), None)
    if len(amounts) == 1:
        side = stated or _side_beside_a_year(months[0], mentions) or toggle.side
        for mention in months:
            mention.billed = mention.billed or side
    elif len(amounts) == 2 and (stated or (toggle.exists and _alternate(months[0], months[-1]))):
        _tell_sides(months, {amounts[0]: "annually", amounts[1]: "monthly"})


def _side_beside_a_year(month: Mention, mentions: list[Mention]) -> Billing | None:
    year = min((m for m in mentions if m.per == "year"), key=lambda m: m.amount, default=None)
    if year and _is_twelfth(month, year):
        return "annually"
    return "monthly" if year and year.amount < 12 * month.amount else None


def _tell_sides(months: list[Mention], sides: dict[Decimal, Billing]) -> None:
    """Paying for a year is never the dearer way. If it seems so, the terms were matched to the wrong amounts."""
    agreed = all(mention.billed in (None, sides[mention.amount]) for mention in months)
    for mention in months:
        mention.billed = sides[mention.amount] if agreed else None


def _alternate(a: Mention, b: Mention) -> bool:
    """Say whether two amounts take each other's place, and do not each have a label of their own."""
    return not 1 < b.line.index - a.last <= 3 or a.line.marks != b.line.marks


def _distinct(mentions: list[Mention]) -> Priced:
    """Keep one price for each set of terms: the first that is shown."""
    current = sorted((m for m in mentions if not m.former), key=lambda m: m.line.marks & HIDDEN)
    first = next((m for m in current if not m.intro), None)
    kept: Priced = {}
    for mention in current:
        entries = _entries(mention, _former(mention, mentions), promo=mention.intro and first is not None)
        if fits(mention, first or mention) and {price.key for price in kept}.isdisjoint(p.key for p in entries):
            kept |= entries
    return kept


def _entries(mention: Mention, former: Mention | None, *, promo: bool) -> Priced:
    terms = mention.currency, mention.per, mention.billed
    prices = {Price(mention.amount, *terms, "promo" if former or promo else "list"): mention}
    return prices | ({Price(former.amount, *terms): former} if former else {})


def _former(mention: Mention, mentions: list[Mention]) -> Mention | None:
    """Return the struck price that this one replaces. Beside an annual rate it is merely the monthly one."""
    if mention.billed == "annually" and mention.per == "month" and not mention.intro:
        return None
    regular = {m.amount * months for m in mentions if not (m.former or m.later) for months in (1, 12)}
    for other in mentions:
        near = -3 <= mention.line.index - other.last <= 2
        dearer = other.amount > mention.amount and other.amount not in regular
        if other.former and near and dearer and other.per in (None, mention.per):
            return other
    return None
