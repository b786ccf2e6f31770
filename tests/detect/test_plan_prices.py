from decimal import Decimal

import pytest

from tests.detect.cards import news, page, plan, price
from tests.market import write_settings
from tracker.detect.facts import put_back
from tracker.detect.plans import compare
from tracker.model.kinds import Policy
from tracker.model.snapshot import Snapshot

UP, DOWN = "major price_increased: raised Pro from", "minor price_decreased: lowered Pro from"
MOVES = [
    ("12", "15", f"{UP} $12 to $15 a month, +25%"),
    ("12", "11.50", f"{DOWN} $12 to $11.50 a month, -4.2%"),
    ("4", "4.40", f"{UP} $4 to $4.40 a month, +10%"),
    ("1000 JPY", "1050 JPY", f"{UP} ¥1,000 to ¥1,050 a month, +5%"),
    ("10", "100 year", f"{DOWN} $10 a month to $100 a year, -16.7% by the month"),
    ("96 year", "9 annually", f"{UP} $96 a year to $9 a month, billed annually, +12.5% by the month"),
    ("10 monthly", "12 annually", f"{UP} $10 a month to $12 a month, billed annually, +20%"),
    ("8 annually, 96 year", "9 annually, 108 year", f"{UP} $8 to $9 a month, billed annually, +12.5%"),
    ("10, 9 EUR", "11 EUR", f"{UP} €9 to €11 a month, +22.2%"),
    ("99 once", "129 once", f"{UP} $99 to $129, +30.3%"),
    (
        "10 monthly, 8 annually",
        "10 monthly, 9 annually",
        f"{UP} $8 to $9 a month, billed annually, +12.5%, so the annual discount shrank from 20% to 10%",
    ),
    ("10, 96 year", "10, 120 year", f"{UP} $96 to $120 a year, +25%, so the annual discount of 20% is gone"),
    ("free", "5, 48 year", "major price_increased: withdrew its free plan: Pro now costs $5 a month"),
    ("5", "free", "minor price_decreased: made Pro free; it cost $5 a month"),
    ("20", "contact", "major pricing_withdrawn: withdrew the price of Pro: $20 a month is now “contact us”"),
    ("contact", "20", "minor pricing_published: published a price for Pro: $20 a month"),
    ("20", "usage", "minor billing_changed: moved Pro from $20 a month to paying by usage"),
    ("10", "120 year", "major billing_changed: changed the billing of Pro from $10 a month to $120 a year"),
    ("120 year", "10", "minor billing_changed: changed the billing of Pro from $120 a year to $10 a month"),
    ("99 once", "9", "major billing_changed: changed the billing of Pro from $99 once to $9 a month"),
    ("20", "20, 15 promo", "minor promotion_started: started a promotion on Pro, which goes from $20 to $15 a month"),
    ("20", "15 promo", "minor promotion_started: started a promotion on Pro, which goes from $20 to $15 a month"),
    ("20, 15 promo", "20", "minor promotion_ended: ended a promotion on Pro, which goes from $15 to $20 a month"),
    ("20, 15 promo", "15", f"{DOWN} $20 to $15 a month, -25%"),
    (
        "20, 10 promo",
        "20, 15 promo",
        "major price_increased: raised the promotional price of Pro from $10 to $15 a month, +50%",
    ),
]


@pytest.mark.parametrize(("old", "new", "told"), MOVES, ids=[f"{old} to {new}" for old, new, _ in MOVES])
def test_a_price_change_is_one_sentence(old, new, told):
    assert news(plan("Pro", old), plan("Pro", new)) == [told]


QUIET = {
    "a toggle opens on its annual side": ("10 monthly", "8 annually", ["unseen"]),
    "a toggle opens on its monthly side": ("8 annually", "10", ["unseen"]),
    "a toggle opens on the year's total": ("10 monthly", "96 year", ["unseen"]),
    "a toggle hides a promotion": ("10 monthly, 5 monthly promo", "8 annually", ["unseen", "unseen"]),
    "the other side has a promotion": ("10 monthly", "8 annually, 6 annually promo", ["unseen"]),
    "an annual price appears": ("10", "10 monthly, 8 annually", []),
    "the page now says how it bills": ("8", "8 annually", []),
    "a year is quoted by the month": ("96 year", "8 annually", []),
    "a year by the month is rounded": ("100 year", "8.33 annually", ["small", "small"]),
    "pennies": ("10", "10.49", ["small"]),
    "pennies on a low price": ("4", "4.39", ["small"]),
    "pennies a month, by the year": ("100 year", "105 year", ["small"]),
    "pennies in yen": ("1000 JPY", "1040 JPY", ["small"]),
    "another currency": ("10", "14 EUR", ["unseen"]),
    "one of two currencies is not shown": ("10, 9 EUR", "9 EUR", ["unseen"]),
    "a promotion that saves nothing": ("10", "10, 10 promo", []),
    "usage or contact": ("usage", "contact", []),
}


@pytest.mark.parametrize(("old", "new", "holds"), QUIET.values(), ids=QUIET)
def test_what_is_no_change_of_price(old, new, holds):
    comparison = compare(page(plan("Pro", old)), page(plan("Pro", new)))
    assert comparison.findings == ()
    assert [hold.why for hold in comparison.holds] == holds


@pytest.mark.parametrize(
    ("limits", "old", "new", "told"),
    [
        ({"min_move": Decimal(0)}, "10", "10.01", True),
        ({"min_move": Decimal(0)}, "100 year", "8.33 annually", False),
        ({"min_percent": Decimal(2)}, "10", "10.20", True),
        ({"min_move": Decimal(2)}, "20", "21", False),
        ({"min_move": Decimal(2)}, "5", "6", True),
    ],
)
def test_the_operator_says_what_is_small(limits, old, new, told):
    assert bool(compare(page(plan("Pro", old)), page(plan("Pro", new)), Policy(**limits)).findings) == told


def reported_after(*sightings):
    """Carry the holds from page to page, as a crawl does, and return the last comparison."""
    reported = page(plan("Pro", sightings[0]))
    for prices in sightings[1:]:
        seen = page(plan("Pro", prices))
        comparison = compare(reported, seen)
        reported = put_back("plans", Snapshot(seen), (hold.fact for hold in comparison.holds)).items
    return [(found.old, found.new) for found in comparison.findings]


def test_creep_adds_up():
    assert reported_after("10", "10.20", "10.40", "10.60") == [(price("10"), price("10.60"))]


def test_a_price_is_remembered_while_the_toggle_hides_it():
    assert reported_after("10 monthly", "8 annually", "12 monthly") == [(price("10 monthly"), price("12 monthly"))]


def test_a_passing_currency_is_never_the_reference():
    assert reported_after("10", "9 EUR", "12") == [(price("10"), price("12"))]


def test_usage_rates_are_never_compared():
    old, new = (plan("Pro", "10", f"${rate} per extra GB", usage=(f"${rate}/GB",)) for rate in (1, 2))
    assert news(old, new) == []


SEATS = [
    ({"per_seat": False}, {}, "major seats_changed: now charges for Pro per seat"),
    ({}, {"per_seat": False}, "minor seats_changed: no longer charges for Pro per seat"),
    ({}, {"min_seats": 3}, "major seats_changed: set a minimum of 3 seats for Pro, so it costs at least $30 a month"),
    (
        {"min_seats": 3},
        {"min_seats": 5},
        "major seats_changed: raised the minimum for Pro from 3 to 5 seats, so it costs at least $50 a month",
    ),
    (
        {"included_seats": 5},
        {"included_seats": 3},
        "major seats_changed: cut the seats included in Pro from 5 to 3",
    ),
    ({"min_seats": 3}, {}, None),
]


@pytest.mark.parametrize(("old", "new", "told"), SEATS)
def test_seats(old, new, told):
    assert news(*(plan("Pro", "10", **{"per_seat": True} | side) for side in (old, new))) == ([told] if told else [])


def test_a_lower_price_that_is_now_per_seat_is_not_called_a_cut():
    assert news(plan("Pro", "50"), plan("Pro", "10", per_seat=True)) == [
        "major seats_changed: moved Pro from $50 a month flat to $10 a month per seat"
    ]


def test_seats_that_are_also_a_line_are_told_once():
    old, new = (plan("Pro", "10", f"{n} users", f"Minimum {n} seats", included_seats=n, min_seats=n) for n in (5, 8))
    assert [told.split(":")[0] for told in news(old, new)] == ["minor limit_raised", "major seats_changed"]


def test_the_settings_say_what_a_small_move_is(market):
    write_settings([{"name": "Acme", "pricing": {"url": market.web.url("/pricing"), "min_percent": 1}}], min_move=5)
    market.crawl(40, 40.2, 40.2, 40.45, 40.45)
    assert market.story() == [("price_increased", "confirmed", "40", "40.45", 3)]


@pytest.mark.parametrize(
    ("old", "new", "held"),
    [
        ("10", "11 annually, 15 monthly", True),
        ("11 annually, 15 monthly", "12", True),
        ("10 monthly", "11 annually, 15 monthly", False),
        ("10, 96 year", "8 annually, 15 monthly", False),
        ("10", "15", False),
    ],
)
def test_a_move_is_held_where_one_page_does_not_say_how_it_bills(old, new, held):
    [move] = compare(page(plan("Pro", old)), page(plan("Pro", new))).findings
    assert bool(move.review) == held
