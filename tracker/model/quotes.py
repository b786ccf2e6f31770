"""The vendor's own words on both sides of a change."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from tracker.model.value import Value

NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
CUT = "\t"
REDLINE_MARKS = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}


class Excerpt(Value, frozen=True):
    """One side of a quote. It has no lines where the page lacks the thing, or shows it in no words."""

    lines: tuple[str, ...] = ()  # a CUT opens and closes each part that differs from the other side
    at: int = 0  # the number of the line, row or clause that it is about, from 0
    text: str = ""  # the hash of the stored page as text; a document has none, since its snapshot is its text
    partial: bool = False  # that text has only the quoted rows of a large file


class Quote(Value, frozen=True):
    before: Excerpt
    after: Excerpt

    def without(self, hidden: set[str]) -> "Quote":
        """Put an ellipsis in the place of these `numbers`."""
        mask = partial(NUMBER.sub, lambda number: "…" if numbers(number[0]) & hidden else number[0])
        before, after = (replace(side, lines=tuple(map(mask, side.lines))) for side in (self.before, self.after))
        return Quote(before, after)

    def remark(self, side: Excerpt) -> str:
        """Where a line came or went, one side has only the names over it, which must not read as its replacement."""
        other = self.after if side is self.before else self.before
        return " (no such line)" if side.lines and set(side.lines) < set(other.lines) else ""

    def in_plain_text(self) -> list[str]:
        sides = (("before", self.before, "removed"), ("after", self.after, "added"))
        return [
            f"{when}: {' | '.join(plain_redline(redline_of(line, mark)) for line in excerpt.lines)}"
            + self.remark(excerpt)
            for when, excerpt, mark in sides
            if excerpt.lines
        ]


def redline_of(line: str, mark: str) -> list[tuple[str, str]]:
    return [(mark if place % 2 else "same", part) for place, part in enumerate(line.split(CUT))]


def plain_redline(redline: Iterable[Sequence[str]]) -> str:
    """Return an edit as plain text, marked as `git diff --word-diff` does."""
    return "".join(REDLINE_MARKS[mark].format(text) for mark, text in redline)


def numbers(value: Any) -> set[str]:
    """Return the digits of each number in a price or a text, with and without the zeros that end a fraction."""
    if isinstance(value, dict):
        return numbers(value.get("amount") or value.get("price") or value.get("text"))
    if isinstance(value, list):
        return {number for member in value for number in numbers(member)}
    shown = NUMBER.findall(str(value))
    return {re.sub("[.,]", "", form) for one in shown for form in (one, one if one.isdigit() else one.rstrip("0"))}
