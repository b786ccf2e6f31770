"""Amounts that stand with a band of seats, such as "251–1,000 seats: $10" → the plans' volume tiers."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from tracker.extract.plans.comparison import Row
from tracker.extract.plans.terms import billing_in, period_in
from tracker.model.items import Items, Plan, SeatTier
from tracker.model.money import Price
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import OLD
from tracker.page.model import PageModel
from tracker.page.money import Money

LONGEST_TIER = 160
SIGN_OF_BAND = re.compile(r"\d ?(?:[-–—~〜+]|to |bis |à )|[a-z>] ?\d")


class Band(NamedTuple):
    """`least` is None in "up to 10 seats". `context` holds all the words that go with the amount."""

    least: int | None
    most: int | None
    money: Money
    context: str
    line: Line


def tiers_on(
    page: PageModel, plans: Items, cards: dict[str, list[Line]], named: dict[Line, str], rows: list[Row]
) -> dict[str, dict[SeatTier, Line]]:
    """Return each plan's tiers, with their lines. `cards` holds each plan's lines, and `named` those that name one."""
    owners = _owners(cards, rows)
    bands: dict[str, list[Band]] = {}
    for line in page.money:
        key, label = owners.get(line, ("", ""))
        if len(line.text) <= LONGEST_TIER and not line.marks & OLD and (found := _bands(page, line, label)):
            bands.setdefault(key or _plan_over(page, line, plans, named), []).extend(found)
    return {key: dict(_tiers(plans[key], found)) for key, found in bands.items() if key}


def _owners(cards: dict[str, list[Line]], rows: list[Row]) -> dict[Line, tuple[str, str]]:
    """Return the plan in whose card or column each line stands, and the label of its row."""
    in_cards = {line: (key, "") for key, lines in cards.items() for line in lines}
    return in_cards | {line: (key, row.label.folded) for row in rows for key, own in row.lines.items() for line in own}


def _bands(page: PageModel, line: Line, label: str) -> list[Band]:
    """The band stands on the amount's own line, in the heads of its table, or on the one line beside it."""
    monies, box = page.money[line], line.box.parent
    edges = [0, *(edge for money in monies for edge in (money.start, money.end)), len(line.text)]
    gaps = [line.lower[edges[n] : edges[n + 1]] for n in range(0, len(edges), 2)]
    pair = page.lines_of(box) if box and box.end - box.start <= 3 else []
    beside = [other.folded for other in pair if other not in page.money]
    texts = [" ¤ ".join(gaps), label, *_heads(page, line), *beside]
    if not any(map(SIGN_OF_BAND.search, texts)) or not words.SEAT.within(context := " | ".join(texts)):
        return []
    spans = next(filter(None, map(_spans, texts)), [])
    spans *= len(monies) if len(spans) == 1 else 1
    terms = (f"{after} | {context}" for after in gaps[1:])
    return [Band(*span, money, said, line) for span, money, said in zip(spans, monies, terms, strict=False)]


def _heads(page: PageModel, line: Line) -> list[str]:
    """Return the heads of a cell's row and column, and the corner that may say "Seats"."""
    cell = page.cell_of(line) if line.box.element.tag in ("td", "div", "span", "p") else None
    heads = (
        (*cell.row_heads, *cell.column_heads, *(top for head in cell.row_heads for top in head.column_heads))
        if cell
        else ()
    )
    return [head.text.lower() for head in heads if not any(map(page.money_on, head.lines))]


def _spans(text: str) -> list[tuple[int | None, int | None]]:
    spans: list[tuple[int | None, int | None]] = []
    for found in words.SEAT_BAND.pattern.finditer(text):
        first, *rest = (int(re.sub(r"\D", "", number)) for number in re.findall(r"\d+(?:[.,]\d{3})*", found[0]))
        if rest:
            spans.append((first, rest[0]))
        elif words.UP_TO.opens(found[0]):
            spans.append((None, first))
        else:
            spans.append((first + words.OVER.opens(found[0]), None))
    return spans


def _plan_over(page: PageModel, line: Line, plans: Items, named: dict[Line, str]) -> str:
    """Return the plan that heads an amount's row or column, or that a title names; else the only one by the seat."""
    cell, table = page.cell_of(line), page.table_of(line.element)
    heads = [head.lines[0] for head in (*cell.row_heads, *cell.column_heads, cell.section) if head] if cell else []
    for title in (*heads, *(table.caption if table else ()), *page.headings_over(line)[-1:]):
        keys = [key for key, plan in plans.items() if re.search(rf"\b{re.escape(plan.name)}\b", title.text)]
        if title in named or len(keys) == 1:
            return named.get(title) or keys[0]
    per_seat = [key for key, plan in plans.items() if plan.per_seat]
    return per_seat[0] if len(per_seat) == 1 else ""


def _tiers(plan: Plan, bands: list[Band]) -> Iterable[tuple[SeatTier, Line]]:
    """One band alone is a tier only as a lower price for larger teams."""
    context = " ".join(band.context for band in bands)
    each = plan.per_seat or words.PER_SEAT.within(context)
    covers: Literal["all", "band", "team"] = "band" if words.GRADUATED.within(context) else "all"
    tiers: dict[str, tuple[SeatTier, Line]] = {}
    for band in bands:
        tier = SeatTier(*_closed(band, bands), _price(plan, band), covers if each else "team")
        tiers.setdefault(tier.key, (tier, band.line))
    several = len({(tier.least, tier.most) for tier, _ in tiers.values()}) > 1
    return tiers.values() if several or _is_discount(tier, plan) else ()


def _closed(band: Band, bands: list[Band]) -> tuple[int, int | None]:
    """Return the least and most seats, where a band leaves one of them to its neighbours."""
    below = (other.most + 1 for other in bands if other.most and band.most and other.most < band.most)
    least = band.least or max(below, default=1)
    return least, band.most or min(
        (other.least - 1 for other in bands if other.least and other.least > least), default=None
    )


def _is_discount(tier: SeatTier, plan: Plan) -> bool:
    return tier.covers == "all" and tier.least > 1 and tier.price.amount < min(plan.amounts - {0}, default=0)


def _price(plan: Plan, band: Band) -> Price:
    """A tier that does not state its terms has those of the plan's only price."""
    per, billed = period_in(band.context), billing_in(band.context.partition("|")[0]) or billing_in(band.context)
    if len(own := [price for price in plan.prices if price.role == "list"]) == 1 and per in (None, own[0].per):
        per, billed = own[0].per, billed or own[0].billed
    return Price(band.money.amount, band.money.currency, per, "annually" if per == "year" else billed)
