"""The whole site, from the archive. It reads no clock, so the same archive builds the same bytes."""

from pathlib import Path

from tracker.collector import rare_collections
from tracker.config.settings import Settings
from tracker.model.errors import UsageError
from tracker.model.value import Value
from tracker.publish.api import write_api
from tracker.publish.edition import Edition
from tracker.publish.feeds import write_feeds
from tracker.publish.output import staged
from tracker.publish.pages import about, compare, news, trends, vendors
from tracker.publish.products import pages as products
from tracker.publish.search import indexing
from tracker.publish.site import Site

SITEMAP_SIZE = 50_000  # the most URLs that one file may hold


class Built(Value, frozen=True):
    folder: Path
    pages: int
    files: int
    size: int


@rare_collections()
def build(folder: Path, settings: Settings, out: Path | None = None) -> Built:
    """Publish the archive in `folder`, into `out` or else `folder/site`."""
    out = out or folder / "site"
    for own in ("data", "templates"):
        if out.resolve() == folder.resolve() or out.resolve().is_relative_to((folder / own).resolve()):
            raise UsageError(f"the site needs a folder of its own, outside data/ and templates/, and {out} is not one")
    edition = Edition(folder, settings)
    with staged(out) as output:
        site = Site(edition, output, folder / "templates")
        site.menu |= menu(edition)
        products.write(site)
        vendors.write(site)
        with indexing(output):
            site.proofs.copy(output)
            for write in (news.write, compare.write, trends.write, write_feeds, write_api, about.write, write_fixtures):
                write(site)
    return Built(out, len(site.pages), len(output.paths), output.size)


def menu(edition: Edition) -> dict[str, str]:
    sections = {"compare/": "Compare", "trends/": "Trends", "brief/": "Renewals"}
    return sections if edition.compared else {"trends/": "Trends"}


def write_fixtures(site: Site) -> None:
    """Write what does not depend on the archive, and last the sitemap."""
    site.page("brief/", "brief.html")
    site.page("search/", "search.html", listed=False)
    for name, file in site.static_files().items():
        site.output.copy(f"static/{name}", file)
    # The host serves this page at any depth, so its links start from the top.
    site.output.write("404.html", site.render("404.html", path="404.html", root=site.base_path))
    if site.settings.url:
        write_sitemap(site)


def write_sitemap(site: Site) -> None:
    parts = [site.pages[start : start + SITEMAP_SIZE] for start in range(0, len(site.pages), SITEMAP_SIZE)]
    names = [f"sitemap-{number}.xml" for number in range(1, len(parts) + 1)] if parts[1:] else ["sitemap.xml"]
    for name, paths in zip(names, parts, strict=True):
        site.output.write(name, site.render("sitemap.xml", outer="urlset", inner="url", paths=paths))
    if parts[1:]:
        site.output.write("sitemap.xml", site.render("sitemap.xml", outer="sitemapindex", inner="sitemap", paths=names))
