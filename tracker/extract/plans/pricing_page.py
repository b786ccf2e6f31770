"""The page model, with what each line says about a plan's name or its cost."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import accumulate

from lxml.html import HtmlElement

from tracker.extract.plans.names import Name, name_on
from tracker.extract.plans.prices import HINTED, STATED, Mention, find_mentions
from tracker.extract.plans.taught import find_taught
from tracker.model.reading import Options
from tracker.page import words
from tracker.page.lines import Box, Line
from tracker.page.model import PageModel

NAME_AND_PRICE = re.compile(r"\w+(?: plan)?(?: [-–—|·]|:) (.+)")  # "Personal - Free"
# What stands where a script will put the price.
PLACEHOLDER = re.compile(r"[$€£¥₹] ?(?:[-–—_.x]{0,4}|nan|undefined) ?(?:$|/|per )|[$€£¥₹]? ?\{\{|loading\W*$")


class PricingPage(PageModel):
    MAX_LINES = 20_000

    def __init__(self, whole: HtmlElement, options: Options) -> None:
        super().__init__(whole, options)
        self.mentions = find_mentions(self, signless=bool(options.currency))
        self.senses = Counter(mention.sense for found in self.mentions.values() for mention in found)
        self.costs = [self._cost(line) for line in self.lines]
        self._costed = [0, *accumulate(map(bool, self.costs))]
        self.is_taught = bool(options.plans)
        self.taught = find_taught(self.lines, options.plans)
        self._names: dict[Line, Name | None] = {}

    def says_cost(self, box: Box) -> bool:
        return self._costed[box.end] > self._costed[box.start]

    def mentions_on(self, lines: list[Line]) -> list[Mention]:
        return [mention for line in lines if line in self.mentions for mention in self.mentions[line]]

    def name_on(self, line: Line) -> Name | None:
        if line not in self._names:
            runs_on = line.index and line.text[0].islower() and self.lines[line.index - 1].element is line.element
            name = self._names[line] = self.taught.get(line) or (None if runs_on else name_on(line))
            if name:
                name.features["the page calls it a plan"] = name.key in self._spoken_of
        return self._names[line]

    @cached_property
    def _spoken_of(self) -> set[str]:
        """Return the names that the page itself uses as those of plans, as in "Everything in Oak, plus"."""
        said = map(words.NAMES_A_PLAN.pattern.match, [line.folded for line in self.lines])
        return {match[match.lastindex or 0] for match in said if match}

    def _cost(self, line: Line) -> float:
        if line in self.mentions:
            return max(mention.cost for mention in self.mentions[line])
        return _weight_of_words(line.folded) if len(line.folded) <= 60 else 0.0


def says_price_in_words(line: Line) -> bool:
    return len(line.folded) <= 60 and _weight_of_words(line.folded) == STATED


@lru_cache(maxsize=2048)  # pages repeat their cards, and tables their values
def _weight_of_words(text: str) -> float:
    said, _, remark = text.partition(" (")
    if said.partition(" ")[0].rstrip(":") in words.PLAN_WORDS and (named := NAME_AND_PRICE.fullmatch(said)):
        said = named[1]
    if len(said) < 32 and words.WORDED_PRICE.fills(said.strip("!.*$€£ ")) and not words.TRIAL.within(remark):
        return STATED
    return HINTED if words.QUOTE.within(text) or text.endswith(" for free") or PLACEHOLDER.match(text) else 0.0
