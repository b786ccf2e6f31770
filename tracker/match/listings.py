"""A shop's listing of a product, and the traits by which it is compared."""

import re
import unicodedata
from collections import Counter
from collections.abc import Container, Sequence
from decimal import Decimal
from functools import lru_cache
from html import unescape
from itertools import chain

from msgspec.structs import replace

from tracker.match.variants import COLOURS, Variant, read_variant
from tracker.model.gtin import is_gtin
from tracker.model.text import fold
from tracker.model.value import Value

TEXT_LIMIT = 300  # characters of a title or description that are compared
CROWD = 100  # a GTIN or model that more of one shop's listings share is a placeholder
WORDS_KEPT = 2**16
PLUS = re.compile(r"(?<=\w)\+(?!\w)")
GAPS = re.compile(r"[\W_]+")
CHUNK = re.compile(r"\w+(?:[-./]\w+)*")
VERSION = re.compile(r"v?\.?(\d{1,4}(?:\.\d+)*?)(?:\.0+)?(?:st|nd|rd|th)?")
SPECIFICATION = re.compile(r"\d+(?:p|i|k|x|d|[kmg]?hz|mp|bit|rpm|dpi|[mg]bps|pin|in1|way|channel|ch|cell|year|yr)")
# What a product fits is not what it is: "Battery for DSC-W150".
FITS = re.compile(r"\b(?:for|fits|compatible with|replaces|fur|pour|para) (?:(?! - | ?[(|]).)*")
FILLER = frozenset({"a", "an", "and", "by", "in", "of", "the", "w", "with", "new", "r", "tm"})
COMPANY = frozenset({"inc", "corp", "corporation", "co", "company", "ltd", "llc", "gmbh", "usa", "the", "and"})
PLACEHOLDERS = frozenset({"na", "none", "null", "unknown", "generic", "unbranded", "doesnotapply", "default", "0"})
SPELLINGS = COLOURS | {
    "ii": "2", "iii": "3", "iv": "4", "professional": "pro", "dlx": "deluxe", "std": "standard", "upg": "upgrade",
    "generation": "gen", "adaptor": "adapter",
}  # fmt: skip
NOISE = re.compile(r"\b(?:free (?:shipping|delivery)|on sale|in stock|jewel case|retail packaging)\b")


class Listing(Value, frozen=True, gc=False):
    shop: str
    id: str
    title: str
    brand: str = ""
    model: str = ""
    gtin: str = ""
    description: str = ""
    price: Decimal | None = None
    currency: str | None = None
    options: str = ""  # the shop's own name for the variant: "Moss / M"


class Traits(Value, frozen=True, gc=False):
    shop: str
    gtin: str  # 14 digits, or empty
    brand: tuple[str, ...]
    model: str
    words: tuple[str, ...]  # of brand, title and model, without repeats
    codes: tuple[str, ...]  # the words that look like model or part numbers
    numbers: tuple[str, ...]  # versions, years, and the codes of what it fits
    fits: tuple[str, ...]  # the words that only say what it is for
    text: str  # the others run together, for finding a code however it is spaced
    more: str  # the description, likewise
    variant: Variant
    options: tuple[str, ...]
    price: float | None
    currency: str | None


def plain(text: str) -> str:
    """Fold, and drop the accents that shops write or leave out at will."""
    if not text:
        return ""
    text = unescape(text[:TEXT_LIMIT])
    if text.isascii():
        return fold(text)
    text = unicodedata.normalize("NFD", fold(re.sub("[™®©]", " ", text).replace("×", "x")))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", text))


def squash(text: str) -> str:
    return bare if (bare := text.replace(" ", "")).isalnum() else GAPS.sub("", bare)


def split(text: str) -> list[str]:
    """Return words. `KX-TS3282/B` stays whole, as `kxts3282b`; `v7.0` is `7`; `S24+` is `s24 plus`."""
    text = PLUS.sub(" plus", text) if "+" in text else text
    return list(chain.from_iterable(map(words_in, CHUNK.findall(text.replace("'", "")))))


@lru_cache(WORDS_KEPT)
def words_in(chunk: str) -> tuple[str, ...]:
    """The cache also makes listings share one copy of each word."""
    if chunk.isalpha() or "_" in chunk:
        words = [SPELLINGS.get(chunk, chunk)]
    elif version := VERSION.fullmatch(chunk):
        words = [version[1]]
    else:
        words = [squash(chunk)] if re.search(r"\d", chunk) else re.split("[-./]", chunk)
    return tuple(word for word in words if word not in FILLER)


@lru_cache(WORDS_KEPT)
def is_number(word: str) -> bool:
    return word[0].isdigit() and VERSION.fullmatch(word) is not None


@lru_cache(WORDS_KEPT)
def is_code(word: str) -> bool:
    if word.isalpha() or len(word) < 3 or "_" in word or SPECIFICATION.fullmatch(word):
        return False
    return not is_number(word) or (len(word) == 4 and word.isdigit() and not word.startswith(("19", "20")))


def gtin_digits(text: str) -> str:
    return text.replace(" ", "").replace("-", "").lstrip("0")


def normal_gtin(text: str) -> str:
    """Return 14 digits, or nothing where the text is no GTIN. A spreadsheet may have dropped its leading zeros."""
    digits = gtin_digits(text)
    return digits.zfill(14) if len(digits) in (7, 8, 10, 11, 12, 13, 14) and is_gtin(digits.zfill(14)) else ""


def normal_model(text: str) -> str:
    model = squash(plain(text).replace("+", "plus")) if text else ""
    if model in PLACEHOLDERS:
        return ""
    return model.lstrip("0") if model.isdigit() else model  # a spreadsheet drops them


def without_placeholders(listings: Sequence[Listing]) -> list[Listing]:
    """Clear each GTIN or model that a shop gives to a crowd of listings, or each would pair with every other."""
    cleared = list(listings)
    for field, normal in (("gtin", gtin_digits), ("model", normal_model)):
        codes = [(listing.shop, normal(getattr(listing, field))) for listing in listings]
        uses = Counter(codes)
        for position, code in enumerate(codes):
            if code[1] and uses[code] > CROWD:
                cleared[position] = replace(cleared[position], **{field: ""})
    return cleared


@lru_cache(4096)
def brand_words(text: str) -> tuple[str, ...]:
    brand = tuple(word for word in re.findall(r"\w+", plain(text)) if word not in COMPANY)
    return () if "".join(brand) in PLACEHOLDERS else brand


def fitting_words(title: str, own: Container[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for span in FITS.findall(title) for word in split(span)[1:] if word not in own))


def traits_of(listing: Listing) -> Traits:
    title, options = NOISE.sub("", plain(listing.title)), plain(listing.options)
    title = title if title.endswith(options) else f"{title} - {options}"
    variant, respelled = read_variant(title)
    brand, model = brand_words(listing.brand), normal_model(listing.model)
    itself, fitted = FITS.subn("", respelled)
    own = dict.fromkeys([*brand[:1], *split(itself), *([model] if model else [])])
    fits = fitting_words(respelled, own) if fitted else ()
    words = (*own, *fits)
    return Traits(
        shop=listing.shop,
        gtin=normal_gtin(listing.gtin),
        brand=brand,
        model=model,
        words=words,
        codes=tuple([word for word in own if is_code(word) or (word == model and len(word) > 2)]),
        numbers=(*filter(is_number, words), *filter(is_code, fits)),
        fits=fits,
        text=squash(" ".join([*brand, FITS.sub("", title) if fitted else title, model])),
        more=listing.description and squash(FITS.sub("", plain(listing.description))),
        variant=variant,
        options=tuple(split(read_variant(f"- {options}")[1])) if options else (),
        price=float(listing.price) if listing.price else None,
        currency=listing.currency,
    )
