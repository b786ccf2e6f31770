"""Judge how much each differing passage matters: not at all, a little, or critically.

An edit is critical when its sentence binds somebody *and* the edit changes who may or must do what. Where that rests on
a count of words, or on a sentence whose topic we cannot name, it is a close call.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tracker.detect.terms import meaning
from tracker.detect.terms.align import Passage
from tracker.detect.terms.differences import Difference, differences, is_slip, means_the_same
from tracker.detect.terms.lexicon import is_stop_word, phrases_of, topics_of
from tracker.detect.terms.meaning import Names
from tracker.detect.terms.paraphrases import paraphrased
from tracker.detect.terms.sentences import Sentence
from tracker.detect.terms.statement import BINDING, STATEMENT, Statement
from tracker.detect.terms.words import key_of, words_of
from tracker.model.findings import Severity
from tracker.model.terms_vocabulary import CHANGES, GENERAL, SHARING, TOPICS, TRANSFERS, Topic

MOST_CRITICAL = 1000  # passages; once so many are found, the rest are only counted


class Judgement(NamedTuple):
    severity: Severity
    topic: Topic | None = None
    words: tuple[str, ...] = ()  # those that made it critical
    close: bool = False  # whether the other severity could be argued for


def judge(passages: list[Passage], names: Names) -> Iterator[Judgement | None]:
    """Yield the judgement on each passage, which is None for noise."""
    critical = 0
    for passage in passages:
        if critical >= MOST_CRITICAL:
            yield Judgement("minor")
            continue
        judged = _judge_edit(passage, names) if passage.old and passage.new else _judge_whole(passage.first, names)
        critical += judged is not None and judged.severity == "critical"
        yield judged


def _judgement(topic: Topic | None, words: Iterable[str], *, close: bool = False) -> Judgement:
    deciding = tuple(words)
    return Judgement("critical" if deciding else "minor", topic, deciding, close or bool(deciding and not topic))


def _judge_whole(sentence: Sentence, names: Names) -> Judgement | None:
    """Judge a sentence that was added or removed."""
    # A sentence that the document merely has once more or less is no news. A short item counts in each list, though.
    if sentence.is_heading or (sentence.repeated and not (sentence.listed and len(sentence.words) < STATEMENT)):
        return None
    said = Statement([sentence])
    if recipients := _recipients(said, names):
        return _judgement(SHARING, recipients, close=not sentence.listed)
    if 0 in said.examples():
        return Judgement("minor", GENERAL, close=True)
    if said.is_label:
        return None
    topic = _topic(said)
    if said.points_the_way or (said.role("definition") and not said.role("claim")):
        return Judgement("minor", topic, close=bool(topic and said.role("duty", "negation")))
    binding = said.say(said.role("claim", "ban") or said.role(*BINDING)) + said.say(at for _, at in said.measures)
    return _judge_promise(said, topic, binding) if topic else _judge_without_topic(said, binding)


def _recipients(said: Statement, names: Names) -> list[str]:
    """Return the names in an entry of a list of recipients, which may have neither a bullet nor a verb."""
    listing = said.role("recipients") or "recipients" in phrases_of(said.first.heading)
    if not (listing and said.is_fragment) or said.points_the_way:
        return []
    return [word for word in said.words[:2] if names.is_name(word) and not names.is_own(word)]


def _judge_promise(said: Statement, topic: Topic, binding: list[str]) -> Judgement:
    words = said.say(said.topics.get(topic, ())) + binding
    if binding or said.role("operative") or said.is_ban or (said.first.listed and said.implied_topics):
        return _judgement(topic, words or (word for word in said.words if not is_stop_word(word)))
    states = said.words[3:] and said.text.endswith((".", ";")) and topic != GENERAL
    return _judgement(topic, words if states else (), close=True)


def _judge_without_topic(said: Statement, binding: list[str]) -> Judgement:
    """A sentence such as "You can pin a note" allows something too, but takes nothing from anybody."""
    firm = said.role("claim", "duty") or (said.role("negation") and said.role("addressee"))
    weighty = topics_of(said.first.heading) or (said.is_fragment and said.role("unit"))
    words = binding or said.say(said.role("operative") if weighty else ())
    return _judgement(None, words if firm or weighty else (), close=bool(words))


def _judge_edit(passage: Passage, names: Names) -> Judgement | None:
    """Judge a passage that both versions have, in other words."""
    found = differences(passage)
    old, new = Statement(passage.old), Statement(passage.new)
    for taken, put, old_start, new_start in found:
        if not means_the_same(taken, put):
            old.mark_edited(old_start, len(taken))
            new.mark_edited(new_start, len(put))
    if _is_rearranged(passage, found, old, new) or (_is_redated(old) and _is_redated(new)):
        return None
    topic = _topic(old, new)
    if all(sentence.is_heading for sentence in passage.old + passage.new):
        reworded = old.fresh(new) and new.fresh(old)
        return None if all(map(is_slip, found)) else _judgement(topic, () if reworded else meaning.negations(old, new))
    if _is_turned_round(old, new):
        return Judgement("minor", topic)
    for was, now in paraphrased(old.words, new.words):
        old.edited.difference_update(was)
        new.edited.difference_update(now)
    return _judge_meaning(old, new, topic, names)


def _is_turned_round(old: Statement, new: Statement) -> bool:
    """Say whether the words before a comma only went to the other end: "If you ask, we pay" and "We pay if you ask"."""
    if sorted(old.senses) != sorted(new.senses):
        return False
    for side, other in ((old, new), (new, old)):
        opening = len(words_of(side.text.partition(", ")[0]))
        if side.senses[opening:] + side.senses[:opening] == other.senses:
            return opening < len(side.words)
    return False


def _is_rearranged(passage: Passage, found: list[Difference], old: Statement, new: Statement) -> bool:
    """Say whether only an "and" came or went, or a sentence was split or joined with its pieces in any order."""
    if all(one.taken + one.put == ["and"] for one in found):
        return True
    if len(passage.old) == len(passage.new):
        return False
    was, now = ([word for word in map(str.casefold, side.words) if word != "and"] for side in (old, new))
    pieces, whole = (passage.old, new) if len(passage.old) > len(passage.new) else (passage.new, old)
    key = key_of(whole.words)
    return was == now or (sorted(was) == sorted(now) and all(piece.key in key for piece in pieces))


def _is_redated(side: Statement) -> bool:
    """Say whether all that changed is the date or number by which the document names its version."""
    if not side.edited or not side.role("stamp") or side.role("unit", "address"):
        return False
    months = side.near("period") | {i for i, word in enumerate(side.words) if word in ("May", "st", "nd", "rd", "th")}
    dated = all(i in months or side.words[i][0].isdigit() for i in side.edited)
    return dated and side.topics.keys() <= {CHANGES, GENERAL}


def _judge_meaning(old: Statement, new: Statement, topic: Topic | None, names: Names) -> Judgement:
    """Apply the sure tests, and then count words. Addresses, and examples under a ban, change no promise."""
    binds = topic or old.role(*BINDING, "claim") + new.role(*BINDING, "claim")
    words = [*meaning.quantities(old, new), *meaning.negations(old, new)]
    if not (binds or topics_of(new.first.heading) or topics_of(new.first.before)):
        return Judgement("minor")
    if old.points_the_way and new.points_the_way:
        return _judgement(topic, words if topic else (), close=bool(words))
    words += [*meaning.modals(old, new), *meaning.actors(old, new, names)]
    examples = old.set_aside(new) | new.set_aside(old)
    if words := [*words, *meaning.scope(old, new), *meaning.scope(new, old)]:
        return _judgement(topic, words)
    if words := meaning.strangers(old, new, names):
        return _judgement(topic, words, close=bool(old.edited and new.edited))  # one for another may be a new name
    words, enough = meaning.substance(old, new)
    return _judgement(topic, words if enough and topic else (), close=bool(binds and (words or examples)))


def _topic(*sides: Statement) -> Topic | None:
    """Return what a sentence is about, by its own words, above all edited ones. Its heading only tips the scales."""
    if any(side.role("placing") and side.touched(side.role("place")) for side in sides):
        return TRANSFERS
    points: dict[Topic, int] = {}
    for side in sides:
        for topic, phrases in side.topics.items():
            points[topic] = max(points.get(topic, 0), topic.points + min(len(phrases), 2) + bool(side.touched(phrases)))
    for topic in sides[-1].implied_topics:
        points[topic] = points.get(topic, 0) + 3
    headed = topics_of(sides[-1].first.heading)
    return max(points, key=lambda topic: (points[topic] + (topic in headed), -TOPICS.index(topic)), default=None)
