"""Rows as CSV, in which no cell can run as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal

from tracker.model.text import tidy
from tracker.publish.wording import iso

# Spreadsheets set to Japanese or Chinese also start a formula at the full-width forms.
FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
NUMBERS = (int, float, Decimal)
BOM = "\ufeff"  # without it, Excel reads a file as the local code page


def cell(value: object) -> object:
    """Return a value fit for a cell. Numbers stay numbers, so -25 is not mistaken for text."""
    if isinstance(value, str):
        return text_cell(value)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, datetime):
        return iso(value)
    return value if value is None or isinstance(value, NUMBERS) else text_cell(str(value))


def text_cell(value: str) -> str:
    text = tidy(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return CSV with all text quoted."""
    buffer = io.StringIO()
    writer = csv.writer(buffer, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(cell, row) for row in rows)
    return buffer.getvalue()


def csv_file(header: Sequence[str], rows: Iterable[Iterable[object]]) -> bytes:
    """Return CSV for a download that people open in a spreadsheet."""
    return (BOM + csv_text(header, rows)).encode()
