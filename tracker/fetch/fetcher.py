"""A URL in; a page, or the reason why there is none, out. Neither holds a secret."""

from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Self

import httpx
from msgspec.structs import replace

from tracker.config.secrets import MissingSecretError, secret
from tracker.config.settings import Settings, SourceSettings
from tracker.extract.paging import is_listing
from tracker.fetch import urls
from tracker.fetch.client import Client, HeadersFor
from tracker.fetch.errors import FetchError, OptedOutError
from tracker.fetch.network import Network
from tracker.fetch.pacing import LONGEST_WAIT, Clock
from tracker.fetch.shopify import fetch_listing
from tracker.model.fetching import Failure
from tracker.model.kinds import KINDS
from tracker.model.reading import Page
from tracker.model.runs import Observation

if TYPE_CHECKING:
    from tracker.fetch.browser import Browser

ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
NO_SOURCE = SourceSettings("plans", "")  # for a plain page that belongs to none
LONGEST_REASON = 600  # it may quote a server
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
        self, settings: Settings, now: datetime, clock: Clock | None = None, network: Network | None = None
    ) -> None:
        self.client = Client(settings, clock or Clock(now), network or Network())
        self.secrets = self.client.secrets
        self.browser: Browser | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self.browser:
            await self.browser.close()
        await self.client.close()

    async def get(
        self, url: str, source: SourceSettings = NO_SOURCE, previous: Observation | None = None
    ) -> Page | Failure:
        """Fetch a page as the source's settings say. Nothing that a server does makes this raise.

        Given the previous observation, the server may answer 304.
        """
        mask = self.secrets.mask_text
        try:
            page = await self.fetch(url, source, previous)
        except FetchError as error:
            failure = Failure(
                mask(error.url) or url, mask(str(error))[:LONGEST_REASON], "failed", error.status, error.retry_at
            )
            return replace(failure, outcome="opted_out") if isinstance(error, OptedOutError) else failure
        except MissingSecretError as error:
            return Failure(url, str(error))
        retry_at = self.client.hosts[urls.parse(page.url).host].pace.reopens(LONGEST_WAIT)
        return self.secrets.mask_page(replace(page, time=self.client.clock.start, retry_at=retry_at))

    async def release(self, url: str) -> None:
        """Close the connections that the URL's host needed."""
        with suppress(FetchError):
            await self.client.release(urls.parse(url).host)

    async def fetch(self, url: str, source: SourceSettings, previous: Observation | None) -> Page:
        first, shop = urls.parse(url), KINDS[source.kind].products
        if shop and is_listing(url):
            return await fetch_listing(lambda url: self.request(url, source), url, source.options.currency)
        # A page's scripts can show new prices while its own bytes stay the same.
        response = await self.request(url, source, None if source.render else previous)
        if shop and is_listing(str(response.url)):
            return await self.fetch(str(response.url), source, None)
        headers = response.headers
        if source.render and "html" in headers.get("content-type", "html").lower():
            page = await self.render(url, source, response)
        else:
            ended = response.extensions["sized"] or response.content[-4:].rstrip(b"\0").endswith((b"\n", b"\r"))
            page = Page(response.content, str(response.url), headers.get("content-type", ""), open_ended=not ended)
            page = replace(
                page, status=response.status_code, etag=headers.get("etag"), modified=headers.get("last-modified")
            )
        return replace(page, url=url) if page.url == str(first) else page  # as the operator spelled it

    async def request(self, url: str, source: SourceSettings, previous: Observation | None = None) -> httpx.Response:
        """Return a response with a whole page, or a 304 that was asked for."""
        usual = {"accept": ACCEPT, "accept-language": source.options.language or "en"}
        first, own = urls.parse(url), self.own_headers(source)
        response = await self.client.request(
            first,
            lambda hop: usual | own(hop) | conditions(previous, hop),
            "listing" if KINDS[source.kind].listing else "page",
        )
        status = response.status_code
        unchanged = status == 304 and conditions(previous, response.url)
        if not unchanged and (status >= 300 or status == 206):
            cause = "the site has a fault of its own" if status >= 500 else "the server sent no page"
            reason = f"HTTP {status}: {STATUS_REASONS.get(status, cause)}"
            retry_at = self.client.hosts[response.url.host].pace.reopens()
            raise FetchError(reason, url if response.url == first else str(response.url), status, retry_at)
        return response

    def own_headers(self, source: SourceSettings) -> HeadersFor:
        """A source's headers go only to the origin of its URL."""
        headers = {name.lower(): secret(value) for name, value in source.headers.items()}
        return lambda hop: headers if headers and urls.origin(hop) == urls.origin(urls.parse(source.url)) else {}

    async def render(self, url: str, source: SourceSettings, document: httpx.Response) -> Page:
        try:
            from tracker.fetch.browser import Browser
        except ImportError:
            raise FetchError("render needs Playwright; install this package with its extra [render]") from None
        self.browser = self.browser or Browser(self.client)
        return await self.browser.render(url, source, document, self.own_headers(source))


def conditions(previous: Observation | None, url: httpx.URL) -> dict[str, str]:
    """Return the validators of the previous observation, if this is the URL that gave them."""
    if previous and (previous.etag or previous.modified):
        with suppress(FetchError):  # a URL with a masked secret need not be valid
            if urls.parse(previous.url) == url:
                validators = {"if-none-match": previous.etag, "if-modified-since": previous.modified}
                return {name: value for name, value in validators.items() if value}
    return {}
