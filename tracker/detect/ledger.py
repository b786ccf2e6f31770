"""The working notes of one step: what it knows, and the events that it has decided on."""

from collections.abc import Callable
from datetime import datetime

from msgspec.structs import replace

from tracker.detect.facts import as_json
from tracker.model.changes import Change, Event, Moved, Opened, Sighting, Status
from tracker.model.findings import Comparison, Fact, Finding
from tracker.model.items import Items
from tracker.model.runs import Observation, Source
from tracker.model.state import Held, Memory
from tracker.model.value import Value, digest

ID_LENGTH = 16


class Subject(Value, frozen=True):
    """A source, with the two pure look-ups that a step needs."""

    source: Source
    load: Callable[[str], Items]  # a snapshot, by its hash
    compare: Callable[[Items, Items], Comparison]


def signature(news: Finding | Change) -> str:
    """Name what changed, whenever it was seen."""
    item = news.item if isinstance(news, Change) else news.facts[0].item
    return digest([news.type, item, news.subject, news.old, news.new])[:ID_LENGTH]


def change_id(source: str, news: Finding | Change, first_seen: datetime) -> str:
    return digest([source, signature(news), first_seen])[:ID_LENGTH]


class Ledger:
    def __init__(self, source: Source, memory: Memory, observation: Observation, sighting: Sighting) -> None:
        self.source = source
        self.memory = memory
        self.observation = observation
        self.sighting = sighting
        self.events: list[Event] = []

    def hold(self, fact: Fact, why: str) -> Held:
        """Keep a reported value, with its last sight: the previous reading, unless it was held already."""
        places = (fact, replace(fact, item=fact.former)) if fact.former else (fact,)
        paths = [place.path for place in places] + [place.item for place in reversed(places)]
        earlier = next(filter(None, map(self.memory.held.get, paths)), None)
        seen = earlier.seen if earlier else self.memory.last or self.sighting
        since = earlier.since if earlier and earlier.why == why else self.observation.time
        return Held(replace(fact, value=as_json(fact.value)), why, seen, since)

    def last_sight(self, finding: Finding) -> Sighting:
        """Return the latest sighting that showed all of a finding's old values."""
        return min((self.hold(fact, "").seen for fact in finding.facts), key=lambda sighting: sighting.time)

    def open(self, finding: Finding, before: Sighting, after: Sighting, status: Status, confidence: float) -> str:
        change = Change(
            id=change_id(self.source.id, finding, after.time),
            vendor=self.source.vendor,
            source=self.source.id,
            kind=self.source.kind,
            type=finding.type,
            severity=finding.severity,
            item=finding.facts[0].item,
            subject=finding.subject,
            summary=finding.summary,
            old=as_json(finding.old),
            new=as_json(finding.new),
            percent=finding.percent,
            detail=as_json(finding.detail),
            first_seen=after.time,
            before=before,
            after=after,
            rules=self.observation.rules,
            status=status,
            confidence=confidence,
            backfilled=self.source.backfilled,
        )
        self.events.append(Opened(change))
        return change.id

    def move(self, id: str, status: Status, confidence: float, reason: str = "") -> None:
        self.events.append(Moved(id, self.source.vendor, status, confidence, reason))
