"""Single settings, read from their text. Each function returns the value or raises ValueError with the remedy.

A message never quotes a URL, a header or a destination, since those may hold a secret.
"""

import re
from collections.abc import Iterable
from datetime import timedelta
from decimal import Decimal
from functools import cache
from typing import Annotated, Any
from urllib.parse import parse_qsl, urlsplit

from msgspec import Meta, convert

from tracker.model.reading import is_xpath
from tracker.model.text import slug, tidy

# Patterns stay text: the schema shares them, and a run compiles only those that its settings need.
ID = r"[a-z0-9](?:[a-z0-9._-]{0,62}[a-z0-9])?"
SECRET = r"env:[A-Za-z_][A-Za-z0-9_]*"
NUMBER = r"[0-9]{1,12}(?:\.[0-9]{1,12})?"
LANGUAGE = r"[A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8})*"
WINDOWS_DEVICE = r"(?:con|prn|aux|nul|com[0-9]|lpt[0-9])(?:\..*)?"
RANDOM = r"[a-z][0-9]|[0-9][a-z]|[a-z0-9]{16}"
SECRET_HEADER = r"auth|cookie|token|key|secret|pass|session|signature|credential|jwt"
# A parameter of a URL is a credential where its name, without _ and -, ends like the first pattern and its value holds
# the second. The vaguer the name, the more the value must look random: `?token=usdc` and `?key=A100` are ordinary.
SECRET_PARAMETERS = (
    (r"(?:api|app|access|auth|private|secret|consumer|subscription|security|refresh)(?:key|token)", "."),
    (r"secret|password|passwd|^jwt", "."),
    (r"(?<!page)token|signature|credentials?|sess(?:ion)?id|^(?:auth|authorization|pass|pwd|sig)", RANDOM),
    (r"^(?:key|appid)", rf"^(?=.{{16}}).*(?:{RANDOM})"),
)
FIXED_HEADERS = ("user-agent", "host", "accept-encoding", "content-length", "transfer-encoding", "connection")
BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
UNITS = {
    1: ("s", "sec", "secs", "second", "seconds"),
    60: ("m", "min", "mins", "minute", "minutes"),
    3600: ("h", "hr", "hrs", "hour", "hours"),
    86400: ("d", "day", "days"),
    604800: ("w", "week", "weeks"),
}
SECONDS = {name: size for size, names in UNITS.items() for name in names}
LONGEST = timedelta(days=366)


def nearest(word: str, choices: Iterable[str]) -> str:
    """Return the nearest valid spelling as a question, or else list the choices."""
    from difflib import get_close_matches

    known = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), known, n=1):
        return f"did you mean {known[close[0]]}?"
    return f"choose from {', '.join(known.values())}" if 0 < len(known) <= 40 else "check the spelling"


def choice(text: str, choices: Iterable[str]) -> str:
    if text.lower() not in choices:
        raise ValueError(f"{text} is not known; {nearest(text, choices)}")
    return text.lower()


def verbatim(text: str) -> str:
    return text


def label(text: str) -> str:
    if not (line := tidy(text)):
        raise ValueError("has no value")
    return line


def boolean(text: str) -> bool:
    if text.lower() not in BOOLEANS:
        raise ValueError("write true or false")
    return BOOLEANS[text.lower()]


def number(text: str, type: type, limits: Meta) -> Any:
    try:
        return convert(float(text), Annotated[type, limits], strict=False)
    except ValueError:
        what = "a whole number" if type is int else "a number, with no unit and a point for decimals,"
        raise ValueError(f"write {what} from {limits.ge} to {limits.le}") from None


def amount(text: str) -> Decimal:
    if not re.fullmatch(NUMBER, text):
        raise ValueError("write a plain amount such as 1299.50, with no currency sign and no commas")
    return Decimal(text)


def seats(text: str) -> str:
    if not (found := re.fullmatch(rf"([1-9][0-9]{{0,6}})(?: seats?)?|{SECRET}", text)):
        raise ValueError("write a whole number of seats, or env:NAME")
    return found[1] or text


def quantity(text: str) -> str:
    return secret(text) if text.startswith("env:") else str(amount(text.removesuffix(" a month")))


def duration(text: str) -> timedelta:
    part = rf"({NUMBER}) ?([a-z]+) ?"
    parts = re.findall(part, text.lower()) if re.fullmatch(f"(?:{part})+", text.lower()) else []
    if not parts or any(unit not in SECONDS for _, unit in parts):
        raise ValueError(f"{text} is not a duration; write a number and a unit, such as 30m, 12h, 1d or 2w")
    seconds = sum(float(size) * SECONDS[unit] for size, unit in parts)
    if not 1 <= seconds <= LONGEST.total_seconds():
        raise ValueError(f"{text} is not between a second and a year")
    return timedelta(seconds=round(seconds))


def identifier(text: str) -> str:
    """An id names a folder of the archive and of the site, on every system."""
    if not re.fullmatch(ID, text) or ".." in text:
        raise ValueError(f"{text} is not made of small letters, digits and dashes; did you mean {slug(text)}?")
    if re.fullmatch(WINDOWS_DEVICE, text):
        raise ValueError(f"Windows cannot name a folder {text}; choose another id")
    return text


def url(text: str, schemes: tuple[str, ...] = ("http", "https")) -> str:
    try:
        parts = urlsplit(text)
        parts.port  # noqa: B018 - reading it checks it
    except ValueError:
        raise ValueError("the URL's host or port is not valid") from None
    if parts.scheme not in schemes or not parts.hostname:
        raise ValueError("write a whole URL, which starts with https:// or http://")
    if "@" in parts.netloc:
        raise ValueError("take the user name and password out of the URL: this file and the archive are public")
    if " " in text or not text.isprintable() or "\\" in parts.netloc:
        raise ValueError("a URL holds no spaces or invisible characters; write several URLs as a list")
    return text


def source_url(text: str) -> str:
    """A source's URL is published, so a credential in its query must be written as env:NAME."""
    for name, value in parse_qsl(urlsplit(url(text)).query):
        if (value.startswith("env:") or is_credential(name, value)) and not re.fullmatch(SECRET, value):
            advice = "and keep the secret itself in that environment variable"
            raise ValueError(f"this file and the feeds are public, so write ?{name}=env:NAME in the URL, {advice}")
    return text


def is_credential(name: str, value: str) -> bool:
    word = re.sub("[^a-z0-9]", "", name.lower())
    return any(re.search(f"(?:{end})$", word) and re.search(look, value.lower()) for end, look in SECRET_PARAMETERS)


def site_url(text: str) -> str:
    if "?" in url(text) or "#" in text:
        raise ValueError("write the site's address without ? or #")
    return text.rstrip("/") + "/"


def repository(text: str) -> str:
    return url(text).rstrip("/").removesuffix(".git")


def contact(text: str) -> str:
    address = text.removeprefix("mailto:")
    if re.fullmatch(r"[^\s@:/]+@[^\s@:/]+", address):
        return address
    if "://" not in text:
        raise ValueError("write an e-mail address or a whole URL")
    return url(text)


def url_or_path(text: str) -> str:
    return source_url(text) if "://" in text else text.replace("\\", "/")


def affiliate(text: str) -> str:
    if "{url}" not in text:
        raise ValueError("put {url} where the product's address goes")
    url(text.replace("{url}", "https://shop.example/"))
    return text


def secret(text: str) -> str:
    if not re.fullmatch(SECRET, text):
        raise ValueError("write env:NAME, and keep the secret itself in that environment variable")
    return text


def proxy(text: str) -> str:
    return secret(text) if text.startswith("env:") or "@" in text else url(text)


def header(name: str, text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]+", name):
        raise ValueError("a header's name is made of letters, digits and dashes")
    if name.lower() in FIXED_HEADERS:
        raise ValueError("the crawler sets this header itself")
    if re.search(SECRET_HEADER, name.lower()) or re.search(r"(?i)^(?:bearer|basic|token) |\benv:", text):
        return secret(text)
    if not (text.isascii() and text.isprintable()):
        raise ValueError("a header's value is one line of ASCII")
    return text


def currency(text: str) -> str:
    from babel.core import get_global

    codes = get_global("all_currencies")
    if text.upper() not in codes:
        raise ValueError(f"{text} is not an ISO 4217 code such as USD or EUR; {nearest(text, codes)}")
    return text.upper()


def language(text: str) -> str:
    if not re.fullmatch(LANGUAGE, tag := text.replace("_", "-")):
        raise ValueError(f"{text} is not a language tag such as en, de or pt-BR")
    return tag


def pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"not a regular expression: {error}") from None
    return text


@cache
def selector(text: str) -> str:
    from cssselect import HTMLTranslator, SelectorError
    from lxml import etree

    if text.startswith(("data-", "aria-")):
        raise ValueError(f"YAML reads [ ] as a list; put quotes around it: '[{text}]'")
    try:
        # An unknown function or prefix only shows when the path is used.
        etree.Element("html").xpath(text if is_xpath(text) else HTMLTranslator().css_to_xpath(text))
    except (SelectorError, etree.XPathError, RecursionError) as error:
        raise ValueError(f"{text} is not valid {'XPath' if is_xpath(text) else 'CSS'}: {error}") from None
    return text
