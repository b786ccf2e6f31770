"""Text from vendors and users, made safe to compare, to name files by and to print."""

import re
import unicodedata

from tracker.model.value import sha256

# Controls that XML forbids or terminals obey, invisible padding, and marks that reverse the text around them.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff]"
)
SLUG_LENGTH = 48


def tidy(text: str) -> str:
    """Return one line, with single spaces and nothing unprintable."""
    return " ".join((text if text.isprintable() else UNPRINTABLE.sub("", text)).split())


def fold(text: str) -> str:
    """Return the form in which two spellings of a name are equal."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split()).lower()
    return tidy(unicodedata.normalize("NFKC", text)).casefold()


def slug(name: str) -> str:
    """Return a name fit for a file or URL. Where that loses something (`Pro+`, `基本`), a hash keeps it distinct."""
    folded = fold(name)
    unaccented = "".join(c for c in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(c))
    words = "-".join(re.findall("[a-z0-9]+", unaccented))
    if words and len(words) <= SLUG_LENGTH and re.fullmatch("[a-z0-9 .-]+", unaccented):
        return words
    return f"{words[:SLUG_LENGTH].rstrip('-')}-{sha256(folded.encode())[:6]}".lstrip("-")


def loggable(text: str) -> str:
    """Return one line that neither a terminal nor a GitHub Actions runner will take for a command."""
    line = tidy(text).replace("##[", "## [")
    return ": " + line[1:] if line.startswith("::") else line


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def count(number: int, noun: str) -> str:
    """Return `1 plan` or `1,200 plans`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
