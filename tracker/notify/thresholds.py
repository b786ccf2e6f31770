"""Alerts on where a price stands: below an amount, or below the operator's own."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal

import msgspec
from msgspec.structs import replace

from tracker.config.settings import AlertRule
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change
from tracker.model.money import Price, format_amount
from tracker.model.rates import Rate, format_rate, unit_price
from tracker.model.text import fold
from tracker.model.value import digest
from tracker.notify.alert import Alert
from tracker.notify.news import PRICED, News

FALLS = PRICED & types_with(Trait.BETTER)
UNIT_SPELLINGS: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"^(?:per |an? |/)", ""),
    (r" *(?:/| per | an? ) *", "/"),
    (r"\b(\d*) ?million\b", lambda found: f"{found[1] or 1}M"),
    (r"\b(\d*) ?thousand\b", lambda found: f"{found[1] or 1}K"),
    (r"\b(?:\d+[kmb]|[kmgt]b)\b", lambda found: found[0].upper()),
)


def below(news: News, rule: AlertRule) -> Iterator[Alert]:
    """Only a price that still stands counts, so one held back by the cooldown is sent once that has passed."""
    if rule.below is None:
        return
    for key, changes in news.latest_prices.items():
        for change in (change for change in changes if change.type in FALLS and news.matches(rule, change)):
            if limit := crossed(rule, rule.below, change):
                text = f"Below {limit}: {news.sentence(change)}"
                ending = f"below-{digest(rule.below)[:16]}"  # and not the rule's name, which may be edited
                yield news.alert(change, "threshold", text, ending, digest([rule.name, key])[:16])
                break


def crossed(rule: AlertRule, limit: Decimal, change: Change) -> str | None:
    """Return the limit in words, if a change leaves its price under it.

    A rate counts only where the rule names it or its unit, since most rates are under any limit meant for plans.
    """
    if change.type not in types_with(Trait.RATE):
        price = msgspec.convert(change.new, Price)
        under = not rule.unit and (price.monthly or price.amount) < limit and rule.currency in (None, price.currency)
        return format_amount(limit, price.currency) if under else None
    rate = msgspec.convert(change.new, Rate)
    bar = replace(rate, amount=limit, unit=as_unit(rule.unit) if rule.unit else rate.unit, billed=None)
    (amount, unit), (most, wanted) = unit_price(rate), unit_price(bar)
    under = fold(unit) == fold(wanted) and amount < most and rule.currency in (None, rate.currency)
    return format_rate(bar) if under and (rule.unit or rule.subject) else None


def as_unit(typed: str) -> str:
    """Return a unit as rates have it: "per million tokens" is `1M tokens`, and "gb per month" is `GB/month`."""
    for pattern, spelling in UNIT_SPELLINGS:
        typed = re.sub(pattern, spelling, typed.strip(), flags=re.I)
    return typed


def undercuts(news: News, rule: AlertRule) -> Iterator[Alert]:
    if not rule.undercut:
        return
    from tracker.products.compare import price_gaps

    for gap in price_gaps(news.archive, news.settings, news.now):
        rival, product = gap.rival, gap.product
        if not (rival and gap.position == "undercut"):
            continue
        named = rule.subject is None or fold(rule.subject) in (fold(product.name), fold(gap.own.name))
        if not (named and news.covers(rule, rival.source)):
            continue
        shop, currency = rival.source.vendor_name, rival.offer.currency
        theirs, ours = (format_amount(gap.cost(one), currency) for one in (rival, gap.own))
        charged = gap.own.offer.shipping is not None or rival.offer.shipping is not None
        shipping = ", with shipping" if gap.with_shipping else ", before shipping" * charged
        wait = rival.wait and f" on {rival.wait}"
        text = f"{shop} undercuts you on {product.name}: {theirs}{wait} against your {ours}{shipping}"
        # A move that is too small to report is no reason to say it again.
        reported = (format_amount(gap.cost(one) - one.drift, currency) for one in (rival, gap.own))
        cause = news.latest_prices.get((rival.source.id, rival.key), [None])[-1]
        id = f"{cause.id if cause else 'undercut'}-{digest([gap.own.id, rival.id, *reported])[:16]}"
        url, topic = news.link(f"products/{product.id}/"), digest([rule.name, gap.own.id])[:16]
        yield Alert(id, "threshold", news.today, text, shop, url, cause, topic)
