"""A run: the archive's one source of truth."""

from datetime import datetime, timedelta
from typing import Any, Literal

from tracker.model.changes import Event, Sighting
from tracker.model.kinds import KindName, Policy
from tracker.model.value import Value

# read: a snapshot was taken. doubted: taken, but it looks broken. refused: the page is not of its kind.
# failed: no page came. gone: 404 or 410 from a host that otherwise answers. opted_out: robots.txt says no.
Outcome = Literal["read", "doubted", "refused", "failed", "gone", "opted_out"]
BACKFILL = "@wayback"  # ends the id of a source's timeline in the Internet Archive
HANDED_IN = "python:"  # starts the URL of records that come through `tracker.track`


class Source(Value, frozen=True):
    """One thing watched, as the archive knows it. `id` is `<vendor>/<name>` and outlives edits of the settings."""

    id: str
    vendor: str
    vendor_name: str
    category: str
    kind: KindName
    url: str
    name: str  # "" where the settings give none
    every: int  # seconds
    policy: Policy
    label: str = ""  # its `id` as the settings write it
    pattern: str = ""  # set on a sitemap, which holds no offers itself: its product pages match this
    sitemap: str = ""  # set on a page that a sitemap led to: that source's id

    @property
    def handed_in(self) -> bool:
        """Say whether a program supplies its records, so that no list names it."""
        return self.url.startswith(HANDED_IN)

    @property
    def backfilled(self) -> bool:
        return self.id.endswith(BACKFILL)

    @property
    def stale_after(self) -> timedelta:
        """Return how long a reading is taken to hold: past one missed visit, and not past two."""
        return timedelta(seconds=self.every * 2.5)


class Observation(Value, frozen=True):
    """What one source showed in one run."""

    source: str
    time: datetime
    url: str  # after redirects
    outcome: Outcome
    rules: str  # the version of the readers and of the source's options
    reason: str = ""
    vantage: str = ""  # how we asked: language, region, and a hash of the headers and browser steps, where set
    status: int | None = None  # HTTP
    body: str | None = None  # the hash of the bytes
    markup: str | None = None  # the hash of all that the reader could see in them
    sighting: Sighting | None = None
    complete: bool = True
    catalogue: bool = False
    open_row: str = ""
    fetches: int = 1  # how many readings of this run agreed
    dissent: Sighting | None = None  # a reading of this run that did not
    rereads: dict[str, str | None] = {}  # old snapshot → what today's rules make of its evidence  # noqa: RUF012
    etag: str | None = None
    modified: str | None = None
    retry_at: datetime | None = None  # the server asked us to stay away until then
    notes: tuple[str, ...] = ()


class Run(Value, frozen=True):
    """Its hash is that of its file."""

    time: datetime
    command: str
    parents: tuple[str, ...]
    sources: tuple[Source, ...] = ()  # those that are new or edited
    retired: tuple[str, ...] = ()  # sources taken off the list
    routes: tuple[str, ...] | None = None  # the alert routes now in force, where they are not those of the last run
    observations: tuple[Observation, ...] = ()
    events: tuple[Event, ...] = ()
    # From `replay --reread --apply`: source → Sighting.reading → its snapshot from now on, or None if it is refused.
    rereads: dict[str, dict[str, str | None]] = {}  # noqa: RUF012
    # What the run altered in each source's Memory, so that state is rebuilt without the rules of that day.
    patches: dict[str, dict[str, Any]] = {}  # noqa: RUF012
