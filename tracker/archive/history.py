"""Each source's observations, drawn together into spans."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from tracker.archive.store import Archive
from tracker.model.runs import Observation, Run, Source, Span

MISSED = 2.5  # intervals between two observations beyond which visits were missed


def spans(archive: Archive) -> dict[str, list[Span]]:
    return spans_of(run for _, run in archive.runs())


def spans_of(runs: Iterable[Run]) -> dict[str, list[Span]]:
    sources: dict[str, Source] = {}
    found: dict[str, list[Span]] = defaultdict(list)
    for run in runs:
        sources |= {source.id: source for source in run.sources}
        for seen in run.observations:
            own = found[seen.source]
            if own and continues(last := own[-1], seen, sources[seen.source]):
                own[-1] = Span(last.first, seen.time, last.count + 1, last.outcome, last.sighting, seen.reason)
            else:
                own.append(Span(seen.time, seen.time, 1, seen.outcome, seen.sighting, seen.reason))
    return dict(found)


def continues(span: Span, seen: Observation, source: Source) -> bool:
    return (
        span.outcome == seen.outcome
        and (span.sighting and span.sighting.snapshot) == (seen.sighting and seen.sighting.snapshot)
        and seen.time - span.last <= timedelta(seconds=source.every * MISSED)
    )
