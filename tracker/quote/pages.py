"""A change's lines on a pricing page or a product page, each with the name over it and the terms after it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property, partial
from itertools import chain
from operator import itemgetter

from tracker.detect.check.align import words_in
from tracker.detect.plans.wording import squeezed
from tracker.extract.plans.figures import ALONE
from tracker.extract.plans.terms import own_terms, term_lines
from tracker.model.changes import Change
from tracker.model.findings import Version
from tracker.model.lists import group
from tracker.model.quotes import Excerpt
from tracker.model.snapshot import Snapshot
from tracker.page import words
from tracker.page.icons import verdict
from tracker.page.lines import Line
from tracker.page.marks import ASIDE, CLICKABLE, HIDDEN, OLD
from tracker.page.money import NUMBER, parse_amount
from tracker.quote import Found, rows
from tracker.quote.sought import Sought, of_offer, of_prices
from tracker.quote.text import SIGNS, StoredPage
from tracker.quote.witness import is_row

MOST_SOUGHT = 10  # for one change, on each side
MOST_WEIGHED = 300  # lines that fit, and lines that may be a label
FAR = 10**6  # between lines that share no box
WORKED_OUT = re.compile(r"\d.*[×=].*\d")  # an example such as "6 users × €18" only repeats a plan's price


def found_on(
    seek: Callable[[Change, list[Snapshot], int], Iterable[Sought]],
    changes: Sequence[Change],
    versions: tuple[Version, Version],
    side: int,
) -> Found:
    if is_row(changes[0]):
        return rows.quote_rows(changes, versions, side)
    page, snapshots = Search(versions[side]), [version.snapshot for version in versions]
    return Found([page.excerpt([*seek(change, snapshots, side)][:MOST_SOUGHT]) for change in changes], page.text())


quote_prices, quote_offers = partial(found_on, of_prices), partial(found_on, of_offer)


class Search(StoredPage):
    def excerpt(self, sought: list[Sought]) -> Excerpt:
        """A name alone would say that nothing stands under it, so a claim that is not found leaves no excerpt."""
        found = {one: line for one in sought if (line := self.best(one))}
        if found.keys().isdisjoint([one for one in sought if not one.optional] or sought):
            return Excerpt()
        names = set(chain.from_iterable(one.labels for one in found))
        chosen = {one: line for one, line in found.items() if one.labels or one.value not in names}
        lines = dict.fromkeys(each for one, line in chosen.items() for each in self.around(line, one))
        first, *rest = map(itemgetter(1), lines)
        return Excerpt((first, *(text for text in rest if text != first)), self.everything[next(iter(chosen.values()))])

    def labels(self, sought: Sought) -> list[list[Line]]:
        """Return the lines that may be each label."""
        return [found[:MOST_WEIGHED] for label in sought.labels if (found := self.naming(label))]

    def best(self, sought: Sought) -> Line | None:
        """Of the lines that fit, take the one that its labels stand nearest to, and by preference one in plain view."""
        labels = self.labels(sought)

        def rank(line: Line) -> tuple[int, ...]:
            distance = sum(min(self.distance(line, label) for label in lines) for lines in labels)
            aside, worked_out = line.marks & ASIDE, bool(sought.plan and WORKED_OUT.search(line.text))
            return aside, worked_out, distance.bit_length(), line.marks & (HIDDEN | OLD), distance

        fitting = [line for line in self.fitting(sought)[:MOST_WEIGHED] if self.may_be(line, sought)]
        return min(fitting, key=rank, default=None)

    def around(self, line: Line, sought: Sought) -> list[tuple[Line, str]]:
        """Return a line with its labels, its terms and its tick, each with its words."""
        over = [min(lines, key=partial(self.distance, line)) for lines in self.labels(sought)]
        priced = isinstance(sought.value, tuple) and not line.marks & ASIDE
        terms = own_terms(line, term_lines(self.page.lines, line.index)) if priced else []
        lines = {*over, line, *(term for term in terms if squeezed(term.text) and not term.marks & CLICKABLE)}
        return [*map(self.quoted, sorted(lines, key=self.everything.__getitem__)), *self.ticks(line, over)]

    def may_be(self, line: Line, sought: Sought) -> bool:
        """Say whether a line may be a plan's. Words such as "Contact us" are everywhere, so they must surely be."""
        if sought.plan is None:
            return True
        if cell := self.page.cell_of(line):
            heads = {one.index for head in (*cell.row_heads, *cell.column_heads) for one in head.lines}
            owners = {plan.name for index, plan in self._titles if index in heads}
        else:
            owners = {owner.name} if (owner := self.owner(line)) else set()
        return sought.plan.name in owners if owners else not (sought.optional and callable(sought.value))

    def fitting(self, sought: Sought) -> list[Line]:
        if isinstance(value := sought.value, tuple):
            return [line for line, amounts in self.amounts.items() if amounts.issuperset(value)]
        if not isinstance(value, str):
            return list(filter(value, self.everything))
        if sought.plan and not sought.labels:  # its name
            return self.naming(value)
        return self.spelled[squeezed(value) or value] if sought.optional else self.having(value)

    def naming(self, label: str) -> list[Line]:
        titles = self.titles(label)
        return [line for line in titles if squeezed(label) in squeezed(line.text)] or titles or self.having(label)

    @cached_property
    def spelled(self) -> dict[str, list[Line]]:
        return group(self.everything, lambda line: squeezed(line.text) or line.text)

    def having(self, text: str) -> list[Line]:
        """Return the lines that are a text, else those that have its words, else those that are a good part of it."""
        wanted = squeezed(text) or text
        return (
            self.spelled[wanted]
            or [line for line in self.everything if words_in(text) <= words_in(line.text)]
            or [
                line
                for line in self.everything
                if 2 * len(said := squeezed(line.text)) >= len(wanted) and said in wanted
            ]
        )

    @cached_property
    def amounts(self) -> dict[Line, set[Decimal | None]]:
        """A number needs no currency where it stands alone, or is a percentage."""
        found: dict[Line, set[Decimal | None]] = {}
        for line in self.everything:
            found[line] = {Decimal(0)} if words.FREE.fills(line.folded) else set()
            if figures := NUMBER.findall(line.text):
                found[line] |= {abs(money.amount) for money in self.page.money_on(line)}
                if "%" in line.text or ALONE.fullmatch(line.text):
                    found[line] |= {parse_amount(one, mark=mark) for one in figures for mark in ".,"}
        return found

    def distance(self, line: Line, label: Line) -> int:
        """Count the lines of the smallest box that holds both, and those between. A cell's heads are next to it."""
        cell = self.page.cell_of(line)
        if cell and any(label in head.lines for head in (*cell.row_heads, *cell.column_heads)):
            return 1
        shared = (box for box in (line.box, *line.box.ancestors()) if box.start <= label.index < box.end)
        between = line.index - label.index
        return next((box.end - box.start for box in shared), FAR) + max(between, -4 * between)  # names come first

    def ticks(self, line: Line, over: list[Line]) -> Iterator[tuple[Line, str]]:
        """Where the line heads a row, yield what the row has in the column of a label."""
        head, table = self.page.cell_of(line), self.page.table_of(line.element)
        for cell in table.cells.values() if table and head else ():
            if head in cell.row_heads and any(label in top.lines for top in cell.column_heads for label in over):
                yield self.quoted(cell.lines[0]) if cell.lines else (line, SIGNS[verdict(cell.element)])

    def quoted(self, line: Line) -> tuple[Line, str]:
        return line, self.opening(line).removeprefix("• ") + line.text
