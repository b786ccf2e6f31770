"""Polite HTTP. Every request of the program passes `Client.send`, so no way leads round its rules."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from itertools import count

from msgspec.structs import replace

from tracker.config.settings import CrawlSettings
from tracker.fetch import robots, urls
from tracker.fetch.errors import FetchError, OptedOutError, PrivateAddressError, RedirectError, TransientError
from tracker.fetch.inflate import ACCEPTED
from tracker.fetch.network import Network
from tracker.fetch.pacing import LONGEST_WAIT, Clock, Pace
from tracker.fetch.transport import Call, Line, Reply, parse_proxy
from tracker.fetch.urls import Target
from tracker.model.bot import PRODUCT_TOKEN, PUBLIC_GAP
from tracker.model.retry import retry_after

MOST_REDIRECTS = 10
REDIRECTS = (301, 302, 303, 307, 308)
BUSY = (408, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)  # worth another try


class Host:
    def __init__(self, line: Line, pace: Pace) -> None:
        self.line, self.pace = line, pace
        self.turn = asyncio.Lock()
        self.public: bool | None = None  # None until it is vetted
        self.led_to: set[str] = set()  # hosts that its redirects or pages sent us to


class Client:
    def __init__(self, crawl: CrawlSettings, agent: str, clock: Clock, network: Network, cool_off: float = 0) -> None:
        """`cool_off` is the pause after a 429 that names none, where the usual backoff is too short."""
        self.crawl, self.clock, self.network, self.cool_off = crawl, clock, network, cool_off
        self.identity = {"user-agent": agent, "accept-encoding": ACCEPTED}
        self.proxy = parse_proxy(crawl.proxy) if crawl.proxy else None
        self.hosts: dict[str, Host] = defaultdict(lambda: Host(Line(network, self.proxy), Pace(clock)))
        self.robots: dict[str, bytes | FetchError] = {}  # by origin
        self.robots_turns: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def release(self, name: str) -> None:
        """Close the connections to a host and to those it led to, except where another task is using them."""
        names = [name]
        while names:
            if host := self.hosts.get(names.pop()):
                names += host.led_to
                host.led_to.clear()
                if not host.turn.locked():
                    await host.line.close()

    async def close(self) -> None:
        for host in self.hosts.values():
            await host.line.close()

    async def follow(
        self,
        call: Call,
        extra: Callable[[Target], dict[str, str]] = lambda target: {},
        *,
        delay: float | None = None,
        ask_robots: bool = True,
    ) -> Reply:
        """Return the first reply that is not a redirect. `extra` gives the headers that only some hops may see."""
        first = call.target
        jars: dict[str, dict[str, str]] = defaultdict(dict)  # by origin; they last for this chain alone
        seen = []
        for _ in range(MOST_REDIRECTS + 1):
            headers = call.headers | extra(call.target)
            if jar := jars[call.target.origin]:
                headers["cookie"] = "; ".join(filter(None, (headers.get("cookie"), *jar.values())))
            if (call.target, call.method, headers) in seen:
                raise RedirectError(f"the redirects go round in a loop at {call.target.url}")
            seen.append((call.target, call.method, headers))
            try:
                crawl_delay = await self.permit(call.target) if ask_robots else 0
                reply = await self.send(replace(call, headers=headers), delay, crawl_delay)
            except FetchError as error:
                if call.target != first:
                    error.args = (f"redirected to {call.target.url}: {error}",)
                raise
            if reply.status not in REDIRECTS or "location" not in reply.headers:
                return reply
            jar.update((cookie.partition("=")[0], cookie.partition(";")[0]) for cookie in reply.cookies)
            call = redirected(call, reply)
            self.hosts[first.host].led_to.add(call.target.host)
        raise RedirectError(f"there are more than {MOST_REDIRECTS} redirects")

    async def permit(self, target: Target) -> float:
        """Raise unless robots.txt allows the target. Return its Crawl-delay."""
        async with self.robots_turns[target.origin]:
            if target.origin not in self.robots:
                self.robots[target.origin] = await self.read_robots(target)
        rules = self.robots[target.origin]
        if isinstance(rules, FetchError):
            raise type(rules)(str(rules), retry_at=rules.retry_at)
        if not robots.allows(rules, target.url):
            raise OptedOutError(
                f"the robots.txt of {target.authority} does not allow {PRODUCT_TOKEN} to read this page"
            )
        return robots.crawl_delay(rules)

    async def read_robots(self, target: Target) -> bytes | FetchError:
        target = replace(target, path="/robots.txt")
        call = Call(target, {"accept": "*/*"}, self.crawl.timeout, limit=robots.ROBOTS_LIMIT, truncate=True)
        try:
            reply = await self.follow(call, ask_robots=False)
        except RedirectError:
            return b""  # the RFC counts it as absent
        except PrivateAddressError as error:
            return PrivateAddressError(str(error))  # without its traceback
        except FetchError as error:
            cause = str(error)
        else:
            if reply.status < 500 and reply.status != 429:
                return reply.body
            cause = f"HTTP {reply.status}"
        retry_at = self.hosts[target.host].pace.reopens()
        return FetchError(f"robots.txt could not be read, so nothing was fetched: {cause}", retry_at=retry_at)

    async def send(self, call: Call, delay: float | None, crawl_delay: float) -> Reply:
        """Make one call in its host's turn, and again after a growing pause while it fails in a way that may pass."""
        host = self.hosts[call.target.host]
        call = replace(call, headers=call.headers | self.identity)
        gap = self.crawl.delay if delay is None else delay
        if crawl_delay <= LONGEST_WAIT:  # a longer one cannot count from robots.txt itself, or no page would ever come
            gap = max(gap, crawl_delay)
        async with host.turn:
            for tries in count():
                last = tries >= self.crawl.retries
                try:
                    reply = await self.attempt(host, call, gap, crawl_delay)
                    if last or reply.status not in BUSY or host.pace.reopens(LONGEST_WAIT):
                        break
                except TransientError:
                    if last or host.pace.reopens(LONGEST_WAIT):
                        raise
                gap = max(gap, min(2 * max(gap, PUBLIC_GAP), LONGEST_WAIT))
        return reply

    async def attempt(self, host: Host, call: Call, gap: float, crawl_delay: float) -> Reply:
        await host.pace.wait(max(gap, PUBLIC_GAP) if host.public else gap)
        try:
            if host.public is None:
                host.public = await self.network.vet(
                    call.target.host, allow_private=self.crawl.allow_private, proxied=self.proxy is not None
                )
            reply = await host.line.exchange(call)
        finally:
            host.pace.done()
            host.pace.stay_away(crawl_delay, "Crawl-delay")
        if reply.status >= 300:
            host.pace.stay_away(retry_after(reply.headers, self.clock.after(0)), "Retry-After")
        if reply.status == 429 and not host.pace.reopens():
            host.pace.stay_away(self.cool_off, "HTTP 429")
        return reply


def redirected(call: Call, reply: Reply) -> Call:
    try:
        target = urls.parse(reply.headers["location"], call.target.url)
    except FetchError as error:
        raise FetchError(f"a redirect cannot be followed: {error}") from None
    call = replace(call, target=target, seconds=call.seconds - reply.seconds)
    return call if reply.status in (307, 308) else replace(call, method="GET", body=None)
