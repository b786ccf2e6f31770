"""The four kinds of source. All that differs between them is in this table."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from tracker.model.findings import Comparison, Policy
from tracker.model.items import Items, KindName
from tracker.model.reading import Options, Page, Reading, Refusal, UnreadableError
from tracker.model.value import Value, digest, sha256


class Kind(Value, frozen=True):
    """Functions are named and not imported, because a quiet run needs none of them."""

    reader: str  # (Page, Options) -> Reading | Refusal
    comparer: str  # (old Items, new Items) -> Comparison
    policy: Policy


KINDS: dict[KindName, Kind] = {
    "plans": Kind("tracker.extract.plans:read", "tracker.detect.plans:compare", Policy(switch_tests=True)),
    "terms": Kind("tracker.extract.terms:read", "tracker.detect.terms:compare", Policy()),
    "offers": Kind("tracker.extract.offers:read", "tracker.detect.offers:compare", Policy(urgent=True, removable=True)),
    "records": Kind(
        "tracker.extract.records:read",
        "tracker.detect.records:compare",
        Policy(refetches=0, urgent=True, removable=True),
    ),
}


def read(kind: KindName, page: Page, options: Options) -> Reading | Refusal:
    reader = resolve_name(KINDS[kind].reader)
    try:
        result: Reading | Refusal = reader(page, options)
    except UnreadableError as error:
        return Refusal(str(error))
    except Exception as error:  # a page that breaks a reader must not stop the other sources
        return Refusal(f"the reader failed on this page ({type(error).__name__}: {error}); please report it")
    return result


def compare(kind: KindName, old: Items, new: Items) -> Comparison:
    comparison: Comparison = resolve_name(KINDS[kind].comparer)(old, new)
    return comparison


@cache
def code_version() -> str:
    """Hash the code that reads and compares, so that nobody has to remember to raise a number."""
    package = Path(__file__).parent
    files = sorted(file for folder in ("model", "extract", "detect") for file in (package / folder).rglob("*.py"))
    return sha256(b"".join(file.read_bytes() for file in files))[:8]


def rules_version(options: Options) -> str:
    return f"{code_version()}-{digest(options)[:8]}"
