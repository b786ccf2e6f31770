"""`verify` holds a quote to its evidence, and to nothing that a later version may read differently."""

import json
from pathlib import Path

import pytest

from tests.archive.test_verify import FAULTS, damage, forge, stored
from tests.command import rows, tracker
from tracker.model.quotes import Excerpt
from tracker.page import lines, tree
from tracker.quote.witness import Words, row_has

PAGE = """<style>.a{width:99px}</style><h3>P<b>ro</b></h3><p><i class=fa-dollar></i><b>12</b><sup>50</sup> /mo</p>
<li>20 projects<span role=tooltip>Each a board</span> a month<li>We do not sell R&amp;D data. <p>$1.50"""


@pytest.mark.parametrize("line", ["Pro", "$12.50 /mo", "20 projects a month", "… not sell R&D data.", "\t$1.50"])
def test_a_line_is_known_however_the_markup_cuts_it_up(line):
    assert Words(PAGE).has(Excerpt((line,)))


@pytest.mark.parametrize("line", ["$99", "$1", "$150", "$13.50 /mo", "2 projects", "We do sell R&D data.", "Plus"])
def test_other_words_and_numbers_are_not(line):
    assert not Words(PAGE).has(Excerpt(("Pro", line)))


@pytest.mark.parametrize(("at", "known"), [(0, False), (1, True), (2, False)])
def test_a_value_must_be_in_its_own_row(at, known):
    assert row_has(("a,12.00", "b,15.00"), Excerpt(("price: \t15.00",), at)) is known


def test_a_run_that_misquotes_its_evidence_is_named(market):
    market.crawl(40, 45)
    [opened] = json.loads(stored("runs")[1].read_bytes())["events"]
    opened["change"]["quote"]["after"]["lines"][1] = "\t$49\t per month"
    head = rows("verify")[0]["heads"]
    path = forge({"time": "2027-03-09T00:00:00Z", "command": "crawl", "parents": head, "events": [opened]})
    assert f"{path} is forged: the change {opened['change']['id']} quotes words" in damage()


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_in_a_stored_text_is_named(market, fault):
    market.crawl(40, 45)
    fault(path := stored("texts")[0])
    assert path.name in damage()


def test_an_untouched_archive_verifies_whatever_becomes_of_the_page_model(market, monkeypatch):
    market.crawl(40, 45)
    assert list(Path("data/texts").rglob("*.gz"))
    monkeypatch.delattr(lines.Walk, "__init__")
    monkeypatch.delattr(tree, "etree")
    tracker("verify")
