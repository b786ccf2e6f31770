"""Readers in processes of their own: all cores work, and a page that hangs or kills one fails alone.

They are plain subprocesses, because the standard process pool breaks whole when one worker dies, cannot stop a
stuck one, and cannot start inside a Dask worker.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from tracker.model.kinds import KINDS, KindName
from tracker.model.reading import Options, Page, Reading

READ_SECONDS = 20.0
SECONDS_PER_MEGABYTE = 0.5
WORKERS = min(os.cpu_count() or 1, 8)
LARGE_PAGE = 10_000_000
PIPE_BYTES = 2**20  # most pages then pass in one write
START = "import sys; sys.path[:] = sys.argv[1:]; from tracker.crawl.worker import serve; serve()"
# Left to itself, glibc returns each page's memory to the system, and asks for it again for the next page.
# Its "fast bins" also double the time that freeing a tree takes.
MALLOC = {"trim_threshold": 32 * 2**20, "mmap_threshold": 4 * 2**20, "mxfast": 0}
TUNED = {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in MALLOC.items())}

threads = ThreadPoolExecutor(WORKERS, "reader")
own = threading.local()  # each thread's process


def submit(kind: KindName, page: Page, options: Options, known: str | None = None) -> Future[Reading]:
    return threads.submit(ask, kind, page, options, known)


def warm(kinds: list[KindName]) -> None:
    """Have workers start and import a reader for pages that are sure to be read, while those are on their way."""
    for kind in kinds[:WORKERS]:
        submit(kind, Page(b""), Options())


def read_isolated(kind: KindName, page: Page, options: Options, known: str | None = None) -> Reading:
    return submit(kind, page, options, known).result()


def ask(kind: KindName, page: Page, options: Options, known: str | None) -> Reading:
    if getattr(own, "process", None) is None or own.process.poll() is not None:
        own.process = start()
    seconds, began = READ_SECONDS + SECONDS_PER_MEGABYTE * len(page.body) / 1e6, time.monotonic()
    try:
        pickle.dump((seconds, KINDS[kind], kind, page, options, known), own.process.stdin)
        own.process.stdin.flush()
        reading: Reading = pickle.load(own.process.stdout)
    except (EOFError, OSError, pickle.UnpicklingError):
        stop(own.process)
        fate = f"took over {seconds:.0f} s" if time.monotonic() - began >= seconds else "crashed"
        return Reading(refusal=f"the reader {fate} on this page; please report it", dated=True)
    if len(page.body) + len(reading.data) > LARGE_PAGE:
        stop(own.process)  # it would sit on the memory that the catalogue took
    return reading


def start() -> subprocess.Popen[bytes]:
    command = [sys.executable, "-c", START, *map(os.path.abspath, sys.path)]
    process = subprocess.Popen(
        command,
        env=TUNED | os.environ,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        pipesize=PIPE_BYTES,
    )
    atexit.register(stop, process)
    return process


def stop(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError), process:
        process.kill()
