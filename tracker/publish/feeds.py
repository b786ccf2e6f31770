"""RSS and Atom. Ids and dates come from the runs that made the news, so a rebuild without news changes no byte."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from html import escape
from uuid import NAMESPACE_URL, uuid5

from feedgen.entry import FeedEntry
from feedgen.feed import FeedGenerator

from tracker.model import news
from tracker.model.lists import group
from tracker.model.news import Bulletin, Group
from tracker.model.text import tidy
from tracker.model.value import Value
from tracker.publish.site import Site

# A feed keeps its latest entries, and any more that came within a window before the newest.
LEAST_ENTRIES = 30
WINDOW = timedelta(days=7)
MOST_LINES = 100  # changes spelled out in one entry
NEVER = datetime(1970, 1, 1, tzinfo=UTC)
LOOKS_LIKE_HTML = re.compile(r"</\w+\s*>|&#?\w+;")


class Feed(Value, frozen=True):
    """It is written as `<folder>feed.xml` (RSS) and `<folder>atom.xml`."""

    folder: str
    title: str
    description: str
    page: str  # the path of the page that it belongs to
    excerpt: bool = False  # its entries hold only part of a vendor's news, and so need ids of their own


def recent(bulletins: Sequence[Bulletin]) -> list[Bulletin]:
    """Return what a feed holds, newest first. The window is measured back from the newest entry, not from now."""
    newest_first = list(reversed(bulletins))
    return [
        bulletin
        for rank, bulletin in enumerate(newest_first)
        if rank < LEAST_ENTRIES or newest_first[0].time - bulletin.time <= WINDOW
    ]


def urn(*parts: object) -> str:
    return uuid5(NAMESPACE_URL, "tracker:" + "/".join(map(str, parts))).urn


def entry(site: Site, bulletin: Bulletin) -> FeedEntry:
    vendor = site.edition.vendors[bulletin.vendor]
    items = bulletin.items
    values = {"vendor": vendor, "bulletin": bulletin, "items": items, "most": MOST_LINES}
    values |= {"correction": news.correction, "taken_back": news.taken_back}
    made = FeedEntry()
    made.id(urn(bulletin.run, bulletin.vendor, bulletin.correction))
    made.title(tidy(news.headline(vendor.name, bulletin)))
    made.link(href=site.url + (vendor.path if isinstance(items[0], Group) else f"changes/{items[0].id}/"))
    made.content(tidy(site.render("feeds/entry.html", **values)), type="html")
    terms = (bulletin.severity, tidy(vendor.category), *(["correction"] if bulletin.correction else []))
    made.category([{"term": term} for term in terms])
    made.published(bulletin.time)
    made.updated(bulletin.updated)
    return made


def write_feed(site: Site, feed: Feed, bulletins: Sequence[Bulletin]) -> None:
    """Write both formats of a feed, from bulletins that come oldest first."""
    kept = recent(bulletins)
    entries = [entry(site, bulletin) for bulletin in kept]
    for made in entries if feed.excerpt else ():
        made.id(urn(made.id(), feed.folder))
    updated = max((bulletin.updated for bulletin in kept), default=site.edition.began or NEVER)
    site.output.write(f"{feed.folder}atom.xml", channel(site, feed, "atom.xml", updated, entries).atom_str())
    for made in entries:
        # RSS cannot say that a title is plain text, and readers take one that looks like HTML for HTML.
        if LOOKS_LIKE_HTML.search(made.title()):
            made.title(escape(made.title(), quote=False))
    site.output.write(f"{feed.folder}feed.xml", channel(site, feed, "feed.xml", updated, entries).rss_str())


def channel(site: Site, feed: Feed, name: str, updated: datetime, entries: list[FeedEntry]) -> FeedGenerator:
    made = FeedGenerator()
    made.id(urn(site.url, feed.folder))
    made.title(tidy(f"{site.settings.title}: {feed.title}" if feed.folder else site.settings.title))
    made.description(tidy(feed.description or feed.title))
    made.author(name=tidy(site.settings.title))
    made.language("en")
    made.generator("tracker")
    made.link(href=f"{site.url}{feed.folder}{name}", rel="self")
    made.link(href=site.url + feed.page, rel="alternate")  # last, since RSS takes the last link as the channel's
    made.updated(updated)
    for one in entries:
        made.add_entry(one, order="append")
    return made


def write_feeds(site: Site) -> None:
    """Write the feeds of everything, of major news, of each category and of each vendor, and the lists of them."""
    edition = site.edition
    everything = news.bulletins(edition.changes)
    category_of = {vendor.id: id for id, category in edition.categories.items() for vendor in category.vendors}
    by_vendor = group(everything, lambda bulletin: bulletin.vendor)
    by_category = group(everything, lambda bulletin: category_of[bulletin.vendor])
    major = Feed("major/", "Major and critical", "Rises, removals, deep cuts to limits and changes of rights.", "")
    groups = {
        "General": {
            Feed("", "Everything", site.settings.description, ""): everything,
            major: [bulletin for bulletin in everything if bulletin.severity != "minor"],
        },
        "Categories": {
            Feed(f"categories/{id}/", one.name, f"Confirmed changes in {one.name}.", "vendors/"): by_category[id]
            for id, one in edition.categories.items()
        },
        "Vendors": {
            Feed(one.path, one.name, f"Confirmed changes at {one.name}.", one.path): by_vendor[id]
            for id, one in edition.vendors.items()
        },
    }
    for feeds in groups.values():
        for feed, bulletins in feeds.items():
            write_feed(site, feed, bulletins)
    site.page("feeds/", "feeds/index.html", groups=groups, least=LEAST_ENTRIES, window=WINDOW)
    site.output.write("feeds/all.opml", tidy(site.render("feeds/all.opml", groups=groups)))
