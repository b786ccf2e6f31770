from pathlib import Path
from typing import Any

import click
from msgspec import Struct
from msgspec.structs import asdict, replace

from tracker.cli.console import emit, json_option, say
from tracker.cli.inputs import options_from, read_file, read_url, reading_options
from tracker.cli.show import show_items
from tracker.model.errors import UsageError
from tracker.model.items import doubts_of
from tracker.model.kinds import KINDS, KindName, Policy
from tracker.model.reading import Reading


@click.command("extract")
@click.argument("sources", nargs=-1, required=True, metavar="FILE|URL...")
@reading_options
@click.option("--rates", is_flag=True, help="Plans: a page of rates alone is a good reading.")
@click.option("--explain", is_flag=True, help="Show where each value came from, and what decided it.")
@click.option("--render", is_flag=True, help="Fetch URLs through a browser.")
@click.option("--allow-private", is_flag=True, help="Fetch from private addresses too.")
@json_option
def command(
    sources: tuple[str, ...],
    kind: KindName,
    rates: bool,
    explain: bool,
    render: bool,
    allow_private: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Show what is read from files or URLs. Nothing is written."""
    options = options_from(kind, given)
    if missing := [source for source in sources if "://" not in source and not Path(source).is_file()]:
        raise UsageError(f"{missing[0]} is neither a file nor a URL that starts with https://")
    any_read = False
    for source in sources:
        if "://" in source:
            result = read_url(kind, source, options, render=render, allow_private=allow_private)
        else:
            result = read_file(kind, Path(source), options)
        if result.refusal and result.counts({}, Policy(rates=rates)):
            result = replace(result, refusal=None, items={})
        any_read |= not result.refusal
        if as_json:
            emit(row(source, kind, result, explain))
        else:
            show(source, kind, result, explain)
    raise SystemExit(0 if any_read else 1)


def row(source: str, kind: KindName, result: Reading, explain: bool) -> dict[str, Any]:
    more: dict[str, Any] = {"rates": list(result.rates.values())} if KINDS[kind].has_rates else {}
    more |= {"doubts": [] if result.refusal else doubts_of(result.items)} if KINDS[kind].has_doubts else {}
    if result.refusal:
        return {"source": source, "ok": False, "reason": result.refusal, kind: [], **more}
    items = [asdict(item) if isinstance(item, Struct) else item for item in result.items.values()]
    fields = {"source": source, "ok": True, kind: items, **more, "complete": result.complete, "notes": result.notes}
    return fields | ({"explanation": result.explanation} if explain else {})


def show(source: str, kind: KindName, result: Reading, explain: bool) -> None:
    if result.refusal:
        say(f"{source}: not read: {result.refusal}")
        return
    say(source + ("" if result.complete else " (incomplete)"))
    show_items(kind, result.items, result.rates)
    for line in (*result.notes, *(result.explanation if explain else ())):
        say(line, indent=1)
    say()
