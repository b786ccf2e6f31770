"""Changes grouped for reading: by day, and within a day by vendor."""

from collections.abc import Iterable
from datetime import date
from itertools import groupby

from tracker.model.changes import Change
from tracker.model.lists import group
from tracker.model.news import Group, as_items, gravity, groups_among
from tracker.model.value import Value
from tracker.publish.coverage import Note
from tracker.publish.wording import utc

MOST_NOTES = 10  # a page can go back and forth between two regions for years


class Story(Value, frozen=True):
    """One vendor's changes of one day, gravest first."""

    vendor: str
    items: list[Change | Group]
    left_out: int  # changes


class Day(Value, frozen=True):
    date: date
    stories: list[Story]
    notes: tuple[Note, ...] = ()


def day_of(change: Change) -> date:
    return utc(change.first_seen).date()


def month_of(change: Change) -> date:
    return day_of(change).replace(day=1)


def daily_groups(changes: Iterable[Change]) -> dict[str, Group]:
    """Return the group of each change that has one, by its id. A group is of one vendor, day and status."""
    stories = group(changes, lambda change: (change.vendor, day_of(change), change.status))
    return {id: one for story in stories.values() for id, one in groups_among(story).items()}


def by_day(
    changes: Iterable[Change], groups: dict[str, Group], *, each: int | None = None, most: int | None = None
) -> list[Day]:
    """Arrange changes that come newest first. Keep `each` item of a vendor's day, and stop at about `most` in all."""
    days: list[Day] = []
    shown = 0
    for day, of_day in groupby(changes, day_of):
        days.append(Day(day, []))
        for vendor, story in group(sorted(of_day, key=gravity), lambda change: change.vendor).items():
            items = as_items(story, groups)[:each]
            told = sum(len(item.changes) if isinstance(item, Group) else 1 for item in items)
            days[-1].stories.append(Story(vendor, items, len(story) - told))
            shown += len(items)
            if most and shown >= most:
                return days
    return days


def with_notes(days: list[Day], notes: Iterable[Note]) -> list[Day]:
    """Add the latest notes to the days. What several pages of a shop did on one day is said once."""
    distinct = {(utc(note.time).date(), note.text): note for note in notes}
    noted = group(sorted(distinct, reverse=True)[:MOST_NOTES], lambda key: key[0])
    stories = {day.date: day.stories for day in days}
    dates = sorted(stories.keys() | noted.keys(), reverse=True)
    return [Day(day, stories.get(day, []), tuple(distinct[key] for key in noted[day])) for day in dates]
