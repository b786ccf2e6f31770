"""Whether stored bytes have the words and numbers of a quoted line.

Recorded quotes are checked by this for ever, so it uses neither the page model nor a parser, and may only ever be
made to accept more. It passes over case, spaces and signs, which a page may draw as pictures.
"""

import html
import json
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial

from msgspec.structs import replace

from tracker.extract.packed import unpack
from tracker.model.changes import Change
from tracker.model.fetching import CATALOGUE_LIMIT
from tracker.model.items import MAIN_OFFER, VARIANT
from tracker.model.kinds import KINDS
from tracker.model.quotes import CUT, Excerpt
from tracker.model.reading import Page
from tracker.model.snapshot import Snapshot
from tracker.page.tree import decode

MARKUP = re.compile(r"</?[a-zA-Z!][^<>]*>|\]\([^()\s]*\)")  # a tag, or the address of a Markdown link
JSON_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4}|\\[nrt\\])+")
FIELD_NAME = re.compile(r"^[a-z][\w:.-]*: ")  # before a value that a page declares as data
REACH = 400  # pieces of markup and text over which one line may be spread
XML_ROW_END = re.compile(r"</(?:item|entry)>")
JSON_ROW_END = re.compile(r"\}(?:,\s*|\s*\n\s*)(?=\{)")
TABLE_ROW = re.compile(r'(?=[^\r\n])(?>(?:[^"\r\n]++|"[^"]{0,20000}+"|")*)')  # a quoted cell may hold line breaks


def is_row(change: Change) -> bool:
    """Say whether a change is to a row of a file, and not to a page."""
    kind = KINDS[change.kind]
    return kind.listing and not (kind.products and (change.item == MAIN_OFFER or change.item.startswith(VARIANT)))


def witness_of(change: Change, page: Page, snapshot: Callable[[], Snapshot]) -> Callable[[Excerpt], bool]:
    """Return the test of an excerpt from a change's page. A PDF's bytes show no words, so its snapshot answers."""
    if is_row(change):
        return partial(row_has, rows_of(page))
    if b"%PDF-" in page.body[:1024] and (document := snapshot().items.get("document")):
        return Words(" ".join(clause.text for clause in document.clauses)).has
    return Words(source_of(page)).has


def source_of(page: Page) -> str:
    return decode(replace(page, body=unpack(page.body, CATALOGUE_LIMIT)[0]))


@lru_cache(2)
def rows_of(page: Page) -> tuple[str, ...]:
    text = source_of(page).lstrip()
    cut = {"<": XML_ROW_END.split, "{": JSON_ROW_END.split, "[": JSON_ROW_END.split}.get(text[:1], TABLE_ROW.findall)
    return tuple(cut(text))


def row_has(rows: tuple[str, ...], excerpt: Excerpt) -> bool:
    """Each line is a field's name and its value, and the value must be in the row."""
    raw = "".join(rows[excerpt.at : excerpt.at + 1])
    row = JSON_ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), raw)
    spellings = squeezed("\0".join({raw, row, html.unescape(raw)}))
    return all(squeezed(line.replace(CUT, "").partition(": ")[2] or line) in spellings for line in excerpt.lines)


def squeezed(text: str) -> str:
    """Keep the letters, and each run of digits within brackets, so that 15 is no part of 150."""
    return re.sub(r"[^\w<>\0]+", "", re.sub(r"\d+", r"<\g<0>>", text.replace("<", " ").replace(">", " "))).casefold()


class Words:
    """A page's source."""

    def __init__(self, source: str) -> None:
        self.source = source.replace("<!-- -->", "")

    @cached_property
    def prose(self) -> str:
        return squeezed(html.unescape(MARKUP.sub(" ", self.source)))

    @cached_property
    def pieces(self) -> list[str]:
        """Return each stretch between two tags or quotation marks."""
        return list(filter(None, squeezed(html.unescape(re.sub('[<>"]', "\0", self.source))).split("\0")))

    def has(self, excerpt: Excerpt) -> bool:
        parts = (part for line in excerpt.lines for part in line.replace(CUT, "").split("…"))
        return all(self.says(squeezed(part)) or self.says(squeezed(FIELD_NAME.sub("", part))) for part in parts)

    def says(self, wanted: str) -> bool:
        """A bare number is somewhere on every page, so it counts only where it fills its element."""
        return bool(re.search(r"[^\W\d]", wanted) and wanted in self.prose) or self.spells(wanted)

    def spells(self, wanted: str) -> bool:
        """Say whether whole pieces make a line, in their order. Those between, such as a tooltip, are passed over."""
        for start in (place for place, piece in enumerate(self.pieces) if wanted.startswith(piece)):
            rests = {wanted}
            for piece in self.pieces[start : start + REACH]:
                rests |= {rest.removeprefix(piece) for rest in rests}
                if "" in rests:
                    return True
        return not wanted
