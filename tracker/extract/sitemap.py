"""The addresses in one sitemap file, as sitemaps.org defines it."""

import re
from typing import NamedTuple

from lxml import etree

from tracker.extract.packed import unpack
from tracker.extract.xml_items import OPENING, read_items
from tracker.model.reading import UnreadableError

SITEMAP_LIMIT = 52_428_800  # unpacked bytes: the protocol's own limit


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]  # an index lists these, and no pages
    notes: list[str]  # what is wrong with its XML


def read_sitemap(body: bytes) -> Sitemap:
    """Read an XML sitemap, a sitemap index, or a text file with a URL on each line. Any may be gzipped."""
    content, whole = unpack(body, SITEMAP_LIMIT)
    if not whole:
        raise UnreadableError("the gzip file is cut short")
    if len(content) > SITEMAP_LIMIT:
        raise UnreadableError(f"it is larger than the {SITEMAP_LIMIT >> 20} MB that a sitemap may be")
    content = content.removeprefix(b"\xef\xbb\xbf").lstrip()
    if content.startswith(b"http"):
        return Sitemap(content.decode(errors="replace").split(), [], [])
    if not re.search(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b", content[:OPENING]):
        raise UnreadableError("it is not a sitemap; check the URL")
    found = Sitemap([], [], [])
    try:
        for _, entry in read_items(content, ("url", "sitemap"), found.notes.append, found.notes.append):
            # Only an entry's own `loc` counts: its images and translations have theirs too.
            if address := (entry.findtext("{*}loc") or "").strip():
                (found.pages if str(entry.tag).endswith("url") else found.sitemaps).append(address)
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"the sitemap is cut short ({error.msg})") from None
    return found
