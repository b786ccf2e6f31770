"""Find what two versions of a passage say alike in other words, such as "one year" and "12 months"."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby, takewhile
from typing import NamedTuple

from rapidfuzz.distance import Indel

from tracker.detect.terms.lexicon import DIGITS, root, roots_of, sense
from tracker.detect.terms.words import key_of
from tracker.model.terms_vocabulary import LANGUAGES, UNITS

ROWS = [roots_of(row) for block in LANGUAGES.values() for row in block.paraphrases.split(";")]
MEANT = {phrase: " ".join(row[0]) for row in ROWS for phrase in row}
OPENINGS = frozenset(phrase[0] for phrase in MEANT)
LONGEST = max(map(len, MEANT))
LONGEST_NUMBER = 6  # words
NUMBER = re.compile(r"[0-9]{1,15}(?:\.[0-9]{1,2})?")  # with three decimals, the point may mark thousands


class Gist(NamedTuple):
    """A word, a phrase or an amount, as what is equal for every way to say it."""

    meant: str
    start: int
    end: int


def paraphrased(old: list[str], new: list[str]) -> Iterator[tuple[range, range]]:
    """Yield the places, in both versions, of each thing that keeps its turn and its meaning but not its words."""
    before, after = _once(_gists(old)), _once(_gists(new))
    for same in Indel.opcodes([one.meant for one in before], [one.meant for one in after]).as_matching_blocks():
        for was, now in zip(before[same.a : same.a + same.size], after[same.b : same.b + same.size], strict=True):
            if key_of(old[was.start : was.end]) != key_of(new[now.start : now.end]):
                yield range(was.start, was.end), range(now.start, now.end)


def _once(gists: Iterator[Gist]) -> list[Gist]:
    """Take as one what is said twice running, such as a name and its abbreviation."""
    runs = (list(run) for _, run in groupby(gists, lambda gist: gist.meant))
    return [run[0]._replace(end=run[-1].end) for run in runs]


def _gists(words: list[str]) -> Iterator[Gist]:
    roots, start = tuple(map(root, words)), 0
    while start < len(words):
        gist = _amount(words, start) or _phrase(roots, start) or Gist(sense(words[start]), start, start + 1)
        start = gist.end + (gist.end < len(words) and _repeats(words, gist.end))
        yield gist._replace(end=start)


def _repeats(words: list[str], place: int) -> bool:
    """Say whether a word is doubled, or is the initials of the name before it."""
    word = words[place]
    initials = "".join(before[0] for before in words[max(0, place - len(word)) : place]) if word.isupper() else ""
    return word == words[place - 1] or (len(word) > 1 and word == initials)


def _phrase(roots: tuple[str, ...], start: int) -> Gist | None:
    ends = range(min(start + LONGEST, len(roots)), start, -1) if roots[start] in OPENINGS else ()
    return next((Gist(MEANT[roots[start:end]], start, end) for end in ends if roots[start:end] in MEANT), None)


def _amount(words: list[str], start: int) -> Gist | None:
    """Read a number, in digits or in words, with the unit that follows it or the sign that stands before it."""
    first = start + (words[start] in UNITS and not words[start].isalpha())
    spelt = list(takewhile(lambda word: word.lower() in DIGITS, words[first : first + LONGEST_NUMBER]))
    value, end = _spelt(spelt), first + len(spelt)
    digits = NUMBER.fullmatch("".join(words[end : end + 1]))
    if digits and (not spelt or Decimal(digits[0]) == value):  # "thirty (30)" is one number
        value, end = Decimal(digits[0]), end + 1
    if end == first:
        return None
    if first > start:
        unit = words[start]
    elif (unit := "".join(words[end : end + 1]).lower().removesuffix("s")) in UNITS:
        end += 1
    factor, base = UNITS.get(unit, (1, ""))
    return Gist(f"{(value * factor).normalize()} {base}", start, end)


def _spelt(words: list[str]) -> Decimal:
    value = 0
    for part in (int(DIGITS[word.lower()]) for word in words):
        value = value + part if part < 100 else value - value % 1000 + (value % 1000 or 1) * part
    return Decimal(value)
