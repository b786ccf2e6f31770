"""vendors.yaml → Settings, with every default and short form written out."""

import os
from pathlib import Path
from typing import Any

from msgspec import convert

from tracker.collector import rare_collections
from tracker.config.alerts import check_destination, read_alerts
from tracker.config.document import each, read_bytes, reported
from tracker.config.grammar import SETTINGS, options_at
from tracker.config.reader import read
from tracker.config.secrets import source_secrets
from tracker.config.settings import CrawlSettings, Settings
from tracker.config.vendors import read_vendors
from tracker.model.errors import UsageError

FILE = "vendors.yaml"


def load(folder: Path, *, optional: bool = False) -> Settings:
    return parse(contents(folder, optional=optional), folder)


def contents(folder: Path, *, optional: bool = False) -> bytes:
    """An `optional` file may be absent, though not misnamed: a new one beside it would hide its vendors."""
    if not (folder / FILE).is_file():
        near = next((name for name in ("vendors.yml", "vendors.yaml.txt") if (folder / name).exists()), None)
        if near or not optional:
            remedy = f"rename {near}" if near else "run `tracker init` to start one"
            raise UsageError(f"there is no {FILE} here; {remedy}")
    return read_bytes(folder / FILE)


@rare_collections()
def parse(data: bytes, folder: Path) -> Settings:
    with reported(FILE):
        written = read(data, SETTINGS)
        options = {name: written[name] for name in options_at("file") if name in written}
        options["every"] = convert(written.get("crawl", {}), CrawlSettings).every
        vendors = read_vendors(written.get("vendors", ()), options, folder)
        destinations = written.get("destinations", {})
        each(check_destination, destinations.values())
        alerts = read_alerts(written.get("alerts", ()), destinations, vendors)
    site = site_on_github() | written.get("site", {})
    return convert(written | {"site": site, "vendors": vendors, "alerts": alerts}, Settings)


def site_on_github() -> dict[str, Any]:
    """On Actions the repository is known. The site's address is not guessed: the job passes it on if Pages is on."""
    site = {}
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        site["repository"] = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}"
        if url := os.environ.get("TRACKER_SITE_URL"):
            site["url"] = url.rstrip("/") + "/"
    return site


def secret_names(settings: Settings) -> dict[str, list[str]]:
    """Return the environment variables that the settings name, for `crawl` and for `notify`."""
    sources = [source for vendor in settings.vendors for source in vendor.sources]
    sent = [value for source in sources for _, value in source_secrets(source)]
    targets = [value for to in settings.destinations.values() for value in (to.apprise, to.webhook, to.secret)]
    targets += [rule.seats or rule.quantity for rule in settings.alerts]
    return {
        step: sorted({value[4:] for value in used if value and value.startswith("env:")})
        for step, used in (("crawl", [settings.crawl.proxy, *sent]), ("notify", targets))
    }
