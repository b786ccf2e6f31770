"""Twice-daily runs over noisy vendors and shops, each committed to git.

Usage: python benchmarks/soak.py [DAYS [VENDORS [PRODUCTS [SEED]]]]

It runs five weeks unless told otherwise, since a year takes over ten minutes.
The products are split among three shops: two with a Merchant feed, and one with a page for each. Times are wall times,
and include the server, which runs in this process. The exit status is 1 for a false or missed report, or damage.
"""

import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from _market import Market, time_of

from tracker.archive.store import Archive
from tracker.archive.verify import verify
from tracker.crawl.pipeline import crawl
from tracker.demo.web import invented_web
from tracker.health.growth import format_size
from tracker.job.git import git
from tracker.job.push import commit

SAMPLE = 28  # runs, at the start and at the end


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def soak(folder, market):
    """Return the seconds that each crawl took, and each commit."""
    git(folder, "init", "--initial-branch=main")
    git(folder, "config", "gc.auto", "0")
    crawls, commits = [], []
    with invented_web() as web:
        settings = web.connect(market.settings(folder))
        git(folder, "add", ".")
        git(folder, "commit", "--message=Start")
        for run in range(market.runs):
            web.pages = market.advance(run)
            start = time.perf_counter()
            crawl(folder, settings, time_of(run))
            crawled = time.perf_counter()
            commit(folder)
            crawls.append(crawled - start)
            commits.append(time.perf_counter() - crawled)
            if run % 60 == 59:
                print(f"day {run // 2 + 1}", file=sys.stderr)
    return crawls, commits


def main(days=35, vendors=100, products=300, seed=0):
    market = Market(vendors, products, 2 * days, seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timings = soak(folder, market)
        archive = Archive(folder / "data")
        false, missed = market.score(archive.changes())
        damage = verify(archive).damage
        git(folder, "gc", "--quiet")

        print(
            f"{days} days, {vendors} vendors, {products} products, {git(folder, 'rev-list', '--count', 'HEAD')} commits"
        )
        print("noise:", ", ".join(f"{number:,} {kind}" for kind, number in market.noise.most_common()))
        shops = sum(number for news, number in market.planted.items() if news[0].startswith("shop"))
        print(f"planted: {market.planted.total() - shops:,} changes of plans, {shops:,} of offers")
        print(f"false reports: {false.total()}, missed: {missed.total()}, damage: {len(damage)}")
        for label, found in (("false", false), ("missed", missed), ("damage", [[line] for line in damage])):
            for one in list(found)[:10]:
                print(f"  {label}:", *one)
        for label, seconds in zip(("crawl", "commit"), timings, strict=True):
            first, last = median(seconds[1 : SAMPLE + 1]), median(seconds[-SAMPLE:])
            print(f"{label}: {first:.2f} s at the start, {last:.2f} s at the end (medians of {SAMPLE} runs)")
        parts = ", ".join(
            f"{part.name} {format_size(size(part))}" for part in sorted(archive.root.glob("*/")) if part.is_dir()
        )
        print(f"data/: {format_size(size(archive.root))} ({parts})")
        print(f"packed repository: {format_size(size(folder / '.git/objects'))}")
    return bool(false or missed or damage)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
