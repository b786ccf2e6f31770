"""Show an edit word by word, with a little of the text around it."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Literal

from rapidfuzz.distance import Indel

from tracker.detect.terms.align import Passage
from tracker.detect.terms.differences import differences
from tracker.detect.terms.sentences import Sentence

Kind = Literal["same", "removed", "added"]
Run = tuple[Kind, str]

CONTEXT = 14  # words kept on each side of an edit
LONGEST_RUN = 400  # words of one removal or addition
LONGEST_QUOTE = 40  # words
TOKEN = re.compile(r"(?:[$€£]?\w+(?:['’.,@/-]\w+)*%?|\S) ?")
QUOTES = str.maketrans("“”‘’", "\"\"''")


def redline(passages: list[Passage]) -> tuple[Run, ...]:
    """Return the passages of one paragraph in a row. An item of a list comes after the words that introduce it."""
    first = passages[0].first
    runs: list[Run] = [("same", f"{first.lead} … ")] if first.lead.endswith(":") else []
    following = first.place
    for passage in passages:
        if passage is not passages[0]:
            runs.append(("same", " … " if passage.first.place > following else " "))
        following = (passage.new or passage.old)[-1].place + 1
        runs += _diff(*(" ".join(sentence.text for sentence in side) for side in (passage.old, passage.new)))
    joined = _joined(runs)
    return tuple(
        (kind, _trim(kind, text, first=place == 0, last=place == len(joined) - 1))
        for place, (kind, text) in enumerate(joined)
    )


def quotes(passage: Passage, words: tuple[str, ...]) -> tuple[str, str]:
    """Return both versions; of a long one, the phrase where they differ by one of the words."""
    deciding = set(" ".join(words).split())
    at = min(differences(passage), key=lambda one: deciding.isdisjoint(one.taken + one.put), default=None)
    return _quote(passage.old, at.old_start if at else 0), _quote(passage.new, at.new_start if at else 0)


def _quote(sentences: list[Sentence], place: int) -> str:
    pieces = " ".join(sentence.text for sentence in sentences).split()
    middle = place * len(pieces) // max(1, sum(len(sentence.words) for sentence in sentences))  # pieces are not words
    start = max(0, min(middle - LONGEST_QUOTE // 2, len(pieces) - LONGEST_QUOTE))
    lead = f"{sentences[0].lead} " if sentences and sentences[0].lead.endswith(":") else ""
    before, after = "… " if start or lead else "", " …" if pieces[start + LONGEST_QUOTE :] else ""
    return lead + before + " ".join(pieces[start : start + LONGEST_QUOTE]) + after


def _diff(old: str, new: str) -> Iterator[Run]:
    before, after = TOKEN.findall(old), TOKEN.findall(new)
    codes = Indel.opcodes(list(map(_bare, before)), list(map(_bare, after)))
    taken = put = ""
    for place, code in enumerate(codes):
        was, now = "".join(before[code.src_start : code.src_end]), "".join(after[code.dest_start : code.dest_end])
        # A lone "the" between two rewritten stretches is easier to read as part of both.
        lone = len(now) <= 4 and " " in taken.strip() and " " in put.strip() and place < len(codes) - 1
        if code.tag != "equal" or lone:
            taken, put = taken + was, put + now
            continue
        yield from _exchange(taken, put)
        # A space that only one version has belongs to that version's next words.
        shared = now if was.endswith(" ") else now.rstrip()
        taken, put = " " if was.endswith(" ") and not now.endswith(" ") else "", now[len(shared) :]
        yield "same", shared
    yield from _exchange(taken, put)


def _exchange(taken: str, put: str) -> list[Run]:
    """Return what went and what came, with a space that ends both left outside."""
    if taken.endswith(" ") and put.endswith(" "):
        return [("removed", taken[:-1]), ("added", put[:-1]), ("same", " ")]
    return [("removed", taken), ("added", put)]


def _bare(token: str) -> str:
    return token.rstrip().translate(QUOTES).casefold()


def _joined(runs: Iterable[Run]) -> list[Run]:
    worded = (("same", text) if text.isspace() else (kind, text) for kind, text in runs if text)
    return [(kind, "".join(text for _, text in group)) for kind, group in groupby(worded, key=lambda run: run[0])]


def _trim(kind: Kind, text: str, *, first: bool, last: bool) -> str:
    words = text.split(" ")
    keep = CONTEXT if kind == "same" else LONGEST_RUN // 2
    head = 0 if first and kind == "same" else keep
    tail = 0 if last and kind == "same" else keep
    shortened = " ".join([*words[:head], "…", *words[len(words) - tail :]])
    return text if len(words) <= head + tail + keep // 2 else shortened
