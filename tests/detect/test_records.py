import json
import subprocess
import sys
from decimal import Decimal
from types import MappingProxyType

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker import RecordError, diff, rules
from tracker.detect.compare import compare as compare_sides
from tracker.detect.keyed import keyed_diff
from tracker.detect.records import Delta, compare
from tracker.model.findings import Sides, Version
from tracker.model.kinds import KINDS
from tracker.model.reading import Options, Page

NAN = float("nan")
OLD = [{"sku": "A", "price": 10, "seen": 1}, {"sku": "B", "price": 5, "seen": 1}, {"sku": "C", "price": 7, "seen": 1}]
NEW = [{"sku": "D", "price": 1, "seen": 2}, {"sku": "C", "price": 7, "seen": 2}, {"sku": "A", "price": 12, "seen": 2}]


def test_the_keyed_diff_tells_none_from_absent():
    assert keyed_diff({"a": None, "b": 1, "c": 1}, {"a": None, "b": 2, "d": None}) == (["d"], ["c"], ["b"])


@pytest.mark.parametrize(
    "options", [{"ignore_fields": ["seen"]}, {"ignore_fields": "seen"}, {"only_fields": ["price"]}]
)
def test_records_are_added_removed_changed_or_unchanged(options):
    result = diff(OLD, NEW, key="sku", **options)
    assert (result.added, result.removed) == ([NEW[0]], [OLD[1]])
    assert [(each.key, each.deltas) for each in result.changed] == [("A", [Delta("price", 10, 12)])]
    assert result.summary() == {"added": 1, "removed": 1, "changed": 1, "unchanged": 1}


def test_several_fields_make_one_key_and_any_mapping_is_a_record():
    old = (MappingProxyType({"shop": shop, "sku": 0, "price": 1}) for shop in "ab")
    new = [{"shop": "a", "sku": 0, "price": 1}, {"shop": "b", "sku": 0, "stock": 3}]
    [changed] = diff(old, new, key=["shop", "sku"]).changed
    assert (changed.key, changed.deltas) == (("b", 0), [Delta("price", 1, None), Delta("stock", None, 3)])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"x": NAN}, {"x": float("nan")}),
        ({"x": None}, {}),
        ({"x": [{"y": NAN}]}, {"x": [{}]}),
        ({"x": 5}, {"x": 5.0}),
        ({"x": Decimal("5.50")}, {"x": Decimal("5.5")}),
    ],
)
def test_another_spelling_of_a_value_is_no_change(old, new):
    result = diff([{"id": 1, **old}], [{"id": 1, **new}], key="id")
    assert not result
    assert result.unchanged == 1


@pytest.mark.parametrize(
    ("current", "options", "message"),
    [
        ([{"sku": "A"}, {"sku": "B"}, {"sku": "A"}], {}, "row 3 of current has the same key as row 1 .*sku 'A'"),
        ([{"sku": "A"}, {"SKU": "B"}], {}, r"row 2 of current has no sku \(it has: SKU\)"),
        ([{"sku": None}], {}, "row 1 of current has no sku"),
        ([{"sku": ""}], {}, "row 1 of current has no sku"),
        ([{"sku": NAN}], {}, "row 1 of current has no sku"),
        ([{"sku": "A", "price": None}], {"key": ["sku", "price"]}, "row 1 of current has no price"),
        ([{"sku": ["A"]}], {}, "row 1 of current has a list as its sku"),
        ([{"sku": (1, [2])}], {}, "row 1 of current has a tuple as its sku"),
        (["A"], {}, "row 1 of current is not a record"),
        (NEW, {"only_fields": ["prise"]}, "only_fields names prise"),
        (NEW, {"key": []}, "no key"),
    ],
)
def test_records_that_cannot_be_compared_are_named(current, options, message):
    with pytest.raises(RecordError, match=message):
        diff(OLD, current, **{"key": "sku"} | options)


tables = st.dictionaries(st.integers(0, 5) | st.sampled_from("abc"), st.integers(0, 2))


@given(tables, tables, st.randoms())
def test_order_never_matters(old, new, random):
    lists = [[{"id": key, "value": value} for key, value in table.items()] for table in (old, new)]
    result = diff(*lists, key="id")
    assert result == diff(*(random.sample(records, len(records)) for records in lists), key="id")
    assert result.unchanged == len(old.items() & new.items())


def test_importing_diff_loads_no_crawler():
    code = "import sys, json; from tracker import diff; print(json.dumps(list(sys.modules)))"
    loaded = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    assert {"httpx", "lxml", "click", "yaml", "tracker.fetch", "tracker.crawl"}.isdisjoint(loaded)


def test_only_a_removal_waits_for_a_second_reading():
    findings = compare(*({record["sku"]: record for record in side} for side in (OLD[:2], [NEW[0], NEW[2]]))).findings
    assert [(found.type, found.summary, found.urgent) for found in findings] == [
        ("record_added", "added D", True),
        ("record_changed", "changed A: price from 10 to 12, seen from 1 to 2", True),
        ("record_removed", "removed B", False),
    ]


@pytest.mark.parametrize(
    ("old", "new", "changes"), [("10.50", "10.5", 0), ("4.0", 4, 0), ("", None, 0), ("007", "7", 1), ("0", "", 1)]
)
def test_a_file_saved_again_is_no_news(old, new, changes):
    assert len(compare({"A": {"x": old}}, {"A": {"x": new}}).findings) == changes


def test_a_list_that_is_suddenly_empty_is_doubted():
    assert compare({"A": OLD[0]}, {}).doubt == "the list is empty, and it had 1 record"


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        *(("1299.50", new, True) for new in (1299.5, "1,299.50", "1299,5", "1.299,50", "1\xa0299,50", "1.2995E+03")),
        *(("2027-03-04", new, True) for new in ("04/03/2027", "3/4/2027", "04.03.2027", "2027/03/04")),
        *(("2027-03-04", new, True) for new in ("4 Mar 2027", "March 4th, 2027", "4-Mar-27", "4. März 2027", "3/4/27")),
        *(("2027-03-04", new, True) for new in ("Thu, 04 Mar 2027", "2027-03-04 00:00:00", "4 de marzo de 2027")),
        *(("04/03/2027", new, True) for new in ("4.3.2027", "4 Mar 2027")),
        ("13/03/2027", "03/13/2027", True),
        ("2027-03-04T15:30:00Z", "3/4/2027 3:30 PM", True),
        ("2027-03-04T15:30:00Z", "3/4/2027 3:30 AM", False),
        ("2027-03-04T15:30:00Z", "2027-03-04", False),
        ("2027-03-04", "3 Apr 2027", False),
        ("2027-03-04", "Until 4 Mar 2027", False),
        *(("1299.5", new, True) for new in ("$1,299.50", "1.299,50\xa0€", "１２９９．５")),
        ("$1200", "$1,200.00", True),
        ("$5", "€5", False),
        ("2027-03-04", "46450", True),
        ("2027-03-04", "46451", False),
        (True, "TRUE", True),
        ("true", "FALSE", False),
        ("1.2.10", "2.1.10", False),
        ("Mill, caf\xe9", " Mill,\xa0cafe\u0301", True),
        ("1200", "1,200", True),
        ("1200", "1.200", False),
        ("1,2", "12", False),
        ("007", "7", False),
        ("2027-03-04", "2027-04-03", False),
        ("03/04/2027", "04/03/2027", False),
        ("2027-03-04", "05/03/2027", False),
        ("0", "", False),
        ("Pan", "pan", False),
    ],
)
def test_a_value_that_is_only_written_in_another_way_is_no_news(old, new, same):
    assert bool(compare({"a": {"x": old}}, {"a": {"x": new}}).findings) != same


def news(*texts):
    old, new = (rules.read("records", Page(text.encode()), Options(key=("sku",))) for text in texts)
    assert not (old.refusal or new.refusal)
    sides = Sides.between(Version(old.content, None), Version(new.content, None), KINDS["records"].policy)
    return [finding.summary for finding in compare_sides("records", sides).findings]


SHEET = "sku,price,since\nA,1200,2027-03-04\nB,5,2027-03-05"


@pytest.mark.parametrize(
    "saved",
    [
        SHEET + "\nTotal,1205,",
        SHEET + "\n,,Total",
        SHEET + "\nGrand total,1205,\n\nExported on 2 March 2027",
        SHEET.replace("\nB", "\nSubtotal,1200,\nB") + "\nSubtotal,5,\nGrand total:,1205,2 days",
        SHEET.replace("2027-03-04", "4 Mar 2027"),
        SHEET.replace(",", ";").replace("1200", "1.200") + "\nSumme;1.205;",
        SHEET.replace(",", "\t").replace("1200", "1.200"),
    ],
)
def test_a_spreadsheet_saved_again_is_no_news(saved):
    assert news(SHEET, saved) == news(saved, SHEET) == []


@pytest.mark.parametrize(
    ("saved", "told"),
    [
        (SHEET.replace("1200", "1.200"), "changed A: price from 1200 to 1.200"),
        (SHEET.replace(",", ";").replace("1200", "1.300"), "changed A: price from 1200 to 1.300"),
        ("sku;price;since\nA;1.200;soon\nB;5;2027-03-05", "changed A: since from 2027-03-04 to soon"),
        (SHEET + "\nTotal,55,2027-03-06", "added Total"),
        (SHEET + "\nC,,", "added C"),
        (SHEET + "\nBig red mug,7,", "added Big red mug"),
    ],
)
def test_what_only_looks_like_another_way_of_saving_is_told(saved, told):
    assert news(SHEET, saved) == [told]


@pytest.mark.parametrize(
    ("edit", "rows", "doubted"),
    [
        (None, 38, True),
        (None, 19, False),
        *(({"stock": none}, 40, True) for none in (0, "0", "", None, False, "Out of stock")),
        ({"stock": 0}, 19, False),
        ({"stock": 3}, 40, False),
        ({"note": ""}, 40, False),
    ],
)
def test_most_records_gone_or_emptied_are_doubted(edit, rows, doubted):
    old = {str(n): {"stock": 7, "note": "0"} for n in range(40)}
    new = {key: row | edit if int(key) < rows else row for key, row in old.items() if edit or int(key) >= rows}
    assert bool(compare(old, new).doubt) == doubted


def test_ids_that_gain_or_lose_a_decimal_place_are_the_same_records():
    assert news("sku,n\n7,1\n8,2", "sku,n\n7.0,1\n8.0,3") == ["changed 8.0: n from 2 to 3"]
    assert news("sku,n\n7.0,1", "sku,n\n7,1") == []
