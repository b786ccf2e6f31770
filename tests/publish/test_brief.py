"""The renewal brief, in real Chromium. A wrong total is a false report."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.publish.story import HOSTILE


@pytest.mark.parametrize(
    ("asked", "figures", "phrases"),
    [
        (
            {"plan": "pro", "seats": 25, "signed": "2026-01-10"},
            ["$3,600", "$5,400", "+$1,800"],
            ["Pro is now called Plus", "1 critical change", "Not observed: 2 Mar 2026 to 23 Mar 2026"],
        ),
        ({"plan": "plus", "seats": 10, "signed": "2026-02-16"}, ["$1,800", "$2,160", "+$360"], ["raised Plus"]),
        (
            {"plan": "pro", "signed": "2026-01-22"},
            ["$144", "$216", "+$72"],
            ["no settled reading", "may be from before"],
        ),
        (
            {"plan": "pro", "seats": 10, "signed": "2026-01-10", "price": 10.5},
            ["$1,260", "$2,160", "+$900"],
            ["contracted"],
        ),
        ({"plan": "team", "signed": "2026-04-01"}, ["$360", "$360", "$0"], ["Seen once, and not in the estimate"]),
        (
            {"plan": "pro", "signed": "2025-05-01"},
            ["$96", "$216", "+$120"],
            ["only in the Internet Archive's captures"],
        ),
        (
            {"plan": "pro", "signed": "2026-01-10", "term": "annual"},
            ["Unknown", "Unknown"],
            ["no list price billed annually"],
        ),
        (
            {"vendor": "bolt", "plan": "starter", "signed": "2025-12-01"},
            ["$60", "Unknown"],
            ["has been removed", "Not observed: 1 Dec 2025 to 5 Jan 2026", "terms are not watched"],
        ),
        ({"vendor": "bolt", "plan": "pro", "seats": 9, "signed": "2026-01-10"}, ["$240", "$192", "-$48"], [HOSTILE]),
        ({"vendor": "zolw", "plan": "pro", "signed": "2026-01-10"}, ["€168", "Unknown"], ["We retracted"]),
        ({"plan": "gold", "signed": "2026-01-10"}, [], ["no plan “gold”"]),
        ({"vendor": "nobody"}, [], ["no vendor “nobody”"]),
        ({"plan": "pro", "seats": -3, "signed": "2026-01-10"}, [], ["seats must be a whole number"]),
    ],
)
def test_the_renewal_brief(page, asked, figures, phrases):
    page.goto(f"brief/#{urlencode({'vendor': 'acme'} | asked)}")
    for phrase in phrases:
        expect(page.locator("#brief")).to_contain_text(phrase)
    expect(page.locator("#brief dd")).to_have_text(figures)


def test_a_brief_is_filled_in_shared_and_printed(page):
    page.goto("brief/")
    for vendor, plan in (("acme", "pro"), ("zolw", "starter")):
        row = page.locator(".holding").last
        row.locator("[name=vendor]").select_option(vendor)
        row.locator("[name=plan]").select_option(plan)
        row.get_by_label("Signed on").fill("2026-01-10")
        page.get_by_text("Add a subscription").click()
    shared = page.url
    page.goto("bot/")
    page.goto(shared)
    page.emulate_media(media="print")
    expect(page.locator("#totals dd")).to_have_text(["$144", "$216", "+$72", "€84", "€84", "€0"])
    expect(page.locator("#totals")).to_contain_text("list-price estimates")
    expect(page.locator("#holdings")).to_be_hidden()
