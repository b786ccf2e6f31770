from collections.abc import Callable
from functools import reduce
from typing import Any

import click

from tracker.archive.desk import decide
from tracker.archive.quotes import Quotes
from tracker.archive.store import Archive
from tracker.cli.console import emit, json_option, now, say
from tracker.cli.folder import existing_archive
from tracker.model.changes import Action, Change, Decision
from tracker.model.errors import UsageError
from tracker.model.findings import SEVERITIES
from tracker.model.news import sentence
from tracker.model.quotes import plain_redline
from tracker.model.text import count, tidy

ids_argument = click.argument("ids", nargs=-1, required=True, metavar="ID...")
EDITS = (
    click.option("--note", help="A public note, shown with the change."),
    click.option("--summary", help='Its sentence, less the vendor\'s name: "raised Pro from $12 to $15 a month".'),
    click.option("--severity", type=click.Choice(SEVERITIES, case_sensitive=False)),
)
DONE: dict[Action, str] = {"approve": "Approved", "reject": "Rejected", "retract": "Retracted", "amend": "Amended"}


def edit_options(command: Callable[..., Any]) -> Callable[..., Any]:
    return reduce(lambda decorated, option: option(decorated), reversed(EDITS), command)


@click.group("review", invoke_without_command=True)
@json_option
@click.pass_context
def command(context: click.Context, as_json: bool) -> None:
    """List the changes that wait for you, or decide on them. The start of an id will do."""
    if context.invoked_subcommand:
        return
    archive = existing_archive()
    changes = list(archive.changes())
    held = [change for change in changes if change.review]
    if as_json:
        for change in held:
            emit(change)
        return
    quotes = Quotes(archive, held)
    for change in held:
        show(archive, change, f"held: {change.review}", *quotes.for_review(change))
    advice = " Decide with `tracker review approve ID` or `tracker review reject ID --reason TEXT`."
    say(f"{count(len(held), 'change')} held.{advice}" if held else "Nothing is held.")
    if close := [change for change in changes if change.close_call]:
        say(f"\nPublished, with a close call between critical and minor: {count(len(close), 'change')}.\n")
        for change in close:
            show(archive, change, *(plain_redline(edit["redline"]) for edit in change.detail if edit.get("close_call")))
        say("Settle one with `tracker review amend ID --severity critical`, or `minor`.")


def show(archive: Archive, change: Change, *lines: str) -> None:
    vendor = archive.state().sources[change.source].source.vendor_name
    say(f"{change.id}  {change.first_seen:%Y-%m-%d}  {change.severity}: {sentence(vendor, change)}")
    for line in (*lines, f"page: {change.after.url}"):
        say(line, indent=1)
    say()


@command.command("approve")
@ids_argument
@edit_options
def approve(ids: tuple[str, ...], **edits: str | None) -> None:
    """Publish these changes."""
    record("approve", ids, **edits)


@command.command("reject")
@ids_argument
@click.option("--reason", required=True, help="Why it is no change. It is kept in the archive.")
def reject(ids: tuple[str, ...], reason: str) -> None:
    """Drop these changes. Later moves are measured from the old values."""
    record("reject", ids, reason=reason)


@command.command("amend")
@ids_argument
@edit_options
@click.option("--reason", help="Replaces the reason of a retraction.")
def amend(ids: tuple[str, ...], **edits: str | None) -> None:
    """Correct the wording or the severity of any change, or add a note."""
    record("amend", ids, **edits)


def record(action: Action, ids: tuple[str, ...], **given: str | None) -> None:
    texts: dict[str, Any] = {name: tidy(text) for name, text in given.items() if text is not None}
    decision = Decision(action, **texts)
    if decision.fault:
        raise UsageError(decision.fault)
    archive = existing_archive()
    for change in decide(archive, dict.fromkeys(ids, decision), now()):
        say(f"{DONE[action]}: {sentence(archive.state().sources[change.source].source.vendor_name, change)}")
    say("Commit data/ and build the site to publish this.")
