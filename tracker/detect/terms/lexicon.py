"""Look up the vocabulary in a run of words, in one pass."""

from collections import defaultdict
from functools import lru_cache

from tracker.detect.terms.vocabulary import GLUE, NUMBERS, ROLES, SYNONYMS, TOPICS, Topic
from tracker.detect.terms.words import stem

Tag = str | tuple[str, int]  # a role; or "terms", "acts" or "objects" with the place of a topic
Span = tuple[int, int]  # where a phrase starts and ends
Marks = dict[Tag, list[Span]]


def _phrases(table: str) -> list[tuple[str, ...]]:
    return [tuple(map(stem, phrase.split())) for phrase in table.split(",") if phrase.strip()]


def _index() -> dict[str, list[tuple[list[str], list[Tag]]]]:
    tables: dict[Tag, str] = {role: table for role, table in ROLES.items()}  # noqa: C416 - widens the keys' type
    for place, topic in enumerate(TOPICS):
        tables |= {("terms", place): topic.terms, ("acts", place): topic.acts, ("objects", place): topic.objects}
    tags = defaultdict(list)
    for tag, table in tables.items():
        for phrase in dict.fromkeys(_phrases(table)):
            tags[phrase].append(tag)
    index = defaultdict(list)
    for phrase, its_tags in tags.items():
        index[phrase[0]].append((list(phrase), its_tags))
    return dict(index)


BY_FIRST_WORD = _index()
GLUE_STEMS = frozenset(phrase[0] for phrase in _phrases(GLUE))
SAME_AS = {phrase[0]: _phrases(row)[0][0] for row in SYNONYMS for phrase in _phrases(row)}


@lru_cache(maxsize=100_000)
def sense(word: str) -> str:
    """Return what is equal for a word's inflections and synonyms."""
    return NUMBERS.get(word.casefold()) or SAME_AS.get(stem(word), stem(word))


def marks_in(words: list[str]) -> Marks:
    stems = list(map(stem, words))
    marks: Marks = defaultdict(list)
    for start, first in enumerate(stems):
        for phrase, tags in BY_FIRST_WORD.get(first, ()):
            end = start + len(phrase)
            if end == start + 1 or stems[start:end] == phrase:
                for tag in tags:
                    marks[tag].append((start, end))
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
