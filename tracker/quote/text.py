"""A web page as text. Each line is its flags, a tab and its words, and has the number of the page model's line.

The flags are `#` for a heading, `~` for struck through, `?` for hidden, and `|` where a table's row goes on.
"""

import re
from functools import cached_property
from itertools import islice

from tracker.detect.check.page_text import PageText
from tracker.model.text import tidy
from tracker.page.icons import has_icon, verdict
from tracker.page.lines import Line
from tracker.page.marks import ASIDE, HEADING, HIDDEN, STRUCK
from tracker.page.money import parse_amount
from tracker.quote.rows import json_fields

SIGNS = {True: "✓", False: "✗", None: "·"}  # for a cell that has a picture, or nothing
LONGEST_CELL = 6  # lines; a table with more in a cell only lays out the page
DECLARED = re.compile(r"(?i)(?:price(?::amount)?|availability|sku|gtin\d*)$")  # the names of such fields
TOGGLED = re.compile(r"data-.*(?:price|month|annual|year)")  # attributes from which a script takes a toggle's prices


class StoredPage(PageText):
    """`everything` is the page's lines, then its menus and tooltips, and then the prices that it declares as data."""

    @cached_property
    def declared(self) -> dict[Line, str]:
        """Return the values in JSON-LD, microdata, Open Graph and attributes, each with its field's name."""
        root, found = self.page.root, {}
        scripts = root.xpath("//script[@type='application/ld+json']/text()")
        fields = [field for script in scripts for field in json_fields(script)]
        for tag in root.xpath("//*[@itemprop or @property]"):
            fields.append((tag.get("itemprop") or tag.get("property"), tag.get("content") or tag.get("href", "")))
        for name, value in fields:
            if DECLARED.search(name) and (text := tidy(value)):
                found[Line(text, root, ASIDE, len(self.page.lines))] = tidy(name)
        for host in self.page.money:
            for element in dict.fromkeys((*host.elements, *islice(host.element.iterancestors(), 2))):
                for name, value in element.items():
                    if TOGGLED.match(name) and parse_amount(value):
                        found[line := Line(tidy(value), element, ASIDE, host.index)] = tidy(name)
                        line.box = host.box
        return found

    @cached_property
    def everything(self) -> dict[Line, int]:
        return {line: place for place, line in enumerate((*self.lines, *self.declared))}

    def text(self) -> str:
        flags, signs = {line: flags_of(line) for line in self.everything}, dict.fromkeys(self.everything, "")
        for row in (row for table in self.page.tables for row in table.rows):
            cells, last = [cell for cell in row.distinct if row.element in cell.element.iterancestors()], None
            for cell in cells if all(len(cell.lines) <= LONGEST_CELL for cell in cells) else ():
                if last and not cell.lines:
                    signs[last] += f" | {SIGNS[verdict(cell.element)]}"
                for line in cell.lines:
                    flags[line] = "|" * bool(last) + flags[line].lstrip("|#")
                    last = line
        return "\n".join(f"{flags[line]}\t{self.opening(line)}{line.text}{signs[line]}" for line in self.everything)

    def opening(self, line: Line) -> str:
        if line in self.declared:
            return f"{self.declared[line]}: "
        return "✗ " if is_crossed(line) else "• " if line.box.bulleted and not line.marks & ASIDE else ""


def is_crossed(line: Line) -> bool:
    item = line.box.element
    return line.box.bulleted and not line.marks & ASIDE and has_icon(item) and verdict(item) is False


def flags_of(line: Line) -> str:
    if line.marks & (HIDDEN | ASIDE):
        return "?" + "~" * bool(line.marks & STRUCK)
    return "~" if line.marks & STRUCK else "#" if line.marks & HEADING else ""
