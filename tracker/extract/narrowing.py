"""Records without the fields that `ignore_fields` and `only_fields` leave out, which must be stored nowhere.

So their evidence is not the file as it came, but the records written out again. Its content type says which fields
it can have, by their hashes, since it cannot stand for the file under settings that ask for others.
"""

import csv
import io
import re

from msgspec.structs import replace

from tracker.model.items import Record
from tracker.model.reading import Options, Page, UnreadableError
from tracker.model.value import canonical, sha256

FIELDS_STATED = re.compile(r"; (only|without)-fields=([0-9a-f.]*)$")
QUOTED_ROW = re.compile(r"(?:; line \d+ has|(?<=with named fields)): .*", re.DOTALL)  # as two refusals end


def narrows(options: Options) -> bool:
    return bool(options.only_fields or options.ignore_fields)


def is_kept(field: str, options: Options) -> bool:
    chosen = field in options.only_fields or not options.only_fields
    return field in options.key or (chosen and field not in options.ignore_fields)


def narrowed(record: Record, options: Options) -> Record:
    return {field: value for field, value in record.items() if is_kept(field, options)} if narrows(options) else record


def without_values(refusal: str, options: Options) -> str:
    return QUOTED_ROW.sub("", refusal) if narrows(options) else refusal


def evidence_for(records: list[Record], delimiter: str, page: Page, options: Options) -> Page:
    """Write narrowed records in the form that they came in, so that they read the same again. JSON has no delimiter."""
    if delimiter:
        text = io.StringIO()
        columns = list(records[0] if records else options.key)
        writer = csv.DictWriter(text, columns, delimiter=delimiter, quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(records)
        body, media = text.getvalue().encode(), "text/csv"
    else:
        body, media = b"[" + b",\n".join(map(canonical, records)) + b"]", "application/json"
    rule, hashes = field_rule(options)
    return replace(page, body=body, content_type=f"{media}; {rule}-fields={'.'.join(sorted(hashes))}")


def field_rule(options: Options) -> tuple[str, set[str]]:
    """Return "only" and the fields that are kept, or "without" and those that are not."""
    only = bool(options.only_fields)
    named = (*options.key, *options.only_fields, *options.ignore_fields)
    fields = (field for field in named if is_kept(field, options) == only)
    return "only" if only else "without", {sha256(field.encode())[:8] for field in fields}


def check_evidence(page: Page, options: Options) -> None:
    """Refuse evidence that lacks a field which is now compared. The field would seem new in every record."""
    if not (stated := FIELDS_STATED.search(page.content_type)):
        return
    stored = set(filter(None, stated[2].split(".")))
    rule, fields = field_rule(options)
    if stated[1] == "only":
        enough = rule == "only" and fields <= stored
    else:
        enough = fields.isdisjoint(stored) if rule == "only" else stored <= fields
    if not enough:
        raise UnreadableError("this evidence was stored without some of the fields that are now compared")
