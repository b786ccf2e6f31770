"""Charts, statuses, rankings and exports say what happened."""

import csv
import json
from contextlib import chdir

import pytest

from tests.command import tracker
from tests.publish.story import (
    BROKEN,
    FORBIDDEN,
    Story,
    card,
    catalogue,
    plans,
    pricing,
    rate_table,
    terms,
    vendor,
    words,
)
from tracker.publish.wording import with_code

SIDES = "${} per user / month, or ${} per user / month billed annually"


def cards(week):
    later = week >= 2
    return pricing(
        card("Hobby", 5 if later else 0, "1 site", "Forum", unit="per month"),
        card("Pro", SIDES.format(20, 18 if later else 15), "20 projects", "Audit log", unit=""),
        card("Team", 15 if later else 50, "Sandbox", "Webhooks", unit="per user / month" if later else "per month"),
        card("Scale", None if later else 90, "Data residency", "Single sign-on", unit="per month"),
    )


def in_currency(sign, pro=12):
    return pricing(card("Starter", f"{sign}7", "1 project", "Forum"), card("Pro", f"{sign}{pro}"))


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    vendors = vendor("acme", kinds=("pricing", "terms")), vendor("euro"), vendor("away"), vendor("old"), vendor("down")
    story = Story(tmp_path_factory.mktemp("odd"), *vendors)
    for week in range(7):
        pages = {"acme": cards(week), "euro": in_currency("$") if week < 2 else in_currency("€", 11)}
        pages |= {"away": in_currency("€" if week in (2, 6) else "$"), "down": plans() if week < 4 else BROKEN}
        pages |= {"old": plans() if week < 3 else BROKEN} if week < 5 else {}
        policy = terms(*["We may sell your personal data."] * (week > 1))
        story.crawl(pages | {"acme/terms": policy if week < 4 else FORBIDDEN})
    story.vendors.remove(vendor("old"))
    story.configure()
    return story.build()


def table(story, name):
    return list(csv.DictReader(story.read(f"data/{name}.csv").lstrip("\ufeff").splitlines()))


def test_a_chart_gives_each_step_and_the_reason_for_each_break(odd):
    assert sorted(words(odd, "vendors/acme/", ".turns li")) == [
        "19 Jan 2026 $15 → $18 a month, billed annually +20%",
        "19 Jan 2026 Price rise: Free → $5 a month",
        "19 Jan 2026 Price withdrawn: $90 a month → Contact sales",
        "19 Jan 2026 Seats changed: $50 a month → $15 a month per seat",
    ]
    assert words(odd, "vendors/acme/", ".charts .heading p") == ["▲ +20% since 5 Jan 2026, billed annually"]
    assert len(words(odd, "vendors/acme/", ".plot .break")) == 3
    assert {"Free", "Billed monthly", "Billed monthly, per seat"} < set(words(odd, "vendors/acme/", ".legend > span"))


def test_a_move_is_measured_from_the_last_break_and_one_seen_once_says_so(story):
    costs = [
        (50, "per month"),
        *[(10, "per user / month")] * 2,
        *[(12, "per user / month")] * 2,
        (15, "per user / month"),
    ]
    story.shows(*(pricing(card("Free", 0, "Forum", "1 site"), card("Pro", price, unit=unit)) for price, unit in costs))
    assert words(story.build(), "vendors/acme/", ".charts .heading p") == ["▲ +20% since 12 Jan 2026, billed monthly"]
    assert words(story, "vendors/acme/", ".turns li")[0] == "9 Feb 2026 $12 → $15 a month Seen once"


def test_a_removed_plans_line_says_why_it_stops(showcase):
    assert "20 Apr 2026 Plan removed: $5 a month → not listed" in words(showcase, "vendors/bolt/", ".turns li")


def test_a_change_of_currency_is_in_the_timeline_as_no_rise_or_cut(odd):
    note = "Not compared Pricing: the page came in another currency (EUR, not USD){}. We count that as no rise or cut."
    days = [f"2 Feb 2026 {note.format(', which is now the baseline')}", f"19 Jan 2026 {note.format('')}"]
    assert words(odd, "vendors/euro/", ".day") == days
    assert words(odd, "vendors/euro/", ".charts h3")[2:] == ["Pro in USD", "Pro in EUR"]
    assert "2 Feb 2026 Another currency: $12 a month per seat → €11 a month per seat" in words(
        odd, "vendors/euro/", ".turns li"
    )
    assert words(odd, "vendors/euro/", ".delta") == []


def test_a_page_in_another_currency_does_not_count_as_unchanged(odd):
    [source] = odd.json("api/v1/vendors/away.json")["sources"]
    gaps = [(gap["first"][5:10], gap["last"][5:10]) for gap in source["gaps"]]
    assert gaps == [("01-12", "01-26"), ("02-09", "02-16")]
    assert "From 16 Feb 2026 on, the page came in another currency" in words(odd, "vendors/away/", ".notice")[0]


def test_a_page_that_opted_out_says_since_when_and_when_it_was_read(odd):
    [notice] = words(odd, "vendors/acme/", ".notice")
    assert "since 2 Feb 2026, its robots.txt" in notice
    assert "from “Terms”. We last read it on 26 Jan 2026." in notice
    assert words(odd, "vendors/down/", ".intro .soft")[0].startswith("Last read 26 Jan 2026")


def test_the_status_page_says_what_the_command_says(odd):
    with chdir(odd.folder):
        said = [json.loads(line) for line in tracker("status", "--json", now=odd.now.isoformat()).output.splitlines()]
    rows = {" ".join(row.split()[:1]): row for row in words(odd, "status/", ".sources tbody tr")}
    [down] = (one for one in said if one.get("source") == "down/pricing")
    for fact in ("Last read 26 Jan 2026", "Since 2 Feb 2026, 3 times running", down["cause"], down["remedy"]):
        assert fact in rows["DownPricingLast"]
    assert "Until then, from 26 Jan 2026, 2 times running" in rows["OldPricingLast"]
    assert rows["OldPricingLast"].endswith("1 gap")
    assert "Not compared" in rows["AwayPricingLast"]
    [concern] = (one for one in said if one.get("code") == "currency_switched")
    assert f"Away, Pricing: {concern['text']}." in words(odd, "status/", ".notice")


def test_a_remedy_shows_its_settings_as_code_and_nothing_else_as_markup():
    assert with_code("set `a: <b>` & <i>") == "set <code>a: &lt;b&gt;</code> &amp; &lt;i&gt;"


def test_a_median_is_of_exact_moves(story):
    """The moves are 20.04% and 20.14%. Rounded first, their median would be 20.05%, and then 20.0%."""
    story.shows(plans(2500, 5000), *[plans(3001, 6007)] * 2).build()
    assert words(story, "trends/", ".figures dd") == ["2", "0", "+20.1%"]


def test_trends_count_rates_apart_from_plans(showcase):
    assert words(showcase, "trends/", "h2") == ["Plans", "Rates", "Shops' offers"]
    assert words(showcase, "trends/", ".figures")[1] == "rises3 cuts0 median rise+20%"


def test_changes_join_their_plans_and_a_terms_change_has_its_words(odd):
    changes = {row["type"]: row for row in table(odd, "changes") if row["vendor"] == "acme"}
    assert changes["seats_changed"]["plan_id"] in {
        row["plan_id"] for row in table(odd, "plans") if row["plan"] == "Team"
    }
    edit = changes["terms_changed"]
    assert ("We do not sell" in edit["text_before"], "We may sell" in edit["text_after"]) == (True, True)
    assert "We may sell" not in edit["text_before"]
    assert odd.read(edit["page"])


def product_page(red, blue):
    offers = [
        {"@type": "Offer", "sku": name, "name": name, "price": price, "priceCurrency": "USD", "availability": stock}
        for name, price, stock in (("Red", red, "InStock"), ("Blue", blue, "OutOfStock"))
    ]
    data = {"@context": "https://schema.org", "@type": "Product", "name": "Kettle", "offers": offers}
    return f"<title>Kettle</title><script type=application/ld+json>{json.dumps(data)}</script><h1>Kettle</h1>"


def test_offers_are_exported_as_their_pages_show_them(folder):
    """Two variants are two rows, a placeholder is no price, and a move too small to report shows."""
    story = Story(folder, vendor("shop", kinds=("offers",)))
    story.shows(*(product_page(red, 9999) for red in (120, 120.25)), name="shop/offers").build()
    rows = {row["variant"]: row for row in table(story, "offers")}
    assert {variant: row["price"] for variant, row in rows.items()} == {"Blue": "", "Red": "120.25"}
    assert words(story, "vendors/shop/", "td.number") == ["No price", "$120.25"]
    for variant, price in (("Blue", "No price"), ("Red", "$120.25")):
        assert words(story, f"products/{rows[variant]['product_id']}/", ".offers b") == [price]


def test_a_change_of_an_offer_joins_its_product(showcase):
    offers = {(row["offer_id"], row["product_id"]) for row in table(showcase, "offers")}
    cuts = {(row["offer_id"], row["product_id"]) for row in table(showcase, "changes") if row["vendor"] == "shop"}
    assert (len(cuts), cuts < offers) == (7, True)


def test_an_offers_tested_price_is_unsettled_until_it_holds(folder):
    story = Story(folder, vendor("shop", kinds=("offers",)))
    story.configure(every="1d")

    def record(*prices):
        story.shows(*(catalogue(price) for price in prices), name="shop/offers").build()
        return story.json(f"api/v1/products/{table(story, 'offers')[0]['product_id']}.json")

    tested = record(*[100, 90] * 4)
    assert {(one["price"], one["standing"]) for one in tested["history"]} == {("100", "settled"), ("90", "unsettled")}
    assert tested["lowest_seen"]["price"] == "100"
    assert "Price under test" in words(story, tested["product"]["page"], ".offers .tag")
    assert record(*[90] * 8)["lowest_seen"]["price"] == "90"


def test_a_page_that_begins_to_include_tax_is_no_rise_but_a_small_move_is_a_step(story):
    def page(pro, team, note):
        return plans(pro, team).replace("</h1>", f"</h1><p>Prices {note} 20% VAT.</p>")

    story.shows(page(10, 30, "exclude"), *[page(12, 36, "include")] * 3, page("$12.25", 36, "include")).build()
    assert words(story, "vendors/acme/", ".turns li")[:2] == [
        "2 Feb 2026 $12 → $12.25 a month +2.1%",
        "26 Jan 2026 Not compared: $10 a month per seat → $12 a month per seat",
    ]


def test_a_price_that_dropped_out_of_sight_is_not_dated_today(story):
    both = pricing(card("Free", 0, "Forum", "1 site"), card("Pro", SIDES.format(20, 15), unit=""))
    monthly = pricing(card("Free", 0, "Forum", "1 site"), card("Pro", 20))
    story.shows(both.replace("</main>", f"{rate_table()}</main>"), *[monthly] * 3).build()
    assert words(story, "vendors/acme/", ".plan .kicker") == ["A price here was last seen on 5 Jan 2026"]
    assert words(story, "vendors/acme/", ".rates .tag") == ["Last seen 5 Jan 2026"] * 6
    assert "Price last seen 5 Jan 2026" in words(story, "compare/hosting/")[0]
    read = {(row.get("plan_id"), row["last_read"][:10]) for name in ("plans", "rates") for row in table(story, name)}
    assert read == {("free", "2026-01-26"), ("pro", "2026-01-05"), (None, "2026-01-05")}
    seen = [plan["last_seen"] for plan in story.json("api/v1/vendors/acme.json")["plans"]]
    assert seen == [None, "2026-01-05T06:00:00Z"]


def test_the_side_that_lacks_a_line_says_so(story):
    story.shows(plans(extra=["Sandbox"]), plans(), plans()).build()
    removal = story.change("feature_removed")
    assert words(story, f"changes/{removal.id}/", ".pair .small") == ["(no such line)"]
    assert "After: Pro (no such line)" in story.read("atom.xml")
    assert removal.quote.in_plain_text() == ["before: Pro | [-Sandbox-]", "after: Pro (no such line)"]
