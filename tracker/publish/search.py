"""The index that search.js reads: the entries that can be found, and for each word the entries that have it.

Both lists are sorted and cut into small files, so that a search fetches only a few.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, pairwise

from msgspec import Raw

from tracker.model.changes import Change
from tracker.model.items import Plan
from tracker.model.money import format_price
from tracker.model.news import sentence
from tracker.model.value import Value, canonical, sha256
from tracker.products.compare import Product
from tracker.publish.edition import Edition
from tracker.publish.history import Lineage
from tracker.publish.products.directory import Directory
from tracker.publish.site import Site
from tracker.publish.wording import STATUS_LABELS, clauses, day, label, shown

PART_SIZE = 30_000  # bytes
# These split text as match.js splits a query, and a test holds the two together.
SIGNS = "$€£¥₹₩₪%"
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(
    rf"([^\W_0-9{UNSPACED}]+|[{UNSPACED}])|([{SIGNS}]?)([0-9]+(?:[.,][0-9]+)*)(?: ?([{SIGNS}])(?![0-9]))?"
)
PLAIN = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ς": "σ", "ß": "ss", "æ": "ae", "œ": "oe", "’": ""}


class Entry(Value, frozen=True):
    """The words of its title and names rank first, and only they are found when mistyped."""

    title: str
    about: str
    path: str | None  # None for a product without a page
    lines: Sequence[str] = ()  # a result shows the one that fits the query
    names: Sequence[str] = ()


def write_search(site: Site, directory: Directory) -> None:
    rows: list[tuple[int, object]] = []
    having: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))  # in a name, and elsewhere
    for number, entry in enumerate(entries(site.edition, directory)):
        rows.append((number, (entry.title, entry.about, entry.path, *entry.lines)))
        named = set(chain(words(entry.title), *map(words, entry.names)))
        for word in named:
            having[word][0].append(number)
        for word in set(chain(words(entry.about), *map(words, entry.lines))) - named:
            having[word][1].append(number)
    vocabulary = sorted(having)
    index = {
        "entries": write_parts(site, rows),
        "words": write_parts(site, ((word, [strides(numbers) for numbers in having[word]]) for word in vocabulary)),
        "names": write_part(site, [word for word in vocabulary if having[word][0] and word.isalpha()]),
    }
    site.output.write("search/index.json", canonical(index))


def strides(numbers: list[int]) -> list[int]:
    """The differences between sorted numbers have fewer digits."""
    return [after - before for before, after in pairwise([0, *numbers])]


def write_parts(site: Site, rows: Iterable[tuple[object, object]]) -> list[tuple[object, str]]:
    """Write keys and their values, and return the first key of each file with its path."""
    parts: list[tuple[object, list[Raw]]] = []
    size = 0
    for row in rows:
        encoded = Raw(canonical(row))
        size += len(encoded)
        if not parts or size > PART_SIZE:
            parts.append((row[0], []))
            size = len(encoded)
        parts[-1][1].append(encoded)
    return [(first, write_part(site, part)) for first, part in parts]


def write_part(site: Site, values: Sequence[object]) -> str:
    """A file is named by its content, so that no browser mixes the parts of two builds."""
    content = canonical(values)
    site.output.write(path := f"search/{sha256(content)[:12]}.json", content)
    return path


def entries(edition: Edition, directory: Directory) -> Iterator[Entry]:
    """Results that fit equally well come in this order."""
    vendors = edition.vendors
    for vendor in vendors.values():
        yield Entry(vendor.name, f"Vendor · {vendor.category}", vendor.path, names=["".join(words(vendor.name))])
    for plan in edition.lineages(*vendors.values()):
        yield plan_entry(edition, plan)
    for product in directory.everything.products:
        yield product_entry(directory, product)
    for rate in edition.lineages(*vendors.values(), section="rates"):
        if rate.shown:
            vendor = vendors[rate.source.vendor]
            yield Entry(rate.shown.name, f"Rate · {vendor.name}", vendor.path)
    for change in edition.changes:
        title = sentence(vendors[change.vendor].name, change)
        status = "" if change.status == "confirmed" else f"{STATUS_LABELS[change.status]} · "
        about = f"{status}{label(change.type)} · {day(change.first_seen)}"
        yield Entry(title, about, f"changes/{change.id}/", change_lines(change, title))


def plan_entry(edition: Edition, lineage: Lineage[Plan]) -> Entry:
    vendor, plan = edition.vendors[lineage.source.vendor], lineage.latest
    title = " ".join(filter(None, (vendor.name, plan.group, plan.name)))
    if not lineage.shown:
        return Entry(title, "Former plan", f"{vendor.path}history/", names=lineage.former_names)
    prices = [f"Last reported at {format_price(price)}" for price in plan.prices]
    lines = [*prices, *plan.features, *(f"Formerly {name}" for name in lineage.former_names)]
    return Entry(title, "Plan", vendor.path, lines, lineage.former_names)


def product_entry(directory: Directory, product: Product) -> Entry:
    shops = ", ".join(dict.fromkeys(map(directory.shop_name, product.offers)))
    return Entry(product.name, f"Product · {shops}", directory.path(product), product.other_names, product.other_names)


def change_lines(change: Change, title: str) -> list[str]:
    """Return each side of a change, where it has words that the sentence lacks."""
    after, before = clauses(change, "added"), clauses(change, "removed")
    if not (after or before):
        after, before = [shown(change.new)], [shown(change.old)]
    told = set(words(title))
    sides = (("After", after), ("Before", before))
    return [f"{when} · {text}" for when, texts in sides for text in texts if not told.issuperset(words(text))]


@lru_cache(8192)  # features and dates recur
def words(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", text.replace("™", "")).lower().replace("'", "")
    if not plain.isascii():
        plain = re.sub("[^ -~]", lambda found: unaccented(found[0]), plain)
    found = WORD.findall(re.sub(r"\+(?<=[a-z]\+)", " plus ", plain))
    return [word or (before or after) + number(digits) for word, before, digits, after in found]


def unaccented(letter: str) -> str:
    return "" if unicodedata.category(letter).startswith("M") else PLAIN.get(letter, letter)


def number(digits: str) -> str:
    """Return the one spelling of a number. A UPC and its EAN differ only in leading zeros."""
    if digits.isdigit():
        return digits.lstrip("0") or "0"
    plain = re.sub(r"(?<!^0),(?=[0-9]{3}(?![0-9]))|^0+(?=[0-9])", "", digits).replace(",", ".")
    return plain.rstrip("0").rstrip(".") if plain.count(".") == 1 else plain
