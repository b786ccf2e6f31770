"""Values in the words that readers get. `FILTERS` and `TESTS` hand them to the templates."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, Literal

import msgspec
from markupsafe import Markup, escape

from tracker.model.change_types import CHANGE_TYPES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.kinds import KINDS
from tracker.model.money import Price, format_percent, format_price, format_term
from tracker.model.news import Group, amendments, as_items, full_stop, in_prose
from tracker.model.quotes import CUT, Excerpt
from tracker.model.rates import Rate, format_rate, format_rate_amount, format_unit, is_watched
from tracker.model.runs import HANDED_IN, Source
from tracker.model.text import count, slug, tidy
from tracker.model.value import sha256
from tracker.publish.plans import card_lines, ordered_plans, ordered_prices, sort_values

STATUS_LABELS = {"pending": "Seen once", "confirmed": "Confirmed", "reverted": "Reverted", "retracted": "Retracted"}
DURATIONS = (("day", timedelta(days=1), 2), ("hour", timedelta(hours=1), 2), ("minute", timedelta(minutes=1), 2))
DIFFERENCE = re.compile(f"{CUT}([^{CUT}]*){CUT}?")
FEED_MARKS = {"del": ("[−", "−]"), "ins": ("{+", "+}")}
HUES = 8  # .hue0 to .hue7 in the style sheet


def utc(time: datetime) -> datetime:
    return time.astimezone(UTC)


@cache
def iso(time: datetime) -> str:
    return utc(time).isoformat(timespec="seconds").replace("+00:00", "Z")


@cache
def day(time: date) -> str:
    """Return `2 Jan 2027`."""
    return (utc(time) if isinstance(time, datetime) else time).strftime("%d %b %Y").lstrip("0")


@cache
def moment(time: datetime) -> str:
    return f"{day(time)}, {utc(time):%H:%M} UTC"


def duration(length: timedelta | float) -> str:
    """Return `3 days`, `36 hours` or `90 minutes`. A bare number is seconds."""
    span = length if isinstance(length, timedelta) else timedelta(seconds=length)
    for noun, unit, least in DURATIONS:
        if span >= unit * least:
            return count(round(span / unit), noun)
    return count(round(span.total_seconds()), "second")


@cache
def label(name: str) -> str:
    """Return the readers' name for a type of change, or any other identifier."""
    return CHANGE_TYPES[name][0] if name in CHANGE_TYPES else name.replace("_", " ").capitalize()


def has_trait(change: Change, trait: str) -> bool:
    """In templates, this is `change is having("MOVE")`."""
    return change.type in types_with(Trait[trait])


def tone(change: Change) -> str:
    """Say whether a buyer is worse off, better off or neither."""
    if change.severity != "minor" or has_trait(change, "WORSE"):
        return "worse"
    return "better" if has_trait(change, "BETTER") else "plain"


def corrections(change: Change) -> list[tuple[datetime, str]]:
    """Return when the operator corrected a report, and what: `wording`, `severity` or both."""
    edits = ((made.time, made.decision) for made in amendments(change))
    named = ((time, ["wording"] * bool(edit.summary) + ["severity"] * bool(edit.severity)) for time, edit in edits)
    return [(time, in_prose(what)) for time, what in named if what]


def approved(change: Change) -> bool:
    return any(made.decision.action == "approve" for made in change.decisions or ())


def as_price(value: Any) -> Price | None:
    """Return the price that a change's `old` or `new` holds, if it is one."""
    if isinstance(value, dict) and len(value) == len(Price.__struct_fields__):
        with suppress(msgspec.ValidationError):  # a record can have any fields
            return msgspec.convert(value, Price)
    return None


def as_rate(value: Any) -> Rate | None:
    if isinstance(value, dict) and len(value) == len(Rate.__struct_fields__):
        with suppress(msgspec.ValidationError):
            return msgspec.convert(value, Rate)
    return None


def figure(amount: Decimal, currency: str | None) -> str:
    """Return `$0.09`, or `2.9%` for a rate that is a share."""
    return format_rate_amount(Rate("", "usage", amount, currency))


def shown(value: Any) -> str:
    """Return a change's `old` or `new` as one line of text."""
    if price := as_price(value):
        return format_price(price)
    if rate := as_rate(value):
        return format_rate(rate)
    if isinstance(value, list):
        return "; ".join(map(shown, value))
    if isinstance(value, dict):
        return "; ".join(f"{field.replace('_', ' ')}: {shown(inner) or 'none'}" for field, inner in value.items())
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def clauses(change: Change, side: Literal["removed", "added"]) -> list[str]:
    """Return the edited clauses of a document, each after its heading, with the words of one side."""
    edits = change.detail or () if has_trait(change, "REDLINE") else ()
    texts = (
        (edit["heading"], "".join(text for mark, text in edit["redline"] if mark in ("same", side))) for edit in edits
    )
    return [tidy(f"{heading}: {text}" if heading else text) for heading, text in texts if text]


def web_url(url: str | None) -> str:
    """Return a URL that is safe to link to, or nothing. Escaping alone would let `javascript:` through."""
    return url if url and url.lower().startswith(("http://", "https://")) else ""


def short_url(url: str) -> str:
    if url.startswith(HANDED_IN):
        return "Handed in by the operator's own program"
    return url.partition("://")[2].removeprefix("www.").rstrip("/") if web_url(url) else url


def contact_url(contact: str) -> str:
    return web_url(contact) or f"mailto:{contact.removeprefix('mailto:')}"


def source_name(source: Source) -> str:
    return source.name or KINDS[source.kind].label


def link_from(target: str, root: str) -> str:
    """Return a link to a URL or to a path of the site, from a page whose way to the top is `root`."""
    return web_url(target) or root + target


@cache
def hue(name: str) -> int:
    return int(sha256(name.encode())[:4], 16) % HUES


def initial(name: str) -> str:
    return next((letter.upper() for letter in tidy(name) if letter.isalnum()), "·")


def with_code(text: str) -> Markup:
    """Return a message of the command line with what it has between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def quoted(excerpt: Excerpt, tag: str, plain: bool = False) -> Markup:
    """Return an excerpt with what differs in an element `tag`. Where styles are `plain`, brackets say that too."""
    opening, closing = FEED_MARKS[tag] if plain else ("", "")
    lines = (
        DIFFERENCE.sub(lambda part: f"<{tag}>{opening}{part[1]}{closing}</{tag}>", escape(line))
        for line in excerpt.lines
    )
    return Markup((" | " if plain else "<br>").join(lines))


TESTS: dict[str, Callable[..., bool]] = {
    "approved": approved,
    "watched": is_watched,
    "group": lambda item: isinstance(item, Group),
    "having": has_trait,
}
FILTERS: dict[str, Callable[..., Any]] = {
    "amount": lru_cache(4096)(figure),
    "as_items": as_items,
    "as_price": as_price,
    "as_rate": as_rate,
    "as_sentence": lambda text: full_stop(text[:1].upper() + text[1:]),
    "card_lines": card_lines,
    "contact_url": contact_url,
    "corrections": corrections,
    "counted": count,
    "day": day,
    "duration": duration,
    "full_stop": full_stop,
    "hue": hue,
    "initial": initial,
    "iso": iso,
    "label": label,
    "link_from": link_from,
    "moment": moment,
    "number": "{:,}".format,
    "ordered_plans": ordered_plans,
    "ordered_prices": ordered_prices,
    "percent": format_percent,
    "price": format_price,
    "quoted": quoted,
    "rate": format_rate,
    "short_url": short_url,
    "shown": shown,
    "slug": cache(slug),
    "sort_values": sort_values,
    "source_name": source_name,
    "status": STATUS_LABELS.__getitem__,
    "term": format_term,
    "tone": tone,
    "unit": format_unit,
    "web_url": web_url,
    "with_code": with_code,
}
