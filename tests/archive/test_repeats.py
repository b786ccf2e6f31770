"""A run's file leaves out what earlier runs say, and reads back as the run that was made."""

import json
import random
import shutil
from pathlib import Path

import pytest

from tests.market import Market, pricing
from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.crawl.record import Recorder
from tracker.model.reading import Options, Page
from tracker.model.value import canonical


def files(root="data"):
    return sorted(Path(root, "runs").rglob("*.json"))


def test_a_quiet_reading_is_one_short_line(market):
    market.crawl(40, 40, pricing(40, extra="<p>Welcome back"))
    first, same, edited = (json.loads(path.read_bytes()) for path in files())
    assert "repeats" not in first and "observations" not in same | edited
    assert same["repeats"]["acme/pricing"].keys() <= {"status", "fetches"}
    assert edited["repeats"]["acme/pricing"]["body"] != first["observations"][0]["body"]
    assert any(line.startswith('"acme/pricing":{"body":') for line in files()[2].read_text().splitlines())


def test_a_failure_is_written_whole_each_time(market):
    market.crawl(40, *["<title>Just a moment...</title>"] * 2)
    assert json.loads(files()[-1].read_bytes())["observations"][0]["outcome"] == "refused"


@pytest.mark.parametrize("seed", range(2))
def test_runs_read_back_as_they_were_made_however_clones_are_merged(market, seed):
    [watched] = identify(load(Path()), Archive(Path("data")).state())
    chance, prices, made = random.Random(seed), dict.fromkeys("abc", 40), {}
    for run in range(30):
        clone, other = chance.sample("abc", 2)
        if chance.random() < 0.2 and files(other):
            shutil.copytree(other, clone, dirs_exist_ok=True, ignore=shutil.ignore_patterns("state", "changes"))
        prices[clone] += chance.choice((0, 0, 5))
        page = pricing(prices[clone], extra=f"<!-- {chance.randrange(3)} -->")
        with Recorder(archive := Archive(Path(clone)), Market.time(run), "crawl") as recorder:
            recorder.add_page(watched.source, Page(page.encode(), watched.source.url), Options())
        made[archive.state().heads[0]] = canonical(recorder.run)
    for clone in "abc":
        shutil.copytree(Path(clone, "runs"), "data/runs", dirs_exist_ok=True)
    assert {hash: canonical(run) for hash, run in Archive(Path("data")).runs()} == made
    written = b"".join(path.read_bytes() for path in files())
    assert b'"repeats"' in written and b'"switches":[0,' in written
