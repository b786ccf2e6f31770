"""Product pages from end to end: what looks like a move and is none, each beside a real one."""

import pytest

from tests.command import rows, tracker
from tests.crawl.test_shops import shop  # noqa: F401 - a fixture
from tests.shop import BUY, changes, html, offer, product
from tests.web import Reply

# ruff: noqa: F811 - the fixture is named as an argument


def page(shown, declared=None, more="", title="Copper Kettle", **fields):
    markup = product(offer(declared), name=title, **fields) if declared else ""
    return html(f'{markup}<p class="price">{shown}</p>{more}{BUY}', title=title)


def sale(price=None, **dates):
    specifications = [{"price": 80}] + [{"price": price, "priceType": "https://schema.org/SalePrice", **dates}] * bool(
        price
    )
    return html(product(offer(None, priceSpecification=specifications)))


def second_offer(**terms):
    return [html(product(offers)) for offers in ([offer(80)], [offer(60, **terms), offer(80)])]


def undercut(line):
    return [page("$100"), html(f'{line}<p class="price">$100</p>{BUY}')]


def sellers(*states):
    table = "".join(f"<tr><td>Seller {n}</td><td>$10{n}</td><td>{state}</td></tr>" for n, state in enumerate(states))
    return html(f'<p class="price">$100</p><table>{table}</table>')


def stocked(notice, price="$100"):
    return html(f'<p class="price">{price}</p><p class="stock">{notice}</p>')


def rivals(first, notice="In stock"):
    return stocked(
        notice, f'Copper</p><p>1.5 l</p><p>Red</p><p>Boxed</p><p class="price">{first}</p><p class="price">$400'
    )


CASES = {  # a change that is not confirmed ends with "?"
    "another sign under stale markup": ([page("$100", 100), page("€92", 92), page("$100", 100)], []),
    "another sign after the amount": ([page("$100", 100), page("920 kr", 920)], []),
    "another dollar": ([page("$100", 100), page("CA$130", 130)], []),
    "a price converted for the visitor": ([page("$100", 100), page("€92", 100), page("€95", 100)], []),
    "the same sign": ([page("$100", 100), page("$92", 92)], ["price_decreased"]),
    "markup that always has the wrong currency": ([page("€100", 100), page("€92", 92)], ["price_decreased"]),
    "a sale price in the markup": ([sale(), sale(64)], ["price_decreased"]),
    "a sale that is over": ([sale(), sale(64, validThrough="2027-02-01")], []),
    "a sale that begins": ([sale(64, validFrom="2027-03-02T00:00:00Z")] * 2, ["price_decreased"]),
    "an offer in bulk": (second_offer(eligibleQuantity={"minValue": 10}), []),
    "an offer from one piece": (second_offer(eligibleQuantity={"minValue": 1}), ["price_decreased"]),
    "an offer that is over": (second_offer(priceValidUntil="2027-02-01"), []),
    "an offer that lasts": (second_offer(priceValidUntil="2028-02-01"), ["price_decreased"]),
    "an offer to members": (second_offer(validForMemberTier={"name": "Gold"}), []),
    "a second-hand offer": (second_offer(itemCondition="https://schema.org/UsedCondition"), []),
    "a cheaper new offer": (second_offer(itemCondition="https://schema.org/NewCondition"), ["price_decreased"]),
    "a students' price": (undercut('<p class="price">Student price: $90</p>'), []),
    "a sale price": (undercut('<p class="price">Sale price: $90</p>'), ["price_decreased"]),
    "a price of an unknown sort": (undercut('<p class="price">Gold price $90</p>'), ["price_decreased?"]),
    "a price without tax": (undercut('<p class="price">$83.33 excl. tax</p>'), ["price_decreased?"]),
    "a table of quantities": (
        undercut("<table><tr><th>Qty<th>Price<tr><td>10+<td class=price>$80</table>"),
        ["price_decreased?"],
    ),
    "one seller sells out": ([sellers("In stock", "In stock"), sellers("Out of Stock", "In stock")], []),
    "every seller sells out": ([sellers("In stock", "In stock"), sellers(*["Out of Stock"] * 2)], ["out_of_stock"]),
    "stock is promised": ([stocked("Sold out"), stocked("In stock on 12 March")], []),
    "stock comes": ([stocked("In stock on 12 March"), stocked("In stock")], ["back_in_stock"]),
    "an instalment moves": ([page(f"{n} Kč měsíčně</p><p>8 490 Kč") for n in (315, 350)], []),
    "a sale leaves the old price struck": ([page("$100"), page("<s>$100</s> $80")], ["price_decreased"]),
    "a sale leaves it unmarked": ([page("$100", 100), page("$100</p><p>$80", 80)], ["price_decreased"]),
    "only the markup moves": ([page("$100", 100), page("$100", 120)], []),
    "only the page moves": ([page("$100", 100), *[page("$120", 100)] * 2], ["price_increased"]),
    "a title gains a sale": ([page("$100"), page("$80", title="Copper Kettle - Sale")], ["price_decreased"]),
    "a code vouches for a new title": (
        [page("$100", 100, sku="K1"), page("$140", 140, title="Steel Kettle", sku="K1")],
        ["price_increased"],
    ),
    "a doubt about the price holds no news of stock": ([rivals("$100"), rivals("$100", "Sold out")], ["out_of_stock"]),
}
HELD = {
    "its price may be $400": [rivals("$100"), rivals("$110")],
    "it may be in stock": [stocked("In stock"), stocked("In stock") + product(offer(100, "OutOfStock"))],
    "may be another product": [page("$100"), page("$140", title="Steel Kettle")],
    "still shows $100": [page("$100", n, "<p>Gift box</p><p>Red</p><p class=price>$90</p>") for n in (100, 90)],
    "only the decimal point moved": [page("$100"), page("$1,000")],
    "does not say what they are the price of": [
        html(product(offer(100)) + f"<p>Yours for ${n}</p>") for n in (100, 90)
    ],
}


@pytest.mark.parametrize("name", CASES)
def test_only_a_real_change_is_reported(shop, name):
    pages, expected = CASES[name]
    shop.show(*pages)
    assert shop.news() == expected


@pytest.mark.parametrize("reason", HELD)
def test_a_doubtful_change_is_held_however_often_it_is_seen(shop, reason):
    before, after = HELD[reason]
    shop.show(before, after, after)
    [held] = rows("review", now=shop.now)
    assert reason in held["review"]
    assert shop.news() == [held["type"] + "?"]


def test_a_change_in_the_text_alone_can_be_approved_and_published(shop, folder):
    shop.show(*HELD["does not say what they are the price of"])
    [held] = rows("review", now=shop.now)
    tracker("review", "approve", held["id"], now=shop.now)
    shop.crawl()
    tracker("build", now=shop.now)
    assert shop.news() == ["unexplained_change"]
    assert any("Yours for" in file.read_text("utf-8") for file in (folder / "site").rglob("*.html"))


def test_a_longer_title_is_the_same_product_only_at_the_same_address():
    assert changes(page("$100"), page("$140", title="Copper Kettle Pro")) == ["price_increased"]
    moved = '<link rel="canonical" href="https://shop.example/pro">'
    assert changes(page("$100"), page("$140", more=moved, title="Copper Kettle Pro")) == ["offer_changed"]


def test_a_selector_settles_a_doubt(shop, web):
    shop.watch("/p", "fields: {price: 'main > p:nth-of-type(5)'}")
    for price in ("$100", "$110"):
        web.pages["/p"] = rivals(price)
        shop.crawl()
    assert shop.news() == ["price_increased"]


def test_status_lists_the_doubts_of_a_product_page(shop):
    shop.show(rivals("$100"))
    assert "Check: shop/p: Copper Kettle: its price may be $400" in tracker("status", now=shop.now).stdout
    shop.show(page("$100"))
    assert "Check:" not in tracker("status", now=shop.now).stdout


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (page("$100", 100), page("$140", 140), ["price_increased?"]),
        (stocked("Sold out"), stocked("In stock"), ["back_in_stock?"]),
        (page("$100", 100, sku="K1"), page("$140", 140, sku="K1"), ["price_increased"]),
        (page("$100", 100), page("$100", 100), []),
    ],
    ids=["price", "stock", "same code", "nothing"],
)
def test_a_redirect_to_the_same_title_is_held_unless_a_code_vouches(shop, web, before, after, expected):
    web.pages["/other"] = after
    shop.show(before, *[Reply(status=301, headers={"Location": "/other"})] * 3)
    assert shop.news() == expected
    held = ["new address" in change["review"] for change in rows("review", now=shop.now)]
    assert held == [True for news in expected if news.endswith("?")]


def test_a_move_long_after_a_new_address_is_not_held(shop, web):
    web.pages["/other"] = page("$100", 100, "<p>Our new shop</p>")
    shop.show(page("$100", 100), Reply(status=301, headers={"Location": "/other"}))
    web.pages["/other"] = page("$120", 120)
    shop.crawl()
    assert shop.news() == ["price_increased"]


@pytest.mark.parametrize("title", ["Copper Kettle Pro", "Steel Kettle"])
def test_a_redirect_to_a_similar_product_is_no_move(shop, web, title):
    shop.show(page("$100", 100))
    web.pages |= {"/p": Reply(status=301, headers={"Location": "/other"}), "/other": page("$140", 140, title=title)}
    shop.crawl()
    assert shop.news() == ["offer_changed?"]
    shop.crawl()
    web.pages["/other"] = page("$120", 120, title=title)
    shop.crawl()
    assert shop.news() == ["offer_changed", "price_decreased"]
