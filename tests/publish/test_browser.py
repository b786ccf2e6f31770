"""The site in real Chromium, served under its sub-path."""

import re
from importlib.resources import files

import pytest
from playwright.sync_api import expect

from tests.publish.story import DESKTOP, HOSTILE, PHONE

AXE = (files("axe_playwright_python") / "axe.min.js").read_text("utf-8")
FIND_VIOLATIONS = """axe.run({resultTypes: ["violations"]})
    .then(found => found.violations.flatMap(rule => rule.nodes.map(node => `${rule.id}: ${node.html}`)))"""
BRIEF = "brief/#vendor=acme&plan=pro&seats=25&signed=2026-01-10&vendor=bolt&plan=starter&signed=2025-12-01"


def one_of_each_page(story):
    changes = [("price_increased", "acme"), ("price_increased", "zolw"), ("feature_added",), ("terms_changed",)]
    changes += [("rate_increased",)]
    document = next(story.site.glob("vendors/acme/documents/*")).relative_to(story.site)
    fixed = "archive/ archive/2026-02/ vendors/ vendors/acme/ vendors/bolt/ vendors/shop/ vendors/acme/history/ "
    fixed += "vendors/crew/ vendors/meter/ vendors/meter/history/ "
    fixed += "vendors/acme/pages/pricing-2026/ "
    fixed += "compare/ compare/models/ trends/ feeds/ data/ status/ methodology/ bot/ 404.html"
    changes = [f"changes/{story.change(*which).id}/" for which in changes]
    stored = re.search(r'vendors/bolt/pages/[^"]*', story.read(changes[2]))[0]
    return ["./", *fixed.split(), f"{document}/", *changes, stored]


@pytest.mark.parametrize(("viewport", "scheme"), [(PHONE, "dark"), (DESKTOP, "light")])
def test_pages_are_accessible_and_fit_the_screen(showcase, page, viewport, scheme):
    page.set_viewport_size(viewport)
    page.emulate_media(color_scheme=scheme)
    scripted = {
        BRIEF: "#lines[aria-busy=false]",
        BRIEF.replace("#", "#case=acme&"): ".case",
        "brief/#vendor=acme": ".doubt",
        "search/?q=pro": "#results li",
        "./?severity=major": "#matches .change",
    }
    scripted["compare/hosting/?seats=3"] = ".ranked"
    faults = []
    for path in (*one_of_each_page(showcase), *scripted):
        page.goto(path)
        page.wait_for_selector(scripted.get(path, "h1"))
        page.evaluate(AXE)
        faults += [f"{path} {violation}" for violation in page.evaluate(FIND_VIOLATIONS)]
        if page.evaluate("document.documentElement.scrollWidth") > viewport["width"]:
            faults.append(f"{path} scrolls sideways")
    assert faults == []


def test_the_home_page_is_under_100_kb_with_all_that_it_loads(browser, home):
    with browser.new_page() as tab:  # with nothing cached
        tab.goto(home)
        sizes = tab.evaluate("performance.getEntries().map(entry => entry.decodedBodySize).filter(Boolean)")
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
        tab.get_by_text("Its price over time").click()
        expect(tab.locator(".plot")).to_be_visible()
        tab.locator(".kicker a").first.click()
        tab.get_by_text("The prices on any past date").click()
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
        ("Severity=Critical&vendor=ACME&category=Hosting", 1),
        ("vendor=zolw+cloud&status=retracted", 1),
    ],
)
def test_filters_come_from_the_url(page, query, number):
    page.goto(f"./?{query}")
    expect(page.locator("#match-count")).to_contain_text(f"{number} matching change")
    expect(page.locator(".change:visible")).to_have_count(number)


def test_a_filter_that_names_nothing_is_said_and_can_be_removed(page):
    page.goto("./?category=nope&vendor=nobody&from=yesterday")
    expect(page.locator("#match-count")).to_contain_text("0 matching changes")
    for word in ("“yesterday” is not a date", "no category “nope”", "no vendor “nobody”"):
        expect(page.locator("#match-count")).to_contain_text(word)
    page.get_by_label("Category").select_option("")
    page.get_by_label("Vendor", exact=True).fill("shop")
    page.keyboard.press("Enter")
    expect(page.locator("#match-count")).to_have_text("7 matching changes of Shop.")
    page.get_by_text("Clear the filters").click()
    expect(page.locator("#unfiltered")).to_be_visible()


def test_a_cleared_date_is_shared_with_the_address(page):
    page.goto("archive/2026-04/")
    page.get_by_text("Filter by").click()
    page.get_by_label("To", exact=True).fill("")
    expect(page.locator("#match-count")).to_contain_text("from 1 Apr 2026.")
    shown = page.inner_text("#matches")
    page.reload()
    expect(page.locator("#match-count")).to_contain_text("from 1 Apr 2026.")
    assert (page.inner_text("#matches"), "May 2026" in shown) == (shown, True)


def test_each_count_of_the_trends_leads_to_just_those_changes(page):
    page.goto("trends/")
    links = dict(page.eval_on_selector_all("main a", "links => links.map(link => [link.href, link.text])"))
    assert len(links) > 12
    for url, number in list(links.items())[::3]:
        page.goto(url)
        expect(page.locator("#match-count")).to_contain_text(re.compile(f"^{number.split()[-1]} matching"))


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
        ("bolt", f"Bolt {HOSTILE}"),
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
    table = page.get_by_role("group", name="Pro in USD a month, flat")
    for expected in (["$16", "$40"], ["$40", "$16"]):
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
    assert page.locator(".eras > [role=status]").text_content()[:23] == notice


def test_on_a_phone_a_sources_condition_has_the_whole_width(page):
    page.set_viewport_size(PHONE)
    page.goto("status/")
    assert page.locator(".sources tbody td").first.bounding_box()["width"] > 0.8 * PHONE["width"]


def test_a_citation_is_copied(showcase, page):
    page.goto(f"changes/{showcase.change('plan_renamed').id}/")
    page.get_by_text("Copy the citation").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    assert "“Acme renamed Pro to Plus.”" in page.evaluate("navigator.clipboard.readText()")


def test_on_a_phone_the_proof_comes_before_other_news(showcase, page):
    page.set_viewport_size(PHONE)
    page.goto(f"changes/{showcase.change('plan_renamed').id}/")
    tops = [page.get_by_role("heading", name=name).bounding_box()["y"] for name in ("Evidence", "Cite", "More from")]
    assert tops == sorted(tops)
