"""Comparing rates, from two pages and through crawls."""

import random
from itertools import pairwise
from pathlib import Path

import pytest

from tests.command import rows, tracker
from tests.market import Market, pricing
from tests.rates import TOKENS, cards, page, table
from tracker import UnreadableError, read_rates, rules
from tracker.detect.rates import compare
from tracker.model.findings import Comparison, Sides, Version
from tracker.model.kinds import Policy
from tracker.model.reading import Options

HEAD, NOVA, MINI, VEGA = TOKENS


def news(old, new, *flags):
    """Return the summaries of what the rates' comparer finds. The check may add rows of its own."""
    for name, html in (("old.html", old), ("new.html", new)):
        Path(name).write_text(html, "utf-8-sig")
    found = rows("diff", *(flags or ["--rates"]), "old.html", "new.html")
    assert all("type" in row for row in found), found
    return [row["summary"] + " (held)" * ("review" in row) for row in found if row["type"].startswith("rate_")]


def one(price, name="Reads"):
    return table("Item|Price", "Backups|$7/TB", f"{name}|{price}")


@pytest.mark.parametrize(
    ("old", "new", "summary"),
    [
        ("$0.09 per GB", "$0.18 per GB", "raised Reads from $0.09 to $0.18 a GB, +100%"),
        ("$0.0000343/event", "$0.0000342/event", "cut Reads from $0.0000343 to $0.0000342 per event, -0.3%"),
        ("$1 per 1,000 calls", "$1 per 500 calls", "raised Reads from $1 per 1K calls to $1 per 500 calls, +100%"),
        ("$0.002/1K rows", "$2.40/1M rows", "raised Reads from $0.002 per 1K rows to $2.40 per 1M rows, +20%"),
        ("$0/thousand", "$0.15/million reads", "raised Reads from $0 to $0.15 per 1M reads"),
        ("2.9% + 30¢", "3.4% + 30¢", "raised Reads from 2.9% to 3.4%, +17.2%"),
    ],
)
def test_a_move_is_told_exactly(folder, old, new, summary):
    assert news(one(old), one(new)) == [summary]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("$0.002 per 1K tokens", "$2 per 1M tokens"),
        ("$0.40/hour", "$0.00011/second"),
        ("$0.01/GB", "$10.24/TB"),
        ("$0.10/GB", "€0.12/GB"),
        ("$10/month", "$96/year"),
        ("$10/month, billed monthly", "$8/month, billed annually"),
        ("$1 per conversation", "$2 per resolution"),
        ("$0.002", "$2"),
    ],
)
def test_the_same_price_and_unlike_prices_are_no_move(folder, old, new):
    assert news(one(old), one(new)) == []


def under(heading, *lines):
    return f"<h2>{heading}</h2>{table(*lines)}"


SIDES = ("Item|Price", "Input|$2/GB", "Output|$8/GB")
BATCH = under("Batch", HEAD, "nova|$1|$4", "nova mini|$0.07|$0.30")
QUIET = {
    "reordered": (table(*TOKENS), table(HEAD, VEGA, MINI, NOVA)),
    "renamed": (table(*TOKENS), table(HEAD, NOVA, MINI, "polaris|$1|$3")),
    "renamed and repriced": (table(HEAD, NOVA, VEGA), table(HEAD, "nova mini|$3|$9", VEGA)),
    "another band": (one("$5/GB", "First 10 TB"), one("$6/GB", "First 50 TB")),
    "another band of money": (one("2% fee", "$250 to $499"), one("3% fee", "$100 to $249")),
    "a moved row": (under("Text", *TOKENS), under("Text", HEAD, NOVA, MINI) + under("Legacy", HEAD, VEGA)),
    "another column": (table(*TOKENS), table(HEAD.replace("Output", "Training"), "nova|$2|$25", "vega|$1|$9")),
    "another model's column": (
        table("Item|nova-2|vega-1", "Input|$2/GB|$1/GB", "Cache|$1/GB|$1/GB", "Output|$8/GB|$3/GB"),
        table("Item|nova-3|vega-1", "Input|$2/GB|$1/GB", "Cache|$1/GB|$1/GB", "Output|$9/GB|$3/GB"),
    ),
    "another model's title": (under("nova-2", *SIDES), under("nova-2 mini", SIDES[0], "Input|$1/GB", "Output|$4/GB")),
    "another region": (under("US East", *TOKENS), under("US West", HEAD, "nova|$3|$9", MINI, VEGA)),
    "a vanished table": (under("At once", *TOKENS) + BATCH, BATCH),
    "a table that loads": (BATCH, under("At once", *TOKENS) + BATCH),
    "a price on request": (table(*TOKENS), table(HEAD, NOVA, MINI, "vega|Ask us|Ask us")),
    "unnamed rates change places": (one("$1/GB<br>$2/GB"), one("$2/GB<br>$3/GB")),
    "a plan that becomes an add-on": (
        cards(names=("Free", "Pro", "Team", "Archive")),
        cards() + "<h2>Add-ons</h2>" + table("Item|Price", "Archive|$90/month"),
    ),
}


@pytest.mark.parametrize("name", QUIET)
def test_a_rearranged_page_is_no_news(folder, name):
    assert news(*QUIET[name]) == []


@pytest.mark.parametrize(
    ("old", "new", "subject"),
    [
        (
            under("Storage", *TOKENS),
            under("Storage pricing", HEAD, NOVA, MINI, "vega|$1|$4"),
            "Storage pricing, vega, Output",
        ),
        (table(*TOKENS), table(HEAD, "Vega|$1|$4", MINI, NOVA), "Vega, Output"),
        (
            under("At once", *TOKENS) + BATCH,
            under("At once", *TOKENS) + BATCH.replace("$4", "$5"),
            "Batch, nova, Output",
        ),
        (table(*TOKENS), under("Chat", HEAD, NOVA, MINI, "vega|$1|$4"), "Chat, vega, Output"),
        (under("Chat", *TOKENS), under("Text", HEAD, NOVA, MINI, "vega|$1|$4"), "Text, vega, Output"),
        (table(*TOKENS), table(HEAD, NOVA, MINI, "vega (beta)|$1|$4"), "vega (beta), Output"),
        (table(*TOKENS), table(HEAD.replace("Output", "Text output"), "vega|$1|$4"), "vega, Text output"),
        (table(*TOKENS), table(HEAD.replace("Output", "Reply"), NOVA, MINI, "vega|$1|$4"), "vega, Reply"),
        (table(*TOKENS), table(HEAD.replace("tokens", "units"), NOVA, MINI, "vega|$1|$4"), "vega, Output"),
        (
            one("$1/month, $10/year"),
            one("$2/month, $10/year").replace("Price", "Our price"),
            "Reads, Our price (a month)",
        ),
        (
            "<p>Archived reads are charged at $1 per GB, whichever region they are in.",
            table("Item|Price", "Reads|$2/GB"),
            "Reads",
        ),
        (one("2.9% + VAT"), one("3.4% + VAT"), "Reads"),
        (cards("50 GB egress, then $0.09/GB"), cards("20 GB egress, then $0.12/GB"), "Pro, egress"),
        (
            "<p>Acme Serverless Cache costs $0.15/GB, with no other charges at all.",
            "<p>Acme Cache costs $0.50/GB, and that is all that you pay.",
            "Acme Cache",
        ),
    ],
)
def test_a_rise_is_found_through_other_edits(folder, old, new, subject):
    assert [summary.partition(" from ")[0] for summary in news(old, new)] == [f"raised {subject}"]


def test_a_rate_in_a_plans_row_is_borne_out_by_its_line(folder):
    html = table("Plan|Price|Extra reads", "Free|$0|-", "Pro|$20/mo|$0.80 per 1,000", "Team|$90/mo|$0.40 per 1,000")
    assert news(html, html.replace("0.80", "0.90")) == ["raised Pro, Extra reads from $0.80 to $0.90 per 1K, +12.5%"]


def test_a_row_that_comes_or_goes_is_news(folder):
    assert news(one("$1/GB"), table("Item|Price", "Backups|$7/TB")) == ["no longer lists Reads ($1 a GB)"]
    assert news(table(HEAD, NOVA), table(HEAD, NOVA, "vega|$1|-")) == ["added vega, Input ($1 per 1M tokens)"]


def test_a_row_with_a_new_name_and_a_new_price_is_held(folder):
    assert news(one("$0.09/GB", "Bandwidth"), one("$0.12/GB", "Data transfer")) == [
        "no longer lists Bandwidth ($0.09 a GB) (held)",
        "added Data transfer ($0.12 a GB) (held)",
    ]
    assert not any("held" in each for each in news(one("$0.09/GB", "Bandwidth"), one("$2/hour", "Builds")))


def grid(*rows):
    return f"<div>{''.join('<div><div>' + row.replace('|', '</div><div>') + '</div></div>' for row in rows)}</div>"


@pytest.mark.parametrize(
    "html",
    [
        table("Model|Input|Output", "nova|1.75|7.00", "vega|0.30|1.20") + "<p>All prices are in US dollars.</p>",
        grid("Model|Input ($)|Output ($)", "nova|1.75|7.00", "vega|0.30|1.20"),
        "<h2>Reads</h2><h3>Pricing details</h3>" + table("Zone|Price", "nova|$1.75/hour", "vega|$0.30/hour"),
    ],
)
def test_a_currency_or_a_subject_may_stand_far_from_its_number(folder, html):
    [told] = news(html, html.replace("1.75", "2.25"))
    assert "nova" in told and "from $1.75 to $2.25" in told and "held" not in told and "details" not in told


@pytest.mark.parametrize(
    "html",
    [
        table("Model|Input|Output", "nova|1.75|7.00"),
        grid("Model|Input|Output", "nova|1.75|7.00"),
        table("Route|Rate", "Texts|1.75 paise"),
        "<ul><li>nova: 1.75<li>vega: 0.30</ul>",
        "<p>1.75 credits per second</p>",
        "<blockquote>Storage is billed at $1.75 per GB.</blockquote>",
    ],
)
def test_a_number_that_may_be_a_price_is_held_when_it_moves(folder, html):
    Path("old.html").write_text(cards() + html, "utf-8")
    Path("new.html").write_text(cards() + html.replace("1.75", "2.25"), "utf-8")
    [row] = rows("diff", "--rates", "old.html", "new.html")
    assert row["type"] == "unexplained_change" and row["review"] and "2.25" in row["new"][0]


@pytest.mark.parametrize("text", ["Ubuntu 22.04", "4.7", "4.7/5", "1.25 GB", "99.95% uptime", "1.25x faster"])
def test_a_version_a_rating_or_a_size_is_not(folder, text):
    Path("old.html").write_text(f"{cards()}<p>{text}</p>", "utf-8")
    Path("new.html").write_text(
        f"{cards()}<p>{text.replace('2', '3').replace('7', '8').replace('95', '99')}</p>", "utf-8"
    )
    assert rows("diff", "--rates", "old.html", "new.html") == []


def test_a_page_of_more_cards_than_any_has_plans_is_read_for_its_rates(folder):
    names = (f"Nova {chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(250))
    html = "".join(
        f"<div><h3>{name}</h3><p>${n + 1}.50 per month</p><ul><li>Fast<li>Safe</ul><a href=/go>Get started</a></div>"
        for n, name in enumerate(names)
    )
    assert news(html, html.replace("$7.50", "$7.95")) == ["raised Nova ag from $7.50 to $7.95 a month, +6%"]


def test_a_slipped_decimal_point_that_the_page_contradicts_is_held(folder):
    html = "<div><h3>Disk</h3><p>{}/GB</div>" + under("In full", "Item|Fast", "Disk|$0.28/GB")
    assert news(html.format("$0.28"), html.format("$0.028")) == ["cut Disk from $0.28 to $0.028 a GB, -90% (held)"]


def test_add_ons_are_always_compared_and_usage_only_on_request(folder):
    old, new = cards("SSO: $50/month", "$0.99 per resolution"), cards("SSO: $60/month", "$1.49 per resolution")
    assert news(old, new, "--kind=plans") == ["raised Pro, SSO from $50 to $60 a month, +20%"]
    assert news(old, new)[1:] == ["raised Pro, resolution from $0.99 to $1.49 per resolution, +50.5%"]


def metered(egress):
    return pricing(extra=one(f"${egress}/GB", "Egress"))


def test_a_rise_is_confirmed_through_crawls_though_its_heading_is_reworded(web, folder):
    market = Market(web)
    market.watch(rates=True)
    before, after = (under(title, "Item|Price", f"Egress|${n}/GB") for title, n in (("Network", 1), ("Network use", 2)))
    market.crawl(before, after, after, after)
    assert market.story() == [("rate_increased", "confirmed", "1", "2", 1)]
    market.check()


def test_a_table_that_comes_back_is_compared_with_what_it_was(web, folder):
    market = Market(web)
    market.watch(rates=True)
    dearer = pricing(extra=table(HEAD, NOVA, MINI, "vega|$1|$4"))
    market.crawl(pricing(extra=table(*TOKENS)), pricing(), pricing(), dearer, dearer)
    assert market.story() == [("rate_increased", "confirmed", "3", "4", 3)]
    market.check()


def test_status_says_that_rates_moved_while_off_and_turning_them_on_is_no_news(web, folder):
    market = Market(web)
    market.crawl(metered("0.09"), metered("0.18"), metered("0.18"))
    status = tracker("status", now=market.time(2)).stdout
    assert "raised Egress from $0.09 to $0.18" in status and "set `rates: true`" in status
    assert "nothing changed" not in status
    market.watch(rates=True)
    market.crawl(metered("0.18"), metered("0.18"))
    assert market.changes() == [] and "rates: true" not in tracker("status", now=market.time(4)).stdout


def test_a_source_that_had_plans_and_shows_only_rates_has_failed(web, folder):
    market = Market(web)
    market.watch(rates=True)
    [seen] = market.crawl(metered("0.09"), one("$0.18/GB", "Egress"), status=None)
    assert seen["outcome"] == "refused"
    assert [change for change in market.changes() if not change.get("review")] == []


def test_extract_shows_rates_and_accepts_a_page_of_them_on_request(folder):
    Path("a.html").write_text(one("$0.09 per GB"), "utf-8")
    [refused], [accepted] = rows("extract", "a.html", status=1), rows("extract", "--rates", "a.html")
    assert (refused["ok"], accepted["ok"], accepted["plans"]) == (False, True, [])
    assert refused["rates"] == accepted["rates"]
    wanted = {"name": "Reads", "kind": "usage", "amount": "0.09", "currency": "USD", "unit": "GB"}
    assert wanted.items() <= accepted["rates"][1].items()
    assert "$0.09 a GB" in tracker("extract", "--rates", "a.html").stdout


def test_add_turns_rates_on_where_it_finds_them(web, folder):
    Path("vendors.yaml").write_text("crawl: {allow_private: true, delay: 0}\nvendors:\n", "utf-8")
    web.pages["/pricing"] = table(*TOKENS)
    assert "$8 per 1M tokens" in tracker("add", web.url("/pricing"), "--name", "Acme").stdout
    assert [row["outcome"] for row in rows("crawl")] == ["read"]


def test_read_rates_needs_no_plans():
    assert [rate.name for rate in read_rates(one("$1/GB"))] == ["Backups", "Reads"]
    assert read_rates(cards()) == []
    with pytest.raises(UnreadableError, match="no plans"):
        read_rates("<p>Hello")


PIECES = (
    "<table>|</table>|<tr>|<td>|<td>|<th>|<td rowspan=2>|<td colspan=3>|<caption>|<div>|<div>|</div>|<h3>|</h3>|<p>|"
    "<li>|<button aria-selected=true>|</button>|<div hidden>|$5|$0|€0.001|2.9%|30¢|0.25|Free|Pro|Team|Price (USD)|"
    f"Disk|Input|per|/|GB|month|1M|0|extra|then|+|(|)|,|.|:|-|?|元|¥{'9' * 35}|per {'9' * 35}"
).split("|")


@pytest.mark.parametrize("seed", range(4))
def test_any_jumble_is_read_and_compared(seed):
    rng, policy, versions = random.Random(seed), Policy(rates=True), []
    for _ in range(60):
        shown = page(cards() * rng.randrange(2) + " ".join(rng.choices(PIECES, k=60)))
        reading = rules.read("plans", shown, Options())
        assert "the reader failed" not in (reading.refusal or "")
        versions.append(Version(reading.content, lambda shown=shown: shown))
    for old, new in pairwise(versions):
        moves = compare(Comparison(), Sides.between(old, new, policy)).findings
        assert all(move.old.currency == move.new.currency for move in moves if move.old and move.new)
        assert all(rate.name for rate in new.snapshot.rates.values())
