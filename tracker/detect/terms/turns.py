"""The ways in which an edit turns a sentence. Each function yields the words that did it."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from tracker.detect.terms.align import Sentence
from tracker.detect.terms.lexicon import Span, is_glue, marks_in, sense

SUBSTANCE = 3  # words of meaning that one side has more than the other
CLAUSE = 8  # words of any kind that one side has more than the other
REWRITE = 10  # words of meaning exchanged, which is more than a rewording
BINDING = ("negation", "permission", "duty")
PRONOUNS = {"we": "vendor", "us": "vendor", "our": "vendor", "you": "user", "your": "user"}


class Side:
    """One version of a passage: its words, the vocabulary in them, and which of them the edit touched."""

    def __init__(self, sentences: list[Sentence]) -> None:
        self.text = " ".join(sentence.text for sentence in sentences)
        self.words = [word for sentence in sentences for word in sentence.words]
        self.marks = marks_in(self.words)
        self.fillers = self.near("filler")  # "but not limited to" denies nothing
        self.edited: set[int] = set()

    @cached_property
    def senses(self) -> list[str]:
        return list(map(sense, self.words))

    def say(self, spans: Iterable[Span]) -> list[str]:
        return [" ".join(self.words[start:end]) for start, end in spans]

    def touched(self, spans: Iterable[Span]) -> list[Span]:
        return [span for span in spans if not self.edited.isdisjoint(range(*span))]

    def role(self, *names: str) -> list[Span]:
        return [span for name in names for span in self.marks.get(name, ())]

    def near(self, *roles: str, before: int = 0, after: int = 0) -> set[int]:
        """Return the places of the words in and around the phrases that play a role."""
        return {index for start, end in self.role(*roles) for index in range(start - before, end + after)}

    def fresh(self, other: "Side") -> list[int]:
        """Return the places of the words of meaning that the other side lacks."""
        theirs = set(other.senses)
        return [i for i in sorted(self.edited) if self.senses[i] not in theirs and not is_glue(self.words[i])]

    @cached_property
    def addresses(self) -> set[int]:
        """Return the places in and around a postal address or a telephone number, which has digits."""
        digits = {i for i, word in enumerate(self.words) if word.isdigit()}
        anchors = [start for start, _ in self.role("address") if not digits.isdisjoint(range(start - 5, start + 6))]
        postcodes = [i for i in digits if len(self.words[i]) in (4, 5) and self.words[i - 1][0].isupper()]
        return {index for anchor in anchors + postcodes for index in range(anchor - 5, anchor + 9)}


def negations(old: Side, new: Side) -> Iterator[str]:
    """Yield a negation that came, went, or moved to another word."""
    before, after = ([span for span in side.role("negation") if span[0] not in side.fillers] for side in (old, new))
    if len(before) != len(after) or (old.senses != new.senses and sorted(old.senses) == sorted(new.senses)):
        yield from old.say(old.touched(before)) + new.say(new.touched(after))


def modals(old: Side, new: Side) -> Iterator[str]:
    """Yield a permission that became a duty or a fact, or the reverse.

    "You may not" and "you must not" forbid alike, whereas "we may not" is less of a promise than "we will not".
    """
    if all(
        side.touched((a - 1, b) for a, b in side.role("negation") if side.senses[a - 2 : a - 1] != ["we"])
        for side in (old, new)
    ):
        return
    may, must = (len(new.role(role)) - len(old.role(role)) for role in ("permission", "duty"))
    if may * must < 0 or (may and len(old.edited) + len(new.edited) <= 3):
        for side in (old, new):
            yield from side.say(side.touched(side.role("permission", "duty")))


def actors(old: Side, new: Side) -> list[str]:
    """Return "we" and "you" where nothing changed but that one took the other's place."""
    was, now = ([side.words[index] for index in sorted(side.edited)] for side in (old, new))
    parties = [[PRONOUNS.get(word.lower()) for word in words] for words in (was, now)]
    return was + now if was and now and all(parties[0] + parties[1]) and parties[0][0] != parties[1][0] else []


def quantities(old: Side, new: Side) -> Iterator[str]:
    """Yield the amounts, periods and dates that differ, or that changed places with each other."""
    before, after = _measures(old), _measures(new)
    if [measure for measure, _ in before] == [measure for measure, _ in after]:
        return
    for side, own, others in ((old, before, dict(after)), (new, after, dict(before))):
        exchanged = len(before) == len(after) and not old.fresh(new) and not new.fresh(old)
        yield from side.say(side.touched(span for measure, span in own if exchanged or measure not in others))


def _measures(side: Side) -> list[tuple[str, Span]]:
    """A number with no unit and no bound, as in "at least 16", is a street's or a telephone's."""
    senses = side.senses
    units = dict(side.role("unit", "period")) | {i: i + 1 for i, word in enumerate(side.words) if word == "May"}
    bounded = {end for _, end in side.role("bound")}
    measures = [(senses[start], (start, end)) for start, end in side.role("period")]
    for index, number in enumerate(senses):
        if not number[0].isdigit() or senses[index + 1 : index + 2] == [number]:  # "thirty (30)" is one number
            continue
        unit = next((at for at in (index + 1, index - 1, index + 2, index - 2) if at in units), None)
        if unit is not None:
            measures.append(
                (f"{number} {' '.join(senses[unit : units[unit]])}", (min(index, unit), max(index + 1, units[unit])))
            )
        elif index in bounded:
            date = len(senses) > index + 2 and (senses[index + 1] + senses[index + 2]).isdigit()
            end = index + (3 if date else 1)
            measures.append((" ".join(senses[index:end]), (index, end)))
    return measures


def loaded(side: Side, other: Side, terms: Iterable[Span]) -> Iterator[str]:
    """Yield the words of scope, the parties and the topics' own terms that only this side has."""
    theirs = f" {' '.join(other.senses)} "
    places = side.edited - side.addresses - side.near(*BINDING)  # these have their own rules
    everyday = side.role("everyday")
    for start, end in [*side.role("scope", "party"), *(span for span in terms if span not in everyday)]:
        edited = any(i in places and not is_glue(side.words[i]) for i in range(start, end))
        if edited and f" {' '.join(side.senses[start:end])} " not in theirs and not _is_title(side, start, end):
            yield " ".join(side.words[start:end])


def _is_title(side: Side, start: int, end: int) -> bool:
    """Say whether a phrase is only part of a name, such as "Acceptable Use Policy" or "the Billing page"."""
    neighbours = side.words[max(1, start - 1) : start] + side.words[end : end + 1]
    named = any(word[0].isupper() for word in neighbours) or end in side.near("channel")
    return start > 0 and side.words[start][0].isupper() and named and not side.text.isupper()


def places(old: Side, new: Side) -> Iterator[str]:
    """Yield a country, state or region that came or went, unless as part of an address."""
    for side, other in ((old, new), (new, old)):
        # "California Consumer Privacy Act" names a law, and no place.
        known = [
            span for span in side.role("place") if not side.near("statute").intersection(range(span[1], span[1] + 4))
        ]
        placed = side.near("placing", after=5).union(*(range(*span) for span in known)) - side.addresses
        yield from (side.words[i] for i in side.fresh(other) if i in placed and side.words[i][0].isupper())


def names(old: Side, new: Side) -> Iterator[str]:
    """Yield a law, court or recipient that became another, and a name that joined or left a list of them."""
    if old.role("former") or new.role("former"):
        return
    gone, come = ([i for i in a.fresh(b) if i and a.words[i][0].isupper()] for a, b in ((old, new), (new, old)))
    for side, other, own in ((old, new, gone), (new, old, come)):
        named = side.near("naming", after=4)
        for index in own:
            matters = index in named or (not (gone and come) and _is_listed(side, index))
            if matters and index not in side.addresses and not _is_of_family(side, index, other):
                yield side.words[index]


def _is_of_family(side: Side, index: int, other: Side) -> bool:
    """Say whether a word is part of a longer name that the other side knows, as "Acme Mail" becomes "Acme Inbox"."""
    for at in range(max(0, index - 2), min(index + 2, len(side.words))):
        name = side.words[min(at, index) : max(at, index) + 1]
        if side.words[at] in other.words and all(word[0].isupper() for word in name) and " ".join(name) in side.text:
            return True
    return False


def _is_listed(side: Side, index: int) -> bool:
    """Say whether a word is one of a series: a comma comes shortly before it, or "and" or "or" stands close by."""
    after_comma = any(f", {word}" in side.text for word in side.words[max(0, index - 1) : index + 1])
    return after_comma or index in side.near("joiner", before=2, after=2)


def substance(old: Side, new: Side) -> list[str]:
    """Return the words of meaning that came or went, if they are more than a rewording."""
    gone, come = _common(old, new), _common(new, old)
    words = [new.words[i] for i in come] + [old.words[i] for i in gone]
    if gone and come:
        return words if abs(len(come) - len(gone)) >= SUBSTANCE or len(words) >= REWRITE else []
    side, places = (new, come) if come else (old, gone)
    exchanged = old.fresh(new) and new.fresh(old)  # a description gave way to a name, or the reverse
    longer = _joints(new) > _joints(old) if come else _joints(old) > _joints(new)
    listed = longer and not exchanged and any(_is_listed(side, i) for i in places)
    clause = len(places) > 1 and abs(len(new.words) - len(old.words)) >= CLAUSE
    return words if len(places) >= SUBSTANCE or listed or clause else []


def _joints(side: Side) -> int:
    return side.text.count(",") + side.text.count(";") + len(side.role("joiner"))


def _common(side: Side, other: Side) -> list[int]:
    """Return the fresh words that are neither names, nor ways to get in touch, nor weighed by another rule."""
    # In "we collect your email", the mail is no way to get in touch.
    ways = ("signpost",) if side.role("claim") else ("signpost", "channel", "address")
    aside = side.addresses | side.near(*ways, before=2, after=2) | side.near(*BINDING, "everyday")
    shouted = side.text.isupper()
    return [
        i
        for i in side.fresh(other)
        if i not in aside and side.words[i].isalpha() and (shouted or side.words[i].islower())
    ]
