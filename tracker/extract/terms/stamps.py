"""Drop the dates by which a document names its own version. Any other date is a term, and stays."""

import re

from tracker.extract.terms.blocks import Block

MONTH = (
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
    r"|mär|mai|okt|dez|fév|avr|jui|aoû|déc|ene|abr|ago|dic)[^\W\d]{0,6}\.?"
)
DAY = r"\d{1,2}(?:st|nd|rd|th|er|\.)?"
DATE = (
    rf"(?:(?:[a-z]{{3,6}}day,? )?(?:the )?(?:{DAY} (?:day of |of |de )?)?{MONTH},? ?(?:{DAY} ?,? ?|de )?\d{{4}}"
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
# A sentence is a stamp if, beside its date, it has one of the first words and nothing but the second and names.
STAMP_WORDS = frozenset(
    """updated update revised revision modified amended reviewed changed edited effective effect force published
    posted publication publishing dated date version valid issued released applicable stand aktualisiert
    aktualisierung gültig jour vigueur actualización actualizado atualização aggiornamento bijgewerkt
    最終更新日""".split()  # noqa: SIM905
)
FILLER_WORDS = frozenset(
    """a an the this these our of on in as at from since and for to is are was were has have been will be become
    becomes became take takes took come comes came go goes into last latest most recent recently current
    previous prior replaces supersedes view see archived archive versions here starting terms service
    services use conditions privacy policy notice statement agreement cookie cookies document page addendum data
    processing user zuletzt letzte am ab dernière mise à le en última el de""".split()  # noqa: SIM905
)
LONGEST_STAMP = 200
EDGE = 4  # blocks from the title or the end, where a date alone is the document's own


def without_stamps(blocks: list[Block]) -> list[Block]:
    """Return the blocks with their stamps cut out; one that was nothing else is gone."""
    kept: list[Block] = []
    labelled, opening = False, True
    for index, block in enumerate(blocks):
        text = block.text
        opening = opening and len(text) < 150 and not (text.endswith(":") and not _is_label(text))
        at_edge = opening or (index >= len(blocks) - EDGE and not blocks[index - 1].text.endswith(":"))
        bare_date = (labelled or (at_edge and not block.item)) and HAS_DATE.fullmatch(text.strip("(). "))
        if bare_date or (at_edge and len(text) < 60 and not text.endswith(".") and _has_stamp(text)):
            text = ""
        labelled = _is_label(text)
        if MAYBE_DATE.search(text):
            text = _cut(text)
        if text and not labelled:
            kept.append(block._replace(text=text))
    return kept


def _has_stamp(text: str) -> bool:
    """Say whether a line opens with a stamp's words and has a date, whatever else it says."""
    opening = re.findall(r"\w+", text.lower())[:2]
    return (
        bool(opening)
        and opening[0] in STAMP_WORDS | {"last"}
        and not STAMP_WORDS.isdisjoint(opening)
        and bool(HAS_DATE.search(text))
    )


def _is_label(text: str) -> bool:
    """Say whether this is "Last updated:", with its date in the next block."""
    return len(text) < 30 and bool(
        re.fullmatch(r"(last (updated?|revised|modified)|effective date|updated):?", text, re.I)
    )


def _cut(text: str) -> str:
    sentences = re.split(r"(?<=[a-z\d)]{4}\.) (?=[A-Z])", text)
    return " ".join(LAST_UPDATED.sub("", " ".join(s for s in sentences if not _is_stamp(s))).split())


def _is_stamp(sentence: str) -> bool:
    if len(sentence) > LONGEST_STAMP:
        return False
    rest, dates = HAS_DATE.subn(" ", sentence)
    rest, versions = VERSION.subn(" version ", rest)
    words = re.findall(r"\w+", rest)
    if not (dates or versions) or STAMP_WORDS.isdisjoint(map(str.lower, words)):
        return False
    others = [word for word in words if word.lower() not in STAMP_WORDS and word.lower() not in FILLER_WORDS]
    # "The Acme Terms are effective…" names its vendor; "Fees take effect…" is about something else.
    named = re.search(r"terms|policy|agreement|notice|statement|addendum", rest, re.I)
    return not others or bool(named and len(others) <= 3 and all(word[0].isupper() for word in others))
