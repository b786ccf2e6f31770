"""A request in; a page, or the reason why there is none, out."""

from contextlib import suppress
from datetime import datetime
from typing import Self

from tracker.config.settings import CrawlSettings, SiteSettings
from tracker.fetch import urls
from tracker.fetch.client import Client
from tracker.fetch.errors import FetchError, OptedOutError
from tracker.fetch.network import Network
from tracker.fetch.pacing import LONGEST_WAIT, Clock
from tracker.fetch.transport import Call, Reply, secret
from tracker.fetch.urls import Target
from tracker.model.bot import user_agent
from tracker.model.fetching import Failure, Request, Response
from tracker.model.reading import Page

ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
STATUS_REASONS = {
    206: "the server sent only a part of the page",
    304: "the server says that nothing changed, but it was not asked",
    401: "the page needs a login, and the bot does not log in",
    403: "the site refuses the bot; ask the vendor to allow it",
    404: "the page was not found; check the URL",
    407: "the proxy wants a login; check crawl.proxy",
    410: "the page is gone; check the URL",
    429: "the site asks for fewer requests; raise crawl.delay if this lasts",
    451: "the page is withheld from this region",
}


class Fetcher:
    """Serves one run, and any number of tasks at once."""

    def __init__(
        self,
        crawl: CrawlSettings,
        site: SiteSettings,
        now: datetime,
        *,
        clock: Clock | None = None,
        network: Network | None = None,
    ) -> None:
        agent = user_agent(site.url)
        self.client = Client(crawl, agent, clock or Clock(now), network or Network())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.client.close()

    async def get(self, request: Request) -> Response | Failure:
        """Fetch a page. Nothing that a server does makes this raise."""
        try:
            return await self.fetch(request)
        except FetchError as error:
            outcome = "opted_out" if isinstance(error, OptedOutError) else "failed"
            return Failure(request.url, str(error), outcome, error.status, error.retry_at)

    async def release(self, url: str) -> None:
        """Close the connections that the URL's host needed."""
        with suppress(FetchError):
            await self.client.release(urls.parse(url).host)

    async def fetch(self, request: Request) -> Response | Failure:
        first = urls.parse(request.url)
        own = {name.lower(): secret(value) for name, value in request.headers.items()}
        validators = {"if-none-match": request.etag, "if-modified-since": request.modified}
        conditions = {name: value for name, value in validators.items() if value and not request.render}
        validated = urls.parse(request.validated) if request.validated else first

        def extra(target: Target) -> dict[str, str]:
            return (own if target.origin == first.origin else {}) | (conditions if target == validated else {})

        headers = {"accept": ACCEPT, "accept-language": request.language or "en"}
        reply = await self.client.follow(
            Call(first, headers, self.client.crawl.timeout, listing=request.listing), extra
        )
        url = request.url if reply.target == first else reply.target.url
        pace = self.client.hosts[reply.target.host].pace
        unchanged = reply.status == 304 and conditions and reply.target == validated
        if not unchanged and (reply.status >= 300 or reply.status == 206):
            return Failure(url, explain(reply), status=reply.status, retry_at=pace.reopens())
        page = Page(reply.body, url, reply.headers.get("content-type", ""))
        etag = reply.headers.get("etag", request.etag if unchanged else None)
        modified = reply.headers.get("last-modified", request.modified if unchanged else None)
        return Response(page, reply.status, etag, modified, pace.reopens(LONGEST_WAIT))


def explain(reply: Reply) -> str:
    usual = "the site has a fault of its own" if reply.status >= 500 else "the server sent no page"
    return f"HTTP {reply.status}: {STATUS_REASONS.get(reply.status, usual)}"
