import gzip
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from tests.shop import feed, fields, item, listing, offers, read
from tracker.extract.packed import unpack
from tracker.extract.paging import is_listing, page_url
from tracker.model.reading import UnreadableError

CLEAN = "id,title,price,availability\na,Büro Mug,1299.50 EUR,in_stock\nb,Jug,5.00 EUR,out_of_stock\n"
SALE = "<g:sale_price>8.00 USD</g:sale_price>"


def test_a_feed_item_is_read_whole():
    more = f"""<g:shipping><g:country>US</g:country><g:price>4.99 USD</g:price></g:shipping>{SALE}
    <g:availability>in stock</g:availability><g:gtin>036000291452</g:gtin><g:brand>Alder</g:brand>
    <g:color>Red</g:color><g:size>S</g:size><link> https://shop.example/a </link>"""
    reading = read(feed(item("a", more=more)))
    expected = {
        "title": "Mug a", "price": "8", "list_price": "10", "currency": "USD", "shipping": "4.99", "brand": "Alder",
        "availability": "in_stock", "gtin": "036000291452", "variant": "Red / S", "url": "https://shop.example/a",
    }  # fmt: skip
    assert fields(reading.items["a"], expected) == expected
    assert (reading.catalogue, reading.complete, reading.notes) == (True, True, ())


@pytest.mark.parametrize(
    "saved",
    [
        feed(
            "<item><g:id>a</g:id><g:price>10 USD</g:price><g:structured_title><g:digital_source_type>default"
            '</g:digital_source_type><g:content>Pan: 12"</g:content></g:structured_title></item>'
        ),
        'id\tstructured_title\tprice\na\ttrained_algorithmic_media:"Pan: 12"""\t10 USD',
        'id\tStructured Title(digital_source_type:content)\tprice\na\t:"Pan: 12"""\t10 USD',
        'id,structured_title,price\na,"default:""Pan: 12""""""",10 USD',
        'id\tstructured_title\tprice\na\tPan: 12"\t10 USD',
        'id\ttitle\tstructured_title\tprice\na\t\tdefault:Pan: 12"\t10 USD',
        'id\tstructured_title\ttitle\tprice\na\tdefault:"Skillet"\tPan: 12"\t10 USD',
    ],
)
def test_a_structured_title_stands_in_for_a_missing_title(saved):
    assert offers(saved)["a"].title == 'Pan: 12"'


def test_atom_is_read_like_rss():
    atom = """<?xml version="1.0"?><feed xmlns="http://www.w3.org/2005/Atom" xmlns:g="http://base.google.com/ns/1.0">
    <entry><id>tag:1</id><g:id>a</g:id><title>Mug a</title><g:price>10 USD</g:price></entry></feed>"""
    assert offers("\n" + atom) == offers(feed(item("a")))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace("1299.50 EUR", "1.299,50 €").replace("5.00", "5,00"),
        CLEAN.replace("1299.50 EUR", '"EUR 1,299.50"'),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("id,title,price", "ID, Title ,PRICE").replace("in_stock", "In Stock"),
        "Spring prices\n\n" + CLEAN.replace("\nb", "\n,,,\nb"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(saved):
    assert read(saved) == read(CLEAN)
    assert offers(saved)["a"].price == Decimal("1299.50")


@pytest.mark.parametrize(
    ("cell", "price"),
    [("1,299 USD", 1299), ("1.299 JPY", 1299), ("1.299 KWD", Decimal("1.299")), ("1 299 kr", 1299), ("12", 12)],
)
def test_the_currency_settles_three_digits(cell, price):
    assert offers(f"id\ttitle\tprice\na\tMug\t{cell}\n")["a"].price == price


def test_an_id_that_gains_a_decimal_place_is_the_same():
    assert list(offers("id,title,price\n7.0,Mug,5 EUR\nv7.0,Jug,5 EUR\n")) == ["7", "v7.0"]


def test_a_price_that_contradicts_the_currency_column_is_unknown():
    reading = read("id,title,price,currency\na,Mug,$5,EUR\nb,Jug,$5,CAD\n")
    assert [each.currency for each in reading.items.values()] == [None, "CAD"]
    assert "'$5' is not in its currency, EUR" in reading.notes[1]


def test_a_tables_shipping_is_its_first_rate():
    table = "id\ttitle\tprice\tshipping(country:service:price)\na\tMug\t5 EUR\tDE:Post:4,90 EUR,AT:Post:9 EUR\n"
    assert offers(table)["a"].shipping == Decimal("4.90")


@pytest.mark.parametrize(
    ("row", "note", "complete"),
    [
        ("c,Cup,call us,in_stock", "'call us' is not a price", True),
        ("c,Cup,0.00 EUR,in_stock", "zero", True),
        ("c,Cup,-5.00 EUR,in_stock", "not a price", True),
        ("c,Cup,1.299 EUR,in_stock", "thousands or decimals", True),
        (",Cup,5 EUR,in_stock", "no id", False),
        ("Total,,5 EUR,", "no title", False),
        ("4.00638E+12,Cup,5 EUR,in_stock", "rounded", False),
        ("c,Cup,5,50 EUR,in_stock", "5 cells", False),
    ],
)
def test_a_bad_row_is_named_and_counted(row, note, complete):
    reading = read(CLEAN + row)
    assert reading.notes[0] == "1 bad row"
    assert "line 4" in reading.notes[1] and note in reading.notes[1]
    assert reading.complete == complete
    assert [each.price for each in reading.items.values()][2:] == ([None] if complete else [])


def test_rows_that_share_an_id_give_no_price_in_either_order():
    rows = [item("a", "5 USD"), item("a", "6 USD"), item("b")]
    assert offers(feed(*rows)) == offers(feed(*rows[::-1]))
    assert offers(feed(*rows))["a"].price is None


@pytest.mark.parametrize(
    ("window", "price"),
    [
        ("2027-03-01T13:00-0800/2027-03-09T15:30-0800", 8),
        ("2027-03-01/2027-03-05", 8),
        ("2027-03-01/2027-03-04", 10),
        ("2027-03-05T13:00Z/2027-03-09T00:00Z", 10),
        ("soon", None),
    ],
)
def test_a_sale_counts_only_within_its_dates(window, price):
    dated = f"{SALE}<g:sale_price_effective_date>{window}</g:sale_price_effective_date>"
    assert offers(feed(item("a", more=dated), item("b")), time=datetime(2027, 3, 5, 12, tzinfo=UTC))["a"].price == price


MANY = feed(*(item(n) for n in range(400)))
TABLE = "id,title,price\n" + "".join(f"{n},Mug {n * n},10.00 USD\n" for n in range(400))


@pytest.mark.parametrize(
    "body",
    [
        MANY[:-300],
        gzip.compress(MANY.encode(), mtime=0)[:-200],
        gzip.compress(TABLE.encode(), mtime=0)[:-200],
        listing(1) + "\n<html>Busy</html>",
        listing(1) + "\n" + listing(2)[:-9],
        listing(*range(250)),
    ],
    ids=["xml", "gzip xml", "gzip csv", "error page", "json", "full page"],
)
def test_a_catalogue_cut_short_is_incomplete(body):
    reading = read(body)
    assert not reading.complete
    assert "not removed" in reading.notes[0]
    assert {each.price for each in reading.items.values()} == {10}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (feed(), "empty"),
        (listing(), "empty"),
        ('{"errors": "Not Found"}', "not a list of Shopify products"),
        ("id,title,cost\na,Mug,5\n", "column named price"),
        (CLEAN.encode("cp1252"), "UTF-8"),
        (b"PK\3\4sheet", "save the catalogue as CSV"),
        (b"\x1f\x8bnot gzip at all", "damaged"),
        ('<!DOCTYPE rss [<!ENTITY a "b">]>' + feed(item("&a;")), "entities"),
    ],
)
def test_what_is_no_catalogue_is_refused_with_the_cause(body, cause):
    assert cause in read(body).refusal


def three(second):
    return feed(item("a"), second, item("c&amp;d", "12 USD", "<link>https://shop.example/?p=c&amp;v=1</link>"))


TIDY = three(item("b"))
UNTIDY = {
    "an entity of HTML": three(item("b", more="<description>Caf&eacute;</description>")),
    "entities in a price": three(item("b", "10.00&nbsp;USD")),
    "an ampersand": three(item("b", more="<description>Cup & Mug, R&D</description>")),
    "a sign": three(item("b", more="<description>Under < 5 l</description>")),
    "a control character": three(item("b", more="<description><![CDATA[a\x0bb]]>\0</description>")),
    "another encoding": three(item("b", more="<description>Café</description>")).encode("cp1252"),
    "in the channel's title": TIDY.replace("Shop", "Salt & Pepper"),
    "an item in a comment": three(item("b") + f"&<!-- {item('x')}{item('y')} -->"),
    "no namespace": TIDY.replace(' xmlns:g="http://base.google.com/ns/1.0"', ""),
    "stray bytes": TIDY.encode() + b"\0\xff junk",
    "a warning after it": TIDY + "\n<b>Warning</b>: out of memory",
}


@pytest.mark.parametrize("body", UNTIDY.values(), ids=UNTIDY)
def test_untidy_xml_costs_no_item(body):
    reading = read(body)
    assert (reading.items, reading.complete) == (offers(TIDY), True)
    assert "not well-formed" in reading.notes[0]


@pytest.mark.parametrize("bad", ["&eacute;", "&", "<"])
@pytest.mark.parametrize("at", [0, 700, 1499])
def test_a_long_feed_is_read_on_from_where_it_broke(bad, at):
    reading = read(feed(*(item(n, more=f"<description>a {bad} b</description>" * (n == at)) for n in range(1500))))
    assert (list(reading.items), reading.complete, len(reading.notes)) == ([*map(str, range(1500))], True, 1)


def test_an_entity_of_html_is_read_as_its_letter():
    assert offers(TIDY.replace("Mug b", "Caf&eacute; mug"))["b"].title == "Café mug"


@pytest.mark.parametrize(
    "second",
    [
        item("b", more=f"<description>One<br>two</description>{SALE}"),
        item("b", more=f"<description>One</p></description>{SALE}"),
        item("b", more=f"<description><![CDATA[One</description>{SALE}"),
        item("b").replace("<item>", "<it&em>"),
        item("a&b"),
        item("b", "1&nbsp299 USD"),
    ],
)
def test_an_item_that_cannot_be_read_is_named_and_never_misread_or_removed(second):
    reading = read(three(second))
    assert (reading.items, reading.complete) == (offers(three("")), False)
    assert "line 3: the item's XML cannot be read" in reading.notes


def test_wherever_a_feed_is_cut_or_damaged_no_price_is_wrong_and_no_offer_is_gone():
    body, start = three(item("b", more=SALE)), TIDY.index("<item>")
    whole = {key: each.price for key, each in offers(body).items()}
    for at in range(start, len(body)):
        for damaged in (body[:at], *(body[:at] + bad + body[at:] for bad in ("&", "<", "\x0b", "<!--"))):
            reading = read(damaged)
            prices = {key: each.price for key, each in reading.items.items()}
            assert all(price in (whole.get(key), None) for key, price in prices.items()), damaged
            assert reading.refusal or not reading.complete or prices.keys() == whole.keys(), damaged


def test_unpacking_is_bounded():
    with pytest.raises(UnreadableError, match="more than 1 MB"):
        unpack(gzip.compress(bytes(3_000_000), mtime=0), 1_000_000)


@pytest.mark.parametrize("indent", [None, 2])
def test_shopify_pages_are_one_catalogue(indent):
    reading = read("\n".join(listing(*ids, indent=indent) for ids in ([1, 2], [3], [])), currency="EUR")
    assert (list(reading.items), reading.complete, reading.notes) == (["1", "2", "3"], True, ())
    expected = {"price": "10", "currency": "EUR", "variant": None, "url": "https://shop.example/products/mug?variant=3"}
    assert fields(reading.items["3"], expected) == expected


def test_a_bad_shopify_product_costs_only_itself():
    reading = read(listing(1, 2).replace('"Mug 2"', "null"), currency="EUR")
    assert (list(reading.items), reading.complete) == (["1"], False)
    assert "page 1, product 2" in reading.notes[1]


def test_paging():
    start = "https://shop.example/collections/mugs/products.json"
    assert page_url(f"{start}?page=7&country=DE&key=env:K", 1, None) == f"{start}?country=DE&key=env:K&limit=250&page=1"
    assert page_url(f"{start}?currency=eur", 2, "EUR") == f"{start}?limit=250&page=2&currency=EUR"
    assert is_listing(f"{start}?a=b") and not is_listing("https://shop.example/feed.xml?a=/products.json")
