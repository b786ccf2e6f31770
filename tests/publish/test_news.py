from decimal import Decimal

import pytest
from msgspec.structs import replace

from tracker.model.news import Group, as_items, bulletins, groups_among, headline


def split(changes):
    items = as_items(changes, groups_among(changes))
    return [one for one in items if isinstance(one, Group)], [one for one in items if not isinstance(one, Group)]


@pytest.fixture
def drops(showcase):
    model = showcase.change("price_decreased", "shop")
    return lambda *depths: [replace(model, id=str(n), percent=Decimal(-depth)) for n, depth in enumerate(depths)]


@pytest.mark.parametrize(
    ("depths", "sale", "left"),
    [
        ((20, 20, 20, 20), None, 4),
        ((20, 20, 20, 20, 20), "cut 5 prices by 20%", 0),
        ((10, 15, 20, 25, 30, 80), "cut 5 prices by 10% to 30%", 1),
        ((1, 20, 40, 60, 80), None, 5),
    ],
)
def test_a_sale_is_many_similar_drops(drops, depths, sale, left):
    found, others = split(drops(*depths))
    assert ([one.summary for one in found], len(others)) == ([sale] if sale else [], left)


def test_cuts_to_plans_are_never_a_sale(drops):
    assert split([replace(change, kind="plans") for change in drops(*[20] * 6)])[0] == []


def test_graver_news_leads_a_sale(drops):
    *sale, other = drops(*[20] * 6)
    rise = replace(other, type="price_increased", severity="major", summary="raised Jug")
    [bulletin] = bulletins([*sale, rise])
    assert (bulletin.severity, headline("Shop", bulletin)) == ("major", "Shop raised Jug (and 5 more changes)")


def test_a_sale_ends_as_it_began_in_one_item(drops):
    percents = ("12.5", "25", "33.3", "42.9", "60")  # back from 11% to 37.5% off
    rises = [
        replace(change, id=f"up{change.id}", type="price_increased", severity="major", percent=Decimal(percent))
        for change, percent in zip(drops(*[1] * 5), percents, strict=True)
    ]
    changes = [*rises, *drops(*[20] * 6)]
    sales, others = split(changes)
    assert ([sale.summary for sale in sales], others) == (["raised 5 prices by 12% to 60%", "cut 6 prices by 20%"], [])
    assert headline("Shop", bulletins(changes)[0]) == "Shop raised 5 prices by 12% to 60% (and 6 more changes)"
