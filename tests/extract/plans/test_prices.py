import pytest

from tests.extract.plans.reading import LIST, TOGGLE, card, cost, expect, expect_pro, pro, row

BOTH = "8 USD month annually, 10 USD month monthly"


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<b>€37<sup>90</sup></b>", "37.90 EUR"),
        ("<i>37</i><i>,</i><i>90</i> €", "37.90 EUR"),
        ("<span>37</span><sup>,90 €</sup><span>/mois</span>", "37.90 EUR month"),
        ("<span>37</span><sup>€90</sup>", "37.90 EUR"),
        ("<div>$</div><div>19</div><div class=cents>99</div><div>Monthly</div>", "19.99 USD month"),
        ("<sup>$</sup> <span>19</span> <span>.99</span> <sub>/mo</sub>", "19.99 USD month"),
        ("<span>$</span><span>1</span><span>2</span><span>9</span>/mo", "129 USD month"),
        ("$19<sup>1</sup>/mo", "19 USD month"),
        ("$<!-- -->19<!-- -->/<!-- -->month", "19 USD month"),
        ("<p>29</p><p>€</p><p>pro Monat</p>", "29 EUR month"),
        ("<h2>29</h2><span>USD / month</span>", "29 USD month"),
        ("<span>From $</span><b>29</b><span>/mo</span>", "29 USD month"),
        ('<i class="fa fa-inr"></i>499 <small>/ month</small>', "499 INR month"),
        ("<b>$</b><span>0</span><sup>99</sup>/mo", "0.99 USD month"),
        ("CHF 1'299.– pro Jahr", "1299 CHF year annually"),
        ("2&nbsp;310,00 € HT / an", "2310 EUR year annually"),
    ],
)
def test_an_amount_in_pieces_is_made_whole(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("$8/mo billed annually", "8 USD month annually"),
        ("$8 per month, when paid yearly", "8 USD month annually"),
        ("<p>$8</p><p>per user / month</p><p>Billed annually</p>", "8 USD month annually"),
        ("$8/mo<br>Billed annually or $10 month-to-month", BOTH),
        ("$8 /month billed annually, or $10/month billed monthly", BOTH),
        ("<p>$10/mo</p><p>or $8/mo billed annually</p>", BOTH),
        ("<p>$8/mo</p><p>$96 billed annually</p>", "8 USD month annually, 96 USD year annually"),
        ("<p>$8/mo</p><p>Billed annually at $96</p>", "8 USD month annually, 96 USD year annually"),
        ("<p>$8/mo</p><p>Billed as $96 per year</p>", "8 USD month annually, 96 USD year annually"),
        ("$10/month or $100/year", "10 USD month monthly, 100 USD year annually"),
        ("$10/mo ($100/yr, save $20)", "10 USD month monthly, 100 USD year annually"),
        ("<p>Monthly: $10</p><p>Yearly: $100</p>", "10 USD month monthly, 100 USD year annually"),
        ("$30 every 3 months", "30 USD quarter"),
        ("$99 / 12 months", "99 USD year annually"),
        ("$149 <small>one-time payment</small>", "149 USD once"),
        ("<p>$149</p><p>Pay once, use it forever</p>", "149 USD once"),
        ("$5 per week", "5 USD"),
        ("3 editors for $54 per month", "54 USD month"),
        ("$9 per robot per month", "9 USD month"),
        ("<p>$9</p><p>per active contributor, per month</p>", "9 USD month"),
        ("<p>$49</p><p>a month for up to 10 people</p>", "49 USD month"),
        ("$29/mo + VAT", "29 USD month"),
        ("$29/mo incl. 5 users", "29 USD month"),
        ("<p>$29/mo</p><p>Save 20% with annual billing</p>", "29 USD month"),
        ("<p>$29/mo</p><p>2 months free if billed annually</p>", "29 USD month"),
        ("<p>$29</p><p>1,000 credits per month</p>", "29 USD"),
        ("<p>$29/month</p><p>5,000 credits</p>", "29 USD month"),
        ("12,50 € pro Nutzer und Monat bei jährlicher Zahlung", "12.50 EUR month annually"),
        ("9 € par mois, facturé annuellement", "9 EUR month annually"),
        ("9 € al mes, facturado anualmente", "9 EUR month annually"),
        ("R$ 49,90/mês no plano anual", "49.90 BRL month annually"),
        ("月額 1,980円（税込）", "1980 JPY month"),
        ("¥980/ユーザー/月（年払い）", "980 JPY month annually"),
        ("<p>年額</p><p>19,800</p><p>円</p>", "19800 JPY year annually"),
        ("79 zł / mies.", "79 PLN month"),
    ],
)
def test_terms_are_read_with_the_amount(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize(
    "price",
    [
        "<p class=monthly>$10/mo</p><p class='yearly hidden'>$8/mo</p>",
        "<p class=priceAnnual>$8/mo</p><p class=priceMonthly hidden>$10/mo</p>",
        "$<span class=monthly>10</span><span class=annual style='display: none'>8</span>/mo",
        "<p>$10/mo</p><p hidden>$8/mo</p>",
        "<span data-monthly=10 data-yearly=8>$10</span>/mo",
        "<div>$</div><div data-monthly=10 data-annual=8>10</div><div>/mo</div>",
        "$<span data-price-monthly='$10' data-price-annual='$8'>8</span>/mo",
        "$<span x-text=\"isAnnual ? '8' : '10'\">8</span>/mo",
        "<p x-show='!annual'>$10/mo</p><p x-show=annual>$8/mo</p>",
    ],
)
def test_both_sides_of_a_toggle_are_read(price):
    expect_pro(price, BOTH, above=TOGGLE)


@pytest.mark.parametrize(
    "toggle",
    [
        "<button>Monthly</button><button class='tab is-active'>Yearly</button>",
        "<button aria-pressed=false>Monthly</button><button aria-pressed=true>Yearly <i>Save 20%</i></button>",
        "<label><input type=radio>Pay monthly</label><label><input type=radio checked>Pay yearly</label>",
        "<span>Monthly</span><input type=checkbox checked><span>Annual</span>",
        "<span>Monthly</span><button role=switch aria-checked=true></button><span>Annual (2 months free)</span>",
    ],
)
def test_a_toggle_says_how_the_shown_price_is_billed(toggle):
    expect_pro("$8/mo", "8 USD month annually", above=f"<div>{toggle}</div>")


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<s>$20</s> $15/mo", "15 USD month promo, 20 USD month"),
        ("$15/mo <del>$20</del>", "15 USD month promo, 20 USD month"),
        ("<p class=line-through>$99</p><p>$59</p><p>USD</p>", "59 USD promo, 99 USD"),
        ("$15/mo (was $20)", "15 USD month promo, 20 USD month"),
        ("$5/mo for the first 3 months, then $20/mo", "5 USD month promo, 20 USD month"),
        ("<p>$3/mo</p><p>Renews at $9/mo</p>", "3 USD month promo, 9 USD month"),
        ("<s>$10</s> $8/mo billed annually", "8 USD month annually"),
        ("<p>$0 for 14 days</p><p>then $20/mo</p>", "20 USD month"),
    ],
)
def test_a_promotion_keeps_its_list_price(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize(
    "other",
    [
        "<p>+ $5/mo per extra user</p>",
        "<p>$4/mo for each additional seat</p>",
        "<p>Save $48 a year</p>",
        "<p>$199 one-time setup fee</p>",
        "<p>Includes $20 of credits every month</p>",
        "<p>$0.02 per email</p>",
        "<p>$300/year value</p>",
        "<p>Less than $1 a day</p>",
        "<ul><li>Backups for $15/mo</li><li>Domain: $120/year</li></ul>",
        "<p class=hidden>$0.00</p>",
    ],
)
@pytest.mark.parametrize("order", ["{0}{1}", "{1}{0}"])
def test_other_money_on_a_card_is_not_its_price(other, order):
    expect_pro(order.format("<p>$20/mo</p>", other), "20 USD month", above=TOGGLE)


@pytest.mark.parametrize(
    ("name", "price", "button", "expected"),
    [
        ("Team", "$40/mo", "Contact sales", "40 USD month"),
        ("Team", "Custom", "Get started", "contact"),
        ("Team", "Let’s talk", "Go", "contact"),
        ("Team", "For large groups", "Book a demo", "contact"),
        ("Team", "Preis auf Anfrage", "Los", "contact"),
        ("Team", "お問い合わせ", "詳細", "contact"),
        ("Team", "Free for 14 days", "Talk to us", "contact"),
        ("Hobby", "Free forever", "Contact us", "free"),
        ("Hobby", "Kostenlos", "Los", "free"),
        ("Hobby", "0 €", "Los", "free"),
        ("Flex", "$0.10 per GB", "Start", "usage"),
        ("Pay as you go", "$0/mo", "Start", "usage"),
    ],
)
def test_kind_of_pricing(name, price, button, expected):
    expect(row(card("Pro", "$20/mo"), card(name, price, button=button)), f"Pro: 20 USD month; {name}: {expected}")


def test_seats():
    plan = pro("From $8 per user/month", "<p>Minimum 3 users</p>" + LIST)
    assert (plan.per_seat, plan.starts_at, plan.min_seats, plan.included_seats) == (True, True, 3, None)
    plan = pro("$80/month", "<p>10 seats included</p>" + LIST)
    assert (plan.per_seat, plan.starts_at, plan.min_seats, plan.included_seats) == (False, False, None, 10)


def test_usage_rates_are_stored_as_written():
    assert pro("$20/mo", "<p>then $0.09 per GB</p>" + LIST).usage == ("then $0.09 per GB",)


def test_the_currency_setting_settles_a_dollar_sign_or_no_sign():
    assert cost(pro("$20/mo", currency="CAD")) == "20 CAD month"
    assert cost(pro("<b>20</b>/mo", currency="SEK")) == "20 SEK month"


def test_a_note_on_the_page_settles_a_dollar_sign():
    expect_pro("$20/mo", "20 AUD month", above="<p>All prices are in AUD.</p>")
