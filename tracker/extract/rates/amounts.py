"""Lines → amounts that may be rates, each with its unit and the words on either side of it."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tracker.extract.rates.bare import LONGEST_HEAD, bare_numbers
from tracker.extract.rates.units import SIGN, billing_in, is_known, unit_opening
from tracker.model.rates import PERCENT
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.model import PageModel
from tracker.page.money import Money

REACH = 160  # characters on either side of an amount that can bear on it
TERM_LINES = 3  # under an amount: "per user", "per month", "billed annually"
PERCENTAGE = re.compile(r"(?<![\w.,])(\d{1,2}(?:[.,]\d{1,4})?) ?[%％]")
PENCE = re.compile(r"% ?\+ ?(\d\d?)p\b")  # only here is it sure to be money
RANGE = re.compile(r" ?(?:[-–—~～]|to) ?")
OPEN_RANGE = re.compile(r"\d[-–~～]#|#[-–~～]\d")  # `#` is the amount, and the other end has no sign
SENTENCE_END = re.compile(r"(?<![A-Z])(?<!\bvs)[.!?](?: |$)|[。！？]")


class Amount(NamedTuple):
    line: Line
    amount: Decimal
    currency: str | None
    before: str = ""  # its own words, back to the start of its clause
    unit: str = ""
    terms: str = ""  # the unit as written
    after: str = ""  # its own words after the unit
    sentence: str = ""
    one_of_several: bool = False  # on its line or in its cell, so that its own words tell it from them

    @property
    def is_added(self) -> bool:
        """Say whether it comes on top of the amount before it: "$99 a month + $1 a user"."""
        return self.one_of_several and self.before.strip() in ("+", "plus")


def find_amounts(page: PageModel, taken: Collection[tuple[Line, Decimal]]) -> dict[Line, list[Amount]]:
    """Return money, percentages, and the bare numbers that their column makes money, in page order."""
    found = dict(page.money)
    for line in (line for line in page.lines if "%" in line.text or "％" in line.text):
        shares = [Money(Decimal(m[1].replace(",", ".")), PERCENT, *m.span()) for m in PERCENTAGE.finditer(line.text)]
        shares += [Money(Decimal(m[1]) / 100, "GBP", m.start(1), m.end()) for m in PENCE.finditer(line.text)]
        found[line] = sorted([*found.get(line, ()), *shares], key=lambda money: money.start)
    found |= bare_numbers(page, found)
    found |= dict(_free_cells(page, found))
    ordered = sorted(filter(found.get, found), key=lambda line: line.index)
    return {line: [each for each in _amounts_on(page, line, found) if each[:2] not in taken] for line in ordered}


def _free_cells(page: PageModel, found: dict[Line, list[Money]]) -> Iterator[tuple[Line, list[Money]]]:
    """Return each "Free" that stands beside an amount in a table, as a zero."""
    for line in list(filter(found.get, found)):
        for other in page.lines[max(0, line.index - 2) : line.index + 3]:
            if len(other.text) < 12 and words.FREE.fills(other.folded):
                cell, beside = page.cell_of(other), page.cell_of(line)
                if cell and beside and cell.rows == beside.rows and cell.row_heads and len(cell.lines) == 1:
                    yield other, [Money(Decimal(0), found[line][0].currency, 0, len(other.text))]


def _amounts_on(page: PageModel, line: Line, found: dict[Line, list[Money]]) -> list[Amount]:
    text, monies = line.text, found[line]
    edges = [0, *(edge for money in monies for edge in (money.start, money.end)), len(text)]
    gaps = [text[edges[n] : edges[n + 1]] for n in range(0, len(edges), 2)]
    gaps[-1] += _terms_under(page, line, found, gaps[-1])
    neighbours = (each for each in page.lines[max(0, line.index - 1) : line.index + 2] if each is not line)
    several = len(monies) > 1 or any(found.get(each) for each in neighbours if each.box.parent is line.box.parent)
    amounts, before = [], _last_clause(gaps[0][-REACH:], SENTENCE_END)
    for money, (earlier, gap) in zip(monies, pairwise(gaps), strict=True):
        unit, rest = unit_opening(gap[:REACH])
        terms, rest = gap[:REACH].removesuffix(rest), rest + gap[REACH:]
        lead = _last_clause(rest[-REACH:], _clause_end(), own=":" in rest[-2:]) if money is not monies[-1] else ""
        after = SENTENCE_END.split(rest.removesuffix(lead)[:REACH], 1)[0]
        if not _ends_a_range(earlier, gap, first=money is monies[0]):
            amounts.append(Amount(line, *money[:2], before, unit, terms, after, _sentence(text, money), several))
        before = lead
    return _with_shared_words(amounts)


def _ends_a_range(before: str, after: str, *, first: bool) -> bool:
    """Neither end of "$5 to $9" or "2-3%" is a price."""
    closed = (not first and RANGE.fullmatch(before)) or RANGE.fullmatch(after)
    return bool(closed or OPEN_RANGE.search(f"{before[-2:]}#{after[:2]}"))


def _sentence(text: str, money: Money) -> str:
    end = SENTENCE_END.search(text, money.end, money.end + REACH)
    opening = _last_clause(text[max(0, money.start - REACH) : money.start], SENTENCE_END)
    return opening + text[money.start : end.end() if end else money.end + REACH].rstrip()


def _with_shared_words(amounts: list[Amount]) -> list[Amount]:
    """In "Cards: 2.9% + 30¢ per sale" and "$2 (€1.80) a GB", the words on either side are those of both amounts."""
    for n, (first, second) in enumerate(pairwise(amounts[:])):
        joined = not (first.terms or first.after.strip()) and second.before.strip() in ("+", "(", "（", "plus")
        if joined and first.currency != second.currency:
            amounts[n + 1] = second._replace(before=amounts[n].before, one_of_several=False)
            amounts[n] = amounts[n + 1]._replace(amount=first.amount, currency=first.currency)
    return amounts


@cache
def _clause_end() -> re.Pattern[str]:
    return re.compile(rf"{SENTENCE_END.pattern}|[,;|•·，；、]|(?=[+(（]|{words.NEXT_CLAUSE.source})")


def _last_clause(text: str, end: re.Pattern[str], *, own: bool = True) -> str:
    """Return what follows the last `end`. With none, the whole text if it is the amount's `own`."""
    cut = max((match.end() for match in end.finditer(text)), default=0 if own else len(text))
    return text[cut:]


def _terms_under(page: PageModel, line: Line, found: dict[Line, list[Money]], rest: str) -> str:
    """Return the lines after an amount that only go on with its unit or billing. `rest` follows it on its own line."""
    terms = ""
    for below in page.lines[line.index + 1 : line.index + 1 + TERM_LINES]:
        home = below.box.parent or below.box
        together = page.lines[home.start : home.end] if home.start > line.index else [below]
        if len(together) > TERM_LINES or any(map(found.get, together)) or len(below.text) > LONGEST_HEAD:
            break
        if not (text := _as_terms(below.text, further=bool(rest or terms))) or words.TERM_NAME.fills(below.folded):
            break
        terms += text
    return terms


@lru_cache(maxsize=1024)
def _as_terms(text: str, *, further: bool) -> str:
    """Terms that go `further` than a first unit must be a known one: "/month", and not "/v1/chat"."""
    text = SIGN.sub("", text, 1) if SIGN.match(text) else text
    unit, rest = unit_opening(text)
    opens = text.lstrip().lower().startswith(("/", "per ", "for each ")) or len(rest.split()) < 2
    goes_on = unit and opens and (not further or is_known(unit.partition("/")[0]))
    return f" {text}" if goes_on or not text or (billing_in(text) and len(text.split()) < 6) else ""
