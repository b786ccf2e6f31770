"""A page for each change, at an address that never changes."""

from collections.abc import Mapping
from decimal import Decimal
from typing import NamedTuple
from urllib.parse import quote, urlencode, urlsplit

from tracker.config.settings import SiteSettings
from tracker.model.change_types import MOVES, PRICE_MOVES, Trait, types_with
from tracker.model.changes import Change
from tracker.model.news import sentence
from tracker.model.quotes import Excerpt
from tracker.model.runs import Source
from tracker.publish.edition import Edition, Vendor
from tracker.publish.pages.documents import clause_links, path_of
from tracker.publish.pages.stored import StoredPages
from tracker.publish.proofs import Proof
from tracker.publish.site import Site
from tracker.publish.wording import contact_url, web_url

TESTS = types_with(Trait.TEST)
REDLINES = types_with(Trait.REDLINE)
CHARTED = MOVES | TESTS  # the changes whose pages show the chart of their plan or rate


class Side(NamedTuple):
    excerpt: Excerpt
    remark: str
    proof: Proof
    link: str | None  # to the stored page, at the quoted place


class Outcome(NamedTuple):
    """What came of a price test."""

    running: bool
    change: Change | None = None  # the next that we reported of that plan's price
    kept: object = None  # or else the one of its two prices that the plan has today


def write_changes(site: Site, vendor: Vendor, chart_of: Mapping[str, str]) -> None:
    edition, stored = site.edition, StoredPages(site, vendor)
    neighbour = site.macro("parts/news.html", "neighbour")
    lines = [neighbour(change, vendor) for change in vendor.changes]
    drawn_at: dict[str, str] = {}  # each chart's one page, which is that of its latest change
    for position, change in enumerate(vendor.changes):
        path, source = f"changes/{change.id}/", edition.state.sources[change.source].source
        chart = chart_of.get(change.id) if change.type in CHARTED else None
        values = {
            "change": change,
            "vendor": vendor,
            "title": sentence(vendor.name, change),
            "canonical": path,
            "chart": chart,
            "chart_at": chart and drawn_at.setdefault(chart, path),
            "sides": sides(site, stored, source, change),
            "clauses": clause_links(edition, source, change) if change.type in REDLINES else (),
            "outcome": outcome(edition, source, change) if change.type in TESTS else None,
            "report": report_link(site.settings, change, (site.settings.url or "") + path),
            "neighbours": lines[max(position - 1, 0) : position] + lines[position + 1 : position + 2],
        }
        site.page(path, "change.html", listed=True, **values)
        for alias in change.aliases:
            site.page(f"changes/{alias}/", "change.html", listed=False, **values)
    stored.write()


def sides(site: Site, stored: StoredPages, source: Source, change: Change) -> list[Side]:
    quote = site.edition.quotes.public(change)
    return [
        Side(
            excerpt,
            quote.remark(excerpt),
            site.proofs.of(source, seen),
            path_of(source, seen) if change.type in REDLINES else stored.link(source, seen, excerpt),
        )
        for excerpt, seen in ((quote.before, change.before), (quote.after, change.after))
    ]


def follows(change: Change, test: Change) -> bool:
    of_its_price = change.item == test.item and change.type in PRICE_MOVES | TESTS and change is not test
    return of_its_price and change.status == "confirmed" and change.first_seen >= test.first_seen


def outcome(edition: Edition, source: Source, test: Change) -> Outcome:
    """A move that the test explained was reverted, so any other that followed it is news."""
    later = [one for one in edition.changes_of(source) if follows(one, test)]
    if not (test.backfilled or any(one.type in TESTS for one in later)) and test.item in edition.under_test(source):
        return Outcome(True)
    if following := next((one for one in later if one.old | {"amount": 0} == test.old | {"amount": 0}), None):
        return Outcome(False, following)
    plan = edition.plans.get(source.id, {}).get(test.item)
    kept = (price for price in (test.old, test.new) if plan and Decimal(price["amount"]) in plan.amounts)
    return Outcome(False, kept=next(kept, None))


def report_link(settings: SiteSettings, change: Change, url: str) -> str | None:
    """Return where a reader reports a mistake: a new issue on GitHub, else the operator's contact."""
    title, body = f"Mistake in change {change.id}", f"{url} is wrong: "
    repository = web_url(settings.repository)
    if urlsplit(repository).hostname == "github.com":
        return f"{repository.rstrip('/')}/issues/new?{urlencode({'title': title, 'body': body}, safe=':/')}"
    if settings.contact and not web_url(settings.contact):
        return f"{contact_url(settings.contact)}?{urlencode({'subject': title, 'body': body}, quote_via=quote)}"
    return settings.contact or repository or None
