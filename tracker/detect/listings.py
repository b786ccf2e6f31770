"""Feeds and files that look broken rather than changed. As with any doubt, they are believed if that lasts."""

from decimal import Decimal
from typing import Any

from msgspec.structs import asdict, replace

from tracker.model.findings import Comparison, Sides

FEWEST_LOSSES = 4  # a short list loses half of its rows in the ordinary way
CUT_SHORT = "the file seems to stop inside its last row, and came without a Content-Length"


def is_most(lost: int, total: int) -> bool:
    return lost >= FEWEST_LOSSES and 2 * lost >= total


def check_ending(comparison: Comparison, sides: Sides) -> Comparison:
    """Mistrust a table's open row: its last, where neither a line break nor the server says that it is whole."""
    (first, key), last, new = sides.open_rows, sides.last.items, sides.new.items
    if not key and is_cut(last.get(first), new.get(first)):  # it was the baseline that stopped short
        kept = (finding for finding in comparison.findings if finding.item != first and finding.item in last)
        return replace(comparison, findings=tuple(kept))
    if not (key and comparison.findings):
        return comparison
    longer_keys = (last[other] for other in last if other.startswith(key) and other not in new)
    cut = is_cut(new.get(key), last.get(key) or next(longer_keys, None))
    findings = tuple(replace(one, urgent=False) if one.item == key else one for one in comparison.findings)
    return replace(comparison, findings=findings, doubt=CUT_SHORT if cut else comparison.doubt)


def is_cut(row: Any, whole: Any) -> bool:
    """Say whether any value of a record or an offer is missing, or only the start of what the other one has."""
    if not (row and whole):
        return False
    ours, theirs = (each if isinstance(each, dict) else asdict(each) for each in (row, whole))
    pairs = ((written(ours.get(field)), written(value)) for field, value in theirs.items())
    return any(part != full and full.startswith(part) for part, full in pairs)


def written(value: object) -> str:
    return f"{value.normalize():f}" if isinstance(value, Decimal) else str(value or "")
