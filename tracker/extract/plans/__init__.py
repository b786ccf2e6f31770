"""A pricing page → its plans.

| modules                                   | from → to                                                              |
|-------------------------------------------|------------------------------------------------------------------------|
| `pricing_page`, `prices`, `terms`, `names`| the page model → amounts with their terms, and lines that may be names |
| `cards`, `grids`, `fallbacks`, `fields`   | boxes → cards, each grown from its price until it meets another plan   |
| `rows`                                    | all cards → the best row, with those that repeat it or carry it on     |
| `costs`, `billing`, `features`            | a card → its prices and bullets                                        |
| `drafts`, `declared`                      | the copies of a card → one draft, checked against structured data      |
| `price_lines`                             | the page model → every amount with its words, which checks the rest    |
| `finish`, `limits`                        | drafts → plans                                                         |
| `contents`, `comparison`, `tiers`         | plans → the same, with what the rest of the page says of them          |
"""

from tracker.extract.plans.cards import find_cards
from tracker.extract.plans.contents import with_contents
from tracker.extract.plans.declared import combine, declared_in
from tracker.extract.plans.drafts import Draft, drafts_from
from tracker.extract.plans.fields import pointed_at
from tracker.extract.plans.finish import finish
from tracker.extract.plans.grids import MAX_COLUMNS, find_grids, label_cells
from tracker.extract.plans.names import tier_of
from tracker.extract.plans.price_lines import with_lines
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import Row, choose, rows_of
from tracker.extract.rates import Shown, with_rates
from tracker.extract.walls import wall
from tracker.model.items import Items
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.text import count
from tracker.page.tree import parse


def read(fetched: Page, options: Options) -> Reading:
    whole = parse(fetched)
    try:
        page = PricingPage(whole, options)
        strategy, drafts = _shown(page, options)
    except UnreadableError as error:
        return Reading(refusal=wall(whole) or str(error))
    if not options.fields:
        thorough = not _are_priced(drafts) and b"itemprop" in fetched.body
        syntax, declared = declared_in(page.root, options.currency, thorough=thorough)
        if declared:
            strategy = f"{strategy}, checked against {syntax}" if len(drafts) >= 2 else syntax
            drafts = combine(declared, drafts)
    items = with_contents(page, finish(drafts, options, page.language), drafts)
    complete = not any(draft.blank for draft in drafts)
    if fault := _fault(drafts, items):
        blocked = wall(whole)
        refused = Reading(items if complete else {}, refusal=blocked or fault)
        return refused if blocked else with_lines(_with_own_rates(refused, page, drafts), fetched, page)
    sources = (f"{draft.name}: {source}" for draft in drafts for source in draft.sources)
    notes = (f"{draft.name} is left out: its card does not say what it costs" for draft in drafts if not draft.pricing)
    reading = Reading(items, complete, notes=tuple(notes), explanation=(f"strategy: {strategy}", *sources))
    return with_lines(with_rates(reading, page, list(map(_as_shown, drafts))), fetched, page)


def _with_own_rates(refused: Reading, page: PricingPage, drafts: list[Draft]) -> Reading:
    awaited = any(draft.blank and tier_of(draft.name, {}) for draft in drafts)  # rates must not hide the remedy
    return refused if awaited else with_rates(refused, page)


def _as_shown(draft: Draft) -> Shown:
    lines = [line for card in draft.cards for line in card.lines]
    return Shown(draft.name, lines, [(mention.line, mention.amount) for mention in draft.own] + draft.tiered)


def _shown(page: PricingPage, options: Options) -> tuple[str, list[Draft]]:
    """Read the visible page. Tables are slow to read, so they are left alone where cards say everything."""
    rows = rows_of(find_cards(page))
    for row in rows:
        if row[0].box.element.tag == "tr" and len(row) <= MAX_COLUMNS:
            label_cells(page, row)
    chosen = choose(page, rows)
    cards = [card for row in chosen for card in row]
    if options.fields:
        return "selectors", drafts_from(page, rows_of(pointed_at(page, options.fields, cards)))
    drafts = drafts_from(page, chosen)
    if _say_everything(chosen, drafts):
        return "cards", drafts
    if grids := find_grids(page, {card.name.key for card in cards}):
        chosen = choose(page, rows + grids)
        drafts = drafts_from(page, chosen)
    return " and ".join(dict.fromkeys("columns" if row[0].column else "cards" for row in chosen)), drafts


def _say_everything(chosen: list[Row], drafts: list[Draft]) -> bool:
    """Say whether the cards stand outside any table, all have their price, and mostly have features."""
    tabular = any(card.box.element.tag in ("tr", "td", "th") for row in chosen[:1] for card in row)
    return not tabular and _are_priced(drafts) and 2 * sum(bool(draft.features) for draft in drafts) >= len(drafts)


def _are_priced(drafts: list[Draft]) -> bool:
    return len(drafts) >= 2 and all(draft.pricing for draft in drafts) and any(draft.prices for draft in drafts)


def _fault(drafts: list[Draft], items: Items) -> str | None:
    """Return why these plans are not a reading of a pricing page."""
    kinds = [plan.pricing for plan in items.values()]
    # Where no plan costs anything, a second zero is a placeholder.
    zeros = [plan for plan in items.values() if plan.pricing == "free" and plan.tier not in ("free", "starter")]
    if "fixed" not in kinds and (any(draft.blank for draft in drafts) or (zeros and kinds.count("free") > 1)):
        return "the page's prices are filled in by JavaScript; set `render: true` for this source"
    if not items:
        return "no plans were found; check the URL, or set `render: true` or `fields` for this source"
    if len(items) < 2:
        return f"only one plan was found ({next(iter(items.values())).name}); set `fields` if the page has more"
    if "fixed" not in kinds and "free" not in kinds:
        return f"none of its {count(len(items), 'plan')} is free or has a fixed price, so there is no price to watch"
    return None
