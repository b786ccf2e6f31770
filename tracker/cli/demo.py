import os
import shlex
import shutil
import sys
from datetime import datetime
from pathlib import Path

import click

from tracker.archive.store import Archive
from tracker.cli import serve
from tracker.cli.console import now, progress, say
from tracker.crawl.pipeline import Summary
from tracker.demo.cast import VENDORS
from tracker.demo.run import run
from tracker.demo.story import DAYS
from tracker.model.news import bulletins, headline
from tracker.model.text import count

FOLDER = Path("demo")
LATEST = 5


@click.command("demo")
@click.option("--serve", "then_serve", is_flag=True, help="Then serve the site, until Ctrl+C.")
@click.pass_context
def command(context: click.Context, then_serve: bool) -> None:
    """Crawl some months of invented vendors, and build their site in demo/.

    The vendors are served on this computer, so no network is needed. An earlier demo is replaced.
    """
    say(f"Crawling {count(len(VENDORS), 'invented vendor')} once a day for {DAYS} simulated days.")
    with progress("Days") as show:

        def report(done: int, time: datetime, summary: Summary) -> None:
            if done == DAYS:
                show(done, DAYS, "building the site")
            elif done % 5 == 0:
                show(done, DAYS, f"{time:%Y-%m-%d}: {count(summary.state.changes, 'change')} so far")

        built = run(FOLDER, now(), report)
    summarize(Archive(FOLDER / "data"))
    say(f"The site is in {built.folder}: {count(built.pages, 'page')}, the feeds and the API.")
    if then_serve:
        context.invoke(serve.command, folder=FOLDER, out=Path("site"))
    else:
        say(f"`changes`, `status` and `verify` work in {FOLDER}/. To see the site, run:")
        say(f"{program()} serve {FOLDER}", indent=1)


def program() -> str:
    """Return what starts this tracker in a shell. After `make demo`, that is not on the PATH."""
    script = shutil.which("tracker", path=os.path.dirname(sys.executable))
    return shlex.join([script] if script else [sys.executable, "-m", "tracker"])


def summarize(archive: Archive) -> None:
    changes = archive.changes()
    names = {known.source.vendor: known.source.vendor_name for known in archive.state().sources.values()}
    say(f"{count(sum(change.status == 'confirmed' for change in changes), 'change')} confirmed. The latest:")
    for bulletin in bulletins(changes)[: -LATEST - 1 : -1]:
        say(f"{bulletin.time:%Y-%m-%d} {headline(names[bulletin.vendor], bulletin)}", indent=1)
