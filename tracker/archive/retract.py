"""Withdrawing a wrong report in the open."""

from datetime import datetime

from tracker.archive.store import Archive
from tracker.detect.confirmation import RETRACTED
from tracker.model.changes import Change, Moved
from tracker.model.errors import UsageError
from tracker.model.runs import Run
from tracker.model.text import tidy


def retract(archive: Archive, id: str, reason: str, now: datetime) -> Change:
    if not tidy(reason):
        raise UsageError("a retraction needs a reason, which is published")
    with archive.lock():
        change = next((change for change in archive.changes() if id in (change.id, *change.aliases)), None)
        if change is None:
            raise UsageError(f"the archive has no change {id!r}; `tracker changes` lists the ids")
        if change.status == "retracted":
            raise UsageError(f"{id} is retracted already")
        state, event = archive.state(), Moved(change.id, change.vendor, "retracted", RETRACTED, tidy(reason))
        return archive.append(Run(state.next_time(now), "retract", state.heads, events=(event,)))[0]
