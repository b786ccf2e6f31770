import json
import os
import subprocess
import sys
from datetime import timedelta
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.command import rows, tracker
from tests.market import START, pricing, write_settings
from tests.web import Reply, Web
from tracker.config.load import load
from tracker.crawl import pool
from tracker.crawl.pipeline import crawl
from tracker.model.kinds import KINDS

HOUR = timedelta(hours=1)


def files():
    return {path: path.read_bytes() for path in Path("data").rglob("[!.]*") if path.is_file()}


def tagged(page, etag):
    return lambda asked: (
        Reply(status=304) if asked.headers["If-None-Match"] == etag else Reply(page, 200, {"ETag": etag})
    )


def test_a_quiet_run_adds_one_file_and_nothing_due_writes_none(market):
    market.crawl(40)
    first = files()
    market.crawl(pricing(extra="<p>Trusted by 9,000 teams"))
    second = files()
    assert [path.parts[1] for path in second.keys() - first.keys()] == ["runs"]
    assert "Nothing is due" in tracker("crawl", now=market.time(1) + HOUR).stdout
    assert files() == second


def test_a_304_counts_as_seeing_the_page_again(market):
    [seen] = market.crawl(tagged(pricing(40), '"a"'), tagged(pricing(45), '"b"'), tagged(pricing(45), '"b"'))
    assert (seen["status"], seen["outcome"]) == (304, "read")
    assert market.story() == [("price_increased", "confirmed", "40", "45", 1)]


def test_an_unreadable_page_stays_failed_whatever_its_etag(market):
    broken = tagged("<title>Pricing</title><p>Loading", '"b"')
    assert market.crawl(tagged(pricing(40), '"a"'), broken, broken)[0]["outcome"] == "refused"
    market.crawl(tagged(pricing(45), '"b"'))
    assert market.story() == [("price_increased", "pending", "40", "45", 3)]


def test_new_settings_void_the_etag(market):
    market.crawl(tagged(pricing(), '"a"'))
    market.watch(currency="CAD")
    assert market.crawl(tagged(pricing(), '"a"'))[0]["status"] == 200
    assert market.story() == []


def test_a_redirect_to_the_home_page_names_where_it_ended(market):
    market.web.pages["/"] = "<title>Acme</title><h1>Build faster</h1><p>Acme is the best."
    [seen] = market.crawl(40, Reply(status=302, headers={"Location": "/"}))
    assert seen["outcome"] == "refused"
    assert f"redirected to {market.web.url('/')}" in seen["reason"]
    assert market.story() == []


def test_a_charset_that_leaves_the_header_changes_nothing(market):
    page = pricing(features=("Büro", "月額サポート"))
    bare = Reply(page + "<p>.", headers={"Content-Type": "text/html"})
    [first], [second] = market.crawl(page), market.crawl(bare)
    assert first["sighting"]["snapshot"] == second["sighting"]["snapshot"]


def test_the_summary_names_failures_and_only_all_failing_fails(web, folder):
    web.pages |= {"/a": pricing(), "/c": pricing(), "/robots.txt": "User-agent: *\nDisallow: /c"}
    write_settings([{"name": name, "pricing": web.url(f"/{name}")} for name in "abc"])
    summary = tracker("crawl", now=START).stdout
    assert "1 read, 1 failed, 1 opted out" in summary
    assert "b/pricing (failed)" in summary
    assert "404" in summary
    assert web.hits("/c") == 0
    tracker("crawl", "--all", "b", now=START + HOUR)
    del web.pages["/a"]
    assert "every source is failing" in tracker("crawl", "--all", now=START + 2 * HOUR, status=1).stderr


def test_an_unknown_vendor_is_a_usage_error(market):
    assert "did you mean acme?" in tracker("crawl", "acne", status=2).stderr
    assert market.web.requests == []


def test_fail_on_change(market):
    market.crawl(40)
    tracker("crawl", "--all", "--fail-on-change", now=market.time(1))
    market.web.pages["/pricing"] = pricing(45)
    tracker("crawl", "--all", "--fail-on-change", now=market.time(2), status=3)


def hours_crawled(hours):
    return [hour for hour in range(hours) if rows("crawl", now=START + hour * HOUR, status=None)]


def test_vendors_spread_over_the_day_and_keep_their_interval(web, folder):
    web.pages["/pricing"] = pricing()
    write_settings([{"name": f"Vendor {n}", "pricing": web.url(f"/pricing?{n}")} for n in range(12)])
    visits = [(seen["source"], hour) for hour in range(84) for seen in rows("crawl", now=START + hour * HOUR)]
    assert len({hour for _, hour in visits if hour >= 72}) >= 6
    for source in {source for source, _ in visits}:
        first, second = [hour for name, hour in visits if name == source and hour >= 60]
        assert second - first == 12


def test_failures_back_off_to_two_days(market):
    hours = hours_crawled(150)
    waits = [later - earlier for earlier, later in zip(hours, hours[1:], strict=False)]  # noqa: RUF007
    assert waits[0] <= 12 < waits[1] <= 24 < waits[2] <= 48
    assert max(waits) == 48


def test_retry_after_is_kept_across_runs(market):
    market.web.pages["/pricing"] = Reply(status=429, headers={"Retry-After": str(20 * 3600 - 60)})
    assert hours_crawled(22) == [0, 20]


def test_a_spent_budget_leaves_sources_due(market):
    assert crawl(Path(), load(Path()), START, budget=timedelta(0)).run is None
    assert market.web.hits("/pricing") == 0


@pytest.mark.parametrize(
    ("word", "cause"), [("hang", "took over"), ("die", "crashed"), ("hoard", "MemoryError"), ("raise", "no such card")]
)
def test_a_page_that_breaks_its_reader_fails_alone(web, folder, monkeypatch, word, cause):
    monkeypatch.setitem(KINDS, "plans", replace(KINDS["plans"], reader="tests.crawl.readers:fragile"))
    monkeypatch.setattr(pool, "READ_SECONDS", 3)
    web.pages |= {"/a": word, "/b": pricing()}
    write_settings([{"name": name, "pricing": web.url(f"/{name}")} for name in "ab"])
    broken, good = rows("crawl")
    assert (broken["outcome"], good["outcome"]) == ("refused", "read")
    assert cause in broken["reason"]


def test_one_dripping_vendor_does_not_hold_up_the_others(web, folder):
    def silent(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nx")
        handler.rfile.read(1)  # until the client gives up

    web.pages["/pricing"] = pricing()
    with Web("127.0.0.2") as slow:
        slow.pages["/pricing"] = silent
        vendors = [{"name": name, "pricing": host.url("/pricing")} for name, host in (("a", slow), ("b", web))]
        write_settings(vendors, crawl={"allow_private": True, "delay": 0, "retries": 0, "timeout": 1})
        assert [seen["outcome"] for seen in rows("crawl")] == ["failed", "read"]


def test_every_command_works_where_the_default_encoding_is_ascii(web, folder):
    write_settings([{"name": "Żółw — Cloud", "pricing": web.url("/pricing")}])
    env = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}

    def run(*args):
        return subprocess.run([sys.executable, "-m", "tracker", *args], env=env, capture_output=True, check=True).stdout

    for price in (40, 45):
        web.pages["/pricing"] = pricing(price, sign="€")
        run("crawl", "--all")
    assert "Żółw — Cloud raised Pro from €40 to €45" in run("changes").decode()
    for command in ("check", "verify", "replay", "status", "build"):
        run(command)
    assert "Żółw — Cloud" in Path("site/feed.xml").read_text("utf-8") + Path("site/index.html").read_text("utf-8")


def test_a_vendors_text_cannot_command_a_log(market):
    market.crawl(40)
    market.web.pages["/pricing"] = pricing(features=("Email support", "Logs ##[error]owned \x1b[2J"))
    output = tracker("crawl", "--all", now=market.time(1)).output + tracker("changes", "--json").output
    assert "owned" in output
    assert "##[" not in output
    assert "\x1b" not in output
    assert "##[error]" in json.dumps(market.changes())


def test_a_dated_sale_starts_though_the_feed_stays_the_same(market):
    write_settings([{"name": "Shop", "offers": market.web.url("/pricing")}])
    feed = "id,title,price,sale_price,sale_price_effective_date\nk,Kettle,50 USD,40 USD,2027-03-02/2027-03-09\n"
    market.crawl(*[tagged(feed, '"a"')] * 4)
    assert market.story() == [("price_decreased", "confirmed", "50", "40", 2)]
    market.check()
    assert rows("replay", "--reread") == []


def test_a_source_that_redirects_is_asked_conditionally_where_it_ends(market):
    market.web.pages["/plans"] = tagged(pricing(), '"a"')
    assert market.crawl(*[Reply(status=301, headers={"Location": "/plans"})] * 2)[0]["status"] == 304
    (again,) = market.crawl(Reply(status=301, headers={"Location": "/plans"}))
    assert (again["status"], again["etag"]) == (304, '"a"')  # though the 304 before it named no ETag


def test_a_crawl_delay_longer_than_the_interval_is_kept(market):
    market.web.pages |= {"/robots.txt": "User-agent: *\nCrawl-delay: 71000", "/pricing": pricing()}
    assert hours_crawled(22) == [0, 20]


def test_a_crawl_of_an_empty_list_says_how_to_begin(folder):
    (folder / "vendors.yaml").write_text("vendors:")
    assert "tracker add URL" in tracker("crawl").stdout
