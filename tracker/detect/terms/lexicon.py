"""Find the vocabulary's phrases in a run of words, in one pass."""

import re
from collections import defaultdict
from collections.abc import Container
from functools import lru_cache

from tracker.detect.terms.words import stem, words_of
from tracker.model.terms_vocabulary import ENGLISH, GENERAL, LANGUAGES, TOPICS, Topic

Tag = str | tuple[str, Topic]  # a role; or "topics", "acts" or "objects" with a topic
Phrase = tuple[int, int]  # where it starts and ends among the words
Phrases = dict[Tag, list[Phrase]]
Topics = dict[Topic, list[Phrase]]

REACH = 12  # words between an act and its object


def _lists() -> dict[Tag, str]:
    """Return each tag's phrases, in all languages together."""
    blocks = LANGUAGES.values()
    lists: dict[Tag, str] = {role: ",".join(block.roles.get(role, "") for block in blocks) for role in ENGLISH.roles}
    for topic in TOPICS:
        for part in ("topics", "acts", "objects"):
            lists[part, topic] = ",".join(getattr(b, part).get(key, "") for b in blocks for key in (topic.short, "any"))
    return lists


LISTS = _lists()
BEGINNINGS = frozenset(re.findall(r"(\w+)\*", " ".join(LISTS.values())))


@lru_cache(maxsize=100_000)
def root(word: str) -> str:
    """Return the beginning that the vocabulary lists a word under, as in "kündig*", or else its stem."""
    beginnings = (word.lower()[:length] for length in range(4, min(len(word), 20) + 1))
    return next(filter(BEGINNINGS.__contains__, beginnings), None) or stem(word)


def roots_of(phrases: str) -> list[tuple[str, ...]]:
    return [tuple(map(root, phrase.replace("*", "").split())) for phrase in phrases.split(",") if phrase.strip()]


def _index() -> dict[tuple[str, ...], list[Tag]]:
    """Return the tags of each phrase. Its opening words are listed too, so that a look-up knows when to go on."""
    index: dict[tuple[str, ...], list[Tag]] = {}
    for tag, phrases in LISTS.items():
        for phrase in dict.fromkeys(roots_of(phrases)):
            for length in range(1, len(phrase) + 1):
                index.setdefault(phrase[:length], [])
            index[phrase].append(tag)
    return index


TAGS = _index()
STOP_WORDS = frozenset(word for block in LANGUAGES.values() for (word,) in roots_of(block.stop_words))
SAME_AS = {word: row[0] for block in LANGUAGES.values() for row in roots_of(block.synonyms) for word in row}
DIGITS = {word: str(number) for block in LANGUAGES.values() for word, number in block.numbers.items()}


def is_stop_word(word: str) -> bool:
    return root(word) in STOP_WORDS


def is_known(word: str) -> bool:
    return (root(word),) in TAGS or root(word) in SAME_AS or is_stop_word(word)


@lru_cache(maxsize=100_000)
def sense(word: str) -> str:
    """Return what is equal for a word's inflections and synonyms."""
    return DIGITS.get(word.lower()) or SAME_AS.get(root(word), root(word))


def phrases_in(words: list[str]) -> Phrases:
    roots = tuple(map(root, words))
    found: Phrases = defaultdict(list)
    for start, tags in enumerate(map(TAGS.get, zip(roots))):
        end = start + 1
        while tags is not None:
            for tag in tags:
                found[tag].append((start, end))
            end += 1
            tags = TAGS.get(roots[start:end]) if end <= len(roots) else None
    if fillers := {index for filler in found.get("filler", ()) for index in range(*filler)}:  # these bind nobody
        found.update({role: [p for p in found[role] if p[0] not in fillers] for role in ("negation", "ban", "duty")})
    return {tag: places for tag, places in found.items() if places}


@lru_cache(maxsize=1000)
def phrases_of(text: str) -> Phrases:
    return phrases_in(words_of(text))


@lru_cache(maxsize=1000)
def topics_of(text: str) -> Topics:
    return topics_in(phrases_of(text), {}, (), ban="ban" in phrases_of(text))


def topics_in(phrases: Phrases, lead: Phrases, headed: Container[Topic], *, ban: bool) -> Topics:
    """Return each topic that is spoken of, with its phrases.

    An act needs its object close by or in the lead, or its topic in the heading. What users are banned from is no act.
    """
    found: Topics = {GENERAL: list(phrases.get("ban", ()))} if ban else {}
    for tag, places in phrases.items():
        if isinstance(tag, str) or tag[0] == "objects" or (tag[0] == "acts" and ban):
            continue
        part, topic = tag
        if part == "acts" and topic not in headed and ("objects", topic) not in lead:
            objects = phrases.get(("objects", topic), ())
            places = [act for act in places if any(0 < abs(act[0] - start) <= REACH for start, _ in objects)]
        if places:
            found.setdefault(topic, []).extend(places)
    return found
