"""Amounts that markup has cut into pieces: `$` `19` `99`, or one sign before two numbers."""

import re

from tracker.page.signs import AFTER, BEFORE, SYMBOL, WORDLIKE

SIGN = rf"(?:[A-Z]{{0,2}}{SYMBOL}|USD|EUR|GBP|CHF)"
LEADING_SIGNS = frozenset(BEFORE.keys() - WORDLIKE)
TRAILING_SIGNS = frozenset(AFTER.keys() - WORDLIKE)
# The last character of an amount or a sign. A line that ends otherwise is not continued from another block.
ENDINGS = frozenset("0123456789٠١٢٣٤٥٦٧٨٩.,DRPF") | frozenset(SYMBOL[1:-1])
REACH = 20  # characters at the end of a line in which an amount is looked for

NUMERIC = re.compile(rf"{SIGN}? ?\d")
ENDS_IN_AMOUNT = re.compile(rf"(?:({SIGN}) ?|^)\d(?:[\d.,]| (?=\d{{3}}\b)){{0,12}}$")
ENDS_IN_SIGN = re.compile(r"\d ?([^\d\s]{1,4})$")
FIRST_WORD = re.compile(r"[^\s/*,()]+")
FRACTION = re.compile(r"[.,]\d+")
HAS_CENTS = re.compile(r"[.,](?:\d\d?|\d{4,})$|\b0[.,]\d+$")
RAISED_CENTS = re.compile(rf"\d\d(?:$|\*| ?/| ?{SIGN})")
SIGN_AND_CENTS = re.compile(r"€\d\d\b")


def is_other_price(before: str, text: str) -> bool:
    """Say whether a piece that is shown in another way than the line is a second amount, and not more of the first."""
    return bool(NUMERIC.match(text) and NUMERIC.search(before))


def with_sign_of(before: str, text: str) -> str:
    """Return the second amount of `$` `10` `8` with the sign that both share."""
    amount = ENDS_IN_AMOUNT.search(before[-REACH:])
    return (amount[1] or "") + text if amount and text[0].isdigit() else text


def ends_an_amount(before: str, text: str) -> bool:
    """Say whether a number follows `120 €`. On one line, the sign would seem to be the second number's."""
    return text[0].isdigit() and (sign := ENDS_IN_SIGN.search(before[-7:])) is not None and sign[1] in TRAILING_SIGNS


def joint(before: str, text: str, *, raised: bool, spaced: bool) -> str | None:
    """Return what goes between a line and a piece that continues the amount with which it ends, if the piece does.

    `raised`: the piece is set as cents are. `spaced`: white space or the edge of a block lies between the two.
    """
    if text[0].isdigit() and before.rpartition(" ")[2] in LEADING_SIGNS and not NUMERIC.match(before):
        return None if spaced and ends_an_amount(before, text) else ""  # the sign in "from 29 €" has its number
    if raised and RAISED_CENTS.match(text) and (mark := _mark_before_cents(before)) is not None:
        return mark
    if not (amount := ENDS_IN_AMOUNT.search(before[-REACH:])):
        return None
    if before[-1] in ".,":
        return "" if text[0].isdigit() or text in ("-", "–") else None
    if text.isdigit():
        return _before_digits(before, text, signed=bool(amount[1]), spaced=spaced)
    return _before_rest(text, signed=bool(amount[1]), spaced=spaced)


def _mark_before_cents(before: str) -> str | None:
    if before[-1] == "€" and before[-2:-1].isdigit():
        return ""  # 37€90
    if before.endswith(" €") and before[-3:-2].isdigit() and not HAS_CENTS.search(before[-REACH:-2]):
        return ","  # 37 €,90, since "37 €90" may be a count and a price
    if not before[-1].isdigit() or HAS_CENTS.search(before[-REACH:]):
        return None
    return "," if before[-4:-3] == "." else "."


def _before_digits(before: str, digits: str, *, signed: bool, spaced: bool) -> str | None:
    """Two digits are cents, so `37` `90` is 37.90 and never 3790. Any other run goes on with the number."""
    likely_cents = len(digits) == 2 and (not spaced or (signed and digits in ("95", "99")))
    if likely_cents and (mark := _mark_before_cents(before)):
        return mark
    goes_on = len(digits) == 1 or (signed and (len(digits) == 3 or HAS_CENTS.search(before[-REACH:])))
    return "" if goes_on and not spaced else None


def _before_rest(text: str, *, signed: bool, spaced: bool) -> str | None:
    """A number goes on with its fraction or its next group and, unless it has one, with its sign."""
    if FRACTION.match(text) or text in (".", ",") or (SIGN_AND_CENTS.match(text) and not signed and not spaced):
        return ""
    word = FIRST_WORD.match(text)
    is_sign = (word is not None and word[0].rstrip(".") in TRAILING_SIGNS) or text[0] in "円元원"
    return " " if is_sign and not signed and not NUMERIC.match(text) else None
