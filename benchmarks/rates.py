"""CPU time of reading and comparing rates, on pages that grow without bound.

Usage: python benchmarks/rates.py
"""

import time
from collections.abc import Callable

from tracker import rules
from tracker.detect.compare import compare
from tracker.model.findings import Sides, Version
from tracker.model.kinds import Policy
from tracker.model.reading import Options, Page

COLUMNS = ("Input", "Cached input", "Cache writes", "Output")


def table(rates: int, rise: int = 0, name: str = "model", sign: str = "$") -> str:
    head = "".join(f"<th>{column} ($ per 1M tokens)" for column in COLUMNS)
    cells = ("".join(f"<td>{sign}{row % 90 + n + rise}.25" for n in range(4)) for row in range(rates // 4))
    return f"<table><tr><th>Model{head}" + "".join(f"<tr><td>{name}-{row}{each}" for row, each in enumerate(cells))


def grid(rates: int, rise: int = 0, name: str = "model") -> str:
    rows = (f"<div><div>{name}-{n}</div><div>${n % 90 + rise}.25/hour</div></div>" for n in range(rates))
    return f"<div><div><div>Machine</div><div>Price</div></div>{''.join(rows)}</div>"


def sentences(rates: int, rise: int = 0, name: str = "model") -> str:
    return "".join(f"<p>Running the {name}-{n} costs ${n + rise}.25 per hour, all day long.</p>" for n in range(rates))


SHAPES: dict[str, Callable[..., str]] = {
    "a table": table,
    "bare numbers": lambda rates, **edit: table(rates, sign="", **edit),
    "a grid of divs": grid,
    "sentences": sentences,
}


def read(html: str) -> tuple[float, Version]:
    page, start = Page(html.encode()), time.process_time()
    reading = rules.read("plans", page, Options())
    return time.process_time() - start, Version(reading.content, lambda: page)


def compared(old: Version, new: Version) -> str:
    start = time.process_time()
    findings = compare("plans", Sides.between(old, new, Policy(rates=True))).findings
    return f"{1000 * (time.process_time() - start):7.0f} ms {len(findings):6,} found"


def main() -> None:
    read(table(8))  # for the imports
    print(f"{'':16}{'rates':>6}{'read':>10}{'all raised':>23}{'all renamed':>23}")
    for name, shape in SHAPES.items():
        for size in (500, 5_000):
            seconds, old = read(shape(size))
            edits = (compared(old, read(shape(size, **edit))[1]) for edit in ({"rise": 1}, {"name": "engine"}))
            print(f"{name:16}{len(old.snapshot.rates):6,}{1000 * seconds:7.0f} ms", *edits, flush=True)


if __name__ == "__main__":
    main()
