"""The unit of work: one host's due sources → visits. It writes nothing, so it can run anywhere, and twice."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from urllib.parse import urljoin

from msgspec.structs import replace

from tracker.config.settings import Settings
from tracker.crawl import pool
from tracker.crawl.tasks import Task, Visit
from tracker.fetch.fetcher import Fetcher
from tracker.model.fetching import GONE, Failure
from tracker.model.reading import Page
from tracker.model.runs import Observation
from tracker.model.value import sha256

HOSTS_AT_ONCE = 300
STAGGER = 0.001  # seconds between the first hosts, so that reading starts early and fast ones cannot flood us
BACKLOG = 16  # pages that wait for a reader

Deliver = Callable[[Visit], object]


async def visit_hosts(
    hosts: list[list[Task]], settings: Settings, now: datetime, deliver: Deliver, seconds: float | None = None
) -> None:
    """Visit many hosts at once and each host's sources in turn. After `seconds`, what is left stays due."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    queue = iter(hosts)

    async def work(visitor: Visitor, number: int) -> None:
        await asyncio.sleep(number * STAGGER)
        for tasks in queue:
            for task in tasks:
                if time.monotonic() < deadline:
                    deliver(await visitor.visit(task))
            await visitor.fetcher.release(tasks[0].source.url)

    async with Fetcher(settings, now) as fetcher:
        visitor = Visitor(fetcher)
        await asyncio.gather(*(work(visitor, number) for number in range(min(len(hosts), HOSTS_AT_ONCE))))


class Visitor:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher = fetcher
        self.backlog = asyncio.Semaphore(BACKLOG)

    async def visit(self, task: Task) -> Visit:
        previous, policy = task.previous, task.source.policy
        first = await self.fetch(task, previous, *((previous.body, previous.markup) if previous else ()))
        if isinstance(first.page, Failure):
            return replace(first, gone=first.page.status in GONE and policy.removable and await self.site_answers(task))
        snapshot, fetches = snapshot_of(first), 1
        for _ in range(policy.refetches if needs_checking(first) else 0):
            again = await self.fetch(task, None, first.body, markup_of(first))
            if isinstance(again.page, Failure) or (again.reading and not again.reading.snapshot):
                break
            if again.reading and again.reading.snapshot != snapshot:
                return replace(first, fetches=fetches, dissent=again)
            fetches += 1
        return replace(first, fetches=fetches)

    async def fetch(
        self, task: Task, previous: Observation | None, same_as: str | None = None, markup: str | None = None
    ) -> Visit:
        """Fetch a source once, and read it unless its bytes have the hash `same_as`, or its markup that hash."""
        async with self.backlog:
            pass  # while the readers are behind, more pages would only fill the memory
        page = await self.fetcher.get(task.source.url, task.settings, previous)
        if isinstance(page, Failure):
            return Visit(task, page)
        body = same_as if page.status == 304 else None if page.cut_short else sha256(page.body)
        if body and body == same_as:
            return Visit(task, page, body=body)
        asked = replace(page, known_markup=markup or "")
        async with self.backlog:
            reading = await asyncio.wrap_future(pool.submit(task.source.kind, asked, task.settings.options, task.known))
        if markup and reading.markup == markup:
            return Visit(task, page, body=body)
        return Visit(task, page, self.fetcher.secrets.checked(reading), body)

    async def site_answers(self, task: Task) -> bool:
        """Tell a page that is gone from a site that is down."""
        home = await self.fetcher.get(urljoin(task.source.url, "/"), replace(task.settings, render=False))
        return isinstance(home, Page)


def snapshot_of(visit: Visit) -> str | None:
    if visit.reading:
        return visit.reading.snapshot
    previous = visit.task.previous
    return previous.sighting.snapshot if previous and previous.sighting else None


def markup_of(visit: Visit) -> str | None:
    read = visit.reading or visit.task.previous
    return read.markup if read else None


def needs_checking(first: Visit) -> bool:
    """Say whether to fetch again at once, to see that a new or unsettled reading holds."""
    task, snapshot = first.task, snapshot_of(first)
    read = first.reading or task.previous
    if snapshot is None or task.known is None or first.page.status == 304 or (read and read.catalogue):
        return False
    return task.unsettled or snapshot != task.known
