"""The whole site, from the archive. It reads no clock, so the same archive builds the same bytes."""

from pathlib import Path
from urllib.parse import urlsplit

from tracker.collector import rare_collections
from tracker.config.settings import Settings
from tracker.model.errors import UsageError
from tracker.model.lists import batches
from tracker.model.value import Value
from tracker.publish.api import write_api
from tracker.publish.beside import beside
from tracker.publish.edition import Edition
from tracker.publish.feeds import write_feeds
from tracker.publish.output import staged
from tracker.publish.pages import about, compare, news, trends, vendors
from tracker.publish.products import pages as products
from tracker.publish.products.directory import Directory
from tracker.publish.search import write_search
from tracker.publish.site import Site

SHARE_BESIDE = 0.78  # of the vendors; their pages take as long as all the rest of a large site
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
        directory = Directory(edition)
        products.write(site, directory)
        site.page("vendors/", "vendors/index.html")
        everyone = list(edition.vendors.values())
        cut = round(len(everyone) * SHARE_BESIDE)

        def write_most_vendors(site: Site) -> None:
            vendors.write(site, everyone[:cut])
            vendors.write_linked(site)

        with beside(site, write_most_vendors):
            vendors.write(site, everyone[cut:])
            write_search(site, directory)
            for write in (news.write, compare.write, trends.write, write_feeds, write_api, about.write):
                write(site)
        vendors.write_linked(site)
        write_static(site)
    return Built(out, len(site.pages), len(output.paths), output.size)


def write_static(site: Site) -> None:
    """Write what does not depend on the archive, and last the sitemap."""
    site.page("brief/", "brief.html")
    site.page("search/", "search.html", listed=False)
    for name, file in site.static_files().items():
        site.output.copy(f"static/{name}", file)
    # The host serves this page at any depth, so its links start from the top.
    site.output.write("404.html", site.render("404.html", path="404.html", root=urlsplit(site.url).path))
    if site.settings.url:
        write_sitemap(site)


def write_sitemap(site: Site) -> None:
    parts = batches(site.pages, SITEMAP_SIZE)
    names = {number: f"sitemap-{number}.xml" for number in parts} if len(parts) > 1 else {}
    for number, paths in parts.items():
        xml = site.render("sitemap.xml", outer="urlset", inner="url", paths=paths)
        site.output.write(names.get(number, "sitemap.xml"), xml)
    if names:
        xml = site.render("sitemap.xml", outer="sitemapindex", inner="sitemap", paths=names.values())
        site.output.write("sitemap.xml", xml)
