"""Find the sentences that differ between two versions, wherever each now stands.

Equal sentences cancel, so a move is nothing. Each of the rest is tied to its likest on the other side, and all that
are tied together make one passage, so a sentence that was split, joined or re-wrapped is compared as a whole.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count, groupby, pairwise
from typing import NamedTuple

from tracker.detect.terms.words import key_of, words_of
from tracker.model.items import Document

SENTENCE_END = re.compile(
    r" (?:(?<=[.!?] )|(?<=[.!?][\"”’)] ))(?=[\"“(•*¿]? ?[A-ZÀ-Ý]|\d\d?(?:\.\d\d?)+\.? [A-Z][a-z])|(?<=[。！？])"
)
# "8.1 Limits of Liability." at the head of a paragraph, or a question that the paragraph answers.
RUN_IN = re.compile(
    r"[\d. ]*+(?:\(\w{1,4}\) |\w\. )?(?:(?:[A-Z](?:[a-z][\w’'-]*+)?|of|and|or|to|the|on|by|for|&)[ ,;/]*+){1,7}\.|.*\?"
)
NO_END = re.compile(
    r"(?:^[•\s\d.]*|\b(?:[A-Za-z]|[IVX]+|Inc|Ltd|Co|Corp|No|St|Ste|Ave|Blvd|Dr|Mr|Ms|Art|Sec|vs|Attn))\.$"
)
LISTED = re.compile(r"•|\(?[a-z]{1,4}\)|[a-z]|\d{1,2}[.)] ")
INTRODUCES = re.compile(r"[^.!?]$|\b(following|follows|below|these|includes?)\b")
LONGEST_SENTENCE = 3000  # characters; text without full stops is cut, which keeps every word diff small
LONGEST_LEAD = 400  # characters
LONGEST_ITEM = 200  # characters of an item that has no bullet
LONGEST_PASSAGE = 4000  # words
PROBES = 8  # a sentence's rarest word pairs, which find its candidates
COMMONEST = 10  # candidates taken from one word pair
LIKENESS = 0.5  # the share of a sentence that its partner must hold
PIECE_LIKENESS = 0.65  # the same, for a further piece of a passage
PAIR = 4_000_037  # a prime above the most words that there can be, so that no two pairs get one number
STRAY = 8  # words and pairs
Features = tuple[int, ...]


class Paragraph(NamedTuple):
    text: str
    heading: str
    lead: str = ""
    listed: bool = False
    is_heading: bool = False


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    words: list[str]
    key: str
    place: int  # among the document's sentences
    paragraph: int
    heading: str
    lead: str  # for one of a list, the words that introduce the list
    listed: bool
    is_heading: bool = False
    repeated: bool = False  # the other version has these words too, only fewer times


@dataclass(slots=True)
class Passage:
    """What stood, and what stands in its place. One side is empty where text was added or removed."""

    old: list[Sentence]
    new: list[Sentence]

    @property
    def first(self) -> Sentence:
        return (self.new or self.old)[0]


def sentences_of(document: Document, known: dict[str, tuple[list[str], str]]) -> list[Sentence]:
    """`known` carries the work done on one version over to the other."""
    sentences: list[Sentence] = []
    for paragraph, (line, heading, lead, listed, is_heading) in enumerate(_paragraphs(document)):
        texts = list(_split(line))
        for text in texts:
            if text not in known:
                words = words_of(re.sub(r"^\d{1,2} ", "", text) if is_heading else text)
                known[text] = words, key_of(words)
            words, key = known[text]
            if words:
                heads = is_heading or (text is texts[0] and len(texts) > 1 and bool(RUN_IN.fullmatch(text)))
                sentences.append(Sentence(text, words, key, len(sentences), paragraph, heading, lead, listed, heads))
    headings = {sentence.key for sentence in sentences if sentence.is_heading}
    for sentence in sentences:  # what is left of a table of contents
        sentence.is_heading = sentence.key in headings
    return sentences


def _paragraphs(document: Document) -> Iterator[Paragraph]:
    for heading, clauses in groupby(document.clauses, lambda clause: clause.heading):
        yield Paragraph(heading, heading, is_heading=True)
        lead, introduced = "", False
        for line in (clause.text for clause in clauses):
            listed = bool(LISTED.match(line)) or (introduced and len(line) < LONGEST_ITEM and not line.endswith(":"))
            text = line.removeprefix("• ")
            yield Paragraph(text, heading, lead if listed else "", listed)
            if not listed:
                last = SENTENCE_END.split(text[-LONGEST_LEAD:])[-1]
                lead, introduced = last if INTRODUCES.search(last) else "", text.endswith(":")
            elif " | " in text and " | " not in lead:  # a table's first row leads the others
                lead = f"{lead} {text[:LONGEST_LEAD]}"
            elif text != line:  # once there are bullets, the list ends where they do
                introduced = False


def _split(paragraph: str) -> Iterator[str]:
    held = ""
    for piece in SENTENCE_END.split(paragraph):
        held = f"{held} {piece}" if held else piece
        if len(held) > LONGEST_SENTENCE:
            yield from re.findall(rf".{{1,{LONGEST_SENTENCE}}}(?: |$)|.{{{LONGEST_SENTENCE}}}", held)
            held = ""
        elif not NO_END.search(held, max(0, len(held) - 12)):
            yield held
            held = ""
    if held:
        yield held


def align(old: list[Sentence], new: list[Sentence]) -> list[Passage]:
    """Return the passages whose wording differs, in the order of the newer version."""
    gone, come = _unmatched(old, new), _unmatched(new, old)
    gone, come = _without_recut(gone, come)
    passages = _tied(gone, come)
    # A sentence that stood in many places and was edited in all of them is tied in some.
    edited = {sentence.key for passage in passages for sentence in passage.old + passage.new}
    passages += _untied(old, new, {sentence for sentence in gone + come if sentence.key not in edited}, passages)
    differing = [passage for passage in passages if _key(passage.old) != _key(passage.new)]
    return sorted(differing, key=lambda passage: passage.first.place)


def _key(sentences: list[Sentence]) -> str:
    return "".join(sentence.key for sentence in sentences)


def _unmatched(ours: list[Sentence], theirs: list[Sentence]) -> list[Sentence]:
    """Of equal sentences, those under the same heading cancel first, so that the one left over is the right one."""
    spare = Counter(sentence.key for sentence in theirs)
    nearby = Counter((sentence.heading, sentence.key) for sentence in theirs)
    elsewhere = []
    for sentence in ours:
        if nearby[sentence.heading, sentence.key]:
            nearby[sentence.heading, sentence.key] -= 1
            spare[sentence.key] -= 1
        else:
            elsewhere.append(sentence)
    left = []
    for sentence in elsewhere:
        if spare[sentence.key]:
            spare[sentence.key] -= 1
        else:
            sentence.repeated = sentence.key in spare
            left.append(sentence)
    return left


def _without_recut(gone: list[Sentence], come: list[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Cancel runs of sentences that have the same words, and only end their sentences elsewhere."""
    runs = [
        [[sentence for _, sentence in run] for _, run in groupby(enumerate(side), lambda pair: pair[1].place - pair[0])]
        for side in (gone, come)
    ]
    both = set(map(_key, runs[0])) & set(map(_key, runs[1]))
    old, new = ([sentence for run in side if _key(run) not in both for sentence in run] for side in runs)
    return old, new


def _tied(gone: list[Sentence], come: list[Sentence]) -> list[Passage]:
    if not gone or not come:
        return []
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__)
    features = {sentence: _features(sentence, numbers) for sentence in chain(gone, come)}
    ties = sorted(chain(_likest(gone, come, features), _likest(come, gone, features)), key=lambda tie: -tie[0])
    # What a sentence shares with its partners is spent: a piece joins only if it accounts for other words.
    unspent = {sentence: set(features[sentence]) for sentence in {s for tie in ties for s in tie[1:]}}
    group = {sentence: [sentence] for sentence in features if sentence in unspent}
    for _, one, other in ties:
        ours, theirs = group[one], group[other]
        shared = unspent[one] & unspent[other]
        least = LIKENESS if len(ours) == len(theirs) == 1 else PIECE_LIKENESS
        if ours is theirs or len(shared) < least * min(_stake(one, group, unspent), _stake(other, group, unspent)):
            continue
        if sum(len(sentence.words) for sentence in ours + theirs) <= LONGEST_PASSAGE:
            unspent[one], unspent[other] = unspent[one] - shared, unspent[other] - shared
            ours.extend(theirs)
            group.update(dict.fromkeys(theirs, ours))
    older = set(gone)
    groups = (sorted(members, key=lambda s: s.place) for members in {id(g): g for g in group.values()}.values())
    return [
        Passage([s for s in members if s in older], [s for s in members if s not in older])
        for members in groups
        if len(members) > 1
    ]


def _stake(sentence: Sentence, group: dict[Sentence, list[Sentence]], unspent: dict[Sentence, set[int]]) -> int:
    """Return how much of a sentence is still to be accounted for. A few stray words of a tied one tie nothing."""
    return max(len(unspent[sentence]), STRAY if len(group[sentence]) > 1 else 0)


def _features(sentence: Sentence, numbers: defaultdict[str, int]) -> Features:
    """Return its words and pairs of words, each as a number. Scripts without spaces give characters."""
    spaced = len(sentence.key) <= 12 * len(sentence.words) or sentence.key.isascii()
    words = list(map(numbers.__getitem__, " ".join(sentence.words).casefold().split() if spaced else sentence.key))
    return tuple({*words, *[one * PAIR + other for one, other in pairwise(words)]})


def _likest(
    ours: list[Sentence], theirs: list[Sentence], features: dict[Sentence, Features]
) -> Iterator[tuple[float, Sentence, Sentence]]:
    """Yield for each sentence those that hold enough of it, with how alike the two are."""
    times = Counter(chain.from_iterable(map(features.__getitem__, theirs)))
    probes = {}
    for sentence in ours:
        held = list(filter(times.__contains__, features[sentence]))
        if len(held) >= LIKENESS * len(features[sentence]):
            probes[sentence] = tuple(sorted(held, key=times.__getitem__)[:PROBES])
    wanted = set(chain.from_iterable(probes.values()))
    holders: dict[int, tuple[int, ...]] = dict.fromkeys(wanted, ())  # of numbers, which the garbage collector skips
    for place, sentence in enumerate(theirs):
        for feature in wanted.intersection(features[sentence]):
            if len(holders[feature]) < COMMONEST:
                holders[feature] += (place,)
    for sentence, rarest in probes.items():
        own = set(features[sentence])
        votes = Counter(chain.from_iterable(map(holders.__getitem__, rarest)))
        least = 1 if len(own) < STRAY else 2
        agreed = [place for place, number in votes.items() if number >= least]
        for other in (theirs[place] for place in sorted(agreed, key=votes.__getitem__, reverse=True)[:PROBES]):
            if (shared := len(own.intersection(features[other]))) >= LIKENESS * len(own):
                likeness = shared / (len(own) + len(features[other]) - shared)
                yield likeness + (sentence.heading == other.heading) / 100, sentence, other


def _untied(old: list[Sentence], new: list[Sentence], unmatched: set[Sentence], tied: list[Passage]) -> list[Passage]:
    """Return the rest: as replacements where both versions have a few after the same sentence, else one by one."""
    anchors: dict[Sentence, object] = {s: id(passage) for passage in tied for s in passage.old + passage.new}

    def runs(sentences: list[Sentence]) -> Iterator[tuple[object, list[Sentence]]]:
        anchor: object = None
        for loose, members in groupby(sentences, unmatched.__contains__):
            run = list(members)
            if loose:
                yield anchor, run
            anchor = anchors.get(run[-1], run[-1].key)

    passages = []
    removed = list(runs(old))
    after: defaultdict[object, list[list[Sentence]]] = defaultdict(list)  # the same sentence may stand in many places
    for anchor, run in reversed(removed):
        after[anchor].append(run)
    for anchor, run in runs(new):
        replaced = after[anchor].pop() if after[anchor] else []
        if 0 < len(replaced) <= 3 and len(run) <= 3 and replaced[0].is_heading == run[0].is_heading:
            passages.append(Passage(replaced.copy(), run))
            replaced.clear()
        else:
            passages.extend(Passage([], [sentence]) for sentence in run)
    return passages + [Passage([sentence], []) for _, run in removed for sentence in run]


def relisted(old: list[Sentence], new: list[Sentence]) -> Iterator[Passage]:
    """Yield the items that went, unchanged, from one list to another, while both lists remain."""
    before, after = ({(s.key, s.lead): s for s in sentences if s.listed and s.lead} for sentences in (old, new))
    leads = {lead for _, lead in before} & {lead for _, lead in after}
    left = {key: sentence for (key, lead), sentence in before.items() if lead in leads and (key, lead) not in after}
    for (key, lead), sentence in after.items():
        if key in left and lead in leads and (key, lead) not in before:
            yield Passage([left[key]], [sentence])
