"""Volume tiers of seats: how they are read, and what is news in them."""

import pytest

from tests.detect.pages import bullets, page, plans, table, told

BANDS = ("1–250", "251–1,000", "1,001+")
RISE = "raised the 251–1,000 seat tier of Pro from $10 to $13 per seat a month, +30%"


def priced(**where):
    return page(price="$12 per user per month", **where)


LAYOUTS = {
    "bullets": lambda rows: priced(more=bullets(f"{band} seats: ${price}/user/mo" for band, price in rows)),
    "price first": lambda rows: priced(more="".join(f"<p>${price} each for {band} users</p>" for band, price in rows)),
    "pairs": lambda rows: priced(
        more="".join(f"<div><p>{band} users</p><p>${price}</p></div>" for band, price in rows)
    ),
    "a table in the card": lambda rows: priced(more=table({b: [f"${p}"] for b, p in rows}, ("Seats", "Per seat"))),
    "a table of its own": lambda rows: priced(
        below="<h2>Volume pricing</h2>" + table({b: [f"${p}"] for b, p in rows}, ("Users", "Price per month"))
    ),
    "plans across": lambda rows: priced(
        below=table({f"{b} seats": ["—", f"${p}", "—"] for b, p in rows}, ("Team size", "Starter", "Pro", "Business"))
    ),
    "plans down": lambda rows: priced(
        below=table({"Pro": [f"${p}" for _, p in rows]}, ("Plan", *(f"{b} users" for b, _ in rows)))
    ),
}


@pytest.mark.parametrize("build", LAYOUTS.values(), ids=LAYOUTS)
def test_a_tiers_rise_is_a_rise_of_its_plan(build):
    old, new = (build(list(zip(BANDS, (12, price, 8), strict=True))) for price in (10, 13))
    pro = plans(old)["pro"]
    assert [(tier.least, tier.most, tier.price.amount, tier.covers) for tier in pro.tiers] == [
        (1, 250, 12, "all"),
        (251, 1000, 10, "all"),
        (1001, None, 8, "all"),
    ]
    assert pro.amounts == {12, 10, 8}
    assert told(old, new) == [RISE]


@pytest.mark.parametrize(
    ("lines", "tiers"),
    [
        (
            ["Up to 10 users: $12", "Up to 50 users: $10", "Over 50 users: $8"],
            [(1, 10, "all"), (11, 50, "all"), (51, None, "all")],
        ),
        (["$10 from 20 users"], [(20, None, "all")]),
        (["First 10 users: $12", "11 to 50 users: $10"], [(1, 10, "band"), (11, 50, "band")]),
        (["1-10 projects: $5 per user", "11-50 projects: $9 per user"], []),
        (["$4 per additional user over 10 users"], []),
        (["$12 for up to 5 users"], []),
    ],
)
def test_what_is_a_band_of_seats(lines, tiers):
    assert [(tier.least, tier.most, tier.covers) for tier in plans(priced(more=bullets(lines)))["pro"].tiers] == tiers


def test_a_flat_price_for_each_size_of_team():
    pro = plans(page(more=bullets(["1–10 users: $20 per month", "11–25 users: $45 per month"])))["pro"]
    assert [tier.covers for tier in pro.tiers] == ["team", "team"]


def test_a_changed_band_is_no_move():
    old, new = (LAYOUTS["bullets"]([(f"1–{top}", 12), (f"{top + 1}+", 10)]) for top in (250, 500))
    assert told(old, new) == []


def test_a_first_tier_that_is_the_plans_price_is_told_once():
    old = LAYOUTS["bullets"]([("1–250", 12), ("251+", 10)])
    assert told(old, old.replace("$12", "$15")) == ["raised Pro from $12 to $15 per seat a month, +25%"]


def test_a_tiers_rise_is_confirmed_and_proven(market):
    old, new = (LAYOUTS["bullets"](list(zip(BANDS, (12, price, 8), strict=True))) for price in (10, 13))
    market.crawl(old, new, new)
    assert [(c["summary"], c["status"], c["detail"]) for c in market.changes()] == [
        (RISE, "confirmed", {"seats": [251, 1000]})
    ]
    market.check()
