import asyncio
import json
import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from tracker import rules
from tracker.cli.console import emit, json_option, now, say, warn
from tracker.cli.show import show_items
from tracker.config import values
from tracker.config.importing import Additions, host_of, page_of, typed_url
from tracker.config.load import FILE, load
from tracker.config.settings import Settings
from tracker.crawl.discover import Discovery, Found, discover
from tracker.fetch.fetcher import Fetcher
from tracker.model.errors import TrackerError, UsageError
from tracker.model.items import Document, doubts_of
from tracker.model.kinds import KINDS
from tracker.model.reading import Options
from tracker.model.text import count

ASK = "Save these names, so that only they are read? Answer y, n, or the right names with commas between"
SETTLING = {
    "plans": "Changes to such plans wait for review. Naming the plans, with --plan or `plans`, may settle it.",
    "offers": "Such changes wait for review. A selector under `fields` settles it.",
}


@click.command()
@click.argument("url")
@click.option("--name", default="", help="The vendor's name.  [default: as its site gives it]")
@click.option("--category", default="", help="The group under which the site lists it.")
@click.option("--render", is_flag=True, help="Load pages in a browser.")
@click.option("--select", metavar="SELECTOR", type=values.selector, help="Read only this part of the main page.")
@click.option(
    "--plan", "plans", metavar="NAME", multiple=True, help="Read only the plans so named. Repeat it for each."
)
@click.option("--currency", metavar="CODE", type=values.currency, help="What a bare $ means.")
@click.option("--language", metavar="TAG", type=values.language, help="The language to ask for.")
@click.option("--dry-run", is_flag=True, help="Show what would be added, and write nothing.")
@json_option
def command(url: str, name: str, category: str, render: bool, dry_run: bool, as_json: bool, **given: Any) -> None:
    """Add a vendor to vendors.yaml from its home page or its pricing page, and show what was read.

    It also looks for the vendor's terms and privacy policy. The URL of a terms or product page adds that page alone.
    """
    try:
        url = typed_url(url)
    except ValueError as error:
        raise UsageError(f"URL: {error}") from None
    settings = load(Path(), optional=True)
    discovery = asyncio.run(look(settings, url, Options(**given), render))
    additions = Additions(settings)
    name = name or ("" if host_of(url) in additions.by_host else discovery.name)
    for found in discovery.found:
        try:
            new = page_of(typed_url(found.url)) not in additions.pages
        except ValueError as error:  # a link on the vendor's page may hold a credential
            warn(f"Could not use {found.url.partition('?')[0]}: {error}")
            continue
        if not as_json:
            show(found, new)
            if not new and not found.name:
                warn_unsaved(given | {"render": render})
            given["plans"] = given["plans"] or (ask_for_names(found, Options(**given)) if new and not dry_run else ())
        row = {"url": found.url, "name": name, "category": category}
        name, _ = additions.add(row, KINDS[found.kind].setting, options_of(found, given)) or (name, None)
        if as_json:
            emit({"vendor": name, "kind": found.kind, "url": found.url, "new": new, "items": found.items})
    conclude(additions, name, dry_run=dry_run, as_json=as_json)


def warn_unsaved(given: dict[str, Any]) -> None:
    """Options are saved only with a new source, since the settings' own text is never rewritten."""
    if lines := [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in given.items() if value]:
        warn(f"Not saved, as this page is watched already. Write beside its `url` in {FILE}: {'; '.join(lines)}")


def conclude(additions: Additions, name: str, *, dry_run: bool, as_json: bool) -> None:
    if not dry_run:
        additions.save(Path())
    done = f"{'Would add' if dry_run else 'Added'} {count(additions.count, 'source')} of {name} to {FILE}."
    (warn if as_json else say)(done if additions.count else f"{FILE} has all of this already.")


async def look(settings: Settings, url: str, options: Options, render: bool) -> Discovery:
    async with Fetcher(settings, now()) as fetcher:
        discovery = await discover(fetcher, url, options, render=render)
    for address, reason in discovery.misses.items():
        warn(f"Could not use {address}: {reason}")
    if not discovery.found:
        advice = "; give the URL of the page itself, or try --render if scripts draw it" if discovery.name else ""
        raise TrackerError(f"nothing was added{advice}")
    return discovery


def in_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def ask_for_names(found: Found, options: Options) -> tuple[str, ...]:
    """Return the names to save under `plans`: none, those that were read, or the operator's, once they can be read."""
    if not (found.kind == "plans" and (items := found.items) and in_a_terminal()):
        return ()
    while True:
        answer = click.prompt(ASK, default="n" if items is found.items else "y").strip()  # Enter keeps what is shown
        if answer.lower() in ("y", "yes", "n", "no"):
            return tuple(dict.fromkeys(plan.name for plan in items.values())) if answer[0] in "yY" else ()
        names = tuple(filter(None, map(str.strip, answer.split(","))))
        reading = rules.read("plans", found.page, replace(options, plans=names))
        if not reading.refusal:
            show_items("plans", items := reading.items, {})
        for line in [f"Not read: {reading.refusal}"] if reading.refusal else reading.notes:
            say(line)


def options_of(found: Found, given: dict[str, Any]) -> dict[str, Any]:
    """The options were given for the main page. A document that it links to, which has a name, shares the language."""
    options = {"name": found.name, "render": found.render, "rates": bool(found.rates)}
    options |= {"language": given["language"]} if found.name else given
    return {key: value for key, value in options.items() if value}


def show(found: Found, new: bool) -> None:
    """A document is only counted, since its text would fill the screen."""
    documents = [item for item in found.items.values() if isinstance(item, Document)]
    clauses = "".join(f", {count(len(document.clauses), 'clause')}" for document in documents)
    say(f"{found.name or KINDS[found.kind].label}: {found.url}{clauses}{'' if new else ' (already watched)'}")
    if not documents:
        show_items(found.kind, found.items, found.rates)
        for note in found.notes:
            say(f"Note: {note}.")
        if doubts_of(found.items):
            say(SETTLING[found.kind])
        say()
