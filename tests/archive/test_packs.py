"""A run with too many changes for a folder keeps them in one pack, which is as good as their files."""

import contextlib
import gzip
import json
import shutil
from pathlib import Path

import pytest

from tests.archive.test_deltas import tsv
from tests.archive.test_merges import commit, git
from tests.command import rows, tracker
from tests.market import Market, write_settings
from tracker.archive import change_files

COUNT = 6


@pytest.fixture
def reprice(web, folder, monkeypatch):
    monkeypatch.setattr(change_files, "MOST_FILES", COUNT - 2)
    write_settings([{"name": "Shop", "offers": web.url("/feed")}])
    runs = iter(range(100))

    def crawl(*prices):
        for price in prices:
            web.pages["/feed"] = tsv(dict.fromkeys(range(COUNT), price))
            tracker("crawl", "--all", now=Market.time(next(runs)))

    return crawl


def stored(pattern):
    return sorted(Path("data/changes/shop").glob(pattern))


def statuses():
    return sorted(change["status"] for change in rows("changes"))


def test_a_pack_is_its_ids_and_then_its_changes(reprice):
    reprice(100, 80)
    [pack] = stored("*")
    ids, *changes = map(json.loads, gzip.decompress(pack.read_bytes()).splitlines())
    assert ids == [change["id"] for change in changes]
    assert sorted(ids) == sorted(change["id"] for change in rows("changes"))
    tracker("verify")


def test_later_packs_and_files_take_the_place_of_earlier_ones(reprice):
    reprice(100, 99)
    assert statuses() == ["pending"] * COUNT
    reprice(99)
    tracker("retract", rows("changes")[0]["id"][:8], "--reason", "A slip", now=Market.time(9))
    assert (len(stored("*.gz")), len(stored("*.json"))) == (2, 1)
    changes = rows("changes")
    assert statuses() == ["confirmed"] * (COUNT - 1) + ["retracted"]
    tracker("verify")

    stored("*.json")[0].unlink()
    assert stored("*.gz")[-1].name in tracker("verify", status=1).stdout
    assert rows("changes") == changes
    tracker("verify", "--rebuild")
    assert (len(stored("*.gz")), len(stored("*.json")), rows("changes")) == (1, 1, changes)


def test_a_price_test_is_found_among_packed_changes(reprice):
    reprice(100, 80, 100, 80)
    assert {(change["type"], change["status"]) for change in rows("changes")} == {
        ("price_decreased", "reverted"),
        ("price_increased", "reverted"),
        ("price_test", "confirmed"),
    }
    tracker("verify")
    assert rows("replay") == []


def reworded(data):
    return gzip.compress(gzip.decompress(data).replace(b"to $99", b"to $11"))


@pytest.mark.parametrize("fault", [reworded, lambda data: data[:-30], lambda data: b""])
def test_a_damaged_pack_is_named_and_never_passed_on(reprice, fault):
    reprice(100, 99)
    [pack] = stored("*")
    pack.write_bytes(fault(pack.read_bytes()))
    assert pack.name in tracker("verify", status=1).stdout
    assert all("to $99" in change["summary"] for change in rows("changes"))
    reprice(99)
    assert all("to $99" in change["summary"] for change in rows("changes"))
    assert statuses() == ["confirmed"] * COUNT


def test_clones_that_both_packed_merge_without_a_conflict(reprice, folder, tmp_path_factory):
    git("init", "-b", "main")
    reprice(100, 80)
    commit()
    shutil.copytree(folder, clone := tmp_path_factory.mktemp("clone"), dirs_exist_ok=True)
    for place in (folder, clone):
        with contextlib.chdir(place):
            reprice(60)
            tracker("verify", "--rebuild")
            commit()
    git("pull", "--no-rebase", "--no-edit", clone, "main")
    reprice(60)
    assert statuses() == ["confirmed"] * 2 * COUNT
    tracker("verify")
