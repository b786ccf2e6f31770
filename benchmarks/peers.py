"""Race whole crawls of 200 pages against urlwatch. Usage: peers.py [FOLDER]

FOLDER holds saved pricing pages, gzipped or not; without it the pages are invented. urlwatch and html2text are
installed in a scratch folder, unless PEERS_BIN names one that has them.
"""

import gzip
import json
import multiprocessing
import os
import subprocess
import sys
import venv
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from _rig import TRACKER, Cost, hosts, measure, pricing_page, write_settings

COUNT, ROUNDS = 200, 3
PASSES = ("first crawl", "same bytes", "a new sentence", "new scripts")


def load_pages():
    if not sys.argv[1:]:
        return [pricing_page(number, 300_000) for number in range(COUNT)]
    files = sorted(Path(sys.argv[1]).iterdir())
    saved = [gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes() for file in files]
    return [saved[number % len(saved)] + b"<!-- %d -->" % number for number in range(COUNT)]


def install_peers(scratch):
    venv.create(scratch, with_pip=True)
    subprocess.run([f"{scratch}/bin/pip", "install", "--quiet", "urlwatch", "html2text"], check=True)
    return f"{scratch}/bin"


def ours(folder, urls):
    write_settings(folder, urls, delay=0)
    return [*TRACKER, "crawl", "--all"]


def urlwatch(program, method):
    def prepare(folder, urls):
        jobs = [json.dumps({"url": url, "filter": [{"html2text": method}]}) for url in urls]
        Path(folder, "urls").write_text("\n---\n".join(jobs), "utf-8")
        Path(folder, "config").write_text("report: {text: {minimal: true}}", "utf-8")  # spares it printing diffs
        return [program, *(f"--{name}={folder}/{name}" for name in ("urls", "config", "cache"))]

    return prepare


def race(prepare, urls, version):
    with TemporaryDirectory() as folder:
        command, costs = prepare(folder, urls), []
        for number in range(len(PASSES)):
            version.value = number
            costs.append(measure(command, folder, HOME=folder, XDG_CONFIG_HOME=folder, XDG_CACHE_HOME=folder))
        return costs


def main(peers):
    pages = load_pages()
    edited = [page.replace(b"<div", b"\n<div data-build=2") + b"<p>Join our webinar</p>" for page in pages]
    versions = pages, pages, edited, [page.replace(b"<script", b"<script nonce=3") + b"<!-- 3 -->" for page in edited]
    version = multiprocessing.Value("b", 0, lock=False)
    contenders = {
        "tracker": ours,
        "urlwatch, stripping tags": urlwatch(f"{peers}/urlwatch", "re"),
        "urlwatch, parsing HTML": urlwatch(f"{peers}/urlwatch", "pyhtml2text"),
    }
    rounds = {name: [] for name in contenders}
    with hosts(COUNT, lambda host, path: versions[version.value][host]) as (origins, _):
        for name, prepare in [*contenders.items()] * ROUNDS:
            rounds[name].append(race(prepare, [f"{origin}/pricing" for origin in origins], version))
    print(f"{COUNT} pages, {sum(map(len, pages)) / 1e6:.0f} MB".ljust(26), *(name.rjust(38) for name in PASSES))
    table = {name: [middle(costs) for costs in zip(*runs, strict=True)] for name, runs in rounds.items()}
    for name, costs in table.items():
        pairs = zip(costs, table["tracker"], strict=True)
        print(name.ljust(26), *(f"{cost} {cost.seconds / own.seconds:5.1f}×".rjust(38) for cost, own in pairs))


def middle(costs):
    return Cost(*map(median, zip(*(cost[:3] for cost in costs), strict=True)), "")


with TemporaryDirectory() as scratch:
    main(os.environ.get("PEERS_BIN") or install_peers(scratch))
