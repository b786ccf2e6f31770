"""Which lines a change quotes, through the real readers and the archive."""

import json

import pytest
from msgspec import UNSET

from tests.publish.story import Story, card, catalogue, plans, pricing, rates, terms, vendor
from tracker.archive import quotes
from tracker.archive.quotes import Quotes
from tracker.archive.verify import verify
from tracker.quote import rows

TEAM = card("Team", 30, "Audit log", "Single sign-on", "Sandbox")


def told(folder, kind, *pages, **settings):
    """Return each change's quote in plain text, by its type."""
    source = {"url": f"https://acme.example/{kind}"} | settings
    story = Story(folder, vendor("acme", kinds=()) | {kind: source} | ({"rates": True} if kind == "pricing" else {}))
    archive = story.shows(*pages, name=f"acme/{kind}").archive
    assert verify(archive).damage == []
    return {
        change.type: Quotes(archive, archive.changes()).whole(change).in_plain_text() for change in archive.changes()
    }


def grid(sso="<svg class=icon-check></svg>", storage="50 GB"):
    tick = "<svg class=icon-check></svg>"
    table = f"""<table><tr><th>Feature<th>Free<th>Pro<th>Team<tr><th>Storage<td>5 GB<td>{storage}<td>50 GB
    <tr><th>Webhooks<td>{tick}<td>{tick}<td>{tick}<tr><th>Guest access<td>{tick}<td>{tick}<td>{tick}
    <tr><th>Data export<td><svg class=icon-cross></svg><td>{sso}<td>{tick}</table>"""
    return plans().replace("</main>", f"{table}</main>")


def pro(price, *lines, **more):
    return pricing(card("Starter", 5, "1 site", "Forum"), card("Pro", price, *lines, **more), TEAM)


PRICING = {
    "price_increased": (plans(), plans(15), "Pro | [-$12-] per user / month", "Pro | {+$15+} per user / month"),
    "price_decreased": (  # to an amount that another card has
        plans(40, 30).replace("$30 ", "$30.00 "),
        plans(30, 30).replace("$30 per user / month</p><ul><li>Unl", "$30.00 per user / month</p><ul><li>Unl"),
        "Pro | [-$40-] per user / month",
        "Pro | {+$30+} per user / month",
    ),
    "feature_added": (plans(), plans(extra=["Custom domains"]), "Pro (no such line)", "Pro | {+Custom domains+}"),
    "feature_removed": (
        grid(),
        grid("<svg class=icon-cross></svg>"),
        "Pro | Data export | [-✓-]",
        "Pro | Data export | {+✗+}",
    ),
    "limit_cut": (grid(), grid(storage="20 GB"), "Pro | Storage | [-50-] GB", "Pro | Storage | {+20+} GB"),
    "plan_renamed": (plans(), plans(name="Plus"), "[-Pro-]", "{+Plus+}"),
    "pricing_withdrawn": (pro(12), pro(None), "Pro | [-$12 per user / month-]", "Pro | {+Contact sales+}"),
    "seats_changed": (
        pro(12, "Minimum 3 users", "Backups"),
        pro(12, "Minimum 5 users", "Backups"),
        "Pro | Minimum [-3-] users",
        "Pro | Minimum {+5+} users",
    ),
    "rate_increased": (
        rates(2, 4),
        rates(2, 8),
        "Input | Lark | [-$4-] / 1M tokens",
        "Input | Lark | {+$8+} / 1M tokens",
    ),
}


@pytest.mark.parametrize("type", PRICING)
def test_a_pricing_page_is_quoted_narrowly(folder, type):
    old, new, before, after = PRICING[type]
    assert told(folder, "pricing", old, new)[type] == [f"before: {before}", f"after: {after}"]


def test_a_price_is_quoted_from_its_card_and_not_from_a_worked_example(folder):
    example = "</div><div><h4>Pro</h4><p>6 users × ${} each</p></div></main>"
    pages = (plans(price).replace("</div></main>", example.format(price)) for price in (12, 15))
    assert told(folder, "pricing", *pages)["price_increased"][1] == "after: Pro | {+$15+} per user / month"


def test_a_price_is_quoted_as_the_page_spells_it_with_the_terms_under_it(folder):
    pages = (pro(f"<span>{amount}</span><sup>50</sup> €</p><p>", unit="per month") for amount in (12, 15))
    assert told(folder, "pricing", *pages)["price_increased"][1] == "after: Pro | {+15.50+} € | per month"


def test_a_new_plan_and_a_notice_have_only_an_after(folder):
    notice = "Prices will rise by 10% in July."
    new = plans().replace("</div></main>", f"{card('Scale', 90, 'Sandbox', 'Backups')}</div><p>{notice}</p></main>")
    assert told(folder, "pricing", plans(), new) == {
        "plan_added": ["after: {+Scale+} | {+$90 per user / month+}"],
        "unexplained_change": [f"after: {{+{notice}+}}"],
    }


def product(price, stock="InStock", shown=True):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": f"https://schema.org/{stock}"}
    data = json.dumps({"@context": "https://schema.org", "@type": "Product", "name": "Kettle", "offers": offer})
    body = f"<h1>Kettle</h1>{f'<p class=price>${price}</p>' * shown}<button>Add to cart</button>"
    return f"<html lang=en><script type=application/ld+json>{data}</script><body><main>{body}</main></html>"


def test_a_product_page_is_quoted_from_its_text_or_else_from_its_data(folder):
    assert told(folder / "a", "offers", product("40.00"), product("45.00", "OutOfStock"), product("45.00"))[
        "price_increased"
    ] == ["before: Kettle | [-$40.00-]", "after: Kettle | {+$45.00+}"]
    found = told(folder / "b", "offers", *(product(*how, shown=False) for how in (["40.00"], ["40.00", "OutOfStock"])))
    assert found["out_of_stock"][1] == "after: Kettle | availability: https://schema.org/{+OutOfStock+}"


def xml(*prices):
    items = (
        f"<item><g:id>m{n}</g:id><title><![CDATA[Mug & lid {n}]]></title><g:price>{price}.00 USD</g:price></item>"
        for n, price in enumerate(prices)
    )
    return f'<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>{"".join(items)}</channel></rss>'


def shopify(*prices):
    variants = [{"id": 70 + n, "title": f"Größe {n}", "price": f"{price}.00"} for n, price in enumerate(prices)]
    return json.dumps({"products": [{"id": 7, "title": "Mug", "variants": variants}]})


def sheet(*prices):
    lines = (f'm{n};"Mug\r\n""{n}""";{price},00 EUR' for n, price in enumerate(prices))
    return "\r\n".join(("\ufeffOur stock", "", "ID;Title;Price", *lines))


@pytest.mark.parametrize("largest_whole", [0, rows.LARGEST_WHOLE])
@pytest.mark.parametrize(
    ("file", "after"),
    [
        (catalogue, "id: m1 | title: Mug number 1 | price: {+30.00+} USD"),
        (xml, "g:id: m1 | title: Mug & lid 1 | g:price: {+30.00+} USD"),
        (shopify, "id: 71 | title: Größe 1 | price: {+30.00+}"),
        (sheet, 'ID: m1 | Title: Mug "1" | Price: {+30,00+} EUR'),
    ],
)
def test_a_catalogue_is_quoted_by_its_own_fields(folder, monkeypatch, file, after, largest_whole):
    monkeypatch.setattr(rows, "LARGEST_WHOLE", largest_whole)
    found = told(folder, "offers", file(30, 20, 20), file(30, 30, 20), currency="USD")["price_increased"]
    assert found == [f"before: {after.replace('{+3', '[-2').replace('+}', '-]')}", f"after: {after}"]


def test_an_offer_that_came_or_went_is_quoted_only_where_it_is_listed(folder):
    kettle = "id,title,price\nA1,Kettle,30\n"
    both = kettle + "A2,Toaster,40\n"
    found = told(folder, "offers", kettle, both, both, kettle, currency="USD")
    assert found["offer_added"] == ["after: {+id: A2+} | {+title: Toaster+} | {+price: 40+}"]
    assert found["offer_removed"] == ["before: [-id: A2-] | [-title: Toaster-]"]


def test_the_price_of_shipping_is_not_quoted_as_the_offers(folder):
    shipping = "<g:shipping><g:country>US</g:country><g:price>{}.00 USD</g:price></g:shipping></item>".format
    found = told(folder, "offers", *(xml(30).replace("</item>", shipping(cost)) for cost in (4, 6)))
    assert found["shipping_changed"][1].endswith("lid 0 | g:shipping g:price: {+6.00+} USD")


@pytest.mark.parametrize("write", [json.dumps, lambda records: "\n".join(map(json.dumps, records))])
def test_a_record_is_found_by_its_key_and_not_by_another_field_of_that_value(folder, write):
    pages = (write([{"id": 1, "left": 2, "bin": "A"}, {"id": 2, "left": left, "bin": "B"}]) for left in (5, 7))
    found = told(folder, "records", *pages, key=["id"])
    assert found == {"record_changed": ["before: id: 2 | left: [-5-]", "after: id: 2 | left: {+7+}"]}


def test_a_clause_is_quoted_on_each_side(folder):
    found = told(folder, "terms", terms(), terms("We may sell your personal data to third parties."))
    assert found["terms_changed"] == [
        "before: We [-do not-] sell your personal data to third parties.",
        "after: We {+may+} sell your personal data to third parties.",
    ]


def test_a_run_with_very_many_changes_records_no_quote_and_they_are_made_when_asked_for(folder, monkeypatch):
    monkeypatch.setattr(quotes, "MOST_RECORDED", 1)
    assert "{+30.00+}" in told(folder, "offers", catalogue(20, 20), catalogue(30, 30))["price_increased"][1]
    archive = Story(folder).archive
    assert ([change.quote for change in archive.changes()], (archive.root / "texts").exists()) == ([UNSET] * 2, False)
