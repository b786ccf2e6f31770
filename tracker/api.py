"""The calls that the package exports besides `diff`: the readers, and `track`."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path

from tracker import rules
from tracker.archive.identity import describe
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.config.settings import Settings, SourceSettings, VendorSettings
from tracker.config.vendors import made_id
from tracker.crawl.record import Recorder
from tracker.detect.records import Fields, Record, field_names
from tracker.model.changes import Change
from tracker.model.items import Offer, Plan
from tracker.model.kinds import KindName, Policy
from tracker.model.rates import Rate
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.records import RecordError
from tracker.model.runs import HANDED_IN, Source
from tracker.model.text import tidy
from tracker.model.value import Value, canonical
from tracker.notify.deliver import Delivery, notify


class Tracked(Value, frozen=True):
    """What one call of `track` came to."""

    baseline: bool  # these were the first records under this name
    changes: tuple[Change, ...]  # opened, confirmed or reverted by this call
    doubt: str | None  # why the records were not believed yet
    deliveries: tuple[Delivery, ...] = ()  # what became of the alerts, at each destination


def read_plans(page: str | bytes, url: str = "", *, currency: str | None = None) -> list[Plan]:
    """Return the plans of a pricing page's HTML. `currency` says what a bare `$` means.

    Nothing is fetched. A page that is no pricing page raises UnreadableError, which says why.
    """
    return list(read("plans", page, url, currency, Policy()).items.values())


def read_rates(page: str | bytes, url: str = "", *, currency: str | None = None) -> list[Rate]:
    """Return the usage rates and add-ons of a pricing page. It works as `read_plans` does, but needs no plans."""
    return list(read("plans", page, url, currency, Policy(rates=True)).rates.values())


def read_offers(page: str | bytes, url: str = "", *, currency: str | None = None) -> list[Offer]:
    """Return the offers of a product page, its main one first, or of a catalogue. It works as `read_plans` does."""
    return list(read("offers", page, url, currency, Policy()).items.values())


def read(kind: KindName, page: str | bytes, url: str, currency: str | None, policy: Policy) -> Reading:
    # Text is already decoded, so its byte order mark must outrank any charset that it declares.
    body = page.removeprefix("\ufeff").encode("utf-8-sig") if isinstance(page, str) else page
    result = rules.read(kind, Page(body, url, time=datetime.now(UTC)), Options(currency=currency and currency.upper()))
    if not result.counts({}, policy):
        raise UnreadableError(result.refusal)
    return result


def track(
    records: Iterable[Record] | Callable[[], Iterable[Record]],
    *,
    name: str,
    key: Fields,
    ignore_fields: Fields = (),
    only_fields: Fields = (),
    folder: str | Path = ".",
    now: datetime | None = None,
) -> Tracked:
    """Archive records under `name` in the folder's `data/`, and send the alerts that its `vendors.yaml` asks for.

    The first call is a baseline. An added or changed record is confirmed at once, and a removed one by the next call.
    Records that cannot be compared raise RecordError, and leave the archive as it was.
    """
    folder, now = Path(folder), (now or datetime.now(UTC)).astimezone(UTC).replace(microsecond=0)
    settings = load(folder, optional=True)
    options = Options(
        key=field_names(key), ignore_fields=field_names(ignore_fields), only_fields=field_names(only_fields)
    )
    source = own_source(name, settings)
    page = Page(as_json(records() if callable(records) else records), source.url, "application/json")
    with Recorder(Archive(folder / "data"), now, "track") as recorder:
        recorder.routes = settings.routes
        baseline = recorder.memory(source.id).last is None
        seen = recorder.add_page(source, page, options)
        if seen.outcome not in ("read", "doubted"):
            raise RecordError(seen.reason)
    return Tracked(baseline, tuple(recorder.changes), seen.reason or None, notify(folder, settings, now))


def own_source(name: str, settings: Settings) -> Source:
    """Describe records that are handed in. Under the name of a listed vendor, they are one more of its sources."""
    if not (name := tidy(name)):
        raise RecordError("name is empty; it is what these records are known by in the archive")
    listed = next((vendor for vendor in settings.vendors if name in (vendor.id, vendor.name)), None)
    vendor = listed or VendorSettings(made_id(name), name)
    entry = SourceSettings("records", HANDED_IN + vendor.id, every=settings.crawl.every, id="python")
    return describe(f"{vendor.id}/python", vendor.id, vendor, entry)


def as_json(records: Iterable[Record]) -> bytes:
    """Return the records as JSON, which is their evidence."""
    rows = []
    for number, record in enumerate(records, 1):
        try:
            rows.append(canonical(dict(record) if isinstance(record, Mapping) else record))
        except (TypeError, ValueError) as error:
            raise RecordError(f"record {number} cannot be stored as JSON: {error}") from None
    return b"[" + b",\n".join(rows) + b"]"
