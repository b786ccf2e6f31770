"""The unit of work: one host's due sources → visits. It writes nothing, so it can run anywhere, and twice."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from urllib.parse import urljoin

from msgspec.structs import replace

from tracker.config.settings import Settings, SourceSettings
from tracker.crawl import pool
from tracker.crawl.tasks import Look, Task, Visit
from tracker.extract.paging import first_url, next_url
from tracker.fetch.fetcher import Fetcher
from tracker.model.fetching import CATALOGUE_LIMIT, Failure, Request, Response
from tracker.model.value import sha256

HOSTS_AT_ONCE = 300
STAGGER = 0.001  # seconds between the first hosts, so that reading starts early and fast ones cannot flood us
BACKLOG = 16  # pages that wait for a reader
MOST_PAGES = 200  # of one listing
GONE = (404, 410)

Deliver = Callable[[Visit], None]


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

    async with Fetcher(settings.crawl, settings.site, now) as fetcher:
        visitor = Visitor(fetcher)
        await asyncio.gather(*(work(visitor, number) for number in range(min(len(hosts), HOSTS_AT_ONCE))))


class Visitor:
    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher = fetcher
        self.backlog = asyncio.Semaphore(BACKLOG)

    async def visit(self, task: Task) -> Visit:
        request, previous = request_for(task.settings), task.previous
        if previous:
            conditional = replace(request, etag=previous.etag, modified=previous.modified, validated=previous.url)
            first = await self.look(task, conditional, previous.body)
        else:
            first = await self.look(task, request, None)
        if isinstance(first, Failure):
            gone = first.status in GONE and task.source.policy.removable and await self.host_answers(request)
            return Visit(task, first, gone=gone)
        snapshot, fetches = snapshot_of(first, task), 1
        for _ in range(task.source.policy.refetches if needs_checking(first, task) else 0):
            again = await self.look(task, request, first.body)
            if isinstance(again, Failure) or (again.take and not again.take.snapshot):
                break
            if again.take and again.take.snapshot != snapshot:
                return Visit(task, first, fetches=fetches, dissent=again)
            fetches += 1
        return Visit(task, first, fetches=fetches)

    async def look(self, task: Task, request: Request, same_as: str | None) -> Look | Failure:
        """Fetch a source, and read it unless its bytes are known."""
        async with self.backlog:
            pass  # while the readers are behind, more pages would only fill the memory
        response, cut = await fetch_whole(request, self.fetcher)
        if isinstance(response, Failure):
            return response
        body = same_as if response.status == 304 else None if cut else sha256(response.page.body)
        if body and body == same_as:
            return Look(response, body, None)
        async with self.backlog:
            reading = pool.submit(task.source.kind, response.page, task.settings.options, task.known)
            take = await asyncio.wrap_future(reading)
        return Look(response, body, replace(take, complete=False, notes=(cut, *take.notes)) if cut else take)

    async def host_answers(self, request: Request) -> bool:
        """Tell a page that is gone from a site that is down."""
        return isinstance(await self.fetcher.get(Request(urljoin(request.url, "/"), request.headers)), Response)


def request_for(settings: SourceSettings) -> Request:
    return Request(
        first_url(settings.url) if settings.kind == "offers" else settings.url,
        settings.headers,
        settings.options.language,
        listing=settings.kind in ("offers", "records"),
        render=settings.render,
        wait_for=settings.wait_for,
        click=settings.click,
    )


async def fetch_whole(request: Request, fetcher: Fetcher) -> tuple[Response | Failure, str | None]:
    """Return a page, or a listing's pages joined by line breaks; and why the listing was cut short, if it was."""
    first = await fetcher.get(request)
    if isinstance(first, Failure) or not request.listing or not (url := next_url(first.page)):
        return first, None
    bodies, cut = [first.page.body], None
    while url and not cut:
        more = await fetcher.get(replace(request, url=url, etag=None, modified=None))
        if isinstance(more, Failure):
            cut = f"the listing stops at page {len(bodies) + 1}: {more.reason}"
        elif len(bodies) >= MOST_PAGES or sum(map(len, bodies)) + len(more.page.body) > CATALOGUE_LIMIT:
            cut = f"the listing is longer than {MOST_PAGES} pages or {CATALOGUE_LIMIT // 10**6} MB"
        elif more.page.body == bodies[-1]:
            url = None  # the server ignores paging
        else:
            bodies.append(more.page.body)
            url = next_url(more.page)
    return Response(replace(first.page, body=b"\n".join(bodies))), cut  # one page's ETag cannot speak for the rest


def snapshot_of(look: Look, task: Task) -> str | None:
    if look.take:
        return look.take.snapshot
    return task.previous.sighting.snapshot if task.previous and task.previous.sighting else None


def needs_checking(first: Look, task: Task) -> bool:
    snapshot, reading = snapshot_of(first, task), first.take or task.previous
    if snapshot is None or task.known is None or first.response.status == 304 or (reading and reading.catalogue):
        return False
    return task.unsettled or snapshot != task.known
