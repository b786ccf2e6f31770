"""An archive of each format, which every later version must open. One made today is held to the same."""

import json
import shutil
import subprocess
from datetime import timedelta
from pathlib import Path
from typing import get_args

import pytest

from tests.command import rows, tracker
from tests.fixtures.make_archive import PRICING, SITEMAP, make
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.crawl.pipeline import crawl
from tracker.demo.web import Resource, invented_web
from tracker.model.changes import Decided, Event, Moved, Status
from tracker.model.kinds import KindName
from tracker.model.runs import Outcome

FIXTURES = Path(__file__).parents[1] / "fixtures"
COMMITTED = ["archive", "archive-2"]
CHANGES = [
    ("driftmoor", "Pro", "price_increased", "major", "confirmed"),  # backfilled
    ("birch-home", "Copper Kettle 1.7 L", "price_decreased", "minor", "confirmed"),
    ("cedar-supply", "Copper Kettle 1.7 L", "out_of_stock", "minor", "confirmed"),
    ("depot", "A1", "record_changed", "minor", "confirmed"),
    ("depot", "A3", "record_added", "minor", "retracted"),
    ("driftmoor", "Business", "price_decreased", "minor", "reverted"),
    ("driftmoor", "Pro", "price_increased", "major", "confirmed"),
    ("driftmoor", "Terms of Service", "terms_changed", "critical", "confirmed"),
    ("birch-home", "Cast Iron Skillet 26 cm", "out_of_stock", "minor", "confirmed"),
    ("cedar-supply", "Burr Coffee Grinder", "offer_removed", "minor", "confirmed"),
    ("driftmoor", "Business", "price_test", "minor", "confirmed"),
    ("wolkenhof", "Pro", "price_increased", "major", "confirmed"),  # opened on both sides of a merge
    ("postage", "A", "record_changed", "minor", "confirmed"),
    ("birch-home", "Chef's Knife 20 cm", "price_increased", "major", "pending"),
]
SINCE_FORMAT_2 = [
    ("countlark", "Pro", "price_increased", "major", "confirmed"),  # approved
    ("countlark", "Starter", "price_increased", "major", "pending"),  # held
    ("quillowl", "Embeddings", "rate_decreased", "minor", "confirmed"),
    ("quillowl", "Large model input", "rate_increased", "major", "confirmed"),
]


@pytest.fixture(scope="module", params=[*COMMITTED, "made today"])
def original(request, tmp_path_factory):
    if request.param in COMMITTED:
        return FIXTURES / request.param
    make(folder := tmp_path_factory.mktemp("made"))
    return folder


@pytest.fixture
def archive(original, folder):
    shutil.copytree(original, folder, dirs_exist_ok=True)
    return Archive(folder / "data")


@pytest.fixture
def later(archive):
    return SINCE_FORMAT_2 if archive.version > 1 else []


def listed():
    return [(c["vendor"], c["subject"], c["type"], c["severity"], c["status"]) for c in rows("changes")]


def test_it_verifies_and_lists_its_changes(archive, later):
    tracker("verify")
    assert listed() == CHANGES + later
    assert rows("replay") == []


def test_its_views_follow_from_its_runs(archive, later):
    for view in ("state", "changes"):
        shutil.rmtree(archive.root / view)
    tracker("verify", "--rebuild")
    assert listed() == CHANGES + later


def test_it_holds_every_kind_of_source_and_event(archive):
    runs = [run for _, run in archive.runs()]
    sources = [source for run in runs for source in run.sources]
    events = [event for run in runs for event in run.events]
    assert {source.kind for source in sources} == set(get_args(KindName))
    assert {type(event) for event in events} >= set(get_args(Event)) - ({Decided} if archive.version == 1 else set())
    assert {event.status for event in events if isinstance(event, Moved)} == set(get_args(Status))
    assert {seen.outcome for run in runs for seen in run.observations} == set(get_args(Outcome))
    for trait in ("pattern", "sitemap", "backfilled", "handed_in"):
        assert any(getattr(source, trait) for source in sources), trait
    for trait in ("retired", "routes", "rereads", "patches"):
        assert any(getattr(run, trait) for run in runs), trait
    assert any(run.parents[1:] for run in runs)
    assert any(change.aliases for change in archive.changes())
    assert any("base" in json.loads(file.read_bytes()) for file in archive.root.glob("snapshots/*/*.json"))
    assert any(archive.root.glob("evidence/*/*.rows.gz"))


def test_it_holds_what_its_format_added(archive):
    runs = b"".join(file.read_bytes() for file in archive.root.glob("runs/*/*/*.json"))
    held = [change.subject for change in archive.changes() if change.review]
    added = [b'"repeats"' in runs, b'"switches":[0' in runs, any(archive.root.glob("changes/*/*.jsonl.gz")), held]
    assert [bool(one) for one in added] == [archive.version > 1] * len(added)


def test_it_builds(archive):
    tracker("build")
    assert all(Path("site/changes", one.id, "index.html").exists() == one.public for one in archive.changes())
    assert "Driftmoor raised Pro from $12 to $15" in Path("site/feed.xml").read_text("utf-8")


def test_its_receipts_keep_alerts_from_going_twice(archive):
    now = archive.state().time
    assert [delivery["delivered"] for delivery in rows("notify", now=now)] == [0]
    shutil.rmtree(archive.root / "receipts")
    assert rows("notify", now=now)[0]["delivered"] > 0


def last_pages(archive):
    """Return each live page as its own evidence has it."""
    pages = {}
    for known in archive.state().sources.values():
        source, last = known.source, known.memory.last
        if last and not source.backfilled and (body := archive.evidence(source.vendor, last.evidence)):
            pages[source.url] = Resource((body.decode(),), last.content_type.partition(";")[0])
    return pages | {SITEMAP: Resource(("\n".join(pages),), "text/plain")}


def test_it_takes_one_more_crawl(archive, later, folder):
    with invented_web() as web:
        web.pages = last_pages(archive)
        web.pages[PRICING] = Resource((web.pages[PRICING].bodies[0].replace("$15", "$18"),))
        summary = crawl(folder, web.connect(load(folder)), archive.state().time + timedelta(days=1), everything=True)
    assert [seen.source for seen in summary.run.observations if seen.outcome != "read"] == [
        "cedar-supply/burr-coffee-grinder"
    ]
    settled = (*CHANGES[-1][:-1], "confirmed")
    assert listed() == [*CHANGES[:-1], settled, *later, ("driftmoor", "Pro", "price_increased", "major", "pending")]
    tracker("verify")


def test_it_survives_a_checkout_that_converts_line_ends(folder):
    shutil.copytree(FIXTURES, folder / "fixtures")
    for command in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=out/"]):
        subprocess.run(["git", "-c", "core.autocrlf=true", *command], check=True, capture_output=True)

    def files(root):
        return {file.relative_to(root): file.read_bytes() for file in root.rglob("*") if file.is_file()}

    for name in COMMITTED:
        assert files(folder / "out/fixtures" / name) == files(FIXTURES / name)
