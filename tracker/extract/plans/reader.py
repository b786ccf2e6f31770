"""The steps from a pricing page's tree to its plans, rates and price lines, or to the reason for refusing it."""

from lxml.html import HtmlElement

from tracker.extract.plans.cards import propose
from tracker.extract.plans.contents import with_contents
from tracker.extract.plans.declared import combine, declared_in
from tracker.extract.plans.doubts import add_doubts, explained, notes
from tracker.extract.plans.drafts import Draft, drafts_from
from tracker.extract.plans.fields import pointed_at
from tracker.extract.plans.finish import finish
from tracker.extract.plans.grids import find_grids
from tracker.extract.plans.names import tier_of
from tracker.extract.plans.price_lines import with_lines
from tracker.extract.plans.pricing import is_trial
from tracker.extract.plans.pricing_page import PricingPage
from tracker.extract.plans.rows import Row, choose, rank, rows_of
from tracker.extract.plans.taught import is_among
from tracker.extract.rates import Shown, with_rates
from tracker.extract.walls import wall
from tracker.model.items import Items
from tracker.model.reading import Options, Page, Reading, UnreadableError
from tracker.model.text import count


def read_tree(whole: HtmlElement, fetched: Page, options: Options) -> Reading:
    try:
        page = PricingPage(whole, options)
    except UnreadableError as error:
        return Reading(refusal=wall(whole) or str(error))
    try:
        rows, drafts = _shown(page, options)
    except UnreadableError as error:
        refused = Reading(refusal=wall(whole) or str(error))
        # Too many cards for plans may be a list of models or machines, whose prices must not move unseen.
        return refused if options.fields else with_lines(with_rates(refused, page, fetched.url), fetched, page)
    strategy, drafts = _with_declared(page, drafts, options)
    items = with_contents(page, finish(drafts, options, page.language), drafts)
    complete = not any(draft.blank for draft in drafts)
    if fault := _fault(drafts, items, options.plans):
        blocked = wall(whole)
        refused = Reading(items if complete else {}, refusal=blocked or fault)
        return refused if blocked else with_lines(_with_own_rates(refused, page, fetched.url, drafts), fetched, page)
    explanation = (f"strategy: {strategy}", *explained(drafts, rows))
    reading = Reading(items, complete, notes=tuple(notes(drafts, rows, options.plans)), explanation=explanation)
    return with_lines(with_rates(reading, page, fetched.url, list(map(_as_shown, drafts))), fetched, page)


def _with_own_rates(refused: Reading, page: PricingPage, url: str, drafts: list[Draft]) -> Reading:
    awaited = any(draft.blank and tier_of(draft.name, {}) for draft in drafts)  # rates must not hide the remedy
    return refused if awaited else with_rates(refused, page, url)


def _as_shown(draft: Draft) -> Shown:
    lines = [line for card in draft.cards for line in card.lines]
    return Shown(draft.name, lines, [(mention.line, mention.amount) for mention in draft.own] + draft.tiered)


def _shown(page: PricingPage, options: Options) -> tuple[list[Row], list[Draft]]:
    """Read the visible page. Grids are slow to read, so they are left alone where cards say everything."""
    cards = propose(page)
    chosen = choose(page, rows := rank(page, cards))
    if options.fields:
        found = [card for row in chosen for card in row]
        return [], drafts_from(page, rows_of(pointed_at(page, options.fields, found)))
    drafts = drafts_from(page, chosen)
    known = {card.name.key for row in chosen for card in row}
    if not _say_everything(page, drafts, options) and (grids := find_grids(page, known)):
        drafts = drafts_from(page, choose(page, rows := rank(page, cards + grids)))
    add_doubts(page, drafts, rows)
    return rows, drafts


def _with_declared(page: PricingPage, shown: list[Draft], options: Options) -> tuple[str, list[Draft]]:
    """Return the name of the strategy, and the drafts as structured data completes them."""
    if options.fields:
        return "selectors", shown
    strategy = " and ".join(sorted({"columns" if card.column else "cards" for draft in shown for card in draft.cards}))
    syntax, declared = declared_in(page.root, options.currency, thorough=not _are_priced(shown))
    if not (declared := [draft for draft in declared if not options.plans or is_among(draft.name, options.plans)]):
        return strategy, shown
    return f"{strategy}, checked against {syntax}" if len(shown) >= 2 else syntax, combine(declared, shown)


def _say_everything(page: PricingPage, drafts: list[Draft], options: Options) -> bool:
    """Say whether the cards are all there, stand outside any table, have their price, and mostly have features."""
    lines = [line for draft in drafts for line in (draft.cards[0].name.line, *(own.line for own in draft.own[:1]))]
    tabular = any(map(page.cell_of, lines))
    listing = 2 * sum(bool(draft.features) for draft in drafts) >= len(drafts) >= len(options.plans)
    return not tabular and listing and _are_priced(drafts)


def _are_priced(drafts: list[Draft]) -> bool:
    return len(drafts) >= 2 and all(draft.pricing for draft in drafts) and any(draft.prices for draft in drafts)


def _fault(drafts: list[Draft], items: Items, taught: tuple[str, ...]) -> str | None:
    """Return why these plans are not a reading of a pricing page."""
    fixed = any(plan.pricing == "fixed" for plan in items.values())
    if not fixed and _awaits_a_script(drafts, items):
        return "the page's prices are filled in by JavaScript; set `render: true` for this source"
    if len(items) < (1 if taught else 2):
        return _too_few(items, taught)
    if not (fixed or taught) and all(is_trial(draft.cards) for draft in drafts if draft.pricing == "free"):
        return f"none of its {count(len(items), 'plan')} is free or has a fixed price, so there is no price to watch"
    return None


def _awaits_a_script(drafts: list[Draft], items: Items) -> bool:
    """Where no plan costs anything, a second zero is a placeholder too."""
    free = [plan.tier for plan in items.values() if plan.pricing == "free"]
    return any(draft.blank for draft in drafts) or (len(free) > 1 and not set(free) <= {"free", "starter"})


def _too_few(items: Items, taught: tuple[str, ...]) -> str:
    if taught:
        return "none of the names under `plans` has a card; check them against the page, or set `render: true`"
    if items:
        return f"only one plan was found ({next(iter(items.values())).name}); name the page's plans under `plans`"
    return "no plans were found; check the URL, or set `render: true` or `plans` for this source"
