"""Single values of an offer, as markup and feeds write them."""

import re
from functools import lru_cache
from typing import Any
from urllib.parse import urljoin

from tracker.extract.structured import term
from tracker.model.gtin import is_gtin
from tracker.model.items import Availability
from tracker.page.money import find_money

STATES: dict[Availability, str] = {
    "in_stock": "instock available availablefororder limitedavailability limitedstock onlineonly instoreonly yes true",
    "out_of_stock": "outofstock oos soldout discontinued unavailable notavailable reserved no false",
    "preorder": "preorder presale",
    "backorder": "backorder onbackorder madetoorder buildtoorder",
}
AVAILABILITY = {word: state for state, words in STATES.items() for word in words.split()}
RENAMED = {"RUR": "RUB", "RMB": "CNY", "NIS": "ILS", "BYR": "BYN"}
WEB = ("http://", "https://")


@lru_cache(maxsize=256)
def availability(text: str) -> Availability | None:
    """Read a word of schema.org, Open Graph or Google Merchant: `InStock`, `in stock`, `in_stock`."""
    return AVAILABILITY.get(re.sub("[^a-z]", "", term(text).lower()))


def gtin(text: str | None) -> str | None:
    """Return a GTIN whose check digit is right."""
    if not text:
        return None
    if not text.isdigit():
        text = link[1] if (link := re.search(r"/01/(\d{8,14})\b", text)) else re.sub("[ '-]", "", text)
    if len(text) == 11:  # a UPC whose leading zero a spreadsheet dropped
        text = "0" + text
    return text if is_gtin(text) and text.strip("0") else None


def currency_code(text: str | None, expected: str | None) -> str | None:
    """Read `EUR`, `eur` or `€`."""
    if text and re.fullmatch("[A-Za-z]{3}", text) and text.lower() != "lei":
        return RENAMED.get(text.upper(), text.upper())
    return next((money.currency for money in find_money(f"1 {text}", expected)), None) if text else None


def web_url(link: Any, base: str = "") -> str | None:
    """Return an absolute http or https address, and nothing else."""
    if not link or not isinstance(link, str):
        return None
    if link.startswith(WEB):
        return link
    try:
        link = urljoin(base if base.startswith(WEB) else "https:", link)
    except ValueError:
        return None
    return link if re.match("https?://[^/]", link) else None
