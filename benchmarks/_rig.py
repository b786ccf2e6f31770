"""What the benchmarks of whole commands share: hosts on loopback, invented pages, and a stopwatch. Linux only."""

import asyncio
import json
import multiprocessing
import os
import random
import resource
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

TRACKER = [sys.executable, "-m", "tracker"]
WORDS = "build ship team secure fast data cloud report share scale simple support audit export custom".split()  # noqa: SIM905


class Cost(NamedTuple):
    seconds: float
    cpu: float  # seconds, with its children's
    megabytes: float  # the peak, over samples, of the sum for a command and its children
    output: str

    def __str__(self):
        return f"{self.seconds:6.2f} s ({self.cpu:.2f} of CPU) {self.megabytes:4.0f} MB"


def resident(pid):
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except OSError:
        return 0
    return pages * resource.getpagesize() + sum(map(resident, children.split()))


def children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(command, folder, **env):
    env = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")} | env
    env.pop("PYTHONDONTWRITEBYTECODE", None)
    peak, began, used = 0, time.perf_counter(), children_cpu()
    process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with ThreadPoolExecutor(1) as reader:
        finished = reader.submit(process.communicate)
        while wait([finished], timeout=0.03).not_done:
            peak = max(peak, resident(process.pid))
        seconds = time.perf_counter() - began
    output, errors = finished.result()
    if process.returncode:
        sys.exit(f"{command} failed: {errors[-500:]}")
    return Cost(seconds, children_cpu() - used, peak / 1e6, output)


def pricing_page(seed, size):
    """Four cards, then prose, scripts and drawings up to about `size` bytes."""
    rng = random.Random(seed)

    def words(count):
        return " ".join(rng.choices(WORDS, k=count)).capitalize()

    base = rng.randrange(5, 30)
    cards = "".join(
        f'<div class="card"><h3>{name}</h3><p><span>${base * times}</span> per month</p>'
        f"<ul><li>{5 + 20 * times} GB storage"
        + "".join(f"<li><svg><path d='M1 2l3 4'/></svg> {words(3)}" for _ in range(6))
        + "</ul><a href=/join>Get started</a></div>"
        for name, times in (("Free", 0), ("Starter", 1), ("Pro", 3), ("Business", 8))
    )
    rest = "".join(
        f'<section class="band"><div><h2>{words(3)}</h2><p>{words(40)}.</p><a href="/{n}">{words(2)}</a></div>'
        f'</section><script>window.data{n} = "{rng.randbytes(150).hex()}"</script>'
        f'<svg><path d="M{rng.randbytes(120).hex()}"/></svg>'
        for n in range(size // 1000 - 2)
    )
    return f"<!doctype html><html lang=en><title>Pricing</title><body><h1>Pricing</h1><div>{cards}</div>{rest}".encode()


def write_settings(folder, urls, **crawl):
    vendors = [{"name": f"Vendor {number}", "pricing": url} for number, url in enumerate(urls)]
    settings = {"crawl": {"allow_private": True, "retries": 0} | crawl, "vendors": vendors}
    Path(folder, "vendors.yaml").write_text(json.dumps(settings, indent=1), "utf-8")


@contextmanager
def hosts(count, page, latency=0.0):
    """Serve `page(host, path)` from another process. Yield the origins, and the least gap between a host's requests."""
    least_gap = multiprocessing.Value("d", float("inf"), lock=False)
    ours, theirs = multiprocessing.Pipe()
    last = {}

    async def answer(host, reader, writer):
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            while path := (await reader.readuntil(b"\r\n\r\n")).split()[1].decode():
                least_gap.value = min(least_gap.value, time.monotonic() - last.get(host, float("-inf")))
                last[host] = time.monotonic()
                await asyncio.sleep(latency)
                status, body = (b"404 Not Found", b"") if path == "/robots.txt" else (b"200 OK", page(host, path))
                head = b"HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\n\r\n"
                writer.write(head % (status, len(body)) + body)

    async def serve():
        resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
        servers = [
            await asyncio.start_server(lambda *ends, n=n: answer(n, *ends), f"127.1.{n // 250}.{1 + n % 250}", 0)
            for n in range(count)
        ]
        theirs.send(["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers])
        await asyncio.Future()

    server = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(serve()), daemon=True)
    server.start()
    try:
        yield ours.recv(), least_gap
    finally:
        server.kill()
