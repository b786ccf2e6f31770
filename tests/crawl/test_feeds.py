"""Prices that alternate, feeds that collapse and files that stop short, over several runs."""

import pytest
from msgspec.structs import replace

from tests.command import rows
from tests.crawl.stories import Story, mug
from tracker import rules
from tracker.detect.compare import compare
from tracker.model.findings import Sides, Version
from tracker.model.kinds import KINDS
from tracker.model.reading import Options, Page
from tracker.model.value import canonical

UP, CUT, TEST = "price_increased", "price_decreased", "price_test"
PRICES = {  # twice a day; and what stays confirmed
    "run by run": ([100, 110] * 4, [TEST]),
    "by less than is told at once": ([100, 102] * 4, [TEST]),
    "day by day": ([100, 100, 102, 102] * 3, [TEST]),
    "a test that ends at the new price": ([100, 110] * 3 + [110] * 6, [UP, TEST]),
    "a sale that starts and ends": ([100, 80, 80, 100, 100], [CUT, UP]),
    "a sale every weekend": ([100] + ([80] * 4 + [100] * 10) * 2, [CUT, CUT, UP, UP]),
    "a weekly repricer": ([100] + [110] * 14 + [100] * 14 + [110], [CUT, UP, UP]),
    "a round of three prices": ([100, 110, 120] * 2, [CUT, UP, UP, UP, UP]),
    "an earlier move stands": ([110] + [100] * 12 + [110, 100] * 2, [CUT, TEST]),
}


@pytest.mark.parametrize("catalogue", [False, True])
@pytest.mark.parametrize(("prices", "news"), PRICES.values(), ids=PRICES)
def test_only_a_price_that_keeps_switching_is_a_test(folder, prices, news, catalogue):
    story = Story("offers", catalogue=catalogue).show(*({"offer": mug(price)} for price in prices)).check()
    assert [type for type, *_ in story.news()] == news
    assert story.news("pending") == []


def shop(price=100, stock="in_stock", size=40):
    return {str(n): mug(price, stock) for n in range(size)}


def test_a_sale_across_a_catalogue_leaves_nothing_for_each_offer(folder):
    story = Story("offers", catalogue=True).show(shop(), shop(80), shop())
    assert len(story.news()) == 80
    assert len(canonical(story.memory)) < 600
    assert all(len(canonical(run.patches)) < 200 for _, run in story.archive.runs())


def test_a_test_is_found_among_the_moves_of_a_sale(folder):
    pages = [shop(100 - 10 * run, size=5) | {"a": mug(110 if run % 2 else 100)} for run in range(5)]
    story = Story("offers", catalogue=True).show(*pages).check()
    assert [type for type, *_ in story.news()] == [CUT] * 20 + [TEST]
    assert list(story.memory.trails) == ["a\tprice"]


def stock(left=7, size=40):
    return {str(n): {"id": n, "left": left} for n in range(size)}


@pytest.mark.parametrize(
    ("kind", "whole", "broken", "told"),
    [
        ("offers", shop(), shop(size=2), [("offer_removed", 2, 3)] * 38),
        ("offers", shop(), shop(stock="out_of_stock"), [("out_of_stock", 2, 3)] * 40),
        ("records", stock(), stock(size=2), [("record_removed", 2, 3)] * 38),
        ("records", stock(), stock(left=0), [("record_changed", 2, 3)] * 40),
    ],
)
def test_the_loss_of_most_of_a_feed_is_told_only_if_it_lasts(folder, kind, whole, broken, told):
    story = Story(kind, catalogue=True).show(whole, broken, whole, *[broken] * 6)
    assert story.archive.changes() == []
    assert story.show(broken).check().news() == told


def test_a_product_may_run_out_in_every_size_at_once(folder):
    def sizes(stock):
        return {key: mug(100, stock) for key in ("offer", *(f"variant:{n}" for n in range(6)))}

    assert Story("offers").show(sizes("in_stock"), sizes("out_of_stock")).news() == [("out_of_stock", 0, 1)]


def test_diff_prints_a_doubted_list_as_held(folder):
    for name, size in (("old", 10), ("new", 2)):
        (folder / name).write_text("id\n" + "".join(f"{n}\n" for n in range(size)), "utf-8")
    found = rows("diff", "--kind", "records", "--key", "id", "old", "new")
    assert [row["review"] for row in found] == ["8 of 10 records are gone or emptied at once"] * 8


def unsized(text):
    """Serve a body that ends when the connection does."""

    def reply(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n" + text.encode())

    return reply


TABLE = "id,title,price\na,Mug,5\nb,Jug,1004"
SHORTER, OTHER = TABLE[:-2], TABLE.replace("1004", "1200")
ENDINGS = {  # the files; and the new prices that are told
    "cut in its last cell": ([unsized(TABLE + "\n"), unsized(SHORTER), unsized(SHORTER), unsized(TABLE + "\n")], []),
    "cut where the price had changed": ([unsized(TABLE + "\n"), unsized(OTHER[:-1]), unsized(OTHER + "\n")], ["1200"]),
    "cut at the first reading": (
        [unsized(SHORTER), *[unsized(TABLE + "\nc,Pan,9\n")] * 2],
        [],
    ),
    "never a final line break": ([unsized(TABLE), unsized(OTHER), unsized(OTHER)], ["1200"]),
    "shorter, with its length": ([TABLE, SHORTER, SHORTER], ["10"]),
    "shorter, with a line break": ([unsized(TABLE + "\n"), *[unsized(SHORTER + "\n")] * 2], ["10"]),
    "shorter for three days": ([unsized(TABLE), *[unsized(SHORTER)] * 7], ["10"]),
}


@pytest.mark.parametrize("kind", ["records", "offers"])
@pytest.mark.parametrize(("files", "told"), ENDINGS.values(), ids=ENDINGS)
def test_a_file_that_stops_short_is_no_change(market, kind, files, told):
    market.watch(kind, **{"key": "id"} if kind == "records" else {"currency": "USD"})
    market.crawl(*files)
    confirmed = [change["new"] for change in market.changes() if change["status"] == "confirmed"]
    assert [new.get("price") or new["amount"] for new in confirmed] == told
    market.check()


@pytest.mark.parametrize("kind", ["records", "offers"])
@pytest.mark.parametrize(
    "table",
    [
        "id,title,price,sale_price\na,Mug,5.00 USD,\nb,Jug,1204.55 USD,1004.55 USD\n",
        'id,price,title\na,5 USD,Mug\nb,9 USD,"Jug, 1 l\nor 2 l,\nin blue"\n',
        "title;price;id\nMug;5;a1\nJug;1004,50;b204\n",
    ],
)
def test_wherever_its_last_row_is_cut_nothing_is_told(kind, table):
    options, body = Options(key=("id",), currency="USD"), table.encode()
    whole = Version(rules.read(kind, Page(body), options).content, None)
    for at in range(table.index("\n", table.index("Mug")) + 2, len(body)):
        cut = rules.read(kind, Page(body[:at], open_ended=not body[:at].endswith(b"\n")), options)
        sides = Sides.between(whole, Version(cut.content, None), KINDS[kind].policy)
        found = compare(kind, replace(sides, open_rows=("", cut.open_row), new_complete=cut.complete))
        assert cut.refusal or found.doubt or not found.findings, body[:at]
