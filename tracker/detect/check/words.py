"""The check of words: a claim that something came or went goes on only where the pages' own text bears it out.

That something is new is the claim that it is gone, with the two pages swapped. So each test here is written once, for
`was`, the page that has the thing, and `now`, the page that is said to lack it.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, chain, takewhile
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.detect.check import align
from tracker.detect.check.page_text import PageText
from tracker.detect.plans.pairing import bare_name, dearer
from tracker.detect.plans.wording import (
    APART,
    GENERIC,
    REWORDED,
    denied,
    downgraded,
    has_phrase,
    is_feature,
    label_of,
    listed,
    offered,
    resembles,
    squeezed,
)
from tracker.detect.plans.wording import words as gist
from tracker.model.change_types import ChangeType
from tracker.model.errors import DamageError
from tracker.model.findings import Comparison, Finding, Hold, Sides
from tracker.model.items import Plan
from tracker.model.reading import UnreadableError
from tracker.model.text import shorten
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE
from tracker.page.money import DIGIT

QUOTED = 100  # characters of a line, in the reason to hold a change
MANY_LINES = 4  # with fewer gone, a list has not been cut short


class Verdict(NamedTuple):
    """`unseen` is no news, like `dropped`, but what was reported is remembered."""

    outcome: Literal["checked", "review", "dropped", "unseen"]
    text: str = ""


DROPPED = Verdict("dropped")


def check(comparison: Comparison, sides: Sides) -> Comparison:
    findings, holds = [], list(comparison.holds)
    pages: dict[int, PageText] = {}  # by the identity of their snapshots, which they keep alive
    for finding in comparison.findings:
        if finding.type not in CLAIMS or finding.review:
            findings.append(finding)
            continue
        before, after = (pages.setdefault(id(v.snapshot), PageText(v)) for v in (sides.before(finding), sides.after))
        outcome, text = verdict_on(finding, before, after)
        if outcome == "review":
            findings.append(replace(finding, review=text))
        elif outcome == "checked":
            findings.append(replace(finding, checked=finding.checked + (text,) * bool(text)))
        elif outcome == "unseen":
            holds += [Hold(fact, "unseen") for fact in finding.facts if fact.value is not None]
    return replace(comparison, findings=tuple(findings), holds=tuple(holds))


def verdict_on(finding: Finding, before: PageText, after: PageText) -> Verdict:
    test, is_new = CLAIMS[finding.type]
    try:
        return test(finding, after, before) if is_new else test(finding, before, after)
    except (UnreadableError, DamageError) as error:
        return Verdict("review", f"its words could not be checked: {error}")


class Loss(NamedTuple):
    """A feature, its plan as each page has it, and the plan's list on each: the card's, or else the column's."""

    feature: str
    had: Plan
    has: Plan
    old: tuple[str, ...]  # in the page's order
    new: tuple[str, ...]

    @property
    def in_table(self) -> bool:
        return self.feature in self.had.table


def feature_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    feature, had, has, page = finding.old or finding.new, was.plan(finding), now.plan(finding), lacking(finding)
    if denied(feature, has.lacks) and not denied(feature, had.lacks):
        if listed(feature, has.card):
            return Verdict("review", f"{page} both lists it for {has.name} and crosses it out")
        return Verdict("checked", f"{page} shows that {has.name} does not include “{label_of(feature)}”")
    table = feature in had.table
    loss = Loss(feature, had, has, was.in_order(had, table=table), now.in_order(has, table=table))
    if verdict := folded(loss, was, now) or cut_short(loss, was, now) or elsewhere(loss, was, now, page):
        return verdict
    if lesser := next(handed_down(loss, was, now), None):
        return Verdict("review", f"{page} has it in {lesser.name}, which {has.name} may include")
    others = chain(rewordings(loss, was, now, is_new=bool(finding.new)), twins(loss), unread(loss, was, now))
    if other := next((text for text in others if not downgraded(feature, text)), None):
        return Verdict("review", f"{REWORDED} “{other}”")
    if other := only_arrival(loss, was, now, is_new=bool(finding.new)):
        return Verdict("review", f"{REWORDED} “{other}”{APART}")
    return Verdict("checked", f"{page} does not list “{feature}” for {has.name}, in these or like words")


def lacking(finding: Finding) -> str:
    return "the older page" if finding.new else "the newer page"


def folded(loss: Loss, was: PageText, now: PageText) -> Verdict | None:
    """Say whether the end of the list went behind a new button, such as "See all features"."""
    if len(now.unfolding) <= len(was.unfolding) or now.hides(loss.has):
        return None
    tail = list(takewhile(lambda text: text not in loss.new, reversed(loss.old)))
    if not now.has_in_dialog(tail):
        if loss.feature in tail and len(tail) > 1:
            return DROPPED
        picked = not loss.in_table and len(set(loss.old) - {*loss.new, *tail}) > 1  # only its highlights stay
        if loss.feature in tail or picked:
            return Verdict("review", "it may stand behind a button that shows more")
    return None


def cut_short(loss: Loss, was: PageText, now: PageText) -> Verdict | None:
    """Say whether most of the table, or of all the cards, went at once."""
    plans = [(one, other) for one in was.plans for other in now.plans if one.name == other.name]
    before, after = (sum(len(p[side].table if loss.in_table else p[side].card) for p in plans) for side in (0, 1))
    if before - after >= MANY_LINES and before > 2 * after:
        return DROPPED if loss.in_table else Verdict("review", "most lines differ, so a page may be half rendered")
    return None


def elsewhere(loss: Loss, was: PageText, now: PageText, page: str) -> Verdict | None:
    """Say whether the words still stand where they may speak of this plan: anywhere but on another plan's card."""
    whole_row = loss.in_table and label_of(loss.feature) not in map(label_of, loss.new)
    text = label_of(loss.feature) if whole_row else loss.feature
    lines = [line for line in now.saying(text) if is_about(line, text, is_new=line.folded not in was.texts)]
    shared = [line for line in lines if now.owner(line) is None and not now.is_listed(line, loss.has)]
    said_before = was.shared(text) if shared else set()
    moved = any(line.folded not in said_before and now.is_offered(line, text) for line in shared)
    if not whole_row and (moved or is_on_card(loss, lines, was, now)):
        return DROPPED
    return Verdict("review", f"{page} says “{shorten(shared[0].text, QUOTED)}”") if shared else None


def is_on_card(loss: Loss, saying: list[Line], was: PageText, now: PageText) -> bool:
    card = now.lines_of(loss.has)
    saying = [line for line in saying if listed(loss.feature, offered(loss.feature, [line.text]))]
    return any(line in saying or (line.folded not in was.texts and resembles(loss.feature, line.text)) for line in card)


def handed_down(loss: Loss, was: PageText, now: PageText) -> Iterator[Plan]:
    """Yield the lesser plans whose cards have gained the feature, in words that the reader did not match to it."""
    for line in now.saying(loss.feature):
        gained = line.folded not in was.texts and has_phrase(line.text, loss.feature)
        owner = now.owner(line) if gained and not words.NEGATION.opens(line.folded) else None
        if owner and dearer(loss.has, owner):
            yield owner


def is_about(line: Line, text: str, *, is_new: bool) -> bool:
    """An old menu, question or passing mention says nothing of today's plans, and a long line has any words."""
    if is_new and ((len(line.text) <= QUOTED and has_phrase(line.text, text)) or words.ALL_PLANS.within(line.folded)):
        return True
    if line.text.endswith("?") or next(line.element.iterancestors("nav", "footer"), None) is not None:
        return False
    return len(gist(line.text)) <= 2 * len(gist(text))


def rewordings(loss: Loss, was: PageText, now: PageText, *, is_new: bool) -> Iterator[str]:
    """Yield the list's new lines that have a telling word of the feature's, or stand in its place."""
    fresh = [text for text, alike in arrivals(loss.old, loss.new).items() if alike <= {loss.feature}]
    yield from (text for text in fresh if gist(label_of(text)) & gist(label_of(loss.feature)) - GENERIC)
    # A figure may be dropped in a rewording, but none is made up.
    counted, figures = is_new or loss.feature in figures_of(loss.had), figures_of(loss.has)
    beside = (text for text in fresh if not loss.in_table and was.neighbours(loss.feature) & now.neighbours(text))
    for text in chain(in_place_of(loss, fresh), beside):
        upsold = is_upsold(text, loss.had, was) if is_new else is_upsold(loss.feature, loss.has, now)
        if not upsold and (counted or not figures.get(text, "")[:1].isdigit()):
            yield text


def only_arrival(loss: Loss, was: PageText, now: PageText, *, is_new: bool) -> str | None:
    """Where one line went from a card and one came, return that one: it may be the same, reworded and moved."""
    came, went = set(loss.new) - set(loss.old), set(loss.old) - set(loss.new)
    if loss.in_table or not len(came) == len(went) == 1:
        return None
    other = came.pop()
    upsold = is_upsold(other, loss.had, was) if is_new else is_upsold(loss.feature, loss.has, now)
    return None if upsold or downgraded(loss.feature, other) else other


def is_upsold(older: str, plan: Plan, newer: PageText) -> bool:
    """A line that a dearer plan still has, word for word, has not been reworded."""
    return any(older in other.features and dearer(other, plan) for other in newer.plans)


@lru_cache(maxsize=16)  # a rewritten list asks once for each of its lines
def arrivals(old: tuple[str, ...], new: tuple[str, ...]) -> dict[str, set[str]]:
    """Return each new line with the lines that are gone and that it resembles."""
    gone = set(old) - set(new)
    return {text: {other for other in gone if resembles(text, other)} for text in new if text not in old}


def twins(loss: Loss) -> Iterator[str]:
    """Yield what the plan's other list may call the same thing: most of its words, or as many bytes."""
    others = (text for text in loss.has.features if text not in loss.new)
    yield from (text for text in others if resembles(label_of(loss.feature), label_of(text), 0.6))
    size = figures_of(loss.had).get(loss.feature)
    yield from (text for text, figure in figures_of(loss.has).items() if figure == size and figure.endswith("B"))


def unread(loss: Loss, was: PageText, now: PageText) -> Iterator[str]:
    """Yield the card's new lines that stand where the feature did, and that the reader took for no feature."""
    read, around = set(map(squeezed, (*loss.new, *loss.has.lacks))), was.neighbours(loss.feature)
    for line in now.lines_of(loss.has):
        new = line.folded not in was.texts and squeezed(line.text) not in read and not line.marks & CLICKABLE
        if new and is_feature(line.text) and around & now.neighbours(line.text):
            yield line.text


def figures_of(plan: Plan) -> dict[str, str]:
    return {limit.text: limit.value + limit.unit for limit in plan.limits}


def in_place_of(loss: Loss, fresh: list[str]) -> list[str]:
    """Return the new lines that follow the same kept line as the lost one did, or all if the list was shuffled."""
    kept = set(loss.old) & set(loss.new)
    old, new = (
        dict(
            zip(lines, accumulate(lines, lambda above, text: text if text in kept else above, initial=""), strict=False)
        )
        for lines in (loss.old, loss.new)
    )
    shuffled = any(old[text] != new[text] for text in kept)
    return [text for text in fresh if shuffled or new[text] == old.get(loss.feature)]


def limit_moved(finding: Finding, was: PageText, now: PageText) -> Verdict:
    old, new = ({squeezed(line.text) for line in side.lines_of(side.plan(finding))} for side in (was, now))
    if {squeezed(finding.old.text), squeezed(finding.new.text)} <= old & new:
        return DROPPED  # both figures stand on both cards, as for the two sides of a toggle
    return Verdict("checked", f"the figure in “{finding.new.text}” is new for {finding.subject}")


def per_seat_changed(finding: Finding, was: PageText, now: PageText) -> Verdict:
    if all(fact.field != "per_seat" for fact in finding.facts):
        return Verdict("checked")
    seated, flat = (was, now) if was.plan(finding).per_seat else (now, was)
    plan = flat.plan(finding)
    for line in flat.lines:
        ours = flat.owner(line) is plan or (flat.owner(line) is None and line.folded not in seated.texts)
        if (
            ours
            and words.PER_SEAT.within(line.folded)
            and not (DIGIT.search(line.text) or words.NEGATION.opens(line.folded))
        ):
            return Verdict("review", f"the page with flat prices says “{shorten(line.text, QUOTED)}”")
    return Verdict("checked", f"only one of the two pages prices {plan.name} by the seat")


def plan_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    """A plan is still there if its name is, with its own price or most of its own features."""
    plan, page = was.plan(finding), lacking(finding)
    titles, signs = now.titles(plan.name), signs_of(plan, now)
    if (titles and any(signs)) or keeps_name(plan.name, was, now):
        return Verdict("unseen")
    spoken_of = chain(*map(now.mentioning, names_for(plan, now)))
    mentions = [line for line in spoken_of if line.folded not in was.texts and not now.owner(line)]
    if lines := [line for line in titles if not line.marks & CLICKABLE] + mentions:
        return Verdict("review", f"{page} says “{shorten(lines[0].text, QUOTED)}”")
    if all(signs):
        return Verdict("review", f"its price and its features are on {page} too")
    if twin := next(counterparts(plan, was, now), None):
        return Verdict("review", f"{REWORDED} “{twin.name}”")
    return Verdict("checked", f"{page} names no plan {plan.name}")


def names_for(plan: Plan, now: PageText) -> tuple[str, ...]:
    """A page with no card for its free plan may still offer it in a sentence, and without its name."""
    unnamed = plan.pricing == "free" and all(other.pricing != "free" for other in now.plans)
    return (plan.name, "free", "Free") if unnamed else (plan.name,)


def signs_of(plan: Plan, now: PageText) -> tuple[bool, bool]:
    """Say whether the page shows a price of the plan's, and most of its features, that none of its own plans has."""
    prices = plan.amounts.difference({0}, *(other.amounts for other in now.plans))
    own = [text for text in plan.card if not any(listed(text, other.features) for other in now.plans)]
    return any(map(now.times_shown, prices)), 2 * sum(bool(now.saying(text)) for text in own) > len(own)


def keeps_name(name: str, was: PageText, now: PageText) -> bool:
    """A name that is no line of its own counts wherever its words stand."""
    find = PageText.titles if was.titles(name) else PageText.saying
    return len(find(now, name)) >= len(find(was, name)) > 0


def counterparts(plan: Plan, was: PageText, now: PageText) -> Iterator[Plan]:
    """Yield the plans that only the other page has, and that cost the same or have much the same name."""
    known, mine = {bare_name(other.name) for other in was.plans}, set(plan.name.casefold().split())
    for other in now.plans:
        theirs = set(other.name.casefold().split())
        alike = other.pricing == plan.pricing and (other.amounts & plan.amounts or not plan.amounts)
        if bare_name(other.name) not in known and (alike or mine <= theirs or theirs <= mine):
            yield other


def plan_renamed(finding: Finding, was: PageText, now: PageText) -> Verdict:
    stays, stood = keeps_name(finding.old, was, now), keeps_name(finding.new, now, was)
    if stays and stood:
        return DROPPED  # both pages have both names, so one is a badge or a heading
    if stays or stood:
        return Verdict("review", f"both pages have the name {finding.old if stays else finding.new}")
    return Verdict("checked", f"the name {finding.old} gave way to {finding.new}")


def rate_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    """Its comparer has seen to it that no line has the rate's name, and that no other rate resembles it."""
    rate = finding.old or finding.new
    if words.SALE.within(" ".join((rate.name, *rate.section)).casefold()):
        return DROPPED
    if now.times_shown(rate.amount) >= was.times_shown(rate.amount) > 0:
        return Verdict("unseen")  # the amount stands under other words
    if any(rate.amount in line.amounts and align.is_about(line, rate.labels[-1]) for line in was.moved_on(now)):
        return Verdict("unseen")  # its line is on both pages, with another amount
    return Verdict("checked", f"{lacking(finding)} does not name it")


# Each type's test, and whether it claims that something is new.
CLAIMS: dict[ChangeType, tuple[Callable[[Finding, PageText, PageText], Verdict], bool]] = {
    "feature_removed": (feature_gone, False),
    "feature_added": (feature_gone, True),
    "limit_cut": (limit_moved, False),
    "limit_raised": (limit_moved, False),
    "seats_changed": (per_seat_changed, False),
    "plan_removed": (plan_gone, False),
    "plan_added": (plan_gone, True),
    "plan_renamed": (plan_renamed, False),
    "rate_removed": (rate_gone, False),
    "rate_added": (rate_gone, True),
}
