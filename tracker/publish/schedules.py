"""A plan's schedules, today and in the past. They also depend on its limits and on the price of an extra seat."""

from datetime import datetime

import msgspec
from msgspec.structs import replace

from tracker.model.change_types import PRICE_MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.cost import Schedule, is_extra_seat, schedules
from tracker.model.items import Limit, Plan
from tracker.publish.edition import Edition
from tracker.publish.history import Lineage, T
from tracker.publish.schema import PastSchedules


def schedules_today(edition: Edition, plan: Lineage[Plan]) -> list[Schedule]:
    """A tier that repeats the plan's own price moves with it at once, so it waits here until that is confirmed."""
    doubted = plan.disputed or any(c.status == "pending" and c.type in PRICE_MOVES for c in plan.changes)
    if (shown := plan.shown) and plan.last_settled and doubted:
        shown = replace(shown, tiers=plan.last_settled.tiers)
    return schedules(shown, edition.prices[plan.source.id].rates.values()) if shown else []


def past_schedules(edition: Edition, plan: Lineage[Plan]) -> list[PastSchedules]:
    extras = [rate for rate in edition.history(plan.source, "rates").lineages if is_extra_seat(rate.latest)]
    times = {span.first for span in plan.spans} | {span.first for rate in extras for span in rate.spans}
    past: list[PastSchedules] = []
    for time in sorted(times | {change.first_seen for change in limit_changes(plan)}):
        if then := settled_at(plan, time):
            rates = (settled_at(rate, time) for rate in extras if rate.shown or time <= rate.spans[-1].last)
            found = schedules(replace(then, limits=limits_at(plan, time)), filter(None, rates))
            if not past or past[-1].schedules != found:
                past.append(PastSchedules(time, found))
    return past


def limit_changes(plan: Lineage[Plan]) -> list[Change]:
    bullets = (c for c in plan.changes if c.status == "confirmed" and c.type in types_with(Trait.BULLET))
    return [change for change in bullets if isinstance(change.old, dict)]  # a feature is plain text


def limits_at(plan: Lineage[Plan], time: datetime) -> tuple[Limit, ...]:
    """A plan's periods keep no limits, so those of the past are today's with the later changes undone."""
    limits = set(plan.latest.limits)
    for change in reversed(limit_changes(plan)):
        if change.first_seen > time:
            limits = limits - {msgspec.convert(change.new, Limit)} | {msgspec.convert(change.old, Limit)}
    return tuple(limits)


def settled_at(lineage: Lineage[T], time: datetime) -> T | None:
    return next((s.value for s in reversed(lineage.spans) if s.first <= time and s.standing != "unsettled"), None)
