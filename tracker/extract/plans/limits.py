"""A feature's text → the quota that it states, if it states one."""

import re
from decimal import Decimal
from functools import lru_cache

from tracker.model.items import Limit
from tracker.model.text import fold
from tracker.page import words
from tracker.page.money import DIGIT, NUMBER, find_money, parse_amount

# A number that stands free (not 24/7, GPT-4, 2FA or 99.9%), perhaps the top of a range, and the word after it.
QUANTITY = re.compile(
    rf"(?<![a-z\d/.,#:×-])(?:\d+ ?(?:-|–|to|bis|à) ?)?((?>{NUMBER.pattern}))(?!/\d|:\d| ?%| ?[x×]\b"
    r"|[x×]\d)\+?([ -]?)([a-zà-ÿ]+|万|[ヶか]月|[時日週年]間|[秒分日年])?"
)
NEXT_WORD = re.compile(r"\+?[ -]?([a-zà-ÿ]+)")
REMARK = re.compile(r"\([^()]*\)|(?: [-–—·•|+] |[,;] |\. ).*")
PICTURE = re.compile(r"\b[48]k (?:video|export|resolution|quality|stream|uhd|ultra|res)")
RATES = (
    (re.compile(r"(?:/ ?|\b(?:per|a|each|every) )(?:month|mo)\b|\bmonthly\b"), "month"),
    (re.compile(r"(?:/ ?|\b(?:per|a|each|every) )day\b|\bdaily\b"), "day"),
)
SUBJECT_WORD = re.compile(r"[^\W_]+")


@lru_cache(maxsize=512)  # plans share most of their features
def limit_in(text: str) -> Limit | None:
    """Read `Up to 5 GB of storage` as the value 5, the unit GB and the subject `storage`."""
    folded = fold(text).replace("’", "'")
    for money in reversed(find_money(folded)):
        folded = folded[: money.start] + folded[money.end :]
    first, _, rest = folded.partition(" ")
    if first in words.NUMERALS.meanings and rest:
        folded = f"{words.NUMERALS.meanings[first]} {rest}"
    elif first == "single" and words.SEAT.fills(rest):
        folded = f"1 {rest}"
    unlimited = words.UNLIMITED.pattern.search(folded)
    before = folded[: unlimited.start()] if unlimited else folded
    for quantity in QUANTITY.finditer(before) if DIGIT.search(before) else ():
        if limit := _counted(text, folded, quantity):
            return limit
    return Limit(text, "unlimited", "", _subject(folded, *unlimited.span())) if unlimited else None


def _counted(text: str, folded: str, quantity: re.Match[str]) -> Limit | None:
    units, multiples = words.UNITS.meanings, words.MULTIPLES.meanings
    value, word, end = parse_amount(quantity[1]), quantity[3] or "", quantity.end()
    previous = (folded[: quantity.start()].split() or [""])[-1]
    if value is None or _is_no_quota(folded, quantity, previous):
        return None
    if word in multiples:
        value *= Decimal(multiples[word])
        following = NEXT_WORD.match(folded, end)
        word, end = (following[1], following.end()) if following and following[1] in units else ("", end)
    elif word not in units:
        if not _counts_things(folded, quantity, previous):
            return None
        end = quantity.end(1)
    return Limit(text, _plain(value), units.get(word, ""), _subject(folded, quantity.start(), end))


def _is_no_quota(folded: str, quantity: re.Match[str], previous: str) -> bool:
    """The number in "SOC 2" and "4K video" is a name, and the first in "1日100回" means "a day"."""
    per_day = quantity[0] == "1日" and DIGIT.search(folded, quantity.end())
    return bool(per_day or previous in words.NUMBERED or PICTURE.match(folded, quantity.start()))


def _counts_things(folded: str, quantity: re.Match[str], previous: str) -> bool:
    """Say whether a number with no unit is a count, as in "5 boards", "5-user plan" and "Users 5", unlike "2FA"."""
    gap, word = quantity[2], quantity[3]
    if word:
        return gap == " " or (gap == "-" and words.SEAT.fills(word))
    labelled = not previous or previous.endswith(":") or words.SEAT.fills(previous) or words.HOLDING.fills(previous)
    return gap != "-" and (labelled or not folded.isascii() or words.QUALIFIER.within(folded))


def _plain(value: Decimal) -> str:
    return f"{value.normalize():f}"


def _subject(folded: str, start: int, end: int) -> str:
    """Return what is counted, in a form that `1 project` and `Up to 3 projects` share."""
    rest = f"{re.sub(r'[(][^()]*[)]', ' ', folded[:start])} {REMARK.sub(' ', folded[end:])}"
    per = ""
    for pattern, period in RATES:
        rest, found = pattern.subn(" ", rest)
        per = f" per {period}" if found else per
    return (" ".join(map(_singular, SUBJECT_WORD.findall(words.QUALIFIER.strip(rest)))) + per).strip()


def _singular(word: str) -> str:
    if len(word) <= 3 or word.endswith(("ss", "us", "is", "ics")):
        return word
    return (
        word[:-3] + "y"
        if word.endswith("ies")
        else word[:-2]
        if word.endswith(("xes", "sses", "ches"))
        else word.removesuffix("s")
    )
