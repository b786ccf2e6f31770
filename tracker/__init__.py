"""A public, citable record of what vendors charge and promise.

Each name is imported when it is first used, so `from tracker import diff` loads no crawler.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tracker.api import read_offers, read_plans, read_rates, track
    from tracker.detect.records import diff
    from tracker.model.reading import UnreadableError
    from tracker.model.records import RecordError

__all__ = ["RecordError", "UnreadableError", "diff", "read_offers", "read_plans", "read_rates", "track"]

_HOMES = {
    "RecordError": "model.records",
    "UnreadableError": "model.reading",
    "diff": "detect.records",
    "read_offers": "api",
    "read_plans": "api",
    "read_rates": "api",
    "track": "api",
}

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
