"""The main product's stock state, chosen by its markup, the page's notices and its buy button."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tracker.extract.offers import visible
from tracker.extract.offers.amounts import Shown
from tracker.extract.offers.layout import Layout
from tracker.extract.offers.notices import NOT_ITS_OWN, SOLD_OUT_NAME, Notice, notices
from tracker.extract.offers.visible import BESIDE, UNSHOWN
from tracker.extract.offers.weights import TABLE
from tracker.extract.weights import NARROW, Features
from tracker.model.items import Availability
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import called

EXPLAINED = 3  # notices
IN: Availability = "in_stock"
OUT: Availability = "out_of_stock"
PICKER_NAME = re.compile(r"size|colou?r|variant|variation|option|attribute")


class Stock(NamedTuple):
    """`said` is what the page's words alone say."""

    state: Availability | None
    said: Availability | None
    doubt: str | None
    explanation: list[str]


def choose(
    layout: Layout,
    buttons: list[Line],
    shown: list[Shown],
    price: Shown | None,
    declared: Availability | None,
    *,
    lone: bool,
) -> Stock:
    """`lone` says that the markup has just one offer."""
    buyable = visible.can_buy(buttons)
    found = list(notices(layout, price.line if price else None, shown, buyable=buyable))
    own = [notice for notice in found if notice.score > 0]
    said = own[0].state if own else None
    one_variant = declared == OUT and lone and buyable and not own and _has_picker(layout, buttons[0])
    states = {
        state: _by_notices(state, own)
        | _by_button(layout, state, own, buyable=buyable)
        | {"declared": state == declared, "the markup is of one variant": one_variant}
        for state in filter(None, (IN, OUT, declared, said))
    }
    scores = {state: TABLE.score("stock", features) for state, features in states.items()}
    best = max(scores, key=scores.__getitem__)
    explanation = list(_explained(found, states))
    return (
        Stock(best, said, _doubt(best, scores), explanation)
        if scores[best] > 0
        else Stock(None, said, None, explanation)
    )


def _by_notices(state: Availability, own: list[Notice]) -> Features:
    if not own:
        return {}
    nearest = own[0]
    beside = {each.state for each in own if abs(each.line.index - nearest.line.index) <= BESIDE} - {nearest.state}
    return {
        "the nearest notice": state == nearest.state,
        "a notice beside that": state in beside,
        "only promised": state == IN and nearest.state is None,
    }


def _by_button(layout: Layout, state: Availability, own: list[Notice], *, buyable: bool) -> Features:
    if buyable or state != OUT:
        return {"a live button": buyable and state != OUT}
    return {
        "a notice, and nothing to buy": bool(own) and own[0].state == OUT,
        "a promise, and nothing to buy": bool(own) and own[0].state is None,
        "a sign of selling out, and nothing to buy": not own and _hints_sold_out(layout),
    }


def _doubt(best: Availability, scores: dict[Availability, float]) -> str | None:
    """Only the choice between sold out and the other states is ever news."""
    rivals = (score for state, score in scores.items() if (state == OUT) != (best == OUT))
    if any(score > scores[best] - NARROW for score in rivals):
        return "it may be in stock" if best == OUT else "it may be out of stock"
    return None


def _explained(found: list[Notice], states: dict[Availability, Features]) -> Iterator[str]:
    for notice in found[:EXPLAINED]:
        yield f"“{notice.line.text[:60]}” as its own notice {TABLE.explain('notice', notice.features)}"
    for state, features in states.items():
        if any(features.values()):
            yield f"{state} as its stock {TABLE.explain('stock', features)}"


def _has_picker(layout: Layout, button: Line) -> bool:
    """Say whether the buyer must choose a size or a colour on the way from the title to the button."""
    if any(words.PICKER.opens(line.lower) for line in layout.lines[layout.origin : button.index]):
        return True
    menus = (menu for menu in layout.root.iter("select") if not layout.place(menu) & UNSHOWN)
    return any(PICKER_NAME.search(f"{called(menu)} {menu.get('name')}") and len(menu) > 1 for menu in menus)


def _hints_sold_out(layout: Layout) -> bool:
    """Say whether the page offers word of a restock, or names a notice as "sold out" in a language not known here."""
    return any(
        (words.RESTOCK_ALERT.within(line.lower) or SOLD_OUT_NAME.search(called(line.element)))
        and not layout.place(line.element) & NOT_ITS_OWN
        for line in layout.within(BESIDE)
    )
