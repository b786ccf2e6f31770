"""Money and cards that look like a plan's, and are not."""

import pytest

from tests.extract.plans.reading import card, cost, pro, read, row, summary
from tracker.model.reading import Refusal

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
        ("<p>Rp 99rb/bulan</p>", "99000 IDR month"),
        ("<p>199.000đ/tháng</p>", "199000 VND month"),
        ("<p>490 Kč / měsíc</p>", "490 CZK month"),
        ("<p>월 9,900원</p>", "9900 KRW month"),
    ],
)
def test_a_price_takes_only_the_words_that_are_its_own(price, expected):
    assert cost(pro(price)) == expected


@pytest.mark.parametrize("price", ["$0/mo", "<p>per user per month</p>"])
def test_a_price_that_a_script_will_fill_in_is_neither_free_nor_on_request(price):
    reading = read(row(card("Basic", "$5/mo"), card("Pro", price), card("Max", "$50/mo")))
    assert (list(reading.items), reading.complete) == (["basic", "max"], False)


@pytest.mark.parametrize(
    ("heading", "note"), [("Power-ups", ""), ("Why pay more?", ""), ("Go further", "<p>Available on any paid plan</p>")]
)
def test_cards_for_other_things_are_no_plans(heading, note):
    others = row(card("Advanced Analytics", "$49/mo" + note), card("Dedicated IP", "$30/mo" + note))
    assert summary(f"{CARDS}<h2>{heading}</h2>{others}") == TWO


@pytest.mark.parametrize(
    "page",
    [
        table("|Us|Zendo|Hubly", "Price|$10/mo|$20/mo|$50/mo", "SSO|✓|✗|✗", "API|✓|✓|✗"),
        row(card("Basic", "<p>Input $2</p><p>Output $8</p>"), card("Max", "<p>Input $15</p><p>Output $75</p>")),
    ],
)
def test_competitors_and_rates_are_refused(page):
    assert isinstance(read(page), Refusal)


def test_rows_under_the_heading_plan_are_plans_whatever_their_names():
    page = table("Plan|Monthly|Users", "Oak|$10|3", "Elm|$20|9", "Ash|Contact us|99")
    assert summary(page) == "Oak: 10 USD month; Elm: 20 USD month; Ash: contact"


def test_a_price_does_not_take_the_label_of_the_next_row():
    page = table(
        "|Oak|Elm", "Users|3|9", "SSO|✓|✓", "API|✓|✓", "Monthly price|$10|$20", "Annual price (per month)|$8|$16"
    )
    assert summary(page).endswith("Elm: 16 USD month annually, 20 USD month monthly")
