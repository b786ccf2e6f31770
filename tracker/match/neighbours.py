"""The few listings that some new ones could match, found without reading every title closely."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from tracker.match.listings import Listing, plain

JOINTS = str.maketrans("", "", "-./'")
WORD = re.compile(r"\w+")
STARTS = 3  # a listing's rarest words, each of which may be the one that its partner has
FEW = 6  # listings, for each start


def keys_of(listing: Listing) -> set[str]:
    text = f"{listing.gtin.lstrip('0')} {listing.model} {listing.brand} {listing.title} {listing.options}"
    return set(WORD.findall(plain(text).translate(JOINTS)))


def neighbours(listings: Sequence[Listing], of: Collection[int]) -> set[int]:
    """Return the positions of likely partners in other shops, and of the siblings that compete for them."""
    keys = {position: keys_of(listings[position]) for position in of}
    wanted = set().union(*keys.values())
    postings: dict[str, set[int]] = defaultdict(set)
    shops: dict[str, set[int]] = defaultdict(set)
    for position, listing in enumerate(listings):
        shops[listing.shop].add(position)
        for key in wanted & keys_of(listing):
            postings[key].add(position)

    @cache
    def having(key: str, shop: str, own: bool) -> set[int]:
        return (postings[key] & shops[shop]).difference(keys) if own else postings[key] - shops[shop]

    found: set[int] = set()
    for position, words in keys.items():
        for own, starts in ((False, STARTS), (True, 1)):
            sets = (having(key, listings[position].shop, own) for key in sorted(words))
            found.update(narrowed(sorted(filter(None, sets), key=len), starts))
    return found


def narrowed(sets: list[set[int]], starts: int) -> Iterator[int]:
    for found in sets[:starts]:
        for other in sets:
            if len(found) > FEW:
                found = found & other or found
        yield from sorted(found)[:FEW]
