"""Quotes in the archive. The run that opens a change records its quote; any other is made when it is asked for."""

from collections.abc import Sequence
from functools import cache, partial

from msgspec.structs import replace

from tracker.archive import evidence
from tracker.archive.store import Archive
from tracker.model.change_types import Trait, types_with
from tracker.model.changes import Change, Event, Opened, Sighting
from tracker.model.errors import DamageError
from tracker.model.findings import Version
from tracker.model.kinds import KINDS
from tracker.model.lists import group
from tracker.model.quotes import Excerpt, Quote, numbers, plain_redline
from tracker.model.runs import BACKFILL, Source
from tracker.model.snapshot import Snapshot

MOST_RECORDED = 1000  # changes of one source in one run; a sale across a whole catalogue records no quotes


def made(archive: Archive, source: Source, changes: Sequence[Change]) -> tuple[dict[str, Quote], dict[str, str]]:
    """Return one source's quotes by their changes' ids, and their texts by hash. A quoter that fails gives none."""
    from tracker.quote import quote

    quotes, texts = dict[str, Quote](), dict[str, str]()
    for some in group(changes, pages_of).values():
        pages = versions(archive, source, some)
        try:
            found, named = quote(some, pages)
        except (DamageError, OSError):
            raise
        except Exception:  # no page may keep its change from being told
            continue
        quotes |= {change.id: one for change, one in zip(some, found, strict=True)}
        texts |= named
    return quotes, texts


def versions(archive: Archive, source: Source, changes: Sequence[Change]) -> tuple[Version, Version]:
    """A catalogue is quoted from its bytes alone, and the later ones may be stored as what differs from the earlier."""
    from tracker.quote.witness import is_row

    first, by_rows = changes[0], KINDS[source.kind].products and all(map(is_row, changes))
    old, new = (Snapshot({}) if by_rows else archive.snapshot(source, s.snapshot) for s in (first.before, first.after))
    before = cache(partial(archive.page, source.vendor, first.before))
    return Version(old, before), Version(new, cache(lambda: archive.page(source.vendor, first.after, before().body)))


def recorded(archive: Archive, source: Source, events: tuple[Event, ...]) -> tuple[Event, ...]:
    """Return a step's events with a quote in each change that they open, and store the texts that those name."""
    opened = [event.change for event in events if isinstance(event, Opened)]
    if not 0 < len(opened) <= MOST_RECORDED:
        return events
    quotes, texts = made(archive, source, opened)
    for hash, text in texts.items():
        evidence.write(archive.text_path(source.vendor, hash), text.encode(), None, None)
    return tuple(
        Opened(replace(event.change, quote=quotes[event.change.id]))
        if isinstance(event, Opened) and event.change.id in quotes
        else event
        for event in events
    )


def pages_of(change: Change) -> tuple[str, Sighting, Sighting]:
    return change.source, change.before, change.after


def could_show(held: Change, change: Change) -> bool:
    gone = held.status == "reverted" and held.history[-1].time <= change.before.time and not held.backfilled
    return held.first_seen <= change.first_seen and not gone


def scope(change: Change) -> tuple[str, str]:
    """Name the changes whose amounts may stand on one line: those of a page, or of one row of a listing."""
    return change.source.removesuffix(BACKFILL), change.item if KINDS[change.kind].listing else ""


class Quotes:
    """The quotes of an archive's changes, which must include the held ones."""

    def __init__(self, archive: Archive, changes: Sequence[Change]) -> None:
        self.archive = archive
        self.unquoted = group((change for change in changes if not change.quote), pages_of)
        self.withheld = group((change for change in changes if not change.public), scope)
        self.quotes: dict[str, Quote] = {}
        self.texts: dict[str, str] = {}

    def whole(self, change: Change) -> Quote:
        """Return a quote as the operator may see it."""
        if change.quote:
            return change.quote
        if alike := self.unquoted.pop(pages_of(change), None):
            quotes, texts = made(self.archive, self.archive.state().sources[change.source].source, alike)
            self.quotes |= quotes
            self.texts |= texts
        return self.quotes.get(change.id, Quote(Excerpt(), Excerpt()))

    def public(self, change: Change) -> Quote:
        """Return a quote with an ellipsis for any held number on its lines, unless the change itself states that."""
        held = (one for one in self.withheld.get(scope(change), ()) if could_show(one, change))
        if hidden := {number for one in held for number in numbers(one.new) - numbers(one.old)}:
            return self.whole(change).without(hidden - numbers([change.old, change.new, change.summary]))
        return self.whole(change)

    def for_review(self, change: Change) -> list[str]:
        """Return what a change's pages said, for the operator who must decide on it."""
        if change.type in types_with(Trait.REDLINE):
            return [plain_redline(edit["redline"]) for edit in change.detail]
        return self.whole(change).in_plain_text() or ["no line of either page could be quoted"]

    def text(self, vendor: str, hash: str) -> str:
        return self.texts.get(hash) or evidence.read(self.archive.text_path(vendor, hash)).decode()
