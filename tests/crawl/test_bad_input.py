"""Past a limit, the one source is refused by name, and the run goes on."""

import gzip
import json
from pathlib import Path

import pytest

from tests.command import rows, tracker
from tests.market import pricing, write_settings
from tests.web import Reply

ENTITIES = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
BAD = {
    "nested elements": lambda: "<div>" * 100_000 + "$9 a month",
    "a million prices": lambda: "<p>$9" * 1_000_000,
    "deep JSON-LD": lambda: "<script type=application/ld+json>" + "[" * 500_000 + "</script>",
    "cyclic JSON-LD": lambda: (
        '<script type=application/ld+json>{"@id": "a", "@type": "Product", "offers": {"@id": "a"}}</script>'
    ),
    "XML entities": lambda: f'<!DOCTYPE rss [<!ENTITY e0 "ha">{ENTITIES}]><rss><item><title>&e9;</title></item></rss>',
    "a compression bomb": lambda: Reply(gzip.compress(bytes(30_000_000), 1), headers={"Content-Encoding": "gzip"}),
    "a broken PDF": lambda: Reply(b"%PDF-1.7\n" + b"1 0 obj <</Kids [1 0 R]>> endobj\n" * 1000),
    "an unknown charset": lambda: Reply(bytes(range(256)), headers={"Content-Type": "text/html; charset=nonsense"}),
    "a redirect loop": lambda: Reply(status=302, headers={"Location": "/bad"}),
}


@pytest.mark.parametrize("make", BAD.values(), ids=BAD)
def test_bad_input_fails_its_source_of_any_kind_with_a_reason(web, folder, make):
    web.pages |= {"/bad": make(), "/good": pricing()}
    bad = web.url("/bad")
    sources = {"pricing": bad, "terms": bad, "offers": bad, "records": {"url": bad, "key": "id"}}
    write_settings([{"name": "Bad"} | sources, {"name": "Good", "pricing": web.url("/good")}])
    *failed, good = rows("crawl")
    assert good["outcome"] == "read"
    assert [seen["outcome"] in ("failed", "refused") for seen in failed] == [True] * 4
    assert not [seen["reason"] for seen in failed if "please report" in seen["reason"]]


def test_ids_from_vendors_never_name_a_file(web, folder):
    feed = "id,title,price\n../../x,Kettle,{} USD\n/etc/y,Pan,5 USD\n"
    write_settings([{"name": "../Shop", "offers": web.url("/feed")}])
    for price in (50, 40):
        web.pages["/feed"] = feed.format(price)
        tracker("run", "--all")
    assert [change["item"] for change in rows("changes")] == ["../../x"]
    assert {path.name for path in folder.iterdir()} == {"data", "site", "vendors.yaml"}
    assert not list(folder.parent.glob("x*"))


@pytest.mark.parametrize("names", [("基本", "上級"), ("Pro", "Pro+")])
def test_plans_whose_names_differ_only_in_script_or_signs_keep_their_own_histories(market, names):
    def page(starter, pro):
        return pricing(pro, starter=starter).replace(">Pro<", f">{names[1]}<").replace("Starter", names[0])

    market.crawl(page(12, 40), page(14, 45), page(14, 45))
    changes = market.changes()
    assert sorted((c["subject"], c["new"]["amount"]) for c in changes) == sorted(zip(names, ("14", "45"), strict=True))
    tracker("build")
    assert all(c["subject"] in Path(f"site/changes/{c['id']}/index.html").read_text("utf-8") for c in changes)


@pytest.mark.parametrize(
    ("shown", "code", "said"), [("£{}", "GBP", "£"), ("{} zł", "PLN", "PLN "), ("₹{}", "INR", "₹")]
)
def test_the_currency_shown_reaches_the_data_the_site_and_the_alerts(market, shown, code, said):
    def page(pro):
        text = pricing(pro)
        for amount in (199, pro, 12, 0):
            text = text.replace(f"${amount}<", shown.format(amount) + "<")
        return text

    vendors = [{"name": "Acme", "pricing": market.web.url("/pricing")}]
    write_settings(vendors, destinations={"file": {"log": "log"}}, alerts=[{"name": "All", "to": "file"}])
    market.crawl(page(79), page(149))
    tracker("run", "--all", now=market.time(2))
    assert market.changes()[0]["new"]["currency"] == code
    news = f"from {said}79 to {said}149"
    assert news in json.loads(Path("log").read_bytes())["text"]
    assert news in Path("site/feed.xml").read_text("utf-8")
