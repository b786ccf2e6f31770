"""Destinations and alert rules. A rule that could never match would fail in silence, so it is refused."""

from collections.abc import Iterable, Sequence

from msgspec import convert

from tracker.config.document import each
from tracker.config.reader import Entry
from tracker.config.settings import AlertRule, VendorSettings
from tracker.config.values import nearest
from tracker.model.text import fold

WAYS = ("console", "log", "apprise", "webhook")


def check_destination(entry: Entry) -> None:
    if sum(bool(entry.get(way)) for way in WAYS) != 1:
        raise entry.mistake("", f"a destination sets exactly one of {', '.join(WAYS)}")
    if "webhook" in entry and "secret" not in entry:
        raise entry.mistake("webhook", "needs `secret: env:NAME`, which signs each delivery")
    if "secret" in entry and "webhook" not in entry:
        raise entry.mistake("secret", "only a webhook takes it")


def check_amounts(entry: Entry) -> None:
    if "currency" in entry and "below" not in entry:
        raise entry.mistake("currency", "is the currency of `below`, which is not set")
    if "unit" in entry and "below" not in entry and "quantity" not in entry:
        raise entry.mistake("unit", "is the unit of `below` or `quantity`, and neither is set")
    if "quantity" in entry and "unit" not in entry:
        raise entry.mistake("quantity", "needs the `unit` that it counts, such as GB or 1M tokens")
    if "quantity" in entry and "seats" in entry:
        raise entry.mistake("quantity", "a rule gives seats or a quantity; write one rule for each")


def read_alerts(
    entries: Sequence[Entry], destinations: Iterable[str], vendors: Sequence[VendorSettings]
) -> tuple[AlertRule, ...]:
    if not entries:
        return ()
    # For each key that refers to something else: what may be written, and what it stands for.
    known = {
        "to": {fold(name): name for name in destinations},
        "vendors": {fold(vendor.name): vendor.id for vendor in vendors} | {vendor.id: vendor.id for vendor in vendors},
        "categories": {fold(vendor.category): vendor.category for vendor in vendors},
    }
    names: set[str] = set()

    def read(entry: Entry) -> AlertRule:
        if entry["name"] in names:
            raise entry.mistake("name", f"another alert is named {entry['name']}")
        names.add(entry["name"])
        check_amounts(entry)
        if entry.get("undercut") and not any(vendor.mine for vendor in vendors):
            raise entry.mistake("undercut", "needs a vendor with `mine: true`")
        return convert(entry | {key: resolve(entry, key, known[key]) for key in known if key in entry}, AlertRule)

    return tuple(each(read, entries))


def resolve(entry: Entry, key: str, known: dict[str, str]) -> tuple[str, ...]:
    for name in entry[key]:
        if fold(name) not in known:
            # An address in place of a destination's name would be a secret.
            what = "destination of that name" if key == "to" else name
            raise entry.mistake(key, f"there is no {what} in this file; {nearest(name, known.values())}")
    return tuple(dict.fromkeys(known[fold(name)] for name in entry[key]))
