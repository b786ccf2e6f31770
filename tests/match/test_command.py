import sys

import pytest

from tests.command import rows, tracker

OURS = "id,title,price,gtin\n1,Orla Küche Mixer SM-4500,1299.50,\n2,Kettle,20,036000291452\n3,Garden Hose,9,\n"
THEIRS = "id,title,price,gtin\nx,Orla SM4500 Küche Mixer,1250,\ny,Wasserkocher,21,0036000291452\n"


@pytest.fixture
def files(folder):
    def write(ours=OURS, encoding="utf-8"):
        (folder / "a.csv").write_bytes(ours.encode(encoding))
        (folder / "b.csv").write_text(THEIRS, "utf-8")
        return "match", "a.csv", "b.csv"

    return write


def test_two_catalogues_are_matched(files):
    found = [(row["a"], row["b"], row["status"], row["by"]) for row in rows(*files())]
    assert found == [("1", "x", "matched", "title"), ("2", "y", "matched", "gtin")]
    assert "Wasserkocher" in tracker(*files()).stdout


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (OURS.replace(",", ";").replace("1299.50", "1.299,50 €"), "utf-8-sig"),
        (OURS.replace(",", "\t").replace("\n", "\r\n"), "utf-16"),
        ("Our products\n\n" + OURS.replace("id,title,price,gtin", "ID,Product Name,Price,EAN") + ",,,\n", "utf-8"),
        (OURS.replace("036000291452", "36000291452"), "utf-8"),
    ],
)
def test_a_catalogue_as_a_spreadsheet_saves_it_reads_the_same(files, text, encoding):
    clean = rows(*files())
    assert rows(*files(text, encoding)) == clean


def test_bad_rows_are_named_and_counted(files):
    errors = tracker(*files(OURS + "4,,5,\n1,Again,5,\n5,Lamp,ask,4.00638E+12\n6,Big, red lamp,5,7\n")).stderr
    for fault in ("5 has no title", "6 repeats the id '1'", "'ask' is not a price", "rounded", "8 has 5", "5 faults"):
        assert fault in errors


def test_a_missing_column_is_named(files):
    assert "a.csv: no header row has a column named title" in tracker(*files("id,label\n1,x\n"), status=2).stderr


def test_an_empty_catalogue_matches_nothing(files):
    assert rows(*files("id,title\n")) == []


def test_without_the_extra_identifiers_still_match_and_the_extra_is_named(files, monkeypatch):
    monkeypatch.setitem(sys.modules, "sparse_dot_topn", None)
    assert [row["by"] for row in rows(*files())] == ["gtin"]
    assert "[match]" in tracker(*files()).stderr
