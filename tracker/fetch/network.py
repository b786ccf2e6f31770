"""Sockets for httpcore. A name is resolved once and vetted, and connections go only to the vetted addresses."""

import asyncio
import socket
import ssl
from collections.abc import Awaitable, Callable
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

import httpcore

from tracker.fetch.errors import FetchError, PrivateAddressError, TransientError

Address = IPv4Address | IPv6Address
Resolve = Callable[[str], Awaitable[list[str]]]
Connect = Callable[[str, int], Awaitable[tuple[asyncio.StreamReader, asyncio.StreamWriter]]]

CONNECT_SECONDS = 8  # for each address of a host
BUFFER_BYTES = 2**18  # with less than the socket hands over at once, asyncio pauses it after every read
GLOBAL_UNICAST = IPv6Network("2000::/3")
NAT64 = IPv6Network("64:ff9b::/96")
RESERVED = (".example", ".invalid", ".localhost", ".test")  # RFC 2606: no public host has such a name


def is_public(address: Address) -> bool:
    if isinstance(address, IPv4Address):
        return address.is_global and not address.is_multicast
    if address in NAT64:
        return is_public(IPv4Address(address.packed[-4:]))
    if wrapped := address.ipv4_mapped or address.sixtofour:
        return is_public(wrapped)
    return address in GLOBAL_UNICAST and address.is_global


async def look_up(name: str) -> list[str]:
    import anyio  # it has threads enough that a few dead name servers hold up no other host

    return [entry[4][0] for entry in await anyio.getaddrinfo(name, None, type=socket.SOCK_STREAM)]


async def open_stream(host: str, port: int) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    return await asyncio.open_connection(host, port, limit=BUFFER_BYTES)


class Stream(httpcore.AsyncNetworkStream):
    """It has no timeouts of its own: the caller puts one deadline on the whole exchange."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self.writer = reader, writer
        self.last_read = b""

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        self.last_read = await self.reader.read(max_bytes)
        return self.last_read

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self.writer.write(buffer)

    async def aclose(self) -> None:
        self.writer.transport.abort()  # a graceful TLS close would wait on the server

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> "Stream":
        await self.writer.start_tls(ssl_context, server_hostname=server_hostname)
        return self

    def get_extra_info(self, info: str) -> Any:
        return self.reader.at_eof() if info == "is_readable" else self.writer.get_extra_info(info)


class Network(httpcore.AsyncNetworkBackend):
    def __init__(self, resolve: Resolve = look_up, connect: Connect = open_stream) -> None:
        self.resolve, self.connect = resolve, connect
        self.pinned: dict[str, list[Address]] = {}

    async def addresses(self, host: str) -> list[Address]:
        if host not in self.pinned:
            self.pinned.setdefault(host, await self.find(host))
        return self.pinned[host]

    async def find(self, host: str) -> list[Address]:
        try:
            return [ip_address(host)]
        except ValueError:
            pass
        try:
            found = dict.fromkeys(map(ip_address, await self.resolve(host)))
        except (OSError, UnicodeError) as error:
            kind = TransientError if getattr(error, "errno", None) == socket.EAI_AGAIN else FetchError
            raise kind(f"the name {host} was not found; check the URL") from None
        return sorted(found, key=lambda address: address.version)  # many runners have no route for IPv6

    async def vet(self, host: str, *, allow_private: bool, proxied: bool) -> bool:
        """Say whether the host is public, and refuse it if it must be."""
        if proxied and allow_private and host.endswith(RESERVED):
            return False
        try:
            addresses = await self.addresses(host)
        except FetchError:
            if proxied:  # the proxy may know names that this machine does not
                return True
            raise
        private = [address for address in addresses if not is_public(address)]
        if private and not allow_private:
            raise PrivateAddressError(
                f"{host} is a private address ({private[0]}); set crawl.allow_private to fetch from your own network"
            )
        return len(private) < len(addresses)

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> Stream:
        try:
            addresses = await self.addresses(host)
        except FetchError:  # only a proxy's name is not vetted first, and it may be a secret
            raise httpcore.ConnectError("its name was not found") from None
        cause = "no route"
        for address in addresses:
            try:
                async with asyncio.timeout(CONNECT_SECONDS):
                    return Stream(*await self.connect(str(address), port))
            except TimeoutError:
                cause = "no answer"
            except ConnectionRefusedError:
                cause = "refused"
            except OSError:
                continue
        raise httpcore.ConnectError(cause)
