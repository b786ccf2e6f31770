"""Whether the old amount left an item's lines, and the new one came."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from decimal import Decimal
from typing import Any

from msgspec.structs import replace

from tracker.detect.check.align import align, is_about, words_in
from tracker.detect.check.names import Names, nearest_label
from tracker.detect.plans.pairing import bare_name, is_respelled
from tracker.model.change_types import MOVES, PRICE_MOVES, Trait, types_with
from tracker.model.findings import Comparison, Finding, Hold, Sides
from tracker.model.items import ANOTHER_PRICE, FURTHER_AMOUNT
from tracker.model.money import format_amount
from tracker.model.snapshot import PriceLine, Snapshot
from tracker.page import words

PROMOTIONS = types_with(Trait.PROMOTION)
CHECKED = MOVES | PROMOTIONS | {"pricing_withdrawn", "pricing_published"}
PER = re.compile(r"(?:/ ?|\bper )(?:1 )?(\d[\d,]* )?([a-z]{3,})(?= ?/| per | a |,|$)")
FEW_FEATURES, SAME_PLAN_KEEPS = 3, 0.75  # how many of its own features, and what share, show that a plan is the same


class Text:
    """One page's lines by their amounts, and the amounts that have moved in their places since."""

    def __init__(self, snapshot: Snapshot, later: Snapshot) -> None:
        self.plans = {plan.name for plan in snapshot.items.values()}
        self.named = {line.name for line in snapshot.lines.values()}
        self.shown = {(line.name, line.currency) for line in snapshot.lines.values() if line.name and not line.hidden}
        self.moves = {move for edit in align(snapshot.lines, later.lines).edits for move in edit.moves()}
        self.showing: dict[Decimal, list[PriceLine]] = defaultdict(list)
        for line in snapshot.lines.values():
            for amount in line.amounts:
                self.showing[amount].append(line)

    def times(self, amount: Decimal, name: str) -> int:
        """Count an amount, but not under another plan's name where the item has lines under its own."""
        others = self.plans - {name, *name.split(", ")} if name in self.named else set()
        return sum(line.times for line in self.showing[amount] if name in line.labels or others.isdisjoint(line.labels))

    def units(self, amount: Decimal) -> set[str]:
        """Return what an amount is charged for, leaving time aside."""
        pers = (per for line in self.showing[amount] if line.name for per in PER.findall(line.text.lower()))
        things = ((n, "seat" if words.SEAT.fills(noun) else words.TERMS.strip(noun).strip()) for n, noun in pers)
        return {f"{n.replace(',', '')}{thing.removesuffix('s')}{'s' * bool(n)}" for n, thing in things if thing}

    def spans(self, amount: Decimal) -> set[str]:
        """Return the days, weeks or years that an amount buys, for which a price has no period."""
        said = (span for line in self.showing[amount] for span in words.ODD_PERIOD.pattern.findall(line.text.lower()))
        return {words.PER.strip(span).strip() for span in said}


class Claims(ABC):
    """What is checked alike of plans and of offers."""

    def __init__(self, comparison: Comparison, sides: Sides) -> None:
        self.comparison, self.sides, self.after = comparison, sides, Text(sides.new, sides.new)
        self.befores: dict[int, tuple[Snapshot, Text]] = {}  # the snapshot is kept, so that its id stays its own
        claimed = [_claimed(each) for each in comparison.findings if each.type in CHECKED]
        self.leaving, self.coming = (Counter(pair[side].amount for pair in claimed if pair[side]) for side in (0, 1))

    def judged(self, finding: Finding) -> Finding:
        fact, old = finding.facts[0], self.sides.old.items
        if doubts := self.doubts(finding):
            return replace(finding, review=f"the reading of {finding.subject} is in doubt: {'; '.join(doubts)}")
        if finding.type not in CHECKED:
            return finding
        snapshot = self.sides.before(finding).snapshot
        if not snapshot.context or not (snapshot.lines or self.sides.new.lines):
            return finding  # it was read before there were lines, or its prices are only in structured data
        if id(snapshot) not in self.befores:
            self.befores[id(snapshot)] = snapshot, Text(snapshot, self.sides.new)
        former = old[fact.former].name if fact.former in old else finding.subject
        if (
            fault := self.oddity(finding, former)
            or self.hiddenness(finding)
            or self.other_unit(finding, self.befores[id(snapshot)][1])
            or self.fault(finding, former, self.befores[id(snapshot)][1])
        ):
            return replace(finding, review=fault)
        return replace(finding, checked=(*finding.checked, *borne_out(*_claimed(finding))))

    @abstractmethod
    def doubts(self, finding: Finding) -> list[str]:
        """Return what the reader was unsure of, on either page."""

    def oddity(self, finding: Finding, former: str) -> str | None:
        old, new = _claimed(finding)
        if old and new and _is_slip(old, new):
            return "only the decimal point moved, which may be a slip of the vendor's"
        return None

    def hiddenness(self, finding: Finding) -> str | None:
        """A hidden price beside a plan's shown one counts only where a toggle or its own words explain it."""
        if finding.type not in PRICE_MOVES or "billing" in self.sides.new.context:
            return None
        lines = self.after.showing[finding.new.amount]
        if lines and all(
            line.hidden and not line.billed and (line.name, line.currency) in self.after.shown for line in lines
        ):
            return f"the page hides {_said(finding.new)}, and shows another price for {finding.subject}"
        return None

    def other_unit(self, finding: Finding, before: Text) -> str | None:
        """A plan keeps its period and whether it is by the seat. Only its line tells a site from a page."""
        if finding.type not in PRICE_MOVES:
            return None
        for per in (Text.units, Text.spans):
            was, now = per(before, finding.old.amount), per(self.after, finding.new.amount)
            if was and now and was.isdisjoint(now):
                return f"the price was per {min(was)}, and is now per {min(now)}"
        return None

    def fault(self, finding: Finding, former: str, before: Text) -> str | None:
        """Return what the text says against a finding. An amount may stay where another price has taken it over."""
        (old, new), name, after = _claimed(finding), finding.subject, self.after
        if old and not before.times(old.amount, former):
            return f"the older page's text does not show {_said(old)} for {former}"
        if new and not after.times(new.amount, name):
            return f"the newer page's text does not show {_said(new)} for {name}"
        if old and new and (old.amount == new.amount or (old.amount, new.amount) in before.moves):
            return None
        if old and after.times(old.amount, name) - self.coming[old.amount] >= before.times(old.amount, former):
            return f"the page still shows {_said(old)} for {name}"
        if new and before.times(new.amount, former) - self.leaving[new.amount] >= after.times(new.amount, name):
            return f"the page already showed {_said(new)} for {name}"
        return None


class PlanClaims(Claims):
    def __init__(self, comparison: Comparison, sides: Sides) -> None:
        super().__init__(comparison, sides)
        self.repackaged = {each.renamed_to for each in comparison.findings if each.type == "plan_repackaged"}
        moves = (each for each in comparison.findings if each.type in PRICE_MOVES)
        self.plan_moves = {(each.old.amount, each.new.amount): each.subject for each in moves}

    def checked(self) -> Comparison:
        findings, holds = [], list(self.comparison.holds)
        for finding in self.comparison.findings:
            if self.is_odd_zero(finding) and any(_is_zero(line, finding) for line in self.after.showing[Decimal(0)]):
                holds += [Hold(fact, "unseen") for fact in finding.facts]  # it waits for a script to fill it in
            else:
                findings.append(finding if finding.review else self.judged(finding))
        return replace(self.comparison, findings=tuple(findings), holds=tuple(holds))

    def is_odd_zero(self, finding: Finding) -> bool:
        """Say whether a plan is free on one of the pages, though a lesser one has a price."""
        if finding.type not in PRICE_MOVES or (finding.old.amount and finding.new.amount):
            return False
        paid, side = (finding.old, self.sides.new) if finding.old.amount else (finding.new, self.sides.old)
        plan = side.items.get(finding.item) or side.items.get(finding.facts[0].former)
        if plan and plan.tier == "free":
            return False  # its very name says so
        others = (plan for key, plan in self.sides.new.items.items() if key != finding.item)
        return any(0 < price.amount < paid.amount and price.per == paid.per for plan in others for price in plan.prices)

    def doubts(self, finding: Finding) -> list[str]:
        """A doubt about an amount holds no news of features. None holds a move that the lines alone would tell."""
        fact = finding.facts[0]
        plans = (self.sides.old.items.get(fact.former or fact.item), self.sides.new.items.get(fact.item))
        doubts = {doubt for plan in plans if plan and fact.section == "items" for doubt in plan.doubts}
        if fact.field == "features":
            doubts -= {ANOTHER_PRICE, FURTHER_AMOUNT}
        return [] if doubts and finding.type in PRICE_MOVES and self.lines_tell(finding, doubts) else sorted(doubts)

    def lines_tell(self, move: Finding, doubts: set[str]) -> bool:
        """Unless the amount itself is in doubt, it is enough that it moved right under the plan's name."""
        before, after = self.sides.before(move).snapshot.lines, self.sides.new.lines
        names, amounts = Names(before, after), (move.old.amount, move.new.amount)
        edits = (edit for edit in align(before, after).edits if amounts in edit.moves())
        name_of = names.sure_of if doubts & {ANOTHER_PRICE, FURTHER_AMOUNT} else nearest_label
        return any(bare_name(name_of(edit)) == bare_name(move.subject) for edit in edits)

    def oddity(self, finding: Finding, former: str) -> str | None:
        if self.is_odd_zero(finding):
            return (
                f"{finding.subject} is free on one of the pages while a lesser plan is not, so it may be a placeholder"
            )
        old, new = _claimed(finding)
        if slip := super().oddity(finding, former):
            return slip
        if (
            old
            and new
            and finding.facts[0].section == "rates"
            and (plan := self.plan_moves.get((old.amount, new.amount)))
        ):
            return f"{plan} moved by the same amounts, so this may be its price again"
        if finding.item in self.repackaged and not self.is_same_plan(finding, former):
            return f"{finding.subject} has another name and other features than {former}, so it may be another plan"
        return None

    def is_same_plan(self, finding: Finding, former: str) -> bool:
        """Say whether a renamed plan keeps a word of its name, or nearly all that no other plan had."""
        old, new = self.sides.old.items, self.sides.new.items[finding.item]
        formers = [plan for plan in old.values() if plan.name == former]
        own = {text for plan in formers for text in plan.card}
        own = own.difference(*(plan.card for plan in old.values() if plan.name != former))
        kept = len(own.intersection(new.card))
        akin = bool(words_in(former) & words_in(new.name)) or any(is_respelled(plan, new) for plan in formers)
        return akin or kept >= max(FEW_FEATURES, SAME_PLAN_KEEPS * len(own))


def borne_out(old: Any, new: Any) -> list[str]:
    """Say for readers what was checked of two prices, either of which may be absent."""
    said = ((old, "left its place in"), (new, "came into"))
    return [f"{_said(price)} {verb} the page's own text." for price, verb in said if price]


def _is_slip(old: Any, new: Any) -> bool:
    digits = [price.amount.normalize().as_tuple().digits for price in (old, new)]
    terms = [getattr(price, "unit", None) or getattr(price, "per", None) for price in (old, new)]
    return bool(old.amount != new.amount and digits[0] == digits[1] and terms[0] == terms[1])


def _is_zero(line: PriceLine, finding: Finding) -> bool:
    return not finding.new.amount and "0" in line.text and is_about(line, finding.subject)


def _claimed(finding: Finding) -> tuple[Any, Any]:
    """Return the price that must have left, and the one that must have come. A usual price stays, and so may a zero."""
    old, new = (price if price and price.amount else None for price in (finding.old, finding.new))
    if finding.type in PROMOTIONS:
        return (old, None) if finding.old.role == "promo" else (None, new)
    return old, new


def _said(price: Any) -> str:
    return format_amount(price.amount, price.currency)
