"""The ways in which an edit changes what a sentence does. Each function yields the words that did it."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tracker.detect.terms.lexicon import is_known, is_stop_word, sense
from tracker.detect.terms.sentences import Sentence
from tracker.detect.terms.statement import BINDING, Statement
from tracker.detect.terms.words import DOMAIN
from tracker.model.terms_vocabulary import SHARING

SUBSTANCE = 3  # words of meaning that one version has more than the other
CLAUSE = 8  # words of any kind that one version has more than the other
REWRITE = 10  # words of meaning exchanged, which is more than a rewording
HOUSEHOLD_NAME = 12  # a document names nobody but its vendor and its products so often
OPENING = 25  # sentences, within which a document says whom it calls "we"
CALLED_WE = re.compile(r"[“\"‘'(]we\b", re.I)
PRONOUNS = {"we": "vendor", "us": "vendor", "our": "vendor", "you": "user", "your": "user"}


class Names:
    """Tells proper names from defined terms, which also occur in lower case, and the vendor's own from others'."""

    def __init__(self, titles: str, sentences: list[Sentence]) -> None:
        self.times = Counter(chain.from_iterable(sentence.words for sentence in sentences))
        introduced = (s.words for s in sentences[:OPENING] if CALLED_WE.search(s.text))
        self.introduced = {*re.findall(r"\w+", titles), *chain.from_iterable(introduced)}

    def is_name(self, word: str) -> bool:
        capitalised = word.isalpha() and word[1:] and not word.islower() and not self._is_common(word)
        return bool(capitalised and not is_known(word)) or bool(DOMAIN.search(word) and "@" not in word)

    def _is_common(self, word: str) -> bool:
        """Say whether a word occurs in lower case. The vendor's name may, now and then, as in its web address."""
        return self.times[word.lower()] > (self.times[word] // HOUSEHOLD_NAME if word in self.introduced else 0)

    def is_own(self, word: str) -> bool:
        return any(name in self.introduced or self.times[name] >= HOUSEHOLD_NAME for name in (word, word.rstrip("s")))

    def party(self, word: str) -> str | None:
        return "vendor" if self.is_name(word) and self.is_own(word) else PRONOUNS.get(word.lower())


def negations(old: Statement, new: Statement) -> Iterator[str]:
    """Yield a negation that came, went, or moved to another word."""
    before, after = old.role("negation"), new.role("negation")
    if len(before) != len(after) or (old.senses != new.senses and sorted(old.senses) == sorted(new.senses)):
        yield from old.say(old.touched(before)) + new.say(new.touched(after))


def modals(old: Statement, new: Statement) -> Iterator[str]:
    """Yield a permission that became a duty or a fact, or the reverse. "May not" and "must not" forbid alike."""
    if old.touched(old.role("ban")) and new.touched(new.role("ban")):
        return
    may, must = (len(new.role(role)) - len(old.role(role)) for role in ("permission", "duty"))
    if may * must < 0 or (may and len(old.edited) + len(new.edited) <= 3):
        for side in (old, new):
            yield from side.say(side.touched(side.role("permission", "duty")))


def actors(old: Statement, new: Statement, names: Names) -> list[str]:
    """Return the vendor and the user where nothing changed but that one took the other's place."""
    was, now = ([side.words[index] for index in sorted(side.edited)] for side in (old, new))
    before, after = ([names.party(word) for word in words[:1]] for words in (was, now))
    same_act = [sense(word) for word in was[1:]] == [sense(word) for word in now[1:]] or all(
        map(names.party, was + now)
    )
    passive = old.senses.count("be") != new.senses.count("be")  # "we will charge you" is "you will be charged"
    return was + now if any(before) and any(after) and before != after and same_act and not passive else []


def quantities(old: Statement, new: Statement) -> Iterator[str]:
    """Yield the amounts, periods and dates that differ, or that changed places with each other."""
    before, after = old.measures, new.measures
    if [measure for measure, _ in before] == [measure for measure, _ in after]:
        return
    exchanged = len(before) == len(after) and not old.fresh(new) and not new.fresh(old)
    for side, own, others in ((old, before, dict(after)), (new, after, dict(before))):
        yield from side.say(side.touched(phrase for measure, phrase in own if exchanged or measure not in others))


def scope(side: Statement, other: Statement) -> Iterator[str]:
    """Yield the words of scope, the parties, the places and the topics' own phrases that only this version has."""
    theirs = f" {' '.join(other.senses)} "
    places = side.edited - side.near(*BINDING, "everyday")  # the first have their own rules
    for start, end in side.role("scope", "party", "place") + side.topic_phrases:
        edited = any(i in places and not is_stop_word(side.words[i]) for i in range(start, end))
        if edited and f" {' '.join(side.senses[start:end])} " not in theirs and not _is_title(side, start, end):
            yield " ".join(side.words[start:end])


def _is_title(side: Statement, start: int, end: int) -> bool:
    """Say whether a phrase is only part of a name, such as "Acceptable Use Policy" or "the Billing page"."""
    longer = (side.words[max(0, start - 1) : end], side.words[start : end + 1])
    named = any(len(name) > end - start and _is_one_name(name, side) for name in longer)
    return side.words[start][0].isupper() and (named or end in side.near("channel")) and not side.text.isupper()


def _is_one_name(words: list[str], side: Statement) -> bool:
    capitalised = all(word[0].isupper() and not is_stop_word(word) for word in (words[0], words[-1]))
    return capitalised and " ".join(words) in side.text


def strangers(old: Statement, new: Statement, names: Names) -> list[str]:
    """Return each law, court or recipient that came or went. A new name for the vendor or a product is none."""
    found = []
    for side, other in ((old, new), (new, old)):
        for index in (index for index in side.fresh(other) if names.is_name(side.words[index])):
            own = (
                side.words[index] in names.introduced
                if _is_handed_data(side, index)
                else names.is_own(side.words[index])
            )
            if side.role("former") or (own and side is old):
                return []
            before = side.words[index - 1]  # "Alder Mail" may become "Alder Inbox"
            extends = (
                before in other.words and names.is_name(before) and _is_one_name([before, side.words[index]], side)
            )
            if _is_named_as_party(side, index) and not extends:
                found.append(side.words[index])
    return found


def _is_handed_data(side: Statement, index: int) -> bool:
    """Say whether "we" share data with a name, which is then another's however often the document has it."""
    return SHARING in side.topics and "we" in side.senses[:index] and side.words[index - 1] in ("to", "with")


def _is_named_as_party(side: Statement, index: int) -> bool:
    sharing, of_data = SHARING in (*side.topics, *side.implied_topics), ("objects", SHARING) in side.phrases
    if index == 0:  # any first word has a capital, but only a subject stands right before its verb
        return (sharing and side.is_fragment) or (of_data and any(start == 1 for start, _ in side.topic_phrases))
    handed = of_data and side.words[index - 1] in ("to", "with", "by")
    return sharing or handed or index in side.near("naming", "placing", after=4)


def substance(old: Statement, new: Statement) -> tuple[list[str], bool]:
    """Return the other words of meaning that came or went, and whether they are more than a rewording."""
    gone, come = _plain_words(old, new), _plain_words(new, old)
    words = [new.words[i] for i in come] + [old.words[i] for i in gone]
    if abs(len(come) - len(gone)) >= SUBSTANCE or len(words) >= REWRITE:
        return words, True
    side, other = (new, old) if len(come) > len(gone) else (old, new)
    if len(come) == len(gone) or len(other.fresh(side)) >= len(side.fresh(other)):
        return words, False
    clause = len(words) > 1 and len(side.words) - len(other.words) >= CLAUSE
    return words, clause or _separators(side) > _separators(other)  # a series has grown


def _separators(side: Statement) -> int:
    return side.text.count(",") + side.text.count(";") + len(side.role("joiner"))


def _plain_words(side: Statement, other: Statement) -> list[int]:
    """Return the fresh words that are neither names, nor ways to get in touch, nor covered by another rule."""
    # In "we collect your email", the email is data and not a way to get in touch.
    ways = ("signpost",) if side.role("claim") else ("signpost", "channel", "address")
    aside = side.near(*ways, before=2, after=2) | side.near(*BINDING, "everyday")
    shouted = side.text.isupper()
    return [
        i
        for i in side.fresh(other)
        if i not in aside and side.words[i].isalpha() and (shouted or side.words[i].islower())
    ]
