import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.extract.table import NoHeaderError, read_table
from tracker.model.reading import UnreadableError

CLEAN = 'id,title\n1,"Mill, café"\n2,Pan\n'


def cells(data, needs=("id",), **options):
    return [row.cells for row in read_table(data if isinstance(data, bytes) else data.encode(), needs, **options)]


SAVED = {
    "clean": CLEAN,
    "semicolons": "id;title\n1;Mill, café\n2;Pan\n",
    "tabs": "id\ttitle\n1\tMill, café\n2\tPan",
    "pipes": "id|title\n1|Mill, café\n2|Pan",
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "sep line": "sep=,\n" + CLEAN,
    "title rows": "Stock list; March\nBy id, then by title\n\n" + CLEAN,
    "a title that is a column's name": "ID,,\n" + CLEAN,
    "copied from Markdown": f"```csv\n{CLEAN}```\n",
    "empty rows": 'id,title\n\n1,"Mill, café"\n,\n2,Pan\n , \n',
    "header case and spaces": ' ID , Title\n1, "Mill, café"\n2 ,Pan \n',
    "unnamed columns": ',id,title,\n0,1,"Mill, café",\n1,2,Pan,,\n',
    "repeated header": 'id,title\n1,"Mill, café"\nid,title\n2,Pan\n',
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_reads_like_a_clean_one(data):
    assert cells(data) == [{"id": "1", "title": "Mill, café"}, {"id": "2", "title": "Pan"}]


def test_rows_carry_the_line_on_which_they_start():
    rows = read_table(b'Title\nid,title\n1,"two\nlines"\n\n2,Pan\n', ["id"])
    assert [(row.line, row.cells["title"]) for row in rows] == [(3, "two\nlines"), (6, "Pan")]


@pytest.mark.parametrize("later", ["Pan", '12" pan'])
def test_an_unclosed_quote_swallows_no_later_row(later):
    rows = read_table(f'id\ttitle\n1\t"Mill\n2\t{later}\n3\t"Big" pot\n'.encode(), ["id"])
    assert [(row.line, row.cells["title"]) for row in rows] == [(2, '"Mill'), (3, later), (4, '"Big" pot')]


def test_a_single_column_may_hold_commas():
    assert cells("url\nhttps://a.example/?x=1,2\n", ["url"]) == [{"url": "https://a.example/?x=1,2"}]


def test_short_rows_are_filled_and_repeated_columns_numbered():
    assert cells("id,tag,tag\n1,a\n") == [{"id": "1", "tag": "a", "tag (2)": ""}]


def test_the_caller_names_the_columns_and_the_declared_encoding():
    assert cells("g:id\né\n".encode("cp1252"), name=lambda cell: cell[2:], encoding="cp1252") == [{"id": "é"}]


@pytest.mark.parametrize(
    ("data", "error", "message"),
    [
        ("", NoHeaderError, "empty"),
        ("sku;title\n1;Pan\n", NoHeaderError, "column named id; line 1 has: sku, title"),
        ("id,ID\n1,2\n", UnreadableError, "two columns for id"),
        ("id,title\n1,Mill, café\n", UnreadableError, "line 2 has 3 cells"),
        (CLEAN.encode("cp1252"), UnreadableError, "line 2 is not UTF-8"),
        (CLEAN.encode("utf-16")[:-1], UnreadableError, "not UTF-16"),
    ],
)
def test_a_file_that_cannot_be_read_names_the_cause(data, error, message):
    with pytest.raises(error, match=message):
        cells(data)


def test_a_caller_may_skip_rows_that_do_not_fit():
    faults = []
    assert cells("id,title\n1,a,b\n2,Pan\n", skip=faults.append) == [{"id": "2", "title": "Pan"}]
    assert [fault[:6] for fault in faults] == ["line 2"]


@given(st.lists(st.text('ab ,;"\t\né|').map(str.strip), max_size=5), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_is_read_back(titles, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "title"), *enumerate(titles)])
    assert [row["title"] for row in cells(text.getvalue())] == titles


def test_quotes_that_each_line_leaves_open_cost_linear_time():
    assert len(cells("id,title\n" + '5","b\n' * 30_000)) == 30_000


@pytest.mark.parametrize("start", [b"PK\x03\x04\x14\x00", b"\xd0\xcf\x11\xe0\xa1\xb1"])
def test_a_workbook_is_named_as_one(start):
    with pytest.raises(UnreadableError, match="save the sheet as CSV"):
        cells(start)
