"""Telling, without reading a page, that it reads as it did.

Few pages are served twice with the same bytes: scripts, tokens, a build's marks and the addresses of links change with
each deploy or request, and banners with each campaign. `pared` takes those out of the tree before the reader sees it,
and `markup_hash` hashes all that is left. So equal hashes mean equal readings, whatever the reader looks at. All other
text, classes and styles count.
"""

import re
from collections.abc import Callable, Iterator
from urllib.parse import urlsplit

from lxml import etree
from lxml.html import HtmlElement
from msgspec.structs import replace

from tracker.model.reading import Options, Page, Reading
from tracker.model.value import canonical, sha256
from tracker.page import words
from tracker.page.context import context_of
from tracker.page.marks import called
from tracker.page.money import find_money
from tracker.page.paid import is_paid
from tracker.page.tree import parse

HASH_LENGTH = 32  # every observation holds one
BLOCKS = frozenset({"div", "main", "section", "footer"})
PARED = ("a", "input", "iframe", "script", "link", "meta")
UNREAD_ATTRIBUTES = (
    "nonce", "integrity", "srcset", "sizes", "action", "data-nonce", "data-csrf", "data-token", "data-cfemail",
    "data-svelte-h", "data-reactid",
)  # fmt: skip
# Vue and Astro tie elements to their styles by an attribute whose very name changes with each build.
BUILD_MARK = re.compile(rb' data-(?:v|astro-cid)-\w+(?:="")?(?=[\s>])')
BANNER = re.compile(r"\b(?:promo|banner|announce|top ?bar|hello ?bar)")
LONGEST_BANNER = 300  # characters
# White space beside these shows as nothing.
BLOCK_START = re.compile(rb"<(?=div|li>)")
BLOCK_END = re.compile(rb">\s(?:(?<=</div>\s)|(?<=</li>\s))\s*")  # `re` seeks one first character fastest


def read_pared(fetched: Page, options: Options, reader: Callable[[HtmlElement, Page, Options], Reading]) -> Reading:
    """Give a reader the pared tree, unless that is the known one. Of the page, it may use only its host and context."""
    root = pared(fetched, options)
    markup = None if fetched.known_markup is None else markup_hash(root, fetched)
    if markup and markup == fetched.known_markup:
        return Reading(refusal="the page is as it was, so it was not read", markup=markup)
    return replace(reader(root, fetched, options), markup=markup)


def pared(fetched: Page, options: Options) -> HtmlElement:
    """Parse a page without what says nothing of its offer. A source's selectors may name any of it, and so keep it."""
    if options.select or options.ignore or options.fields:
        return parse(fetched)
    root = parse(replace(fetched, body=BUILD_MARK.sub(b"", fetched.body)))
    for banner in list(filter(_is_idle_banner, _above_the_content(root))):
        _drop(banner)
    elements = [each for each in root.iter(*PARED) if each.get("itemprop") is None]
    if any(element.tag == "script" for element in elements):
        etree.SubElement(root, "script")  # a page with no text is refused in other words if it has a script
    for element in elements:
        _pare(element)
    etree.strip_attributes(root, *UNREAD_ATTRIBUTES)
    return root


def markup_hash(root: HtmlElement, fetched: Page) -> str:
    """Hash a tree with what only the page's address and bytes tell."""
    ending = bool(fetched.cut_short), fetched.body[-100:].rstrip().endswith(b">")
    markup = _without_layout(etree.tostring(root, encoding="utf-8"))
    return sha256(canonical([context_of(fetched, None), urlsplit(fetched.url).hostname, ending]) + markup)[:HASH_LENGTH]


def _without_layout(markup: bytes) -> bytes:
    """Undo the line breaks and the indentation, and drop the white space around blocks."""
    markup = b" ".join(filter(None, map(bytes.strip, markup.split(b"\n"))))
    return BLOCK_END.sub(b">", b"<".join(map(bytes.rstrip, BLOCK_START.split(markup))))


def _above_the_content(root: HtmlElement) -> Iterator[HtmlElement]:
    """Yield the outermost elements that end before the page's main heading begins."""
    heading = next(root.iter("h1"), next(root.iter("h2", "h3", "table"), None))
    for holder in () if heading is None else (heading, *heading.iterancestors()):
        yield from holder.itersiblings(preceding=True)


def _is_idle_banner(element: HtmlElement) -> bool:
    """Say whether it is called a banner, and has no price, discount, control or word of prices, tax or billing."""
    if not BANNER.search(called(element)) or element.xpath(".//input | .//select | .//s | .//del | .//style"):
        return False
    text = " ".join(" ".join(element.itertext()).split())
    said = text.lower()
    telling = (words.PRICES, words.SALE, words.TAX_HINT, words.MONTHLY, words.YEARLY)
    if len(text) > LONGEST_BANNER or "%" in text or any(phrases.within(said) for phrases in telling):
        return False
    return not any(is_paid(said, money) for money in find_money(text))


def _drop(block: HtmlElement) -> None:
    """Drop a block with the white space before it, which a build may add or take away."""
    parent, before = block.getparent(), block.getprevious()
    if before is not None:
        before.tail = (before.tail or "").rstrip()
    elif parent is not None:
        parent.text = (parent.text or "").rstrip()
    block.drop_tree()


def _pare(element: HtmlElement) -> None:
    if element.tag == "a":
        if element.get("href", "")[:1] not in ("", "#"):  # a tab names its panel by `#`
            element.attrib["href"] = "/"
    elif element.tag == "input":
        if element.get("type") == "hidden":
            element.attrib["value"] = ""
    elif element.tag == "iframe":
        element.attrib.pop("src", "")
    elif not _declares(element):
        _remove(element)


def _declares(element: HtmlElement) -> bool:
    """Say whether it is structured data, or gives the page's own address."""
    get = element.get
    structured = "ld+json" in get("type", "").lower() or get("itemscope") is not None
    return structured or get("rel") == "canonical" or get("property") == "og:url"


def _remove(element: HtmlElement) -> None:
    """In the midst of content it stays, empty, since it may part two words."""
    parent, before = element.getparent(), element.getprevious()
    after_a_block = before is not None and before.tag in BLOCKS and not (element.tail or "").strip()
    if parent is not None and (parent.tag == "head" or (parent.tag == "body" and after_a_block)):
        parent.remove(element)
    else:
        element.clear(keep_tail=True)
