"""Terms and policies in HTML, Markdown, plain text or PDF → one document of headed clauses.

Every format becomes Markdown, then blocks; what is not the document is dropped from those, whatever the format was.
"""

import re
from itertools import zip_longest
from typing import Literal

from lxml.html import HtmlElement, builder

from tracker.extract.terms.blocks import Block, to_blocks
from tracker.extract.terms.furniture import document_blocks, is_title
from tracker.extract.terms.phrases import LEGAL
from tracker.extract.walls import wall
from tracker.model.items import Clause, Document
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.terms_vocabulary import LANGUAGES
from tracker.model.text import count, tidy
from tracker.page.context import context_of
from tracker.page.language import language_of
from tracker.page.markup import read_pared
from tracker.page.tree import decode, narrow

Format = Literal["HTML", "PDF", "text"]

MOST_CHARACTERS = 3_000_000
FEWEST_CHARACTERS = 40
JUDGED = [code for code, language in LANGUAGES.items() if language.topics]
UNTITLED = "Terms"
HTML_PAGE = re.compile(r"^\s*(<\?xml[^>]*>\s*)?<(!doctype html|html|head|body)\b", re.I)
HTML_PART = re.compile(r"\s*<(!--|[a-z][a-z0-9-]*[\s>/])", re.I)
MARKDOWN_HEADING = re.compile(r"^(#{1,6} \S|={3,}\s*$)", re.M)
NUMBERED = re.compile(r"\d|[IVX]+\. ")
USUAL_TITLE = re.compile(r"Terms (of (Service|Use|Sale)|(and|&) Conditions)|(Privacy|Cookie) (Policy|Notice)", re.I)
BINARY = re.compile("[\x00-\x08\x0e-\x1a]")
ALTERNATIVE = "watch the HTML, PDF, Markdown or plain text version of the document"


def read(page: Page, options: Options) -> Reading:
    form = _format(page)
    if form == "HTML":
        return read_pared(page, options, _read_html)
    if form == "text":
        return _reading(page, options, form, decode(page), "the whole file")
    from tracker.extract.terms.pdf import pdf_text

    return _reading(page, options, form, pdf_text(page.body), "all its pages")


def _read_html(root: HtmlElement, page: Page, options: Options) -> Reading:
    from tracker.extract.terms.html import find_document, to_markdown

    if reason := wall(root):
        raise UnreadableError(reason)
    title = root.findtext(".//title") or ""
    part = find_document(narrow(root, options), selected=options.select is not None)
    place = options.select or f"<{part.tag!s}>"  # before the conversion renames the tag
    return _reading(page, options, "HTML", to_markdown(part), place, title)


def _reading(page: Page, options: Options, form: Format, text: str, place: str, page_title: str = "") -> Reading:
    """`text` is Markdown, and `place` says where it was found."""
    if len(text) > MOST_CHARACTERS:
        raise UnreadableError(f"the document is longer than {MOST_CHARACTERS:,} characters; watch a part with `select`")
    found = to_blocks(text)
    if form != "HTML" and (reason := wall(builder.HTML(builder.BODY(*(builder.P(b.text) for b in found[:100]))))):
        raise UnreadableError(reason)
    selected = form == "HTML" and options.select is not None
    blocks = document_blocks(found, selected=selected)
    document = _document(blocks, page_title, selected=selected)
    explanation = (
        f"read as {form}, from {place}",
        f"kept {count(len(blocks), 'block')} and dropped {len(found) - len(blocks):,} as menus, banners or dates",
    )
    context = context_of(page, document.language, html=form == "HTML")
    notes = []
    if form != "HTML" and (options.select or options.ignore):
        notes.append(f"`select` and `ignore` apply to HTML only, and this is {form}")
    if document.language not in (*JUDGED, None):
        notes.append(f"changes in this language ({document.language}) are not weighed by topic, and count as minor")
    return Reading({"document": document}, notes=tuple(notes), explanation=explanation, context=context)


def _format(page: Page) -> Format:
    """Go by the content first: servers mislabel, and a file may have any name."""
    if page.body[:1024].lstrip(b"\xef\xbb\xbf\x00\t\r\n ").startswith(b"%PDF-"):
        return "PDF"
    text = decode(page)
    if len(BINARY.findall(text, 0, 2000)) > 10:
        raise UnreadableError(f"this is a binary file, and no PDF; {ALTERNATIVE}")
    served = page.content_type.partition(";")[0].strip().lower()
    if served.endswith("json") or re.match(r'\s*(\[\s*)?\{\s*"', text):
        raise UnreadableError(f"this is JSON; {ALTERNATIVE}")
    if HTML_PAGE.match(text) or (served.endswith(("html", "xhtml+xml")) and re.search(r"<[a-zA-Z]", text)):
        return "HTML"
    # Markdown may open with a tag or a comment too.
    return "HTML" if HTML_PART.match(text) and not MARKDOWN_HEADING.search(text) else "text"


def _document(blocks: list[Block], page_title: str, *, selected: bool) -> Document:
    text = " ".join(block.text for block in blocks)
    if sum(len(block.text) for block in blocks if not block.heading) < FEWEST_CHARACTERS:
        raise UnreadableError("the page holds no document; check the URL, or set `select` or `render: true`")
    language = language_of(text)
    if language == "en" and not selected and not LEGAL.search(f"{page_title} {text}"):
        raise UnreadableError("the page does not read like terms or a policy; check the URL, or set `select`")
    return Document(_title(blocks, page_title), _clauses(blocks), language)


def _title(blocks: list[Block], page_title: str) -> str:
    """Return the first heading that is a title, else the page's own title, else what the opening words call it."""
    headings = [block.text for block in blocks[:3] if block.heading]
    parts = re.split(r"\s[-–—|·•]\s", tidy(page_title))
    called = [match[0] for block in blocks[:5] if (match := USUAL_TITLE.search(block.text))]
    names = (*headings, *parts, blocks[0].text, *called)
    return next((name for name in names if is_title(name) and not NUMBERED.match(name)), UNTITLED)


def _clauses(blocks: list[Block]) -> tuple[Clause, ...]:
    """Return each paragraph, item or row under its heading. A heading with nothing under it has an empty clause."""
    clauses: list[Clause] = []
    heading = ""
    for block, following in zip_longest(blocks, blocks[1:]):
        if not block.heading:
            clauses.append(Clause(heading, f"• {block.text}" if block.item else block.text))
            continue
        heading = block.text
        if following is None or following.heading:
            clauses.append(Clause(heading, ""))
    return tuple(clauses)
