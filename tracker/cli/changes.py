from typing import get_args

import click

from tracker.cli.console import emit, json_option, parse_time, say, table
from tracker.cli.folder import existing_archive
from tracker.config.values import nearest
from tracker.model.change_types import ChangeType
from tracker.model.changes import Change, Status
from tracker.model.findings import SEVERITIES, Severity
from tracker.model.text import fold


@click.command("changes")
@click.argument("vendors", nargs=-1, metavar="[VENDOR]...")
@click.option("--status", "statuses", type=click.Choice((*get_args(Status), "held")), multiple=True)
@click.option("--type", "types", type=click.Choice(get_args(ChangeType)), metavar="TYPE", multiple=True)
@click.option("--severity", type=click.Choice(SEVERITIES), default="minor", help="The least severity.")
@click.option("--since", metavar="DATE", help="Only changes first seen from this date on.")
@json_option
def command(
    vendors: tuple[str, ...],
    statuses: tuple[str, ...],
    types: tuple[str, ...],
    severity: Severity,
    since: str | None,
    as_json: bool,
) -> None:
    """List the changes of every status, oldest first."""
    archive = existing_archive()
    names = {known.source.vendor: known.source.vendor_name for known in archive.state().sources.values()}
    filters = {"vendor": [vendor_id(vendor, names) for vendor in vendors], "type": types}
    start = parse_time(since, "--since") if since else None
    changes = [
        change
        for change in archive.changes()
        if all(getattr(change, field) in values for field, values in filters.items() if values)
        and has_status(change, statuses)
        and SEVERITIES.index(change.severity) >= SEVERITIES.index(severity)
        and (start is None or change.first_seen >= start)
    ]
    if as_json:
        for change in changes:
            emit(change)
    else:
        show(changes, names)


def has_status(change: Change, wanted: tuple[str, ...]) -> bool:
    """A held change is pending too."""
    return not wanted or change.status in wanted or change.standing in wanted


def vendor_id(name: str, names: dict[str, str]) -> str:
    ids = {fold(known): id for id, shown in names.items() for known in (shown, id)}
    if fold(name) not in ids:
        raise click.UsageError(f"the archive has no vendor {name!r}; {nearest(name, names)}")
    return ids[fold(name)]


def show(changes: list[Change], names: dict[str, str]) -> None:
    rows = [
        [c.id, f"{c.first_seen:%Y-%m-%d}", c.standing, c.severity, f"{names[c.vendor]} {c.summary}"] for c in changes
    ]
    if rows:
        table(["Id", "First seen", "Status", "Severity", "Change"], rows)
    else:
        say("No changes." if names else "No changes: nothing has been crawled here yet.")
