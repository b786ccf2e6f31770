"""The page model: one parse of a page, for plans, offers and whatever else reads prices.

    page = PageModel(parse(fetched), options)
    for line, amounts in page.money.items():
        cell = page.cell_of(line)
        print(line.text, amounts, page.headings_over(line), cell and cell.column_heads, line.marks & HIDDEN)

Lines and boxes are made at once. Everything else is worked out when it is first asked for, and then kept.
"""

import re
from functools import cached_property
from itertools import chain, islice

from lxml.html import HtmlElement

from tracker.model.reading import Options
from tracker.page import words
from tracker.page.headings import headings_over
from tracker.page.language import custom, language_of
from tracker.page.lines import Box, Line, Walk
from tracker.page.marks import ASIDE, INHERITED, marks_of, ticked_labels
from tracker.page.money import DIGIT, HAS_SYMBOL, Money, find_money
from tracker.page.signs import dollar_noted_in
from tracker.page.style import style_marks
from tracker.page.tables import TABLES, Cell, Table, join_fixed_heads, role_of
from tracker.page.tree import narrow

SAMPLED_LINES = 25  # that tell the page's language
COMMON_SHARE = 0.03  # bullets have fewer of a language's commonest words than prose has
THOUSANDTHS = re.compile(r"0[.,](?<![\d.,]0.)(?=\d{3})")
SIMPLIFIED_CHINESE = re.compile("[价费购业务]")


class PageModel:
    """`root` is the tree as `select` and `ignore` leave it. `lines` are in page order, hidden ones too.

    `boxes` are those with several lines, children before parents. Making the model narrows the tree in place, and
    raises UnreadableError for a selector that fails or a page that is too large.
    """

    MAX_LINES = 100_000

    def __init__(self, whole: HtmlElement, options: Options) -> None:
        self.tag = whole.get("lang", "").lower().replace("_", "-")  # the language that the page declares: `en-gb`
        # Before narrowing, which parts elements from the `<style>` and from the ancestors that its rules name.
        self._known = style_marks(whole)
        for label, mark in ticked_labels(whole).items():
            self._known[label] = self._known.get(label, 0) | mark
        self.root = narrow(whole, options)
        join_fixed_heads(self.root)
        self._walk = Walk(self.root, self._known, self.MAX_LINES)
        self.lines, self.boxes = self._walk.lines, self._walk.boxes
        self._money: dict[Line, list[Money]] = {}
        self._tables: dict[HtmlElement, Table] = {}
        self._holders: dict[HtmlElement, HtmlElement | None] = {}
        self._cells: dict[Line, Cell | None] = {}
        if options.currency:
            self.currency = options.currency

    def lines_of(self, box: Box) -> list[Line]:
        return self.lines[box.start : box.end]

    def box_of(self, element: HtmlElement) -> Box | None:
        """Return the box of the lines that begin within an element, if any does."""
        return self._walk.box_of.get(element)

    def lines_in(self, element: HtmlElement) -> list[Line]:
        box = self._walk.box_of.get(element)
        return self.lines[box.start : box.end] if box else []

    def lines_apart(self, element: HtmlElement) -> list[Line]:
        """Return the lines that an element would have by itself. This walks it again."""
        return Walk(element, self._known, self.MAX_LINES).lines

    def text_of(self, element: HtmlElement) -> str:
        """Return just one element's text, even where it is part of a line. This walks the element again."""
        return " ".join(line.text for line in self.lines_apart(element))

    def marks_of(self, element: HtmlElement) -> int:
        """Return the marks that an element has of its own, without those of its ancestors."""
        return (marks_of(element, str(element.tag)) | self._known.get(element, 0)) & INHERITED

    @cached_property
    def asides(self) -> list[Line]:
        """Return the lines that `lines` leaves out: of menus, tooltips, dialogs, quotations and unchosen options.

        Each is marked ASIDE, and has the `index` and the `box` of the line that it follows.
        """
        return self.asides_with(None)

    def asides_with(self, sought: re.Pattern[str] | None) -> list[Line]:
        """Return the `asides` of only those menus and tooltips whose text has a pattern, which is far quicker."""
        found: list[Line] = []
        for element, marks, before in self._walk.set_aside if self.lines else ():
            if sought and not sought.search(element.text_content()):
                continue
            host = self.lines[max(0, min(before, len(self.lines)) - 1)]
            for line in Walk(element, self._known, self.MAX_LINES, marks | ASIDE).lines:
                line.index, line.box = host.index, host.box
                found.append(line)
        return found

    @cached_property
    def language(self) -> str | None:
        """Return an ISO 639-1 code. The page's words go before its `lang`, which a translated page often keeps."""
        sentences = islice((line.text[:400] for line in self.lines if len(line.text) > 24), SAMPLED_LINES)
        return language_of(" ".join(sentences), COMMON_SHARE) or self.tag[:2] or None

    @cached_property
    def decimal_mark(self) -> str | None:
        """Return the `mark` that `find_money` takes: by the page's own prices, else by its language, else None."""
        fine = ((found[0], line) for line in self.figures if (found := THOUSANDTHS.search(line.text)))
        if len(shown := {start for start, line in fine if HAS_SYMBOL.search(line.text)}) == 1:
            return shown.pop()
        return custom(words.DECIMAL_MARK, self.tag if self.tag[:2] == self.language else self.language or "")

    @cached_property
    def currency(self) -> str | None:
        """Return what `$`, `kr` or `¥` means here: by the source's setting, a note on the page, or its language.

        A reader that knows better may set this, before it asks for any money.
        """
        notes = (line.text for line in self.lines if "pr" in line.lower or "all " in line.lower)
        if noted := next(filter(None, (dollar_noted_in(text) for text in notes if len(text) < 200)), None):
            return noted
        opening = (line.text for line in self.lines[:60] if len(line.text) > 4 and not line.text.isascii())
        chinese = self.tag[:2] not in ("ja", "zh") and any(map(SIMPLIFIED_CHINESE.search, opening))
        return custom(words.CURRENCY, "zh" if chinese else self.tag)

    def money_on(self, line: Line) -> list[Money]:
        """Return the amounts on a line, in order. Their offsets are into `line.text`."""
        if (found := self._money.get(line)) is None:
            found = find_money(line.text, self.currency, self.decimal_mark)
            found = self._money[line] = [] if found and self._is_odometer(line) else found
        return found

    @cached_property
    def figures(self) -> list[Line]:
        """Return those of `lines` that have a digit."""
        return [line for line in self.lines if DIGIT.search(line.text)]

    @cached_property
    def money(self) -> dict[Line, list[Money]]:
        """Return the amounts on each of `lines` that has any, in page order."""
        return {line: found for line in self.figures if (found := self.money_on(line))}

    def _is_odometer(self, line: Line) -> bool:
        """A rolling counter holds every digit, and a style sheet shows one."""
        run = self.lines[line.index + 1 : line.index + 7]
        text = line.text + "".join(each.text for each in run) if run and run[0].text[0].isdigit() else line.text
        return "0123456" in text.replace(" ", "")

    @cached_property
    def title(self) -> list[Line]:
        """Return the lines of the page's main heading, if it has just one."""
        return self.titles[0] if len(self.titles) == 1 else []

    @cached_property
    def titles(self) -> list[list[Line]]:
        """Return the lines of each `<h1>`."""
        return list(map(self.lines_in, self.root.iter("h1")))

    def headings_over(self, line: Line) -> tuple[Line, ...]:
        """Return the headings that a line stands under, outermost first."""
        return self._headings[line.index]

    @cached_property
    def _headings(self) -> list[tuple[Line, ...]]:
        return headings_over(self.lines)

    @cached_property
    def tables(self) -> list[Table]:
        """Return every table that has any text, in page order."""
        found = (element for element in self.root.iter() if element in self._walk.box_of and role_of(element) in TABLES)
        return [self._table(element) for element in found]

    def table_of(self, element: HtmlElement) -> Table | None:
        """Return the innermost table around an element."""
        holder = self._table_around(element)
        return None if holder is None else self._table(holder)

    def _table_around(self, element: HtmlElement) -> HtmlElement | None:
        """Neighbours share most of their ancestors, so each is asked only once."""
        passed, holder = [], None
        for each in element.iterancestors():
            if each in self._holders or role_of(each) in TABLES:
                holder = self._holders.get(each, each)
                break
            passed.append(each)
        self._holders.update(dict.fromkeys(passed, holder))
        return holder

    def cell_of(self, line: Line) -> Cell | None:
        """Return the innermost cell that a line stands in."""
        if line not in self._cells:
            table = self.table_of(line.element)
            around = chain([line.element], line.element.iterancestors())
            self._cells[line] = next(filter(None, map(table.cells.get, around)), None) if table else None
        return self._cells[line]

    def _table(self, element: HtmlElement) -> Table:
        if element not in self._tables:
            self._tables[element] = Table(element, self.lines_in)
        return self._tables[element]
