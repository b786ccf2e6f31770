"""What saving a file again, or in another program or country, does to a value without changing it."""

import re
from collections.abc import Mapping
from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from unicodedata import normalize

from tracker.model.text import tidy

# Each way to write a number, with the translation to Python's. "007" is a code and no number, and "1.200" is 1.2.
WHOLE = "-?(?:0|[1-9][0-9]*)"
LEAD = "-?[1-9][0-9]{0,2}"
NUMBERS: tuple[tuple[re.Pattern[str], Mapping[int, int | None]], ...] = (
    (re.compile(rf"{WHOLE}(?:\.[0-9]+)?(?:[eE][-+][0-9]{{1,3}})?"), {}),
    (re.compile(rf"{LEAD}(?:[, '][0-9]{{3}})+(?:\.[0-9]+)?"), str.maketrans("", "", ", '")),
    (re.compile(rf"(?:{WHOLE}|{LEAD}(?:[. ][0-9]{{3}})+),[0-9]+"), str.maketrans(",", ".", ". ")),
)
SIGNS = "$€£¥₹ \xa0"
POINTED = re.compile(rf"{LEAD}(?:\.[0-9]{{3}})+")
PART = r"([0-9]{1,4}|[^\W\d_]{3,10})(?:st|nd|rd|th)?(?: de |[-./, ]{1,2})"
DATE = re.compile(
    rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?{PART}{PART}([0-9]{{1,4}})"
    r"(?:(?:T|,? )(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2})(?:\.0+)?)?"
    r"(?: ?(?P<half>[apAP])[mM])?(?: ?(?:Z|UTC|GMT|\+00:?00))?)?"
)
SERIAL, DAY_ZERO = re.compile("[3-5][0-9]{4}"), date(1899, 12, 30)  # a date whose cell has lost its format
LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl")  # in which a month may be named


def respelled(old: object, new: object) -> bool:
    """Say whether two values differ only in how they are written."""
    if not all(isinstance(value, str | int | float | None) for value in (old, new)):
        return False
    one, other = ("" if value is None else normalize("NFKC", tidy(str(value))) for value in (old, new))
    if one == other or (one.lower() in ("true", "false") and one.lower() == other.lower()):
        return True
    return same_amount(one, other) or same_moment(one, other)


def same_amount(one: str, other: str) -> bool:
    """Formatting a column as money adds a sign, which is no change. Another sign is one."""
    ours, theirs = one.strip(SIGNS), other.strip(SIGNS)
    if numbers(ours).isdisjoint(numbers(theirs)):
        return False
    return one == ours or other == theirs or one.replace(ours, "").strip() == other.replace(theirs, "").strip()


def numbers(text: str) -> set[Decimal]:
    """Return each number that the text may stand for: `1,200` has two."""
    return {Decimal(text.translate(plain)) for pattern, plain in NUMBERS if pattern.fullmatch(text)}


def regrouped(old: object, new: object) -> bool:
    """Say whether two values are one number if their points stand between thousands."""
    return respelled(*(str(value).replace(".", "") if is_pointed(value) else value for value in (old, new)))


def is_pointed(value: object) -> bool:
    return isinstance(value, str) and bool(POINTED.fullmatch(value.strip(SIGNS)))


def same_moment(one: str, other: str) -> bool:
    """At least one date must be beyond doubt, or both in one order. From 03/04 to 04/03 is a change."""
    one, other = (f"{DAY_ZERO + timedelta(int(text))}" if SERIAL.fullmatch(text) else text for text in (one, other))
    if not ((first := DATE.fullmatch(one)) and (second := DATE.fullmatch(other))) or clock(first) != clock(second):
        return False
    ours, theirs = days(first), days(second)
    return ours == theirs != [] or (1 in (len(ours), len(theirs)) and not set(ours).isdisjoint(theirs))


def clock(found: re.Match[str]) -> tuple[int, int, int]:
    hour, minute, second = (int(part or 0) for part in found.group("hour", "minute", "second"))
    return (hour % 12 + 12 * (found["half"] in "pP") if found["half"] else hour), minute, second


def days(written: re.Match[str]) -> list[tuple[int, int, int]]:
    """Return each year, month and day that a date may stand for."""
    a, b, c = written.group(1, 2, 3)
    found = []
    for year, month, day in [(a, b, c)] if len(a) == 4 and a.isdigit() else [(c, b, a), (c, a, b)]:
        number = int(month) if month.isdigit() else month_names().get(month.lower(), 0)
        if day.isdigit() and 0 < number <= 12 and len(year) in (2, 4):
            found.append((int(year) + 2000 * (len(year) == 2), number, int(day)))
    return list(dict.fromkeys(found))


@cache
def month_names() -> dict[str, int]:
    from babel.dates import get_month_names

    tables = (get_month_names(width, locale=language) for language in LANGUAGES for width in ("wide", "abbreviated"))
    return {name.lower().rstrip("."): number for table in tables for number, name in table.items()}
