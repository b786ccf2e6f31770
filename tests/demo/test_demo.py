"""The demo's story is also a test of the whole pipeline: every planted change is reported, and nothing else."""

import socket
from contextlib import chdir
from datetime import UTC, datetime
from pathlib import Path

import feedparser
import pytest

from tests.command import rows, tracker
from tracker.demo.cast import VENDORS
from tracker.demo.market import play
from tracker.demo.run import MARK, NOTICE, claim
from tracker.demo.story import STORY, TODAY
from tracker.model.text import slug

NOW = datetime(2027, 3, 1, 6, 17, tzinfo=UTC)
ELSEWHERE = {"HTTP_PROXY": "http://127.0.0.1:not-a-port", "GITHUB_REPOSITORY": "owner/real-archive"}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The folder in which the demo ran, what it printed, and the names that it had the system look up."""
    folder, names, real = tmp_path_factory.mktemp("demo"), set(), socket.getaddrinfo

    def look_up(host, *args, **options):
        names.add(host)
        return real("127.0.0.1", *args, **options)

    with chdir(folder), pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket, "getaddrinfo", look_up)
        for name, value in ELSEWHERE.items():
            patch.setenv(name, value)
        output = tracker("demo", now=NOW).stdout
    return folder, output, names


@pytest.fixture
def demo(made, monkeypatch):
    monkeypatch.chdir(made[0] / "demo")


def day_of(change):
    return TODAY - (NOW - datetime.fromisoformat(change["first_seen"])).days


def subject_after(beat):
    """A renamed plan is reported under its new name."""
    if beat.subject is None:
        return "Notice"
    before, after = (
        [thing.name for vendor in play(VENDORS, beats) if vendor.name == beat.vendor for thing in vendor.things]
        for beats in (in_order(beat.day - 1), in_order(beat.day))
    )
    return after[before.index(beat.subject)]


def in_order(last_day):
    return sorted((beat for beat in STORY if beat.day <= last_day), key=lambda beat: beat.day)


def test_the_changes_are_exactly_those_that_the_story_planted(demo):
    planted = [(b.day, slug(b.vendor), subject_after(b), b.news, b.status) for b in STORY if b.news]
    found = [(day_of(c), c["vendor"], c["subject"], c["type"], c["status"]) for c in rows("changes")]
    assert sorted(found) == sorted(planted)


def test_every_beat_alters_something():
    vendors = list(VENDORS)
    for beat in in_order(TODAY):
        before, vendors = vendors, play(vendors, [beat])
        assert vendors != before, beat


def test_only_changes_of_rights_are_critical(demo):
    severities = {change["vendor"]: change["severity"] for change in rows("changes") if change["kind"] == "terms"}
    assert severities == {"driftmoor": "minor"} | dict.fromkeys(("chartmole", "postmarten", "taskwren"), "critical")


@pytest.mark.parametrize(
    "words",
    ["price per GB rose", "to a dearer plan", "withdrew its free plan", "annual discount shrank", "from 3 to 5 seats"],
)
def test_each_hidden_rise_is_named(demo, words):
    assert sum(words in change["summary"] for change in rows("changes")) == 1


def test_the_archive_verifies_and_replays(demo):
    tracker("verify")
    assert rows("replay") == rows("replay", "--reread") == []


def test_every_page_says_that_it_is_invented(demo):
    pages = list(Path("site").rglob("*.html"))
    assert len(pages) > 100
    assert [page for page in pages if NOTICE not in page.read_text("utf-8")] == []


def test_the_feed_tells_a_sale_once_and_a_flash_sale_never(demo):
    feed = feedparser.parse(Path("site/feed.xml").read_bytes())
    assert "demo" in feed.feed.title
    titles = [entry.title for entry in feedparser.parse(Path("site/vendors/birch-home/feed.xml").read_bytes()).entries]
    assert [title for title in titles if " cut " in title] == ["Birch Home cut 6 prices by 15% to 25%"]
    assert "to $9" not in Path("site/vendors/planwick/feed.xml").read_text("utf-8")


def test_an_edit_of_a_table_is_one_entry(demo):
    feed = feedparser.parse(Path("site/vendors/quillowl/feed.xml").read_bytes())
    assert feed.entries[0].title == "Quillowl raised 4 rates by 10% to 25%"


def test_one_change_is_held_and_one_was_approved(demo):
    assert [change["vendor"] for change in rows("review")] == ["stackheron"]
    assert "is being checked" in Path("site/vendors/stackheron/index.html").read_text("utf-8")
    assert [page for page in Path("site").rglob("*.*ml") if "$600" in page.read_text("utf-8")] == []
    assert "also told by email" in Path("site/atom.xml").read_text("utf-8")


def test_the_shops_meet_on_one_product_page(demo):
    pages = (page.read_text("utf-8") for page in Path("site/products").glob("*/index.html"))
    [kettle] = [page for page in pages if "<title>Copper Kettle" in page]
    assert all(shop in kettle for shop in ("Alder Kitchen", "Birch Home", "Cedar Supply"))


def test_it_keeps_to_its_folder_and_to_this_computer(made):
    folder, output, names = made
    assert [path.name for path in folder.iterdir()] == ["demo"]
    assert output.endswith(" serve demo\n")
    assert names <= {"127.0.0.1"}
    assert not any("real-archive" in page.read_text("utf-8") for page in folder.rglob("*.html"))


@pytest.mark.parametrize("name", ["demo", "demo/notes.txt"])
def test_it_replaces_nothing_that_it_did_not_make(folder, name):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    assert "the demo did not make it" in tracker("demo", status=2).stderr
    assert (folder / name).read_text() == "mine"


def test_an_earlier_demo_is_emptied(folder):
    claim(folder / "demo")
    (folder / "demo/data/runs").mkdir(parents=True)
    (folder / "demo/vendors.yaml").touch()
    claim(folder / "demo")
    assert [path.name for path in (folder / "demo").iterdir()] == [MARK]
