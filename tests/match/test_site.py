import csv
import json
from decimal import Decimal
from mimetypes import guess_type
from shutil import which

import feedparser
import jsonschema
import pytest
from axe_playwright_python.sync_playwright import Axe
from lxml import html
from playwright.sync_api import expect, sync_playwright

from tests.command import tracker
from tests.match.shops import offer
from tests.web import Reply
from tracker.archive import snapshots
from tracker.publish.build import build
from tracker.publish.products import directory
from tracker.publish.products.directory import affiliate_url

KETTLE, LAMP = "Orla Steel Kettle KT-2000", "Brenna Desk Lamp"


class Built:
    def __init__(self, shops):
        self.root = build(shops.folder, shops.settings).folder
        self.ids = {product.name: product.id for product in shops.products()}

    def page(self, path):
        return html.fromstring((self.root / path / "index.html").read_text("utf-8"))

    def product(self, name):
        return self.page(f"products/{self.ids[name]}")

    def json(self, path):
        return json.loads((self.root / "api/v1" / path).read_bytes())

    def record(self, name):
        return self.json(f"products/{self.ids[name]}.json")

    def files(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}


def texts(page, selector):
    return [" ".join(element.text_content().split()) for element in page.cssselect(selector)]


def test_an_archive_without_offers_shows_no_products(shops):
    shops.crawl()
    site = Built(shops)
    assert not (site.root / "products").exists()
    assert "Products" not in texts(site.page(""), "nav a")


def test_a_product_page_orders_marks_and_discloses(shops):
    shops.stock("alder", offer(KETTLE, 39), affiliate="https://links.example/go?to={url}")
    shops.stock("birch", offer(KETTLE, 38, shipping=":::5 USD"))
    shops.stock("cedar", offer(KETTLE, 20, availability="out_of_stock"))
    shops.crawl()
    site = Built(shops)
    page = site.product(KETTLE)
    assert texts(page, ".offers td:last-child")[:2] == ["$43 with $5 shipping", "$39 + unknown shipping"]
    assert texts(page, ".offers .tag") == ["Affiliate link", "Out of stock"]
    [link] = page.cssselect("a[rel~=sponsored]")
    assert link.get("href") == "https://links.example/go?to=https%3A%2F%2Falder.example%2F1"
    assert "commission" in page.text_content()
    assert texts(page, ".figures dd") == ["$38", "$38"]
    assert site.page("vendors/alder").cssselect(f'a[href$="products/{site.ids[KETTLE]}/"]')
    assert site.files() == Built(shops).files()


@pytest.mark.parametrize("large", [snapshots.LARGE, 0], ids=["whole snapshots", "deltas"])
def test_history_leaves_out_what_nobody_could_pay_or_was_never_confirmed(shops, monkeypatch, large):
    monkeypatch.setattr(snapshots, "LARGE", large)
    others = [offer(f"Spare part {n}", 5) for n in range(20)]
    shops.stock("birch", offer(KETTLE, 50))
    for price, stock in [(40, "in"), (4, "in"), (40, "in"), (10, "out_of"), (36, "in"), (36, "in"), (36, "in")]:
        shops.stock("alder", offer(KETTLE, price, availability=f"{stock}_stock"), *others)
        shops.crawl(days=30)
    site = Built(shops)
    record = site.record(KETTLE)
    alder = [(one["price"], one["standing"]) for one in record["history"] if one["vendor"] == "alder"]
    assert alder == [("40", "settled"), ("4", "unsettled"), ("40", "settled"), ("36", "settled")]
    assert record["lowest_seen"]["price"] == "36"
    assert record["daily"][0] == {"first": "2027-01-31", "last": "2027-01-31", "low": "40", "high": "50", "mean": "45"}
    jsonschema.validate(record, site.json("schemas/product.json"))
    page = site.product(KETTLE)
    assert texts(page, ".legend > span") == ["Alder", "Birch"]
    assert texts(page, ".scroll tbody tr")[-1] == "31 Jan 2027$40$50$45"


def test_a_smaller_pack_does_not_inherit_the_prices_of_the_one_it_replaced(shops):
    for title, price in [("Orla Coffee 250g", 4), ("Orla Coffee 1kg", 14), ("Orla Coffee 1kg", 14)]:
        shops.stock("alder", offer(title, price))
        shops.crawl()
    assert Built(shops).record("Orla Coffee 1kg")["lowest_seen"]["price"] == "14"


def test_a_product_feed_holds_only_its_own_news(shops):
    for prices in [(40, 20), (35, 15)]:
        shops.stock("alder", *map(offer, (KETTLE, LAMP), prices))
        shops.crawl()
    site = Built(shops)
    [own] = feedparser.parse(site.root / "products" / site.ids[KETTLE] / "atom.xml").entries
    [whole] = feedparser.parse(site.root / "vendors/alder/atom.xml").entries
    assert own.title == f"Alder cut {KETTLE} from $40 to $35, -12.5%"
    assert own.id != whole.id


def test_old_addresses_last_when_products_merge_or_are_delisted(shops):
    shops.stock("alder", offer(KETTLE, 40), offer(LAMP, 20))
    shops.stock("birch", offer("Wasserkocher", 42))
    shops.crawl()
    before = {product.name: product.id for product in shops.products()}
    shops.decide(same=[["alder/feed/1", "birch/feed/1"]])
    shops.stock("alder", offer(KETTLE, 40))
    shops.crawl()
    shops.crawl()
    site = Built(shops)
    [(former, heir)] = site.json("products.json")["merged"].items()
    assert {former, heir} == {before[KETTLE], before["Wasserkocher"]}
    assert site.page(f"products/{former}").cssselect(f'a[href="../{heir}/"]')
    assert texts(site.page(f"products/{before[LAMP]}"), "h1") == [LAMP]


def test_past_the_limit_of_pages_compared_products_keep_theirs_and_all_are_listed(shops, monkeypatch):
    monkeypatch.setattr(directory, "MOST_PAGES", 1)
    shops.stock("alder", offer(LAMP, 20, product_type="Lighting > Desk"), offer(KETTLE, 40))
    shops.stock("birch", offer(KETTLE, 42))
    shops.crawl()
    site = Built(shops)
    listed = site.json("products/pages/1.json")["products"]
    assert {product["name"]: bool(product["page"]) for product in listed} == {KETTLE: True, LAMP: False}
    [link] = site.page("products/in/lighting").cssselect("#browse a")
    assert link.get("href") == "https://alder.example/1"


def test_the_owner_gets_a_table_and_a_csv_in_which_titles_stay_text(shops):
    odd = '=HYPERLINK(1) Lamp & "Shade" <2 W'
    shops.stock("alder", offer(KETTLE, 40), offer(odd, 20), mine=True)
    shops.stock("birch", offer(KETTLE, 32))
    shops.crawl()
    site = Built(shops)
    assert texts(site.page("products/mine"), "tbody th") == [f"{KETTLE} Before shipping", odd]
    first, second = csv.DictReader((site.root / "products/mine/prices.csv").read_text("utf-8-sig").splitlines())
    assert (first["rival"], Decimal(first["gap"]), Decimal(first["gap_percent"])) == ("Birch", 8, 25)
    assert (second["name"], second["gap"]) == (f"'{odd}", "")
    tracker("verify")


@pytest.mark.parametrize(
    ("template", "link"),
    [
        ("{url}?tag=us", "https://shop.example/p?v=1&tag=us#top"),
        (
            "https://links.example/?u={url}&id=7",
            "https://links.example/?u=https%3A%2F%2Fshop.example%2Fp%3Fv%3D1%23top&id=7",
        ),
    ],
)
def test_affiliate_url(template, link):
    assert affiliate_url(template, "https://shop.example/p?v=1#top") == link


@pytest.mark.skipif(not which("chromium"), reason="needs Chromium")
def test_in_a_browser_search_finds_by_words_and_price_and_the_pages_fit_a_phone(shops, web):
    for price in (45, 40):
        shops.stock("alder", offer(KETTLE, price), offer(LAMP, 20), offer("Café <Mug>", "9 EUR"), mine=True)
        shops.stock("birch", offer(KETTLE, 42, shipping=":::5 USD"), affiliate="{url}?tag=us")
        shops.crawl()
    site = Built(shops)
    for path, data in site.files().items():
        address = f"/sub/{path.relative_to(site.root)}".removesuffix("index.html")
        web.pages[address] = Reply(data, headers={"Content-Type": guess_type(path)[0] or "text/plain"})
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=which("chromium")).new_page()
        page.set_viewport_size({"width": 360, "height": 700})
        for path in ("mine/", f"{site.ids[KETTLE]}/", "?q=kt2000"):
            page.goto(web.url(f"/sub/products/{path}"))
            assert page.evaluate("document.documentElement.scrollWidth") == 360
            assert Axe().run(page).response["violations"] == []
        expect(page.locator("#results a")).to_have_text([KETTLE])
        page.fill("[name=q]", "")
        page.fill("[name=max]", "20")
        expect(page.locator("#results a")).to_have_text([LAMP])
        page.select_option("[name=currency]", "EUR")
        expect(page.locator("#results a")).to_have_text(["Café <Mug>"])


FREE, TEN = {"shipping": ":::0 USD"}, {"shipping": ":::10 USD"}
SOLD_OUT, PREORDER = {"availability": "out_of_stock"}, {"availability": "preorder"}
# Our offer and two rivals', each a price and its terms. Then the page's order, the rival, the gap and our position.
RANKINGS = {
    "Anvil": ([(40, TEN), (42, FREE), (60, {})], "Birch Alder Cedar", ("Birch", "8", "undercut")),
    "Bucket": ([(40, {}), (38, {}), (30, PREORDER)], "Birch Alder Cedar", ("Birch", "2", "undercut")),
    "Candle": ([(40, {}), (45, {}), (30, PREORDER)], "Alder Birch Cedar", ("Birch", "-5", "best")),
    "Drum": ([(40, {}), (45, SOLD_OUT), (30, PREORDER)], "Alder Cedar Birch", ("Cedar", "10", "undercut")),
    "Easel": ([(10, SOLD_OUT), (45, {}), (50, {})], "Birch Cedar Alder", ("Birch", "", "not_on_sale")),
    "Funnel": ([(40, {}), (42, FREE), (60, {})], "Birch Alder Cedar", ("Birch", "-2", "behind")),
    "Globe": ([(40, TEN), (55, FREE), (30, {})], "Alder Birch Cedar", ("Cedar", "10", "undercut")),
}


def test_the_page_the_owners_table_and_alerts_take_one_ranking(shops):
    for position, shop in enumerate(("alder", "birch", "cedar")):
        stock = (offer(name, offers[position][0], **offers[position][1]) for name, (offers, *_) in RANKINGS.items())
        shops.stock(shop, *stock, mine=not position)
    shops.decide(same=[[f"{shop}/feed/{n + 1}" for shop in shops.vendors] for n in range(len(RANKINGS))])
    shops.crawl()
    site = Built(shops)
    rows = csv.DictReader((site.root / "products/mine/prices.csv").read_text("utf-8-sig").splitlines())
    gaps = {row["name"]: (row["rival"], row["gap"], row["position"]) for row in rows}
    for name, (_, order, gap) in RANKINGS.items():
        assert (name, " ".join(texts(site.product(name), ".offers th > a")), gaps[name]) == (name, order, gap)
    assert texts(site.product("Candle"), ".figures dd")[0] == "$40"
    assert texts(site.page("products/mine"), ".tag") == ["Pre-order", "Out of stock"]
    settings = shops.folder / "vendors.yaml"
    rule = "destinations: {log: {log: sent.jsonl}}\nalerts: [{name: Rivals, to: log, undercut: true}]\n"
    settings.write_text(settings.read_text() + rule)
    tracker("notify", "--since", "2020-01-01", now=shops.now.isoformat())
    assert sorted(json.loads(line)["text"] for line in (shops.folder / "sent.jsonl").read_text().splitlines()) == [
        "Birch undercuts you on Anvil: $42 against your $50, with shipping",
        "Birch undercuts you on Bucket: $38 against your $40",
        "Cedar undercuts you on Drum: $30 on pre-order against your $40",
        "Cedar undercuts you on Globe: $30 against your $40, before shipping",
    ]
