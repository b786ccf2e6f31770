"""A change's page proves it: with quotes, and with the stored pages as text."""

import shutil
from pathlib import Path
from threading import Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from playwright.sync_api import expect

import tracker.quote
from tests.publish.story import HOSTILE, PHONE, Story, card, catalogue, plans, pricing, terms, vendor, words
from tracker.config.load import load
from tracker.extract import records
from tracker.publish.build import build
from tracker.publish.pages import stored
from tracker.publish.serve import Preview
from tracker.quote import rows

STORED = "Open the stored page"


def links(story, change, text=STORED):
    found = html.fromstring(story.read(f"changes/{change.id}/")).xpath(f"//a[.='{text}']/@href")
    return [link.removeprefix("../../").partition("#") for link in found]


def line_at(story, link):
    path, _, id = link
    return html.fromstring(story.read(path)).get_element_by_id(id).text_content()


@pytest.mark.parametrize(
    ("side", "shown", "other", "fetched"), [(0, "$20", "$16", "2 Feb 2026"), (1, "$16", "$20", "2 Mar 2026")]
)
def test_one_tap_opens_the_stored_page_at_the_quoted_line(showcase, browser, home, side, shown, other, fetched):
    with browser.new_page(viewport=PHONE, java_script_enabled=False) as page:
        page.goto(f"{home}changes/{showcase.change('price_decreased', 'bolt').id}/")
        expect(page.locator(".pair > .box").nth(side)).to_contain_text(f"fetched {fetched}")
        expect(page.locator("blockquote del, blockquote ins").nth(side)).to_have_text(shown)
        page.get_by_text(STORED).nth(side).click()
        expect(page.locator(":target")).to_have_text(f"{shown} per month")
        expect(page.locator(":target")).to_be_in_viewport()
        expect(page.locator(".fetched")).to_be_in_viewport()
        assert page.locator(".fetched").inner_text().endswith(f": fetched {fetched}, 06:00 UTC")
        text = page.locator(".stored").inner_text()
        assert (other in text, "Enterprise\nContact sales" in text, HOSTILE in text) == (False, True, True)


def test_without_a_fragment_no_mixture_of_copies_is_shown(page):
    page.goto("vendors/bolt/pages/pricing-2026/")
    expect(page.locator(".stored")).to_be_hidden()
    page.get_by_role("link", name="5 Jan 2026").click()
    assert HOSTILE not in page.locator(".stored").inner_text()
    expect(page.get_by_role("link", name="Download the page")).to_have_count(1)


@given(st.lists(st.lists(st.sampled_from(["", "a", "b", "$1", "$2"]), max_size=8), max_size=6))
def test_each_text_can_be_read_back_from_the_merged_lines(texts):
    lines, having = stored.merged(texts)
    for number, text in enumerate(texts):
        assert [line for line, bits in zip(lines, having, strict=True) if bits >> number & 1] == text


def test_a_line_is_written_once_however_many_changes_cite_its_page(story):
    story.shows(*(plans(price, price * 2) for price in (12, 15, 15, 18, 18))).build()
    [page] = story.site.glob("vendors/acme/pages/*/index.html")
    assert page.read_text("utf-8").count("Community forum") == 1
    assert "/pages/" not in story.read("sitemap.xml")


def test_a_stored_page_keeps_rows_strikes_and_what_is_hidden(story):
    more = """<table><tr><th>Feature<th>Pro<th>Team<tr><th>Export<td><svg class=icon-cross></svg><td>Daily</table>
    <p><s>Old offer</s></p><p hidden>Secret offer</p><nav><a href=/>Careers</a></nav><script>alert(1)</script></main>"""
    story.shows(plans(), plans(15).replace("</main>", more)).build()
    path = links(story, story.change("price_increased"))[1][0]
    assert "Feature | Pro | Team Export | ✗ | Daily" in words(story, path, ".stored")[0]
    assert words(story, path, ".stored s, .stored i") == ["Old offer", "Secret offer", "Careers"]
    assert "alert" not in story.read(path)


def test_a_large_file_is_shown_as_its_quoted_rows(folder, monkeypatch):
    monkeypatch.setattr(rows, "LARGEST_WHOLE", 0)
    monkeypatch.setattr(stored, "ROWS_A_PAGE", 2)
    story = Story(folder, vendor("shop", kinds=("offers",)))
    story.shows(catalogue(5, 6, 7, 20), catalogue(5, 6, 7, 30), name="shop/offers").build()
    before, after = links(story, story.change("price_increased"))
    assert ("price: 20.00 USD" in line_at(story, before), "price: 30.00 USD" in line_at(story, after)) == (True, True)
    [page] = words(story, after[0])
    assert ("only the rows that we quote" in page, "number 2" in page) == (True, False)


def test_a_field_that_the_settings_leave_out_is_not_shown_from_older_evidence(folder, monkeypatch):
    monkeypatch.setattr(records, "narrows", lambda options: False)  # the whole file is stored, as in format 1
    source = {"url": "https://acme.example/records", "key": "sku", "ignore_fields": "owner"}
    story = Story(folder, {"id": "acme", "name": "Acme", "records": source})
    story.shows("sku,owner,left\na,Kim,3", "sku,owner,left\na,Kim,4", name="acme/records").build()
    assert b"Kim" in story.archive.evidence("acme", (change := story.change("record_changed")).after.evidence)
    assert line_at(story, links(story, change)[1]) == "sku: a | left: 4"


def test_a_build_parses_no_page_whose_quote_was_recorded(story, monkeypatch):
    story.shows(plans(), plans(15))
    monkeypatch.delattr(tracker.quote, "quote")
    assert line_at(story.build(), links(story, story.change("price_increased"))[1]) == "$15 per user / month"


def test_the_changes_of_an_older_archive_get_their_quotes_from_a_build_alone(folder):
    shutil.copytree(Path(__file__).parents[1] / "fixtures/archive", folder / "old")
    story = Story(folder / "new")
    story.folder, story.site = folder / "old", folder / "old/site"
    files = {file: file.read_bytes() for file in story.folder.glob("data/**/*") if file.is_file()}
    build(story.folder, load(story.folder))
    for entry in story.json("api/v1/changes/1.json")["entries"]:
        quote = entry["change"]["quote"]
        assert any(line[1:] for side in quote.values() for line in side["lines"]), entry["change"]["sentence"]
    found = [link for change in story.archive.changes() for link in links(story, change) if "-" in link[2]]
    assert (len(found) > 20, all(line_at(story, link) for link in found)) == (True, True)
    assert {file: file.read_bytes() for file in story.folder.glob("data/**/*") if file.is_file()} == files


def test_the_api_gives_the_lines_with_their_marks_and_times(showcase):
    [change] = (one for one in showcase.json("api/v1/vendors/bolt.json")["changes"] if one["type"] == "price_decreased")
    assert change["quote"] == {
        "before": {"fetched": "2026-02-02T06:00:00Z", "lines": [["Pro"], ["", "$20", " per month"]]},
        "after": {"fetched": "2026-03-02T06:00:00Z", "lines": [["Pro"], ["", "$16", " per month"]]},
    }


A, B, C = terms(), terms("We may sell your personal data to third parties."), terms("We rent your data to anybody.")


def texts(story, change):
    return [words(story, links(story, change, side)[0][0])[0] for side in ("before", "after")]


def test_a_text_that_came_back_is_dated_from_its_first_reading(folder):
    story = Story(folder, vendor("acme", kinds=("terms",))).shows(A, B, B, A, A, name="acme/terms").build()
    there, back = story.archive.changes()
    assert texts(story, there) == texts(story, back)[::-1]
    before = texts(story, there)[0]
    assert all(said in before for said in ("read it on 5 Jan 2026", "It came back on 26 Jan 2026", "do not sell"))
    assert "We may sell" in line_at(story, links(story, there, "the newer text")[0])


def test_the_text_before_is_the_one_compared_whatever_is_retracted_later(folder):
    story = Story(folder, vendor("acme", kinds=("terms",))).shows(A, B, B, C, C, name="acme/terms")
    first, second = story.archive.changes()
    assert "We may sell" in texts(story.retract(first).build(), second)[0]


def test_the_text_before_has_the_edits_that_were_no_news(folder):
    quiet, new = (page.replace("<h2>Fees", "<h2>4. Fees") for page in (A, B))
    story = Story(folder, vendor("acme", kinds=("terms",))).shows(A, quiet, quiet, new, name="acme/terms").build()
    [change] = story.archive.changes()
    assert all("4. Fees" in text for text in texts(story, change))


def test_a_citation_has_the_pages_own_address_where_the_site_has_no_url(folder, browser):
    story = Story(folder, url=None).shows(plans(), plans(15)).build()
    with (
        Preview(story.site, None, 0) as server,
        browser.new_page(permissions=["clipboard-read", "clipboard-write"]) as page,
    ):
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(address := f"{server.url}changes/{story.change('price_increased').id}/")
        page.get_by_text("Copy the citation").click()
        expect(page.get_by_text("Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()").endswith(f" {address}")
        server.shutdown()


@pytest.mark.parametrize(
    ("then", "outcome"),
    [
        ((), "The test was still running"),
        ([12] * 8, "The test is over, and we have reported no change to this price. It stands at $12 a month."),
        ([15] * 8, "The test is over. Our next report on this price: Acme raised Pro from $12 to $15"),
    ],
)
def test_a_price_test_says_what_came_of_it(story, then, outcome):
    story.configure(every="1d")
    story.shows(*map(plans, (12, 15, 12, 15, 12, *then))).build()
    assert outcome in words(story, f"changes/{story.change('price_test').id}/", ".notice")[0]


def test_a_change_of_seats_is_told_in_the_vendors_words(story):
    story.shows(*(pricing(card("Solo", 5), card("Pro", 12, f"Minimum {n} users", "Wiki")) for n in (3, 5))).build()
    [page] = words(story, f"changes/{story.change('seats_changed').id}/")
    assert ("Minimum 3 users" in page, "min seats" in page) == (True, False)


def test_a_severity_leads_to_its_meaning_and_a_retraction_looks_like_none(showcase, page):
    page.goto(f"changes/{showcase.change('terms_changed').id}/")
    page.get_by_role("link", name="Critical").click()
    expect(page.get_by_text("Terms that alter rights")).to_be_in_viewport()
    colours = set()
    for vendor_id, tag in (("acme", ".major"), ("zolw", ".retracted")):
        page.goto(f"changes/{showcase.change('price_increased', vendor_id).id}/")
        colours.add(page.locator(f".tag{tag}").evaluate("tag => getComputedStyle(tag).backgroundColor"))
    assert (len(colours), page.locator(".tag.major").count()) == (2, 0)


def test_an_earlier_change_shows_the_chart_that_the_latest_one_has(showcase, page):
    path = f"changes/{showcase.change('price_increased', 'acme').id}/"
    page.goto(path)
    expect(page.locator("#chart .plot")).to_be_visible()
    assert "plot" not in showcase.read(path)
