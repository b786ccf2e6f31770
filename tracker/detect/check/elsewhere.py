"""A source has one memory for its usual context, and one for the latest other. Each is compared only with itself.

They change places when the other context lasts, or when a price moves within it.
"""

from msgspec.structs import replace

from tracker.detect import confirmation
from tracker.detect.compare import compare
from tracker.detect.corrections import is_asked_anew
from tracker.detect.given import Given
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.changes import Event, Noted
from tracker.model.findings import Comparison, NoteCode, Unlike
from tracker.model.state import Elsewhere, Memory

PRESSING = MOVES | types_with(Trait.REDLINE) | {"unexplained_change"}
LEFT_BEHIND = "The page went on in another region, currency or form before this was confirmed."

Placed = tuple[Given, Unlike | None, tuple[Event, ...]]


def in_its_context(given: Given) -> Placed:
    """Return the step with the memory that its page can be compared with, or else with why there is none."""
    if given.memory.last is None or given.observation.catalogue:
        return given, None, ()
    same = given.memory.last.snapshot == given.sighting.snapshot
    if same and not (given.memory.elsewhere or given.observation.dissent):
        return given, None, ()
    if given.observation.outcome in ("refused", "gone") and given.reported().items:
        return given, None, ()  # a refused page replaces nothing as it is
    given = _with_like_fetches(given)
    home, other = replace(given.memory, elsewhere=None), given.memory.elsewhere
    other = other if other and other.memory.rules == given.observation.rules else None  # only `home` is read again
    unlike = _unlike(given, home)
    if other and _has_returned(given, other, unlike):
        return _away(given, home, other)
    if unlike:
        first = Memory(given.sighting, partial=not given.observation.complete).under(given.observation, given.source)
        return _away(given, home, Elsewhere(first, unlike))
    return replace(given, memory=replace(home, elsewhere=other and replace(other, since=None))), None, ()


def _away(given: Given, home: Memory, other: Elsewhere) -> Placed:
    lasted = other.since and given.time - other.since >= confirmation.CURRENCY_BASELINE_AFTER
    moved = other.since and any(finding.type in PRESSING for finding in _compared(given, other.memory).findings)
    if lasted or moved or is_asked_anew(given):
        return _changing_places(given, home, other)
    code: NoteCode = "currency_switched" if other.unlike.aspect == "currency" else "context_switched"
    notes = () if other.since else (Noted(given.source.id, code, other.unlike.reason),)
    memory = replace(home, elsewhere=replace(other, since=other.since or given.time))
    return replace(given, memory=memory), other.unlike, notes


def _with_like_fetches(given: Given) -> Given:
    """Two fetches in different contexts are no price test. The one in the usual context counts."""
    if (dissent := given.observation.dissent) is None:
        return given
    one, other = (given.past.snapshot(each.snapshot).context | {"end": ""} for each in (given.sighting, dissent))
    if one == other:
        return given
    sighting = dissent if other == given.reported().context | {"end": ""} else given.sighting
    observation = replace(given.observation, sighting=sighting, dissent=None, body=None)
    return replace(given, observation=observation, sighting=sighting)


def _unlike(given: Given, memory: Memory) -> Unlike | None:
    if memory.last and memory.last.snapshot == given.sighting.snapshot:
        return None
    given = replace(given, memory=memory)
    reported, seen = given.reported(), given.seen()
    if not seen.context or (reported.context == seen.context and reported.items.keys() & seen.items):
        return None
    comparison = _compared(given, memory)
    if comparison.unlike or not memory.held or any(not finding.review for finding in comparison.findings):
        return comparison.unlike
    # Another tax or billing side shows the latest prices in its own way, whether or not they are reported yet.
    return _compared(given, replace(memory, held={})).unlike


def _compared(given: Given, memory: Memory) -> Comparison:
    given = replace(given, memory=memory)
    return compare(given.source.kind, given.sides(given.reported(), given.sighting))


def _has_returned(given: Given, other: Elsewhere, unlike: Unlike | None) -> bool:
    """Say whether the page is in the other context, even if it could pass for the usual one with new prices."""
    aspect, last = other.unlike.aspect, given.memory.last
    as_it_was = last and last.snapshot == given.sighting.snapshot
    if as_it_was and not any(held.fact.section == "context" for held in given.memory.held.values()):
        return False  # so a quiet step loads no snapshot
    usual, its = (replace(given, memory=one).reported().context.get(aspect) for one in (given.memory, other.memory))
    return bool(unlike or given.seen().context.get(aspect) == its != usual) and not _unlike(given, other.memory)


def _changing_places(given: Given, home: Memory, other: Elsewhere) -> Placed:
    """What was pending is found again if its context returns. What is held stays on the desk."""
    reverted = [given.revert(one.id, LEFT_BEHIND) for one in home.pending.values() if not one.paths]
    home = replace(home, pending={name: one for name, one in home.pending.items() if one.paths})
    back = _unlike(replace(given, sighting=home.last or given.sighting), other.memory) or other.unlike
    memory = replace(other.memory, elsewhere=None if is_asked_anew(given) else Elsewhere(home, back))
    code: NoteCode = "currency_adopted" if other.unlike.aspect == "currency" else "context_adopted"
    note = Noted(given.source.id, code, f"{other.unlike.reason}, which is now the baseline")
    return replace(given, memory=memory), None, (note, *reverted)
