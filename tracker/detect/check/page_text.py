"""One page as the check of words sees it: where a text stands, and which plan it may speak of there."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from tracker.detect.plans.pairing import bare_name
from tracker.detect.plans.wording import label_of, squeezed
from tracker.detect.plans.wording import words as gist
from tracker.model.findings import Finding, Version
from tracker.model.items import Plan
from tracker.model.lists import group
from tracker.model.reading import Options, UnreadableError
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import ASIDE
from tracker.page.model import PageModel
from tracker.page.tree import parse

LONGEST_TITLE = 60
AFTER_NAME = re.compile(r" ?[-–—|·:(,]| [$€£¥₹\d]")


class PageText:
    """The page is loaded on first use. It finds the plans' cards by their names, and not as the reader did."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self.plans: list[Plan] = list(version.snapshot.items.values())
        self._owners: dict[Line, Plan | None] = {}

    def plan(self, finding: Finding) -> Plan:
        """Return the plan that a finding is about, which may have had another key."""
        items = self._version.snapshot.items
        namesakes = (plan for plan in self.plans if bare_name(plan.name) == bare_name(finding.subject))
        if plan := items.get(finding.item) or items.get(finding.facts[0].former) or next(namesakes, None):
            return plan
        raise UnreadableError(f"the stored page has no plan {finding.subject}")

    def plans_with(self, *sides: "PageText") -> list[Plan]:
        """Return the plans that all of these pages have."""
        return [plan for plan in self.plans if all(plan.name in (other.name for other in side.plans) for side in sides)]

    @cached_property
    def _page(self) -> PageModel:
        return PageModel(parse(self._version.page()), Options())

    @cached_property
    def lines(self) -> list[Line]:
        """Return every line, with those that are hidden or in a dialog."""
        return self._page.lines + self._page.asides

    @cached_property
    def texts(self) -> set[str]:
        return {line.folded for line in self.lines}

    @cached_property
    def _by_word(self) -> dict[str, list[Line]]:
        found: dict[str, list[Line]] = {}
        for line in self.lines:
            for word in gist(line.text):
                found.setdefault(word, []).append(line)
        return found

    def saying(self, text: str) -> list[Line]:
        """Return the lines that have all of a text's words."""
        wanted = gist(text)
        rarest = min((self._by_word.get(word, []) for word in wanted), key=len, default=[])
        return [line for line in rarest if wanted <= gist(line.text)]

    def shared(self, text: str) -> set[str]:
        """Return the lines outside the cards that have a text's words."""
        return {line.folded for line in self.saying(text) if self.owner(line) is None}

    def shows_any(self, texts: Iterable[str], plan: Plan) -> bool:
        """Say whether the page has any of these for the plan, if only behind a button."""
        lines = (line for text in texts for line in self.saying(text) if gist(line.text) == gist(text))
        return any(self.owner(line) is plan or line.marks & ASIDE for line in lines)

    def is_listed(self, line: Line, plans: list[Plan]) -> bool:
        """Say whether a line outside any card is a feature of one of these plans, in a cell or a row of a table."""
        text = squeezed(line.text)
        rows = (label_of(row) for plan in plans for row in (*plan.table, *plan.lacks))
        cells = (feature for plan in plans if not self.lines_of(plan)[3:] for feature in plan.card)
        return any(squeezed(other) == text for other in (*rows, *cells))

    def is_offered(self, line: Line, text: str) -> bool:
        """Say whether a line offers a feature as part of the plans, and neither for a price nor in passing."""
        around = [*self._page.headings_over(line)[-1:], *self._page.lines[line.index : line.index + 2]]
        extra = any(self.has_money(each) or words.EXTRA.within(each.folded) for each in around)
        return not extra and (gist(line.text) == gist(text) or words.ALL_PLANS.within(line.folded))

    @cached_property
    def unfolding(self) -> list[Line]:
        """Return the buttons that show more of a list."""
        return [
            line for line in self.lines if len(line.text) < 40 and words.UNFOLD.fills(line.folded.strip(" →›»↓▾▼….+"))
        ]

    def has_money(self, line: Line) -> bool:
        return bool(self._page.money_on(line))

    @cached_property
    def _amounts(self) -> Counter[Decimal]:
        return Counter(money.amount for monies in self._page.money.values() for money in monies)

    @property
    def amounts(self) -> set[Decimal]:
        return set(self._amounts)

    def times_shown(self, amount: Decimal) -> int:
        return self._amounts[amount]

    def titles(self, name: str) -> list[Line]:
        """Return the lines that are a plan's name, perhaps with a badge or a price after it."""
        bare, folded = bare_name(name), name.casefold()
        short = (
            line
            for line in self._page.lines
            if len(line.text) < LONGEST_TITLE and line.folded.startswith(("the ", folded[:2]))
        )
        return [
            line
            for line in short
            if bare_name(line.text) == bare
            or (line.folded.startswith(folded) and AFTER_NAME.match(line.folded, len(folded)))
        ]

    def mentioning(self, name: str) -> list[Line]:
        """Return the lines that speak of a plan of this name. "Free" and "Team" are everyday words too."""
        spoken = re.compile(rf"\b{re.escape(name)}(?i: (?:plan|tier|edition)\b|\?)")
        return [line for line in self._page.lines if spoken.search(line.text)]

    @cached_property
    def _titles(self) -> list[tuple[int, Plan]]:
        found = [(line, plan) for plan in self.plans for line in self.titles(plan.name)]
        return sorted(((line.index, plan) for line, plan in found), key=lambda title: title[0])

    def owner(self, line: Line) -> Plan | None:
        """Return the plan on whose card a line stands: the nearest box that names any plan names only that one."""
        if line not in self._owners:
            self._owners[line] = None
            for box in () if line.marks & ASIDE else line.box.ancestors():
                first, end = (bisect_left(self._titles, at, key=lambda title: title[0]) for at in (box.start, box.end))
                if named := [plan for _, plan in self._titles[first:end]]:
                    self._owners[line] = named[0] if len({plan.name for plan in named}) == 1 else None
                    break
        return self._owners[line]

    @cached_property
    def _cards(self) -> dict[str, list[Line]]:
        return group(self._page.lines, lambda line: plan.name if (plan := self.owner(line)) else "")

    def lines_of(self, plan: Plan) -> list[Line]:
        return self._cards.get(plan.name, [])

    def in_order(self, plan: Plan, features: Iterable[str]) -> list[str]:
        """Return a plan's features in the page's order, which a snapshot does not keep."""

        def place(feature: str) -> tuple[bool, bool, int]:
            text = label_of(feature) if feature in plan.table else feature
            home = None if feature in plan.table else plan
            lines = self.saying(text) or self.saying(label_of(text))
            ranks = ((self.owner(line) is not home, gist(line.text) != gist(text), line.index) for line in lines)
            return min(ranks, default=(True, True, len(self.lines)))

        return sorted(features, key=lambda feature: place(feature)[2])
