import click

from tracker.archive.retract import retract
from tracker.cli.console import now, say
from tracker.cli.folder import existing_archive


@click.command("retract")
@click.argument("id")
@click.option("--reason", required=True, help="Why the report was wrong. It is published.")
def command(id: str, reason: str) -> None:
    """Withdraw a wrong report. It stays on record, marked, and the feeds carry a correction."""
    archive = existing_archive()
    change = retract(archive, id, reason, now())
    say(f"Retracted: {archive.state().sources[change.source].source.vendor_name} {change.summary}")
    say("Commit data/ and build the site to publish the correction.")
