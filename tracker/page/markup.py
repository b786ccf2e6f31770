"""Telling, without reading a page, that it reads as it did.

Few pages are served twice with the same bytes: scripts, tokens and the addresses of links and assets change with each
deploy, or each request. `pare` takes those out of the tree before the reader sees it, and `markup_hash` hashes all that
is left. So equal hashes mean equal readings, whatever the reader looks at. Text, classes and styles all count.
"""

from collections.abc import Callable

from lxml import etree
from lxml.html import HtmlElement
from msgspec.structs import replace

from tracker.model.reading import Options, Page, Reading
from tracker.model.value import canonical, sha256
from tracker.page.context import context_of
from tracker.page.tree import parse

HASH_LENGTH = 32  # every observation holds one
BLOCKS = frozenset({"div", "main", "section", "footer"})
PARED = ("a", "input", "iframe", "script", "link", "meta")
UNREAD_ATTRIBUTES = (
    "nonce", "integrity", "srcset", "sizes", "action", "data-nonce", "data-csrf", "data-token", "data-cfemail",
)  # fmt: skip


def read_pared(fetched: Page, options: Options, reader: Callable[[HtmlElement, Page, Options], Reading]) -> Reading:
    """Give a reader the pared tree, unless that is the known one. Of the page, it may use only `context_of`."""
    root = pare(parse(fetched), options)
    markup = None if fetched.known_markup is None else markup_hash(root, fetched)
    if markup and markup == fetched.known_markup:
        return Reading(refusal="the page is as it was, so it was not read", markup=markup)
    return replace(reader(root, fetched, options), markup=markup)


def pare(root: HtmlElement, options: Options) -> HtmlElement:
    """Take out what shows nothing and declares no price. A source's selectors may name any of it, and so keep it."""
    if options.select or options.ignore or options.fields:
        return root
    elements = [each for each in root.iter(*PARED) if each.get("itemprop") is None]
    if any(element.tag == "script" for element in elements):
        etree.SubElement(root, "script")  # a page with no text is refused in other words if it has a script
    for element in elements:
        _pare(element)
    etree.strip_attributes(root, *UNREAD_ATTRIBUTES)
    return root


def markup_hash(root: HtmlElement, fetched: Page) -> str | None:
    """Hash a tree with what only the page's address and bytes tell. One that was cut short is always read."""
    context = context_of(fetched, None)
    if context["end"] == "cut":
        return None
    return sha256(canonical(context) + etree.tostring(root, encoding="utf-8"))[:HASH_LENGTH]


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
