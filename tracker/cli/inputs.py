"""What `extract` and `diff` share: the options of a reading, and pages from files or URLs."""

from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from tracker import rules
from tracker.cli.console import now
from tracker.fetch.local import file_page
from tracker.model.fetching import Failure
from tracker.model.kinds import KINDS, KindName
from tracker.model.reading import Options, Reading

Command = Callable[..., Any]
READING_OPTIONS = (
    click.option("--kind", type=click.Choice(list(KINDS)), default="plans", show_default=True),
    click.option("--select", metavar="SELECTOR", help="Read only this part of the page (CSS or XPath)."),
    click.option("--ignore", metavar="SELECTOR", multiple=True, help="Drop this part of the page."),
    click.option("--currency", metavar="CODE", type=str.upper, help="What a bare $ means."),
    click.option("--language", metavar="TAG", help="The language to ask for."),
    click.option("--plan", "plans", metavar="NAME", multiple=True, help="Plans: read only those so named. Repeat it."),
    click.option("--key", metavar="FIELD", multiple=True, help="Records: a field that identifies one."),
    click.option("--ignore-field", "ignore_fields", metavar="FIELD", multiple=True, help="Records: skip this field."),
    click.option("--only-field", "only_fields", metavar="FIELD", multiple=True, help="Records: compare only these."),
)


def reading_options(command: Command) -> Command:
    return reduce(lambda decorated, option: option(decorated), reversed(READING_OPTIONS), command)


def options_from(kind: KindName, given: dict[str, Any]) -> Options:
    if KINDS[kind].own_data and not given["key"]:
        raise click.UsageError(f"--kind {kind} needs --key, the field that identifies a record")
    return Options(**given)


def read_file(kind: KindName, path: Path, options: Options) -> Reading:
    page = file_page(Path(), str(path), now())
    return Reading(refusal=page.reason) if isinstance(page, Failure) else rules.read(kind, page, options)


def read_url(kind: KindName, url: str, options: Options, *, render: bool, allow_private: bool) -> Reading:
    """Fetch as a crawl would, under this folder's settings if it has any."""
    import asyncio

    from msgspec.structs import replace

    from tracker.config.load import load
    from tracker.config.settings import SourceSettings
    from tracker.fetch.fetcher import Fetcher

    settings = load(Path(), optional=True)
    crawl = replace(settings.crawl, allow_private=allow_private or settings.crawl.allow_private)

    async def fetch() -> Reading:
        async with Fetcher(replace(settings, crawl=crawl), now()) as fetcher:
            source = SourceSettings(kind, url, options=options, render=render)
            fetcher.secrets.admit(source)
            page = await fetcher.get(url, source)
        if isinstance(page, Failure):
            return Reading(refusal=page.reason)
        return fetcher.secrets.checked(rules.read(kind, page, options))

    return asyncio.run(fetch())
