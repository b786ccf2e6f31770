"""Retail offers, from a product page or a whole catalogue. The content says which it is; names and headers lie."""

import re

from msgspec.structs import replace
from w3lib.encoding import read_bom

from tracker.extract.packed import unpack
from tracker.extract.table import NoHeaderError
from tracker.model.fetching import CATALOGUE_LIMIT
from tracker.model.reading import Options, Page, Reading, UnreadableError

OPENING = 8192  # bytes that tell the formats apart
XML_ROOT = re.compile(r"(?>(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>[]*+(?:\[.*?\])?\s*>)*)<(?:\w+:)?(\w+)", re.S)
HTML_TAG = re.compile(r"<(?:!doctype|html|head|body|meta|script|h1)\b", re.I)


def read(page: Page, options: Options) -> Reading:
    # Each reader is imported when it is needed: a feed has no use for the patterns of product pages.
    body, whole = unpack(page.body, CATALOGUE_LIMIT)
    page = replace(page, body=body)
    encoding, mark = read_bom(body[:4])
    opening = body[len(mark or b"") : OPENING].decode(encoding or "utf-8", "replace").lstrip()
    root = found[1].lower() if (found := XML_ROOT.match(opening)) else None
    _refuse_other_files(body, opening, root)
    if opening.startswith("{"):
        from tracker.extract.offers.shopify import read_shopify

        return read_shopify(page, options, whole)
    if root in ("rss", "feed", "rdf"):
        if "<!ENTITY" in opening:
            raise UnreadableError("the feed declares XML entities, which are never expanded; write their text in place")
        from tracker.extract.offers.merchant import read_xml

        return read_xml(page, options, whole)
    if opening and not opening.startswith("<"):
        from tracker.extract.offers.merchant import read_rows

        try:
            return read_rows(page, options, whole)
        except UnreadableError as error:
            if not HTML_TAG.search(opening):  # a server's warning may stand before a page
                prefix = "neither a product page nor a catalogue: " if isinstance(error, NoHeaderError) else ""
                raise UnreadableError(f"{prefix}{error}") from None
    if not whole:
        raise UnreadableError("the gzip file is cut short")
    from tracker.extract.offers.product import read_product

    return read_product(page, options)


def _refuse_other_files(body: bytes, opening: str, root: str | None) -> None:
    if root in ("urlset", "sitemapindex"):
        raise UnreadableError("this is a sitemap; add `pattern:` to say which of its pages are products")
    if body.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UnreadableError("this is a spreadsheet or a zip file; save the catalogue as CSV in UTF-8")
    if root != "rss" and re.search("<rss [^>]*base.google.com", opening) and not HTML_TAG.search(opening):
        raise UnreadableError("other text, such as a server's warning, stands before the feed's <rss>")
