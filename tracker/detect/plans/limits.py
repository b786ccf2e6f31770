"""What happened to a plan's quotas, compared across units."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from tracker.detect.plans.pairing import Pair, Plans, cost, dearer, headline
from tracker.detect.plans.price_pairs import basis
from tracker.detect.plans.wording import resembles, stems, words
from tracker.model.change_types import PRICE_MOVES
from tracker.model.findings import Fact, Finding, Severity
from tracker.model.items import Limit, Plan
from tracker.model.money import CENT, MONTHS, format_amount, percent_change
from tracker.model.text import fold

MAJOR_CUT = Decimal("0.5")  # a limit that loses more than this share is a major cut
UNIT_SLACK = Decimal("0.05")  # 1 TB and 1,024 GB are one quota, and so are 1 year and 360 days
UNLIMITED = Decimal("Infinity")
SAME_PRICE = " at the same price"
OTHER_COUNT = "the two figures may not count the same thing"
DAY = 86400
SECONDS = {"second": 1, "sec": 1, "minute": 60, "min": 60, "hour": 3600, "hr": 3600, "h": 3600, "day": DAY}
SECONDS |= {"week": 7 * DAY, "month": 30 * DAY, "mo": 30 * DAY, "year": 360 * DAY, "yr": 360 * DAY}
UNITS = {name: ("time", size) for name, size in SECONDS.items()} | {
    prefix + suffix: (dimension, 1000**power)
    for suffix, dimension in (("b", "bytes"), ("ib", "bytes"), ("o", "bytes"), ("bps", "speed"))
    for power, prefix in enumerate("kmgtp", 1)
}
ADVERBS = {"hourly": "hour", "daily": "day", "weekly": "week", "monthly": "month", "yearly": "year", "annual": "year"}
PER = re.compile(
    r"(?:/\s*|\b(?:per|each|every|in any) |\ba (?=day|week|month|year))(?:(\d+)[ -]?)?([^\W\d]+)"
    rf"|\b({'|'.join(ADVERBS)})"
)
MONEY = re.compile(r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹]|\d ?(?:usd|eur|gbp|chf)\b|\b(?:usd|eur|gbp|chf) ?\d")
FURTHER_FIGURES = re.compile(r"^(\D*\d.*?)(?: [·•|+&] |[,;] | and )\D{0,12}\d.*")  # "20 projects · 2,000 keywords"
AMOUNT_WORDS = stems(
    "unlimited no limit max maximum total every k m b thousand million billion ilimitados ilimitadas illimité "
    f"illimitati unbegrenzte {' '.join([*UNITS, *ADVERBS])}"
)
NO_QUOTA = re.compile(
    r"\bsav(?:e|ings?)\b|\bmonths? (?:for )?free\b|\bmin(?:imum\b|\.)"
    r"|\b(?:trusted|used|loved|chosen) by\b|\b(?:left|remaining)\W*$"  # a count of buyers
)
PRICE_WORDS = stems("billed paid pay payment price cost fee charged user annually upfront as just dollars euros")
LESS_IS_BETTER = re.compile(
    r"respon|reaction|within|\bin \d|latency|delay|turnaround|\bfees?\b|commission"
    r"|every\b|interval|frequen|refresh|polling|granularity|(?:sec|min)\w* (?:\w+ )?(?:check|sync|update|monitor)"
)


class Quota(NamedTuple):
    """A limit, taken apart to be compared."""

    limit: Limit
    size: Decimal  # in the smallest unit of its dimension
    dimension: str | None  # None if unlimited, which fits any
    period: int | None  # seconds
    shared_by: frozenset[str]  # "per user", "per project"
    counted: frozenset[str]  # "storage", "private projects"


def quota(limit: Limit) -> Quota:
    unit = fold(limit.unit)
    dimension, scale = UNITS.get(unit) or UNITS.get(unit.removesuffix("s")) or ("%" if unit == "%" else "count", 1)
    text = MONEY.split(fold(limit.text))[0]  # what follows is a rate: "100 GB, then $1 per GB"
    pers = [(times, ADVERBS.get(adverb, noun)) for times, noun, adverb in PER.findall(text)]
    lengths = [(times, SECONDS.get(per) or SECONDS.get(per.removesuffix("s"))) for times, per in pers]
    # In "Sync every 5 minutes" the period is the limit itself.
    periods = (int(n or 1) * length for n, length in lengths if length and (dimension, n) != ("time", limit.value))
    period = next(periods, None) or None
    shared_by = words(" ".join(per for (_, per), (_, length) in zip(pers, lengths, strict=True) if not length))
    counted = words(FURTHER_FIGURES.sub(r"\1", text)) - AMOUNT_WORDS - shared_by
    if limit.value == "unlimited":
        return Quota(limit, UNLIMITED, None, period, shared_by, counted)
    return Quota(limit, Decimal(limit.value) * scale, dimension, period, shared_by, counted)


def quotas(limits: Sequence[Limit]) -> list[Quota]:
    """Leave out the figures that belong to a price, as in "$5 per 1,000 requests" and "2 months free"."""
    parts = {limit: MONEY.split(fold(limit.text)) for limit in limits}
    leads = {limit: lead for limit, (lead, *priced) in parts.items() if not priced or re.search(r"\d", lead)}
    return [quota(limit) for limit, lead in leads.items() if not NO_QUOTA.search(lead)]


def more_is_better(text: str) -> bool:
    return not (NO_QUOTA.search(fold(text)) or LESS_IS_BETTER.search(fold(text)))


def unfilled(limit: Limit, plan: Plan, plans: Plans) -> bool:
    """Say whether a zero waits for a script: several plans have it and none has more, or a cheaper one has more."""
    if limit.value != "0":
        return False
    zero = quota(limit)
    peers = [(other, q.size) for other in plans.values() for q in quotas(other.limits) if comparable(zero, q)]
    having = [other for other, size in peers if size]
    return any(dearer(plan, other) for other in having) if having else len(peers) > 1 or bool(cost(plan))


def restates(limit: Finding, moves: Sequence[Finding]) -> bool:
    """Say whether a limit's two figures are those of a price move, by the month or the year: "Billed as 144 a year"."""
    if not isinstance(limit.old, Limit) or "unlimited" in (figures := (limit.old.value, limit.new.value)):
        return False
    prices = [(move.old, move.new) for move in moves if move.type in PRICE_MOVES]
    amounts = {(basis(old) * months, basis(new) * months) for old, new in prices for months in MONTHS.values()}
    priced = quota(limit.new).counted <= PRICE_WORDS
    return priced and tuple(map(Decimal, figures)) in amounts


def comparable(old: Quota, new: Quota) -> bool:
    alike = None in (old.dimension, new.dimension) or (old.dimension, old.shared_by) == (new.dimension, new.shared_by)
    if old.period and new.period and not (old.counted and new.counted):  # "150 per hour"
        return alike
    # "5 GB" says what it counts without further words, but a bare "5" does not.
    if not (old.counted and new.counted):
        return alike and old.counted == new.counted and old.dimension == new.dimension != "count"
    return alike and (old.counted <= new.counted or new.counted <= old.counted)


def pair_limits(gone: Sequence[Limit], came: Sequence[Limit]) -> list[tuple[Quota, Quota]]:
    """Pair the limits that count the same thing, where each has only one such partner."""
    pairs: dict[Quota, Quota] = {}
    links = [link for link in product(quotas(gone), quotas(came)) if comparable(*link)]
    exact = [(old, new) for old, new in links if (old.counted, old.period) == (new.counted, new.period)]
    for candidates in (exact, links):
        taken = {*pairs, *pairs.values()}
        free = [link for link in candidates if taken.isdisjoint(link)]
        partners = Counter(side for link in free for side in link)
        pairs |= {old: new for old, new in free if partners[old] == partners[new] == 1}
    return list(pairs.items())


def doubtful_cuts(pair: Pair, gone: Sequence[Limit], came: Sequence[Limit]) -> Iterator[Finding]:
    """Yield a cut for review where a smaller figure came in a line that would pass for a rewording."""
    links = [
        (old, new)
        for old, new in product(quotas(gone), quotas(came))
        if old.dimension in (new.dimension, None) and bool(old.shared_by) == bool(new.shared_by)
        if resembles(old.limit.text, new.limit.text)
    ]
    partners = Counter(side for link in links for side in link)
    for old, new in links:
        if partners[old] == partners[new] == 1 and (cut := limit_moved(pair, old, new)) and cut.type == "limit_cut":
            yield replace(cut, summary=cut.summary.partition(SAME_PRICE)[0], review=OTHER_COUNT)


def limit_moved(pair: Pair, old: Quota, new: Quota) -> Finding | None:
    before, after = old.size * new.period / old.period if old.period and new.period else old.size, new.size
    finite = UNLIMITED not in (before, after)
    if before == after or (finite and is_converted(old, new, before, after)):
        return None
    inverse = finite and less_is_better(new)
    worse = after > before if inverse else after < before
    facts = limit_facts(pair, old, new)
    verb = "changed" if inverse else "cut" if worse else "raised"
    summary = f"{verb} a limit of {pair.new.name} from “{old.limit.text}” to “{new.limit.text}”"
    percent = percent_change(before, after) if finite else None
    if not worse:
        return Finding("limit_raised", "minor", pair.new.name, summary, facts, old.limit, new.limit, percent)
    by_the_unit = new.period >= DAY if new.period else new.dimension != "time"  # unlike a speed, or a length of history
    if by_the_unit:
        summary += same_price_for_less(pair, new.limit, before, after)
    severity: Severity = "major" if min(before, after) < max(before, after) * (1 - MAJOR_CUT) else "minor"
    return Finding("limit_cut", severity, pair.new.name, summary, facts, old.limit, new.limit, percent)


def is_converted(old: Quota, new: Quota, before: Decimal, after: Decimal) -> bool:
    """Say whether it is one quota in two units, or a year's and a month's of which only one says so."""
    if (old.limit.unit, old.period) == (new.limit.unit, new.period):
        return False
    twelfth = None in (old.period, new.period) and 12 * min(before, after) == max(before, after)
    return abs(after - before) <= before * UNIT_SLACK or (twelfth and old.period != new.period)


def limit_facts(pair: Pair, old: Quota, new: Quota) -> tuple[Fact, ...]:
    facts = pair.restoring_feature(old.limit.text) + pair.removing_feature(new.limit.text)
    counts_seats = old.size == pair.old.included_seats and new.size == pair.new.included_seats
    return (*facts, pair.restoring("included_seats")) if counts_seats else facts


def less_is_better(quota: Quota) -> bool:
    """Say whether this is a wait or a fee, such as a response time."""
    return quota.dimension in ("time", "%") and bool(LESS_IS_BETTER.search(fold(quota.limit.text)))


def same_price_for_less(pair: Pair, limit: Limit, before: Decimal, after: Decimal) -> str:
    """Return the price per unit before and after, in words; nothing where the plan's price moved too."""
    price = headline(pair.new) if limit.text in pair.new.features else None  # a trial is not paid for
    if price is None or price not in pair.old.prices or not price.amount or not 0 < after < before < UNLIMITED:
        return ""
    now = basis(price) / Decimal(limit.value)
    was, units = now * after / before, 1
    while was * units < CENT:
        units *= 1000
    step = CENT if (now - was) * units >= 10 * CENT else CENT / 10
    first, second = (format_amount((each * units).quantize(step), price.currency) for each in (was, now))
    per = f"{units:,} {limit.unit}".strip() if units > 1 else limit.unit or limit.subject.partition(" per ")[0]
    what = f"{'monthly ' if price.monthly else ''}price per {per or 'unit'}"
    return f"{SAME_PRICE}, so the {what} rose from {first} to {second}"
