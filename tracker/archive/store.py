"""The archive: one writer, many readers, and views that are trusted only while they reflect every run.

The writer stores snapshots and evidence, then the run, then the views, each through a temporary file. The run is the
commit point. If the writer dies before it, nothing was recorded, and the files that no run names are no damage. If it
dies afterwards, the views lag by one run until the next writer rebuilds them.
"""

from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import cache, lru_cache, partial, reduce
from operator import xor
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tracker.archive import chain, evidence, packing, snapshots
from tracker.archive.change_files import ChangeFiles
from tracker.archive.repeats import filed
from tracker.archive.views import Views, WholeViews
from tracker.detect.given import Past, reported
from tracker.files import write_atomic
from tracker.model.changes import Change, Sighting
from tracker.model.errors import DamageError, TrackerError
from tracker.model.reading import Page
from tracker.model.runs import Run, Source
from tracker.model.snapshot import Snapshot
from tracker.model.state import State
from tracker.model.value import Value, canonical, pretty, sha256

FORMAT_VERSION = 2  # each version can hold all that the one before did, so an older archive needs only a new number
STATE = "state/state.json"
SNAPSHOTS_KEPT = 4
LOCK_WAIT = 3600  # seconds
FIXTURES = {
    "format.json": b'{"version": %d}\n' % FORMAT_VERSION,
    ".gitignore": b".lock\n.*.tmp\n",
    ".gitattributes": (
        b"# Files are named by their bytes, so git must leave line ends alone.\n* -text\n"
        b"# Views are rebuilt from the runs after a merge, so they need not conflict.\n"
        b"state/** merge=union\nchanges/** merge=union\nproducts/** merge=union\n"
    ),
}


class Format(Value, frozen=True):
    version: int


class Sealed(Value, frozen=True):
    """The state with its hash, which shows a file that was cut short, edited or merged."""

    sha256: str
    state: msgspec.Raw
    changes: str = "0"  # the XOR of the change files' hashes, which a run can update without reading them all


class Archive:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.notes: list[str] = []  # damage to the views that was mended
        self._state: State | None = None
        self._tally = 0  # of the change files, as the stored state has it
        self._rebuilt: WholeViews | None = None  # while the views on disk are stale
        self.change_files = ChangeFiles(root / "changes")
        self.link = cache(lambda file: chain.read(file, chain.Link))  # most commands go through the runs twice
        self.version = self.read_version()

    def read_version(self) -> int:
        path = self.root / "format.json"
        try:
            version = msgspec.json.decode(path.read_bytes(), type=Format).version if path.exists() else FORMAT_VERSION
        except ValueError:
            raise DamageError(f"{path} is damaged; restore it from git") from None
        if not 1 <= version <= FORMAT_VERSION:
            raise TrackerError(
                f"{path} has format version {version}, and this tracker reads up to {FORMAT_VERSION}; upgrade it"
            )
        return version

    @property
    def state_path(self) -> Path:
        return packing.locate(self.root / STATE)

    def snapshot_path(self, vendor: str, hash: str) -> Path:
        return Path(f"{self.root}/snapshots/{vendor}/{hash}.json")

    def evidence_path(self, vendor: str, hash: str) -> Path:
        return evidence.locate(self.root / "evidence" / vendor, hash)

    def text_path(self, vendor: str, hash: str) -> Path:
        return Path(f"{self.root}/texts/{vendor}/{hash}.gz")

    def snapshot(self, source: Source, hash: str, only: Set[str] | None = None) -> Snapshot:
        data = snapshots.read(self.snapshot_path(source.vendor, hash))
        return snapshots.decode(source.kind, data if only is None else snapshots.narrowed(data, only))

    def evidence(self, vendor: str, hash: str, at_hand: bytes = b"") -> bytes:
        return evidence.read(self.evidence_path(vendor, hash), at_hand)

    def page(self, vendor: str, sighting: Sighting, at_hand: bytes = b"") -> Page:
        body = self.evidence(vendor, sighting.evidence, at_hand)
        return Page(body, sighting.url, sighting.content_type, sighting.fetched)

    def past(self, source: Source) -> Past:
        """Return the ways to load a source's past. A step asks for each snapshot often, so a few are kept."""
        snapshot = lru_cache(SNAPSHOTS_KEPT)(partial(self.snapshot, source))
        return Past(snapshot, partial(self.page, source.vendor), partial(self.change_files.find, source.vendor))

    def reported(self, source_id: str) -> Snapshot:
        """Return a source's facts as reported: what it last showed, less what is not yet confirmed."""
        known = self.state().sources[source_id]
        return reported(known.source, known.memory, self.past(known.source))

    def runs(self, *, timeline: bool = False) -> Iterator[tuple[str, Run]]:
        """Yield each run with its hash, parents first. A `timeline` has no observations that a wrong clock dated."""
        files = chain.listing(self.root)
        links = {hash: self.link(file) for hash, file in files.items()}
        order = chain.order(links, files)
        well_dated = chain.well_dated([links[hash].time for hash in order])
        for position, (hash, run) in enumerate(chain.runs(files, links, order)):
            yield hash, replace(run, observations=()) if timeline and position not in well_dated else run

    def stored_state(self) -> State | None:
        try:
            compact = msgspec.json.format(packing.read(self.state_path), indent=-1)
            sealed = msgspec.json.decode(compact, type=Sealed)
            if sha256(bytes(sealed.state)) == sealed.sha256:
                self._tally = int(sealed.changes, 16)
                return msgspec.json.decode(sealed.state, type=State)
        except FileNotFoundError:
            return None
        except ValueError:
            pass
        raise DamageError(f"{self.state_path} is damaged")

    def state(self) -> State:
        if self._state is None:
            self._state = self.current_state() or self.rebuild().state
        return self._state

    def current_state(self) -> State | None:
        """Return the stored state if it reflects every run."""
        try:
            state = self.stored_state() or State()
        except DamageError as damage:
            self.notes.append(f"{damage} or was merged; it is rebuilt from the runs")
            return None
        files = chain.listing(self.root)
        if missing := [head for head in state.heads if head not in files]:
            raise DamageError(f"the run {missing[0]} is missing: {self.state_path} names it; restore it from git")
        return state if state.runs == len(files) else None

    def rebuild(self) -> WholeViews:
        self._rebuilt = self._rebuilt or WholeViews(self.runs())
        return self._rebuilt

    def changes(self) -> list[Change]:
        """Return the changes of every status, oldest first."""
        state = self.state()
        changes = None if self._rebuilt else self.change_files.all(self._tally)
        if changes is None or len(changes) != state.changes:
            changes = list(self.rebuild().changes.values())
        return sorted(changes, key=lambda change: (change.first_seen, change.source, change.item, change.id))

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Become the one writer, after whoever is writing now."""
        from filelock import FileLock, Timeout

        self.root.mkdir(parents=True, exist_ok=True)
        try:
            held = FileLock(self.root / ".lock").acquire(timeout=LOCK_WAIT)
        except Timeout:
            raise TrackerError(f"another tracker has been writing to {self.root} for an hour") from None
        with held:
            self._state = self._rebuilt = None
            self.change_files.forget()
            yield

    def refresh(self) -> None:
        """Write the views again if they are stale, as after a merge or an interrupted run."""
        self.state()
        if self._rebuilt:
            self.rewrite_views()

    def rewrite_views(self) -> None:
        self.state()  # refuses where the views are the only sign of a lost run
        self.write_views(self.rebuild())

    def append(self, run: Run) -> list[Change]:
        """Commit a run whose snapshots and evidence are written, and return the changes that it touched."""
        self.refresh()
        for name, content in FIXTURES.items():
            if not (self.root / name).exists() or (name == "format.json" and self.version < FORMAT_VERSION):
                write_atomic(self.root / name, content)
        draft = packing.draft_of(chain.lines_of(filed(run, self.state())))
        try:
            views = Views(self.state(), self.change_files.find)
            views.apply(draft.hash, run)
        except DamageError:  # the file of a change that this run moves is lost
            self.notes.append(f"a file in {self.root / 'changes'} was damaged; it is rebuilt from the runs")
            self.rewrite_views()
            views = Views(self.state(), self.change_files.find)
            views.apply(draft.hash, run)
        packing.write(chain.path_for(self.root, run, draft.hash), draft)
        self.write_views(views)
        return list(views.changes.values())

    def change(self, vendor: str, id: str) -> Change:
        """Return a change that the archive is known to have, from the runs if its file is damaged."""
        return self.change_files.find(vendor, id) or self.rebuild().changes[id]

    def write_views(self, views: Views) -> None:
        """The state goes last: until it is written, the views count as stale."""
        whole = isinstance(views, WholeViews)
        weights = self.change_files.write(views.changes.values(), rank=0 if whole else views.runs)
        if whole:
            self.change_files.keep_only(weights)
            tally = reduce(xor, (new for _, new in weights.values()), 0)
        else:
            tally = reduce(xor, (old ^ new for old, new in weights.values()), self._tally)
        data = canonical(views.state)
        sealed = pretty(Sealed(sha256(data), msgspec.Raw(data), f"{tally:x}"))
        packing.write(self.root / STATE, packing.draft_of([sealed]))
        self._state, self._rebuilt, self._tally = views.state, None, tally
