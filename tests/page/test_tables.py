import pytest

from tests.page.reading import line, model, texts
from tracker.model.reading import UnreadableError

SPANS = """<table><caption>Models</caption>
<thead><tr><th rowspan=2>Model<th rowspan=2>Size<th colspan=2>Standard<th colspan=2>Batch
<tr><th>Input<th>Output<th>Input<th>Output</thead>
<tr><th colspan=6>Text
<tr><td rowspan=2>Elm<td>Small<td>$1<td>$2<td colspan=2>$3
<tr><td>Large<td>$4<td rowspan=0>$5<td>$6<td>$7
<tr><td colspan=6>Images
<tbody><tr><th>Oak<th>Any<td>$8<td>$9</table>"""
ARIA = """<div role=table><div role=rowgroup><div role=row><p role=columnheader>Item</p>
<div><p role=columnheader aria-colspan=2>Price</p></div></div></div>
<div role=row><p role=rowheader>Disk</p><p role=cell>$1</p><p role=cell>$2</p></div></div>"""


def table(*rows):
    return "<table>" + "".join("<tr><td>" + row.replace("|", "<td>") for row in rows) + "</table>"


def labels(body, text):
    """Return `section / row heads / column heads` for the cell that has a text."""
    page = model(body)
    cell = page.cell_of(line(page, text))
    groups = ([cell.section] if cell.section else [], cell.row_heads, cell.column_heads)
    return " / ".join(", ".join(head.text for head in heads) for heads in groups)


@pytest.mark.parametrize(
    ("body", "text", "expected"),
    [
        (SPANS, "$1", "Text / Elm, Small / Standard, Input"),
        (SPANS, "$3", "Text / Elm, Small / Batch, Input, Output"),
        (SPANS, "$4", "Text / Elm, Large / Standard, Input"),
        (SPANS, "$7", "Text / Elm, Large / Batch, Output"),
        (SPANS.replace(" rowspan=0", ""), "$9", "Images / Oak, Any / Standard, Output"),
        (SPANS, "Output", " /  / Standard"),
        (ARIA, "$2", " / Disk / Price"),
        (table("|Free|Pro", "Seats|1|5"), "5", " / Seats / Pro"),
        (table("Disk|$1", "Mail|$2"), "$2", " / Mail / "),
        (table("Item|Price", "<b>Storage</b>|", "Disk|$1", "Tape|", "Film|$2"), "$2", "Storage / Film / Price"),
        (table("|Free|Pro", "<b>SSO</b>||<svg></svg>", "Seats|1|5"), "5", " / Seats / Pro"),
        ("<table><tr><th>Brand<td>Alder<tr><th>Price<td>$5</table>", "$5", " / Price / "),
        ("<table><tr><td><th>Pro<br>$9<tr><td>Seats<td>5</table>", "5", " / Seats / Pro $9"),
        ("<table><tr><th>A<th>Hour<tr><td>B<td>$1<tr><th>C<th>Day<tr><td>D<td>$2</table>", "$2", " / D / Day"),
        ("<table><tr><td>Item<td colspan=2>Price<tr><td><td>EU<td>US<tr><td>A<td>$1<td>$2", "$2", " / A / Price, US"),
        (table("Item|Price", f"Disk|{table('Zone|Rate', 'EU|$1')}"), "$1", " / EU / Rate"),
        (
            f"<div><table><thead><tr><th>Item<th>Price</table></div>{table('Disk|$1')}",
            "$1",
            " / Disk / Price",
        ),
    ],
    ids=lambda value: value[-24:],
)
def test_a_cell_knows_its_heads(body, text, expected):
    assert labels(body, text) == expected


def test_a_table_has_its_caption_and_a_cell_in_each_place():
    page = model(f"<p>Above</p>{SPANS}")
    (found,) = page.tables
    assert texts(found.caption) == ["Models"]
    assert [row.role for row in found.rows[:5]] == ["head", "head", "section", "body", "body"]
    assert [cell.text for cell in found.rows[3].cells] == ["Elm", "Small", "$1", "$2", "$3", "$3"]
    assert page.cell_of(line(page, "Above")) is page.cell_of(line(page, "Models")) is None


def test_spans_cannot_make_a_table_without_bound():
    assert len(model("<table><tr><td colspan=99999999 rowspan=x>A").tables[0].rows[0].cells) == 100
    with pytest.raises(UnreadableError, match="cells"):
        assert model("<table><tr>" + "<td colspan=100 rowspan=0>A" * 100 + "<tr>" * 200).tables


def test_text_that_strays_into_a_row_is_in_no_cell():
    page = model("<table><tr><td>A<td rowspan=2>B<td rowspan=2>C<tr>$5</table>")
    assert page.cell_of(line(page, "$5")) is None
