"""Names that a person would know a rate by, and keys that survive reordering and new rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from tracker.extract.rates.amounts import Amount
from tracker.extract.rates.labels import Path
from tracker.extract.rates.sense import LONG_LINE
from tracker.extract.rates.units import PERIODS, SIGN, is_known, is_metered, unit_within
from tracker.model.lists import group
from tracker.model.rates import PERCENT, Rate, format_unit, unit_price
from tracker.model.text import fold, shorten
from tracker.page import words
from tracker.page.lines import lower
from tracker.page.money import find_money

MOST_WORDS = 6  # of a sentence, in a name
FEW_WORDS = 4
MODEL = re.compile(r"[a-zA-Z][- ]?\d")  # a name like "gpt-4o" needs no more words
LONGEST_LABEL = 80
NOISE = re.compile(rf"[¹²³⁴⁵⁶⁷⁸⁹*†‡]|[(（](?:US)?(?:\W|{SIGN.pattern})*(?:[)）]|$)| in (?:{SIGN.pattern})")
CORE = re.compile(r"(?:\.\b|[\w(（[<>≤≥]).*[\w)）\]+]|\w")
CLAUSE = re.compile(r"[,;:] |[，；：]")
SLOGAN = re.compile(r"(?:.*? [a-z]+\b){3}|.*\?$")  # a title like this joins a name only where nothing else would
QUANTITY = re.compile(r"(?i)(?<![\w.-])(?:up to |first )?\d[\d.,]* ?(?:[kmgt]i?b?\b|million\b)?(?![\w-]) ?|/ ?\w+")


@lru_cache(maxsize=8192)
def plain(label: str) -> str:
    """Return a label without its prices, footnotes and count; or nothing, if it only says "price per month"."""
    text = unit_within(label)[1]
    if (prices := find_money(text)) and not words.BAND.within(lower(text)):
        text = text[: prices[0].start] + text[prices[-1].end :]
    core = CORE.search(" ".join(NOISE.sub("", text).split()))
    named = core and re.search(r"\w", words.PRICE_TERMS.strip(lower(SIGN.sub("", core[0]))))
    return shorten(core[0], LONGEST_LABEL) if core and named else ""


def own_words(amount: Amount) -> list[str]:
    """Return what an amount's own line calls it: "Guests" in "Guests cost $5", "weekends" in "$9 on weekends"."""
    if not (amount.before or amount.after):
        return []
    before, after = (
        list(filter(None, map(_trimmed, CLAUSE.split(text)))) or [""] for text in (amount.before, amount.after)
    )
    following = [] if amount.after[:1] == "," and amount.sentence[-1] == "." else after[0].split()  # a new clause
    if len(following) > MOST_WORDS:
        following = list(takewhile(_names_it, following))[:MOST_WORDS]
    return _plain([_trimmed(" ".join(before[-1].split()[-MOST_WORDS:])), " ".join(following)])


def _trimmed(text: str) -> str:
    said = text.split()
    kept = [n for n, word in enumerate(said) if _names_it(word)]
    text = " ".join(said[kept[0] : kept[-1] + 1]) if kept else ""
    balanced = text.count("(") == text.count(")") and text.count("[") == text.count("]")
    return text if balanced and not text.startswith(("(", "[")) else re.sub(r"[][()]", "", text)


@lru_cache(maxsize=4096)
def _names_it(word: str) -> bool:
    core = CORE.search(word := word.strip("()"))
    return word in ("<", ">", "≤", "≥", "<=", ">=") or bool(core and not words.AROUND_NAME.fills(lower(core[0])))


def _plain(texts: Iterable[str]) -> list[str]:
    return list(filter(None, map(plain, texts)))


def labels_of(amount: Amount, path: Path, unit: str, *, in_plan: bool) -> tuple[list[str], list[str]]:
    """Return the parts of a name, and the titles over them. A tab is in both: it names a rate, and parts the tables."""
    thing = _thing(unit)
    texts, own = _by_role(path, with_long=not thing or is_known(thing)), own_words(amount)
    if (own or texts["title"]) and words.BEYOND.within(lower(amount.line.text)):
        texts["title"], own = _without_allowance(texts["title"]), _without_allowance(own)
    in_list = amount.line.box.bulleted and bool(amount.before)
    if texts["row"]:
        labels = texts["row"] + texts["column"] + texts["title"][-1:] + own * (amount.one_of_several or in_list)
    else:
        labels = texts["column"] + _in_words(amount, unit, texts["title"], own, [] if in_plan else texts["section"])
    labels = labels or list(filter(None, [thing] * (is_metered(unit) or not in_plan)))
    over = [text for text in texts["section"] + texts["title"] if text not in labels]
    return texts["tab"] + labels if labels else [], over + texts["tab"]


def name_of(labels: list[str], section: list[str], plan: str | None) -> str:
    """A rate that is only called "First 5 GB" or "Toll-free" needs its section to say of what, if that is brief."""
    vague = words.VARIANT.opens(lower(labels[0]))
    slight = not plan and len(" ".join(labels).split()) <= MOST_WORDS and not MODEL.search(labels[0])
    over = [title for title in section[-1:] if vague or (slight and _is_subject(title))]
    return ", ".join(dict.fromkeys(filter(None, (plan, *over, *labels))))


def _is_subject(title: str) -> bool:
    return len(title.split()) < FEW_WORDS and not words.NO_SUBJECT.within(lower(title))


def _by_role(path: Path, *, with_long: bool) -> dict[str, list[str]]:
    """A title over a row names its section. A long label is a description, and the last resort."""
    texts: dict[str, list[str]] = {role: [] for role in ("section", "tab", "row", "column", "title")}
    for line, role in path:
        if role in texts and (with_long or len(line.text) <= LONGEST_LABEL) and (text := plain(line.text)):
            texts[role].append(text)
            if role == "row":
                texts["section"], texts["title"] = texts["section"] + texts["title"], []
    return texts


def _without_allowance(labels: list[str]) -> list[str]:
    """Return "egress" for "250 GB egress", so that another allowance renames nothing."""
    return _plain(_trimmed(QUANTITY.sub("", label)) for label in labels)


def _in_words(amount: Amount, unit: str, titles: list[str], own: list[str], section: list[str]) -> list[str]:
    """Outside a table, a name is made of titles, the amount's own words, and what its unit counts."""
    if titles and not amount.one_of_several and amount.line.text.endswith("."):  # a title outlasts a sentence
        own = [text for text in own[:1] if text in amount.before and len(text.split()) <= MOST_WORDS]
    near = [*(titles or section[-1:]), *own][-3:]
    labels = [text for text in near if text is near[-1] or text in own or not SLOGAN.match(text)]
    named = bool(titles or own) and len(amount.line.text) <= LONG_LINE
    return labels + _what_it_counts(amount, _thing(unit), labels, named=named)


def _what_it_counts(amount: Amount, thing: str, labels: list[str], *, named: bool) -> list[str]:
    """Return "additional seat", or "dispatches" where nothing has `named` the rate, unless its labels say so."""
    if not thing or lower(thing).split()[-1][:4] in lower(" ".join(labels)):
        return []
    if further := words.FURTHER.pattern.search(lower(amount.terms)):
        return [f"{further[0]} {thing}"]
    return [] if named or is_known(thing) else [thing]


def _thing(unit: str) -> str:
    nouns = (re.sub(r"^\d\S* ?", "", part) for part in unit.split("/") if part not in PERIODS)
    return next(filter(None, nouns), "")


def without_repeats(rates: list[Rate]) -> Iterator[Rate]:
    """Leave out the sentences that say a rate again: at the same price, and in like words or in an answer."""
    said = {mark for rate in rates if not rate.prose for mark in _marks(rate)} if any(r.prose for r in rates) else set()
    for rate in dict.fromkeys(rates):
        if not rate.prose or said.isdisjoint(_marks(rate)[_has_own_subject(rate) :]):
            said.update(_marks(rate) if rate.prose else ())
            yield rate


def _has_own_subject(rate: Rate) -> bool:
    """Many things cost the same by the minute, but only one is charged by the resolution."""
    asked = any(words.FAQ.within(lower(text)) for text in (*rate.section, *rate.labels))
    return rate.kind == "addon" or (is_known(_thing(rate.unit)) and not asked)


def _marks(rate: Rate) -> list[object]:
    """The first is its price alone."""
    stems = [word[:4] for word in re.findall(r"\w{3,}", lower(rate.name))]
    return [(rate.currency, unit_price(rate), stem) for stem in ("", *stems)]


def keyed(rates: Iterable[Rate]) -> dict[str, Rate]:
    """A key has all of a rate's titles and labels, so that no other rate bears on it. A name has only what it needs."""
    found: dict[str, Rate] = {}
    repeats: Counter[str] = Counter()
    for rate in rates:
        key = fold(" / ".join(filter(None, dict.fromkeys((*rate.section, *rate.labels, rate.billed, rate.currency)))))
        repeats[key] += 1
        found[f"{key} #{repeats[key]:03}" if key in found else key] = rate
    for way in (_with_titles, _with_currencies, _with_units):
        for same in group(found.items(), lambda entry: entry[1].name).values():
            differ = len({(rate.amount, rate.unit) for _, rate in same}) > 1
            if differ and len(set(names := way([rate for _, rate in same]))) > 1:
                found |= {key: replace(rate, name=name) for (key, rate), name in zip(same, names, strict=True)}
    return found


# Three ways to tell apart rates that have one name.


def _with_titles(same: list[Rate]) -> list[str]:
    shared = Counter(title for rate in same for title in set(rate.section))
    rarest = (min(reversed(rate.section), key=shared.__getitem__, default="") for rate in same)
    return [
        f"{title}, {rate.name}" if 0 < shared[title] < len(same) else rate.name
        for title, rate in zip(rarest, same, strict=True)
    ]


def _with_currencies(same: list[Rate]) -> list[str]:
    fixed = "fixed part" if any(rate.currency == PERCENT for rate in same) else None
    return [rate.name if rate.currency == PERCENT else f"{rate.name} ({fixed or rate.currency})" for rate in same]


def _with_units(same: list[Rate]) -> list[str]:
    return [f"{rate.name} ({format_unit(rate).strip(' ,')})".removesuffix(" ()") for rate in same]
