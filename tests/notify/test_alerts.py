"""Which alerts are sent, and when."""

import json
from datetime import timedelta
from pathlib import Path

import pytest

import tracker as library
from tests.command import rows, tracker
from tests.market import Market, pricing, write_settings
from tests.publish.story import rates
from tests.web import Reply

RISE = "Acme raised Pro from $40 to $45 a month, +12.5%"


def rules(market, *alerts, vendors=None):
    write_settings(
        vendors or [{"name": "Acme", "category": "Hosting", "pricing": market.web.url("/pricing")}],
        site={"url": "https://example.com/prices/"},
        destinations={"file": {"log": "alerts.jsonl"}},
        alerts=[{"name": f"Rule {number}", "to": "file"} | alert for number, alert in enumerate(alerts)],
    )


def sent(market, *pages, options=()):
    """Crawl and notify once for each page, and return the alerts that this added to the log."""
    log = Path("alerts.jsonl")
    log.write_bytes(b"")
    for page in pages or [None]:
        if page is not None:
            market.crawl(page)
        tracker("notify", *options, now=market.time(market.runs - 1))
    return [json.loads(line) for line in log.read_bytes().splitlines()]


def texts(market, *pages, **options):
    return [alert["text"] for alert in sent(market, *pages, **options)]


def test_a_confirmed_change_is_sent_once_however_many_rules_choose_it(market):
    rules(market, {}, {"severity": "major"})
    assert sent(market, 40, 45) == []
    [alert] = sent(market, 45, 45, 45)
    [change] = market.changes()
    assert (alert["id"], alert["text"]) == (f"{change['id']}-confirmed", RISE)
    assert alert["url"] == f"https://example.com/prices/changes/{change['id']}/"
    assert len(list(Path("data/receipts").rglob("*.json"))) == 1
    market.check()


@pytest.mark.parametrize(
    ("rule", "number"),
    [
        ({}, 2),
        ({"severity": "major"}, 1),
        ({"severity": "critical"}, 0),
        ({"types": ["feature_added"]}, 1),
        ({"vendors": ["Acme"], "categories": ["hosting"]}, 2),
        ({"vendors": ["Other"]}, 0),
        ({"categories": ["Mail"]}, 0),
        ({"subject": "pro"}, 2),
        ({"subject": "Starter"}, 0),
        ({"health": True}, 0),
    ],
)
def test_rules_choose(market, rule, number):
    market.web.pages["/other"] = pricing()
    acme = {"name": "Acme", "category": "Hosting", "pricing": market.web.url("/pricing")}
    rules(market, rule, vendors=[acme, {"name": "Other", "category": "Mail", "pricing": market.web.url("/other")}])
    changed = pricing(45, features=("Email support", "Audit log"))
    assert len(sent(market, 40, changed, changed)) == number


def test_an_alert_quotes_the_changed_lines(market):
    rules(market, {})
    [alert] = sent(market, 40, 45, 45)
    assert alert["change"]["quote"] == ["before: Pro | [-$40-] per month", "after: Pro | {+$45+} per month"]


def test_a_flash_sale_is_sent_to_nobody(market):
    rules(market, {}, {"below": 35})
    assert sent(market, 40, 31, 40, 40) == []


def test_news_waits_for_a_notify_that_comes_late(market):
    rules(market, {})
    market.crawl(40, 45, 45, 45)
    assert texts(market) == [RISE]


def test_a_new_rule_replays_nothing_unless_asked(market):
    market.crawl(40, 45, 45)
    rules(market, {})
    assert texts(market) == texts(market, 45) == []
    assert texts(market, options=["--since", "2027-03-03"]) == []
    assert texts(market, options=["--since", "2027-03-01"]) == [RISE]
    assert texts(market, options=["--since", "2027-03-01"]) == []


def test_whoever_heard_of_an_unconfirmed_change_hears_how_it_ended(market):
    rules(market, {"unconfirmed": 0.5})
    assert [alert["alert"] for alert in sent(market, 40, 31, 40, 45, 45)] == [
        "unconfirmed",
        "correction",
        "unconfirmed",
        "change",
    ]


def test_a_retraction_reaches_whoever_was_told_even_without_the_rule(market):
    rules(market, {})
    [alert] = sent(market, 40, 45, 45)
    rules(market)
    tracker("retract", alert["change"]["id"], "--reason", "We misread it.", now=market.time(2))
    assert texts(market) == [f"Correction: We reported that {RISE}. That was wrong, and we retract it. We misread it."]
    assert texts(market) == []


def test_a_threshold_cools_down_and_then_tells_of_the_price_that_stands(market):
    vendor = {"name": "Acme", "pricing": {"url": market.web.url("/pricing"), "confirm": {"runs": 1}}}
    rules(market, {"subject": "Pro", "below": 35}, vendors=[vendor])
    assert texts(market, 40, 36) == []
    assert texts(market, 34) == ["Below $35: Acme lowered Pro from $36 to $34 a month, -5.6%"]
    assert texts(market, 30) == []
    assert [text[:38] for text in texts(market, 30, 30, 30)] == ["Below $35: Acme lowered Pro from $34 t"]


def test_a_threshold_in_another_currency_is_never_crossed(market):
    rules(market, {"below": 35, "currency": "EUR"})
    assert sent(market, 40, 30, 30) == []


def product(price):
    offer = {"@type": "Offer", "price": price, "priceCurrency": "USD", "availability": "InStock"}
    data = {"@type": "Product", "name": "Kettle", "gtin13": "4006381333931", "offers": offer}
    return f"<title>Kettle</title><script type=application/ld+json>{json.dumps(data)}</script><h1>Kettle</h1>"


def test_a_rival_that_undercuts_is_told_of_once(market):
    market.web.pages["/mine"] = product(50)
    mine = {"name": "Mine", "mine": True, "offers": market.web.url("/mine")}
    rules(market, {"undercut": True}, vendors=[mine, {"name": "Rival", "offers": market.web.url("/pricing")}])
    assert texts(market, product(55)) == []
    assert texts(market, *[product(45)] * 4) == ["Rival undercuts you on Kettle: $45 against your $50"]
    assert texts(market, *[product(45.1)] * 2) == []


def test_health_is_a_choice_of_its_own_and_repeats_weekly(market):
    rules(market, {"health": True}, {})
    down = Reply(status=503)
    assert sent(market, 40, down, down) == []
    [alert] = sent(market, *[down] * 14)
    assert (alert["alert"], "503" in alert["text"]) == ("health", True)
    assert len(sent(market, down)) == 1


def test_records_from_python_go_through_the_same_rules(market):
    rules(market, {"types": ["record_changed"]})
    for day, price in enumerate((1, 2)):
        tracked = library.track([{"sku": "a", "price": price}], name="Stock", key="sku", now=Market.time(day))
    assert [(one.destination, one.delivered, one.problem) for one in tracked.deliveries] == [("file", 1, None)]


def test_run_prints_console_alerts_and_json_stays_clean(market):
    vendors = [{"name": "Acme", "pricing": market.web.url("/pricing")}]
    write_settings(vendors, destinations={"here": {"console": True}}, alerts=[{"name": "All", "to": "here"}])
    market.crawl(40, 45)
    assert f"Alert: {RISE}" in tracker("run", now=market.time(2) + timedelta(hours=1)).stdout
    assert rows("notify", "--test") == [{"destination": "here", "delivered": 1, "owed": 0, "problem": None}]


def test_a_renamed_threshold_rule_repeats_nothing(market):
    rules(market, {"below": 35})
    assert len(sent(market, 40, 30, 30)) == 1
    rules(market, {"below": 35, "name": "Cheap"})
    assert sent(market, 30, 30, 30) == []


def test_a_price_held_back_by_the_cooldown_is_dropped_once_nobody_can_pay_it(market):
    rules(market, {"below": 35}, vendors=[{"name": "Shop", "offers": market.web.url("/pricing")}])
    assert len(sent(market, product(40), product(34))) == 1
    assert sent(market, product(30), *[product(30).replace("InStock", "OutOfStock")] * 3) == []


def test_an_alert_links_to_a_page_that_the_site_has(market):
    rules(market, {"unconfirmed": 0}, {"health": True})
    alerts = sent(market, 40, 45, 45, 40, *[Reply(status=500)] * 3)
    assert {alert["alert"] for alert in alerts} >= {"unconfirmed", "change", "health"}
    tracker("build")
    for path in ("bot/", *(alert["url"].removeprefix("https://example.com/prices/") for alert in alerts)):
        assert Path("site", path, "index.html").is_file()


def metered(market, *alerts):
    rules(market, *alerts, vendors=[{"name": "Acme", "rates": True, "pricing": market.web.url("/pricing")}])


@pytest.mark.parametrize(
    ("rule", "limit"),
    [
        ({"below": 1.6, "subject": "heron"}, "$1.60 per 1M tokens"),
        ({"below": 1.6, "subject": "Heron, Input", "unit": "per million tokens"}, "$1.60 per 1M tokens"),
        ({"below": 0.0016, "unit": "1k Tokens"}, "$0.0016 per 1K Tokens"),
        ({"below": 0.0015, "unit": "1K tokens"}, None),
        ({"below": 1.6, "unit": "GB"}, None),
        ({"below": 1.6, "subject": "Lark"}, None),
        ({"below": 1.6, "subject": "Heron", "currency": "EUR"}, None),
        ({"below": 10}, None),
    ],
)
def test_a_rate_crosses_a_threshold_per_unit(market, rule, limit):
    metered(market, rule)
    found = texts(market, rates(2), rates(1.5), rates(1.5))
    assert [text.partition(": ")[0] for text in found] == ([f"Below {limit}"] if limit else [])


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        (rates(2, 1, 10), rates(2.5, 1.2, 11), "Acme raised 3 rates by 10% to 25%"),
        (pricing(), pricing(features=("Email support", "Wiki", "Sandbox", "Webhooks")), "Acme added 3 features to Pro"),
    ],
    ids=["a table", "bullets"],
)
def test_one_edit_is_one_item_for_people_and_programs_get_each_change(market, old, new, text):
    metered(market, {})
    alerts = sent(market, old, new, new)
    assert [alert["group"] for alert in alerts] == [{"id": alerts[0]["change"]["id"], "text": text, "size": 3}] * 3
    settings = json.loads(Path("vendors.yaml").read_bytes())
    write_settings(
        **settings | {"destinations": {"people": {"console": True}}, "alerts": [{"name": "A", "to": "people"}]}
    )
    printed = tracker("notify", "--since", "2020-01-01", now=market.time(market.runs)).stdout
    assert (printed.count("Alert: "), f"Alert: {text} • " in printed, printed.count("•")) == (1, True, 3)
