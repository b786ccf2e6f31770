"""What all commands share: the clock, and printing that keeps a vendor's text harmless."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime

import click
import msgspec

from tracker.model.errors import UsageError
from tracker.model.text import loggable

fail_option = click.option("--fail-on-change", is_flag=True, help="Exit with status 3 if a change is found.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON Lines and nothing else.")


def now() -> datetime:
    """Return the time to the second, from TRACKER_NOW where that is set."""
    text = os.environ.get("TRACKER_NOW")
    return (parse_time(text, "TRACKER_NOW") if text else datetime.now(UTC)).replace(microsecond=0)


def parse_time(text: str, name: str) -> datetime:
    """Read an ISO 8601 time, date, month or year. Without a zone it is UTC."""
    try:
        time = datetime.fromisoformat(text + {4: "-01-01", 7: "-01"}.get(len(text), ""))
        return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise UsageError(f"{name} must look like 2027-03-01 or 2027-03-01T06:00:00Z, not {text!r}") from None


def say(line: str = "", *, indent: int = 0) -> None:
    click.echo("  " * indent + loggable(line))


def warn(line: str) -> None:
    click.echo(loggable(line), err=True)


def emit(row: object) -> None:
    """Print one line of JSON. An Actions runner would obey `##[`, which can only stand inside a string."""
    sys.stdout.write(msgspec.json.encode(row).decode().replace("##[", "#\\u0023[") + "\n")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print columns: fitted to a terminal, and one plain line a row in a log or a pipe."""
    cells = [[loggable(cell) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
        for row in (header, *cells):
            click.echo("  ".join(map(str.ljust, row, widths)).rstrip())
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(*header, box=None, pad_edge=False)
    for row in cells:
        grid.add_row(*map(Text, row))
    Console().print(grid)


@contextmanager
def progress(title: str) -> Iterator[Callable[[int, int, str], None]]:
    """Yield `report(done, total, line)`, which moves a bar on a terminal and prints the line in a log."""
    if not sys.stderr.isatty():
        yield lambda done, total, line: warn(f"[{done}/{total}] {line}")
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = (title, BarColumn(), MofNCompleteColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, line: bar.update(task, completed=done, total=total, description=loggable(line)[:70])
