"""Changes and their stored pages → quotes, and those pages as text. A reading says only where to look.

| module    | does                                                                  |
|-----------|-----------------------------------------------------------------------|
| `text`    | writes a web page as text, a line for each of the page model's        |
| `sought`  | says what to look for on a pricing page or a product page             |
| `pages`   | finds those lines, with the names over them                           |
| `rows`    | finds a change's fields in a catalogue or a file of records           |
| `clauses` | finds its clauses in a document                                       |
| `marks`   | marks where the two sides differ                                      |
| `witness` | says whether the stored bytes have a line, without the page model     |
"""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import NamedTuple

from tracker.model.changes import Change
from tracker.model.findings import Version
from tracker.model.kinds import KINDS
from tracker.model.quotes import Excerpt, Quote
from tracker.model.reading import UnreadableError
from tracker.model.value import sha256
from tracker.quote.marks import marked
from tracker.quote.witness import rows_of, witness_of

BEFORE, AFTER = 0, 1


class Found(NamedTuple):
    """What a kind's quoter finds on one of two pages."""

    excerpts: Sequence[Excerpt]  # the lines and the place of each change
    text: str = ""
    partial: bool = False
    marked: bool = False  # its lines say already where they differ


Quoter = Callable[[Sequence[Change], tuple[Version, Version], int], Found]  # the last says which side


def quote(changes: Sequence[Change], versions: tuple[Version, Version]) -> tuple[list[Quote], dict[str, str]]:
    """Return the quotes of changes that cite the same two pages, and the texts that those name, by their hashes."""
    before, after = (borne_out(changes, versions, side) for side in (BEFORE, AFTER))
    rows_of.cache_clear()  # it may hold two whole catalogues
    quotes = zip(excerpts(before, after), excerpts(after, before), strict=True)
    return [Quote(*sides) for sides in quotes], {
        sha256(one.text.encode()): one.text for one in (before, after) if one.text
    }


def excerpts(own: Found, other: Found) -> list[Excerpt]:
    hash = own.text and sha256(own.text.encode())
    return [
        Excerpt(one.lines if own.marked else marked(one.lines, another.lines), one.at, hash, own.partial)
        for one, another in zip(own.excerpts, other.excerpts, strict=True)
    ]


def borne_out(changes: Sequence[Change], versions: tuple[Version, Version], side: int) -> Found:
    """Keep only the excerpts that `verify` will accept, whatever the page model has made of the page."""
    quoter: Quoter = resolve_name(KINDS[changes[0].kind].quoter)
    try:
        found = quoter(changes, versions, side)
    except UnreadableError:  # as where the page is gone
        return Found([Excerpt()] * len(changes))
    has = witness_of(changes[0], versions[side].page(), lambda: versions[side].snapshot)
    return found._replace(excerpts=[one if has(one) else Excerpt() for one in found.excerpts])
