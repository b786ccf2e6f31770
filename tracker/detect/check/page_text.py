"""One page as the check of words sees it: where a text stands, and which plan it may speak of there."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from decimal import Decimal
from functools import cache, cached_property

from tracker.detect.check.align import align
from tracker.detect.plans.pairing import bare_name
from tracker.detect.plans.wording import label_of, squeezed
from tracker.detect.plans.wording import words as gist
from tracker.model.findings import Finding, Version
from tracker.model.items import Plan
from tracker.model.lists import group
from tracker.model.reading import Options, UnreadableError
from tracker.model.snapshot import PriceLine
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import ASIDE, HIDDEN
from tracker.page.model import PageModel
from tracker.page.tree import parse

Split = Callable[[str], frozenset[str]]

LONGEST_TITLE = 60
ORNAMENTS = " →›»↓▾▼….+"
AFTER_NAME = re.compile(r" ?[-–—|·:(,]| [$€£¥₹\d]")


class PageText:
    """The page is loaded on first use. It finds the plans' cards by their names, and not as the reader did."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self.plans: list[Plan] = list(version.snapshot.items.values())
        self.moved_on = cache(self._moved_on)
        self._owners: dict[Line, Plan | None] = {}
        self._by_word: dict[Split, dict[str, list[Line]]] = {}
        self._orders: dict[tuple[int, bool], tuple[str, ...]] = {}

    def plan(self, finding: Finding) -> Plan:
        """Return the plan that a finding is about, which may have had another key."""
        items = self._version.snapshot.items
        namesakes = (plan for plan in self.plans if bare_name(plan.name) == bare_name(finding.subject))
        if plan := items.get(finding.item) or items.get(finding.facts[0].former) or next(namesakes, None):
            return plan
        raise UnreadableError(f"the stored page has no plan {finding.subject}")

    @cached_property
    def page(self) -> PageModel:
        return PageModel(parse(self._version.page()), Options())

    @cached_property
    def lines(self) -> list[Line]:
        """Return every line, with those that are hidden or in a dialog."""
        return self.page.lines + self.page.asides

    @cached_property
    def texts(self) -> set[str]:
        return {line.folded for line in self.lines}

    def saying(self, text: str, split: Split = gist) -> list[Line]:
        """Return the lines that have all of a text's words. `split` says what counts as one."""
        if split not in self._by_word:
            self._by_word[split] = defaultdict(list)
            for line in self.lines:
                for word in split(line.text):
                    self._by_word[split][word].append(line)
        wanted = split(text)
        rarest = min((self._by_word[split][word] for word in wanted), key=len, default=[])
        return [line for line in rarest if wanted <= split(line.text)]

    def shared(self, text: str) -> set[str]:
        """Return the lines outside the cards that have a text's words."""
        return {line.folded for line in self.saying(text) if self.owner(line) is None}

    def hides(self, plan: Plan) -> bool:
        """Say whether a card holds features behind a button: they are hidden, or come after it."""
        button = max((line.index for line in self.unfolding if self.owner(line) is plan), default=len(self.lines))
        lines = (line for text in plan.card for line in self._by_text[squeezed(text)] if self.owner(line) is plan)
        return any(line.marks & HIDDEN or 0 < line.index - button <= len(plan.card) for line in lines)

    def has_in_dialog(self, features: list[str]) -> bool:
        found = sum(any(line.marks & ASIDE for line in self._by_text[squeezed(text)]) for text in features)
        return 2 * found >= len(features) > 0

    def is_listed(self, line: Line, plan: Plan) -> bool:
        """Say whether a line outside any card is another plan's feature, in a cell or as the label of a row."""
        others = [other for other in self.plans if other is not plan]
        rows = (label_of(row) for other in others for row in (*other.table, *other.lacks))
        tabled = (other for other in others if self.page.cell_of(line) or len(self.lines_of(other)) < len(other.card))
        cells = (text for other in tabled for text in other.card)
        return squeezed(line.text) in map(squeezed, (*rows, *cells))

    def is_offered(self, line: Line, text: str) -> bool:
        """Say whether a line offers a feature as part of the plans, and neither for a price nor in passing."""
        around = [*self.page.headings_over(line)[-1:], *self.page.lines[line.index : line.index + 2]]
        extra = any(self.has_money(each) or words.EXTRA.within(each.folded) for each in around)
        return not extra and (gist(line.text) == gist(text) or words.ALL_PLANS.within(line.folded))

    @cached_property
    def unfolding(self) -> list[Line]:
        """Return the buttons that show more of a list."""
        return [line for line in self.lines if len(line.text) < 40 and words.UNFOLD.fills(line.folded.strip(ORNAMENTS))]

    def has_money(self, line: Line) -> bool:
        return bool(self.page.money_on(line))

    @cached_property
    def _amounts(self) -> Counter[Decimal]:
        return Counter(money.amount for monies in self.page.money.values() for money in monies)

    def times_shown(self, amount: Decimal) -> int:
        return self._amounts[amount]

    def _moved_on(self, other: "PageText") -> list[PriceLine]:
        """Return the price lines that stand on the other page too, with other amounts."""
        edits = align(self._version.snapshot.lines, other._version.snapshot.lines).edits
        return [line for edit in edits for line in edit.old.values()]

    def titles(self, name: str) -> list[Line]:
        """Return the lines that are a plan's name, perhaps with a badge or a price after it."""
        bare, folded = bare_name(name), name.casefold()
        short = (
            line
            for line in self.page.lines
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
        return [line for line in self.page.lines if spoken.search(line.text)]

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
        return group(self.page.lines, lambda line: plan.name if (plan := self.owner(line)) else "")

    def lines_of(self, plan: Plan) -> list[Line]:
        return self._cards.get(plan.name, [])

    def neighbours(self, text: str) -> set[tuple[int, str]]:
        """Return the lines above and below a text, wherever it stands."""
        lines = self.page.lines
        places = ((step, line.index + step) for line in self._by_text[squeezed(text)] for step in (-1, 1))
        return {(step, lines[place].folded) for step, place in places if 0 <= place < len(lines)}

    def in_order(self, plan: Plan, *, table: bool) -> tuple[str, ...]:
        """Return the features of a plan's column or card in the page's order, which a snapshot does not keep."""

        def place(feature: str) -> int:
            text, home = (label_of(feature), None) if table else (feature, plan)
            lines = self._by_text[squeezed(text)] or self.saying(text) or self.saying(label_of(text))
            return min(((self.owner(line) is not home, line.index) for line in lines), default=(0, 0))[1]

        if (key := (id(plan), table)) not in self._orders:
            self._orders[key] = tuple(sorted(plan.table if table else plan.card, key=place))
        return self._orders[key]

    @cached_property
    def _by_text(self) -> dict[str, list[Line]]:
        return group(self.lines, lambda line: squeezed(line.text))
