"""What goes into a reader, and what comes out."""

from datetime import datetime
from typing import Annotated

from tracker.model.items import Items, Tier
from tracker.model.kinds import Policy
from tracker.model.rates import Rate
from tracker.model.setting import Currency, Language, Selector, about
from tracker.model.snapshot import PriceLine, Snapshot
from tracker.model.value import Value

# ruff: noqa: RUF012 - msgspec copies empty defaults


class Page(Value, frozen=True):
    """Bytes as they were served or saved. For a file, `url` is its name."""

    body: bytes
    url: str = ""  # after redirects
    content_type: str = ""
    time: datetime | None = None  # when the bytes came; it decides whether a feed's dated sale is on
    status: int = 200  # a 2xx, or 304 with an empty body
    etag: str | None = None
    modified: str | None = None
    retry_at: datetime | None = None  # a long Crawl-delay asks us to stay away until then
    cut_short: str = ""  # why the later pages of a listing are missing
    open_ended: bool = False  # it has no Content-Length and no final line break, so it may have stopped anywhere
    known_markup: str | None = None  # asks for the reading's `markup`; where that is this, nothing else is read


class Options(Value, frozen=True, kw_only=True):
    """The settings of a source that bear on how its bytes are read."""

    select: Annotated[Selector | None, about("CSS or XPath: read only this part of the page.")] = None
    ignore: Annotated[tuple[Selector, ...], about("CSS or XPath: drop these parts first.")] = ()
    fields: Annotated[dict[str, Selector], about("CSS or XPath for single fields.")] = {}
    currency: Annotated[Currency | None, about("The ISO 4217 code that a bare $, or no sign at all, means.")] = None
    language: Annotated[Language | None, about("The language to ask for, such as en or pt-BR.")] = None
    plans: Annotated[tuple[str, ...], about("The names of the plans.", levels=("source",), only="plans")] = ()
    tiers: Annotated[dict[Tier, tuple[str, ...]], about("More names for tiers.", levels=("file",), only="plans")] = {}
    key: Annotated[tuple[str, ...], about("The field, or fields, that identify a record.", only="records")] = ()
    ignore_fields: Annotated[tuple[str, ...], about("Fields whose changes do not count.", only="records")] = ()
    only_fields: Annotated[tuple[str, ...], about("The only fields whose changes count.", only="records")] = ()


def is_xpath(selector: str) -> bool:
    return selector.startswith(("/", "./", "("))


class Reading(Value, frozen=True):
    """What a page says, or why it is refused. Only its `content` is hashed: it is the snapshot."""

    items: Items = {}  # a refusal may have some too, such as plans that all say "contact us"
    complete: bool = True  # an incomplete listing removes nothing
    catalogue: bool = False  # a listing, which is not fetched again to confirm a change
    open_row: str = ""  # the key in the last row of an open-ended table
    dated: bool = False  # the same bytes may read differently later, as with a sale that has dates
    notes: tuple[str, ...] = ()  # for the operator, such as rows that could not be used
    explanation: tuple[str, ...] = ()  # which strategy won, and where each value came from
    refusal: str | None = None  # why the page is not of its kind, and what the operator can do
    evidence: Page | None = None  # what to store in place of the page, where that holds what may not be stored
    markup: str | None = None  # a hash of all that the reader could see, if the page asked and the reader has one
    rates: dict[str, Rate] = {}  # a refusal may have these three as well
    lines: dict[str, PriceLine] = {}
    context: dict[str, str] = {}

    # Readers leave these alone. `crawl.worker.read_encoded` fills them in, and empties a good reading's content.
    data: bytes = b""  # the content as canonical JSON
    snapshot: str | None = None  # the hash of `data`
    packed: bytes | None = None  # the gzipped evidence, where it is likely to be stored

    @property
    def content(self) -> Snapshot:
        return Snapshot(self.items, self.rates, self.lines, self.context)

    def counts(self, known: Items, policy: Policy) -> bool:
        """Say whether this is a good reading of a source whose reported items are `known`.

        A refused page is one where it still names them all, so that it has changed and not broken; and where rates
        are all that the source has.
        """
        if self.refusal is None:
            return True
        return known.keys() <= self.items.keys() if known else bool(self.rates) and policy.rates


class UnreadableError(Exception):
    """Raised inside a reader to refuse the page. `rules.read` makes its message the reading's `refusal`."""
