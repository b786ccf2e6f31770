"""The check of words: a claim that something came or went goes on only where the pages' own text bears it out.

That something is new is the claim that it is gone, with the two pages swapped. So each test here is written once, for
`was`, the page that has the thing, and `now`, the page that is said to lack it.
"""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Literal, NamedTuple

from msgspec.structs import replace

from tracker.detect.check.page_text import PageText
from tracker.detect.plans.pairing import bare_name
from tracker.detect.plans.wording import (
    REWORDED,
    denied,
    downgraded,
    is_feature,
    label_of,
    listed,
    resembles,
    reworded,
    squeezed,
)
from tracker.detect.plans.wording import words as gist
from tracker.model.change_types import ChangeType
from tracker.model.findings import Comparison, Finding, Hold, Sides
from tracker.model.items import Plan
from tracker.model.reading import UnreadableError
from tracker.page import words
from tracker.page.lines import Line
from tracker.page.marks import CLICKABLE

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
    except UnreadableError as error:
        return Verdict("review", f"its words could not be checked: {error}")


def feature_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    feature, had, has = finding.old or finding.new, was.plan(finding), now.plan(finding)
    page = "older" if finding.new else "newer"
    if denied(feature, has.lacks):
        if listed(feature, has.card):
            return Verdict("review", f"the {page} page both lists it for {has.name} and crosses it out")
        return Verdict("checked", f"The {page} page shows that {has.name} does not include “{label_of(feature)}”.")
    if verdict := folded(feature, had, has, was, now) or elsewhere(feature, had, has, was, now, page):
        return verdict
    if other := rewording(feature, had, has, was, now):
        return Verdict("review", f"{REWORDED} “{other}”")
    return Verdict("checked", f"The {page} page does not list “{feature}” for {has.name}, in these or like words.")


def list_of(plan: Plan, table: bool) -> tuple[str, ...]:
    return plan.table if table else plan.card


def folded(feature: str, had: Plan, has: Plan, was: PageText, now: PageText) -> Verdict | None:
    """Say whether a list was only cut short: by a button such as "See all features", or as the page loaded."""
    table = feature in had.table
    order = was.in_order(had, list_of(had, table))
    last_kept = max((n for n, text in enumerate(order) if text in has.features), default=-1)
    tail = order[last_kept + 1 :]
    if feature in tail and len(now.unfolding) > len(was.unfolding) and not now.shows_any(tail, has):
        return DROPPED if len(tail) > 1 else Verdict("review", "it may stand behind a button that shows more")
    before, after = (sum(len(list_of(plan, table)) for plan in side.plans_with(was, now)) for side in (was, now))
    if before - after >= MANY_LINES and before > 2 * after:
        return DROPPED if table else Verdict("review", "most lines differ at once, so a page may be half rendered")
    return None


def elsewhere(feature: str, had: Plan, has: Plan, was: PageText, now: PageText, page: str) -> Verdict | None:
    """Say whether the words still stand where they may speak of this plan: anywhere but on another plan's card."""
    whole_row = feature in had.table and label_of(feature) not in map(label_of, has.table)
    text = label_of(feature) if whole_row else feature
    if any(resembles(feature, line.text) for line in now.lines_of(has) if line.folded not in was.texts):
        return DROPPED
    places = [line for line in now.saying(text) if is_about(line, text) or line.folded not in was.texts]
    if not whole_row and any(now.owner(line) is has for line in places):
        return DROPPED
    others = [plan for plan in now.plans if plan is not has]
    shared = [line for line in places if now.owner(line) is None and not now.is_listed(line, others)]
    if not shared:
        return None
    if not whole_row and any(line.folded not in was.shared(text) and now.is_offered(line, text) for line in shared):
        return DROPPED  # as under "All plans include"
    return Verdict("review", f"the {page} page says “{shared[0].text[:100]}”")


def is_about(line: Line, text: str) -> bool:
    """Say whether a line that has a text's words says little else."""
    return len(gist(line.text)) <= 2 * len(gist(text))


def rewording(feature: str, had: Plan, has: Plan, was: PageText, now: PageText) -> str | None:
    """Return a line that may say the same: one of the plan's with most of its words, or a new one in its place."""
    table = feature in had.table
    gone = [text for text in had.features if text not in has.features and text != feature]
    came = [text for text in list_of(has, table) if text not in had.features and is_feature(text)]
    fresh = [text for text in came if not (reworded(text, gone) or listed(text, had.features))]
    kept = set(list_of(had, table)) & set(list_of(has, table))
    old, new = (places(side.in_order(plan, list_of(plan, table)), kept) for side, plan in ((was, had), (now, has)))
    shuffled = any(old[text] != new[text] for text in kept)
    quota = figures(had).get(feature)
    placed = (text for text in fresh if shuffled or new[text] == old.get(feature))
    alike = [text for text in placed if quota or figures(has).get(text, "unlimited") == "unlimited"]
    alike += [text for text in fresh if gist(text) & gist(feature)]
    alike += [text for text, figure in figures(has).items() if figure == quota and figure[-1].isupper()]
    twins = (text for text in list_of(has, not table) if resembles(label_of(feature), label_of(text), share=0.6))
    return next((text for text in (*alike, *twins) if not downgraded(feature, text)), None)


def figures(plan: Plan) -> dict[str, str]:
    return {limit.text: limit.value + limit.unit for limit in plan.limits}


def places(order: list[str], kept: set[str]) -> dict[str, str]:
    """Return for each line the last one before it that both pages have."""
    found, above = {}, ""
    for text in order:
        found[text], above = above, text if text in kept else above
    return found


def limit_moved(finding: Finding, was: PageText, now: PageText) -> Verdict:
    for limit, side, other in ((finding.old, now, was), (finding.new, was, now)):
        texts = [{squeezed(line.text) for line in page.lines_of(page.plan(finding))} for page in (side, other)]
        if squeezed(limit.text) in texts[0] & texts[1]:
            return DROPPED  # both figures stand on the card, as for the two sides of a toggle
    return Verdict("checked", f"Only the newer page states “{finding.new.text}” for {finding.subject}.")


def per_seat_changed(finding: Finding, was: PageText, now: PageText) -> Verdict:
    if all(fact.field != "per_seat" for fact in finding.facts):
        return Verdict("checked")
    seated, flat = (was, now) if was.plan(finding).per_seat else (now, was)
    plan = flat.plan(finding)
    for line in flat.lines:
        moved = flat.owner(line) is None and line.folded not in seated.texts
        if (moved or flat.owner(line) is plan) and words.PER_SEAT.within(line.folded) and not flat.has_money(line):
            return Verdict("review", f"the page that seems to charge no seats says “{line.text[:100]}”")
    return Verdict("checked", f"Only one of the two pages prices {plan.name} by the seat.")


def plan_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    plan, page = was.plan(finding), "older" if finding.new else "newer"
    own = [text for text in plan.card if not any(listed(text, other.features) for other in now.plans)]
    prices = plan.amounts - {0} - {amount for other in now.plans for amount in other.amounts}
    priced, described = bool(prices & now.amounts), 2 * sum(bool(now.saying(text)) for text in own) > len(own)
    titles = now.titles(plan.name)
    if titles and (priced or described or len(titles) >= len(was.titles(plan.name))):
        return Verdict("unseen")
    mentions = (line for line in now.mentioning(plan.name) if line.folded not in was.texts and not now.owner(line))
    if line := next(iter((*(line for line in titles if not line.marks & CLICKABLE), *mentions)), None):
        return Verdict("review", f"the {page} page says “{line.text[:100]}”")
    if priced and described:
        return Verdict("review", f"its price and its features are on the {page} page too")
    if twin := next(counterparts(plan, was, now), None):
        return Verdict("review", f"{REWORDED} “{twin.name}”")
    return Verdict("checked", f"The {page} page names no plan {plan.name}.")


def counterparts(plan: Plan, was: PageText, now: PageText) -> Iterator[Plan]:
    """Yield the plans that only the other page has, and that cost the same or have much the same name."""
    known = {bare_name(other.name) for other in was.plans}
    for other in now.plans:
        alike = other.pricing == plan.pricing and (other.amounts & plan.amounts or not plan.amounts)
        names = [set(each.name.casefold().split()) for each in (plan, other)]
        if bare_name(other.name) not in known and (alike or any(a <= b for a, b in permutations(names))):
            yield other


def plan_renamed(finding: Finding, was: PageText, now: PageText) -> Verdict:
    stays, stood = (
        len(b.titles(name)) >= len(a.titles(name)) > 0
        for name, a, b in ((finding.old, was, now), (finding.new, now, was))
    )
    if stays and stood:
        return DROPPED  # both pages have both names, and one is a badge or a heading
    if stays or stood:
        return Verdict("review", f"both pages have the name {finding.old if stays else finding.new}")
    return Verdict("checked", f"The name {finding.old} gave way to {finding.new}.")


def rate_gone(finding: Finding, was: PageText, now: PageText) -> Verdict:
    """Its comparer has seen to it that no line has the rate's name, and that no other rate resembles it."""
    rate, page = finding.old or finding.new, "older" if finding.new else "newer"
    if words.SALE.within(" ".join((rate.name, *rate.section)).casefold()):
        return DROPPED
    if now.times_shown(rate.amount) >= was.times_shown(rate.amount) > 0:
        return Verdict("unseen")  # the amount stands under other words
    return Verdict("checked", f"The {page} page does not name it.")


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
