from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path

import click
from msgspec.structs import asdict

from tracker.archive.store import Archive
from tracker.cli.console import emit, json_option, now, say, table
from tracker.cli.folder import existing_archive
from tracker.config.load import load
from tracker.health.growth import Growth, format_size, growth
from tracker.health.model import Health, SourceHealth
from tracker.health.report import health
from tracker.model.items import MAIN_OFFER, doubts_of
from tracker.model.kinds import KINDS
from tracker.model.runs import Source
from tracker.model.text import count

MOST_ROWS = 40  # beyond this, healthy sources are listed only on request


@click.command("status")
@click.option("--all", "everything", is_flag=True, help="List every source, retired ones too, and every gap.")
@json_option
def command(everything: bool, as_json: bool) -> None:
    """Show the health of the sources and the archive. Exits 1 if every source is failing."""
    archive, settings = existing_archive(), load(Path(), optional=True)
    report, size = health(archive, settings, now()), growth(archive)
    watched = [row for row in report.sources if row.condition != "retired"]
    doubts = {row.source.id: doubts_about(row.source, archive) for row in watched}
    if as_json:
        emit_rows(report, size, archive, doubts)
    else:
        show_sources(report.sources if everything else watched, everything)
        for row in filter(lambda row: row.note, watched):
            say(f"Note: {row.source.id}: {row.note}")
        for source, doubt in ((source, doubt) for source, found in doubts.items() for doubt in found):
            say(f"Check: {source}: {doubt}")
        show_verdict(report, watched)
        if report.held:
            say(f"{count(len(report.held), 'change')} held: see `tracker review`.")
        show_archive(archive, size)
    raise SystemExit(1 if watched and all(row.condition == "failing" for row in watched) else 0)


def doubts_about(source: Source, archive: Archive) -> list[str]:
    """Return what the reader was unsure of when it last read a pricing or product page."""
    known = archive.state().sources.get(source.id)
    last = known and KINDS[source.kind].has_doubts and known.memory.last
    only = {MAIN_OFFER} if source.kind == "offers" else None  # a catalogue is large, and has no doubts
    return doubts_of(archive.snapshot(source, last.snapshot, only).items) if last else []


def emit_rows(report: Health, size: Growth, archive: Archive, doubts: dict[str, list[str]]) -> None:
    for row in report.sources:
        about = {name: getattr(row.source, name) for name in ("vendor", "kind", "url")}
        about |= {"source": row.source.id, "doubts": doubts.get(row.source.id, [])}
        emit({"row": "source", **asdict(row), **about})
    for concern in report.concerns:
        emit({"row": "concern", **asdict(concern)})
    state, lag = archive.state(), None if report.lag is None else int(report.lag.total_seconds())
    emit(
        {
            "row": "archive",
            "runs": state.runs,
            "heads": state.heads,
            "lag_seconds": lag,
            "held": len(report.held),
            **asdict(size),
        }
    )


def show_sources(rows: Sequence[SourceHealth], everything: bool) -> None:
    listed = [row for row in rows if everything or len(rows) <= MOST_ROWS or row.condition != "ok"]
    if not listed:
        return
    table(["Source", "Condition", "Read/due", "Gaps", "Last read (UTC)"], map(cells, listed))
    say()
    for row in listed:
        if row.cause and row.last_checked:
            running = f" ({row.failures} times running)" if row.failures > 1 else ""
            say(f"{row.source.id}: {row.cause}{running}")
            if row.remedy:
                say(f"To do: {row.remedy}", indent=1)
        for start, end in row.gaps if everything else ():
            say(f"{row.source.id}: not read between {moment(start)} and {moment(end)}")


def cells(row: SourceHealth) -> list[str]:
    return [row.source.id, condition(row), f"{row.made:,}/{row.due:,}", str(len(row.gaps)), moment(row.last_read)]


def condition(row: SourceHealth) -> str:
    return row.condition.replace("_", " ") if row.last_checked else "not crawled yet"


def moment(time: datetime | None) -> str:
    return f"{time:%Y-%m-%d %H:%M}" if time else "never"


def show_verdict(report: Health, watched: Sequence[SourceHealth]) -> None:
    for concern in report.concerns:
        say(f"Concern: {concern.source + ': ' if concern.source else ''}{concern.text}")
    tally = ", ".join(f"{number:,} {name}" for name, number in Counter(map(condition, watched)).most_common())
    say(f"{count(len(watched), 'source')}: {tally or 'add one with `tracker add URL`'}.")
    if due := sum(row.due for row in watched):
        made = sum(row.made for row in watched)
        say(f"{made:,} of {count(due, 'observation')} due were made ({100 * made // due}%).")
    if report.lag is not None:
        say(f"Median time from first sight to confirmation: {report.lag / timedelta(hours=1):.1f} hours.")
    if watched and not report.concerns and not report.held and all(map(is_heard, watched)):
        say("Every source is being read, so no news means that nothing changed.")


def is_heard(row: SourceHealth) -> bool:
    return row.condition == "ok" and not row.source.handed_in and not row.note


def show_archive(archive: Archive, size: Growth) -> None:
    state = archive.state()
    if not state.runs:
        say("The archive is empty; `tracker crawl` takes the first readings.")
        return
    rate = f"growing by {format_size(size.per_day)} a day" if size.per_day else "too young to project its growth"
    say(f"Archive: {count(state.runs, 'run')}, {format_size(size.size)}, {rate}.")
    for projection in size.projections:
        if projection.days is not None:
            say(f"{format_size(projection.limit)}, {projection.meaning}: {wait(projection.days)}", indent=1)
    for warning in size.warnings:
        say(warning, indent=1)


def wait(days: int) -> str:
    if days >= 2 * 365:
        return f"reached in about {days // 365:,} years"
    return f"reached in about {count(days, 'day')}" if days else "reached"
