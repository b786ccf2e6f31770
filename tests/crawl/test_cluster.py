"""A real Dask scheduler and two worker processes, on loopback."""

import json
import shutil
import subprocess
import sys
import threading
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client

from tests.command import rows, tracker
from tests.market import Market, pricing, write_settings
from tests.rates import table
from tests.web import Web

HOSTS = 6


@pytest.fixture
def cluster(tmp_path_factory):
    """Yield the scheduler's address and the workers' processes."""
    scratch = tmp_path_factory.mktemp("dask")
    shared = ["--scheduler-file", scratch / "scheduler.json", "--host", "127.0.0.1"]
    shared += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", *shared, "--nthreads", "1", "--no-nanny", "--local-directory", scratch]
    commands = [["scheduler", *shared, "--port", "0"], worker, worker]
    processes = [subprocess.Popen([sys.executable, "-m", "dask", *c], stderr=subprocess.DEVNULL) for c in commands]
    try:
        with Client(scheduler_file=str(scratch / "scheduler.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield json.loads((scratch / "scheduler.json").read_bytes())["address"], processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def hosts(folder):
    with ExitStack() as stack:
        hosts = [stack.enter_context(Web(f"127.0.2.{number + 1}")) for number in range(HOSTS)]
        vendors = [{"name": f"V{n}", "pricing": [h.url("/a"), h.url("/b")]} for n, h in enumerate(hosts)]
        write_settings(vendors, rates=True)
        yield hosts


def offer(price):
    """With the rise comes one of a rate, and a notice that is held for review."""
    notice = "<p>Prices rise 15% for renewals from 1 July.</p>" * (price > 40)
    return pricing(price, extra=table("Item|Price", "Backups|$7/TB", f"Reads|$0.{price}/GB") + notice)


def archive():
    return {path: path.read_bytes() for path in Path("data").rglob("[!.]*") if path.is_file()}


def test_the_archive_equals_one_machines_even_when_a_worker_is_killed(cluster, hosts):
    address, workers = cluster
    clients = [[] for _ in hosts]  # for each host, the connection of each request

    def crawl(*options):
        for run, price in enumerate((40, 45, 45)):
            for host, seen in zip(hosts, clients, strict=True):
                seen.clear()
                host.pages["/a"] = host.pages["/b"] = serve(offer(price), seen, kill=bool(options) and run == 2)
            assert {row["outcome"] for row in rows("crawl", "--all", *options, now=Market.time(run))} == {"read"}
            if run == 1:
                assert [len(set(seen)) for seen in clients] == [1] * HOSTS  # one worker had each host
                Path("review.yaml").write_text(f"'{min(held['id'] for held in rows('review'))}': approve", "utf-8")
        Path("review.yaml").unlink()

    once = threading.Lock()

    def serve(page, seen, kill):
        def reply(handler):
            seen.append(handler.client_address)
            if kill and once.acquire(blocking=False):
                workers[0].kill()
            return page

        return reply

    crawl()
    alone = archive()
    shutil.rmtree("data")
    crawl("--cluster", address)
    assert workers[0].poll() is not None
    assert archive() == alone
    told = Counter(change["type"] for change in rows("changes", "--status", "confirmed"))
    assert told == {"price_increased": 2 * HOSTS, "rate_increased": 2 * HOSTS, "unexplained_change": 1}
    assert len(rows("review")) == 2 * HOSTS - 1
    tracker("verify")
