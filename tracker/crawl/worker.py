"""A process that reads pages for its parent, one at a time, until its input ends."""

import faulthandler
import gc
import pickle
import sys
from contextlib import suppress
from typing import BinaryIO

from msgspec.structs import replace

from tracker import rules
from tracker.archive import packing, snapshots
from tracker.collector import RARELY
from tracker.model.kinds import KINDS, KindName
from tracker.model.reading import Options, Page, Reading
from tracker.model.value import sha256

MEMORY_LIMIT = 2 * 1024**3


def read_encoded(kind: KindName, page: Page, options: Options, known: str | None = None) -> Reading:
    """Read a page into the bytes that the archive stores, which also pass between processes far faster than items do.

    `known` is the source's last snapshot, which needs no more evidence.
    """
    reading = rules.read(kind, page, options)
    if reading.refusal and not (reading.items or reading.rates or reading.lines):
        return reading
    reading = encoded(reading)
    if reading.refusal:
        return reading
    # A known catalogue is stored as its changed rows, so the whole need not be packed.
    stored_whole = reading.snapshot != known and not (reading.catalogue and known)
    packed = packing.pack((reading.evidence or page).body) if stored_whole else None
    return replace(reading, items={}, rates={}, lines={}, context={}, packed=packed)


def encoded(reading: Reading) -> Reading:
    data = snapshots.encode(reading.content)
    return replace(reading, data=data, snapshot=sha256(data))


def serve() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, MEMORY_LIMIT))
    gc.set_threshold(RARELY)  # a page's objects nearly all live until it is read
    requests, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    with suppress(EOFError):
        while True:
            answer(requests, replies)
            # Free the page's tree, whose size the collector cannot see, without going through the old objects.
            gc.collect(1)


def answer(requests: BinaryIO, replies: BinaryIO) -> None:
    seconds, definition, kind, *arguments = pickle.load(requests)
    KINDS[kind] = definition
    # This watchdog runs outside the interpreter, so it also ends a reader that is stuck in C code.
    faulthandler.dump_traceback_later(seconds, exit=True)
    pickle.dump(read_encoded(kind, *arguments), replies)
    replies.flush()
    faulthandler.cancel_dump_traceback_later()
