"""Drop stamps: the dates by which a document names its own version. Any other date, such as a deadline, stays."""

import re

from tracker.extract.terms.blocks import Block
from tracker.model.terms_vocabulary import LANGUAGES

MONTH = r"[^\W\d]{3,12}\.?"  # any word between a day and a year, in any language
NAMED_MONTH = "(?:jan|ene|f[eé][bv]|m[aä]r|a[pbv]r|ma[iy]|ju[nli]|a[ug][go]|se[pt]|o[cku]t|nov|d[eéi][cz])"
DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
DATE = (
    rf"(?:(?:[a-z]{{3,6}}day,? )?(?:the )?(?:{DAY} (?:day of |of |de )?{MONTH},? (?:de )?|{MONTH},? ?{DAY} ?,? ?"
    rf"|{NAMED_MONTH}\w{{0,7}}\.?,? (?:de )?)\d{{4}}"
    rf"|\d\d?-{MONTH}-\d{{2,4}}"
    r"|\d{1,4}[./-]\d{1,2}[./-]\d{2,4}|\d{1,2}[./]\d{4}|\d{4}年\d{1,2}月\d{1,2}日"
    r"|(?:\d+|an?|over an?) (?:minute|hour|day|week|month|year)s? ago|yesterday|today|this week)"
    r"(?:(?:,? |T| at )\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?(?: ?(?:utc|gmt|z))?)?"
)
HAS_DATE = re.compile(rf"\b{DATE}", re.I)
MAYBE_DATE = re.compile(r"\d\d\d\d|\d[./-]\d|ago\b|day\b|week\b")
VERSION = re.compile(r"\b(?:version|revision|rev|v)[.:]? ?(?:\d[\d.]*|(?<= )[IVX]+\b)", re.I)
# Wherever it stands, this phrase can only be about the document.
LAST_UPDATED = re.compile(
    rf"\(?\b(?:last|most recently) (?:updated?|revised|modified"
    rf"|amended|reviewed|changed)(?: on| in| as of)?:? {DATE}\)?",
    re.I,
)
# "Last updated:", with its date in the next block.
LABEL = re.compile(r"(last (updated?|revised|modified)|effective date|updated):?", re.I)
DATING = frozenset(word for language in LANGUAGES.values() for word in language.dating.split())
STAMP_WORDS = DATING.union(*(language.dating_filler.split() for language in LANGUAGES.values()))
LONGEST_STAMP = 200
LONGEST_OPENING = 150  # characters; a longer block starts the document's body
LAST_BLOCKS = 4  # among so many at the end, as in the opening, a date alone is the document's own


def without_stamps(blocks: list[Block]) -> list[Block]:
    """Return the blocks with their stamps cut out; one that was nothing else is gone."""
    kept: list[Block] = []
    labelled, opening = False, True
    for index, block in enumerate(blocks):
        introduces = block.text.endswith(":") and not LABEL.fullmatch(block.text)
        opening = opening and len(block.text) < LONGEST_OPENING and not introduces
        at_edge = opening or (index >= len(blocks) - LAST_BLOCKS and not blocks[index - 1].text.endswith(":"))
        bare_date = (labelled or (at_edge and not block.item)) and HAS_DATE.fullmatch(block.text.strip("(). "))
        labelled = bool(LABEL.fullmatch(block.text))
        if not (bare_date or labelled or (at_edge and _is_byline(block.text))) and (text := _cut(block.text)):
            kept.append(block._replace(text=text))
    return kept


def _is_byline(text: str) -> bool:
    """Say whether a short line opens as a stamp and has a date, whatever follows: "Posted 3 May 2027 by Legal"."""
    if len(text) >= 60 or text.endswith(".") or not HAS_DATE.search(text):
        return False
    return not DATING.isdisjoint(re.findall(r"\w+", text.lower().removeprefix("last "))[:1])


def _cut(text: str) -> str:
    if not MAYBE_DATE.search(text):  # much quicker to rule out
        return text
    sentences = re.split(r"(?<=[a-z\d)]{4}\.) (?=[A-Z])", text)
    return " ".join(LAST_UPDATED.sub("", " ".join(s for s in sentences if not _is_stamp(s))).split())


def _is_stamp(sentence: str) -> bool:
    """Say whether a sentence has a date or version, a word such as "updated", and little else."""
    if len(sentence) > LONGEST_STAMP:
        return False
    rest, dates = HAS_DATE.subn(" ", sentence)
    rest, versions = VERSION.subn(" version ", rest)
    words = re.findall(r"\w+", rest)
    if not (dates or versions) or DATING.isdisjoint(map(str.lower, words)):
        return False
    others = [word for word in words if word.lower() not in STAMP_WORDS]
    # "The Acme Terms are effective…" names its vendor; "Fees take effect…" is about something else.
    named = re.search(r"terms|policy|agreement|notice|statement|addendum", rest, re.I)
    return not others or bool(named and len(others) <= 3 and all(word[0].isupper() for word in others))
