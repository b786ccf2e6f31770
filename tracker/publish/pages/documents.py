"""A page for each version of a vendor's terms and policies."""

from itertools import chain

from tracker.model.changes import Change, Sighting
from tracker.model.lists import group
from tracker.model.runs import Source
from tracker.model.value import Value
from tracker.publish.edition import Edition, Vendor
from tracker.publish.site import Site


class Version(Value, frozen=True):
    """A document's text as first read, or as a change left it. Edits that are no news make no version."""

    source: Source
    sighting: Sighting
    archived: bool
    change: Change | None = None
    previous: "Version | None" = None  # the one in force before

    @property
    def path(self) -> str:
        return f"vendors/{self.source.vendor}/documents/{self.sighting.snapshot[:12]}/"

    @property
    def stands(self) -> bool:
        return self.change is None or self.change.status == "confirmed"


def versions(edition: Edition, source: Source) -> list[Version]:
    """Return a document's versions, newest first."""
    spans, changes = edition.coverage(source).spans, edition.changes_of(source)
    found: list[Version] = []
    for archived in (True, False):
        first = next((span.value for span in spans if span.archived == archived), None)
        if first is None:
            continue
        in_force = Version(source, first.sighting, archived)
        found.append(in_force)
        for change in changes:
            if change.backfilled == archived:
                found.append(Version(source, change.after, archived, change, in_force))
                in_force = found[-1] if found[-1].stands else in_force
    return found[::-1]


def write_versions(site: Site, vendor: Vendor, documents: dict[Source, list[Version]]) -> None:
    # A text can come back, or stand at two addresses. Its page is that of the first version that has it.
    for path, (version, *_) in group(chain(*documents.values()), lambda version: version.path).items():
        site.page(
            path,
            "vendors/document.html",
            vendor=vendor,
            version=version,
            versions=documents[version.source],
            document=site.edition.snapshot(version.source, version.sighting.snapshot).items["document"],
            proof=site.proofs.of(version.source, version.sighting),
        )
