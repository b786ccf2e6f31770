"""Health for the operator: the job's summary, and the one issue that lists the failing sources."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Any

from tracker.archive.quotes import Quotes
from tracker.archive.store import Archive
from tracker.config.review import FILE as REVIEW_FILE
from tracker.config.review import lines_to_paste
from tracker.health.model import FAILURES_FOR_ALARM, Health, SourceHealth
from tracker.job.changelog import MAX_LINES, capped
from tracker.job.git import BOT
from tracker.job.github import Api, markdown
from tracker.model.news import sentence
from tracker.model.text import count, shorten

MARKER = "<!-- tracker: failing sources -->"
MOST_SIDES = 6  # lines of one held change, since a summary over 1 MiB is not shown
LONGEST_SIDE = 1000
TABLE_LENGTH = 60_000  # an issue's body takes 65,536 characters


def bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {markdown(line)}" for line in capped(lines))


def mark(health: SourceHealth) -> str:
    return f"`{health.source.id}`"


def table(sources: Sequence[SourceHealth]) -> str:
    text = "| Vendor | Source | Last read | Cause | Remedy |\n|---|---|---|---|---|\n"
    for number, health in enumerate(sources):
        vendor, cause, remedy = (
            markdown(shorten(cell, 400)) for cell in (health.source.vendor_name, health.cause, health.remedy)
        )
        last = f"{health.last_read:%Y-%m-%d}" if health.last_read else "never"
        row = f"| {vendor} | {mark(health)} | {last} | {cause} | {remedy} |\n"
        if len(text) + len(row) > TABLE_LENGTH:
            return f"{text}\n`tracker status` lists {len(sources) - number:,} more.\n"
        text += row
    return text


def totals(live: Sequence[SourceHealth], lag: timedelta | None) -> list[str]:
    conditions = Counter(source.condition.replace("_", " ") for source in live)
    made, due = sum(source.made for source in live), sum(source.due for source in live)
    lines = [
        f"{count(len(live), 'source')}: {', '.join(f'{n:,} {name}' for name, n in conditions.most_common()) or 'none'}",
        f"{count(made, 'observation')} made of {due:,} due, with {count(sum(len(s.gaps) for s in live), 'gap')}",
    ]
    if lag is not None:
        lines.append(f"{lag / timedelta(hours=1):.1f} hours from first sight to confirmation, at the median")
    return lines


def desk(health: Health, quotes: Quotes) -> Iterator[str]:
    names = {one.source.vendor: one.source.vendor_name for one in health.sources}
    yield f"To decide, add one of a change's two lines to `{REVIEW_FILE}`, beside `vendors.yaml`, and commit it."
    for change in health.held[:MAX_LINES]:
        yield f"**{markdown(shorten(sentence(names.get(change.vendor, change.vendor), change), 300))}**"
        lines = (shorten(line, LONGEST_SIDE) for line in quotes.for_review(change)[:MOST_SIDES])
        yield bullets([f"held because {change.review}", *lines, change.after.url])
        yield "\n".join(("```yaml", *lines_to_paste(change), "```"))
    if len(health.held) > MAX_LINES:
        yield f"`tracker review` lists {len(health.held) - MAX_LINES:,} more."


def summary(health: Health, archive: Archive) -> str:
    heads = archive.state().heads
    live = [source for source in health.sources if source.condition != "retired"]
    parts = ["## Health", bullets(totals(live, health.lag)) + "".join(f"\n- Archive head: `{head}`" for head in heads)]
    if troubled := [source for source in live if source.condition in ("failing", "opted_out")]:
        parts += ["### Not being read", table(troubled)]
    if health.held:
        parts += ["### Waiting for your review", *desk(health, Quotes(archive, health.held))]
    if health.concerns:
        lines = [f"{concern.source}: {concern.text}" if concern.source else concern.text for concern in health.concerns]
        parts += ["### Worth a look", bullets(lines)]
    return "\n\n".join(parts) + "\n"


def own_issue(api: Api) -> dict[str, Any] | None:
    issues = api.listing("issues", state="all", creator=BOT)
    return next((one for one in issues if "pull_request" not in one and MARKER in (one.get("body") or "")), None)


def keep_issue(api: Api, health: Health) -> str | None:
    """Bring the issue up to date, and say what was done. One that the operator closed stays so until more fail."""
    failing = [one for one in health.sources if one.condition == "failing" and one.failures >= FAILURES_FOR_ALARM]
    issue = own_issue(api)
    if not failing:
        return close_issue(api, issue) if issue else None
    title = f"{count(len(failing), 'source')} cannot be read"
    body = (
        f"{MARKER}\nThese sources have failed {FAILURES_FOR_ALARM} or more times running, so their changes go unseen. "
        f"The job keeps this list current, and closes the issue when it is empty.\n\n{table(failing)}"
    ).strip()
    if issue is None:
        return f"Opened issue {api.call('POST', 'issues', {'title': title, 'body': body}).json()['number']}: {title}"
    if issue["body"].strip() == body:
        return None
    path = f"issues/{issue['number']}"
    new = [mark(one) for one in failing if mark(one) in body and mark(one) not in issue["body"]]
    api.call("PATCH", path, {"title": title, "body": body} | ({"state": "open"} if new else {}))
    if new:  # GitHub notifies people of a comment, but not of an edit
        api.call("POST", f"{path}/comments", {"body": f"Now failing: {', '.join(new)}"})
    return f"Updated issue {issue['number']}: {title}"


def close_issue(api: Api, issue: dict[str, Any]) -> str | None:
    body = f"{MARKER}\nNo source is failing any more."
    if issue["body"].strip() == body and issue["state"] == "closed":
        return None
    api.call("PATCH", f"issues/{issue['number']}", {"body": body, "state": "closed", "state_reason": "completed"})
    return f"Closed issue {issue['number']}: no source is failing any more"
