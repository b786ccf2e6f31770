"""Which price line of the newer page is which of the older: by their words and labels, and never by position."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from tracker.model.snapshot import PriceLine
from tracker.page.signs import CODES

Lines = dict[str, PriceLine]
Likeness = Callable[[str, PriceLine], Hashable]
MOST_MOVES = 100
WORD = re.compile(r"[\u3040-\u9fff]|[^\W_]+")  # scripts without spaces count by the character


class Edit(NamedTuple):
    """Lines that gave way to others in the same place, each side by key."""

    old: Lines
    new: Lines

    def moves(self) -> Iterator[tuple[Decimal, Decimal]]:
        """Yield each amount that left with each that came, unless they are too many to say anything."""
        was, now = amounts_in(self.old), amounts_in(self.new)
        return product(was - now or was, now - was or now) if len(was) * len(now) <= MOST_MOVES else iter(())


class Alignment(NamedTuple):
    edits: list[Edit]
    rest: Edit  # lines that have no counterpart


@lru_cache(maxsize=16384)
def words_in(text: str) -> frozenset[str]:
    """A currency's code is no word: a column "Input" becomes "Input (EUR)" when another currency joins it."""
    return frozenset(word.casefold() for word in WORD.findall(text) if word not in CODES) or frozenset([text])


def amounts_in(lines: Lines) -> set[Decimal]:
    return {amount for line in lines.values() for amount in line.amounts}


def is_about(line: PriceLine, name: str) -> bool:
    return any(words_in(name) <= words_in(text) for text in (*line.labels, line.text))


def _words(line: PriceLine) -> frozenset[str]:
    return frozenset(word for word in words_in(line.text) if not word.isdigit())


def _labels(line: PriceLine, count: int) -> Hashable:
    return tuple(map(words_in, line.labels[:count]))


# What two lines must share to be in the same place, the surest first. An empty value is shared with none.
LIKENESS: tuple[Likeness, ...] = (
    lambda key, line: key.partition(" ")[0],
    lambda key, line: (_labels(line, 2), _words(line), line.currency),
    lambda key, line: line.name and (words_in(line.name), line.per, line.billed, line.currency),
    lambda key, line: line.labels and (_labels(line, 1), _words(line)),
    lambda key, line: line.labels and _labels(line, 2),
    lambda key, line: len(_words(line)) > 3 and _words(line),
    lambda key, line: line.labels and _labels(line, 1),
)


def align(before: Lines, after: Lines) -> Alignment:
    """A line that keeps its amounts in its place is at most reworded, and is in neither part of the result."""
    old = {key: line for key, line in before.items() if line.amounts and key not in after}
    new = {key: line for key, line in after.items() if line.amounts and key not in before}
    edits = []
    for likeness in LIKENESS:
        for group in _groups(Edit(old, new), likeness):
            edit = Edit(_unmatched(group.old, group.new), _unmatched(group.new, group.old))
            if all(edit):
                edits.append(edit)
            for lines, own, unmatched in zip((old, new), group, edit, strict=True):
                for key in own if all(edit) else own.keys() - unmatched.keys():
                    del lines[key]
    return Alignment(edits, Edit(old, new))


def relabelled(rest: Edit) -> Iterator[Edit]:
    """Yield a line that went with one that came, where either has all the words of the other's row or title."""
    old, new = _unmatched(rest.old, rest.new), _unmatched(rest.new, rest.old)
    for (key, line), (other, its) in product(old.items(), new.items()) if len(old) * len(new) <= MOST_MOVES else ():
        if any(is_about(two, label) for one, two in ((line, its), (its, line)) for label in one.labels[:1]):
            yield Edit({key: line}, {other: its})


def _groups(sides: Edit, likeness: Likeness) -> list[Edit]:
    groups: dict[Hashable, Edit] = defaultdict(lambda: Edit({}, {}))
    for side, lines in enumerate(sides):
        for key, line in sorted(lines.items()):
            if shared := likeness(key, line):
                groups[shared][side][key] = line
    return list(filter(all, groups.values()))


def _unmatched(lines: Lines, others: Lines) -> Lines:
    """Return the lines with an amount that the others have less often."""
    spare = tally(lines) - tally(others)
    return {key: line for key, line in lines.items() if any(spare[amount, line.struck] for amount in line.amounts)}


def tally(lines: Lines) -> Counter[tuple[Decimal, bool]]:
    """An amount that was struck out and is now asked for is a new one."""
    return Counter((amount, line.struck) for line in lines.values() for amount in line.amounts * line.times)
