"""What a comparison of two snapshots says, before anything is confirmed."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, Literal

from tracker.model.change_types import ChangeType
from tracker.model.kinds import Policy
from tracker.model.reading import Page
from tracker.model.snapshot import Section, Snapshot
from tracker.model.value import Value

Severity = Literal["minor", "major", "critical"]
SEVERITIES: tuple[Severity, ...] = ("minor", "major", "critical")  # least first
NoteCode = Literal["currency_switched", "currency_adopted", "context_switched", "context_adopted", "rates_moved"]


class Fact(Value, frozen=True):
    """A place in the newer snapshot, with the value last reported there (None where there was nothing).

    The place is a whole item; or one `field` of it; or one `part` of a field that is a list, where a part is
    named by its `key`, or by itself if it is text. Putting `value` back undoes the change.
    """

    item: str
    field: str = ""
    part: str = ""
    value: Any = None
    former: str = ""  # the item's key in the older snapshot, where it has been renamed
    section: Section = "items"  # of the snapshot

    @property
    def whole(self) -> str:
        """Return the path of its item."""
        return self.item if self.section == "items" else f"{self.section}\n{self.item}"

    @property
    def path(self) -> str:
        return f"{self.whole}\t{self.field}\t{self.part}".rstrip("\t")


class Finding(Value, frozen=True):
    """One difference that is news. It is the same finding next run if type, item, subject, old and new are."""

    type: ChangeType
    severity: Severity
    subject: str  # the plan's, product's or document's name as shown
    summary: str  # a sentence less the vendor's name: "raised Pro from $12 to $15 a month, +25%"
    facts: tuple[Fact, ...]  # all that it sets; the first names its item, and in a price move it is the price
    old: Any = None
    new: Any = None
    percent: Decimal | None = None
    detail: Any = None  # more for readers, such as the clauses of a terms change
    urgent: bool = False  # safe to announce at first sight, where the policy allows
    renamed_to: str = ""  # the key of its item from now on
    review: str = ""  # why it waits for the operator, if it does
    checked: tuple[str, ...] = ()  # what the pages' own text bears out, in words for readers

    @property
    def item(self) -> str:
        return self.facts[0].item


class Hold(Value, frozen=True):
    """A difference that is no news, and must not become the reference either.

    `small`: a move under the threshold, kept so that creep adds up. `unseen`: the page does not say this time.
    `currency`: shown in another currency, which becomes the baseline if it lasts. `unlisted`: a listing was cut short.
    """

    fact: Fact
    why: Literal["small", "unseen", "currency", "unlisted"]


class Unlike(Value, frozen=True):
    """Why two pages cannot be compared."""

    aspect: str  # the key of their contexts that differs
    reason: str


class Comparison(Value, frozen=True):
    """Any difference that no finding or hold names, such as a rewording, is taken over in silence."""

    findings: tuple[Finding, ...] = ()
    holds: tuple[Hold, ...] = ()
    # Why the newer page looks broken rather than changed. Unless that lasts, it is a failed reading.
    doubt: str | None = None
    unlike: Unlike | None = None
    notes: tuple[tuple[NoteCode, str], ...] = ()  # for the operator alone


class Version(Value, frozen=True):
    """A page as it was at one time."""

    snapshot: Snapshot
    page: Callable[[], Page]  # it may have to be loaded, so ask only where there is a finding to check


class Sides(Value, frozen=True, kw_only=True):
    """All that a comparison may look at."""

    old: Snapshot  # as last reported: the last snapshot, with the held facts put back
    last: Snapshot  # as the page last showed it
    before: Callable[[Finding], Version]  # the latest version that showed a finding's old values
    after: Version
    policy: Policy
    old_complete: bool = True  # whether each side lists all of its items
    new_complete: bool = True
    open_rows: tuple[str, str] = ("", "")  # the `Reading.open_row` of a baseline that still stands, and of the new page
    refused: bool = False  # the new page gave no items, so only its other sections can be compared

    @classmethod
    def between(cls, before: Version, after: Version, policy: Policy) -> "Sides":
        """Return the sides of two pages that have no history."""
        return cls(old=before.snapshot, last=before.snapshot, before=lambda finding: before, after=after, policy=policy)

    @property
    def new(self) -> Snapshot:
        return self.after.snapshot


class ClauseEdit(Value, frozen=True):
    """One entry in the `detail` of a terms change, where the gravest comes first."""

    heading: str
    edit: Literal["added", "removed", "changed"]
    severity: Severity
    topic: str | None  # as readers see it: "Liability, warranty and indemnity"
    words: tuple[str, ...]  # those that decided the severity
    redline: tuple[tuple[Literal["same", "removed", "added"], str], ...]  # texts carry their own spaces
    old_quote: str = ""  # the deciding sentence, or its deciding phrase, as it stood
    new_quote: str = ""  # and as it stands
    close_call: bool = False  # between critical and minor
