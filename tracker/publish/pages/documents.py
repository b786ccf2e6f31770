"""A page for each version of a vendor's terms and policies."""

from itertools import chain

from tracker.model.changes import Change, Sighting
from tracker.model.lists import group
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.publish.edition import Edition, Vendor
from tracker.publish.site import Site
from tracker.quote.clauses import places


class Version(Value, frozen=True):
    """A document's text as first read, or as a change left it. Edits that are no news make no version."""

    source: Source
    sighting: Sighting
    archived: bool
    change: Change | None = None

    @property
    def path(self) -> str:
        return path_of(self.source, self.sighting)

    @property
    def stands(self) -> bool:
        return self.change is None or self.change.status == "confirmed"


def path_of(source: Source, sighting: Sighting) -> str:
    return f"vendors/{source.vendor}/documents/{sighting.snapshot[:12]}/"


def clause_links(edition: Edition, source: Source, change: Change) -> list[tuple[str | None, ...]]:
    """Return the address of each edited clause in the two texts that were compared, where it is there."""
    links = []
    for side, seen in enumerate((change.before, change.after)):
        found = places(edition.snapshot(source, seen.snapshot).items["document"], change.detail or (), side)
        links.append([None if at is None else f"{path_of(source, seen)}#clause-{at + 1}" for at in found])
    return list(zip(*links, strict=True))


def versions(edition: Edition, source: Source) -> list[Version]:
    """Return a document's versions, newest first."""
    spans, changes = edition.coverage(source).spans, edition.changes_of(source)
    found: list[Version] = []
    for archived in (True, False):
        if first := next((span.value for span in spans if span.archived == archived), None):
            found.append(Version(source, first.sighting, archived))
        found += [Version(source, one.after, archived, one) for one in changes if one.backfilled == archived]
    return found[::-1]


def write_versions(site: Site, vendor: Vendor, documents: dict[Source, list[Version]]) -> None:
    """A text can come back, or stand at two addresses, and has one page.

    What a change was compared with has one too, since edits that were no news may have set it apart from any version.
    """
    known = sorted(chain(*documents.values()), key=lambda version: version.sighting.time)
    compared = [Version(one.source, one.change.before, one.archived) for one in known if one.change]
    for path, (version, *others) in group(known + compared, lambda version: version.path).items():
        site.page(
            path,
            "vendors/document.html",
            vendor=vendor,
            version=version,
            brought=[one for one in (version, *others) if one.change],
            settled=any(one.stands for one in known if one.path == path) or version not in known,
            versions=documents[version.source],
            document=site.edition.snapshot(version.source, version.sighting.snapshot).items["document"],
            proof=site.proofs.of(version.source, version.sighting),
        )
