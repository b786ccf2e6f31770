"""Bytes → one lxml tree, narrowed by the source's selectors.

selectolax (lexbor) parses and walks a median pricing page in 0.8 ms, against 1.6 ms here. But it has no XPath, and
extruct and the terms reader need lxml: a second parse costs more than that saves, so lxml is the one parser.
"""

from codecs import BOM_UTF8

from lxml import etree, html
from lxml.html import HtmlElement
from w3lib.encoding import html_to_unicode

from tracker.model.reading import Options, Page, UnreadableError, is_xpath

# lxml.html chooses each element's class in Python, which would double the cost of walking a tree.
ONE_CLASS = etree.ElementDefaultClassLookup(element=HtmlElement)
MAX_TAGS = 300_000
HEAD_TAGS = {"base", "link", "meta", "noscript", "script", "style", "template", "title"}


def decode(page: Page) -> str:
    # The URL is left out: it would steer the guess, and the same bytes must read the same from a file.
    return html_to_unicode(page.content_type, page.body)[1]


def _in_utf8(page: Page) -> bytes:
    """Most pages are valid UTF-8 as they come, and need not be encoded again."""
    encoding, text = html_to_unicode(page.content_type, page.body)
    valid = encoding == "utf-8" and "\ufffd" not in text and not page.body.startswith(BOM_UTF8)
    return page.body if valid else text.encode()


def parse(page: Page) -> HtmlElement:
    if len(page.body) > 2 * MAX_TAGS and page.body.count(b"<") > MAX_TAGS:
        raise UnreadableError(f"the page has more than {MAX_TAGS:,} tags, which is too many to read; check the URL")
    parser = html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True)
    parser.set_element_class_lookup(ONE_CLASS)
    root = etree.fromstring(_in_utf8(page), parser)
    if any(error.type_name == "ERR_RESOURCE_LIMIT" for error in parser.error_log):
        raise UnreadableError("the page is nested too deeply to be read whole")
    if root is None:
        raise UnreadableError("the page is empty; check the URL")
    open_body(root)
    # Browsers show what follows `</html>` as part of the body. libxml2 makes further roots of it.
    if strays := list(root.itersiblings()):
        body = next(root.iter("body"), root)
        for stray in strays:
            etree.strip_tags(stray, "body")
            stray.tag = "div"
            body.append(stray)
    return root


def open_body(root: HtmlElement) -> None:
    """Without a `<body>` tag, libxml2 leaves `<main>` and other newer elements in the head. Browsers show them."""
    shown = [element for head in root.iterchildren("head") for element in head if element.tag not in HEAD_TAGS]
    if shown:
        body = root.find("body")
        (etree.SubElement(root, "body") if body is None else body)[:0] = shown


def find(root: HtmlElement, selector: str) -> list[HtmlElement]:
    """Return the elements that a CSS selector or an XPath finds."""
    from cssselect import SelectorError

    try:
        found = root.xpath(selector) if is_xpath(selector) else root.cssselect(selector)
    except (SelectorError, etree.XPathError) as error:
        raise UnreadableError(f"{selector} is neither a CSS selector nor an XPath ({error})") from error
    return [element for element in found if isinstance(element, HtmlElement)] if isinstance(found, list) else []


def narrow(root: HtmlElement, options: Options) -> HtmlElement:
    """Drop what `ignore` names, and return what `select` names."""
    for selector in options.ignore:
        for element in find(root, selector):
            if element is root:
                raise UnreadableError(f"ignore: {selector} drops the whole page; update or remove the selector")
            element.drop_tree()
    if options.select is None:
        return root
    if not (selected := find(root, options.select)):
        raise UnreadableError(f"nothing matches select: {options.select}; update or remove the selector")
    if root in selected:
        return root
    holder, chosen = root.makeelement("div"), set(selected)
    for element in [element for element in selected if chosen.isdisjoint(element.iterancestors())]:
        element.tail = None
        holder.append(element)
    return holder
