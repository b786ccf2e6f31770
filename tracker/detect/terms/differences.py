"""Where the words of a passage differ, and which differences are harmless: typos, synonyms and masked addresses."""

from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from tracker.detect.terms.align import Passage
from tracker.detect.terms.lexicon import is_stop_word, phrases_in, sense
from tracker.detect.terms.words import DOMAIN, LINK, MASKED, key_of


class Difference(NamedTuple):
    taken: list[str]
    put: list[str]
    old_start: int
    new_start: int


def differences(passage: Passage) -> list[Difference]:
    """Return each place where the wording differs. Text that was added or removed whole has none."""
    if not (passage.old and passage.new):
        return []
    old, new = ([word for sentence in side for word in sentence.words] for side in (passage.old, passage.new))
    found = []
    start = new_start = 0
    codes = Indel.opcodes(list(map(str.casefold, old)), list(map(str.casefold, new)))
    for same in codes.as_matching_blocks():  # the last is empty, and stands at the end of both
        taken, put = old[start : same.a], new[new_start : same.b]
        if not _alike(taken, put):
            found.append(Difference(taken, put, start, new_start))
        start, new_start = same.a + same.size, same.b + same.size
    return found


def _alike(old: list[str], new: list[str]) -> bool:
    """Say whether two runs differ only in spacing, in a link, in a hidden mail address, or in their encoding."""
    if LINK in old + new:
        old, new = ([word for word in run if word != LINK and not DOMAIN.search(word)] for run in (old, new))
    one, other = key_of(old), key_of(new)
    if MASKED not in one + other:
        return one == other
    hidden = len(old) == len(new) == 1 and MASKED in (one, other) and "@" in one + other
    return hidden or one.encode("ascii", "ignore") == other.encode("ascii", "ignore")


def means_the_same(taken: list[str], put: list[str]) -> bool:
    """Say whether one run is the other in synonyms, abbreviated or misspelt."""
    was, now = ([sense(word) for word in run if not is_stop_word(word)] for run in (taken, put))
    return bool(was and was == now) or _are_initials(taken, put) or _are_initials(put, taken) or _is_typo(taken, put)


def is_slip(one: Difference) -> bool:
    return _is_typo(one.taken, one.put) or all(map(is_stop_word, one.taken + one.put))


def _are_initials(short: list[str], long: list[str]) -> bool:
    initials = [word[0] for word in long if word[0].isupper()]
    return len(initials) > 1 and key_of(short) == key_of(initials)


def _is_typo(taken: list[str], put: list[str]) -> bool:
    """A typo is a letter or two. "Revocable" is none for "irrevocable", nor "not" for "now"."""
    one, other = sorted((key_of(taken), key_of(put)), key=len)
    prefixed = other.endswith(one) and len(other) > len(one) + 1
    if len(one) < 3 or not (one + other).isalpha() or prefixed:
        return False
    if OSA.distance(one, other, score_cutoff=2) > (1 if len(one) < 8 else 2):
        return False
    was, now = phrases_in(taken), phrases_in(put)
    if ("negation" in was) != ("negation" in now):
        return sorted(one) == sorted(other)  # "nto"
    return not (was and now)  # two words of the vocabulary are both spelt right
