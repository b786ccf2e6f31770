"""Show an edit word by word, with a little of the text around it."""

from typing import Literal

from rapidfuzz.distance import Indel

Kind = Literal["same", "removed", "added"]
Redline = tuple[tuple[Kind, str], ...]

CONTEXT = 14  # words kept on each side of an edit
LONGEST_RUN = 400  # words of one removal or addition
PUNCTUATION = ".,;:!?\"'“”‘’()[]"


def redline(old: str, new: str) -> Redline:
    """Return runs that, joined, read as the text. Words that differ only in case or punctuation are the same."""
    before, after = old.split(), new.split()
    runs: list[tuple[Kind, list[str]]] = []
    taken: list[str] = []
    put: list[str] = []
    codes = Indel.opcodes(list(map(_bare, before)), list(map(_bare, after)))
    for place, (tag, a, b, c, d) in enumerate(codes):
        # A lone "the" between two rewritten stretches is easier to read as part of both.
        chance = b - a == 1 and len(before[a]) <= 3 and len(taken) > 1 and len(put) > 1 and place < len(codes) - 1
        if tag == "equal" and not chance:
            runs += [("removed", taken), ("added", put), ("same", after[c:d])]
            taken, put = [], []
        else:
            taken += before[a:b]
            put += after[c:d]
    runs += [("removed", taken), ("added", put)]
    runs = [run for run in runs if run[1]]
    last = len(runs) - 1
    return tuple(
        (kind, " ".join(_trim(kind, words, first=place == 0, last=place == last)) + ("" if place == last else " "))
        for place, (kind, words) in enumerate(runs)
    )


def _bare(word: str) -> str:
    return word.strip(PUNCTUATION).replace("’", "'").casefold()


def _trim(kind: Kind, words: list[str], *, first: bool, last: bool) -> list[str]:
    keep = CONTEXT if kind == "same" else LONGEST_RUN // 2
    head = 0 if first and kind == "same" and not last else keep
    tail = 0 if last and kind == "same" and not first else keep
    if len(words) <= head + tail + 3:
        return words
    return [*words[:head], "…", *words[len(words) - tail :]]
