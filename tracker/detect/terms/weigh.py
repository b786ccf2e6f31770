"""Say how much one differing passage matters: not at all, a little, or to rights, liability or data.

An edit is critical when its sentence is about a topic *and* the edit itself turns the sentence.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from tracker.detect.terms import turns
from tracker.detect.terms.align import Passage, Sentence
from tracker.detect.terms.lexicon import Marks, Span, is_glue, marks_in, sense, topics_in
from tracker.detect.terms.turns import BINDING, Side
from tracker.detect.terms.vocabulary import CHANGES, COLLECTION, GENERAL, SHARING, TOPICS, TRANSFERS, Topic
from tracker.detect.terms.words import MASKED, key_of, words_of
from tracker.model.findings import Severity

LABEL = 6  # words; a line so short, with no sentence or list around it, is a caption or a control
STATEMENT = 8  # words; a sentence so long that speaks of a topic says something about it
RENAMED = 3  # passages; a name that gives way to the same other in so many was renamed
MOST_CRITICAL = 1000  # passages; once so many are found, the rest are only counted
REPEAT = 8  # words; an item so long that merely occurs once more is a copy, as for small screens
SIGNPOST_TERMS = 7  # of the topics; a sentence with more does more than point the way
MOST_WORDS = 8
TURNING = frozenset({*BINDING, "place", "unit", "period", "joiner"})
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
    name: str  # the word before, if the difference only lengthens or shortens a name: "Acme {Cloud}"


def weigh(passages: list[Passage]) -> Iterator[Verdict | None]:
    """Yield the verdict on each passage, which is None for noise."""
    found = [differences(passage) if passage.old and passage.new else [] for passage in passages]
    swaps = Counter(swap for own in found for swap in {_swap(one) for one in own if _is_rename(one)})
    renames = {swap for swap, times in swaps.items() if times >= RENAMED}
    critical = 0
    for passage, own in zip(passages, found, strict=True):
        if critical >= MOST_CRITICAL:
            yield Verdict("minor")
            continue
        verdict = _weigh_edit(passage, own, renames) if passage.old and passage.new else _weigh_whole(passage.first)
        critical += verdict is not None and verdict.severity == "critical"
        yield verdict


def _swap(difference: Difference) -> tuple[str, str]:
    """Return what names an exchange wherever it is made, in the possessive too."""
    was, now = (key_of([difference.name, *run]).removesuffix("s") for run in (difference.taken, difference.put))
    return was, now


def _is_rename(difference: Difference) -> bool:
    """Say whether both sides are names, and neither is a place or a word that turns a sentence wherever it stands."""
    named = all(run[0][0].isupper() if run else difference.name for run in (difference.taken, difference.put))
    return named and TURNING.isdisjoint(marks_in(difference.taken + difference.put))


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
    if sentence.is_heading or (sentence.repeated and (not sentence.listed or len(sentence.words) >= REPEAT)):
        return None
    side, around = Side([sentence]), _topic_around(sentence)
    topics = topics_in(side.marks, _around(sentence))
    binds = side.role(*BINDING)
    if _is_label(sentence) and not (topics and binds) and around != SHARING:
        return None
    claims, long = side.role("claim"), len(side.words) >= STATEMENT
    topic = _foremost(sentence, topics) or (GENERAL if claims or (binds and long and side.role("addressee")) else None)
    if topic is None or _is_signpost(side, topics):
        return Verdict("minor", topic)
    terms = side.say(topics.get(topic, ()))
    if sentence.listed and around and not _points_the_way(sentence.lead):  # the lead supplies the verb
        return _verdict(topic, terms or (word for word in side.words if not is_glue(word)))
    states = side.role("operative") or (long and sentence.text.endswith((".", ";")))
    commits = (binds or (topics and states)) and (claims or "definition" not in side.marks)
    return _verdict(topic, terms + side.say(binds or claims) if commits else ())


def _is_label(sentence: Sentence) -> bool:
    bare = not sentence.listed and not sentence.text.endswith((".", ";"))
    short = len(sentence.words) <= LABEL and sentence.key.isascii() and sentence.key.isalpha()
    return bare and (short or sentence.text.endswith("?"))


def _points_the_way(lead: str) -> bool:
    """Say whether a list is one of links or addresses."""
    marks = _marks(lead)
    return "signpost" in marks and not marks.keys() & {"claim", "negation"} and " | " not in lead


def _is_signpost(side: Side, topics: Topics) -> bool:
    """Say whether the words only tell where to read on, whom to ask or what to click."""
    if "duty" in side.marks and (topics.keys() - {GENERAL} or "negation" in side.marks):
        return False
    terms = {span for spans in topics.values() for span in spans}
    if terms and ("claim" in side.marks or " | " in side.text or len(terms) > SIGNPOST_TERMS):
        return False
    if "signpost" in side.marks or re.search(r"\w [>→›] [A-Z]", side.text):  # "Settings > Account"
        return True
    written = any("@" in word or MASKED in word for word in side.words)
    return (written or ("address" in side.marks and any(map(str.isdigit, side.words)))) and len(topics) < 2


def _weigh_edit(passage: Passage, found: list[Difference], renames: Container[tuple[str, str]]) -> Verdict | None:
    old, new = Side(passage.old), Side(passage.new)
    if all(one.taken + one.put == ["and"] for one in found) or _is_recut(passage, old, new):
        return None
    for difference in found:
        taken, put, old_start, new_start, _ = difference
        if _swap(difference) not in renames and not _is_slip(taken, put):
            old.edited |= set(range(old_start, old_start + len(taken))) - old.fillers
            new.edited |= set(range(new_start, new_start + len(put))) - new.fillers
    was, now = (topics_in(side.marks, _around(passage.first)) for side in (old, new))
    if _is_redated(old) and _is_redated(new) and (was | now).keys() <= {CHANGES, GENERAL}:
        return None
    touched = [topic for side, own in ((old, was), (new, now)) for topic in own if side.touched(own[topic])]
    binds = any(side.role(*BINDING) for side in (old, new))
    topic = _foremost(passage.first, was | now, touched) or (GENERAL if binds else None)
    if topic is None:
        return Verdict("minor")
    if all(sentence.is_heading for sentence in passage.old + passage.new):  # "What you may {not} do"
        return _verdict(topic, () if old.fresh(new) and new.fresh(old) else turns.negations(old, new))
    places = list(turns.places(old, new))
    if places and (old.role("placing") or new.role("placing")):
        return _verdict(TRANSFERS, places)
    words = list(turns.quantities(old, new))
    signposts = (_is_signpost(old, was) and _is_signpost(new, now)) or _points_the_way(passage.first.lead)
    if not signposts or (was and now):
        words += turns.negations(old, new)
    listed = passage.first.listed and _topic_around(passage.first)
    if signposts or not (was or now or listed or binds or old.role("operative")):
        return _verdict(topic, words)
    words += [*turns.modals(old, new), *turns.actors(old, new)]
    words += turns.loaded(old, new, (span for spans in was.values() for span in spans))
    words += turns.loaded(new, old, (span for spans in now.values() for span in spans))
    words += places
    if was or now or listed:  # a heading alone is too faint a sign that these matter
        words += turns.names(old, new) if topic.names or (topic == COLLECTION and new.role("naming")) else ()
        words = words or turns.substance(old, new)
    return _verdict(topic, words)


def _is_redated(side: Side) -> bool:
    """Say whether all that changed is the date or number by which the document names its version."""
    months = side.near("period") | {i for i, word in enumerate(side.words) if word in ("May", "st", "nd", "rd", "th")}
    dated = all(i in months or side.words[i][0].isdigit() for i in side.edited)
    return bool(side.edited) and dated and "stamp" in side.marks and not side.marks.keys() & {"unit", "address"}


def differences(passage: Passage) -> list[Difference]:
    """Return each place where the wording differs."""
    old, new = ([word for sentence in side for word in sentence.words] for side in (passage.old, passage.new))
    found = []
    start = new_start = 0
    codes = Indel.opcodes(list(map(str.casefold, old)), list(map(str.casefold, new)))
    for same in codes.as_matching_blocks():  # the last is empty, and stands at the end of both
        taken, put = old[start : same.a], new[new_start : same.b]
        if not _alike(taken, put):
            name = old[start - 1] if start and not (taken and put) and old[start - 1][0].isupper() else ""
            joined = f"{name} {(taken or put)[0]}"
            attached = name and any(joined in sentence.text for sentence in (passage.old if taken else passage.new))
            found.append(Difference(taken, put, start, new_start, name if attached else ""))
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
    """Say whether one run is the other in synonyms, abbreviated or misspelt.

    "Revocable" is no slip for "irrevocable", nor "not" for "now".
    """
    meant = [[sense(word) for word in run if not is_glue(word)] for run in (taken, put)]
    if meant[0] and meant[0] == meant[1]:
        return True
    one, other = sorted((key_of(taken), key_of(put)), key=len)
    if len(one) > 1 and any(one == key_of([w[0] for w in run if w[0].isupper()]) for run in (taken, put)):
        return True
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
