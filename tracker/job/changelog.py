"""Runs as a commit message, so that `git log` reads as a changelog."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from tracker.archive.repeats import Filed
from tracker.archive.store import Archive
from tracker.job.github import inert
from tracker.model.change_types import PRICE_MOVES
from tracker.model.changes import Change, Moved, Opened
from tracker.model.money import format_amount
from tracker.model.news import gravity, sentence
from tracker.model.state import State
from tracker.model.text import count, shorten

SUBJECT_LENGTH = 100
MAX_LINES = 100  # of each list
# In the order in which they are listed.
STATUS_NOTES = {"confirmed": "", "retracted": " (retracted)", "reverted": " (did not last)", "pending": " (seen once)"}


def changes_in(runs: Sequence[Filed], archive: Archive) -> list[Change]:
    """Return the changes that the runs opened or moved, as they stand now."""
    events = (event for run in runs for event in run.events if isinstance(event, Opened | Moved))
    named = (event.change if isinstance(event, Opened) else event for event in events)
    aliases = archive.state().aliases
    keys = {(one.vendor, aliases.get(one.id, one.id)) for one in named}
    return [change for vendor, id in sorted(keys) if (change := archive.change_files.find(vendor, id))]


def news_lines(changes: Sequence[Change], state: State) -> list[str]:
    order = list(STATUS_NOTES)
    ranked = sorted(
        changes,
        key=lambda one: (
            not one.public,
            one.backfilled,
            order.index(one.status),
            gravity(one),
            one.first_seen,
            one.item,
        ),
    )
    return [line(state.sources[change.source].source.vendor_name, change) for change in ranked]


def line(vendor: str, change: Change) -> str:
    if not change.public:
        return f"{vendor}: a difference {'is held for review' if change.review else 'was not published'}"
    note = STATUS_NOTES[change.status] + (f" (in {change.first_seen:%Y-%m})" if change.backfilled else "")
    if change.type in PRICE_MOVES and comparable(change.old, change.new):
        old, new = (format_amount(Decimal(price["amount"]), price["currency"]) for price in (change.old, change.new))
        return f"{vendor}: {change.subject} {old} → {new}{note}"
    return sentence(vendor, change) + note


def comparable(old: Any, new: Any) -> bool:
    """Two bare amounts would mislead where $10 a month became $100 a year."""
    return isinstance(old, dict) and isinstance(new, dict) and old.get("per") == new.get("per")


def failures_in(runs: Sequence[Filed]) -> dict[str, str]:
    """Return each source that was checked, with why it was not read the last time, if it was not."""
    failures: dict[str, str] = {}
    for run in runs:
        failures |= dict.fromkeys(run.repeats, "")
        for seen in run.observations:
            failures[seen.source] = "" if seen.outcome == "read" else seen.reason or seen.outcome
    return failures


def failure_lines(runs: Sequence[Filed]) -> list[str]:
    return [f"{source}: {reason}" for source, reason in failures_in(runs).items() if reason]


def capped(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - MAX_LINES:,} more"] if len(lines) > MAX_LINES else []
    return [shorten(text, 300) for text in lines[:MAX_LINES]] + more


def subject(runs: Sequence[Filed], news: Sequence[str]) -> str:
    if news:
        return shorten(news[0], SUBJECT_LENGTH) + (f", and {count(len(news) - 1, 'more change')}" if news[1:] else "")
    if not (sources := failures_in(runs)):
        return "Record decisions and corrections"
    failed = len(failure_lines(runs))
    return f"Checked {count(len(sources), 'source')}: no news" + (f", {failed:,} not read" if failed else "")


def message(title: str, news: Sequence[str], failures: Sequence[str], heads: Sequence[str]) -> str:
    paragraphs = [[title]]
    if len(news) > 1 or (news and news[0] != title):
        paragraphs.append([f"- {text}" for text in capped(news)])
    if failures:
        paragraphs.append(["Not read:", *(f"- {text}" for text in capped(failures))])
    if heads:
        paragraphs.append([f"Archive-Head: {head}" for head in heads])
    return "\n\n".join("\n".join(map(inert, lines)) for lines in paragraphs) + "\n"
