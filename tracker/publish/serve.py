"""A preview server that behaves like GitHub Pages: the site under its sub-path, and its own 404 page."""

from functools import partial
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

HOST = "127.0.0.1"


class Handler(SimpleHTTPRequestHandler):
    extensions_map = {  # noqa: RUF012 - the base class's name for it
        ".gz": "application/gzip",
        ".js": "text/javascript",
        ".jsonl": "application/jsonl",
        ".opml": "text/x-opml",
    }

    def __init__(self, *args: Any, base: str, directory: str) -> None:
        self.base = base
        super().__init__(*args, directory=directory)

    def send_head(self) -> Any:
        path = urlsplit(self.path).path
        if path in ("/", self.base.rstrip("/")) and path != self.base:
            self.send_response(HTTPStatus.FOUND)
            self.send_header("Location", self.base)
            return self.end_headers()
        return super().send_head() if path.startswith(self.base) else self.send_error(HTTPStatus.NOT_FOUND)

    def translate_path(self, path: str) -> str:
        return super().translate_path("/" + path.removeprefix(self.base))

    def list_directory(self, path: object) -> None:
        self.send_error(HTTPStatus.NOT_FOUND)

    def send_error(self, code: int, message: str | None = None, explain: str | None = None) -> None:
        page = Path(self.directory, "404.html")
        if code == HTTPStatus.NOT_FOUND and page.exists():
            self.error_message_format = page.read_text("utf-8").replace("%", "%%")
        super().send_error(code, message, explain)

    def log_message(self, format: str, *args: object) -> None:
        """Keep the terminal quiet."""


class Preview(ThreadingHTTPServer):
    """Serves `folder` on loopback, under the path of `site_url`. Port 0 takes any that is free."""

    request_queue_size = 64  # a search fetches many small files at once

    def __init__(self, folder: Path, site_url: str | None, port: int) -> None:
        base = urlsplit(site_url or "/").path or "/"
        super().__init__((HOST, port), partial(Handler, base=base, directory=str(folder)))
        self.url = f"http://{HOST}:{self.server_port}{base}"

    def handle_error(self, request: object, client_address: object) -> None:
        """A browser hangs up whenever its reader moves on."""
