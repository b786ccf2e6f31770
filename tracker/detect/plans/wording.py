"""Whether two features say the same thing. In doubt they do: a rewording must never be news."""

import re
from collections.abc import Iterable
from functools import lru_cache
from operator import gt

from tracker.model.text import fold

# Scripts without spaces are compared by pairs of characters.
WORD = re.compile(r"(?=([\u3040-\u30ff\u3400-\u9fff]{2}))|(24[/x]7|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+)")
ENDING = re.compile(r"(?<=\w{3})(?:ies|ing|ed|es|(?<!s)s|e|y)$")
STEM_LENGTH = 6
SPELLINGS = (
    (re.compile(r"\be-mail"), "email"),
    (re.compile(r"single[ -]sign[ -]?on"), "sso"),
    (re.compile(r"(?:two|2|multi)[ -]factor(?: auth\w*)?|\b2fa\b"), "mfa"),
    (re.compile(r"service[ -]level agreement"), "sla"),
    (re.compile(r"role[ -]based access control"), "rbac"),
    (re.compile(r"\brepos?\b"), "repository"),
    (re.compile(r"\b(?:team )?(?:seat|member|teammate)s?\b"), "user"),
)
NOT_A_FEATURE = re.compile(
    r"[$€£¥₹]\s?\d|\d\s?[$€£¥₹]|\b(?:USD|EUR|GBP|CHF)\b"  # a price or a usage rate
    r"|\bsav(?:e|ings?)\b.*\d|\d ?% (?:off|discount)|\bmonths? (?:for )?free\b"  # what follows from the prices
    r"|\bmin(?:imum|\.)\s(?:of )?\d+ (?:user|seat)|(?:user|seat)s? minimum\b"  # compared as seats
    r"|^everything (?:in|from)\b|coming soon|\btrial\b"
    r"|^\*|^.{200}",  # small print
    re.I,
)
RESTRICTION = re.compile(
    r"^(?:no|without) |[$€£¥₹]\s?\d|\d\s?[$€£¥₹]|\b(?:extra|additional) (?:cost|charge|fee)|\bpaid\b"
    r"|\b(?:only|limited|partial|fair use|coming soon)\b",
    re.I,
)
DRAWBACK = re.compile(
    r"(?i)(?:(?:includes?|with|shows?|contains|supported by) )?(?:(?:occasional|some|banner) )?(?:ads|advertising)"
    r"|ad[ -]supported|(?:(?:includes?|with) (?:\w+ )?|(?:exports?|videos?|images?) (?:have|with) (?:a )?)watermarks?"
    r"|watermark(?:ed \w+|s? on .*)|(?:includes?|with|shows?) (?!custom|your|own)\w+ branding"
    r"|(?:no|without) (?:api|support|sla)\b.*"
)
SHARED_BY = re.compile(r"\bper (?!month|day|year)\w+", re.I)
FIGURE = re.compile(r"\d+(?:,\d{3})*(?:\.\d+)?|[Uu]nlimited")
REWORDED = "it may be another wording of"  # opens the reason to hold such a change
APART = ", though that stands elsewhere in the list"  # ends it, where the two lines have nothing in common


def is_feature(text: str) -> bool:
    """Say whether it is news that this line came or went."""
    return bool(squeezed(text)) and not NOT_A_FEATURE.search(text)


def is_drawback(text: str) -> bool:
    """Say whether a line names what a buyer puts up with, so that a plan is the better for losing it."""
    return bool(DRAWBACK.fullmatch(text.strip(" .")))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    return ENDING.sub("", word)[:STEM_LENGTH]


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


FILLER = stems(
    "a an the and or of to for with via by in on at from your our you own all any up is are be get use per each "
    "included includes including new now available plus more only free beta s x "
    "de du des la le les el los y et und der die das mit per di e"
)
# Shared by unrelated features: "Phone support" is not "Email support".
GENERIC = stems("support access management custom unlimited integration feature tool control data user service account")
# A feature that loses one of these promises less.
GRADES = stems("priority advanced premium dedicated vip 24/7 24x7")
LOW_GRADES = stems("basic standard limited simple email community")


@lru_cache(maxsize=8192)
def words(feature: str) -> frozenset[str]:
    """Return the stems that carry a feature's meaning. Numbers are left to the limits."""
    text = fold(feature)
    for pattern, spelling in SPELLINGS:
        text = pattern.sub(spelling, text)
    return frozenset(pair or stem(word) for pair, word in WORD.findall(text)) - FILLER


def listed(feature: str, others: Iterable[str]) -> bool:
    """Say whether one of the other features has every word of this one."""
    wanted = words(feature)
    return any(wanted <= words(other) for other in others)


def offered(feature: str, others: Iterable[str]) -> Iterable[str]:
    """Leave out what other lines are counted by: "10 tasks per node" offers no nodes."""
    return others if SHARED_BY.search(feature) else (SHARED_BY.sub("", other) for other in others)


def has_phrase(sentence: str, feature: str) -> bool:
    """Say whether a feature's words stand together in a sentence, in any order."""
    wanted = words(feature)
    said = [word for word in map(words, sentence.split()) if word]
    runs = (said[start : start + len(wanted)] for start in range(len(said)))
    return len(said) <= 2 * len(wanted) or any(wanted <= frozenset().union(*run) for run in runs)


def label_of(feature: str) -> str:
    """Return `Storage` for a table's `Storage: 5 GB`."""
    return feature.partition(": ")[0]


def denied(feature: str, lacks: Iterable[str]) -> bool:
    """Say whether a feature is among those that a plan is said to lack."""
    return any(squeezed(text) in (squeezed(feature), squeezed(label_of(feature))) for text in lacks)


def downgraded(feature: str, other: str) -> bool:
    """Say whether the other is plainly less of the same thing, as "Email support" is of "Priority support"."""
    mine, theirs = words(feature), words(other)
    return bool(mine & GRADES and mine & theirs) and theirs - LOW_GRADES <= mine - GRADES


def narrowed(feature: str, other: str) -> bool:
    """Say whether the other is the same line with a condition added, or with a smaller figure."""
    if FIGURE.sub("0", feature) == FIGURE.sub("0", other):
        figures = (list(map(size_of, FIGURE.findall(text))) for text in (feature, other))
        return any(map(gt, *figures)) and (is_feature(feature) or "credit" in feature.lower())
    restricted = RESTRICTION.search(other) and not RESTRICTION.search(feature)
    return bool(restricted and is_feature(feature) and words(feature)) and listed(feature, [other])


def size_of(figure: str) -> float:
    return float(figure.replace(",", "") if figure[0].isdigit() else "inf")


def reworded(feature: str, others: Iterable[str]) -> bool:
    """Say whether one of the features that changed along with this one could be its other wording."""
    return any(resembles(feature, other) for other in others)


def resembles(feature: str, other: str, share: float = 0.5) -> bool:
    """Say whether the two have this share of their distinctive words in common."""
    if ": " in feature and ": " in other and label_of(feature) != label_of(other):
        feature, other = label_of(feature), label_of(other)  # unrelated rows have the same values
    mine, theirs = words(feature), words(other)
    if (mine & GRADES) and not (theirs & GRADES):
        return False
    if mine & GRADES:  # both have one, and which is the higher cannot be told
        mine, theirs = mine - GRADES, theirs - GRADES
    if not mine or squeezed(feature) == squeezed(other):
        return True
    if mine & theirs & GENERIC and not (mine - GENERIC and theirs - GENERIC):  # "Support", "Email support"
        return True
    mine, theirs = mine - GENERIC, theirs - GENERIC - GRADES
    return bool(shared := mine & theirs) and len(shared) >= share * min(len(mine), len(theirs))


@lru_cache(maxsize=8192)
def squeezed(feature: str) -> str:
    """Make "Web hooks" and "Webhooks" one."""
    return re.sub(r"\W", "", fold(feature))
