"""What the price lines alone can say a moved amount is the price of."""

from decimal import Decimal

from tracker.detect.check.align import Edit, Lines, amounts_in, tally, words_in
from tracker.model.lists import group
from tracker.model.snapshot import PriceLine

LARGEST_FACTOR = 20  # between two prices of one thing


class Names:
    def __init__(self, before: Lines, after: Lines) -> None:
        self._namesakes = [group((line for line in side.values() if line.name), _terms) for side in (before, after)]
        self._tallies = tally(before), tally(after)

    def sure_of(self, edit: Edit) -> str:
        """Return the name under which each page has just one amount on these terms. It may need a heading."""
        lines = [*edit.old.values(), *edit.new.values()]
        line, amounts = lines[-1], amounts_in(edit.old) | amounts_in(edit.new)
        if not line.name or any(each.struck or _terms(each) != _terms(line) for each in lines):
            return ""
        if _labels(edit.old) != _labels(edit.new):
            return ""  # under another heading, the same row may be another thing's
        if len(amounts) != 2 or min(amounts) * LARGEST_FACTOR < max(amounts) or self._only_shuffled(amounts):
            return ""
        for label in ("", *(label for label in line.labels if label not in line.name)):
            if all(_has_one_amount(side[_terms(line)], label) for side in self._namesakes):
                return f"{label}, {line.name}".removeprefix(", ")
        return ""

    def _only_shuffled(self, amounts: set[Decimal]) -> bool:
        """Where cards change places, their amounts may come under each other's labels."""
        was, now = self._tallies
        return all(was[amount, False] == now[amount, False] for amount in amounts)


def nearest_label(edit: Edit) -> str:
    """Return the label that stands directly over all of an edit's lines, if one does."""
    nearest = {"".join(line.labels[:1]) for side in edit for line in side.values()}
    return nearest.pop() if len(nearest) == 1 else ""


def _terms(line: PriceLine) -> object:
    return words_in(line.name), line.per or words_in(line.unit), line.billed, line.currency


def _labels(lines: Lines) -> set[object]:
    return {tuple(map(words_in, line.labels)) for line in lines.values()}


def _has_one_amount(lines: list[PriceLine], label: str) -> bool:
    return len({line.amounts[0] for line in lines if not label or label in line.labels}) == 1
