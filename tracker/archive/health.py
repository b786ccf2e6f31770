"""The archive's health, and how fast it grows."""

import os
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from msgspec.structs import replace

from tracker.archive import chain, packing
from tracker.archive.identity import identify
from tracker.archive.register import product_concerns
from tracker.archive.store import Archive
from tracker.config.settings import Settings
from tracker.detect.health import assess
from tracker.model.health import Health
from tracker.model.value import Value

# From GitHub's "Repository limits" and "GitHub Pages limits".
SIZE_LIMITS = {"advised for a repository with Pages": 10**9, "advised for any repository": 10**10}
FILE_LIMIT = 100 * 10**6
FOLDER_LIMIT = 3000  # entries, advised
NEAR = 0.8  # of a limit
GROWTH_WINDOW = timedelta(days=30)
DAY = timedelta(days=1)


class Projection(Value, frozen=True, omit_defaults=False):
    limit: int  # bytes
    meaning: str
    days: int | None  # until it is reached; None while the rate is not known


class Growth(Value, frozen=True, omit_defaults=False):
    """Sizes are those of the files, in bytes. Git packs them smaller, and keeps the past of the views too."""

    size: int
    per_day: int | None  # None until there is a day of history
    projections: tuple[Projection, ...]
    warnings: tuple[str, ...]


def health(archive: Archive, settings: Settings, now: datetime) -> Health:
    state = archive.state()
    watched = [entry.source for entry in identify(settings, state)]
    found = assess((run for _, run in archive.runs()), state, archive.changes(), watched, now)
    return replace(found, concerns=(*found.concerns, *product_concerns(archive.root, now)))


def growth(archive: Archive) -> Growth:
    sizes = {
        Path(folder, name): os.stat(Path(folder, name)).st_size
        for folder, _, names in os.walk(archive.root)
        for name in names
        if not name.startswith(".")
    }
    size, per_day = sum(sizes.values()), daily_growth(archive, sizes)
    projections = tuple(
        Projection(limit, meaning, max(0, limit - size) // per_day if per_day else None)
        for meaning, limit in SIZE_LIMITS.items()
    )
    return Growth(size, per_day, projections, tuple(near_limits(sizes)))


def daily_growth(archive: Archive, sizes: dict[Path, int]) -> int | None:
    """Add up the files that the latest runs brought. Baselines and backfills are left out: they come only once."""
    if (end := archive.state().time) is None:
        return None
    start, added = None, 0
    known: set[Path] = set()
    baselined: set[str] = set()
    for hash, run in archive.runs():
        counts = start is not None and end - run.time < GROWTH_WINDOW and run.command != "backfill"
        start = run.time if start is None or end - run.time >= GROWTH_WINDOW else start
        added += sizes.get(packing.locate(chain.path_for(archive.root, run, hash)), 0) if counts else 0
        for seen in run.observations:
            vendor = archive.state().sources[seen.source].source.vendor
            for sighting in filter(None, (seen.sighting, seen.dissent)):
                if (snapshot := archive.snapshot_path(vendor, sighting.snapshot)) not in known:
                    known.add(snapshot)
                    if counts and seen.source in baselined:
                        added += sizes.get(snapshot, 0) + sizes.get(archive.evidence_path(vendor, sighting.evidence), 0)
                baselined.add(seen.source)
    return round(added * (DAY / (end - start))) if start and end - start >= DAY else None


def near_limits(sizes: dict[Path, int]) -> Iterator[str]:
    for path, size in sorted(sizes.items()):
        if size >= FILE_LIMIT * NEAR:
            yield f"{path} is {format_size(size)}, and GitHub refuses a file over {format_size(FILE_LIMIT)}"
    for folder, entries in sorted(Counter(path.parent for path in sizes).items()):
        if entries >= FOLDER_LIMIT * NEAR:
            yield f"{folder} has {entries:,} files, and GitHub advises at most {FOLDER_LIMIT:,} in a folder"


def format_size(size: int) -> str:
    scale, unit = next((row for row in ((10**9, "GB"), (10**6, "MB")) if size >= row[0]), (1000, "kB"))
    return f"{size / scale:,.1f}".removesuffix(".0") + f" {unit}"
