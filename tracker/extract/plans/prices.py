"""Lines → mentions of money, each with what the words around it say."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Literal

from tracker.extract.plans.terms import (
    SIDES,
    billing_in,
    is_terms,
    lead_above,
    own_terms,
    period_in,
    shared_terms,
    spare_words,
    term_lines,
)
from tracker.model.money import Billing, Period
from tracker.model.reading import UnreadableError
from tracker.model.text import fold
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import OLD
from tracker.page.model import PageModel
from tracker.page.money import DIGIT, Money, find_money, parse_amount

MAX_MENTIONS = 5_000
MAX_HEADS = 4
SPARE_WORDS = 3  # with more words than these besides its terms, an amount is part of a sentence
LONGEST_LEAD = 44  # characters before an amount
DEAREST_UNIT = 20
LARGEST_PRICE = 10**8

# How surely a line says what a plan costs: "$9 a month", "$9", "Free", "Contact sales".
RECURRING, AMOUNT, STATED, HINTED = 3.0, 2.0, 1.5, 0.5

BARE_NUMBER = re.compile(r"\d[\d.,]{0,9}(?=$| ?/| per )")
HEAD_CURRENCY = re.compile(r"(?:[ (]|^)(USD|EUR|GBP|CHF|[$€£¥₹])(?:\)|$|/| per )")
NUMERAL = re.compile(r"\d[\d.,]{0,9}k?")
RATE = re.compile(r"(?:/|\b(?:per|pro|par|por|je)\b) ?([^/]{1,30}?)(?=/|\bper\b|[,.(+]\D|$)")
CLAUSE_END = re.compile(r"[;|•·]|\. |\+| or | oder | ou | then ")

RANGE = ("-", "–", "—", "to", "bis", "~", "〜")
BRACKETED = re.compile(r"\((\w{3,12})\)")
AFTER_MONTH = re.compile(r"\bmo(?:nth)?,? (annual(?:ly)?|yearly)$")
INSTALMENTS = re.compile(r"\b12 ?x(?: de)? ?$")
DAY_PASS = ("24 hours", "24 h", "24h")
RATE_LEADS = ("% +", "%+", "input", "output")
DOLLAR_CODE = re.compile(r"\b(?:cad|aud|nzd|sgd|hkd|twd|mxn|ars|clp)\b")
PER_THING = re.compile(r"\bper (?:onboarding|activation|implementation)")

Sense = Literal["price", "prose", "rate", "aside"]


@dataclass(slots=True)
class Mention:
    """An amount on a line. Only the sense `price` heads a card; `prose` is a price within a sentence."""

    line: Line
    amount: Decimal
    currency: str | None
    sense: Sense
    per: Period | None = None
    billed: Billing | None = None
    per_seat: bool = False
    starts_at: bool = False
    former: bool = False  # struck out, or "was $20"
    intro: bool = False  # "for the first 3 months"
    later: bool = False  # "then $20"
    odd_term: bool = False  # by the day or week
    labelled: bool = False  # "Students: $5", "$49 for updates": perhaps the price of something else
    last: int = 0  # the last line of its terms

    @property
    def cost(self) -> float:
        if self.sense == "price":
            return RECURRING if self.per or self.billed else AMOUNT
        return 0.0 if self.sense == "aside" else HINTED

    def under(self, label: str) -> "Mention":
        """Return the mention with what the head of its row or column says of it."""
        if not label or self.sense != "price":
            return self
        per = self.per or ("month" if words.BY_THE_MONTH.within(label) else period_in(label))
        if words.ASIDE_BEFORE.within(label):
            return replace(self, sense="aside")
        if names_a_meter(label) or not (per or billing_in(label) or words.PRICE_LABEL.within(label)):
            return replace(self, sense="rate")
        billed = self.billed or billing_in(label) or ("annually" if words.ANNUAL_SIDE.within(label) else None)
        return replace(self, per=per, billed=billed, per_seat=self.per_seat or words.SEAT.within(label))


def find_mentions(page: PageModel, *, signless: bool) -> dict[Line, list[Mention]]:
    """Return the money on each line that has any. With `signless`, `20/month` is money too, wherever it stands."""
    found: dict[Line, list[Mention]] = {}
    total, lines, headed = 0, page.lines, _under_a_currency(page)
    for line in page.figures:
        monies = page.money_on(line) or headed.get(line, [])
        if (total := total + len(monies)) > MAX_MENTIONS:
            raise UnreadableError(f"the page has more than {MAX_MENTIONS:,} prices; use `select` to name its plans")
        if monies:
            found[line] = _mentions(lines, line.index, monies)
        elif bare := _bare_number(page, line, signless):
            mentions = _mentions(lines, line.index, [bare])
            if mentions[0].per:
                found[line] = mentions
    _settle_dollars([mention for mentions in found.values() for mention in mentions])
    return found


def _settle_dollars(mentions: list[Mention]) -> None:
    """Where the first price is `$9 (AUD)`, a bare `$` further down means the same."""
    first = next((mention for mention in mentions if mention.amount), None)
    if (
        first
        and DOLLAR_CODE.fullmatch((first.currency or "").lower())
        and not any("US" in m.line.text for m in mentions)
    ):
        for mention in mentions:
            mention.currency = first.currency if mention.currency == "USD" else mention.currency


def _bare_number(page: PageModel, line: Line, signless: bool) -> Money | None:
    """Some pages leave the sign to their style sheet."""
    number = BARE_NUMBER.match(line.folded)
    if number and (signless or any("price" in e.get("class", "") for e in (line.element, line.box.element))):
        amount = parse_amount(number[0], page.currency, page.decimal_mark)
        return Money(amount, page.currency, 0, number.end()) if amount else None
    return None


def _under_a_currency(page: PageModel) -> dict[Line, list[Money]]:
    """Return the bare numbers of tables, where the head of their column or row is such as "Price (EUR)"."""
    heads = {line: said for line in page.lines if len(line.text) < 40 and (said := HEAD_CURRENCY.search(line.text))}
    found = {}
    for table in filter(None, dict.fromkeys(page.table_of(line.element) for line in islice(heads, MAX_HEADS))):
        for cell in (cell for cell in table.cells.values() if cell.lines and NUMERAL.fullmatch(cell.lines[0].text)):
            over = (
                heads[line] for head in (*cell.column_heads, *cell.row_heads) for line in head.lines if line in heads
            )
            if said := next(over, None):
                found[cell.lines[0]] = [
                    money._replace(start=0, end=len(cell.lines[0].text))
                    for money in find_money(said[1] + cell.lines[0].text, page.currency, page.decimal_mark)
                ]
    return found


def _mentions(lines: list[Line], position: int, monies: list[Money]) -> list[Mention]:
    line = lines[position]
    if all(money.amount * 100 % 1 for money in monies):  # fractions of a cent are rates, whatever is said of them
        return [Mention(line, money.amount, money.currency, "rate", last=position) for money in monies]
    found: list[Mention] = []
    gaps = _gaps(line, monies)
    leads = _leads(gaps)
    lead = lead_above(lines, position)
    terms = term_lines(lines, position)
    end = (terms or [line])[-1].index
    # Only the last amount on a line has the terms on the lines below it.
    below = [*(term.folded for term in own_terms(line, terms)), shared_terms(lines, end + 1)]
    afters = [*map(str.removesuffix, gaps[1:-1], leads[1:]), " ".join([gaps[-1], *below])]
    for n, money in enumerate(monies):
        mention = _mention(line, money, leads[n], afters[n].strip(), "" if n else lead)
        mention.last = end if money is monies[-1] else position
        if n and gaps[n] in RANGE:  # "$20 - $200 a month" starts at $20
            found[-1] = replace(mention, amount=found[-1].amount, starts_at=True)
        elif n == 1 and leads[n].strip() == "+" and _follows_a_fee(mention, found[0], afters[n]):
            found = [replace(found[0], sense="aside"), replace(mention, sense="price")]
        else:
            found.append(mention)
    return found


def _gaps(line: Line, monies: list[Money]) -> list[str]:
    """Return the folded text before, between and after a line's amounts."""
    edges = [0, *(edge for money in monies for edge in (money.start, money.end)), len(line.text)]
    return [fold(line.text[edges[n] : edges[n + 1]]).replace("permo", "per mo") for n in range(0, len(edges), 2)]


def _follows_a_fee(mention: Mention, first: Mention, after: str) -> bool:
    """In "$500 + $90/mo" the price comes second. In "$40 + $6/user/mo" it comes first."""
    flat = mention.sense == "aside" and not mention.per_seat and not words.EXTRA.within(after)
    return flat and mention.per == "month" and first.per in (None, "once")


def _leads(gaps: list[str]) -> list[str]:
    """Return the words that lead up to each amount on a line."""
    first, *between, _ = gaps
    if between and all(words.TERM_NAME.fills(gap.strip(" :/|")) for gap in gaps[:-1]):  # "Monthly $9 Yearly $90"
        return gaps[:-1]
    # In "billed annually, $10 monthly" the first words belong to the line above.
    return [(billing_in(first) and _lead_in(first)) or first, *map(_lead_in, between)]


def _lead_in(gap: str) -> str:
    """Return the part of the text between two amounts that belongs to the second."""
    cuts = [match.start() for match in re.finditer(r"[;|•·(+,]|\. |\b(?:or|oder|ou|then|save|was|statt)\b", gap)]
    return gap[cuts[-1] :] if cuts else ""


def _mention(line: Line, money: Money, before: str, after: str, lead: str) -> Mention:
    clause = CLAUSE_END.split(after, 1)[0][:120]
    before = before[-120:]
    mention = Mention(line, money.amount, which_dollar(money, line, after), _sense(money, before, clause, lead))
    if mention.sense != "rate":
        _read_period(mention, before, clause, after, lead)
        _read_role(mention, before, clause, after, lead)
    return mention


def which_dollar(money: Money, line: Line, after: str) -> str | None:
    """The words after `$749` may say which dollar it is: "MXN/mes"."""
    code = money.currency == "USD" and "US" not in line.text and DOLLAR_CODE.search(after)
    return code[0].upper() if code else money.currency


def _read_period(mention: Mention, before: str, clause: str, after: str, lead: str) -> None:
    """`clause` is the start of `after`, as far as it is surely about this amount. `lead` is the line above."""
    label = before or (lead if is_terms(lead) else "")
    mention.billed = billing_in(after) or billing_in(before or (lead if lead.endswith(":") else ""))
    mention.per = period_in(clause)
    mention.odd_term = not mention.per and words.ODD_PERIOD.within(words.BILLED_ANNUALLY.strip(clause))
    if not mention.per and not mention.odd_term:
        mention.per = period_in(label) or period_in(after[:60])
    if not mention.per and INSTALMENTS.search(before):
        mention.per = "month"
    if mention.per and not mention.billed:
        mention.billed = _side_tagged(label, clause)


def _side_tagged(label: str, clause: str) -> Billing | None:
    """Read "Yearly: $8/mo" and "$8/mo (yearly)"."""
    tags = (label.strip(" :"), *BRACKETED.findall(clause), *AFTER_MONTH.findall(clause))
    return next((side for tag in tags if tag for side, said in SIDES if said.fills(tag)), None)


def _read_role(mention: Mention, before: str, clause: str, after: str, lead: str) -> None:
    mention.per_seat = words.PER_SEAT.within(after)
    mention.starts_at = words.FROM.within(before or lead) or after.startswith(("~", "〜", "から", "起", "부터"))
    mention.former = bool(mention.line.marks & OLD) or words.REGULAR.within(before) or before.strip() == "de"
    mention.intro = words.INTRO.within(clause) or words.INTRO.within(before)
    mention.later = words.THEN.within(before or lead) or words.THEN.within(clause[-20:])
    if mention.sense == "price" and not (mention.former or mention.intro or mention.later):
        mention.labelled = bool(before and spare_words(words.RESTATING.strip(before))) or words.MEANT_FOR.within(clause)


def _sense(money: Money, before: str, clause: str, lead: str) -> Sense:
    if _is_rate(money, clause) or before.rstrip(" :").endswith(RATE_LEADS):
        return "rate"
    if not 0 <= money.amount < LARGEST_PRICE or _is_aside(before, clause, lead):
        return "aside"
    if len(before) > LONGEST_LEAD or spare_words(before) > SPARE_WORDS:
        return "prose"
    return "price" if spare_words(before) + spare_words(clause) <= 2 * SPARE_WORDS else "prose"


@lru_cache(maxsize=1024)
def _is_aside(before: str, clause: str, lead: str) -> bool:
    """Say whether the words around an amount call it a saving, a credit, a fee or an extra."""
    labels_it = len(lead.split()) <= 2 and (
        lead == "+" or lead.endswith((":", "fee", "save")) or words.SETUP.fills(lead)
    )
    near = lead if labels_it and not before else " ".join(DIGIT.split(before)[-1].split()[-4:])
    return (
        near.endswith(("+", "≈"))
        or words.ASIDE_BEFORE.within(near)
        or words.ASIDE_AFTER.opens(clause)
        or words.EXTRA.within(clause[:40])
        or words.ASIDE_NOUN.opens(words.TERMS.strip(PER_THING.sub("", clause)).strip(" /"))
    )


def _is_rate(money: Money, clause: str) -> bool:
    """`$2 per GB` and `$0.99 per resolution` are rates; `$9 per robot per month` is a price."""
    if money.amount * 100 % 1 or (0 < money.amount < 1 and not (period_in(clause) or billing_in(clause))):
        return True
    if money.amount >= DEAREST_UNIT and not DIGIT.search(clause) and not words.METER.within(clause):
        return False  # "$99 per event" buys a whole thing
    return names_a_meter(clause) and money.amount != 0


@lru_cache(maxsize=1024)
def names_a_meter(clause: str) -> bool:
    units = [unit.strip() for unit in RATE.findall(clause)]
    if units and units[0] in DAY_PASS:
        return False
    if any(words.METER.opens(unit.lstrip("0123456789,.km ") if unit[:1].isdigit() else unit) for unit in units[:1]):
        return True
    if not units or period_in(clause) or billing_in(clause) or words.ODD_PERIOD.within(clause):
        return False
    return not (words.SEAT.within(units[0]) or words.HOLDING.within(units[0]) or spare_words(units[0]) == 0)
