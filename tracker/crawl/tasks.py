"""What a visit to one source needs to know, and what it brings back."""

from tracker.archive.identity import Watched
from tracker.config.settings import SourceSettings
from tracker.extract.paging import currency_in, is_listing
from tracker.model.fetching import Failure
from tracker.model.kinds import KINDS
from tracker.model.reading import Page, Reading
from tracker.model.runs import Observation, Source
from tracker.model.state import SourceState
from tracker.model.value import Value, digest
from tracker.rules import rules_version


class Task(Value, frozen=True):
    source: Source
    settings: SourceSettings
    rules: str
    vantage: str
    previous: Observation | None = (
        None  # stands again on a 304, equal bytes or markup, unless rules or settings are new
    )
    known: str | None = None  # the last snapshot that was believed
    unsettled: bool = False  # a change is pending or a price is under test


class Visit(Value, frozen=True):
    task: Task
    page: Page | Failure
    reading: Reading | None = None  # encoded; None where no page came, or the previous observation stands
    body: str | None = None  # the hash of the bytes, unless they are only a part of a listing
    gone: bool = False  # the page is gone, though its site answers
    fetches: int = 1  # how many readings agreed
    dissent: "Visit | None" = None  # a further fetch that read differently


def task_for(watched: Watched, known: SourceState | None) -> Task:
    source, settings = watched.source, watched.settings
    rules, vantage = rules_version(settings.options), vantage_of(settings)
    if known is None:
        return Task(source, settings, rules, vantage)
    latest, memory = known.latest, known.memory
    last = memory.last.snapshot if memory.last else None
    stands = (
        latest
        and latest.body
        and (latest.rules, latest.vantage) == (rules, vantage)
        and (known.source.url, known.source.policy) == (source.url, source.policy)
        and (latest.outcome != "read" or (latest.sighting and latest.sighting.snapshot == last))  # a replay may differ
    )
    return Task(
        source,
        settings,
        rules,
        vantage,
        previous=latest if stands else None,
        known=last,
        unsettled=memory.unsettled or bool(latest and latest.dissent),
    )


def vantage_of(settings: SourceSettings) -> str:
    """Name the way in which we ask. Pages asked for in different ways are never compared."""
    manner = (settings.headers, settings.render, settings.wait_for, settings.click)
    shopify = KINDS[settings.kind].products and is_listing(settings.url)
    currency = f"currency={currency_in(settings.url) or settings.options.currency or 'own'}" if shopify else None
    parts = (settings.options.language, settings.region, currency, digest(manner)[:8] if any(manner) else None)
    return " ".join(part for part in parts if part)
