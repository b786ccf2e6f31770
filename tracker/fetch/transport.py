"""One request and its reply on the wire, within a size limit and a deadline."""

import asyncio
import ssl
from functools import cache
from urllib.parse import unquote, urlsplit

import httpcore

from tracker.config.secrets import MissingSecretError, secret
from tracker.fetch.errors import FetchError, TransientError
from tracker.fetch.inflate import CUT_SHORT, GZIP_MAGIC, gunzip, inflate
from tracker.fetch.network import Network
from tracker.fetch.urls import PORTS, Target
from tracker.model.errors import UsageError
from tracker.model.fetching import CATALOGUE_LIMIT, PAGE_LIMIT
from tracker.model.value import Value

CATALOGUE_PATIENCE = 10  # times the deadline of a page
DRAIN_LIMIT = 64_000  # an unwanted body this small is read, to keep the connection
BROKEN = (OSError, httpcore.NetworkError, httpcore.RemoteProtocolError)


class Call(Value, frozen=True):
    target: Target
    headers: dict[str, str]  # names in lower case
    seconds: float
    method: str = "GET"
    body: bytes | None = None
    limit: int = PAGE_LIMIT
    truncate: bool = False  # keep the beginning of a body that is over the limit
    listing: bool = False


class Reply(Value, frozen=True):
    target: Target
    status: int
    headers: dict[str, str]  # names in lower case; repeated ones joined by commas
    cookies: tuple[str, ...]  # each Set-Cookie
    body: bytes  # decoded; empty unless the status is 2xx
    seconds: float


@cache
def tls_context() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


def parse_proxy(setting: str) -> httpcore.Proxy:
    try:
        parts = urlsplit(secret(setting))
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError
        url = httpcore.URL(scheme=parts.scheme, host=parts.hostname, port=parts.port, target="/")
    except MissingSecretError as error:
        raise UsageError(f"crawl.proxy: {error}") from None
    except (ValueError, TypeError):
        raise UsageError("crawl.proxy must look like http://proxy.example:3128") from None
    login = (unquote(parts.username).encode(), unquote(parts.password or "").encode()) if parts.username else None
    return httpcore.Proxy(url, auth=login, ssl_context=tls_context() if parts.scheme == "https" else None)


class Line:
    """The connection to one host, kept open between calls. It carries one call at a time."""

    def __init__(self, network: Network, proxy: httpcore.Proxy | None) -> None:
        self.network, self.proxy = network, proxy
        self.connection: httpcore.AsyncConnectionInterface | None = None

    async def close(self) -> None:
        connection, self.connection = self.connection, None
        if connection:
            await connection.aclose()

    async def exchange(self, call: Call) -> Reply:
        try:
            async with asyncio.timeout(call.seconds) as deadline:
                return await self.converse(call, deadline)
        except TimeoutError:
            raise FetchError("the response did not end in time; raise crawl.timeout if the site is only slow") from None
        except ssl.SSLCertVerificationError as error:
            raise FetchError(f"the site's certificate is not valid ({error.verify_message})") from None
        except httpcore.ProxyError as error:
            raise FetchError(f"the proxy refused the connection ({str(error)[:3]}); check crawl.proxy") from None
        except httpcore.LocalProtocolError:  # its message would quote the header, which may be a secret
            raise FetchError("a header cannot be sent as it is written; check the source's headers") from None
        except ssl.SSLError as error:
            raise TransientError(f"the secure connection failed ({error.reason})") from None
        except BROKEN:
            raise TransientError(f"{CUT_SHORT}, or was not valid HTTP") from None

    async def converse(self, call: Call, deadline: asyncio.Timeout) -> Reply:
        clock = asyncio.get_running_loop().time
        began = clock()
        response = await self.start(call)
        try:
            headers, cookies = read_headers(response)
            body, limit = b"", call.limit
            if call.listing and "html" not in headers.get("content-type", "").lower():
                limit = CATALOGUE_LIMIT
                deadline.reschedule(began + call.seconds * CATALOGUE_PATIENCE)
            if 200 <= response.status < 300:
                body = await read_body(response, headers, call, limit)
            elif response.status == 304 or int(headers.get("content-length", DRAIN_LIMIT)) < DRAIN_LIMIT:
                await read_raw(response, DRAIN_LIMIT)
        finally:
            await response.aclose()
        return Reply(call.target, response.status, headers, cookies, body, clock() - began)

    async def start(self, call: Call) -> httpcore.Response:
        target = call.target
        port = None if target.port == PORTS[target.scheme] else target.port
        url = httpcore.URL(scheme=target.scheme, host=target.host, port=port, target=target.path)
        headers = {"host": target.authority} | call.headers
        if call.body is not None:
            headers["content-length"] = str(len(call.body))
        encoded = [(name.title().encode(), value.encode(errors="surrogateescape")) for name, value in headers.items()]
        request = httpcore.Request(call.method, url, headers=encoded, content=call.body)
        kept = self.connection
        if kept and kept.is_available() and kept.can_handle_request(url.origin) and not kept.has_expired():
            try:
                return await kept.handle_async_request(request)
            except BROKEN:
                pass  # servers close idle connections at any moment, which is no failure of theirs
        await self.close()
        context = tls_context() if target.scheme == "https" else None
        pool = httpcore.AsyncConnectionPool(ssl_context=context, proxy=self.proxy, network_backend=self.network)
        self.connection = pool.create_connection(url.origin)
        return await self.connection.handle_async_request(request)


def read_headers(response: httpcore.Response) -> tuple[dict[str, str], tuple[str, ...]]:
    headers: dict[str, str] = {}
    cookies = []
    for raw_name, raw_value in response.headers:
        name, value = raw_name.decode().lower(), raw_value.decode(errors="replace")
        if name == "set-cookie":
            cookies.append(value)
        else:
            headers[name] = value if headers.get(name, value) == value else f"{headers[name]}, {value}"
    return headers, tuple(cookies)


async def read_raw(response: httpcore.Response, limit: int) -> list[bytes]:
    chunks, size = [], 0
    async for chunk in response.aiter_stream():
        chunks.append(chunk)
        if (size := size + len(chunk)) > limit:
            break
    return chunks


async def read_body(response: httpcore.Response, headers: dict[str, str], call: Call, limit: int) -> bytes:
    too_large = FetchError(f"the response is larger than the limit of {limit // 1_000_000} MB")
    length = None if "transfer-encoding" in headers else headers.get("content-length")
    if length and int(length) > limit and not call.truncate:
        raise too_large
    chunks = await read_raw(response, limit)
    body = b"".join(chunks)
    if len(body) > limit and not call.truncate:
        raise too_large
    if length and 0 < len(body) <= limit and overran(response, chunks[-1]):
        raise TransientError("the response is longer than its Content-Length, so the page would be cut short")
    chunks.clear()
    body = inflate(body, headers.get("content-encoding", ""), limit)
    if call.listing and len(body) <= limit and body.startswith(GZIP_MAGIC):  # a file such as feed.xml.gz
        body = gunzip(body, limit)
    if len(body) > limit and not call.truncate:
        raise too_large
    return body[:limit]


def overran(response: httpcore.Response, last_chunk: bytes) -> bool:
    """Say whether more than white space came in behind the body. httpcore would drop it in silence."""
    last_read: bytes = response.extensions["network_stream"].last_read
    return not (last_read.endswith(last_chunk) or last_read.rstrip().endswith(last_chunk.rstrip()))
