import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.extract.records import read
from tracker.model.reading import Options, Page
from tracker.model.value import digest

A, B = '{"sku": "A", "name": "Café"}', '{"sku": "B", "name": "Pan"}'


def reading(body, key=("sku",), **options):
    return read(Page(body if isinstance(body, bytes) else body.encode()), Options(key=key, **options))


FORMS = {
    "list": f"[{A},\n{B}]",
    "lines": f"{B}\r\n\r\n{A}\r\n",
    "wrapped": f'{{"errors": [], "data": {{"tags": [{{"id": 1}}], "products": [{A}, {B}]}}}}',
    "byte order mark": f"[{A},{B}]".encode("utf-8-sig"),
    "utf-16": f"[{A},{B}]".encode("utf-16"),
    "csv": "[Export]\nSKU;Name\nA;Café\nB;Pan\n",
}


@pytest.mark.parametrize("body", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_records(body):
    assert reading(body).items == {"A": {"sku": "A", "name": "Café"}, "B": {"sku": "B", "name": "Pan"}}


def test_one_line_is_one_record_and_an_empty_list_is_none():
    assert [list(reading(body).items) for body in (A, "[]", '{"items": []}', "sku,name\n")] == [["A"], [], [], []]


def test_the_spelling_of_a_number_does_not_reach_the_hash():
    spellings = ('{"sku": 1, "x": 5, "y": null}', '{"y": NaN, "x": 5.00, "sku": 1.0}')
    assert len({digest(reading(body).items) for body in spellings}) == 1


@pytest.mark.parametrize("options", [{"ignore_fields": ("Seen",)}, {"only_fields": ("Price",)}])
def test_fields_that_are_not_compared_are_not_stored(options):
    assert reading("SKU,Price,Seen\nA,5,today", ("SKU",), **options).items == {"A": {"sku": "A", "price": "5"}}


@pytest.mark.parametrize(
    "body",
    [*FORMS.values(), "sku,name\n", "[]", "sku;name;n\nA;x;1.200\nTotal;;1.200", 'sku\tname\tn\na,b\tx\t"1\n""2"""'],
)
@pytest.mark.parametrize("options", [{"ignore_fields": ("name",)}, {"only_fields": ("sku",)}])
def test_evidence_without_some_fields_reads_the_same_again(body, options):
    first = reading(body, **options)
    again = read(first.evidence, Options(key=("sku",), **options))
    assert (again.refusal, again.content) == (None, first.content) and b"name" not in first.evidence.body


@given(*[st.tuples(st.sets(st.sampled_from("abc")), st.sets(st.sampled_from("abc")))] * 2)
def test_under_other_settings_evidence_is_refused_or_reads_as_the_file_does(then, now):
    page = Page(b"id,a,b,c,d\n1,2,3,4,5")
    then, now = (
        Options(key=("id",), ignore_fields=tuple(ignore), only_fields=tuple(only)) for ignore, only in (then, now)
    )
    first, expected = read(page, then), read(page, now).items
    again = read(first.evidence or page, now)
    assert again.items == expected or (
        again.refusal and not {*expected["1"], *now.only_fields} <= first.items["1"].keys()
    )


@pytest.mark.parametrize("body", ["A,5,77.77\nB,6,77.77", '[["A", 5, 77.77]]'])
def test_a_refusal_quotes_no_row_that_may_hold_an_ignored_field(body):
    assert "77.77" in reading(body).refusal and "77.77" not in reading(body, ignore_fields=("cost",)).refusal


def test_keys_of_several_fields_never_collide():
    items = reading("a,b\nx,y\nx / y,z\nx,y / z\nx /,y\nx,/ y", ("a", "b")).items
    assert len(items) == 5
    assert "x / y" in items


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (f"[{A},{B},{A}]", "record 3 has the same key as record 1"),
        (f"{A}\n\n{A}", "line 3 has the same key as line 1"),
        ("Title\nsku,name\nA,x\n,y", "line 4 has no sku"),
        ('[{"sku": 7}, {"sku": "7"}]', "record 2 has the same key as record 1"),
        ("[1, 2]", "record 1 is not a record"),
        (f'{A}\n{{"sku": ', "not valid JSON at line 2"),
        (f"// exported today\n[{A}]", "not valid JSON at line 1"),
        ('{"error": "try later"}', "no list of records with sku"),
        (f'{{"new": [{A}], "old": [{B}]}}', "several places (new, old)"),
        ("<!doctype html><title>Sign in</title>", "web page"),
        (r'[{"sku": "\ud83d"}]', "surrogate"),
        ("", "empty"),
    ],
)
def test_a_refusal_names_the_row_or_the_cause(body, reason):
    assert reason in reading(body).refusal


@pytest.mark.parametrize(
    ("value", "cause"), [("[" * 500 + "]" * 500, "nested"), ("[" * 100_000, "nested"), ("9" * 5000, "digits")], ids=len
)
def test_json_past_a_limit_is_refused_with_the_cause(value, cause):
    assert cause in read(Page(b'[{"id": 1, "x": %s}]' % value.encode()), Options(key=("id",))).refusal


@given(st.sampled_from([b"", b"id,a\n", b'[{"id": ']), st.text('id1,;"{}[]:\\ \t\r\né').map(str.encode) | st.binary())
def test_any_bytes_give_records_or_a_cause(start, rest):
    result = read(Page(start + rest), Options(key=("id",)))
    assert result.refusal if result.refusal else all("id" in row for row in result.items.values())
