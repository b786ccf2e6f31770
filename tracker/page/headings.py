"""The headings that stand over each line.

A heading holds until the next one of its level or a higher, or until the box that it opens ends. So a card's title
does not reach the note under the cards.
"""

from itertools import chain
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.page.lines import Line
from tracker.page.marks import HEADING

LEVELS = {f"h{level}": level for level in range(1, 7)}
ANCHORS = ("#", "¶", "§", "🔗")  # links that a generator puts before a heading's words
LEAD = 2  # lines, such as a badge, that may come before the heading of a box
HEADER = 4  # lines at most in a box that only wraps a heading with its subtitle


class Open(NamedTuple):
    """A heading that still holds."""

    line: Line
    element: HtmlElement
    level: int
    end: int


def headings_over(lines: list[Line]) -> list[tuple[Line, ...]]:
    """Return the headings over each line, outermost first. Of a heading with several lines, the first stands for it."""
    found: list[tuple[Line, ...]] = []
    held: list[Open] = []
    over: tuple[Line, ...] = ()
    soonest = len(lines)  # where the first of those held ends
    for line in lines:
        heading = _opened_by(line, held) if line.marks & HEADING and line.text not in ANCHORS else None
        if heading or soonest <= line.index:
            held = [each for each in held if each.end > line.index and not (heading and each.level >= heading.level)]
            over = tuple(each.line for each in held)
            soonest = min((each.end for each in (*held, heading) if each), default=len(lines))
        found.append(over)
        if heading:
            held.append(heading)
            over += (line,)
    return found


def _opened_by(line: Line, held: list[Open]) -> Open | None:
    around = chain([line.element], line.element.iterancestors())
    element = next((each for each in around if each.tag in LEVELS or each.get("role") == "heading"), line.element)
    if held and held[-1].element is element:
        return None
    level = LEVELS.get(f"h{element.get('aria-level')}") or LEVELS.get(str(element.tag), 2)
    return Open(line, element, level, _end(line))


def _end(heading: Line) -> int:
    """Return where the largest box that a heading opens ends. If that is only its header, go one box further."""
    scope = heading.box
    for box in heading.box.ancestors():
        if heading.index - box.start > LEAD and scope.end - scope.start > HEADER:
            break
        scope = box
        if heading.index - box.start > LEAD:
            break
    return scope.end
