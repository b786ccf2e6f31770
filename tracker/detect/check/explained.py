"""Which moves of price lines the readers and their comparers have dealt with already."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from tracker.detect.check.align import Edit, amounts_in, is_about
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.findings import Comparison, Fact, Sides
from tracker.model.items import Plan
from tracker.model.rates import Rate, is_watched, unit_price
from tracker.model.snapshot import PriceLine, Section
from tracker.page import words

PRICED = (types_with(Trait.COST) | MOVES) - {"plan_added"}
READ = ("items", "rates")  # the sections that readers fill
ROUNDING = Decimal("0.03")


class Read(NamedTuple):
    """Amounts that one plan or rate had, and those that it has come to with the comparer's knowledge."""

    name: str
    left: set[Decimal]
    came: set[Decimal]
    is_plan: bool


class Explained:
    def __init__(self, comparison: Comparison, sides: Sides, edits: list[Edit]) -> None:
        self.sides = sides
        facts = [fact for finding in comparison.findings if finding.type in PRICED for fact in finding.facts]
        self.facts: dict[str, list[Fact]] = defaultdict(list)
        for fact in (*facts, *(hold.fact for hold in comparison.holds if hold.why == "small")):
            self.facts[fact.whole].append(fact)
        self.plans = list(self.reads("items"))
        self.missing = _by_amount(_missing(comparison), "amounts")
        self.coming = _by_amount((*self.plans, *self.rate_reads()), "came")
        shown = (*sides.new.items.values(), *sides.new.rates.values())
        named = {(fact.section, fact.former or fact.item) for fact in _all_facts(comparison)}
        held = (sides.old.section(section).get(key) for section, key in named if section in READ)
        self.shown, self.kept = _by_amount(shown, "amounts"), _by_amount((*shown, *filter(None, held)), "amounts")
        # Moves that stand under their plan's name. The same move under another name is then another price.
        self.placed = {move for edit in edits if self.plans_over(edit) for move in edit.moves()}

    def reads(self, section: Section) -> Iterator[Read]:
        """Besides a finding or a small move, a price may be back at what was reported, or be in another unit."""
        olds, lasts = self.sides.old.section(section), self.sides.last.section(section)
        for key, item in self.sides.new.section(section).items():
            facts = self.facts[Fact(key, section=section).whole]
            former = next((fact.former for fact in facts if fact.former), key)
            old, last = _amounts(olds.get(former)), _amounts(lasts.get(key) or lasts.get(former))
            if facts:
                yield Read(item.name, old | last, _amounts_at(item, facts, old), section == "items")
            elif last != item.amounts:
                same = section == "rates" and key in olds and unit_price(olds[key]) == unit_price(item)
                yield Read(item.name, last, item.amounts if same else _back(item, old, last), section == "items")

    def rate_reads(self) -> list[Read]:
        """One rate's move does not explain an amount that a rate with no counterpart has too."""
        known = {rate.amount for side in (self.sides.old, self.sides.last) for rate in side.rates.values()}
        moved = {fact.item for facts in self.facts.values() for fact in facts if fact.section == "rates"}
        new = self.sides.new.rates
        unpaired = {new[key].amount for key in new.keys() - moved - self.sides.old.rates.keys()} - known
        return [read for read in self.reads("rates") if read.came.isdisjoint(unpaired)]

    def plans_over(self, edit: Edit) -> list[Read]:
        return [read for read in self.plans if any(is_about(line, read.name) for line in edit.new.values())]

    def covers(self, edit: Edit) -> bool:
        was, plans = amounts_in(edit.old), self.plans_over(edit)
        lines = [line for line in edit.new.values() if not self.is_ignored(line)]
        apart = not plans and all(line.name and line.per for line in lines) and self.placed.issuperset(edit.moves())
        came = {amount for line in lines for amount in set(line.amounts) - was or line.amounts}
        followed = [] if any(line.metered for line in lines) else plans  # a rate is no multiple of its plan's price
        return all(self.is_read(was, new, apart=apart) or _follows(was, new, followed) for new in came)

    def is_read(self, was: set[Decimal], new: Decimal, *, apart: bool) -> bool:
        return any(not (read.left.isdisjoint(was) or (apart and read.is_plan)) for read in self.coming[new])

    def is_ignored(self, line: PriceLine) -> bool:
        """Usage rates are no news unless the operator asks for them. Nor are the zeros of a refused page."""
        if self.sides.refused and not any(line.amounts):
            return True
        rates = [item for amount in line.amounts for item in self.shown[amount] if isinstance(item, Rate)]
        if rates and (line.metered or not any(line.name == plan.name for plan in self.sides.new.items.values())):
            return not any(is_watched(rate, self.sides.policy) for rate in rates)
        return line.metered and not self.sides.policy.rates

    def without_known(self, rest: Edit) -> Edit:
        """Leave out the lines of plans that came or went, and those whose amounts are accounted for."""
        old, new = self.sides.old.items, self.sides.new.items
        went = {Decimal(0), *(amount for key in old.keys() - new.keys() for amount in old[key].amounts)}
        came = {Decimal(0), *(amount for key in new.keys() - old.keys() for amount in new[key].amounts)}
        came |= {amount for amount, reads in self.coming.items() if reads}
        unknown = {key: line for key, line in rest.new.items() if not came.issuperset(line.amounts)}
        return Edit(
            {key: line for key, line in rest.old.items() if not went.issuperset(line.amounts) or line.metered},
            {key: line for key, line in unknown.items() if not self.is_ignored(line)},
        )

    def without_plans(self, rest: Edit) -> Edit:
        """Leave out the lines of plans that came or went."""
        old, new = self.sides.old.items, self.sides.new.items
        names = [(old.get(key) or new[key]).name for key in old.keys() ^ new.keys()]
        return Edit(
            *({k: line for k, line in side.items() if not any(is_about(line, n) for n in names)} for side in rest)
        )

    def is_own(self, line: PriceLine) -> bool:
        """Say whether a price is surely the vendor's. Readers that read a page and pass over it may know better."""
        new = self.sides.new
        if not (new.items or new.rates) or self.shown[line.amounts[0]] or line.name.lower() in words.PLAN_WORDS:
            return True
        return any(is_about(line, plan.name) for plan in new.items.values())

    def will_be_read(self, edit: Edit) -> bool:
        """Say whether a reader keeps the old price, and so tells of this move too, now or once it finds the new one."""
        if self.sides.refused:
            return bool(self.sides.old.items or (self.sides.old.rates and self.sides.policy.rates))
        told = any(self.coming[amount] for amount in amounts_in(edit.new))
        known = ((line, item) for line in edit.old.values() for item in self.kept[line.amounts[0]])
        recast = self.recast(edit)
        return any(told or (item not in recast and _may_be_for(line, item)) for line, item in known)

    def recast(self, edit: Edit) -> list[Plan | Rate]:
        """Return the plan that is now read as a rate, or the rate that is now a plan. Neither comparer sees it move."""
        now = {type(item) for amount in amounts_in(edit.new) for item in self.shown[amount]}
        missing = ((line, item) for line in edit.old.values() for item in self.missing[line.amounts[0]])
        return [item for line, item in missing if now and type(item) not in now and _may_be_for(line, item)]


def _may_be_for(line: PriceLine, item: Any) -> bool:
    return isinstance(item, Rate) or is_about(line, item.name)


def _missing(comparison: Comparison) -> list[Plan | Rate]:
    """Return the plans and rates that are not shown, and are remembered in case they come back."""
    unseen = (hold.fact for hold in comparison.holds if hold.why == "unseen")
    return [fact.value for fact in unseen if fact.section in READ and not fact.field]


def _all_facts(comparison: Comparison) -> list[Fact]:
    return [*(fact for each in comparison.findings for fact in each.facts), *(hold.fact for hold in comparison.holds)]


def _amounts(item: Any) -> set[Decimal]:
    return item.amounts if item else set()


def _back(item: Any, reported: set[Decimal], last: set[Decimal]) -> set[Decimal]:
    """Return the reported amounts that are shown again. A usual price stays while its promotion comes and goes."""
    return (_amounts(item) & reported) - last or (reported if _amounts(item) == reported else set())


def _amounts_at(item: Any, facts: list[Fact], reported: set[Decimal]) -> set[Decimal]:
    """Return an item's amounts in the places that these facts name, and those that were reported already."""
    if not all(fact.part or fact.field in ("per_seat", "min_seats", "included_seats") for fact in facts):
        return _amounts(item)
    parts = {fact.part for fact in facts}
    prices = (*(each for each in item.prices if each.key in parts), *(t.price for t in item.tiers if t.key in parts))
    return {price.amount for price in prices} | (_amounts(item) & reported)


def _by_amount(things: Iterable[Any], field: str) -> dict[Decimal, list[Any]]:
    found = defaultdict(list)
    for thing in things:
        for amount in getattr(thing, field):
            found[amount].append(thing)
    return found


def _follows(was: set[Decimal], new: Decimal, plans: list[Read]) -> bool:
    """Say whether an amount is a multiple or a part of its plan's price, as a year's total is, and moved with it."""
    for before, after in ((a, b) for read in plans for a in read.left for b in read.came if a and b and a != b):
        for old in filter(None, was):
            times = max(old, before) / min(old, before)
            whole = times > 1 + ROUNDING and abs(times - round(times)) <= ROUNDING * times
            if whole and abs(old * after / before - new) <= new * ROUNDING:
                return True
    return False
