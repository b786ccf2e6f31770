"""Two snapshots → what is news. Crawls, replays, backfills and `tracker diff` all compare here."""

from pkgutil import resolve_name
from typing import get_args

from msgspec.structs import replace

from tracker import rules
from tracker.detect.keyed import keyed_diff, shared_with
from tracker.model.findings import Comparison, Fact, Hold, Sides
from tracker.model.kinds import KINDS, KindName
from tracker.model.snapshot import Section


def compare(kind: KindName, sides: Sides) -> Comparison:
    """Compare the items, and then pass the result through the kind's further stages."""
    comparison = Comparison() if sides.refused else compare_items(kind, sides)
    for stage in KINDS[kind].stages:
        comparison = resolve_name(stage)(comparison, sides)
    return (
        replace(comparison, holds=comparison.holds + unread(comparison, sides), doubt=None)
        if sides.refused
        else comparison
    )


def compare_items(kind: KindName, sides: Sides) -> Comparison:
    """Compare only what both sides list in full, so that a listing that was cut short adds and removes nothing."""
    old, new = sides.old.items, sides.new.items
    if not sides.old_complete:
        new = shared_with(new, old)
    if sides.new_complete:
        return rules.compare(kind, old, new, sides.policy)
    comparison = rules.compare(kind, shared_with(old, new), new, sides.policy)
    unlisted = (Hold(Fact(key, value=item), "unlisted") for key, item in old.items() if key not in new)
    return replace(comparison, holds=(*comparison.holds, *unlisted))


def unread(comparison: Comparison, sides: Sides) -> tuple[Hold, ...]:
    """A refused page may be another page altogether, so it replaces nothing that was read from a good one.

    Its lines join the others, so that their own moves are seen.
    """
    if not (sides.old.items or (sides.old.rates and sides.policy.rates)):
        return ()
    holds = []
    for section in get_args(Section):
        old = sides.old.section(section)
        differences = keyed_diff(old, sides.new.section(section))
        joined = section == "lines" and not comparison.unlike
        keys = differences.removed if joined else (*differences.added, *differences.removed, *differences.changed)
        holds += [Hold(Fact(key, value=old.get(key), section=section), "unseen") for key in keys]
    found = {fact.path for finding in comparison.findings for fact in finding.facts}
    return tuple(hold for hold in holds if hold.fact.path not in found)
