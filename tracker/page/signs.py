"""The signs of currencies, and what each may stand for."""

import re
from collections.abc import Iterable

from tracker.page import words

CODES = frozenset(
    re.findall(
        "[A-Z]+",
        "AED ARS AUD BDT BGN BRL BYN CAD CHF CLP CNY COP CZK DKK EGP EUR GBP HKD HUF IDR ILS INR ISK JPY KES KRW MXN "
        "MYR NGN NOK NZD PEN PHP PKR PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD UYU VND ZAR "
        "BHD DZD GHS JOD KWD KZT LKR MAD OMR QAR RSD TND XAF XOF",
    )
)
# Signs that several currencies share. The first is meant unless another of them is expected.
DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP", "UYU", "BRL")
YEN = ("JPY", "CNY")
CROWNS = (None, "SEK", "NOK", "DKK", "ISK")
RUPEES = ("INR", "PKR")
RIALS = (None, "SAR", "QAR", "OMR")

Meanings = tuple[str | None, ...]
Side = dict[str, str | Meanings]  # the signs that may stand on one side of a number

EITHER_SIDE: Side = {
    "$": DOLLARS, "＄": DOLLARS, "¥": YEN, "￥": YEN, "kr": CROWNS, "kr.": CROWNS, "Kr": CROWNS, "Rs": RUPEES,
    "Rs.": RUPEES, "₨": RUPEES, "﷼": RIALS, "ريال": RIALS,
    "€": "EUR", "£": "GBP", "￡": "GBP", "₹": "INR", "₩": "KRW", "￦": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS",
    "₴": "UAH", "₫": "VND", "₱": "PHP", "₦": "NGN", "฿": "THB", "₸": "KZT", "₾": "GEL", "₼": "AZN", "৳": "BDT",
    "֏": "AMD", "R$": "BRL", "US$": "USD", "U$S": "USD", "$US": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD",
    "AU$": "AUD", "NZ$": "NZD", "S$": "SGD", "SG$": "SGD", "HK$": "HKD", "NT$": "TWD", "MX$": "MXN", "AR$": "ARS",
    "CN¥": "CNY", "JP¥": "JPY", "RMB": "CNY", "ر.س": "SAR", "د.إ": "AED", "ج.م": "EGP", "ر.ق": "QAR", "د.ك": "KWD",
    **{code: code for code in CODES},
}  # fmt: skip
BEFORE: Side = {**EITHER_SIDE, "Rp": "IDR", "RM": "MYR", "Fr.": "CHF", "S/": "PEN", "R": "ZAR", "KSh": "KES"}
AFTER: Side = {
    **EITHER_SIDE,
    "¢": DOLLARS, "cents": DOLLARS, "pence": "GBP", "dollars": DOLLARS, "元": ("CNY", "TWD"), "تومان": (None,),
    "$CA": "CAD", "zł": "PLN", "Kč": "CZK", "Ft": "HUF", "lei": "RON", "Lei": "RON", "TL": "TRY", "руб": "RUB",
    "рублей": "RUB", "р.": "RUB", "грн": "UAH", "円": "JPY", "원": "KRW", "đ": "VND", "VNĐ": "VND",
    "DH": "MAD", "FCFA": "XOF", "тг": "KZT", "лв": "BGN", "б.р": "BYN", "дин": "RSD", "ден": "MKD",
    "сум": "UZS", "บาท": "THB", 'ש"ח': "ILS",
    "usd": "USD", "eur": "EUR", "euro": "EUR", "euros": "EUR", "Euro": "EUR", "Euros": "EUR", "reais": "BRL",
    "US dollar": "USD", "US dollars": "USD", "美元": "USD", "美金": "USD", "ドル": DOLLARS,
}  # fmt: skip
HUNDREDTHS = frozenset({"¢", "cents", "p", "pence"})
# Signs that are also words, as in "PHP 8", "TRY 30 DAYS" and "R2". They count only for the expected currency.
WORDLIKE = frozenset({"COP", "PEN", "PHP", "TRY", "R"})
# These, and any other sign in the wrong case or on the wrong side, count only where the amount stands alone.
# `,-` stands for no cents, and for whatever the currency is.
DOUBTFUL = {"kn": "HRK", "din": "RSD", "tk": "BDT", "p": "GBP", "р": None, ",-": None, ":-": None, ".-": None}

# Signs that are no word in any language, as a class of a regular expression.
SYMBOL = f"[{''.join(sign for sign in AFTER if len(sign) == 1 and not sign.isalpha())}円元원]"
# How a note may name the currency of a table's numbers.
SPELLED_OUT = {
    "dollars": "$", "euros": "€", "VNĐ": "VND",
    "美元": "USD", "日元": "JPY", "港元": "HKD", "港币": "HKD", "人民币": "CNY", "NTD": "TWD", "新台幣": "TWD",
}  # fmt: skip
DOLLAR_NAMES = {
    "Canadian": "CAD", "Australian": "AUD", "New Zealand": "NZD", "NZ": "NZD", "AU": "AUD", "Singapore": "SGD",
    "mexicanos": "MXN",
}  # fmt: skip
OTHER_DOLLAR = re.compile(rf"\b(?:in|en|are) (?:pesos |\$ ?)?({'|'.join([*DOLLARS[1:-2], *DOLLAR_NAMES])})\b")


def meanings(sign: str, side: Side, expected: str | None) -> Meanings:
    """Return the currencies that a sign on this side of a number may stand for, likeliest first."""
    meant = side.get(sign, ())
    if isinstance(meant, str):
        return (meant,) if sign not in WORDLIKE or meant == expected else ()
    return (expected, *meant) if expected and expected in meant else meant


def any_of(signs: Iterable[str]) -> str:
    """Return a regular expression for these signs that tries the longest first."""
    return "|".join(map(re.escape, sorted(signs, key=lambda sign: (-len(sign), sign))))


def dollar_noted_in(text: str) -> str | None:
    """Read a note such as "All prices are in AUD". One that names two currencies says nothing."""
    if not (note := OTHER_DOLLAR.search(text)) or not words.ALL_PRICES.within(text.lower()):
        return None
    codes = {DOLLAR_NAMES.get(note[1], note[1]), *(code for code in DOLLARS if code in text)}
    return codes.pop() if len(codes) == 1 else None
