import re
from datetime import timedelta
from pathlib import Path

import feedparser
import pytest
from lxml import html
from msgspec.structs import replace

from tests.command import tracker
from tests.publish.story import BROKEN, HOSTILE, START, WEEK, Story, card, plans, pricing, rates, vendor, words
from tracker.detect import confirmation
from tracker.extract import plans as reader
from tracker.model.bot import PRODUCT_TOKEN
from tracker.publish import accuracy
from tracker.publish.pages import news
from tracker.publish.wording import web_url

REFUSED = rates()  # it has prices, and no plans


def test_home_tells_the_news_as_sentences(showcase):
    lines = words(showcase, "", ".change")
    assert "Seen once" not in lines[0]
    [pending] = words(showcase, "", "#pending .change")
    assert (pending.startswith("Acme raised Team from $30 to $36"), "Seen once" in pending) == (True, True)
    assert words(showcase, "", ".group summary > :first-child")[-1] == "Shop cut 7 prices by 15% to 20%"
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
    assert "We retracted a later report on this plan Pro €14" in words(showcase, "vendors/zolw/")[0]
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


def test_trends_count_only_confirmed_moves(showcase):
    assert words(showcase, "trends/", ".figures dd")[:3] == ["3", "1", "+25%"]


def test_the_head_hash_is_on_every_page(showcase):
    [head] = showcase.archive.state().heads
    assert all(head in file.read_text("utf-8") for file in showcase.site.rglob("*.html"))


def test_the_method_and_the_bot_are_described_from_the_code(story, monkeypatch):
    monkeypatch.setattr(confirmation, "TEST_WINDOW", timedelta(days=23))
    monkeypatch.setattr(accuracy, "TERMS", accuracy.Accuracy("On 9 pairs.", (accuracy.Figure("Found", "8 of 9"),)))
    [page] = words(story.build(), "methodology/")
    assert all(phrase in page for phrase in ("returned within 23 days", "reading aid", "On 9 pairs.", "8 of 9"))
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


def test_an_edits_minor_bullets_are_one_item(story):
    story.shows(plans(), *[plans(15, extra=("Wiki", "Sandbox", "Webhooks"))] * 2).build()
    for path in ("", "vendors/acme/", "archive/2026-01/"):
        rise, bullets = words(story, path, ".story > ul > li")
        assert (rise[:15], bullets[:28], bullets.count("added “")) == (
            "Acme raised Pro",
            "Acme added 3 features to Pro",
            3,
        )


def test_a_group_that_two_pages_share_is_counted_whole(story, monkeypatch):
    monkeypatch.setattr(news, "PAGE_SIZE", 2)
    story.shows(plans(), plans(extra=("Wiki", "Sandbox", "Webhooks"))).build()
    assert words(story, "archive/2026-01/2/", ".group summary > :first-child") == ["Acme added 3 features to Pro"]


def test_a_change_says_what_was_checked_and_gives_no_confidence(market):
    market.crawl(40, 45, 45)
    tracker("build")
    steps = (
        html.parse(f"site/changes/{market.changes()[0]['id']}/index.html")
        .getroot()
        .cssselect(".steps")[0]
        .text_content()
    )
    assert "later, in 4 fetches that agreed" in steps
    assert "Confirmed by a later crawl, in 4 fetches that agreed" in steps
    assert not any("confidence" in file.read_text("utf-8").lower() for file in Path("site").rglob("*.*ml"))


def test_the_operators_words_are_shown_and_a_correction_updates_the_entry(story):
    story.top = {"review": "all"}
    story.configure()
    change = story.shows(plans(), plans(15)).change("price_increased")
    story.decide("approve", change, options=("--note", "Also <b>emailed</b>.", "--summary", "put Pro up")).build()
    path, [first] = f"changes/{change.id}/", feedparser.parse(story.read("atom.xml")).entries
    for text in (words(story, path)[0], html.fromstring(first.summary).text_content()):
        assert ("Also <b>emailed</b>." in text, "and approved" in text, "orrected" in text) == (True, True, False)

    story.decide("amend", change, options=("--summary", "put Pro up to $15", "--severity", "minor")).build()
    [entry] = feedparser.parse(story.read("atom.xml")).entries
    assert (entry.id, entry.published, entry.title) == (first.id, first.published, "Acme put Pro up to $15")
    assert entry.updated > first.updated
    assert "We corrected its wording and severity" in entry.summary
    assert "The operator changed its wording and severity" in words(story, path)[0]
    assert "Corrected" in words(story, "", ".change")[0]


@pytest.mark.parametrize("after", [(), (REFUSED,)], ids=["read", "then refused"])
def test_pages_and_exports_have_a_move_that_is_too_small_to_report(story, after):
    story.shows(plans(), plans(12.25), *after).build()
    assert story.json("api/v1/vendors/acme.json")["sources"][0]["last_read"] == "2026-01-12T06:00:00Z"
    for path in ("", "vendors/acme/", "compare/hosting/", "data/plans.csv", "api/v1/plans.json"):
        assert "12.25" in story.read(path), path


def test_what_was_retracted_is_not_on_todays_plans(story):
    story.shows(plans(), *[plans(15, extra=["Sandbox"])] * 2)
    story.retract(story.change("price_increased")).retract(story.change("feature_added")).build()
    [pro] = (plan for plan in words(story, "vendors/acme/", ".plan") if "Pro" in plan)
    assert ("$12" in pro, "Sandbox" in pro, "We retracted" in pro) == (True, False, True)
    assert "We retracted" not in words(story.shows(plans()).build(), "vendors/acme/")[0]  # the page is right again


def test_a_plan_shows_its_volume_tiers(showcase):
    tiers = ["1–50$12 per seat a month", "51–250$10 per seat a month", "251+$8 per seat a month"]
    assert words(showcase, "vendors/crew/", ".tiers tr") == tiers
    [_, pro] = showcase.json("api/v1/vendors/crew.json")["plans"]
    assert [tier["least"] for tier in pro["today"]["tiers"]] == [1, 51, 251]


def test_a_plan_that_the_reader_doubts_is_marked_as_unchecked(story, monkeypatch):
    def doubting(page, options, read=reader.read):
        reading = read(page, options)
        return replace(reading, items=reading.items | {"pro": replace(reading.items["pro"], doubts=("Look.",))})

    monkeypatch.setattr(reader, "read", doubting)
    assert words(story.shows(plans()).build(), "vendors/acme/", ".plan h3") == ["Free", "Pro Unchecked", "Team"]


def test_an_approved_change_that_no_reader_understood_quotes_its_lines(story):
    def page(*amounts):
        lines = "".join(
            f"<p>From ${one} to ${one * 2} &lt;b&gt; for {what}</p>"
            for one, what in zip(amounts, ("audits", "coaching"), strict=True)
        )
        return plans().replace("</main>", f"<h2>Services</h2>{lines}</main>")

    change = story.shows(page(100, 300), page(150, 400)).change("unexplained_change")
    story.decide("approve", change).build()
    [entry] = feedparser.parse(story.read("atom.xml")).entries
    assert entry.title == "Acme changed 2 price lines"
    in_feed = re.sub(r"\[−|−]|{\+|\+}", "", html.fromstring(entry.summary).find("blockquote").text_content())
    for before, after in (words(story, f"changes/{change.id}/", "blockquote"), in_feed.split("After")):
        assert ("$100 to $200 <b> for audits" in before, "$400 to $800 <b> for coaching" in after) == (True, True)


def test_a_move_told_from_the_lines_of_a_refused_page_has_its_pages(story):
    pages = (
        f"<title>Pricing</title><h1>Pricing</h1><div><h2>Oak</h2><p>${price} per month</p></div>"
        for price in (10, 12, 12)
    )
    change = story.shows(*pages).build().change("price_increased")
    assert (change.section, words(story, f"changes/{change.id}/", ".move .amount")) == ("lines", ["$10", "$12"])
    assert "raised Oak" in words(story, "vendors/acme/", ".change")[0]
    assert story.json("api/v1/vendors/acme.json")["sources"][0]["last_read"] is None


def test_a_tiers_move_is_quoted_and_is_no_move_of_the_plans_own_price(story):
    story.shows(
        *(
            plans(extra=["1–250 users: $12 per user / month", f"251+ users: ${price} per user / month"])
            for price in (8, 10, 10)
        )
    )
    path = f"changes/{story.build().change('price_increased').id}/"
    assert (words(story, path, "blockquote del, blockquote ins"), words(story, path, ".chart")) == (["$8", "$10"], [])
    assert "251+ users" in words(story, path, "blockquote")[0]
    assert "+25%" not in words(story, "compare/hosting/")[0]
