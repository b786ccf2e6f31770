"""A finding is published only where the pages' own text bears it out, and no price in that text moves unseen.

| module      | does                                                                 |
|-------------|----------------------------------------------------------------------|
| `align`     | pairs the price lines of two pages                                   |
| `claims`    | holds the findings about prices that the lines do not bear out       |
| `unread`    | finds the lines that moved with no finding, and notices of new prices|
| `names`     | says what the lines alone would call a price that moved              |
| `explained` | knows which of those the readers have dealt with                     |
| `words`     | checks claims that something came or went, with `page_text`          |
| `offers`    | applies `claims` and `unread` to a product page                      |
| `context`   | tells the work of another region, tax or billing side from news      |
| `elsewhere` | keeps what a source showed in another context apart                  |
"""

from msgspec.structs import replace

from tracker.detect.check.claims import PlanClaims
from tracker.detect.check.unread import unread_moves
from tracker.model.findings import Comparison, Sides


def check_prices(comparison: Comparison, sides: Sides) -> Comparison:
    unread, settled = unread_moves(comparison, sides) if sides.old.context and sides.new.context else ([], [])
    checked = PlanClaims(comparison, sides).checked()
    holds = tuple(hold for hold in checked.holds if hold.fact.value not in settled)
    return replace(checked, findings=(*checked.findings, *unread), holds=holds)
