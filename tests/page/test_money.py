from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.page.money import find_money, lone_amount, parse_amount


def found(text, currency=None):
    return [(money.amount, money.currency) for money in find_money(text, currency)]


def wanted(text):
    return [
        (Decimal(amount), None if code == "?" else code)
        for amount, code in map(str.split, filter(None, text.split(";")))
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.480 €", "1480 EUR"),
        ("1.480,50 €", "1480.50 EUR"),
        ("2\xa0310,00 €", "2310 EUR"),
        ("1 299 €", "1299 EUR"),
        ("€ 1 299", "1299 EUR"),
        ("CHF 1'299.50", "1299.50 CHF"),
        ("$1,299.00", "1299 USD"),
        ("₹1,49,999", "149999 INR"),
        ("R$ 1.299", "1299 BRL"),
        ("$.60 per month", "0.60 USD"),
        ("$1,020.125 per month", "1020.125 USD"),
        ("$0.002", "0.002 USD"),
        ("$1.250 per GB", "1.25 USD"),
        ("0,125 €", "0.125 EUR"),
        ("37€90", "37.90 EUR"),
        ("49,- €", "49 EUR"),
        ("$1.5k", "1500 USD"),
        ("$5M", "5000000 USD"),
        ("$5mo", "5 USD"),
        ("50¢", "0.50 USD"),
        ("月額1,980円", "1980 JPY"),
        ("1.5万円", "15000 JPY"),
        ("save -$5", "-5 USD"),
        ("2.9% + 30¢", "0.30 USD"),
        ("0.5 cents", "0.005 USD"),
        ("97 pence", "0.97 GBP"),
        ("$0.000000016667", "0.000000016667 USD"),
        ("￥１，９８０", "1980 JPY"),
        ("١٬٢٩٩٫٥٠ ر.س", "1299.50 SAR"),
        ("١٫٢٥٠ د.ك", "1.25 KWD"),
        ("₹१,४९९", "1499 INR"),
        ("๙๙๐ บาท", "990 THB"),
        ("۴۹۰٬۰۰۰ تومان", "490000 ?"),
        ("4500 ₾", "4500 GEL"),
        ("10 USD每月", "10 USD"),
    ],
)
def test_numbers_are_read_as_each_country_writes_them(text, expected):
    assert found(text) == wanted(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 editors for $54 per month", "54 USD"),
        ("Plan 3 $20", "20 USD"),
        ("Plan 3 € 20", "20 EUR"),
        ("$10 100 users", "10 USD"),
        ("10 € 20 €", "10 EUR;20 EUR"),
        ("$10-$20", "10 USD;20 USD"),
        ("10 GB", ""),
        ("10 European regions, 5 leitores", ""),
        ("PHP 8 and TRY 30 DAYS", ""),
        ("$1.2.3", ""),
        ("$" + "9" * 5000, ""),
    ],
)
def test_a_count_next_to_a_price_is_not_money(text, expected):
    assert found(text) == wanted(expected)


@pytest.mark.parametrize(
    ("text", "currency", "expected"),
    [
        ("£18", "USD", "18 GBP"),
        ("79 zł", "USD", "79 PLN"),
        ("R490", "ZAR", "490 ZAR"),
        ("R2 storage", None, ""),
        ("₹1,499", None, "1499 INR"),
        ("$10", "CAD", "10 CAD"),
        ("$10", "EUR", "10 USD"),
        ("US$10", "CAD", "10 USD"),
        ("$10 AUD", None, "10 AUD"),
        ("NZD $10", None, "10 NZD"),
        ("PRO $10", None, "10 USD"),
        ("A$10", None, "10 AUD"),
        ("10 $ CA", None, "10 CAD"),
        ("$9.990", "CLP", "9990 CLP"),
        ("99 kr", None, "99 ?"),
        ("99 kr", "SEK", "99 SEK"),
        ("¥99", "CNY", "99 CNY"),
        ("PHP 499", "PHP", "499 PHP"),
    ],
)
def test_no_currency_is_assumed_over_the_one_shown(text, currency, expected):
    assert found(text, currency) == wanted(expected)


def test_money_knows_its_place():
    text = "From US$ 12.50 a month"
    (money,) = find_money(text)
    assert text[money.start : money.end] == "US$ 12.50"


@pytest.mark.parametrize(
    ("text", "expected"), [("64.5", Decimal("64.5")), ("$ 1.299,00", 1299), ("", None), ("1 to 2", None)]
)
def test_parse_amount(text, expected):
    assert parse_amount(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("R 1,299.00", (1299, "ZAR", True)),
        ("Price: 349,-", (349, None, True)),
        ("85p", (Decimal("0.85"), "GBP", True)),
        ("12.50", (Decimal("12.5"), None, False)),
        ("10 items", None),
        ("1 to 2", None),
    ],
)
def test_an_amount_that_stands_alone_needs_no_sure_sign(text, expected):
    found = lone_amount(text)
    assert (found and (found[0].amount, found[0].currency, found[1])) == expected


@given(st.integers(0, 10**10), st.sampled_from([",.", ".,", "\xa0,", "'."]))
def test_any_amount_survives_any_spelling(cents, marks):
    amount = Decimal(cents) / 100
    assert found(f"{amount:,.2f} €".translate(str.maketrans(",.", marks))) == [(amount, "EUR")]


@given(st.text("0123456789.,' $€kr-USD¢万"))
def test_amounts_never_overlap(text):
    edges = [edge for money in find_money(text) for edge in (money.start, money.end)]
    assert edges == sorted(edges)
