"""A pricing page → every price of the vendor's that is not a plan's own.

| module    | from → to                                                       |
|-----------|-----------------------------------------------------------------|
| `amounts` | lines → money, percentages and bare numbers, with their words   |
| `units`   | words → what an amount buys                                     |
| `labels`  | an amount → the headings, tab, row, column and title over it    |
| `sense`   | all of those → whether it is charged, and whether it is metered |
| `names`   | all of those → a name and a key that tell it from the others    |
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from tracker.extract.rates.amounts import Amount, find_amounts
from tracker.extract.rates.labels import Labels, Path, is_tabular
from tracker.extract.rates.names import keyed, labels_of, own_words, section_of
from tracker.extract.rates.sense import is_charged, is_other_money, is_prose, kind_of
from tracker.extract.rates.units import billing_in, unit_within
from tracker.model.rates import Rate
from tracker.model.reading import Reading
from tracker.model.text import count, fold
from tracker.page import words
from tracker.page.lines import Line, lower
from tracker.page.model import PageModel


class Shown(NamedTuple):
    """All that rates need to know of a plan."""

    name: str
    lines: Sequence[Line]  # of its cards
    own: Sequence[tuple[Line, Decimal]]  # the amounts that are its own prices


class Plans:
    def __init__(self, plans: Sequence[Shown]) -> None:
        self.names = {fold(plan.name): plan.name for plan in plans}
        self.card_of = {line: plan.name for plan in plans for line in plan.lines}
        self.own = {own for plan in plans for own in plan.own}
        self.prices = {amount * months for _, amount in self.own for months in (1, 12)}

    def place(self, line: Line, path: Path) -> tuple[str | None, Path]:
        """Return the plan in whose column or card a line stands, and its labels without the plan's name."""
        named = [label for label in path if label.role != "section" and label.line.folded in self.names]
        path = tuple(label for label in path if label not in named)
        if line not in self.card_of or (is_tabular(path) and named):
            return self.names[named[-1].line.folded] if named else None, path
        inside = (label for label in path if label.line in self.card_of or label.role in ("row", "column"))
        return self.card_of[line], tuple(label for label in inside if label.line.folded not in self.names)

    def restated_by(self, rate: Rate, amount: Amount, path: Path) -> bool:
        """Say whether a fixed price is a plan's, said again or on other terms."""
        said = lower(" ".join((amount.line.text, *rate.labels)))
        if words.FURTHER.within(said):
            return False
        if amount.line in self.card_of and not is_tabular(path) and not own_words(amount):
            return not any(label.role == "title" and words.SEAT.within(label.line.folded) for label in path[-1:])
        titled = any(label.role == "title" for label in path) and not rate.prose
        return rate.amount in self.prices and (not (titled or is_tabular(path)) or any(map(said.count, self.names)))


def with_rates(reading: Reading, page: PageModel, plans: Sequence[Shown] = ()) -> Reading:
    """Add the page's rates to a reading of its plans. Where those were refused, every price is a rate."""
    rates = _rates(page, Plans(plans))
    if not (rates and reading.refusal):
        return replace(reading, rates=rates)
    cause, _, remedy = reading.refusal.partition("; ")
    advice = "set `rates: true` if those are all that the page offers" + (f", or else {remedy}" if remedy else "")
    return replace(reading, rates=rates, refusal=f"{cause}, though {count(len(rates), 'rate')} can be read; {advice}")


def _rates(page: PageModel, plans: Plans) -> dict[str, Rate]:
    found = find_amounts(page, plans.own)
    labels = Labels(page, found, plans.names)
    rates = []
    for line, amounts in found.items():
        if charged := [amount for amount in amounts if not is_other_money(amount)]:
            path = labels.of(line)
            rates += [rate for amount in charged if (rate := _rate(amount, path, plans))]
    return keyed(rates)


def _rate(amount: Amount, path: Path, plans: Plans) -> Rate | None:
    near = (label.line.text for label in reversed(path) if label.role not in ("section", "sum"))
    unit = amount.unit or next(filter(None, (unit_within(text)[0] for text in (amount.before, *near))), "")
    if not is_charged(amount, path, unit):
        return None
    plan, own_path = plans.place(amount.line, path)
    if not (labels := labels_of(amount, own_path, unit, in_plan=bool(plan))):
        return None
    rate = Rate(
        name="",  # until all of the page's rates are known
        kind=kind_of(amount, unit, beside_plans=bool(plans.names)),
        amount=amount.amount,
        currency=amount.currency,
        unit=unit,
        billed=billing_in(f"{amount.before} {amount.terms}{amount.after}"),
        plan=plan,
        labels=tuple(dict.fromkeys([plan, *labels] if plan else labels)),
        section=section_of(own_path, labels),
        prose=is_prose(amount, path),
    )
    return None if rate.kind == "addon" and plans.restated_by(rate, amount, own_path) else rate
