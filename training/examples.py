"""The pages that the reader is fitted to: the corpus's, seeded changes of them, and those written for the tests."""

import contextlib
import io
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any
from unittest import mock

import pytest
from lxml import html
from score_plans import tally

from tests.extract.plans import reading
from tracker import rules
from tracker.model.items import doubts_of
from tracker.model.reading import Options, Page
from tracker.model.value import as_json
from tracker.page.tree import parse
from training.variants import VARIANTS

Label = dict[str, Any]  # a plan, as the corpus's README describes it

UNPRICED = ("prices_by_script", "quote_only", "single_plan")  # such pages do have plans' cards, which no label names
VARIANTS_EACH = 3
VARIANT_WEIGHT = 0.5


@dataclass
class Example:
    """`source` is `corpus`, `written` or the name of a variant. Every vendor weighs the same."""

    source: str
    vendor: str
    file: str
    page: Page
    plans: list[Label]
    weight: float = 1
    fit: bool = True

    def read(self, *, taught: bool = False) -> dict[str, Any]:
        """Return what `tracker extract --json` would."""
        names = (plan["name"] for plan in self.plans if taught and not plan.get("optional"))
        found = rules.read("plans", self.page, Options(plans=tuple(dict.fromkeys(names))))
        return {"ok": not found.refusal, "plans": as_json([*found.items.values()]), "doubts": doubts_of(found.items)}


def figures(bench: Any, examples: list[Example], results: dict[str, Any]) -> list[str]:
    return [f"{figure.name} {figure.value:.3f};" for figure in tally(bench, [*map(vars, examples)], results)]


def from_corpus(bench: Any) -> list[Example]:
    rows = [row for row in bench.labels("plans") if row.get("reason") != "single_plan"]
    pages = Counter(row["vendor"] for row in rows)
    return [
        Example(
            "corpus",
            row["vendor"],
            row["file"],
            Page(bench.page("plans", row["file"])),
            row.get("plans", []),
            1 / pages[row["vendor"]],
            fit=row.get("reason") not in UNPRICED,
        )
        for row in rows
    ]


def varied(corpus: list[Example]) -> list[Example]:
    """Return some variants of each vendor's last page."""
    found = []
    for example in {example.vendor: example for example in corpus if example.fit}.values():
        for source, vary in Random(example.file).sample(list(VARIANTS.items()), VARIANTS_EACH):
            root = parse(example.page)
            plans = vary(root, example.plans, Random(f"{source} {example.file}"))
            page = Page(html.tostring(root, encoding="utf-8"), content_type="text/html; charset=utf-8")
            found.append(Example(source, example.vendor, f"{example.file} ({source})", page, plans, VARIANT_WEIGHT))
    return found


def written() -> list[Example]:
    """Run the reader's tests, and note each page that goes through `expect` in place of checking it."""
    noted: dict[str, str] = {}
    tests = str(Path(reading.__file__).parent)
    with mock.patch.object(reading, "expect", noted.setdefault), contextlib.redirect_stdout(io.StringIO()):
        pytest.main([tests, "-q", "--tb=no", "-p", "no:cacheprovider", "-m", "not hypothesis"])
    return [Example("written", "", said, reading.page(body), _labels(said)) for body, said in noted.items()]


def _labels(summary: str) -> list[Label]:
    """Read `Free: free; Pro: 8 USD month annually, 10 USD month monthly`."""
    costs = [] if summary == reading.REFUSED else [plan.rsplit(": ", 1) for plan in summary.split("; ")]
    return [
        {
            "name": name,
            "pricing": "fixed" if cost[0].isdigit() else cost,
            "prices": [{"amount": amount} for amount in re.findall(r"[\d.]+", cost)],
        }
        for name, cost in costs
    ]
