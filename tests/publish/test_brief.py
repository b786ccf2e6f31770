"""The renewal brief and its cases, in real Chromium, on an archive in which most things happen."""

from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.publish.brief import open_brief, settled, show, sums
from tests.publish.story import HOSTILE

TODAY = "2026-06-01"
ACME = {"vendor": "acme", "plan": "pro", "seats": 25, "signed": "2026-01-10"}
BOLT = {"vendor": "bolt", "plan": "pro", "signed": "2026-01-10"}
# What differs from ACME; the list price at signing and today, the move, and any sums at the buyer's own price; phrases.
LINKS = [
    ({}, "$3,600 $5,400 +$1,800", ["now called Plus", "1 critical change", "Not observed: 2 Mar 2026 to 23 Mar 2026"]),
    ({"plan": "plus", "seats": 10, "signed": "2026-02-16"}, "$1,800 $2,160 +$360", ["raised Plus"]),
    ({"seats": 1, "signed": "2026-01-22"}, "$144 $216 +$72", ["no settled reading", "may be from before"]),
    ({"seats": 10, "price": 10.5}, "$1,440 $2,160 +$720 $1,260 $1,890 $2,160", ["12.5% below list"]),
    ({"plan": "team", "seats": 1, "signed": "2026-04-01"}, "$360 $360 $0", ["Seen once, and not in the estimate"]),
    ({"seats": 1, "signed": "2025-05-01"}, "$96 $216 +$120", ["only in the Internet Archive's captures"]),
    (
        {"term": "annual", "price": 12},
        "$3,600 $5,400 +$1,800 $3,600 $5,400",
        ["An estimate from the list price billed"],
    ),
    (
        {"vendor": "bolt", "plan": "starter", "signed": "2025-12-01"},
        "$60",
        ["has been removed", "Not observed: 1 Dec 2025 to 5 Jan 2026", "terms are not watched"],
    ),
    (BOLT, "$240 $192 -$48", [HOSTILE]),
    ({"vendor": "zolw", "seats": 1}, "€168", ["We retracted"]),
    ({"vendor": "crew", "seats": 500}, "$48,000 $48,000 $0", ["500 seats × $8 × 12, in the tier 251+"]),
    (
        {"vendor": "meter", "plan": "Heron, Input", "seats": "500M", "price": 1.5},
        "$12,000 $15,000 +$3,000 $9,000 $11,250 $15,000",
        ["500 × $2.50 per 1M tokens × 12", "raised Heron, Input"],
    ),
    ({"vendor": "meter", "plan": "Heron, Input", "seats": 500}, "", ["Which quantity is “500”? 500,000,000 tokens"]),
    ({"seats": -3}, "", ["Seats must be a whole number"]),
]


def test_links_give_their_sums_and_their_case(page):
    open_brief(page, TODAY)
    for asked, figures, phrases in LINKS:
        contract = ACME | asked
        show(page, contract, case=contract["vendor"])
        expect(page.locator(".case h2")).to_contain_text(contract["vendor"][1:].replace("olw", "ółw"))
        for phrase in phrases:
            expect(page.locator("main")).to_contain_text(phrase)
        assert sums(page) == figures.split(), asked


def test_a_line_is_typed_in_and_outlives_the_skip_link_and_a_reload(page):
    open_brief(page, TODAY).get_by_text("Add one by hand").click()
    typed = {"vendor": "ACME Inc.", "plan": "pro", "seats": "10", "signed": "20.1.26", "price": "16,50"}
    for name, text in typed.items():
        page.locator(f"[name={name}]").fill(text)
    page.keyboard.press("Enter")
    for reloaded in (False, True):
        expect(page.locator(".line")).to_contain_text("signed on 20 Jan 2026")
        expect(page.locator(".line")).to_contain_text("10 seats × $16.50 × 12")
        if not reloaded:
            page.get_by_text("Skip to the content").press("Enter")
            page.wait_for_url("**/#vendor=*")
            page.reload()


def test_another_vendor_clears_the_price_and_other_lines_keep_their_doubts(page):
    show(open_brief(page, TODAY), ACME | {"price": 8, "currency": "USD"}, ACME | {"plan": "gold"}, {"vendor": "nobody"})
    page.locator(".line", has_text="Acme Plus").get_by_text("Edit").click()
    page.get_by_label("Vendor").fill("Żółw — Cloud")
    page.keyboard.press("Tab")
    expect(page.get_by_label("Your price")).to_have_value("")
    page.locator(".line:has(form)").get_by_role("button", name="Starter").click()
    expect(page.locator("#lines .sums td")).to_have_text(["€2,100", "€2,100", "€0"])
    page.reload()
    expect(page.locator(".line")).to_contain_text(["Acme has no plan “gold”", "Starter", "no vendor “nobody”"])


def test_a_double_click_removes_one_line_which_can_be_brought_back(page):
    show(open_brief(page, TODAY), ACME, BOLT, ACME | {"plan": "team"})
    whole = page.url
    page.get_by_text("Remove").first.dblclick()
    assert page.url.count("vendor=") == 2
    page.get_by_text("Undo").click()
    assert (page.url, page.locator(".line h3").count()) == (whole, 3)


def test_a_file_that_fails_to_load_marks_its_own_line(page):
    open_brief(page, TODAY).route("**/vendors/acme.json", lambda route: route.fulfill(body="<h1>Log in</h1>"), times=1)
    show(page, ACME, BOLT)
    expect(page.locator(".line").first).to_contain_text("could not be loaded")
    assert sums(page) == ["$240", "$192", "-$48"]
    page.get_by_text("Try again").click()
    expect(page.locator("#lines .sums td")).to_have_count(6)


def test_a_list_that_is_kept_comes_back_and_no_link_replaces_it(page):
    show(open_brief(page, TODAY), ACME).get_by_label("Keep this list").check()
    show(page, BOLT).get_by_text("Open it").click()
    expect(page.locator(".line h3")).to_have_text(["Acme Plus"])
    page.get_by_label("Keep this list").uncheck()
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_on_paper_each_case_is_one_page_with_its_quotes_citations_and_rivals(showcase, page, home, paper):
    own = [ACME | {"plan": plan, "price": 9, "signed": "2025-04-01"} for plan in ("pro", "team", "free")]
    show(open_brief(page, TODAY), *own, *[BOLT] * 12, case="*")
    expect(page.locator(".case")).to_have_count(2)
    page.emulate_media(media="print")
    acme, bolt = (" ".join(sheet.extract_text().split()) for sheet in PdfReader(BytesIO(page.pdf(format=paper))).pages)
    for phrase in (
        "25 seats × $9 × 12",
        "We may sell your personal data",
        "CRITICAL",
        "$16 flat × 12",
        "from $15 to $18",
    ):
        assert phrase in acme
    assert "leaves out" not in acme
    assert f"{home}changes/{showcase.change('terms_changed').id}/" in acme
    assert "Before: “$20 per month” After: “$16 per month” Between 23 Feb 2026 and 2 Mar 2026" in bolt
    show(page, *own * 4, case="acme")
    expect(page.locator(".case")).to_have_count(1)
    [crowded] = (" ".join(sheet.extract_text().split()) for sheet in PdfReader(BytesIO(page.pdf(format=paper))).pages)
    assert "leaves out" in crowded and "We may sell your personal data" in crowded
    page.emulate_media(media="screen")
    page.get_by_text("Back to the list").click()
    expect(settled(page).locator("#totals")).to_be_visible()


def test_a_file_may_be_dropped_anywhere_on_the_page(page):
    holding = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'a.csv')); return data }"
    data = open_brief(page, TODAY).evaluate_handle(holding, "Vendor,Plan,Signed\nBolt,Pro,2026-01-10")
    page.dispatch_event("h1", "drop", {"dataTransfer": data})
    expect(page.locator("#lines .sums td")).to_have_text(["$240", "$192", "-$48"])
