"""Seeded changes of a real page that keep its labels. Each takes away something that the reader might lean on."""

import re
from collections.abc import Callable
from random import Random
from typing import Any

from lxml import html
from lxml.html import HtmlElement
from score_plans import same_name

from tracker.model.reading import Options
from tracker.page import words
from tracker.page.marks import class_marks
from tracker.page.model import PageModel

Labels = list[dict[str, Any]]

ODD_NAMES = (
    ("Seed", "Sprout", "Sapling", "Grove", "Forest", "Jungle", "Biome"),
    ("Windows", "macOS", "Linux", "Android", "All platforms", "Raspberry Pi", "Chromebook"),
    ("Shared hosting", "Managed VPS", "Bare metal", "Private rack", "Hybrid setup", "Edge nodes", "Air gap"),
    ("Quill Notes", "Quill Desk", "Quill Office", "Quill Campus", "Quill 360", "Quill One", "Quill X"),
    ("Başlangıç", "Gelişmiş", "Kurumsal", "Öğrenci", "Aile", "Usta", "Sınırsız"),
    ("Side Project", "Growing Shop", "Busy Office", "Big League", "Whole Fleet", "Night Owl", "Top Shelf"),
    ("2 Sites", "5 Sites", "10 Sites", "25 Sites", "50 Sites", "75 Sites", "99 Sites"),
)
LEAD_INS = ("", "<h2>For organisations</h2>", "<h2>Go further</h2><p>For those who ship daily.</p>", "<p>Or:</p>" * 5)
SHIFTED = str.maketrans("aeioubcdfglmnprst", "eiouacdfgbmnprstl")


def _rewrite(root: HtmlElement, change: Callable[[str], str]) -> None:
    for element in root.iter():
        try:
            if element.text and element.tag not in ("style", "script"):
                element.text = change(element.text)
            element.tail = element.tail and change(element.tail)
        except ValueError:  # lxml reads control characters, and will not write them
            continue


def rename(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    """Give the plans names that no list of ours has. A name that also says what the plan costs stays."""
    names = dict.fromkeys(re.sub("(?i) plan$", "", plan["name"]).lower() for plan in plans)
    telling = (words.WORDED_PRICE, words.FREE_NAME, words.METERED)
    new = dict(zip((n for n in names if not any(p.within(n) for p in telling)), rng.choice(ODD_NAMES), strict=False))
    if not new:
        return plans
    pattern = re.compile(rf"(?i)\b(?:{'|'.join(map(re.escape, sorted(new, key=len, reverse=True)))})\b")

    def change(text: str) -> str:
        return pattern.sub(lambda found: new.get(found[0].lower(), found[0]), text)

    _rewrite(root, change)
    return [plan | {"name": change(plan["name"]), "aliases": [*map(change, plan.get("aliases", []))]} for plan in plans]


def translate(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    """Put all but the prices, the names and the words for free and on request into a language that nobody knows."""
    plans = rename(root, plans, rng)
    names = [name.lower() for plan in plans for name in (plan["name"], *plan.get("aliases", []))]

    def change(text: str) -> str:
        plain = " ".join(text.lower().split())
        kept = (words.TERMS, words.WORDED_PRICE, words.QUOTE)
        known = len(plain) < 40 and (
            any(plain in name or name in plain for name in names) or any(p.opens(plain.lstrip("/ ")) for p in kept)
        )
        return text if known or re.search(r"[$€£]", text) else text.translate(SHIFTED)

    _rewrite(root, change)
    return plans


def _reclass(root: HtmlElement, change: Callable[[str], str]) -> None:
    """Leave the classes that hide or strike something, since a visitor would see that change."""
    sheets = " ".join(style.text or "" for style in root.iter("style"))
    hiding = set(re.findall(r"\.([\w-]+)", " ".join(re.findall(r"\}([^{}]*)\{[^{}]*(?:: ?none|line-through)", sheets))))
    for element in root.iterfind(".//*[@class]"):
        names = element.get("class", "").split()
        element.set("class", " ".join(name if class_marks(name) or name in hiding else change(name) for name in names))


def hash_classes(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    hashed: dict[str, str] = {}
    _reclass(root, lambda name: hashed.setdefault(name, f"x{rng.getrandbits(20)}"))
    return plans


def flatten(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    """Write headings and lists, and at times links too, as `div`s, as site builders do."""
    hash_classes(root, plans, rng)
    for element in list(root.iter("h2", "h3", "h4", "h5", "h6", "ul", "li", "p", *rng.choice([(), ("a", "button")]))):
        element.set("class", f"{element.tag}x {element.get('class', '')}")
        element.tag = "div"
    return rename(root, plans, rng) if rng.random() < 0.5 else plans


def strip_classes(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    _reclass(root, lambda name: "")
    return rename(root, plans, rng) if rng.random() < 0.5 else plans


def drop_periods(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    """Make subscriptions look like things that are bought once, or like prices whose words we cannot read."""
    periods = re.compile("|".join(p.source for p in (words.MONTH, words.YEAR, words.MONTHLY, words.YEARLY)), re.I)
    _rewrite(root, lambda text: periods.sub("", text))
    plans = [plan | {"prices": [price | {"per": None, "billed": None} for price in plan["prices"]]} for plan in plans]
    return rename(root, plans, rng) if rng.random() < 0.5 else plans


def _row(root: HtmlElement, plans: Labels) -> list[HtmlElement]:
    """Return the first elements that stand side by side and each open with the name of a plan, if there are such."""
    page = PageModel(root, Options())
    for box in sorted(page.boxes, key=lambda box: box.start):
        named = [
            child.element
            for child in box.children
            if 4 < child.end - child.start < 60
            and sum(same_name(line.text, plan) for line in page.lines_of(child)[:3] for plan in plans)
        ]
        if len(named) == len(box.children) > 2 and all(each.getparent() is named[0].getparent() for each in named):
            return named
    return []


def set_apart(root: HtmlElement, plans: Labels, rng: Random) -> Labels:
    """Move the last plan, or the last two, into a section of their own."""
    if row := _row(root, plans):
        section = html.fragment_fromstring(f"<section>{rng.choice(LEAD_INS)}<div></div></section>")
        row[0].getparent().addnext(section)
        section[-1].extend(row[-rng.randint(1, len(row) - 2) :])
    return rename(root, plans, rng) if rng.random() < 0.3 else plans


VARIANTS: dict[str, Callable[[HtmlElement, Labels, Random], Labels]] = {
    "other names": rename,
    "another language": translate,
    "no periods": drop_periods,
    "plans set apart": set_apart,
    "no classes": strip_classes,
    "no headings": flatten,
}
