"""Stage 4. Of all the cards on a page, choose those that are its plans."""

from tracker.extract.plans import words
from tracker.extract.plans.cards import Card, Sheet
from tracker.extract.plans.markup import HEADING

WEAKEST_ROW = 4.0
LOOK_BACK = 4  # lines above a row in which its heading may stand


def choose(sheet: Sheet, cards: list[Card]) -> list[Card]:
    """Return the best row of cards, with the cards elsewhere that repeat it or carry it on."""
    rows = [row for row in _rows(cards) if not _is_sideline(sheet, row)]
    if not rows:
        return []
    main = max(rows, key=lambda row: _strength(sheet, row))
    if max(card.score for card in main) < WEAKEST_ROW:
        return []
    chosen = [card for row in rows if row is main or _carries_on(row, main) for card in row]
    return chosen


def _rows(cards: list[Card]) -> list[list[Card]]:
    """Group the cards that stand side by side. A card on its own joins the next that is built like it."""
    rows: list[list[Card]] = []
    for card in cards:
        last = rows[-1][-1] if rows else None
        if last and (
            last.box.parent is card.box.parent
            or (last.name.style == card.name.style and card.box.start - last.box.end <= 1)
        ):
            rows[-1].append(card)
        else:
            rows.append([card])
    return rows


def _strength(sheet: Sheet, row: list[Card]) -> float:
    scores = sorted({card.name.key: card.score for card in row}.values(), reverse=True)[:4]
    mean = sum(scores) / len(scores)
    return mean + (0, 0, 2, 2.7, 3)[len(scores)] - 2 * row[0].box.start / len(sheet.lines)


def heading_above(sheet: Sheet, row: list[Card]) -> str:
    start = row[0].box.start
    above = sheet.lines[max(0, start - LOOK_BACK) : start]
    return next((line.text for line in reversed(above) if line.marks & HEADING), "")


def _is_sideline(sheet: Sheet, row: list[Card]) -> bool:
    if sum(card.name.planlike == 2 for card in row) >= 2 and row[0].box.start < len(sheet.lines) / 3:
        return False
    start = row[0].box.start
    above = sheet.lines[max(0, start - LOOK_BACK) : start]
    return any(
        (line.marks & HEADING or len(line.text) < 16) and words.SIDELINE.within(line.folded) and not line.marks & 32
        for line in above
    )


def _carries_on(row: list[Card], main: list[Card]) -> bool:
    names, styles = {card.name.key for card in main}, {card.name.style for card in main}
    if all(card.name.key in names for card in row):
        return True
    mean = sum(card.score for card in row) / len(row)
    alike = any(card.name.style in styles and (card.name.style[1] or card.name.titled) for card in row)
    best = sum(card.score for card in main) / len(main)
    if len(row) == 1:
        return row[0].name.planlike == 2 and mean >= 4.5 or (alike and mean >= best - 1)
    return (alike and mean >= best - 1.5) or (all(card.name.planlike == 2 for card in row) and mean >= 6)
