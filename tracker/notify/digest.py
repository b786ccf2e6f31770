"""Alerts as one message for people, within a service's size limit."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from tracker.model.change_types import Trait, types_with
from tracker.model.kinds import KINDS
from tracker.model.quotes import plain_redline
from tracker.model.text import count, shorten, tidy
from tracker.notify.alert import Alert

TITLE_VENDORS = 2
CLAUSES = 3  # of a terms change
ROWS = 5  # of a group
LINE_LENGTH = 400
# A zero-width space after these ends a mention or a masked link on every service, and shows nothing.
TRIGGER = re.compile(r"@|<(?=[!@#])|\](?=\()")
MARKDOWN = re.compile(r"[\\*_~`|\[\]<>]|^[#-]")
ESCAPED_BY_APPRISE = re.compile(r"[^\w\s,$%]|_")

Entry = tuple[str, str | None, int]  # text, link, how many alerts it stands for


def defuse(text: str) -> str:
    return TRIGGER.sub("\\g<0>\u200b", text)


def defuse_markdown(text: str) -> str:
    return "\n".join(MARKDOWN.sub(r"\\\g<0>", line) for line in defuse(text).split("\n"))


def size(text: str) -> int:
    """Bound the length after Apprise has escaped the text as HTML or Markdown, in characters or in bytes."""
    return len(text.encode()) + len(ESCAPED_BY_APPRISE.findall(text)) + 4 * sum(map(text.count, "<>&\"'"))


def title(site: str, alerts: Sequence[Alert]) -> str:
    vendors = list(dict.fromkeys(alert.vendor for alert in alerts if alert.vendor))
    more = f" and {len(vendors) - TITLE_VENDORS} more" if len(vendors) > TITLE_VENDORS else ""
    return tidy(f"{site}: {', '.join(vendors[:TITLE_VENDORS])}{more}" if vendors else site)


def entries(alerts: Sequence[Alert], *, quoting: bool = True) -> list[Entry]:
    """A group is one entry, in the place of its first change."""
    alerts = alerts if quoting else [replace(alert, quote=()) for alert in alerts]
    quotes = {alert.change.id: alert.quote for alert in alerts if alert.change}

    def text(alert: Alert) -> str:
        lines = (*costs(alert, alerts), *rows(alert, quotes), *clauses(alert), *notes(alert))
        return "\n".join((tidy(alert.headline), *lines))

    return [
        (text(alert), alert.url, len(alert.group.changes) if alert.group else 1)
        for alert in alerts
        if not alert.group or alert.change is alert.group.changes[0]
    ]


def costs(alert: Alert, alerts: Sequence[Alert]) -> list[str]:
    together = (one for one in alerts if one.costs and one.group is alert.group) if alert.group else [alert]
    return first_rows([[text] for text in dict.fromkeys(cost.text for one in together for cost in one.costs)])


def rows(alert: Alert, quotes: dict[str, tuple[str, ...]]) -> list[str]:
    """Return the changed lines, or a group's first changes with theirs. A shop's sale needs none."""
    if not (alert.change and alert.group):
        return [shorten(tidy(line), LINE_LENGTH) for line in alert.quote]
    changes = () if KINDS[alert.change.kind].products else alert.group.changes
    return first_rows([[one.summary, *quotes.get(one.id, ())] for one in changes])


def first_rows(rows: list[list[str]]) -> list[str]:
    lines = [shorten(tidy(line), LINE_LENGTH) for first, *rest in rows[:ROWS] for line in (f"• {first}", *rest)]
    return [*lines, f"• and {len(rows) - ROWS:,} more"] if rows[ROWS:] else lines


def notes(alert: Alert) -> list[str]:
    changes = alert.group.changes if alert.group else filter(None, [alert.change])
    return [tidy(f"Note: {note}") for note in dict.fromkeys(change.note for change in changes) if note]


def clauses(alert: Alert) -> list[str]:
    if not (alert.change and alert.change.type in types_with(Trait.REDLINE)) or alert.sort == "correction":
        return []
    edits = alert.change.detail[:CLAUSES]
    lines = [tidy(f"• {edit['topic'] or edit['heading']}: {plain_redline(edit['redline'])}") for edit in edits]
    return [shorten(line, LINE_LENGTH) for line in lines]


def body(alerts: Sequence[Alert], limit: int, site_url: str | None, escape: Callable[[str], str]) -> str:
    """Return the first entries that fit, whole, and say where the rest are. Only a first that is too long is cut."""

    def rest(left: int) -> str:
        return f"\n\n…and {count(left, 'more alert')}{f': {site_url}' if site_url else ''}" if left else ""

    told = entries(alerts)
    if size("".join(f"{escape(words)}\n{link}\n\n" for words, link, _ in told)) > limit:
        told = entries(alerts, quoting=False)  # no news gives way to a quote
    text, left = "", len(alerts)
    for words, link, number in told:
        ending = f"\n{link}" if link else ""
        longer = f"{text}\n\n{escape(words)}{ending}".lstrip()
        if size(longer + rest(left - number)) > limit:
            if text:
                break
            if size(ending + rest(left - number)) > limit // 2:  # as in an SMS, where the news matters more
                return cut(words, limit - size(more := f" (+{left - number})" * (left > number)), escape) + more
            longer = cut(words, limit - size(ending + rest(left - number)), escape) + ending
        text, left = longer, left - number
    return text + rest(left)


def cut(text: str, limit: int, escape: Callable[[str], str]) -> str:
    """Shorten before escaping, so that no escape is cut in two."""
    if size(escape(text)) <= limit:
        return escape(text)
    text = text[: max(limit, 0)]
    while text and (excess := size(escape(text + "…")) - limit) > 0:
        text = text[: -max(1, excess // 8)]
    return escape(text + "…")
