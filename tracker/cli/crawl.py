from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

import click

from tracker.cli.console import emit, fail_option, json_option, now, progress, say, warn
from tracker.config.load import load
from tracker.config.settings import Settings
from tracker.crawl.pipeline import Summary, crawl
from tracker.model.runs import Observation, Outcome
from tracker.model.text import count

MOST_LINES = 40
WORDS: dict[Outcome, str] = {
    "read": "read",
    "doubted": "doubted",
    "refused": "unreadable",
    "failed": "failed",
    "gone": "gone",
    "opted_out": "opted out",
}

all_option = click.option("--all", "everything", is_flag=True, help="Ignore intervals and backoff, never robots.txt.")


@click.command("crawl")
@click.argument("vendors", nargs=-1, metavar="[VENDOR]...")
@all_option
@click.option("--cluster", metavar="ADDRESS", help="Fetch and read on this Dask scheduler's workers.")
@fail_option
@json_option
def command(
    vendors: tuple[str, ...], everything: bool, cluster: str | None, fail_on_change: bool, as_json: bool
) -> None:
    """Crawl the sources that are due, and record what they show in data/."""
    summary = crawl_with_progress(load(Path()), vendors, everything, cluster)
    if as_json:
        for observation in summary.run.observations if summary.run else ():
            emit(observation)
    else:
        summarize(summary)
    raise SystemExit(exit_status(summary, fail_on_change))


def crawl_with_progress(
    settings: Settings,
    vendors: Sequence[str],
    everything: bool,
    cluster: str | None = None,
    budget: timedelta | None = None,
) -> Summary:
    with progress("Crawling") as show:

        def report(done: int, total: int, seen: Observation) -> None:
            show(done, total, f"{seen.source}: {WORDS[seen.outcome]}")

        summary = crawl(
            Path(),
            settings,
            now(),
            everything=everything,
            vendors=vendors,
            report=report,
            budget=budget,
            cluster=cluster,
        )
    for note in summary.notes:
        warn(f"Note: {note}")
    return summary


def exit_status(summary: Summary, fail_on_change: bool) -> int:
    if summary.all_failing and summary.run:
        warn("Error: every source is failing")
        return 1
    return 3 if fail_on_change and any(change.status != "reverted" for change in summary.changes) else 0


def summarize(summary: Summary) -> None:
    observations = summary.run.observations if summary.run else ()
    tally = Counter(seen.outcome for seen in observations).most_common()
    outcomes = ", ".join(f"{number:,} {WORDS[outcome]}" for outcome, number in tally)
    if observations:
        say(f"Crawled {count(len(observations), 'source')}: {outcomes}. {count(len(summary.changes), 'change')}.")
    elif summary.state.sources:
        say("Nothing is due. `tracker crawl --all` crawls regardless.")
    else:
        say("Nothing is watched yet. `tracker add URL` adds a vendor.")
    for change in summary.changes[:MOST_LINES]:
        name = summary.state.sources[change.source].source.vendor_name
        say(f"{change.standing}, {change.severity}: {name} {change.summary}", indent=1)
    if len(summary.changes) > MOST_LINES:
        say(f"and {len(summary.changes) - MOST_LINES:,} more: see `tracker changes`", indent=1)
    for seen in observations:
        for text in (seen.reason, *seen.notes):
            if text:
                say(f"{seen.source} ({WORDS[seen.outcome]}): {text}", indent=1)
    if any(change.review for change in summary.changes):
        say("`tracker review` shows why a change is held.")
    if observations or summary.changes:
        say(f"Head: {summary.head}")
