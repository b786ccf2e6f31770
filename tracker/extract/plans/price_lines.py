"""Every amount that a page asks for, with its words and the labels over it.

This knows nothing of plans or rates, so it fails in other places than their readers do, and can check them.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from zlib import crc32

from msgspec.structs import replace

from tracker.extract.plans.billing import side_in
from tracker.extract.plans.figures import figures_on, is_rate
from tracker.extract.plans.prices import names_a_meter, which_dollar
from tracker.extract.plans.terms import billing_in, is_terms, own_terms, period_in, spare_words, term_lines
from tracker.model.money import Billing, exact, format_amount
from tracker.model.rates import PERCENT
from tracker.model.reading import Page, Reading
from tracker.model.snapshot import PriceLine
from tracker.model.text import shorten
from tracker.page import words
from tracker.page.context import currency_of, price_context
from tracker.page.lines import Line
from tracker.page.marks import ANNUAL, ASIDE, HIDDEN, MONTHLY, OLD, SIDE, spelled
from tracker.page.model import PageModel
from tracker.page.money import DIGIT, HAS_SYMBOL, Money, has_sign, parse_amount
from tracker.page.tables import Cell

LONGEST_LABEL = 80
SHORTEST_NOTICE, LONGEST_NOTICE = 8, 200
REACH = 60  # characters kept on each side of the amounts in a long line
TITLE_WITHIN = 3  # lines from the top of a box
CARD_WITHIN = 6  # lines from a card's heading to its price, not counting bullets
LONGEST_CARD = 30  # lines
BOXES_UP = 6

HIDDEN_SIDES: dict[int, Billing] = {HIDDEN | MONTHLY: "monthly", HIDDEN | ANNUAL: "annually"}
NO_CENTS = re.compile(r"(?<=\d)[.,]00(?!\d)")
WORD = re.compile(r"[^\W_]+|¤")
COUNTS = re.compile(r".*\d[kKM+]? |(?:\S+ ){4}")  # a quantity or a phrase, and so no name
LETTER = re.compile(r"[^\W\d_]")


def with_lines(reading: Reading, fetched: Page, page: PageModel) -> Reading:
    """Add a page's price lines and its context to what its readers made of it."""
    context = price_context(fetched, page)
    # The last line of a page that was cut short may have lost some of its digits.
    shown = page.lines[:-1] if context["end"] == "cut" and not fetched.body.rstrip().endswith(b">") else page.lines
    shown = [*shown, *_tooltips(page)]
    lines = _without_a_stray(_price_lines(page, shown, {rate.amount for rate in reading.rates.values()}))
    prices = [price for plan in reading.items.values() for price in plan.prices]
    context |= currency_of(page, (price.currency for price in prices or lines.values()))
    return replace(reading, lines=lines | _notices(shown), context=context)


def _price_lines(page: PageModel, shown: list[Line], rates: Container[Decimal]) -> dict[str, PriceLine]:
    """Lines that read the same are one."""
    found: dict[str, list[PriceLine]] = defaultdict(list)
    for line in shown:
        if (figures := figures_on(page, line, rates)).found:
            for key, priced in _keyed(page, line, figures.found):
                found[key].append(priced if figures.sure else replace(priced, name="", unit=""))
    return {
        f"{key} x{len(twins)}".removesuffix(" x1"): replace(min(twins, key=lambda twin: twin.text), times=len(twins))
        for key, twins in found.items()
    }


def _without_a_stray(lines: dict[str, PriceLine]) -> dict[str, PriceLine]:
    """A toggle or a tab hides the prices of several plans. One that is hidden alone is left over from an edit."""
    named = {key: line for key, line in lines.items() if line.name and not line.metered and line.amounts[0]}
    hidden = [key for key, line in named.items() if line.hidden]
    names = {named[key].name for key in named.keys() - hidden}
    if len(hidden) == 1 and len(names) > 1:
        stray = named[hidden[0]]
        if not stray.billed and (stray.per or stray.name in names):
            del lines[hidden[0]]
    return lines


def _tooltips(page: PageModel) -> list[Line]:
    """Return the lines that are set aside, but for what customers are quoted as saying."""
    return [line for line in page.asides_with(HAS_SYMBOL) if not _is_testimonial(line)]


def _is_testimonial(line: Line) -> bool:
    """A manual sets its notes as quotations too, but those name a rate."""
    quoted = line.element.xpath("ancestor-or-self::blockquote")
    return bool(quoted) and not names_a_meter(line.lower)


def _labels(page: PageModel, line: Line) -> tuple[tuple[str, ...], str]:
    """Return the labels over a line, nearest first, and the name that they give it."""
    headings = [each for each in page.headings_over(line) if each not in page.money and each not in page.title][:-3:-1]
    cell = None if line.marks & ASIDE else page.cell_of(line)
    title = _title(page, line, headings, cell)
    near = title + (_heads(cell) if cell else [])
    labels = tuple(dict.fromkeys([shorten(label, LONGEST_LABEL) for label in near + [each.text for each in headings]]))
    unsure = any(map(COUNTS.match, title)) or words.UNSURE_LABEL.within("|".join(labels[: len(near) + 1]).lower())
    if cell:
        return labels, _name(near, sure=not unsure and bool(title or (cell.row_heads and line in cell.lines[:1])))
    card = [each.text for each in headings[:1] if _is_on_card(page, each, line)]
    return labels, _name(card + near, sure=not unsure)


def _is_on_card(page: PageModel, heading: Line, line: Line) -> bool:
    """A price stands close under its heading, or under the list of features that follows that."""
    between = page.lines[heading.index + 1 : min(line.index, heading.index + LONGEST_CARD)]
    return line.index - heading.index <= CARD_WITHIN + sum(each.box.bulleted for each in between)


def _name(parts: list[str], *, sure: bool) -> str:
    name = ", ".join(part for part in dict.fromkeys(parts) if not words.PRICE_LABEL.fills(part.lower()))
    phrase = len(name) > LONGEST_LABEL or words.NEVER_NAME.opens(name.lower()) or name.endswith((".", ":"))
    return name if sure and not (phrase or words.LIST_TITLE.fills(name.lower())) else ""


def _heads(cell: Cell) -> list[str]:
    """Return the first line of each head, since a plan's column goes on with its price and its button."""
    heads = (*cell.row_heads, *cell.column_heads, *([cell.section] if cell.section else []))
    return [head.lines[0].text for head in heads if head.lines and not has_sign(head.lines[0].text[:1])]


def _title(page: PageModel, line: Line, headings: list[Line], cell: Cell | None) -> list[str]:
    """Return the words that open the smallest row or card around a line, below its heading and within its cell."""
    floor = max(headings[0].index + 1 if headings else 0, cell.lines[0].index if cell and cell.lines else 0)
    for box in islice(line.box.ancestors(), BOXES_UP):
        if box.start < floor:
            break
        for other in page.lines[box.start : min(box.start + TITLE_WITHIN, line.index)]:
            if _may_be_title(other, line):
                return [] if other in page.title else [other.text]
    return []


def _may_be_title(other: Line, line: Line) -> bool:
    """A line that is set like this one is its neighbour in a list, and lists are reordered."""
    mine, its = line.box.element, other.box.element
    if other.box.bulleted or len(other.text) > LONGEST_LABEL or not LETTER.search(other.text) or has_sign(other.text):
        return False
    if mine.tag == its.tag and mine.attrib == its.attrib and spare_words(line.folded) > 2:
        return False
    return other.folded in words.PLAN_WORDS or not (is_terms(other.folded) or words.BADGE.fills(other.folded))


def _keyed(page: PageModel, line: Line, found: list[Money]) -> Iterator[tuple[str, PriceLine]]:
    labels, name = _labels(page, line)
    rate = is_rate(line, found[0])
    if not rate and any(words.UNPAID_LABEL.within(label.lower()) for label in labels):
        return
    text, said = _wording(page, line, found)
    lead, unit = said.partition("¤")[0], said.rpartition("¤")[2].strip()
    amounts = tuple(exact(money.amount) for money in found)
    plain = len(set(amounts)) == 1 and _stands_alone(lead, unit)
    priced = PriceLine(
        text=text,
        amounts=amounts,
        currency=which_dollar(found[0], line, unit),
        labels=labels,
        name=name if plain else "",
        unit=unit if plain and name and LETTER.search(unit) else "",
        per=period_in(said.split("¤")[1] or unit),
        billed=billing_in(said) or HIDDEN_SIDES.get(line.marks & (HIDDEN | SIDE)),
        metered=found[0].currency == PERCENT or rate or names_a_meter(unit),
        hidden=bool(line.marks & (HIDDEN | ASIDE)),
        struck=bool(line.marks & OLD),
    )
    yield from _with_keys(line, said, priced)


def _stands_alone(lead: str, unit: str) -> bool:
    """Say whether the words around an amount are only its terms, so that it is the price of what its labels name."""
    on_top = "+" in lead or words.FURTHER.within(unit)
    return not (on_top or spare_words(lead)) and spare_words(unit) <= 2


def _with_keys(line: Line, said: str, priced: PriceLine) -> Iterator[tuple[str, PriceLine]]:
    labels = priced.labels
    for tag, each in ((f"{line.marks & SIDE}", priced), *_other_sides(line, priced)):
        place, marks = _hash(said, *labels, f"{each.currency} {tag}"), " hidden" * each.hidden + " struck" * each.struck
        yield f"{place} {' '.join(map(str, each.amounts))}{marks}", each


def _wording(page: PageModel, line: Line, found: list[Money]) -> tuple[str, str]:
    """Return a line with the terms that follow it: as shown, and in lower case with `¤` for each amount."""
    terms = [] if line.marks & ASIDE else own_terms(line, term_lines(page.lines, line.index))
    after = "".join(f" {term.text}" for term in terms if LETTER.search(term.text))
    start, end = max(0, found[0].start - REACH), found[-1].end + REACH
    edges = [start, *(edge for money in found for edge in (money.start, money.end)), end]
    said = "¤".join(line.lower[edges[n] : edges[n + 1]] for n in range(0, len(edges), 2)) + after.lower()
    return NO_CENTS.sub("", "…" * bool(start) + line.text[start:end] + "…" * (end < len(line.text)) + after), said


def _other_sides(line: Line, shown: PriceLine) -> Iterator[tuple[str, PriceLine]]:
    """A toggle's script may take its prices from attributes: `data-monthly="10" data-annual="8"`."""
    for element in dict.fromkeys((*line.elements[:4], *islice(line.element.iterancestors(), 2))):
        for name, value in element.items():
            side = name.startswith("data-") and len(value) < 12 and side_in(spelled(name))
            if side and (amount := parse_amount(value, shown.currency)) and amount not in shown.amounts:
                text = f"{format_amount(amount, shown.currency)} billed {side}"
                per = "year" if side == "annually" and amount > 5 * shown.amounts[0] else shown.per
                yield name, replace(shown, text=text, amounts=(exact(amount),), per=per, billed=side, hidden=True)


def _hash(*texts: str) -> str:
    """Hash the words alone, whatever their case and punctuation."""
    return f"{crc32(' '.join(filter(None, map(_words_of, texts))).encode()):08x}"


@lru_cache(maxsize=1024)
def _words_of(text: str) -> str:
    return " ".join(WORD.findall(text.lower()))


def _notices(shown: list[Line]) -> dict[str, PriceLine]:
    """Return the sentences that say when prices change. A short line is taken whole, and a countdown is left out."""
    texts = (line.text for line in shown if len(line.text) > SHORTEST_NOTICE and words.PRICES.within(line.lower))
    said = (part for text in texts for part in (text.split(". ") if len(text) > LONGEST_NOTICE else [text]))
    notices = (words.COUNTDOWN.pattern.sub("…", text) for text in said if _is_notice(text.lower()))
    return {_hash(text): PriceLine(shorten(text, 2 * LONGEST_NOTICE)) for text in notices}


def _is_notice(text: str) -> bool:
    changing = words.CHANGING.within(text) and words.PRICES.within(text) and not words.NO_NOTICE.within(text)
    return changing and not text.endswith("?") and bool(DIGIT.search(text) or words.SOON.within(text))
