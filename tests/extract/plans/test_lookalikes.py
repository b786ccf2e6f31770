"""Money and cards that look like a plan's, and are not."""

import pytest

from tests.extract.plans.reading import LIST, REFUSED, TOGGLE, card, expect, expect_pro, read, row, summary

CARDS = row(card("Starter", "$9/mo"), card("Pro", "$19/mo"))
TWO = "Starter: 9 USD month; Pro: 19 USD month"


def table(*rows):
    return "<table>" + "".join("<tr><td>" + text.replace("|", "<td>") for text in rows) + "</table>"


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<p>$0 today</p><p>$12/mo after trial</p>", "12 USD month"),
        ("<p>$0 for 14 days</p><p>$12/mo afterwards</p>", "12 USD month"),
        ("<p>$29/mo</p><p>$196 cheaper per year</p>", "29 USD month"),
        ("<p>$30/mo</p><p>≈ €27/mo</p>", "30 USD month"),
        ("<p>$30/mo</p><p>Annual billing available</p>", "30 USD month"),
        ("<p>$30/mo</p><p>or pay yearly</p>", "30 USD month"),
        ("<p>$30/mo</p><p>Billed monthly or annually</p>", "30 USD month"),
        ("<p>$24/mo, annual</p>", "24 USD month annually"),
        ("<p>$24/mo (12-month commitment)</p>", "24 USD month annually"),
        ("<p>Monthly $30 Yearly $300</p>", "30 USD month monthly, 300 USD year annually"),
        ("<p>Monthly</p><p>$30</p><p>Yearly</p><p>$300</p>", "30 USD month monthly, 300 USD year annually"),
        ("<p>$199 with 1 year of updates</p>", "199 USD"),
        ("<p>$30 semi-annually</p>", "30 USD"),
        ("<p>$30 / 30 days</p>", "30 USD"),
        ("<p>Custom</p><p>Minimum $500/mo spend</p>", "contact"),
        ("<p>Contact us</p><p>Liability cover $1M</p>", "contact"),
        ("<p>$199 one-time</p><p>$49/yr for updates</p>", "199 USD once"),
        ("<p>$10/mo</p><p>Custom domain for $60/year</p>", "10 USD month"),
        ("<p>$500 setup + $90/mo</p>", "90 USD month"),
        ("<p>$392/mo</p><p>per onboarding program</p>", "392 USD month"),
        ("<p>$0.99</p><p>billed per month</p>", "0.99 USD month monthly"),
        ("<p>$99 per course</p>", "99 USD"),
        ("<p>$7</p><p>All that a small site needs</p><p>Monthly plan</p>", "7 USD month"),
        ("<p>199 DH une seule fois</p>", "199 MAD once"),
        ("<p>$9</p><p>per month (AUD)</p>", "9 AUD month"),
        (
            "<p>$5</p><p>Per month if billed annually ($6 billed monthly)</p>",
            "5 USD month annually, 6 USD month monthly",
        ),
        ("<p>12 €</p><p>pro Nutzer und Monat</p>", "12 EUR month"),
        ("<p>€ 12</p><p>99</p><p>per month</p>", "12.99 EUR month"),
        ("<p>De R$ 99 por R$ 49/mês</p>", "49 BRL month promo, 99 BRL month"),
        ("<p>12x R$ 49,90</p>", "49.90 BRL month"),
        ("<p>Setup</p><p>$99</p><p>$29/mo</p>", "29 USD month"),
        ("<p>初期費用</p><p>0円</p><p>月額 9,800円</p>", "9800 JPY month"),
        ("<p>专业团队的价格</p><p>¥99/年</p>", "99 CNY year annually"),
        ("<p>Rp 99rb/bulan</p>", "99000 IDR month"),
        ("<p>199.000đ/tháng</p>", "199000 VND month"),
        ("<p>490 Kč / měsíc</p>", "490 CZK month"),
        ("<p>월 9,900원</p>", "9900 KRW month"),
    ],
)
def test_a_price_takes_only_the_words_that_are_its_own(price, expected):
    expect_pro(price, expected)


@pytest.mark.parametrize("price", ["$0/mo", "<p>per user per month</p>"])
def test_a_price_that_a_script_will_fill_in_is_neither_free_nor_on_request(price):
    reading = read(row(card("Basic", "$5/mo"), card("Pro", price), card("Max", "$50/mo")))
    assert (list(reading.items), reading.complete) == (["basic", "max"], False)


@pytest.mark.parametrize(
    ("heading", "note"), [("Power-ups", ""), ("Why pay more?", ""), ("Go further", "<p>Available on any paid plan</p>")]
)
def test_cards_for_other_things_are_no_plans(heading, note):
    others = row(card("Advanced Analytics", "$49/mo" + note), card("Dedicated IP", "$30/mo" + note))
    expect(f"{CARDS}<h2>{heading}</h2>{others}", TWO)


@pytest.mark.parametrize(
    "page",
    [
        table("|Us|Zendo|Hubly", "Price|$10/mo|$20/mo|$50/mo", "SSO|✓|✗|✗", "API|✓|✓|✗"),
        row(card("Basic", "<p>Input $2</p><p>Output $8</p>"), card("Max", "<p>Input $15</p><p>Output $75</p>")),
    ],
)
def test_competitors_and_rates_are_refused(page):
    expect(page, REFUSED)


def test_rows_under_the_heading_plan_are_plans_whatever_their_names():
    page = table("Plan|Monthly|Users", "Oak|$10|3", "Elm|$20|9", "Ash|Contact us|99")
    expect(page, "Oak: 10 USD month; Elm: 20 USD month; Ash: contact")


def test_a_price_does_not_take_the_label_of_the_next_row():
    page = table(
        "|Oak|Elm", "Users|3|9", "SSO|✓|✓", "API|✓|✓", "Monthly price|$10|$20", "Annual price (per month)|$8|$16"
    )
    assert summary(page).endswith("Elm: 16 USD month annually, 20 USD month monthly")


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("<span>$10</span><span hidden>$100</span><span>/mo</span>", "10 USD month monthly, 100 USD year annually"),
        ("<p>$100</p><p>$10</p><p>/year</p><p>/month</p>", "10 USD month monthly, 100 USD year annually"),
        (
            "<p>$10</p><p>$8</p><p>/month</p><p>billed monthly</p><p>billed annually</p>",
            "8 USD month annually, 10 USD month monthly",
        ),
        ("<p>$10/month</p><p hidden>billed annually</p>", "10 USD month"),
        ("<p>$10<span hidden>/year</span><span>/month</span></p>", "10 USD month"),
        ("<p>$10</p><p>$96/year</p>", "10 USD month monthly, 96 USD year annually"),
    ],
)
def test_the_sides_of_a_toggle_keep_their_own_terms(price, expected):
    expect_pro(price, expected, above=TOGGLE)


def test_a_note_names_the_dollar_in_words():
    expect_pro("$9/mo", "9 NZD month", above="<p>Prices in NZ dollars.</p>")


def test_a_paid_tier_from_zero_waits_for_a_script():
    page = row(card("Free", "$0"), card("Pro", "From $0/mo"), card("Enterprise", "Custom"))
    assert "JavaScript" in read(page).refusal


def test_a_later_amount_does_not_stand_in_for_a_blank_price():
    blank = card("Pro", "$<span id=price></span>/mo", LIST + LIST + "<p>Seats</p><p>$5/mo</p>")
    assert read(row(card("Free", "$0"), blank)).refusal


@pytest.mark.parametrize(
    "rest",
    [
        "<ul><li>Response in a day</li><li>Email support</li><li>Named engineer</li></ul><a href=/s>Contact us</a>",
        "<p>5 people</p><p>2 projects</p><p>10 GB</p>",
        LIST + "<a href=/s>Read the story</a>",
    ],
    ids=["support", "examples", "customers"],
)
def test_later_cards_with_the_names_of_tiers_are_not_always_plans(rest):
    others = row(*(f"<div><h4>{name}</h4><p>$500/mo</p>{rest}</div>" for name in ("Silver", "Gold", "Platinum")))
    expect(f"{CARDS}<h2>And then</h2>{others}", TWO)


FEATURES = ("Users|3|9", "SSO|✗|✓", "API|✓|✓", "Disk|1 GB|2 GB")


def grid(*rows):
    return row(*("<div><div>" + text.replace("|", "</div><div>") + "</div></div>" for text in rows))


@pytest.mark.parametrize("layout", [table, grid])
@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (("|Oak|Elm", "|$5/mo|$9/mo", *FEATURES), "Oak: 5 USD month; Elm: 9 USD month"),
        (("|Oak|Elm", *FEATURES, "Price|Free|$9/mo"), "Oak: free; Elm: 9 USD month"),
        (("||Most popular", "|Oak|Elm", "Per month|$5|$9", *FEATURES), "Oak: 5 USD month; Elm: 9 USD month"),
        (("|Oak|Elm", "Billed monthly|$5|$9", *FEATURES), "Oak: 5 USD month monthly; Elm: 9 USD month monthly"),
        (("Oak|Elm", "$5/mo|$9/mo", "3 users|9 users", "Email|Chat"), "Oak: 5 USD month; Elm: 9 USD month"),
        (("|Oak|Elm", "Best for|Solo|Teams", *FEATURES, "Price|$5/mo|$9/mo"), "Oak: 5 USD month; Elm: 9 USD month"),
        (("|Basic|Pro", "License|$99|$299", *FEATURES), "Basic: 99 USD; Pro: 299 USD"),
    ],
)
def test_columns_are_plans_whatever_their_names(layout, rows, expected):
    expect(layout(*rows), expected)


@pytest.mark.parametrize("price", ["No charge", "Free for 1 user"])
def test_other_ways_to_say_free(price):
    expect(row(card("Basic", price), card("Pro", "$9/mo")), "Basic: free; Pro: 9 USD month")


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<dl><dt>Oak</dt><dd>$9 a month</dd><dt>Elm</dt><dd>$19 a month</dd></dl>", " month"),
        (row(card("Oak", "$9", "<p>Good for you.</p>"), card("Elm", "$19", "<p>Better.</p>")), ""),
        (row(card("Oak", "$9"), card("Elm", "$19")) + "<p>All prices are per month.</p>", " month"),
        ("<h2>Pay once, keep it</h2>" + row(card("Oak", "$9"), card("Elm", "$19")), " once"),
        (row(*(card(*top, LIST + "<p>One-time payment</p>") for top in (("Oak", "$9"), ("Elm", "$19")))), " once"),
    ],
)
def test_small_cards_and_periods_that_stand_apart(page, expected):
    expect(page, f"Oak: 9 USD{expected}; Elm: 19 USD{expected}")


def test_bare_amounts_under_a_toggle_are_a_month_and_a_year():
    page = TOGGLE + row(card("Oak", "$9"), card("Elm", "$19")) + row(card("Oak", "$90"), card("Elm", "$190"))
    assert summary(page).endswith("Elm: 19 USD month monthly, 190 USD year annually")


def test_a_card_that_can_be_bought_is_not_priced_on_request():
    expect(row(card("Starter", "$9/mo"), card("Pro", "$19/mo"), card("Team", "", button="Buy now")), TWO)


def test_a_table_without_labels_lists_features_in_its_cells():
    page = table("Starter|Team|Business", "Free|$9/mo|$19/mo", "Forum|Chat|Phone", "Wiki|Email|", "|Backups|")
    assert read(page).items["team"].features == ("Backups", "Chat", "Email")


def test_a_second_zero_waits_for_a_script():
    assert "JavaScript" in read(row(card("Free", "$0"), card("Solo", "$0/mo"), card("Indie", "$0/mo"))).refusal
