"""Finding a shop's product pages from its sitemap.

A sitemap is a source of its own, so that it falls due, fails and backs off like any other. It holds no offers.
Each page that it leads to becomes an ordinary source, and stays one when the sitemap drops it: only the page
itself can show that a product is gone.
"""

import asyncio
import re
from datetime import datetime
from urllib.parse import urldefrag, urlsplit

from msgspec.structs import replace

from tracker.archive.identity import Watched
from tracker.config.settings import Settings
from tracker.crawl.observe import NOTHING
from tracker.crawl.tasks import Task, Visit
from tracker.extract.sitemap import read_sitemap
from tracker.fetch.fetcher import Fetcher
from tracker.model.fetching import Failure
from tracker.model.reading import Page, UnreadableError
from tracker.model.state import State
from tracker.model.text import count

MOST_PAGES = 2_000  # of one sitemap; at the default delay they take over an hour. A larger shop should offer a feed.
MOST_FILES = 50  # of one index
LONGEST_URL = 2_048


class Walk:
    """One walk through a sitemap and those that it lists."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.pattern = re.compile(task.source.pattern)
        self.sites = {site(task.source.url)}
        self.pages: dict[str, None] = {}  # those that match, in order
        self.listed = self.foreign = 0
        self.failure: Failure | None = None
        self.notes: list[str] = []

    async def run(self, fetcher: Fetcher) -> None:
        files = [self.task.source.url]
        for number, url in enumerate(files):
            if number == MOST_FILES:
                self.notes.append(f"only {MOST_FILES} sitemap files are read; watch the products' own sitemap")
                break
            more = await self.read(url, fetcher)
            # An index names its parts after what they hold, and the cap must not be spent on a blog.
            files += sorted(set(more) - set(files), key=lambda url: ("product" not in url.lower(), url))[:MOST_FILES]

    async def read(self, url: str, fetcher: Fetcher) -> list[str]:
        """Take in one file's pages, and return the sitemaps that it lists."""
        response = await fetcher.get(url, replace(self.task.settings, render=False))
        if isinstance(response, Failure):
            return self.fail(response)
        if url == self.task.source.url:
            self.sites.add(site(response.url))
        try:
            sitemap = read_sitemap(response.body)
        except UnreadableError as error:
            return self.fail(Failure(url, str(error), status=response.status))
        self.listed += len(sitemap.pages)
        self.notes += [f"sitemap {url}: {note}" for note in sitemap.notes[:3]]
        for page in sitemap.pages:
            if len(page) <= LONGEST_URL and self.pattern.search(page):
                if site(page) in self.sites:
                    self.pages[urldefrag(page).url] = None
                else:
                    self.foreign += 1
        return [url for url in sitemap.sitemaps if site(url)]

    def fail(self, failure: Failure) -> list[str]:
        if self.failure is None or failure.retry_at:
            reason = f"sitemap {failure.url}: {failure.reason}"
            self.failure = Failure(self.task.source.url, reason, failure.outcome, failure.status, failure.retry_at)
        return []

    def visit(self) -> Visit:
        url = self.task.source.url
        foreign = [f"left out {count(self.foreign, 'page')} of other hosts"] if self.foreign else []
        if self.failure:
            return Visit(self.task, self.failure)
        if not self.pages:
            causes = [f"`pattern` matches none of the sitemap's {count(self.listed, 'page')} on this host", *foreign]
            return Visit(self.task, Failure(url, "; ".join(causes + self.notes)))
        return Visit(self.task, Page(b"", url), replace(NOTHING, catalogue=True, notes=(*self.notes, *foreign)))


def expand(
    tasks: list[Task], watched: list[Watched], state: State, settings: Settings, now: datetime
) -> tuple[list[Visit], dict[str, list[str]]]:
    """Read the sitemaps that are due. Return their visits, and the pages that are new to each, by its id."""
    walks = [Walk(task) for task in tasks]
    asyncio.run(walk_all(walks, settings, now))
    known = {(entry.source.vendor, entry.source.url) for entry in watched}
    found = {}
    for walk in walks:
        sitemap = walk.task.source
        room = MOST_PAGES - sum(entry.source.sitemap == sitemap.id and not is_gone(entry, state) for entry in watched)
        new = [url for url in walk.pages if (sitemap.vendor, url) not in known]
        found[sitemap.id] = new[: max(0, room)]
        known.update((sitemap.vendor, url) for url in found[sitemap.id])
        if left := len(new) - len(found[sitemap.id]):
            walk.notes.append(f"left out {count(left, 'page')} past the first {MOST_PAGES:,}; narrow `pattern`")
    return [walk.visit() for walk in walks], found


async def walk_all(walks: list[Walk], settings: Settings, now: datetime) -> None:
    async with Fetcher(settings, now) as fetcher:
        await asyncio.gather(*(walk.run(fetcher) for walk in walks))
    await asyncio.sleep(settings.crawl.delay)  # the pages are fetched next, by a fetcher that knows nothing of this one


def is_gone(entry: Watched, state: State) -> bool:
    known = state.sources.get(entry.source.id)
    return bool(known and known.latest and known.latest.outcome == "gone")


def site(url: str) -> str | None:
    """Return a web address's host, with or without `www.`."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    return parts.hostname.removeprefix("www.") if parts.hostname and parts.scheme in ("http", "https") else None
