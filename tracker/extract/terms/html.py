"""Find the document in an HTML page, and write it as Markdown."""

import re

from bs4 import BeautifulSoup, Tag
from lxml import etree, html
from lxml.html import HtmlElement
from markdownify import MarkdownConverter

from tracker.extract.terms.phrases import BUTTONS, COOKIES
from tracker.model.reading import UnreadableError

NEVER_TEXT = (
    "head", "title", "script", "style", "template", "noscript", "svg", "iframe", "object", "canvas", "video", "audio",
    "img", "picture", "select", "input", "textarea", "del", "s", "strike",
)  # fmt: skip
SITE_TAGS = frozenset({"nav", "footer", "dialog"})
SITE_TAGS_OUTSIDE = frozenset({"header", "aside", "form"})  # within the document these hold headings and summaries
SITE_ROLES = frozenset(
    {"navigation", "banner", "contentinfo", "dialog", "alertdialog", "search", "menu", "menubar", "tooltip"}
)
SITE_NAMES = re.compile(
    r"(^|[\s_-])(nav|navbar|navigation|menu|breadcrumbs?|sidebar|footer|toc|table-of-contents|modal|popup|toast|promo|cta"
    r"|announcement|skip-link|sr-only|visually-hidden|(language|locale)[_-]?(picker|selector|switcher))($|[\s_-])",
    re.I,
)
# A policy has sections named after cookies and newsletters too; a banner is told by its controls.
BANNER_NAMES = re.compile(r"cookie|consent|gdpr|newsletter|subscribe|feedback", re.I)
BANNER_SHAPES = re.compile(r"banner|bar\b|popup|dialog|overlay|sdk|widget", re.I)
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TEXT_TAGS = frozenset({*HEADINGS, "p", "a", "table", "tr", "td", "li"})
BLOCKS = frozenset(
    {"div", "section", "article", "main", "header", "footer", "aside", "nav", "form", "fieldset", "details", "summary",
     "figure", "figcaption", "address", "center", "blockquote", "dl", "dt", "dd", "caption", "body", "html"}
)  # fmt: skip
KEPT = frozenset({*HEADINGS, "div", "p", "ul", "li", "table", "tr", "td", "th", "a", "b", "br", "pre"})
RENAMED = {"strong": "b", "ol": "ul"} | dict.fromkeys(BLOCKS, "div")

LARGEST_FURNITURE = 0.4  # of the page's prose: a part that holds more is the document, whatever it is called
MAIN_SHARE = 0.6
LONGEST_BANNER = 1000  # characters
LONGEST_CELL = 3000  # characters; a table with more in one cell lays out the page
MOST_ELEMENTS = 100_000
DEEPEST = 150  # markdownify recurses


def find_document(root: HtmlElement, *, selected: bool) -> HtmlElement:
    """Return the part of the page that holds the document, less the site's own parts."""
    etree.strip_elements(root, *NEVER_TEXT, with_tail=False)
    if root.xpath("count(descendant-or-self::*)") > MOST_ELEMENTS:
        raise UnreadableError(f"the page has more than {MOST_ELEMENTS:,} elements; watch a part with `select`")
    _drop_furniture(root, selected=selected)
    return root if selected else _main_part(root)


def _drop_furniture(root: HtmlElement, *, selected: bool) -> None:
    prose = _prose(root)
    # What was selected stays, even if it is a dialog or a footer.
    pending = [(child, selected) for part in (root if selected else [root]) for child in part]
    while pending:
        element, inside = pending.pop()
        if _is_furniture(element, inside=inside) and prose[element] <= LARGEST_FURNITURE * prose[root]:
            element.clear(keep_tail=True)
        else:
            inside = inside or element.tag in ("main", "article", "section") or element.get("role") == "main"
            pending.extend((child, inside) for child in element)


def _main_part(root: HtmlElement) -> HtmlElement:
    """Return the `main` or `article` that holds the bulk of the prose, or nearly all where it has rivals."""
    prose = _prose(root)
    mains: list[HtmlElement] = root.xpath("//main | //*[@role='main']") or root.xpath("//article")
    held = [main for main in mains if prose[main] >= MAIN_SHARE * prose[root]]
    return held[0] if len(held) == 1 and (len(mains) == 1 or prose[held[0]] > 0.95 * prose[root]) else root


def _prose(root: HtmlElement) -> dict[HtmlElement, int]:
    """Return how many characters each element holds outside links."""
    sizes: dict[HtmlElement, int] = {}
    for element in reversed(list(root.iter())):
        within = sum(sizes[child] + len((child.tail or "").strip()) for child in element)
        sizes[element] = 0 if element.tag == "a" and element.get("href") else len((element.text or "").strip()) + within
    return sizes


def _is_furniture(element: HtmlElement, *, inside: bool) -> bool:
    """Say whether an element is the site's own. Being hidden is no sign of that, since a folded clause is hidden."""
    tag = element.tag
    if tag in SITE_TAGS or element.get("role") in SITE_ROLES or element.get("aria-modal") == "true":
        return True
    if tag in SITE_TAGS_OUTSIDE and not inside:
        return tag != "header" or element.find(".//h1") is None
    if tag == "div" and _is_banner(element):
        return True
    if tag == "button":  # one that unfolds a clause is its heading, and one within a sentence is some of its words
        return element.get("aria-expanded") is None and next(element.iterancestors(*HEADINGS, "p", "li"), None) is None
    return tag not in TEXT_TAGS and _is_named_as_furniture(element, inside=inside)


def _is_named_as_furniture(element: HtmlElement, *, inside: bool) -> bool:
    # Utility classes, such as "md:top-[nav-height]", mention parts of the site without being one.
    names = " ".join(name for name in f"{element.get('class', '')} {element.get('id', '')}".split() if ":" not in name)
    if SITE_NAMES.search(names):
        return not inside or not any(len(paragraph.text_content()) > 200 for paragraph in element.iter("p"))
    if BANNER_NAMES.search(names):
        return bool(BANNER_SHAPES.search(names)) or (not inside and element.find(".//button") is not None)
    return False


def _is_banner(element: HtmlElement) -> bool:
    """Say whether this is a few words on cookies with an "Accept" button, which is all that marks some banners."""
    buttons = (*element.iterchildren("button"), *element.iterfind("div/button")) if len(element) <= 5 else ()
    if not any(BUTTONS.fullmatch(button.text_content().strip()) for button in buttons):
        return False
    return len(text := element.text_content()) < LONGEST_BANNER and bool(COOKIES.search(text))


class Converter(MarkdownConverter):
    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Write the row alone: working out the rules between rows takes time that grows with the table."""
        return f"|{text}\n"

    def escape(self, text: str, parent_tags: set[str]) -> str:
        """Keep a vendor's own asterisks and brackets from being read as markup."""
        return re.sub(r"[\\*_`\[\]<>#|&=]", r"\\\g<0>", text)


def to_markdown(part: HtmlElement) -> str:
    _simplify(part)
    if part.xpath("/".join("*" * DEEPEST)):
        raise UnreadableError(f"the document is nested more than {DEEPEST} deep; name an inner part with `select`")
    soup = BeautifulSoup(html.tostring(part, encoding="unicode", with_tail=False), "lxml")
    return Converter(heading_style="atx", autolinks=False, bullets="*").convert_soup(soup)


def _simplify(part: HtmlElement) -> None:
    """Leave only the tags that shape the text, which makes the conversion quick and its result steady."""
    for table in filter(_is_layout, part.iter("table")):
        for element in (table, *table.xpath("(. | */.)/tr | (. | */.)/tr/*")):
            element.tag = "div"
    for element in part.iter():
        tag, target = RENAMED.get(str(element.tag), element.tag), element.get("href")
        if element.get("role") == "heading":
            tag = "h2"
        element.attrib.clear()
        if tag == "a" and target:
            element.set("href", "#" if target.startswith("#") else "/")
        elif tag in ("p", "div", "li") and element.tail is None:
            element.tail = " "  # within a table's cell, blocks are set side by side
        element.tag = tag if tag in KEPT and (tag != "a" or target) else "span"
    part.tag = "div"
    etree.strip_tags(part, "span")


def _is_layout(table: HtmlElement) -> bool:
    long_cells = (len(cell.text_content()) > LONGEST_CELL for cell in table.iter("td"))
    return table.find(".//table") is not None or any(long_cells)
