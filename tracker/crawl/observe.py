"""One visit → its observation, with the snapshots and evidence that it names stored."""

from collections.abc import Callable

from msgspec.structs import replace

from tracker.archive import evidence, snapshots
from tracker.archive.store import Archive
from tracker.config.secrets import source_secrets
from tracker.config.settings import Settings
from tracker.crawl.tasks import Task, Visit
from tracker.crawl.worker import encoded
from tracker.detect.given import reported
from tracker.model.changes import Sighting
from tracker.model.fetching import Failure
from tracker.model.items import Items
from tracker.model.kinds import KindName
from tracker.model.reading import Options, Page, Reading
from tracker.model.runs import Observation, Source
from tracker.model.state import Memory
from tracker.model.value import sha256

Reader = Callable[[KindName, Page, Options, str | None], Reading]  # it returns the reading encoded
NOTHING = encoded(Reading())
MOST_NOTES = 20


class Observer:
    def __init__(self, archive: Archive, task: Task, memory: Memory, reader: Reader) -> None:
        self.archive, self.task, self.memory, self.reader = archive, task, memory, reader
        self.source, self.last = task.source, memory.last

    def observe(self, visit: Visit, blank: Observation) -> Observation:
        page = visit.page
        seen = replace(blank, url=page.url, status=page.status, body=visit.body, fetches=visit.fetches)
        if isinstance(page, Failure):
            failed = replace(seen, reason=page.reason, retry_at=page.retry_at)
            return self.vanished(failed) if visit.gone else replace(failed, outcome=page.outcome)
        seen = self.fresh(visit.reading, page, seen) if visit.reading else self.repeated(seen)
        seen = replace(seen, retry_at=page.retry_at)
        if seen.sighting is None:
            return seen  # without validators, so that a later 304 cannot pass for a good reading
        other = visit.dissent
        if other and other.reading and isinstance(other.page, Page):
            reading = self.settled(other.reading)
            if reading.snapshot and bool(reading.refusal) == (seen.outcome == "refused"):
                seen = replace(seen, dissent=self.sight(reading, other.page, seen))
        if seen.dissent or self.memory.testing:
            return replace(seen, etag=None, modified=None)  # a 304 would hide the other price
        return seen if page.status == 304 else replace(seen, etag=page.etag, modified=page.modified)

    def fresh(self, reading: Reading, page: Page, seen: Observation) -> Observation:
        if reading.evidence:  # from the hash of the whole, what was left out could be guessed
            seen = replace(seen, body=sha256(reading.evidence.body))
        if reading.dated:
            seen = replace(seen, body=None)  # so that equal bytes are read again
        seen, reading = replace(seen, markup=reading.markup), self.settled(reading)
        if reading.refusal:
            where = f" (redirected to {page.url})" if page.url != self.source.url else ""
            seen = replace(seen, outcome="refused", reason=f"{reading.refusal}{where}", complete=not reading.snapshot)
        else:
            seen = replace(seen, outcome="read", complete=reading.complete, catalogue=reading.catalogue)
        if reading.snapshot is None:
            return seen
        seen = replace(seen, open_row=reading.open_row, notes=reading.notes[:MOST_NOTES], rereads=self.rereads(reading))
        return replace(seen, sighting=self.sight(reading, page, seen))

    def repeated(self, seen: Observation) -> Observation:
        """The bytes or the markup are those of the previous observation, so its reading, or its refusal, stands."""
        previous = self.task.previous or seen
        again = replace(
            previous, time=seen.time, url=seen.url, status=seen.status, body=seen.body, fetches=seen.fetches
        )
        if previous.sighting is None:
            return again
        sighting = replace(previous.sighting, time=seen.time)
        again = again if previous.outcome == "refused" else replace(again, outcome="read", reason="")
        return replace(again, sighting=sighting, dissent=None, rereads={})

    def vanished(self, failed: Observation) -> Observation:
        """A page that is gone has an empty snapshot, which `step` is slow to believe."""
        gone = replace(failed, outcome="gone", rereads=self.rereads(NOTHING))
        return replace(gone, sighting=self.sight(NOTHING, Page(b"", failed.url), gone))

    def settled(self, reading: Reading) -> Reading:
        if not (reading.refusal and reading.snapshot):
            return reading
        return settled(reading, reported(self.source, self.memory, self.archive.past(self.source)).items, self.source)

    def sight(self, reading: Reading, page: Page, seen: Observation) -> Sighting:
        """Return a sighting, with the evidence already stored for its snapshot or else with these bytes."""
        vendor, snapshot, page = self.source.vendor, reading.snapshot or "", reading.evidence or page

        def reusable(earlier: Sighting) -> bool:
            """Older evidence may hold fields that are left out now, and must not be cited or built on again."""
            return reading.evidence is None or earlier.content_type == page.content_type

        known = self.memory.sightings if self.memory.rules == self.task.rules else filter(None, [self.last])
        for earlier in () if self.source.backfilled else filter(reusable, known):
            if seen.rereads.get(earlier.snapshot, earlier.snapshot) == snapshot:
                return replace(earlier, time=seen.time, snapshot=snapshot)
        self.store_snapshot(reading)
        body, base = sha256(page.body), None
        if self.last and reading.catalogue and reusable(self.last):
            base = self.archive.evidence_path(vendor, self.last.evidence)
        evidence.write(self.archive.evidence_path(vendor, body), page.body, reading.packed, base)
        return Sighting(seen.time, snapshot, body, seen.time, page.url, page.content_type)

    def store_snapshot(self, reading: Reading) -> None:
        vendor = self.source.vendor
        base = self.archive.snapshot_path(vendor, self.last.snapshot) if self.last and reading.catalogue else None
        snapshots.write(self.archive.snapshot_path(vendor, reading.snapshot or ""), reading.data, base)

    def rereads(self, reading: Reading) -> dict[str, str | None]:
        """Read the evidence of the reported facts under today's rules, if these are new or a difference is coming.

        The second case catches a library that now parses differently. Catalogues are too costly to read twice for it,
        and their held facts may come from any number of versions: where the last reads as it did, those stand too.
        """
        last, new_rules = self.last, self.memory.rules != self.task.rules
        if last is None or not (new_rules or (reading.snapshot != last.snapshot and not reading.catalogue)):
            return {}
        rereads = {last.snapshot: self.reread(last)}
        if not (reading.catalogue and rereads[last.snapshot] == last.snapshot):
            older = {held.seen.snapshot: held.seen for held in self.memory.held.values()}
            rereads |= {hash: self.reread(seen) for hash, seen in older.items() if hash != last.snapshot}
        return {old: new for old, new in rereads.items() if new_rules or new != old}

    def reread(self, old: Sighting) -> str | None:
        reading = read_again(self.archive, self.source, old, self.task.settings.options, self.read_masked)
        if reading.snapshot and reading.snapshot != old.snapshot:
            self.store_snapshot(reading)
        return reading.snapshot

    def read_masked(self, kind: KindName, page: Page, options: Options, known: str | None) -> Reading:
        """Old evidence may show a secret that is masked today, and the masking must not look like a change."""
        if source_secrets(self.task.settings):
            from tracker.fetch.secrets import Secrets

            secrets = Secrets(Settings())
            secrets.admit(self.task.settings)
            page = secrets.mask_page(page)
        return self.reader(kind, page, options, known)


def read_again(archive: Archive, source: Source, old: Sighting, options: Options, reader: Reader) -> Reading:
    """Return what today's rules make of a sighting's evidence. It has no snapshot if they refuse it."""
    page = archive.page(source.vendor, old)
    if not page.body:  # a page that was gone has no bytes to read
        return Reading(snapshot=old.snapshot)
    reading = reader(source.kind, page, options, old.snapshot)
    if reading.refusal is None:
        return reading
    known = archive.snapshot(source, old.snapshot).items
    reading = settled(reading, known, source)
    return Reading(refusal=reading.refusal) if reading.refusal and known else reading


def settled(refused: Reading, known: Items, source: Source) -> Reading:
    """Lift a refusal that does not hold for this source. One that does keeps no items, but its prices are watched."""
    if not refused.counts(known, source.policy):
        watched = refused.rates or refused.lines
        return encoded(replace(refused, items={})) if watched else Reading(refusal=refused.refusal)
    return encoded(replace(refused, refusal=None, items=refused.items if known else {}))
