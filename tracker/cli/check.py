from collections import Counter
from pathlib import Path

import click

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.cli.console import emit, json_option, say, warn
from tracker.config.decisions import load_decisions
from tracker.config.load import FILE, load
from tracker.config.review import load_review
from tracker.job import workflow
from tracker.model.kinds import KINDS
from tracker.model.text import count


@click.command("check")
@json_option
def command(as_json: bool) -> None:
    """Validate vendors.yaml, and any review.yaml and matches.yaml, without fetching or writing anything.

    With --json, print each source with its defaults filled in.
    """
    folder = Path()
    settings = load(folder)
    load_decisions(folder)
    load_review(folder)
    watched = identify(settings, Archive(folder / "data").state())
    for warning in workflow.warnings(folder, settings):
        warn(f"Warning: {warning}")
    if as_json:
        for one in watched:
            emit({"source": one.source, "settings": one.settings})
        return
    tally = Counter(KINDS[one.source.kind].setting for one in watched)
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in tally.items())
    sources = count(len(watched), "source") + (f" ({kinds})" if kinds else "")
    say(
        f"{FILE} is valid: {count(len(settings.vendors), 'vendor')}, {sources}, {count(len(settings.alerts), 'alert')}."
    )
