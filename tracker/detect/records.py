"""Records: the public `diff`, and the same comparison as findings."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from operator import ne
from typing import Any

from msgspec.structs import replace

from tracker.detect.keyed import keyed_diff
from tracker.detect.listings import is_most
from tracker.detect.spellings import is_pointed, regrouped, respelled
from tracker.model.findings import Comparison, Fact, Finding, Sides
from tracker.model.items import Items
from tracker.model.kinds import KINDS, Policy
from tracker.model.records import blank, check_fields, index
from tracker.model.text import count, shorten, tidy
from tracker.model.value import Value

Record = Mapping[str, Any]
Fields = str | Iterable[str]
DELTAS_IN_SUMMARY = 3
VALUE_LENGTH = 60  # characters of a value in a summary
NOTHING = re.compile(r"|none|false|no|0(?:[.,]0+)?|out.?of.?stock|sold.?out|unavailable", re.I)


class Delta(Value, frozen=True, gc=False):
    """One field's two values. A field that is absent counts as None."""

    field: str
    old: Any
    new: Any


class ChangedRecord(Value, frozen=True):
    key: Any  # the key field's value, or a tuple where there are several
    deltas: list[Delta]  # by field name
    old: Record
    new: Record


class Diff(Value, frozen=True):
    """Each list is in the order of the keys. A Diff is true if anything differs."""

    added: list[Record]
    removed: list[Record]
    changed: list[ChangedRecord]
    unchanged: int

    def summary(self) -> dict[str, int]:
        lists: dict[str, Sized] = {"added": self.added, "removed": self.removed, "changed": self.changed}
        return {name: len(entries) for name, entries in lists.items()} | {"unchanged": self.unchanged}

    def __bool__(self) -> bool:
        return bool(self.added or self.removed or self.changed)


def diff(
    previous: Iterable[Record],
    current: Iterable[Record],
    key: Fields,
    *,
    ignore_fields: Fields = (),
    only_fields: Fields = (),
) -> Diff:
    """Compare two lists of records by `key`, which is one field or several. Order never matters.

    Fields in `ignore_fields` are not compared; with `only_fields`, no others are. A missing or duplicate key raises
    RecordError, a ValueError that names the row, counting from 1.
    """
    key, ignored, only = field_names(key), field_names(ignore_fields), field_names(only_fields)
    before, after = list(previous), list(current)
    old = index(before, key, lambda position: f"row {position + 1} of previous")
    new = index(after, key, lambda position: f"row {position + 1} of current")
    check_fields(only, before, after)
    keys = keyed_diff(old, new, may_differ(ignored, only))
    changed = [
        ChangedRecord(key, found, old[key], new[key])
        for key in in_order(keys.changed)
        if (found := deltas(old[key], new[key], ignored, only))
    ]
    return Diff(
        added=[new[key] for key in in_order(keys.added)],
        removed=[old[key] for key in in_order(keys.removed)],
        changed=changed,
        unchanged=len(new) - len(keys.added) - len(changed),
    )


def field_names(fields: Fields) -> tuple[str, ...]:
    return (fields,) if isinstance(fields, str) else tuple(fields)


def may_differ(ignored: Sequence[str], only: Sequence[str]) -> Callable[[Record, Record], bool]:
    """Return a quick test that spares most records the comparison field by field."""
    if only:
        return lambda old, new: [*map(old.get, only)] != [*map(new.get, only)]
    mask = dict.fromkeys(ignored)
    return (lambda old, new: {**old, **mask} != {**new, **mask}) if mask else ne


def in_order(keys: list[Any]) -> list[Any]:
    try:
        return sorted(keys)
    except TypeError:  # numbers among texts
        return sorted(keys, key=repr)


def deltas(old: Record, new: Record, ignored: Sequence[str] = (), only: Sequence[str] = ()) -> list[Delta]:
    fields = [
        field
        for field in set(only) or {*old, *new}
        if field not in ignored and old.get(field) != new.get(field) and not same(old.get(field), new.get(field))
    ]
    return [Delta(field, old.get(field), new.get(field)) for field in in_order(fields)]


def same(old: object, new: object) -> bool:
    """Compare as `==` does, except that None, NaN and an absent field are equal, at any depth."""
    if isinstance(old, dict) and isinstance(new, dict):
        return not deltas(old, new)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(same, old, new))
    return old == new or (blank(old) and blank(new))


def compare(old: Items, new: Items, policy: Policy = KINDS["records"].policy) -> Comparison:
    keys = keyed_diff(old, new)
    added = {key.removesuffix(".0"): key for key in keys.added}  # a data frame writes the id 7 as 7.0
    if respelt := {key: added[bare] for key in keys.removed if (bare := key.removesuffix(".0")) in added}:
        old = {respelt.get(key, key): record for key, record in old.items()}
        keys = keyed_diff(old, new)
    findings = [
        Finding("record_added", "minor", key, f"added {key}", (Fact(key),), new=new[key], urgent=True)
        for key in sorted(keys.added)
    ]
    findings += [
        record_changed(key, old[key], found)
        for key in sorted(keys.changed)
        if (found := real_deltas(old[key], new[key]))
    ]
    findings += [
        Finding("record_removed", "minor", key, f"removed {key}", (Fact(key, value=old[key]),), old=old[key])
        for key in sorted(keys.removed)
    ]
    return Comparison(tuple(findings), doubt=doubt(findings, old, new))


def doubt(findings: list[Finding], old: Items, new: Items) -> str | None:
    """A scraper that breaks gives no records, or few, or most of them with nothing in some field."""
    if old and not new:
        return f"the list is empty, and it had {count(len(old), 'record')}"
    lost = sum(map(is_loss, findings)) if is_most(len(findings), len(old)) else 0
    return f"{lost:,} of {len(old):,} records are gone or emptied at once" if is_most(lost, len(old)) else None


def is_loss(finding: Finding) -> bool:
    if finding.type != "record_changed":
        return finding.type == "record_removed"
    emptied = (field for field, value in finding.new.items() if NOTHING.fullmatch(str(value)))
    return any(not NOTHING.fullmatch(str(finding.old[field])) for field in emptied)


def check_thousands(comparison: Comparison, sides: Sides) -> Comparison:
    """A spreadsheet that separates by semicolons has the comma for decimals, so its 1.200 may be 1200."""
    if not (sides.old.context or sides.new.context):
        return comparison
    findings = []
    for one in comparison.findings:
        if one.type != "record_changed" or not any(map(is_pointed, (*one.old.values(), *one.new.values()))):
            findings.append(one)
        elif found := [delta for delta in deltas(one.old, one.new) if not regrouped(delta.old, delta.new)]:
            findings.append(record_changed(one.item, one.facts[0].value, found))
    return replace(comparison, findings=tuple(findings))


def real_deltas(old: Record, new: Record) -> list[Delta]:
    return [delta for delta in deltas(old, new) if not respelled(delta.old, delta.new)]


def record_changed(key: str, old: Record, found: list[Delta]) -> Finding:
    shown = [f"{tidy(delta.field)} from {show(delta.old)} to {show(delta.new)}" for delta in found[:DELTAS_IN_SUMMARY]]
    if len(found) > len(shown):
        shown.append(f"and {count(len(found) - len(shown), 'more field')}")
    return Finding(
        "record_changed",
        "minor",
        key,
        f"changed {key}: {', '.join(shown)}",
        (Fact(key, value=old),),
        old={delta.field: delta.old for delta in found},
        new={delta.field: delta.new for delta in found},
        urgent=True,
    )


def show(value: object) -> str:
    if value in (None, ""):
        return "nothing"
    return shorten(tidy(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)), VALUE_LENGTH)
