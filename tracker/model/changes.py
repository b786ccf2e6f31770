"""A change as the archive records it, and the events that make it."""

from collections.abc import Iterable
from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from tracker.model.change_types import ChangeType, Trait, types_with
from tracker.model.findings import Finding, NoteCode, Severity
from tracker.model.kinds import KindName
from tracker.model.quotes import Quote
from tracker.model.snapshot import Section
from tracker.model.value import Value, digest

Status = Literal["pending", "confirmed", "reverted", "retracted"]
Action = Literal["approve", "reject", "retract", "amend"]
ID_LENGTH = 16


class Sighting(Value, frozen=True):
    """A snapshot seen at some time, and the stored bytes that it was read from."""

    time: datetime
    snapshot: str
    evidence: str
    fetched: datetime  # when those bytes came; earlier than `time` if later pages read the same
    url: str  # where they came from; for a backfilled sighting, the Internet Archive's capture
    content_type: str = ""

    @property
    def reading(self) -> str:
        """Name the bytes with their time, on which a sale that has dates depends."""
        return f"{self.evidence} {self.fetched:%Y-%m-%dT%H:%M:%SZ}"


class Move(Value, frozen=True):
    """One entry in the history of a change's status."""

    status: Status
    time: datetime
    run: str  # the hash of the run that recorded it
    confidence: float
    reason: str = ""
    held: bool = False  # for review, and `reason` says why


class Decision(Value, frozen=True):
    """What the operator says about a change. An empty text leaves things as they are."""

    action: Action
    reason: str = ""  # of a rejection or a retraction
    note: str = ""
    summary: str = ""
    severity: Severity | None = None

    @property
    def fault(self) -> str | None:
        if self.action in ("reject", "retract") and not self.reason:
            return f"to {self.action} a change, give a reason"
        if self == Decision("amend"):
            return "to amend a change, give a note, a summary, a severity or a reason"
        return "an approval has no reason; give a note" if self.action == "approve" and self.reason else None


class Decided(Value, frozen=True, tag="decided", tag_field="event"):
    """The record of a decision, and its edits. A move of the status is an event of its own."""

    id: str
    vendor: str
    time: datetime
    decision: Decision


class Change(Value, frozen=True, omit_defaults=False):
    """It happened after `before.time` and no later than `first_seen`. `old`, `new` and `detail` are plain JSON."""

    id: str
    vendor: str
    source: str
    kind: KindName
    type: ChangeType
    severity: Severity
    item: str  # the key of the plan, offer or record in its snapshots
    subject: str
    summary: str
    old: Any
    new: Any
    percent: Decimal | None
    detail: Any
    first_seen: datetime
    before: Sighting
    after: Sighting
    rules: str
    status: Status
    confidence: float
    backfilled: bool = False  # read from the Internet Archive: shown, and never sent as news
    history: tuple[Move, ...] = ()
    aliases: tuple[str, ...] = ()  # ids that it had on merged branches
    # Fields that format 1 began without are left out of the JSON unless set, so that its files stay as they are.
    renamed_to: str | UnsetType = UNSET  # the key of the item from now on
    section: Section | UnsetType = UNSET  # of the snapshots, where `item` is not a key of their items
    checked: tuple[str, ...] | UnsetType = UNSET  # what the pages' own text bears out
    quote: Quote | UnsetType = UNSET  # where its run recorded one; `archive.quotes.Quotes` has every change's
    review: str | UnsetType = UNSET  # why it waits for the operator, while it does
    note: str | UnsetType = UNSET  # the operator's
    decisions: tuple[Decided, ...] | UnsetType = UNSET

    @property
    def confirmation(self) -> Move | None:
        """Return the move that made it news, even if it was taken back later."""
        return next((move for move in self.history if move.status == "confirmed"), None)

    @property
    def standing(self) -> str:
        """Return its status as the operator is told it."""
        return "held" if self.review else self.status

    @property
    def close_call(self) -> bool:
        """Say whether it is published with a severity that the rules doubt, and that nobody has settled."""
        doubted = self.type in types_with(Trait.REDLINE) and self.detail and self.detail[0].get("close_call")
        settled = any(made.decision.severity or made.decision.action == "approve" for made in self.decisions or ())
        return bool(doubted) and self.status == "confirmed" and not settled

    @property
    def was_held(self) -> bool:
        return any(move.held for move in self.history)

    @property
    def public(self) -> bool:
        """A change that was held is no claim of ours unless it was approved."""
        return self.confirmation is not None or not self.was_held

    def held(self, reason: str) -> "Change":
        """Return a change that is about to be opened, as one that waits for the operator."""
        return replace(self, status="pending" if self.status == "confirmed" else self.status, review=reason)


def claim(news: Finding | Change, item: str = "") -> str:
    """Name what changed, whenever it was seen. `item` stands in for its own, where that had another key."""
    return digest([news.type, item or news.item, news.old, news.new])[:ID_LENGTH]


def change_id(source: str, news: Finding | Change, first_seen: datetime) -> str:
    return change_ids(source, news, [first_seen])[0]


def change_ids(source: str, news: Finding | Change, times: Iterable[datetime]) -> list[str]:
    """Return the ids that it would have if it were first seen at each of these times."""
    signature = digest([news.type, news.item, news.subject, news.old, news.new])[:ID_LENGTH]
    return [digest([source, signature, time])[:ID_LENGTH] for time in times]


class Opened(Value, frozen=True, tag="opened", tag_field="event"):
    change: Change


class Moved(Value, frozen=True, tag="moved", tag_field="event"):
    """A change's status moved; a retraction is one of these."""

    id: str
    vendor: str
    status: Status
    confidence: float
    reason: str = ""
    held: bool = False


class Regraded(Value, frozen=True, tag="regraded", tag_field="event"):
    """A replay found the same change, and weighs it differently."""

    id: str
    vendor: str
    severity: Severity
    summary: str
    detail: Any


class Corrected(Value, frozen=True, tag="corrected", tag_field="event"):
    """Today's rules read old evidence differently. `after` is None where they refuse it."""

    source: str
    before: str
    after: str | None


class Noted(Value, frozen=True, tag="noted", tag_field="event"):
    """A matter of health, which never enters the feeds."""

    source: str
    code: NoteCode
    text: str


Event = Opened | Moved | Regraded | Decided | Corrected | Noted
