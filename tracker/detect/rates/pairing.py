"""Which rate of one reading is which of the next. In doubt, none is: a wrong pair would be a false move."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from tracker.model.lists import group
from tracker.model.rates import Rate, unit_price
from tracker.model.text import fold

Rates = dict[str, Rate]
Words = frozenset[str]
WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+|[<>≤≥+]")
NO_MEANING = frozenset(WORD.findall("a an the and or of to for with per in on at price pricing cost rate fee charge"))
MOST_ALIKE = 6  # rates that only their order tells apart
MOST_CANDIDATES = 50  # a label that more rates share tells none of them apart


@lru_cache(maxsize=32768)
def words(label: str) -> Words:
    """Unlike a feature's, a rate's numbers count: they tell models, sizes and bands apart."""
    said = WORD.findall(fold(label))
    return frozenset(word.removesuffix("s") or word for word in said) - NO_MEANING


def all_words(labels: Iterable[str]) -> Words:
    return frozenset().union(*map(words, labels))


def pair_rates(old: Rates, new: Rates) -> dict[str, str]:
    """Return the old key of each new one that has one: in the same place, or else under labels that agree."""
    before, after = group(old, lambda key: _place(old[key])), group(new, lambda key: _place(new[key]))
    pairs: dict[str, str] = {}
    for place in before.keys() & after.keys():
        if _line_up([old[key] for key in before[place]], [new[key] for key in after[place]]):
            pairs |= zip(after[place], before[place], strict=True)
    gone = {key: old[key] for place in before.keys() - after.keys() for key in before[place]}
    come = {key: new[key] for place in after.keys() - before.keys() for key in after[place]}
    links = {*_links(come, gone), *((key, former) for former, key in _links(gone, come))}
    counts = Counter(key for key, _ in links), Counter(former for _, former in links)
    return pairs | {key: former for key, former in links if counts[0][key] == counts[1][former] == 1}


def _place(rate: Rate) -> object:
    return rate.section, rate.labels, rate.currency, rate.billed


def _line_up(old: list[Rate], new: list[Rate]) -> bool:
    """Rates that only their order tells apart are paired by it, unless one has come or gone or changed places."""
    if len(old) != len(new) or len(old) > MOST_ALIKE:
        return False
    changed = [(one.amount, other.amount) for one, other in zip(old, new, strict=True) if one.amount != other.amount]
    return {amount for amount, _ in changed}.isdisjoint(amount for _, amount in changed)


def _links(these: Rates, those: Rates) -> Iterator[tuple[str, str]]:
    """Yield each of these with each of those that says all that it says. Only its rarest label is looked up."""
    having: defaultdict[object, list[str]] = defaultdict(list)
    for key, rate in those.items():
        for clue in {*map(words, (*rate.labels, *rate.section)), unit_price(rate)[1]}:
            having[clue].append(key)
    for key, rate in these.items():
        clues = [unit_price(rate)[1]] if rate.prose else list(filter(None, map(words, rate.labels)))
        candidates = min((having.get(clue, []) for clue in clues), key=len, default=[])
        if len(candidates) <= MOST_CANDIDATES:
            yield from ((key, other) for other in candidates if _is_told_by(rate, those[other]))


def _is_told_by(rate: Rate, other: Rate) -> bool:
    """Labels must be the same in whole, since "gpt-4o mini" is not "gpt-4o". A sentence may be worded more freely."""
    if (rate.currency, rate.billed) != (other.currency, other.billed):
        return False
    if rate.prose:
        mine, theirs = all_words(rate.labels), all_words(other.labels)
        return rate.plan == other.plan and other.prose and 2 * len(mine & theirs) > len(mine)
    said, labels = set(map(words, rate.labels)), set(map(words, other.labels))
    told = bool(said & labels) and said <= {frozenset(), *labels, *map(words, other.section)}
    return told and (_is_under_title_of(rate, other) or _is_under_title_of(other, rate))


def _is_under_title_of(rate: Rate, other: Rate) -> bool:
    """A title may gain words and stay the same: "Storage", "Storage pricing". "US East" and "US West" differ."""
    title = all_words(other.section[-1:])
    return any(title <= words(text) for text in (*rate.section[-1:], *rate.labels))
