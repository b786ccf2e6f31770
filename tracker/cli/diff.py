from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tracker.cli.console import emit, fail_option, json_option, say
from tracker.cli.inputs import options_from, read_file, reading_options
from tracker.detect.compare import compare
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.findings import Comparison, Finding, Sides, Version
from tracker.model.items import Items
from tracker.model.kinds import KINDS, KindName, Policy
from tracker.model.quotes import plain_redline
from tracker.model.reading import Options, Page, Reading

SHOWN = ("type", "severity", "subject", "old", "new", "percent", "summary", "detail")
MOVED = MOVES | {"unexplained_change"}


@click.command("diff")
@click.argument("old", type=click.Path(exists=True, path_type=Path))
@click.argument("new", type=click.Path(exists=True, path_type=Path))
@reading_options
@click.option("--rates", is_flag=True, help="Plans: compare usage rates too.")
@fail_option
@json_option
def command(
    old: Path, new: Path, kind: KindName, rates: bool, fail_on_change: bool, as_json: bool, **given: Any
) -> None:
    """Compare two files, or two folders paired by file name. Nothing is written."""
    options = options_from(kind, given)
    policy = replace(KINDS[kind].policy, rates=rates)
    compared = changed = False
    for before, after in pairs(old, new):
        result = compare_files(kind, before, after, options, policy)
        if result.doubt:
            refuse(after, result.doubt, as_json)
        compared, changed = compared or not result.doubt or bool(result.findings), changed or bool(result.findings)
        for finding in result.findings:
            report(after, finding, as_json, named=new.is_dir())
    if compared and not changed and not as_json:
        say("No changes.")
    raise SystemExit(1 if not compared else 3 if changed and fail_on_change else 0)


def pairs(old: Path, new: Path) -> Iterator[tuple[Path, Path]]:
    if old.is_dir() != new.is_dir():
        raise click.UsageError("OLD and NEW must be two files or two folders")
    if not old.is_dir():
        yield old, new
        return
    for name in sorted({path.name for folder in (old, new) for path in folder.glob("[!.]*") if path.is_file()}):
        yield old / name, new / name


def compare_files(kind: KindName, old: Path, new: Path, options: Options, policy: Policy) -> Comparison:
    """Compare as a crawl would. The `doubt` says why the files' items could not be compared."""
    if missing := [path for path in (old, new) if not path.is_file()]:
        return Comparison(doubt=f"{missing[0]} does not exist")
    before, after = read_file(kind, old, options), read_file(kind, new, options)
    old_read = before.counts({}, policy)
    known = {} if before.refusal else before.items
    new_read = after.counts(known, policy)
    sides = replace(
        Sides.between(version(old, before, known), version(new, after, after.items if new_read else {}), policy),
        old_complete=before.complete and old_read,
        new_complete=after.complete and new_read,
        refused=not new_read,
    )
    comparison = compare(kind, sides)
    if comparison.unlike or comparison.doubt:
        return not_compared(comparison, after)
    return replace(
        comparison, doubt=f"{old}: {before.refusal}" if not old_read else None if new_read else after.refusal
    )


def not_compared(comparison: Comparison, after: Reading) -> Comparison:
    """A crawl would wait and see what a doubted page lacks. A move that its text bears out is true either way."""
    doubt = comparison.unlike.reason if comparison.unlike else comparison.doubt or ""
    if after.catalogue and after.items:  # and so is all that differs between two lists
        return Comparison(tuple(replace(finding, review=doubt) for finding in comparison.findings))
    moved = [finding for finding in comparison.findings if finding.type in MOVED]
    held = (each if each.checked and each.new.amount else replace(each, review=each.review or doubt) for each in moved)
    return Comparison(tuple(held), doubt=doubt)


def version(path: Path, reading: Reading, items: Items) -> Version:
    return Version(replace(reading.content, items=items), lambda: Page(path.read_bytes(), str(path)))


def refuse(path: Path, reason: str, as_json: bool) -> None:
    if as_json:
        emit({"source": str(path), "ok": False, "reason": reason})
    else:
        say(f"{path}: not compared: {reason}")


def report(path: Path, finding: Finding, as_json: bool, *, named: bool) -> None:
    held = {"review": finding.review} if finding.review else {}
    if as_json:
        emit({"source": str(path)} | {name: getattr(finding, name) for name in SHOWN} | held)
        return
    say(f"{path.name + ': ' if named else ''}{finding.severity}: {finding.summary}")
    if held:
        say(f"held for review: {finding.review}", indent=1)
    for edit in finding.detail if finding.type in types_with(Trait.REDLINE) else ():
        severity = f"{edit.severity} by a close call" if edit.close_call else edit.severity
        say(f"{severity}, {edit.topic or ('no topic' if edit.words else 'wording')}: {edit.heading}", indent=1)
        say(plain_redline(edit.redline), indent=2)
