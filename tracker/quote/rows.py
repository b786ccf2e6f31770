"""A change's fields in a catalogue or a file of records, as its row spells them."""

import html
import json
import re
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

from tracker.extract.records import KEY_JOINT
from tracker.extract.table import HEADER_WITHIN, find_header, split_rows
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change
from tracker.model.findings import Version
from tracker.model.kinds import KINDS
from tracker.model.lists import group
from tracker.model.quotes import Excerpt, numbers
from tracker.model.text import fold, tidy
from tracker.model.value import canonical
from tracker.quote import Found
from tracker.quote.witness import rows_of

Fields = list[tuple[str, str]]

LARGEST_WHOLE = 100_000  # characters; the text of a larger file has only the quoted rows
MOST_FIELDS = 8
LONGEST_VALUE = 300
XML_FIELD = re.compile(r"<([\w:.-]+)[^<>]*>(?:\s*<!\[CDATA\[(.*?)\]\]>\s*|([^<]*))</\1>", re.S)
JSON_FIELD = re.compile(r'("(?:[^"\\]|\\.)*+")(?:\s*:\s*("(?:[^"\\]|\\.)*+"|[\w.+-]+|\[[^][{}]*+\]))?')
# The names of a catalogue's fields.
ID = re.compile(r"(?i)(?:\b|_)id$")
TITLE = re.compile(r"(?i)title$|^(?:product[ _-])?name$")
AMOUNT = re.compile(r"(?i)price|shipping")


def json_fields(text: str) -> Fields:
    """Return the names and plain values in any part of a JSON text, however deep they stand."""
    return [(unquoted(name), unquoted(value)) for name, value in JSON_FIELD.findall(text) if value]


def xml_fields(row: str) -> Fields:
    own = re.split(r"<(?:item|entry)\b", row)[-1]  # the first row opens with the feed's own title
    return [(name, tidy(data or html.unescape(text))) for name, data, text in XML_FIELD.findall(own)]


def unquoted(value: str) -> str:
    try:
        return tidy(json.loads(value, strict=False) if value.startswith('"') else value)
    except ValueError:
        return tidy(value)


def names_in(value: object) -> set[str]:
    return {fold(name) for name in re.findall(r'"([^"]*)":', canonical(value).decode())}


def splitter(rows: tuple[str, ...]) -> Callable[[str], Fields]:
    """Return the function that takes one of these rows apart."""
    if rows[0].startswith("<"):
        return xml_fields
    if rows[0].startswith(("{", "[")) and "{" in rows[0]:
        return json_fields
    _, delimiter, header = find_header(list(rows[:HEADER_WITHIN]), (), fold)

    def table_fields(row: str) -> Fields:
        _, cells = next(split_rows(row.splitlines(keepends=True), delimiter))
        return [] if cells == header else list(zip(map(tidy, header), map(tidy, cells), strict=False))

    return table_fields


def quote_rows(changes: Sequence[Change], versions: tuple[Version, Version], side: int) -> Found:
    """Of a large file, only the rows that the other lacks are taken apart, so that a few changes cost little."""
    items, own_data = versions[side].snapshot.items, KINDS[changes[0].kind].own_data
    raw, others = rows_of(versions[side].page()), set(rows_of(versions[1 - side].page()))
    if not raw:
        return Found([Excerpt()] * len(changes))
    whole, split = sum(map(len, raw)) <= LARGEST_WHOLE, splitter(raw)
    rows = {at: split(row) for at, row in enumerate(raw) if whole or row not in others}
    if own_data:  # evidence of format 1 has the fields that `ignore_fields` keeps private, and its snapshot has not
        public = names_in(items)
        rows = {at: [field for field in fields if fold(field[0]) in public] for at, fields in rows.items()}
    keys = ((value, at) for at, fields in rows.items() for name, value in fields if own_data or ID.search(name))
    having = group(keys, itemgetter(0))
    found = [
        excerpt(
            change,
            side,
            items[change.item],
            {at: rows[at] for _, at in having[change.item.split(KEY_JOINT)[0]] + having[change.item]},
        )
        if change.item in items
        else Excerpt()
        for change in changes
    ]
    return Found(found, as_text(rows, rows if whole else [one.at for one in found if one.lines]), not whole)


def as_text(rows: dict[int, Fields], shown: Iterable[int]) -> str:
    """A row that is left out is an empty line, so that each keeps its number."""
    texts = {at: "\t" + " | ".join(f"{name}: {value}" for name, value in rows[at] if value) for at in shown if rows[at]}
    return "\n".join(texts.get(at, "") for at in range(max(texts, default=-1) + 1))


def excerpt(change: Change, side: int, item: Any, rows: dict[int, Fields]) -> Excerpt:
    """Return the fields that name an item's row, and those that the change speaks of. `rows` may be that row."""
    own_data, key = KINDS[change.kind].own_data, {change.item, *change.item.split(KEY_JOINT)}
    known = {(fold(name), value) for name, value in json_fields(canonical(item).decode())} if rows and own_data else ()
    at = max(rows, key=lambda at: sum((fold(name), value) in known for name, value in rows[at]), default=None)
    if at is None:
        return Excerpt()
    value = (change.old, change.new)[side]
    if own_data:
        said = names_in(value)
        fields = [(name, text) for name, text in rows[at] if text in key or fold(name) in said]
    else:
        fields = [field for field in rows[at] if tells_of_offer(change, value, *field)]
    lines = (f"{name}: {text}" for name, text in fields if 0 < len(text) <= LONGEST_VALUE)
    return Excerpt(tuple(islice(lines, MOST_FIELDS)), at)


def tells_of_offer(change: Change, value: Any, name: str, text: str) -> bool:
    if TITLE.search(name) or (text == change.item and ID.search(name)):
        return True
    if change.type in types_with(Trait.STOCK):
        return "availab" in name.lower()
    if isinstance(value, str):
        return value in (text, f"SKU {text}", f"GTIN {text}")
    return bool(AMOUNT.search(name) and numbers(text) & numbers(value or change.summary.rpartition(" at ")[2]))
