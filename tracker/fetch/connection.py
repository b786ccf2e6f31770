"""One request and its response on the wire, within a size limit and a deadline, which httpx has neither of."""

import asyncio
import ssl
from contextlib import suppress
from functools import cache
from io import BytesIO
from typing import Literal

import httpcore
import httpx

from tracker.config.secrets import MissingSecretError, secret
from tracker.extract.packed import decompress, unpack
from tracker.fetch.errors import FetchError, SlowError, TransientError
from tracker.fetch.network import Network
from tracker.fetch.robots import ROBOTS_LIMIT
from tracker.model.errors import UsageError
from tracker.model.fetching import CATALOGUE_LIMIT, PAGE_LIMIT
from tracker.model.reading import UnreadableError

# What is asked for. A listing may be a large catalogue, and a part is something that a rendered page loads.
Purpose = Literal["page", "listing", "part", "robots"]

CATALOGUE_PATIENCE = 10  # times the deadline of a page
DRAIN_LIMIT = 64_000  # an unwanted body this small is read, to keep the connection
BROKEN = (OSError, httpcore.NetworkError, httpcore.RemoteProtocolError)
CUT_SHORT = "the response was cut short"
ENCODINGS = ("gzip", "deflate", "br", "zstd")
OTHER_ENCODINGS = ("compress", "bzip2", "lzma", "xz", "dcb", "dcz")
MOST_LAYERS = 2
tls_context = cache(httpx.create_ssl_context)


def parse_proxy(setting: str) -> httpcore.Proxy:
    try:
        proxy = httpx.Proxy(secret(setting))
        if proxy.url.scheme not in ("http", "https") or not proxy.url.host:
            raise ValueError
        context = tls_context() if proxy.url.scheme == "https" else None
        return httpcore.Proxy(str(proxy.url), auth=proxy.raw_auth, ssl_context=context)
    except MissingSecretError as error:
        raise UsageError(f"crawl.proxy: {error}") from None
    except (ValueError, httpx.InvalidURL):
        raise UsageError("crawl.proxy must look like http://proxy.example:3128") from None


class Connection:
    """The connection to one host, kept open between requests. It carries one at a time."""

    def __init__(self, network: Network, proxy: httpcore.Proxy | None) -> None:
        self.network, self.proxy = network, proxy
        self.open: httpcore.AsyncConnectionInterface | None = None

    async def close(self) -> None:
        connection, self.open = self.open, None
        if connection:
            await connection.aclose()

    async def exchange(self, request: httpcore.Request, seconds: float, purpose: Purpose) -> httpx.Response:
        """Return the response with its body decoded, or with none unless the status is 2xx."""
        try:
            return await self.receive(request, seconds, purpose)
        except TimeoutError:
            raise SlowError("the response did not end in time; raise crawl.timeout if the site is only slow") from None
        except UnreadableError as error:
            raise FetchError(str(error)) from None
        except httpcore.ConnectError as error:
            peer = "the proxy" if self.proxy else request.url.host.decode()
            raise TransientError(f"could not connect to {peer} ({error})") from None
        except ssl.SSLCertVerificationError as error:
            raise FetchError(f"the site's certificate is not valid ({error.verify_message})") from None
        except httpcore.ProxyError as error:
            raise FetchError(f"the proxy refused the connection ({str(error)[:3]}); check crawl.proxy") from None
        except httpcore.LocalProtocolError:
            raise FetchError("a header cannot be sent as it is written; check the source's headers") from None
        except ssl.SSLError as error:
            raise TransientError(f"the secure connection failed ({error.reason})") from None
        except BROKEN:
            raise TransientError(f"{CUT_SHORT}, or was not valid HTTP") from None

    async def receive(self, request: httpcore.Request, seconds: float, purpose: Purpose) -> httpx.Response:
        clock = asyncio.get_running_loop().time
        began, body, limit = clock(), b"", ROBOTS_LIMIT if purpose == "robots" else PAGE_LIMIT
        async with asyncio.timeout(seconds) as deadline:
            response = await self.send(request)
            try:
                headers = httpx.Headers(list(dict.fromkeys(response.headers)))  # some servers send one twice
                if purpose == "listing" and "html" not in headers.get("content-type", "").lower():
                    limit = CATALOGUE_LIMIT
                    deadline.reschedule(began + seconds * CATALOGUE_PATIENCE)
                if 200 <= response.status < 300:
                    body = await read_body(response, headers, limit, purpose)
                elif response.status == 304 or int(headers.get("content-length", DRAIN_LIMIT)) < DRAIN_LIMIT:
                    await read_raw(response, DRAIN_LIMIT)
            finally:
                await response.aclose()
        headers.pop("content-encoding", None)  # or httpx would decode the body again
        more = {"seconds": clock() - began, "sized": "content-length" in headers}  # httpx adds a length of its own
        return httpx.Response(response.status, headers=headers, content=body, extensions=more)

    async def send(self, request: httpcore.Request) -> httpcore.Response:
        kept, origin = self.open, request.url.origin
        if kept and kept.is_available() and kept.can_handle_request(origin) and not kept.has_expired():
            with suppress(*BROKEN):  # servers close idle connections at any moment, which is no failure of theirs
                return await kept.handle_async_request(request)
        await self.close()
        context = tls_context() if origin.scheme == b"https" else None
        pool = httpcore.AsyncConnectionPool(ssl_context=context, proxy=self.proxy, network_backend=self.network)
        self.open = pool.create_connection(origin)
        return await self.open.handle_async_request(request)


async def read_raw(response: httpcore.Response, limit: int) -> tuple[bytes, bytes]:
    """Return the body and its last chunk. One growing buffer holds a catalogue once, where a list holds it twice."""
    body, chunk = BytesIO(), b""
    async for chunk in response.aiter_stream():
        body.write(chunk)
        if body.tell() > limit:
            break
    return body.getvalue(), chunk


async def read_body(response: httpcore.Response, headers: httpx.Headers, limit: int, purpose: Purpose) -> bytes:
    def check(size: int) -> None:
        if size > limit and purpose != "robots":  # of a longer robots.txt, the beginning counts
            raise FetchError(f"the response is larger than the limit of {limit // 1_000_000} MB")

    length = 0 if "transfer-encoding" in headers else int(headers.get("content-length", 0))
    check(length)
    body, last_chunk = await read_raw(response, limit)
    if 0 < length <= limit and body and overran(response, last_chunk):
        raise TransientError("the response is longer than its Content-Length, so the page would be cut short")
    check(len(body))
    body = decode(body, headers.get("content-encoding", ""), limit)
    check(len(body))
    return gunzipped(body, limit) if purpose in ("page", "listing") else body[:limit]


def overran(response: httpcore.Response, last_chunk: bytes) -> bool:
    """Say whether more than white space came in behind the body. httpcore would drop it in silence."""
    last_read: bytes = response.extensions["network_stream"].last_read
    return not (last_read.endswith(last_chunk) or last_read.rstrip().endswith(last_chunk.rstrip()))


def decode(body: bytes, header: str, limit: int) -> bytes:
    """Undo a Content-Encoding. As browsers do, pass over a name that is no compression, such as `aws-chunked`."""
    names = [name.strip().removeprefix("x-") for name in header.lower().split(",")]
    layers = [name for name in names if name in ENCODINGS]
    if len(layers) > MOST_LAYERS or any(name in OTHER_ENCODINGS for name in names):
        raise FetchError(f"the response has a Content-Encoding that was not asked for ({header})")
    while layers and 0 < len(body) <= limit:
        body, whole = decompress(body, layers.pop(), limit)
        if not whole and len(body) <= limit:
            raise TransientError(CUT_SHORT)
    return body


def gunzipped(body: bytes, limit: int) -> bytes:
    """Unpack a file such as feed.xml.gz to its last layer, so that no reader finds in it what masking did not see."""
    for _ in range(MOST_LAYERS + 1):
        content, whole = unpack(body, limit)
        if not whole:
            raise TransientError(CUT_SHORT)
        if content is body:
            return body
        body = content
    raise FetchError(f"the file is gzipped more than {MOST_LAYERS} times")
