"""A real HTTP server on loopback, whose pages a test sets."""

import socket
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@dataclass
class Reply:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append((self.path, self.headers))
        pages = self.server.pages
        reply = pages.get(self.path, pages.get(self.path.partition("?")[0], Reply(status=404)))
        if callable(reply) and (reply := reply(self)) is None:
            self.close_connection = True
            return
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        usual = {"Content-Type": "text/html; charset=utf-8", "Content-Length": len(body)}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


class Web(ThreadingHTTPServer):
    """`pages[path]` is text, bytes, a Reply, or a function of the handler that returns one (or writes its own)."""

    def __init__(self, address="127.0.0.1"):
        super().__init__((address, 0), Handler)
        self.pages, self.requests = {}, []
        self.origin = "http://{}:{}".format(*self.server_address)

    def server_bind(self):  # the base class would look the address up in DNS
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""

    def url(self, path):
        return self.origin + path

    def hits(self, path):
        return sum(asked == path for asked, _ in self.requests)

    def __enter__(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()
