"""Say how much one differing passage matters: not at all, a little, or to rights, liability or data.

An edit is critical when its sentence is about a topic *and* the edit itself turns the sentence.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from tracker.detect.terms import turns
from tracker.detect.terms.align import Passage, Sentence
from tracker.detect.terms.lexicon import GLUE_STEMS, Marks, Span, marks_in, topics_in
from tracker.detect.terms.turns import Side
from tracker.detect.terms.vocabulary import GENERAL, TOPICS, TRANSFERS, Topic
from tracker.detect.terms.words import MASKED, key_of, stem, words_of
from tracker.model.findings import Severity

LABEL = 4  # words; a line so short, with no sentence or list around it, is a caption or a control
REPEAT = 8  # words; an item so long that merely occurs once more is a copy, as for small screens
SIGNPOST_TERMS = 7  # of the topics; a sentence with more does more than point the way
MOST_WORDS = 8
Topics = dict[Topic, list[Span]]


class Verdict(NamedTuple):
    severity: Severity
    topic: Topic | None = None
    words: tuple[str, ...] = ()


class Difference(NamedTuple):
    taken: list[str]
    put: list[str]
    old_start: int
    new_start: int


def weigh(passage: Passage) -> Verdict | None:
    """Return None for noise."""
    return _weigh_edit(passage) if passage.old and passage.new else _weigh_whole(passage.first)


def weigh_move(passage: Passage) -> Verdict | None:
    """Weigh an item that went to another list, which matters if one list allows what the other denies."""
    was, now = (
        [word for word in words_of(side[0].lead) if "negation" in marks_in([word])]
        for side in (passage.old, passage.new)
    )
    if bool(was) == bool(now):
        return None
    return _verdict(_topic_around(passage.new[0]) or _topic_around(passage.old[0]), was + now)


def _verdict(topic: Topic | None, words: Iterable[str]) -> Verdict:
    deciding = tuple({word.casefold(): word for word in words}.values())[:MOST_WORDS]
    return Verdict("critical", topic, deciding) if topic and deciding else Verdict("minor", topic)


def _weigh_whole(sentence: Sentence) -> Verdict | None:
    """Weigh a sentence that was added or removed."""
    around = _topic_around(sentence)
    if sentence.is_heading or (sentence.repeated and (not sentence.listed or len(sentence.words) >= REPEAT)):
        return None
    if _is_label(sentence) and not (around and around.names):
        return None
    side = Side([sentence])
    topics = topics_in(side.marks, _around(sentence))
    topic = _foremost(sentence, topics)
    if topic is None or _is_signpost(side, topics):
        return Verdict("minor", topic)
    terms = side.say(topics.get(topic, ()))
    if sentence.listed and around:  # the words that introduce the list supply the verb
        return _verdict(topic, terms or (word for word in side.words if stem(word) not in GLUE_STEMS))
    binds = side.role("negation", "permission", "duty")
    commits = binds or (topics and side.role("operative"))
    return _verdict(topic, terms + side.say(binds) if commits else ())


def _is_label(sentence: Sentence) -> bool:
    bare = not sentence.listed and not sentence.text.endswith((".", ";"))
    return bare and len(sentence.words) <= LABEL and sentence.key.isascii() and sentence.key.isalpha()


def _is_signpost(side: Side, topics: Topics) -> bool:
    """Say whether the words only tell where to read on, whom to ask or what to click."""
    if "duty" in side.marks and (topics.keys() - {GENERAL} or "negation" in side.marks):
        return False
    terms = {span for spans in topics.values() for span in spans}
    if terms and ("claim" in side.marks or " | " in side.text or len(terms) > SIGNPOST_TERMS):
        return False
    if "signpost" in side.marks:
        return True
    written = any("@" in word or MASKED in word for word in side.words)
    return (written or ("address" in side.marks and any(map(str.isdigit, side.words)))) and len(topics) < 2


def _weigh_edit(passage: Passage) -> Verdict | None:
    found = differences(passage)
    old, new = Side(passage.old), Side(passage.new)
    if not found or _is_recut(passage, old, new):
        return None
    for taken, put, old_start, new_start in found:
        if not _is_slip(taken, put):
            old.edited.update(range(old_start, old_start + len(taken)))
            new.edited.update(range(new_start, new_start + len(put)))
    was, now = (topics_in(side.marks, _around(passage.first)) for side in (old, new))
    touched = [topic for side, own in ((old, was), (new, now)) for topic in own if side.touched(own[topic])]
    topic = _foremost(passage.first, was | now, touched)
    if topic is None or all(sentence.is_heading for sentence in passage.old + passage.new):
        return Verdict("minor", topic)
    if places := list(turns.places(old, new)):
        return _verdict(TRANSFERS, places)
    words = list(turns.quantities(old, new))
    signposts = _is_signpost(old, was) and _is_signpost(new, now)
    if not signposts or (was and now):
        words += turns.negations(old, new)
    if not signposts:
        words += [*turns.modals(old, new), *turns.actors(old, new)]
        words += turns.loaded(old, new, (span for spans in was.values() for span in spans))
        words += turns.loaded(new, old, (span for spans in now.values() for span in spans))
        words += turns.names(old, new) if topic.names else ()
        words = words or turns.substance(old, new)
    return _verdict(topic, words)


def differences(passage: Passage) -> list[Difference]:
    """Return each place where the wording differs."""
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
    """Say whether two runs differ only in spacing, or in what one of them does not let us read."""
    one, other = key_of(old), key_of(new)
    if one == other or MASKED not in one + other:
        return one == other
    hidden = len(old) == len(new) == 1 and MASKED in (one, other) and "@" in one + other
    return hidden or one.encode("ascii", "ignore") == other.encode("ascii", "ignore")


def _is_recut(passage: Passage, old: Side, new: Side) -> bool:
    """Say whether a sentence was split, or several were joined, with no more than an "and" or their order changed."""
    if len(passage.old) == len(passage.new):
        return False
    was, now = ([word for word in map(str.casefold, side.words) if word != "and"] for side in (old, new))
    pieces, whole = (passage.old, new) if len(passage.old) > len(passage.new) else (passage.new, old)
    key = key_of(whole.words)
    return was == now or (sorted(was) == sorted(now) and all(piece.key in key for piece in pieces))


def _is_slip(taken: list[str], put: list[str]) -> bool:
    """Say whether one run is the other, misspelt. "Revocable" is not a slip for "irrevocable", nor "not" for "now"."""
    one, other = sorted((key_of(taken), key_of(put)), key=len)
    if len(one) < 3 or not (one + other).isalpha() or (other.endswith(one) and len(other) > len(one) + 1):
        return False
    if OSA.distance(one, other, score_cutoff=2) > (1 if len(one) < 8 else 2):
        return False
    was, now = marks_in(taken), marks_in(put)
    return sorted(one) == sorted(other) if ("negation" in was) != ("negation" in now) else not (was and now)


@lru_cache(maxsize=1000)
def _marks(text: str) -> Marks:
    return marks_in(words_of(text))


def _around(sentence: Sentence) -> Marks:
    return _marks(f"{sentence.heading} {sentence.lead}")


@lru_cache(maxsize=1000)
def _topics_of(text: str) -> Topics:
    return topics_in(_marks(text), {})


def _topic_around(sentence: Sentence) -> Topic | None:
    return _foremost(sentence, {}) if _topics_of(sentence.lead) or _topics_of(sentence.heading) else None


def _foremost(sentence: Sentence, topics: Topics, touched: Iterable[Topic] = ()) -> Topic | None:
    """Return what a sentence is about. Its own words count most, above all edited ones; then lead and heading."""
    scores: Counter[Topic] = Counter({topic: topic.weight + min(len(spans), 3) for topic, spans in topics.items()})
    scores.update(set(touched))
    for topic in _topics_of(sentence.lead):
        scores[topic] += 3
    for topic in _topics_of(sentence.heading):
        scores[topic] += 2 if topic in scores else 1
    return max(scores, key=lambda topic: (scores[topic], -TOPICS.index(topic)), default=None)
