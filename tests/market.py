"""One invented vendor on loopback, crawled twice a day through the real command."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.command import rows, tracker

START = datetime(2027, 3, 1, 6, 17, tzinfo=UTC)
STEP = timedelta(hours=12)


def pricing(pro=40, *, sign="$", starter=12, features=("Email support",), keep=4, extra=""):
    plans = [("Free", 0, "3"), ("Starter", starter, "20"), ("Pro", pro, "100"), ("Business", 199, "Unlimited")]
    cards = "".join(
        f"<div class=card><h3>{name}</h3><p><b>{sign}{amount}</b> per month</p><ul><li>{projects} projects</li>"
        + "".join(f"<li>{feature}</li>" for feature in (features if name == "Pro" else ("Email support",)))
        + "</ul><a href=/join>Get started</a></div>"
        for name, amount, projects in plans[:keep]
    )
    return f"<!doctype html><html lang=en><title>Pricing</title><h1>Pricing</h1><section>{cards}</section>{extra}"


def in_turn(*pages):
    """Serve the pages round and round."""
    count = iter(range(10**6))
    return lambda handler: pages[next(count) % len(pages)]


def write_settings(vendors, folder=Path(), **top):
    settings = {"crawl": {"allow_private": True, "delay": 0, "retries": 0}, "vendors": vendors} | top
    (folder / "vendors.yaml").write_text(json.dumps(settings, indent=1, ensure_ascii=False), "utf-8")


class Market:
    def __init__(self, web):
        self.web, self.runs = web, 0
        self.watch()

    def watch(self, kind="pricing", **source):
        write_settings([{"name": "Acme", kind: {"url": self.web.url("/pricing")} | source}])

    @staticmethod
    def time(run):
        return START + run * STEP

    def crawl(self, *pages, status=None):
        """Crawl once for each page, where a number is Pro's price. Return the last run's observations."""
        for page in pages:
            self.web.pages["/pricing"] = pricing(page) if isinstance(page, int | float) else page
            self.runs += 1
            observations = rows("crawl", "--all", now=self.time(self.runs - 1), status=status)
        return observations

    def changes(self):
        return rows("changes")

    def story(self):
        """Each change as (type, status, old amount, new amount, the run of first sight)."""
        return [
            (c["type"], c["status"], amount(c["old"]), amount(c["new"]), self.run_at(c["first_seen"]))
            for c in self.changes()
        ]

    def run_at(self, time):
        return (datetime.fromisoformat(time) - START) // STEP

    def check(self):
        """The archive verifies, and a replay finds nothing else."""
        tracker("verify")
        assert rows("replay") == []


def amount(price):
    return price.get("amount") if isinstance(price, dict) else price


def events(kind):
    runs = sorted(Path("data/runs").rglob("*.json"))
    return [event for run in runs for event in json.loads(run.read_bytes()).get("events", []) if event["event"] == kind]
