"""The archive of the current folder."""

from pathlib import Path

from tracker.archive.store import Archive
from tracker.model.errors import UsageError


def existing_archive() -> Archive:
    """Refuse a folder that holds no tracker, where "nothing is wrong" would be a false comfort."""
    if not (Path("data").is_dir() or Path("vendors.yaml").exists()):
        raise UsageError(f"{Path.cwd()} has neither data/ nor vendors.yaml; `tracker init` starts an archive")
    return Archive(Path("data"))
