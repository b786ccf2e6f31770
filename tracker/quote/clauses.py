"""The clauses of a terms change, as each version of the document has them."""

from collections.abc import Sequence
from typing import Any

from tracker.model.changes import Change
from tracker.model.findings import Version
from tracker.model.items import Document
from tracker.model.quotes import CUT, Excerpt
from tracker.quote import Found
from tracker.quote.witness import squeezed, witness_of

MOST_CLAUSES = 10  # the gravest; a change's `detail` has them all
OWN_MARK = ("removed", "added")  # of each side


def quote_clauses(changes: Sequence[Change], versions: tuple[Version, Version], side: int) -> Found:
    """A clause that was put together from far parts of the page, as from a table, is left to the redline."""
    snapshot = versions[side].snapshot
    document, has = snapshot.items["document"], witness_of(changes[0], versions[side].page(), lambda: snapshot)
    found = []
    for change in changes:
        edits = (change.detail or ())[:MOST_CLAUSES]
        placed = zip(edits, places(document, edits, side), strict=True)
        quoted = (Excerpt((wording(edit, side),), at) for edit, at in placed if at is not None)
        kept = list(filter(has, quoted))
        found.append(Excerpt(tuple(one.lines[0] for one in kept), kept[0].at if kept else 0))
    return Found(found, marked=True)


def wording(edit: dict[str, Any], side: int) -> str:
    """Return one side of a clause's redline, or nothing where that side lacks the clause."""
    if edit["edit"] == OWN_MARK[1 - side]:
        return ""
    runs = (
        text if mark == "same" else CUT + text + CUT for mark, text in edit["redline"] if mark != OWN_MARK[1 - side]
    )
    return "".join(runs).replace(CUT * 2, "").removesuffix(CUT)


def places(document: Document, edits: Sequence[dict[str, Any]], side: int) -> list[int | None]:
    """Return the number of each edit's clause in one version, if it is there."""
    clauses = [(clause.heading, squeezed(clause.text)) for clause in document.clauses]

    def place(edit: dict[str, Any]) -> int | None:
        wanted = max(map(squeezed, wording(edit, side).replace(CUT, "").split("…")), key=len)
        fits = [at for at, (_, text) in enumerate(clauses) if wanted and (wanted[:60] in text or wanted[-60:] in text)]
        return max(fits, key=lambda at: (wanted in clauses[at][1], clauses[at][0] == edit["heading"]), default=None)

    return [place(edit) for edit in edits]
