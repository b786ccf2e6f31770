"""Stage 5. A card's mentions of money → what the plan costs."""

from dataclasses import replace
from decimal import Decimal

from tracker.extract.plans import words
from tracker.extract.plans.billing import other_sides, side_in, side_of
from tracker.extract.plans.cards import Card, Sheet
from tracker.extract.plans.markup import HIDDEN
from tracker.extract.plans.prices import Mention, period_in
from tracker.model.money import MONTHS, Billing, Price

# One plan's prices, by the month, lie within this factor of each other. Anything further off is an extra.
SPREAD = Decimal("2.5")
A_YEAR = (Decimal(5), Decimal("12.5"))  # what a year may cost, in months


def asking(sheet: Sheet, card: Card) -> list[Mention]:
    """Return the mentions that are the card's own price: its headline, else a sentence that states one."""
    mentions = [mention for line in card.lines for mention in sheet.mentions.get(line, ())]
    mentions = [m for m in mentions if m.amount or not m.line.marks & HIDDEN or _is_named_free(card)]
    found = [m for m in mentions if m.sense == "price"]
    if not found:
        return [m for m in mentions if m.sense == "prose" and m.per and m.starts_at][:1]
    for mention in found:
        if label := card.labels.get(mention.line):
            mention.per = mention.per or period_in(label)
            mention.billed = (
                mention.billed or side_in(label)
                if "bill" in label or mention.per == "month" and side_in(label) == "annually"
                else mention.billed
            )
            mention.per_seat |= words.PER_SEAT.within(label)
    first = next((m for m in found if not m.intro), found[0])
    bulleted = first.line.box.element.tag == "li"
    return [m for m in found if m.line.box.element.tag != "li" or (bulleted and m.line.index <= first.last + 2)]


def _is_named_free(card: Card) -> bool:
    return words.FREE.within(card.name.key)


def prices_from(mentions: list[Mention], toggled: bool, shown: Billing | None) -> list[tuple[Price, Mention]]:
    """Return prices with distinct keys. `shown` is the side that the page's toggle is on, if it has one."""
    mentions = [side for m in mentions if m.amount for side in ([m] if m.former else other_sides(replace(m)))]
    _share_terms(mentions)
    for mention in mentions:
        _settle_billing(mention)
    current = [m for m in mentions if not m.former] or [m for m in mentions if not m.line.marks & 1]
    if not current:
        return []
    _settle_pairs(current, toggled, shown)
    first = next((m for m in current if not m.intro), current[0])
    kept: dict[str, tuple[Price, Mention]] = {}
    for mention in current:
        if mention is first or mention.intro or _fits(mention, first):
            former = _former(mention, mentions, current)
            regular = former or any(not other.intro for other in current)
            role = "promo" if former or (mention.intro and regular) else "list"
            price = Price(mention.amount, mention.currency, mention.per, mention.billed, role)
            slot = replace_role(price)
            if slot.key not in kept or role == "promo" and not former:
                kept.setdefault(price.key, (price, mention))
                if former:
                    kept[slot.key] = Price(former.amount, price.currency, price.per, price.billed), former
    return list(kept.values())


def replace_role(price: Price) -> Price:
    return Price(price.amount, price.currency, price.per, price.billed)


def _share_terms(mentions: list[Mention]) -> None:
    """In `$12 $10 /month` the period is that of both amounts."""
    for mention, following in reversed(list(zip(mentions, mentions[1:], strict=False))):
        if (
            not mention.per
            and not mention.billed
            and following.line.index - mention.line.index <= 1
            and not mention.odd_term
        ):
            if max(mention.amount, following.amount) < 5 * min(mention.amount, following.amount):
                mention.per, mention.per_seat = following.per, following.per_seat


def _settle_billing(mention: Mention) -> None:
    if mention.per == "year":
        mention.billed = "annually"
    elif mention.per == "month" and not mention.billed:
        mention.billed = side_of(mention.line)
    elif not mention.per and not mention.odd_term:
        mention.billed = mention.billed or side_of(mention.line)
        if mention.billed == "monthly":
            mention.per = "month"
    elif mention.per != "month":
        mention.billed = None


def _settle_pairs(mentions: list[Mention], toggled: bool, shown: Billing | None) -> None:
    """Let one price say what another is: beside $8 a month billed annually, $10 a month is billed monthly."""
    for currency in {m.currency for m in mentions}:
        same = [m for m in mentions if m.currency == currency and not m.intro]
        months = [m for m in same if m.per == "month"]
        for mention in same:
            if not mention.per and mention.billed == "annually" and months:
                mention.per = "year" if mention.amount > A_YEAR[0] * months[0].amount else "month"
        months = [m for m in same if m.per == "month" and _fits(m, months[0])]
        amounts = {m.amount for m in months}
        if len(amounts) == 2 and (toggled or any(m.billed for m in months)):
            sides: dict[Decimal, Billing] = {min(amounts): "annually", max(amounts): "monthly"}
            if all(m.billed in (None, sides[m.amount]) for m in months):
                for mention in months:
                    mention.billed = sides[mention.amount]
        elif len(amounts) == 1:
            total = next((m.amount for m in same if m.per == "year"), None)
            stated = next((m.billed for m in months if m.billed), None)
            for mention in months:
                twelfth = total is not None and abs(total / 12 - mention.amount) < mention.amount / 50
                mention.billed = (
                    mention.billed
                    or stated
                    or (
                        "annually"
                        if twelfth and total != 12 * mention.amount or twelfth and shown == "annually"
                        else None
                        if total
                        else shown
                    )
                )


def _fits(mention: Mention, first: Mention) -> bool:
    """Say whether this could be the same plan on other terms."""
    if mention is first:
        return True
    if mention.per == "once" and first.per in MONTHS:
        return mention.amount > 12 * first.amount / MONTHS[first.per]
    if mention.per not in MONTHS or first.per not in MONTHS:
        return mention.per == first.per or (
            first.per in (None, "once") and mention.per in MONTHS and mention.line.index - first.last <= 2
        )
    if mention.currency != first.currency:
        return True
    ratio = mention.amount / MONTHS[mention.per] / (first.amount / MONTHS[first.per])
    return 1 / SPREAD <= ratio <= SPREAD


def _former(mention: Mention, mentions: list[Mention], current: list[Mention]) -> Mention | None:
    """Return the struck price that this one replaces. Beside an annual rate it is merely the monthly one."""
    for other in mentions:
        near = -1 <= mention.line.index - other.last <= 1 or 0 <= other.line.index - mention.last <= 1
        if (
            other.former
            and near
            and other.currency == mention.currency
            and mention.amount < other.amount < 12 * mention.amount
        ):
            monthly = any(m.amount in (other.amount, other.amount / 12) for m in current)
            if (
                other.per in (None, mention.per)
                and not monthly
                and (mention.billed != "annually" or mention.per == "year" or mention.intro)
            ):
                return other
    return None
