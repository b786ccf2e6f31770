import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.command import rows, tracker
from tests.web import Reply
from tracker import track
from tracker.archive.identity import identify
from tracker.archive.store import Archive
from tracker.config.load import load
from tracker.crawl.record import Recorder
from tracker.health import growth as module
from tracker.health.growth import growth
from tracker.health.report import health
from tracker.model.reading import Page

START = datetime(2027, 3, 1, tzinfo=UTC)
BROKEN = "<html>Sign in</html>"


def day(number):
    return START + timedelta(days=number)


def stock(size=3, price=5):
    return json.dumps([{"id": n, "price": price} for n in range(size)])


class World:
    """Vendors a, b and c, each with records that are due daily."""

    def __init__(self, folder):
        self.folder, self.archive = folder, Archive(folder / "data")
        self.list("abc")

    def list(self, names, every="24h"):
        vendors = [{"name": name, "records": {"url": f"https://{name}.example/", "key": "id"}} for name in names]
        (self.folder / "vendors.yaml").write_text(json.dumps({"crawl": {"every": every}, "vendors": vendors}))
        self.settings = load(self.folder)

    def see(self, *days, **bodies):
        for number in days:
            with Recorder(self.archive, day(number), "crawl") as recorder:
                for entry in identify(self.settings, recorder.state):
                    page = Page(bodies.get(entry.vendor.id, stock()).encode(), entry.source.url)
                    recorder.add_page(entry.source, page, entry.settings.options)

    def health(self, number):
        return health(self.archive, self.settings, day(number))

    def concerns(self, number):
        return [(concern.code, concern.source) for concern in self.health(number).concerns]


@pytest.fixture
def world(folder):
    return World(folder)


def test_a_quiet_market_and_a_stopped_crawler_look_different(world):
    world.see(0, 1.2, 2, 3)
    assert {(row.condition, row.made, row.due, row.gaps) for row in world.health(4.2).sources} == {("ok", 4, 4, ())}
    assert "no news means that nothing changed" in tracker("status", now=day(4.2)).output
    assert {(row.condition, row.made, row.due) for row in world.health(10).sources} == {("overdue", 4, 10)}
    assert world.concerns(10) == [("stalled", None)]
    assert "no news means" not in tracker("status", now=day(10)).output


def test_failures_leave_a_gap_and_name_their_cause(world):
    world.see(0)
    world.see(1, 2, 3, a=BROKEN)
    failing = world.health(3).sources[0]
    assert (failing.condition, failing.failures, failing.last_read) == ("failing", 3, day(0))
    assert (failing.made, failing.due) == (1, 4)
    assert "web page" in failing.cause
    assert "tracker extract" in failing.remedy
    assert world.concerns(3) == []
    world.see(4)
    mended = world.health(4).sources[0]
    assert (mended.condition, mended.made, mended.due, mended.gaps) == ("ok", 2, 5, ((day(0), day(4)),))


def test_a_source_that_never_read_has_made_nothing_of_what_was_due(world):
    world.see(0, a=BROKEN)
    assert [(row.made, row.due) for row in world.health(0).sources] == [(0, 1), (1, 1), (1, 1)]


def test_a_new_interval_does_not_rewrite_what_was_due(world):
    world.see(0, 1)
    world.list("abc", every="6h")
    world.see(2, 2.25)
    assert {(row.made, row.due) for row in world.health(2.25).sources} == {(4, 4)}


def test_nothing_is_due_of_a_source_taken_off_the_list(world):
    world.see(0)
    world.list("bcd")
    found = {row.source.vendor: (row.condition, row.due) for row in world.health(5).sources}
    assert found == {"a": ("retired", 1), "b": ("overdue", 5), "c": ("overdue", 5), "d": ("overdue", 0)}


def test_the_time_off_the_list_is_no_gap(world):
    world.see(0)
    with Recorder(world.archive, day(1), "crawl") as recorder:
        recorder.retired = ("a/records",)
        entry = identify(world.settings, recorder.state)[1]
        recorder.add_page(entry.source, Page(stock().encode()), entry.settings.options)
    world.see(9)
    assert [(row.made, row.due) for row in world.health(9).sources] == [(2, 2), (3, 10), (2, 10)]


def test_a_reader_that_fails_on_several_sources_is_a_concern(world):
    world.see(0, 1, 2)
    world.see(3, 4, a=BROKEN, b=BROKEN)
    [concern] = world.health(4).concerns
    assert concern.text == "the records reader now reads 33% of its pages, down from 100%"


def test_a_snapshot_that_never_settles_is_a_concern_and_a_busy_one_is_not(world):
    for number in range(6):
        world.see(number, a=stock(3 - number % 2), b=stock(price=number))
    assert world.concerns(5) == [("unsettled", "a/records")]


@pytest.mark.parametrize("pace", [1, 7])
def test_a_source_that_used_to_move_is_a_concern_after_two_still_weeks_until_that_is_usual(world, pace):
    for number in range(6):
        world.see(number * pace, a=stock(price=number))
    for days, found in ((13, []), (14, [("still", "a/records")]), (90, [])):
        world.see(5 * pace + days, a=stock(price=5))
        assert world.concerns(5 * pace + days) == found


@pytest.mark.parametrize(
    "prices",
    [{0: 1, 5: 2, 15: 3, 25: 4}, {number: number % 2 for number in range(9)}, {n / 10: n for n in range(8)}],
    ids=["three edits in a month", "a price test", "one busy day"],
)
def test_an_ordinary_page_may_rest(world, prices):
    for number, price in prices.items():
        world.see(number, a=stock(price=price))
    world.see(45, a=stock(price=price))
    assert world.concerns(45) == []


def test_records_that_a_program_hands_in_are_never_retired_or_late(folder):
    for number in (0, 9):
        track([{"id": 1}], name="Mine", key="id", now=day(number))
    row = rows("status", now=day(30))[0]
    assert (row["condition"], row["made"], row["due"], row["gaps"]) == ("ok", 2, 2, [])
    assert "no news means" not in tracker("status", now=day(30)).output
    track([], name="Mine", key="id", now=day(31))
    assert "the list is empty" in tracker("status", now=day(31), status=1).output


@pytest.mark.parametrize(("left", "source"), [({"a": 12}, "a/records"), ({"a": 18, "b": 18, "c": 18}, None)])
def test_a_spike_of_removals_is_a_concern_for_a_while(world, left, source):
    world.see(0, **dict.fromkeys(left, stock(20)))
    after = {name: stock(size) for name, size in left.items()}
    world.see(1, 2, **after)
    assert world.concerns(2) == [("removal_spike", source)]
    assert world.health(2).lag == timedelta(days=1)
    world.see(6, **after)
    assert world.concerns(6) == []


def test_growth_leaves_out_the_baseline(world):
    world.see(0, a=stock(2000))
    assert growth(world.archive).per_day is None
    world.see(1, 2, a=stock(2000))
    later_runs = sorted(world.archive.root.glob("runs/*/*/*.json"))[1:]
    found = growth(world.archive)
    assert found.per_day == round(sum(path.stat().st_size for path in later_runs) / 2)
    assert found.projections[0].days == (10**9 - found.size) // found.per_day


def test_a_crowded_folder_is_named_before_it_reaches_the_limit(world, monkeypatch):
    monkeypatch.setattr(module, "FOLDER_LIMIT", 5)
    world.see(0, 1, 2, 3)
    [warning] = growth(world.archive).warnings
    assert "03 has 4 files" in warning


def test_status_tells_a_vendor_that_opted_out_from_one_that_fails(folder, web):
    web.pages = {"/robots.txt": Reply("User-agent: *\nDisallow: /b", headers={"Content-Type": "text/plain"})}
    vendors = [{"name": name, "pricing": web.url(f"/{name}")} for name in "ab"]
    crawl = {"allow_private": True, "delay": 0, "retries": 0}
    (folder / "vendors.yaml").write_text(json.dumps({"crawl": crawl, "vendors": vendors}))
    assert "2 not crawled yet" in tracker("status").output
    tracker("crawl", now=day(0), status=1)
    first, second, archive = rows("status", now=day(0))
    assert (first["condition"], first["remedy"]) == ("failing", "check the URL")
    assert (second["condition"], archive["runs"]) == ("opted_out", 1)
    assert "robots.txt" in second["cause"]
