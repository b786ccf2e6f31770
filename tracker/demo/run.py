"""The demo: a folder like an operator's, a crawl for each day of the story, and the site."""

import shutil
from collections.abc import Callable
from datetime import date, datetime, timedelta
from pathlib import Path

import yaml
from msgspec.structs import replace

from tracker.archive.desk import decide
from tracker.archive.store import Archive
from tracker.bundled import bundled
from tracker.config.load import FILE, load
from tracker.config.settings import Settings
from tracker.crawl.pipeline import Summary, crawl
from tracker.demo import pages
from tracker.demo.cast import VENDORS
from tracker.demo.market import Beat, play
from tracker.demo.story import DAYS, STORY, TODAY
from tracker.demo.web import invented_web
from tracker.files import write_atomic
from tracker.model.changes import Decision
from tracker.model.errors import UsageError
from tracker.model.text import slug
from tracker.publish.build import Built, build

MARK = ".tracker-demo"
RELEASE_DAYS = 14  # how often each vendor's pages change in ways that mean nothing
SITE = {"title": "Price Watch demo", "description": "What invented vendors charge and promise, with the proof."}
HEADER = "parts/header.html"
NOTICE = "Every vendor, shop, price and clause on this site is invented."
BANNER = f'<aside class="demo" aria-label="Demo"><p class="frame"><b>A demo.</b> {NOTICE}</p></aside>\n'
STYLE = """\
.demo { padding-block: .5rem; background: var(--note-wash); color: var(--note); font-size: .9rem; }
.demo p { margin-block: 0; }
"""

Report = Callable[[int, datetime, Summary], None]  # (days done, the latest one's time, its crawl)


def run(folder: Path, now: datetime, report: Report = lambda done, time, summary: None) -> Built:
    """Crawl the story, which ends at `now`, into `folder`, and build its site."""
    claim(folder)
    settings = furnish(folder)
    vendors = list(VENDORS)
    with invented_web() as web:
        for day in range(DAYS):
            time = now - timedelta(days=TODAY - day)
            vendors = play(vendors, (beat for beat in STORY if beat.day == day))
            sites = (pages.site(vendor, release(time.date(), day + turn)) for turn, vendor in enumerate(vendors))
            web.pages = {url: page for site in sites for url, page in site.items()}
            report(day + 1, time, crawl(folder, web.connect(settings), time))
            for beat in (beat for beat in STORY if beat.day == day and beat.note):
                approve(Archive(folder / "data"), beat, time + timedelta(hours=9))
    return build(folder, settings)


def approve(archive: Archive, beat: Beat, now: datetime) -> None:
    held = (change for change in archive.changes() if change.review and change.vendor == slug(beat.vendor))
    decide(archive, {change.id: Decision("approve", note=beat.note) for change in held}, now)


def release(today: date, age: int) -> date:
    return today - timedelta(days=age % RELEASE_DAYS)


def claim(folder: Path) -> None:
    """Make the folder, or empty it if an earlier demo made it."""
    ours = (folder / MARK).is_file()
    if not ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise UsageError(f"{folder} is there already, and the demo did not make it; run the demo in another folder")
    write_atomic(folder / MARK, b"`tracker demo` made this folder, and empties it each time that it runs.\n")
    for path in set(folder.iterdir()) - {folder / MARK}:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def furnish(folder: Path) -> Settings:
    """Write the settings, and templates of the demo's own that put its notice on every page."""
    written = {"site": SITE, "crawl": {"every": "1d"}, "vendors": [pages.entry(vendor) for vendor in VENDORS]}
    files = {
        FILE: f"# {NOTICE} Their hosts answer only while `tracker demo` runs.\n"
        + yaml.safe_dump(written, sort_keys=False),
        f"templates/{HEADER}": (bundled("templates") / HEADER).read_text("utf-8") + BANNER,
        "templates/static/custom.css": STYLE,
        ".gitignore": "# Invented observations belong in no repository.\n*\n",
    }
    for name, text in files.items():
        write_atomic(folder / name, text.encode())
    settings = load(folder)
    # On GitHub Actions these default to the real archive's, which holds none of the demo's evidence.
    return replace(settings, site=replace(settings.site, url=None, repository=None))
