"""Checking every hash and link of the archive, and the views against the runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path

import msgspec

from tracker.archive import chain, evidence, packing, receipts, snapshots
from tracker.archive.product_ids import check_grouping
from tracker.archive.quotes import pages_of
from tracker.archive.store import Archive
from tracker.archive.views import WholeViews
from tracker.detect.facts import shows_amount, type_in
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Change, Decided, Moved, Opened, Regraded, change_id
from tracker.model.errors import DamageError
from tracker.model.kinds import KINDS
from tracker.model.lists import group
from tracker.model.money import Price
from tracker.model.runs import Run
from tracker.model.state import State
from tracker.model.value import Value, canonical, pretty

MISQUOTED = "quotes words that its evidence does not have"
MERGED = "two histories were merged; the next crawl joins them and rebuilds the views"


class Verification(Value, frozen=True, omit_defaults=False):
    heads: tuple[str, ...]
    runs: int
    snapshots: int
    evidence: int
    changes: int
    damage: list[str]
    notes: list[str]


def verify(archive: Archive, head: str | None = None) -> Verification:
    """`head` is the hash, or the start of the hash, of a run that was once cited."""
    audit = Audit(archive)
    whole = audit.check_runs()
    audit.check_files()
    if whole:
        with audit.noting_damage():
            audit.check_views()
        with audit.noting_damage():
            check_grouping(archive.root, audit.views.state)
    if head and not any(hash.startswith(head) for hash in audit.files):
        audit.damage.append(f"no run has the hash {head}: the history was rewritten, or this copy is older than it")
    state = audit.views.state
    damage = list(dict.fromkeys(audit.damage))
    return Verification(
        state.heads, state.runs, len(audit.snapshots), len(audit.evidence), state.changes, damage, audit.notes
    )


class Audit:
    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.files = chain.listing(archive.root)
        self.views = WholeViews()
        self.damage: list[str] = []
        self.notes: list[str] = []
        self.snapshots: dict[tuple[str, str], None] = {}  # (vendor, hash), in the order of first mention
        self.evidence: dict[tuple[str, str], None] = {}
        self.texts: dict[tuple[str, str], None] = {}
        self.touched: dict[str, set[str]] = {}  # run → the changes that it opened or moved
        self.cited: set[tuple[str, str]] = set()  # (source, evidence)
        self.split = lru_cache(2)(
            lambda vendor, hash: snapshots.split(snapshots.read(archive.snapshot_path(vendor, hash)))
        )

    @contextmanager
    def noting_damage(self) -> Iterator[None]:
        try:
            yield
        except DamageError as damage:
            self.damage.append(str(damage))

    def check_runs(self) -> bool:
        """Return whether all the runs could be applied."""
        links = {}
        for hash, file in self.files.items():
            with self.noting_damage():
                links[hash] = chain.read(file, chain.Link)
        listed = set(self.files.values())
        strays = [path for path in files_in(self.archive.root / "runs") if str(path) not in listed]
        self.damage += [f"{path} is forged: it is not one of the runs" for path in strays]
        if len(links) == len(self.files):
            with self.noting_damage():
                for hash, run in chain.runs(self.files, links, chain.order(links, self.files)):
                    self.check_run(hash, run, links)
                return True
        return False

    def check_run(self, hash: str, run: Run, links: dict[str, chain.Link]) -> None:
        file = self.files[hash]
        if Path(file) != packing.locate(chain.path_for(self.archive.root, run, hash)):
            self.damage.append(f"{file} is forged or was moved: its name does not give its time")
        if any(links[parent].time >= run.time for parent in run.parents):
            self.notes.append(f"{file} is dated no later than a run that it follows, so one of their clocks was wrong")
        try:
            self.views.apply(hash, run)
        except DamageError as damage:
            raise DamageError(f"{file}: {damage}") from None
        self.collect(run)
        opened = [event.change for event in run.events if isinstance(event, Opened)]
        for change in sorted(opened, key=lambda change: (change.after.snapshot, change.before.snapshot)):
            with self.noting_damage():
                if fault := self.fault_of(change, run):
                    self.damage.append(f"{file} is forged: the change {change.id} {fault}")
        self.check_quotes(file, opened)
        ids = {change.id for change in opened}
        self.touched[hash] = ids | {event.id for event in run.events if isinstance(event, Moved | Regraded | Decided)}

    def collect(self, run: Run) -> None:
        """Note the snapshots and evidence that a run names."""
        for seen in run.observations:
            vendor = seen.source.partition("/")[0]
            for sighting in filter(None, (seen.sighting, seen.dissent)):
                self.snapshots[vendor, sighting.snapshot] = self.evidence[vendor, sighting.evidence] = None
                self.cited.add((seen.source, sighting.evidence))
            self.snapshots |= {(vendor, hash): None for hash in seen.rereads.values() if hash}
        for source, rereads in run.rereads.items():
            self.snapshots |= {(source.partition("/")[0], hash): None for hash in rereads.values() if hash}

    def fault_of(self, change: Change, run: Run) -> str | None:
        if change.id != change_id(change.source, change, change.first_seen):
            return "has an id that does not follow from what it says"
        for seen in (change.before, change.after):
            if (change.vendor, seen.snapshot) not in self.snapshots or (change.source, seen.evidence) not in self.cited:
                return "cites a page that no run observed"
        if not change.before.time <= change.after.time == change.first_seen <= run.time:
            return "has dates that are out of order"
        if change.type in PRICE_MOVES:
            for price, seen in ((change.old, change.before), (change.new, change.after)):
                if not self.shows(change, seen.snapshot, price):
                    amount = price.get("amount") if isinstance(price, dict) else price
                    return f"reports {amount}, which its snapshot does not hold"
        return None

    def check_quotes(self, file: str, opened: list[Change]) -> None:
        for some in group((change for change in opened if change.quote), pages_of).values():
            with self.noting_damage():
                self.damage += [f"{file} is forged: the change {id} {MISQUOTED}" for id in self.misquoted(some)]

    def misquoted(self, changes: list[Change]) -> Iterator[str]:
        """Yield the ids of those changes, all between the same two pages, that quote words which a page lacks."""
        from tracker.quote.witness import witness_of

        first = changes[0]
        past = self.archive.past(self.views.sources[first.source].source)
        for side, seen in (("before", first.before), ("after", first.after)):
            excerpts = {change.id: getattr(change.quote, side) for change in changes}
            self.texts |= {(first.vendor, excerpt.text): None for excerpt in excerpts.values() if excerpt.text}
            has = witness_of(first, past.page(seen), partial(past.snapshot, seen.snapshot))
            yield from (id for id, excerpt in excerpts.items() if not has(excerpt))

    def shows(self, change: Change, snapshot: str, price: object) -> bool:
        """Look at one item of a listing, but at all of a page: a plan may have had another name in that snapshot."""
        section = change.section or "items"
        values = getattr(self.split(change.vendor, snapshot), section) or {}
        keys = values.keys() & {change.item} if KINDS[change.kind].listing else values.keys()
        try:
            amount = msgspec.convert(price, Price).amount
            return shows_amount(
                (msgspec.json.decode(values[key], type=type_in(change.kind, section)) for key in keys), amount
            )
        except msgspec.ValidationError:
            return False

    def check_files(self) -> None:
        """Every named file must be there. One that no run names is no damage, as long as it is what its name says."""
        archive = self.archive
        at_hand: dict[Path, bytes] = {}
        named = [archive.snapshot_path(*key) for key in self.snapshots]
        for path in dict.fromkeys([*named, *files_in(archive.root / "snapshots")]):
            with self.noting_damage():
                snapshots.read(path)
                if pretty(snapshots.read_file(path)[0]) != path.read_bytes():
                    self.damage.append(f"{path} is altered: its data is whole, but not as it was written")
        named = sorted((archive.evidence_path(*key) for key in self.evidence), key=lambda path: path.parent.name)
        for path in dict.fromkeys([*named, *files_in(archive.root / "evidence")]):
            with self.noting_damage():
                at_hand = {path.parent: evidence.read(path, at_hand.get(path.parent, b""))}
        for path in dict.fromkeys(
            [*(archive.text_path(*key) for key in self.texts), *files_in(archive.root / "texts")]
        ):
            with self.noting_damage():
                evidence.read(path)
        for path in files_in(archive.root / "receipts"):
            with self.noting_damage():
                receipts.read(path)

    def check_views(self) -> None:
        loose = {id for hash in self.unreflected_runs() for id in self.touched[hash]}
        merged = len(self.views.heads) > 1
        earlier = set() if merged or not loose else set(self.versions_of(loose))
        files = self.archive.change_files
        expected = {files.path(change.vendor, change.id): change for change in self.views.changes.values()}
        stored = files.entries()
        for path in sorted({*expected, *stored}):
            change = expected.get(path)
            if merged and loose.intersection([Path(path).stem, *(change.aliases if change else ())]):
                continue  # both branches wrote it
            if fault := fault_of_view(path, stored.get(path), change, earlier, loose):
                self.damage.append(fault)

    def versions_of(self, ids: set[str]) -> Iterator[bytes]:
        """Yield these changes as each run left them, which is what a view that lags behind may hold."""
        views = WholeViews()
        for hash, run in self.archive.runs():
            views.apply(hash, run)
            yield from (pretty(views.changes[id]) for id in ids & self.touched[hash] & views.changes.keys())

    def unreflected_runs(self) -> set[str]:
        """Check the state. Return the runs that the views may lack."""
        state, path = self.views.state, self.archive.state_path
        try:
            stored = self.archive.stored_state()
        except DamageError as damage:
            if len(state.heads) > 1:
                self.notes.append(MERGED)
                return {hash for head in state.heads for hash in self.unknown_to([head])}
            self.damage.append(f"{damage}; `tracker verify --rebuild` writes it again from the runs")
            return set(self.files)
        if stored is None:
            self.notes += [f"{path} is absent; the next run rebuilds it"] if self.files else []
            return set(self.files)
        if missing := [head for head in stored.heads if head not in self.files]:
            self.damage += [f"the run {head} is missing: {path} names it" for head in missing]
            return set(self.files)
        behind = self.unknown_to(stored.heads)
        self.check_state(stored, behind)
        return behind

    def unknown_to(self, heads: Sequence[str]) -> set[str]:
        """Return the runs that none of these follows from."""
        return {hash for hash in self.files if not any(self.views.ancestry.knows(head, hash) for head in heads)}

    def check_state(self, stored: State, behind: set[str]) -> None:
        """A killed writer leaves at most one run that the state lacks, and that run follows the state's heads."""
        if not behind and msgspec.json.decode(canonical(stored)) != msgspec.json.decode(canonical(self.views.state)):
            self.damage.append(f"{self.archive.state_path} is altered: it does not say what the runs recorded")
        for file in sorted(self.files[hash] for hash in behind):
            if len(behind) == 1 and chain.read(file, chain.Link).parents == stored.heads:
                self.notes.append(f"the views lack {file}, as after an interrupted run; the next run rebuilds them")
            else:
                self.damage.append(
                    f"{file} is forged, or was merged by hand: the views know nothing of it. "
                    "If you merged it, run `tracker verify --rebuild`"
                )


def fault_of_view(
    path: str, stored: tuple[str, bytes] | None, change: Change | None, earlier: set[bytes], loose: set[str]
) -> str | None:
    """`loose` are the changes that the views may lack, or have in one of their `earlier` versions."""
    if stored is None:
        return None if change and change.id in loose else f"{path} is missing"
    file, data = stored
    if change is None:
        return f"{file} is forged: no run opened this change"
    if file != path:  # a line of a pack
        with suppress(ValueError):
            data = pretty(msgspec.Raw(data))
    if data == pretty(change) or data in earlier:
        return None
    return f"{file} is altered: it does not say what the runs recorded"


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("[!.]*") if path.is_file())
