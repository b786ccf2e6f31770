"""Python's garbage collector, during work that builds many lasting objects."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 100_000  # new objects between two collections


@contextmanager
def rare_collections() -> Iterator[None]:
    """Spare it from walking the whole archive again and again, which is a tenth of a large build or crawl."""
    usual = gc.get_threshold()
    gc.set_threshold(RARELY)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
