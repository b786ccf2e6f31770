"""Which rate of one reading is which of the next. In doubt, none is: a wrong pair would be a false move."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache

from tracker.model.lists import group
from tracker.model.rates import Rate, unit_price
from tracker.model.text import fold

Rates = dict[str, Rate]
Words = frozenset[str]
Links = list[tuple[str, str]]  # a new key, and an old one
Edit = tuple[frozenset[Words], frozenset[Words]]  # labels lost, and gained
WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_\u3040-\u9fff]+|[<>≤≥+]")
BADGES = "new beta popular recommended deprecated updated"
NO_MEANING = frozenset(
    f"a an the and or of to for with per in on at price pricing cost rate fee charge {BADGES}".split()
)
NO_SUBJECT = "add-ons addons extras options optional additional other more usage-based overage services"
SHORT_NAME = 2  # words
MOST_ALIKE = 6  # rates that only their order tells apart
MOST_CANDIDATES = 50  # a label that more rates share tells none of them apart


@lru_cache(maxsize=32768)
def words(label: str) -> Words:
    """Unlike a feature's, a rate's numbers count: they tell models, sizes and bands apart."""
    said = WORD.findall(fold(label))
    return frozenset(word.removesuffix("s") or word for word in said) - NO_MEANING


def all_words(labels: Iterable[str]) -> Words:
    return frozenset().union(*map(words, labels))


def thing(rate: Rate) -> str:
    """Return the label that says what a rate is for: its row's, or its title."""
    return next((label for label in rate.labels if label != rate.plan and label not in rate.section), "")


def pair_rates(old: Rates, new: Rates) -> dict[str, str]:
    """Return the old key of each new one that has one. The surest way goes first, and leaves the rest to the next."""
    pairs: dict[str, str] = {}
    for way in (_in_place_and_unit, _in_place, _reworded, _reworded_alike):
        formers = set(pairs.values())
        gone = {key: rate for key, rate in old.items() if key not in formers}
        come = {key: rate for key, rate in new.items() if key not in pairs}
        pairs |= way(gone, come) if gone and come else ()
    return pairs


def _in_place_and_unit(old: Rates, new: Rates) -> Links:
    return _in_place(old, new, lambda rate: (_place(rate), rate.unit))


def _place(rate: Rate) -> Hashable:
    return rate.section, rate.labels, _terms(rate)


def _in_place(old: Rates, new: Rates, place: Callable[[Rate], Hashable] = _place) -> Links:
    before, after = group(old, lambda key: place(old[key])), group(new, lambda key: place(new[key]))
    shared = before.keys() & after.keys()
    lined_up = (at for at in shared if _line_up([old[key] for key in before[at]], [new[key] for key in after[at]]))
    return [link for at in lined_up for link in zip(after[at], before[at], strict=True)]


def _line_up(old: list[Rate], new: list[Rate]) -> bool:
    """Rates that only their order tells apart are paired by it, unless one has come or gone or changed places."""
    if len(old) != len(new) or len(old) > MOST_ALIKE:
        return False
    changed = [(one.amount, other.amount) for one, other in zip(old, new, strict=True) if one.amount != other.amount]
    return {amount for amount, _ in changed}.isdisjoint(amount for _, amount in changed)


def _reworded(old: Rates, new: Rates) -> Links:
    """Pair rates whose labels only gained words, or only lost some."""
    return _unique([(key, former) for key, former in _candidates(old, new) if _agree(old[former], new[key])], old, new)


def _reworded_alike(old: Rates, new: Rates) -> Links:
    """Where one label gave way to another, and half of the rates under it kept their prices, it was only renamed."""
    links = (link for link in _candidates(old, new) if not (old[link[1]].prose or new[link[0]].prose))
    found = []
    for edit, same in group(links, lambda link: _edit(old[link[1]], new[link[0]])).items():
        kept = sum(bool(new[key].amount) and unit_price(new[key]) == unit_price(old[former]) for key, former in same)
        if 2 * kept >= len(same) and not _is_another_choice(edit, old[same[0][1]]):
            found += same
    return _unique(found, old, new)


def _unique(links: Links, old: Rates, new: Rates) -> Links:
    """Keep the links whose rates have no other. One in the same unit outranks the rest."""
    alike = [(key, former) for key, former in links if unit_price(new[key])[1] == unit_price(old[former])[1]]
    keys, formers = ({link[side] for link in alike} for side in (0, 1))
    links = alike + [(key, former) for key, former in links if key not in keys and former not in formers]
    counts = [Counter(link[side] for link in links) for side in (0, 1)]
    return [(key, former) for key, former in links if counts[0][key] == counts[1][former] == 1]


def _candidates(old: Rates, new: Rates) -> Links:
    """Return the pairs that are on the same terms, and for the same thing or else in sentences of the same unit."""
    links = {*_sharing(new, old), *((key, former) for former, key in _sharing(old, new))}
    return sorted((key, former) for key, former in links if _terms(new[key]) == _terms(old[former]))


def _terms(rate: Rate) -> Hashable:
    return rate.currency, rate.billed


def _sharing(these: Rates, those: Rates) -> Iterator[tuple[str, str]]:
    """The thing must be the same in whole, since "gpt-4o mini" is not "gpt-4o". The rarest label is looked up."""
    having: defaultdict[object, list[str]] = defaultdict(list)
    for key, rate in those.items():
        for clue in {*_parts(rate), unit_price(rate)[1]}:
            having[clue].append(key)
    for key, rate in these.items():
        clues = [unit_price(rate)[1]] if rate.prose else _parts(rate)
        candidates = min(filter(None, map(having.get, clues)), key=len, default=[])
        for other in candidates if len(candidates) <= MOST_CANDIDATES else ():
            if rate.prose or words(thing(rate)) in _parts(those[other]):
                yield key, other


def _parts(rate: Rate) -> frozenset[Words]:
    return frozenset(filter(None, map(words, (*rate.labels, *_titles(rate)))))


def _titles(rate: Rate) -> list[str]:
    """A title such as "Add-ons and usage" says nothing of which rate this is."""
    return [title for title in rate.section if not words(title) <= words(NO_SUBJECT)]


def _edit(old: Rate, new: Rate) -> Edit:
    """Return the labels and nearest titles that only one of two rates has."""
    near = (frozenset(map(words, (*rate.labels, *_titles(rate)[-1:]))) - {frozenset()} for rate in (old, new))
    return next(near) - _parts(new), next(near) - _parts(old)


def _agree(old: Rate, new: Rate) -> bool:
    """A sentence may be worded freely. "Input" may become "Input tokens", while "US East" and "US West" differ."""
    if old.prose or new.prose:
        was, now = all_words(old.labels), all_words(new.labels)
        return old.plan == new.plan and 2 * len(was & now) > min(len(was), len(now))
    lost, gained = _edit(old, new)
    unmatched = (
        [part for part in own if not any(_extends(part, other) for other in others)]
        for own, others in ((lost, gained), (gained, lost))
    )
    return not all(unmatched)


def _extends(one: Words, other: Words) -> bool:
    """A short name with a figure is a model's or a band's, and with a further word it is another one's."""
    short = sum(word.isalpha() and len(word) > 1 for word in one & other) <= SHORT_NAME
    return (one <= other or other <= one) and not _figures([one | other if short else one ^ other])


def _is_another_choice(edit: Edit, old: Rate) -> bool:
    """Say whether the labels may be two regions, tabs, plans, models or sizes, which often share most prices."""
    lost, gained = edit
    chosen = {words(label) for label in old.labels if label in old.section or label == old.plan}
    variants = any(len(one) == len(other) == len(one & other) + 1 > 1 for one in lost for other in gained)
    return variants or bool(chosen & lost) or _figures(lost) != _figures(gained)


def _figures(parts: Iterable[Words]) -> set[str]:
    return {word for part in parts for word in part if not word.isalpha()}
