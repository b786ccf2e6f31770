"""tracker job: the steps of .github/workflows/track.yml, in their order."""

from datetime import timedelta
from pathlib import Path

import click
from msgspec.structs import replace

from tracker.archive.store import Archive
from tracker.cli import backfill
from tracker.cli.console import now, say, warn
from tracker.cli.crawl import crawl_with_progress, exit_status, summarize
from tracker.config.load import load
from tracker.config.values import duration
from tracker.health.report import health
from tracker.job import workflow
from tracker.job.equip import equip
from tracker.job.github import Api, ApiError, add_to_summary, markdown, set_output
from tracker.job.push import DATA, push
from tracker.job.report import bullets, keep_issue, summary
from tracker.model.errors import TrackerError, UsageError
from tracker.notify.deliver import notify

NO_PAGES = (
    "Pages is off, so the site is uploaded as an artifact of the publish run. "
    'To publish it, set Settings > Pages > Source to "GitHub Actions".'
)


@click.group("job")
def command() -> None:
    """The steps of the scheduled GitHub Actions job. The workflow calls them; you need not."""


@command.command("pages")
def pages_step() -> None:
    """Find out whether Pages is on, and at which address."""
    url = Api().pages_url()
    set_output("enabled", url is not None)
    set_output("url", url or "")
    say(f"The site is at {url}" if url else NO_PAGES)
    add_to_summary(f"Site: <{url}>" if url else markdown(NO_PAGES))


@command.command("equip")
@click.option("--browser/--no-browser", default=True, help="Whether this job may need a browser.")
def equip_step(browser: bool) -> None:
    """Install the optional parts that the settings need."""
    extras = equip(Path(), load(Path()), browser=browser)
    set_output("browser", "render" in extras)
    say(f"Installed: {', '.join(extras)}" if extras else "Nothing more is needed.")


@command.command("crawl")
@click.option("--task", envvar="TRACKER_TASK", type=click.Choice(["crawl", "crawl-all", "backfill"]), default="crawl")
@click.option("--vendors", envvar="TRACKER_VENDORS", default="", help="Ids, with spaces or commas between.")
@click.option("--since", envvar="TRACKER_SINCE", help="For backfill: the first year or date.")
@click.option("--budget", envvar="TRACKER_BUDGET", type=duration, help="Stop crawling after this long.")
@click.pass_context
def crawl_step(context: click.Context, task: str, vendors: str, since: str | None, budget: timedelta | None) -> None:
    """Crawl what is due, or do the task that was started by hand."""
    names = vendors.replace(",", " ").split()
    if task == "backfill":
        limit = budget and f"{budget.total_seconds():.0f}s"
        options = [f"--{name}={value}" for name, value in (("since", since), ("budget", limit)) if value]
        with backfill.command.make_context("backfill", [*options, "--", *names], parent=context) as inner:
            backfill.command.invoke(inner)
        return
    result = crawl_with_progress(load(Path()), names, task == "crawl-all", budget=budget)
    summarize(result)
    context.exit(exit_status(result, fail_on_change=False))


@command.command("push")
def push_step() -> None:
    """Commit data/ and the alerts' logs, and push them, even if the branch has moved."""
    try:
        logs = [log for log in workflow.log_paths(Path(), load(Path())).values() if log]
    except UsageError:  # the crawl step reports it, and no alert can have been logged
        logs = []
    try:
        commit = push(Path(), logs)
    except TrackerError as error:
        add_to_summary(f"## Not pushed\n\n{bullets(str(error).splitlines())}")
        raise
    set_output("pushed", commit is not None)
    say(f"Pushed: {commit.title}" if commit else "Nothing to push.")
    if commit:
        add_to_summary(f"## Changes\n\n{bullets(commit.news)}" if commit.news else markdown(commit.title) + ".")


@command.command("notify")
def notify_step() -> None:
    """Send the alerts that are due. A dead destination fails nothing, so the summary tells of it."""
    settings = load(Path())
    lost = [name for name, log in workflow.log_paths(Path(), settings).items() if log is None]  # the report names them
    kept = {name: to for name, to in settings.destinations.items() if name not in lost}
    for delivery in notify(Path(), replace(settings, destinations=kept), now()):
        if delivery.problem:
            caution(str(delivery))
        else:
            say(str(delivery))


@command.command("publish")
def publish_step() -> None:
    """Start the run that builds and deploys the site."""
    Api().start_publishing()
    say("Started the publish task.")


@command.command("report")
def report_step() -> None:
    """Write the health into the job's summary, and keep the issue that lists the failing sources."""
    folder = Path()
    settings, archive = load(folder), Archive(folder / DATA)
    found = health(archive, settings, now())
    add_to_summary(summary(found, archive))
    for warning in workflow.warnings(folder, settings):
        caution(warning)
    try:
        say(keep_issue(Api(), found) or "The list of failing sources has not changed.")
    except ApiError as error:  # as where issues are switched off, which is no reason to fail the job
        caution(f"the issue that lists the failing sources was not updated: {error}")


def caution(warning: str) -> None:
    warn(f"Warning: {warning}")
    add_to_summary(f"**Warning:** {markdown(warning)}")
