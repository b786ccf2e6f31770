"""A sale is at most a promotion, and hides no real change."""

import pytest

from tests.detect.pages import PRO, card, page, told, without
from tests.extract.test_terms import BODY, document

RISE = "raised Pro from $20 to $24 a month, +20%"
BOXES = [
    card("Cyber Monday", "$10 per month", ["Everything in Pro", "Ends at midnight"]),
    card("Summer Sale", "$99 per year", ["All features", "Priority onboarding"]),
    "<div><h2>Black Friday deal</h2><p>Pro for $10 a month</p><a href=/go>Claim offer</a></div>",
]


@pytest.mark.parametrize("box", BOXES)
def test_a_sales_box_is_no_plan(box):
    for sale in (page(above=box), page().replace("<div><div class=card>", f"<div>{box}<div class=card>")):
        assert told(page(), sale) == told(sale, page()) == []
        assert told(sale, page(price=24)) == [RISE]


@pytest.mark.parametrize(
    "bonus",
    [
        "Bonus: 500 extra credits",
        "🎁 Black Friday: free onboarding call",
        "Free migration until 30 November",
        "<b>Limited time</b> double storage",
    ],
)
def test_a_bonus_bullet_is_no_feature(bonus):
    sale = page((*PRO, bonus))
    assert told(page(), sale) == told(sale, page()) == []
    assert told(sale, page(without(PRO, "Themes"))) == ["no longer lists “Themes” in Pro"]


SALES = [
    {"under": "<p>50% off for your first 3 months</p>"},
    {"more": "<p>Half price for the first year, new customers only</p>"},
    {"above": "<div>Spring sale: save 50% on Pro. Ends in 3 days!</div>"},
]


@pytest.mark.parametrize("words", SALES)
def test_a_lower_price_with_nothing_struck_is_a_promotion(words):
    [started], [ended] = told(page(), page(price=10, **words)), told(page(price=10, **words), page())
    assert started.startswith("started a promotion on Pro, which goes from $20 to $10 a month (“")
    assert ended.startswith("ended a promotion on Pro, which goes from $10 to $20 a month (“")


@pytest.mark.parametrize("words", SALES)
def test_a_sales_words_hide_no_rise(words):
    assert told(page(), page(**words)) == told(page(**words), page()) == []
    assert told(page(), page(price=24, **words)) == told(page(**words), page(price=24)) == [RISE]
    assert told(page(**words), page(price=16, **words)) == ["lowered Pro from $20 to $16 a month, -20%"]


@pytest.mark.parametrize(("after", "rise"), [(20, []), (24, [("price_increased", "confirmed", "20", "24", 4)])])
def test_after_a_sale_the_usual_price_is_the_reference(market, after, rise):
    sale = page(price=10, **SALES[0])
    market.crawl(page(), sale, sale, sale + "<p>Two days left</p>", page(price=after), page(price=after))
    assert [each for each in market.story() if each[0] != "promotion_ended"] == [
        ("promotion_started", "confirmed", "20", "10", 1),
        *rise,
    ]
    market.check()


def test_a_promotion_keeps_its_conditions():
    old = page(price="$20 per user per month")
    new = page(price="<s>$20</s> $15 per user per month", more="<p>* For new customers, for the first year.</p>")
    assert told(old, new) == [
        "started a promotion on Pro, which goes from $20 to $15 per seat a month "
        "(“for new customers”, “for the first year”)"
    ]


BANNERS = [
    "<div>Black Friday: 40% off all annual plans. Offer ends Monday, no refunds.</div>",
    "<p>Summer sale! Save 25% on your subscription fees with code SUN25.</p>",
    "<div><h3>Cyber Monday Sale</h3><p>Get 50% off your first year. Hurry!</p><a href=/buy>Claim the deal</a></div>",
]


@pytest.mark.parametrize("banner", BANNERS)
@pytest.mark.parametrize("before", ["<h1>", "<p>Last", "<h2>1.", "<h2>2."])
def test_a_sales_banner_is_no_part_of_the_terms(banner, before):
    sale = BODY.replace(before, banner + before)
    assert document(sale) == document(BODY)
    assert document(sale.replace("30 days", "3 days")) != document(BODY)


@pytest.mark.parametrize(
    "clause",
    [
        "We give students 20% off the fees for as long as they are enrolled.",
        "Plans bought in a Black Friday sale at 40% off will not be refunded.",
        "We make no data sale!",
    ],
)
def test_a_clause_about_discounts_is_kept(clause):
    assert clause in "\n".join(c.text for c in document(BODY.replace("<h2>1.", f"<p>{clause}</p><h2>1.")).clauses)
