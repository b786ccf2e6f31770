"""The `tracker` command. Each subcommand is a module with a `command`, imported only when it is run."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from tracker.collector import RARELY
from tracker.version import __version__

# The summaries stand here so that --help imports no command.
SECTIONS = {
    "Start": {
        "demo": "Run everything on invented vendors.",
        "init": "Start an archive in this folder.",
        "add": "Add a vendor from its URL, showing what was read.",
        "import": "Add a list or a CSV of URLs.",
        "check": "Validate vendors.yaml.",
        "upgrade": "Move the archive's workflow to this version.",
    },
    "Track": {
        "run": "Crawl, build and notify.",
        "crawl": "Crawl the sources that are due.",
        "build": "Write the site and its feeds.",
        "serve": "Preview the site.",
        "notify": "Send the alerts that are due.",
        "backfill": "Read the past from the Wayback Machine.",
        "job": "The steps of the scheduled GitHub Actions job.",
    },
    "Look": {
        "changes": "List the changes of every status.",
        "status": "Show the health of the sources and the archive.",
        "export": "Write the data as CSV or JSON Lines.",
        "extract": "Show what is read from files or URLs.",
        "diff": "Compare two files, or two folders.",
        "match": "Match the products of two catalogues.",
    },
    "Audit": {
        "verify": "Check every hash and link of the archive.",
        "review": "Decide on the changes that are held.",
        "replay": "Derive the changes again under today's rules.",
        "retract": "Withdraw a wrong report in the open.",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"tracker.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(f"{name:9}", summary) for name, summary in section.items()])

    def invoke(self, ctx: click.Context) -> Any:
        gc.set_threshold(RARELY)  # to the end, since going back would start a collection at once
        from tracker.cli.console import warn
        from tracker.model.errors import TrackerError

        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one
        except (TrackerError, OSError) as error:
            for line in f"Error: {error}".split("\n"):
                warn(line)
            ctx.exit(error.exit_status if isinstance(error, TrackerError) else 1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="tracker")
def main() -> None:
    """Keep a public, citable record of what vendors charge and promise.

    Commands work on the current folder.
    """
    atexit.register(gc.freeze)  # or the interpreter walks every object again as it ends
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
