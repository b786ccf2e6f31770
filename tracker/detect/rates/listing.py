"""Rates that came or went. That is news only where the other page has no trace of the thing."""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from tracker.detect.check.page_text import PageText
from tracker.detect.plans.wording import REWORDED
from tracker.detect.rates.pairing import Rates, all_words, thing, words
from tracker.model.findings import Comparison, Fact, Finding, Hold, Sides, Version
from tracker.model.kinds import Policy
from tracker.model.rates import Rate, format_rate, is_watched, unit_price
from tracker.model.reading import UnreadableError
from tracker.model.snapshot import Snapshot

SMALL_TABLE = 3  # rates; where more come or go as a whole, the page may only have shown another tab
LONGEST_MENTION = 100  # characters in a line without an amount; a longer one has any words by chance


def came_and_went(sides: Sides, pairs: dict[str, str]) -> Comparison:
    """A table that vanishes is held, so that its rates are compared if it comes back."""
    old, new = sides.old.rates, sides.new.rates
    gone, come = _without(old, {*new, *pairs.values()}), _without(new, {*old, *pairs})
    unseen, loaded, pages = whole_tables(gone, old), whole_tables(come, new), Pages()
    findings = []
    for key in unmatched(_without(gone, set(unseen)), come, sides.new, sides.policy) if sides.new_complete else ():
        if not pages.mention(sides.after, old[key]):
            findings.append(removed(key, old[key]))
    for key in unmatched(_without(come, set(loaded)), gone, sides.old, sides.policy) if sides.old_complete else ():
        if not pages.mention(sides.before(finding := added(key, new[key])), new[key]):
            findings.append(finding)
    holds = (Hold(Fact(key, value=rate, section="rates"), "unseen") for key, rate in unseen.items())
    return Comparison(tuple(unless_renamed(findings)), tuple(holds))


def unless_renamed(findings: list[Finding]) -> list[Finding]:
    """Where one thing gives way to one other in the same table and unit, it may have a new name and a new price."""
    gone, come = [found.old for found in findings if found.old], [found.new for found in findings if found.new]
    if len({*map(thing, gone)}) != 1 or len({*map(thing, come)}) != 1 or _places(gone) != _places(come):
        return findings
    return [replace(found, review=f"{REWORDED} “{(come if found.old else gone)[0].name}”") for found in findings]


def _places(rates: list[Rate]) -> set[object]:
    return {(_table(rate), rate.unit) for rate in rates}


def _without(rates: Rates, keys: set[str]) -> Rates:
    return {key: rate for key, rate in rates.items() if key not in keys}


def whole_tables(some: Rates, rates: Rates) -> Rates:
    """Return those of some rates that make up most of a table, or of the page."""
    if len(some) > max(SMALL_TABLE, len(rates) / 2):
        return some
    part, whole = (Counter(map(_table, each.values())) for each in (some, rates))
    return {key: rate for key, rate in some.items() if part[_table(rate)] > max(SMALL_TABLE, whole[_table(rate)] / 2)}


def _table(rate: Rate) -> object:
    return rate.section, rate.currency


def unmatched(own: Rates, others: Rates, other_side: Snapshot, policy: Policy) -> Iterator[str]:
    """Yield the keys of unpaired rates that none of the other side's could be a rewording of.

    A rate that came or went with its plan is no news of its own, and nor is a sentence or a new band.
    """
    prices = {(rate.currency, unit_price(rate)[0]) for rate in others.values()}
    plans = {None, *(plan.name for plan in other_side.items.values())}
    reworded = all_words(map(thing, others.values()))
    beneath = {rate.labels[1:] for rate in others.values() if rate.labels[2:]}  # only their first title differs
    for key, rate in own.items():
        if rate.labels[1:] in beneath:
            continue
        lettered = {word for word in words(thing(rate)) if word.isalpha()}
        firm = rate.amount and not rate.prose and rate.plan in plans and is_watched(rate, policy)
        if firm and (rate.currency, unit_price(rate)[0]) not in prices and 2 * len(lettered & reworded) < len(lettered):
            yield key


class Pages:
    """A page is parsed only if a rate seems to have come or gone, and then once."""

    def __init__(self) -> None:
        self._texts: dict[int, PageText] = {}  # by the identity of their snapshots, which they keep alive

    def mention(self, version: Version, rate: Rate) -> bool:
        """Say whether one line has all the words of what a rate is for, or the page cannot tell."""
        page = self._texts.setdefault(id(version.snapshot), PageText(version))
        try:
            lines = page.saying(thing(rate), words)
        except UnreadableError:
            return True
        return any(len(line.text) <= LONGEST_MENTION or page.has_money(line) for line in lines)


def added(key: str, rate: Rate) -> Finding:
    summary = f"added {rate.name} ({format_rate(rate)})"
    return Finding("rate_added", "minor", rate.name, summary, (Fact(key, section="rates"),), new=rate)


def removed(key: str, rate: Rate) -> Finding:
    summary = f"no longer lists {rate.name} ({format_rate(rate)})"
    return Finding("rate_removed", "minor", rate.name, summary, (Fact(key, value=rate, section="rates"),), old=rate)
