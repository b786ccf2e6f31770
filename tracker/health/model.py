"""What a health report holds."""

from datetime import datetime, timedelta
from typing import Literal

from tracker.model.changes import Change
from tracker.model.runs import Source
from tracker.model.value import Value

Condition = Literal["ok", "failing", "opted_out", "overdue", "retired"]

FAILURES_FOR_ALARM = 3  # in a row, before the operator is told


class SourceHealth(Value, frozen=True, omit_defaults=False):
    source: Source
    condition: Condition
    failures: int  # in a row
    cause: str
    remedy: str
    last_checked: datetime | None
    last_read: datetime | None
    made: int  # successful observations
    due: int
    gaps: tuple[tuple[datetime, datetime], ...]  # periods without a successful observation
    note: str = ""  # what the settings keep from being news. It is no fault, so it raises no alert


class Concern(Value, frozen=True, omit_defaults=False):
    """Something that looks like a broken crawler rather than a quiet market."""

    code: str
    source: str | None
    text: str


class Health(Value, frozen=True, omit_defaults=False):
    sources: tuple[SourceHealth, ...]
    concerns: tuple[Concern, ...]
    lag: timedelta | None  # the median from first sight to confirmation
    held: tuple[Change, ...]  # for review, oldest first
