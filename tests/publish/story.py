"""Archives for the site's tests: small pages of invented vendors, put through the real reader and confirmation."""

import json
import shutil
from contextlib import chdir
from datetime import UTC, datetime, timedelta
from html import escape

import yaml
from lxml import html
from msgspec.structs import replace

from tests.command import tracker
from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.crawl.record import Recorder
from tracker.crawl.tasks import Task, Visit
from tracker.model.fetching import Failure
from tracker.model.reading import Page
from tracker.model.runs import BACKFILL
from tracker.publish.build import build
from tracker.rules import rules_version

START = datetime(2026, 1, 5, 6, tzinfo=UTC)
WEEK = timedelta(days=7)
URL = "https://example.com/prices/"
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
LINES = ("Email support", "Shared boards", "Version history")
BROKEN = "<html><body><h1>Just a moment...</h1></body></html>"
FORBIDDEN = "robots.txt forbids this page"
HOSTILE = """Replies in <2 h & <b> tags ]]> <img src=x onerror=alert(1)></script>"'="""


def card(name, price, *features, unit="per user / month"):
    cost = f"{price if isinstance(price, str) else f'${price}'} {unit}" if price is not None else "Contact sales"
    lines = "".join(f"<li>{escape(line)}</li>" for line in features or LINES)
    return f'<div class="plan"><h3>{escape(name)}</h3><p>{cost}</p><ul>{lines}</ul><a href="/go">Get started</a></div>'


def pricing(*cards):
    return f"<html lang=en><title>Pricing</title><body><main><h1>Pricing</h1><div>{''.join(cards)}</div></main></html>"


def plans(pro=12, team=30, name="Pro", extra=()):
    return pricing(
        card("Free", 0, "3 projects", "Community forum"),
        card(name, pro, "20 projects", *LINES, *extra),
        card("Team", team, "Unlimited projects", "Audit log", "Single sign-on"),
    )


def rate_table(heron=2, lark=1, tern=10, wrens=0):
    """The input price of each model is as given."""
    models = {"Heron": (heron, 8), "Lark": (lark, 4), "Tern": (tern, 40)}
    models |= {f"Wren {number}": (number, 50 + number) for number in range(1, wrens + 1)}
    rows = "".join(
        f"<tr><th>{name}<td>${one} / 1M tokens<td>${other} / 1M tokens" for name, (one, other) in models.items()
    )
    return f"<table><tr><th>Model<th>Input<th>Output{rows}</table>"


def rates(*amounts, **more):
    return (
        f"<html lang=en><title>Pricing</title><body><main><h1>Pricing</h1>{rate_table(*amounts, **more)}</main></html>"
    )


def terms(sharing="We do not sell your personal data to third parties."):
    clauses = {
        "Acceptance": "By using the service you agree to these terms of service. If you do not agree, do not use it.",
        "Your account": "You are responsible for your account, and you must keep your password secret at all times.",
        "Your data": f"We collect the information that you give us in order to provide the service. {sharing}",
        "Fees": "You agree to pay the fees of your plan. We will give you 30 days of notice before we change a fee.",
        "Liability": "Our liability under this agreement is limited to the fees that you paid in the last year.",
        "Termination": "You may terminate this agreement at any time. We may terminate it if you breach these terms.",
        "Governing law": "This agreement is governed by the laws of Ireland, and its courts shall settle any dispute.",
    }
    body = "".join(f"<h2>{heading}</h2><p>{escape(text)}</p>" for heading, text in clauses.items())
    return f"<html lang=en><title>Terms of Service</title><body><main><h1>Terms of Service</h1>{body}</main></html>"


def catalogue(*prices):
    rows = (f"m{n},Mug number {n},{price:.2f} USD,in_stock,https://shop.example/m{n}" for n, price in enumerate(prices))
    return "\n".join(("id,title,price,availability,link", *rows))


def vendor(id, name=None, category="Hosting", kinds=("pricing",)):
    return {"id": id, "name": name or id.title(), "category": category} | {
        kind: f"https://{id}.example/{kind}" for kind in kinds
    }


def words(story, path, select="main"):
    return [" ".join(node.text_content().split()) for node in html.fromstring(story.read(path)).cssselect(select)]


class Story:
    """An archive that is crawled once a week, unless it is configured otherwise."""

    def __init__(self, folder, *vendors, **site):
        self.folder, self.site, self.now = folder, folder / "site", START - WEEK
        folder.mkdir(exist_ok=True)
        self.vendors = list(vendors or [vendor("acme")])
        self.top = {}  # further settings
        self.configure(**{"url": URL} | site)

    def configure(self, every="7d", **site):
        self.every = timedelta(days=int(every.removesuffix("d")))
        site = {key: value for key, value in site.items() if value}
        text = yaml.safe_dump({"site": site, "crawl": {"every": every}, "vendors": self.vendors} | self.top)
        (self.folder / "vendors.yaml").write_text(text, "utf-8")
        self.settings = load(self.folder)

    @property
    def archive(self):
        return Archive(self.folder / "data")

    def crawl(self, pages, captured=None):
        """Record one run. `pages` maps `acme`, or `acme/terms` and the like, to what that page shows."""
        self.now += timedelta(hours=1) if captured else self.every
        archive = self.archive
        by_url = {watched.source.url: watched for watched in identify(self.settings, archive.state())}
        with Recorder(archive, self.now, "backfill" if captured else "crawl") as recorder:
            for name, body in pages.items():
                id, _, kind = name.partition("/")
                url = f"https://{id}.example/{kind or 'pricing'}"
                source, options = by_url[url].source, by_url[url].settings.options
                if captured:
                    source = replace(source, id=source.id + BACKFILL)
                    url = f"https://web.archive.org/web/{captured:%Y%m%d%H%M%S}/{url}"
                if body == FORBIDDEN:
                    task = Task(source, by_url[url].settings, rules_version(options), "")
                    recorder.add(Visit(task, Failure(url, body, "opted_out")))
                    continue
                listing = kind in ("offers", "records") and not body.startswith("<")
                media = "text/csv" if listing else "text/html; charset=utf-8"
                recorder.add_page(source, Page(body.encode(), url, media), options, captured)
        return self

    def shows(self, *bodies, name="acme"):
        """Record one run for each body."""
        for body in bodies:
            self.crawl({name: body})
        return self

    def branch(self, folder, hours):
        """Return a copy of the archive, whose crawls come so many hours later."""
        other = Story(shutil.copytree(self.folder, folder), *self.vendors)
        other.now = self.now + timedelta(hours=hours)
        return other

    def merge(self, other):
        for name in ("runs", "snapshots", "evidence", "texts"):
            shutil.copytree(other.folder / "data" / name, self.folder / "data" / name, dirs_exist_ok=True)

    def build(self):
        build(self.folder, self.settings)
        return self

    def read(self, path):
        return (self.site / (f"{path}index.html" if path.endswith("/") or not path else path)).read_text("utf-8")

    def change(self, type, vendor=None):
        return next(c for c in self.archive.changes() if c.type == type and vendor in (None, c.vendor))

    def retract(self, change, reason="We misread the page."):
        with chdir(self.folder):
            tracker("retract", change.id, "--reason", reason, now=self.now.isoformat())
        return self

    def decide(self, action, *changes, options=()):
        options = ("--reason", "With VAT.") if action == "reject" else options
        self.now += timedelta(minutes=1)
        with chdir(self.folder):
            tracker("review", action, *(change.id for change in changes), *options, now=self.now.isoformat())
        return self

    def json(self, path):
        return json.loads(self.read(path))
