"""Amounts that markup has cut into pieces: `$` `19` `99`, or one sign before two numbers."""

import re

from tracker.extract.plans.markup import HIDDEN, SIDE, STRUCK

SIGN = r"(?:[A-Z]{0,2}[$€£¥￥₹]|USD|EUR|GBP|CHF)"
LONE_SIGN = re.compile(SIGN)
NUMERIC = re.compile(rf"{SIGN}? ?\d")
ENDS_IN_AMOUNT = re.compile(rf"(?:({SIGN}) ?|^)\d[\d.,]{{0,12}}$")
FRACTION = re.compile(r"[.,]\d\d?\b")
SIGN_AFTER = re.compile(rf"(?:{SIGN}|円|元|zł|kr)(?![\w])")
SIGN_AND_CENTS = re.compile(r"€\d\d\b")
ENDINGS = frozenset("0123456789.,$€£¥￥₹DRPF")  # of an amount or a sign
REACH = 20  # characters at the end of a line in which an amount is looked for


def is_other_price(before: str, text: str, changed_marks: int) -> bool:
    """Say whether this is a second amount or period, struck out or on a toggle's other side, after the first."""
    if changed_marks & (HIDDEN | SIDE) and text.startswith(("/", "per ", "billed ")):
        return True
    return bool(changed_marks & (STRUCK | HIDDEN | SIDE) and NUMERIC.match(text) and NUMERIC.search(before))


def with_sign_of(before: str, text: str) -> str:
    amount = ENDS_IN_AMOUNT.search(before[-REACH:])
    return (amount[1] or "") + text if amount and text[0].isdigit() else text


def mended(before: str, text: str, *, cents: bool, space: bool) -> str | None:
    """Return the two as one, if the text is a further piece of an amount with which the line ends."""
    if before[-1] not in ENDINGS:
        return None
    if text[0].isdigit() and LONE_SIGN.fullmatch(before.rpartition(" ")[2]) and not NUMERIC.match(before):
        return before + text
    if not (amount := ENDS_IN_AMOUNT.search(before[-REACH:])):
        return None
    if before[-1] in ".,":
        return before + text if text[0].isdigit() else None
    if FRACTION.match(text) or text in (".", ",") or (SIGN_AND_CENTS.match(text) and not amount[1] and not space):
        return before + text
    if (
        len(text) == 2
        and text.isdigit()
        and (cents or not space or (text in ("95", "99") and amount[1]))
        and not FRACTION.search(amount[0])
    ):
        return f"{before}{',' if '.' in amount[0] else '.'}{text}"
    if len(text) == 1 and text.isdigit() and not space:
        return before + text
    return f"{before} {text}" if not amount[1] and SIGN_AFTER.match(text) and not NUMERIC.match(text) else None
