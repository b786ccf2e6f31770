"""The operator's decisions about changes, each batch of which is a run."""

from collections.abc import Mapping
from datetime import datetime

from msgspec.structs import replace

from tracker.archive.patches import patch_between
from tracker.archive.store import Archive
from tracker.detect.decisions import carried_out, is_made, objection
from tracker.model.changes import Change, Decided, Decision, Event
from tracker.model.errors import UsageError
from tracker.model.runs import Run

SHORTEST_PREFIX = 4


def decide(archive: Archive, decisions: Mapping[str, Decision], now: datetime) -> list[Change]:
    """Record decisions, by the start of each change's id. If one cannot be followed, none is."""
    with archive.lock():
        finder = Finder(archive)
        chosen = [(finder.find(prefix), decision) for prefix, decision in decisions.items()]
        for change, decision in chosen:
            if reason := objection(change, decision):
                raise UsageError(f"{change.id} {reason}")
        return record(archive, chosen, now)


def decide_once(archive: Archive, decisions: Mapping[str, Decision], now: datetime) -> tuple[list[Change], list[str]]:
    """Record the decisions of a file that are not on record yet. Also return why any was passed over."""
    with archive.lock():
        finder, chosen, faults = Finder(archive), [], []
        for prefix, decision in decisions.items():
            try:
                change = finder.find(prefix)
            except UsageError as error:
                faults.append(str(error))
                continue
            if any(made.decision == decision for made in change.decisions or ()):
                continue
            if is_made(change, decision):  # so only its words can be new
                decision = replace(decision, action="amend")
            if decision.fault or is_recorded(change, decision):
                continue
            if reason := objection(change, decision):
                faults.append(f"{prefix} {reason}")
            else:
                chosen.append((change, decision))
        return record(archive, chosen, now), faults


def is_recorded(change: Change, amendment: Decision) -> bool:
    return any(replace(made.decision, action="amend") == amendment for made in change.decisions or ())


def record(archive: Archive, chosen: list[tuple[Change, Decision]], now: datetime) -> list[Change]:
    if not (chosen := list({change.id: (change, decision) for change, decision in chosen}.values())):
        return []
    state = archive.state()
    time, events = state.next_time(now), list[Event]()
    memories = {change.source: state.sources[change.source].memory for change, _ in chosen}
    # The latest first, so that each retraction finds its own value in place, and the earliest value is restored.
    for change, decision in sorted(chosen, key=lambda pair: pair[0].first_seen, reverse=True):
        source = state.sources[change.source].source
        memories[source.id], moves = carried_out(source, memories[source.id], change, decision, archive.past(source))
        events += [*moves, Decided(change.id, change.vendor, time, decision)]
    patches = {id: patch_between(state.sources[id].memory, memory) for id, memory in memories.items()}
    command = "retract" if all(decision.action == "retract" for _, decision in chosen) else "review"
    patches = {id: patch for id, patch in patches.items() if patch}
    return archive.append(Run(time, command, state.heads, events=tuple(events), patches=patches))


class Finder:
    """Finds a change by the start of its id, or of an id that it had on a merged branch."""

    def __init__(self, archive: Archive) -> None:
        archive.refresh()
        self.archive = archive
        files = archive.change_files
        keys = {id: (vendor, id) for vendor in files.vendors() for id in files.places(vendor)}
        self.keys = keys | {alias: keys[id] for alias, id in archive.state().aliases.items()}

    def find(self, prefix: str) -> Change:
        start = prefix.strip().lower()
        found = sorted({key for id, key in self.keys.items() if id.startswith(start)})
        if not found:
            raise UsageError(f"the archive has no change {prefix!r}; `tracker changes` lists the ids")
        if len(found) > 1 or len(start) < SHORTEST_PREFIX:
            raise UsageError(f"{prefix!r} is too short to name one change; give more of the id")
        return self.archive.change(*found[0])
