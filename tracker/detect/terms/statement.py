"""What a sentence does: whether it binds somebody, on what topic, or only points the way."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import takewhile

from tracker.detect.terms.lexicon import Phrase, is_stop_word, phrases_in, phrases_of, sense, topics_in, topics_of
from tracker.detect.terms.sentences import Sentence
from tracker.detect.terms.words import LINK, MASKED, words_of
from tracker.model.terms_vocabulary import GENERAL, SHARING, Topic

BINDING = ("negation", "permission", "duty")
LONGEST_LABEL = 6  # words of a caption or a button
LONGEST_ADDRESS = 10  # words on each side of its street or postcode
STATEMENT = 8  # words; a sentence so long says something, and is more than a name
MENU_PATH = re.compile(r"\w [>→›] [A-Z]")  # "Settings > Account"
FORBIDS = re.compile(r"^[\W\d]*(Do not|Don.t|Never) ")
POSTCODE = re.compile(r"(?:, (?:[A-Z]\w+[ -]){0,3}|\b[A-Z]{2}[ -])(?!(?:19|20)\d\d\b)(\d{4,5})\b")
OF_ITSELF = re.compile(  # a sentence that tells what the document holds
    r"Th(?:is|e) (?:\w+ ){0,2}(?i:page|table|chart|list|section|policy|notice|statement|document) (?:below )?"
    r"(?:lists|shows|covers|outlines|summari[sz]es|sets (?:out|forth)|tells|details|provides an overview)"
    r"[^:;]*:?$"
)
CONDITION = re.compile(r"If [^,]*,")


class Statement:
    """One version of a passage: its words, the vocabulary in them, and which of them an edit touched."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.first = sentences[0]
        self.text = " ".join(sentence.text for sentence in sentences)
        self.words = [word for sentence in sentences for word in sentence.words]
        self.phrases = phrases_in(self.words)
        self.lead = phrases_of(self.first.lead)  # an item completes the sentence that introduces its list
        self.edited: set[int] = set()
        headed = self.first.listed and "ban" in phrases_of(self.first.heading)
        self.is_ban = headed or "ban" in self.phrases or "ban" in self.lead or bool(FORBIDS.search(self.text))
        self.topics = topics_in(self.phrases, self.lead, topics_of(self.first.heading), ban=self.is_ban)
        self.topic_phrases = [phrase for phrases in self.topics.values() for phrase in phrases]

    @cached_property
    def senses(self) -> list[str]:
        return list(map(sense, self.words))

    def role(self, *names: str) -> list[Phrase]:
        return [phrase for name in names for phrase in self.phrases.get(name, ())]

    def near(self, *roles: str, before: int = 0, after: int = 0) -> set[int]:
        """Return the places of the words in and around the phrases that play a role."""
        return {index for start, end in self.role(*roles) for index in range(start - before, end + after)}

    def say(self, phrases: Iterable[Phrase]) -> list[str]:
        return [" ".join(self.words[start:end]) for start, end in phrases]

    def mark_edited(self, start: int, length: int) -> None:
        self.edited |= set(range(start, start + length)) - self.near("filler")

    def set_aside(self, other: "Statement") -> set[int]:
        """Stop counting the edits within addresses and examples, and return the latter."""
        examples = self.edited & self.examples(other)
        self.edited -= self.addresses | examples
        return examples

    def touched(self, phrases: Iterable[Phrase]) -> list[Phrase]:
        return [phrase for phrase in phrases if not self.edited.isdisjoint(range(*phrase))]

    def fresh(self, other: "Statement") -> list[int]:
        """Return the places of the edited words of meaning that the other version lacks."""
        theirs = set(other.senses)
        return [i for i in sorted(self.edited) if self.senses[i] not in theirs and not is_stop_word(self.words[i])]

    @property
    def is_fragment(self) -> bool:
        """Say whether this is a name, an item or a row, which needs its lead or its heading to mean anything."""
        unfinished = self.first.listed or not self.text.endswith(".") or len(self.words) <= LONGEST_LABEL // 2
        return " | " in self.text or (unfinished and not self.role("operative", "permission", "duty"))

    @property
    def implied_topics(self) -> Iterable[Topic]:
        """Return what its lead is about; failing that, a fragment has its heading's topics."""
        if "ban" in self.lead:
            return [GENERAL]
        if self.is_fragment and "recipients" in phrases_of(self.first.heading):
            return [SHARING]
        return topics_of(self.first.lead) or (topics_of(self.first.heading) if self.is_fragment else ())

    @cached_property
    def measures(self) -> list[tuple[str, Phrase]]:
        """Return the periods, and the numbers that have a unit or follow a bound ("at least 16")."""
        senses = self.senses
        units = dict(self.role("unit", "period")) | {i: i + 1 for i, word in enumerate(self.words) if word == "May"}
        bounded = {end for _, end in self.role("bound")}
        measures = [(senses[start], (start, end)) for start, end in self.role("period")]
        for index, number in enumerate(senses):
            if not number[0].isdigit() or senses[index + 1 : index + 2] == [number]:  # "thirty (30)" is one number
                continue
            unit = next((at for at in (index + 1, index - 1, index + 2, index - 2) if at in units), None)
            if unit is not None:
                end = units[unit]
                measures.append((" ".join([number, *senses[unit:end]]), (min(index, unit), max(index + 1, end))))
            elif index in bounded:
                end = index + len(list(takewhile(lambda word: word[0].isdigit(), senses[index : index + 3])))  # a date
                measures.append((" ".join(senses[index:end]), (index, end)))
        return measures

    @cached_property
    def addresses(self) -> set[int]:
        """Return the places of postal addresses and telephone numbers: names and numbers around a street or a code."""
        words, measured = self.words, {i for _, phrase in self.measures for i in range(*phrase)}
        digits = {i for i, word in enumerate(words) if word.isdigit()} - measured
        streets = [start for start, _ in self.role("address") if not digits.isdisjoint(range(start - 5, start + 6))]
        codes = [words.index(code) for code in POSTCODE.findall(self.text) if code in words]

        def belongs(index: int) -> bool:
            return 0 <= index < len(words) and (not words[index].islower() or len(words[index]) <= 3)

        found = set(streets)
        for anchor in streets + codes:
            found.update(takewhile(belongs, range(anchor + 1, anchor + LONGEST_ADDRESS)))
            found.update(takewhile(belongs, range(anchor - 1, anchor - LONGEST_ADDRESS, -1)))
        return found

    def examples(self, other: "Statement | None" = None) -> set[int]:
        """Return the places of the examples under a ban. What the other version bans by name is no mere example."""
        if self.first.lead.startswith("Example") and self._follows_a_ban() and not self.role(*BINDING):
            return set(range(len(self.words)))
        found: set[int] = set()
        for start, end in self.role("exemplifier"):
            under_ban = self.is_ban if start else self._follows_a_ban()
            named = " ".join(self.senses[end : end + 2])
            if under_ban and not (other and start in self.edited and named in " ".join(other.senses)):
                rest = re.split("[);]", self.text.partition(self.words[start])[2])[0] if start else self.text
                found.update(range(start, start + len(words_of(rest)) + 1))
        return found

    def _follows_a_ban(self) -> bool:
        return any("ban" in phrases_of(text) for text in (self.first.heading, self.first.before, self.first.lead))

    @cached_property
    def points_the_way(self) -> bool:
        """Say whether it only tells where to read on, whom to ask, what to click or whom to credit."""
        led = "signpost" in self.lead and not self.lead.keys() & {"claim", "ban"} and " | " not in self.first.lead
        mail = any("@" in word or MASKED in word for word in self.words)
        contact = self.addresses or mail or (self.is_fragment and LINK in self.words)
        of_recipient = SHARING in (*self.topics, *self.implied_topics)
        signs = self.role("signpost"), MENU_PATH.search(self.text), OF_ITSELF.match(self.text)
        points = led or any(signs) or (contact and not of_recipient)
        return bool(points) and not (self.topics and self._promises())

    def _promises(self) -> bool:
        """Say whether anything binds outside a signpost's condition ("If you…,") and subject ("…how we use data")."""
        begin = len(words_of(match[0])) if (match := CONDITION.match(self.text)) else 0
        end = min((start for start, _ in self.role("subject")), default=len(self.words))
        binding = self.role("claim", "ban", "negation") + ([] if self.addresses else self.role("duty"))
        binding += [act for act in self.topic_phrases if "we" in self.senses[max(0, act[0] - 2) : act[0]]]
        limited = self.measures and not self.role("period")
        return bool(limited) or " | " in self.text or any(begin <= start < end for start, _ in binding)

    @property
    def is_label(self) -> bool:
        """Say whether this is a caption, a button or a question. With a digit, or in another script, it may be more."""
        short = len(self.words) <= LONGEST_LABEL and self.first.key.isascii() and self.first.key.isalpha()
        bare = short and not self.text.endswith((".", ";")) and not (self.topics and self.role(*BINDING, "claim"))
        return not self.first.listed and ((bare and not self.measures) or self.text.endswith("?"))
