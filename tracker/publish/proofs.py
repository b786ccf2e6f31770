"""Links to the archive's files: in the repository, or else to copies in the site."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from tracker.archive import evidence, snapshots
from tracker.archive.store import Archive
from tracker.config.settings import SiteSettings
from tracker.model.changes import Sighting
from tracker.model.errors import DamageError
from tracker.model.kinds import KINDS
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.publish.output import Output


class Proof(Value, frozen=True):
    """A sighting, with links to its two files."""

    sighting: Sighting
    snapshot: str
    evidence: str

    @property
    def rows_only(self) -> bool:
        return self.evidence.endswith(evidence.ROWS_SUFFIX)


class Proofs:
    def __init__(self, archive: Archive, settings: SiteSettings) -> None:
        self.archive = archive
        self.copied = not settings.repository
        self.top = f"{settings.repository.rstrip('/')}/raw/{quote(settings.branch)}/" if settings.repository else ""
        self._links: dict[tuple[str, str, str], tuple[str, str]] = {}
        self._listings: set[str] = set()  # the files that may be stored as differences from earlier ones

    def of(self, source: Source, sighting: Sighting) -> Proof:
        key = (source.vendor, sighting.snapshot, sighting.evidence)
        if key not in self._links:
            listing = KINDS[source.kind].listing
            name = (
                self.archive.evidence_path(source.vendor, sighting.evidence).name
                if listing
                else f"{sighting.evidence}.gz"
            )
            self._links[key] = (
                f"{self.top}data/snapshots/{source.vendor}/{sighting.snapshot}.json",
                f"{self.top}data/evidence/{source.vendor}/{name}",
            )
            self._listings.update(self._links[key] if listing else ())
        return Proof(sighting, *self._links[key])

    def link(self, file: Path) -> str:
        return "/".join((f"{self.top}data", *file.parts[len(self.archive.root.parts) :]))

    def copy(self, output: Output) -> None:
        """Copy the linked files into the site, each with the earlier ones that it takes to check its hash."""
        for link in (link for links in self._links.values() for link in links if self.copied):
            file = f"{self.archive.root}{link.removeprefix('data')}"
            try:
                output.copy(link, file)
            except FileNotFoundError:
                raise DamageError(f"{file} is missing; restore it from git") from None
            for base in bases(Path(file)) if link in self._listings else ():
                if self.link(base) in output.paths:
                    break
                output.copy(self.link(base), base)


def bases(file: Path) -> Iterator[Path]:
    """Yield the files that this one is stored as a difference from, the nearest first."""
    while file.suffix == ".json" and (base := snapshots.read_file(file)[0].base):
        yield (file := file.with_stem(base))
    while file.name.endswith(evidence.ROWS_SUFFIX) and (recipe := evidence.unpack(file)[0]):
        yield (file := evidence.locate(file.parent, recipe.base))
