"""A change's fields in a catalogue or a file of records, as its row spells them."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

from tracker.extract.records import KEY_JOINT
from tracker.extract.table import HEADER_WITHIN, find_header, split_rows
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change
from tracker.model.findings import Version
from tracker.model.kinds import KINDS
from tracker.model.quotes import Excerpt, numbers
from tracker.model.reading import Page, UnreadableError
from tracker.model.text import fold, tidy
from tracker.model.value import canonical
from tracker.quote import Found
from tracker.quote.witness import rows_of

Fields = list[tuple[str, str]]

LARGEST_WHOLE = 100_000  # characters; the text of a larger file has only the quoted rows
MOST_FIELDS = 8
LONGEST_VALUE = 300
UNLISTED = types_with(Trait.DEBUT | Trait.RETURN), types_with(Trait.REMOVAL)  # offers, before and after
XML_FIELD = re.compile(
    r"<([\w:.-]+)(?:\s[^<>]*)?(?<!/)>(?:\s*<!\[CDATA\[(.*?)\]\]>\s*|([^<]*)|(.{1,2000}?))</\1>", re.S
)
JSON_FIELD = re.compile(r'("(?>(?:[^"\\]|\\.)*)")(?:\s*:\s*("(?>(?:[^"\\]|\\.)*)"|[\w.+-]+|\[[^][{}]*+\]))?')
# The names of a catalogue's fields.
ID = re.compile(r"(?i)(?:\b|_)id$")
TITLE = re.compile(r"(?i)title$|^(?:product[ _-])?name$")
AMOUNT = re.compile(r"(?i)price|shipping")


def json_fields(text: str) -> Fields:
    """Return the names and plain values in any part of a JSON text, however deep they stand."""
    return [(unquoted(name), unquoted(value)) for name, value in JSON_FIELD.findall(text) if value]


def xml_fields(row: str, outer: str = "") -> Fields:
    """A field within another has both names, so that the price of shipping is not taken for the offer's."""
    own = re.split(r"<(?:item|entry)\b", row)[-1]  # the first row opens with the feed's own title
    fields: Fields = []
    for name, data, text, inner in XML_FIELD.findall(own):
        fields += xml_fields(inner, f"{outer}{name} ") if inner else [(outer + name, tidy(data or html.unescape(text)))]
    return fields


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
    items, own_data = versions[side].snapshot.items, KINDS[changes[0].kind].own_data
    rows, whole = taken_apart(versions[side].page(), versions[1 - side].page())
    if own_data:  # evidence of format 1 has the fields that `ignore_fields` keeps private, and its snapshot has not
        rows = only(names_in(items), rows)
    having: dict[str, dict[int, Fields]] = defaultdict(dict)  # the rows, by each value that may be a key
    for at, fields in rows.items():
        for name, value in fields:
            if own_data or ID.search(name):
                having[value][at] = fields
    found = []
    for change in changes:
        fitting = having[change.item] or having[change.item.split(KEY_JOINT)[0]]
        listed = change.item in items if own_data else change.type not in UNLISTED[side]
        found.append(excerpt(change, side, items.get(change.item), fitting) if listed else Excerpt())
    return Found(found, as_text(rows, rows if whole else [one.at for one in found if one.lines]), not whole)


def taken_apart(page: Page, other: Page) -> tuple[dict[int, Fields], bool]:
    """Return a file's rows by number, and whether that is all. Of a large file, those that the other lacks will do."""
    if not (rows := rows_of(page)):
        raise UnreadableError("the file is empty")
    whole, split = sum(map(len, rows)) <= LARGEST_WHOLE, splitter(rows)
    same = set() if whole else set(rows_of(other))
    return {at: split(row) for at, row in enumerate(rows) if row not in same}, whole


def only(names: set[str], rows: dict[int, Fields]) -> dict[int, Fields]:
    return {at: [(name, value) for name, value in fields if fold(name) in names] for at, fields in rows.items()}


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
