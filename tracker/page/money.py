"""The one recogniser of money in text. A number is money only when a currency stands next to it.

Every function takes two hints. `currency` settles signs that currencies share, and never overrules a plain one.
`mark` is the decimal mark of the text's language. It matters only where one mark stands before exactly three digits,
as in `4.185`: any other spelling speaks for itself. It is `0.` or `0,` where the page itself shows thousandths so,
which settles the matter for any currency. `PageModel.money_on` supplies both.
"""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tracker.page.signs import AFTER, BEFORE, CODES, DOUBTFUL, HUNDREDTHS, SYMBOL, Meanings, any_of, meanings

MAGNITUDES = {
    "k": 10**3, "K": 10**3, "万": 10**4, "m": 10**6, "M": 10**6, "million": 10**6,
    "rb": 10**3, "jt": 10**6, "Lakh": 10**5, "lakh": 10**5, "만": 10**4,
    "B": 10**9, "bn": 10**9, "billion": 10**9,
}  # fmt: skip
# These are written with a decimal point, so `1.480` has three decimal places unless the language says otherwise.
DECIMAL_POINT = frozenset(
    {"USD", "GBP", "CAD", "AUD", "NZD", "SGD", "HKD", "CNY", "INR", "MXN", "BHD", "JOD", "KWD", "OMR", "TND"}
)
LONGEST_NUMBER = 40
MOST_DIGITS = 16  # before the decimal mark; more is no price, and too much for Decimal's arithmetic
LONGEST_ALONE = 80  # characters in an amount with its label

# `\d` and Decimal both know the digits of every script. Arabic has marks of its own, and CJK has wide ones.
PLAIN_MARKS = str.maketrans("．，٬٫", ".,'.")
NUMBER = re.compile(r"(?:(?<![\w.])\.)?\d+(?:[.,'’．，٫٬]\d+|[ \xa0\u202f\u2009]\d{3}(?!\d)){0,8}")
DIGIT = re.compile(r"\d")
HAS_SYMBOL = re.compile(SYMBOL)
GROUPED = re.compile(r"\d{1,3}(?:(?:\D\d\d)*|(?:\D\d{3})*)\D\d{3}")  # thousands, or lakhs and crores
LETTER = "[A-Za-zÀ-ԯء-ي]"
SIGN_BEFORE = re.compile(
    rf"(?:(?<!{LETTER})(?:(?P<code>[A-Z]{{3}}) ?(?={SYMBOL}))?|(?={SYMBOL}))"
    rf"(?P<sign>{any_of(BEFORE.keys() - CODES)}|[A-Z]{{3}})\s?\Z"
)
SIGN_AFTER = re.compile(
    r"(?:[.,][-–—]{1,2})?\s?"  # the dash in `49,- €`
    rf"(\$ (?:US|CA)\b|(?:{any_of(AFTER.keys() - CODES)}|[A-Z]{{3}})(?!(?<={LETTER}){LETTER}))"
)
CODE_AFTER = re.compile(r"\s?\(?([A-Z]{3})\b\)?")
MAGNITUDE = re.compile(r"[万만]|(?:[kKmMB]|bn| [mb]illion| ?rb| ?jt| [Ll]akh)\b")
# Most numbers are no money. This finds a digit that may have a sign beside it, and spares the others a closer look.
_ENDING = f"[{re.escape(''.join(sorted({sign[-1] for sign in BEFORE})))}]"
BESIDE_SIGN = re.compile(rf"\d(?:(?<={_ENDING}.)|(?<={_ENDING}\s.)|(?!\d)(?:{MAGNITUDE.pattern})?{SIGN_AFTER.pattern})")
CENTS_AFTER_SIGN = re.compile(r"(?:€| ?€,)(\d\d)(?![\d.,€])")  # 37€90
OWN_NUMBER = re.compile(rf"\d|\s\d[\d.,]{{0,12}}+(?!\s?{SYMBOL})")
LOOSE_SIGNS = {sign.lower(): meant for sign, meant in (BEFORE | AFTER).items() if isinstance(meant, str)} | DOUBTFUL
# A label, the start of a range, the amount, and a remark. An icon font may draw any one letter as a sign.
# Few callers need it, so it is left to `re` to compile on first use.
ALONE = (
    rf"(?:[^\d:]{{2,24}}?[: ] ?)??(?:{NUMBER.pattern} ?[-–] ?)?(?:(?P<before>[^\W\d]{{1,3}})\.? ?)?"
    rf"(?P<number>(?>{NUMBER.pattern}))"
    r"(?: ?(?P<after>[,.:]-|[^\W\d]{1,6}|[\ue000-\uf8ff])(?!\w)(?P<rest>\D{0,16}?))?(?: ?\(\D*\))?"
)


class Money(NamedTuple):
    """An amount, exact, and where its sign and digits stand in the text. The currency is None for a bare `kr`."""

    amount: Decimal
    currency: str | None
    start: int
    end: int


def find_money(text: str, currency: str | None = None, mark: str | None = None) -> list[Money]:
    """Return every amount in a text, in order. `50¢` is 0.50, `$1.5k` is 1500 and `-$5` is negative."""
    return list(_money_in(text, currency, mark))


@lru_cache(maxsize=2048)  # tables repeat their amounts, and several readers look at each line
def _money_in(text: str, currency: str | None, mark: str | None) -> tuple[Money, ...]:
    found: list[Money] = []
    position = floor = 0
    hint = BESIDE_SIGN.search(text)
    while hint and (number := NUMBER.search(text, position)):
        position = number.end()
        if position <= hint.start():
            continue
        if money := _sign_first(text, number, floor, currency, mark) or _sign_last(text, number, currency, mark):
            found.append(_signed(text, money))
            position = floor = money.end
        hint = BESIDE_SIGN.search(text, position)
    return tuple(found)


def parse_amount(text: str, currency: str | None = None, mark: str | None = None) -> Decimal | None:
    """Read the one number in a text as people write it: `1,299.00`, `1.299,00`, `1 299`, `1'299` or `$.60`.

    Use it where something else, such as a column's head, says that the number is money.
    """
    numbers = NUMBER.finditer(text)
    first, second = next(numbers, None), next(numbers, None)
    return None if first is None or second else _decimal(first[0], _decimal_mark(currency, mark, leads=mark != ","))


def lone_amount(text: str, currency: str | None = None, mark: str | None = None) -> tuple[Money, bool] | None:
    """Read a text that is one number and at most a label, and say whether the number has a sign.

    Alone, `R 1,299`, `349,-` and `85p` are likely money, though `find_money` would not trust them in a sentence.
    """
    if len(text) > LONGEST_ALONE or not (found := re.fullmatch(ALONE, text.replace("İ", "i").lower())):
        return None
    if (sign := _loose_sign(found)) is None:
        return None
    currency = LOOSE_SIGNS.get(sign) or currency
    if (amount := parse_amount(found["number"], currency, mark)) is None:
        return None
    end = max(found.end("number"), found.end("after"))
    return Money(amount / 100 if sign in HUNDREDTHS else amount, currency, found.start("number"), end), bool(sign)


def _loose_sign(alone: re.Match[str]) -> str | None:
    """Return the sign of a lone number, "" if it has none, and None if it has a unit or other words."""
    sign = alone["before"] or alone["after"] or ""
    if sign in LOOSE_SIGNS and (sign != "p" or len(alone[0]) <= len("85p")):  # 720p is a picture's size
        return sign
    return None if alone["before"] or alone["rest"] or len(sign) > 1 else ""


def has_sign(text: str) -> bool:
    """Say whether a text has money in it, or at least a currency's symbol."""
    return HAS_SYMBOL.search(text) is not None or bool(find_money(text))


def _decimal_mark(currency: str | None, mark: str | None, *, leads: bool) -> str | None:
    """Return the mark that is the decimal one before exactly three digits. `leads`: the sign stands first."""
    if mark and mark[0] == "0":
        return mark[1]
    if currency in DECIMAL_POINT:
        return None if mark == "," else "."
    # `1.480 €` on an English page and `€1,480` on a German one are foreign spellings, which the language cannot settle.
    # No other currency is worth enough for its thousandths to be asked for.
    return mark if currency in ("EUR", "CHF") and mark == ("." if leads else ",") else None


def _decimal(written: str, decimal_mark: str | None) -> Decimal | None:
    if len(written) > LONGEST_NUMBER:
        return None
    if written.isdecimal():
        return Decimal(written) if len(written) <= MOST_DIGITS else None
    digits = written if written.isascii() else written.translate(PLAIN_MARKS)
    whole, fraction = _split(digits, "." if "٫" in written else decimal_mark)
    if (whole and not whole.isdecimal() and not GROUPED.fullmatch(whole)) or (fraction and not fraction.isdecimal()):
        return None
    whole = "".join(filter(str.isdecimal, whole))
    return Decimal(f"{whole or 0}.{fraction}") if len(whole) <= MOST_DIGITS else None


def _split(digits: str, decimal_mark: str | None) -> tuple[str, str]:
    """Return what stands before the decimal mark, and after it."""
    cut = max(digits.rfind("."), digits.rfind(","))
    whole, mark, fraction = digits[:cut], digits[cut], digits[cut + 1 :]
    may_group = len(fraction) == 3 and whole.isdecimal() and len(whole) <= 3 and int(whole) > 0
    return (digits, "") if cut < 0 or mark in whole or (may_group and mark != decimal_mark) else (whole, fraction)


def _sign_first(text: str, number: re.Match[str], floor: int, expected: str | None, mark: str | None) -> Money | None:
    start = number.start()
    if not (before := SIGN_BEFORE.search(text, max(floor, start - 7), start)):
        return None
    coded = before["code"] in CODES  # "NZD $10", and not "PRO $10"
    if not (meant := meanings(before["sign"], BEFORE, before["code"] if coded else expected)):
        return None
    digits = number[0]
    if " " in digits and _are_two_numbers(digits, meant[0], text[number.end() : number.end() + 2]):
        digits = digits.partition(" ")[0]
    factor, end = _magnitude(text, start + len(digits))
    currency, end = _code_after(text, end, meant)
    amount = _decimal(digits, "." if factor > 1 else _decimal_mark(currency, mark, leads=True))
    return None if amount is None else Money(amount * factor, currency, before.start(0 if coded else "sign"), end)


def _are_two_numbers(digits: str, currency: str | None, following: str) -> bool:
    """The space parts two numbers in "$10 100 users", and groups the digits of one in "€ 1 299"."""
    return "," not in digits and (currency in DECIMAL_POINT or following.strip().isalpha())


def _sign_last(text: str, number: re.Match[str], expected: str | None, mark: str | None) -> Money | None:
    factor, end = _magnitude(text, number.end())
    after = SIGN_AFTER.match(text, end)
    if not after or not (meant := meanings(after[1].replace(" ", ""), AFTER, expected)):
        return None
    if number[0].isdecimal() and (cents := CENTS_AFTER_SIGN.match(text, end)):
        return Money(Decimal(f"{number[0]}.{cents[1]}"), "EUR", number.start(), cents.end())
    if after[1] in BEFORE and not after[1].isalpha() and after.start(1) > end and OWN_NUMBER.match(text, after.end()):
        return None  # "Plan 3 $20": the sign belongs to the next number
    currency, end = _code_after(text, after.end(), meant)
    if (amount := _decimal(number[0], _decimal_mark(currency, mark, leads=False))) is None:
        return None
    return Money(amount / 100 if after[1] in HUNDREDTHS else amount * factor, currency, number.start(), end)


def _magnitude(text: str, end: int) -> tuple[int, int]:
    found = MAGNITUDE.match(text, end)
    return (MAGNITUDES[found[0].strip()], found.end()) if found else (1, end)


def _code_after(text: str, end: int, meant: Meanings) -> tuple[str | None, int]:
    """Let the code in `$10 CAD` settle the sign."""
    code = CODE_AFTER.match(text, end)
    return (code[1], code.end()) if code and code[1] in meant else (meant[0], end)


def _signed(text: str, money: Money) -> Money:
    """`-$5` is a rebate, while the dash in `$10-$20` or `Pro - $5` is no minus."""
    lead = text[max(0, money.start - 2) : money.start]
    if lead.lstrip(" (") in ("-", "−"):
        return money._replace(amount=-money.amount, start=money.start - 1)
    return money
