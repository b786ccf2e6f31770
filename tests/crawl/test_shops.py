"""Offers from end to end: a shop on loopback, `tracker crawl`, and what `tracker changes` then says."""

import gzip
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from tests.command import rows, tracker
from tests.shop import feed, html, item, listing, offer, product
from tests.web import Reply
from tracker.crawl import sitemaps


@pytest.fixture
def shop(web, folder):
    class Shop:
        days = count()

        def watch(self, path, more=""):
            (folder / "vendors.yaml").write_text(
                "crawl: {delay: 0, retries: 0, allow_private: true}\n"
                f"vendors: [{{name: Shop, offers: [{{url: '{web.url(path)}', {more}}}]}}]\n",
                "utf-8",
            )

        def crawl(self, *args, status=0):
            self.now = (datetime(2027, 3, 1, tzinfo=UTC) + timedelta(days=next(self.days))).isoformat()
            return {seen["source"]: seen for seen in rows("crawl", *args, now=self.now, status=status)}

        def show(self, *pages):
            self.watch("/p")
            for page in pages:
                web.pages["/p"] = page
                self.crawl()

        def news(self):
            changes = sorted(rows("changes", now=self.now), key=lambda change: (change["first_seen"], change["type"]))
            return [change["type"] + ("" if change["status"] == "confirmed" else "?") for change in changes]

    return Shop()


def kettle(price="89.99", stock="InStock", **more):
    return html(product(offer(price, stock, **more)))


def unmarked(price, stock="In stock", lid="9.00"):
    """Return a page with no markup, which recommends one other product."""
    other = f'<div><a href="/lid"><img src="lid.jpg">Lid</a><p class="price">${lid}</p><p>SKU: L-{lid}</p></div>'
    return html(f'{other}<p class="price">${price}</p><p class="stock">{stock}</p>')


A, B, C = item("a"), item("b"), item("c")


@pytest.mark.parametrize(
    ("pages", "expected"),  # a change that is not confirmed ends with "?"
    [
        ([kettle(), kettle("129.99", "OutOfStock"), kettle()], ["out_of_stock", "back_in_stock"]),
        ([kettle("129.99", "OutOfStock"), kettle()], ["back_in_stock"]),
        ([kettle(), kettle("70", "OutOfStock"), kettle("70")], ["out_of_stock", "back_in_stock", "price_decreased"]),
        ([kettle(), kettle("79.99")], ["price_decreased"]),
        ([kettle(), kettle("8.99")], ["price_decreased?"]),
        ([kettle("100"), kettle("100.30"), kettle("100.60"), kettle("100.60")], ["price_increased"]),
        ([kettle(), kettle(stock=None), kettle(stock=None), kettle()], []),
        ([kettle("46"), kettle(0), kettle(""), kettle("46")], []),
        ([kettle(seller="Alder"), kettle("70", seller="Birch"), kettle("70", seller="Birch")], ["seller_changed"]),
        ([kettle(), html(product(offer("89.99"), name="Kettle in Copper", sku="K-1")), kettle()], []),
        ([unmarked("89.99"), unmarked("129.99", "Sold out"), unmarked("89.99")], ["out_of_stock", "back_in_stock"]),
        ([unmarked("89.99"), unmarked("89.99", lid="7.00"), unmarked("79.99", lid="7.00")], ["price_decreased"]),
        ([feed(A, B), feed(A), feed(A, B)], ["offer_removed?"]),
        ([feed(A, B), feed(A), feed(A), feed(A, B), feed(A, B)], ["offer_removed", "offer_returned"]),
        ([feed(A, B, C), feed(A, B, C)[:-60], feed(A, B, C)[:-61], feed(A, B, C)], []),
        ([feed(A, B, C), *[feed(A, B.replace("Mug", "Caf&eacute;"), item("c", "12 USD"))] * 2], ["price_increased"]),
        ([feed(A, B, C), *[feed(A, B.replace("Mug", "<br>"), C)] * 2], []),
        ([kettle("100"), kettle("110")] * 4, ["price_increased?", "price_test", "price_decreased?"]),
        ([feed(A, B), feed(item("a", "9 USD"), item("b", "10.10 USD"))], ["price_decreased", "price_increased?"]),
    ],
)
def test_events(shop, pages, expected):
    shop.show(*pages)
    assert shop.news() == expected


def test_a_not_found_page_with_a_banner_is_a_failed_reading(shop, web):
    shop.show(kettle())
    web.pages["/p"] = html("<p>Free delivery over $75</p>", title="Page not found")
    assert [seen["outcome"] for seen in shop.crawl(status=1).values()] == ["refused"]
    assert shop.news() == []


def test_a_warning_before_a_feed_is_named_as_the_cause(shop, web):
    shop.show(feed(A, B))
    web.pages["/p"] = "<b>Notice</b>: undefined index<br>" + feed(A, B)
    assert "stands before the feed" in shop.crawl(status=1)["shop/p"]["reason"]
    assert shop.news() == []


def test_a_listing_that_fails_midway_removes_nothing(shop, web):
    pages = {
        f"/products.json?limit=250&page={n}&currency=EUR": listing(*ids) for n, ids in enumerate([[1], [2], []], 1)
    }
    web.pages |= pages
    shop.watch("/products.json", "currency: EUR")
    shop.crawl()
    web.pages["/products.json?limit=250&page=2&currency=EUR"] = Reply(status=500)
    assert [shop.crawl()["shop/products"]["complete"] for _ in range(2)] == [False, False]
    web.pages |= pages | {"/products.json?limit=250&page=2&currency=EUR": listing(2, price="9.00")}
    shop.crawl()
    assert shop.news() == ["price_decreased"]


def sitemap(*urls, root="urlset", entry="url"):
    entries = "".join(f"<{entry}><loc> {url} </loc></{entry}>" for url in urls)
    return f'<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{root}>'


@pytest.fixture
def mapped(shop, web):
    web.pages |= {f"/p/{name}": kettle() for name in "abc"}
    web.pages["/sitemap.xml"] = sitemap(web.url("/one.xml.gz"), root="sitemapindex", entry="sitemap")
    web.pages["/one.xml.gz"] = gzip.compress(sitemap(*map(web.url, ["/p/a", "/p/b", "/about"])).encode())
    shop.watch("/sitemap.xml", "pattern: /p/")
    return shop


def test_a_sitemap_leads_to_pages_that_outlive_it(mapped, web):
    assert {id: seen["outcome"] for id, seen in mapped.crawl().items()} == dict.fromkeys(
        ["shop/a", "shop/b", "shop/sitemap"], "read"
    )
    assert web.hits("/about") == 0
    web.pages["/one.xml.gz"] = sitemap(web.url("/p/c"))
    assert list(mapped.crawl()) == ["shop/a", "shop/b", "shop/c", "shop/sitemap"]
    web.pages |= {"/sitemap.xml": Reply(status=500), "/p/a": kettle("79.99")}
    seen = mapped.crawl()
    assert "500" in seen["shop/sitemap"]["reason"] and len(seen) == 4
    assert mapped.news() == ["price_decreased"]
    assert "shop/c" in tracker("status", "--json", now=mapped.now).stdout
    assert rows("crawl", now=mapped.now) == []
    tracker("verify")


def test_a_page_keeps_its_history_between_the_list_and_the_sitemap(mapped, web):
    for path, more, price in [("/p/a", "", "100"), ("/sitemap.xml", "pattern: /p/", "90"), ("/p/a", "", "80")]:
        mapped.watch(path, more)
        web.pages["/p/a"] = kettle(price)
        assert "shop/a" in mapped.crawl()
    assert mapped.news() == ["price_decreased"] * 2


def test_a_narrower_pattern_stops_watching_pages(mapped):
    mapped.crawl()
    mapped.watch("/sitemap.xml", "pattern: /p/a")
    assert list(mapped.crawl()) == ["shop/a", "shop/sitemap"]


def test_pages_past_the_cap_or_on_other_hosts_are_counted(mapped, web, monkeypatch):
    monkeypatch.setattr(sitemaps, "MOST_PAGES", 1)
    web.pages["/sitemap.xml"] = "\n".join(
        [web.url("/p/a"), web.url("/p/b"), f"http://localhost:{web.server_address[1]}/p/c"]
    )
    seen = mapped.crawl()
    assert list(seen) == ["shop/a", "shop/sitemap"]
    assert [note[:15] for note in seen["shop/sitemap"]["notes"]] == ["left out 1 page"] * 2


def test_an_untidy_sitemap_costs_only_the_entry_that_cannot_be_read(mapped, web):
    web.pages["/sitemap.xml"] = sitemap(*map(web.url, ["/p/b?x&y", "/p/a?x&amp;y"])) + "\n<b>Warning</b>"
    page, index = mapped.crawl().values()
    assert (page["url"], "line 1: the item's XML cannot be read" in index["notes"][0]) == (web.url("/p/a?x&y"), True)


@pytest.mark.parametrize(
    ("body", "cause"), [(sitemap(), "matches none"), (html(), "not a sitemap"), (sitemap("/p/a")[:-4], "cut short")]
)
def test_a_useless_sitemap_fails_with_the_cause(mapped, web, body, cause):
    web.pages["/sitemap.xml"] = body
    assert cause in mapped.crawl(status=1)["shop/sitemap"]["reason"]
