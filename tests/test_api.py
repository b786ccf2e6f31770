import doctest
import json
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import pytest

import tracker as package
from tests.command import rows, tracker
from tracker import RecordError, UnreadableError, read_offers, read_plans, track
from tracker.archive.store import Archive

MANUAL = Path(__file__).parent.parent / "docs" / "python.md"
START = datetime(2027, 3, 1, tzinfo=UTC)
A, B = {"sku": "A", "price": Decimal("9.50"), "since": date(2027, 1, 1)}, {"sku": "B", "price": 4}


def on_day(day, records):
    return track(records, name="My shop", key="sku", now=START + timedelta(days=day))


def told(result):
    return [(change.status, change.summary) for change in result.changes]


def test_the_manuals_examples_run(folder):
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


def test_every_exported_name_is_there():
    assert all(callable(getattr(package, name)) for name in package.__all__)
    assert not hasattr(package, "dif")


def test_a_removal_needs_two_calls(folder):
    assert [told(on_day(day, records)) for day, records in enumerate(([A, B], [B, A], [A], [A], [A]))] == [
        [],
        [],
        [("pending", "removed B")],
        [("confirmed", "removed B")],
        [],
    ]
    assert [row["type"] for row in rows("changes")] == ["record_removed"]


def test_a_scraper_that_returns_nothing_removes_nothing(folder):
    on_day(0, [A, B])
    for day in (1, 2):
        result = on_day(day, list)
        assert (result.changes, result.doubt) == ((), "the list is empty, and it had 2 records")
    assert told(on_day(3, [A, B])) == []


@pytest.mark.parametrize(
    ("records", "message"),
    [([A, A], "record 2 has the same key"), ([A, {"sku": object()}], "record 2 cannot be stored")],
)
def test_bad_records_are_not_recorded(folder, records, message):
    on_day(0, [A])
    with pytest.raises(RecordError, match=message):
        on_day(1, records)
    assert Archive(folder / "data").state().runs == 1


def test_a_records_source_is_crawled_from_a_file(folder):
    settings = "vendors:\n- name: Supplier\n  records: {url: stock.csv, key: SKU, ignore_fields: [Seen]}\n"
    (folder / "vendors.yaml").write_text(settings)
    for day, price in enumerate((5, 5, 6)):
        (folder / "stock.csv").write_text(f"SKU;Price;Seen\nA;{price};{day}\n")
        tracker("crawl", now=START + timedelta(days=day))
    assert [(row["status"], row["old"], row["new"]) for row in rows("changes")] == [
        ("confirmed", {"price": "5"}, {"price": "6"})
    ]


def test_two_files_that_differ_can_fail_a_script(folder):
    for name, price in (("old", 5), ("new", 6)):
        (folder / name).write_text(json.dumps([{"sku": "A", "price": price}]))
    command = ("diff", "--kind", "records", "--key", "sku", "--fail-on-change", "old")
    assert "changed A: price from 5 to 6" in tracker(*command, "new", status=3).output
    tracker(*command, "old", status=0)


def test_text_is_read_as_it_is_whatever_charset_it_declares():
    cards = "".join(f"<div><h2>{name}</h2><p>€{n}9 per month</p></div>" for n, name in enumerate(("Büro", "Pro"), 1))
    assert {plan.name for plan in read_plans(f'<meta charset="latin-1">{cards}')} == {"Büro", "Pro"}


@pytest.mark.parametrize("reader", [read_plans, read_offers])
def test_a_page_of_another_kind_is_an_error(reader):
    with pytest.raises(UnreadableError):
        reader("<h1>About us</h1><p>We make things.</p>")
