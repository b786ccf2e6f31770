"""Pages in several currencies, with several products, in other scripts, or with plans named for what they are."""

import pytest

from tests.extract.plans.reading import LIST, REFUSED, TOGGLE, card, expect, expect_pro, plans, read, row

TWO = "Starter: 9 USD month; Pro: 19 USD month"
THREE_CURRENCIES = "8 GBP month, 9 EUR month, 10 USD month"


def tiers(starter, pro, **more):
    return row(card("Starter", starter, **more), card("Pro", pro, **more))


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<span>$10</span><span hidden>€9</span><span hidden>£8</span><span>/month</span>", THREE_CURRENCIES),
        ("<p class=usd>$10</p><p class=eur>€9</p><p class=gbp>£8</p><p>per month</p>", THREE_CURRENCIES),
        ("<p hidden>€9/mo</p><p>$10/mo</p><p hidden>£8/mo</p>", THREE_CURRENCIES),
        ("<p>$10 / €9 / £8 per month</p>", THREE_CURRENCIES),
        ("<b data-usd=10 data-eur=9 data-gbp=8>$10</b>/mo", THREE_CURRENCIES),
        (
            "<p class=c>$10</p><p class='c hidden'>¥1,500</p><p class='c hidden'>₹799</p><p>/mo</p>",
            "10 USD month, 799 INR month, 1500 JPY month",
        ),
        (
            "<p data-currency=CAD hidden>$13/mo</p><p data-currency=USD>$10/mo</p><p data-region=au hidden>$15/mo</p>",
            "10 USD month, 13 CAD month, 15 AUD month",
        ),
        ("<p class=region-br hidden>$6/mo</p><p class=region-us>$10/mo</p>", "10 USD month"),
    ],
)
def test_every_currency_in_the_markup_is_read(price, expected):
    expect_pro(price, expected)


def test_each_currency_has_both_sides_of_a_toggle():
    sides = "<div class=monthly><p>$10</p><p hidden>€9</p></div><div class=yearly hidden><p>$8</p><p>€7</p></div>"
    expected = "7 EUR month annually, 8 USD month annually, 9 EUR month monthly, 10 USD month monthly"
    expect_pro(f"{sides}<p>per month</p>", expected, above=TOGGLE)


def test_a_row_for_each_region_is_one_set_of_plans():
    regions = (("ca", "hidden", "$12", "$25"), ("us", "", "$9", "$19"), ("de", "hidden", "€8", "€17"))
    regions += (("in", "hidden", "$4", "$7"),)
    page = "".join(
        f"<div data-region={code} {state}>{tiers(f'{low}/mo', f'{high}/mo')}</div>"
        for code, state, low, high in regions
    )
    expect(page, "Starter: 8 EUR month, 9 USD month, 12 CAD month; Pro: 17 EUR month, 19 USD month, 25 CAD month")


@pytest.mark.parametrize(
    "section",
    [
        "<section><h2>{0}</h2>" + "<p>It does a lot.</p>" * 9 + "{1}</section>",
        "<section><p>{0}</p>{1}</section>",
        "<button data-tab='{0}'>{0}</button><div id='{0}'>{1}</div>",
    ],
)
def test_three_products_may_share_their_names(section):
    products = {"Mail": (9, 19), "Chat": (12, 30), "Docs": (40, 95)}
    page = "".join(section.format(name, tiers(f"${a}/mo", f"${b}/mo")) for name, (a, b) in products.items())
    expect(page, "; ".join(f"Starter: {a} USD month; Pro: {b} USD month" for a, b in products.values()))
    assert [plan.group for plan in plans(page).values()] == ["Mail", "Mail", "Chat", "Chat", "Docs", "Docs"]


@pytest.mark.parametrize("tag", ["h3", "div"])
@pytest.mark.parametrize(
    "names",
    [
        ("Windows", "macOS", "iOS & Android"),
        ("Self-hosted", "Managed cloud", "On your servers"),
        ("1 Month", "6 Months", "2 Years"),
        ("个人", "家庭", "工作室"),
    ],
)
def test_plans_named_for_a_platform_a_way_of_hosting_or_a_duration(tag, names):
    tops = [f"<{tag} class=n>{name}</{tag}><p>${9 - n}/month</p>" for n, name in enumerate(names)]
    page = row(*(f"<div>{top}{LIST}<a href=/go>Buy</a></div>" for top in tops))
    expect(page, "; ".join(f"{name}: {9 - n} USD month" for n, name in enumerate(names)))


@pytest.mark.parametrize(
    ("prices", "expected"),
    [
        (("$9", "$24", "$42", "$72"), ("9 USD month", "24 USD quarter", "42 USD", "72 USD year annually")),
        (
            (
                "<p>$9/mo</p>",
                "<p>$8/mo</p><p>$24 billed every 3 months</p>",
                "<p>$7/mo</p><p>$42 billed every 6 months</p>",
                "<p>$6/mo</p><p>$72 billed every 12 months</p>",
            ),
            ("9 USD month", "8 USD month, 24 USD quarter", "7 USD month", "6 USD month annually, 72 USD year annually"),
        ),
    ],
)
def test_a_duration_is_the_period_only_of_a_price_that_has_none(prices, expected):
    names = ("1 Month", "3 Months", "6 Months", "12 Months")
    expect(row(*map(card, names, prices)), "; ".join(map("{}: {}".format, names, expected)))


@pytest.mark.parametrize(
    "price",
    [
        "<span class=sr-only>$19.99 per month</span><span aria-hidden=true>$19<sup>99</sup>/mo</span>",
        "<p aria-hidden=true><b>$</b><b>19</b><i>99</i></p><p class=sr-only>$19.99</p><p>per month</p>",
        "<div><div>$</div><div>19</div><div><div>.99</div><div>/mo</div></div></div>",
        "<div><div>$19</div><div><div>99</div><div>per month</div></div></div>",
        "<div><div>$19</div><div><div>49</div><div>per month</div></div></div>".replace("49", "<sup>99</sup>"),
        "<span class=visually-hidden>Price:</span><span>$19.99</span><span class=visually-hidden>$19.99</span>/mo",
        "<p class=sr-only>19 dollars and 99 cents a month</p><p aria-hidden=true>$19.99/mo</p>",
    ],
)
def test_cents_set_apart_and_a_second_spelling_for_screen_readers(price):
    expect_pro(price, "19.99 USD month")


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("99元/月", "99 CNY month"),
        ("每月 99 元", "99 CNY month"),
        ("<p>99元</p><p>每人每月</p>", "99 CNY month"),
        ("<p>99元</p><p>/ 用户 / 月，按年计费</p>", "99 CNY month annually"),
        ("99元/季", "99 CNY quarter"),
        ("99元/3个月", "99 CNY quarter"),
        ("99元/12个月", "99 CNY year annually"),
        ("99元/半年", "99 CNY"),
        ("99元/天", "99 CNY"),
        ("99元起/年", "99 CNY year annually"),
        ("<p>99元</p><p>永久授权</p>", "99 CNY once"),
        ("<p>包月</p><p>99元</p>", "99 CNY month"),
        ("NT$990 / 每月", "990 TWD month"),
        ("9,900원 / 월", "9900 KRW month"),
        ("<p>₩9,900</p><p>사용자당 월 (부가세 별도)</p>", "9900 KRW month"),
        ("<p>월 9,900원</p><p>연간 결제 시</p>", "9900 KRW month annually"),
        ("연 99,000원", "99000 KRW year annually"),
        ("27,000원 / 3개월", "27000 KRW quarter"),
        ("50,000원 / 6개월", "50000 KRW"),
        ("월 9,900원부터", "9900 KRW month"),
    ],
)
def test_periods_in_chinese_and_korean(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<p>$4</p><p>per vehicle</p><p>per month</p>", "4 USD month"),
        ("$4 / door / month", "4 USD month"),
        ("<p>$4 per student</p><p>billed annually</p>", "4 USD year annually"),
        ("<p>Starting from</p><p>$400</p><p>per location, per year</p>", "400 USD year annually"),
        ("Plans from just $4 a month", "4 USD month"),
        ("ab 4 € pro Gerät / Monat", "4 EUR month"),
        ("<p>À partir de</p><p>4 € / mois</p>", "4 EUR month"),
    ],
)
def test_prices_per_unit_or_from(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize(
    "first",
    [card("Free Trial", "$0"), card("Starter", "<p>Free</p><p>14-day trial</p>"), card("免费试用", "免费")],
)
@pytest.mark.parametrize("price", ["Contact us", "$0.02 per request"])
def test_a_trial_beside_quotes_or_rates_is_no_price_to_watch(first, price):
    assert "no price to watch" in read(row(first, card("Business", price), card("Enterprise", "Custom"))).refusal


def test_a_trial_beside_prices_is_a_plan():
    expect(row(card("Free Trial", "$0"), card("Pro", "$19/mo")), "Free Trial: free; Pro: 19 USD month")


@pytest.mark.parametrize(
    "other",
    [
        "<h2>What others pay</h2>" + row(card("Starter", "$140/mo", "", ""), card("Pro", "$320/mo", "", "")),
        "<div><p>Your plan</p><p>Pro</p><p>$190/mo</p></div>",
    ],
)
def test_a_plans_name_beside_another_sum_is_no_further_product(other):
    expect(f"<section>{tiers('$9/mo', '$19/mo')}</section><section>{other}</section>", TWO)


def test_services_with_rates_are_refused():
    expect(row(card("Bandwidth", "$0.01 per GB"), card("Requests", "Free"), card("Storage", "$2/mo")), REFUSED)


@pytest.mark.parametrize(
    "rows",
    [
        ("Plan|Users|Per month (EUR)", "Oak|2|9", "Elm|10|1,900"),
        ("|Oak|Elm", "Price per month (€)|9|1,900", "Users|2|10", "Help|Email|Phone"),
    ],
)
def test_a_tables_head_may_give_the_currency_of_bare_numbers(rows):
    page = "<table>" + "".join("<tr><td>" + text.replace("|", "<td>") for text in rows) + "</table>"
    expect(page, "Oak: 9 EUR month; Elm: 1900 EUR month")


def test_plans_named_by_a_quota_or_priced_on_their_buttons():
    expect(row(card("10,000", "$9/mo"), card("250K", "$19/mo")), "10,000: 9 USD month; 250K: 19 USD month")
    apps = (
        card(f"Quill for {name}", "It runs well there.", "", f"Buy for ${n}9") for n, name in ((4, "Mac"), (1, "iPad"))
    )
    expect(row(*apps), "Quill for Mac: 49 USD; Quill for iPad: 19 USD")


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<p><s>$12</s></p><p>Save 75%</p><p>$3/mo</p>", "3 USD month promo, 12 USD month"),
        ("<p>$3/mo</p><p>For a long term</p><p>Renews at $7/mo</p>", "3 USD month promo, 7 USD month"),
        (
            "<p class=total>$54</p><p class=per-month>$4.50 per month</p>",
            "4.50 USD month annually, 54 USD year annually",
        ),
        ("<p>$10/mo</p><p class=cur-sek hidden>99 kr/mo</p>", "10 USD month, 99 SEK month"),
    ],
)
def test_further_prices_on_a_card(price, expected):
    expect_pro(price, expected)
