"""Which language a text is in, told by its script or its commonest words, and what follows from the language."""

import re
from collections import Counter

from tracker.page import words

SAMPLE = 20_000  # characters
LEAST_SHARE = 0.08  # of the words of prose, that must be among a language's commonest


def language_of(text: str, least_share: float = LEAST_SHARE) -> str | None:
    """Return an ISO 639-1 code, or None where the text does not say clearly."""
    sample = text[:SAMPLE].lower()
    if len(sample.encode("ascii", "ignore")) < len(sample) * 2 / 3:
        # A language's own letters come first: Japanese is also written in the script of Chinese.
        for language, (letters,) in (words.LETTERS.by_language | words.SCRIPT.by_language).items():
            if len(re.findall(letters, sample)) > len(sample) / 50:
                return language
    counts = Counter(re.findall(r"\w+", sample))
    found = ([counts[word] for word in common if word in counts] for common in words.COMMON.by_language.values())
    # One word says nothing however often it comes: "per user" is not Italian.
    scores = {name: sum(times) * (len(times) > 1) for name, times in zip(words.COMMON.by_language, found, strict=True)}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] >= max(3, least_share * counts.total()) else None


def custom(setting: words.Phrases, tag: str) -> str | None:
    """Return the DECIMAL_MARK, CURRENCY or DOLLAR for a language tag such as `de-ch`: its region's, else its own."""
    language, *regions = tag.split("-")
    language = next((name for name, tags in words.TAGS.by_language.items() if language in tags), language)
    values = dict(entry.rpartition(" ")[::2] for entry in setting.by_language.get(language, ()))
    return next((values[region] for region in (*regions, "") if region in values), None)
