from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tracker.detect.offers import compare
from tracker.model.items import Offer

OUT = {"availability": "out_of_stock", "nominal": True}


def kettle(price="100", **fields):
    usual = {"title": "Kettle 1.5 l", "currency": "USD", "availability": "in_stock"}
    return Offer(price=price and Decimal(price), **usual | fields)


def news(old, new):
    comparison = compare({"a": old}, {"a": new})
    held = [hold.why for hold in comparison.holds if hold.fact.field in ("price", "availability")]
    return [finding.type + "!" * finding.urgent for finding in comparison.findings] + held


@pytest.mark.parametrize(
    ("old", "new", "expected"),  # an urgent finding ends with "!"
    [
        (kettle(), kettle("100.49"), ["small"]),
        (kettle(), kettle("100.50"), ["price_increased"]),
        (kettle(), kettle("95"), ["price_decreased!"]),
        (kettle(), kettle("50"), ["price_decreased"]),
        (kettle(), kettle("200"), ["price_increased"]),
        (kettle(), kettle("90", price_from="page"), ["price_decreased"]),
        (kettle(), kettle(price_from="microdata"), []),
        (kettle(), kettle(None), ["unseen"]),
        (kettle(None), kettle(), []),
        (kettle(), kettle(availability=None), ["unseen"]),
        (kettle(availability=None), kettle(), []),
        (kettle(), kettle("130", **OUT), ["out_of_stock!", "unseen"]),
        (kettle(availability="out_of_stock"), kettle("90"), ["back_in_stock!", "price_decreased!"]),
        (kettle("130", **OUT), kettle(), ["back_in_stock!"]),
        (kettle(), kettle(availability="backorder"), []),
        (kettle(), kettle("90", currency="EUR"), ["currency"]),
        (kettle(), kettle("90", currency=None), ["currency"]),
        (kettle(currency=None), kettle("90"), []),
        (kettle(currency=None), kettle("90", currency=None), ["price_decreased!"]),
        (kettle(), kettle(currency=None), []),
        (kettle(), kettle("90", currency="EUR", title="Wasserkocher"), ["currency"]),
        (kettle(seller="Alder"), kettle("80", seller="Birch"), ["seller_changed"]),
        (kettle(seller="Alder Ltd."), kettle(seller="ALDER LTD"), []),
        (kettle(seller="Alder"), kettle("80"), ["price_decreased"]),
        (kettle(shipping=Decimal(0)), kettle(shipping=Decimal(5)), ["shipping_changed"]),
        (kettle(shipping=Decimal(5)), kettle(), []),
        (kettle(), kettle("80", title="Kettle 1 l"), ["offer_changed"]),
        (kettle(), kettle("80", title="Copper kettle, 1500ml"), ["price_decreased!"]),
        (kettle(title="Tea, pack of 12"), kettle(title="Tea, 10-pack"), ["offer_changed"]),
        (kettle(title="Tea 1,000 g"), kettle(title="Tea 1 kg"), []),
        (kettle(), kettle("80", title="Toaster"), ["offer_changed"]),
        (kettle(title="Alder Kettle Duo, red"), kettle("80", title="Alder Slim Toaster, red"), ["offer_changed"]),
        (kettle(title="Kettle, new"), kettle("80", title="Kettle, sale"), ["price_decreased!"]),
        (kettle(gtin="96385074"), kettle("80", title="Wasserkocher", gtin="96385074"), ["price_decreased!"]),
        (kettle(gtin="96385074"), kettle("80", gtin="4006381333931"), ["offer_changed"]),
        (kettle(gtin="036000291452"), kettle(gtin="0036000291452"), []),
        (kettle(), kettle("80", sku="K-1"), ["price_decreased!"]),
        (kettle(sku="K-1"), kettle("80", sku="k1"), ["price_decreased!"]),
        (kettle(sku="K-1"), kettle("80", sku="K-2"), ["offer_changed"]),
        (kettle(sku="K-1"), kettle(sku="K-2"), []),
        (kettle(sku="K-1"), kettle(sku="T-1", title="Toaster"), ["offer_changed"]),
        (kettle(), kettle(title="Toaster"), []),
        (kettle(availability="out_of_stock"), kettle("90", availability=None), ["price_decreased", "unseen"]),
    ],
)
def test_what_is_news(old, new, expected):
    assert news(old, new) == expected


def test_summaries_read_as_sentences():
    findings = compare(
        {"a": kettle(), "b": kettle(title="Jug")}, {"a": kettle("125"), "c": kettle(title="Mug")}
    ).findings
    assert [(finding.severity, finding.summary) for finding in findings] == [
        ("major", "raised Kettle 1.5 l from $100 to $125, +25%"),
        ("minor", "listed Mug at $100"),
        ("minor", "no longer lists Jug"),
    ]


def page(main, *variants):
    return {"offer": main} | {f"variant:{n}": replace(each, variant=str(n)) for n, each in enumerate(variants)}


def test_variants_that_move_with_their_product_are_one_change():
    [finding] = compare(page(*[kettle()] * 3), page(*[kettle("90")] * 3)).findings
    assert [fact.item for fact in finding.facts] == ["offer", "variant:0", "variant:1"]


def test_a_page_that_opens_on_another_variant_has_not_changed_its_price():
    old, new = page(kettle(), kettle(), kettle("120")), page(kettle("120"), kettle(**OUT), kettle("120"))
    assert [(finding.type, finding.subject) for finding in compare(old, new).findings] == [
        ("out_of_stock", "Kettle 1.5 l (0)")
    ]


def test_markup_that_gains_or_loses_all_variants_is_no_news():
    plain, varied = page(kettle()), page(kettle(), kettle(), kettle())
    assert compare(plain, varied).findings == compare(varied, plain).findings == ()


OFFERS = st.builds(
    kettle,
    st.sampled_from([None, "100", "100.10", "80"]),
    title=st.sampled_from(["Kettle 1 l", "Kettle 2 l", "Copper Kettle 1 l"]),
    currency=st.sampled_from([None, "USD", "EUR"]),
    availability=st.sampled_from([None, "in_stock", "out_of_stock"]),
    seller=st.sampled_from([None, "Alder", "Birch"]),
    shipping=st.sampled_from([None, Decimal(0), Decimal(5)]),
    price_from=st.sampled_from(["page", "json-ld"]),
)


@given(OFFERS, OFFERS)
def test_putting_the_facts_back_gives_the_same_findings(old, new):
    first = compare({"a": old}, {"a": new})
    reported = new
    for fact in [fact for finding in first.findings for fact in finding.facts] + [hold.fact for hold in first.holds]:
        reported = replace(reported, **{fact.field: fact.value}) if fact.field else fact.value
    assert compare({"a": reported}, {"a": new}).findings == first.findings
