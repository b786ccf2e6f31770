"""Pages that differ with every request are read only when they may say something new."""

from itertools import count

import pytest

from tests.market import pricing
from tracker import rules
from tracker.crawl import pool

REQUESTS = count()


def stamped(pro):
    return lambda handler: pricing(pro, extra=f"<script>request = {next(REQUESTS)}</script>")


@pytest.fixture
def read(monkeypatch):
    """The readings that came whole from the workers."""
    readings, ask = [], pool.ask

    def noted(*arguments):
        reading = ask(*arguments)
        readings.extend([reading] if reading.snapshot else [])
        return reading

    monkeypatch.setattr(pool, "ask", noted)
    return readings


def test_only_a_new_price_is_read(market, read):
    [first], [second] = market.crawl(stamped(40), stamped(40)), market.crawl(stamped(40))
    assert len(read) == 1 and second["outcome"] == "read" and second["body"] != first["body"]
    [risen] = market.crawl(stamped(45), stamped(45))
    assert risen["fetches"] == 4 and len(read) == 3  # the new page, and the old evidence again
    assert market.story() == [("price_increased", "confirmed", "40", "45", 3)]
    market.check()


def test_new_rules_or_settings_read_the_same_markup_again(market, read, monkeypatch):
    market.crawl(stamped(40), stamped(40))
    monkeypatch.setattr(rules, "code_version", lambda: "later")
    market.crawl(stamped(40))
    assert len(read) == 3  # the page and the old evidence
    market.watch(currency="CAD")
    market.crawl(stamped(40))
    assert b"CAD" in read[-1].data
