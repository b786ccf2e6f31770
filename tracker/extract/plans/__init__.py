"""A pricing page → its plans."""

from tracker.extract.page import narrow, parse
from tracker.extract.plans.assemble import drafts_from, finish
from tracker.extract.plans.cards import Sheet, find_cards
from tracker.extract.plans.grids import find_grids
from tracker.extract.plans.outline import Outline
from tracker.extract.plans.prices import find_mentions
from tracker.extract.plans.rows import choose
from tracker.extract.walls import wall
from tracker.model.reading import Options, Page, Reading, Refusal
from tracker.model.text import fold


def read(page: Page, options: Options) -> Reading | Refusal:
    root = parse(page)
    outline = Outline(narrow(root, options))
    sheet = Sheet(outline, find_mentions(outline.lines, options.currency))
    cards = choose(sheet, find_cards(sheet))
    drafts = drafts_from(sheet, cards)
    if len(drafts) < 2 or not all(d.pricing and d.features for d in drafts) or not any(d.prices for d in drafts):
        known = {card.name.key for card in cards}
        grids = find_grids(sheet, known)
        good = len(drafts) >= 2 and any(d.prices for d in drafts)
        for grid in grids:
            if good and sum(c.name.key in known for c in grid) >= 2:
                cards += [c for c in grid if c.name.key in known or c.score >= 5 or c.box.parent is cards[0].box.parent]
        if not good and grids:
            best = max(grids, key=lambda g: sum(sorted(c.score for c in g)[-3:]))
            if max(c.score for c in best) >= 5:
                keys = {c.name.key for c in best}
                cards = (cards if len(known & keys) >= min(2, len(known)) else []) + best
        drafts = drafts_from(sheet, cards)
    names = [d.name for d in drafts]
    items = {fold(d.name): finish(d, names, options) for d in drafts if d.pricing}
    if (
        len(items) < 2
        or not any(plan.pricing in ("free", "fixed") for plan in items.values())
        or any(d.blank for d in drafts)
    ):
        return Refusal(wall(root) or "no plans were found; check the URL", items)
    return Reading(items, explanation=tuple(f"{d.name}: {d.sources}" for d in drafts))
