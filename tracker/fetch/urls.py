"""URLs, checked and spelled as they go on the wire."""

import re
from urllib.parse import urljoin, urlsplit

from tracker.fetch.errors import FetchError
from tracker.model.value import Value

PORTS = {"http": 80, "https": 443}
# Nothing to escape, and no dot segment with which to slip past a robots.txt rule.
PLAIN = re.compile(r"(?!.*/\.)https?://[\w.:-]+([/?][\w.~:/?@!$&'()*+,;=%-]*)?", re.ASCII)


class Target(Value, frozen=True):
    scheme: str
    host: str
    port: int
    path: str  # with the query

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def url(self) -> str:
        return self.origin + self.path


def parse(url: str, base: str = "") -> Target:
    try:
        url = urljoin(base, url.strip())
        parts = urlsplit(url if PLAIN.fullmatch(url) else escape(url))
        port = parts.port
    except ValueError:
        raise FetchError("the URL is not valid") from None
    if parts.scheme not in PORTS or not parts.hostname:
        raise FetchError("only http and https URLs are fetched")
    if parts.username is not None:
        raise FetchError("the URL holds a login, and the bot does not log in")
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(parts.scheme, parts.hostname, port or PORTS[parts.scheme], path)


def same_site(one: str, other: str) -> bool:
    """Say whether two hosts are the same, or one is under the other."""
    short, long = sorted((one.removeprefix("www."), other.removeprefix("www.")), key=len)
    return f".{long}".endswith(f".{short}")


def escape(url: str) -> str:
    import httpx  # late, because it loads its own command line, which costs more than fetching 100 pages

    try:
        return str(httpx.URL(url))
    except httpx.InvalidURL as error:
        raise ValueError from error
