"""What an alert says that a change adds in a year."""

import json

import pytest

from tests.publish.story import Story, card, pricing, rates, vendor
from tracker.notify.deliver import notify

FLAT = "per month"


def pro(price, *lines, **unit):
    return pricing(card("Starter", 5, "1 site", "Forum"), card("Pro", price, "Audit log", "Sandbox", *lines, **unit))


def tiered(first, second):
    return pro(first, f"1–50 users: ${first} per user / month", f"51+ users: ${second} per user / month")


def extra(price):
    return pro(50, "Includes 5 users", f"${price} per additional user / month", unit=FLAT)


def both(monthly, annual):
    return pro(f"${monthly} per user / month, or ${annual} per user / month billed annually", unit="")


def told(folder, old, new, **rule):
    story = Story(folder, vendor("acme") | {"rates": True})
    story.top = {"destinations": {"file": {"log": "log.jsonl"}}, "alerts": {"name": "A", "to": "file"} | rule}
    story.configure()
    story.shows(old, new, *[new] * ("unconfirmed" not in rule))
    notify(folder, story.settings, story.now, since=story.now.replace(year=2020))
    alerts = map(json.loads, (folder / "log.jsonl").read_bytes().splitlines())
    return sorted({cost for alert in alerts for cost in alert.get("costs", ())})


MONTHLY = "Pro, billed monthly, goes from"


@pytest.mark.parametrize(
    ("old", "new", "seats", "sums"),
    [
        (pro(12), pro(15), 25, [f"{MONTHLY} $3,600 to $4,500 a year, which adds $900"]),
        (both(12, 10), both(12, 8), 10, ["Pro, billed annually, goes from $1,200 to $960 a year, which saves $240"]),
        (tiered(12, 8), tiered(12, 10), 60, [f"{MONTHLY} $5,760 to $7,200 a year, which adds $1,440"]),
        (tiered(12, 8), tiered(12, 10), 10, ["this leaves the list price as it was"]),
        (tiered(12, 8), tiered(15, 8), 10, [f"{MONTHLY} $1,440 to $1,800 a year, which adds $360"]),
        (extra(8), extra(10), 8, [f"{MONTHLY} $888 to $960 a year, which adds $72"]),
        (pro(50, unit=FLAT), pro(8), 10, [f"{MONTHLY} $600 to $960 a year, which adds $360"]),
        (
            pro(10, "Minimum 3 users"),
            pro(12, "Minimum 5 users"),
            2,
            [f"{MONTHLY} $360 to $720 a year, which adds $360"],
        ),
        (pro(9, "Up to 10 users"), pro(9, "Up to 5 users"), 8, ["Pro, billed monthly, no longer has a listed price"]),
        (pro(12), pro(12, "Webhooks"), 10, []),
        (rates(2), rates(3), 10, []),
    ],
    ids=range(11),
)
def test_the_cost_for_a_team(folder, old, new, seats, sums):
    assert told(folder, old, new, seats=seats) == [f"For {seats} seats, {text}." for text in sums]


def test_a_change_that_is_seen_once_has_its_cost_too(folder):
    assert "which adds $72." in told(folder, pro(12), pro(15), seats=2, unconfirmed=0)[0]


@pytest.mark.parametrize(("quantity", "unit"), [(500, "1M tokens"), (500_000, "1K tokens"), (500, "GB")])
def test_the_cost_of_a_monthly_quantity(folder, quantity, unit):
    rise = f"For {quantity:,} × {unit} a month, Heron, Input goes from $12,000 to $15,000 a year, which adds $3,000."
    assert told(folder, rates(2), rates(2.5), quantity=quantity, unit=unit) == [rise] * ("tokens" in unit)


@pytest.mark.parametrize("value", ["", "a dozen", "env:OTHER"])
def test_a_variable_without_a_number_is_named_and_the_news_still_goes(folder, monkeypatch, value):
    monkeypatch.setenv("SEATS", value)
    said = told(folder, pro(12), pro(15), seats="env:SEATS")
    assert said == ["No cost is given, since the variable SEATS holds no number."]
