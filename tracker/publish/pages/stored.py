"""The stored pages that changes cite, as text.

A source's copies differ in a few lines. So those of one period share an address, which holds each line once, and the
fragment of the address says which copy a style sheet is to show.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from markupsafe import Markup
from rapidfuzz.distance import Indel

from tracker.model.changes import Sighting
from tracker.model.kinds import KINDS
from tracker.model.quotes import Excerpt
from tracker.model.runs import BACKFILL, Source
from tracker.model.text import slug
from tracker.model.value import sha256
from tracker.publish.edition import Vendor
from tracker.publish.proofs import Proof
from tracker.publish.site import Site

ROWS_A_PAGE = 10_000  # of a large file
RULES_A_SHEET = 32
TAGS = {"#": "h2", "~": "s", "?": "i"}  # by a line's flags: see quote/text.py


class Copy(NamedTuple):
    """One text, as it was fetched at one time."""

    proof: Proof
    text: str  # its hash
    rows: slice | None  # of a large file, whose text has only the quoted rows
    places: set[int]  # the lines that links lead to


class Passage(NamedTuple):
    """Lines that the same copies have."""

    copies: list[int]
    lines: Markup


class StoredPages:
    """One vendor's. Ask for every link, and then write."""

    def __init__(self, site: Site, vendor: Vendor) -> None:
        self.site, self.vendor = site, vendor
        self.pages: dict[str, dict[str, Copy]] = defaultdict(dict)  # by path, and then by id
        self.lines = lru_cache(2)(lambda hash: site.edition.quotes.text(vendor.id, hash).split("\n"))

    def link(self, source: Source, seen: Sighting, excerpt: Excerpt) -> str | None:
        if not excerpt.text or (excerpt.partial and not excerpt.lines):
            return None
        part = excerpt.at // ROWS_A_PAGE
        rows = slice(part * ROWS_A_PAGE, (part + 1) * ROWS_A_PAGE) if excerpt.partial else None
        period = f"{seen.fetched:%Y-%m}" if KINDS[source.kind].listing else seen.fetched.year  # shops change daily
        name = (
            f"{excerpt.text[:12]}-{part}"
            if rows
            else f"{slug(source.id.removesuffix(BACKFILL).partition('/')[2])}-{period}"
        )
        path, id = f"{self.vendor.path}pages/{name}/", sha256(f"{seen.reading} {excerpt.text}".encode())[:8]
        if id not in self.pages[path]:
            self.pages[path][id] = Copy(self.site.proofs.of(source, seen), excerpt.text, rows, set())
        if not excerpt.lines:
            return f"{path}#{id}"
        self.pages[path][id].places.add(at := excerpt.at % ROWS_A_PAGE if rows else excerpt.at)
        return f"{path}#{id}-{at}"

    def write(self) -> None:
        for path, found in self.pages.items():
            copies = dict(sorted(found.items(), key=lambda entry: (entry[1].proof.sighting.fetched, entry[0])))
            values = {"copies": copies, "passages": self.passages(copies), "sheet": self.sheet(len(copies))}
            self.site.page(path, "vendors/stored.html", listed=False, vendor=self.vendor, **values)

    def passages(self, copies: dict[str, Copy]) -> Iterator[Passage]:
        lines, having = merged([self.lines(copy.text)[copy.rows or slice(None)] for copy in copies.values()])
        anchors: dict[int, list[tuple[str, int]]] = defaultdict(list)
        for number, (id, copy) in enumerate(copies.items()):
            own = [place for place, bits in enumerate(having) if bits >> number & 1]
            for at in sorted(at for at in copy.places if at < len(own)):
                anchors[own[at]].append((f"{id}-{at}", number))
        for bits, run in groupby(enumerate(having), itemgetter(1)):
            shown = "".join(line_html(lines[at], anchors.get(at, ())) for at, _ in run if lines[at])
            yield Passage([number for number in range(len(copies)) if bits >> number & 1], Markup(shown))

    def sheet(self, copies: int) -> str:
        """Return the path of a style sheet that can show any one of so many copies."""
        rules = -(-copies // RULES_A_SHEET) * RULES_A_SHEET
        self.site.sheets[path := f"static/copies-{rules}.css"] = rules
        return path


def write_sheets(site: Site) -> None:
    for path, rules in site.sheets.items():
        if path not in site.output.paths:
            site.output.write(path, site.render("vendors/copies.css", rules=rules))


def line_html(line: str, anchors: Sequence[tuple[str, int]]) -> str:
    """Return a stored line, escaped, within the anchors of each copy. A template takes four times as long."""
    flags, _, words = line.partition("\t")
    html = escape(words, quote=False)
    for id, number in reversed(anchors):
        html = f'<span id="{id}" class="c{number}">{html}</span>'
    if tag := flags and next((tag for flag, tag in TAGS.items() if flag in flags), ""):
        html = f"<{tag}>{html}</{tag}>"
    return (" | " if "|" in flags else "\n") + html


def merged(texts: list[list[str]]) -> tuple[list[str], list[int]]:
    """Return lines among which each text stands in its order, and for each line a bit for every text that has it."""
    lines: list[str] = []
    having: list[int] = []
    for number, text in enumerate(texts):
        bit = 1 << number
        for tag, start, end, first, last in reversed(Indel.opcodes(lines, text).as_list()):
            if tag == "equal":
                having[start:end] = [bits | bit for bits in having[start:end]]
            elif tag == "insert":
                lines[start:start], having[start:start] = text[first:last], [bit] * (last - first)
    return lines, having
