"""Polite HTTP. httpx follows redirects and keeps cookies, and each hop passes through the rules here."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from itertools import count

import httpcore
import httpx
from httpx import URL

from tracker.config.settings import Settings
from tracker.fetch import robots, urls
from tracker.fetch.connection import ENCODINGS, Connection, Purpose, parse_proxy
from tracker.fetch.errors import FetchError, OptedOutError, PrivateAddressError, RedirectError, TransientError
from tracker.fetch.network import Network
from tracker.fetch.pacing import LONGEST_WAIT, Clock, Pace
from tracker.fetch.secrets import Secrets
from tracker.model.bot import PRODUCT_TOKEN, PUBLIC_GAP, user_agent
from tracker.model.retry import retry_after

MOST_REDIRECTS = 10
BUSY = (408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)  # worth another try

HeadersFor = Callable[[URL], dict[str, str]]  # the headers of each hop, with names in lower case

for library in ("httpx", "httpcore"):  # they log whole URLs and headers, in which a server may repeat a secret
    logging.getLogger(library).setLevel(logging.WARNING)


class Host:
    def __init__(self, connection: Connection, pace: Pace) -> None:
        self.connection, self.pace = connection, pace
        self.turn = asyncio.Lock()
        self.public: bool | None = None  # None until it is vetted
        self.led_to: set[str] = set()  # hosts that its redirects or pages sent us to


class Client:
    """What one run knows of each host: its robots.txt, its pace and its connection."""

    def __init__(self, settings: Settings, clock: Clock, network: Network, cool_off: float = 0) -> None:
        """`cool_off` is the pause after a 429 that names none, where the usual backoff is too short."""
        self.crawl, self.clock, self.network, self.cool_off = settings.crawl, clock, network, cool_off
        self.agent = user_agent(settings.site.url)
        self.identity = {"user-agent": self.agent, "accept-encoding": ", ".join(ENCODINGS)}
        self.proxy = parse_proxy(self.crawl.proxy) if self.crawl.proxy else None
        self.secrets = Secrets(settings)
        self.hosts: dict[str, Host] = defaultdict(lambda: Host(Connection(network, self.proxy), Pace(clock)))
        self.robots: dict[str, bytes | FetchError] = {}  # by origin
        self.robots_turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def request(
        self,
        url: URL,
        headers_for: HeadersFor = lambda hop: {},
        purpose: Purpose = "page",
        *,
        delay: float | None = None,
        method: str = "GET",
        content: bytes | None = None,
    ) -> httpx.Response:
        """Return the first response that is not a redirect."""
        hops = Hops(self, url, headers_for, purpose, self.crawl.delay if delay is None else delay)
        first = httpx.Request(method, url, content=content)
        response = await hops.handle_async_request(first)
        if not response.has_redirect_location:
            response.request = first
            return response
        # An AsyncClient, which is slow to make, is here only to follow redirects and keep their cookies.
        hops.answered = response
        web = httpx.AsyncClient(transport=hops, follow_redirects=True, max_redirects=MOST_REDIRECTS)
        try:
            response = await web.send(first)
        except httpx.TooManyRedirects:
            raise RedirectError(f"there are more than {MOST_REDIRECTS} redirects") from None
        response.stream = httpx.ByteStream(b"")  # httpx's own refers back to the response, and so keeps it in memory
        return response

    async def release(self, name: str) -> None:
        """Close the connections to a host and to those it led to, except where another task is using them."""
        names = [name]
        while names:
            if host := self.hosts.get(names.pop()):
                names += host.led_to
                host.led_to.clear()
                if not host.turn.locked():
                    await host.connection.close()

    async def close(self) -> None:
        for host in self.hosts.values():
            await host.connection.close()

    async def permit(self, url: URL) -> float:
        """Raise unless robots.txt allows the URL. Return its Crawl-delay."""
        origin = urls.origin(url)
        async with self.robots_turns[origin]:
            if origin not in self.robots:
                self.robots[origin] = await self.read_robots(URL(f"{origin}/robots.txt"))
        rules = self.robots[origin]
        if isinstance(rules, FetchError):
            raise type(rules)(str(rules), retry_at=rules.retry_at)
        if not robots.allows(rules, str(url)):
            site = url.netloc.decode()
            raise OptedOutError(f"the robots.txt of {site} does not allow {PRODUCT_TOKEN} to read this page")
        return robots.crawl_delay(rules)

    async def read_robots(self, url: URL) -> bytes | FetchError:
        try:
            response = await self.request(url, purpose="robots")
        except RedirectError:
            return b""  # the RFC counts it as absent
        except PrivateAddressError as error:
            return PrivateAddressError(str(error))  # without its traceback
        except FetchError as error:
            cause = str(error)
        else:
            if response.status_code < 500 and response.status_code != 429:
                return response.content
            cause = f"HTTP {response.status_code}"
        retry_at = self.hosts[url.host].pace.reopens()
        return FetchError(f"robots.txt could not be read, so nothing was fetched: {cause}", retry_at=retry_at)


class Hops(httpx.AsyncBaseTransport):
    """The transport of one request and its redirects, which share a deadline."""

    def __init__(self, client: Client, first: URL, headers_for: HeadersFor, purpose: Purpose, delay: float) -> None:
        self.client, self.first, self.headers_for, self.purpose, self.delay = client, first, headers_for, purpose, delay
        self.seconds_left = client.crawl.timeout
        self.seen: list[tuple[str, URL, str | None]] = []
        self.answered: httpx.Response | None = None  # the answer to the next request, where that is already in hand

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if answered := self.answered:
            self.answered = None
            return answered
        url, hop = request.url, (request.method, request.url, request.headers.get("cookie"))
        if hop in self.seen:
            raise RedirectError(f"the redirects go round in a loop at {url}")
        self.seen.append(hop)
        self.client.hosts[self.first.host].led_to.add(url.host)
        try:
            outgoing = await self.outgoing(request)
            crawl_delay = 0 if self.purpose == "robots" else await self.client.permit(url)
            response = await self.send(self.client.hosts[url.host], outgoing, crawl_delay)
        except FetchError as error:
            if url != self.first:
                error.args = (f"redirected to {url}: {error}",)
            raise
        self.seconds_left -= response.extensions["seconds"]
        if response.has_redirect_location:
            try:
                location = urls.parse(response.headers["location"], str(url))
            except FetchError as error:
                raise FetchError(f"a redirect cannot be followed: {error}") from None
            response.headers["location"] = str(self.client.secrets.named_in(location))
        return response

    async def outgoing(self, request: httpx.Request) -> httpcore.Request:
        """Add this hop's headers and secrets, out of sight of httpx, which would carry them along to the next hop."""
        made = dict(request.headers.items())  # by httpx: the host, the length and the jar's cookies
        own = self.headers_for(request.url)
        headers = made | {"accept": "*/*"} | own | self.client.identity
        if "cookie" in own and "cookie" in made:
            headers["cookie"] += f"; {made['cookie']}"
        url = self.client.secrets.filled_in(request.url)
        return httpcore.Request(
            request.method,
            httpcore.URL(scheme=url.raw_scheme, host=url.raw_host, port=url.port, target=url.raw_path),
            headers=[(name.title(), value.encode(errors="surrogateescape")) for name, value in headers.items()],
            content=await request.aread(),
        )

    async def send(self, host: Host, request: httpcore.Request, crawl_delay: float) -> httpx.Response:
        """Ask in the host's turn, and again after a growing pause while it fails in a way that may pass."""
        # A long Crawl-delay cannot count from robots.txt itself, or no page would ever be fetched.
        gap = max(self.delay, crawl_delay) if crawl_delay <= LONGEST_WAIT else self.delay
        async with host.turn:
            for tries in count():
                last = tries >= self.client.crawl.retries
                try:
                    response = await self.attempt(host, request, gap, crawl_delay)
                    if last or status_now(response) not in BUSY or host.pace.reopens(LONGEST_WAIT):
                        break
                except TransientError:
                    if last or host.pace.reopens(LONGEST_WAIT):
                        raise
                gap = max(gap, min(2 * max(gap, PUBLIC_GAP), LONGEST_WAIT))
        return response

    async def attempt(self, host: Host, request: httpcore.Request, gap: float, crawl_delay: float) -> httpx.Response:
        client = self.client
        await host.pace.wait(max(gap, PUBLIC_GAP) if host.public else gap)
        try:
            if host.public is None:
                host.public = await client.network.vet(
                    request.url.host.decode(), allow_private=client.crawl.allow_private, proxied=bool(client.proxy)
                )
            response = await host.connection.exchange(request, self.seconds_left, self.purpose)
        finally:
            host.pace.done()
            host.pace.stay_away(crawl_delay, "Crawl-delay")
        if status_now(response) >= 300:
            host.pace.stay_away(retry_after(response.headers, client.clock.after(0)), "Retry-After")
        if status_now(response) == 429 and not host.pace.reopens():
            host.pace.stay_away(client.cool_off, "HTTP 429")
        return response


def status_now(response: httpx.Response) -> int:
    """Return how the server itself is doing. An archive that replays an old 429 or 503 has answered well."""
    return 200 if "memento-datetime" in response.headers else response.status_code
