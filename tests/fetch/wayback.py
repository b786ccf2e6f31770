"""A Wayback Machine on loopback that follows the documented protocol."""

import json
import re
from datetime import datetime
from email.utils import format_datetime
from itertools import groupby
from urllib.parse import parse_qsl, quote_plus, urlsplit

import brotli

from tests.web import Reply, Web


class WaybackServer(Web):
    """`captures[url][stamp]` is a page, or a Reply that the Archive gives in its place."""

    def __init__(self):
        super().__init__("127.0.0.3")
        self.captures, self.interruptions, self.page_size = {}, {}, 100
        self.pages = self

    def get(self, path, default=None):
        return self.index if path.startswith("/cdx/") else self.replay if path.startswith("/web/") else default

    def count(self, start):
        return sum(path.startswith(start) for path, _ in self.requests)

    def index(self, handler):
        if reply := self.interruptions.get("index"):
            return reply
        query = dict(parse_qsl(urlsplit(handler.path).query))
        rows, last = [], None
        for stamp, page in sorted(self.captures.get(query["url"], {}).items()):
            status, last = "-" if page == last else "200", page
            if query["from"] <= stamp <= query["to"] and re.fullmatch(
                query["filter"].removeprefix("statuscode:"), status
            ):
                rows.append({"timestamp": stamp, "original": query["url"], "statuscode": status})
        digits = int(query["collapse"].removeprefix("timestamp:"))
        rows = [next(same) for _, same in groupby(rows, lambda row: row["timestamp"][:digits])]
        rows = [row for row in rows if row["timestamp"] >= query.get("resumeKey", "").removeprefix("example)/ ")]
        page, fields = rows[: self.page_size], query["fl"].split(",")
        more = [[], [quote_plus(f"example)/ {page[-1]['timestamp']}")]] if len(rows) > self.page_size else []
        return json.dumps([fields, *([row[field] for field in fields] for row in page), *more]) if page else ""

    def replay(self, handler):
        if reply := self.interruptions.get(self.count("/web/")):
            return reply
        stamp, url = re.fullmatch(r"/web/(\d{14})id_/(.+)", handler.path).groups()
        page = self.captures[url][stamp]
        if isinstance(page, Reply):
            return page
        time = format_datetime(datetime.strptime(stamp + "Z", "%Y%m%d%H%M%S%z"), usegmt=True)
        body = brotli.compress(page.encode() if isinstance(page, str) else page, quality=1)
        return Reply(body, headers={"Memento-Datetime": time, "Content-Encoding": ", br"})
