"""Search, and the matching of typed names, in real Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.publish.story import Story, plans, rates, terms, vendor
from tracker.publish import search

KETTLE, RISE = "Orla Steel Kettle KT-2000", "Driftmoor raised Pro from $12 to $15 per seat a month, +25%"
ARBITRATION = "You waive a jury, and any dispute goes to binding arbitration."
NAMES = ["Driftmoor", "Żółw — Cloud", "Pro", "Pro+", "Plan 200", "O’Reilly™", "基本"]
TYPED = {
    "DRIFT-MOOR": [["Driftmoor", 1]],
    "Driftmor": [["Driftmoor", 0.8]],
    "Drifttmoor": [["Driftmoor", 0.8]],
    "Briftmoor": [["Driftmoor", 0.8]],
    "Dirftmoor": [["Driftmoor", 0.8]],
    "Driftmoor, Inc.": [["Driftmoor", 0.6]],
    "Driftmor Inc": [["Driftmoor", 0.4]],
    "Drftmor": [],
    "zolw cloud": [["Żółw — Cloud", 1]],
    "pro": [["Pro", 1], ["Pro+", 0.6]],
    "Pro Plus": [["Pro+", 1], ["Pro", 0.6]],
    "Plan 300": [],
    "oreilly": [["O’Reilly™", 1]],
    "基本": [["基本", 1]],
    "?!": [],
}


def shop(title, gtin):
    return f"id,title,price,availability,gtin\n1,{title},40.00 USD,in_stock,{gtin}"


@pytest.fixture(scope="module")
def showcase(tmp_path_factory):
    shops = (vendor(id, category="Shops", kinds=("offers",)) for id in ("alder", "birch"))
    vendors = vendor("driftmoor", kinds=("pricing", "terms")), vendor("bolt", "Bolt Cloud") | {"rates": True}, *shops
    story = Story(tmp_path_factory.mktemp("search"), *vendors, vendor("notion", "Motion"))
    for week in range(6):
        pages = {"driftmoor": plans(12 if week < 1 else 15, 150 if week < 4 else 120), "bolt": rates(2 + (week > 3))}
        pages |= {"notion": plans(extra=["Import from Notion"]), "driftmoor/terms": terms(*[ARBITRATION] * (week > 1))}
        pages["alder/offers"] = shop(KETTLE, "036000291452")
        story.crawl(pages | {"birch/offers": shop("Orla Wasserkocher aus Edelstahl", "036000291452")})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "PART_SIZE", 200)  # so that a search crosses from part to part
        return story.build()


def searched(page, query):
    if "/search/" not in page.url:
        page.goto("search/")
    page.fill("[name=q]", query)
    page.wait_for_function("query => document.getElementById('count').textContent.includes(`“${query}”`)", arg=query)
    return page.locator("#results a").all_text_contents()


FIRST = {
    **dict.fromkeys(("Driftmor", "Briftmoor", "dirftmoor", "drift moor", "drif"), "Driftmoor"),
    **dict.fromkeys(("ketle", "kettles", "kt2000", "wasserkocher", "edelstal", "0036000291452"), KETTLE),
    **dict.fromkeys(("$15", "15.00 $", "driftmoor 25%"), RISE),
    "boltcloud": "Bolt Cloud",
    "driftmoor taem": "Driftmoor Team",
    "heron output": "Heron, Output",
}


def test_search_forgives(page):
    assert {query: searched(page, query)[0] for query in FIRST} == FIRST


def test_an_amount_is_not_the_beginning_of_another(page):
    assert searched(page, "$15") == [RISE, "Driftmoor Pro"]


def test_a_terms_change_is_found_by_the_words_that_came_or_went(page):
    for word, side in (("arbitration", "After"), ("sell", "Before")):
        assert len(searched(page, word)) == 1
        expect(page.locator("#results .soft")).to_contain_text(f"{side} · Your data")
        expect(page.locator("#results mark")).to_contain_text(word)
    page.locator("#results a").click()
    expect(page.locator("h1")).to_contain_text("Terms of Service")


def test_an_unknown_word_finds_nothing_and_says_so(page):
    for query in ("Asana", "driftmoor asana", "$16", "kt2001", "fury", "?!"):
        assert searched(page, query) == []
        assert page.text_content("#count") == f"Nothing was found for “{query}”."


def test_a_mistyped_name_that_is_also_a_word_is_offered(page):
    assert searched(page, "notion") == ["Motion Pro"]
    page.get_by_role("button", name="with a similar spelling").click()
    expect(page.locator("#results a").first).to_have_text("Motion")


def test_the_list_of_products_forgives_too(page):
    for query in ("ketle", "wasserkocher", "0036000291452"):
        page.goto(f"products/?q={query}")
        expect(page.locator("#results a")).to_have_text([KETTLE])


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("search/?q=driftmoor", "search/index"),
        ("search/?q=driftmoor", "search/[0-9a-f]{12}"),
        ("products/?q=orla", "products/search"),
    ],
)
def test_a_file_that_fails_gives_an_error_and_a_retry(page, path, files):
    page.route(re.compile(files), lambda route: route.fulfill(body="<p>Sign in to our network"))
    page.goto(path)
    expect(page.get_by_role("status")).to_contain_text("could not be loaded")
    page.unroute_all()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("#results a").first).to_be_visible()


def test_the_index_and_the_browser_split_text_alike(page):
    texts = [
        *NAMES,
        *TYPED,
        "Straße ΟΔΟΣ İstanbul हिन्दी 한국어 ภาษาไทย aガb ①½ ｆｕｌｌ_width",
        "C++ A+B +25% 1+1 it's",
    ]
    texts += ["$1,480.50 0,125 15,00 € 5 $6 1.2.0 007 0.0 00.10 10.00 1.299,50 ٣ 2.9% + 30¢ 1,2345"]
    page.goto("bot/")
    split = page.evaluate("async texts => texts.map((await import('../static/match.js')).words)", texts)
    assert split == [search.words(text) for text in texts]


def test_a_typed_name_is_matched_forgivingly(page):
    page.goto("bot/")
    script = """async ([typed, names]) => {
        const { bestMatches } = await import("../static/match.js");
        return typed.map(text => bestMatches(text, names).map(({ item, sure }) => [item, sure]));
    }"""
    assert dict(zip(TYPED, page.evaluate(script, [list(TYPED), NAMES]), strict=True)) == TYPED
