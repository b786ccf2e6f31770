"""A category's plans and rates side by side, with and without a browser."""

import pytest
from playwright.sync_api import expect

from tests.publish.story import PHONE, Story, card, pricing, rates, vendor, words

FLAT = "per month"
FREE = card("Free", 0, "Up to 3 users", "Forum")
TIERS = ("1–50 users: $12 per user / month", "51–250 users: $3 per user / month")
BOTH = "$30 per user / month, or $20 per user / month billed annually"


def pages(week):
    small = card("Starter", 20, "Includes 2 users", "$8 per additional user / month", "SAML SSO", unit=FLAT)
    bulk = pricing(card("Starter", 5, "Up to 5 users", "No SSO", unit=FLAT), card("Pro", 12, *TIERS, "Sandbox"))
    return {
        "flat": pricing(FREE, card("Pro", 45 if week == 2 else 39, "Shared boards", "Audit log", unit=FLAT)),
        "floor": pricing(FREE, card("Pro", 24, "Minimum 10 users", "Single sign-on"), card("Enterprise", None, "SSO")),
        "extra": pricing(small, card("Business", BOTH, "Everything in Starter, plus:", "Audit logs", unit="")),
        "bulk": bulk.replace("$12", "$14") if week == 2 else bulk,
        "euro": pricing(card("Starter", "€96", "1 site", "Forum", unit="per year"), card("Pro", "€14")),
        "sale": pricing(FREE, card("Pro", 50, "Shared boards", unit=FLAT)).replace("$50", "<s>$50</s> $25"),
        "trial": pricing(FREE, card("Pro", 70, "Shared boards", unit=FLAT)),
        "large": rates(2, 1, 10),
        "small": rates("0.0015", "0.004", "0.02").replace("1M", "1K"),
    }


@pytest.fixture(scope="module")
def showcase(tmp_path_factory):
    vendors = [vendor(id, category="Models" if id in ("large", "small") else "Tools") for id in pages(0)]
    story = Story(tmp_path_factory.mktemp("compare"), *vendors)
    story.top = {"rates": True}
    story.configure()
    for week in range(-4, 3):
        story.crawl(pages(week) | {"trial": pages(week)["trial"].replace("70", "80" if week % 2 else "70")})
    return story.build()


def test_without_a_script_no_table_mixes_currencies_or_seats_and_flat_prices(showcase):
    tables = words(showcase, "compare/tools/", ".comparison")
    vendors = [[name for name in ("Flat", "Floor", "Bulk", "Euro") if f"{name}Pro" in table] for table in tables]
    assert sorted(filter(None, vendors)) == [["Euro"], ["Flat"], ["Floor", "Bulk"]]
    pro = words(showcase, "compare/", "li:has(a[href='tools/#pro']) .number div")
    assert pro == ["$39 to $70 a month, flat", "$12 to $24 per seat a month", "€14 per seat a month"]


def test_the_matrix_names_each_vendors_lowest_plan_with_a_feature_however_it_is_worded(showcase):
    column = words(showcase, "compare/tools/", ".features thead th").index("SSO") + 1
    cells = words(showcase, "compare/tools/", f".features tbody td:nth-child({column})")
    names = words(showcase, "compare/tools/", ".features tbody th")
    listed = {name: cell for name, cell in zip(names, cells, strict=True) if cell != "–"}
    assert listed == {"Extra": "StarterSAML SSO", "Floor": "ProSingle sign-on"}


def test_rates_that_share_a_unit_are_ranked_in_one(showcase):
    rows = words(showcase, "compare/models/", ".rates tbody tr")
    assert rows[:3] == ["Large Lark, Input$1", "Small Heron, Input$1.50$0.0015 per 1K tokens", "Large Heron, Input$2"]


def test_plans_are_ranked_by_what_the_team_would_pay(page, home):
    def ranked():
        return page.locator(".ranked").first.locator("tbody tr")

    page.goto("compare/tools/?seats=4")
    expect(ranked()).to_contain_text(
        [
            "Bulk Starter$5 for 5 seats × 12$60",
            "Extra Starter($20 for 2 seats + 2 more seats × $8) × 12$432",
            "Flat Pro$39 flat × 12",
            "Bulk Pro4 seats × $12 × 12, in the tier 1–50Seen once",
            "Floor Pro10 seats (the minimum) × $24 × 12$2,880",
        ]
    )
    expect(page.locator("#apart")).to_contain_text("Euro StarterOnly billed annually: €96 a year")
    expect(page.locator("#apart")).to_contain_text("Flat FreeIts listed price covers up to 3 seats")
    page.get_by_label("Seats").fill("60")
    page.get_by_label("Billed").select_option("annual")
    expect(ranked()).to_contain_text(["60 seats × $3 × 12, in the tier 51–250, billed monthly", "60 seats × $20 × 12"])
    expect(page.locator("#apart")).to_contain_text("Bulk StarterIts listed price covers up to 5 seats")
    page.get_by_text("It must have").click()
    page.get_by_label("SSO", exact=True).check()
    expect(page).to_have_url(f"{home}compare/tools/?seats=60&term=annual&with=SSO")
    page.reload()
    expect(ranked().locator("th > a:first-child")).to_have_text(
        ["Extra", "Extra", "Floor"]
    )  # its Business has all of Starter's
    page.goto("compare/tools/?seats=2.5&term=weekly")
    expect(page.locator("#my-team [role=status]")).to_contain_text("whole number")
    page.goto("compare/tools/?seats=2&term=weekly")
    expect(page.locator("#my-team [role=status]")).to_contain_text("“weekly” is not among the choices")
    expect(page.locator("#free-plans")).to_contain_text("Flat Free")


def test_what_is_unsettled_is_said_even_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("compare/tools/")
    said = ["Seen once: raised Pro from $39 to $45 a month, +15.4%", "On promotion: $25 a month", "under test", "$14"]
    for table in (".ranked", ".comparison"):
        expect(page.locator(f"{table} .caveat:visible")).to_contain_text(said)
    expect(page.locator(".comparison tr", has_text="to $45")).not_to_contain_text("None seen")
