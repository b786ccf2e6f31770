"""A pricing page → every price of the vendor's that is not a plan's own.

| modules                    | from → to                                                       |
|----------------------------|-----------------------------------------------------------------|
| `amounts`, `bare`, `units` | lines → money, percentages and bare numbers, with their words   |
| `labels`, `boxes`, `cells` | an amount → the headings, tab, row, column and title over it    |
| `sense`, `rivals`          | all of those → whether it is charged, and whether it is metered |
| `names`                    | all of those → a name and a key that tell it from the others    |
"""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from tracker.extract.rates.amounts import Amount, find_amounts
from tracker.extract.rates.boxes import Boxes
from tracker.extract.rates.cells import Cells
from tracker.extract.rates.labels import Path, is_tabular
from tracker.extract.rates.names import keyed, labels_of, name_of, own_words, without_repeats
from tracker.extract.rates.rivals import rivals_among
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
        self.prices = {fold(plan.name): {own[1] * months for own in plan.own for months in (1, 12)} for plan in plans}
        self.seats = {plan.name: {_seat_in(unit_within(line.text)[0]) for line, _ in plan.own} - {""} for plan in plans}

    def place(self, line: Line, path: Path) -> tuple[str | None, Path]:
        """Return the plan in whose column or card a line stands, and its other labels: in a card, only the card's."""
        named = [label for label in path if label.role != "section" and label.line.folded in self.names]
        if line not in self.card_of or (named and is_tabular(path)):
            others = tuple(label for label in path if label not in named)
            return self.names[named[-1].line.folded] if named else None, others
        inside = (label for label in path if label.line in self.card_of or label.role in ("row", "column"))
        return self.card_of[line], tuple(label for label in inside if label.line.folded not in self.names)

    def restated_by(self, rate: Rate, amount: Amount, path: Path) -> bool:
        """Say whether a fixed price is a plan's, said again or on other terms."""
        said = lower(f"{amount.line.text} {rate.name}")
        title = next((label.line.folded for label in reversed(path) if label.role == "title"), "")
        if words.FURTHER.within(said) or amount.is_added:
            return False
        if amount.line in self.card_of and not (is_tabular(path) or own_words(amount)):
            return not (words.SEAT.within(title) or self.is_other_seat(rate.plan, rate.unit))
        has_own_name = not rate.prose and (is_tabular(path) or title or rate.plan)
        return any(rate.amount in prices and (name in said or not has_own_name) for name, prices in self.prices.items())

    def is_other_seat(self, plan: str | None, unit: str) -> bool:
        """Beside "$50 per creator", "$5 per app user" is the price of something else."""
        seat, usual = _seat_in(unit), self.seats.get(plan or "", set())
        return bool(seat and usual) and seat not in usual


def _seat_in(unit: str) -> str:
    named = next(filter(words.SEAT.within, lower(unit).split("/")), "")
    return "seat" if words.ANY_SEAT.fills(named) else named


def with_rates(reading: Reading, page: PageModel, url: str, plans: Sequence[Shown] = ()) -> Reading:
    """Add the page's rates to a reading of its plans. Where those were refused, every price is a rate."""
    rates = _rates(page, url, Plans(plans))
    if not (rates and reading.refusal):
        return replace(reading, rates=rates)
    cause, _, remedy = reading.refusal.partition("; ")
    advice = "set `rates: true` if those are all that the page offers" + (f", or else {remedy}" if remedy else "")
    return replace(reading, rates=rates, refusal=f"{cause}, though {count(len(rates), 'rate')} can be read; {advice}")


def _rates(page: PageModel, url: str, plans: Plans) -> dict[str, Rate]:
    found = find_amounts(page, plans.own)
    cells = Cells(Boxes(page, found, plans.names))
    amounts = [amount for on_line in found.values() for amount in on_line if not is_other_money(amount)]
    paths = {line: cells.path_of(line) for line in dict.fromkeys(amount.line for amount in amounts)}
    rivals = rivals_among(paths, page, url)
    rates = (_rate(amount, paths[amount.line], plans) for amount in amounts if amount.line not in rivals)
    return keyed(without_repeats(list(filter(None, rates))))


def _rate(amount: Amount, path: Path, plans: Plans) -> Rate | None:
    unit = _unit(amount, path)
    plan, own_path = plans.place(amount.line, path)
    # A plan's column is the vendor's own, though its heading may be "Free vs Pro".
    judged = tuple(label for label in path if label.role != "section") if plan and is_tabular(path) else path
    if not is_charged(amount, judged, unit):
        return None
    further = amount.is_added or plans.is_other_seat(plan, unit)
    labels, section = labels_of(amount, own_path, unit, in_plan=bool(plan) and not further)
    if not labels:
        return None
    rate = Rate(
        name=name_of(labels, section, plan),
        kind=kind_of(amount, unit, beside_plans=bool(plans.names)),
        amount=amount.amount,
        currency=amount.currency,
        unit=unit,
        billed=billing_in(f"{amount.before} {amount.terms}{amount.after}"),
        plan=plan,
        labels=tuple(dict.fromkeys([plan, *labels] if plan else labels)),
        section=tuple(section),
        prose=is_prose(amount, path),
    )
    return None if rate.kind == "addon" and plans.restated_by(rate, amount, own_path) else rate


def _unit(amount: Amount, path: Path) -> str:
    """Return the amount's own unit, or else the nearest that a label or a note names."""
    near = (label.line.text for label in reversed(path) if label.role not in ("section", "sum"))
    return amount.unit or next(filter(None, (unit_within(text)[0] for text in chain([amount.before], near))), "")
