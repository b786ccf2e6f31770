"""Of all the cards that were proposed, choose the plans: first between cards that overlap, then by their standing."""

from collections.abc import Iterable
from math import inf
from operator import attrgetter

from tracker.extract.plans.billing import side_labelled
from tracker.extract.plans.cards import Card, share
from tracker.extract.plans.names import tier_of
from tracker.extract.plans.prices import AMOUNT, RECURRING
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.weights import chance, score
from tracker.extract.weights import Features
from tracker.model.lists import group
from tracker.model.reading import UnreadableError
from tracker.page import words
from tracker.page.marks import CLICKABLE, HEADING

Row = list[Card]

MAX_CARDS = 200
WEAKEST = -5  # the score of a card that is worth a second look
NEAR_THE_BEST = 0.5
NEARLY = 1.5
LOOK_BACK = 8  # lines above a row in which its heading may stand
MANY_AMOUNTS = 20
SIZE = attrgetter("size")


def rank(page: PricingPage, cards: list[Card]) -> list[Row]:
    """Return the rows of cards that do not overlap, and give each card its standing on the page."""
    columns = [card for card in cards if card.column]
    rows = rows_of(_apart([card for card in cards if not (card.column or _is_grid_of(card, columns))]))
    rows += rows_of(columns)
    if len({card.name.key for row in rows for card in row}) > MAX_CARDS:
        raise UnreadableError(f"the page has more than {MAX_CARDS} cards; use `select` to name its plans")
    settings = [_of_its_setting(page, row) for row in rows]
    lead = _leading(rows, settings)
    for row, setting in zip(rows, settings, strict=True):
        shared = setting | (_as_the_lead(page, row) if row is lead else _beside_the_lead(row, lead))
        for card in row:
            card.question = "plan" if row is lead else "further plan"
            card.standing = shared | _of_its_own(card, row) | ({} if row is lead else _beside_its_like(card, row, lead))
    return rows


def _is_grid_of(card: Card, columns: list[Card]) -> bool:
    """A section that holds several columns, each a likelier card than itself, is their grid."""
    within = (column for column in columns if card.box.start <= column.name.line.index < card.box.end)
    return sum(column.score > max(0, card.score) for column in within) > 1


def odds(card: Card) -> float:
    return score(card.question, card.standing)


def choose(page: PricingPage, rows: list[Row]) -> list[Row]:
    """Return the rows, with only the cards of plans."""
    cards = [card for row in rows for card in row]
    chosen = _taught(cards) if page.is_taught else _likely(cards)
    keys = _keys(chosen)
    chosen |= {card for card in cards if card.name.key in keys and is_mere_copy(card, chosen)}
    chosen -= _grids_among(chosen)
    return [kept for row in rows if (kept := [card for card in row if card in chosen])]


def _likely(cards: list[Card]) -> set[Card]:
    """Further plans stand by their likeness to the leading row, and so fall with it."""
    leading = {card.name.key: odds(card) > 0 for card in sorted(cards, key=odds) if card.question == "plan"}
    likely = {card for card in cards if odds(card) > 0 and leading.get(card.name.key, True)}
    return likely if any(leading.values()) else set()


def _taught(cards: list[Card]) -> set[Card]:
    """Each of the operator's names has its likeliest card, however unlikely that is, unless it is a mere link."""
    named = [card for card in cards if card.name.taught and (card.cost >= AMOUNT or len(card.buttons) < card.size)]
    best = {card.name.key: card for card in sorted(named, key=odds)}
    return {card for card in named if odds(card) > 0}.union(best.values())


def _grids_among(chosen: set[Card]) -> set[Card]:
    """A box that holds the heads of several columns is their grid, and no card."""
    heads = {card.name.line for card in chosen if card.column}
    return {card for card in chosen if not card.column and len(heads.intersection(card.lines)) > 1}


def is_mere_copy(card: Card, plans: Iterable[Card]) -> bool:
    """A comparison table, or a card for another screen, need not look like much if it repeats a plan's price."""
    amounts = {mention.amount for mention in card.mentions if mention.sense == "price"}
    known = (m.amount for plan in plans if plan.name.key == card.name.key for m in plan.mentions)
    return bool(card.peers) and (not amounts.isdisjoint(known) if amounts else card.score > 0)


def _apart(cards: list[Card]) -> list[Card]:
    """Of cards that overlap, keep the best."""
    whole = map(_whole, group(cards, lambda card: card.name.line).values())
    kept: list[Card] = []
    taken: set[int] = set()
    for card in sorted(whole, key=lambda card: (not card.name.taught, -card.score)):
        lines = range(card.box.start, card.box.end)
        if card.score > WEAKEST * (1 + card.name.taught) and taken.isdisjoint(lines):
            kept.append(card)
            taken.update(lines)
    return sorted(kept, key=lambda card: card.box.start)


def _whole(nest: list[Card]) -> Card:
    """Of the boxes around one name, return the largest that is nearly as good as any and holds no likely peer."""
    limit = min((card.size for card in nest if any(peer.score > 0 for peer in card.peers)), default=inf)
    best = max(card.score for card in nest if card.size <= limit)
    return max(nest, key=lambda card: (card.size <= limit and card.score > best - NEARLY, card.size))


def rows_of(cards: list[Card]) -> list[Row]:
    """Group the cards that stand side by side, or follow each other in the same type."""
    rows: list[Row] = []
    for card in cards:
        again = rows and rows[-1][-1].name.key != card.name.key == rows[-1][0].name.key  # the row begins again
        if rows and not again and _are_neighbours(rows[-1][-1], card):
            rows[-1].append(card)
        else:
            rows.append([card])
    return rows


def _are_neighbours(a: Card, b: Card) -> bool:
    gap, alike = b.box.start - a.box.end, a.name.style == b.name.style
    if a.box.parent is b.box.parent:
        return gap <= 12 if alike or a in b.peers else gap <= 1 and min(a.score, b.score) >= 0
    alike = alike and not a.column and (min(a.size, b.size) > 3 or max(a.size, b.size) < 2 * min(a.size, b.size))
    return alike and gap <= (a.size if a.box.element.tag == "tr" else 0)  # another table has a head


def _leading(rows: list[Row], settings: list[Features]) -> Row:
    """Pages show their plans before anything else that has a price, so the first row leads that is near the best."""
    strengths = [
        sum(sorted({card.name.key: chance(card.score) ** 2 for card in row}.values())[-3:])
        / (4 if setting["under a heading for other things"] or setting["beside a rival"] else 1)
        for row, setting in zip(rows, settings, strict=True)
    ]
    enough = NEAR_THE_BEST * max(strengths, default=0)
    strong = (row for row, strength in zip(rows, strengths, strict=True) if strength >= enough)
    return min(strong, key=lambda row: row[0].box.start, default=[])


def heading_above(page: PricingPage, row: Row) -> str:
    above = page.lines[max(0, row[0].box.start - LOOK_BACK) : row[0].box.start]
    return next((line.text for line in reversed(above) if line.marks & HEADING), "")


def _of_its_setting(page: PricingPage, row: Row) -> Features:
    start, heading = row[0].box.start, heading_above(page, row).lower()
    above = page.lines[max(0, start - 4) : start]
    short = (line for line in above[-2:] if len(line.text) < 16 and line not in page.title)
    labels = [line.folded for line in short if not line.marks & CLICKABLE]
    return {
        "under a heading for other things": any(map(words.SIDELINE.within, (heading, *labels))),
        "under a billing toggle": any(card.score > 0 for card in row) and any(map(side_labelled, above)),
        "beside a rival": any(words.RIVAL.fills(card.name.key) for card in row),
        "one of its cards has a badge": any(name.features.get("a badge") for card in row for name in card.names),
        "its row names resources": share(card.name.features.get("names a resource", False) for card in row),
    }


def _bounded(odds: float) -> float:
    return max(-5, min(4, odds)) / 2


def _keys(row: Iterable[Card]) -> set[str]:
    return {card.name.key for card in row}


def _as_the_lead(page: PricingPage, row: Row) -> Features:
    """Return what tells a page of plans from a list of rates or a shop."""
    held = sum(len(card.mentions) for card in row)
    most = held > page.senses.total() / 2
    bare = max(card.cost for card in row) == AMOUNT
    steps = {card.mentions[0].amount for card in row if card.cost == RECURRING}
    ladder = most and len(steps) >= max(2, len(_keys(row)) - 2)
    plain = all(card.size < 5 or card.features["a row of a table"] for card in row)
    return {
        "has most of the page's amounts": most,
        "a plain list of subscriptions, and little else": ladder and (plain or row[0].column),
        "no period, on a page of many amounts": bare and page.senses.total() - held >= MANY_AMOUNTS,
        "its row has many amounts": share(card.features["many amounts with no period"] for card in row),
        "goods for a basket": any(words.BASKET.within(text) for card in row[:2] for text in card.buttons),
    }


def _beside_the_lead(row: Row, lead: Row) -> Features:
    gap = min(abs(row[0].box.start - lead[-1].box.end), abs(lead[0].box.start - row[-1].box.end))
    shared, boxed = len(_keys(row) & _keys(lead)), not row[0].column and row[0].box.element.tag != "tr"
    lists = [line.folded for card in row[:3] for line in card.lines[1:12] if line.box.bulleted]
    return {
        "its row repeats the leading one": shared >= 2 and 2 * shared >= len(_keys(row)),
        "next to the leading row": gap <= 3,
        "smaller than the leading cards": boxed and max(map(SIZE, row)) < 0.7 * min(map(SIZE, lead)),
        "no button, unlike the leading cards": boxed and _acts(lead[0]) and not any(map(_acts, row)),
        "lists little but support": 2 * sum(map(words.SUPPORT.within, lists)) > len(lists) > 2,
    }


def _acts(card: Card) -> bool:
    """Unlike a worked example or a customer's story, a plan has a button that buys it or asks for it."""
    return not all(map(words.READ_ON.opens, card.buttons))


def _beside_its_like(card: Card, row: Row, lead: Row) -> Features:
    alike = any(_is_set_like(card, other) for other in lead[:4])
    return {
        "one more of the leading cards": alike and _is_as_full(card, row, lead),
        "the top tier, set apart": len(row) == 1 and _is_top_tier(card) and not any(map(_is_top_tier, lead)),
        "paid once, unlike the leading cards": card.cost == AMOUNT and lead[-1].cost == RECURRING,
        "sold on top of a plan": any(words.ON_TOP.within(line.folded) for line in card.lines[:8]),
        "mostly links": card.features["mostly links"],
    }


def _is_as_full(card: Card, row: Row, lead: Row) -> bool:
    priced = any(other.cost >= AMOUNT for other in row)
    return priced and card.size >= 0.7 * min(map(SIZE, lead)) and not card.features["names a resource"]


def _is_top_tier(card: Card) -> bool:
    return card.name.usual and tier_of(card.name.text, {}) == "enterprise"


def _is_set_like(a: Card, b: Card) -> bool:
    return a.name.style == b.name.style and a.box.element.get("class", "")[:12] == b.box.element.get("class", "")[:12]


def _of_its_own(card: Card, row: Row) -> Features:
    return {
        "the score of its card": _bounded(card.score),
        "the best score among its peers": _bounded(max(other.score for other in card.peers or [card])),
        "unlike the cards beside it": not card.peers and any(other.peers for other in row[:4]),
        "a usual name": card.name.usual,
        "a row of a table": card.features["a row of a table"] and not card.features["under the head Plan"],
        "under another head": card.features["under another head"],
        "under the head Plan": card.features["under the head Plan"],
    }
