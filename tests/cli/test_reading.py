"""`extract`, `diff` and `changes`, as people use them."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.command import rows, tracker
from tests.market import pricing
from tracker.cli import COMMANDS


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def test_extract_prints_a_row_for_each_file_read_or_not(folder):
    good, bad = rows("extract", "--kind", "plans", save("a.html", pricing()), save("b.html", "<p>Hello"))
    assert [(plan["name"], plan["tier"], plan["pricing"]) for plan in good["plans"]][:2] == [
        ("Free", "free", "free"),
        ("Starter", "starter", "fixed"),
    ]
    assert good["plans"][2]["prices"][0] | {"billed": None} == {
        "amount": "40",
        "currency": "USD",
        "per": "month",
        "billed": None,
        "role": "list",
    }
    assert (bad["source"], bad["ok"], bad["plans"]) == ("b.html", False, [])
    assert "not read" in tracker("extract", "b.html", status=1).stdout
    assert "neither a file" in tracker("extract", "c.html", status=2).stderr


def test_extract_fetches_a_url_under_the_crawls_rules(web, folder):
    web.pages["/pricing"] = pricing()
    assert "allow_private" in tracker("extract", web.url("/pricing"), status=1).stdout
    assert web.requests == []
    plain = tracker("extract", web.url("/pricing"), "--allow-private").stdout
    assert "$40 a month" in plain
    assert len(tracker("extract", web.url("/pricing"), "--allow-private", "--explain").stdout) > len(plain)
    assert list(folder.iterdir()) == []


def test_diff_tells_a_rise_in_a_sentence(folder):
    old, new = save("old.html", pricing(12.5)), save("new.html", pricing(15))
    assert "raised Pro from $12.50 to $15 a month, +20%" in tracker("diff", old, new).stdout
    tracker("diff", old, new, "--fail-on-change", status=3)
    assert tracker("diff", old, old, "--fail-on-change").stdout == "No changes.\n"


def test_diff_pairs_folders_by_name_and_names_what_it_cannot_compare(folder):
    for name, old, new in [
        ("a", pricing(), pricing(45)),
        ("b", pricing(), "<p>Oops"),
        ("c", pricing(), pricing(keep=2)),
    ]:
        save(f"old/{name}.html", old), save(f"new/{name}.html", new)
    save("new/d.html", pricing())
    found = [(Path(row["source"]).stem, row.get("type", row.get("ok"))) for row in rows("diff", "old", "new")]
    assert found == [("a", "price_increased"), ("b", False), ("c", False), ("d", False)]


def test_diff_of_records_needs_a_key(folder):
    old, new = save("old.csv", "sku,price\na,1\nb,2\n"), save("new.csv", "sku,price\nb,3\na,1\n")
    assert "--key" in tracker("diff", "--kind", "records", old, new, status=2).stderr
    assert [row["type"] for row in rows("diff", "--kind", "records", "--key", "sku", old, new)] == ["record_changed"]


@pytest.mark.parametrize(
    ("options", "amounts"),
    [
        ([], ["31", "45"]),
        (["ACME", "--status", "confirmed"], ["45"]),
        (["--severity", "major"], ["45"]),
        (["--type", "price_decreased"], ["31"]),
        (["--since", "2027-03-02"], ["45"]),
    ],
)
def test_changes_are_filtered(market, options, amounts):
    market.crawl(40, 31, 45, 45)
    assert [change["new"]["amount"] for change in rows("changes", *options)] == amounts


@pytest.mark.parametrize("date", ["March", "2027-13", "0001-01-01T00:00:00+05:00"])
def test_a_date_that_is_none_is_a_usage_error(market, date):
    assert "--since must look like" in tracker("changes", "--since", date, status=2).stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself(command):
    assert tracker(command, "--help").stdout.startswith("Usage:")


def test_help_loads_no_library_but_click():
    code = "import sys, tracker.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"httpx", "lxml", "msgspec", "yaml", "rich", "jinja2"} & set(loaded)


def test_build_warns_as_the_site_nears_the_limit_of_pages(market, monkeypatch):
    market.crawl(40)
    assert "Pages allows" not in tracker("build").stderr
    monkeypatch.setattr("tracker.cli.build.PAGES_LIMIT", 100_000)
    assert "GitHub Pages allows 100 kB" in tracker("build").stderr
