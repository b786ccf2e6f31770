"""What a change adds to the yearly bill, for a rule that gives seats or a monthly quantity."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import msgspec
from msgspec.structs import replace

from tracker.config import values
from tracker.config.secrets import MissingSecretError, secret
from tracker.config.settings import AlertRule
from tracker.detect.compare import compare
from tracker.detect.facts import put_back, value_at
from tracker.model.change_types import MOVES, PRICE_MOVES, Trait, types_with
from tracker.model.changes import Change, claim
from tracker.model.cost import BILLED, Term, is_extra_seat, schedules, yearly_usage
from tracker.model.findings import Fact, Finding, Sides, Version
from tracker.model.money import CENT, format_amount
from tracker.model.rates import Rate
from tracker.model.snapshot import Snapshot
from tracker.model.text import count
from tracker.notify.alert import Cost
from tracker.notify.news import News
from tracker.notify.thresholds import as_unit

RATE_MOVES = MOVES & types_with(Trait.RATE)


def costs(news: News, rule: AlertRule, change: Change) -> Iterator[Cost]:
    """A variable that is not set, or holds no number, must not keep the news from being sent."""
    if not (setting := rule.seats or rule.quantity) or change.kind != "plans":
        return
    try:
        amount = Decimal((values.seats if rule.seats else values.quantity)(secret(setting)))
    except (MissingSecretError, ValueError, ArithmeticError):
        yield Cost(f"No cost is given, since the variable {setting.removeprefix('env:')} holds no number.")
        return
    unit = "user" if rule.seats else as_unit(rule.unit or "")
    opening = f"For {count(int(amount), 'seat')}" if rule.seats else f"For {amount:,} × {unit} a month"
    of_plans = rule.seats and (change.type not in RATE_MOVES or is_extra_seat(msgspec.convert(change.new, Rate)))
    moves = plan_moves(news, change, int(amount)) if of_plans else rate_moves(change, amount, unit)
    yield from (Cost(f"{opening}, {move}.", private=setting.startswith("env:")) for move in moves)


def rate_moves(change: Change, quantity: Decimal, unit: str) -> Iterator[str]:
    if change.type in RATE_MOVES:
        old, new = (msgspec.convert(side, Rate) for side in (change.old, change.new))
        if (before := yearly_usage(old, quantity, unit)) is not None:
            yield f"{new.name} {in_words(before, yearly_usage(new, quantity, unit), new.currency)}"


def plan_moves(news: News, change: Change, seats: int) -> Iterator[str]:
    """Tell of each bill that a change bears on. The sums are for the whole edit, which may also move a minimum."""
    pages = pages_around(news, change)
    before, without, after = (bills(page, seats) for page in pages)
    moved = [key for key, cost in after.items() if cost != without.get(key)]
    for key in moved:
        item, currency, term = key
        if (old := before.get(key)) is not None:
            yield f"{pages[-1].items[item].name}, {BILLED[term]}, {in_words(old, after[key], currency)}"
    priced = any(key[0] == change.item and cost is not None for key, cost in after.items())
    if priced and not moved and change.type in types_with(Trait.COST):
        yield "this leaves the list price as it was"


def pages_around(news: News, change: Change) -> tuple[Snapshot, Snapshot, Snapshot]:
    """Return the page before an edit, after all of it but this change, and after all of it.

    Only the edit's own facts are laid over what is reported, so nothing that is held enters a sum.
    """
    source, past = news.source(change), news.archive.past(news.source(change))
    old, new = (Version(past.snapshot(s.snapshot), partial(past.page, s)) for s in (change.before, change.after))
    edit = (change.source, change.first_seen, change.status)
    told = {claim(one) for one in news.changes if (one.source, one.first_seen, one.status) == edit}
    findings = compare(source.kind, Sides.between(old, new, source.policy)).findings
    found = {claim(one): (*one.facts, *repeating_tiers(one, old.snapshot)) for one in findings}
    if claim(change) not in found:  # today's rules read it otherwise
        return Snapshot({}), Snapshot({}), Snapshot({})
    facts = [fact for one in found if one in told for fact in found[one]]
    lay = partial(put_back, source.kind)
    after = lay(news.archive.reported(source.id), (replace(f, value=value_at(new.snapshot, f)) for f in facts))
    return lay(after, facts), lay(after, found[claim(change)]), after


def repeating_tiers(move: Finding, page: Snapshot) -> list[Fact]:
    """A tier that repeats its plan's own price moves with it, and has no report of its own."""
    plan = page.items.get(move.item) if move.type in PRICE_MOVES else None
    tiers = plan.tiers if plan else ()
    return [Fact(move.item, "tiers", tier.key, tier) for tier in tiers if tier.price.amount == move.old.amount]


def bills(page: Snapshot, seats: int) -> dict[tuple[str, str | None, Term], Decimal | None]:
    return {
        (key, schedule.currency, schedule.term): schedule.cost(seats)
        for key, plan in page.items.items()
        for schedule in schedules(plan, page.rates.values())
    }


def in_words(old: Decimal, new: Decimal | None, currency: str | None) -> str:
    if new is None:
        return "no longer has a listed price"
    old, new = old.quantize(CENT), new.quantize(CENT)
    was, now, difference = (format_amount(amount, currency) for amount in (old, new, abs(new - old)))
    return f"goes from {was} to {now} a year, which {'saves' if new < old else 'adds'} {difference}"
