"""Names that a person would know a rate by, and keys that survive reordering and new rows."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import replace

from tracker.extract.rates.amounts import SIGN, Amount
from tracker.extract.rates.labels import Path
from tracker.extract.rates.units import PERIODS, is_known, is_metered, unit_within
from tracker.model.lists import group
from tracker.model.rates import PERCENT, Rate, format_unit, unit_price
from tracker.model.text import fold, shorten
from tracker.page import words
from tracker.page.lines import lower
from tracker.page.money import find_money

MOST_WORDS = 6  # of a sentence, in a name
SLOGAN = re.compile(r"(?:.*? [a-z]+\b){3}")  # a title like this joins a name only where nothing else would
LONGEST_LABEL = 80
NOISE = re.compile(rf"[¹²³⁴⁵⁶⁷⁸⁹*†‡]|[(（](?:US)?(?:\W|{SIGN.pattern})*[)）]")
CORE = re.compile(r"[\w(（<>≤≥].*[\w)）\]+]|\w")
CLAUSE = re.compile(r"[,;:] |[，；：]")
QUANTITY = re.compile(r"(?i)(?<![\w.-])(?:up to |first )?\d[\d.,]* ?(?:[kmgt]i?b?\b|million\b)?(?![\w-]) ?|/ ?\w+")


@lru_cache(maxsize=8192)
def plain(label: str) -> str:
    """Return a label without its prices, footnotes and count; or nothing, if it only says "price per month"."""
    text = unit_within(label)[1]
    for money in reversed(find_money(text)) if not words.BAND.within(lower(text)) else ():
        text = text[: money.start] + text[money.end :]
    core = CORE.search(" ".join(NOISE.sub("", text).split()))
    named = core and re.search(r"\w", words.PRICE_TERMS.strip(lower(SIGN.sub("", core[0]))))
    return shorten(core[0], LONGEST_LABEL) if core and named else ""


def own_words(amount: Amount) -> list[str]:
    """Return what an amount's own line calls it: "Guests" in "Guests cost $5", "weekends" in "$9 on weekends"."""
    before, after = CLAUSE.split(amount.before.rstrip(" :："))[-1].split(), CLAUSE.split(amount.after)[0].split()
    return _plain([_trimmed(_trimmed(before).split()[-MOST_WORDS:]), _trimmed(after) * (len(after) <= MOST_WORDS)])


def _trimmed(said: list[str]) -> str:
    kept = [n for n, word in enumerate(said) if (bare := CORE.search(word.strip("()"))) and _names_it(bare[0])]
    text = " ".join(said[kept[0] : kept[-1] + 1]) if kept else ""
    return text if text.count("(") == text.count(")") else re.sub("[()]", "", text)


@lru_cache(maxsize=4096)
def _names_it(word: str) -> bool:
    return not words.AROUND_NAME.fills(lower(word))


def _plain(texts: Iterable[str]) -> list[str]:
    return list(filter(None, map(plain, texts)))


def _texts(path: Path, *roles: str) -> list[str]:
    return _plain(label.line.text for label in path if label.role in roles)


def labels_of(amount: Amount, path: Path, unit: str, *, in_plan: bool) -> list[str]:
    """Return the parts of a name: the tab, row and column; or else the titles, the amount's own words and its unit."""
    if amount.unit:  # which names it better than a description does
        path = tuple(label for label in path if len(label.line.text) <= LONGEST_LABEL)
    cell, titles, own = _texts(path, "tab", "row", "column"), _texts(path, "title"), own_words(amount)
    if words.BEYOND.within(lower(amount.line.text)):  # "250 GB egress, then $0.09": another allowance renames nothing
        titles, own = (_plain(_trimmed(QUANTITY.sub("", text).split()) for text in each) for each in (titles, own))
    if rows := _texts(path, "row"):
        variant = words.VARIANT.opens(lower(rows[0])) and not _texts(path, "tab")  # "First 5 GB", "Input": of what?
        return [*_texts(path, "section")[-1:] * variant, *cell, *titles[-1:], *own * amount.one_of_several]
    if titles and not amount.one_of_several and amount.line.text.endswith("."):
        own = [
            text for text in own[:1] if text in amount.before and len(text.split()) <= 3
        ]  # a title outlasts a sentence
    titles = titles or _texts(path, "section")[-1:] * (not in_plan)
    near = [*titles, *own][-3:]
    labels = [*cell, *(text for text in near[:-1] if text in own or not SLOGAN.match(text)), *near[-1:]]
    thing = _thing(amount, unit, any_unit=not labels and (not in_plan or is_metered(unit)))
    return [*labels, thing] if thing and lower(thing).split()[-1][:4] not in lower(" ".join(labels)) else labels


def _thing(amount: Amount, unit: str, *, any_unit: bool) -> str:
    """Return what the unit counts, as a name: "additional seat". A bare "GB" or "user" is a last resort."""
    nouns = (re.sub(r"^\d\S* ?", "", part) for part in unit.split("/") if part not in PERIODS)
    noun = next(filter(None, nouns), "")
    if noun and (further := words.FURTHER.pattern.search(lower(amount.terms))):
        return f"{further[0]} {noun}"
    return noun if any_unit or not is_known(noun) else ""


def section_of(path: Path, labels: list[str]) -> tuple[str, ...]:
    """A tab is in both a rate's labels and its section, since it names the rate and also parts the tables."""
    over = (text for text in _texts(path, "section", "title") if text not in labels)
    return (*over, *_texts(path, "tab"))


def keyed(rates: list[Rate]) -> dict[str, Rate]:
    """Name the rates, and leave out sentences that say one of them again."""
    said = {(rate.currency, unit_price(rate)) for rate in rates if not rate.prose}
    found: dict[str, Rate] = {}
    repeats: Counter[str] = Counter()
    for rate in dict.fromkeys(rates):
        if rate.prose and (rate.currency, unit_price(rate)) in said:
            continue
        said.add((rate.currency, unit_price(rate)))
        key = fold(" / ".join(filter(None, dict.fromkeys((*rate.section, *rate.labels, rate.billed, rate.currency)))))
        repeats[key] += 1
        found[f"{key} #{repeats[key]:03}" if key in found else key] = rate
    for keys in group(found, lambda key: found[key].labels).values():
        for key, name in zip(keys, _names([found[key] for key in keys]), strict=True):
            found[key] = replace(found[key], name=name)
    return found


def _names(same: list[Rate]) -> list[str]:
    """Tell rates with the same labels apart: by the title that fewest others have, then by currency and terms."""
    names = [", ".join(same[0].labels)] * len(same)
    if len(same) == 1:
        return names
    shared = Counter(title for rate in same for title in set(rate.section))
    titles = (min(reversed(rate.section), key=shared.__getitem__, default="") for rate in same)
    fixed = "fixed part" if any(rate.currency == PERCENT for rate in same) else ""
    for form, extras in (
        ("{1}, {0}", [title * (title not in same[0].labels) for title in titles]),
        ("{0} ({1})", ["" if rate.currency == PERCENT else fixed or rate.currency for rate in same]),
        ("{0} ({1})", [format_unit(rate).strip(" ,") for rate in same]),
    ):
        alike = group(range(len(same)), names.__getitem__)
        for places in alike.values():
            if len({extras[n] for n in places}) > 1 and len({(same[n].amount, same[n].unit) for n in places}) > 1:
                for n in filter(extras.__getitem__, places):
                    names[n] = form.format(names[n], extras[n])
    return names
