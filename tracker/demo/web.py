"""An invented web: any number of `.example` hosts behind one HTTP server on 127.0.0.1.

The crawler reaches the server as its proxy, which takes no second address and no fixed port. It forwards nothing.
Names that are reserved are left to a proxy, so no name server is asked.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from itertools import count
from socketserver import ThreadingTCPServer
from threading import Thread

from msgspec.structs import replace

from tracker.config.settings import Settings
from tracker.model.value import Value, sha256

LOOPBACK = "127.0.0.1"


class Resource(Value, frozen=True):
    """Where it has several bodies, visitors get them in turn."""

    bodies: tuple[str, ...] = ("",)
    content_type: str = "text/html"
    status: int = HTTPStatus.OK


class Handler(BaseHTTPRequestHandler):
    server: "Web"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1  # the head and the body leave together

    def do_GET(self) -> None:
        resource = self.server.pages.get(self.path, Resource(status=HTTPStatus.NOT_FOUND))
        turn = next(self.server.turns.setdefault(self.path, count()))
        body = resource.bodies[turn % len(resource.bodies)].encode()
        etag = f'"{sha256(body)[:16]}"'
        unchanged = resource.status == HTTPStatus.OK and self.headers["If-None-Match"] == etag
        self.send_response_only(HTTPStatus.NOT_MODIFIED if unchanged else resource.status)
        self.send_header("Content-Type", f"{resource.content_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", etag)
        self.end_headers()
        self.wfile.write(b"" if unchanged else body)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet."""


class Web(ThreadingTCPServer):
    """Serves `pages`, which are keyed by their whole URL."""

    daemon_threads = True
    request_queue_size = 1024  # the crawler calls on all hosts at once

    def __init__(self) -> None:
        super().__init__((LOOPBACK, 0), Handler)
        self.pages: Mapping[str, Resource] = {}
        self.turns: dict[str, Iterator[int]] = {}

    def connect(self, settings: Settings) -> Settings:
        """Return settings that crawl this web, and at full speed."""
        proxy = f"http://{LOOPBACK}:{self.server_address[1]}"
        return replace(settings, crawl=replace(settings.crawl, proxy=proxy, allow_private=True, delay=0, retries=0))

    def handle_error(self, request: object, client_address: object) -> None:
        """The crawler hangs up when it is done with a host."""


@contextmanager
def invented_web() -> Iterator[Web]:
    with Web() as web:
        Thread(target=web.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield web
        finally:
            web.shutdown()
