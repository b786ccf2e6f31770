"""What an amount buys, spelled as in `Rate.unit`: "per million requests a month" is `1M requests/month`."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from tracker.model.money import Billing
from tracker.model.rates import SCALES
from tracker.page import words
from tracker.page.lines import lower
from tracker.page.money import NUMBER, parse_amount
from tracker.page.signs import CODES, SYMBOL

PERIODS = {"month": words.MONTH, "quarter": words.QUARTER, "year": words.YEAR, "once": words.ONCE}
LONGEST_NOTE = 200  # characters in which a unit is looked for
LONGEST_NOUN = 3  # words: "monthly active user"
WORD = re.compile(r" ?([^\W\d_][^\W_]*)[- ]?")
SIGN = re.compile(rf"{SYMBOL}|руб|\b(?:{'|'.join(sorted(CODES))})\b")
SIZE = re.compile(r"[gt]b\b")
BRACKETED_COUNT = re.compile(r"[(（](\d[^()（）]{0,12})[)）]")


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """Return what opens a part of a unit, and the count that may follow: `for each extra`, `250K`."""
    extra = rf"(?:{words.FURTHER.source} ?)?"
    multiple = "|".join(sorted(words.MULTIPLES.meanings, key=len, reverse=True))
    opener = rf"[\s,*]*(?:(?:[/／]|{words.FOR_EACH.source}(?!(?<=[a-z])\S)) ?)+{extra}"
    whole_word = "(?!(?<=[a-zа-я])[a-zà-ÿа-я])"
    return re.compile(opener), re.compile(rf"({NUMBER.pattern})? ?(?:({multiple}){whole_word})? ?{extra}")


@lru_cache(maxsize=4096)
def unit_opening(text: str) -> tuple[str, str]:
    """Return the unit with which a text opens, if any, and the rest of the text."""
    opener, lowered, position = _patterns()[0], lower(text), int(text[:1] in ")）")
    parts: list[str] = []
    while True:
        opened = opener.match(lowered, position)
        start = opened.end() if opened else len(text) - len(text[position:].lstrip(" *"))
        part, end = _part(text, lowered, start) if opened else _bare_part(lowered, start)
        if not part:
            return "/".join(sorted(dict.fromkeys(parts), key=PERIODS.__contains__)), text[position * bool(parts) :]
        parts.append(part)
        position = end


@lru_cache(maxsize=4096)
def unit_within(label: str) -> tuple[str, str]:
    """Return the unit that a head or a note names, and the label without its count, which is no part of a name.

    A slash or an "a" may be just that, as in "Memory / Storage", so those need a sign before or a known unit after.
    """
    for opened in _patterns()[0].finditer(lower(label[:LONGEST_NOTE])):
        unit, rest = unit_opening(label[opened.start() :])
        before, counted = label[: opened.start()], unit[:1].isdigit()
        signed = SIGN.search(before[-5:])
        slashed = "/" in opened[0] and (counted or is_known(unit.partition("/")[0]))
        if unit and (slashed or words.PER_UNIT.within(opened[0]) or signed):
            if count := None if counted else BRACKETED_COUNT.fullmatch(rest.strip()):  # "Price per extra request (1M)"
                return _counted(unit, count[1]), label.replace(count[0], "")
            return unit, f"{before} {rest}" if counted or signed else label
    period, rest = unit_opening(label)  # "Monthly price"
    return period if words.PRICE_TERMS.fills(lower(rest).strip(" :") or "price") else "", label


def _counted(unit: str, written: str) -> str:
    count = unit_opening(f"/{written}")[0]
    return unit if not count else count if " " in count else f"{count} {unit}"


def is_known(noun: str) -> bool:
    return noun in PERIODS or noun in words.UNITS.meanings.values() or words.SEAT.fills(noun)


@lru_cache(maxsize=1024)
def is_metered(unit: str) -> bool:
    """A price for a time, a seat or some other thing held by the month is fixed. Any other unit is used up."""
    things = [part for part in lower(unit).split("/") if part and part not in PERIODS]
    if any(part[0].isdigit() or words.METER.within(part) for part in things):
        return True
    by_period = len(things) < len(unit.split("/"))
    return not by_period and not all(words.SEAT.within(part) or words.HOLDING.within(part) for part in things)


def _part(text: str, lowered: str, start: int) -> tuple[str, int]:
    """Read a count, a noun or both."""
    if text[start:].rstrip(" .*") == "m":  # while "M" is a million
        return "month", start + 1
    counted = _patterns()[1].match(lowered, start)
    assert counted  # all of it is optional
    count = (parse_amount(counted[1]) if counted[1] else None) or Decimal(1)
    count *= Decimal(words.MULTIPLES.meanings.get(counted[2], 1))
    noun, end = _noun(text, lowered, counted.end())
    suffix, scale = next(entry for entry in SCALES.items() if count % entry[1] == 0 or entry[1] == 1)
    if count == 12 and noun == "month":
        return "year", end
    return (noun if count == 1 else f"{(count / scale).normalize():,f}{suffix} {noun}".strip()), end


def _noun(text: str, lowered: str, position: int) -> tuple[str, int]:
    """Read words up to a small one or a known unit. Units may stand side by side, as in `GB-month` and `CPU hour`."""
    parts: list[str] = []
    said: list[str] = []
    while len(said) < LONGEST_NOUN and (word := WORD.match(lowered, position)):
        known = words.UNITS.meanings.get(word[1]) if word[1] != "mo" else None  # which is also French for MB
        known = known or next((name for name, period in PERIODS.items() if period.fills(word[1])), None)
        if known and not (known in PERIODS and words.ACTIVE.opens(lowered[word.end() :])):
            parts += [" ".join(said), known]
            said = []
        elif parts or words.AFTER_UNIT.fills(word[1]):
            break
        else:
            written = text[word.start(1) : word.end(1)]
            said.append(written.lower() if written.istitle() else written)
        position = word.end(1) + word[0].endswith("-")
    return "/".join(filter(None, [*parts, " ".join(said)])), position


def _bare_part(lowered: str, start: int) -> tuple[str, int]:
    """A period or a size needs no "per": "$5 monthly", "$500 one-time", "$0.04 GB"."""
    if size := SIZE.match(lowered, start):
        return size[0].upper(), size.end()
    if words.BILLED_ANNUALLY.pattern.match(lowered, start):
        return "", start
    found = ((name, period.pattern.match(lowered, start)) for name, period in PERIODS.items())
    return next(((name, match.end()) for name, match in found if match), ("", start))


@lru_cache(maxsize=4096)
def billing_in(text: str) -> Billing | None:
    lowered = lower(text)
    annually, monthly = words.BILLED_ANNUALLY.within(lowered), words.BILLED_MONTHLY.within(lowered)
    return None if annually == monthly else "annually" if annually else "monthly"
