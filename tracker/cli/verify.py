import re

import click

from tracker.archive.verify import verify
from tracker.cli.console import emit, json_option, say
from tracker.cli.folder import existing_archive
from tracker.model.text import count


@click.command("verify")
@click.option("--head", metavar="HASH", help="Also prove that the history up to this run is still there, unrewritten.")
@click.option("--rebuild", is_flag=True, help="First write data/state and data/changes again from the runs.")
@json_option
def command(head: str | None, rebuild: bool, as_json: bool) -> None:
    """Check every hash and link of the archive, and its views against its runs."""
    if head is not None and not re.fullmatch("[0-9a-fA-F]{12,64}", head):
        raise click.BadParameter("give the run's hash, or at least its first 12 digits", param_hint="--head")
    archive = existing_archive()
    if rebuild:
        with archive.lock():
            archive.rewrite_views()
    verdict = verify(archive, head and head.lower())
    if as_json:
        emit(verdict)
        raise SystemExit(1 if verdict.damage else 0)
    for line in verdict.damage:
        say(f"Damage: {line}")
    for line in verdict.notes:
        say(f"Note: {line}")
    if verdict.damage:
        say(f"The archive does not verify: {count(len(verdict.damage), 'fault')}. See `git log -p data`.")
        raise SystemExit(1)
    counts = {
        "run": verdict.runs,
        "snapshot": verdict.snapshots,
        "evidence file": verdict.evidence,
        "change": verdict.changes,
    }
    say(f"The archive verifies: {', '.join(count(number, noun) for noun, number in counts.items())}.")
    if head:
        say(f"The history up to {head} is there, unrewritten.")
    for hash in verdict.heads:
        say(f"Head: {hash}")
