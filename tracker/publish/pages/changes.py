"""A page for each change, at an address that never changes."""

from collections.abc import Mapping, Sequence
from urllib.parse import quote, urlencode, urlsplit

from tracker.config.settings import SiteSettings
from tracker.model.change_types import MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.items import Plan
from tracker.model.news import sentence
from tracker.model.runs import BACKFILL, Source
from tracker.publish.edition import Edition, Vendor
from tracker.publish.history import key_after
from tracker.publish.pages.documents import Version
from tracker.publish.site import Site
from tracker.publish.wording import contact_url, web_url

CHARTED = MOVES | types_with(Trait.TEST)  # the changes whose pages show the chart of their plan or rate
NEIGHBOURS = 4  # other changes of the vendor that a page lists


def write_changes(site: Site, vendor: Vendor, versions: Sequence[Version], chart_of: Mapping[str, str]) -> None:
    version_of = {version.change.id: version for version in versions if version.change}
    neighbour = site.macro("parts/news.html", "neighbour")
    lines = [neighbour(change, vendor) for change in vendor.changes]
    for position, change in enumerate(vendor.changes):
        path, source = f"changes/{change.id}/", site.edition.state.sources[change.source].source
        start = max(position - NEIGHBOURS // 2, 0)
        values = {
            "change": change,
            "vendor": vendor,
            "title": sentence(vendor.name, change),
            "canonical": path,
            "plans": plans_around(site.edition, source, change),
            "chart": chart_of.get(change.id) if change.type in CHARTED else None,
            "version": version_of.get(change.id),
            "proofs": (site.proofs.of(source, change.before), site.proofs.of(source, change.after)),
            "report": report_link(site.settings, change, site.url + path),
            "neighbours": lines[start:position] + lines[position + 1 : start + NEIGHBOURS + 1],
        }
        site.page(path, "change.html", listed=True, **values)
        for alias in change.aliases:
            site.page(f"changes/{alias}/", "change.html", listed=False, **values)


def plans_around(edition: Edition, source: Source, change: Change) -> tuple[Plan | None, Plan | None]:
    """Return the plan that a change concerns, as the page showed it before and after."""
    if change.kind != "plans" or change.section:
        return None, None
    source = edition.sources[live].source if (live := source.id.removesuffix(BACKFILL)) in edition.sources else source
    before, after = (edition.pages(source).at(seen).items for seen in (change.before, change.after))
    return before.get(change.item), after.get(key_after(change))


def report_link(settings: SiteSettings, change: Change, url: str) -> str | None:
    """Return where a reader reports a mistake: a new issue on GitHub, else the operator's contact."""
    title, body = f"Mistake in change {change.id}", f"{url}\n\nWhat is wrong:\n"
    repository = web_url(settings.repository)
    if urlsplit(repository).hostname == "github.com":
        return f"{repository.rstrip('/')}/issues/new?{urlencode({'title': title, 'body': body})}"
    if settings.contact and not web_url(settings.contact):
        return f"{contact_url(settings.contact)}?{urlencode({'subject': title, 'body': body}, quote_via=quote)}"
    return settings.contact or repository or None
