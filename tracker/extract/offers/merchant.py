"""Google Merchant feeds: RSS or Atom, and tables with the same names as columns."""

import html
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial
from unicodedata import normalize

from lxml import etree

from tracker.extract.offers import values
from tracker.extract.offers.catalogue import Catalogue
from tracker.extract.table import NoHeaderError, Row, read_table
from tracker.extract.xml_items import read_items
from tracker.model.items import Offer
from tracker.model.reading import Options, Page, Reading
from tracker.model.text import fold, tidy
from tracker.page.money import find_money, parse_amount

Cells = dict[str, str]
Amount = tuple[Decimal, str | None]

ALIASES = {
    "name": "title", "product_name": "title", "url": "link", "image": "image_link", "image_url": "image_link",
    "ean": "gtin", "upc": "gtin", "barcode": "gtin", "colour": "color", "offer_id": "id", "product_id": "id",
}  # fmt: skip
PRICE = re.compile(r"([^\d\s.,-]{1,4}\.?)?\s*(\d[\d.,'’\s]*?)(?:[.,]-)?\s*([^\d\s.,-]{1,4}\.?)?")
PLAIN_PRICE = re.compile(r"([0-9]{1,12}(?:\.[0-9]{1,2})?)(?: ([A-Z]{3}))?")
THREE_PLACES = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
SOURCE_TYPE = re.compile(r"^(?:default|trained_algorithmic_media)?: *", re.I)
ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d")


def read_xml(page: Page, options: Options, whole: bool) -> Reading:
    catalogue = Catalogue("Merchant XML feed", whole)
    names: dict[object, str] = {}
    try:
        for line, item in read_items(page.body.lstrip(), ("item", "entry"), catalogue.skip, catalogue.notes.append):
            _add(catalogue, f"line {line}", _cells(item, names), options, page.time)
    except etree.XMLSyntaxError as error:
        catalogue.cut_short(f"the XML is broken or cut short ({error.msg})")
    return catalogue.reading()


def read_rows(page: Page, options: Options, whole: bool) -> Reading:
    catalogue = Catalogue("Merchant table", whole)
    body = page.body if whole else page.body[: page.body.rfind(b"\n") + 1]  # half a row may hold half a price
    charset = re.search(r"charset=\W?(iso-8859-\d\b|windows-125[0-8])", page.content_type, re.I)
    cells: Cells = {}
    for line, cells in _rows(body, charset and charset[1], catalogue, page.open_ended):
        if "shipping" in cells:
            cells["shipping"] = _first_rate(cells["shipping"])
        _add(catalogue, f"line {line}", cells, options, page.time)
    return catalogue.reading(open_row=_key(cells) if page.open_ended else "")


def _rows(body: bytes, encoding: str | None, catalogue: Catalogue, open_ended: bool) -> Iterator[Row]:
    """Yield the rows of a table that has a column `title`, or else `structured_title`."""
    table = partial(read_table, body, name=_name, encoding=encoding, skip=catalogue.skip, open_ended=open_ended)
    try:
        yield from table(("id", "title", "price"))
    except NoHeaderError as error:
        try:
            yield from table(("id", "structured_title", "price"))
        except NoHeaderError:
            raise error from None


@lru_cache(maxsize=1024)
def _name(written: str) -> str:
    """Return the attribute that a tag or a column names: `g:sale_price`, `Sale Price`, `shipping(country:price)`."""
    bare = re.sub(r"^\{.*\}|^g:|\s*\(.*", "", fold(written))
    name = re.sub(r"[\s-]+", "_", bare)
    return ALIASES.get(name, name)


def _cells(item: etree._Element, names: dict[object, str]) -> Cells:
    """Return an item's attributes. `names` remembers what each tag stands for."""
    cells: Cells = {}
    for child in item:
        tag = child.tag
        name = names.get(tag) or names.setdefault(tag, _name(str(tag)))
        if name in cells and not (name == "id" and "google" in str(tag)):  # g:id outranks Atom's own
            continue
        if name == "shipping":
            cells[name] = child.findtext("{*}price") or _first_rate(child.text or "")
        elif name == "structured_title":
            cells[name] = (child.findtext("{*}content") or child.text or "").strip()
        elif len(child):  # markup, or an entity of HTML such as &eacute;
            cells[name] = html.unescape("".join(map(str, child.itertext()))).strip()
        else:
            cells[name] = (child.text or child.get("href") or "").strip()
    return cells


@lru_cache(maxsize=1024)
def _first_rate(cell: str) -> str:
    """Return the price of the first service in `US:CA:Ground:4.99 USD,US::Express:12 USD`."""
    parts = re.split(r",\s*(?=[A-Za-z]{2}:)", cell)[0].split(":")
    return next((part for part in parts if find_money(part)), parts[-1])


def _content(cell: str) -> str:
    """Return the text of a `structured_title`, which a table writes as `default:"A 12"" pan"`."""
    text = SOURCE_TYPE.sub("", cell)
    return text[1:-1].replace('""', '"') if text != cell and text.startswith('"') and text.endswith('"') else text


def _key(cells: Cells) -> str:
    key = tidy(cells.get("id", ""))
    return key[:-2] if key.endswith(".0") and key[:-2].isdigit() else key  # a data frame writes the id 7 as 7.0


def _add(catalogue: Catalogue, place: str, cells: Cells, options: Options, now: datetime | None) -> None:
    get = cells.get
    key = _key(cells)
    if not key or ("E+" in key and ROUNDED_ID.fullmatch(key)):
        cause = f"a spreadsheet has rounded its id to {key}; format the column as text" if key else "it has no id"
        catalogue.skip(f"{place}: {cause}")
        return
    if not (title := tidy(get("title") or _content(get("structured_title", "")))):  # such as a row of totals
        catalogue.skip(f"{place} (id {key}): it has no title")
        return
    faults: list[str] = []
    price, list_price, currency = _prices(cells, options, now, faults)
    catalogue.dated |= bool(get("sale_price_effective_date"))
    stock = values.availability(get("availability", ""))
    gtin = values.gtin(get("gtin"))
    if not stock and get("availability"):
        faults.append(f"availability {cells['availability']!r} is not in_stock, out_of_stock, preorder or backorder")
    if not gtin and get("gtin"):
        faults.append(f"{cells['gtin']!r} is not a valid GTIN")
    offer = Offer(
        title=title,
        price=price,
        currency=currency,
        availability=stock,
        list_price=list_price,
        shipping=_shipping(get("shipping"), currency, faults),
        seller=_shared(get("external_seller_id") or get("seller")),
        brand=_shared(get("brand")),
        sku=tidy(get("sku", "")) or key,
        mpn=tidy(get("mpn", "")) or None,
        gtin=gtin,
        variant=_shared(" / ".join(filter(None, (get("color"), get("size"))))),
        category=_shared(get("product_type")),
        url=values.web_url(tidy(get("link", ""))),
        image=values.web_url(tidy(get("image_link", ""))),
        nominal=stock == "out_of_stock",
    )
    catalogue.add(place, key, offer, faults)


@lru_cache(maxsize=4096)
def _shared(text: str | None) -> str | None:
    """Tidy a value that many rows repeat, and keep one copy of it."""
    return tidy(text or "") or None


def _prices(
    cells: Cells, options: Options, now: datetime | None, faults: list[str]
) -> tuple[Decimal | None, Decimal | None, str | None]:
    """Return what a buyer pays, the regular price where a sale is on, and the currency."""
    try:
        expected = _currency(cells.get("currency"), options.currency)
        regular, currency = _amount(cells.get("price", ""), expected)
        if currency != expected and cells.get("currency"):
            raise ValueError(f"the price {cells['price']!r} is not in its currency, {expected}")
        if not regular:
            raise ValueError("its price is zero")
        if not cells.get("sale_price"):
            return regular, None, currency
        sale, sale_currency = _amount(cells["sale_price"], currency)
        if sale_currency != currency:
            raise ValueError("price and sale_price are in different currencies")
        if 0 < sale < regular and _is_on(cells.get("sale_price_effective_date"), now):
            return sale, regular, currency
    except ValueError as error:
        faults.append(str(error))
        return None, None, None
    return regular, None, currency


@lru_cache(maxsize=64)
def _currency(cell: str | None, expected: str | None) -> str | None:
    if cell and not (expected := values.currency_code(normalize("NFKC", cell), expected)):
        raise ValueError(f"{cell!r} is not a currency; write a code such as EUR")
    return expected


def _shipping(text: str | None, currency: str | None, faults: list[str]) -> Decimal | None:
    if not text:
        return None
    try:
        amount, its_currency = _amount(text.strip(), currency)
    except ValueError as error:
        faults.append(f"shipping: {error}")
        return None
    return amount if its_currency == currency else None


@lru_cache(maxsize=4096)
def _amount(text: str, expected: str | None) -> Amount:
    """Read `75.00 USD` as the specification has it, or `1.299,00 €` as a spreadsheet saves it."""
    if plain := PLAIN_PRICE.fullmatch(text):
        return Decimal(plain[1]), plain[2] or expected
    if not text:
        raise ValueError("it has no price")
    text = normalize("NFKC", text)
    parts = PRICE.fullmatch(text) if len(text) < 40 else None
    sign = parts and (parts[3] or parts[1])
    currency = values.currency_code(sign, expected) if sign else expected
    if money := find_money(text, expected):
        currency, sign = money[0].currency, None  # a known sign, even if it names no one currency
    if parts and THREE_PLACES.fullmatch(parts[2]):
        return _three_places(parts[2], currency), currency
    if not parts or (sign and not currency) or (amount := parse_amount(parts[2], currency)) is None:
        raise ValueError(f"{text!r} is not a price; write it like 12.50 EUR")
    return amount, currency


def _three_places(digits: str, currency: str | None) -> Decimal:
    """`1.299` and `1,299` are read only where the currency leaves one meaning."""
    from babel.numbers import get_currency_precision

    places = get_currency_precision(currency) if currency else 2
    if places == 0 or (currency in ("USD", "GBP", "INR") and "," in digits):
        return Decimal(re.sub("[.,]", "", digits))
    if places == 3 and "." in digits:
        return Decimal(digits)
    raise ValueError(f"{digits!r} may mean thousands or decimals; write two decimal places")


def _is_on(window: str | None, now: datetime | None) -> bool:
    """Say whether a sale runs. Dates without a zone are in UTC, and a last day without a time counts whole."""
    if not window:
        return True
    try:
        first, last = (part.strip() for part in window.split("/"))
        start, end = (datetime.fromisoformat(part) for part in (first, last))
        end += timedelta(days=1, seconds=-1) if len(last) <= len("2027-01-31") else timedelta()
    except (ValueError, OverflowError):
        raise ValueError(f"sale_price_effective_date {window!r} is not like 2027-02-24/2027-02-28") from None
    if now is None:
        raise ValueError("its sale has dates, and it is not known when the feed was fetched")
    return start.replace(tzinfo=start.tzinfo or UTC) <= now <= end.replace(tzinfo=end.tzinfo or UTC)
