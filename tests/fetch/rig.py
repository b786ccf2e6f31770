"""A fetcher whose clock never sleeps, and whose made-up internet is all on loopback."""

import asyncio
import socket
from datetime import UTC, datetime

from tracker.config.settings import CrawlSettings, SiteSettings
from tracker.fetch.fetcher import Fetcher
from tracker.fetch.network import Network
from tracker.fetch.pacing import Clock
from tracker.model.fetching import Request

NOW = datetime(2027, 3, 1, 6, tzinfo=UTC)
SITE = SiteSettings(url="https://archive.example/prices/")
PUBLIC = "93.184.216.34"  # never dialled: Internet turns every connection to loopback


class FakeClock(Clock):
    def __init__(self, start=NOW):
        super().__init__(start)
        self.sleeps = []

    def elapsed(self):
        return sum(self.sleeps)

    async def sleep(self, seconds):
        self.sleeps.append(seconds)


class Internet(Network):
    """`names` maps a name to its addresses. Whatever is dialled, the test's own server answers."""

    def __init__(self, web, names):
        super().__init__(self.look_up, self.dial)
        self.web, self.names = web, names
        self.looked_up, self.dialled = [], []

    async def look_up(self, name):
        self.looked_up.append(name)
        if name not in self.names:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return self.names[name]

    async def dial(self, address, port):
        self.dialled.append(address)
        return await asyncio.open_connection(*self.web.server_address)


def fetcher(clock=None, network=None, **settings):
    crawl = CrawlSettings(**{"allow_private": network is None, "delay": 0, "retries": 0} | settings)
    return Fetcher(crawl, SITE, NOW, clock=clock or FakeClock(), network=network)


def get_all(*requests, together=False, **options):
    async def run():
        async with fetcher(**options) as one:
            calls = [one.get(Request(each) if isinstance(each, str) else each) for each in requests]
            return await asyncio.gather(*calls) if together else [await call for call in calls]

    return asyncio.run(run())


def get(request, **options):
    return get_all(request, **options)[0]


def raw(data):
    """Return a page that writes these bytes in place of a response, and hangs up."""

    def reply(handler):
        handler.wfile.write(data)

    return reply
