"""The site in real Chromium, served under its sub-path."""

import shutil
from importlib.resources import files
from threading import Thread
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.publish.story import HOSTILE, URL
from tracker.publish.serve import Preview

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
FIND_VIOLATIONS = (
    "axe.run().then(found => found.violations.flatMap(rule => rule.nodes.map(n => `${rule.id}: ${n.html}`)))"
)
PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
BRIEF = "brief/#vendor=acme&plan=pro&seats=25&signed=2026-01-10&vendor=bolt&plan=starter&signed=2025-12-01"


@pytest.fixture(scope="module")
def home(showcase):
    with Preview(showcase.site, URL, 0) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.url
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program) as launched:
        yield launched


@pytest.fixture
def page(browser, home):
    """A tab in which any console error, and any request that leaves the site, fails the test."""
    faults = []
    with browser.new_context(
        base_url=home, viewport=DESKTOP, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        tab = context.new_page()
        tab.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        yield tab
    assert faults == []


def one_of_each_page(story):
    changes = [("price_increased", "acme"), ("price_increased", "zolw"), ("feature_added",), ("terms_changed",)]
    document = next(story.site.glob("vendors/acme/documents/*")).relative_to(story.site)
    fixed = "archive/ archive/2026-02/ vendors/ vendors/acme/ vendors/bolt/ vendors/shop/ vendors/acme/history/ "
    fixed += "compare/ compare/hosting/ trends/ feeds/ data/ status/ methodology/ bot/ 404.html"
    return ["./", *fixed.split(), f"{document}/", *(f"changes/{story.change(*which).id}/" for which in changes)]


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_pages_are_accessible_and_fit_the_screen(showcase, page, viewport, scheme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=scheme)
    scripted = {BRIEF: "#totals", "search/?q=pro": "#results li", "./?severity=major": "#matches .change"}
    faults = []
    for path in (*one_of_each_page(showcase), *scripted):
        page.goto(path)
        page.wait_for_selector(scripted.get(path, "h1"))
        page.evaluate(AXE)
        faults += [f"{path} {violation}" for violation in page.evaluate(FIND_VIOLATIONS)]
        if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
            faults.append(f"{path} scrolls sideways")
    assert faults == []


def test_the_home_page_is_under_100_kb_with_all_that_it_loads(page):
    page.goto("./")
    sizes = page.evaluate("performance.getEntries().map(entry => entry.decodedBodySize).filter(Boolean)")
    assert len(sizes) > 3
    assert sum(sizes) < 100_000


def test_the_policy_stops_an_inline_script(browser, home):
    with browser.new_page() as tab:
        tab.goto(home)
        tab.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = 1'}))")
        assert tab.evaluate("window.ran") is None


def test_it_reads_without_javascript(browser, home):
    with browser.new_page(java_script_enabled=False) as tab:
        tab.goto(home)
        expect(tab.locator("#filters")).to_be_hidden()
        tab.get_by_text("raised Pro from $12 to $15").click()
        expect(tab.locator(".plot")).to_be_visible()
        tab.locator(".kicker a").click()
        tab.get_by_text("The plans on any past date").click()
        tab.get_by_text("5 Jan 2026 to 19 Jan 2026").first.click()
        expect(tab.locator(".era[open]").last).to_contain_text("$12")


def test_an_unknown_address_gets_the_404_page(browser, home):
    with browser.new_page() as tab:
        assert tab.goto(f"{home}changes/nothing/here/").status == 404
        tab.get_by_text("See the latest changes").click()
        assert tab.url == home


@pytest.mark.parametrize(
    ("query", "number"),
    [
        ("severity=critical", 1),
        ("type=price_decreased&category=hosting", 2),
        ("from=2026-03-23&to=2026-03-30", 2),
        ("vendor=shop", 7),
        ("type=plan_removed&category=shops", 0),
    ],
)
def test_filters_come_from_the_url(page, query, number):
    page.goto(f"./?{query}")
    expect(page.locator("#match-count")).to_contain_text(f"{number} matching change")
    expect(page.locator(".change:visible")).to_have_count(number)


def test_filters_go_into_the_url_and_their_links_work(page, home):
    page.goto("archive/")
    page.get_by_text("Filter by").click()
    page.get_by_label("Severity").select_option("critical")
    expect(page).to_have_url(f"{home}archive/?severity=critical")
    page.locator("#matches .change a").click()
    expect(page.locator("h1")).to_contain_text("Terms of Service")


@pytest.mark.parametrize(
    ("query", "title"),
    [
        ("żółw", "Żółw — Cloud"),
        ("enterprise", f"Bolt {HOSTILE}"),
        ("renamed", "Acme renamed Pro to Plus"),
        ("mug 7", "Mug number 7"),
    ],
)
def test_search_finds_vendors_plans_changes_and_products(page, query, title):
    page.goto("search/")
    page.get_by_role("searchbox").fill(query)
    page.locator("#results").get_by_role("link", name=title, exact=True).click()
    expect(page.locator("h1")).to_contain_text(title)


def test_a_vendor_comes_before_its_changes_in_search(page):
    page.goto("search/?q=acme")
    expect(page.locator("#results a").first).to_have_text("Acme")


def test_tables_sort_by_value(page):
    page.goto("compare/hosting/")
    table = page.get_by_role("group", name="Pro in USD")
    for expected in (["$16", "$18", "$40"], ["$40", "$18", "$16"]):
        table.get_by_role("button", name="Billed monthly").click()
        expect(table.locator("tbody b")).to_have_text(expected)


@pytest.mark.parametrize(
    ("date", "price", "notice"),
    [("2026-02-03", "$15", ""), ("2026-03-10", "$15", "We did not see the page"), ("2025-05-01", "$8", "")],
)
def test_the_plans_on_a_past_date(page, date, price, notice):
    page.goto("vendors/acme/history/")
    page.get_by_label("as they stood on").fill(date)
    expect(page.locator(".era:visible .amount")).to_have_text(["Free", price, "$30"])
    assert page.locator(".eras [role=status]").text_content()[:23] == notice


def test_a_citation_is_copied(showcase, page):
    page.goto(f"changes/{showcase.change('plan_renamed').id}/")
    page.get_by_text("Copy the citation").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert "“Acme renamed Pro to Plus.”" in page.evaluate("navigator.clipboard.readText()")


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
