"""When a source was seen and when it was not. Unobserved must never read as unchanged."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec.structs import replace

from tracker.model.changes import Sighting
from tracker.model.runs import Span
from tracker.model.value import Value
from tracker.publish.chart import Period

CAPTURE_GAP = timedelta(days=125)  # captures are sampled quarterly, so only a longer silence is a gap


class View(Value, frozen=True):
    """A stretch of time in which a source was read and showed one snapshot."""

    first: datetime
    last: datetime
    count: int
    sighting: Sighting
    archived: bool  # from the Internet Archive
    joined: bool = True  # no gap lies between it and the view before


class Coverage(Value, frozen=True):
    views: list[View]  # oldest first
    gaps: list[Period]  # the last may reach to the end of the archive

    @property
    def period(self) -> Period:
        return self.views[0].first, max([self.views[-1].last, *(end for _, end in self.gaps[-1:])])


def views_of(spans: Sequence[Span], corrections: Mapping[str, str | None], *, archived: bool) -> list[View]:
    """Keep the good readings, each as the latest rules read its evidence."""
    return [
        View(span.first, span.last, span.count, replace(span.sighting, snapshot=snapshot), archived)
        for span in spans
        if span.outcome == "read" and span.sighting
        if (snapshot := corrections.get(span.sighting.snapshot, span.sighting.snapshot))
    ]


def coverage(views: Sequence[View], live_gaps: Sequence[Period]) -> Coverage:
    """Join a source's backfilled and live views. `live_gaps` are those that its health reports."""
    gaps = [(a.last, b.first) for a, b in pairwise(views) if a.archived and b.first - a.last > CAPTURE_GAP]
    began = next((view.first for view in views if not view.archived), None)
    gaps += [gap for gap in live_gaps if began and gap[0] >= began]
    ends = {end for _, end in gaps}
    return Coverage([replace(view, joined=view.first not in ends) for view in views], gaps)
