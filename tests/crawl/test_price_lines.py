"""A price that the readers do not understand still cannot move unseen, and none is told twice."""

import pytest

from tests.command import rows, tracker
from tests.market import in_turn, pricing

UP, UNEXPLAINED = "price_increased", "unexplained_change"


def with_fee(fee, pro=40):
    """No reader takes this for a price."""
    sentence = (
        f"Should a cheque bounce, the bank and we together will ask ${fee} of whoever wrote it, as the law lets us."
    )
    return pricing(pro, extra=f"<h2>Questions</h2><p>{sentence}</p>")


def lone(price):
    """One plan is too few for the reader."""
    return f"<title>Pricing</title><h1>Pricing</h1><div><h2>Oak</h2><p>${price} per month</p><a href=/go>Buy</a></div>"


def yearly(pro):
    return pricing(pro).replace(f"${pro}</b> per month</p>", f"${pro}</b> per month</p><p>${12 * pro:g} a year</p>")


def test_a_line_that_moves_is_held_once_and_lapses_when_the_page_goes_back(market):
    market.crawl(with_fee(25), with_fee(35), with_fee(35), with_fee(35, pro=45), with_fee(35, pro=45))
    [held] = rows("review")
    assert (held["type"], "$25" in held["old"][0], "$35" in held["new"][0]) == (UNEXPLAINED, True, True)
    market.crawl(with_fee(25, pro=45))
    assert [entry[:2] for entry in market.story()] == [(UNEXPLAINED, "reverted"), (UP, "confirmed")]
    market.check()


@pytest.mark.parametrize("decision", [("approve",), ("reject", "--reason", "A slip.")])
def test_a_line_that_is_decided_does_not_come_back(market, decision):
    market.crawl(with_fee(25), with_fee(35))
    tracker("review", decision[0], rows("review")[0]["id"], *decision[1:], now=market.time(1))
    market.crawl(with_fee(35), with_fee(35, pro=45), with_fee(35, pro=45))
    assert (rows("review"), len(market.changes())) == ([], 2)
    market.check()


def test_a_notice_is_held_once_however_it_counts_down(market):
    pages = [pricing(extra=f"<p>Our prices rise by 15% for all renewals in {days} days.</p>") for days in (9, 9, 8, 7)]
    market.crawl(40, *pages)
    [held] = rows("review")
    assert "15%" in held["new"][0]
    assert len(market.changes()) == 1
    market.crawl(40)
    assert rows("review") == []


def test_lines_alone_tell_a_move_on_a_refused_page(market):
    assert market.crawl(lone(10), lone(12), lone(12), lone(12))[0]["outcome"] == "refused"
    assert market.story() == [(UP, "confirmed", "10", "12", 1)]
    assert market.changes()[0]["summary"] == "raised Oak from $10 to $12 a month, +20%"
    market.check()


def test_a_move_that_the_reader_misses_for_a_while_is_told_once(market):
    alone = lone(45).replace("Oak", "Pro")
    market.crawl(40, alone, alone)
    assert [change["type"] for change in rows("review")] == [UNEXPLAINED]
    market.crawl(45, 45)
    assert [entry[:4] for entry in market.story() if entry[1] != "reverted"] == [(UP, "confirmed", "40", "45")]
    market.check()


QUIET = {
    "a rise that reverts": [40, 45, 40, 40],
    "small moves": [40, 40.2, 40.3, 40],
    "a price test": [40, 46, 40, 46, 40, 46, 40],
    "a test within a run": [40, in_turn(pricing(46), pricing(40)), 46, 40],
    "a year's total": [yearly(40), yearly(45), yearly(40), yearly(50), yearly(50)],
    "a promotion that ends at once": [40, pricing().replace("<b>$40", "<s>$40</s> <b>$30"), 40],
    "a plan that is away for a run": [40, pricing(keep=3), 40],
    "usage rates that are not asked for": [
        pricing(extra=f"<p>Storage: ${rate} per GB</p>") for rate in (0.1, 0.2, 0.2)
    ],
    "a wall": [40, "<title>Just a moment...</title><p>Checking your browser. Pro is $45 per month.", 40],
}


@pytest.mark.parametrize("pages", QUIET.values(), ids=QUIET)
def test_what_raises_no_unexplained_change(market, pages):
    market.crawl(*pages)
    assert [change["summary"] for change in market.changes() if change["type"] == UNEXPLAINED] == []
    assert rows("review") == []


def support(price, *, as_card):
    """The same words are a plan in a card like the others, and an add-on in a box of their own."""
    box = f"<h3>Concierge</h3><p><b>${price}</b> per month</p>"
    if as_card:
        card = (
            f"<div class=card>{box}<ul><li>900 projects</li><li>Email support</li></ul><a href=/j>Get started</a></div>"
        )
        return pricing().replace("</section>", f"{card}</section>")
    return pricing(extra=f"<h2>Add-ons</h2><aside>{box}</aside>")


@pytest.mark.parametrize("was_card", [True, False])
def test_a_move_is_told_once_when_a_plan_comes_to_be_read_as_a_rate_or_the_reverse(market, was_card):
    moved = support(350, as_card=not was_card)
    market.crawl(support(300, as_card=was_card), moved, moved, *[support(350, as_card=was_card)] * 2)
    told = [c["summary"] for c in market.changes() if c["status"] == "confirmed"]
    assert told == ["raised Concierge from $300 to $350 a month, +16.7%"]
    market.check()
