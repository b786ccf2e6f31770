"""Stage 2. Lines → mentions of money, each with what the words around it say."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import zip_longest
from typing import Literal, TypeVar

from tracker.extract.money import Money, find_money, parse_amount
from tracker.extract.plans import words
from tracker.extract.plans.markup import HIDDEN, SIDE, STRUCK
from tracker.extract.plans.outline import Line
from tracker.model.money import Billing, Period
from tracker.model.reading import UnreadableError
from tracker.model.text import fold

MAX_MENTIONS = 5_000
MAX_TERM_LINES = 4  # that follow an amount: "USD", "per user", "per month", "billed annually"
SPARE_WORDS = 3  # with more words than these besides its terms, an amount is part of a sentence
LONGEST_LEAD = 44  # characters before an amount
DEAREST_UNIT = 20
LARGEST_PRICE = 10**8

MAYBE_MONEY = re.compile(
    r"[$＄€£￡¥￥₹₩₽₺₪₴₫₱₦฿¢円元원łč]|\d ?(?:[A-Z]{3}\b|kr|[Ee]uro|usd|eur|Ft|lei|TL|DH|FCFA|тг|руб|р\.|грн|đ|лв)"
    r"|(?:\b[A-Z]{3}|kr|R[spM])\.? ?\d"
)
PER = ("/", "per ")
UNIT_AFTER = re.compile(r"/ ?(?:mo|month|yr|year|1[km] \w+)$")
DIGIT = re.compile(r"\d")
BARE_NUMBER = re.compile(r"\d[\d.,]{0,9}(?=$| ?/| per )")
WORD = re.compile(r"[^\W\d_]{1,12}")
RATE = re.compile(r"(?:/|\b(?:per|pro|par|por|je)\b) ?([^/]{1,30}?)(?=/|\bper\b|[,.(+]\D|$)")
CLAUSE_END = re.compile(r"[;|•·]|\. |\+| or | oder | ou | then ")

RUN = re.compile(r"(?:/ ?|per |every |\b)(?!1 )(\d+)[ -]?(?:months?|mo\b|years?|monate|mois|meses|jahre|ans\b)")
RANGE = ("-", "–", "—", "to", "bis", "~", "〜")
BRACKETED = re.compile(r"\((\w{3,12})\)")
AFTER_MONTH = re.compile(r"\bmo(?:nth)?,? (annual(?:ly)?|yearly)$")
RATE_LEADS = ("% +", "%+", "input", "output")
DOLLAR_CODE = re.compile(r"\b(?:cad|aud|nzd|sgd|hkd|twd|mxn|ars|clp)\b")
RUNS = {"3": " quarter ", "12": " year "}

T = TypeVar("T")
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


def find_mentions(lines: list[Line], currency: str | None, *, signless: bool) -> dict[Line, list[Mention]]:
    """Return the money on each line that has any. With `signless`, `20/month` is money too, wherever it stands."""
    found: dict[Line, list[Mention]] = {}
    total = 0
    for line in lines:
        if not DIGIT.search(line.text):
            continue
        monies = find_money(line.text, currency) if MAYBE_MONEY.search(line.text) else []
        if (total := total + len(monies)) > MAX_MENTIONS:
            raise UnreadableError(f"the page has more than {MAX_MENTIONS:,} prices; use `select` to name its plans")
        if monies and not _is_odometer(lines, line.index):
            found[line] = _mentions(lines, line.index, monies)
        elif not monies and (bare := _bare_number(line, currency, signless)):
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


def _bare_number(line: Line, currency: str | None, signless: bool) -> Money | None:
    """Some pages leave the sign to their style sheet."""
    number = BARE_NUMBER.match(line.folded)
    if number and (signless or any("price" in e.get("class", "") for e in (line.element, line.box.element))):
        amount = parse_amount(number[0])
        return Money(amount, currency, 0, number.end()) if amount else None
    return None


def _is_odometer(lines: list[Line], position: int) -> bool:
    """A rolling counter holds every digit, and a style sheet shows one."""
    return "0123456" in "".join(line.text for line in lines[position : position + 7]).replace(" ", "")


@lru_cache(maxsize=1024)
def is_terms(text: str) -> bool:
    """Say whether a line only qualifies a price, as "per user, billed annually" does."""
    text = text.partition(". ")[0] if len(text) > 70 else text
    if len(text) > 70 or MAYBE_MONEY.search(text):
        return False
    if text[:1].isdigit() and not words.PER_SEAT.within(text):
        return False
    spare = spare_words(text)
    if (
        spare == 0
        or words.OPENS_WITH_TERM.opens(text)
        or (spare <= 3 and UNIT_AFTER.search(text) and not DIGIT.match(text))
    ):
        return True
    return spare <= 3 and (text.startswith(PER) or (billing_in(text) is not None and not words.GIFT.within(text)))


@lru_cache(maxsize=1024)
def spare_words(text: str) -> int:
    return len(WORD.findall(words.TERMS.strip(text)))


@lru_cache(maxsize=1024)
def billing_in(text: str) -> Billing | None:
    billing = _first(words.BILLINGS, text)
    return None if billing and words.ON_OFFER.within(text) else billing


@lru_cache(maxsize=1024)
def period_in(text: str) -> Period | None:
    """Return the first period named, leaving aside how often one is billed."""
    plain = words.OTHER_SPAN.strip(text)
    for _, phrases in words.BILLINGS:
        plain = phrases.strip(plain)
    plain = RUN.sub(lambda run: RUNS.get(run[1], " ") if run[0][0] in "/pe" else " ", plain)
    return _first(words.PERIODS, plain)


def _first(table: tuple[tuple[T, words.Phrases], ...], text: str) -> T | None:
    hits = [(match.start(), n) for n, (_, phrases) in enumerate(table) if (match := phrases.pattern.search(text))]
    return table[min(hits)[1]][0] if hits else None


def _mentions(lines: list[Line], position: int, monies: list[Money]) -> list[Mention]:
    line = lines[position]
    found: list[Mention] = []
    edges = [0, *(edge for money in monies for edge in (money.start, money.end)), len(line.text)]
    gaps = [fold(line.text[edges[n] : edges[n + 1]]).replace("permo", "per mo") for n in range(0, len(edges), 2)]
    leads = _leads(gaps)
    lead = _lead(lines, position)
    for n, money in enumerate(monies):
        before = leads[n]
        after = gaps[n + 1].removesuffix(leads[n + 1]) if n + 1 < len(monies) else gaps[n + 1]
        terms = _term_lines(lines, position) if n + 1 == len(monies) else []
        after = " ".join([after, *(term.folded for term in _own_terms(line, terms))]).strip()
        mention = _mention(line, money, before, after, "" if n else lead)
        if money.currency == "USD" and "US" not in line.text and (code := DOLLAR_CODE.search(after)):
            mention.currency = code[0].upper()
        mention.last = (terms or [line])[-1].index
        if n and gaps[n] in RANGE:  # "$20 - $200 a month" starts at $20
            found[-1] = replace(mention, amount=found[-1].amount, starts_at=True)
        elif (
            n == 1
            and before.strip() == "+"
            and found[0].per in (None, "once")
            and mention.per == "month"
            and not mention.per_seat
            and mention.sense == "aside"
            and not words.EXTRA.within(after)
        ):
            found = [
                replace(found[0], sense="aside"),
                replace(mention, sense="price"),
            ]  # "$500 + $90/mo": a fee, then the price
        else:
            found.append(mention)
    return found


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


def _adjoin(first: Line, second: Line) -> bool:
    """Say whether two lines are children of one box, or share a small one."""
    shared = next((box for box in second.box.ancestors() if box.start <= first.index), None)
    return shared is not None and (shared is first.box.parent is second.box.parent or shared.end - shared.start <= 6)


def _term_lines(lines: list[Line], position: int) -> list[Line]:
    """Return the lines after an amount that qualify it. A badge may stand between it and its period."""
    terms: list[Line] = []
    following = lines[position + 1 : position + 1 + MAX_TERM_LINES]
    for line, after in zip_longest(following, following[1:]):
        if (
            line.folded in words.PLAN_WORDS
            or line.folded.endswith(":")
            or _labels_the_next(lines, line, lines[position])
        ):
            break
        if is_terms(line.folded):
            terms.append(line)
        elif (
            terms
            or not after
            or not after.folded.startswith(PER)
            or len(line.text) > 24
            or MAYBE_MONEY.search(line.text)
        ):
            break
    return terms


def _own_terms(price: Line, terms: list[Line]) -> list[Line]:
    """Leave out the terms of a toggle's other side, and those that contradict each other."""
    if not terms:
        return terms
    other = [
        term
        for term in terms
        if term.marks & ~price.marks & HIDDEN or (term.marks | price.marks) & SIDE == SIDE != price.marks & SIDE != 0
    ]
    own = [term for term in terms if term not in other]
    if not any(period_in(term.folded) for term in own):  # "/month" may be hidden on small screens only
        own = [term for term in terms if term in own or not billing_in(term.folded)]
    if len({billing_in(term.folded) for term in own} - {None}) > 1:
        return [term for term in own if not billing_in(term.folded)]
    return own


def _lead(lines: list[Line], position: int) -> str:
    """Return the short line above an amount, unless it belongs to another amount or to a toggle."""
    if not position or len((lead := lines[position - 1]).folded) >= 44 or not _adjoin(lead, lines[position]):
        return ""
    earlier = lines[position - 2].text if position > 1 else ""
    taken = MAYBE_MONEY.search(earlier) if lead.folded.startswith(PER) else words.TERM_NAME.fills(earlier.lower())
    return "" if taken else lead.folded


def _labels_the_next(lines: list[Line], line: Line, price: Line) -> bool:
    """A "Yearly" belongs to the price after it, if it opens that price's box, or if labels come first here."""
    home = line.box.parent
    opens = home is not None and home is not price.box.parent and home.start == line.index
    priced = any(MAYBE_MONEY.search(after.text) for after in lines[line.index + 1 : line.index + 2])
    if opens and home and (home.element.tag == "tr" or (priced and not line.folded.startswith(PER))):
        return True
    if not words.TERM_NAME.fills(line.folded):
        return False
    around = lines[max(0, price.index - 2) : price.index]
    labelled = len(around) == 2 and words.TERM_NAME.fills(around[1].folded) and not MAYBE_MONEY.search(around[0].text)
    return (opens and not billing_in(line.folded)) or (labelled and priced)


def _mention(line: Line, money: Money, before: str, after: str, lead: str) -> Mention:
    clause = CLAUSE_END.split(after, 1)[0][:120]
    before = before[-120:]
    mention = Mention(line, money.amount, money.currency, _sense(money, before, clause, after, lead))
    if mention.sense == "rate":
        return mention
    label = before or (lead if is_terms(lead) else "")
    mention.billed = billing_in(after) or billing_in(before or (lead if lead.endswith(":") else ""))
    mention.per = period_in(clause)
    mention.odd_term = not mention.per and words.ODD_PERIOD.within(clause)
    if not mention.per and not mention.odd_term:
        mention.per = period_in(label) or period_in(after[:60])
    if mention.per and not mention.billed:  # "Yearly: $8/mo", "$8/mo (yearly)"
        tags = (label.strip(" :"), *BRACKETED.findall(clause), *AFTER_MONTH.findall(clause))
        mention.billed = next((side for tag in tags if tag for side, said in words.SIDES if said.fills(tag)), None)
    mention.per_seat = words.PER_SEAT.within(after)
    mention.starts_at = words.FROM.within(before or lead) or after.startswith(("~", "〜", "から"))
    mention.former = bool(line.marks & STRUCK) or words.REGULAR.within(before)
    mention.intro = words.INTRO.within(clause) or words.INTRO.within(before)
    mention.later = words.THEN.within(before or lead) or words.THEN.within(clause[-20:])
    if not (mention.former or mention.intro or mention.later):
        mention.labelled = bool(before and spare_words(words.RESTATING.strip(before))) or words.MEANT_FOR.within(clause)
    return mention


def _sense(money: Money, before: str, clause: str, after: str, lead: str) -> Sense:
    if _is_rate(money, clause) or before.rstrip(" :").endswith(RATE_LEADS):
        return "rate"
    near = " ".join(DIGIT.split(before)[-1].split()[-4:])
    if not before and len(lead.split()) <= 2 and (lead == "+" or lead.endswith((":", "fee", "save"))):
        near = lead
    if (
        not 0 <= money.amount < LARGEST_PRICE
        or near.endswith(("+", "≈"))
        or words.ASIDE_BEFORE.within(near)
        or words.ASIDE_AFTER.opens(clause)
        or words.EXTRA.within(clause[:40])
        or words.ASIDE_NOUN.opens(words.TERMS.strip(clause).strip(" /"))
    ):
        return "aside"
    return (
        "price"
        if len(before) <= LONGEST_LEAD
        and spare_words(before) <= SPARE_WORDS
        and spare_words(before) + spare_words(clause) <= 2 * SPARE_WORDS
        else "prose"
    )


def _is_rate(money: Money, clause: str) -> bool:
    """`$2 per GB` and `$0.99 per resolution` are rates; `$9 per robot per month` is a price."""
    if money.amount * 100 % 1 or (0 < money.amount < 1 and not period_in(clause)):
        return True
    if money.amount >= DEAREST_UNIT and not DIGIT.search(clause) and not words.METER.within(clause):
        return False  # "$99 per event" buys a whole thing
    return names_a_meter(clause) and money.amount != 0


@lru_cache(maxsize=1024)
def names_a_meter(clause: str) -> bool:
    units = [unit.strip() for unit in RATE.findall(clause)]
    if any(words.METER.opens(unit.lstrip("0123456789,.km ") if unit[:1].isdigit() else unit) for unit in units[:1]):
        return True
    if not units or period_in(clause) or words.ODD_PERIOD.within(clause):
        return False
    return not (words.SEAT.within(units[0]) or words.HOLDING.within(units[0]) or spare_words(units[0]) == 0)
