from datetime import timedelta

import pytest
from lxml import html
from msgspec.structs import replace

from tests.publish.story import BROKEN, HOSTILE, START, WEEK, Story, card, plans, pricing, vendor
from tracker.detect import confirmation
from tracker.model.bot import PRODUCT_TOKEN
from tracker.publish import accuracy
from tracker.publish.pages import news
from tracker.publish.wording import web_url


def words(story, path, select="main"):
    return [" ".join(node.text_content().split()) for node in html.fromstring(story.read(path)).cssselect(select)]


def test_home_tells_the_news_as_sentences(showcase):
    lines = words(showcase, "", ".change")
    assert "Seen once" not in lines[0]
    [pending] = words(showcase, "", "#pending .change")
    assert (pending.startswith("Acme raised Team from $30 to $36"), "Seen once" in pending) == (True, True)
    assert words(showcase, "", ".group summary > :first-child") == ["Shop cut 7 prices by 15% to 20%"]
    assert not any("to $9" in line for line in lines)  # it came and went unreported
    assert any("to $9" in line and "Reverted" in line for line in words(showcase, "archive/2026-02/", ".change"))


def test_a_new_archive_shows_todays_prices(story):
    [page] = words(story.shows(plans()).build(), "")
    assert "The record begins on 5 Jan 2026" in page
    assert "Pro$12 per seat a month" in page


def test_after_seventy_quiet_days_the_site_says_when_each_page_was_checked(story):
    story.shows(*[plans()] * 11).build()
    for path in ("vendors/acme/", "status/"):
        assert "16 Mar 2026, 06:00 UTC" in words(story, path)[0]


def test_todays_plans_leave_out_what_is_only_seen_once(showcase):
    assert [plan.split(" per")[0] for plan in words(showcase, "vendors/acme/", ".plan > :first-child")] == [
        "Free Free",
        "Plus $18",
        "Team $30",
    ]


def test_a_failing_source_shows_when_its_prices_were_last_read(story):
    story.shows(plans(), plans(), BROKEN).build()
    assert "last read on 12 Jan 2026" in words(story, "vendors/acme/")[0]
    assert "Last read 12 Jan 2026" in words(story, "compare/hosting/")[0]
    assert "Failing" in words(story, "status/", "tbody tr")[0]


def test_past_dates_mark_what_is_not_settled(showcase):
    eras = words(showcase, "vendors/acme/history/", ".era")
    assert [era[:11].strip() for era in eras if "Not confirmed" in era] == ["18 May 2026", "16 Feb 2026"]
    assert all("the Internet Archive's capture" in era for era in eras[-2:])
    assert words(showcase, "vendors/acme/history/", ".blind") == ["2 Mar 2026, 06:00 UTC to 23 Mar 2026, 06:00 UTC"]


def test_a_change_page_has_what_a_citation_needs(showcase):
    change = showcase.change("price_decreased", "bolt")
    path = f"changes/{change.id}/"
    page = html.fromstring(showcase.read(path))
    assert words(showcase, path, ".move .amount") == ["$20", "$16"]
    assert "Between 23 Feb 2026, 06:00 UTC and 2 Mar 2026, 06:00 UTC" in words(showcase, path)[0]
    assert words(showcase, path, "#citation")[0].endswith(f"https://example.com/prices/{path}")
    assert page.xpath("//meta[@property='og:title']/@content") == [f"Bolt {HOSTILE} {change.summary}"]
    assert page.xpath("//a[.='Report a mistake']/@href")[0].startswith("mailto:desk@example.com?subject=")


def test_a_retracted_report_says_so_wherever_it_shows(showcase):
    path = f"changes/{showcase.change('price_increased', 'zolw').id}/"
    assert words(showcase, path, "title")[0].startswith("Retracted: ")
    assert "a price with VAT" in words(showcase, path, ".notice")[0]
    assert "We retracted our report of this price" in words(showcase, "vendors/zolw/")[0]
    assert "Report retracted" in words(showcase, "compare/hosting/")[0]


def test_a_backfilled_change_is_marked_and_links_to_its_captures(showcase):
    change = next(change for change in showcase.archive.changes() if change.backfilled)
    [notice] = html.fromstring(showcase.read(f"changes/{change.id}/")).cssselect(".notice")
    assert "From the Internet Archive" in notice.text_content()
    assert notice.xpath(".//@href") == [change.before.url, change.after.url]


def test_a_terms_change_has_a_redline_and_a_page_for_each_version(showcase):
    path = f"changes/{showcase.change('terms_changed').id}/"
    assert words(showcase, path, ".redline del, .redline ins") == ["[removed: do not]", "[added: may]"]
    links = html.fromstring(showcase.read(path)).xpath("//a[.='before' or .='after']/@href")
    before, after = (words(showcase, link.removeprefix("../../"), ".document")[0] for link in links)
    assert "We do not sell" in before
    assert "We may sell" in after


def test_a_comparison_never_mixes_currencies(showcase):
    tables = words(showcase, "compare/hosting/", "tbody")
    assert all(("$" in table) != ("€" in table) for table in tables)
    assert any("$16" in table and "$18" in table and table.index("$16") < table.index("$18") for table in tables)


def test_trends_count_only_confirmed_moves(showcase):
    assert words(showcase, "trends/", ".figures dd")[:3] == ["3", "1", "+25%"]


def test_the_head_hash_is_on_every_page(showcase):
    [head] = showcase.archive.state().heads
    assert all(head in file.read_text("utf-8") for file in showcase.site.rglob("*.html"))


def test_the_method_and_the_bot_are_described_from_the_code(story, monkeypatch):
    monkeypatch.setattr(confirmation, "TEST_WINDOW", timedelta(days=23))
    monkeypatch.setattr(accuracy, "TERMS", accuracy.Accuracy("On 9 pairs.", (accuracy.Figure("Found", "8 of 9"),)))
    [page] = words(story.build(), "methodology/")
    assert all(phrase in page for phrase in ("two prices in 23 days", "reading aid", "On 9 pairs.", "8 of 9"))
    assert f"User-agent: {PRODUCT_TOKEN}\nDisallow: /" in story.read("bot/")


def test_a_long_month_is_split_and_loses_nothing(story, monkeypatch):
    monkeypatch.setattr(news, "PAGE_SIZE", 2)
    story.shows(plans(), plans(15, 40), plans(15, 50)).build()
    assert [len(words(story, path, ".change")) for path in ("archive/2026-01/", "archive/2026-01/2/")] == [2, 1]


def test_a_vendors_markup_stays_text_on_every_page(showcase):
    for file in showcase.site.rglob("*.html"):
        page = html.parse(file).getroot()
        assert not page.xpath("//*[@onerror or @style] | //script[not(@src)] | //main//img"), file
    assert any(line == HOSTILE for line in words(showcase, "vendors/bolt/", ".plan li"))


def test_control_characters_and_script_links_reach_no_output(folder):
    story = Story(folder, vendor("acme", "Old name")).shows(plans(), plans(15), plans(15))
    [acme] = story.settings.vendors
    acme = replace(acme, name="Ac\x01m\x1be\u202e", sources=(replace(acme.sources[0], url="javascript:alert(1)"),))
    story.settings = replace(story.settings, vendors=(acme,))
    for file in story.build().site.rglob("*"):
        if file.suffix in (".html", ".xml", ".opml", ".csv"):
            assert not set(file.read_text("utf-8")) & {"\x01", "\x1b", "\u202e"}, file
            assert 'href="javascript' not in file.read_text("utf-8"), file
    assert "javascript:alert(1)" in words(story, "vendors/acme/")[0]


@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", " JavaScript:x", "java\nscript:x", "data:text/html,x", "//a.b", None]
)
def test_only_web_addresses_are_linked(url):
    assert web_url(url) == ""


def test_plans_with_like_names_keep_their_own_histories(folder):
    def page(*prices):
        names = ("Pro", "Pro+", "基本", "上級")
        return pricing(*(card(name, price, f"{name} desk", "Forum") for name, price in zip(names, prices, strict=True)))

    story = Story(folder, vendor("acme")).shows(page(10, 20, 30, 40), *[page(10, 25, 30, 44)] * 2).build()
    assert words(story, "vendors/acme/", ".charts .heading") == [
        "Pro",
        "Pro+ ▲ +25% since 5 Jan 2026",
        "基本",
        "上級 ▲ +10% since 5 Jan 2026",
    ]
    assert len({plan["id"] for plan in story.json("api/v1/vendors/acme.json")["plans"]}) == 4


def test_a_vendor_known_only_from_captures_has_a_history_and_no_removed_plans(story):
    story.now = START
    for weeks, price in ((30, 8), (20, 12), (10, 12)):
        story.crawl({"acme": plans(price)}, captured=START - WEEK * weeks)
    [page] = words(story.build(), "vendors/acme/")
    assert "From the Internet Archive" in page
    assert "No longer listed" not in page
    assert "Plans today" not in page
    assert "<item>" not in story.read("feed.xml")


def test_a_changed_record_shows_its_fields(folder):
    entry = {"id": "acme", "name": "Acme", "records": {"url": "https://acme.example/records", "key": "sku"}}
    story = Story(folder, entry).shows("sku,name,stock\na,Mug,3", "sku,name,stock\na,<b>Cup,4", name="acme/records")
    path = f"changes/{story.change('record_changed').id}/"
    assert words(story.build(), path, ".fields tbody tr > *") == ["name", "Mug", "<b>Cup", "stock", "3", "4"]


def test_the_news_gives_a_percentage_once(showcase):
    [line] = html.fromstring(showcase.read("archive/2026-01/")).xpath("//li[contains(., 'Pro from $12 to $15')]")
    assert line.text_content().count("+25%") == 1


def test_a_change_to_an_offer_leads_to_its_product(showcase):
    change = showcase.change("price_decreased", "shop")
    [link] = html.fromstring(showcase.read(f"changes/{change.id}/")).xpath("//main//a[contains(., 'product')]/@href")
    assert f">{change.subject}</h1>" in showcase.read(link.removeprefix("../../"))
