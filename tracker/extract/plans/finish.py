"""Drafts → plans, with their tiers, limits, seats and parents."""

import re

from tracker.extract.plans.drafts import Draft
from tracker.extract.plans.limits import limit_in
from tracker.extract.plans.names import name_key, tier_of
from tracker.model.items import Items, Plan
from tracker.model.reading import Options
from tracker.model.text import fold
from tracker.page import words

SEAT_COUNT = rf"(\d{{1,4}})[ -](?:[a-z]+ )?{words.SEAT.source}"  # slow to compile, and seldom needed
PRICE_FOR_SEVERAL = re.compile(r"[$€£] ?[\d.,]+\D{0,14}(?:/|per|for(?: up to)?) ?\d")  # "$20 a month for 5 users"
LONGEST_REMARK = 100


def finish(drafts: list[Draft], options: Options, language: str | None) -> Items:
    """Return the plans whose pricing is known, each under its name, and its group where names repeat."""
    names = sorted({draft.name for draft in drafts}, key=lambda name: (-len(name), name))
    items: Items = {}
    for draft in drafts:
        if draft.pricing is None:
            continue
        others = [name for name in names if name != draft.name]
        features = [text for text in draft.features if not _parent_in(fold(text), others)]
        limits = tuple(filter(None, map(limit_in, features)))
        remarks = [text for text in draft.remarks if len(text) <= LONGEST_REMARK]
        min_seats = _min_seats(remarks)
        plan = Plan(
            name=draft.name,
            pricing=draft.pricing,
            tier=tier_of(draft.name, options.tiers),
            prices=tuple(draft.prices),
            features=tuple(features),
            lacks=tuple(draft.lacks),
            limits=limits,
            per_seat=draft.per_seat,
            min_seats=min_seats,
            included_seats=None if min_seats else _included_seats(remarks),
            starts_at=draft.starts_at,
            inherits=next(filter(None, (_parent_in(text, others) for text in remarks)), None),
            group=draft.group,
            usage=tuple(draft.usage),
            language=language,
            doubts=tuple(draft.doubts),
        )
        items.setdefault(fold(f"{draft.group} / {draft.name}" if draft.group else draft.name), plan)
    return items


def _parent_in(text: str, names: list[str]) -> str | None:
    """Return the plan that "Everything in Pro, plus" names."""
    if not words.INHERITS.within(text):
        return None
    for name in names:
        before, found, after = text.partition(name_key(name))
        whole = not text.isascii() or not (before[-1:].isalnum() or after[:1].isalpha())
        if found and whole and not re.search(r"[^\W\d]{3}", words.INHERITING.strip(f"{before} {after}")):
            return name
    return None


def _min_seats(remarks: list[str]) -> int | None:
    for text in remarks:
        if (
            ("min" in text or "least" in text)
            and words.AT_LEAST.within(text)
            and (seats := re.search(SEAT_COUNT, text))
        ):
            return int(seats[1])
    return None


def _included_seats(remarks: list[str]) -> int | None:
    said = (text for text in remarks if "inclu" in text or "inklu" in text or PRICE_FOR_SEVERAL.match(text))
    stated = (seats for text in said if (seats := re.search(SEAT_COUNT, text)))
    return next((int(seats[1]) for seats in stated if not re.search("free|guest|lite|view", seats[0])), None)
