"""The vocabulary, from the files in `languages/`. To add a language, add a file that is named by its ISO 639-1 code.

`words.SOLD_OUT` is the list of that name in all languages at once, because pages mix them and often misstate their
own. `en.txt` says what each list is for, and other files give only the lists that they have words for. A line is:

    SEAT = users?|seats?     regular expressions that match as whole words
    SEAT ~ ユーザー?           ones that match anywhere, as a script without spaces needs
    NO_NAME + NEVER_NAME     all that the named lists have

A name may come again on further lines, and `{SEAT}` within an expression stands for any entry of that list. Entries
are in lower case: match them against `Line.folded`, or against `Line.lower` where offsets matter.
"""

import re
from functools import cache, cached_property, lru_cache
from pathlib import Path

FOLDER = Path(__file__).with_name("languages")
REFERENCE = re.compile(r"\{([A-Z_]+)\}")
REMEMBERED = 512  # answers of each list, since pages repeat their labels


@cache
def _lists() -> dict[str, list[tuple[str, str, str]]]:
    """Return each list's lines as language, operator and entries. English is first, being the likeliest to match."""
    lists: dict[str, list[tuple[str, str, str]]] = {}
    for file in sorted(FOLDER.glob("*.txt"), key=lambda file: (file.name != "en.txt", file.name)):
        language = file.stem
        for line in file.read_text("utf-8").splitlines():
            if line and not line.startswith("#"):
                name, operator, entries = line.split(" ", 2)
                lists.setdefault(name, []).append((language, operator, entries))
    return lists


def _entries(name: str, wanted: str) -> list[str]:
    """Return the lines of a list that have one of the wanted operators, with their references filled in."""
    found = []
    for _, operator, entries in _lists()[name]:
        if operator == "+":
            found += [line for other in entries.split() for line in _entries(other, wanted)]
        elif operator in wanted:
            found.append(REFERENCE.sub(lambda other: f"(?:{'|'.join(_entries(other[1], '=~'))})", entries))
    return found


class Phrases:
    """One list. Its pattern is compiled on first use."""

    def __init__(self, name: str) -> None:
        self.name = name
        remembered = lru_cache(REMEMBERED)
        self.within, self.opens, self.fills = map(remembered, (self._within, self._opens, self._fills))

    @cached_property
    def source(self) -> str:
        """Return the regular expression, to build a larger one from."""
        whole = "|".join(_entries(self.name, "="))
        # The first lookahead spares a try at the end of each word. A digit may follow, as in `Art.Nr4711`.
        bounded = [rf"\b(?=\S)(?:{whole})(?![^\W\d])"] if whole else []
        return f"(?:{'|'.join([*bounded, *_entries(self.name, '~')])})"

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source)

    @cached_property
    def entries(self) -> frozenset[str]:
        """Return a list of plain words as a set."""
        return frozenset("|".join(_entries(self.name, "=")).split("|"))

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Return a list whose entries are a word and what it stands for, such as `hrs hour`."""
        return dict(entry.split() for entry in self.entries)

    @cached_property
    def by_language(self) -> dict[str, list[str]]:
        """Return the entries of each language that has this list."""
        found: dict[str, list[str]] = {}
        for language, _, entries in _lists()[self.name]:
            found.setdefault(language, []).extend(entries.split("|"))
        return found

    def __contains__(self, word: str) -> bool:
        return word in self.entries

    def _within(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def _opens(self, text: str) -> bool:
        return self.pattern.match(text) is not None

    def _fills(self, text: str) -> bool:
        return self.pattern.fullmatch(text) is not None

    def strip(self, text: str) -> str:
        return self.pattern.sub(" ", text)


def __getattr__(name: str) -> Phrases:
    if not name.isupper() or name not in _lists():
        raise AttributeError(f"no file in {FOLDER} has a list named {name}")
    phrases = globals()[name] = Phrases(name)
    return phrases
