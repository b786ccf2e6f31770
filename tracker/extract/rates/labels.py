"""The words over and beside an amount, and which lines may be such words."""

import re
from functools import lru_cache
from operator import attrgetter
from typing import Literal, NamedTuple

from tracker.extract.rates.units import unit_opening
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE, HEADING
from tracker.page.money import DIGIT

MOST_WORDS, LONGEST_LABEL = 9, 70  # more is a description
SHORT = 20  # characters

# A `note` may give a unit, and a `sum` says that its box is a reckoning.
Role = Literal["section", "tab", "row", "column", "title", "note", "sum"]


class Label(NamedTuple):
    line: Line
    role: Role


Path = tuple[Label, ...]  # outermost first
ROLE, TABULAR = attrgetter("role"), frozenset({"row", "column"})


def labelled(role: Role, lines: list[Line]) -> Path:
    return tuple(Label(line, role) for line in lines)


def is_tabular(path: Path) -> bool:
    return not TABULAR.isdisjoint(map(ROLE, path))


def row_name(lines: list[Line]) -> list[Line]:
    """A row's name goes on in a short second line with a figure: "gpt-4o", "over 128K"."""
    return lines[:1] + [line for line in lines[1:2] if len(line.text) < SHORT and DIGIT.search(line.text)]


def is_title(line: Line) -> bool:
    """A button that unfolds a section is a title, while a link or a call to act is none."""
    control = line.marks & CLICKABLE and (line.element.tag == "a" or words.ACTION.opens(line.folded))
    return is_label(line.text) and not line.box.bulleted and bool(line.marks & HEADING or not control)


@lru_cache(maxsize=4096)
def is_label(text: str) -> bool:
    if len(text) > LONGEST_LABEL or len(text.split()) > MOST_WORDS or text.endswith((".", "。", "!", ",")):
        return False
    if not re.search(r"[^\W\d_]|\d ?[-–+]", text) or words.NO_LABEL.fills(text.lower().strip(" :")):
        return False
    return not (text[0] in "/fpe" and unit_opening(text)[0])  # "per user" goes with the amount above
