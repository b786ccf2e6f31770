"""Say how much one differing passage matters: not at all, a little, or to rights, liability or data.

An edit is critical when its sentence is about a topic *and* the edit itself turns the sentence.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from tracker.detect.terms.align import Passage, Sentence
from tracker.detect.terms.lexicon import GLUE_STEMS, Marks, marks_in, sense, topics_in
from tracker.detect.terms.vocabulary import TOPICS, Topic
from tracker.detect.terms.words import MASKED, key_of, stem, words_of
from tracker.model.findings import Severity

LABEL = 4  # words; a line so short, with no sentence or list around it, is a caption or a control
REPEAT = 8  # words; a sentence so long that merely occurs once more is a copy, as for small screens
SUBSTANCE = 5  # words of meaning, put in or taken out, that are more than a rewording
MOST_WORDS = 8
PLACE_TOPICS = ("disputes", "data transfers")  # where another name is another law, court or country
PLACE_WORDS = frozenset(map(stem, ("laws", "law", "courts", "state", "county", "in", "to", "by", "of")))
Span = tuple[int, int]


class Verdict(NamedTuple):
    severity: Severity
    topic: Topic | None = None
    words: tuple[str, ...] = ()


class Side:
    """One version of a passage: its words, the vocabulary in them, and which of them the edit touched."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.words = [word for sentence in sentences for word in sentence.words]
        self.marks = marks_in(self.words)
        self.senses = list(map(sense, self.words))
        self.edited: set[int] = set()

    def say(self, spans: Iterable[Span]) -> list[str]:
        return [" ".join(self.words[start:end]) for start, end in spans]

    def touched(self, spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if not self.edited.isdisjoint(range(*span))]

    def role(self, name: str) -> list[Span]:
        return self.marks.get(name, [])


def differences(passage: Passage) -> list[tuple[list[str], list[str], int, int]]:
    """Return the words taken out and put in at each place where the wording differs, and where each run starts."""
    old, new = ([word for sentence in side for word in sentence.words] for side in (passage.old, passage.new))
    runs: list[list[int]] = []
    for tag, a, b, c, d in Indel.opcodes([w.casefold() for w in old], [w.casefold() for w in new]):
        if tag != "equal" and runs and (runs[-1][1], runs[-1][3]) == (a, c):
            runs[-1][1], runs[-1][3] = b, d
        elif tag != "equal":
            runs.append([a, b, c, d])
    return [(old[a:b], new[c:d], a, c) for a, b, c, d in runs if not _alike(old[a:b], new[c:d])]


def _alike(old: list[str], new: list[str]) -> bool:
    """Say whether two runs differ only in spacing, or in what one of them does not let us read."""
    one, other = key_of(old), key_of(new)
    if one == other or MASKED not in one + other:
        return one == other
    hidden = (one == MASKED and "@" in other and len(new) == 1) or (other == MASKED and "@" in one and len(old) == 1)
    return hidden or one.encode("ascii", "ignore") == other.encode("ascii", "ignore")


def weigh(passage: Passage) -> Verdict | None:
    """Return None for noise."""
    if passage.old and passage.new:
        return _weigh_edit(passage)
    return _weigh_whole((passage.old or passage.new)[0])


def weigh_move(passage: Passage) -> Verdict | None:
    """Weigh an item that went to another list, which matters if one list allows what the other denies."""
    leads = [words_of(side[0].lead) for side in (passage.old, passage.new)]
    negations = [[lead[start] for start, _ in marks_in(lead).get("negation", [])] for lead in leads]
    if bool(negations[0]) == bool(negations[1]):
        return None
    topic = _topic_around(passage.new[0]) or _topic_around(passage.old[0])
    return Verdict("critical" if topic else "minor", topic, tuple(negations[0] + negations[1]))


@lru_cache(maxsize=1000)
def _marks(text: str) -> Marks:
    return marks_in(words_of(text))


def _around(sentence: Sentence) -> Marks:
    return _marks(f"{sentence.heading} {sentence.lead}")


def _topic_around(sentence: Sentence) -> Topic | None:
    return _foremost(topics_in(_marks(sentence.lead), _around(sentence))) or _foremost(
        topics_in(_marks(sentence.heading), {})
    )


def _foremost(topics: dict[Topic, list[Span]]) -> Topic | None:
    """The last topic is the broadest, and is named only where no other is. So are a topic's mere echoes."""
    return max(topics, key=lambda topic: (topic is not TOPICS[-1], min(len(topics[topic]), 2)), default=None)


def _verdict(topic: Topic | None, words: Iterable[str]) -> Verdict:
    deciding = tuple({word.casefold(): word for word in words}.values())[:MOST_WORDS]
    return Verdict("critical", topic, deciding) if topic and deciding else Verdict("minor", topic)


def _weigh_whole(sentence: Sentence) -> Verdict | None:
    """Weigh a sentence that was added or removed."""
    words = sentence.words
    marks = marks_in(words)
    label = len(words) <= LABEL and not sentence.listed and not sentence.text.endswith((*".;。",))
    if sentence.is_heading or (sentence.repeated and (not sentence.listed or len(words) >= REPEAT)):
        return None
    if label and sentence.key.isascii() and sentence.key.isalpha() and not _topic_around(sentence):
        return None
    topics = topics_in(marks, _around(sentence))
    topic = _foremost(topics) or _topic_around(sentence)
    commits = [span for role in ("negation", "permission", "duty", "operative") for span in marks.get(role, [])]
    if _is_signpost(words, marks, topics):
        return Verdict("minor", topic)
    if sentence.listed and _topic_around(sentence):
        topic = _topic_around(sentence) if topic is TOPICS[-1] else topic
        spans = topics.get(topic, []) if topic else []
        return _verdict(topic, [" ".join(words[a:b]) for a, b in spans] or _meaningful(words))
    binds = "duty" in marks or "negation" in marks or "permission" in marks
    if not topic or not (commits if topics else binds):
        return Verdict("minor", topic)
    return _verdict(topic, (" ".join(words[a:b]) for a, b in topics.get(topic) or commits))


def _is_signpost(words: list[str], marks: Marks, topics: dict[Topic, list[Span]]) -> bool:
    """Say whether the words only tell where to read on, whom to ask or what to click."""
    if "duty" in marks and "negation" in marks:
        return False
    if "signpost" in marks:
        return "duty" not in marks or not topics
    contact = any("@" in word or MASKED in word for word in words) or (
        "address" in marks and any(map(str.isdigit, words))
    )
    return contact and "duty" not in marks and len(topics) < 2


def _meaningful(words: Iterable[str]) -> list[str]:
    return [word for word in words if stem(word) not in GLUE_STEMS]


def _weigh_edit(passage: Passage) -> Verdict | None:
    if not (runs := differences(passage)):
        return None
    old, new = Side(passage.old), Side(passage.new)
    if _is_reordering(passage, old, new):
        return None
    for taken, put, start, new_start in runs:
        if not _is_slip(taken, put):
            old.edited.update(range(start, start + len(taken)))
            new.edited.update(range(new_start, new_start + len(put)))
    first, around = passage.new[0], _around(passage.new[0])
    topics = [topics_in(side.marks, around) for side in (old, new)]
    touched = {
        t: spans for side, own in zip((old, new), topics, strict=True) for t in own if (spans := side.touched(own[t]))
    }
    topic = _foremost({t: touched.get(t, []) + spans for t, spans in (topics[0] | topics[1]).items()})
    if topic is None or topic is TOPICS[-1]:
        topic = _topic_around(first) or topic
    if all(sentence.is_heading for sentence in passage.old + passage.new):
        return Verdict("minor", topic)
    turns = [*_turned(old, new), *_quantities(old, new)]
    if not (_is_signpost(old.words, old.marks, topics[0]) and _is_signpost(new.words, new.marks, topics[1])):
        turns += [*_loaded(old, new, topics[0]), *_loaded(new, old, topics[1]), *_names(old, new, topic)]
        turns = turns or _substance(old, new)
    elif "unit" not in old.marks and "unit" not in new.marks and "period" not in new.marks:
        turns = []
    return _verdict(topic, turns)


def _is_reordering(passage: Passage, old: Side, new: Side) -> bool:
    """Say whether whole sentences or items changed places as they were split or joined."""
    if len(passage.old) == len(passage.new) == 1 or sorted(map(str.casefold, old.words)) != sorted(
        map(str.casefold, new.words)
    ):
        return False
    pieces, whole = (passage.old, new) if len(passage.old) > len(passage.new) else (passage.new, old)
    key = key_of(whole.words)
    return all(piece.key in key for piece in pieces)


def _is_slip(taken: list[str], put: list[str]) -> bool:
    """Say whether one run is the other, misspelt. "Revocable" is not a slip for "irrevocable", nor "not" for "now"."""
    one, other = sorted((key_of(taken), key_of(put)), key=len)
    if len(one) < 3 or not (one + other).isalpha() or (other.endswith(one) and len(other) > len(one) + 1):
        return False
    if bool("negation" in marks_in(taken)) != bool("negation" in marks_in(put)):
        return sorted(one) == sorted(other)
    known = marks_in(taken) and marks_in(put)
    return not known and OSA.distance(one, other, score_cutoff=2) <= (1 if len(one) < 8 else 2)


def _turned(old: Side, new: Side) -> Iterator[str]:
    """Yield a negation that came or went, and a permission that became a duty or the reverse."""

    def negations(side: Side) -> list[Span]:
        idioms = (["limited"], ["limitation"], ["limiting"], ["later"], ["only"])  # "including but not limited to"
        return [(a, b) for a, b in side.role("negation") if [w.lower() for w in side.words[b : b + 1]] not in idioms]

    gone, come = old.touched(negations(old)), new.touched(negations(new))
    moved = (
        gone and come and {_next_sense(old, span) for span in gone}.isdisjoint(_next_sense(new, span) for span in come)
    )
    if len(negations(old)) != len(negations(new)) or (moved and sorted(old.senses) == sorted(new.senses)):
        yield from old.say(gone) + new.say(come)
    may, must = (len(new.role(role)) - len(old.role(role)) for role in ("permission", "duty"))
    small = len(old.edited) + len(new.edited) <= 3
    if may * must < 0 or (may and small):
        for side in (old, new):
            yield from side.say(side.touched(side.role("permission") + side.role("duty")))


def _next_sense(side: Side, span: Span) -> str:
    return "".join(side.senses[span[1] : span[1] + 1])


def _quantities(old: Side, new: Side) -> Iterator[str]:
    """Yield the amounts, periods and dates that differ. A number with no unit is a street's or a telephone's."""
    before, after = _measures(old), _measures(new)
    for side, own, other in ((old, before, after), (new, after, before)):
        yield from side.say(side.touched(span for measure, span in own.items() if measure not in other))
    if before.keys() == after.keys() and list(before) != list(after) and old.senses != new.senses:
        swapped = [sense_ for sense_ in old.senses if not sense_[0].isdigit()] == [
            s for s in new.senses if not s[0].isdigit()
        ]
        yield from new.say(new.touched(after.values())) if swapped else ()


def _measures(side: Side) -> dict[tuple[str, str], Span]:
    starts = {start: end for start, end in side.role("unit") + side.role("period")}
    starts |= {i: i + 1 for i, word in enumerate(side.words) if word == "May"}
    measures = {(side.senses[start], ""): (start, end) for start, end in side.role("period")}
    for index, number in enumerate(side.senses):
        if not number[0].isdigit() or side.senses[index + 1 : index + 2] == [number]:  # "thirty (30)"
            continue
        before = [w.lower() for w in side.words[max(0, index - 2) : index]]
        unit = next((at for at in (index + 1, index - 1, index + 2, index - 2) if at in starts), None)
        if unit is not None:
            measures[number, side.senses[starts[unit] - 1]] = (min(index, unit), max(index + 1, starts[unit]))
        elif before[-1:] in (
            ["under"],
            ["over"],
            ["least"],
            ["than"],
            ["exceed"],
            ["by"],
            ["before"],
            ["until"],
        ) or before == ["up", "to"]:
            end = index + 1
            while end < min(index + 3, len(side.words)) and side.words[end].isdigit():  # the rest of a date
                end += 1
            measures["-".join(side.senses[index:end]), ""] = (index, end)
    return measures


def _loaded(side: Side, other: Side, topics: dict[Topic, list[Span]]) -> Iterator[str]:
    """Yield the words of scope, the parties and the topics' own terms that only this side has."""
    theirs = f" {' '.join(other.senses)} "
    spans = [*side.role("scope"), *side.role("party"), *(span for own in topics.values() for span in own)]
    for start, end in side.touched(spans):
        fresh = [i for i in range(start, end) if i in side.edited and stem(side.words[i]) not in GLUE_STEMS]
        if fresh and f" {' '.join(side.senses[start:end])} " not in theirs and not _is_name(side, start):
            yield " ".join(side.words[start:end])


def _is_name(side: Side, index: int) -> bool:
    """Say whether a word is part of a product's or document's name, such as "Acceptable Use Policy"."""
    near = side.words[max(1, index - 1) : index + 2]
    return index > 0 and side.words[index].istitle() and sum(word[0].isupper() for word in near) > 1


def _fresh(side: Side, other: Side) -> list[int]:
    """Return the places of the words of meaning that the other side lacks."""
    spare = Counter(other.senses)
    return [i for i in sorted(side.edited) if not spare[side.senses[i]] and stem(side.words[i]) not in GLUE_STEMS]


def _names(old: Side, new: Side, topic: Topic | None) -> Iterator[str]:
    """Yield a law, court or country that became another, and a name that joined or left a list of recipients."""
    if topic is None or "address" in old.marks or "address" in new.marks:
        return
    gone, come = ([i for i in _fresh(a, b) if i and a.words[i][0].isupper()] for a, b in ((old, new), (new, old)))
    for side, places in ((old, gone), (new, come)):
        for index in places:
            placed = topic.short in PLACE_TOPICS and stem(side.words[index - 1]) in PLACE_WORDS and gone and come
            joined = topic.short.startswith("data") and not (gone and come) and _is_listed(side, index)
            if placed or joined:
                yield side.words[index]


def _is_listed(side: Side, index: int) -> bool:
    """A name that only grows longer, as "Acme" to "Acme Cloud", has no "and" or "or" close by."""
    return not {"and", "or"}.isdisjoint(side.words[max(0, index - 2) : index + 3])


def _substance(old: Side, new: Side) -> list[str]:
    """Return the words of meaning that came or went, if they are more than a rewording."""
    gone, come = ([a.words[i] for i in _fresh(a, b) if _is_common(a, i)] for a, b in ((old, new), (new, old)))
    listed = [word for word in gone + come if any(tag[0] == "objects" for tag in marks_in([word]))]
    if abs(len(come) - len(gone)) >= SUBSTANCE - 2 or len(gone) + len(come) >= 2 * SUBSTANCE:
        return come + gone
    return listed if not (gone and come) else []


def _is_common(side: Side, index: int) -> bool:
    """Say whether a word is neither a name nor a way to get in touch."""
    word = side.words[index]
    if not word.isalpha() or (word[0].isupper() and not all(map(str.isupper, side.words[index - 1 : index + 2]))):
        return False
    return not any(start - 3 <= index < end + 3 for start, end in side.role("address") + side.role("signpost"))
