"""Look up the vocabulary in a run of words, in one pass."""

import re
from collections import defaultdict
from functools import lru_cache

from tracker.detect.terms import languages
from tracker.detect.terms.vocabulary import GLUE, NUMBERS, ROLES, SYNONYMS, TOPICS, Topic
from tracker.detect.terms.words import stem

Tag = str | tuple[str, int]  # a role; or "terms", "acts" or "objects" with the place of a topic
Span = tuple[int, int]  # where a phrase starts and ends
Marks = dict[Tag, list[Span]]


def _tables() -> dict[Tag, str]:
    tables: dict[Tag, str] = {role: f"{table},{languages.ROLES.get(role, '')}" for role, table in ROLES.items()}
    for place, topic in enumerate(TOPICS):
        tables["terms", place] = f"{topic.terms},{languages.TERMS.get(topic.short, '')}"
        tables["acts", place] = f"{topic.acts},{languages.ACTS.get(topic.short, '')}"
        tables["objects", place] = f"{topic.objects},{languages.OBJECTS}"
    return tables


TABLES = _tables()
BEGINNINGS = frozenset(re.findall(r"(\w+)\*", " ".join(TABLES.values())))


@lru_cache(maxsize=100_000)
def root(word: str) -> str:
    """Return the word's stem, or the beginning that the vocabulary lists it under, as in "kündig*"."""
    folded = word.lower()
    return next((folded[:n] for n in range(4, min(len(folded), 20) + 1) if folded[:n] in BEGINNINGS), None) or stem(
        word
    )


def _phrases(table: str) -> list[tuple[str, ...]]:
    return [tuple(map(root, phrase.replace("*", "").split())) for phrase in table.split(",") if phrase.strip()]


def _index() -> dict[tuple[str, ...], list[Tag]]:
    """Return the tags of each phrase. Its opening words are listed too, so that a look-up knows when to go on."""
    index: dict[tuple[str, ...], list[Tag]] = {}
    for tag, table in TABLES.items():
        for phrase in dict.fromkeys(_phrases(table)):
            for length in range(1, len(phrase) + 1):
                index.setdefault(phrase[:length], [])
            index[phrase].append(tag)
    return index


TAGS = _index()
GLUE_ROOTS = frozenset(phrase[0] for phrase in _phrases(f"{GLUE},{languages.GLUE}"))
SAME_AS = {phrase[0]: phrases[0][0] for phrases in map(_phrases, SYNONYMS) for phrase in phrases}
DIGITS = NUMBERS | {word: number for number, words in languages.NUMBERS.items() for word in words.split()}


def is_glue(word: str) -> bool:
    return root(word) in GLUE_ROOTS


@lru_cache(maxsize=100_000)
def sense(word: str) -> str:
    """Return what is equal for a word's inflections and synonyms."""
    return DIGITS.get(word.lower()) or SAME_AS.get(root(word), root(word))


def marks_in(words: list[str]) -> Marks:
    roots = tuple(map(root, words))
    marks: Marks = defaultdict(list)
    for start in range(len(roots)):
        end = start + 1
        while end <= len(roots) and (tags := TAGS.get(roots[start:end])) is not None:
            for tag in tags:
                marks[tag].append((start, end))
            end += 1
    return dict(marks)


def topics_in(marks: Marks, around: Marks) -> dict[Topic, list[Span]]:
    """Return each topic that is spoken of, with its phrases. The words `around` may supply what is acted upon."""
    found: dict[Topic, list[Span]] = {}
    for tag, spans in marks.items():
        if isinstance(tag, tuple):
            part, place = tag
            if part == "terms" or (part == "acts" and (("objects", place) in marks or ("objects", place) in around)):
                found.setdefault(TOPICS[place], []).extend(spans)
    return found
