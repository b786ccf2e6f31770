"""An alert, and what a destination has been told so far."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal

from tracker.archive.receipts import Receipt
from tracker.model.changes import Change
from tracker.model.news import Group, sentence
from tracker.model.value import Value

Sort = Literal["correction", "threshold", "change", "unconfirmed", "health", "test"]  # in a digest's order

OPENINGS: dict[Sort, str] = {"change": "", "unconfirmed": "Seen once, not yet confirmed: "}  # of those that tell news


class Cost(Value, frozen=True):
    """What a change adds to a bill. One that follows from a secret is private, and reaches no file or log."""

    text: str
    private: bool = False


class Alert(Value, frozen=True):
    id: str  # the same on every attempt
    sort: Sort
    time: datetime
    text: str  # a whole sentence
    vendor: str = ""  # its name
    url: str | None = None
    change: Change | None = None
    topic: str = ""  # alerts on one topic keep their distance
    group: Group | None = None  # people are told of its changes at once
    costs: tuple[Cost, ...] = ()
    quote: tuple[str, ...] = ()  # the changed lines, before and after

    @property
    def headline(self) -> str:
        """Return the sentence of its group, or else its own."""
        return OPENINGS[self.sort] + sentence(self.vendor, self.group) if self.group else self.text


class Told:
    """The sum of one destination's receipts."""

    def __init__(self, receipts: Iterable[Receipt] = ()) -> None:
        self.delivered: set[str] = set()
        self.owed: set[str] = set()
        self.topics: dict[str, datetime] = {}
        self.retry_at: datetime | None = None
        self.closed = False
        for receipt in receipts:
            self.delivered.update(receipt.delivered)
            self.owed.update(receipt.owed)
            self.topics |= dict.fromkeys(receipt.topics, receipt.time)
            self.retry_at, self.closed = receipt.retry_at or self.retry_at, self.closed or receipt.closed
        self.changes = {id.partition("-")[0] for id in self.delivered}

    def has(self, alert: Alert) -> bool:
        """A change that two branches opened may have been sent under its other id."""
        ending = alert.id.partition("-")[2]
        aliases = alert.change.aliases if alert.change else ()
        return alert.id in self.delivered or any(f"{alias}-{ending}" in self.delivered for alias in aliases)

    def knows_of(self, change: Change) -> bool:
        return not self.changes.isdisjoint((change.id, *change.aliases))

    def pause(self, now: datetime) -> str | None:
        """Say why nothing may be sent now, if that is so."""
        if self.closed:
            return "it answered HTTP 410, which means for good; give the destination a new name to start again"
        if self.retry_at and now < self.retry_at:
            return f"it asked us to wait until {self.retry_at:%Y-%m-%d %H:%M} UTC"
        return None
