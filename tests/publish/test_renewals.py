"""The brief's sums, sheets and files, on an archive with a vendor for each way in which a bill can move."""

import csv
import re
from datetime import date
from io import BytesIO, StringIO
from pathlib import Path
from xml.etree import ElementTree

import pytest
from icalendar import Calendar
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.command import rows
from tests.publish.brief import open_brief, saved, settled, show, sums, take
from tests.publish.story import BROKEN, PHONE, Story, card, pricing, vendor

TODAY = "2026-03-01"
SEAT = "per user / month"
STARTER = card("Starter", 5, "1 site", "Forum")
GOLD = ("Audit log", "Single sign-on", "Sandbox")


def pro(price, unit=SEAT, *lines):
    return pricing(STARTER, card("Pro", price, "Email support", "Shared boards", *lines, unit=unit))


def both(monthly, annual):
    return pro(f"${monthly} {SEAT}, or ${annual} {SEAT} billed annually", "")


def euros(price):
    return pricing(card("Starter", "€5", "1 site", "Forum"), card("Pro", f"€{price}"))


# Each page is shown for two weeks: from 5 January, 19 January and 2 February 2026.
PAGES = {
    "annual": [both(12, 10), both(12, 11), both(15, 11)],
    "yearly": [pro(100, "per user / year"), *[pro(130, "per user / year")] * 2],
    "minimum": [pro(10, SEAT, f"Minimum {seats} users") for seats in (3, 5, 5)],
    "seated": [pro(50, "per month"), pro(8), pro(8)],
    "flat": [pro(price, "per month") for price in (50, 60, 60)],
    "creep": [pro(12), pro("$12.30"), pro("$12.30")],
    "flash": [pro(12), pro(12), pro(12)],
    "back": [pro(12), pro(15), pro(12)],
    "blind": [pro(12), BROKEN, pro(15)],
    "euro": [pro(12), euros(11), euros(11)],
    "quote": [pro(None).replace("</div></main>", f"{card('Team', 9, *GOLD)}</div></main>"), *[pro(20)] * 2],
    "reused": [
        pro(12),
        pro(12).replace("Pro<", "Plus<"),
        pricing(STARTER, card("Plus", 12, "Email support", "Shared boards"), card("Pro", 40, *GOLD)),
    ],
    "extra": [pro(50, "per month", "Includes 5 users", f"${n} per additional user / month") for n in (8, 10, 10)],
    "capped": [pro(10, SEAT, f"Up to {seats} users") for seats in (20, 8, 8)],
    "steady": [pro(10)] * 3,
    "wrong": [pricing(STARTER, card("Pro", 12), card("Team", 30, *GOLD)), *[pricing(STARTER, card("Pro", 12))] * 2],
}


@pytest.fixture(scope="module")
def showcase(tmp_path_factory):
    story = Story(tmp_path_factory.mktemp("renewals"), *map(vendor, PAGES))
    for week in range(6):
        story.crawl({id: pages[week // 2] for id, pages in PAGES.items()} | ({"flash": pro(9)} if week == 2 else {}))
    return story.retract(story.change("plan_removed", "wrong")).build()


# The list price at signing and today, and the move; then the buyer's own price, and its renewals.
BILLS = [
    ("annual", {"term": "annual"}, "$1,200 $1,320 +$120", "10 seats × $11 × 12"),
    ("annual", {"term": "monthly"}, "$1,440 $1,800 +$360", "+25%"),
    ("annual", {"term": "annual", "price": 8.5}, "$1,200 $1,320 +$120 $1,020 $1,122 $1,320", "15% below list"),
    ("annual", {"term": "annual", "signed": "2026-01-19"}, "$1,320 $1,320 $0", "changed on the day you signed"),
    ("annual", {"price": "8.333"}, "$1,440 $1,800 +$360 $999.96 $1,249.95 $1,800", "× $8.333 ×"),
    ("annual", {"price": "cheap"}, "", "“cheap” could not be read"),
    ("annual", {"signed": "2026-06-01"}, "$1,800 $1,800 $0", "Our record ends on 9 Feb 2026"),
    ("steady", {"price": 8}, "$1,200 $1,200 $0 $960 $960 $1,200", "$960 + $240 of discount lost"),
    ("steady", {"price": 8, "currency": "GBP"}, "£960", "never convert"),
    ("steady", {"term": "annual", "price": 900, "per": "total-year"}, "$1,200 $1,200 $0 $900 $900 $1,200", "estimate"),
    ("yearly", {}, "$1,000 $1,300 +$300", "billed annually"),
    ("minimum", {"seats": 2}, "$360 $600 +$240", "3 seats (the minimum)"),
    ("minimum", {"seats": 4}, "$480 $600 +$120", "5 seats (the minimum)"),
    ("minimum", {"seats": 2, "price": 9}, "$360 $600 +$240 $216 $360 $600", "2 seats × $9 × 12"),
    ("minimum", {}, "$1,200 $1,200 $0", "1 change to the plan"),
    ("seated", {}, "$600 $960 +$360", "now priced per seat"),
    ("flat", {}, "$600 $720 +$120", "flat price, for any number of seats"),
    ("extra", {}, "$1,080 $1,200 +$120", "($50 for 5 seats + 5 more seats × $10) × 12"),
    ("extra", {"plan": "additional user", "seats": 3}, "", "Which plan is"),
    ("extra", {"plan": "Pro, additional user", "seats": 3}, "$288 $360 +$72", "3 × $10 per user/month × 12"),
    ("capped", {}, "$1,200", "Today, its listed price covers only 8 seats"),
    ("creep", {}, "$1,440 $1,476 +$36", "too small to report"),
    ("creep", {"signed": "2026-02-01"}, "$1,476 $1,476 $0", "We confirmed no change"),
    ("flash", {"signed": "2026-01-19"}, "$1,440 $1,440 $0", "We confirmed no change"),
    ("back", {"signed": "2026-01-26"}, "$1,800 $1,440 -$360", "-20%"),
    ("blind", {"signed": "2026-01-25"}, "$1,440 $1,800 +$360", "no settled reading"),
    ("euro", {}, "$1,440", "now priced in EUR"),
    ("euro", {"price": 10}, "$1,440 $1,200", "now priced in EUR"),
    ("quote", {}, "$2,400", "Enter your own price"),
    ("reused", {}, "$1,440 $1,440 $0", "Pro is now called Plus"),
    ("reused", {"plan": "Pro"}, "$1,440 $1,440 $0", "Pro is now called Plus"),
    ("reused", {"plan": "Pro", "signed": "2026-02-03"}, "$4,800 $4,800 $0", "Reused Pro"),
    ("reused", {"plan": "pro--2", "signed": "2026-02-03"}, "$4,800 $4,800 $0", "Reused Pro"),
    ("wrong", {"plan": "team"}, "$3,600 $3,600 $0", "We confirmed no change"),
    ("Minimun", {"plan": "PRO plan"}, "$1,200 $1,200 $0", "We read “Minimun” as Minimum"),
    ("Flit", {}, "", "Which vendor is “Flit”? FlatAnother vendor"),
]


def test_each_way_in_which_a_bill_can_move(page):
    open_brief(page, TODAY)
    for name, asked, figures, phrase in BILLS:
        show(page, {"vendor": name, "plan": "pro", "seats": 10, "signed": "2026-01-10"} | asked)
        text = page.locator("#lines").text_content()
        assert (sums(page), phrase in text, "has been removed" in text) == (figures.split(), True, False), text


# A vendor, its term, and one seat's list price a month at signing and today.
BOUGHT = [("Annual", 12, 10, 11), ("Annual", 1, 12, 15), ("Steady", 12, 10, 10), ("Blind", 1, 12, 15)]
SHEET = [
    (
        name,
        "Pro",
        50 * n + 5,
        then - 1.5,
        "USD",
        months,
        date(2026, 1, 6 + n % 7),
        date(2026, 3 + n % 9, n + 2),
        then,
        now,
    )
    for n, (name, months, then, now) in enumerate(BOUGHT * 6)
]
UNKNOWN = ('=SUM(A1) "Müller", Söhne; <b>', "+Gold", 3, 1234.5, "EUR", 12, date(2025, 8, 31), date(2026, 8, 31))


def sheet(headings, cells, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows([*headings, *(cells(*row[:8]) for row in (*SHEET, UNKNOWN))])
    return text.getvalue()


def plain(name, plan, seats, price, currency, months, signed, renews):
    return name, plan, seats, price, currency, {1: "monthly", 12: "annual"}[months], signed, renews


def german(name, plan, seats, price, currency, months, signed, renews):
    seats, price = (text.translate(str.maketrans(".,", ",.")) for text in (f"{seats:,}", f"{price:,.2f}"))
    term = {1: "monatlich", 12: "jährlich"}[months]
    return "", name, plan, seats, f"{price} {currency}", term, f"{signed:%d.%m.%Y}", f"{renews:%d.%m.%y}"


def american(name, plan, seats, price, currency, months, signed, renews):
    name, sign = name.upper() + ", Inc." if plan == "Pro" else name, {"USD": "$", "EUR": "€"}[currency]
    return (
        f"{renews:%m/%d/%y}",
        name,
        "Ann",
        plan,
        f"{seats:,}",
        f"{sign}{price * 12:,.2f}",
        months,
        f"{signed:%b %d, %Y}",
    )


PLAIN = sheet([["vendor", "plan", "seats", "price", "currency", "term", "signed", "renews"]], plain)
GERMAN = "\ufeffVerträge 2026;;\n;;\n;Anbieter;Tarif;Lizenzen;Preis;Laufzeit;Beginn;Verlängerung\n"
GERMAN += sheet([], german, delimiter=";") + ";Summe;;;99;;;\n"
HEADINGS = "NEXT RENEWAL,Supplier Name,Owner,Product,# of Licenses,Price per seat (yearly),Term (months),Contract start"
AMERICAN = sheet([HEADINGS.split(",")], american, delimiter="\t").encode("utf-16")


def figures(page):
    """Return all that the brief says, but for the arithmetic of a price that one sheet gives by the year."""
    return re.sub(r"You pay [\d,]+ seats × \S+ (× 12|a year)", "", page.locator("#totals, #lines").evaluate_all(JOINED))


JOINED = "nodes => nodes.map(node => node.textContent).join()"


def test_a_sheet_saved_in_three_ways_gives_one_brief_whose_totals_are_right(page):
    page.set_viewport_size(PHONE)
    requests = []
    open_brief(page, TODAY).on("request", note := lambda request: requests.append(f"{request.method} {request.url}"))
    briefs = []
    for data in (GERMAN, AMERICAN, PLAIN):
        assert take(page, data).startswith("Read 25 contracts.")
        briefs.append(figures(settled(page)))
    page.remove_listener("request", note)
    assert briefs[0] == briefs[1] == briefs[2]
    public = r"GET \S+/(vendors/[a-z]+\.json|favicon.svg\?\w+)"
    assert [request for request in requests if not re.fullmatch(public, request)] == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    def dollars(lines):
        paid = [(12 * row[2] * row[3], 12 * row[2] * row[3] * row[9] / row[8], 12 * row[2] * row[9]) for row in lines]
        return [f"${sum(column):,.2f}".removesuffix(".00") for column in zip(*paid, strict=True)]

    quarters = [[row for row in SHEET if (row[7].month - 1) // 3 == quarter] for quarter in range(4)]
    table = page.get_by_role("group", name="Totals in USD").locator("td")
    assert table.all_text_contents() == [total for lines in (*quarters, SHEET) for total in dollars(lines)]
    assert page.get_by_role("group", name="Totals in EUR").locator("tfoot td").all_text_contents() == ["€44,442"]
    renewals = sorted(row[7] for row in (*SHEET, UNKNOWN))
    assert page.locator(".line p > b").all_text_contents() == [f"Renews on {d.day} {d:%b %Y}" for d in renewals]
    page.emulate_media(media="print")
    printed = [" ".join(sheet.extract_text().split()) for sheet in PdfReader(BytesIO(page.pdf())).pages]
    assert "5 seats × $8.50 × 12" in " ".join(printed)
    assert "List price" in printed[-1]


def test_the_files_that_a_reader_saves(page, home, folder):
    take(open_brief(page, TODAY), PLAIN)
    before, events = figures(settled(page)), Calendar.from_ical(ics := saved(page, "Save the calendar")).walk("VEVENT")
    assert max(map(len, ics.split(b"\r\n"))) <= 75
    assert len({event["UID"] for event in events}) == len(events) == 25 + 13  # a monthly contract needs no notice
    notice, renewal = (event for event in events if UNKNOWN[0] in event["SUMMARY"])
    assert (notice.start, renewal.start) == (date(2026, 8, 1), date(2026, 8, 31))
    feeds = [outline.get("xmlUrl") for outline in ElementTree.fromstring(saved(page, "Follow these")).iter("outline")]
    assert sorted(feeds) == [f"{home}vendors/{id}/feed.xml" for id in ("annual", "blind", "steady")]
    table = saved(page, "Save as CSV")
    assert [f"'{UNKNOWN[0]}", "'+Gold"] in [row[:2] for row in csv.reader(StringIO(table.decode("utf-8-sig")))]
    take(page, table)
    assert figures(settled(page)) == before
    page.goto(renewal["URL"])
    expect(page.locator(".line h3")).to_have_text([f"{UNKNOWN[0]} +Gold"])
    take(page, "Vendor,Website\nZebra,zebra.example/pricing\nyak.example,\nFlat,flat.example")
    Path(folder, "missing.csv").write_bytes(saved(settled(page), "Save this list"))
    assert [row["vendor"] for row in rows("import", str(folder / "missing.csv"))] == ["Zebra", "yak.example"]


def test_what_is_ambiguous_is_asked_and_a_bad_row_loses_no_other(page):
    text = """Vendor;Plan;Seats;Price;Signed;Term
        Steady;Pro;10;9;01/02/2026;monthly
        Flat;Pro;1;45;03/02/2026;monthly
        Annual;Pro;10;1.200;2026-01-10;annual
        Back;Pro;10;120;2026-01-10;annual
        "Blind;Pro;ten;9;2026-02-30;monthly
        Creep;Pro;10;9;50;2026-01-10;monthly"""
    open_brief(page, TODAY).get_by_label("Or paste the cells").fill(text)
    expect(page.locator(".line")).to_have_count(6)
    page.wait_for_url("**/#vendor=*")
    page.reload()
    doubts = [
        "date is “01/02/2026”",
        "price is “1.200”",
        "“120” buy",
        "“ten” could",
        "“2026-02-30” could",
        "more cells",
    ]
    for doubt in doubts:
        expect(page.locator(".doubt", has_text=doubt)).to_have_count(1)
    assert sums(page) == []
    page.get_by_role("button", name="1 Feb 2026").click()
    page.get_by_role("button", name="Answer “day first” for 1 line").click()
    expect(page.locator(".line", has_text="Flat")).to_contain_text("signed on 3 Feb 2026")
    back = page.locator(".line", has_text="Back Pro")
    back.get_by_role("button", name="One seat or unit, a year").click()
    expect(back).to_contain_text("10 seats × $120 a year")
    refused = {
        b"PK\x03\x04": "not CSV",
        "a,b\n1,2": "No row names",
        "Vendor\n" + "A\n" * 1001: "1000",
        "," * 2**20: "1 MB",
    }
    for data, cause in refused.items():
        assert cause in take(page, data)
    expect(page.locator(".line")).to_have_count(6)


READINGS = {
    "readDate": {
        "2026-03-01T09:00:00Z": ["2026-03-01"],
        "Sun, March 1st, 2026": ["2026-03-01"],
        "1. März 26": ["2026-03-01"],
        "46082": ["2026-03-01"],
        "13/3/26": ["2026-03-13"],
        "1/3/26": ["2026-03-01", "2026-01-03"],
        "0026-03-01": [],
        "March 2026": [],
    },
    "readPrice": {
        "1 234,50 €": [1234.5],
        "1'234.50": [1234.5],
        "0.125": [0.125],
        "1,250": [1250, 1.25],
        "$9 per user / month": [9],
        "-5": [],
        "(5.00)": [],
        "10-15": [],
        "12k": [],
        "20%": [],
    },
    "readTerm": {"Annually": [12], "3 yrs": [36], "two years": [24], "3": [3, 36], "semi-annual": [], "weekly": []},
    "readNotice": {"60": [{"days": 60}], "3 Monate": [{"months": 3}], "2026-12-01": [{"date": "2026-12-01"}]},
}
READ = """async cases => {
    const readers = await import("../static/brief/values.js");
    const each = (object, map) => Object.fromEntries(Object.keys(object).map(key => [key, map(key)]));
    return each(cases, name => each(cases[name], text => readers.distinct(readers[name](text)).map(one => one.value)));
}"""


def test_cells_as_people_write_them_and_dates_of_renewal(page):
    assert open_brief(page, TODAY).evaluate(READ, READINGS) == READINGS
    for contract, phrase in (
        ({"signed": "2025-12-31", "term": "monthly"}, "Renews on 31 Mar 2026"),
        ({"signed": "2024-02-29", "term": "annual", "notice": "2 months"}, "28 Feb 2027 · notice by 28 Dec 2026"),
        (
            {"renews": "2025-04-10", "term": "annual"},
            "10 Apr 2026 · notice by 11 Mar 2026, if it is 30 days In 10 days",
        ),
        ({"signed": "2026-01-10"}, "Give its term or renewal date"),
    ):
        assert phrase in show(page, {"vendor": "steady", "plan": "pro"} | contract).locator("#lines").text_content()
