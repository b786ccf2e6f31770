"""Reading the prices that are not a plan's own."""

import random
import re
from decimal import Decimal

import pytest

from tests.rates import TOKENS, cards, read, said, table
from tracker import rules
from tracker.model.rates import Rate, format_rate, unit_price
from tracker.model.reading import Options, Page

PANEL = "<div role=tabpanel {}>{}</div>"
PAGES = {
    "a unit in the head": (
        table("Model|Input (per 1M tokens)|Output (per 1M tokens)", "nova|$2.50|$10", "nova-mini|$0.000125|-"),
        [
            "nova, Input: $2.50 per 1M tokens",
            "nova, Output: $10 per 1M tokens",
            "nova-mini, Input: $0.000125 per 1M tokens",
        ],
    ),
    "a currency in the head": (
        table("Region|Cores|Price (EUR/hour)", "Paris|4|0.125", "Oslo|8|2"),
        ["Paris: €0.125 an hour", "Oslo: €2 an hour"],
    ),
    "a currency and a unit in a note": (
        "<p>Prices in USD per million requests</p>" + table("Kind|Regions|Reads", "Cached|12|0.20"),
        ["Cached, Reads: $0.20 per 1M requests"],
    ),
    "heads in Chinese": (
        "<html lang=zh>" + table("模型|输入（元/百万 tokens）|包时", "星辰|1.200|7.200 元/小时"),
        ["星辰, 输入: CN¥1.20 per 1M tokens", "星辰, 包时: CN¥7.20 an hour"],
    ),
    "spans": (
        "<table><tr><th rowspan=2>Route<th colspan=2>SMS<tr><th>In<th>Out"
        "<tr><td>Local<td>Free<td>$0.008/SMS<tr><td>Toll-free<td colspan=2>$0.01/SMS</table>",
        ["Local, SMS, In: $0", "Local, SMS, Out: $0.008 per SMS", "Toll-free, SMS, In, Out: $0.01 per SMS"],
    ),
    "empty cells under a span": (
        "<table><tr><th>Model<th>Size<th>Price<tr><td rowspan=2>nova<td>Small<td>$1/image"
        "<tr><td hidden><td>Wide<td>$2/image</table>",
        ["nova, Small: $1 per image", "nova, Wide: $2 per image"],
    ),
    "bands": (
        "<h2>Egress</h2>" + table("Volume|Price", "First 10 TB|$0.09 per GB", "Over 10 TB|$0.05 per GB"),
        ["Egress, First 10 TB: $0.09 a GB", "Egress, Over 10 TB: $0.05 a GB"],
    ),
    "sections after a blank row": (
        "<table><tr><td>Ingress<td>Free<tr><td><td><tr><td>Egress to Asia, per GB<td><tr><td>0-1 TB<td>$0.21</table>",
        ["Egress to Asia, per GB, 0-1 TB: $0.21 a GB"],
    ),
    "the same row under two headings": (
        "".join(
            f"<h2>{h}</h2>" + table("Model|Output", f"nova|${n}/1K tokens") for h, n in (("Standard", 4), ("Batch", 2))
        ),
        ["Standard, nova, Output: $4 per 1K tokens", "Batch, nova, Output: $2 per 1K tokens"],
    ),
    "tabs": (
        "<div><div><button aria-selected=true>Ohio</button><button>Dublin</button></div>"
        + PANEL.format("", table("Item|Price", "Disk|$0.10/GB-month"))
        + PANEL.format("hidden", table("Item|Price", "Disk|$0.12/GB-month")),
        ["Ohio, Disk: $0.10 a GB a month", "Dublin, Disk: $0.12 a GB a month"],
    ),
    "two currencies": (
        table("Model|Input (USD)|Input (EUR)", "nova|2$ / 1M tokens|1.85€ / 1M tokens"),
        ["nova, Input (USD): $2 per 1M tokens", "nova, Input (EUR): €1.85 per 1M tokens"],
    ),
    "several in a cell": (
        table("Item|Price", "Volume|$0.07/GB (under 1 TB), $0.05/GB (beyond that)"),
        ["Volume, under 1 TB: $0.07 a GB", "Volume, beyond that: $0.05 a GB"],
    ),
    "a grid of divs": (
        "<div><div><p>GPU<p>Memory<p>On-demand<p>Reserved</div><div><p>A100<p>40 GB<p>$1.29/hr<p>$1.10/hr</div></div>",
        ["A100, On-demand: $1.29 an hour", "A100, Reserved: $1.10 an hour"],
    ),
    "a flat grid": (
        "<div><p>Resource<p>Price<p>Bandwidth<p>$0.10/GB<p>Static address<p>$2/mo</div>",
        ["Bandwidth: $0.10 a GB", "Static address: $2 a month"],
    ),
    "cards of rates": (
        "<div><h3>Vega</h3><p>Input: $1 / 1M tokens<p>Output: $9 / 1M tokens</div>",
        ["Vega, Input: $1 per 1M tokens", "Vega, Output: $9 per 1M tokens"],
    ),
    "percentages": (
        "<div><h3>Cards</h3><div><p>2.9% + 30¢<p>per transaction</div><p>+ 1.5% for foreign cards</div>",
        ["Cards: 2.9% per transaction", "Cards (fixed part): $0.30 per transaction", "Cards, foreign cards: 1.5%"],
    ),
    "sentences": (
        "<p>Transcription costs $0.006 per minute, and translation is $0.02 per minute.</p>"
        "<p>We take a 5% commission on every sale that you make through the store.</p>"
        "<h3>Is that all?</h3><p>Yes, you only ever pay $0.006 per minute, whatever the language that is spoken.</p>",
        ["Transcription: $0.006 a minute", "translation: $0.02 a minute", "commission: 5%"],
    ),
    "German": (
        "<html lang=de><dl><dt>Versand<dd>0,075 € pro SMS<dt>Rufnummer<dd>5 € / Monat</dl>",
        ["Versand: €0.075 per SMS", "Rufnummer: €5 a month"],
    ),
    "inside a card": (
        cards("$5 per extra seat", "Viewers: $3/month", "100 GB bandwidth, then $0.15/GB", "2% transaction fee"),
        [
            "Pro, extra seat: $5 a seat",
            "Pro, Viewers: $3 a month",
            "Pro, bandwidth: $0.15 a GB",
            "Pro, transaction fee: 2%",
        ],
    ),
    "add-ons under the plans": (
        cards()
        + "<h2>Add-ons</h2><div><div><h4>Dedicated IP</h4><p>Send from an address of your own.<p>$20 per month</div>"
        "<div><p>$99<p>per month, billed annually<h4>Priority support</h4></div></div>",
        ["Dedicated IP: $20 a month", "Priority support: $99 a month, billed annually"],
    ),
    "under anchored headings": (
        cards() + "<h2>Extras</h2><h3><a>#</a><br>Migration</h3><p>We move your data.<p>$1,800"
        "<h3><a>#</a><br>Training</h3><p>$900/day",
        ["Migration: $1,800", "Training: $900 a day"],
    ),
    "bands in a list": (
        "<h3>Egress</h3><ul><li>Up to 10 TB: $0.09/GB<li>Over 10 TB: $0.05/GB</ul>",
        ["Egress, Up to 10 TB: $0.09 a GB", "Egress, Over 10 TB: $0.05 a GB"],
    ),
    "a comparison table": (
        cards()
        + "<h2>Pro vs Team</h2>"
        + table("|Free|Pro|Team", "Price|$0|$20|$60", "Extra locale|-|$8/month|$6/month"),
        ["Pro, Extra locale: $8 a month", "Team, Extra locale: $6 a month"],
    ),
    "a table whose heads stand above it": (
        cards() + table("Projects|2|Unlimited|Unlimited", "Extra reads|-|$6 per 100k|$5 per 100k", head="td"),
        ["Pro, Extra reads: $6 per 100K", "Team, Extra reads: $5 per 100K"],
    ),
    "a price with no currency": (table("Size|Cores|Price", "Oak|2|N 1.70"), ["Oak: 1.70"]),
    "a unit note over whole numbers": (
        "<p>(KRW/month)</p>" + table("Line|Near|Far", "Fibre|188,000|595,000"),
        ["Fibre, Near: ₩188,000 a month", "Fibre, Far: ₩595,000 a month"],
    ),
    "a head apart from its rows": (
        "<div><div><p>Item<p>Price in EUR</div><div><div><p>Rack<p>114</div><div><p>Power<p>9</div></div></div>",
        ["Rack: €114", "Power: €9"],
    ),
    "thousandths": (
        table("Size|Per hour|Per month", "Oak|0.149 €|110.796 €"),
        ["Oak, Per hour: €0.149 an hour", "Oak: €110.796 a month"],
    ),
    "a column of labels beside one of amounts": (
        "<div><div><p>Local:<p>Abroad:</div><div><p>$0.04 per minute<p>$0.07 per minute</div></div>",
        ["Local: $0.04 a minute", "Abroad: $0.07 a minute"],
    ),
    "an indented list": (
        "<blockquote><p>Linen: $10</p><p>Cleaning: $17</p><p>Wood: $6</p></blockquote>",
        ["Linen: $10", "Cleaning: $17", "Wood: $6"],
    ),
    "a rival in a sentence": (
        "<p>Runners: $0.002/min here vs. $0.008/min on Globex</p>",
        ["Runners, here: $0.002 a minute"],
    ),
    "one price for two things": (
        table("Item|Price", "Voices|$0.02/minute")
        + "<h3>Platform</h3><p>We also charge $0.02 per minute, however many calls are made at once.</p>",
        ["Voices: $0.02 a minute", "Platform: $0.02 a minute"],
    ),
    "on top of a plan's price": (
        cards().replace("$20</b> per month", "$20</b> per month + $1 per user per month"),
        ["Pro, user: $1 a user a month"],
    ),
    "titles in the cells, and a note on tax": (
        "<table><tr><td><p>One class</p><b>$20 (including VAT)</b>"
        "<td><p>Ten classes</p><b>$150 (including VAT)</b></table>",
        ["One class: $20", "Ten classes: $150"],
    ),
    "heads in brackets": (
        table("Disk|[small]|[large]", "Fast|$2/GB|$1/GB"),
        ["Fast, [small]: $2 a GB", "Fast, [large]: $1 a GB"],
    ),
    "a copyright is no title": (
        "<main><h3>Own domain</h3><p>$9 a month</p></main><footer>© 2027 Acme</footer>",
        ["Own domain: $9 a month"],
    ),
    "sections with the names of plans": (
        "<h2>Standard</h2>"
        + table("Model|Input|Output", "nova|$2.50|$10", "mini|$1.50|$6")
        + "<h2>Batch</h2>"
        + table("Model|Input", "nova|$1.25", "mini|$0.75"),
        [
            "Standard, nova, Input: $2.50",
            "Standard, nova, Output: $10",
            "Standard, mini, Input: $1.50",
            "Standard, mini, Output: $6",
            "Batch, nova, Input: $1.25",
            "Batch, mini, Input: $0.75",
        ],
    ),
    "a pack of credits": ("<h3>Top up</h3><p>$15 for 35 credits</p>", ["Top up, 35 credits: $15"]),
    "a table in a cell": (
        cards()
        + table("|Free|Pro|Team", "Guests|-|-|" + table("1-50\t$8/month", "51-250\t$6/month", head="td", by="\t")),
        ["Team, Guests, 1-50: $8 a month", "Team, Guests, 51-250: $6 a month"],
    ),
}


@pytest.mark.parametrize("name", PAGES)
def test_rates_are_read_with_their_names_and_units(name):
    page, expected = PAGES[name]
    assert said(page) == expected


@pytest.mark.parametrize("name", PAGES)
def test_wrappers_classes_and_a_banner_change_nothing(name):
    page, rng = PAGES[name][0], random.Random(name)
    dressed = re.sub(r"<(div|td|p|table)\b", lambda tag: f"\n{tag[0]} data-v={rng.getrandbits(24):x} ", page)
    dressed = re.sub(r"(?<=>)[$€][\d.,]+", r"<span>\g<0></span>", dressed)
    dressed = re.sub(r"^(<html[^>]*>)?", r"\g<0><p>Customers saved $4M last year.</p><main><div>", dressed)
    assert read(dressed).rates == read(page).rates


@pytest.mark.parametrize(
    "other",
    [
        "<p>Save $48 a year</p>",
        "<p>Referral bonus: $50</p><p>Donated so far: $13,900</p><ul><li>Warranty: $5,000</li></ul>",
        "<h3>Welcome</h3><p>$100 in free credits</p>",
        "<h3>Tracking</h3><p>Up to $10k monthly revenue</p>",
        "<h3>Backups</h3><p><s>$5/month</s></p>",
        "<h3>Hosting</h3><p>$200 to $900 per year</p>",
        "<p>For example, 40 GB at $0.09 per GB comes to $3.60.</p>",
        "<p>12 users × $18 = $216 per month</p>",
        "<h2>Cost calculator</h2><div><p>Your bill<p>$7,295 per month</div>",
        "<div><h3>A small shop</h3><p>Memory<p>$3<p>Disk<p>$2<p>Total<p>$5</div>",
        "<div><p>$40,000<p>paid to creators</div><div><h3>Processed</h3><p>$2.5B</div>",
        "<h3>Uptime</h3><p>99.9%</p><h3>Students</h3><p>20% off</p><h3>Churn</h3><p>2.5% lower</p>",
        "<h2>Acme vs the rest</h2>" + table("Tool|Price", "Globex|$45/seat"),
        "<p>Pay yearly and Pro is $20 per month, which is less than most people spend on their coffee.</p>",
        table("|Free|Pro|Team", "Monthly|$0|$20|$60", "Yearly|$0|$192|$576"),
    ],
)
def test_other_money_is_no_rate(other):
    assert said(cards() + other) == []


@pytest.mark.parametrize(
    ("own", "other", "expected"),
    [
        ("creator", "$5 per app user/month", ["Pro, app user: $5 per app user a month"]),
        ("editor", "$5 per user/month", ["Pro, user: $5 a user a month"]),
        ("user", "$192 per seat/year", []),
    ],
)
def test_a_seat_that_only_its_unit_names_is_an_add_on(own, other, expected):
    assert said(cards().replace("$20</b> per month</p>", f"$20</b> per {own}/month</p><p>{other}</p>")) == expected


def test_a_note_on_prices_makes_no_money_of_sizes_and_limits():
    note = "<p>All prices are in USD.</p>"
    assert said(cards() + table("|Pro|Team", "Cores|0.5|2", "Builds|10|50") + note) == []
    assert said(cards() + table("Plan|Rate limit", "Oak|60", "Elm|600") + note) == []
    assert said(table("Size|vCPU|Price", "Oak|0.5|7", "Elm|1.5|20") + note) == ["Oak: $7", "Elm: $20"]


def test_competitors_are_told_by_the_vendors_own_name():
    columns = table("|Acme|Globex", "Texts|$0.01/SMS|$0.05/SMS")
    rows = table("Sender|Mail", "Acme|$1 per 10k", "Globex|$15 per 10k")
    assert said(f"<title>Pricing | Acme</title>{columns}<hr>{rows}") == [
        "Texts, Acme: $0.01 per SMS",
        "Acme, Mail: $1 per 10K",
    ]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("SSO: $50/month", "addon"),
        ("$5 per extra seat", "addon"),
        ("Numbers: $2 per number per month", "addon"),
        ("Setup fee: $99", "addon"),
        ("$0.99 per resolution", "usage"),
        ("Traffic: $75/month for each 250GB", "usage"),
        ("2% transaction fee", "usage"),
    ],
)
def test_a_fixed_price_is_an_add_on_and_a_metered_one_is_usage(line, kind):
    assert [rate.kind for rate in read(cards(line)).rates.values()] == [kind]


def test_keys_survive_reordering_and_new_rows():
    head, *rows = TOKENS
    before, after = read(table(*TOKENS)).rates, read(table(head, "zenith|$7|$9", *reversed(rows))).rates
    assert len(after) == len(before) + 2 and before.items() <= after.items()


def test_a_page_of_rates_alone_is_refused_with_its_remedy():
    assert "6 rates can be read; set `rates: true`" in read(table(*TOKENS)).refusal


def test_rates_do_not_hide_that_a_script_must_fill_in_the_plans():
    reading = read(re.sub(r"\$\d+", "$", cards()) + table(*TOKENS))
    assert (reading.rates, "render: true" in reading.refusal) == ({}, True)


@pytest.mark.xfail(strict=True, reason="nothing but a name says that this is another company")
def test_a_competitors_card_without_a_telling_heading_is_no_rate():
    assert said(cards() + "<div><h3>Globex Loyalty</h3><p>$45/mo</div>") == []


def rate(amount, unit, currency="USD", **more):
    return Rate("Thing", "usage", Decimal(amount), currency, unit, **more)


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (rate("0.0000004", "GPU/hour"), "$0.0000004 per GPU an hour"),
        (rate("40", "user/month", "EUR", billed="annually"), "€40 a user a month, billed annually"),
        (rate("10", "", "%"), "10%"),
        (rate("500", "once"), "$500 once"),
    ],
)
def test_a_rate_is_worded_for_readers(given, text):
    assert format_rate(given) == text


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (rate("5", "2,500 queries"), rate("0.002", "query")),
        (rate("3.60", "GPU/hour"), rate("0.06", "minute/GPU")),
        (rate("75", "250 GB/month"), rate("300", "TB/month")),
        (rate("8", "seat/month"), rate("8", "users/month")),
    ],
)
def test_the_same_price_in_other_units_has_the_same_unit_price(one, other):
    assert unit_price(one) == unit_price(other)


@pytest.mark.parametrize(
    ("url", "around"),
    [
        ("https://docs.acme.co.uk/pricing", "{}"),
        ("https://archive.example/2024/https://acme.example/pricing", "{}"),
        ("", "<header><a href=/><img alt='Acme logo'></a></header>{}"),
        ("", "{}<footer>© 2019–2026 Acme, Inc.</footer>"),
    ],
)
def test_the_vendor_is_told_from_its_rivals_by_its_address_logo_or_copyright(url, around):
    html = around.format(table("Provider|Price per GB", "Acme|$0.006", "Globex|$0.023", "Initech|$0.018"))
    reading = rules.read("plans", Page(html.encode("utf-8-sig"), url), Options())
    assert [rate.name for rate in reading.rates.values()] == ["Acme, Price per GB"]
