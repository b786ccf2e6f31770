"""What a team pays in a year. The pages go through the real reader."""

from decimal import Decimal

import pytest

from tests.publish.story import card, pricing
from tracker import read_plans, read_rates
from tracker.model.cost import schedules, yearly_rate
from tracker.model.items import Plan, SeatTier
from tracker.model.money import Price
from tracker.model.rates import Rate

SEAT, FLAT = "$10 per user / month", "$50 per month"
TIERS = ("1–50 users: $10 per user / month", "51–250 users: $8 per user / month")
EXTRA = "$8 per additional user / month"


@pytest.mark.parametrize(
    ("price", "lines", "by_seats"),
    [
        (SEAT, [], {1: 120, 25: 3000}),
        (FLAT, [], {1: 600, 500: 600}),
        (SEAT, ["Minimum 10 users", "Up to 50 users"], {4: 1200, 11: 1320, 50: 6000, 51: None}),
        (FLAT, ["Up to 5 team members"], {5: 600, 6: None}),
        (FLAT, ["Bis zu 5 Nutzer"], {5: 600, 6: None}),
        (FLAT, ["Includes 5 users"], {5: 600, 6: None}),
        (FLAT, ["Includes 5 users", EXTRA], {2: 600, 5: 600, 8: 888}),
        (FLAT, ["5 users", "Extra seats: $8/month each"], {8: 888}),
        (FLAT, ["Includes 5 users, then $8 per user / month"], {8: 888}),
        (FLAT, ["Includes 5 users", "Up to 10 users", EXTRA], {10: 1080, 11: None}),
        (FLAT, ["Includes 5 users", "$8 per additional guest user / month"], {6: None}),
        (FLAT, ["Includes 5 users", "Extra storage: $8 per user / month"], {6: None}),
        (FLAT, ["5 guest seats", "1,000 monthly active users", "Unlimited users"], {5000: 600}),
        (SEAT, ["5+ users"], {6: 720}),
        (SEAT, TIERS, {50: 6000, 51: 4896, 251: None}),
        (SEAT, [*TIERS, "251+ users: $6 per user / month"], {500: 36000}),
        (SEAT, ["20+ users: $7 per user / month"], {19: 2280, 20: 1680}),
        ("$0 per month", ["Up to 3 users"], {3: 0, 4: None}),
        ("$100 per user / year", [], {7: 700}),
    ],
)
def test_a_plan_for_a_team(price, lines, by_seats):
    page = pricing(card("Starter", 5, "1 site", "Forum"), card("Pro", price, "Audit log", "Sandbox", *lines, unit=""))
    [plan] = (plan for plan in read_plans(page) if plan.name == "Pro")
    [schedule] = schedules(plan, read_rates(page))
    assert {seats: schedule.cost(seats) for seats in by_seats} == by_seats


def monthly(amount, **terms):
    return Price(Decimal(amount), "USD", "month", **terms)


@pytest.mark.parametrize(
    ("covers", "costs"),
    [("all", [1200, 1056, 3600]), ("band", [1200, 1296, 5280]), ("team", [120, 96, 60])],
)
def test_a_tier_is_for_all_seats_or_its_own_or_the_whole_team(covers, costs):
    tiers = [SeatTier(least, most, monthly(n), covers) for least, most, n in ((1, 10, 10), (11, 40, 8), (41, None, 5))]
    [schedule] = schedules(Plan("Pro", "fixed", prices=(monthly(10),), tiers=tuple(tiers)))
    assert [schedule.cost(seats) for seats in (10, 11, 60)] == costs


def test_each_term_takes_its_own_price_of_a_seat_and_none_where_the_page_gives_two():
    prices = monthly(50), monthly(40, billed="annually"), monthly(1, role="promo")
    plan = Plan("Pro", "fixed", prices=prices, included_seats=5)

    def costs(*extras):
        rates = [Rate("Extra seat", "addon", Decimal(n), "USD", "month", billed, name) for n, billed, name in extras]
        return [(schedule.term, schedule.cost(6)) for schedule in schedules(plan, rates)]

    assert costs((10, None, "Pro"), (8, "annually", "Pro"), (3, None, "Lite")) == [("monthly", 720), ("annual", 576)]
    assert costs((8, "annually", None)) == [("monthly", None), ("annual", 576)]
    assert costs((10, None, "Pro"), (12, None, "Pro")) == [("monthly", None), ("annual", None)]


@pytest.mark.parametrize(
    ("kind", "currency", "unit", "cost"),
    [
        ("usage", "USD", "1M tokens", 24),
        ("addon", "USD", "user/month", 24),
        ("addon", "USD", "domain/year", 2),
        ("usage", "%", "transaction", Decimal("0.24")),
        ("addon", "USD", "once", None),
        ("addon", "USD", "", None),
    ],
)
def test_a_rate_for_a_year(kind, currency, unit, cost):
    assert yearly_rate(Rate("A", kind, Decimal(2), currency, unit)) == cost
