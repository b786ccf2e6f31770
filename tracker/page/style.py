"""What the page's own `<style>` elements hide or strike. Linked style sheets are never fetched.

Only simple selectors count: tags, classes and ids, within or directly under each other. Rules inside a media query
hide nothing. Wrongly hiding a price is the worse fault, so an element stays shown if a rule for wide screens, or one
that is too intricate to judge, may undo the rule that hides it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.page.marks import HIDDEN, STRUCK

MAX_NESTING = 4  # of blocks
MAX_TRIES = 300_000  # of a selector on an element; a page that needs more is read without its rules

COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.S)
DECLARATION = re.compile(r"(?=[dvt])(?<![\w-])(display|visibility|text-decoration)(?:-line)? ?:([^;]*)")
EFFECTS = {"display": ("none", HIDDEN), "visibility": ("hidden", HIDDEN), "text-decoration": ("line-through", STRUCK)}
FOR_WIDE_SCREENS = re.compile(r"@media.*(?:min-width|width ?>)")
SIMPLE = re.compile(r"[\w.#>\s-]+")
STEP = re.compile(r"(>?)\s*([\w.#-]+)")
NAME = re.compile(r"[.#]?[\w-]+")
CLASS_OR_ID = re.compile(r"[.#][\w-]+")
BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
PASSING = re.compile(r":(?:hover|focus|active|before|after|:)")  # a passing state, or no element at all

Elements = set[HtmlElement]


class Rule(NamedTuple):
    """One declaration."""

    selectors: str
    property: str
    marks: int  # 0 where it shows, or takes the line away
    important: bool
    order: int


class Claim(NamedTuple):
    """A rule under one of its selectors: how much that weighs in the cascade, and what it finds."""

    weight: tuple[int, ...]
    rule: Rule
    elements: Elements


class Index:
    """A page's elements under the names that its rules know them by: `.old`, `#price` and `del`."""

    def __init__(self, root: HtmlElement, rules: list[Rule]) -> None:
        self.root, self.tries = root, 0
        wanted = set(CLASS_OR_ID.findall(" ".join(rule.selectors for rule in rules)))
        wanted_classes = {name[1:] for name in wanted if name[0] == "."}
        by_classes = defaultdict(list)
        for element in root.iter():
            by_classes[element.get("class", "")].append(element)
        self.named: dict[str, Elements] = defaultdict(set)
        for classes, elements in by_classes.items():
            for name in wanted_classes.intersection(classes.split()):
                self.named[f".{name}"].update(elements)
        for element in root.xpath("descendant::*/@id/..") if len(wanted) > len(wanted_classes) else ():
            self.named[f"#{element.get('id')}"].add(element)

    def select(self, selector: str, among: Elements | None = None) -> Elements:
        """Return what a simple selector finds."""
        if self.tries > MAX_TRIES or not all(map(self.named.get, CLASS_OR_ID.findall(selector))):
            return set()
        steps = STEP.findall(selector)
        if not steps or not (targets := self._fitting(steps[-1][1], among)):
            return set()
        found: Elements = set()
        for number, (directly, step) in enumerate(steps, 1):
            fitting = targets if number == len(steps) else self._fitting(step, None)
            if number > 1:
                self.tries += len(fitting)
                fitting = {each for each in fitting if _is_under(each, found, directly=bool(directly))}
            if not (found := fitting):
                break
        return found

    def _fitting(self, step: str, among: Elements | None) -> Elements:
        for name in NAME.findall(step):
            if name not in self.named:  # a tag, which is looked for only when a selector names it
                self.named[name] = set(self.root.iter(name.lower()))
            among = self.named[name] if among is None else among & self.named[name]
            self.tries += len(among)
        return among or set()


def style_marks(root: HtmlElement) -> dict[HtmlElement, int]:
    """Return HIDDEN or STRUCK for each element that the page's rules hide or strike."""
    rules = _rules("\n".join(style.text or "" for style in root.iter("style") if _is_for_screens(style)))
    if not (marking := [rule for rule in rules if rule.marks]):
        return {}
    index = Index(root, rules)
    claims = _claims(index, marking, None)
    # The page as a whole is hidden only until a script has run.
    marked = {element for claim in claims for element in claim.elements} - {root, root.find("body")}
    contested = {claim.rule.property for claim in claims}
    claims += _claims(index, [rule for rule in rules if not rule.marks and rule.property in contested], marked)
    return {} if index.tries > MAX_TRIES else _cascade(claims, marked)


def _is_for_screens(style: HtmlElement) -> bool:
    unused = next(style.iterancestors("noscript", "template"), None) is not None
    return not unused and style.get("media", "").strip().lower() in ("", "all", "screen")


def _rules(css: str) -> list[Rule]:
    rules: list[Rule] = []
    if any(value in css for value, _ in EFFECTS.values()):
        for around, selectors, body in _blocks(css):
            queries = [opening for opening in around if not opening.startswith("@layer")]
            for name, value in DECLARATION.findall(body) if all(map(FOR_WIDE_SCREENS.match, queries)) else ():
                word, mark = EFFECTS[name]
                if not (queries and word in value):
                    rules.append(Rule(selectors, name, mark * (word in value), "!important" in value, len(rules)))
    return rules


def _blocks(css: str) -> Iterator[tuple[list[str], str, str]]:
    """Yield each block that may matter: what opens the blocks around it, its selectors and its declarations."""
    opened: list[str] = []
    for part in COMMENT.sub("", css).split("}"):
        opened += part.split("{")
        body = opened.pop()
        if ("display" in body or "visibility" in body or "text-decoration" in body) and 0 < len(opened) <= MAX_NESTING:
            *around, selectors = (opening.rpartition(";")[2].strip() for opening in opened)  # after `@import …;`
            yield around, selectors, body
        del opened[-1:]


def _claims(index: Index, rules: list[Rule], among: Elements | None) -> list[Claim]:
    claims = []
    for rule in rules:
        for selector in BRACKETS.sub("[]", rule.selectors).split(","):
            if found := index.select(_simplified(selector, rule), among):
                specificity = selector.count("#"), sum(map(selector.count, ".[:")), len(NAME.findall(selector))
                claims.append(Claim((rule.important, *specificity, rule.order), rule, found))
    return claims


def _simplified(selector: str, rule: Rule) -> str:
    """An intricate selector marks nothing, and may undo a mark on whatever its last step names."""
    if SIMPLE.fullmatch(selector):
        return selector
    if rule.marks or PASSING.search(selector):
        return ""
    return re.split(r"[:[]", re.split(r"[\s>+~]", selector.strip())[-1])[0]


def _is_under(element: HtmlElement, holders: Elements, *, directly: bool) -> bool:
    return element.getparent() in holders if directly else not holders.isdisjoint(element.iterancestors())


def _cascade(claims: list[Claim], marked: Elements) -> dict[HtmlElement, int]:
    """Return the marks of the rules that win. An element's own `style` beats all but an important one."""
    winners = {
        (element, rule.property): rule
        for _, rule, elements in sorted(claims, key=lambda claim: claim.weight)
        for element in elements & marked
    }
    found: dict[HtmlElement, int] = {}
    for (element, name), rule in winners.items():
        if rule.marks and (rule.important or name not in element.get("style", "")):
            found[element] = found.get(element, 0) | rule.marks
    return found
