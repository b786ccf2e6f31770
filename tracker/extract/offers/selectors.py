"""Fields that the operator's own selectors give. They overrule whatever else the page says."""

import re
from decimal import Decimal
from typing import Any

from tracker.extract.offers import notices, values
from tracker.model.items import DOUBTS
from tracker.model.reading import Options, UnreadableError
from tracker.model.text import tidy
from tracker.page import words
from tracker.page.lines import lower
from tracker.page.model import PageModel
from tracker.page.money import find_money, parse_amount
from tracker.page.tree import find

AMOUNTS = ("price", "list_price", "shipping")
TEXTS = ("title", "seller", "brand", "sku", "mpn", "variant", "category", "image")
FIELDS = (*AMOUNTS, *TEXTS, "currency", "availability", "gtin", "offer_count")


def selected(page: PageModel, options: Options, currency: str | None) -> dict[str, Any]:
    """Return a value for each selector; None where it finds nothing, since a guess is what it was written to stop."""
    if unknown := [name for name in options.fields if name not in FIELDS]:
        raise UnreadableError(f"an offer has no field {unknown[0]!r}; `fields` may name {', '.join(FIELDS)}")
    texts = {name: _text(page, selector, name) for name, selector in options.fields.items()}
    currency = values.currency_code(texts.get("currency"), currency) or currency
    fields = {name: _value(name, text, currency, page.decimal_mark) if text else None for name, text in texts.items()}
    # The reader's doubts are about its own choices.
    fields |= {doubt: None for name, doubt in DOUBTS.items() if name in fields}
    if fields.get("price"):
        fields["price_from"] = "selector"
        if (money := find_money(texts["price"], currency)) and money[0].currency:
            fields.setdefault("currency", money[0].currency)
    return fields


def _text(page: PageModel, selector: str, name: str) -> str:
    """Return the text of the first element that has any, else its `content` or `value`; of an image, its address."""
    for element in find(page.root, selector):
        link = element.get("src") or element.get("href") if name == "image" or element.tag == "link" else None
        if text := tidy(link or page.text_of(element) or element.get("content") or element.get("value") or ""):
            return text
    return ""


def _amount(name: str, text: str, currency: str | None, mark: str | None) -> Decimal | None:
    found = {money.amount for money in find_money(text, currency, mark)}
    if len(found) > 1:
        raise UnreadableError(f"the selector for {name} finds several amounts ({text[:60]}); narrow it")
    amount = found.pop() if found else parse_amount(text, currency, mark)
    if name == "shipping":
        free = words.FREE_NAME.within(lower(text)) or words.FREE_SHIPPING.within(lower(text))
        return Decimal(0) if amount is None and free else amount
    return amount if amount and amount > 0 else None


def _value(name: str, text: str, currency: str | None, mark: str | None) -> Any:
    if name in AMOUNTS:
        return _amount(name, text, currency, mark)
    if name == "availability":
        buyable = words.BUY.within(lower(text))
        return values.availability(text) or notices.stock_in(text) or ("in_stock" if buyable else None)
    if name == "gtin":
        return values.gtin(text.rpartition(":")[2].strip())
    if name == "currency":
        return currency
    if name == "offer_count":
        return int(number[0]) if (number := re.search(r"\d{1,6}", text)) else None
    return text
