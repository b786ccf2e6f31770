"""Lines that may name a plan, with what speaks for and against each; and which tier a name stands for."""

import re
from functools import lru_cache

from tracker.extract.plans.terms import spare_words
from tracker.extract.weights import Features
from tracker.model.items import Tier
from tracker.model.text import fold, tidy
from tracker.page import words
from tracker.page.headings import LEVELS
from tracker.page.lines import BULLETS, Line
from tracker.page.marks import HEADING, OLD
from tracker.page.money import find_money

MAX_WORDS = 7
MAX_LENGTH = 50
TIERS: dict[Tier, frozenset[str]] = {
    "free": words.TIER_FREE.entries,
    "starter": words.TIER_STARTER.entries,
    "pro": words.TIER_PRO.entries,
    "team": words.TIER_TEAM.entries,
    "business": words.TIER_BUSINESS.entries,
    "enterprise": words.TIER_ENTERPRISE.entries,
}

TOKEN = re.compile(r"open[ -]source|pay.as.you.go|[^\W\d_]+(?:-[^\W\d_]+)?")
TAGLINE = re.compile(r" [-–—|·] |: | ?\((?=[^)]{14})")
PLAN_LABEL = re.compile(r"^(?:plano?|tier|package|tarif)(?::| [-–—|]) ", re.I)
SEPARATOR = re.compile(r"[-–—|·:(/\d]")
DECORATION = re.compile(r"^[^\w(]+|[^\w)+!?.:。？！]+$")
TITLE_CLASS = re.compile(r"name|(?<!sub)(?<!sub-)(?:title|head(?:ing|line|er))|\bh[1-4]\b", re.I)
LESSER_CLASS = re.compile(r"sub-?(?:title|head)|desc|tagline|eyebrow|overline|kicker|badge|ribbon|caption|-xs", re.I)
GENERIC = re.compile(r"^(?:plano?|tarif|forfait|formule) | plan$|プラン$")


class Name:
    """`style` is how its line is set. Cards that stand side by side set their names alike."""

    __slots__ = ("features", "key", "level", "line", "style", "taught", "text", "usual")

    def __init__(self, text: str, line: Line, *, taught: bool = False) -> None:
        self.text, self.line, self.taught = text, line, taught
        self.key, self.style = name_key(text), style_of(line)
        self.features = _wording(text) | _setting(line)
        self.level = LEVELS.get(self.style[0], LEVELS.get(str(line.box.element.tag), 6)) if line.marks & HEADING else 7
        self.usual = bool(self.features["a usual name"])


def style_of(line: Line) -> tuple[str, ...]:
    """Only the first class counts, since a highlighted card adds further ones."""
    classes = line.element.get("class") or line.box.element.get("class", "")
    return (str(line.element.tag), *classes.split()[:1])


@lru_cache(maxsize=2048)
def name_key(text: str) -> str:
    """Return what `Pro` and `Pro plan` have in common."""
    return GENERIC.sub("", fold(text))


def name_on(line: Line) -> Name | None:
    """Return the name that a line could be, without its badge, tagline or price."""
    text = line.text
    prose = text.count(" ") > MAX_WORDS or (text[-1] == "." and " " in text)
    if line.marks & OLD or len(text) > 3 * MAX_LENGTH or (prose and not SEPARATOR.search(text)):
        return None
    text = _bare(line)
    if text[:-1].lower() in words.PLAN_WORDS and text[-1] in ".:":
        text = text[:-1]
    worded = TOKEN.search(text) or (line.marks & HEADING and text[1:] and text == line.text)  # a quota may be a title
    return Name(text, line) if worded and _is_short(text) else None


def _is_short(text: str) -> bool:
    return len(text) <= MAX_LENGTH and text.count(" ") < MAX_WORDS and text[-1] not in ".?:。？"


@lru_cache(maxsize=2048)
def _wording(text: str) -> Features:
    folded = fold(text).replace("’", "'").partition(" (")[0]  # "Pro (for teams)" is as good a name as "Pro"
    tokens = TOKEN.findall(folded)
    known = bool(tokens) and all(map(_is_plan_word, tokens))
    if (known and folded not in ("plan", "start free") and not text[0].isdigit()) or words.METERED.opens(folded):
        return {"a usual name": True, "a phrase": folded not in words.PLAN_WORDS and _is_phrase(text)}
    termed = words.TERM_NAME.fills(folded)
    return {
        "a usual name": False,
        "a term or a size": termed,
        "only the terms of a price": bool(tokens) and not termed and not spare_words(folded),
        "a badge": words.BADGE.fills(folded)
        or words.ORDINAL.fills(folded)
        or words.BARGAIN.within(folded)
        or "%" in folded,
        "has a word that names avoid": words.NO_NAME.within(folded),
        "names a resource": words.RESOURCE.within(folded),
        "says whom it is for": words.AUDIENCE.opens(folded),
        "says what to do": words.ACTION.opens(folded) or words.QUOTE.within(folded),
        "a phrase": _is_phrase(text),
    }


def _is_phrase(text: str) -> bool:
    """`Small teams` is one, and so is a long run in a script without spaces. `Small Teams` is a title."""
    *earlier, last = text.split()
    if not earlier:
        return len(text) > 10 and text[-1] > "\u3040"
    return text[-1] in "!！" or (last.islower() and last not in words.NAME_NOUNS)


def _setting(line: Line) -> Features:
    classed = _classed(f"{line.element.get('class', '')} {line.box.element.get('class', '')}")
    return classed | {"a heading": bool(line.marks & HEADING), "a bullet": is_bullet(line)}


@lru_cache(maxsize=2048)
def _classed(classes: str) -> Features:
    title, lesser = bool(TITLE_CLASS.search(classes)), bool(LESSER_CLASS.search(classes))
    return {"classed as a title": title, "classed as a lesser line": lesser}


def is_bullet(line: Line) -> bool:
    return line.box.bulleted or line.element.tag == "li" or (line.text[0] in BULLETS and not line.marks & HEADING)


def tier_of(name: str, more: dict[Tier, tuple[str, ...]]) -> Tier | None:
    """Return the tier of a name. The operator's names come first; in `Business Plus` the first word counts."""
    key = name_key(name)
    for table in ({tier: {name_key(name) for name in names} for tier, names in more.items()}, TIERS):
        for token in (key, *TOKEN.findall(key)):
            if tier := next((tier for tier, names in table.items() if token in names), None):
                return tier
    return "free" if key in ("open source", "open-source") else None


def has_plan_word(line: Line) -> bool:
    return len(line.text) < 32 and any(map(_is_plan_word, line.folded.split()[:2]))


@lru_cache(maxsize=2048)
def _is_plan_word(token: str) -> bool:
    return token in words.PLAN_WORDS or token.removesuffix("プラン") in words.PLAN_WORDS


def _bare(line: Line) -> str:
    if line.text.isalpha():
        return line.text
    return _undecorated(_before_label(line) or line.text)


@lru_cache(maxsize=2048)
def _undecorated(text: str) -> str:
    text = _without_price(text)
    text = TAGLINE.split(PLAN_LABEL.sub("", text), 1)[0] if SEPARATOR.search(text) else text
    if len(text) <= MAX_LENGTH + 16 and (badge := words.BADGE.pattern.search(text.lower())):
        before, after = text[: badge.start()].strip("( "), text[badge.end() :].strip(")! ")
        if not after or not (before or badge[0] == "new"):  # "New Business" has no badge
            text = before or after or text
    return text if text[:1].isalnum() and text[-1:].isalnum() else DECORATION.sub("", text)


def _without_price(text: str) -> str:
    """Return `Pro` for `Pro from $9`, and `Free Trial` for `$0 Free Trial`."""
    if not (money := find_money(text)):
        return text
    before, after = text[: money[0].start].split(), text[money[0].end :].split()
    if not before and len(after) > 1 and all(_is_plan_word(fold(word)) for word in after):
        return " ".join(after)
    while before and not spare_words(last := fold(before[-1])) and not _is_plan_word(last):
        before.pop()
    return " ".join(before).rstrip(":")


def _before_label(line: Line) -> str | None:
    """Return `Pro` for `Pro<span>Our pick</span>`. One word set apart, as in `Pro <b>Max</b>`, is part of the name."""
    element = line.element
    label = tidy(element[-1].text or "") if len(element) else ""
    if not label or not (own := line.text.removesuffix(label).strip()) or own == line.text or not own[-1].isalnum():
        return None
    tokens = TOKEN.findall(fold(label))
    wordy = len(tokens) > 1 and not (label.istitle() and all(map(_is_plan_word, tokens)))
    return own if wordy or "%" in label else None
