"""Text → the words that count in a comparison. Punctuation, quotes, links, numbering and cross-references do not."""

import re
import unicodedata
from functools import lru_cache

MASKED = "\ufffd"  # stands for what cannot be read: a hidden mail address, or bytes in the wrong encoding
LINK = "URL"  # stands for a web address that is written out
SIGNS = {"&": " and ", "'": "", "’": "", "‘": "", "ʼ": "", "™": "", "®": ""}
MISDECODED = re.compile("â€.?|Â|ï¿½|(?<=[a-z.,]{4})[¹²³⁴-⁹]+")  # UTF-8 read as Windows-1252, and a footnote's mark
HIDDEN_ADDRESS = re.compile(r"\[email\sprotected\]")
ELISION = re.compile(r"\b([ldnsjLDNSJ]|[qQ]u)['’](?=\w)")  # French: "l'arbitrage" is two words
TICKS = str.maketrans(dict.fromkeys("✓✔✅☑", " yes ") | dict.fromkeys("✗✘❌✖", " no "))
NO_UNIT = r"(?! ?%| (?:USD|EUR|GBP|CHF|[MGT]B|per|percent|times|(?:euro|dollar|hour|day|week|month|year)s?)\b)"
NUMBERING = re.compile(
    r"^(?>(?:[•\s]|\d{1,3}(?:\.\d{1,3})*(?:\.[a-z](?= )|[.)](?!\d))|(?:[A-Za-z]|[IVXivx]{2,5})[.)](?=\s)"
    rf"|(?:\d{{1,2}}|[A-Z])(?:\.\d{{1,2}})+(?= [\"“(A-Za-z]){NO_UNIT})+)"
)
ENUMERATOR = re.compile(
    r"\((?:[A-Za-z]|[ivxIVX]{2,5})\)|\[\d\d?\]|(?<![a-z] )\(\d\d?\)|(?<=and | or |.{2}[:;] )\(?\d\)"
)
PLACE = r"(?:\d{1,2}(?>(?:\.\d{1,2})*)(?:\.?[A-Za-z])?|(?:[IVX]{1,4}|[A-Z])(?>(?:\.\d{1,2})*))\b(?>(?:\(\w{1,4}\))*)"
PARTS = "section|clause|paragraph|part|article|schedule|appendix|exhibit|annex|attachment|chapter|point|ziffer"
# "Under 7.2, we…" cites a clause too, unless the word before makes an amount of it.
CITING = r"(?:[Ss]ubject to|Under|See|(?!(?:by|of|is|be|at|to|than|least|over|version|pay|costs?) )[a-z]+)"
BARE_PLACE = r"\d\d?(?:\.1?\d)+(?:[,.;:()]|$| (?:above|below|and|or|if|of|will|shall|may|is|do|does|we|you)\b)"
# "Section 7" or "§ 7", and any more places that are listed after it. Those of a statute stay.
REFERENCE = re.compile(
    rf"(\b(?i:(?:sub-?)?(?:{PARTS})s?|sec\.) |(?<![A-Z]\. )§ ?|\b{CITING} (?={BARE_PLACE}))"
    rf"{PLACE}{NO_UNIT}(?>(?:(?: \([^()]{{1,60}}\))?(?:,? and |,? or |, | through | to | ?[-–—] ?){PLACE}{NO_UNIT})*)"
    r"(?! (?:of the )?(?:UK |EU )?(?:GDPR|[A-Z]\w+ (?:Act|Code)))"
)
MAYBE_REFERENCE = re.compile(r"§| (?:\d|[A-Z]\b|[IVX]+\b)")
THOUSANDS = re.compile(r",(?<=\d,)(?=\d{3}\b)")
DOMAIN = re.compile(r"\.(?:com|org|net|gov|edu|info|eu|uk|de|fr|co|ai|io|app|dev|cloud|example)\b")
# A domain alone may name a company, unless the reader is sent there.
WEB_ADDRESS = re.compile(
    r"(?:https?://|\bwww\.|(?<![\w@.-])[\w.-]{2,80}\.[a-z]{2,8}/(?=\w))[!-;=?-{]*[A-Za-z\d/]"
    rf"|(?:(?<=\bat )|(?<=\bsee )|(?<=[Vv]isit )|(?<=go to )|(?<=site \())[a-z\d.-]{{2,80}}{DOMAIN.pattern}(?![\w.]*@)"
)
# In "No, refunds are given" the comma takes the denial away.
ANSWER = re.compile(r"(?:^|(?<=: ))(?:no|não)(?:(?:[,;.!]| ?[–—]| -) ?(?=[^\W\d])| (?=(?:we|you|it|they)\b))", re.I)
WORD = re.compile(
    r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+"  # a mail address
    r"|\d+(?:[.,]\d+)*"
    rf"|[^\W\d_]+(?:{DOMAIN.pattern}|{MASKED}+[^\W\d_]*)?"
    rf"|[$€£¥₹%<>≤≥]|{MASKED}+[^\W\d_]*"
)
PLAIN_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*|[$€£¥₹%<>≤≥]")  # the same, where there is no address
SUFFIX = re.compile(
    r"(?:i?[sz]ations?|ations?|ating|ated|ates?|i[sz](?:e[sd]?|ing)|ments?|ions?|ings?|ie[sd]?|e[sd]|e?ly|[ey]|(?<!s)s)$"
)
BETWEEN_NUMBERS = re.compile(r" (?=\d)(?<=\d )")
IRREGULAR = {
    "used": "use", "uses": "use", "using": "use", "sued": "sue", "sues": "sue", "sold": "sell", "kept": "keep",
    "ad": "ads", "cant": "cannot", "cancelled": "cancel", "cancellation": "cancel", "cancelling": "cancel",
    "sans": "sans", "clicks": "clicks",  # neither "San" nor "click"
    "described": "described", "explained": "explained",  # "as described above" leads into a promise, and is no signpost
}  # fmt: skip


def words_of(text: str) -> list[str]:
    """Return the words as written, in order. Here and below, a test before a pattern only saves time."""
    text = THOUSANDS.sub("", _without_references(_plain_signs(NUMBERING.sub("", text, count=1))))
    if "at]" in text or "at)" in text:
        text = re.sub(r" ?[\[(]at[\])] ?", "@", text)
    if "protected]" in text:
        text = HIDDEN_ADDRESS.sub(f" {MASKED} ", text)
    if addressed := "/" in text or "www." in text or DOMAIN.search(text):
        text = WEB_ADDRESS.sub(f" {LINK} ", text)
    if ": " in text or text.startswith(("N", "n")):
        text = ANSWER.sub("nay ", text)
    return (WORD if addressed or "@" in text or MASKED in text else PLAIN_WORD).findall(text)


def _plain_signs(text: str) -> str:
    if not text.isascii():
        text = MISDECODED.sub("", text.translate(TICKS) if " | " in text else text)
    if "'" in text or "’" in text:
        text = ELISION.sub(r"\1 ", text)
    for sign, meaning in SIGNS.items():
        text = text.replace(sign, meaning)
    return unicodedata.normalize("NFKC", text)


def _without_references(text: str) -> str:
    """Drop what changes when clauses are renumbered: the numbers in "Section 7.1", and "(a)"."""
    if MAYBE_REFERENCE.search(text):
        text = REFERENCE.sub(_unnumbered, text)
    return ENUMERATOR.sub(" ", text) if ")" in text or "]" in text else text


def _unnumbered(match: re.Match[str]) -> str:
    """Keep how many places are cited and what they are called, and forget their numbers."""
    return match[1] + re.sub(rf"\b{PLACE}", " N ", match[0][len(match[1]) :])


def key_of(words: list[str]) -> str:
    """Return what is equal for equal wording. Spaces count only between numbers, so "e-mail" is "email"."""
    return BETWEEN_NUMBERS.sub(";", " ".join(words)).replace(" ", "").casefold()


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Return what "terminate", "Terminated" and "termination" have in common."""
    word = word.casefold()
    if word in IRREGULAR or not 3 < len(word) <= 30 or not (suffix := SUFFIX.search(word, 3)):
        return IRREGULAR.get(word, word)
    root = word[: suffix.start()]
    if root in ("not", "non", "will", "can", "all"):  # "noted" must not become "not"
        return root + "e"
    return root[:-1] if suffix[0] in ("ed", "ing") and root[-1] == root[-2] and root[-1] not in "ls" else root
