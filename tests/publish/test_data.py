import csv
import io
import json
import re
from decimal import Decimal

import jsonschema
import pytest

from tests.command import rows, tracker
from tests.publish.story import BROKEN, Story, plans, vendor
from tracker.bundled import bundled
from tracker.publish import api
from tracker.publish.exports import TABLES
from tracker.publish.tables import cell


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("index", "index.json"),
        ("vendors", "vendors.json"),
        ("vendor", "vendors/*.json"),
        ("plans", "plans.json"),
        ("rates", "rates.json"),
        ("comparison", "compare/*.json"),
        ("changes", "changes/*.json"),
    ],
)
def test_every_document_fits_its_published_schema(showcase, name, pattern):
    schema = showcase.json(showcase.json("api/v1/index.json")["schemas"][name])
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)
    documents = [json.loads(file.read_bytes()) for file in (showcase.site / "api/v1").glob(pattern)]
    assert documents
    assert [error.message for document in documents for error in validator.iter_errors(document)] == []
    assert not validator.is_valid({})


def test_price_history_says_what_each_period_is_worth(showcase):
    record = showcase.json("api/v1/vendors/acme.json")
    plan = next(plan for plan in record["plans"] if plan["id"] == "pro")
    periods = [(period["cost"]["prices"][0]["yearly"], period["standing"]) for period in plan["periods"]]
    assert periods[:5] == [
        ("96", "archived"),
        ("144", "archived"),
        ("144", "settled"),
        ("180", "settled"),
        ("108", "unsettled"),
    ]
    assert (plan["name"], plan["aliases"]) == ("Plus", ["plus"])
    assert record["sources"][0]["gaps"] == [{"first": "2026-03-02T06:00:00Z", "last": "2026-03-23T06:00:00Z"}]


def entries_after(story, cursor):
    """Read the log with the client that the docs give."""
    client = {}
    exec(re.search(r"```python\n(.*?)```", bundled("docs/api.md").read_text("utf-8"), re.S)[1], client)
    return client["entries_after"](f"{story.site.as_uri()}/", cursor)


def test_a_cursor_misses_nothing_that_a_merge_puts_before_it(tmp_path):
    one = Story(tmp_path / "one").shows(plans())
    other = one.branch(tmp_path / "other", hours=-3).shows(plans(team=40))
    [seen] = entries_after(one.shows(plans(15)).build(), None)
    one.merge(other)
    assert [entry["change"]["subject"] for entry in entries_after(one.build(), seen["cursor"])] == ["Team", "Pro"]


def test_a_cursor_misses_nothing_even_a_later_change_of_status(story, monkeypatch):
    monkeypatch.setattr(api, "PAGE_SIZE", 2)
    first = entries_after(story.shows(plans(), plans(15), plans(15, 40)).build(), None)
    assert len(first) == 3
    story.shows(plans(15))
    tracker("retract", story.change("price_increased").id, "--reason", "Misread.", now="2020-01-01")  # a slow clock
    later = entries_after(story.build(), first[-1]["cursor"])
    assert [(entry["change"]["subject"], entry["move"]["status"]) for entry in later] == [
        ("Team", "reverted"),
        ("Pro", "retracted"),
    ]
    assert story.json("api/v1/index.json")["cursor"] == later[-1]["cursor"]
    assert [story.json(f"api/v1/changes/{number}.json")["next"] for number in (2, 3)] == ["api/v1/changes/3.json", None]


@pytest.mark.parametrize("table", TABLES)
def test_the_command_and_the_site_export_the_same_whole_table(showcase, table, monkeypatch, tmp_path):
    monkeypatch.chdir(showcase.folder)
    records = rows("export", table)
    sheet = list(csv.DictReader(io.StringIO(tracker("export", table).stdout)))
    assert [list(row) for row in sheet] == [list(record) for record in records]
    assert records[-1]["row"] == records[-1]["rows"] == len(records)
    assert {row["as_of"] for row in sheet} == {showcase.json("api/v1/index.json")["as_of"]}
    for name in (f"{table}.csv", f"{table}.jsonl"):
        tracker("export", table, "--output", tmp_path / name)
        assert (tmp_path / name).read_bytes() == (showcase.site / "data" / name).read_bytes()


def test_rows_of_a_source_that_was_not_read_are_marked_incomplete(folder):
    story = Story(folder, vendor("acme"), vendor("bolt", "=SUM(A1)"))
    story.crawl({"acme": plans(), "bolt": plans()}).crawl({"acme": plans(), "bolt": BROKEN})
    sheet = csv.DictReader(io.StringIO(tracker("export", "plans").stdout))
    assert {(row["vendor_name"], row["complete"]) for row in sheet} == {("Acme", "true"), ("'=SUM(A1)", "false")}


@pytest.mark.parametrize(
    ("value", "written"),
    [
        *((text, f"'{text}") for text in ("=1+1", "+1", "-2+3", "@SUM(A1)", "＝1+1")),
        ("\t=1", "'=1"),
        ("\r\n\u200b=1", "'=1"),
        ("a\n=1", "a =1"),
        ("Pro", "Pro"),
        (Decimal("-25"), Decimal("-25")),
    ],
)
def test_no_cell_can_run_as_a_formula(value, written):
    assert cell(value) == written
