"""The addresses of a Shopify listing's pages. The crawler imports this on every run, so it stays light."""

import re
from urllib.parse import parse_qsl, urlencode, urlsplit

from tracker.model.reading import Page

PAGE_SIZE = 250  # the most products that Shopify puts on a page
MAX_PAGES = 100  # Shopify answers 400 past 25,000 products
HAS_PRODUCTS = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"products"\s*:\s*\[\s*[^\]\s]')


def first_url(url: str) -> str:
    """Return where a listing starts. Any other URL comes back as it is."""
    return _page_url(url, 1) if _is_listing(url) else url


def next_url(page: Page) -> str | None:
    """Return the page that follows, or None unless this is a listing's page that has products."""
    if not (_is_listing(page.url) and HAS_PRODUCTS.match(page.body)):
        return None
    written = dict(parse_qsl(urlsplit(page.url).query)).get("page", "")
    number = int(written) if re.fullmatch("[0-9]{1,6}", written) else 1
    return _page_url(page.url, number + 1) if number < MAX_PAGES else None


def _is_listing(url: str) -> bool:
    return urlsplit(url).path.endswith("/products.json")


def _page_url(url: str, number: int) -> str:
    parts = urlsplit(url)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in ("limit", "page")]
    return parts._replace(query=urlencode([*kept, ("limit", PAGE_SIZE), ("page", number)])).geturl()
