"""Writing one part of a large site on a second core. Rendering is pure Python, so a thread would gain nothing."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection
from traceback import format_exc

from tracker.model.errors import TrackerError
from tracker.publish.site import Site

LEAST_CHANGES = 1000  # a smaller site takes a second or two


def can_fork() -> bool:
    """Forking is unsafe on macOS, and wherever another thread may hold a lock."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


@contextmanager
def beside(site: Site, write: Callable[[Site], None]) -> Iterator[None]:
    """Give the same site as `write(site)` before the block would. The block must need nothing that `write` does."""
    if len(site.edition.changes) < LEAST_CHANGES or not can_fork():
        write(site)
        yield
        return
    ours, theirs = Pipe(duplex=False)
    child, place = get_context("fork").Process(target=work, args=(site, write, ours, theirs)), len(site.pages)
    child.start()
    theirs.close()
    try:
        yield
        result = ours.recv()
    except EOFError:
        raise TrackerError("one of the build's two processes was stopped, perhaps for want of memory") from None
    finally:
        child.kill()
        child.join()
        ours.close()
    if isinstance(result, Exception):
        raise result
    paths, size, pages = result
    site.output.include(paths, size)
    site.pages[place:place] = pages


def work(site: Site, write: Callable[[Site], None], parents: Connection, own: Connection) -> None:
    """Send back what was written, or the error."""
    parents.close()  # so that sending fails if the parent is killed, and does not wait for ever
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends this process
    paths, size, pages = set(site.output.paths), site.output.size, len(site.pages)
    result: object
    try:
        write(site)
        result = site.output.paths - paths, site.output.size - size, site.pages[pages:]
    except Exception as error:
        error.add_note(format_exc())  # a traceback does not cross the pipe
        result = error
    with suppress(BrokenPipeError):
        own.send(result)
