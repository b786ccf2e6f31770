"""A large source that changes a little adds a little."""

import json
from pathlib import Path

import pytest

from tests.command import rows, tracker
from tests.market import Market, write_settings
from tracker.archive import evidence, snapshots
from tracker.archive.store import Archive
from tracker.model.snapshot import Snapshot

COUNT = 3000


def xml(prices):
    items = "".join(
        f"<item><g:id>k{n}</g:id><title>Kettle {n * 7919:x}</title><link>https://shop.example/{n}</link>"
        f"<g:price>{price} USD</g:price><g:availability>in_stock</g:availability></item>"
        for n, price in prices.items()
    )
    return f'<?xml version="1.0"?><rss xmlns:g="http://base.google.com/ns/1.0"><channel>{items}</channel></rss>'


def tsv(prices):
    lines = (f"k{n}\tKettle {n * 7919:x}\thttps://shop.example/{n}\t{price} USD\n" for n, price in prices.items())
    return "id\ttitle\tlink\tprice\n" + "".join(lines)


def sizes():
    return {path: path.stat().st_size for path in Path("data").rglob("*") if path.is_file()}


@pytest.mark.parametrize("spell", [xml, tsv])
def test_ten_moved_offers_add_kilobytes_and_the_whole_can_still_be_checked(web, folder, spell):
    write_settings([{"name": "Shop", "offers": web.url("/feed")}])
    prices = dict.fromkeys(range(COUNT), 100)
    for run in range(3):
        before = sizes()
        prices |= dict.fromkeys(range(run, COUNT, 300), 80 if run else 100)
        web.pages["/feed"] = spell(prices)
        [seen] = rows("crawl", "--all", now=Market.time(run))
    added = {path: size for path, size in sizes().items() if path not in before}
    assert sum(size for path, size in added.items() if path.parts[1] in ("snapshots", "evidence")) < 4000
    assert sum(added.values()) < 45_000  # of which the ten quotes are 13,000
    assert web.hits("/feed") == 3
    assert Archive(Path("data")).evidence("shop", seen["sighting"]["evidence"]) == spell(prices).encode()
    assert [change["status"] for change in rows("changes")] == ["confirmed"] * 20
    tracker("verify")
    assert rows("replay", "--reread") == []

    [delta] = (path for path in added if path.parts[1] == "snapshots")
    delta.write_bytes(delta.read_bytes().replace(b'"80"', b'"70"'))
    assert delta.name in tracker("verify", status=1).stdout


def test_a_snapshot_is_stored_whole_again_once_its_deltas_outweigh_it(tmp_path):
    base, whole = None, []
    for version in range(8):
        data = snapshots.encode(
            Snapshot({f"k{n}": {"text": "x" * 100, "v": version * (n % 3 == 0)} for n in range(1500)})
        )
        path = tmp_path / f"{snapshots.sha256(data)}.json"
        snapshots.write(path, data, base)
        assert snapshots.read(path) == data
        base = path
        whole.append("items" in json.loads(path.read_bytes()))
    assert whole == [True, False, False, True, False, False, True, False]


def test_evidence_that_is_mostly_new_is_stored_whole(tmp_path):
    base = None
    for version in range(2):
        body = tsv(dict.fromkeys(range(COUNT), 100 + version)).encode()
        evidence.write(path := tmp_path / f"{evidence.sha256(body)}.gz", body, None, base)
        assert evidence.read(path) == body
        base = path
