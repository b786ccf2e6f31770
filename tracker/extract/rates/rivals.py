"""Amounts that are other vendors' prices, in a table that sets the vendor beside them."""

import re
from collections.abc import Iterator
from itertools import islice

from tracker.extract.rates.labels import Path
from tracker.extract.walls import TITLE_PARTS
from tracker.model.text import fold
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.model import PageModel

# The name before a host's ending: `acme` in `docs.acme.co.uk`. An archived capture's address ends with its page's.
HOST = re.compile(r"//(?:[\w-]+\.)*?([a-z][\w-]+)\.(?:com?\.)?[a-z]+(?=[/:?#]|$)")
OWNER = re.compile(r"©[\d\s,–-]*([^\W\d][\w-]+)")
LOGOS = ".//img[@alt][1]/@alt"
ADDRESSES = "head/meta[@property='og:url']/@content | head/link[@rel='canonical']/@href"


def rivals_among(paths: dict[Line, Path], page: PageModel, url: str) -> set[Line]:
    """Where the vendor's own name is a label, the amounts that have another name in its place are competitors'."""
    named = [(line, path, n) for line, path in paths.items() for n, label in enumerate(path) if label.role != "section"]
    brands = {_bare(name) for name in _own_names(page, url)} - {""} if named else set()
    ours = [(path, n) for _, path, n in named if path[n].line.folded in brands]
    places = {(path[:n], path[n + 1 :]) for path, n in ours}
    beside = ((line, path[n].line.folded) for line, path, n in named if places and (path[:n], path[n + 1 :]) in places)
    return {line for line, name in beside if not (words.OURS.within(name) or any(map(name.count, brands)))}


def _own_names(page: PageModel, url: str) -> Iterator[str]:
    """Yield what may be the vendor's name, from the page's title, addresses, logo and copyright."""
    yield from re.split(TITLE_PARTS, page.root.findtext("head/title", ""))
    for address in (url, *page.root.xpath(ADDRESSES)):
        yield from HOST.findall(address)[-1:]
    for menu in islice(page.root.iter("header", "nav"), 1):
        yield from (alt.lower().replace("logo", "") for alt in menu.xpath(LOGOS)[:1])
    yield from OWNER.findall(" ".join(footer.text_content() for footer in page.root.iter("footer")))


def _bare(name: str) -> str:
    return " ".join(words.PRICING_PAGE.strip(fold(name)).split())
