import io
import random
import struct
import sys
import zlib
from decimal import Decimal

import pytest
from PIL import Image

from tests.command import rows, tracker
from tests.match.shops import offer
from tests.web import Reply
from tracker.health.report import health
from tracker.match.images import image_hash, same_image
from tracker.match.listings import traits_of
from tracker.products import matching, rematching
from tracker.products.compare import price_gaps

KETTLE, LAMP = "Orla Steel Kettle KT-2000", "Brenna Desk Lamp"
VAGUE = ("Fjord Solid Oak Side Table with Drawer and Shelf", "Fjord Oak Side Table, Round, Oiled")
A, B, C = "alder/feed/1", "birch/feed/1", "cedar/feed/1"


def concerns(shops):
    return {concern.code: concern.text for concern in health(shops.archive, shops.settings, shops.now).concerns}


def register(shops):
    return {path.name: path.read_bytes() for path in (shops.folder / "data/products").iterdir()}


def picture(seed, size=300, format="PNG"):
    noise = Image.frombytes("RGB", (6, 6), random.Random(seed).randbytes(108))
    noise.resize((size, size), Image.Resampling.BICUBIC).save(data := io.BytesIO(), format)
    return data.getvalue()


def test_a_product_keeps_its_id_as_shops_come_and_go(shops):
    shops.stock("birch", offer(KETTLE, 40), offer(LAMP, 20))
    shops.crawl()
    [id] = [id for id, offers in shops.groups().items() if offers == [B]]
    shops.stock("alder", offer("Orla KT2000 Kettle", 38))
    shops.crawl()
    assert shops.groups()[id] == [A, B]
    shops.stock("birch", offer(LAMP, 20, id=2))
    shops.crawl()
    shops.crawl()
    assert shops.groups()[id] == [A]
    del shops.vendors["alder"]
    shops.stock("cedar", offer(KETTLE, 41))
    shops.crawl()
    assert shops.groups()[id] == [A, C]
    assert "product_churn" not in concerns(shops)
    tracker("verify")


def test_a_quiet_crawl_rewrites_nothing_and_a_new_price_only_the_status(shops):
    shops.stock("alder", offer(KETTLE, 40))
    shops.stock("birch", offer(KETTLE, 42))
    shops.crawl()
    before = register(shops)
    shops.crawl()
    assert register(shops) == before
    shops.stock("birch", offer(KETTLE, 35))
    shops.crawl()
    assert [name for name, data in register(shops).items() if data != before[name]] == ["status.json"]


def test_an_offer_that_leaves_its_product_shows_as_churn(shops):
    shops.stock("alder", offer(f"{KETTLE} Red", 40))
    shops.stock("birch", offer(f"{KETTLE} Red", 42))
    shops.crawl()
    shops.stock("birch", offer(f"{KETTLE} Blue", 42))
    shops.crawl()
    assert concerns(shops)["product_churn"].startswith("1 of 2 offers moved")
    shops.crawl(days=8)
    assert "product_churn" not in concerns(shops)


def test_the_operator_settles_the_review_list_and_can_take_it_back(shops):
    shops.stock("alder", offer(VAGUE[0], 90))
    shops.stock("birch", offer(VAGUE[1], 95))
    shops.crawl()
    assert [(row["a"], row["b"]) for row in rows("match")] == [(A, B)]
    [line] = [line for line in tracker("match").stdout.splitlines() if line.startswith("  - ")]
    for verdict, products in (("same", 1), ("different", 2), ("same", 1)):
        (shops.folder / "matches.yaml").write_text(f"{verdict}:\n{line}\n", "utf-8")
        assert (len(shops.products()), rows("match")) == (products, [])
        shops.crawl()
    (shops.folder / "matches.yaml").unlink()
    shops.crawl()
    assert len(shops.products()) == 2
    assert "product_churn" not in concerns(shops)


def test_decisions_win_over_a_gtin_and_over_a_colour(shops):
    shops.stock("alder", offer(KETTLE, 40, gtin="036000291452"), offer("Mug Red", 5))
    shops.stock("birch", offer(KETTLE, 42, gtin="036000291452"), offer("Mug Blue", 5))
    shops.decide(same=[{"name": "Any mug", "offers": ["alder/feed/2", "https://birch.example/2"]}], alone=[A])
    shops.crawl()
    assert sorted((p.name, p.shops) for p in shops.products()) == [("Any mug", 2), (KETTLE, 1), (KETTLE, 1)]


@pytest.mark.parametrize(
    ("decisions", "told"),
    [({"same": [[A, "birch/feed/9"]]}, "no offer has"), ({"same": [[A, B]], "alone": [A]}, "both joins and parts")],
)
def test_a_decision_that_cannot_be_followed_shows_in_health(shops, decisions, told):
    shops.stock("alder", offer(KETTLE, 40))
    shops.stock("birch", offer(LAMP, 42))
    shops.decide(**decisions)
    shops.crawl()
    assert told in concerns(shops)["decision_unused"]


@pytest.mark.parametrize("text", ["same:\n  - one\n  - other\n", "\nsme: []\n", "same:\n  - [one, other\n"])
def test_a_mistake_in_the_decisions_names_its_line(folder, text):
    (folder / "vendors.yaml").write_text("vendors: []\n", "utf-8")
    (folder / "matches.yaml").write_text(text, "utf-8")
    assert "matches.yaml, line " in tracker("check", status=2).stderr


@pytest.mark.parametrize(("seed", "products"), [(1, 1), (2, 2)])
def test_the_same_picture_settles_a_doubtful_pair_and_is_fetched_once(shops, web, seed, products):
    web.pages |= {"/a.png": Reply(picture(1)), "/b.jpg": Reply(picture(seed, 500, "JPEG"))}
    shops.stock("alder", offer(VAGUE[0], 90, image_link=web.url("/a.png")))
    shops.stock("birch", offer(VAGUE[1], 95, image_link=web.url("/b.jpg")))
    shops.crawl()
    assert len(shops.products()) == products
    shops.stock("cedar", offer(LAMP, 20))
    shops.crawl()
    assert (len(shops.products()), web.hits("/a.png")) == (products + 1, 1)


def claiming(width, height):
    header = b"IHDR" + struct.pack(">II", width, height) + (png := picture(1))[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


def test_a_damaged_blank_or_huge_image_has_no_hash():
    Image.new("RGB", (50, 50), "white").save(blank := io.BytesIO(), "PNG")
    Image.new("1", (6000, 6000)).save(huge := io.BytesIO(), "PNG")
    images = [b"<html>", picture(1)[:900], blank.getvalue(), huge.getvalue(), claiming(90_000, 90_000)]
    assert [image_hash(image) for image in images] == [""] * 5
    assert not same_image("", "")


def test_a_run_without_the_extra_undoes_no_match(shops, monkeypatch):
    shops.stock("alder", offer(KETTLE, 40))
    shops.stock("birch", offer(KETTLE, 42))
    shops.crawl()
    monkeypatch.setitem(sys.modules, "sparse_dot_topn", None)
    shops.stock("cedar", offer(KETTLE, 41))
    shops.crawl()
    assert sorted(shops.groups().values()) == [[A, B], [C]]
    assert "[match]" in concerns(shops)["titles_not_compared"]


def test_a_damaged_status_is_mended_and_damaged_ids_are_named(shops):
    shops.stock("alder", offer(KETTLE, 40))
    shops.crawl()
    before = register(shops)
    (shops.folder / "data/products/status.json").write_text("{", "utf-8")
    shops.crawl()
    assert register(shops) == before
    [ids] = (shops.folder / "data/products").glob("*.jsonl")
    ids.write_bytes(ids.read_bytes()[:20])
    assert ids.name in tracker("match", status=1).stderr


def test_offers_are_ordered_by_total_and_unknown_shipping_is_not_free(shops):
    shops.stock("gone", offer(KETTLE, 10, shipping=":::0 USD"))
    shops.crawl()
    del shops.vendors["gone"]
    shops.stock("sold", offer(KETTLE, 20, shipping=":::0 USD", availability="out_of_stock"))
    shops.stock("euro", offer(KETTLE, "30 EUR", shipping=":::0 EUR"))
    shops.stock("unknown", offer(KETTLE, 39))
    shops.stock("posted", offer(KETTLE, 38, shipping=":::5 USD"))
    shops.stock("free", offer(KETTLE, 41, shipping=":::0 USD"))
    shops.crawl()
    [product] = shops.products()
    assert [one.shop for one in product.offers] == ["free", "posted", "unknown", "euro", "gone", "sold"]
    assert (product.lowest, product.currency) == (38, "USD")


@pytest.mark.parametrize(
    ("rival", "gap"),
    [
        (offer(KETTLE, 36, shipping=":::1 USD"), Decimal(5)),
        (offer(KETTLE, 36), Decimal(4)),
        (offer(KETTLE, 45), Decimal(-5)),
        (offer(KETTLE, "36 EUR"), None),
        (offer(KETTLE, 36, availability="out_of_stock"), None),
    ],
)
def test_the_gap_to_the_cheapest_rival_compares_like_with_like(shops, rival, gap):
    shops.stock("alder", offer(KETTLE, 40, shipping=":::2 USD"), mine=True)
    shops.stock("birch", rival, offer(LAMP, 20))
    shops.crawl()
    assert [one.gap for one in price_gaps(shops.archive, shops.settings, shops.now)] == [gap]


@pytest.mark.parametrize("harm", ["edit", "delete", "cut", "forge"])
def test_verify_finds_harm_to_the_ids_but_not_an_interrupted_matching(shops, harm):
    shops.stock("alder", offer(KETTLE, 40))
    shops.crawl()
    [ids] = (shops.folder / "data/products").glob("*.jsonl")
    data = ids.read_bytes()
    harmed = {"edit": data.replace(b"feed/1", b"feed/2"), "cut": data[:20], "forge": data.replace(b"alder", b"elm")}
    ids.write_bytes(harmed[harm]) if harm in harmed else ids.unlink()
    assert "products" in tracker("verify", status=1).output
    ids.write_bytes(data)
    ids.with_name("status.json").unlink()
    tracker("verify")


def test_in_a_large_archive_only_what_surrounds_a_changed_offer_is_matched_again(shops, monkeypatch):
    def stock(shop, titles):
        shops.stock(shop, *(offer(title, 40, id=id, link="") for id, title in titles.items()))

    def outcome():
        return shops.groups(), sorted((row["a"], row["b"]) for row in rows("match"))

    alder = {n: f"Orla Kettle KT-{1000 + 7 * n}" for n in range(300)} | {"table": VAGUE[0], "lamp": LAMP}
    birch = {n: f"Orla KT{1000 + 7 * n} Steel Kettle" for n in range(150, 450)} | {"mug": "Mug"}
    shops.decide(same=[{"name": "Mine", "offers": ["alder/feed/0", "birch/feed/mug"]}])
    stock("alder", alder)
    stock("birch", birch)
    shops.crawl()
    read = []
    monkeypatch.setattr(matching, "traits_of", lambda listing: read.append(listing) or traits_of(listing))
    monkeypatch.setattr(rematching, "MANY", 100)
    monkeypatch.setattr(rematching, "SAMPLE", 30)
    del birch[150]
    stock("birch", birch | {5: "Orla KT1035 Steel Kettle", 170: LAMP, "table": VAGUE[1]})
    shops.crawl()
    shops.crawl()
    assert 0 < len(read) < 300
    groups, review = partial = outcome()
    for pair in (["alder/feed/5", "birch/feed/5"], ["alder/feed/lamp", "birch/feed/170"], ["alder/feed/150"]):
        assert pair in groups.values()
    assert "Mine" in {product.name for product in shops.products()}
    assert ("alder/feed/table", "birch/feed/table") in review
    (shops.folder / "data/products/status.json").unlink()
    shops.crawl()
    assert len(read) > 600
    assert outcome() == partial
