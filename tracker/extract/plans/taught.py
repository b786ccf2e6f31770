"""Where a page shows the names that the operator gave under `plans`."""

import re
from collections.abc import Sequence

from tracker.extract.plans.names import MAX_LENGTH, Name, name_on
from tracker.model.text import fold
from tracker.page.lines import Line
from tracker.page.marks import OLD


def find_taught(lines: list[Line], names: Sequence[str]) -> dict[Line, Name]:
    """Return the lines that show one of these names. Each keeps the operator's spelling, whatever the page's."""
    wanted = {_letters(name) or name: name for name in names}
    found: dict[Line, Name] = {}
    for line in lines if wanted else ():
        if len(line.text) <= 3 * MAX_LENGTH and not line.marks & OLD:
            texts = (_letters(text) for text in _readings(line, lines[line.index + 1 : line.index + 2]))
            if name := next(filter(None, map(wanted.get, texts)), None):
                found[line] = Name(name, line, taught=True)
    return found


def is_among(name: str, names: Sequence[str]) -> bool:
    return _letters(name) in map(_letters, names)


def _readings(line: Line, following: list[Line]) -> list[str]:
    """A name may run on in the next line, or share its line with a badge, a remark or a price."""
    name = name_on(line)
    parts = [line.text[:start] for start in reversed(line.starts[1:4])]
    whole = [*(f"{line.text} {after.text}" for after in following), line.text]
    return [*whole, *([name.text, name.text.partition("(")[0]] if name else []), *parts]


def _letters(text: str) -> str:
    """Return what an operator's spelling and the page's have in common."""
    return re.sub(r"\bplan\b|[^\w+]", "", fold(text))
