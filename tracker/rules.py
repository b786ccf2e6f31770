"""Reading and comparing by the rules of a kind, and the version of those rules."""

from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from msgspec.structs import replace

from tracker.model.findings import Comparison
from tracker.model.items import Items
from tracker.model.kinds import KINDS, KindName, Policy
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.value import digest, sha256

READING_CODE = ("model/*.py", "page/*.py", "page/languages/*.txt", "extract/**/*.py", "extract/*/*.toml")


def read(kind: KindName, page: Page, options: Options) -> Reading:
    reader = resolve_name(KINDS[kind].reader)
    try:
        reading: Reading = reader(page, options)
    except UnreadableError as error:
        return Reading(refusal=str(error))
    except Exception as error:  # a page that breaks a reader must not stop the other sources
        return Reading(refusal=f"the reader failed on this page ({type(error).__name__}: {error}); please report it")
    return replace(reading, complete=False, notes=(page.cut_short, *reading.notes)) if page.cut_short else reading


def compare(kind: KindName, old: Items, new: Items, policy: Policy) -> Comparison:
    comparison: Comparison = resolve_name(KINDS[kind].comparer)(old, new, policy)
    return comparison


@cache
def code_version() -> str:
    """Hash the code, words and weights that can change a reading, so that nobody has to remember to raise a number."""
    package = Path(__file__).parent
    files = sorted(file for pattern in READING_CODE for file in package.glob(pattern))
    return sha256(b"".join(map(Path.read_bytes, files)).replace(b"\r", b""))[:8]  # git may add `\r` on Windows


def rules_version(options: Options) -> str:
    return f"{code_version()}-{digest(options)[:8]}"
