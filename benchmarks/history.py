"""How each command's cost grows with history. Usage: python benchmarks/history.py [DAYS [VENDORS]]

One archive gets two runs a day, and is measured after a day, a tenth of the days and all of them. Those runs are
recorded without HTTP; the quiet run that is timed is a whole crawl, on loopback. Times are CPU times, the best of
several, in a process that has already started and made its imports. They include the server and the search indexer.
"""

import os
import shutil
import sys
import tempfile
import time
from datetime import timedelta
from functools import cache
from itertools import count
from pathlib import Path
from timeit import repeat

from _market import Market, time_of
from msgspec.structs import replace

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.archive.verify import verify
from tracker.crawl.pipeline import crawl
from tracker.crawl.reconcile import Reconciliation
from tracker.crawl.record import Recorder
from tracker.crawl.replay import Replay
from tracker.crawl.tasks import Visit, task_for
from tracker.crawl.worker import read_encoded
from tracker.demo.web import invented_web
from tracker.detect.confirmation import TEST_ENDS_AFTER
from tracker.health.growth import growth
from tracker.health.report import health
from tracker.model.fetching import Failure
from tracker.model.reading import Options, Page
from tracker.model.value import digest
from tracker.publish.build import build

HTML = "text/html; charset=utf-8"


@cache
def read(body):
    return read_encoded("plans", Page(body, content_type=HTML), Options())


def visit(task, resource, now):
    """Return what a crawl would bring back. Each page is read once, however often it comes."""
    if resource.status != 200:
        return Visit(task, Failure(task.source.url, "the server is down", status=resource.status))
    pages = [Page(body.encode(), task.source.url, HTML, now) for body in resource.bodies]
    first, *others = (Visit(task, page, read(page.body), digest([page.body, now.date()])) for page in pages)
    return replace(first, dissent=next(iter(others), None))


def record(archive, watched, pages, now):
    with Recorder(archive, now, "crawl", lambda kind, page, options, known: read(page.body)) as recorder:
        for entry in watched:
            task = task_for(entry, recorder.state.sources.get(entry.source.id))
            recorder.add(visit(task, pages[entry.source.url], now))


def cpu():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def measure(folder, settings, now):
    """Return the seconds that each command takes. Each opens the archive afresh, as it would from a shell."""
    data, minutes = folder / "data", count(1)

    def quiet_run():
        assert not crawl(folder, settings, now + timedelta(minutes=next(minutes)), everything=True).changes

    def status():
        archive = Archive(data)
        health(archive, settings, now)
        growth(archive)

    def verified():
        assert not verify(Archive(data)).damage

    def replayed():
        assert not Reconciliation(Replay(Archive(data))).differences()

    commands = {
        "changes": lambda: Archive(data).changes(),
        "status": status,
        "verify": verified,
        "replay": replayed,
        "build": lambda: build(folder, settings),
    }
    seconds = {name: min(repeat(work, timer=cpu, number=1, repeat=2)) for name, work in commands.items()}
    for _ in range(TEST_ENDS_AFTER + 1):  # whatever was pending or under test settles
        crawl(folder, settings, now + timedelta(minutes=next(minutes)), everything=True)
    return {"quiet run": min(repeat(quiet_run, timer=cpu, number=1, repeat=10))} | seconds


def main(days=5 * 365, vendors=10):
    market, columns = Market(vendors, 0, 2 * days), {}
    with tempfile.TemporaryDirectory() as name, invented_web() as web:
        folder = Path(name, "archive")
        folder.mkdir()
        settings = web.connect(market.settings(folder))
        archive = Archive(folder / "data")
        watched = identify(settings, archive.state())
        for run in range(market.runs):
            record(archive, watched, market.advance(run, dated=False), time_of(run))
            if (day := (run + 1) / 2) in (1, days // 10, days):
                web.pages, state = market.pages(run, noisy=False), archive.state()
                copy = shutil.copytree(folder, Path(name, str(run)))  # measuring adds runs
                columns[int(day), state.runs, state.changes] = measure(copy, settings, time_of(run))

    print(f"{vendors} vendors; CPU milliseconds")
    for label, numbers in zip(("days", "runs", "changes on record"), zip(*columns, strict=True), strict=True):
        print(f"{label:18}", *(f"{number:9,}" for number in numbers))
    for command in next(iter(columns.values())):
        print(f"{command:18}", *(f"{1000 * seconds[command]:9,.1f}" for seconds in columns.values()))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
