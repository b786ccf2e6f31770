"""JSON, JSON Lines or CSV → records by their key."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any
from unicodedata import normalize

from msgspec.structs import replace
from w3lib.encoding import http_content_type_encoding

from tracker.extract.narrowing import check_evidence, evidence_for, narrowed, narrows, without_values
from tracker.extract.table import Row, decoded_lines, delimiter_of, read_table
from tracker.model.items import Record
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.records import RecordError, check_fields, index
from tracker.model.text import count, fold
from tracker.model.value import canonical

Rows = tuple[list[Record], Callable[[int], str]]  # and the name of the row at each position
# A CSV's title may be "[Export]". JSON under a comment or a fence is still JSON, and is refused as such.
JSON_START = re.compile(r'\s*(?:(?://|#|```).*\n\s*)?(?:\{|\[\s*(?:[{\[\]"\d]|\Z))')
NOT_SPACE = re.compile(r"\S")
KEY_JOINT = " / "
TOTAL = re.compile(r"(?:grand |sub-?|gesamt|zwischen)?(?:total[se]?|totaal|sum|summe|suma|gesamt|合計|合计):?", re.I)
MAX_DEPTH = 50
TOO_DEEP = f"the JSON is nested more than {MAX_DEPTH} levels deep"


def read(page: Page, options: Options) -> Reading:
    try:
        return read_records(page, options)
    except (RecordError, UnreadableError) as error:
        return Reading(refusal=without_values(str(error), options))


def read_records(page: Page, options: Options) -> Reading:
    encoding = http_content_type_encoding(page.content_type)
    text = "".join(decoded_lines(page.body, encoding))
    if text.lstrip().startswith("<"):
        raise UnreadableError("this is a web page or XML, and records are read from JSON, JSON Lines or CSV")
    if JSON_START.match(text):
        delimiter, asides, (records, where) = "", dict[int, str](), json_rows(text, options.key)
    else:
        # A table's column names are read without regard to case, so the settings' names are too.
        names = {name: tuple(map(fold, getattr(options, name))) for name in ("key", "ignore_fields", "only_fields")}
        options = replace(options, **names)
        rows = list(read_table(page.body, options.key, encoding=encoding, open_ended=page.open_ended))
        asides = asides_in(rows, options.key)
        rows = [row for row in rows if row.line not in asides]
        records, where = [row.cells for row in rows], lambda position: f"line {rows[position].line}"
        delimiter = delimiter_of(page.body, options.key, encoding)
    check_evidence(page, options)
    items = by_key(records, options, where)
    last = next(reversed(items), "")
    return Reading(
        items,
        catalogue=True,
        open_row=last if delimiter and page.open_ended else "",
        notes=tuple(f"line {line} is {what}, and is left out" for line, what in sorted(asides.items())),
        explanation=(f"{count(len(items), 'record')} from {'CSV' if delimiter else 'JSON'}",),
        evidence=evidence_for(list(items.values()), delimiter, page, options) if narrows(options) else None,
        context={"delimiter": delimiter} if delimiter in (";", "\t") and len(items.get(last, ())) > 1 else {},
    )


def by_key(records: list[Record], options: Options, where: Callable[[int], str]) -> dict[str, Record]:
    indexed = index(records, options.key, where)
    check_fields(options.only_fields, records)
    items = {item_key(key): narrowed(record, options) for key, record in indexed.items()}
    if len(items) < len(indexed):
        spelt = [{field: item_key(record[field]) for field in options.key} for record in records]
        index(spelt, options.key, where)  # raises, naming the rows that hold 7 and "7"
    return items


def asides_in(rows: list[Row], key: Sequence[str]) -> dict[int, str]:
    """Return what each line is that holds no record."""
    footer = footer_in(rows)
    totals = totals_in([row for row in rows if row.line not in footer], key)
    return dict.fromkeys(footer, "a remark") | dict.fromkeys(totals, "a total")


def totals_in(rows: list[Row], key: Sequence[str]) -> set[int]:
    """A row called Total is a record like any other, unless it sums a column or lacks what all the others have."""
    named = {row.line: row.cells for row in rows if key and TOTAL.fullmatch(name_of(row, key[0]))}
    totals: set[int] = set()
    for name in rows[0].cells if 0 < len(named) < len(rows) else ():
        is_total = total_of([row.cells[name] for row in rows if row.line not in named])
        totals.update(line for line, cells in named.items() if is_total(cells[name]))
    return totals


def name_of(row: Row, key: str) -> str:
    return row.cells[key] or next(filter(None, row.cells.values()), "")


def footer_in(rows: list[Row]) -> set[int]:
    """Return the last lines, where they hold only a phrase under a column of single words: "Exported on 2 March"."""

    def is_phrase(row: Row) -> bool:
        first, *others = row.cells.values()
        return len(first.split()) > 2 and bool(others) and not any(others)

    footer = {row.line for row in takewhile(is_phrase, reversed(rows))}
    above = rows[: -len(footer)] if footer else []
    firsts = (next(iter(row.cells.values())) for row in above)
    return footer if above and all(" " not in first or TOTAL.fullmatch(first) for first in firsts) else set()


def total_of(column: list[str]) -> Callable[[str], bool]:
    """Return a test of whether a cell is what a row of totals would have in this column."""
    from tracker.page.money import parse_amount

    total, filled = sum(parse_amount(cell) or 0 for cell in column), all(column)
    return lambda cell: 0 != total == parse_amount(cell) if cell else filled


def item_key(key: object) -> str:
    """Spell a key as one printable text that no other key shares."""
    if isinstance(key, str) and key.isascii() and is_plain(key):
        return key  # as nearly all are
    parts = (normalize("NFC", str(part)) for part in (key if isinstance(key, tuple) else (key,)))
    return KEY_JOINT.join(part if is_plain(part) else json.dumps(part) for part in parts)


def is_plain(part: str) -> bool:
    return part.isprintable() and not part.startswith('"') and KEY_JOINT not in f" {part} "


def json_rows(text: str, key: Sequence[str]) -> Rows:
    values = list(json_values(text))
    check_depth([[value for _, value in values]])
    try:
        canonical(values)
    except UnicodeEncodeError:
        raise UnreadableError(r"a text holds half of a \u surrogate pair, which cannot be stored") from None
    if len(values) > 1:
        return [value for _, value in values], lambda position: f"line {values[position][0]}"
    return record_list(values[0][1], key), lambda position: f"record {position + 1}"


def check_depth(level: list[Any]) -> None:
    for _ in range(MAX_DEPTH):
        inner = (one.values() if type(one) is dict else one for one in level)
        if not (level := [value for values in inner for value in values if type(value) in (dict, list)]):
            return
    raise UnreadableError(TOO_DEEP)


def json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Yield each value with its line: a JSON file has one, and JSON Lines one a line."""
    decoder = json.JSONDecoder(parse_float=number, parse_constant=number)
    line, counted, end = 1, 0, 0
    while start := NOT_SPACE.search(text, end):
        line += text.count("\n", counted, start.start())
        counted = start.start()
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            raise UnreadableError(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from None
        except RecursionError:
            raise UnreadableError(TOO_DEEP) from None
        except ValueError:
            raise UnreadableError("a number has thousands of digits; put it in quotes") from None
        yield line, value


def number(text: str) -> float | None:
    """Give `5.0` and `5` one spelling, and read the `NaN` that Python's own JSON writer allows as nothing."""
    value = float(text)
    if not math.isfinite(value):
        return None
    return int(value) if value.is_integer() else value


def record_list(document: Any, key: Sequence[str]) -> list[Any]:
    """Return the list itself, the one list of records that an API wraps in an object, or a lone record."""
    if isinstance(document, list):
        return document
    lists = dict(nested_lists(document))
    keyed = [path for path, rows in lists.items() if rows and isinstance(rows[0], dict) and rows[0].keys() >= set(key)]
    lone = document.keys() >= set(key)
    if lone and not keyed:
        return [document]
    if lone or len(keyed) > 1:
        places = ", ".join(["the top level"] * lone + keyed)
        raise UnreadableError(f"records with {', '.join(key)} stand in several places ({places}); give a plain list")
    if keyed or len(lists) == 1:
        return lists[(keyed or list(lists))[0]]
    raise UnreadableError(
        f"no list of records with {', '.join(key)} is in this JSON; it has: {', '.join(document):.200}"
    )


def nested_lists(document: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, list[Any]]]:
    for name, value in document.items():
        if isinstance(value, list):
            yield prefix + name, value
        elif isinstance(value, dict):
            yield from nested_lists(value, f"{prefix}{name}.")
