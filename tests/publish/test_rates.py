"""Rates get all that plans have."""

import csv
import io
from datetime import UTC, datetime
from decimal import Decimal

import feedparser
import pytest
from lxml import html
from playwright.sync_api import expect

from tests.command import rows, tracker
from tests.fetch.wayback import WaybackServer
from tests.market import write_settings
from tests.publish.story import BROKEN, PHONE, Story, plans, rate_table, rates, vendor, words
from tracker.publish.edition import Edition
from tracker.publish.price_charts import charts_of


@pytest.fixture
def metered(folder):
    return Story(folder, vendor("acme") | {"rates": True})


def lineage(story, name):
    edition = Edition(story.folder, story.settings)
    [found] = (
        one for one in edition.lineages(edition.vendors["acme"], section="rates") if one.latest.name.endswith(name)
    )
    return found, charts_of(found, edition.coverage(found.source))


def test_a_vendor_with_rates_alone_is_a_full_vendor(showcase):
    assert words(showcase, "vendors/meter/", "h2")[:2] == ["Rates today", "Price history"]
    assert words(showcase, "vendors/meter/", ".rates tbody tr")[0].startswith("Heron, Input$2.50 per 1M tokens ▲ +25%")
    assert len(words(showcase, "vendors/meter/", ".chart")) == 3
    assert "brief/#vendor=meter" in showcase.read("vendors/meter/")
    assert "not compared" not in showcase.read("vendors/meter/").lower()


def test_an_edit_of_a_table_is_one_item_with_its_rows(showcase):
    [entry] = feedparser.parse(showcase.read("vendors/meter/atom.xml")).entries
    assert entry.title == "Meter raised 3 rates by 10% to 25%"
    assert len(html.fromstring(entry.summary).cssselect("li")) == 3
    for path in ("", "vendors/meter/", "archive/2026-04/"):
        [item] = (one for one in words(showcase, path, ".group") if one.startswith(entry.title))
        assert item.count("per 1M tokens") == 3


def test_a_rates_change_page_has_both_amounts_and_its_chart(showcase):
    path = f"changes/{showcase.change('rate_increased').id}/"
    assert words(showcase, path, ".move > div") == ["Before $2 per 1M tokens", "After $2.50 per 1M tokens"]
    assert words(showcase, path, ".plot .value") == ["$2", "$2.50"]


def test_the_api_and_the_exports_carry_rates(showcase):
    rate = showcase.json("api/v1/vendors/meter.json")["rates"][0]
    assert [period["cost"]["amount"] for period in rate["periods"]] == ["2", "2.50"]
    assert (Decimal(rate["today"]["unit_price"]), rate["today"]["base_unit"]) == (Decimal("0.0000025"), "token")
    [today] = (one for one in showcase.json("api/v1/rates.json")["rates"] if one["id"] == rate["id"])
    assert (today["rate"]["amount"], today["compared"]) == ("2.50", True)

    def table(name):
        return list(csv.DictReader(io.StringIO(showcase.read(f"data/{name}.csv"))))

    assert [row["amount"] for row in table("rate-history") if row["rate_id"] == rate["id"]] == ["2", "2.50"]
    [change] = (row for row in table("changes") if row["id"] == rate["changes"][0])
    assert (change["old_amount"], change["new_amount"], change["new"]) == ("2", "2.50", "$2.50 per 1M tokens")


def test_rates_that_are_not_compared_are_shown_as_read_and_said_to_be(story):
    story.shows(*(plans().replace("</main>", f"{rate_table(amount)}</main>") for amount in (2, 3, 3))).build()
    assert story.archive.changes() == []
    assert words(story, "vendors/acme/", ".rates tbody tr")[0] == "Heron, Input$3 per 1M tokens Not compared"
    assert "They are not compared" in words(story, "vendors/acme/")[0]


def test_a_pending_rate_is_not_todays_and_a_refused_page_is_no_reading(metered):
    metered.shows(rates(2), rates(3), BROKEN).build()
    assert "$2 per" in words(metered, "vendors/acme/", ".rates tbody tr")[0]
    assert "last read on 12 Jan 2026" in words(metered, "vendors/acme/")[0]


def test_a_rate_keeps_one_line_through_a_new_unit_and_a_new_name(metered):
    by_the_thousand = rates(0.002).replace("1M", "1K")
    titled = (rates(amount).replace("<table>", "<h2>Text models</h2><table>") for amount in (2, 3, 3))
    metered.shows(by_the_thousand, rates(2), *titled)
    rate, [chart] = lineage(metered, "Heron, Input")
    assert len(rate.keys) == 2
    assert [mark.label for mark in chart.chart.lines[0].marks] == ["$2", "$3"]


def test_a_share_is_written_as_one(metered):
    def fees(share):
        table = (
            f"<tr><th>Method<th>Fee<tr><th>Cards<td>{share}% per transaction<tr><th>Bank debits<td>0.8% per transaction"
        )
        return f"<html lang=en><title>Pricing</title><main><h1>Pricing</h1><table>{table}</table></main></html>"

    metered.shows(fees(2.9), fees(3.4), fees(3.4)).build()
    assert words(metered, "vendors/acme/", ".plot .value") == ["2.9%", "3.4%"]
    assert words(metered, f"changes/{metered.change('rate_increased').id}/", ".move .amount") == ["2.9%", "3.4%"]


def test_backfill_and_replay_carry_rates(folder, web, monkeypatch):
    web.pages["/pricing"] = rates(3)
    write_settings([{"name": "Acme", "pricing": web.url("/pricing")}], rates=True)
    with WaybackServer() as wayback:
        captures = {f"2021{month:02}01120000": rates(2 if month < 7 else 3) for month in range(1, 13)}
        wayback.captures[web.url("/pricing")] = captures
        monkeypatch.setenv("TRACKER_WAYBACK_URL", wayback.origin)
        tracker("backfill", "--since", "2021", now=datetime(2022, 1, 1, tzinfo=UTC))
    for day, amount in ((2, 3), (3, 4), (4, 4)):
        web.pages["/pricing"] = rates(amount)
        tracker("crawl", "--all", now=datetime(2022, 1, day, tzinfo=UTC))
    periods = [
        (row["amount"], row["standing"]) for row in rows("export", "rate-history") if row["name"] == "Heron, Input"
    ]
    assert periods == [("2", "archived"), ("3", "archived"), ("3", "settled"), ("4", "settled")]
    assert [(row["type"], row["backfilled"]) for row in rows("export")] == [
        ("rate_increased", True),
        ("rate_increased", False),
    ]
    assert rows("replay") == rows("replay", "--reread") == []


def test_a_long_table_is_filtered_and_sorted_on_a_phone(page):
    page.set_viewport_size(PHONE)
    page.goto("vendors/meter/")
    names, status = page.locator(".rates tbody th:visible"), page.locator(".rates [role=status]")
    expect(status).to_have_text("20 of 46 rows")
    for _ in range(2):
        page.get_by_role("button", name="Price").click()
    expect(names.first).to_contain_text("Wren 20, Output")  # which was not among the first rows
    page.get_by_label("Filter").fill("input HERON")
    expect(names).to_contain_text(["Heron, Input"])
    expect(status).to_have_text("1 row")
    page.get_by_label("Filter").fill("")
    page.get_by_text("Show more").click()
    expect(names).to_have_count(46)


@pytest.mark.parametrize(("date", "prices"), [("2026-02-01", ["$2"]), ("2026-05-01", ["$2.50"]), ("2020-01-01", [])])
def test_the_rates_on_a_past_date(page, date, prices):
    page.goto(f"vendors/meter/history/?on={date}")
    page.get_by_label("Filter").fill("heron input")
    expect(page.locator(".rates tbody b:visible")).to_have_text(prices)
    assert ("begins on 5 Jan 2026" in page.locator(".eras > [role=status]").text_content()) == (not prices)
