"""A file on this machine, as a page."""

from datetime import datetime
from pathlib import Path

from tracker.model.fetching import CATALOGUE_LIMIT, Failure
from tracker.model.reading import Page


def file_page(folder: Path, name: str, now: datetime) -> Page | Failure:
    if (folder / name).stat().st_size > CATALOGUE_LIMIT:
        return Failure(name, f"the file is larger than {CATALOGUE_LIMIT // 10**6} MB")
    return Page((folder / name).read_bytes(), name, time=now)
