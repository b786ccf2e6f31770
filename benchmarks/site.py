"""Build the site of a large archive, and time a few searches of it in Chromium.

    python benchmarks/site.py [--vendors 1000] [--keep FOLDER] [--copy-evidence]

Each vendor has four plans and twenty confirmed changes. The histories of ten vendors are made by the real reader
and confirmation, and the others repeat those under their own names. --keep saves the archive for the next time.
"""

import argparse
import json
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from threading import Thread

import msgspec
from msgspec.structs import replace

from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.model.changes import Opened, change_id
from tracker.model.reading import Page
from tracker.model.runs import Run

CHANGES_EACH = 20
MODELS = 10  # vendors whose pages are read
PLANS = ("Starter", "Pro", "Team", "Business")
FEATURES = ("Email support", "Shared boards", "Version history", "Custom domains", "Daily backups", "Usage reports")
EXTRAS = ("Audit log", "Single sign-on", "Data residency", "Sandbox", "Webhooks")
WORDS = ("the", "and", "with", "your", "you", "can", "data", "work", "export", "invite", "project", "account", "share")
QUESTIONS, REWRITTEN = 26, 2  # so that a page has as much text as the median real one: 3.8 kB
SYLLABLES = ("ba", "cor", "den", "fi", "gal", "hu", "jen", "kor", "lum", "mo")
QUERIES = ("raised", "pro", "audit log", "Bacorden", "Bacordne", "team month", "$44", "Asana")
REPOSITORY = "https://github.com/example/prices"
PAGES_LIMIT = 10**9  # bytes


def name_of(number: int) -> str:
    return "".join(SYLLABLES[int(digit)] for digit in f"{number:03}").title()


def page(number: int, changes: int) -> bytes:
    """Return a vendor's pricing page after so many changes: three in four are prices, the rest features."""
    cards = []
    for rank, plan in enumerate(PLANS):
        steps = len(range(rank, changes, len(PLANS)))
        price = 10 * (rank + 1) ** 2 + number % 7 + (steps * (2 if number % 5 else -1) if rank else 0)
        lines = (f"{5 * (rank + 1)} projects", *FEATURES, *(() if rank else EXTRAS[:steps]))
        items = "".join(f"<li>{line}</li>" for line in lines)
        cards.append(f"<div><h3>{plan}</h3><p>${price} per user / month</p><ul>{items}</ul><a href=/go>Buy</a></div>")
    menu = "".join(f"<a href=/{n}>{prose(f'{number} menu {n}', 2)}</a>" for n in range(25))
    # Each month, some of the text is rewritten too.
    seeds = (f"{number} {n} {changes if n < REWRITTEN else 0}" for n in range(QUESTIONS))
    questions = "".join(f"<div><h3>{prose(f'{seed}?', 5)}?</h3><p>{prose(seed, 14)}.</p></div>" for seed in seeds)
    main = f"<h1>Pricing</h1><div>{''.join(cards)}</div><section><h2>Questions</h2>{questions}</section>"
    return f"<html lang=en><body><nav>{menu}</nav><main>{main}</main>".encode()


def prose(seed: str, words: int) -> str:
    return " ".join(Random(seed).choices(WORDS, k=words)).capitalize()


def write_settings(folder: Path, vendors: int) -> None:
    entries = [
        {"name": name_of(n), "category": f"Category {n % 25}", "pricing": f"https://v{n}.example/pricing"}
        for n in range(vendors)
    ]
    settings = {"site": {"url": "https://example.com/prices/"}, "crawl": {"every": "30d"}, "vendors": entries}
    (folder / "vendors.yaml").write_text(json.dumps(settings), "utf-8")


def read_models(folder: Path) -> Archive:
    from tracker.crawl.record import Recorder

    write_settings(folder, MODELS)
    archive = Archive(folder / "data")
    watched = identify(load(folder), archive.state())
    start = datetime(2025, 1, 1, tzinfo=UTC)
    for month in range(CHANGES_EACH + 2):
        for number, entry in enumerate(watched):  # the vendors are spread over the month
            with Recorder(archive, start + timedelta(days=30 * month + 3 * number), "crawl") as recorder:
                body = page(number, min(month, CHANGES_EACH))
                recorder.add_page(entry.source, Page(body, entry.source.url, "text/html"), entry.settings.options)
    return archive


def renamed(run: Run, names: dict[str, str]) -> Run:
    """Return a run of the models as one of other vendors. `names` gives their ids, and gains those of their changes."""
    for change in (event.change for event in run.events if isinstance(event, Opened)):
        names[change.id] = change_id(f"{names[change.vendor]}/pricing", change, change.first_seen)
    text = re.sub(r'(?<=["/])\w+(?=["/.])', lambda word: names.get(word[0], word[0]), msgspec.json.encode(run).decode())
    return msgspec.json.decode(text, type=Run)


def make_archive(folder: Path, vendors: int) -> None:
    """The number of vendors is rounded up to a multiple of MODELS."""
    firsts, archive = range(0, vendors, MODELS), Archive(folder / "data")
    write_settings(folder, len(firsts) * MODELS)
    sources = {entry.source.id: entry.source for entry in identify(load(folder), archive.state())}
    ids = [source.vendor for source in sources.values()]
    namings = [
        {old: new for n in range(MODELS) for old, new in ((ids[n], ids[first + n]), (f"v{n}", f"v{first + n}"))}
        for first in firsts
    ]
    with tempfile.TemporaryDirectory() as scratch:
        models = read_models(Path(scratch))
        for number, id in enumerate(ids):
            for part in ("snapshots", "evidence", "texts"):
                shutil.copytree(models.root / part / ids[number % MODELS], archive.root / part / id)
        for _, run in models.runs():
            copies = [renamed(run, names) for names in namings]
            observations = sorted((seen for one in copies for seen in one.observations), key=lambda seen: seen.source)
            archive.append(
                replace(
                    run,
                    parents=archive.state().heads,
                    sources=tuple(sources[source.id] for one in copies for source in one.sources),
                    observations=tuple(observations),
                    events=tuple(event for one in copies for event in one.events),
                    patches={id: patch for one in copies for id, patch in one.patches.items()},
                )
            )


def measure_build(folder: Path, copy_evidence: bool) -> None:
    """Runs in a process of its own, so that the peak of memory is the build's."""
    from tracker.publish.build import build

    started = time.perf_counter()
    settings = load(folder)
    site = replace(settings.site, repository=None if copy_evidence else REPOSITORY)
    built = build(folder, replace(settings, site=site))
    usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    print(f"build: {built.pages:,} pages, {built.files:,} files, {time.perf_counter() - started:.1f} s by the clock")
    for name, usage in zip(("its process", "the one for most vendors' pages"), usages, strict=True):
        print(f"  {name}: {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1000:.0f} MB")


def measure_size(site: Path) -> None:
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    home = sum(file.stat().st_size for file in (site / "index.html", *(site / "static").glob("*.*")))
    print(f"site: {sum(sizes) / 1e6:.0f} MB, {sum(sizes) / PAGES_LIMIT:.0%} of what GitHub Pages allows")
    print(f"  largest file {max(sizes) / 1e6:.1f} MB; home page and all top-level static files {home / 1000:.0f} kB")


TIME_QUERY = """query => new Promise(resolve => {
  const input = document.querySelector("[name=q]"), count = document.getElementById("count"), start = performance.now();
  new MutationObserver(() => resolve([performance.now() - start, count.textContent])).observe(count, {childList: true});
  input.value = query;
  input.dispatchEvent(new Event("input", {bubbles: true}));
})"""


def time_query(browser, url: str, query: str) -> tuple[float, float, str]:
    """Time a query from the keystroke to its results on the page, in a fresh tab with nothing cached."""
    with browser.new_page() as tab:
        tools = tab.context.new_cdp_session(tab)
        tab.goto(f"{url}search/", wait_until="networkidle")
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        clock, found = tab.evaluate(TIME_QUERY, query)
        metrics = {metric["name"]: metric["value"] for metric in tools.send("Performance.getMetrics")["metrics"]}
        return clock, metrics["TaskDuration"] * 1000, found


def measure_search(folder: Path) -> None:
    from playwright.sync_api import sync_playwright

    from tracker.publish.serve import Preview

    with Preview(folder / "site", load(folder).site.url, 0) as server, sync_playwright() as playwright:
        Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for query in QUERIES:
            clock, cpu, found = zip(*(time_query(browser, server.url, query) for _ in range(3)), strict=True)
            print(f"search: {median(clock):4.0f} ms by the clock, {median(cpu):4.0f} ms of the tab's CPU: {found[0]}")
        server.shutdown()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--vendors", type=int, default=1000)
    parser.add_argument("--keep", type=Path, help="make the archive in this folder, or use the one that is there")
    parser.add_argument("--copy-evidence", action="store_true", help="build as without site.repository")
    parser.add_argument("--step", choices=["archive", "build"], help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.step == "archive":
        return make_archive(arguments.keep, arguments.vendors)
    if arguments.step == "build":
        return measure_build(arguments.keep, arguments.copy_evidence)
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        step = [sys.executable, __file__, *sys.argv[1:], f"--keep={folder}", "--step"]
        if not (folder / "data").exists():
            subprocess.run([*step, "archive"], check=True)
        print(f"archive: {sum(1 for _ in (folder / 'data' / 'changes').rglob('*.json')):,} changes", flush=True)
        shutil.rmtree(folder / "site", ignore_errors=True)
        subprocess.run([*step, "build"], check=True)
        measure_size(folder / "site")
        return measure_search(folder)


if __name__ == "__main__":
    main()
