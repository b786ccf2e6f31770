"""The fetcher alone: 5 pages of 20 kB on each of many loopback hosts that answer after 200 ms. Linux only."""

import asyncio
import multiprocessing
import os
import resource
import sys
import time
from contextlib import closing, suppress
from datetime import UTC, datetime

from tracker.config.settings import CrawlSettings, SiteSettings
from tracker.fetch.fetcher import Fetcher
from tracker.model.fetching import Request, Response

PAGE = b"HTTP/1.1 200 OK\r\nContent-Length: 20000\r\n\r\n" + bytes(20_000)
NOTHING = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"
PAGES, AT_ONCE = 5, 300


async def answer(reader, writer):
    with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
        while request := await reader.readuntil(b"\r\n\r\n"):
            await asyncio.sleep(0.2)
            writer.write(NOTHING if b"/robots.txt" in request else PAGE)


def serve(hosts, pipe):
    async def run():
        servers = [await asyncio.start_server(answer, f"127.0.{1 + n // 200}.{1 + n % 200}", 0) for n in range(hosts)]
        pipe.send(["http://{}:{}".format(*server.sockets[0].getsockname()) for server in servers])
        await asyncio.Future()

    resource.setrlimit(resource.RLIMIT_NOFILE, [resource.getrlimit(resource.RLIMIT_NOFILE)[1]] * 2)
    asyncio.run(run())


async def crawl(origins):
    """Return the most files that were open at once."""
    queue, files = iter(origins), [0]

    async def work():
        for origin in queue:
            for page in range(PAGES):
                assert isinstance(await fetcher.get(Request(f"{origin}/{page}")), Response)
            files.append(len(os.listdir("/proc/self/fd")))
            await fetcher.release(origin)

    async with Fetcher(CrawlSettings(delay=0.5, allow_private=True), SiteSettings(), datetime.now(UTC)) as fetcher:
        await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return max(files)


if __name__ == "__main__":
    hosts = int(sys.argv[1]) if sys.argv[1:] else 1000
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(hosts, theirs), daemon=True).start()
    origins = ours.recv()
    wall, cpu = time.perf_counter(), time.process_time()
    files = asyncio.run(crawl(origins))
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{hosts * PAGES} pages on {hosts} hosts: {wall:.1f} s, {megabytes:.0f} MB, at most {files} open files")
    print(f"{1000 * cpu / (hosts * (PAGES + 1)):.2f} ms of CPU a request")
