"""Labels, instalments, promises and notices about a part: each page is read rightly, and its real move is reported."""

import re
from decimal import Decimal
from pathlib import Path

import pytest

from tests.shop import changes, offer, offers, product, read
from tracker.extract.offers.weights import TABLE

ROWS = [row.split(" | ") for row in Path(__file__).with_name("buy_boxes.txt").read_text("utf-8").splitlines()[3:]]
CASES = {name: rest for name, *rest in ROWS}
STATES = {"in": "in_stock", "out": "out_of_stock", "-": None}
MISREAD = ("a currency whose code is unknown", "two labels in unknown words")
DOUBTED = ("a dearer amount past the button", "price after description heading")
KNOWN = [pytest.param(name, marks=pytest.mark.xfail(strict=True)) if name in MISREAD else name for name in CASES]


def whole(body):
    title = re.search("<h1>(.*?)</h1>", body)[1]
    body = re.sub(
        r"LD\((.*?),(.*?),(.*?)\)", lambda ld: product(offer(ld[1], ld[3], priceCurrency=ld[2]), name=title), body
    )
    return re.sub("^(<html[^>]*>)?", rf"\1<meta charset=utf-8><title>{title}</title>", body)


@pytest.mark.parametrize("name", KNOWN)
def test_price_and_stock(name):
    price, stock, body = CASES[name]
    found = offers(whole(body))["offer"]
    assert (found.price, found.availability) == (Decimal(price), STATES[stock])
    assert bool(found.doubts) == (name in DOUBTED)


@pytest.mark.parametrize("name", [name for name in CASES if CASES[name][1] != "out" and name not in MISREAD + DOUBTED])
def test_a_real_move_on_the_same_page_is_reported(name):
    price, _, body = CASES[name]
    first, *rest = price.partition(".")[0]
    digits = "".join(f"[., ]?{digit}" for digit in rest)
    moved = re.sub(rf"(?<![\dh.,]){first}(?={digits}(?!\d))", str(int(first) + 1), body)
    assert changes(whole(body), whole(moved)) == ["price_increased"]


def test_the_explanation_names_the_evidence_for_and_against():
    said = "\n".join(read(whole(CASES["estimated value"][2] + "<p>Sold out in navy</p>")).explanation)
    assert re.search(r"\$341.50 in .* as the price \+.*marked as a price", said)
    assert re.search(r"\$389 in .* as the price -.*called something else", said)
    assert re.search(r"“Sold out in navy” as its own notice -.*about one seller, size or way of delivery", said)
    assert "in_stock as its stock +1.8 (a live button +1.8)" in said


def test_the_table_and_the_reader_name_the_same_evidence(monkeypatch):
    """A misspelt feature would otherwise weigh nothing, in silence."""
    asked, score = {question: {"base"} for question in TABLE.tables}, TABLE.score

    def noting(question, features):
        asked[question].update(features)
        return score(question, features)

    monkeypatch.setattr(TABLE, "score", noting)
    for _, _, body in CASES.values():
        read(whole(body))
    assert asked == {question: set(weights) for question, weights in TABLE.tables.items()}
